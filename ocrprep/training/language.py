"""Counting the character n-gram model from plain text: python -m ocrprep.training.language FOLDER TEXT..."""

import json
import random
import sys
from collections.abc import Iterable
from itertools import accumulate
from pathlib import Path

import numpy as np

from ocrprep.alphabet import label
from ocrprep.arrays import Array
from ocrprep.engines.language import COSTS, KEYS, MIXER, ORDER, STEP, LanguageModel, extended, shipped_language, symbol
from ocrprep.groundtruth.text import read_text
from ocrprep.modelfolder import DESCRIPTION, FORMAT_VERSION
from ocrprep.synthesis.texts import Texts

_FEWEST = (1, 1, 1, 1, 2, 3, 4)  # how often an n-gram of each length must occur to be kept
_SHARES = (0.03, 0.1, 0.2, 0.35, 0.5, 0.7, 0.9)


def write_language_model(texts: Iterable[str], folder: Path) -> None:
    text, rng = label(" ".join(texts)), random.Random(0)
    figures = Texts([text])  # novels have few numbers, and would make them seem unlikely
    text += " " + " ".join(figures.business(rng, 60) for _ in range(len(text) // 1500))
    folder.mkdir(parents=True, exist_ok=True)
    write_n_grams(text, folder)
    description = {"kind": "language", "order": ORDER, "format_version": FORMAT_VERSION}
    (folder / DESCRIPTION).write_text(json.dumps(description, indent=1) + "\n", encoding="utf-8")


def write_n_grams(text: str, folder: Path) -> None:
    """Interpolated Kneser-Ney smoothing, with discounts that grow with the count. A long text's n-grams are pruned."""
    fewest = _FEWEST if len(text) > 300_000 else (1,) * ORDER
    tables = _counted(f" {text} ".ljust(ORDER))
    grams, chances = [np.zeros(1, np.uint64)], [np.array([1 / 256])]
    fallbacks: list[Array] = []
    for length, (seen, counts) in enumerate(tables, 1):
        common = counts >= fewest[length - 1]
        if length < ORDER:  # a longer n-gram counts once towards its ending, or in full if it is pruned
            longer, often = tables[length]
            votes = np.where(often >= fewest[length], 1, often)
            counts = np.bincount(np.searchsorted(seen, _ending(longer, length)), votes, len(seen)).clip(min=1)
        contexts = np.searchsorted(grams[-1], seen >> np.uint64(8)).clip(max=len(grams[-1]) - 1)
        known = grams[-1][contexts] == seen >> np.uint64(8)
        totals = np.bincount(contexts[known], counts[known], len(grams[-1])).clip(min=1)
        seen, contexts, counts = (values[known & common] for values in (seen, contexts, counts))
        own = (counts - np.minimum(0.8 * counts**0.6, 3)) / totals[contexts]
        fallbacks.append(1 - np.bincount(contexts, own, len(totals)))
        chances.append(
            own + fallbacks[-1][contexts] * chances[-1][np.searchsorted(grams[-1], _ending(seen, length - 1))]
        )
        grams.append(seen)
    fallbacks.append(np.ones(len(grams[-1])))
    keys, first = np.unique(np.concatenate(grams[1:]) * np.uint64(MIXER) >> np.uint64(32), return_index=True)
    costs = -np.log([np.concatenate(values[1:])[first] for values in (chances, fallbacks)]) / STEP
    np.save(folder / KEYS, keys.astype(np.uint32))
    np.save(folder / COSTS, costs.round().clip(0, 255).astype(np.uint8))


def _counted(text: str) -> list[tuple[Array, Array]]:
    """For each length, the sorted n-grams as numbers, and their counts."""
    symbols = np.frombuffer(text.translate({ord(c): symbol(c) for c in set(text)}).encode("latin-1"), np.uint8)
    running, tables = np.zeros(len(symbols) + 1, np.uint64), []
    for start in range(ORDER):
        running = running[:-1] << np.uint64(8) | symbols[start:]
        tables.append(np.unique(running, return_counts=True))
    return tables


def _ending(grams: Array, length: int) -> Array:
    return grams & np.uint64((1 << 8 * length) - 1)


def best_share(folder: Path, unseen: str) -> float:
    """The say beside the shipped n-grams at which those in the folder best predict a text that they have not seen."""
    symbols = [symbol(character) for character in f" {unseen[:20_000]}"]
    steps = list(zip(accumulate(symbols[:-1], extended), symbols[1:], strict=True))
    own, general = (
        np.exp([-model.cost(*step) for step in steps]) for model in (LanguageModel(folder), shipped_language())
    )
    return max(_SHARES, key=lambda share: np.log(share * own + (1 - share) * general).sum())


if __name__ == "__main__":
    write_language_model((read_text(Path(name)) for name in sys.argv[2:]), Path(sys.argv[1]))
