"""Drop capitals, which the line finder misses or runs into their first line."""

import re

import cv2
import numpy as np

from ocrprep.arrays import Gray
from ocrprep.lines.ink import strip_ink
from ocrprep.lines.reading import Read, Reading, ReadWord
from ocrprep.lines.textline import StripShape, TextLine, straight_line

_CORNER = StripShape(height=130, body=12.0, middle=30.0, stretch=1.0, margin=0.0)  # around a paragraph's start
_SENTENCE = re.compile(r"(\d+ )?[A-Z][a-z]{2}")  # beside such a start, a large 1 is a number
_BEFORE = 9  # sizes of paper that are searched before the second line


def with_initials(readings: list[Reading], gray: Gray, read: Read) -> list[Reading]:
    """The readings, with each plain drop capital as one of its own."""
    long = [reading for reading in readings if reading.line.length > 6 * reading.line.size]
    starts = np.array([complex(*reading.line.spine[0]) for reading in long])
    for second in (reading.line for reading in long):
        size = second.size
        start, ahead = (complex(*point) for point in second.points(np.array([0, size])))
        places = (starts - start) / (ahead - start)  # in sizes, along and below the second line's start
        above = np.flatnonzero((places.imag < -0.6) & (places.imag > -3.4) & (np.abs(places.real + 2.5) < 5.5))
        indented = ((places.imag > 1) & (places.imag < 10) & (places.real < -1.2) & (places.real > -14)).any()
        if not len(above) or not indented:
            continue
        first = long[above[0]]
        # The letter may have bent and swollen the first line's start, so only the rest of that line is trusted.
        firm = first.line.part(min(12 * size, 0.6 * first.line.length), first.line.length)
        pitch = size * ((complex(*firm.spine[0]) - start) / (ahead - start)).imag
        corner = TextLine(second.points(np.array([-_BEFORE, 3]) * size, pitch).astype(float), size)
        if not (found := _initial(corner, gray, read, numbered=bool(_SENTENCE.match(first.text)))):
            continue
        after = ((complex(*found.line.spine[-1]) - start) / (ahead - start)).real + 0.1
        rest = first
        if places[above[0]].real < after - 1:
            (rest,) = read(
                gray, [TextLine(np.vstack([second.points(np.array([after * size]), pitch), firm.spine]), size)]
            )
        if rest.words:
            others = (r for r in readings if r is first or not found.line.covers(r.line, 0.5))
            readings = [found, *(rest if reading is first else reading for reading in others)]
    return readings


def _initial(corner: TextLine, gray: Gray, read: Read, numbered: bool) -> Reading | None:
    """The letter that hangs from this stretch of a first line, down past the second."""
    strip, body = corner.cut(gray, _CORNER), _CORNER.body
    ink = strip_ink(strip, StripShape(body=4 * body, middle=_CORNER.middle + body)) > 0.35
    _, labels, boxes, _ = cv2.connectedComponentsWithStats(ink.view(np.uint8))
    for label, (left, top, width, height, _) in enumerate(boxes.tolist()[1:], 1):
        hangs = 0 < top < _CORNER.middle and _CORNER.middle + 1.6 * body < top + height < _CORNER.height
        if not hangs or not left or not 0.25 < width / height < 1.7:
            continue
        own = cv2.dilate((labels == label).view(np.uint8), np.ones((3, 3), np.uint8))
        alone = np.where(own, strip, np.median(strip).astype(np.uint8))
        (reading,) = read(alone, [straight_line(left, left + width, top + height / 2, 1.1 * height)])
        letter = reading.text.upper() if numbered else reading.text.upper().replace("0", "O").replace("1", "I")
        if len(letter) == 1 and letter.isalpha() and reading.words[0].confidence > 0.5:
            scale = corner.size / body
            spine = corner.points(np.array([left, left + width]) * scale, (top + height / 2 - _CORNER.middle) * scale)
            word = ReadWord(letter, 0, width * scale, reading.words[0].confidence)
            return Reading(TextLine(spine.astype(float), height * scale), [word], reading.character_confidence)
    return None
