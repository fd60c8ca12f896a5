"""The result of reading: Document > Page > Block > Line > Word.

Coordinates are pixels of the input image as a viewer shows it (after EXIF orientation or a PDF's /Rotate).
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

Point = tuple[int, int]
DOUBTFUL = 0.8  # a word with a lower confidence is worth a look


class Box(NamedTuple):
    """An upright rectangle; `right` and `bottom` are exclusive."""

    left: int
    top: int
    right: int
    bottom: int

    @classmethod
    def around(cls, points: Iterable[Point]) -> "Box":
        xs, ys = zip(*points, strict=True)
        return cls(min(xs), min(ys), max(xs), max(ys))

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    @property
    def corners(self) -> list[Point]:
        return [(self.left, self.top), (self.right, self.top), (self.right, self.bottom), (self.left, self.bottom)]


@dataclass
class Word:
    text: str
    polygon: list[Point]  # four corners, clockwise from the top left as the word is read
    confidence: float  # from 0 to 1

    @property
    def box(self) -> Box:
        return Box.around(self.polygon)


@dataclass
class Line:
    words: list[Word]  # never empty
    polygon: list[Point]
    baseline: list[Point]  # in reading direction

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)

    @property
    def box(self) -> Box:
        return Box.around(self.polygon)

    @property
    def confidence(self) -> float:
        return _mean_confidence(self.words)


@dataclass
class Block:
    """A paragraph, heading or table."""

    lines: list[Line]  # never empty

    @property
    def text(self) -> str:
        return "\n".join(line.text for line in self.lines)

    @property
    def box(self) -> Box:
        return Box.around(point for line in self.lines for point in line.polygon)


@dataclass
class Page:
    width: int
    height: int
    blocks: list[Block] = field(default_factory=list)  # in reading order
    number: int = 1  # its place in the input file, from 1
    dpi: tuple[float, float] | None = None
    angle: float = 0.0  # degrees clockwise by which the page must turn to stand upright
    review: list[str] = field(default_factory=list)  # reasons why a person should look; empty if there are none

    @property
    def lines(self) -> list[Line]:
        return [line for block in self.blocks for line in block.lines]

    @property
    def words(self) -> list[Word]:
        return [word for line in self.lines for word in line.words]

    @property
    def text(self) -> str:
        return "\n\n".join(block.text for block in self.blocks)

    @property
    def confidence(self) -> float:
        return _mean_confidence(self.words)


@dataclass
class Document:
    pages: list[Page]
    source: str = ""  # the input file's name
    settings: dict[str, Any] = field(default_factory=dict)  # the options that made it

    @property
    def text(self) -> str:
        """The pages' text, parted by form feeds."""
        return "\f".join(page.text + "\n" if page.blocks else "" for page in self.pages)


def _mean_confidence(words: list[Word]) -> float:
    return sum(word.confidence for word in words) / len(words) if words else 0.0
