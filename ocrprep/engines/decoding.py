"""From the network's scores for each frame to characters."""

import numpy as np

from ocrprep.arrays import Array


def best_path(scores: Array, alphabet: str) -> str:
    """The likeliest class of each frame, without repeats and blanks."""
    classes = scores.argmax(axis=1)
    kept = classes[(classes > 0) & (np.diff(classes, prepend=0) != 0)]
    return " ".join("".join(alphabet[code - 1] for code in kept).split())
