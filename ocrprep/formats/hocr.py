"""hOCR 1.2, with the classes that Tesseract writes."""

from typing import Any

from ocrprep.document import Box, Document, Line, Page
from ocrprep.formats.context import Context
from ocrprep.formats.markup import add, box_inside, line_turns, xml_bytes, xml_root
from ocrprep.version import __version__


def write(document: Document, context: Context) -> bytes:
    root = xml_root("http://www.w3.org/1999/xhtml", "html")
    head = add(root, "head")
    add(head, "meta", **{"http-equiv": "Content-Type", "content": "text/html;charset=utf-8"})
    add(head, "title", document.source)
    add(head, "meta", name="ocr-system", content=f"ocrprep {__version__}")
    add(head, "meta", name="ocr-capabilities", content="ocr_page ocr_carea ocr_par ocr_line ocrx_word ocrp_wconf")
    body = add(root, "body")
    for page in document.pages:
        _add_page(body, page, document.image_of(page).name)
    return xml_bytes(root, "<!DOCTYPE html>")


def _add_page(body: Any, page: Page, image: str) -> None:
    quoted = image.replace("\\", "\\\\").replace('"', '\\"')
    title = f'image "{quoted}"; bbox 0 0 {page.width} {page.height}; ppageno {page.number - 1}'
    if page.dpi:
        title += f"; scan_res {page.dpi[0]:.0f} {page.dpi[1]:.0f}"
    # An empty text keeps the closing tag, which HTML parsers need.
    sheet = add(body, "div", None if page.blocks else "", class_="ocr_page", id=f"page_{page.number}", title=title)
    for block_number, block in enumerate(page.blocks, 1):
        name, title = f"{page.number}_{block_number}", _bbox(block.box, page)
        area = add(sheet, "div", class_="ocr_carea", id=f"block_{name}", title=title)
        paragraph = add(area, "p", class_="ocr_par", id=f"par_{name}", title=title)
        for line_number, line in enumerate(block.lines, 1):
            row = add(
                paragraph, "span", class_="ocr_line", id=f"line_{name}_{line_number}", title=_line_title(line, page)
            )
            for word_number, word in enumerate(line.words, 1):
                title = f"{_bbox(word.box, page)}; x_wconf {100 * word.confidence:.0f}"
                add(
                    row,
                    "span",
                    word.text,
                    class_="ocrx_word",
                    id=f"word_{name}_{line_number}_{word_number}",
                    title=title,
                )


def _bbox(box: Box, page: Page) -> str:
    return "bbox {} {} {} {}".format(*box_inside(box, page))


def _line_title(line: Line, page: Page) -> str:
    title = _bbox(line.box, page)
    if turns := line_turns(line):
        return f"{title}; textangle {90 * turns}"
    if len(line.baseline) < 2 or line.baseline[-1][0] <= line.baseline[0][0]:
        return title
    (x0, y0), (x1, y1), box = line.baseline[0], line.baseline[-1], box_inside(line.box, page)
    slope = (y1 - y0) / (x1 - x0)
    return f"{title}; baseline {slope:.4f} {round(y0 + slope * (box.left - x0) - box.bottom)}"
