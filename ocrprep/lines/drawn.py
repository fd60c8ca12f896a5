"""The lines already drawn in a page's PAGE or ALTO file, or by a caller's segmenter."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from ocrprep.arrays import Gray
from ocrprep.document import Box, Page, Point
from ocrprep.errors import InputError, UsageError
from ocrprep.formats import load
from ocrprep.lines.ink import lines_in_outlines
from ocrprep.lines.textline import TextLine
from ocrprep.sources.beside import layout_file


def layout_beside(image: Path | None, number: int) -> Page:
    if image is None:
        raise InputError("--segmenter xml needs an image file, to find the PAGE or ALTO file beside it")
    path = layout_file(image)
    if path is None:
        raise InputError(f"{image}: --segmenter xml found no {image.stem}.xml beside it")
    pages = load(path).pages
    if number > len(pages):
        raise InputError(f"{path}: has no page {number}")
    return pages[number - 1]


def in_pixels(layout: Page, gray: Gray) -> Page:
    """The layout in the image's pixels, which a scaled copy, or ALTO's other units, make different from its own."""
    return layout.resized(gray.shape[1], gray.shape[0])


def drawn_lines(gray: Gray, layout: Page) -> list[list[TextLine | None]]:
    """For each block, a line for each of its outlines; None for an empty one."""
    outlines = [(line.polygon, line.baseline) for line in in_pixels(layout, gray).lines]
    lines = iter(lines_in_outlines(gray, outlines))
    return [[next(lines) for _ in block.lines] for block in layout.blocks]


def given_lines(gray: Gray, shapes: Iterable[Any]) -> list[TextLine]:
    """The lines in a caller's boxes (left, top, right, bottom) or polygons."""
    return list(filter(None, lines_in_outlines(gray, [(_polygon(shape), []) for shape in shapes])))


def _polygon(shape: Any) -> list[Point]:
    numbers = np.array(shape, float).round().astype(int)
    if numbers.shape == (4,):
        return Box(*numbers.tolist()).corners
    if numbers.ndim < 2 or numbers.shape[-1] != 2:
        raise UsageError(f"a segmenter gives a box (left, top, right, bottom) or a polygon for a line, not {shape!r}")
    return [(x, y) for x, y in numbers.reshape(-1, 2).tolist()]
