"""A page's words as hidden PDF text, each over its own ink."""

from collections.abc import Callable, Iterator

from pikepdf import Matrix, Rectangle

from ocrprep.document import Box, Line, Page, Word
from ocrprep.formats.markup import box_inside, printable
from ocrprep.formats.pdf_font import ADVANCE, DESCENT, EM, HiddenFont


def text_layer(page: Page, to_points: Matrix, font: HiddenFont, font_name: str, taken: list[Rectangle]) -> bytes:
    """The content stream. `to_points` maps pixels onto the PDF page; words inside `taken` have text already."""

    def is_free(word: Word) -> bool:
        box = word.box
        x, y = to_points.transform(((box.left + box.right) / 2, (box.top + box.bottom) / 2))
        return not any(area.llx <= x <= area.urx and area.lly <= y <= area.ury for area in taken)

    commands = ["BT 3 Tr"]
    for line in page.lines:
        for text, cell, upright in _cells(line, page, is_free):
            # Size, stretch and a pure rotation, as ordinary text has them: extractors guess badly otherwise.
            matrix = upright.inverse() @ to_points
            across, down = abs(matrix.a) + abs(matrix.b), abs(matrix.c) + abs(matrix.d)
            size = max(cell.height, 1) * down
            stretch = 100 * max(cell.width, 1) * across / (len(text) * size * ADVANCE / EM)
            x, y = matrix.transform((cell.left, cell.bottom + cell.height * DESCENT / EM))
            turn = " ".join(
                str(round(v)) for v in (matrix.a / across, matrix.b / across, -matrix.c / down, -matrix.d / down)
            )
            commands.append(
                f"{font_name} {size:.3f} Tf {stretch:.2f} Tz {turn} {x:.3f} {y:.3f} Tm <{font.encode(text)}> Tj"
            )
    return "\n".join([*commands, "ET\n"]).encode()


def _cells(line: Line, page: Page, wanted: Callable[[Word], bool]) -> Iterator[tuple[str, Box, Matrix]]:
    """Words and the spaces between them, as boxes in a frame where the line runs from left to right.

    Text is set only at right angles: Poppler breaks slanted words into letters.
    """
    upright = _upright(line)
    words = [word for word in line.words if word.text and wanted(word)]
    boxes = [_turned(box_inside(word.box, page), upright) for word in words]
    if not boxes:
        return
    top, bottom = min(box.top for box in boxes), max(box.bottom for box in boxes)
    if bottom - top <= 1.5 * max(box.height for box in boxes):  # nearly level: one baseline keeps the line together
        boxes = [box._replace(top=top, bottom=bottom) for box in boxes]
    for word, box, following in zip(words, boxes, [*boxes[1:], None], strict=True):
        room = box.height // 4  # for the space, which extractors overlook if it is much narrower
        if following and following.left - box.right < room:
            box = box._replace(right=max(following.left - room, (box.left + box.right) // 2))
        yield printable(word.text), box, upright
        if following:
            yield " ", box._replace(left=box.right, right=max(following.left, box.right + 1)), upright


def _upright(line: Line) -> Matrix:
    (x0, y0), (x1, y1) = line.words[0].polygon[0], line.words[-1].polygon[1]
    if abs(x1 - x0) >= abs(y1 - y0):
        return Matrix() if x1 >= x0 else Matrix(-1, 0, 0, -1, 0, 0)
    return Matrix(0, -1, 1, 0, 0, 0) if y1 > y0 else Matrix(0, 1, -1, 0, 0, 0)


def _turned(box: Box, matrix: Matrix) -> Box:
    return Box.around((round(x), round(y)) for x, y in map(matrix.transform, box.corners))
