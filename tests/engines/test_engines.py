"""The two engines."""

import os
import random
import shutil
import subprocess
import sys

import pytest
from pages import BASE, base, error, rotated
from samples import encoded, picture
from samples import ocrprep as command

import ocrprep
from ocrprep.engines.cnn import Recogniser
from ocrprep.engines.decoding import Decoder
from ocrprep.lines.ink import line_in_image
from ocrprep.synthesis import plain_page

needs_tesseract = pytest.mark.skipif(not shutil.which("tesseract"), reason="the Tesseract program is not installed")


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


@pytest.mark.slow
def test_debug_saves_each_stage(tmp_path):
    picture().save(tmp_path / "page.png")
    assert command("run", "page.png", "--debug", "stages", cwd=tmp_path).returncode == 0
    names = sorted(path.name for path in tmp_path.glob("stages/**/*.png"))
    assert names == ["1-gray.png", "2-cleaned.png", "3-flat.png", "4-lines.png", "5-order.png"]


@pytest.mark.slow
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


def test_short_words_and_numbers_are_read_alone():
    """As in a table's cells. Some look much like their mirror images, which are show-through."""
    rng, recogniser = random.Random(0), Recogniser()
    texts = ["two", "old", "odd", "vii", "won", "door", "told", "aid", *(str(rng.randrange(1000)) for _ in range(20))]
    images = [plain_page(text, 28, 12) for text in texts]
    assert [recogniser.read(image, [line_in_image(image)])[0].text for image in images] == texts
