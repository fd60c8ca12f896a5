"""Placing decoded words along their line, and choosing between two readings of them."""

import unicodedata
from itertools import pairwise

import numpy as np

from ocrprep.arrays import Array
from ocrprep.engines.decoding import Decoded
from ocrprep.lines.reading import ReadWord
from ocrprep.lines.textline import FRAME, StripShape, TextLine

DOUBTFUL = 0.7  # a word with less confidence is read again


def placed(words: list[Decoded], line: TextLine, ink: Array, shape: StripShape) -> list[ReadWord]:
    """Each word from where its ink begins to where it ends."""
    depths = ink[round(shape.middle - 0.6 * shape.body) : -len(ink) // 4].max(axis=0)
    inkiness = np.convolve(np.clip(depths, 0, 0.6), [1, 2, 3, 4, 3, 2, 1], "same")
    between = (((word.last + 1) * FRAME, (after.first + 1) * FRAME) for word, after in pairwise(words))
    gaps = [start + int(inkiness[start : max(end, start + 1)].argmin()) for start, end in between]
    bounds = pairwise([shape.margin / 2, *gaps, ink.shape[1] - shape.margin / 2])
    found = []
    for word, (lowest, highest) in zip(words, bounds, strict=False):
        first, last = word.first * FRAME, word.last * FRAME
        left = int(min(max(lowest, first - 0.9 * shape.body), first))
        right = int(max(min(highest, last + 1.4 * shape.body), last + FRAME))
        own = depths[left : right + 1]
        inked = left + np.flatnonzero(own >= min(0.45, 0.45 * own.max(), own.max()))  # a faded word has its own depth
        start, end = line.along(np.array([min(inked[0], first + FRAME), max(inked[-1] + 1, last)]), shape).tolist()
        found.append(ReadWord(unicodedata.normalize("NFC", word.text), start, end, word.probability))
    return found


def surer(words: list[ReadWord], again: list[ReadWord]) -> list[ReadWord]:
    """For each stretch of the line that both readings part from the rest, the one with more confidence."""
    stretches: list[tuple[list[ReadWord], list[ReadWord]]] = []
    reached = -np.inf
    for word, side in sorted([(w, 0) for w in words] + [(w, 1) for w in again], key=lambda item: item[0].start):
        inset = min(0.3 * (word.end - word.start), 2)
        if word.start + inset >= reached:
            stretches.append(([], []))
        stretches[-1][side].append(word)
        reached = max(reached, word.end - inset)

    def sureness(stretch: list[ReadWord]) -> float:
        return min((word.confidence for word in stretch), default=0)

    return [
        w for one, other in stretches for w in (other if 0 < sureness(one) < min(DOUBTFUL, sureness(other)) else one)
    ]
