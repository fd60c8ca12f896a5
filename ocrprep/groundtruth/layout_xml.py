"""Ground truth from a PAGE or ALTO file."""

from pathlib import Path

from ocrprep.document import Page
from ocrprep.errors import InputError
from ocrprep.formats import load
from ocrprep.formats.completion import spelled_out


def read_layouts(path: Path) -> list[Page]:
    """Every page in the file, with its text in one spelling; only ALTO can hold several."""
    return [spelled_out(page) for page in load(path).pages]


def read_layout(path: Path) -> Page:
    """The one page in the file."""
    pages = read_layouts(path)
    if len(pages) > 1:
        raise InputError(f"{path}: holds {len(pages)} pages, where one is needed")
    return pages[0]
