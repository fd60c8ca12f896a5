"""Cutting a cleaned, level page down to what is on it."""

import cv2
import numpy as np

from ocrprep.arrays import Gray
from ocrprep.imaging.text_size import reduce
from ocrprep.lines.textline import TextLine, usual_size

_MARK_LEVEL = 215  # of 255; anything lighter is paper, or a speck that cleaning has paled
_SMALLEST_PICTURE = 4  # sizes, on its shorter side; a rule or a blot must not widen the crop
_LEAST_PICTURE_FILL = 0.2  # of its box; a frame or the page's edge fills less
_LINES_PER_CROSSING = 50  # one line in so many may cross the gutter, as a heading over both pages does
_GUTTER_ZONE = (0.4, 0.6)  # of the width; a gap that does not reach into it is a margin or parts columns
_NARROWEST_SPREAD = 0.9  # of the height; a narrower image is one page, whose columns must stay together


def cropped(gray: Gray, lines: list[TextLine]) -> Gray:
    """The text and any pictures, inside an even white margin."""
    if not lines:
        return gray
    size = usual_size(lines)
    corners = [line.points(np.array([-1.5 * line.size, line.length + 1.5 * line.size])) for line in lines]
    corners += [line.outline(1.6, 1.4) for line in lines]
    factor = max(1, round(size / 3))
    marks = cv2.dilate((reduce(gray, factor) < _MARK_LEVEL).view(np.uint8), np.ones((3, 3), np.uint8))
    for left, top, width, height, area in cv2.connectedComponentsWithStats(marks)[2][1:].tolist():
        if min(width, height) * factor > _SMALLEST_PICTURE * size and area > _LEAST_PICTURE_FILL * width * height:
            corners.append(factor * np.array([[left, top], [left + width, top + height]]))
    points = np.concatenate(corners)
    (left, top), (right, bottom) = np.maximum([points.min(axis=0), points.max(axis=0)], 0).astype(int)
    return np.pad(gray[top:bottom, left:right], round(size), constant_values=255)


def halves(gray: Gray, lines: list[TextLine]) -> list[tuple[Gray, list[TextLine]]]:
    """The left and right page of a spread; the page itself unless it is wide and has a gap near its middle."""
    height, width = gray.shape
    crossings = np.zeros(width, int)
    for line in lines:
        crossings[max(0, int(line.spine[:, 0].min())) : max(0, int(line.spine[:, 0].max()))] += 1
    clear = np.flatnonzero(crossings <= len(lines) // _LINES_PER_CROSSING)
    gaps = [run for run in np.split(clear, np.flatnonzero(np.diff(clear) > 1) + 1) if len(run)]
    gaps = [run for run in gaps if run[0] < _GUTTER_ZONE[1] * width and run[-1] > _GUTTER_ZONE[0] * width]
    if width < _NARROWEST_SPREAD * height or not gaps:
        return [(gray, lines)]
    gap = max(gaps, key=len)
    x = int(np.clip(width // 2, gap[len(gap) // 4], gap[-1 - len(gap) // 4]))
    left = [line for line in lines if line.spine[:, 0].mean() < x]
    right = [TextLine(line.spine - (x, 0), line.size) for line in lines if line not in left]
    return [(gray[:, :x], left), (gray[:, x:], right)]
