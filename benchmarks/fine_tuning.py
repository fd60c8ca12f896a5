"""Fine-tuning on one hand: python benchmarks/fine_tuning.py FOLDER xml|text MINUTES MODEL

The first pages, up to about 200 lines, are given to `train`, with their XML or with one .gt.txt each. The rest are
read before and after, along those lines in their XML that are transcribed. The model stays in the folder MODEL,
to be scored on other kinds of page.
"""

import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np

import ocrprep
from ocrprep.engines.cnn import Recogniser
from ocrprep.groundtruth.layout_xml import read_layout
from ocrprep.groundtruth.pairing import find_samples
from ocrprep.groundtruth.text import read_text
from ocrprep.lines.drawn import drawn_lines
from ocrprep.sources import load_image
from ocrprep.text.metrics import character_error_rate


def error(pages: list[tuple[Path, Path]], model: Path | None) -> float:
    truths, readings = [], []
    for image, path in pages:
        gray, layout = load_image(image, luma=True), read_layout(path)
        lines = [line for region in drawn_lines(gray, layout) for line in region]
        pairs = [(truth.text, line) for truth, line in zip(layout.lines, lines, strict=True) if truth.text and line]
        truths += [text for text, _ in pairs]
        readings += [reading.text for reading in Recogniser(model).read(gray, [line for _, line in pairs])]
    return character_error_rate("\n".join(truths), "\n".join(readings), "typography")


def main(folder: Path, form: str, minutes: float, model: Path) -> None:
    pages = [(sample.image, sample.layout) for sample in find_samples(folder).samples if sample.layout]
    lines = np.cumsum([read_text(layout).count("\n") + 1 for _, layout in pages])
    count = int(np.abs(lines - 200).argmin()) + 1
    with tempfile.TemporaryDirectory() as scratch:
        given = Path(scratch, "given")
        given.mkdir()
        for image, layout in pages[:count]:
            shutil.copy(image, given)
            if form == "xml":
                shutil.copy(layout, given)
            else:
                (given / f"{image.stem}.gt.txt").write_text(read_text(layout), encoding="utf-8")
        print(ocrprep.train(given, model, minutes=minutes, say=print).summary)
        for name, reader in (("shipped", None), ("fine-tuned", model)):
            print(f"{name}: {error(pages[count:], reader):.1f}% on the other pages ({lines[count - 1]} lines given)")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2], float(sys.argv[3]), Path(sys.argv[4]))
