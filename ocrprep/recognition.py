"""From a page's pixels to its blocks: finding, orienting, reading and ordering the lines."""

from dataclasses import dataclass
from functools import partial

from ocrprep.alphabet import searchable
from ocrprep.arrays import Gray
from ocrprep.chain import Chain
from ocrprep.document import Block
from ocrprep.engines import Engine, open_engine
from ocrprep.geometry.outline import square_on
from ocrprep.geometry.view import View, square_pixels
from ocrprep.layout.assembly import assemble
from ocrprep.layout.clutter import without_clutter
from ocrprep.layout.initials import with_initials
from ocrprep.layout.order import reading_order
from ocrprep.layout.pale import with_pale_lines_whole
from ocrprep.layout.textline import TextLine, page_angle, quarter_turns
from ocrprep.parallel import in_background
from ocrprep.settings import Settings
from ocrprep.sources.scan import Scan


@dataclass(frozen=True)
class Recognition:
    blocks: list[Block]  # in reading order, in the scan's pixels
    angle: float  # degrees clockwise by which the page must turn to stand upright
    review: list[str]  # reasons why a person should look
    stages: dict[str, Gray]  # the images that were made on the way
    lines: list[TextLine]  # all that were found, in the last stage's pixels


def recognise(scan: Scan, settings: Settings) -> Recognition:
    opening = in_background(partial(open_engine, settings))  # on a first page, the second core would stand idle
    cleaned = settings.chain().apply(scan.image, settings.device)
    if settings.segmenter == "xml":
        from ocrprep.layout.drawn import drawn_lines, layout_beside

        view, engine = View(cleaned), opening()
        regions = [list(filter(None, lines)) for lines in drawn_lines(cleaned, layout_beside(scan.path, scan.number))]
        lines = [line for region in regions for line in region]
        rows = ([[reading] for reading in engine.read(cleaned, region) if reading.words] for region in regions)
        blocks = list(filter(None, rows))
    else:
        view = square_on(square_pixels(cleaned, scan.dpi))
        found, engine = _segmented(view.image, settings), opening()
        lines = _pointed(found, view.image, engine)
        readings = without_clutter(engine.read(view.image, lines), view.image)
        for mend in (with_pale_lines_whole, with_initials):
            readings = mend(readings, view.image, engine.read)
        blocks = reading_order(readings, page_angle([reading.line for reading in readings]))
    height, width = cleaned.shape
    placed = assemble(blocks, view, width, height, str if settings.diplomatic else searchable)
    angle = page_angle([row[0].line.moved(view.source_points) for block in blocks for row in block])
    return Recognition(placed, round(angle, 2) + 0.0, [], {"cleaned": cleaned, "flat": view.image}, lines)


def find_lines(gray: Gray, settings: Settings, engine: Engine) -> list[TextLine]:
    """The page's lines, each pointing the way it is read."""
    return _pointed(_segmented(gray, settings), gray, engine)


def _segmented(gray: Gray, settings: Settings) -> list[TextLine]:
    if settings.segmenter == "boxes":
        from ocrprep.layout.boxes import box_lines

        return box_lines(gray if settings.chain().bitonal else Chain(binarizer="combined").apply(gray))
    from ocrprep.layout.neural import LineFinder

    return LineFinder(settings.line_model, settings.device)(gray)


def _pointed(lines: list[TextLine], gray: Gray, engine: Engine) -> list[TextLine]:
    turns = list(zip(lines, quarter_turns(lines), strict=True))
    groups = [[line for line, turn in turns if not turn], *([line] for line, turn in turns if turn)]
    groups = [[line.reversed() for line in group] if engine.is_backwards(gray, group) else group for group in groups]
    return [line for group in groups for line in group]
