"""Readings as they lie on the upright page."""

from dataclasses import dataclass, replace

import numpy as np

from ocrprep.arrays import Array
from ocrprep.geometry.view import rotation, transformed
from ocrprep.layout.reading import Reading, ReadWord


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
    lean = (
        _margin_lean(np.array(spines), float(np.median([reading.line.size for reading in readings]))) if spines else 0
    )
    pieces = []
    for reading, spine in zip(readings, spines, strict=True):
        spine[:, 0] -= lean * spine[:, 1]
        left, right = spine[:, 0].min(), spine[:, 0].max()
        pieces.append(Piece(reading, spine, left, right, spine[:, 1].mean(), reading.line.size, reading.text))
    return pieces


def _margin_lean(spines: Array, size: float) -> float:
    """The slope of the margins, which in a photograph or a warped scan need not be square to the lines."""
    if len(spines) < 12:
        return 0.0
    leans = sorted(np.linspace(-0.08, 0.08, 41), key=abs)
    scores = []
    for lean in leans:
        starts = np.sort(spines[:, 0, 0] - lean * spines[:, 0, 1])
        scores.append((np.searchsorted(starts, starts + 0.5 * size) - np.arange(len(starts))).sum())
    return float(leans[int(np.argmax(scores))]) if max(scores) > 1.2 * scores[0] else 0.0


def parted_at_margins(pieces: list[Piece]) -> list[Piece]:
    """Cut a line that runs on into a marginal note or the next column, where the lines around it end flush."""
    edges = np.array([(piece.left, piece.right) for piece in pieces]).reshape(-1, 2)
    ys = np.array([piece.y for piece in pieces])
    parted = []
    for piece in pieces:
        words, size = piece.reading.words, piece.size
        scale = piece.width / max(words[-1].end - words[0].start, 1)
        spans = piece.left + (np.array([(word.start, word.end) for word in words]) - words[0].start) * scale
        around = (np.abs(ys - piece.y) < 13 * size) & (np.diff(edges)[:, 0] > 15 * size)
        for kept, overrun in ((0, 1), (1, 0)):
            same = around & (np.abs(edges[:, kept] - spans[-kept, kept]) < 3.5 * size)
            shorter = same & (np.diff(edges)[:, 0] < piece.width - 3 * size)
            flush = np.abs(edges[shorter, overrun] - (spans[:-1, 1] if overrun else spans[1:, 0])[:, None]) < 0.6 * size
            below = ys[shorter] > piece.y
            votes = flush.sum(axis=1) * (flush & below).any(axis=1) * (flush & ~below).any(axis=1)
            if votes.max(initial=0) >= max(4, 0.45 * (same.sum() - 1)):
                cut = int(votes.argmax()) + 1
                parted += [piece.part(words[:cut], spans[:cut]), piece.part(words[cut:], spans[cut:])]
                break
        else:
            parted.append(piece)
    return parted
