"""Regions, lines and text from a PAGE or ALTO file."""

from dataclasses import dataclass, field
from pathlib import Path

from lxml import etree

from ocrprep.document import Point


@dataclass
class TruthLine:
    polygon: list[Point]
    baseline: list[Point]  # empty if the file has none
    text: str


@dataclass
class TruthRegion:
    polygon: list[Point]
    lines: list[TruthLine]
    text: str  # its lines' text, or its own where the lines have none


@dataclass
class TruthPage:
    width: int
    height: int
    image_name: str
    regions: list[TruthRegion] = field(default_factory=list)  # in reading order

    @property
    def lines(self) -> list[TruthLine]:
        return [line for region in self.regions for line in region.lines]

    @property
    def text(self) -> str:
        return "\n".join(region.text for region in self.regions if region.text)


def read_layout(path: Path) -> TruthPage:
    page = etree.parse(path, etree.XMLParser(resolve_entities=False, no_network=True)).find("{*}Page")
    regions = []
    for region in page.iter("{*}TextRegion"):
        lines = [
            TruthLine(_points(line, "Coords"), _points(line, "Baseline"), line.findtext("{*}TextEquiv/{*}Unicode", ""))
            for line in region.iterfind("{*}TextLine")
        ]
        regions.append(TruthRegion(_points(region, "Coords"), lines, "\n".join(line.text for line in lines)))
    return TruthPage(int(page.get("imageWidth")), int(page.get("imageHeight")), page.get("imageFilename"), regions)


def _points(parent: etree._Element, name: str) -> list[Point]:
    element = parent.find("{*}" + name)
    pairs = [] if element is None else [pair.split(",") for pair in element.get("points").split()]
    return [(int(x), int(y)) for x, y in pairs]
