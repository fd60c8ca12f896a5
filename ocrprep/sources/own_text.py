"""The text that a PDF page holds itself. Points are complex numbers, x + yi, in the rendered page's pixels."""

from dataclasses import dataclass
from typing import Any

from ocrprep.arrays import Gray, Image
from ocrprep.document import Box, Point

_ASCENT, _DESCENT = 0.8, 0.22  # in ems
_LARGEST_COVERING_EM = 2  # heights of the word that it covers; larger type, such as a watermark, merely crosses it


@dataclass(eq=False, slots=True)
class Glyph:
    text: str
    is_sound: bool  # whether its code stands for a character
    follows_space: bool  # one that the PDF holds
    follows_gap: bool  # one that PDFium takes for a space
    is_hidden: bool  # by its rendering mode, as the text of OCR is
    owner: Any  # PDFium's text object; it and `owner_id` mean nothing once the page is closed
    owner_id: int
    font: int
    start: complex  # on the baseline
    direction: complex  # of length 1
    advance: float
    em: float
    ink: Box
    cell: Box  # holds all that it may paint
    layer: Gray | None = None  # the page's text alone, black on white, without any that overlaps this glyph


@dataclass(eq=False)
class OwnWord:
    text: str
    glyphs: list[Glyph]
    start: complex  # on the baseline
    end: complex
    em: float

    @property
    def font(self) -> int:
        return self.glyphs[len(self.glyphs) // 2].font

    @property
    def direction(self) -> complex:
        return self.glyphs[0].direction

    @property
    def is_sound(self) -> bool:
        return all(glyph.is_sound for glyph in self.glyphs)

    def polygon(self, width: int, height: int) -> list[Point]:
        """Its corners, inside a page of that size."""
        down = 1j * self.direction * self.em
        top, bottom = -_ASCENT * down, _DESCENT * down
        corners = self.start + top, self.end + top, self.end + bottom, self.start + bottom
        return [(min(max(round(at.real), 0), width), min(max(round(at.imag), 0), height)) for at in corners]

    def covers(self, polygon: list[Point]) -> bool:
        """Whether a word stands in its place. One that a watermark merely crosses does not."""
        corners = [(complex(*point) - self.start) / self.direction for point in polygon]
        middle, heights = sum(corners) / len(corners), [corner.imag for corner in corners]
        is_inside = 0 <= middle.real <= abs(self.end - self.start) and -_ASCENT <= middle.imag / self.em <= _DESCENT
        return is_inside and self.em < _LARGEST_COVERING_EM * (max(heights) - min(heights))


Phrase = list[OwnWord]  # words that follow each other closely on one baseline, in reading order


@dataclass
class OwnText:
    phrases: list[Phrase]  # those that can be seen
    background: Image  # the page without any text of its own
    clusters: list[Box]  # of glyphs that have no characters, since those before them stand for them too


def area(box: Box) -> tuple[slice, slice]:
    return slice(max(box.top, 0), max(box.bottom, 0)), slice(max(box.left, 0), max(box.right, 0))
