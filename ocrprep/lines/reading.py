"""A line with the words read on it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ocrprep.arrays import Gray
from ocrprep.lines.textline import TextLine

SURE = 0.5  # a word or a line with this confidence is more likely right than wrong


class ReadWord(NamedTuple):
    text: str
    start: float  # along the line's spine
    end: float
    confidence: float


@dataclass(eq=False)
class Reading:
    line: TextLine
    words: list[ReadWord]
    character_confidence: float = 1.0  # the engine's mean confidence in a character; low on what is not text

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)

    @property
    def confidence(self) -> float:
        """The share of the characters that can be expected to stand in correct words."""
        characters = sum(len(word.text) for word in self.words)
        return sum(len(word.text) * word.confidence for word in self.words) / max(characters, 1)

    @property
    def is_sure(self) -> bool:
        return self.confidence > SURE

    @property
    def sure_letters(self) -> float:
        """How much was read, for choosing between readings of the same ink."""
        return len(self.text.replace(" ", "")) * self.character_confidence**2


Read = Callable[[Gray, Sequence[TextLine]], list[Reading]]  # an engine's `read`
