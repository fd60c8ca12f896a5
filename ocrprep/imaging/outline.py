"""The outline of a sheet photographed at an angle."""

import cv2
import numpy as np

from ocrprep.arrays import Array, Gray
from ocrprep.imaging.paper import closed
from ocrprep.imaging.view import View, shift, transformed

_SQUARE_TOLERANCE = 2.5  # degrees off a right angle; a sheet whose corners are all within it is not worth warping
_LEAST_BULGE = 0.01  # of the sheet's extent; less is a rough outline, and making room for it would let the ground in
_MOST_BULGE = 0.3  # of the sheet's extent; bounds the room that is made for a bend
_SHORTEST_PHOTO_SIDE = 200  # pixels; a smaller image is a cutting, such as a line, and no photograph of a sheet
_CORNER_TOLERANCE = 0.02  # of the outline's length; a slighter kink is no corner
_LEAST_SHEET_AREA = 0.12  # of the image; a smaller light patch is too little to cut the image down to
_MOST_SHEET_AREA = 0.92  # of the image; a larger one leaves too little ground to tell a sheet by
_MOST_AREA_MISFIT = 0.04  # of the patch's area; if its four corners enclose more or less by this, it is no quadrangle
_IMAGE_EDGE = 2  # pixels of the reduced image; a corner in this band may be where the image cuts the sheet off
_MARK_LIGHTNESS = 205  # of 255, where the paper nearby is 255; anything darker may be writing
# Writing outside the outline would be cut off, so it forbids the crop. The ground's own texture must not.
_SLIP_LIGHTNESS = 0.8  # of the sheet's; ground as light as this is other paper
_MOST_SLIP_MARKS = 20  # pixels of the reduced image, on such paper
_SHADE_LIGHTNESS = 0.45  # of the sheet's; ground as light as this may be the sheet itself, in shade
_MOST_SHADE_MARKS = 0.03  # of the marks inside the outline, on such ground
# Light that fades towards the margins has an outline too, and text lies outside it.
_SHARP_EDGE_RATIO = 0.9  # of the darkest to the lightest paper around a point of the rim; an edge has less
_LEAST_SHARP_RIM = 0.85  # of the rim must be such an edge


def square_on(view: View) -> View:
    """The sheet as if seen from straight above, or the view unchanged if no tilted sheet is plain to see."""
    sheet = _sheet(view.image)
    if sheet is None:
        return view
    corners, rim = sheet
    sides = np.roll(corners, -1, axis=0) - corners
    lengths, directions = np.hypot(*sides.T), np.degrees(np.arctan2(sides[:, 1], sides[:, 0]))
    if np.abs((np.roll(directions, -1) - directions) % 360 - 90).max() < _SQUARE_TOLERANCE:
        return view
    extent = np.array([lengths[::2].max(), lengths[1::2].max()])
    upright = np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * extent
    forward = cv2.getPerspectiveTransform(corners.astype(np.float32), upright.astype(np.float32))
    rim = transformed(rim, forward)
    bulges = np.array([-rim.min(axis=0), rim.max(axis=0) - extent])  # a bent sheet reaches past its corners
    bulges = np.minimum(bulges, _MOST_BULGE * extent) * (bulges > _LEAST_BULGE * extent)
    return view.warped(shift(*bulges[0]) @ forward, *(extent + bulges.sum(axis=0)).round().astype(int))


def _sheet(gray: Gray) -> tuple[Array, Array] | None:
    """The corners, clockwise from the top left, and the rim of a light sheet on a darker ground with no writing."""
    if min(gray.shape) < _SHORTEST_PHOTO_SIDE:
        return None
    small = View(gray).at_most(150_000)
    paper = closed(small.image, 7)
    _, light = cv2.threshold(cv2.blur(paper, (3, 3)), 0, 1, cv2.THRESH_OTSU)
    light = cv2.morphologyEx(light, cv2.MORPH_OPEN, np.ones((5, 5), np.uint8))
    contours, _ = cv2.findContours(light, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    if not contours:
        return None
    sheet = max(contours, key=cv2.contourArea)
    rim = cv2.convexHull(sheet)
    corners = cv2.approxPolyDP(rim, _CORNER_TOLERANCE * cv2.arcLength(sheet, True), True)[:, 0]
    area = cv2.contourArea(sheet)
    if len(corners) != 4 or not _LEAST_SHEET_AREA < area / light.size < _MOST_SHEET_AREA:
        return None
    if abs(cv2.contourArea(corners) / area - 1) > _MOST_AREA_MISFIT:
        return None
    at_edge = (corners < _IMAGE_EDGE) | (corners >= np.array(light.shape[::-1]) - _IMAGE_EDGE)
    if (at_edge & np.roll(at_edge, 1, axis=0)).any():  # a side that is the picture's edge says nothing of the sheet
        return None
    if not _ends_sharply(paper, rim):
        return None
    inside = cv2.fillConvexPoly(np.zeros_like(light), rim, [1])
    outside = cv2.dilate(inside, np.ones((9, 9), np.uint8)) == 0
    marks = cv2.divide(small.image, np.maximum(paper, 30), scale=255) < _MARK_LIGHTNESS
    on_a_slip, in_shade = (
        marks & outside & (paper > level * np.median(paper[inside > 0]))
        for level in (_SLIP_LIGHTNESS, _SHADE_LIGHTNESS)
    )
    if on_a_slip.sum() > _MOST_SLIP_MARKS or in_shade.sum() > _MOST_SHADE_MARKS * (marks & (inside > 0)).sum():
        return None
    corners = corners if cv2.contourArea(corners, oriented=True) > 0 else corners[::-1]
    corners = np.roll(corners, -int(corners.sum(axis=1).argmin()), axis=0)
    return small.source_points(corners + 0.5), small.source_points(rim[:, 0] + 0.5)


def _ends_sharply(paper: Gray, rim: Array) -> bool:
    """Whether the light drops at nearly all of the rim, as at a sheet's edge, and does not merely fade."""
    on_rim = cv2.polylines(np.zeros_like(paper), [rim], True, [1]) > 0
    around = np.ones((7, 7), np.uint8)
    is_sharp = cv2.erode(paper, around)[on_rim] < _SHARP_EDGE_RATIO * cv2.dilate(paper, around)[on_rim]
    return bool(np.mean(is_sharp) > _LEAST_SHARP_RIM)
