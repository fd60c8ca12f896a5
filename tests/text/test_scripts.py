"""Labels, shapes, and the way back from shapes to each word's script."""

import random
import unicodedata

import pytest

from ocrprep.text.folding import label, plain_note_marks
from ocrprep.text.scripts import shapes, spelled


@pytest.mark.parametrize(
    "text",
    [
        "Он сел у окна и открыл ХОРОШУЮ книгу о море",
        "Въ тотъ вечеръ мѣсяцъ сіялъ, а Ѳеодоръ спалъ",
        "Її їжак",
        "ὁ δὲ ἄνθρωπος τῷ λόγῳ ἐπίστευσεν, ΚΑΙ ΤΟ ΠΛΟΙΟΝ",
        "The word λόγος and the name Пётр stand in a line of English",
        "В XIX веке Москва росла",
        "Người Việt ở Huế; İstanbul'da şeker; Łódź; țară",
        "5 µm and 3 kΩ, where α is small",
        "a ≠ b",
    ],
)
def test_shapes_lead_back_to_the_text(text):
    assert spelled(shapes(text)) == text


def test_a_word_that_any_script_can_write_follows_the_page():
    assert [spelled(shapes("ТОМ"), script) for script in ("CYRILLIC", "LATIN")] == ["ТОМ", "TOM"]


def test_the_language_tells_a_comma_from_a_cedilla():
    assert [spelled(shapes("și"), "LATIN", [language]) for language in ("ron", "tur")] == ["și", "şi"]


@pytest.mark.parametrize("seed", range(20))
def test_no_word_mixes_look_alikes(seed):
    rng = random.Random(seed)
    word = "".join(rng.choices("aceopxyuиnпmтkкABEHKMOPT", k=8))
    assert len({unicodedata.name(letter).split()[0] for letter in spelled(shapes(word))}) == 1


def test_labels_have_one_spelling():
    assert label(" ‘ﬁne’  aͤ­\n") == "'fine' ä-"
    assert label("112·4, ·5 and col·lecció") == "112.4, .5 and col·lecció"


def test_powers_stay_raised_and_note_marks_do_not():
    text = "96 cm² or 10³ m³, x² in ledgers¹⁴ of 1871.⁶ and in² it"
    assert plain_note_marks(text) == "96 cm² or 10³ m³, x² in ledgers14 of 1871.6 and in2 it"
