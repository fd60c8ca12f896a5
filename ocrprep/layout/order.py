"""Blocks and reading order: columns in turn, tables and receipts row by row."""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ocrprep.arrays import Array
from ocrprep.geometry.view import rotation, transformed
from ocrprep.layout.reading import Reading

Row = list[Reading]


@dataclass(eq=False)
class _Piece:
    """A reading as it lies on the upright page."""

    reading: Reading
    spine: Array
    left: float
    right: float
    y: float
    size: float
    text: str

    @property
    def width(self) -> float:
        return self.right - self.left

    def y_at(self, x: float) -> float:
        return float(np.interp(x, *self.spine.T))


class _Gutter(NamedTuple):
    score: float
    x: float
    top: float
    bottom: float
    right_first: bool = False


def reading_order(readings: list[Reading], angle: float) -> list[list[Row]]:
    """Blocks of rows of readings, for a page that stands upright when turned clockwise by `angle`."""
    pieces = _upright(readings, angle)
    blocks = [block for column in _columns(pieces) for block in _blocks(_rows(column))]
    return [[[piece.reading for piece in row] for row in block] for block in blocks]


def rows_across(readings: list[Reading], angle: float) -> list[Row]:
    """Rows from one edge of the page to the other, heedless of columns."""
    return [[piece.reading for piece in row] for row in _rows(_upright(readings, angle))] if readings else []


def _upright(readings: list[Reading], angle: float) -> list[_Piece]:
    spines = []
    for reading in readings:
        along = np.linspace(reading.words[0].start, reading.words[-1].end, 5)
        spines.append(transformed(reading.line.points(along), rotation(angle)))
    lean = (
        _margin_lean(np.array(spines), float(np.median([reading.line.size for reading in readings]))) if spines else 0
    )
    pieces = []
    for reading, spine in zip(readings, spines, strict=True):
        spine[:, 0] -= lean * spine[:, 1]
        left, right = spine[:, 0].min(), spine[:, 0].max()
        pieces.append(_Piece(reading, spine, left, right, spine[:, 1].mean(), reading.line.size, reading.text))
    return pieces


def _margin_lean(spines: Array, size: float) -> float:
    """The slope of the margins, which in a photograph or a warped scan need not be square to the lines."""
    if len(spines) < 12:
        return 0.0
    leans = sorted(np.linspace(-0.08, 0.08, 41), key=abs)
    scores = []
    for lean in leans:
        starts = np.sort(spines[:, 0, 0] - lean * spines[:, 0, 1])
        scores.append((np.searchsorted(starts, starts + 0.5 * size) - np.arange(len(starts))).sum())
    return float(leans[int(np.argmax(scores))]) if max(scores) > 1.2 * scores[0] else 0.0


def _columns(pieces: list[_Piece]) -> list[list[_Piece]]:
    """Cut along the best gutter into what is above, to its left, to its right and below, and so on in each."""
    gutter = max(_gutters(pieces), default=None)
    if gutter is None:
        return [pieces] if pieces else []
    above, below = [p for p in pieces if p.y < gutter.top], [p for p in pieces if p.y > gutter.bottom]
    beside = [piece for piece in pieces if gutter.top <= piece.y <= gutter.bottom]
    sides = [[p for p in beside if (p.left + p.right > 2 * gutter.x) == on_right] for on_right in (False, True)]
    parts = [above, *(sides[::-1] if gutter.right_first else sides), below]
    return [column for part in parts for column in _columns(part)]


def _gutters(pieces: list[_Piece]) -> list[_Gutter]:
    """Upright channels of white between two columns of prose, or between prose and its marginal notes."""
    if len(pieces) < 4:
        return []
    pieces = sorted(pieces, key=lambda piece: piece.y)
    left, right, ys = np.array([(piece.left, piece.right, piece.y) for piece in pieces]).T
    size = float(np.median([piece.size for piece in pieces]))
    gutters, seen = [], set()
    for x in np.unique(np.round(np.concatenate([left - 0.4 * size, right + 0.4 * size]) / (0.4 * size))) * 0.4 * size:
        crossing = np.flatnonzero((left + 0.15 * size < x) & (right - 0.15 * size > x))
        on_right = left + right > 2 * x
        for before, after in pairwise([-1, *crossing.tolist(), len(pieces)]):
            count = int(on_right[before + 1 : after].sum()) if after - before > 4 else 0
            if 0 < count < after - before - 1 and (before, after, count) not in seen:
                seen.add((before, after, count))
                top = ys[before] + 0.7 * size if before >= 0 else -np.inf
                bottom = ys[after] - 0.7 * size if after < len(pieces) else np.inf
                beside = _without_header_and_footer([p for p in pieces[before + 1 : after] if top < p.y < bottom], size)
                if gutter := _judged(beside, x):
                    gutters.append(gutter)
    return gutters


def _without_header_and_footer(pieces: list[_Piece], size: float) -> list[_Piece]:
    """Leave out a first or last row that stands apart, such as a running title with its page number."""
    if len(pieces) < 8:
        return pieces
    ys = np.array([piece.y for piece in pieces])
    breaks = np.flatnonzero(np.diff(ys) > 3.2 * size) + 1
    start = max((at for at in breaks if ys[at - 1] - ys[0] < size and _is_short(pieces[:at])), default=0)
    end = min((at for at in breaks if ys[-1] - ys[at] < size and _is_short(pieces[at:])), default=len(pieces))
    return pieces[start:end]


def _is_short(row: list[_Piece]) -> bool:
    return any(len(piece.text) < 8 and any(map(str.isdigit, piece.text)) for piece in row)


def _judged(pieces: list[_Piece], x: float) -> _Gutter | None:
    left = [piece for piece in pieces if piece.left + piece.right <= 2 * x]
    right = [piece for piece in pieces if piece.left + piece.right > 2 * x]
    if not left or not right:
        return None
    near_left, near_right = _nearest(left, x), _nearest(right, x)
    top, bottom = pieces[0].y, pieces[-1].y
    figures = sum(_is_figure(piece.text) for piece in pieces)
    if _is_prose(near_left) and _is_prose(near_right) and figures < 0.4 * max(len(near_left), len(near_right)):
        return _Gutter(bottom - top, x, top, bottom)
    for body, notes, right_first in ((near_left, right, False), (near_right, left, True)):
        if len(body) >= 4 and _is_prose(body, fill=0.88) and _are_notes(notes, body):
            return _Gutter((bottom - top) / 4, x, top, bottom, right_first)
    if len(near_left) > 7 and len(near_right) > 7 and _share_level(near_left, near_right) < 0.45:
        return _Gutter((bottom - top) / 2, x, top, bottom)  # the two sides' lines have nothing to do with each other
    return None


def _nearest(side: list[_Piece], x: float) -> list[_Piece]:
    """The pieces, sorted by height, that no other hides from the gutter."""
    ys, sizes, away = np.array([(p.y, p.size, abs(p.left + p.right - 2 * x)) for p in side]).T
    hidden = ((np.abs(ys[:, None] - ys) < 0.6 * sizes) & (away < away[:, None])).any(axis=1)
    return [piece for piece, is_hidden in zip(side, hidden, strict=True) if not is_hidden]


def _is_prose(pieces: list[_Piece], fill: float = 0.7) -> bool:
    """Whether most of the lines hold several words and fill a common measure."""
    long = [piece for piece in pieces if len(piece.text) >= 14 and " " in piece.text and not _is_figure(piece.text)]
    if len(long) < max(2, 0.45 * len(pieces)):
        return False
    widths = np.sort([piece.width for piece in long])
    if sum(len(p.text) < 28 and any(map(str.isdigit, p.text)) for p in pieces) > 0.5 * len(pieces):
        return False  # a register's entries
    alike = np.searchsorted(widths, widths / fill) - np.arange(len(widths))
    fullest = alike[widths >= 0.62 * np.quantile(widths, 0.9)].max()
    return bool(fullest >= max(2, 0.35 * len(pieces), 0.5 * len(long) * (fill > 0.8)))


def _is_figure(text: str) -> bool:
    return sum(map(str.isdigit, text)) >= max(1, sum(map(str.isalpha, text)))


def _are_notes(notes: list[_Piece], body: list[_Piece]) -> bool:
    narrow = max(piece.width for piece in notes) < 0.45 * np.median([piece.width for piece in body])
    wordy = sum(not _is_figure(piece.text) and not piece.text.endswith(":") for piece in notes) > 0.6 * len(notes)
    smaller = np.median([piece.size for piece in notes]) < 0.92 * np.median([piece.size for piece in body])
    return bool(narrow and wordy and (smaller or len(notes) < 0.7 * len(body)) and sum(len(n.text) for n in notes) > 4)


def _share_level(one: list[_Piece], other: list[_Piece]) -> float:
    """The share of the shorter list's pieces that are level with one of the other's."""
    one, other = sorted((one, other), key=len)
    ys = np.array([piece.y for piece in other])
    return float(np.mean([np.abs(ys - piece.y).min() < 0.55 * piece.size for piece in one]))


def _rows(pieces: list[_Piece]) -> list[list[_Piece]]:
    """Pieces that lie side by side, from left to right, row under row."""
    initials = {piece: first for piece in pieces if (first := _line_begun_by(piece, pieces))}
    rows: list[list[_Piece]] = []
    for piece in sorted((piece for piece in pieces if piece not in initials), key=lambda piece: piece.left):
        offsets = [_offset(row[-1], piece) for row in rows]
        if offsets and min(offsets) < 0.75:
            rows[offsets.index(min(offsets))].append(piece)
        else:
            rows.append([piece])
    for initial, first in initials.items():
        word, rest = initial.reading.words.pop(), first.reading.words[0]
        first.reading.words[0] = rest._replace(
            text=word.text.upper() + rest.text,
            start=rest.start - (first.left - initial.left),
            confidence=word.confidence * rest.confidence,
        )
    middle = float(np.median([(piece.left + piece.right) / 2 for piece in pieces]))
    return sorted(rows, key=lambda row: max(row, key=lambda piece: piece.width).y_at(middle))


def _offset(before: _Piece, after: _Piece) -> float:
    """How far, in sizes, a piece is from continuing a row."""
    size = max(before.size, after.size)
    if after.left < before.right - size or size > 2.5 * min(before.size, after.size):
        return np.inf
    return abs(before.spine[-1, 1] - after.spine[0, 1]) / size


def _line_begun_by(initial: _Piece, pieces: list[_Piece]) -> _Piece | None:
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


def _blocks(rows: list[list[_Piece]]) -> list[list[list[_Piece]]]:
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
