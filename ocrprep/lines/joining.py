"""Joining the pieces of a level line across word gaps, but not across the gutter between columns."""

import numpy as np

from ocrprep.lines.textline import TextLine

_WORD_GAP, _FADED_GAP = 2.2, 12  # the widest, in sizes


def join_pieces(pieces: list[TextLine]) -> list[TextLine]:
    if len(pieces) < 2:
        return pieces
    pieces = sorted(pieces, key=lambda piece: piece.spine[0, 0])
    (left, left_y), (right, right_y) = (np.array([piece.spine[end] for piece in pieces]).T for end in (0, -1))
    sizes = np.array([piece.size for piece in pieces])
    following: dict[int, int] = {}
    for index, size in enumerate(sizes):
        gaps = left - right[index]
        level = np.abs(left_y - right_y[index]) < 0.5 * np.minimum(sizes, size)
        beside = np.flatnonzero(level & (gaps > -0.6 * size) & (gaps < _FADED_GAP * size) & (left > left[index]))
        if not len(beside) or (other := int(beside[0])) in following.values():
            continue
        if not 0.66 < sizes[other] / size < 1.5:
            continue
        x = (right[index] + left[other]) / 2
        below = (np.where(left > x, left_y, right_y) - right_y[index]) / size
        across = (left < x - 0.2 * size) & (right > x + 0.2 * size)
        crossing = [(np.interp(x, *pieces[i].spine.T) - right_y[index]) / size for i in np.flatnonzero(across)]
        clear_up = max([rows for rows in crossing if rows < 0], default=-12.0)
        clear_down = min([rows for rows in crossing if rows > 0], default=12.0)
        if gaps[other] > _WORD_GAP * size:  # in the midst of a paragraph, so wide a gap may hold very faint words
            spans = ((left < right[index]) & (right > left[other]))[across]
            around = np.array(crossing)[spans & (np.abs(crossing) < 3.8)]
            if (around < 0).any() and (around > 0).any():
                following[index] = other
            continue
        in_channel = (below > max(clear_up, -12)) & (below < min(clear_down, 12)) & (np.abs(below) > 1) & ~across
        flush = (np.abs(left - left[other]) < 0.7 * size) | (np.abs(right - right[index]) < 0.7 * size)
        if gaps[other] < 0.25 * size or np.count_nonzero(in_channel & flush) < 2:
            following[index] = other
    lines = []
    for first in sorted(set(range(len(pieces))) - set(following.values())):
        chain = [first]
        while chain[-1] in following:
            chain.append(following[chain[-1]])
        lines.append(joined([pieces[index] for index in chain]))
    return lines


def joined(pieces: list[TextLine]) -> TextLine:
    """One line through level pieces that follow each other from left to right."""
    if len(pieces) == 1:
        return pieces[0]
    lengths = [piece.length for piece in pieces]
    size = float(np.average([piece.size for piece in pieces], weights=lengths))
    # Short pieces, such as a full stop, say little about where the line runs.
    firm = [piece for piece in pieces if piece.length > 2.5 * size] or [pieces[int(np.argmax(lengths))]]
    points = np.concatenate([piece.spine for piece in firm])
    start, end = pieces[0].spine[0, 0], max(piece.spine[-1, 0] for piece in pieces)
    xs = np.linspace(start, end, 2 + min(int((end - start) / (4 * size)), 60))
    return TextLine(np.stack([xs, np.interp(xs, *points[np.argsort(points[:, 0])].T)], axis=1), size)
