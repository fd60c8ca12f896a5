"""One page's pixels, as every stage receives them."""

from dataclasses import dataclass, field
from pathlib import Path

from ocrprep.arrays import Image
from ocrprep.sources.own_text import OwnText


@dataclass
class Scan:
    image: Image  # as a viewer shows it on white paper; a fax keeps its non-square pixels
    dpi: tuple[float, float] | None = None  # horizontal and vertical, if the file states a believable one
    number: int = 1  # its place in the file, from 1
    path: Path | None = None
    review: list[str] = field(default_factory=list)  # what of the file these pixels may not show
    own_text: OwnText | None = None  # a PDF page's visible text, if it has any and that was asked for
