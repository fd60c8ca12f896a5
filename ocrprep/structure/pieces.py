"""Readings as they lie on the upright page."""

from dataclasses import dataclass, replace

import numpy as np

from ocrprep.arrays import Array
from ocrprep.imaging.view import rotation, transformed
from ocrprep.lines.reading import Reading, ReadWord


@dataclass(eq=False)
class Piece:
    """A reading as it lies on the upright page."""

    reading: Reading
    spine: Array
    left: float
    right: float
    y: float
    size: float
    text: str

    @property
    def width(self) -> float:
        return self.right - self.left

    def y_at(self, x: float) -> float:
        return float(np.interp(x, *self.spine.T))

    def part(self, words: list[ReadWord], spans: Array) -> "Piece":
        """Some of its words, given with where each starts and ends."""
        xs, reading = np.linspace(spans[0, 0], spans[-1, 1], 5), replace(self.reading, words=words)
        ys = np.interp(xs, *self.spine.T)
        return Piece(reading, np.stack([xs, ys], axis=1), xs[0], xs[-1], ys.mean(), self.size, reading.text)


def upright_pieces(readings: list[Reading], angle: float) -> list[Piece]:
    spines = []
    for reading in readings:
        along = np.linspace(reading.words[0].start, reading.words[-1].end, 5)
        spines.append(transformed(reading.line.points(along), rotation(angle)))
    lean = tilt = 0.0
    if len(readings) >= 12:
        size = float(np.median([reading.line.size for reading in readings]))
        lean, tilt = _margin_lean(np.array(spines), size), _row_tilt(np.array(spines), size)
    pieces = []
    for reading, spine in zip(readings, spines, strict=True):
        spine -= spine[:, ::-1] * (lean, tilt)
        left, right = spine[:, 0].min(), spine[:, 0].max()
        pieces.append(Piece(reading, spine, left, right, spine[:, 1].mean(), reading.line.size, reading.text))
    return pieces


def _margin_lean(spines: Array, size: float) -> float:
    """The slope of the margins, which in a photograph or a warped scan need not be square to the lines."""
    return _best_slope(spines[:, 0, 0], spines[:, 0, 1], 0.08, 0.5 * size)


def _row_tilt(spines: Array, size: float) -> float:
    """What slope the rows still have: a table's short cells say little about it one by one, but much together."""
    long = np.ptp(spines[..., 0], axis=1) > 25 * size
    xs, ys = np.concatenate([spines[long].reshape(-1, 2), spines[~long, 2]]).T
    return _best_slope(ys, xs, 0.03, 0.4 * size)


def _best_slope(places: Array, along: Array, steepest: float, tolerance: float) -> float:
    """The slope at which most pairs of points lie in line, or 0 unless it is clearly better."""
    slopes = sorted(np.linspace(-steepest, steepest, 41), key=abs)
    scores = []
    for slope in slopes:
        offsets = np.sort(places - slope * along)
        pairs = (np.searchsorted(offsets, offsets + tolerance) - np.arange(len(offsets))).sum()
        scores.append(pairs * (1 - 0.05 * abs(slope) / steepest))
    return float(slopes[int(np.argmax(scores))]) if max(scores) > 1.18 * scores[0] else 0.0
