"""Blocks and reading order: columns in turn, tables and receipts row by row."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from ocrprep.lines.reading import Reading
from ocrprep.lines.textline import quarter_turns
from ocrprep.structure.columns import columns
from ocrprep.structure.parting import parted_at_margins
from ocrprep.structure.pieces import Piece, upright_pieces

Row = list[Reading]
_CELL = 12  # characters: where most lines are shorter, they are a table's cells


def reading_order(readings: list[Reading], angle: float) -> list[list[Row]]:
    """Blocks of rows of readings, for a page that stands upright when turned clockwise by `angle`.

    Text that runs up or down the page, or is upside down, comes last, but a sideways table follows its running head.
    """
    turns, blocks = quarter_turns([reading.line for reading in readings]), []
    for turn in _turns_in_order(readings, turns, angle):
        alike = [reading for reading, own in zip(readings, turns, strict=True) if own == turn]
        pieces = parted_at_margins(upright_pieces(alike, angle - 90 * turn))
        blocks += [block for column in columns(pieces) for block in _blocks(_rows(column))]
    return [[[piece.reading for piece in row] for row in block] for block in blocks]


def _turns_in_order(readings: list[Reading], turns: list[int], angle: float) -> list[int]:
    lengths = [len(reading.text) for reading, turn in zip(readings, turns, strict=True) if not turn]
    is_table = bool(lengths) and np.median(lengths) < _CELL
    return sorted((0, -1, 1, 2), key=lambda turn: not (is_table and abs(angle - 90 * turn) < 45))


def rows_across(readings: list[Reading], angle: float) -> list[Row]:
    """Rows from one edge of the page to the other, heedless of columns."""
    return [[piece.reading for piece in row] for row in _rows(upright_pieces(readings, angle))] if readings else []


def _rows(pieces: list[Piece]) -> list[list[Piece]]:
    """Pieces that lie side by side, from left to right, row under row."""
    initials = {piece: first for piece in pieces if (first := _line_begun_by(piece, pieces))}
    rows: list[list[Piece]] = []
    for piece in sorted((piece for piece in pieces if piece not in initials), key=lambda piece: piece.left):
        offsets = [_offset(row[-1], piece) for row in rows]
        if offsets and min(offsets) < 0.75:
            rows[offsets.index(min(offsets))].append(piece)
        else:
            rows.append([piece])
    for initial, first in initials.items():
        (word,), (rest, *others) = initial.reading.words, first.reading.words
        whole = rest._replace(
            text=word.text.upper() + rest.text,
            start=rest.start - (first.left - initial.left),
            confidence=word.confidence * rest.confidence,
        )
        first.reading = replace(first.reading, words=[whole, *others])
    middle = float(np.median([(piece.left + piece.right) / 2 for piece in pieces]))
    return sorted(rows, key=lambda row: max(row, key=lambda piece: piece.width).y_at(middle))


def _offset(before: Piece, after: Piece) -> float:
    """How far, in sizes, a piece is from continuing a row."""
    size = max(before.size, after.size)
    if after.left < before.right - size or size > 2.5 * min(before.size, after.size):
        return np.inf
    return abs(before.spine[-1, 1] - after.spine[0, 1]) / size


def _line_begun_by(initial: Piece, pieces: list[Piece]) -> Piece | None:
    """If the piece is a drop capital, the first of the lines beside it."""
    if len(initial.text) != 1 or not initial.text.isalpha():
        return None
    beside = [
        piece
        for piece in pieces
        if 1.6 * piece.size < initial.size
        and len(piece.text) > 1
        and abs(piece.spine[0, 1] - initial.y) < 0.65 * initial.size
        and -0.7 * initial.size < piece.left - initial.right < 3 * piece.size
    ]
    return min(beside, key=lambda piece: piece.y, default=None)


def _blocks(rows: list[list[Piece]]) -> list[list[list[Piece]]]:
    """Part a column at wide gaps, changes of size and indented first lines."""
    mains = [max(row, key=lambda piece: piece.width) for row in rows]
    steps = [b.y_at(b.left) - a.y_at(b.left) for a, b in pairwise(mains)]
    pitch = float(np.quantile(steps, 0.4)) if steps else 0
    blocks = [[rows[0]]]
    for index, step in enumerate(steps, 1):
        before, row, size = rows[index - 1], rows[index], mains[index].size
        after = rows[index + 1] if index + 1 < len(rows) else row
        indent = row[0].left - max(before[0].left, after[0].left)
        begins = 0.9 * size < indent < 9 * size and row[-1].right > after[-1].right - 2 * size and len(row) == 1
        resized = not 0.62 < size / mains[index - 1].size < 1.6
        if step > min(1.45 * pitch, 7 * size) or resized or (begins and not mains[index - 1].text[-1].isalnum()):
            blocks.append([])
        blocks[-1].append(row)
    return blocks
