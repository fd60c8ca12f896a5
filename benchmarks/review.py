"""How well the marks for review single out bad pages: python benchmarks/review.py FOLDER

The folder holds sets of pages with their transcriptions, a folder each.
"""

import re
import sys
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import ocrprep
from ocrprep.groundtruth.pairing import find_samples
from ocrprep.groundtruth.text import read_text
from ocrprep.text.folding import folded

BAD, GOOD = 25, 5  # word error, in percent


class Result(NamedTuple):
    image: Path
    error: float
    confidence: float
    review: list[str]


def word_error(truth: str, found: str) -> float:
    """100 minus the F-measure of the two bags of words, blind to order, case and punctuation."""
    joined = (re.sub(r"(?<=[^\W\d])( ?[-¬⸗]\s*\n\s*|-)(?=[^\W\d])", "", text) for text in (truth, found))
    one, other = (
        Counter(re.findall(r"\d+(?:[.,:/]\d+)+|\w+", folded(text, "typography").casefold())) for text in joined
    )
    return 100 - 200 * (one & other).total() / max(1, one.total() + other.total())


def measured(image: Path, transcription: Path) -> Result:
    page = ocrprep.read(image).pages[0]
    return Result(image, word_error(read_text(transcription), page.text), page.confidence, page.review)


def main(folder: Path) -> None:
    sets = sorted(path for path in folder.iterdir() if path.is_dir())
    results = [measured(s.image, s.text) for each in sets for s in find_samples(each).samples if s.text]
    bad, good = [r for r in results if r.error > BAD], [r for r in results if r.error < GOOD]
    between = [result for result in results if GOOD <= result.error <= BAD]
    print("| Word error | Pages | Marked |\n|---|--:|--:|")
    for name, group in ((f"above {BAD}", bad), (f"{GOOD} to {BAD}", between), (f"below {GOOD}", good)):
        print(f"| {name} | {len(group)} | {sum(bool(result.review) for result in group)} |")
    print("\nBad pages that are not marked, and good ones that are:")
    for image, error, confidence, review in [r for r in bad if not r.review] + [r for r in good if r.review]:
        print(f"{image.relative_to(folder)}: error {error:.1f}, confidence {confidence:.2f}", *review, sep="; ")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
