"""A transcribed page, whichever XML format it came from."""

import re
from dataclasses import dataclass, field

from ocrprep.document import Point


@dataclass
class TruthLine:
    polygon: list[Point]  # as in the file: it may reach outside the page, or be empty
    baseline: list[Point]  # empty if the file has none
    text: str


@dataclass
class TruthRegion:
    polygon: list[Point]
    lines: list[TruthLine]
    text: str  # its lines' text, or its own where the lines have none


@dataclass
class TruthPage:
    width: int  # in the unit of the coordinates, which in ALTO need not be pixels; 0 if the file does not say
    height: int
    image_name: str
    regions: list[TruthRegion] = field(default_factory=list)  # in reading order

    @property
    def lines(self) -> list[TruthLine]:
        return [line for region in self.regions for line in region.lines]

    @property
    def text(self) -> str:
        return "\n".join(region.text for region in self.regions if region.text)


def joined(lines: list[TruthLine]) -> str:
    return "\n".join(line.text for line in lines if line.text)


def whole_number(text: str | None) -> int:
    """A coordinate or index, rounded; 0 if it is absent."""
    try:
        return round(float(text)) if text else 0
    except (ValueError, OverflowError):
        raise ValueError(f"{text!r} is not a number") from None


def parse_points(text: str) -> list[Point]:
    """Points written as "x,y x,y" or as "x y x y"."""
    numbers = [whole_number(number) for number in re.findall(r"[^\s,()]+", text)]
    if len(numbers) % 2:
        raise ValueError(f"the points {text[:40]!r} are not pairs")
    return list(zip(numbers[::2], numbers[1::2], strict=True))


def in_reading_order(regions: list[TruthRegion], places: list[int | None]) -> list[TruthRegion]:
    """Sort regions by their places. Those with none come last, or first if they lie above the rest, as headers do."""
    top = min(
        (y for region, place in zip(regions, places, strict=True) if place is not None for _, y in region.polygon),
        default=None,
    )

    def key(index: int) -> float:
        place, polygon = places[index], regions[index].polygon
        if place is not None:
            return place
        return -1 if top is not None and polygon and max(y for _, y in polygon) < top else float("inf")

    return [regions[index] for index in sorted(range(len(regions)), key=key)]
