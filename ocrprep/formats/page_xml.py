"""PAGE 2019, with text on regions, lines and words."""

from typing import Any

from ocrprep import __version__
from ocrprep.document import Block, Document, Page
from ocrprep.errors import UsageError
from ocrprep.formats.context import Context
from ocrprep.formats.markup import add, block_turns, point_list, quarter_turns, signed_angle, xml_bytes, xml_root
from ocrprep.formats.text_mark import text_mark

NAMESPACE = "http://schema.primaresearch.org/PAGE/gts/pagecontent/2019-07-15"
NO_DATE = "1970-01-01T00:00:00Z"  # the schema demands dates, and the same page must give the same bytes


def write(document: Document, context: Context) -> bytes:
    if len(document.pages) != 1:
        raise UsageError("a PAGE file holds one page: save to a file or folder, which gives a file for each page")
    (page,) = document.pages
    root = xml_root(NAMESPACE, "PcGts", f"{NAMESPACE}/pagecontent.xsd")
    metadata = add(root, "Metadata")
    add(metadata, "Creator", f"ocrprep {__version__}")
    add(metadata, "Created", NO_DATE)
    add(metadata, "LastChange", NO_DATE)
    add(metadata, "Comments", text_mark(line.text for line in page.lines))
    attributes: dict[str, object] = {"imageWidth": page.width, "imageHeight": page.height}
    if page.dpi:
        attributes |= {"imageXResolution": page.dpi[0], "imageYResolution": page.dpi[1], "imageResolutionUnit": "PPI"}
    if angle := signed_angle(page.angle):
        attributes["orientation"] = f"{angle:g}"
    sheet = add(root, "Page", imageFilename=context.image_name(document, page), **attributes)
    if page.blocks:
        order = add(add(sheet, "ReadingOrder"), "OrderedGroup", id="order")
        for index, block in enumerate(page.blocks):
            add(order, "RegionRefIndexed", index=index, regionRef=f"r{index + 1}")
            _add_region(sheet, block, page, f"r{index + 1}")
    return xml_bytes(root)


def _add_region(sheet: Any, block: Block, page: Page, name: str) -> None:
    region = add(sheet, "TextRegion", id=name)
    if (turns := block_turns(block)) != quarter_turns(page):
        region.set("orientation", f"{signed_angle(page.angle + 90 * (turns - quarter_turns(page))):g}")
    add(region, "Coords", points=point_list(block.box.corners, page))
    for line_number, line in enumerate(block.lines, 1):
        row = add(region, "TextLine", id=f"{name}_l{line_number}")
        add(row, "Coords", points=point_list(line.polygon, page))
        if len(line.baseline) > 1:
            add(row, "Baseline", points=point_list(line.baseline, page))
        for word_number, word in enumerate(line.words, 1):
            element = add(row, "Word", id=f"{name}_l{line_number}_w{word_number}")
            add(element, "Coords", points=point_list(word.polygon, page))
            add(add(element, "TextEquiv", conf=f"{word.confidence:.3f}"), "Unicode", word.text)
        add(add(row, "TextEquiv", conf=f"{line.confidence:.3f}"), "Unicode", line.text)
    add(add(region, "TextEquiv"), "Unicode", block.text)
