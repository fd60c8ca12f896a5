"""A line with the words read on it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ocrprep.arrays import Gray
from ocrprep.layout.textline import TextLine


class ReadWord(NamedTuple):
    text: str
    start: float  # along the line's spine
    end: float
    confidence: float


@dataclass(eq=False)
class Reading:
    line: TextLine
    words: list[ReadWord]
    clarity: float = 1.0  # the engine's mean confidence in a character; low on what is not text

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)


Read = Callable[[Gray, Sequence[TextLine]], list[Reading]]  # an engine's `read`
