"""Straightening lines that bend, as they do towards a book's spine."""

import cv2
import numpy as np

from ocrprep.arrays import Array, Gray
from ocrprep.lines.textline import TextLine, usual_size

_ACROSS, _DOWN = 5, 2  # degrees of the polynomial that models the bend
_BAND = 1024
_LONG_LINE = 12  # sizes; a shorter line shows too little of a bend
_FEWEST_LONG_LINES = 5  # fewer cannot tell the page's bend from their own wobble
_LONGEST_SIDE = 32_000  # pixels; OpenCV's remap takes no image with a side of 32,767 or more
_LEAST_BEND = 0.3  # sizes, near the bend's greatest; a flatter page is not worth resampling
_MOST_UNEXPLAINED = 0.6  # of the sag's deviation; if the fit leaves more, the lines do not share one bend


def uncurled(gray: Gray, lines: list[TextLine]) -> tuple[Gray, list[TextLine]]:
    """The level page with its columns of pixels slid up or down, if one smooth bend explains its lines' shapes."""
    long = [line for line in lines if np.ptp(line.spine[:, 0]) > _LONG_LINE * line.size]
    if len(long) < _FEWEST_LONG_LINES or max(gray.shape) > _LONGEST_SIDE:
        return gray, lines
    spines = np.array([line.points(np.linspace(0, line.length, 16)) for line in long], float)
    low, high = spines.min(axis=(0, 1)), spines.max(axis=(0, 1))

    def terms(values: Array, axis: int) -> Array:
        spread = np.clip(2 * (values - low[axis]) / max(high[axis] - low[axis], 1) - 1, -1.03, 1.03)
        return np.polynomial.legendre.legvander(spread, (_ACROSS, _DOWN)[axis])[..., 1 - axis :]

    basis = (terms(spines[..., 0], 0)[..., :, None] * terms(spines[..., 1], 1)[..., None, :]).reshape(len(long), 16, -1)
    basis = (basis - basis.mean(axis=1, keepdims=True)).reshape(len(long) * 16, -1)
    sag = (spines[..., 1] - spines[..., 1].mean(axis=1, keepdims=True)).ravel()
    weights = np.linalg.solve(basis.T @ basis + 0.3 * np.eye(basis.shape[1]), basis.T @ sag)
    is_flat = np.quantile(np.abs(basis @ weights), 0.97) < _LEAST_BEND * usual_size(long)
    if is_flat or (sag - basis @ weights).std() > _MOST_UNEXPLAINED * sag.std():
        return gray, lines
    xs = np.arange(gray.shape[1], dtype=np.float32)
    by_column = terms(xs, 0) @ weights.reshape(_ACROSS, -1)

    def bend(points: Array) -> Array:
        return ((terms(points[:, 0], 0) @ weights.reshape(_ACROSS, -1)) * terms(points[:, 1], 1)).sum(axis=1)

    rim = int(np.abs(by_column).sum(axis=1).max())
    bands = []
    for top in range(-rim, len(gray) + rim, _BAND):
        ys = np.arange(top, min(top + _BAND, len(gray) + rim))
        rows = (ys[:, None] + terms(ys, 1) @ by_column.T).astype(np.float32)
        bands.append(cv2.remap(gray, np.tile(xs, (len(ys), 1)), rows, cv2.INTER_LINEAR, borderValue=[255]))
    straightened = [TextLine(line.spine + np.outer(rim - bend(line.spine), [0, 1]), line.size) for line in lines]
    return np.concatenate(bands), straightened
