"""Running the recogniser's network on a strip. A clear line leaves it after the first blocks."""

from pathlib import Path

import numpy as np

from ocrprep.arrays import Array
from ocrprep.engines.decoding import softmax
from ocrprep.lines.textline import FRAME, whole_frames
from ocrprep.runtime.model_folder import DEEP_GRAPH, GRAPH
from ocrprep.runtime.sessions import open_session

_NARROWEST = 96  # columns; in training, paper follows every shorter line
_CLEAR = 0.15  # the most doubt that the first blocks may leave in any frame


class LineNetwork:
    def __init__(self, folder: Path, device: str) -> None:
        self._deep, self._device = folder / DEEP_GRAPH, device
        self._front = open_session(folder / GRAPH, device, threads=1)  # lines, not layers, are spread over the cores
        self._has_exit = any(output.name == "early" for output in self._front.get_outputs())

    def probabilities(self, ink: Array, may_exit: bool = True) -> Array:
        """A row for each frame, with the blank's probability and each class's."""
        if not (self._has_exit and may_exit):
            return softmax(self.run(ink, "output"))
        early, state = self._front.run(["early", "state"], _feed(ink))
        found = softmax(_rows(early, ink))
        return found if doubt(found) < _CLEAR else softmax(_rows(self._rest(state, "output"), ink))

    def run(self, ink: Array, output: str) -> Array:
        """A row for each frame from the whole network: its `output`, which is scores, or the `features` behind them."""
        (first,) = self._front.run(["state" if self._has_exit else output], _feed(ink))
        return _rows(self._rest(first, output) if self._has_exit else first, ink)

    def _rest(self, state: Array, output: str) -> Array:
        return open_session(self._deep, self._device, threads=1).run([output], {"state": state})[0]


def _feed(ink: Array) -> dict[str, Array]:
    ink = whole_frames(ink) if ink.shape[1] >= _NARROWEST else np.pad(ink, [(0, 0), (0, _NARROWEST - ink.shape[1])])
    return {"input": ink[None, :, :, None]}


def _rows(result: Array, ink: Array) -> Array:
    return result[0, 0, : ink.shape[1] // FRAME]


def doubt(probabilities: Array) -> float:
    """The most that any frame doubts whether a character is there or which, not counting where exactly it lies."""
    classes = probabilities[:, 1:].argmax(axis=1)
    own = probabilities[np.arange(len(classes)), classes + 1]
    same, present = classes[1:] == classes[:-1], own.copy()
    present[1:] += same * own[:-1]
    present[:-1] += same * own[1:]
    return float(np.maximum(np.minimum(own, 1 - present), 1 - probabilities[:, 0] - own).max(initial=0))
