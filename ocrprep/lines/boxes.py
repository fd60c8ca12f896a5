"""Lines from the bounding boxes of a bitmap's components."""

import cv2
import numpy as np

from ocrprep.arrays import Array, Bitmap
from ocrprep.imaging.skew import skew_angle
from ocrprep.imaging.text_size import text_height
from ocrprep.imaging.view import View
from ocrprep.lines.ink import line_in_outline
from ocrprep.lines.joining import join_pieces
from ocrprep.lines.textline import TextLine

_HEIGHT = 16  # the page is scaled so that its usual letters are this high
# Letters of these heights, in usual heights, are joined in turn; each round takes what earlier ones left.
_ROUNDS = ((0.6, 2.4), (1.8, 6), (4.5, 20), (0.35, 0.9))


def box_lines(bitmap: Bitmap) -> list[TextLine]:
    zoom = min(_HEIGHT / text_height(bitmap), 2)
    view = View(bitmap).scaled(zoom)
    view = view.turned(skew_angle(view.image, limit=90)).padded(_HEIGHT)
    _, _, stats, _ = cv2.connectedComponentsWithStats((view.image < 150).view(np.uint8), connectivity=8)
    widths, heights, areas = stats[1:, 2:].T
    boxes: Array = stats[1:][(widths < 14 * heights) & (heights < 14 * widths) & (areas > 0.06 * widths * heights), :4]
    taken = np.zeros(view.image.shape, np.uint8)
    lines = []
    for lowest, highest in _ROUNDS:
        free = taken[boxes[:, 1] + boxes[:, 3] // 2, boxes[:, 0] + boxes[:, 2] // 2] == 0
        sized = (boxes[:, 3] >= lowest * _HEIGHT) & (boxes[:, 3] <= highest * _HEIGHT)
        for row in _rows(boxes[free & sized], taken.shape):
            usual = 0.75 * _HEIGHT < np.median(row[:, 3]) < 1.8 * _HEIGHT
            if len(row) < (1 if usual else 3 if lowest > 0.5 else 6) and row[:, 2].sum() < 4 * row[:, 3].max():
                continue
            if lowest < 1 < np.median(row[:, 3]) / (1.8 * _HEIGHT):
                continue
            outline = _outline(row)
            if taken[row[:, 1] + row[:, 3] // 2, row[:, 0]].mean() < 0.5 and (
                line := line_in_outline(view.image, outline.tolist(), [])
            ):
                lines.append(line.part(-0.1 * line.size, line.length + 0.3 * line.size))  # a stop is too small to join
                cv2.fillPoly(taken, [line.outline(0.9, 0.8).round().astype(np.int32)], [1])
    return [line.moved(view.source_points) for line in join_pieces(lines)]


def _rows(boxes: Array, shape: tuple[int, ...]) -> list[Array]:
    """Groups of boxes whose middles touch once each is drawn out sideways, each from left to right."""
    smeared = np.zeros(shape, np.uint8)
    for left, top, width, height in boxes.tolist():
        dilation, middle, half = round(0.8 * max(height, _HEIGHT)), top + height // 2, max(1, round(0.2 * height))
        smeared[middle - half : middle + half, max(0, left - dilation) : left + width + dilation] = 1
    _, labels = cv2.connectedComponents(smeared, connectivity=4)
    groups = labels[boxes[:, 1] + boxes[:, 3] // 2, boxes[:, 0]]
    order = np.lexsort((boxes[:, 0], groups))
    return np.split(boxes[order], np.flatnonzero(np.diff(groups[order])) + 1) if len(boxes) else []


def _outline(row: Array) -> Array:
    left, top, width, height = row.T
    corners = np.concatenate([np.stack([x, y], axis=1) for x in (left, left + width) for y in (top, top + height)])
    return cv2.convexHull(corners.astype(np.int32))[:, 0]
