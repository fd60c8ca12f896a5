"""A line with the words read on it."""

from dataclasses import dataclass
from typing import NamedTuple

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

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)

    @property
    def confidence(self) -> float:
        """The mean over characters of their words' confidence, taken per character."""
        lengths = [len(word.text) for word in self.words]
        total = sum(word.confidence ** (1 / length) * length for word, length in zip(self.words, lengths, strict=True))
        return total / max(1, sum(lengths))
