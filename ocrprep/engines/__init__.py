"""Engines, which turn lines into words."""

from collections.abc import Sequence
from typing import Protocol

from ocrprep.arrays import Gray
from ocrprep.lines.reading import Reading
from ocrprep.lines.textline import TextLine


class Engine(Protocol):
    def read(self, gray: Gray, lines: Sequence[TextLine]) -> list[Reading]:
        """One reading for each line."""

    def is_backwards(self, gray: Gray, lines: Sequence[TextLine]) -> bool:
        """Whether the lines clearly read better from their other end, as on a page that is upside down."""
