"""Our own recogniser: a CNN that slides along a line."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from ocrprep.arrays import Array, Gray
from ocrprep.engines.decoding import Decoder, probabilities
from ocrprep.engines.language import language_of
from ocrprep.engines.words import DOUBTFUL, placed, surer
from ocrprep.layout.ink import looks_condensed, looks_inverted, looks_solid, strip_ink
from ocrprep.layout.reading import Reading
from ocrprep.layout.textline import FRAME, StripShape, TextLine, usual_size, whole_frames
from ocrprep.modelfolder import open_model
from ocrprep.parallel import parallel_map
from ocrprep.runtime import open_session

_HARD = 0.96  # a line with less clarity, such as handwriting, is doubtful throughout
_HEIGHTS = (0.86, 1.15)  # at which a hard line is read again
_NARROWEST = 96  # columns; in training, paper follows every shorter line
_LONE = 1.6  # a line no longer than this many sizes is one character, or two
_TRUST = (0.38, 0.7)  # the language model's say on a clear line, and at most


@dataclass(frozen=True)
class _Look:
    """A line's ink in one shape, and each frame's chances."""

    line: TextLine
    shape: StripShape
    ink: Array
    chances: Array
    inverted: bool

    @cached_property
    def _peaks(self) -> Array:
        """The chance of each character on the likeliest path."""
        classes = self.chances.argmax(axis=1)
        starts = np.flatnonzero(np.diff(classes, prepend=-1))
        return np.maximum.reduceat(self.chances[np.arange(len(classes)), classes], starts)[classes[starts] > 0]

    @property
    def clarity(self) -> float:
        return float(self._peaks.mean()) if len(self._peaks) else 0.0

    @property
    def is_crowded(self) -> bool:
        """Condensed type leaves too few frames for each letter."""
        return len(self._peaks) * self.line.size > 1.7 * self.line.length or looks_condensed(self.ink, self.shape)

    @property
    def sure_characters(self) -> float:
        return float((self._peaks**4).sum())


class Recogniser:
    """A `hasty` one takes no second look at doubtful text, which is enough to tell where the text is."""

    def __init__(self, model: str | Path | None = None, device: str = "auto", hasty: bool = False) -> None:
        folder, self._hasty = open_model(model, "recogniser"), hasty
        self.alphabet: str = folder.description["alphabet"]
        self.shape = StripShape(**folder.description["strip"])
        self._decoder = Decoder(self.alphabet, language_of(folder))
        self._session = open_session(folder.graph, device, threads=1)  # lines, not layers, are spread over the cores
        # With no letter beside it, a ring is more likely a zero, and a stroke a one.
        self._lone_prior = np.array([1, *(0.1 if character in "oOl" else 1 for character in self.alphabet)], np.float32)

    def read(self, gray: Gray, lines: Sequence[TextLine]) -> list[Reading]:
        large = 1.5 * usual_size(lines) if lines else 0
        return parallel_map(lambda line: self._read_line(gray, line, line.size > large), lines)

    def is_backwards(self, gray: Gray, lines: Sequence[TextLine]) -> bool:
        longest = sorted(lines, key=lambda line: -line.length / line.size)[: max(6, len(lines) // 2)]
        sample = [line.part(0, min(line.length, 20 * line.size)) for line in longest[:: len(longest) // 6 or 1][:6]]
        forwards = self._doubt(gray, sample)
        return forwards > 0.03 and self._doubt(gray, [line.reversed() for line in sample]) < 0.7 * forwards - 0.01

    def _doubt(self, gray: Gray, lines: Sequence[TextLine]) -> float:
        clarities = parallel_map(lambda line: self._first_look(gray, line).clarity, lines)
        return 1 - float(np.mean(clarities)) if lines else 0.0

    def run(self, ink: Array, output: str = "output") -> Array:
        """A row for each frame of a strip: scores for the blank and each character, or the `features` behind them."""
        frames = ink.shape[1] // FRAME
        ink = (
            whole_frames(ink) if frames * FRAME >= _NARROWEST else np.pad(ink, [(0, 0), (0, _NARROWEST - ink.shape[1])])
        )
        return self._session.run([output], {"input": ink[None, :, :, None]})[0][0, 0, :frames]

    def _read_line(self, gray: Gray, line: TextLine, large: bool) -> Reading:
        look = self._first_look(gray, line, drop_capital=large and line.length < _LONE * line.size)
        if look.clarity < 0.98 and look.is_crowded:
            wider = self._look(gray, line, replace(self.shape, stretch=1.5 * self.shape.stretch), look.inverted)
            look = max(look, wider, key=lambda look: look.sure_characters)
        if self._hasty or line.length < _LONE * line.size:
            return self._reading(look, trust=0)
        if 0.4 < look.clarity < _HARD:
            return self._reading(self._averaged(gray, look), clarity=look.clarity)
        return self._with_closer_look(gray, look)

    def _averaged(self, gray: Gray, look: _Look) -> _Look:
        """The mean of looks at other heights, whose frames stay in the same places."""
        shapes = (replace(look.shape, body=by * look.shape.body, stretch=look.shape.stretch / by) for by in _HEIGHTS)
        views = [look.chances, *(self._look(gray, look.line, shape, look.inverted).chances for shape in shapes)]
        frames = min(map(len, views))
        return replace(look, chances=np.mean([view[:frames] for view in views], axis=0))

    def _with_closer_look(self, gray: Gray, look: _Look) -> Reading:
        """The reading, with its doubtful words read once more, larger."""
        reading, line = self._reading(look), look.line
        words = reading.words
        doubtful = [place for place, word in enumerate(words) if word.confidence < DOUBTFUL]
        if not doubtful or look.clarity < _HARD:
            return reading
        first, last = max(doubtful[0] - 1, 0), min(doubtful[-1] + 1, len(words) - 1)
        start, end = words[first].start if first else 0, words[last].end if last < len(words) - 1 else line.length
        larger = replace(look.shape, body=1.13 * look.shape.body)
        closer = self._reading(self._look(gray, line.part(start, max(end, start + 1)), larger, look.inverted))
        again = [word._replace(start=word.start + start, end=word.end + start) for word in closer.words]
        return replace(reading, words=surer(words, again))

    def _reading(self, look: _Look, trust: float | None = None, clarity: float | None = None) -> Reading:
        clarity = clarity or look.clarity
        decoder = self._decoder.trusting(min(_TRUST[0] + 1 - clarity, _TRUST[1]) if trust is None else trust)
        return Reading(look.line, placed(decoder.words(look.chances), look.line, look.ink, look.shape), clarity)

    def _first_look(self, gray: Gray, line: TextLine, drop_capital: bool = False) -> _Look:
        """A line that may be white on black is tried both ways."""
        strip = line.cut(gray, self.shape)
        in_doubt = looks_inverted(strip, self.shape) or looks_solid(strip, self.shape)
        looks = [self._seen(strip, line, self.shape, way, drop_capital) for way in (False, True)[: 1 + in_doubt]]
        return max(looks, key=lambda look: look.sure_characters)

    def _look(self, gray: Gray, line: TextLine, shape: StripShape, inverted: bool) -> _Look:
        return self._seen(line.cut(gray, shape), line, shape, inverted)

    def _seen(
        self, strip: Gray, line: TextLine, shape: StripShape, inverted: bool, drop_capital: bool = False
    ) -> _Look:
        ink = strip_ink(255 - strip if inverted else strip, shape)
        if drop_capital:  # other lines stand close beside it
            ink[:, : round(shape.margin) - 1] = ink[:, 1 - round(shape.margin) :] = 0
        scores = self.run(ink)
        if line.length < _LONE * line.size and not drop_capital:
            scores += np.log(self._lone_prior)
        return _Look(line, shape, ink, probabilities(scores), inverted)
