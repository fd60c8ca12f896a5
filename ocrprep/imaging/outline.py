"""The outline of a sheet photographed at an angle."""

import cv2
import numpy as np

from ocrprep.arrays import Array, Gray
from ocrprep.imaging.paper import closed
from ocrprep.imaging.view import View, shift, transformed


def square_on(view: View) -> View:
    """The sheet as if seen from straight above, or the view unchanged if no tilted sheet is plain to see."""
    sheet = _sheet(view.image)
    if sheet is None:
        return view
    corners, rim = sheet
    sides = np.roll(corners, -1, axis=0) - corners
    lengths, directions = np.hypot(*sides.T), np.degrees(np.arctan2(sides[:, 1], sides[:, 0]))
    if np.abs((np.roll(directions, -1) - directions) % 360 - 90).max() < 2.5:
        return view
    extent = np.array([lengths[::2].max(), lengths[1::2].max()])
    upright = np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * extent
    forward = cv2.getPerspectiveTransform(corners.astype(np.float32), upright.astype(np.float32))
    rim = transformed(rim, forward)
    bulges = np.array([-rim.min(axis=0), rim.max(axis=0) - extent])  # a bent sheet reaches past its corners
    bulges = np.minimum(bulges, 0.3 * extent) * (bulges > 0.01 * extent)
    return view.warped(shift(*bulges[0]) @ forward, *(extent + bulges.sum(axis=0)).round().astype(int))


def _sheet(gray: Gray) -> tuple[Array, Array] | None:
    """The corners, clockwise from the top left, and the rim of a light sheet on a darker ground with no writing."""
    if min(gray.shape) < 200:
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
    corners = cv2.approxPolyDP(rim, 0.02 * cv2.arcLength(sheet, True), True)[:, 0]
    area = cv2.contourArea(sheet)
    if len(corners) != 4 or not 0.12 < area / light.size < 0.92 or abs(cv2.contourArea(corners) / area - 1) > 0.04:
        return None
    at_edge = (corners < 2) | (corners > np.array(light.shape[::-1]) - 3)
    if (at_edge & np.roll(at_edge, 1, axis=0)).any():  # a side that is the picture's edge says nothing of the sheet
        return None
    if not _ends_sharply(paper, rim):
        return None
    inside = cv2.fillConvexPoly(np.zeros_like(light), rim, [1])
    outside = cv2.dilate(inside, np.ones((9, 9), np.uint8)) == 0
    marks = cv2.divide(small.image, np.maximum(paper, 30), scale=255) < 205
    on_a_slip, in_shade = (marks & outside & (paper > level * np.median(paper[inside > 0])) for level in (0.8, 0.45))
    if on_a_slip.sum() > 20 or in_shade.sum() > 0.03 * (marks & (inside > 0)).sum():
        return None
    corners = corners if cv2.contourArea(corners, oriented=True) > 0 else corners[::-1]
    corners = np.roll(corners, -int(corners.sum(axis=1).argmin()), axis=0)
    return small.source_points(corners + 0.5), small.source_points(rim[:, 0] + 0.5)


def _ends_sharply(paper: Gray, rim: Array) -> bool:
    """Whether the light drops at nearly all of the rim, as at a sheet's edge, and does not merely fade."""
    on_rim = cv2.polylines(np.zeros_like(paper), [rim], True, [1]) > 0
    around = np.ones((7, 7), np.uint8)
    return bool(np.mean(cv2.erode(paper, around)[on_rim] < 0.9 * cv2.dilate(paper, around)[on_rim]) > 0.85)
