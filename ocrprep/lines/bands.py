"""Bands of strokes, at every scale, that no reading accounts for: where text may have been missed."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from ocrprep.arrays import Array, Gray
from ocrprep.imaging.view import View, transformed
from ocrprep.lines.reading import Reading
from ocrprep.lines.textline import TextLine, page_angle

_THINNEST, _THICKEST = 3.5, 9  # pixels: the bands that are looked for on each level of the pyramid
_SHORTEST = 4  # thicknesses, which is a word of five letters
_GAP = 9  # pixels between strokes that a band bridges, and the length of the shortest run in it
_FULL_SIZE = 1.5e6  # pixels; on a larger page, legible print is still seen at half size
_FAINTEST_EDGE, _EDGE_SHARE = 12, 0.3  # grey levels, and of the page's strong edges: above grain and show-through
_FEWEST_EDGES = 0.3  # of a band's pixels
_CLEARANCE = 0.3  # of that density: above and below a line there are only the ends of tall letters
FINER = 0.4  # text below this share of a line's size is not part of that line
_ASKEW = 4  # degrees, beyond which the page is levelled first
_LOWEST_LEVEL = 3 * _THICKEST  # pixels: a smaller level of the pyramid has no room for a band and the paper around it
_THICKEST_SLANTED = 1.3 * _THICKEST  # pixels; a thicker slanted run is left to the next level
_LEAST_ASPECT = 2.5  # width over height of a level band's box; a squatter run is a blot, or not level


def unread_bands(gray: Gray, readings: Sequence[Reading]) -> list[TextLine]:
    """Rough lines along the page's text, across it, and at a slant."""
    view = View(gray).scaled(1 if gray.size < _FULL_SIZE else 0.5)
    lean = (page_angle([reading.line for reading in readings]) + 45) % 90 - 45
    view = view.turned(lean if abs(lean) > _ASKEW else 0)
    zoom = float(np.sqrt(abs(np.linalg.det(view.to_source)))) ** -1
    to_view, free = np.linalg.inv(view.to_source), np.full_like(view.image, 255)
    waiting = sorted(readings, key=lambda reading: -reading.line.size)

    def cover(line: TextLine, above: float, below: float) -> None:
        cv2.fillPoly(free, [(transformed(line.outline(above, below), to_view) / scale + 0.5).astype(np.int32)], [0])

    bands, scale = [], 1
    while min(view.image.shape) >= _LOWEST_LEVEL:
        while waiting and _THICKEST * scale > FINER * waiting[-1].line.size * zoom:
            cover(waiting.pop().line, 0.95, 0.85)
        for reading in waiting if scale == 1 else []:
            if reading.is_sure:  # smaller print may stand close above or below a line, but not in it
                cover(reading.line, 0.6, 0.5)
        across, down = _edges(view.image), _edges(cv2.transpose(view.image))
        upright = [TextLine(band.spine[:, ::-1], band.size) for band in _bands(down, cv2.transpose(free))]
        slanted = _slanted_bands((across | cv2.transpose(down)) & free)
        bands += [band.moved(view.source_points) for band in (*_bands(across, free), *upright, *slanted)]
        view, scale = view.scaled(0.5), 2 * scale
        free = cv2.resize(free, view.image.shape[::-1], interpolation=cv2.INTER_NEAREST)
    return bands


def _edges(gray: Gray) -> Array:
    """Where the shade changes sharply from left to right."""
    steps = cv2.copyMakeBorder(cv2.absdiff(gray[:, 2:], gray[:, :-2]), 0, 0, 1, 1, cv2.BORDER_CONSTANT)
    sample = cv2.calcHist([steps[::4]], [0], None, [256], [0, 256]).ravel()[_FAINTEST_EDGE:].cumsum()
    strong = _FAINTEST_EDGE + int(np.searchsorted(sample, 0.95 * sample[-1]))
    return cv2.threshold(steps, max(_FAINTEST_EDGE, _EDGE_SHARE * strong), 1, cv2.THRESH_BINARY)[1]


def _slanted_bands(edges: Array) -> Iterator[TextLine]:
    """Long, straight runs of edges at any other angle, as in a note or a stamp."""
    runs = cv2.erode(cv2.dilate(edges, np.ones((4, 4), np.uint8)), np.ones((6, 6), np.uint8))
    for contour in cv2.findContours(runs, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        if len(contour) < _GAP or (area := cv2.contourArea(contour, oriented=True)) > 0:  # a speck, or a hole
            continue
        (x, y), sides, degrees = cv2.minAreaRect(contour)
        length, degrees = max((sides[0], degrees), (sides[1], degrees + 90))
        thickness = 3 - area / max(length, 1)  # with what the erosion took
        is_band = _THINNEST < thickness < _THICKEST_SLANTED and length > 2 * _SHORTEST * thickness
        if is_band and min(sides) < 2 * thickness and _ASKEW < degrees % 90 < 90 - _ASKEW:
            half = length / 2 * np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])
            yield TextLine(np.array([-half, half]) + np.array([x, y]), thickness)


def _bands(edges: Array, free: Array) -> Iterator[TextLine]:
    """Level runs of upright edges. Rules have no such edges, and those of pictures and barcodes form thicker slabs."""
    runs = cv2.dilate(cv2.bitwise_and(edges, free), np.ones((1, _GAP), np.uint8))
    runs = cv2.dilate(cv2.erode(runs, np.ones((3, 2 * _GAP + 1), np.uint8)), np.ones((3, _GAP + 2), np.uint8))
    for contour in cv2.findContours(runs, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        left, top, width, height = cv2.boundingRect(contour)
        area = cv2.contourArea(contour) + width
        thickness = area / width
        if not _THINNEST <= thickness <= _THICKEST or width < max(_SHORTEST * thickness, _LEAST_ASPECT * height):
            continue
        rows, rim = edges[:, left : left + width], round(0.5 * thickness)
        inside = cv2.countNonZero(rows[top : top + height]) / area
        beside = max(rows[max(top - rim, 0) : top].sum(), rows[top + height :][:rim].sum()) / (rim * width)
        if inside > _FEWEST_EDGES and beside < _CLEARANCE * inside:
            middle = top + height / 2
            yield TextLine(np.array([[left, middle], [left + width, middle]]), thickness)
