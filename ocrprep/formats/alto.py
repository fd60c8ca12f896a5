"""ALTO 4.4. Blocks stand in reading order."""

from typing import Any

from ocrprep import __version__
from ocrprep.document import Box, Document, Line, Page
from ocrprep.formats.context import Context
from ocrprep.formats.markup import add, box_inside, point_list, xml_bytes, xml_root

NAMESPACE = "http://www.loc.gov/standards/alto/ns-v4#"


def write(document: Document, context: Context) -> bytes:
    root = xml_root(NAMESPACE, "alto", "http://www.loc.gov/standards/alto/v4/alto-4-4.xsd")
    description = add(root, "Description")
    add(description, "MeasurementUnit", "pixel")
    add(add(description, "sourceImageInformation"), "fileName", document.source)
    software = add(add(description, "Processing", ID="processing"), "processingSoftware")
    add(software, "softwareName", "ocrprep")
    add(software, "softwareVersion", __version__)
    layout = add(root, "Layout")
    for page in document.pages:
        _add_page(layout, page)
    return xml_bytes(root)


def _add_page(layout: Any, page: Page) -> None:
    name = f"p{page.number}"
    sheet = add(layout, "Page", ID=name, PHYSICAL_IMG_NR=page.number, WIDTH=page.width, HEIGHT=page.height)
    if page.blocks:
        sheet.set("PC", f"{page.confidence:.3f}")
    space = add(sheet, "PrintSpace", **_position(Box(0, 0, page.width, page.height), page))
    for block_number, block in enumerate(page.blocks, 1):
        element = add(space, "TextBlock", ID=f"{name}_b{block_number}", **_position(block.box, page))
        for line_number, line in enumerate(block.lines, 1):
            _add_line(element, line, page, f"{name}_b{block_number}_l{line_number}")


def _add_line(block: Any, line: Line, page: Page, name: str) -> None:
    element = add(block, "TextLine", ID=name, **_position(line.box, page))
    if len(line.baseline) > 1:
        element.set("BASELINE", point_list(line.baseline, page))
    add(add(element, "Shape"), "Polygon", POINTS=point_list(line.polygon, page))
    for number, word in enumerate(line.words, 1):
        if number > 1:
            add(element, "SP")
        position = _position(word.box, page)
        add(element, "String", ID=f"{name}_w{number}", **position, CONTENT=word.text, WC=f"{word.confidence:.3f}")


def _position(box: Box, page: Page) -> dict[str, int]:
    box = box_inside(box, page)
    return {"HPOS": box.left, "VPOS": box.top, "WIDTH": box.width, "HEIGHT": box.height}
