"""Giving each line its share of a transcription that was made for a whole page or region."""

import re
from collections.abc import Sequence

import numpy as np
from rapidfuzz.distance import Levenshtein

from ocrprep.alphabet import label

_MOST_ERROR = 0.6  # a line whose reading is further than this from its share is not trusted


def aligned(readings: Sequence[str], transcription: str) -> list[str | None]:
    """The words of the transcription that each reading stands for, or None where that is not clear."""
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
        shares.append(share if share and fits and abs(len(share) - len(reading)) <= 2 + 0.25 * len(share) else None)
        start += len(reading) + 1
    return shares


def _cuts(truth: str, near: int, hyphenated: bool) -> list[int]:
    """Where a line could begin or end: at the transcription's own line break if one is close, else between words."""
    breaks, spaces = (
        [mark.start() for mark in re.finditer(pattern, truth) if abs(mark.start() - near) <= 8]
        for pattern in (r"\n", r"^|$|\s")
    )
    return breaks or ([near] if hyphenated else spaces)
