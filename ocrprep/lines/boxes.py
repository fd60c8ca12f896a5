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
_INK_LEVEL = 150  # of 255; above the middle, so that thin strokes which scaling has turned grey stay whole
_RULE_ASPECT = 14  # long side over short: a component as slender is a rule, and no letter
_LEAST_FILL = 0.06  # of a component's box; a frame or a table's grid fills less
_USUAL_HEIGHTS = (0.75, 1.8)  # usual heights: a row of such letters is body text, of which one letter makes a line
_FEWEST_LETTERS, _FEWEST_TINY_LETTERS = 3, 6  # in a row of another height, which may be specks or bits of a picture
_TINY = 0.5  # usual heights: a round that starts no higher takes in specks too
_WORD_WIDTH = 4  # heights: so wide a row is a word even with few components, for its letters may touch
_MOSTLY_TAKEN = 0.5  # of a row's letters; with so many on earlier lines, it would be found twice


def box_lines(bitmap: Bitmap) -> list[TextLine]:
    zoom = min(_HEIGHT / text_height(bitmap), 2)
    view = View(bitmap).scaled(zoom)
    view = view.turned(skew_angle(view.image, limit=90)).padded(_HEIGHT)
    _, _, stats, _ = cv2.connectedComponentsWithStats((view.image < _INK_LEVEL).view(np.uint8), connectivity=8)
    widths, heights, areas = stats[1:, 2:].T
    compact = (widths < _RULE_ASPECT * heights) & (heights < _RULE_ASPECT * widths)
    boxes: Array = stats[1:][compact & (areas > _LEAST_FILL * widths * heights), :4]
    taken = np.zeros(view.image.shape, np.uint8)
    lines = []
    for lowest, highest in _ROUNDS:
        free = taken[boxes[:, 1] + boxes[:, 3] // 2, boxes[:, 0] + boxes[:, 2] // 2] == 0
        sized = (boxes[:, 3] >= lowest * _HEIGHT) & (boxes[:, 3] <= highest * _HEIGHT)
        for row in _rows(boxes[free & sized], taken.shape):
            usual = _USUAL_HEIGHTS[0] * _HEIGHT < np.median(row[:, 3]) < _USUAL_HEIGHTS[1] * _HEIGHT
            fewest = 1 if usual else _FEWEST_LETTERS if lowest > _TINY else _FEWEST_TINY_LETTERS
            if len(row) < fewest and row[:, 2].sum() < _WORD_WIDTH * row[:, 3].max():
                continue
            if lowest < 1 < np.median(row[:, 3]) / (_USUAL_HEIGHTS[1] * _HEIGHT):
                continue
            outline = _outline(row)
            if taken[row[:, 1] + row[:, 3] // 2, row[:, 0]].mean() < _MOSTLY_TAKEN and (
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
