"""From the network's scores for each frame to words."""

import math
from collections import defaultdict
from copy import copy
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from ocrprep.arrays import Array
from ocrprep.engines.language import LanguageModel, extended, symbol

_SURE, _WORTH_TRYING = 0.95, 0.01  # chances in one frame
_BEAM, _BEAM_DEPTH = 6, 2e-3  # how many spellings are followed, and how much less likely than the best they may be
_ODD_CASE = 0.25  # the prior of a capital after a small letter, or of a small letter after two capitals
_CAPITAL = 0.5  # the prior of a capital in the middle of a sentence
_HIGHEST_COST = 6.5  # no letter is ruled out

# A spelling in the beam is a list, for speed: its chance on paths that end in a blank and in its last character,
# its prior, the language model's context, and its characters' frames.
Beam = dict[str, list[Any]]
Choices = list[tuple[str, float]]


class Decoded(NamedTuple):
    text: str
    first: int  # the frames of its first and last characters
    last: int
    chance: float  # that it is right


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

    def __init__(self, alphabet: str, language: LanguageModel, weight: float = 0.3, usual_cost: float = 3.0) -> None:
        self._characters, self._space = ["", *alphabet], alphabet.index(" ") + 1
        self._symbols = {character: symbol(character) for character in alphabet}
        self._language, self._weight, self._usual_cost = language, weight, usual_cost

    def trusting(self, weight: float) -> "Decoder":
        """A copy that gives the language model this much say."""
        other = copy(self)
        other._weight = weight
        return other

    def words(self, chances: Array) -> list[Decoded]:
        options: list[Choices] = [[] for _ in chances]
        frames, codes = np.divmod(np.flatnonzero(chances > _WORTH_TRYING), chances.shape[1])
        for frame, code, chance in zip(frames.tolist(), codes.tolist(), chances[frames, codes].tolist(), strict=True):
            options[frame].append((self._characters[code], chance))
        spaces = chances[:, self._space]
        nearby = np.convolve(spaces, [1, 1, 1], "same")[: len(spaces)]  # a space may be spread over some frames
        cuts = np.flatnonzero((spaces > 0.3) & (nearby > _SURE) & (spaces + chances[:, 0] > 0.9)).tolist()
        words: list[Decoded] = []
        for before, after in pairwise([-1, *cuts, len(chances)]):
            span = _trimmed(options, before + 1, after)
            if span:
                previous = words[-1].text if words else ""
                words += _plain(options, span) or self._search(options, span, previous, after == len(chances))
        return words

    def _search(self, options: list[Choices], span: range, previous: str, ends_line: bool) -> list[Decoded]:
        """CTC prefix beam search over the frames between two sure spaces."""
        context = 0
        for character in f" {previous} ".replace("  ", " "):
            context = extended(context, self._symbols[character])
        beam: Beam = {" ": [1.0, 0.0, 1.0, context, ()]}
        mid_sentence = previous[-1:].islower()
        for frame in span:
            beam = self._advanced(beam, frame, options[frame])
        weights: dict[str, float] = defaultdict(float)
        for text, (blank, letter, prior, context, _) in beam.items():
            if text[-1] != " " and not ends_line:  # a line may end in the middle of a word
                prior *= self._prior(text, context, " ")
            if mid_sentence and text[1:2].isupper():
                prior *= _CAPITAL
            weights[text.strip()] += (blank + letter) * prior
        best, total = max(weights, key=weights.__getitem__), sum(weights.values()) + 1e-300
        covered = sum(blank + letter for blank, letter, *_ in beam.values())
        marks = next(state[4] for text, state in beam.items() if text.strip() == best)
        words, first = [], 0
        for word in best.split():
            share = sum(weight for text, weight in weights.items() if word in text.split()) / total
            chance = share * covered ** (len(word) / len(best))
            words.append(Decoded(word, marks[first], marks[first + len(word) - 1], chance))
            first += len(word) + 1
        return words

    def _advanced(self, beam: Beam, frame: int, choices: Choices) -> Beam:
        if not choices or (len(choices) == 1 and not choices[0][0]):
            for state in beam.values():
                state[:2] = (state[0] + state[1]) * (choices[0][1] if choices else _WORTH_TRYING), 0.0
            return beam
        after = {text: [0.0, 0.0, *state[2:]] for text, state in beam.items()}
        first = next(iter(beam.values()))
        floor = _BEAM_DEPTH * (first[0] + first[1]) * first[2]
        for text, (blank, letter, prior, context, marks) in beam.items():
            for character, chance in choices:
                reached = (blank + letter) * chance
                if not character or character == " " == text[-1]:
                    after[text][0] += reached
                    continue
                if character == text[-1]:
                    after[text][1] += letter * chance
                    reached = blank * chance
                if longer := after.get(text + character):
                    longer[1] += reached
                elif reached * prior > 0.3 * floor:
                    shared = len(beam) == 1 == len(choices)  # what all spellings share cannot change their order
                    factor = 1 if shared else self._prior(text, context, character)
                    following = extended(context, self._symbols[character])
                    after[text + character] = [0.0, reached, prior * factor, following, (*marks, frame)]
        ranked = sorted([((state[0] + state[1]) * state[2], text) for text, state in after.items()], reverse=True)
        return {text: after[text] for weight, text in ranked[:_BEAM] if weight >= _BEAM_DEPTH * ranked[0][0]}

    def _prior(self, text: str, context: int, character: str) -> float:
        cost = min(self._language.cost(context, self._symbols[character]), _HIGHEST_COST) if self._weight else 0
        odd = (
            text[-1].islower()
            if character.isupper()
            else character.islower() and text[-2:].isupper() and text[-2:].isalpha()
        )
        return math.exp(self._weight * (self._usual_cost - cost)) * (_ODD_CASE if odd else 1)


def _trimmed(options: list[Choices], start: int, stop: int) -> range:
    """The frames from the first to the last that could hold anything but blanks and spaces."""
    while start < stop and all(character in " " for character, _ in options[start]):
        start += 1
    while start < stop and all(character in " " for character, _ in options[stop - 1]):
        stop -= 1
    return range(start, stop)


def _plain(options: list[Choices], span: range) -> list[Decoded]:
    """The one word in the frames if it is beyond doubt, which it is even if a letter could lie one frame further on."""
    text, marks, sure = "", [], 1.0
    index = span.start
    while index < span.stop:
        if len(options[index]) == 1 and not options[index][0][0]:
            index += 1
            continue
        # A run of frames that hold one and the same letter, or else the blank.
        character = max((choice for choice in options[index] if choice[0]), key=lambda c: c[1], default=(" ", 0))[0]
        start, missed, last = index, 1.0, 1.0
        while index < span.stop and (own := (frame := dict(options[index])).get(character, 0)):
            if own > last and missed < 0.9 and last < _SURE and index > start + 1:  # it dipped: perhaps a double letter
                return []
            last = own
            missed *= 1 - own / (own + frame.get("", 0))
            sure *= own + frame.get("", 0)
            index += 1
        sure *= 1 - missed
        if sure < _SURE or character == " ":
            return []
        text += character
        marks.append(start)
    return [Decoded(text, marks[0], marks[-1], sure)] if text else []
