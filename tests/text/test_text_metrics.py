"""Character and word error, alignment and folds."""

import random

import pytest

from ocrprep.errors import UsageError
from ocrprep.text.metrics import (
    aligned_characters,
    bag_of_words_error,
    character_error_rate,
    confusions,
    per_character,
    pooled_character_error_rate,
    text_metrics,
    word_error_rate,
)
from ocrprep.text.segmentation import characters, words

# With the edits and lengths that dinglehopper 0.11.0 finds, for characters and then for words.
CASES = [
    ("The quick fox.", "The quack fox", (2, 14), (1, 3)),
    ("Schlyñ", "Schlym\u0303", (1, 6), (1, 1)),
    ("café", "cafe\u0301", (0, 4), (0, 1)),
    ("mu\u0364ſſen", "müssen", (3, 6), (1, 1)),
    ("l'eau, 12.50 ver-\nloren", "l eau 12,50 verloren", (5, 23), (4, 4)),
    ("ab", "a b c d", (5, 2), (4, 1)),
]


@pytest.mark.parametrize(("truth", "found", "by_character", "by_word"), CASES)
def test_rates_agree_with_dinglehopper(truth, found, by_character, by_word):
    scores = text_metrics(truth, found)
    assert scores["cer"] == character_error_rate(truth, found) == 100 * by_character[0] / by_character[1]
    assert scores["wer"] == word_error_rate(truth, found) == 100 * by_word[0] / by_word[1]


def test_words_follow_unicode():
    assert words("Don’t, a_b 3,5 km — Nr.7 中文 a\ue000b") == [
        "Don’t",
        "a_b",
        "3,5",
        "km",
        "Nr",
        "7",
        "中",
        "文",
        "a\ue000b",
    ]


@pytest.mark.parametrize(("truth", "found", "error"), [("", "", 0), ("", "some text", 100), ("some text", "", 100)])
def test_empty_texts_have_finite_scores(truth, found, error):
    assert list(text_metrics(truth, found).values()) == [error] * 3 + [100 - error] * 3


def test_the_bag_of_words_is_blind_to_order_and_case():
    assert bag_of_words_error("TOTAL 12.50 cash", "cash total 12.50") == 0
    assert bag_of_words_error("a b c d", "d c b x") == 25


def test_folds_apply_to_both_texts():
    truth, found = "„Ho\u0364ﬂiche Œuvꝛes“ iſt’s ver⸗", '"Höfliche OEuvres" ist\'s ver-'
    assert character_error_rate(truth, found) > 30
    assert character_error_rate(truth, found, "typography") == character_error_rate(found, truth, "typography") == 0
    assert character_error_rate("Iſt\n es", "ist es", "long-s, case,spaces") == 0
    with pytest.raises(UsageError, match="did you mean 'long-s'"):
        character_error_rate("", "", "longs")


def test_confusions_and_counts_for_each_character():
    pairs = aligned_characters("eine Summe mehr, und eine lange Zeile", "cine Surnme mehr und cine")
    assert confusions(pairs)["e", "c"] == 2
    assert confusions(pairs)["m", "rn"] == confusions(pairs)[",", ""] == 1
    counts = per_character(aligned_characters("eeee", "eece"))
    assert (counts["e"].precision, counts["e"].recall, counts["c"].f) == (100, 75, 0)


def test_alignment_keeps_both_texts_and_has_the_fewest_edits():
    rng = random.Random(0)
    for _ in range(300):
        truth, found = ("".join(rng.choices(["a", "b", " ", "q\u0303", "\n"], k=rng.randint(1, 30))) for _ in range(2))
        pairs = aligned_characters(truth, found)
        assert ["".join(side) for side in zip(*pairs, strict=True)] == [truth, found]
        edits = sum(left != right for left, right in pairs)
        assert 100 * edits / len(characters(truth)) == character_error_rate(truth, found)


def test_pooled_error_weighs_each_line_by_its_length():
    pairs = [("é", "e"), ("nine more", "nine more"), ("", "x")]
    assert pooled_character_error_rate(pairs) == 20
    assert pooled_character_error_rate([]) == 0
