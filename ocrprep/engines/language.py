"""A character n-gram model that helps to choose between letters the network cannot tell apart.

It sees no case, no long s and no difference between digits, so it never prefers one number to another.
"""

import math
from bisect import bisect_left
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

import numpy as np

from ocrprep.errors import InputError
from ocrprep.runtime import first_format
from ocrprep.runtime.model_folder import ModelFolder, open_model
from ocrprep.text.folding import searchable
from ocrprep.text.scripts import shapes

ORDER = 7
STEP = 0.06  # stored costs count in these many nats
MIXER = 0x9E3779B97F4A7C15  # an n-gram's key is the top half of its symbols, as one number, times this
KEYS, COSTS = "keys.npy", "costs.npy"
SYMBOLS = "language_symbols"  # in a description: the characters that the n-grams in its folder tell apart
OWN_SHARE = "own_language"  # in a recogniser's description: the weight of those n-grams, from 0 to 1
MOST_SYMBOLS = 190  # all other characters share 64 more
_UNSEEN = 200  # steps
_MASKS = [(1 << 8 * length) - 1 for length in range(ORDER + 1)]

Cost = Callable[[str, str], float]  # minus the logarithm of a character's probability after a context


def folded(character: str) -> str:
    return "0" if character.isdigit() else shapes(searchable(character)).lower()


def _first_folded(character: str) -> str:
    return "0" if character.isdigit() else searchable(character).lower()[0]


class Numbering(dict[int, str]):
    """A table for `str.translate` that turns text into symbols from 2 to 255. None gives that of format version 1."""

    def __init__(self, symbols: str | None) -> None:
        self._fold = _first_folded if symbols is None else folded
        known = sorted(set(first_format.ALPHABET[:-1].lower())) if symbols is None else symbols
        self._numbers = {symbol: number for number, symbol in enumerate(known, 2)}

    def __missing__(self, code: int) -> str:
        self[code] = "".join(chr(self._numbers.get(c, 192 + ord(c) % 64)) for c in self._fold(chr(code)))
        return self[code]

    def encode(self, text: str) -> bytes:
        return text.translate(self).encode("latin-1")


class LanguageModel:
    def __init__(self, folder: Path, symbols: str | None) -> None:
        try:
            self._keys = memoryview(np.load(folder / KEYS, mmap_mode="r"))
            self._costs, self._fallbacks = (memoryview(row) for row in np.load(folder / COSTS, mmap_mode="r"))
        except (OSError, ValueError, EOFError) as error:
            raise InputError(f"{folder}: {KEYS} or {COSTS} is missing or damaged") from error
        self._numbering = Numbering(symbols)
        self.cost: Cost = lru_cache(maxsize=1 << 15)(self._cost)

    def _find(self, gram: int) -> int:
        key = gram * MIXER >> 32 & 0xFFFFFFFF
        place = bisect_left(self._keys, key)
        return place if place < len(self._keys) and self._keys[place] == key else -1

    def _cost(self, context: str, character: str) -> float:
        before, steps = int.from_bytes(self._numbering.encode(context)[1 - ORDER :]), 0
        for symbol in self._numbering.encode(character):
            steps += self._steps(before, symbol)
            before = (before << 8 | symbol) & _MASKS[ORDER - 1]
        return steps * STEP

    def _steps(self, context: int, following: int) -> int:
        steps = 0
        for length in range(math.ceil(context.bit_length() / 8), -1, -1):
            context &= _MASKS[length]
            if (place := self._find(context << 8 | following)) >= 0:
                return steps + self._costs[place]
            if length and (place := self._find(context)) >= 0:
                steps += self._fallbacks[place]
        return steps + _UNSEEN


@lru_cache
def shipped_language() -> LanguageModel:
    folder = open_model(None, "language", needs=KEYS)
    return LanguageModel(folder.path, folder.description.get(SYMBOLS))


def blended(own: LanguageModel, share: float) -> Cost:
    """A collection's n-grams with this weight, and the shipped ones with the rest."""

    @lru_cache(maxsize=1 << 15)
    def cost(context: str, character: str) -> float:
        mine, general = (math.exp(-model.cost(context, character)) for model in (own, shipped_language()))
        return -math.log(share * mine + (1 - share) * general)

    return cost


def language_of(recogniser: ModelFolder) -> Cost:
    """A recogniser that was trained on a collection also knows that collection's spellings."""
    if share := recogniser.description.get(OWN_SHARE):
        return blended(LanguageModel(recogniser.path, recogniser.description.get(SYMBOLS)), share)
    return shipped_language().cost
