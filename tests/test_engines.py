"""The two engines, and the decoder behind ours."""

import os
import random
import shutil
import subprocess
import sys

import numpy as np
import pytest
from pages import BASE, base, error, rotated
from samples import encoded, picture
from samples import ocrprep as command

import ocrprep
from ocrprep.alphabet import ALPHABET, label
from ocrprep.engines.decoding import Decoder
from ocrprep.engines.language import LanguageModel, shipped_language
from ocrprep.synthesis import plain_page
from ocrprep.training.language import best_share, write_n_grams

needs_tesseract = pytest.mark.skipif(not shutil.which("tesseract"), reason="the Tesseract program is not installed")


def decode(*frames, alphabet=ALPHABET, language=None):
    """Each frame is a character, or a dict of characters' chances; "" is the blank, and one follows each frame."""
    chances = np.zeros((2 * len(frames), len(alphabet) + 1), np.float32)
    chances[1::2, 0] = 1
    for row, frame in zip(chances[::2], frames, strict=True):
        for character, chance in (frame if isinstance(frame, dict) else {frame: 1}).items():
            row[alphabet.index(character) + 1 if character else 0] = chance
    return Decoder(alphabet, language or shipped_language()).words(chances)


@pytest.mark.parametrize("seed", range(20))
def test_what_the_network_is_sure_of_is_never_corrected(seed):
    rng = random.Random(seed)
    text = "".join(rng.choices(ALPHABET + " " * 40 + "l" * 40, k=40))
    words = decode(*text)
    assert [word.text for word in words] == text.split()
    assert all(word.chance == 1 and word.first <= word.last for word in words)


def test_language_settles_a_doubtful_letter():
    (word,) = decode(*"harb", {"c": 0.55, "o": 0.45}, *"ur")
    assert word.text == "harbour"
    assert 0.5 < word.chance < 1


@pytest.mark.parametrize(("first", "second"), ["09", "90", "17", "71"])
def test_language_prefers_no_digit_to_another(first, second):
    (word,) = decode(*"18", {first: 0.52, second: 0.48}, "2")
    assert (word.text, word.chance) == (f"18{first}2", pytest.approx(0.52, abs=0.01))


def test_a_collection_in_another_script_has_its_own_spellings(tmp_path):
    text = "το λιμανι ειχε ενα τειχος και το τειχος ειχε πεσει"
    write_n_grams(text, tmp_path)
    share = best_share(tmp_path, "το τειχος και το λιμανι")
    frames = *"λιμ", {"": 0.45, "α": 0.55}, {"τ": 0.55, "ν": 0.45}, "ι"
    (word,) = decode(*frames, alphabet="".join(sorted(set(text))), language=LanguageModel(tmp_path, share))
    assert word.text == "λιμανι"
    assert share > 0.5 > best_share(tmp_path, BASE)


def test_a_line_of_blanks_has_no_words():
    assert decode("", " ", "") == []


def test_labels_have_one_spelling():
    assert label(" ‘ﬁne’  aͤ­\n") == "'fine' ä-"


def test_the_alphabet_covers_europe():
    assert set("ÆæßðþØøŒœŁłŐőŰűČčŘřŞşȘșȚțĞğİıĀāĖėĢģĦħÑñÇç€£¥$") <= set(ALPHABET)


def test_long_s_is_kept_only_on_request(monkeypatch):
    from ocrprep.engines import decoding

    monkeypatch.setattr(Decoder, "words", lambda *_: [decoding.Decoded("Waſſer", 3, 20, 1.0)])
    page = plain_page("Wasser")
    assert (ocrprep.read(page).text, ocrprep.read(page, diplomatic=True).text) == ("Wasser\n", "Waſſer\n")


def test_line_features_have_a_row_for_each_frame():
    short, long = (ocrprep.line_features(plain_page("harbour " * count, 30, 6)) for count in (1, 4))
    assert short.shape[1] == long.shape[1] == 256
    assert 3 < len(long) / len(short) < 4.5


def test_reading_imports_nothing_heavy():
    script = (
        "import sys, ocrprep; ocrprep.read(sys.stdin.buffer.read());"
        "print(*{'keras', 'tensorflow', 'numba', 'scipy', 'skimage', 'sklearn', 'pytesseract'} & set(sys.modules))"
    )
    done = subprocess.run([sys.executable, "-c", script], input=encoded(picture(), "PNG"), capture_output=True)
    assert (done.returncode, done.stdout) == (0, b"\n")


def test_lines_drawn_in_xml(tmp_path):
    path = tmp_path / "page.png"
    picture().save(path)
    with pytest.raises(ocrprep.InputError, match=r"no page\.xml beside it"):
        ocrprep.read(path, segmenter="xml")
    document = ocrprep.read(path)
    document.pages[0].blocks = [ocrprep.Block(document.pages[0].lines[::-2])]
    ocrprep.save(document, tmp_path / "page.alto.xml")
    assert ocrprep.read(path, segmenter="xml").text == document.text


def test_debug_saves_each_stage(tmp_path):
    picture().save(tmp_path / "page.png")
    assert command("run", "page.png", "--debug", "stages", cwd=tmp_path).returncode == 0
    names = sorted(path.name for path in tmp_path.glob("stages/**/*.png"))
    assert names == ["1-gray.png", "2-cleaned.png", "3-flat.png", "4-lines.png", "5-order.png"]


@needs_tesseract
@pytest.mark.parametrize("degrees", [0, 190])
def test_tesseract_reads_our_lines(degrees):
    ours, theirs = (ocrprep.read(rotated(base(), degrees), engine=engine).pages[0] for engine in ("cnn", "tesseract"))
    assert error(theirs.text, BASE) < 1
    assert theirs.words[1].box == pytest.approx(ours.words[1].box, abs=5)


@needs_tesseract
def test_a_missing_language_says_what_to_install():
    with pytest.raises(ocrprep.SetupError, match="apt install tesseract-ocr-xyz"):
        ocrprep.read(base(), engine="tesseract", lang="eng+xyz")


def test_a_missing_program_says_what_to_install():
    done = command("run", "-", "--engine", "tesseract", stdin=encoded(picture(), "PNG"), env=os.environ | {"PATH": ""})
    assert done.returncode == 1
    assert "apt install tesseract-ocr" in done.stderr
