"""Joining the pieces of a level line across word gaps, but not across the gutter between columns."""

import numpy as np

from ocrprep.lines.textline import TextLine

_WORD_GAP, _FADED_GAP = 2.2, 12  # the widest, in sizes
_SIZE_RATIOS = (0.66, 1.5)  # between two pieces of one line, so that a heading does not join the text beside it
_GUTTER_LINES = 2  # flush with a gap, that make it a gutter; one may be flush by chance
# The rest are in sizes too.
_SAME_ROW = 0.5  # up or down between the ends that meet; more would join a line to the next row
_OVERLAP = 0.6  # by which two pieces may overlap, since their ends are rough
_TOUCHING = 0.25  # a narrower gap is no gutter, whatever lines up with it
_OVERHANG = 0.2  # on both sides of a gap's middle, for another line to cross it and not just end there
_PARAGRAPH_REACH = 3.8  # up and down to the lines whose spanning a wide gap shows it to be within a paragraph
_GUTTER_REACH = 12.0  # up and down, in which a gutter is looked for; farther lines are flush by chance
_FLUSH = 0.7  # between the ends of lines that border one gutter
_FIRM_LENGTH = 2.5  # a shorter piece, such as a full stop, says little about where the line runs


def join_pieces(pieces: list[TextLine]) -> list[TextLine]:
    if len(pieces) < 2:
        return pieces
    pieces = sorted(pieces, key=lambda piece: piece.spine[0, 0])
    (left, left_y), (right, right_y) = (np.array([piece.spine[end] for piece in pieces]).T for end in (0, -1))
    sizes = np.array([piece.size for piece in pieces])
    following: dict[int, int] = {}
    for index, size in enumerate(sizes):
        gaps = left - right[index]
        level = np.abs(left_y - right_y[index]) < _SAME_ROW * np.minimum(sizes, size)
        beside = np.flatnonzero(level & (gaps > -_OVERLAP * size) & (gaps < _FADED_GAP * size) & (left > left[index]))
        if not len(beside) or (other := int(beside[0])) in following.values():
            continue
        if not _SIZE_RATIOS[0] < sizes[other] / size < _SIZE_RATIOS[1]:
            continue
        x = (right[index] + left[other]) / 2
        below = (np.where(left > x, left_y, right_y) - right_y[index]) / size
        across = (left < x - _OVERHANG * size) & (right > x + _OVERHANG * size)
        crossing = [(np.interp(x, *pieces[i].spine.T) - right_y[index]) / size for i in np.flatnonzero(across)]
        clear_up = max([rows for rows in crossing if rows < 0], default=-_GUTTER_REACH)
        clear_down = min([rows for rows in crossing if rows > 0], default=_GUTTER_REACH)
        if gaps[other] > _WORD_GAP * size:  # in the midst of a paragraph, so wide a gap may hold very faint words
            spans = ((left < right[index]) & (right > left[other]))[across]
            around = np.array(crossing)[spans & (np.abs(crossing) < _PARAGRAPH_REACH)]
            if (around < 0).any() and (around > 0).any():
                following[index] = other
            continue
        in_reach = (below > max(clear_up, -_GUTTER_REACH)) & (below < min(clear_down, _GUTTER_REACH))
        in_channel = in_reach & (np.abs(below) > 1) & ~across
        flush = (np.abs(left - left[other]) < _FLUSH * size) | (np.abs(right - right[index]) < _FLUSH * size)
        if gaps[other] < _TOUCHING * size or np.count_nonzero(in_channel & flush) < _GUTTER_LINES:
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
    firm = [piece for piece in pieces if piece.length > _FIRM_LENGTH * size] or [pieces[int(np.argmax(lengths))]]
    points = np.concatenate([piece.spine for piece in firm])
    start, end = pieces[0].spine[0, 0], max(piece.spine[-1, 0] for piece in pieces)
    xs = np.linspace(start, end, 2 + min(int((end - start) / (4 * size)), 60))
    return TextLine(np.stack([xs, np.interp(xs, *points[np.argsort(points[:, 0])].T)], axis=1), size)
