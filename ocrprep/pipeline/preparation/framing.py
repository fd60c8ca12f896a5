"""Cutting a cleaned, level page down to what is on it."""

import cv2
import numpy as np

from ocrprep.arrays import Gray
from ocrprep.imaging.text_size import reduce
from ocrprep.lines.textline import TextLine, usual_size


def cropped(gray: Gray, lines: list[TextLine]) -> Gray:
    """The text and any pictures, inside an even white margin."""
    if not lines:
        return gray
    size = usual_size(lines)
    corners = [line.points(np.array([-1.5 * line.size, line.length + 1.5 * line.size])) for line in lines]
    corners += [line.outline(1.6, 1.4) for line in lines]
    factor = max(1, round(size / 3))
    marks = cv2.dilate((reduce(gray, factor) < 215).view(np.uint8), np.ones((3, 3), np.uint8))
    for left, top, width, height, area in cv2.connectedComponentsWithStats(marks)[2][1:].tolist():
        if min(width, height) * factor > 4 * size and area > 0.2 * width * height:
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
    clear = np.flatnonzero(crossings <= len(lines) // 50)
    gaps = [run for run in np.split(clear, np.flatnonzero(np.diff(clear) > 1) + 1) if len(run)]
    gaps = [run for run in gaps if run[0] < 0.6 * width and run[-1] > 0.4 * width]
    if width < 0.9 * height or not gaps:
        return [(gray, lines)]
    gap = max(gaps, key=len)
    x = int(np.clip(width // 2, gap[len(gap) // 4], gap[-1 - len(gap) // 4]))
    left = [line for line in lines if line.spine[:, 0].mean() < x]
    right = [TextLine(line.spine - (x, 0), line.size) for line in lines if line not in left]
    return [(gray[:, :x], left), (gray[:, x:], right)]
