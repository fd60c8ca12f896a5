"""Tesseract's TSV: a row for each page, block, paragraph, line and word. Each block is one paragraph."""

from collections.abc import Iterator

from ocrprep.document import Box, Document, Page
from ocrprep.formats.context import Context
from ocrprep.formats.markup import box_inside, printable

HEADER = "level\tpage_num\tblock_num\tpar_num\tline_num\tword_num\tleft\ttop\twidth\theight\tconf\ttext\n"


def write(document: Document, context: Context) -> bytes:
    return "".join([HEADER, *(row for page in document.pages for row in _rows(page))]).encode()


def _rows(page: Page) -> Iterator[str]:
    def row(place: tuple[int, ...], box: Box, confidence: str = "-1", text: str = "") -> str:
        box = box_inside(box, page)
        numbers = (len(place) + 1, page.number, *(*place, 0, 0, 0, 0)[:4], box.left, box.top, box.width, box.height)
        return "\t".join([*map(str, numbers), confidence, printable(text)]) + "\n"

    yield row((), Box(0, 0, page.width, page.height))
    for block_number, block in enumerate(page.blocks, 1):
        yield row((block_number,), block.box)
        yield row((block_number, 1), block.box)
        for line_number, line in enumerate(block.lines, 1):
            yield row((block_number, 1, line_number), line.box)
            for word_number, word in enumerate(line.words, 1):
                yield row(
                    (block_number, 1, line_number, word_number), word.box, f"{100 * word.confidence:.2f}", word.text
                )
