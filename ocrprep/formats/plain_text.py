"""Plain UTF-8 text, with pages parted by form feeds."""

from dataclasses import replace

from ocrprep.document import Document, Page
from ocrprep.formats.context import Context
from ocrprep.formats.reflow import paragraphs, vocabulary


def write(document: Document, context: Context) -> bytes:
    # A page that failed stays as an empty one, so that the form feeds still count pages.
    pages = document.pages
    if context.failed:
        pages = sorted(pages + [Page(0, 0, number=number) for number in context.failed], key=lambda page: page.number)
    if not context.reflow:
        return replace(document, pages=pages).text.encode()
    known = vocabulary(document)
    texts = (
        "\n".join("".join(piece.text + piece.after for piece in paragraph) for paragraph in paragraphs(page, known))
        for page in pages
    )
    return "\f".join(texts).encode()
