"""From the network's scores for each frame to words."""

import math
from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ocrprep.arrays import Array
from ocrprep.engines.language import LanguageModel, extended, symbol

_SURE, _WORTH_TRYING, _BEAM = 0.97, 0.004, 10


class Decoded(NamedTuple):
    text: str
    first: int  # the frames of its first and last characters
    last: int
    chance: float  # that it is right


@dataclass(slots=True)
class _Prefix:
    ending_blank: float
    ending_character: float
    prior: float  # what the language model makes of it
    context: int
    frames: tuple[int, ...]

    @property
    def weight(self) -> float:
        return (self.ending_blank + self.ending_character) * self.prior


def probabilities(scores: Array) -> Array:
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


def best_path(scores: Array, alphabet: str) -> str:
    """The likeliest class of each frame, without repeats and blanks."""
    classes = scores.argmax(axis=1)
    kept = classes[(classes > 0) & (np.diff(classes, prepend=0) != 0)]
    return " ".join("".join(alphabet[code - 1] for code in kept).split())


class Decoder:
    """Takes a word as it comes where the network is sure of it, and searches among the likely spellings where not."""

    def __init__(self, alphabet: str, language: LanguageModel, weight: float = 0.4, usual_cost: float = 2.2) -> None:
        self._characters, self._space = ["", *alphabet], alphabet.index(" ") + 1
        self._symbols = {character: symbol(character) for character in alphabet}
        self._language, self._weight, self._usual_cost = language, weight, usual_cost

    def words(self, chances: Array) -> list[Decoded]:
        classes, peaks = chances.argmax(axis=1), chances.max(axis=1)
        changes = np.diff(classes, prepend=0) != 0
        spaces = chances[:, self._space]
        cuts = np.flatnonzero(spaces + np.append(spaces[1:], 0) * (spaces > 0.5) > 0.95).tolist()
        words: list[Decoded] = []
        for before, after in pairwise([-1, *cuts, len(chances)]):
            span = slice(before + 1, after)
            marks = np.flatnonzero(changes[span] & (classes[span] > 0) & (classes[span] != self._space)) + before + 1
            doubt = np.minimum(1, peaks[span] + spaces[span] * (classes[span] == 0))
            if len(marks) and doubt.min() > _SURE and spaces[marks[0] : marks[-1]].max(initial=0) < 1 - _SURE:
                text, chance = "".join(self._characters[code] for code in classes[marks]), float(doubt.prod())
                words.append(Decoded(text, marks[0], marks[-1], chance))
            elif len(marks) or doubt.min(initial=1) < 0.8:
                words += self._search(chances, span, f" {words[-1].text} " if words else " ", after == len(chances))
        return words

    def _search(self, chances: Array, span: slice, before: str, ends_line: bool) -> list[Decoded]:
        """CTC prefix beam search over the frames between two sure spaces."""
        context = 0
        for character in before:
            context = extended(context, self._symbols[character])
        options = defaultdict(list)
        frames, codes = np.nonzero(chances[span] > _WORTH_TRYING)
        for frame, code, chance in zip(
            frames.tolist(), codes.tolist(), chances[span][frames, codes].tolist(), strict=True
        ):
            options[frame + span.start].append((self._characters[code], chance))
        beam = {" ": _Prefix(1.0, 0.0, 1.0, context, (span.start,))}
        for frame, choices in options.items():
            beam = self._advanced(beam, frame, choices)
        spellings: dict[str, list[float]] = defaultdict(lambda: [0.0, 0.0])
        for text, prefix in beam.items():
            if text[-1] != " " and not ends_line:  # a line may end in the middle of a word
                prefix.prior *= self._prior(prefix.context, " ")
            spellings[text.strip()][0] += prefix.weight
            spellings[text.strip()][1] += prefix.ending_blank + prefix.ending_character
        best = max(spellings, key=lambda text: spellings[text][0])
        weight, covered = (sum(values) + 1e-300 for values in zip(*spellings.values(), strict=True))
        marked = next(prefix.frames[1:] for text, prefix in beam.items() if text.strip() == best)
        words, first = [], 0
        for word in best.split():
            share = sum(values[0] for text, values in spellings.items() if word in text.split()) / weight
            chance = share * covered ** (len(word) / len(best))
            words.append(Decoded(word, marked[first], marked[first + len(word) - 1], chance))
            first += len(word) + 1
        return words

    def _advanced(self, beam: dict[str, _Prefix], frame: int, choices: list[tuple[str, float]]) -> dict[str, _Prefix]:
        after = {text: _Prefix(0.0, 0.0, old.prior, old.context, old.frames) for text, old in beam.items()}
        floor = 1e-3 * max(prefix.weight for prefix in beam.values()) * max(chance for _, chance in choices)
        for text, old in beam.items():
            either = old.ending_blank + old.ending_character
            for character, chance in choices:
                if not character or character == " " == text[-1]:
                    after[text].ending_blank += either * chance
                    continue
                if character == text[-1]:
                    after[text].ending_character += old.ending_character * chance
                reached = (old.ending_blank if character == text[-1] else either) * chance
                if longer := after.get(text + character):
                    longer.ending_character += reached
                elif reached * old.prior > floor:
                    prior, context = (
                        self._prior(old.context, character),
                        extended(old.context, self._symbols[character]),
                    )
                    after[text + character] = _Prefix(0.0, reached, old.prior * prior, context, (*old.frames, frame))
        ranked = sorted(after.items(), key=lambda item: -item[1].weight)[:_BEAM]
        return {text: prefix for text, prefix in ranked if prefix.weight >= 1e-4 * ranked[0][1].weight}

    def _prior(self, context: int, character: str) -> float:
        cost = min(self._language.cost(context, self._symbols[character]), 9)  # no letter is ruled out
        return math.exp(self._weight * (self._usual_cost - cost))
