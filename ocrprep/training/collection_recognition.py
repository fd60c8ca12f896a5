"""Teaching the recogniser a collection, while it rehearses what it knew."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from ocrprep.engines.language import OWN_SHARE, SYMBOLS, LanguageModel
from ocrprep.lines.textline import StripShape
from ocrprep.runtime.model_folder import ModelFolder, open_model
from ocrprep.synthesis.lines import LineMaker, LineSample
from ocrprep.synthesis.texts import Texts
from ocrprep.synthesis.typesetting import Styles
from ocrprep.training.holdout import spread
from ocrprep.training.language import best_share, write_n_grams
from ocrprep.training.recognition import Recognition, Supply, classes_of
from ocrprep.training.rehearsal import rehearsal_lines

_TINY = {"widths": [16, 24, 32], "features": 96, "reaches": [1]}
_REHEARSED = 0.3  # of the samples
_RAREST = 20_000  # a character that occurs less often than once in so many is not added


class CollectionRecognition(Recognition):
    def __init__(
        self,
        training: Sequence[LineSample],
        held_out: Sequence[LineSample],
        styles: Styles,
        texts: Texts,
        synthetic: float,
        base: ModelFolder | None,
        size: str,
        resumed: dict[str, Any] | None = None,
    ) -> None:
        """`resumed` describes the model in the checkpoint from which a run carries on."""
        known = (base or open_model(None, "recogniser")).description
        start, synthetic, maker = resumed or known, synthetic if training else 1, LineMaker(styles, texts)
        own, prose = "".join(sample.text for sample in training), texts.sample() if synthetic else ""
        alphabet = "".join(dict.fromkeys(start["alphabet"] + _new_classes(own, start) + _new_classes(prose, start)))
        self.added = _new_classes(own + prose, known) if resumed else alphabet[len(known["alphabet"]) :]
        description = {
            "kind": "recogniser",
            "alphabet": alphabet,
            "shapes": bool(start.get("shapes")),
            "strip": start.get("strip", asdict(StripShape())),
            "network": _TINY if size == "tiny" else start["network"],
        }
        supplies = [Supply(maker.make, synthetic, 1.0), Supply(lambda rng: rng.choice(training), 1 - synthetic, 0.7)]
        if base:
            rehearsed = rehearsal_lines()
            supplies.append(Supply(lambda rng: rng.choice(rehearsed), _REHEARSED / (1 - _REHEARSED), 0.6))
        self._training = training
        self._unseen = spread(held_out, 700) or [maker.make(random.Random(seed)) for seed in range(100)]
        columns = 24_576 if size == "standard" and not 0 < len(training) < 5000 else 4096
        super().__init__(description, supplies, {"": self._unseen}, None if resumed else base, columns, bool(base))

    def write_extras(self, folder: Path) -> None:
        if self._training:
            symbols = write_n_grams(" ".join(dict.fromkeys(sample.text for sample in self._training)), folder)
            share = best_share(LanguageModel(folder, symbols), " ".join(sample.text for sample in self._unseen))
            self.description |= {SYMBOLS: symbols, OWN_SHARE: share}


def _new_classes(text: str, description: dict[str, Any]) -> str:
    counts = Counter(classes_of(text, description))
    common = (shape for shape, count in counts.items() if count * _RAREST >= counts.total())
    return "".join(sorted(set(common) - set(description["alphabet"])))
