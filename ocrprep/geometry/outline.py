"""The outline of a sheet photographed at an angle."""

import cv2
import numpy as np

from ocrprep.arrays import Array, Gray
from ocrprep.geometry.view import View


def square_on(view: View) -> View:
    """The sheet as if seen from straight above, or the view unchanged if no tilted sheet is plain to see."""
    corners = sheet_corners(view.image)
    if corners is None:
        return view
    sides = np.roll(corners, -1, axis=0) - corners
    lengths, directions = np.hypot(*sides.T), np.degrees(np.arctan2(sides[:, 1], sides[:, 0]))
    if np.abs((np.roll(directions, -1) - directions) % 360 - 90).max() < 2.5:
        return view
    width, height = round(lengths[::2].max()), round(lengths[1::2].max())
    upright = np.array([[0, 0], [width, 0], [width, height], [0, height]], np.float32)
    return view.warped(cv2.getPerspectiveTransform(corners.astype(np.float32), upright), width, height)


def sheet_corners(gray: Gray) -> Array | None:
    """Four corners, clockwise from the top left, of a light sheet on a darker ground that holds no writing."""
    if min(gray.shape) < 200:
        return None
    small = View(gray).at_most(150_000)
    paper = cv2.morphologyEx(small.image, cv2.MORPH_CLOSE, np.ones((7, 7), np.uint8))
    _, light = cv2.threshold(cv2.blur(paper, (3, 3)), 0, 1, cv2.THRESH_OTSU)
    light = cv2.morphologyEx(light, cv2.MORPH_OPEN, np.ones((5, 5), np.uint8))
    contours, _ = cv2.findContours(light, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    if not contours:
        return None
    sheet = max(contours, key=cv2.contourArea)
    corners = cv2.approxPolyDP(cv2.convexHull(sheet), 0.02 * cv2.arcLength(sheet, True), True)[:, 0]
    area = cv2.contourArea(sheet)
    if len(corners) != 4 or not 0.12 < area / light.size < 0.92 or abs(cv2.contourArea(corners) / area - 1) > 0.04:
        return None
    at_edge = (corners < 2) | (corners > np.array(light.shape[::-1]) - 3)
    if (at_edge & np.roll(at_edge, 1, axis=0)).any():  # a side that is the picture's edge says nothing of the sheet
        return None
    inside = cv2.fillConvexPoly(np.zeros_like(light), corners, [1])
    outside = cv2.dilate(inside, np.ones((9, 9), np.uint8)) == 0
    marks = cv2.divide(small.image, np.maximum(paper, 30), scale=255) < 205
    if (marks & outside & (paper > 0.45 * np.median(paper[inside > 0]))).sum() > 0.25 * (marks & (inside > 0)).sum():
        return None
    corners = corners if cv2.contourArea(corners, oriented=True) > 0 else corners[::-1]
    return small.source_points(np.roll(corners, -int(corners.sum(axis=1).argmin()), axis=0) + 0.5)
