"""PAGE XML, of any schema year."""

from collections.abc import Iterable, Iterator

from lxml.etree import _Element as Element

from ocrprep.document import Point
from ocrprep.folding import tidy
from ocrprep.groundtruth.truth_page import (
    TruthLine,
    TruthPage,
    TruthRegion,
    in_reading_order,
    joined,
    parse_points,
    whole_number,
)

_REGIONS = ("{*}TextRegion", "{*}TableCell")  # Transkribus keeps a table's lines in cells


def parse_page(page: Element) -> TruthPage:
    order = [name for group in page.iterfind("{*}ReadingOrder") for name in _references(group)]
    places = {name: place for place, name in enumerate(dict.fromkeys(order))}
    elements = list(page.iter(*_REGIONS))
    return TruthPage(
        whole_number(page.get("imageWidth")),
        whole_number(page.get("imageHeight")),
        page.get("imageFilename", ""),
        in_reading_order([_region(each) for each in elements], [_place(each, places) for each in elements]),
    )


def _references(group: Element) -> Iterator[str]:
    """The regions that a group and the groups in it name, in order."""
    for member in _by_index(group.iterchildren("{*}*")):
        if name := member.get("regionRef"):
            yield name
        yield from _references(member)


def _by_index(elements: Iterable[Element]) -> list[Element]:
    return sorted(elements, key=lambda element: whole_number(element.get("index")))


def _place(region: Element, places: dict[str, int]) -> int | None:
    """A region's place in the reading order, or that of the table or region around it."""
    names = (element.get("id") for element in (region, *region.iterancestors()))
    return next((places[name] for name in names if name in places), None)


def _region(element: Element) -> TruthRegion:
    lines = [_line(line) for line in _by_index(element.iterfind("{*}TextLine"))]
    text = joined(lines)
    # A region's own text repeats that of its lines and inner regions: it counts only where theirs is missing.
    has_gaps = not lines or not all(line.text for line in lines)
    if has_gaps and not any(_region(inner).text for inner in element.iterdescendants(*_REGIONS)):
        text = max(text, _own_text(element), key=len)
    return TruthRegion(_points(element.find("{*}Coords")), lines, text)


def _line(element: Element) -> TruthLine:
    text = _own_text(element) or tidy(" ".join(filter(None, map(_word_text, element.iterfind("{*}Word")))))
    return TruthLine(_points(element.find("{*}Coords")), _points(element.find("{*}Baseline")), text.replace("\n", " "))


def _word_text(word: Element) -> str:
    return _own_text(word) or "".join(map(_own_text, word.iterfind("{*}Glyph")))


def _own_text(element: Element) -> str:
    """Of several transcriptions, the one with the lowest index is the main one."""
    for version in _by_index(element.iterfind("{*}TextEquiv")):
        if text := tidy(version.findtext("{*}Unicode") or version.findtext("{*}PlainText") or ""):
            return text
    return ""


def _points(element: Element | None) -> list[Point]:
    if element is None:
        return []
    children = [(whole_number(point.get("x")), whole_number(point.get("y"))) for point in element.iterfind("{*}Point")]
    return children or parse_points(element.get("points", ""))
