"""What the uses of the folding table have in common."""

import random
import unicodedata

import pytest

from ocrprep.text.folding import folded, label, searchable, tidy

MARKS = "aou ſꝛæﬁﬅĳ’“„¬⸗–…ᵉ₂\u0364\u0301\u00a0\ufeff\ueba6\n"
TEXTS = ["".join(random.Random(seed).choices(MARKS, k=12)) for seed in range(300)]


@pytest.mark.parametrize("fold", [tidy, label, searchable, lambda text: folded(text, "typography,spaces")])
def test_folding_twice_changes_nothing_more(fold):
    assert [text for text in TEXTS if fold(fold(text)) != fold(text)] == []


@pytest.mark.parametrize("fold", [tidy, label, folded])
def test_composed_and_decomposed_text_fold_alike(fold):
    assert fold(unicodedata.normalize("NFD", "Müller née Dvořák")) == "Müller née Dvořák"


def test_each_use_keeps_what_it_needs():
    text = "„Waſ\u00a0ﬁnde¬ “æ”"
    assert tidy(text) == "„Waſ finde¬ “æ”"
    assert label(text) == '„Waſ finde- "æ"'
    assert searchable(label(text)) == '„Was finde- "æ"'
    assert folded(text, "typography,spaces") == '"Was finde- "ae"'
