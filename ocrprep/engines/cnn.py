"""Our own recogniser: a CNN that slides along a line."""

import unicodedata
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np

from ocrprep.arrays import Array, Gray
from ocrprep.engines.decoding import Characters, likeliest, probabilities
from ocrprep.layout.ink import looks_inverted, strip_ink
from ocrprep.layout.reading import Reading, ReadWord
from ocrprep.layout.textline import FRAME, StripShape, TextLine
from ocrprep.modelfolder import open_model
from ocrprep.runtime import on_threads, open_session


class Recogniser:
    def __init__(self, model: str | Path | None = None, device: str = "auto") -> None:
        folder = open_model(model, "recogniser")
        self.alphabet: str = folder.description["alphabet"]
        self.shape = StripShape(**folder.description["strip"])
        self._session = open_session(folder.graph, device, threads=1)  # lines, not layers, are spread over the cores

    def read(self, gray: Gray, lines: Sequence[TextLine]) -> list[Reading]:
        return on_threads(partial(self._read_line, gray), lines)

    def is_backwards(self, gray: Gray, lines: Sequence[TextLine]) -> bool:
        longest = sorted(lines, key=lambda line: -line.length / line.size)[: max(6, len(lines) // 2)]
        sample = [line.part(0, min(line.length, 20 * line.size)) for line in longest[:: len(longest) // 6 or 1][:6]]
        forwards = self._doubt(gray, sample)
        return forwards > 0.03 and self._doubt(gray, [line.reversed() for line in sample]) < 0.7 * forwards - 0.01

    def _doubt(self, gray: Gray, lines: Sequence[TextLine]) -> float:
        readings = on_threads(partial(self._glance, gray), lines)
        return float(np.mean([1 - reading.confidence for reading in readings])) if lines else 0.0

    def run(self, ink: Array, output: str = "output") -> Array:
        """A row for each frame of a strip: scores for the blank and each character, or the `features` behind them."""
        ink = np.pad(ink, [(0, 0), (0, -ink.shape[1] % FRAME)])
        return self._session.run([output], {"input": ink[None, :, :, None]})[0][0, 0]

    def _read_line(self, gray: Gray, line: TextLine) -> Reading:
        return self._glance(gray, line)

    def _glance(self, gray: Gray, line: TextLine) -> Reading:
        strip = line.cut(gray, self.shape)
        inks = [strip_ink(shade, self.shape) for shade in (strip, 255 - strip)[: 1 + looks_inverted(strip, self.shape)]]
        readings = [self._words(line, ink, likeliest(probabilities(self.run(ink)))) for ink in inks]
        return max(readings, key=lambda reading: reading.confidence**3 * len(reading.text))

    def _words(self, line: TextLine, ink: Array, characters: Characters) -> Reading:
        shape = self.shape
        text = "".join(self.alphabet[code - 1] for code in characters.codes)
        columns = (characters.frames + 0.5) * FRAME
        inked = np.flatnonzero(ink[round(shape.middle - 0.6 * shape.body) : -len(ink) // 4].max(axis=0) > 0.45)
        words, first = [], 0
        for word in text.split(" "):
            end = first + len(word)
            if word:
                lowest = max(columns[first - 1] if first else 0, columns[first] - 1.1 * shape.body)
                highest = min(columns[end] if end < len(text) else ink.shape[1], columns[end - 1] + 1.3 * shape.body)
                own = inked[np.searchsorted(inked, lowest) : np.searchsorted(inked, highest)]
                extent = [own[0], own[-1] + 1] if len(own) else [lowest, highest]
                chance = float(characters.chances[max(first - 1, 0) : end + 1].prod())
                words.append(ReadWord(unicodedata.normalize("NFC", word), *line.along(np.array(extent), shape), chance))
            first = end + 1
        return Reading(line, words)
