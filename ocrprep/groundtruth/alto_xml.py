"""ALTO, versions 2 to 4."""

from lxml.etree import _Element as Element

from ocrprep.document import Box, Point
from ocrprep.folding import HYPHENS, tidy
from ocrprep.groundtruth.truth_page import (
    TruthLine,
    TruthPage,
    TruthRegion,
    in_reading_order,
    joined,
    parse_points,
    whole_number,
)


def parse_alto(page: Element) -> TruthPage:
    root = page.getroottree().getroot()
    blocks = list(page.iter("{*}TextBlock"))
    order = [name for each in root.iterfind("{*}ReadingOrder//{*}ElementRef") for name in each.get("REF", "").split()]
    places = {name: place for place, name in enumerate(dict.fromkeys(order or _linked_order(blocks)))}
    return TruthPage(
        whole_number(page.get("WIDTH")),
        whole_number(page.get("HEIGHT")),
        root.findtext("{*}Description/{*}sourceImageInformation/{*}fileName", "").strip(),
        in_reading_order([_region(block) for block in blocks], [_place(block, places) for block in blocks]),
    )


def _linked_order(blocks: list[Element]) -> list[str]:
    """The blocks in the file's order, each followed by those that its IDNEXT leads to."""
    following = {block.get("ID"): block.get("IDNEXT") for block in blocks}
    targets = set(following.values())
    order = []
    for name in [name for name in following if name not in targets]:
        while name in following:
            order.append(name)
            name = following.pop(name)
    return order


def _place(block: Element, places: dict[str, int]) -> int | None:
    """A reading order may name the block, a group around it, or its lines."""
    names = (element.get("ID") for element in (block, *block.iterancestors(), *block.iterdescendants()))
    return next((places[name] for name in names if name in places), None)


def _region(block: Element) -> TruthRegion:
    lines = [_line(line) for line in block.iterfind("{*}TextLine")]
    return TruthRegion(_outline(block), lines, joined(lines))


def _line(element: Element) -> TruthLine:
    words = (tidy(string.get("CONTENT", "")) for string in element.iterfind("{*}String"))
    text = " ".join(filter(None, words)).replace("\n", " ")
    hyphen = element.find("{*}HYP")
    if hyphen is not None and not text.endswith(HYPHENS):
        # Some programs write a soft hyphen here, or its number.
        text += hyphen.get("CONTENT") if hyphen.get("CONTENT") in HYPHENS else "-"
    polygon = _outline(element)
    return TruthLine(polygon, _baseline(element.get("BASELINE", "").strip(), polygon), text)


def _baseline(value: str, polygon: list[Point]) -> list[Point]:
    """Points since ALTO 4.2, and one height before."""
    if len(value.replace(",", " ").split()) != 1:
        return parse_points(value)
    xs = [x for x, _ in polygon]
    return [(x, whole_number(value)) for x in (min(xs), max(xs))] if xs else []


def _outline(element: Element) -> list[Point]:
    shape = element.find("{*}Shape/{*}Polygon")
    if shape is not None and (points := parse_points(shape.get("POINTS", ""))):
        return points
    left, top, width, height = (whole_number(element.get(name)) for name in ("HPOS", "VPOS", "WIDTH", "HEIGHT"))
    return Box(left, top, left + width, top + height).corners if width or height else []
