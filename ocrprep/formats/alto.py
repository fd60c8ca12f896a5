"""ALTO 4.4. Blocks stand in reading order."""

from itertools import pairwise
from typing import Any

from ocrprep import __version__
from ocrprep.document import Box, Document, Line, Page
from ocrprep.folding import HYPHENS
from ocrprep.formats.context import Context
from ocrprep.formats.markup import add, block_turns, box_inside, point_list, xml_bytes, xml_root
from ocrprep.formats.reflow import paragraphs, vocabulary
from ocrprep.formats.text_mark import text_mark

NAMESPACE = "http://www.loc.gov/standards/alto/ns-v4#"
_Halves = dict[int, dict[str, str]]  # the attributes of both parts of each broken word, by the Word's id


def write(document: Document, context: Context) -> bytes:
    root = xml_root(NAMESPACE, "alto", "http://www.loc.gov/standards/alto/v4/alto-4-4.xsd")
    description = add(root, "Description")
    add(description, "MeasurementUnit", "pixel")
    add(add(description, "sourceImageInformation"), "fileName", document.source)
    processing = add(description, "Processing", ID="processing")
    add(processing, "processingStepSettings", text_mark(line.text for page in document.pages for line in page.lines))
    software = add(processing, "processingSoftware")
    add(software, "softwareName", "ocrprep")
    add(software, "softwareVersion", __version__)
    layout = add(root, "Layout")
    known = vocabulary(document)
    for page in document.pages:
        _add_page(layout, page, _halves(page, known))
    return xml_bytes(root)


def _halves(page: Page, known: frozenset[str]) -> _Halves:
    halves = {}
    for paragraph in paragraphs(page, known):
        for first, second in pairwise(paragraph):
            if not first.after and first.word.text.endswith(HYPHENS):
                whole = first.text + second.text
                halves[id(first.word)] = {"SUBS_TYPE": "HypPart1", "SUBS_CONTENT": whole}
                halves[id(second.word)] = {"SUBS_TYPE": "HypPart2", "SUBS_CONTENT": whole}
    return halves


def _add_page(layout: Any, page: Page, halves: _Halves) -> None:
    name = f"p{page.number}"
    sheet = add(layout, "Page", ID=name, PHYSICAL_IMG_NR=page.number, WIDTH=page.width, HEIGHT=page.height)
    if page.blocks:
        sheet.set("PC", f"{page.confidence:.3f}")
    space = add(sheet, "PrintSpace", **_position(Box(0, 0, page.width, page.height), page))
    for block_number, block in enumerate(page.blocks, 1):
        element = add(space, "TextBlock", ID=f"{name}_b{block_number}", **_position(block.box, page))
        if turns := block_turns(block):
            element.set("ROTATION", str(90 * turns))
        for line_number, line in enumerate(block.lines, 1):
            _add_line(element, line, page, f"{name}_b{block_number}_l{line_number}", halves)


def _add_line(block: Any, line: Line, page: Page, name: str, halves: _Halves) -> None:
    element = add(block, "TextLine", ID=name, **_position(line.box, page))
    if len(line.baseline) > 1:
        element.set("BASELINE", point_list(line.baseline, page))
    add(add(element, "Shape"), "Polygon", POINTS=point_list(line.polygon, page))
    for number, word in enumerate(line.words, 1):
        if number > 1:
            add(element, "SP")
        position, half = _position(word.box, page), halves.get(id(word), {})
        is_broken = half.get("SUBS_TYPE") == "HypPart1"
        content = word.text[:-1] if is_broken else word.text
        add(element, "String", ID=f"{name}_w{number}", **position, CONTENT=content, **half, WC=f"{word.confidence:.3f}")
        if is_broken:
            add(element, "HYP", CONTENT=word.text[-1])


def _position(box: Box, page: Page) -> dict[str, int]:
    box = box_inside(box, page)
    return {"HPOS": box.left, "VPOS": box.top, "WIDTH": box.width, "HEIGHT": box.height}
