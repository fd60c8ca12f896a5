"""Lines of a digital PDF, rendered, with its own text as their transcription."""

import random
import unicodedata
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np
import pypdfium2

from ocrprep.document import Box
from ocrprep.lines.ink import line_in_outline
from ocrprep.synthesis.lines import LineSample
from ocrprep.training.holdout import spread
from ocrprep.training.line_data import excerpt, plausible

_PAGES, _LINES_A_PAGE = 24, 30
_LONGEST = 48  # characters; a longer line is parted between words
_DPI = (80, 100, 120, 150, 200, 200, 300)
_MOST_RISE = 0.15  # character heights; a box further up or down is an index, part of a formula or on another line
_WIDEST_GAP = 5  # character heights; text beyond a wider gap is in another column

Character = tuple[str, tuple[float, float, float, float]]  # with its left, bottom, right and top


def pdf_lines(path: Path) -> Iterator[LineSample]:
    rng = random.Random(path.name)
    with pypdfium2.PdfDocument(path) as document:
        for number in spread(range(len(document)), _PAGES):
            page, zoom = document[number], rng.choice(_DPI) / 72
            if page.get_rotation() or any(page.get_cropbox()[:2]):
                continue
            gray, height = page.render(zoom, grayscale=True).to_numpy().squeeze().copy(), page.get_height()
            for run in spread(list(_runs(page.get_textpage())), _LINES_A_PAGE):
                lefts, bottoms, rights, tops = zip(*(box for character, box in run if character != " "), strict=True)
                sides = min(lefts), height - max(tops), max(rights), height - min(bottoms)
                box = Box(*(round(zoom * side) + pad for side, pad in zip(sides, (-1, -1, 1, 1), strict=True)))
                alone = np.full_like(gray, 255)  # without the words beside it
                alone[:, box.left : box.right] = gray[:, box.left : box.right]
                line = line_in_outline(alone, box.corners, [])
                if line and plausible(sample := excerpt(alone, line, "".join(character for character, _ in run))):
                    yield sample


def _runs(text: pypdfium2.PdfTextPage) -> Iterator[list[Character]]:
    """Stretches of plain text on one baseline. Formulas and characters without a known code are passed over."""
    run: list[Character] = []
    for index in range(text.count_chars() + 1):
        character = chr(pypdfium2.raw.FPDFText_GetUnicode(text, index) or 10).replace("\x02", "-\n")
        if character[0] not in "\r\n":
            run.append((character[0], text.get_charbox(index, loose=True)))
        if character[-1] in "\r\n" or (character == " " and len(run) > _LONGEST):
            marks = [box for mark, box in run if mark != " "]
            known = not any(unicodedata.category(mark) in ("Cc", "Co", "Cn", "Cs", "Sk", "Lm") for mark, _ in run)
            if marks and known and _is_one_line(marks):
                yield run
            run = []


def _is_one_line(boxes: list[tuple[float, float, float, float]]) -> bool:
    _, bottom, _, top = boxes[0]
    steps = pairwise(boxes)
    height = top - bottom
    return all(
        abs(b[1] - bottom) < _MOST_RISE * height and a[0] <= b[0] < a[2] + _WIDEST_GAP * height for a, b in steps
    )
