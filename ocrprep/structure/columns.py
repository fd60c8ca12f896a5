"""Telling columns of prose and marginal notes from the cells of a table."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ocrprep.structure.pieces import Piece


class _Gutter(NamedTuple):
    score: float
    x: float
    top: float
    bottom: float
    right_first: bool = False


def columns(pieces: list[Piece]) -> list[list[Piece]]:
    """Cut along the best gutter into what is above, to its left, to its right and below, and so on in each."""
    gutter = max(_gutters(pieces), default=None)
    if gutter is None:
        return [pieces] if pieces else []
    above, below = [p for p in pieces if p.y < gutter.top], [p for p in pieces if p.y > gutter.bottom]
    beside = [piece for piece in pieces if gutter.top <= piece.y <= gutter.bottom]
    sides = [[p for p in beside if (p.left + p.right > 2 * gutter.x) == on_right] for on_right in (False, True)]
    parts = [above, *(sides[::-1] if gutter.right_first else sides), below]
    return [column for part in parts for column in columns(part)]


def _gutters(pieces: list[Piece]) -> list[_Gutter]:
    """Upright channels of white between two columns of prose, or between prose and its marginal notes."""
    if len(pieces) < 4:
        return []
    pieces = sorted(pieces, key=lambda piece: piece.y)
    left, right, ys = np.array([(piece.left, piece.right, piece.y) for piece in pieces]).T
    size = float(np.median([piece.size for piece in pieces]))
    gutters, seen = [], set()
    for x in np.unique(np.round(np.concatenate([left, right]) / (0.5 * size))) * 0.5 * size:
        crossing = np.flatnonzero((left + 0.6 * size < x) & (right - 0.6 * size > x))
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


def _without_header_and_footer(pieces: list[Piece], size: float) -> list[Piece]:
    """Leave out a first or last row that stands apart, such as a running title with its page number."""
    if len(pieces) < 8:
        return pieces
    ys = np.array([piece.y for piece in pieces])
    breaks = np.flatnonzero(np.diff(ys) > 3.2 * size) + 1
    start = max((at for at in breaks if ys[at - 1] - ys[0] < size and _is_short(pieces[:at])), default=0)
    end = min((at for at in breaks if ys[-1] - ys[at] < size and _is_short(pieces[at:])), default=len(pieces))
    return pieces[start:end]


def _is_short(row: list[Piece]) -> bool:
    return any(len(piece.text) < 8 and any(map(str.isdigit, piece.text)) for piece in row)


def _judged(pieces: list[Piece], x: float) -> _Gutter | None:
    left = [piece for piece in pieces if piece.left + piece.right <= 2 * x]
    right = [piece for piece in pieces if piece.left + piece.right > 2 * x]
    if not left or not right:
        return None
    near_left, near_right = _nearest(left, x), _nearest(right, x)
    gap = min(piece.left for piece in near_right) - max(piece.right for piece in near_left)
    if max(len(near_left), len(near_right)) < 4 and gap < 1.5 * pieces[0].size:
        return None  # word gaps that happen to lie one above the other
    top, bottom = pieces[0].y, pieces[-1].y
    figures = sum(_is_figure(piece.text) for piece in pieces)
    if _is_prose(near_left) and _is_prose(near_right) and figures < 0.4 * max(len(near_left), len(near_right)):
        return _Gutter(bottom - top, x, top, bottom)
    if _is_index(near_left, near_right) or (_is_verse(near_left) and _is_verse(near_right)):
        return _Gutter(bottom - top, x, top, bottom)
    for body, notes, right_first in ((near_left, right, False), (near_right, left, True)):
        if len(body) >= 4 and _is_prose(body, fill=0.88) and _are_notes(notes, body):
            return _Gutter((bottom - top) / 4, x, top, bottom, right_first)
    if len(near_left) > 7 and len(near_right) > 7 and _share_level(near_left, near_right) < 0.45:
        return _Gutter((bottom - top) / 2, x, top, bottom)  # the two sides' lines have nothing to do with each other
    return None


def _nearest(side: list[Piece], x: float) -> list[Piece]:
    """The pieces, sorted by height, that no other hides from the gutter."""
    ys, sizes, away = np.array([(p.y, p.size, abs(p.left + p.right - 2 * x)) for p in side]).T
    hidden = ((np.abs(ys[:, None] - ys) < 0.6 * sizes) & (away < away[:, None])).any(axis=1)
    return [piece for piece, is_hidden in zip(side, hidden, strict=True) if not is_hidden]


def _is_prose(pieces: list[Piece], fill: float = 0.7) -> bool:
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


def _is_index(left: list[Piece], right: list[Piece]) -> bool:
    """Whether the alphabet runs down the left side and on down the right, with room for sub-entries and misreadings."""
    sides = [[piece.text[:2].casefold() for piece in side if piece.text[:2].isalpha()] for side in (left, right)]
    if any(
        len(set(side)) < 4 or len(side) < max(6, 0.6 * len(whole))
        for side, whole in zip(sides, (left, right), strict=True)
    ):
        return False
    keys = np.unique(sides[0] + sides[1], return_inverse=True)[1]
    backwards = np.triu(keys[:, None] > keys)
    count = len(sides[0])
    parts = backwards[:count, :count], backwards[count:, count:], backwards[:count, count:]
    return all(part.mean() < most for part, most in zip(parts, (0.09, 0.09, 0.15), strict=True))


def _is_verse(pieces: list[Piece]) -> bool:
    """Whether short lines run on from one to the next, as a table's cells do not."""
    wordy = [piece.text for piece in pieces if " " in piece.text and not any(map(str.isdigit, piece.text))]
    running_on = sum(text[-1] in ",;" for text in wordy)
    return len(wordy) >= max(6, 0.7 * len(pieces)) and running_on >= max(2, 0.1 * len(wordy))


def _is_figure(text: str) -> bool:
    return sum(map(str.isdigit, text)) >= max(1, sum(map(str.isalpha, text)))


def _are_notes(notes: list[Piece], body: list[Piece]) -> bool:
    narrow = max(piece.width for piece in notes) < 0.45 * np.median([piece.width for piece in body])
    wordy = sum(not _is_figure(piece.text) and not piece.text.endswith(":") for piece in notes) > 0.6 * len(notes)
    smaller = np.median([piece.size for piece in notes]) < 0.92 * np.median([piece.size for piece in body])
    return bool(narrow and wordy and (smaller or len(notes) < 0.8 * len(body)) and sum(len(n.text) for n in notes) > 4)


def _share_level(one: list[Piece], other: list[Piece]) -> float:
    """The share of the shorter list's pieces that are level with one of the other's."""
    one, other = sorted((one, other), key=len)
    ys = np.array([piece.y for piece in other])
    return float(np.mean([np.abs(ys - piece.y).min() < 0.55 * piece.size for piece in one]))
