"""Which of a PDF page's glyphs can be seen: those that change its pixels.

That leaves out white on white, what is clipped or covered, and layers that are switched off.
"""

import ctypes
from collections.abc import Callable
from typing import Any

import cv2
import numpy as np
import pypdfium2.raw as raw

from ocrprep.arrays import Array, Image
from ocrprep.document import Box
from ocrprep.sources.own_text import Glyph, OwnText, area
from ocrprep.sources.pdf_phrases import phrases_of

_LEAST_CONTRAST = 8  # of 255
_MOST_LAYERS = 4  # text that overlaps more deeply is left to be read from the pixels


def visible_text(
    glyphs: list[Glyph], texts: list[tuple[Any, Box]], shown: Image, render: Callable[[], Image]
) -> OwnText | None:
    """`texts` are all text objects with their boxes. `render` draws the page, which is `shown` with all its text."""
    owners: dict[int, list[Glyph]] = {}
    for glyph in glyphs:
        if not glyph.is_hidden:
            owners.setdefault(glyph.owner_id, []).append(glyph)
    if not owners:
        return None
    groups = list(owners.values())
    parts = [
        (text, box) for text, box in texts if ctypes.addressof(text.contents) not in owners and _is_spelled_out(text)
    ]
    for text, _ in parts:
        raw.FPDFPageObj_SetIsActive(text, False)
    _activate(groups, False)
    background = render()
    for layer in _layers(groups, shown.shape[:2]):
        _activate(layer, True)
        change = cv2.absdiff(shown if len(layer) == len(groups) else render(), background)
        alone = 255 - (change if change.ndim == 2 else np.maximum.reduce(cv2.split(change)))
        _activate(layer, False)
        for glyph in (glyph for group in layer for glyph in group):
            has_ink = glyph.ink.width or glyph.ink.height
            ink = Box(*glyph.ink[:2], glyph.ink.right + 1, glyph.ink.bottom + 1)
            if has_ink and alone[area(ink)].min(initial=255) <= 255 - _LEAST_CONTRAST:
                glyph.layer = alone
    phrases = phrases_of([glyph for glyph in glyphs if glyph.layer is not None])
    return OwnText(phrases, background, [box for _, box in parts]) if phrases else None


def _is_spelled_out(text: Any) -> bool:
    """Whether it is in a span with /ActualText, all of which PDFium credits to the span's first object."""
    marks = (raw.FPDFPageObj_GetMark(text, index) for index in range(raw.FPDFPageObj_CountMarks(text)))
    return any(raw.FPDFPageObjMark_GetParamValueType(mark, b"ActualText") == raw.FPDF_OBJECT_STRING for mark in marks)


def _activate(groups: list[list[Glyph]], is_active: bool) -> None:
    for group in groups:
        raw.FPDFPageObj_SetIsActive(group[0].owner, is_active)


def _layers(groups: list[list[Glyph]], shape: tuple[int, ...]) -> list[list[list[Glyph]]]:
    """Sets of text objects that do not overlap, so that no glyph is credited with another's ink."""
    layers: list[tuple[list[list[Glyph]], Array]] = []
    for group in sorted(groups, key=lambda group: group[0].em):
        free = (layer for layer in layers if not any(layer[1][area(glyph.ink)].any() for glyph in group))
        if (layer := next(free, None)) is None:
            if len(layers) == _MOST_LAYERS:
                continue
            layers.append(layer := ([], np.zeros(shape, bool)))
        layer[0].append(group)
        for left, top, right, bottom in (glyph.ink for glyph in group):
            across, down = (right - left) // 4, (bottom - top) // 4  # the middle half: neighbours may touch
            layer[1][area(Box(left + across, top + down, right - across, bottom - down))] = True
    return [members for members, _ in layers]
