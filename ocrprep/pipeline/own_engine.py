"""A caller's function as the engine."""

from collections.abc import Sequence

import numpy as np

from ocrprep.arrays import Gray
from ocrprep.engines import Engine
from ocrprep.errors import UsageError
from ocrprep.lines.ink import looks_inverted
from ocrprep.lines.reading import Reading, ReadWord
from ocrprep.lines.textline import StripShape, TextLine
from ocrprep.pipeline.settings import LineReader

_SHAPE = StripShape(height=56, body=24, middle=30, stretch=1, margin=14)


class OwnEngine:
    """The function gets each line straight, upright and dark on light. `compass` tells which way up that is."""

    def __init__(self, function: LineReader, compass: Engine) -> None:
        self._function, self._compass = function, compass

    def is_backwards(self, gray: Gray, lines: Sequence[TextLine]) -> bool:
        return self._compass.is_backwards(gray, lines)

    def read(self, gray: Gray, lines: Sequence[TextLine]) -> list[Reading]:
        return [self._read_line(gray, line) for line in lines]

    def _read_line(self, gray: Gray, line: TextLine) -> Reading:
        strip = line.cut(gray, _SHAPE)
        answer = self._function(255 - strip if looks_inverted(strip, _SHAPE) else strip)
        text, confidence = answer if isinstance(answer, tuple) and len(answer) == 2 else (answer, 1.0)
        if not isinstance(text, str) or not 0 <= confidence <= 1:
            raise UsageError(f"an engine gives a line's text, alone or with a confidence from 0 to 1, not {answer!r}")
        texts = text.split()
        pitch = line.length / max(1, len(" ".join(texts)))
        ends = (pitch * (np.cumsum([len(word) + 1 for word in texts]) - 1)).tolist()
        words = [
            ReadWord(word, end - pitch * len(word), end, float(confidence))
            for word, end in zip(texts, ends, strict=True)
        ]
        return Reading(line, words, 0.4 + 0.6 * confidence if words else 0.0)
