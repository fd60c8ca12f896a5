"""The lines already drawn in a page's PAGE or ALTO file."""

from pathlib import Path

from ocrprep.arrays import Gray
from ocrprep.document import Point
from ocrprep.errors import InputError
from ocrprep.groundtruth.layout_xml import TruthPage, read_layouts
from ocrprep.layout.ink import lines_in_outlines
from ocrprep.layout.textline import TextLine


def layout_beside(image: Path | None, number: int) -> TruthPage:
    if image is None:
        raise InputError("--segmenter xml needs an image file, to find the PAGE or ALTO file beside it")
    names = [image.stem + suffix for suffix in (".xml", ".page.xml", ".alto.xml", ".gt.xml")] + [image.name + ".xml"]
    for path in (image.parent / folder / name for folder in ("", "page", "alto", "gt") for name in names):
        if path.is_file():
            pages = read_layouts(path)
            if number > len(pages):
                raise InputError(f"{path}: has no page {number}")
            return pages[number - 1]
    raise InputError(f"{image}: --segmenter xml found no {names[0]} beside it")


def drawn_lines(gray: Gray, layout: TruthPage) -> list[list[TextLine | None]]:
    """For each region, a line for each of its outlines; None for an empty one."""
    height, width = gray.shape
    across, down = width / (layout.width or width), height / (layout.height or height)

    def scaled(points: list[Point]) -> list[Point]:
        return [(round(x * across), round(y * down)) for x, y in points]

    lines = iter(lines_in_outlines(gray, [(scaled(line.polygon), scaled(line.baseline)) for line in layout.lines]))
    return [[next(lines) for _ in region.lines] for region in layout.regions]
