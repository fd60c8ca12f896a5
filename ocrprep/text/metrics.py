"""How far a text is from its transcription. Rates are in percent.

Character and word error are edit distances over the truth's length, as dinglehopper counts them, so extra text can
take them above 100. Against an empty truth they are 0 if nothing was found, and otherwise 100.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby

from rapidfuzz.distance import Levenshtein

from ocrprep.text.folding import folded
from ocrprep.text.segmentation import characters, words

Pair = tuple[str, str]  # from the truth and as found; "" stands opposite what is missing or extra
_FEW_EDITS = 64  # with a hint, RapidFuzz widens a band around the diagonal instead of filling the whole table

LABELS = {
    "cer": "Character error",
    "wer": "Word error",
    "bag_of_words": "Bag-of-words error",
    "character_precision": "Character precision",
    "character_recall": "Character recall",
    "character_f": "Character F",
}
ERRORS = ("cer", "wer", "bag_of_words")


@dataclass
class CharacterCounts:
    """How often a character, or any character, is in the truth, was found, and was found in the right place."""

    truth: int = 0
    found: int = 0
    right: int = 0

    @property
    def precision(self) -> float:
        return self._share(self.right, self.found)

    @property
    def recall(self) -> float:
        return self._share(self.right, self.truth)

    @property
    def f(self) -> float:
        return self._share(2 * self.right, self.truth + self.found)

    def _share(self, part: int, whole: int) -> float:
        return 100 * part / whole if whole else 100.0 * (self.truth == self.found)


def character_error_rate(truth: str, found: str, fold: str = "none") -> float:
    """
    >>> character_error_rate("Schloſs", "Schloss", fold="long-s"), character_error_rate("page", "pace")
    (0.0, 25.0)
    """
    return pooled_character_error_rate([(truth, found)], fold)


def pooled_character_error_rate(pairs: Iterable[Pair], fold: str = "none") -> float:
    """The edits in all pairs of texts over the length of all their truths, so that a long line counts for more.

    >>> pooled_character_error_rate([("a", "o"), ("longer", "longer"), ("one", "one")])
    10.0
    """
    return _error_rate([characters(folded(text, fold)) for text in pair] for pair in pairs)


def word_error_rate(truth: str, found: str, fold: str = "none") -> float:
    return _error_rate([[words(folded(text, fold)) for text in (truth, found)]])


def bag_of_words_error(truth: str, found: str, fold: str = "none") -> float:
    """100 minus the F-measure of the two bags of words. Order and case do not count."""
    first, second = (Counter(words(folded(text, fold).lower())) for text in (truth, found))
    return 100 - CharacterCounts(first.total(), second.total(), (first & second).total()).f


def text_metrics(truth: str, found: str, fold: str = "none") -> dict[str, float]:
    """Every score in LABELS."""
    truth, found = folded(truth, fold), folded(found, fold)
    first, second = characters(truth), characters(found)
    edits = Levenshtein.editops(*_numbered(first, second), score_hint=_FEW_EDITS)
    counts = CharacterCounts(len(first), len(second), sum(block.size for block in edits.as_matching_blocks()))
    return {
        "cer": _rate(len(edits), len(first)),
        "wer": word_error_rate(truth, found),
        "bag_of_words": bag_of_words_error(truth, found),
        "character_precision": counts.precision,
        "character_recall": counts.recall,
        "character_f": counts.f,
    }


def aligned_characters(truth: str, found: str, fold: str = "none") -> list[Pair]:
    """Both texts, character against character, with the fewest edits.

    >>> aligned_characters("cat", "at!")
    [('c', ''), ('a', 'a'), ('t', 't'), ('', '!')]
    """
    first, second = characters(folded(truth, fold)), characters(folded(found, fold))
    pairs: list[Pair] = []
    for step in Levenshtein.opcodes(*_numbered(first, second), score_hint=_FEW_EDITS):
        left, right = first[step.src_start : step.src_end], second[step.dest_start : step.dest_end]
        pairs += zip(left or [""] * len(right), right or [""] * len(left), strict=True)
    return pairs


def runs(pairs: Iterable[Pair]) -> list[Pair]:
    """Aligned characters joined into stretches that are alternately equal and different."""
    stretches = (zip(*run, strict=True) for _, run in groupby(pairs, key=lambda pair: pair[0] == pair[1]))
    return [("".join(left), "".join(right)) for left, right in stretches]


def confusions(pairs: Iterable[Pair], longest: int = 3) -> Counter[Pair]:
    """How often each misreading occurs. Neighbouring errors count together, so "m" read as "rn" is one.

    Stretches of more than `longest` characters, such as a missed line, are not confusions.
    """
    return Counter(run for run in runs(pairs) if run[0] != run[1] and max(map(len, run)) <= longest)


def per_character(pairs: Iterable[Pair]) -> dict[str, CharacterCounts]:
    """Each character's counts, the commonest in the truth first."""
    counts: dict[str, CharacterCounts] = {}
    for (truth, found), number in Counter(pairs).items():
        counts.setdefault(truth, CharacterCounts()).truth += number
        counts.setdefault(found, CharacterCounts()).found += number
        counts[truth].right += number * (truth == found)
    counts.pop("", None)
    return dict(sorted(counts.items(), key=lambda item: -item[1].truth))


def _error_rate(pairs: Iterable[Sequence[Sequence[str]]]) -> float:
    edits = length = 0
    for truth, found in pairs:
        edits += Levenshtein.distance(*_numbered(truth, found), score_hint=_FEW_EDITS)
        length += len(truth)
    return _rate(edits, length)


def _rate(edits: int, length: int) -> float:
    return 100 * edits / length if length else 100.0 * bool(edits)


def _numbered(*texts: Sequence[str]) -> list[list[int]]:
    """Tokens as small numbers, which RapidFuzz compares fastest, and exactly rather than by hash."""
    numbers: dict[str, int] = {}
    return [[numbers.setdefault(token, len(numbers)) for token in text] for text in texts]
