"""A table's short cells that the line finder passed over, as it may beside an edge or a rule."""

import cv2
import numpy as np

from ocrprep.arrays import Array, Gray
from ocrprep.imaging.view import View
from ocrprep.lines.ink import ink_depth
from ocrprep.lines.reading import Reading
from ocrprep.lines.textline import TextLine, page_angle, quarter_turns, straight_line, usual_size

_CELL = 8  # sizes: a shorter line may be a cell
_FEWEST_CELLS = 12  # that make a page worth searching
_SIZE = 10  # pixels to which the cells' text is scaled
_HEIGHTS = (0.65, 1.7)  # of a cell's ink, in sizes
_IN_LINE = 0.5  # sizes by which the cells of a row or a column may be out of line
_FAINTEST_MARK = 0.4  # of the cells' depth of ink; anything fainter is taken for grain or show-through
_SPECK_WIDTH = 2  # pixels, as scaled: a mark no wider is a speck, or what is left of a rule
_CHANCE_COLUMN = 2  # marks in line, itself included: a column takes more, since two may line up by chance


def missed_cells(gray: Gray, kept: list[Reading]) -> list[TextLine]:
    """Lines through unread marks that stand both in a row and in a column of cells that were read."""
    cells = [r.line for r in kept if r.is_sure and r.line.length < _CELL * r.line.size]
    cells = [cell for cell, turn in zip(cells, quarter_turns(cells), strict=True) if not turn]
    if len(cells) < _FEWEST_CELLS:
        return []
    view = View(gray).scaled(min(_SIZE / usual_size(cells), 2)).turned(round(_table_angle(cells, kept), 1))
    depth = float(np.median([ink_depth(cell, gray) for cell in cells[:_FEWEST_CELLS]]))
    marks = _marks(view, depth, [reading.line for reading in kept])
    known = np.array([view.own_points(cell.spine[[0, -1]]) for cell in cells])
    rows, columns = known[..., 1].mean(axis=1), np.concatenate([known[..., 0], marks[:, :2]])
    lines = []
    for left, right, middle, height in marks.tolist():
        in_row = np.abs(rows - middle) < _IN_LINE * _SIZE
        in_column = (np.abs(columns - (left, right)) < _IN_LINE * _SIZE).any(axis=1)
        if in_row.any() and in_column.sum() > _CHANCE_COLUMN:
            lines.append(straight_line(left - 1, right + 1, middle, max(height, _SIZE)).moved(view.source_points))
    return lines


def _table_angle(cells: list[TextLine], kept: list[Reading]) -> float:
    """Long lines tell the skew better than cells do, but the table may lie sideways."""
    angle = page_angle([reading.line for reading in kept])
    return angle + 90 * round((page_angle(cells) - angle) / 90)


def _marks(view: View, depth: float, read: list[TextLine]) -> Array:
    """The left, right, middle and height of each word of unread ink."""
    paper = cv2.morphologyEx(view.image, cv2.MORPH_CLOSE, np.ones((_SIZE + 1, _SIZE + 1), np.uint8))
    ink: Array = (cv2.divide(view.image, paper, scale=255) < 255 * (1 - _FAINTEST_MARK * depth)).view(np.uint8)
    for rule in ((1, 3 * _SIZE + 1), (2 * _SIZE + 1, 1)):
        ink = cv2.morphologyEx(ink, cv2.MORPH_TOPHAT, np.ones(rule, np.uint8))
    for line in read:
        outline = line.part(-0.3 * line.size, line.length + 0.3 * line.size).outline(0.8, 0.7)
        cv2.fillPoly(ink, [view.own_points(outline).round().astype(np.int32)], [0])
    words = cv2.morphologyEx(ink, cv2.MORPH_CLOSE, np.ones((1, _SIZE - 1), np.uint8))
    boxes = [cv2.boundingRect(word) for word in cv2.findContours(words, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]]
    marks = [
        (left, left + width, top + height / 2, height)
        for left, top, width, height in boxes
        if _HEIGHTS[0] < height / _SIZE < _HEIGHTS[1] and width > _SPECK_WIDTH
    ]
    return np.array(marks, float).reshape(-1, 4)
