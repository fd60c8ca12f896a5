"""From the network's scores for each frame to characters."""

from typing import NamedTuple

import numpy as np

from ocrprep.arrays import Array


class Characters(NamedTuple):
    codes: Array  # places in the alphabet, from 1
    frames: Array
    chances: Array


def probabilities(scores: Array) -> Array:
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


def likeliest(chances: Array) -> Characters:
    """The likeliest class of each frame, without repeats and blanks."""
    classes = chances.argmax(axis=1)
    starts = np.flatnonzero(np.diff(classes, prepend=-1))
    peaks = np.maximum.reduceat(chances[np.arange(len(classes)), classes], starts)
    kept = classes[starts] > 0
    return Characters(classes[starts][kept], starts[kept], peaks[kept])


def best_path(scores: Array, alphabet: str) -> str:
    return " ".join("".join(alphabet[code - 1] for code in likeliest(scores).codes).split())
