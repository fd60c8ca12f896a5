"""The ends of large headlines, which the line finder may stop short of."""

import cv2
import numpy as np

from ocrprep.arrays import Gray
from ocrprep.lines.reading import Read, Reading
from ocrprep.lines.textline import StripShape, TextLine, usual_size

_LARGE = 2  # times the page's usual size
_STRIP = StripShape(height=52, body=20.0, middle=26.0, stretch=1.0, margin=0.0)
_EXTENSION, _WIDEST_GAP = 12, 0.8  # sizes
_LOWEST = 0.6  # sizes: the height of a letter
_FRAGMENT = 3  # characters: so short a line may be a piece of the headline, and does not stop it
_LEAST_GROWTH = 0.4  # sizes; less holds no further letter, and is not worth another reading
_CONFIDENCE_LOSS = 0.2  # that the longer reading may cost; more suggests that it took in what is not text
_PIECE_REACH = 0.5  # sizes from the headline's spine, within which a line is a piece of it and is replaced
_OTHER_LINE_REACH = 0.8  # sizes from another line's spine, within which a mark is that line's letter


def with_headlines_whole(readings: list[Reading], gray: Gray, read: Read) -> list[Reading]:
    """Each large line is read on for as long as letters of its size follow."""
    usual = usual_size([reading.line for reading in readings]) if readings else 0
    for piece in [reading for reading in readings if reading.line.size > _LARGE * usual and len(reading.text) > 1]:
        if piece not in readings:
            continue
        others = [r.line for r in readings if r is not piece and r.is_sure and len(r.text) > _FRAGMENT]
        line = _followed(piece.line, others, gray)
        if line.length > piece.line.length + _LEAST_GROWTH * line.size:
            (whole,) = read(gray, [line])
            parts = [reading for reading in readings if reading is piece or line.covers(reading.line, _PIECE_REACH)]
            reads_well = whole.confidence > piece.confidence - _CONFIDENCE_LOSS
            if reads_well and whole.sure_letters > sum(p.sure_letters for p in parts):
                readings = [whole, *(reading for reading in readings if reading not in parts)]
    return readings


def _followed(line: TextLine, others: list[TextLine], gray: Gray) -> TextLine:
    """The line, up to the first wide gap, rule, picture or other line at either end."""
    body, extension = _STRIP.body, _EXTENSION * line.size
    probe = TextLine(line.spine[[0, -1]], line.size).part(-extension, line.length + extension)
    strip = probe.cut(gray, _STRIP)
    start, end = _EXTENSION * body, strip.shape[1] - _EXTENSION * body
    level, _ = cv2.threshold(strip[:, round(start) : round(end) + 1], 0, 1, cv2.THRESH_OTSU)
    boxes = cv2.connectedComponentsWithStats((strip <= level).view(np.uint8))[2][1:, :4].tolist()
    marks = [box for box in boxes if box[1] < _STRIP.middle < box[1] + box[3] and box[3] > _LOWEST * body]

    def is_letter(left: int, top: int, width: int, height: int) -> bool:
        own = probe.part(*probe.along(np.array([left, left + width]), _STRIP))
        within_strip = top > 0 and top + height < len(strip)
        return within_strip and not any(other.covers(own, _OTHER_LINE_REACH) for other in others)

    for box in sorted(box for box in marks if box[0] + box[2] > end):
        if box[0] > end + _WIDEST_GAP * body or not is_letter(*box):
            break
        end = max(end, box[0] + box[2])
    for box in sorted((box for box in marks if box[0] < start), reverse=True):
        if box[0] + box[2] < start - _WIDEST_GAP * body or not is_letter(*box):
            break
        start = box[0]
    return probe.part(*probe.along(np.array([start, end]), _STRIP))
