"""The lines already drawn in a page's PAGE or ALTO file."""

from dataclasses import replace
from pathlib import Path

from ocrprep.arrays import Gray
from ocrprep.document import Point
from ocrprep.errors import InputError
from ocrprep.groundtruth.layout_xml import TruthPage, read_layouts
from ocrprep.layout.ink import lines_in_outlines
from ocrprep.layout.textline import TextLine
from ocrprep.sources.beside import layout_file


def layout_beside(image: Path | None, number: int) -> TruthPage:
    if image is None:
        raise InputError("--segmenter xml needs an image file, to find the PAGE or ALTO file beside it")
    path = layout_file(image)
    if path is None:
        raise InputError(f"{image}: --segmenter xml found no {image.stem}.xml beside it")
    pages = read_layouts(path)
    if number > len(pages):
        raise InputError(f"{path}: has no page {number}")
    return pages[number - 1]


def in_pixels(layout: TruthPage, gray: Gray) -> TruthPage:
    """The layout in the image's pixels, which a scaled copy, or ALTO's other units, make different from its own."""
    height, width = gray.shape
    across, down = width / (layout.width or width), height / (layout.height or height)

    def scaled(points: list[Point]) -> list[Point]:
        return [(round(x * across), round(y * down)) for x, y in points]

    regions = [
        replace(
            region,
            polygon=scaled(region.polygon),
            lines=[
                replace(line, polygon=scaled(line.polygon), baseline=scaled(line.baseline)) for line in region.lines
            ],
        )
        for region in layout.regions
    ]
    return replace(layout, width=width, height=height, regions=regions)


def drawn_lines(gray: Gray, layout: TruthPage) -> list[list[TextLine | None]]:
    """For each region, a line for each of its outlines; None for an empty one."""
    outlines = [(line.polygon, line.baseline) for line in in_pixels(layout, gray).lines]
    lines = iter(lines_in_outlines(gray, outlines))
    return [[next(lines) for _ in region.lines] for region in layout.regions]
