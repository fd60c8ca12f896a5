"""Cutting lines that the line finder ran on into a marginal note or the next column."""

from itertools import pairwise

import numpy as np

from ocrprep.arrays import Array
from ocrprep.structure.pieces import Piece


def parted_at_margins(pieces: list[Piece]) -> list[Piece]:
    edges = np.array([(piece.left, piece.right) for piece in pieces]).reshape(-1, 2)
    ys = np.array([piece.y for piece in pieces])
    parted = []
    for piece in pieces:
        words = piece.reading.words
        scale = piece.width / max(words[-1].end - words[0].start, 1)
        spans = piece.left + (np.array([(word.start, word.end) for word in words]) - words[0].start) * scale
        long = np.diff(edges)[:, 0] > 15 * piece.size
        others = edges[long], ys[long] - piece.y, piece.size
        cuts = (_at_gutters(spans, *others) or _at_margin(spans, *others)) if len(words) > 1 else []
        parts = [piece.part(words[start:end], spans[start:end]) for start, end in pairwise([0, *cuts, None]) if cuts]
        parted += parts or [piece]
    return parted


def _at_gutters(spans: Array, edges: Array, below: Array, size: float) -> list[int]:
    """The words that follow a wide gap at which many of the page's lines end, and many others begin."""
    ends, starts = spans[:-1, 1], spans[1:, 0]
    near = edges[np.abs(below) < 70 * size]
    ending, starting = (
        (np.abs(near[:, side] - xs[:, None]) < 0.7 * size).sum(axis=1) for side, xs in ((1, ends), (0, starts))
    )
    wide = starts - ends > max(0.9 * size, 1.15 * np.median(starts - ends))
    return (np.flatnonzero(wide & (np.minimum(ending, starting) >= 5)) + 1).tolist()


def _at_margin(spans: Array, edges: Array, below: Array, size: float) -> list[int]:
    """The word at which the lines just above and below end flush, if they share this line's other margin."""
    for kept, overrun in ((0, 1), (1, 0)):
        same = (np.abs(below) < 13 * size) & (np.abs(edges[:, kept] - spans[-kept, kept]) < 3.5 * size)
        shorter = same & (np.diff(edges)[:, 0] < spans[-1, 1] - spans[0, 0] - 3 * size)
        flush = np.abs(edges[shorter, overrun] - (spans[:-1, 1] if overrun else spans[1:, 0])[:, None]) < 0.6 * size
        lower = below[shorter] > 0
        votes = flush.sum(axis=1) * (flush & lower).any(axis=1) * (flush & ~lower).any(axis=1)
        if votes.max() >= max(4, 0.45 * (same.sum() - 1)):
            return [int(votes.argmax()) + 1]
    return []
