"""Transcriptions, from plain text, PAGE or ALTO."""

from pathlib import Path

from ocrprep.groundtruth.layout_xml import read_layouts
from ocrprep.sources.text_file import read_utf8
from ocrprep.text.folding import tidy


def read_text(path: Path) -> str:
    """The file's text in NFC, with ligatures spelled out and without blank lines or space around lines."""
    return "\n".join(filter(None, read_page_texts(path)))


def read_page_texts(path: Path) -> list[str]:
    """The same, page by page. In plain text, form feeds part the pages."""
    if path.suffix.lower() == ".xml":
        return [tidy(page.text) for page in read_layouts(path)]
    return [tidy(page) for page in read_utf8(path).split("\f")]
