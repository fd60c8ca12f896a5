"""Bands of strokes, at every scale, that no reading accounts for: where text may have been missed."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from ocrprep.arrays import Array, Gray
from ocrprep.geometry.view import View, transformed
from ocrprep.layout.reading import Reading
from ocrprep.layout.textline import TextLine, page_angle

_THINNEST, _THICKEST = 3.5, 9  # pixels: the bands that are looked for on each level of the pyramid
_SHORTEST = 4  # thicknesses, which is a word of five letters
_GAP = 9  # pixels between strokes that a band bridges, and the length of the shortest run in it
_FULL_SIZE = 1.5e6  # pixels; on a larger page, legible print is still seen at half size
_FAINTEST_EDGE, _EDGE_SHARE = 12, 0.3  # grey levels, and of the page's strong edges: above grain and show-through
_FEWEST_EDGES = 0.3  # of a band's pixels
_CLEARANCE = 0.3  # of that density: above and below a line there are only the ends of tall letters
FINER = 0.4  # text below this share of a line's size is not part of that line
_ASKEW = 4  # degrees, beyond which the page is levelled first


def unread_bands(gray: Gray, readings: Sequence[Reading]) -> list[TextLine]:
    """Rough lines along and across the page's text."""
    view = View(gray).scaled(1 if gray.size < _FULL_SIZE else 0.5)
    lean = (page_angle([reading.line for reading in readings]) + 45) % 90 - 45
    view = view.turned(lean if abs(lean) > _ASKEW else 0)
    zoom = float(np.sqrt(abs(np.linalg.det(view.to_source)))) ** -1
    to_view, free = np.linalg.inv(view.to_source), np.full_like(view.image, 255)
    waiting = sorted(readings, key=lambda reading: -reading.line.size)

    def cover(line: TextLine, above: float, below: float) -> None:
        cv2.fillPoly(free, [(transformed(line.outline(above, below), to_view) / scale + 0.5).astype(np.int32)], [0])

    bands, scale = [], 1
    while min(view.image.shape) >= 3 * _THICKEST:
        while waiting and _THICKEST * scale > FINER * waiting[-1].line.size * zoom:
            cover(waiting.pop().line, 0.95, 0.85)
        for reading in waiting if scale == 1 else []:
            if reading.is_sure:  # smaller print may stand close above or below a line, but not in it
                cover(reading.line, 0.6, 0.5)
        level = list(_bands(view.image, free))
        upright = [TextLine(band.spine[:, ::-1], band.size) for band in _bands(*map(cv2.transpose, (view.image, free)))]
        bands += [band.moved(view.source_points) for band in level + upright]
        view, scale = view.scaled(0.5), 2 * scale
        free = cv2.resize(free, view.image.shape[::-1], interpolation=cv2.INTER_NEAREST)
    return bands


def _bands(gray: Gray, free: Array) -> Iterator[TextLine]:
    """Level runs of upright edges. Rules have no such edges, and those of pictures and barcodes form thicker slabs."""
    steps = cv2.absdiff(gray[:, 2:], gray[:, :-2])
    sample = cv2.calcHist([steps[::4]], [0], None, [256], [0, 256]).ravel()[_FAINTEST_EDGE:].cumsum()
    strong = _FAINTEST_EDGE + int(np.searchsorted(sample, 0.95 * sample[-1]))
    _, edges = cv2.threshold(steps, max(_FAINTEST_EDGE, _EDGE_SHARE * strong), 1, cv2.THRESH_BINARY)
    runs = cv2.dilate(edges & free[:, 1:-1], np.ones((1, _GAP), np.uint8))
    runs = cv2.dilate(cv2.erode(runs, np.ones((3, 2 * _GAP + 1), np.uint8)), np.ones((3, _GAP + 2), np.uint8))
    for contour in cv2.findContours(runs, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        left, top, width, height = cv2.boundingRect(contour)
        area = cv2.contourArea(contour) + width
        thickness = area / width
        if not _THINNEST <= thickness <= _THICKEST or width < max(_SHORTEST * thickness, 2.5 * height):
            continue
        rows, rim = edges[:, left : left + width], round(0.5 * thickness)
        inside = cv2.countNonZero(rows[top : top + height]) / area
        beside = max(rows[max(top - rim, 0) : top].sum(), rows[top + height :][:rim].sum()) / (rim * width)
        if inside > _FEWEST_EDGES and beside < _CLEARANCE * inside:
            middle = top + height / 2
            yield TextLine(np.array([[left + 1, middle], [left + 1 + width, middle]]), thickness)
