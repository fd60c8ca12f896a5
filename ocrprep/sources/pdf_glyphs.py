"""A PDF page's characters, with their places."""

import ctypes
import math
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import groupby, pairwise
from typing import Any, NamedTuple

import pypdfium2.raw as raw

from ocrprep.document import Box
from ocrprep.sources.own_text import Glyph

ToPixels = Callable[[float, float], complex]
_BULLETS = {0xF0B7: "•", 0xF0A7: "▪"}  # where Symbol and Wingdings keep the ones that word processors use
_NO_CHARACTER = {"Cc", "Co", "Cn"}  # control, private use, unassigned
_LARGEST_GLYPH = 4  # ems; larger ink shows that the font's stated size is wrong
_MOST_STACK_DRIFT = 0.3  # ems sideways, from one character of vertical writing to the next
_STACK_STEPS = (0.7, 1.15)  # ems down, for the same; characters further apart are on level lines of their own


class _Style(NamedTuple):
    font: int
    direction: complex
    em: float
    is_hidden: bool


def page_glyphs(page: Any, width: int, height: int) -> list[Glyph]:
    """In PDFium's order, for the page rendered at that size."""
    with closing(page.get_textpage()) as text:
        glyphs = list(_glyphs(text.raw, pixel_mapping(page, width, height)))
    owners: dict[int, list[Glyph]] = {}
    for glyph in glyphs:
        owners.setdefault(glyph.owner_id, []).append(glyph)
    for group in owners.values():
        _correct_size(group)
    _turn_vertical_writing(glyphs)
    return glyphs


def pixel_mapping(page: Any, width: int, height: int) -> ToPixels:
    left, bottom, right, top = page.get_bbox()
    turn = 1j ** (page.get_rotation() // 90)

    def place(x: float, y: float) -> complex:
        centred = complex((x - left) / (right - left) - 0.5, (top - y) / (top - bottom) - 0.5) * turn
        return complex((centred.real + 0.5) * width, (centred.imag + 0.5) * height)

    return place


def _glyphs(text: Any, to_pixels: ToPixels) -> Iterator[Glyph]:
    styles: dict[int, _Style] = {}
    x, y, left, right, bottom, top = (ctypes.c_double() for _ in range(6))
    loose, follows_space, follows_gap = raw.FS_RECTF(), False, False
    for index in range(raw.FPDFText_CountChars(text)):
        letter, is_sound = _letter(text, index)
        owner = raw.FPDFText_GetTextObject(text, index)
        if letter.isspace() or not owner:
            is_inferred = raw.FPDFText_IsGenerated(text, index) == 1
            follows_space, follows_gap = follows_space or not is_inferred, follows_gap or is_inferred
            continue
        owner_id = ctypes.addressof(owner.contents)
        if owner_id not in styles:
            styles[owner_id] = _style(text, index, owner, to_pixels)
        font, direction, em, is_hidden = styles[owner_id]
        raw.FPDFText_GetCharOrigin(text, index, x, y)
        raw.FPDFText_GetCharBox(text, index, left, right, bottom, top)
        raw.FPDFText_GetLooseCharBox(text, index, loose)
        origin = to_pixels(x.value, y.value)
        ink = to_pixels(left.value, top.value), to_pixels(right.value, bottom.value)
        cell = to_pixels(loose.left, loose.top), to_pixels(loose.right, loose.bottom)
        if em and math.isfinite(abs(origin + sum(ink) + sum(cell)) + em):
            advance = max(0.0, 2 * ((sum(cell) / 2 - origin) / direction).real)
            yield Glyph(
                text=letter,
                is_sound=is_sound,
                follows_space=follows_space,
                follows_gap=follows_gap,
                is_hidden=is_hidden,
                owner=owner,
                owner_id=owner_id,
                font=font,
                start=origin,
                direction=direction,
                advance=advance,
                em=em,
                ink=box_around(ink, 0),
                cell=box_around(ink + cell, 2),
            )
        follows_space = follows_gap = False


def _letter(text: Any, index: int) -> tuple[str, bool]:
    code = raw.FPDFText_GetUnicode(text, index)
    if code == 0xAD or raw.FPDFText_IsHyphen(text, index) == 1:
        return "-", True
    if code in _BULLETS:
        return _BULLETS[code], True
    letter = chr(code) if code < 0x110000 else "\ufffd"
    is_mapped = raw.FPDFText_HasUnicodeMapError(text, index) != 1
    return letter, is_mapped and letter != "\ufffd" and unicodedata.category(letter) not in _NO_CHARACTER


def _style(text: Any, index: int, owner: Any, to_pixels: ToPixels) -> _Style:
    matrix, size = raw.FS_MATRIX(), ctypes.c_float()
    raw.FPDFText_GetMatrix(text, index, matrix)
    raw.FPDFTextObj_GetFontSize(owner, size)
    along, up = (
        (to_pixels(*axis) - to_pixels(0, 0)) * size.value for axis in ((matrix.a, matrix.b), (matrix.c, matrix.d))
    )
    direction = along / abs(along) if along else 1
    font = ctypes.cast(raw.FPDFTextObj_GetFont(owner), ctypes.c_void_p).value or 0
    is_hidden = raw.FPDFTextObj_GetTextRenderMode(owner) == raw.FPDF_TEXTRENDERMODE_INVISIBLE
    return _Style(font, direction, abs((up / direction).imag), is_hidden)


def box_around(points: tuple[complex, ...], margin: int) -> Box:
    xs, ys = [point.real for point in points], [point.imag for point in points]
    return Box(round(min(xs)) - margin, round(min(ys)) - margin, round(max(xs)) + margin, round(max(ys)) + margin)


def _correct_size(glyphs: list[Glyph]) -> None:
    """The stated size of some Type 3 fonts means nothing."""
    extent = max(max(glyph.ink.width, glyph.ink.height) for glyph in glyphs)
    if extent > _LARGEST_GLYPH * glyphs[0].em:
        for glyph in glyphs:
            glyph.em = 1.3 * extent


def _turn_vertical_writing(glyphs: list[Glyph]) -> None:
    """East Asian characters that stand upright, each under the one before, are a line that runs down."""

    def is_stacked(pair: tuple[Glyph, Glyph]) -> bool:
        step = (pair[1].start - pair[0].start) / pair[0].direction / pair[0].em
        is_wide = all(unicodedata.east_asian_width(glyph.text) in "WF" for glyph in pair)
        return is_wide and abs(step.real) < _MOST_STACK_DRIFT and _STACK_STEPS[0] < step.imag < _STACK_STEPS[1]

    runs = [list(pairs) for stacked, pairs in groupby(pairwise(glyphs), is_stacked) if stacked]
    for column in ([pairs[0][0], *(lower for _, lower in pairs)] for pairs in runs):
        for glyph in column:
            glyph.start += glyph.direction * glyph.em * complex(0.2, -0.88)  # to its top, left of its middle
            glyph.direction, glyph.advance = 1j * glyph.direction, glyph.em
