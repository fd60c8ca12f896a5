"""What confidence means, and what each stage costs: python benchmarks/reading.py confidence|stages FOLDER..."""

import re
import sys
import zlib
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path

import numpy as np
from rapidfuzz.distance import Levenshtein
from timing import best_seconds, tiled_page

import ocrprep
from ocrprep.groundtruth.pairing import Sample, find_samples
from ocrprep.groundtruth.text import read_text
from ocrprep.lines.neural import LineFinder
from ocrprep.runtime.threads import limit_threads
from ocrprep.text.folding import folded

BANDS = (0, 0.5, 0.8, 0.95, 1.01)
MARKED_DIGIT = re.compile(r"(?:(?<=\d)[.,]|(?<![\w.])[-+±.]|=)\d%?|\d%")


def plain(text: str) -> str:
    """Letters and digits. A digit with a decimal point, a sign or a percentage is one character of its own."""
    fused = MARKED_DIGIT.sub(
        lambda digit: chr(0x4E00 + zlib.crc32(digit[0].encode()) % 0x5000), folded(text, "typography")
    )
    return "".join(filter(str.isalnum, fused.lower()))


def judged_words(sample: Sample) -> list[tuple[float, bool]]:
    """Each word's confidence, and whether its characters all match the transcription's at that place."""
    assert sample.text
    words = [word for word in ocrprep.read(sample.image).pages[0].words if plain(word.text)]
    found, truth = "".join(plain(word.text) for word in words), plain(read_text(sample.text))
    runs = np.zeros(len(found), int)
    for number, block in enumerate(Levenshtein.opcodes(found, truth).as_matching_blocks(), 1):
        runs[block.a : block.a + block.size] = number
    parts = np.split(runs, np.cumsum([len(plain(word.text)) for word in words])[:-1])
    return [(word.confidence, bool(part.min() == part.max() > 0)) for word, part in zip(words, parts, strict=False)]


def confidence(samples: list[Sample]) -> None:
    confidences, right = np.array([word for sample in samples for word in judged_words(sample)]).T
    print("| Confidence | Share of words | Right |\n|---|--:|--:|")
    for low, high in pairwise(BANDS):
        band = (confidences >= low) & (confidences < high)
        print(f"| {low} to {min(high, 1)} | {band.mean():.1%} | {right[band].mean():.1%} |")


def stages(samples: list[Sample]) -> None:
    """On an A4 sheet at 300 dpi, tiled with the first page."""
    sheet = tiled_page(samples[0].image, 8.7)
    jobs: dict[str, Callable[[], object]] = {
        "find lines": lambda: LineFinder()(sheet),
        "read": lambda: ocrprep.read(sheet),
        "prep": lambda: ocrprep.prep(sheet),
        "binarize": lambda: ocrprep.binarize(sheet),
    }
    print(f"{len(ocrprep.read(sheet).pages[0].words)} words")
    for threads in (2, 1):
        limit_threads(threads)
        for name, seconds in zip(jobs, best_seconds(list(jobs.values()), 3), strict=True):
            print(f"{name}, {threads} threads: {seconds:.3f} s")


if __name__ == "__main__":
    pages = [sample for folder in sys.argv[2:] for sample in find_samples(Path(folder)).samples]
    {"confidence": confidence, "stages": stages}[sys.argv[1]](pages)
