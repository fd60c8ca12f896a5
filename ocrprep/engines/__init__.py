"""Engines, which turn lines into words."""

from collections.abc import Sequence
from typing import Protocol

from ocrprep.arrays import Gray
from ocrprep.layout.reading import Reading
from ocrprep.layout.textline import TextLine
from ocrprep.settings import Settings


class Engine(Protocol):
    def read(self, gray: Gray, lines: Sequence[TextLine]) -> list[Reading]:
        """One reading for each line."""

    def is_backwards(self, gray: Gray, lines: Sequence[TextLine]) -> bool:
        """Whether the lines clearly read better from their other end, as on a page that is upside down."""


def open_engine(settings: Settings) -> Engine:
    from ocrprep.engines.cnn import Recogniser

    recogniser = Recogniser(settings.model, settings.device)
    if settings.engine == "cnn":
        return recogniser
    from ocrprep.engines.tesseract import Tesseract

    return Tesseract(settings.lang, recogniser)
