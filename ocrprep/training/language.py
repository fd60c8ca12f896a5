"""Counting a character n-gram model from text."""

from collections import Counter
from pathlib import Path

import numpy as np

from ocrprep.arrays import Array
from ocrprep.engines.language import (
    COSTS,
    KEYS,
    MIXER,
    MOST_SYMBOLS,
    ORDER,
    STEP,
    LanguageModel,
    Numbering,
    folded,
    shipped_language,
)

_FEWEST = (1, 1, 1, 2, 3, 4, 7)  # how often an n-gram of each length must occur to be kept
_SHARES = (0.03, 0.1, 0.2, 0.35, 0.5, 0.7, 0.9)


def write_n_grams(text: str, folder: Path) -> str:
    """Write the n-grams, and give the symbols that they tell apart.

    Interpolated Kneser-Ney smoothing, with discounts that grow with the count. A long text's n-grams are pruned.
    """
    uses: Counter[str] = Counter()
    for character, times in Counter(f" {text}").items():
        uses.update(dict.fromkeys(folded(character), times))
    symbols = "".join(sorted(dict(uses.most_common(MOST_SYMBOLS))))
    fewest = _FEWEST if len(text) > 300_000 else (1,) * ORDER
    tables = _counted(np.frombuffer(Numbering(symbols).encode(f" {text} ".ljust(ORDER)), np.uint8))
    grams, probabilities = [np.zeros(1, np.uint64)], [np.array([1 / 256])]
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
        probabilities.append(
            own + fallbacks[-1][contexts] * probabilities[-1][np.searchsorted(grams[-1], _ending(seen, length - 1))]
        )
        grams.append(seen)
    fallbacks.append(np.ones(len(grams[-1])))
    keys, first = np.unique(np.concatenate(grams[1:]) * np.uint64(MIXER) >> np.uint64(32), return_index=True)
    costs = -np.log([np.concatenate(values[1:])[first] for values in (probabilities, fallbacks)]) / STEP
    np.save(folder / KEYS, keys.astype(np.uint32))
    np.save(folder / COSTS, costs.round().clip(0, 255).astype(np.uint8))
    return symbols


def _counted(symbols: Array) -> list[tuple[Array, Array]]:
    """For each length, the sorted n-grams as numbers, and their counts."""
    running, tables = np.zeros(len(symbols) + 1, np.uint64), []
    for start in range(ORDER):
        running = running[:-1] << np.uint64(8) | symbols[start:]
        tables.append(np.unique(running, return_counts=True))
    return tables


def _ending(grams: Array, length: int) -> Array:
    return grams & np.uint64((1 << 8 * length) - 1)


def best_share(model: LanguageModel, unseen: str) -> float:
    """The weight beside the shipped n-grams at which a model best predicts a text that it has not seen."""
    text = f" {unseen[:20_000]}"
    steps = [(text[max(0, at + 1 - ORDER) : at], text[at]) for at in range(1, len(text))]
    own, general = (np.exp([-each.cost(*step) for step in steps]) for each in (model, shipped_language()))
    return max(_SHARES, key=lambda share: np.log(share * own + (1 - share) * general).sum())
