"""Our own recogniser: a CNN that slides along a line."""

import unicodedata
from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np

from ocrprep.arrays import Array, Gray
from ocrprep.engines.decoding import Decoder, probabilities
from ocrprep.engines.language import shipped_language
from ocrprep.layout.ink import looks_inverted, strip_ink
from ocrprep.layout.reading import Reading, ReadWord
from ocrprep.layout.textline import FRAME, StripShape, TextLine, whole_frames
from ocrprep.modelfolder import open_model
from ocrprep.runtime import on_threads, open_session


class Recogniser:
    def __init__(self, model: str | Path | None = None, device: str = "auto") -> None:
        folder = open_model(model, "recogniser")
        self.alphabet: str = folder.description["alphabet"]
        self.shape = StripShape(**folder.description["strip"])
        self._decoder = Decoder(self.alphabet, shipped_language())
        self._session = open_session(folder.graph, device, threads=1)  # lines, not layers, are spread over the cores

    def read(self, gray: Gray, lines: Sequence[TextLine]) -> list[Reading]:
        return on_threads(partial(self._read_line, gray), lines)

    def is_backwards(self, gray: Gray, lines: Sequence[TextLine]) -> bool:
        longest = sorted(lines, key=lambda line: -line.length / line.size)[: max(6, len(lines) // 2)]
        sample = [line.part(0, min(line.length, 20 * line.size)) for line in longest[:: len(longest) // 6 or 1][:6]]
        forwards = self._doubt(gray, sample)
        return forwards > 0.03 and self._doubt(gray, [line.reversed() for line in sample]) < 0.7 * forwards - 0.01

    def _doubt(self, gray: Gray, lines: Sequence[TextLine]) -> float:
        clarities = on_threads(lambda line: _clarity(self._look(gray, line)[1]), lines)
        return 1 - float(np.mean(clarities)) if lines else 0.0

    def run(self, ink: Array, output: str = "output") -> Array:
        """A row for each frame of a strip: scores for the blank and each character, or the `features` behind them."""
        return self._session.run([output], {"input": whole_frames(ink)[None, :, :, None]})[0][0, 0]

    def _read_line(self, gray: Gray, line: TextLine) -> Reading:
        ink, chances = self._look(gray, line)
        shape, clarity = self.shape, _clarity(chances)
        words = self._decoder.trusting(min(0.5, 0.25 + 1 - clarity)).words(chances)
        inked = np.flatnonzero(ink[round(shape.middle - 0.6 * shape.body) : -len(ink) // 4].max(axis=0) > 0.45)
        gaps = [(word.last + after.first + 1) * FRAME / 2 for word, after in pairwise(words)]
        placed = []
        for word, (lowest, highest) in zip(
            words, pairwise([shape.margin / 2, *gaps, ink.shape[1] - shape.margin / 2]), strict=False
        ):
            lowest = max(lowest, word.first * FRAME - 0.9 * shape.body)
            highest = min(highest, word.last * FRAME + 1.4 * shape.body)
            lowest, highest = min(lowest, word.first * FRAME), max(highest, (word.last + 1) * FRAME)
            own = inked[np.searchsorted(inked, lowest) : np.searchsorted(inked, highest)]
            start, end = line.along(np.array([own[0], own[-1] + 1] if len(own) else [lowest, highest]), shape).tolist()
            placed.append(ReadWord(unicodedata.normalize("NFC", word.text), start, end, word.chance))
        return Reading(line, placed, clarity)

    def _look(self, gray: Gray, line: TextLine) -> tuple[Array, Array]:
        """A line's ink and each frame's chances. A line that may be white on black is tried both ways."""
        strip = line.cut(gray, self.shape)
        inks = [strip_ink(shade, self.shape) for shade in (strip, 255 - strip)[: 1 + looks_inverted(strip, self.shape)]]
        looks = [(ink, probabilities(self.run(ink))) for ink in inks]
        return looks[0] if len(looks) == 1 else max(looks, key=lambda look: _yield(look[1]))


def _peaks(chances: Array) -> Array:
    """The chance of each character on the likeliest path."""
    classes = chances.argmax(axis=1)
    starts = np.flatnonzero(np.diff(classes, prepend=-1))
    return np.maximum.reduceat(chances[np.arange(len(classes)), classes], starts)[classes[starts] > 0]


def _clarity(chances: Array) -> float:
    peaks = _peaks(chances)
    return float(peaks.mean()) if len(peaks) else 0.0


def _yield(chances: Array) -> float:
    """About how many characters were read for sure."""
    return float((_peaks(chances) ** 4).sum())
