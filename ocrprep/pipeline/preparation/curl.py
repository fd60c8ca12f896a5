"""Straightening lines that bend, as they do towards a book's spine."""

import cv2
import numpy as np

from ocrprep.arrays import Array, Gray
from ocrprep.lines.textline import TextLine, usual_size

_ACROSS, _DOWN = 5, 2  # degrees of the polynomial that models the bend
_BAND = 1024


def uncurled(gray: Gray, lines: list[TextLine]) -> tuple[Gray, list[TextLine]]:
    """The level page with its columns of pixels slid up or down, if one smooth bend explains its lines' shapes."""
    long = [line for line in lines if np.ptp(line.spine[:, 0]) > 12 * line.size]
    if len(long) < 5 or max(gray.shape) > 32_000:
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
    if (
        np.quantile(np.abs(basis @ weights), 0.97) < 0.3 * usual_size(long)
        or (sag - basis @ weights).std() > 0.6 * sag.std()
    ):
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
