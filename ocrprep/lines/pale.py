"""Pale lines among dark ones, which the line finder takes for show-through and follows only in part."""

import cv2
import numpy as np

from ocrprep.arrays import Array, Gray
from ocrprep.lines.ink import ink_depth
from ocrprep.lines.reading import Read, Reading
from ocrprep.lines.textline import StripShape, TextLine, page_angle, quarter_turns

_PALE = 0.62  # of the page's usual depth of ink
_CORE = StripShape(height=10, body=10.0, middle=5.0, stretch=1.0, margin=0.0)
_EXTENSION, _WIDEST_GAP = 90, 1.6  # sizes


def with_pale_lines_whole(readings: list[Reading], gray: Gray, read: Read) -> list[Reading]:
    """Where a pale piece reads well, read on for as long as such ink continues."""
    lines = [reading.line for reading in readings]
    if len(lines) < 3:
        return readings
    depths = np.array([ink_depth(line, gray) for line in lines])
    pale = (depths < _PALE * np.quantile(depths, 0.7)) & (np.array(quarter_turns(lines)) == 0)
    angle = np.radians(page_angle(lines))
    for piece, depth in [(readings[at], depths[at]) for at in np.flatnonzero(pale)]:
        if piece not in readings or len(piece.text) < 3 or piece.character_confidence < 0.85:
            continue
        line = _followed(piece.line, np.array([np.cos(angle), -np.sin(angle)]), depth, gray)
        if line.length > piece.line.length + 1.5 * line.size:
            (whole,) = read(gray, [line])
            parts = [reading for reading in readings if reading is piece or line.covers(reading.line, 0.5)]
            if whole.character_confidence > max(0.85, piece.character_confidence - 0.06) and len(whole.text) > sum(
                len(p.text) for p in parts
            ):
                readings = [whole, *(reading for reading in readings if reading not in parts)]
    return readings


def _followed(line: TextLine, ahead: Array, depth: float, gray: Gray) -> TextLine:
    """The straight line through a piece, as far each way as ink of about this depth goes on."""
    extension = ahead * (line.length / 2 + _EXTENSION * line.size)
    probe = TextLine(line.spine.mean(axis=0) + np.array([-extension, extension]), line.size)
    strip = probe.cut(gray, _CORE)
    paper = cv2.dilate(strip, np.ones((1, 15), np.uint8)).max(axis=0)
    darkness = 1 - strip.min(axis=0) / np.maximum(paper, 1)
    inked = (darkness > 0.4 * depth) & (cv2.dilate(darkness[None], np.ones((1, 9), np.uint8))[0] < 1.5 * depth)
    inked[round(_EXTENSION * _CORE.body) - 1 : 1 - round(_EXTENSION * _CORE.body)] = True
    columns = np.flatnonzero(inked)
    runs = np.split(columns, np.flatnonzero(np.diff(columns) > _WIDEST_GAP * _CORE.body) + 1)
    own = min(runs, key=lambda run: np.abs(run - len(inked) // 2).min())
    return probe.part(*probe.along(np.array([own[0], own[-1] + 1]), _CORE))
