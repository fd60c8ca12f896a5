"""A page's words as hidden PDF text, each over its own ink."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from pikepdf import Matrix

from ocrprep.document import Line, Page
from ocrprep.document.word_places import direction_of
from ocrprep.formats.markup import inside, printable
from ocrprep.formats.pdf_font import ADVANCE, DESCENT, EM, HiddenFont
from ocrprep.sources.pdf_phrases import runs_leftwards

_LEAST = 0.01  # points: no cell may be empty
_TALLEST_LEVEL_LINE = 1.5  # heights of its tallest word; on one baseline, a steeper line's cells would dwarf its words


class _Cell(NamedTuple):
    """A word or a space, in points, in a frame where its line runs from left to right."""

    text: str
    left: float
    bottom: float
    right: float
    top: float

    @property
    def height(self) -> float:
        return max(self.top - self.bottom, _LEAST)


def text_layer(page: Page, to_points: Matrix, font: HiddenFont, font_name: str) -> bytes:
    """The content stream. `to_points` maps pixels onto the PDF page."""
    commands = ["BT 3 Tr"]
    for line in page.lines:
        line = _from_the_left(line)
        turn = _direction(line, to_points)
        to_frame = to_points @ turn.inverse()
        words = []
        for word in line.words:
            corners = inside(word.polygon, page)
            xs, ys = zip(*map(to_frame.transform, corners), strict=True)
            if word.text:
                words.append(_Cell(printable(word.text), min(xs), min(ys), max(xs), max(ys)))
        for cell in _with_spaces(_levelled(words)):
            stretch = 100 * max(cell.right - cell.left, _LEAST) / (len(cell.text) * cell.height * ADVANCE / EM)
            x, y = turn.transform((cell.left, cell.bottom - cell.height * DESCENT / EM))
            place = f"{turn.a:g} {turn.b:g} {turn.c:g} {turn.d:g} {x:.3f} {y:.3f} Tm"
            commands.append(f"{font_name} {cell.height:.3f} Tf {stretch:.3f} Tz {place} <{font.encode(cell.text)}> Tj")
    return "\n".join([*commands, "ET\n"]).encode()


def _from_the_left(line: Line) -> Line:
    """A layer holds its words and letters as they stand on the page, also in a script that runs leftwards."""
    words = [replace(word, text=word.text[::-1]) if runs_leftwards(word.text) else word for word in line.words]
    if runs_leftwards(line.text):
        direction = direction_of(words[0].polygon[:2])
        words.sort(key=lambda word: (complex(*word.polygon[0]) / direction).real)
    return replace(line, words=words)


def _direction(line: Line, to_points: Matrix) -> Matrix:
    """The right angle nearest to the line's direction. Poppler breaks slanted words into pieces."""
    (x0, y0), (x1, y1) = map(to_points.transform, (line.words[0].polygon[0], line.words[-1].polygon[1]))
    if abs(x1 - x0) >= abs(y1 - y0):
        return Matrix() if x1 >= x0 else Matrix(-1, 0, 0, -1, 0, 0)
    return Matrix(0, 1, -1, 0, 0, 0) if y1 > y0 else Matrix(0, -1, 1, 0, 0, 0)


def _levelled(words: list[_Cell]) -> list[_Cell]:
    """One baseline for a line that is nearly level, which keeps it together in every extractor."""
    if not words:
        return words
    bottom, top = min(word.bottom for word in words), max(word.top for word in words)
    if top - bottom > _TALLEST_LEVEL_LINE * max(word.height for word in words):
        return words
    return [word._replace(bottom=bottom, top=top) for word in words]


def _with_spaces(words: list[_Cell]) -> Iterator[_Cell]:
    for word, following in pairwise(words):
        room = word.height / 4  # extractors overlook a much narrower space
        end = min(word.right, max(following.left - room, (word.left + word.right) / 2))
        yield word._replace(right=end)
        yield word._replace(text=" ", left=end, right=following.left)
    yield from words[-1:]
