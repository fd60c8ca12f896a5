"""A character n-gram model that helps to choose between letters the network cannot tell apart.

It sees no case, no long s and no difference between digits, so it never prefers one number to another.
"""

import math
from bisect import bisect_left
from functools import lru_cache
from pathlib import Path

import numpy as np

from ocrprep.alphabet import ALPHABET, searchable
from ocrprep.errors import InputError
from ocrprep.modelfolder import ModelFolder, open_model

ORDER = 7
STEP = 0.06  # stored costs count in these many nats
MIXER = 0x9E3779B97F4A7C15  # an n-gram's key is the top half of its symbols, as one number, times this
KEYS, COSTS = "keys.npy", "costs.npy"
OWN_SHARE = "own_language"  # in a recogniser's description: the say of the n-grams in its folder, from 0 to 1
_SYMBOLS = {character: place for place, character in enumerate(sorted(set(ALPHABET.lower())), 2)}
_UNSEEN = 200  # steps
_MASKS = [(1 << 8 * length) - 1 for length in range(ORDER + 1)]


def symbol(character: str) -> int:
    """A number from 2 to 255. Characters outside the shipped alphabet share the last 64."""
    folded = "0" if character.isdigit() else searchable(character).lower()[0]
    return _SYMBOLS.get(folded, 192 + ord(folded) % 64)


def extended(context: int, following: int) -> int:
    """A context holds its last symbols, a byte each."""
    return (context << 8 | following) & _MASKS[ORDER - 1]


class LanguageModel:
    """The n-grams in a folder. If their `share` is less than 1, the shipped ones have the rest of the say."""

    def __init__(self, folder: Path, share: float = 1) -> None:
        try:
            self._keys = memoryview(np.load(folder / KEYS, mmap_mode="r"))
            self._costs, self._fallbacks = (memoryview(row) for row in np.load(folder / COSTS, mmap_mode="r"))
        except (OSError, ValueError, EOFError) as error:
            raise InputError(f"{folder}: {KEYS} or {COSTS} is missing or damaged") from error

        def blended(context: int, following: int) -> float:
            own, general = self._cost(context, following), shipped_language().cost(context, following)
            return -math.log(share * math.exp(-own) + (1 - share) * math.exp(-general))

        self.cost = lru_cache(maxsize=1 << 14)(blended if share < 1 else self._cost)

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


def language_of(recogniser: ModelFolder) -> LanguageModel:
    """A recogniser that was trained on a collection also knows that collection's spellings."""
    share = recogniser.description.get(OWN_SHARE)
    return LanguageModel(recogniser.path, share) if share else shipped_language()
