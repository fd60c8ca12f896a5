"""Training the recogniser."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import keras
import numpy as np
from rapidfuzz.distance import Levenshtein

from ocrprep.alphabet import ALPHABET
from ocrprep.arrays import Array
from ocrprep.engines.decoding import best_path
from ocrprep.engines.language import OWN_SHARE
from ocrprep.layout.ink import strip_ink
from ocrprep.layout.textline import StripShape, whole_frames
from ocrprep.modelfolder import ModelFolder
from ocrprep.synthesis.lines import LineMaker, LineSample
from ocrprep.training.ctc import ctc_loss
from ocrprep.training.holdout import spread
from ocrprep.training.language import best_share, write_n_grams
from ocrprep.training.line_batches import augmented, line_batches
from ocrprep.training.loop import Batch, Predict, Task
from ocrprep.training.networks import line_reader
from ocrprep.training.report import write_report

SIZES: dict[str, dict[str, Any]] = {
    "tiny": {"widths": [16, 24, 32], "features": 96, "reaches": [1]},
    "standard": {"widths": [32, 64, 96], "features": 256, "reaches": [1, 0, 1, 4, 1, 0, 1, 7, 1, 0, 1], "depth": 2},
}


class Recognition(Task):
    measure = "character error"

    def __init__(
        self,
        training: Sequence[LineSample],
        held_out: Sequence[LineSample],
        maker: LineMaker,
        synthetic: float,
        base: ModelFolder | None,
        size: str,
    ) -> None:
        self._base, self._maker, self._synthetic = base, maker, synthetic if training else 1
        start: dict[str, Any] = base.description if base else {"alphabet": ALPHABET, "strip": asdict(StripShape())}
        self.alphabet = _extended(start["alphabet"], training)
        self.added = self.alphabet[len(start["alphabet"]) :]
        self.description: dict[str, Any] = {
            "kind": "recogniser",
            "alphabet": self.alphabet,
            "strip": start["strip"],
            "network": start.get("network", SIZES[size]),
        }
        self._shape = StripShape(**start["strip"])
        self._training = training
        self._columns = 24_576 if size == "standard" and not 0 < len(training) < 5000 else 4096
        self.held_out = spread(held_out, 700)
        self._held_out_ink = [
            whole_frames(strip_ink(s.line.cut(s.image, self._shape), self._shape)) for s in self.held_out
        ]

    def network(self) -> keras.Model:
        network = self._reader(self.alphabet)
        if self._base:
            base = self._base.loaded_into(self._reader(self._base.description["alphabet"]))
            *hidden, kernel, bias = base.get_weights()
            # A new character starts as the mean of the others, and so is never the likeliest.
            extra = (0, len(self.added))
            network.set_weights([*hidden, np.pad(kernel, [(0, 0)] * 3 + [extra], "mean"), np.pad(bias, extra, "mean")])
        return network

    def _reader(self, alphabet: str) -> keras.Model:
        return line_reader(len(alphabet) + 1, self._shape.height, **self.description["network"])

    def loss(self, targets: Any, outputs: Any) -> Any:
        return ctc_loss(targets, outputs)

    def batches(self, rng: random.Random) -> Iterator[Batch]:
        known = set(self.alphabet)

        def draw() -> tuple[Array, str]:
            synthetic = rng.random() < self._synthetic
            sample = self._maker.make(rng) if synthetic else rng.choice(self._training)
            if rng.random() < 0.012 and len(sample.text) > 12:  # show-through alone
                return augmented(sample, self._shape, rng, severity=1.5)[:, :250][:, ::-1], ""
            if not known.issuperset(sample.text):
                return draw()
            return augmented(sample, self._shape, rng, severity=1.0 if synthetic else 0.7), sample.text

        return line_batches(draw, self.alphabet, self._columns, rng)

    def readings(self, predict: Predict) -> list[str]:
        """The held-out lines as the network reads them."""
        return [best_path(predict(ink[None, :, :, None])[0, 0], self.alphabet) for ink in self._held_out_ink]

    def error(self, predict: Predict) -> float:
        truths = [sample.text for sample in self.held_out]
        return 100 * sum(map(Levenshtein.distance, truths, self.readings(predict))) / sum(map(len, truths))

    def write_extras(self, folder: Path) -> None:
        if self._training:
            write_n_grams(" ".join(dict.fromkeys(sample.text for sample in self._training)), folder)
            self.description[OWN_SHARE] = best_share(folder, " ".join(sample.text for sample in self.held_out))

    def report(self, predict: Predict, summary: str, folder: Path) -> None:
        write_report([sample.text for sample in self.held_out], self.readings(predict), summary, folder)


def _extended(alphabet: str, samples: Sequence[LineSample]) -> str:
    """The alphabet with the samples' other characters, unless they are rarer than 1 in 20,000."""
    counts = Counter(character for sample in samples for character in sample.text)
    return alphabet + "".join(
        sorted(c for c, n in counts.items() if c not in alphabet and n * 20_000 >= counts.total())
    )
