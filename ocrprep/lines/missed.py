"""A second pass, at the right scale, for text that the first one missed: small print under large type, above all."""

from collections.abc import Callable, Iterator, Sequence

import cv2
import numpy as np

from ocrprep.arrays import Gray
from ocrprep.lines.bands import FINER, unread_bands
from ocrprep.lines.reading import SURE, Reading
from ocrprep.lines.textline import TextLine

_SMALLEST = 5.5  # pixels; smaller print is not legible
_SHORTEST = 5  # sizes of bands that are worth a pass
_MOST_PASSES = 12  # bounds the time spent on a picture. What is left over is reported as unread
_FEW, _CLEAR = 4, 0.8  # so few characters need this confidence, and other small print or a table around them
_STRAY = 2  # characters; so few, if doubtful, may be read into any part of missed text
_REPLACED = 0.6  # of a doubtful line's length, when clear lines lie within it
_CROSSING = 0.35  # the sine of twice the angle between two lines, if they are neither parallel nor square
_NEAR = 8  # sizes: bands as near as this share a pass
_FRAGMENT_SHARE = 0.4  # of a slanted line's length; a longer piece that crosses it is a line of its own
_SIZE_RATIOS = (0.6, 1.6)  # between bands that share a pass, which has only one scale
_SAME_DIRECTION = 0.2  # radians, about, between bands that share a pass, which has only one angle
_STRAY_LINES = 2  # longer new lines; no more than these are not yet small print that speaks for a short one
# Sizes from a line's spine, within which another lies on the same ink and would be read twice.
_BODY_REACH = 0.5  # for two readings, of which one must go
_LETTER_REACH = 0.8  # for a band or a new line, which may lie on the tops or feet of the letters
_NEW_LINE_REACH = 0.6  # for a known line under a new one
_FRAGMENT_REACH = 1  # for a fragment that crosses a slanted line

FindNear = Callable[[Gray, Sequence[TextLine]], list[TextLine]]  # a line finder's `near`


def missed_lines(gray: Gray, found: list[Reading], kept: list[Reading], find: FindNear) -> list[TextLine]:
    """New lines, in the places where bands of strokes lie on none that was found."""
    kept = [r for r in kept if len(r.text) > _STRAY or r.confidence > _CLEAR]
    bands = [band for band in unread_bands(gray, kept) if band.size > _SMALLEST]
    bands = [band for band in bands if not any(same_text(reading.line, band) for reading in found)]
    groups = sorted(_groups(bands), key=_characters, reverse=True)[:_MOST_PASSES]
    new: list[TextLine] = []
    taken = [reading.line for reading in kept]
    for group in (group for group in groups if _characters(group) >= _SHORTEST):
        if not all(any(same_text(line, band) for line in new) for band in group):
            seen = find(gray, group)
            new += [line for line in seen if not any(_clash(line, other) for other in taken + new)]
    return new


def with_missed(first: list[Reading], second: list[Reading], cells: list[TextLine]) -> list[Reading]:
    """The first pass's readings and the second's clear ones, which replace a paragraph that was taken for one line."""
    new = [
        r for r in second if r.confidence > (SURE if len(r.text) > _FEW else _CLEAR) and any(map(str.isalnum, r.text))
    ]
    short = [reading for reading in new if len(reading.text) <= _FEW]
    new = [
        reading
        for reading in new
        if reading not in short or reading.line in cells or len(new) - len(short) > _STRAY_LINES
    ]
    first = [
        old
        for old in first
        if not any(r.line.covers(old.line, _FRAGMENT_REACH) and _is_fragment(old.line, r.line) for r in new)
    ]
    new = [r for r in new if not any(old.is_sure and old.line.covers(r.line, _BODY_REACH) for old in first)]

    def is_replaced(old: TextLine) -> bool:
        return sum(r.line.length for r in new if old.covers(r.line, _BODY_REACH)) > _REPLACED * old.length

    return [old for old in first if not is_replaced(old.line)] + new


def same_text(line: TextLine, band: TextLine) -> bool:
    """Whether a band lies on the line, or on the tops or feet of its letters."""
    return band.size > FINER * line.size and line.covers(band, _LETTER_REACH) and not _is_fragment(line, band)


def _is_fragment(piece: TextLine, line: TextLine) -> bool:
    """Whether a piece is only where a pass along the page crossed a slanted line."""
    short = piece.length < _FRAGMENT_SHARE * line.length
    return short and abs(((piece.direction / line.direction) ** 2).imag) > _CROSSING


def _clash(one: TextLine, other: TextLine) -> bool:
    on_other = one.size > FINER * other.size and other.overlaps(one, _LETTER_REACH)
    overlap = on_other or one.covers(other, _NEW_LINE_REACH)
    return overlap and not (_is_fragment(other, one) and other.length < _FEW * other.size)


def _characters(bands: Sequence[TextLine]) -> float:
    return sum(band.length / band.size for band in bands)


def _groups(bands: list[TextLine]) -> Iterator[list[TextLine]]:
    """Bands of one direction and about one size that lie together."""
    waiting = sorted(bands, key=lambda band: -band.length / band.size)
    while waiting:
        first, group = waiting[0], [waiting.pop(0)]
        alike = [
            b
            for b in waiting
            if _SIZE_RATIOS[0] < b.size / first.size < _SIZE_RATIOS[1]
            and abs(b.direction / first.direction - 1) < _SAME_DIRECTION
        ]
        for member in group:
            outline = member.outline(0, 0)
            near = [
                band
                for band in alike
                if max(cv2.pointPolygonTest(outline, end.tolist(), True) for end in np.array(band.spine))
                > -_NEAR * first.size
            ]
            alike = [band for band in alike if band not in near]
            group += near
        waiting = [band for band in waiting if band not in group]
        yield group
