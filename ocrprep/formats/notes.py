"""What PAGE and ALTO have no place for, as "key:value;" pairs in PAGE's `custom` attribute and in ALTO's tags."""

import re
from collections.abc import Mapping
from urllib.parse import quote, unquote

from ocrprep.document import Document, Page

Note = dict[str, str]


def note_text(note: Mapping[str, object]) -> str:
    return " ".join(f"{key}:{quote(str(value), ' ,', errors='replace')};" for key, value in note.items())


def parse_note(text: str) -> Note:
    return {key: unquote(value.strip()) for key, value in re.findall(r"(\w+)\s*:([^;]*)", text)}


def page_note(document: Document, page: Page) -> Note:
    image = document.image_of(page)
    note = {
        "number": str(page.number) if page.number != 1 else "",
        "imagePage": str(image.page) if image.page != page.number else "",
        "languages": " ".join(page.languages),
        "review": "\n".join(page.review),
    }
    return {key: value for key, value in note.items() if value}
