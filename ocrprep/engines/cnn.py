"""Our own recogniser: a CNN that slides along a line."""

import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np

from ocrprep.arrays import Array, Gray
from ocrprep.engines.decoding import Decoder, probabilities
from ocrprep.engines.language import language_of
from ocrprep.layout.ink import looks_inverted, looks_solid, strip_ink
from ocrprep.layout.reading import Reading, ReadWord
from ocrprep.layout.textline import FRAME, StripShape, TextLine, whole_frames
from ocrprep.modelfolder import open_model
from ocrprep.parallel import parallel_map
from ocrprep.runtime import open_session

_DOUBTFUL = 0.85


class Recogniser:
    def __init__(self, model: str | Path | None = None, device: str = "auto") -> None:
        folder = open_model(model, "recogniser")
        self.alphabet: str = folder.description["alphabet"]
        self.shape = StripShape(**folder.description["strip"])
        self._decoder = Decoder(self.alphabet, language_of(folder))
        self._session = open_session(folder.graph, device, threads=1)  # lines, not layers, are spread over the cores

    def read(self, gray: Gray, lines: Sequence[TextLine]) -> list[Reading]:
        return parallel_map(partial(self._read_line, gray), lines)

    def is_backwards(self, gray: Gray, lines: Sequence[TextLine]) -> bool:
        longest = sorted(lines, key=lambda line: -line.length / line.size)[: max(6, len(lines) // 2)]
        sample = [line.part(0, min(line.length, 20 * line.size)) for line in longest[:: len(longest) // 6 or 1][:6]]
        forwards = self._doubt(gray, sample)
        return forwards > 0.03 and self._doubt(gray, [line.reversed() for line in sample]) < 0.7 * forwards - 0.01

    def _doubt(self, gray: Gray, lines: Sequence[TextLine]) -> float:
        clarities = parallel_map(lambda line: _clarity(self._look(gray, line, self.shape)[1]), lines)
        return 1 - float(np.mean(clarities)) if lines else 0.0

    def run(self, ink: Array, output: str = "output") -> Array:
        """A row for each frame of a strip: scores for the blank and each character, or the `features` behind them."""
        return self._session.run([output], {"input": whole_frames(ink)[None, :, :, None]})[0][0, 0]

    def _read_line(self, gray: Gray, line: TextLine) -> Reading:
        """Read the line, and then its doubtful words once more, larger."""
        reading = self._reading(gray, line, self.shape)
        words = reading.words
        doubtful = [place for place, word in enumerate(words) if word.confidence < _DOUBTFUL]
        crowded = len(reading.text) * line.size > 1.7 * line.length  # condensed type leaves too few frames a letter
        if not doubtful or (reading.clarity < 0.85 and not crowded):  # on handwriting a second reading only loses
            return reading
        first, last = max(doubtful[0] - 1, 0), min(doubtful[-1] + 1, len(words) - 1)
        start, end = words[first].start if first else 0, words[last].end if last < len(words) - 1 else line.length
        larger = (
            replace(self.shape, stretch=1.45 * self.shape.stretch)
            if crowded
            else replace(self.shape, body=1.13 * self.shape.body)
        )
        closer = self._reading(gray, line.part(start, max(end, start + 1)), larger)
        again = [word._replace(start=word.start + start, end=word.end + start) for word in closer.words]
        return replace(reading, words=_surer(words, again))

    def _reading(self, gray: Gray, line: TextLine, shape: StripShape) -> Reading:
        ink, chances = self._look(gray, line, shape)
        clarity = _clarity(chances)
        words = self._decoder.trusting(min(0.5, 0.25 + 1 - clarity)).words(chances)
        depths = ink[round(shape.middle - 0.6 * shape.body) : -len(ink) // 4].max(axis=0)
        gaps = [(word.last + after.first + 1) * FRAME / 2 for word, after in pairwise(words)]
        placed = []
        for word, (lowest, highest) in zip(
            words, pairwise([shape.margin / 2, *gaps, ink.shape[1] - shape.margin / 2]), strict=False
        ):
            lowest = max(lowest, word.first * FRAME - 0.9 * shape.body)
            highest = min(highest, word.last * FRAME + 1.4 * shape.body)
            lowest, highest = min(lowest, word.first * FRAME), max(highest, (word.last + 1) * FRAME)
            own = depths[int(lowest) : int(highest) + 1]
            inked = np.flatnonzero(own >= min(0.45, 0.45 * own.max(), own.max())) + int(
                lowest
            )  # a faded word has its own depth
            extent = min(inked[0], (word.first + 1) * FRAME), max(inked[-1] + 1, word.last * FRAME)
            start, end = line.along(np.array(extent), shape).tolist()
            placed.append(ReadWord(unicodedata.normalize("NFC", word.text), start, end, word.chance))
        return Reading(line, placed, clarity)

    def _look(self, gray: Gray, line: TextLine, shape: StripShape) -> tuple[Array, Array]:
        """A line's ink and each frame's chances. A line that may be white on black is tried both ways."""
        strip = line.cut(gray, shape)
        in_doubt = looks_inverted(strip, shape) or looks_solid(strip, shape)
        inks = [strip_ink(shade, shape) for shade in (strip, 255 - strip)[: 1 + in_doubt]]
        for ink in inks if line.length < 1.6 * line.size else ():  # beside a drop capital stand other lines
            ink[:, : round(shape.margin) - 1] = ink[:, 1 - round(shape.margin) :] = 0
        looks = [(ink, probabilities(self.run(ink))) for ink in inks]
        return looks[0] if len(looks) == 1 else max(looks, key=lambda look: _yield(look[1]))


def _surer(words: list[ReadWord], again: list[ReadWord]) -> list[ReadWord]:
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
        w for one, other in stretches for w in (other if 0 < sureness(one) < min(_DOUBTFUL, sureness(other)) else one)
    ]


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
