"""Making up what a loaded page lacks and a format needs. A page that ocrprep read lacks nothing."""

from dataclasses import replace

from ocrprep.document import Block, Box, Line, Page, Point, Word
from ocrprep.document.word_places import direction_of, spread, word_corners
from ocrprep.formats.table_cells import cell_pieces
from ocrprep.text.folding import tidy

_UNKNOWN_SIZE = 2480, 3508  # A4 at 300 dpi, for a page with no coordinates at all
_LINE_PITCH = 60  # at most, in a block whose lines have no outlines


def with_outlines(page: Page) -> Page:
    """The page with a size, and with a polygon for every block, line and word."""
    if page.width < 1 or page.height < 1:
        extent = Box.around(point for block in page.blocks for point in block.polygon)
        width, height = extent[2:] if min(extent[2:]) > 0 else _UNKNOWN_SIZE
        page = replace(page, width=width, height=height)
    bands = _rows(Box(0, 0, page.width, page.height), len(page.blocks))
    return replace(page, blocks=[_outlined(*pair) for pair in zip(page.blocks, bands, strict=True)])


def with_text_on_lines(page: Page) -> Page:
    """Text that was given for a whole block or cell goes onto lines."""
    return replace(page, blocks=[_lined(block) if block.transcription else block for block in page.blocks])


def with_text_only(page: Page) -> Page:
    """Without the lines and blocks that hold no words."""
    blocks = [replace(block, lines=[line for line in block.lines if line.words]) for block in page.blocks]
    return replace(page, blocks=[block for block in blocks if block.lines])


def spelled_out(page: Page) -> Page:
    """With ligatures as their letters, which any font shows and any search finds."""

    def spelled(line: Line) -> Line:
        words = (word if word.text.isascii() else replace(word, text=tidy(word.text)) for word in line.words)
        return replace(line, words=[word for word in words if word.text])

    blocks = [replace(block, transcription=tidy(block.transcription)) for block in page.blocks]
    return replace(page, blocks=blocks).with_lines(spelled)


def _outlined(block: Block, band: list[Point]) -> Block:
    polygon = block.polygon or band
    rows = _rows(Box.around(polygon), len(block.lines))
    return replace(
        block, polygon=polygon, lines=[_outlined_line(*pair) for pair in zip(block.lines, rows, strict=True)]
    )


def _outlined_line(line: Line, row: list[Point]) -> Line:
    if line.polygon and all(word.polygon for word in line.words):
        return line
    around_words = word_corners([point for word in line.words for point in word.polygon], direction_of(line.baseline))
    height = min(Box.around(row).height, _LINE_PITCH)
    on_baseline = [(x, y - height) for x, y in line.baseline] + line.baseline[::-1]
    polygon = line.polygon or around_words or on_baseline or row
    guesses = spread([word.text for word in line.words], polygon, line.baseline)
    words = [replace(word, polygon=word.polygon or guess) for word, guess in zip(line.words, guesses, strict=True)]
    return replace(line, words=words, polygon=polygon)


def _lined(block: Block) -> Block:
    texts, lines = block.transcription.split("\n"), []
    if block.cells and " ".join(cell.text for cell in block.cells).split() == block.transcription.split():
        for cell, pieces in zip(block.cells, cell_pieces(block), strict=True):
            own = [piece.line for piece in pieces]
            is_complete = " ".join(line.text for line in own) == cell.text
            lines += own if is_complete else [_filled(Line([], cell.box.corners, []), cell.text)]
    else:
        rows = [Line([], row, []) for row in _rows(block.box, len(texts))]
        lines = list(map(_filled, block.lines if len(block.lines) == len(texts) else rows, texts))
    return replace(block, lines=lines, transcription="")


def _filled(line: Line, text: str) -> Line:
    texts = text.split()
    return replace(line, words=list(map(Word, texts, spread(texts, line.polygon, line.baseline))))


def _rows(box: Box, count: int) -> list[list[Point]]:
    edges = [box.top + box.height * row // max(count, 1) for row in range(count + 1)]
    return [Box(box.left, edges[row], box.right, edges[row + 1]).corners for row in range(count)]
