"""A character n-gram model that helps to choose between letters the network cannot tell apart.

It sees no case, no long s and no difference between digits, so it never prefers one number to another.
"""

import math
from bisect import bisect_left
from functools import lru_cache
from pathlib import Path

import numpy as np

from ocrprep.alphabet import ALPHABET, searchable
from ocrprep.modelfolder import open_model

ORDER = 7
STEP = 0.06  # stored costs count in these many nats
MIXER = 0x9E3779B97F4A7C15  # an n-gram's key is the top half of its symbols, as one number, times this
KEYS, COSTS = "keys.npy", "costs.npy"
_SYMBOLS = {character: place for place, character in enumerate(sorted(set(ALPHABET.lower())), 2)}
_UNSEEN = 200  # steps
_MASKS = [(1 << 8 * length) - 1 for length in range(ORDER + 1)]


def symbol(character: str) -> int:
    """A number from 1 to 255; 1 stands for every character outside the shipped alphabet."""
    return _SYMBOLS.get("0" if character.isdigit() else searchable(character).lower()[0], 1)


def extended(context: int, following: int) -> int:
    """A context holds its last symbols, a byte each."""
    return (context << 8 | following) & _MASKS[ORDER - 1]


class LanguageModel:
    def __init__(self, folder: Path) -> None:
        self._keys = memoryview(np.load(folder / KEYS, mmap_mode="r"))
        self._costs, self._fallbacks = (memoryview(row) for row in np.load(folder / COSTS, mmap_mode="r"))
        self.cost = lru_cache(maxsize=1 << 14)(self._cost)

    def _find(self, gram: int) -> int:
        key = gram * MIXER >> 32 & 0xFFFFFFFF
        place = bisect_left(self._keys, key)
        return place if place < len(self._keys) and self._keys[place] == key else -1

    def _cost(self, context: int, following: int) -> float:
        """Minus the logarithm of a symbol's chance after a context."""
        steps = 0
        for length in range(math.ceil(context.bit_length() / 8), -1, -1):
            context &= _MASKS[length]
            if (place := self._find(context << 8 | following)) >= 0:
                return (steps + self._costs[place]) * STEP
            if length and (place := self._find(context)) >= 0:
                steps += self._fallbacks[place]
        return (steps + _UNSEEN) * STEP


@lru_cache
def shipped_language() -> LanguageModel:
    return LanguageModel(open_model(None, "language", needs=KEYS).path)
