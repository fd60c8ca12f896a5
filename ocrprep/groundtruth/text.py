"""Transcriptions, from plain text, PAGE or ALTO."""

from pathlib import Path

from ocrprep.errors import InputError
from ocrprep.folding import tidy
from ocrprep.groundtruth.layout_xml import read_layouts


def read_text(path: Path) -> str:
    """The file's text in NFC, with ligatures spelled out and without blank lines or space around lines."""
    return "\n".join(filter(None, read_page_texts(path)))


def read_page_texts(path: Path) -> list[str]:
    """The same, page by page. In plain text, form feeds part the pages."""
    if path.suffix.lower() == ".xml":
        return [page.text for page in read_layouts(path)]
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{path}: not UTF-8 text; save it as UTF-8") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    if "\0" in text:  # UTF-16 without a byte order mark can pass for UTF-8
        raise InputError(f"{path}: not UTF-8 text, for it has NUL bytes; save it as UTF-8")
    return [tidy(page) for page in text.split("\f")]
