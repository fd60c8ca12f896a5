"""Giving each line its share of a transcription that was made for a whole page or region."""

import re
from collections.abc import Sequence

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from ocrprep.text.folding import label

_MOST_ERROR = 0.6  # a line whose reading is further than this from its share is not trusted
_MOST_MATCH_ERROR = _MOST_ERROR - 0.1  # stricter where lines match in any order, as their place is then no evidence
# A share whose length is far from its reading's has gained or lost words, and would teach them wrongly.
_LENGTH_SLACK, _LENGTH_TOLERANCE = 2, 0.25  # characters, plus this part of the share's length
_LEAST_LENGTH_RATIO = 0.72  # of the shorter to the longer, in letters, where lines match in any order
_MOST_PIECES = 8  # neighbours in a row that may make one line; bounds the number of runs to compare
_CUT_REACH = 8  # characters by which a line's end may move from where it was aligned, to fall between words


def aligned(readings: Sequence[str], transcription: str) -> list[str | None]:
    """The words of the transcription that each reading stands for, or None where that is not clear.

    It needs the readings in the transcription's order, but not its line breaks.
    """
    truth = "\n".join(filter(None, map(label, transcription.splitlines())))
    found = "\n".join(readings)
    places = np.zeros(len(found) + 1, int)  # where each found character lies in the truth
    for step in Levenshtein.opcodes(found.lower(), truth.lower()[: len(truth)]):
        span = places[step.src_start : step.src_end + 1]
        span[:] = np.linspace(step.dest_start, step.dest_end, len(span))
    shares: list[str | None] = []
    start = 0
    for index, reading in enumerate(readings):
        near = [int(places[min(at, len(found))]) for at in (start, start + len(reading))]
        broken = [index > 0 and readings[index - 1].endswith("-"), reading.endswith("-")]
        candidates = (
            label(truth[first:last]) + "-" * (broken[1] and truth[last - 1 : last + 1].isalpha() and last < len(truth))
            for first in _cuts(truth, near[0], broken[0])
            for last in _cuts(truth, near[1], broken[1])
        )
        share = min(candidates, key=lambda text: Levenshtein.distance(reading, text), default="")
        fits = Levenshtein.normalized_distance(reading.lower(), share.lower()) < _MOST_ERROR
        is_as_long = abs(len(share) - len(reading)) <= _LENGTH_SLACK + _LENGTH_TOLERANCE * len(share)
        shares.append(share if share and fits and is_as_long else None)
        start += len(reading) + 1
    return shares


def matched(rows: Sequence[Sequence[str]], transcription: str) -> list[tuple[int, slice, str]]:
    """For each line of a transcription, the row and the run of its pieces that spell it, in whatever order they lie."""
    truths = list(filter(None, map(label, transcription.splitlines())))
    runs = [
        (place, slice(first, last))
        for place, row in enumerate(rows)
        for first in range(len(row))
        for last in range(first + 1, min(len(row), first + _MOST_PIECES) + 1)
    ]
    readings = [" ".join(rows[place][run]) for place, run in runs]
    errors = cdist(truths, readings, scorer=Levenshtein.normalized_distance, processor=_letters)
    matches = []
    taken: set[tuple[int, int]] = set()
    while errors.size and errors.min() < _MOST_MATCH_ERROR:
        truth, found = np.unravel_index(errors.argmin(), errors.shape)
        (place, run), lengths = runs[found], sorted(len(_letters(text)) for text in (truths[truth], readings[found]))
        pieces = {(place, piece) for piece in range(run.start, run.stop)}
        if not pieces & taken:
            taken |= pieces
            errors[truth] = 1
            if lengths[0] >= _LEAST_LENGTH_RATIO * lengths[1] > 0:
                matches.append((place, run, truths[truth]))
        errors[:, found] = 1
    return matches


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))


def _cuts(truth: str, near: int, hyphenated: bool) -> list[int]:
    """Where a line could begin or end: at the transcription's own line break if one is close, else between words."""
    breaks, spaces = (
        [mark.start() for mark in re.finditer(pattern, truth) if abs(mark.start() - near) <= _CUT_REACH]
        for pattern in (r"\n", r"^|$|\s")
    )
    return breaks or ([near] if hyphenated else spaces)
