"""PDF pages with text of their own."""

import codecs
import random
import string

import numpy as np
import pikepdf
import pypdfium2
import pytest
from pdfs import BODY, LINES, TEXT, add_field, add_image, add_layer_that_is_off, mapped_font, pdf_of, shown
from samples import SIZE, pixels

import ocrprep
from ocrprep import Box
from ocrprep.formats import render
from ocrprep.pipeline.settings import Settings
from ocrprep.pipeline.stages import read_pages
from ocrprep.sources import load_image, scans
from ocrprep.sources.own_text import Glyph
from ocrprep.sources.pdf_phrases import phrases_of

PLAIN = "The quick brown fox jumps over the lazy dog"
SCAN = "q 307.2 0 0 124.8 0 0 cm /I Do Q\n"  # at 150 dpi


def read(data, **options):
    (page,) = ocrprep.read(data, **options).pages
    return page


def with_scan(text):
    return lambda pdf: add_image(pdf, pixels(text).tobytes(), SIZE)


def extracted(data):
    return pypdfium2.PdfDocument(data)[0].get_textpage().get_text_range().split()


@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
def test_own_text_comes_exactly_with_boxes_on_its_ink(degrees):
    def turn_and_crop(pdf):
        pdf.pages[0].Rotate, pdf.pages[0].CropBox = degrees, [10, 30, 380, 190]

    data = pdf_of(change=turn_and_crop)
    page, ink = read(data), load_image(data) < 128
    assert (page.text, page.confidence, page.review, page.angle % 360) == (TEXT, 1, [], -degrees % 360)
    for left, top, right, bottom in (word.box for word in page.words):
        assert ink[top:bottom, left:right].mean() > 0.08
        ink[top - 1 : bottom + 1, left - 1 : right + 1] = False
    assert not ink.any()


@pytest.mark.parametrize("seed", range(4))
def test_any_characters_in_any_order_of_drawing(seed):
    rng, letters = random.Random(seed), string.ascii_letters + string.digits + "#$%&*+/<=>?@_éß§"
    lines = [" ".join("".join(rng.choices(letters, k=rng.randint(1, 7))) for _ in range(5)) for _ in range(8)]
    drawn = [shown(line, y=180 - 16 * row) for row, line in enumerate(lines)]
    rng.shuffle(drawn)
    assert [line.text for line in read(pdf_of("".join(drawn))).lines] == lines


def test_columns_come_in_turn_though_they_were_drawn_row_by_row():
    columns = [[f"{side} column has its line number {row} set here" for row in range(9)] for side in ("one", "two")]
    drawn = [shown(columns[at][row], 10 + 195 * at, 180 - 13 * row, size=10) for row in range(9) for at in (0, 1)]
    assert [line.text for line in read(pdf_of("".join(drawn))).lines] == columns[0] + columns[1]


def test_what_the_text_does_not_cover_is_read_and_put_in_its_place():
    page = read(pdf_of(SCAN + BODY + shown("Page l0", y=20), with_scan("Pack my box with five dozen jugs")))
    assert [line.text for line in page.lines] == [*LINES, "Pack my box with five dozen jugs", "Page l0"]


def test_a_watermark_hides_nothing_of_the_scan_under_it():
    mark = shown("COPY", 0, 0, "0.8 g 0.94 0.34 -0.34 0.94 30 40 cm /Darken gs", size=70)

    def change(pdf):
        with_scan("Pack my box with five dozen jugs")(pdf)
        pdf.pages[0].Resources.ExtGState = pikepdf.Dictionary(Darken=pikepdf.Dictionary(BM=pikepdf.Name.Darken))

    data = pdf_of(SCAN + mark, change)
    document, words = ocrprep.read(data), sorted(["COPY", "Pack", "my", "box", "with", "five", "dozen", "jugs"])
    assert sorted(document.text.split()) == words
    assert sorted(extracted(render(document, "pdf", source=data))) == words


UNSEEN = {
    "hidden": shown("secret", y=100, state="3 Tr"),
    "white": shown("secret", y=100, state="1 g"),
    "off the page": shown("secret", y=900),
    "clipped": shown("secret", y=100, state="0 0 5 5 re W n"),
    "blacked out": shown("secret", y=100) + "q 10 90 80 25 re f Q\n",
    "painted over and typed again": shown("secret words", y=170) + "q 1 g 10 160 200 25 re f Q\n",
    "in a layer that is off, under other text": f"/OC /Off BDC {shown('secret words', y=170)} EMC\n",
    "a shadow": shown(LINES[0], 20.6, 169.4, "0.6 g"),
}


@pytest.mark.parametrize("kind", UNSEEN)
def test_only_what_can_be_seen_counts(kind):
    assert read(pdf_of(UNSEEN[kind] + BODY, add_layer_that_is_off)).text == TEXT


def test_white_text_on_black_can_be_seen():
    assert read(pdf_of("0 0 400 200 re f 1 g\n" + BODY)).text == TEXT


BROKEN = {
    "other letters": lambda letter: codecs.encode(letter, "rot13"),
    "private use": lambda letter: chr(0xE000 + ord(letter)),
    "control codes": lambda letter: chr(1 + ord(letter) % 8),
    "Chinese": lambda letter: chr(0x4E00 + ord(letter)),
    "one letter lost": lambda letter: "\ufffd" if letter == "o" else letter,
}


@pytest.mark.slow
@pytest.mark.parametrize("kind", BROKEN)
def test_a_broken_encoding_is_read_from_the_pixels(kind):
    data = pdf_of(BODY + shown(PLAIN, y=138, font="M"), mapped_font(BROKEN[kind]))
    document = ocrprep.read(data)
    assert document.text == f"{TEXT}\n{PLAIN}\n"
    assert {"brown", "fox", "over", "dog"} <= set(extracted(render(document, "pdf", source=data)))


def test_a_sign_without_a_code_that_cannot_be_read_either_is_reported():
    def change(pdf):
        mapped_font(BROKEN["private use"])(pdf)
        pdf.pages[0].Resources.Font.M.BaseFont = pikepdf.Name.ZapfDingbats

    page = read(pdf_of(BODY + shown("n", 300, 30, font="M", size=2), change))
    assert page.text == TEXT and "broken encoding" in page.review[-1]


def test_a_script_that_the_model_lacks_comes_exactly():
    def change(pdf):
        pdf.pages[0].Resources.Font.F = pikepdf.Dictionary(Subtype=pikepdf.Name.Type1, BaseFont=pikepdf.Name.Symbol)

    page = read(pdf_of(shown("kai o logoV hn proV ton qeon kai qeoV hn"), change))
    assert (page.text, page.review) == ("και ο λογος ην προς τον θεον και θεος ην", [])


def test_accents_set_apart_and_hyphens_at_a_lines_end():
    drawn = "BT /F 12 Tf 20 170 Td [(a caf\xb4) 445 (e in the para-)] TJ 0 -16 Td (graph that follows) Tj ET"
    assert read(pdf_of(drawn)).text == "a café in the para-\ngraph that follows"


def test_reading_can_be_forced():
    data = pdf_of(shown(PLAIN, font="M"), mapped_font(lambda letter: letter.replace("q", "g")))
    assert read(data).text == PLAIN.replace("q", "g")
    document = ocrprep.read(data, force_ocr=True)
    assert document.text == PLAIN + "\n"
    assert len(extracted(render(document, "pdf", source=data))) == len(PLAIN.split())


@pytest.mark.parametrize("options", [{}, {"gray": "luma", "binarizer": "otsu"}])
def test_a_searchable_copy_does_not_double_the_text(options):
    data = pdf_of(SCAN + BODY, with_scan("scanned"))
    assert extracted(render(ocrprep.read(data, **options), "pdf", source=data)) == ["scanned", *TEXT.split()]


@pytest.mark.parametrize("is_inherited", [False, True])
def test_filled_fields_are_shown_and_read(is_inherited):
    def fill(pdf):
        add_field(pdf, "Oak shelf O0-l1")
        add_field(pdf, "unseen", y=60, F=32)
        for key in ("/Resources", "/MediaBox") * is_inherited:
            pdf.Root.Pages[key] = pdf.pages[0].obj[key]
            del pdf.pages[0].obj[key]

    data = pdf_of(shown("Item ordered:", y=100), fill)
    page = read(data)
    assert (page.text, page.width) == ("Item ordered: Oak shelf O0-l1", 1667)
    assert (load_image(data)[:, 500:] < 128).any()
    assert extracted(render(ocrprep.read(data), "pdf", source=data)) == ["Item", "ordered:"]


@pytest.mark.parametrize("streams", [pikepdf.ObjectStreamMode.disable, pikepdf.ObjectStreamMode.generate])
def test_a_user_unit_gives_the_page_its_true_size(streams):
    def tenfold(pdf):
        with_scan("scanned")(pdf)
        pdf.pages[0].UserUnit = 10

    for contents in (BODY, SCAN):
        size = (400, 200) if contents == BODY else (307.2, 124.8)
        small = pdf_of(
            "0.1 0 0 0.1 0 0 cm " + contents, tenfold, [side / 10 for side in size], object_stream_mode=streams
        )
        (found,), (expected,) = scans(small), scans(pdf_of(contents, with_scan("scanned"), size))
        assert found.dpi == expected.dpi
        assert np.abs(found.image.astype(int) - expected.image).mean() < 0.5


def test_a_spaced_out_word_stays_one():
    drawn = "".join(shown(letter, 20 + 10.3 * place) for place, letter in enumerate("SPAKES"))
    assert read(pdf_of(drawn + shown("APE", 100, state="2.5 Tc"))).text == "SPAKES APE"


def glyphs_at(text, places):
    """As PDFium gives them, each 10 pixels square."""
    boxes = [Box(at, 0, at + 10, 10) for at in places]
    return [
        Glyph(letter, True, False, False, False, None, 0, 0, box.left, 1, 10, 10, box, box)
        for letter, box in zip(text, boxes, strict=True)
    ]


@pytest.mark.parametrize(("text", "places"), [("سلام", [20, 10, 10, 0]), ("ملاس", [0, 10, 10, 20])])
def test_a_script_that_runs_leftwards_comes_in_reading_order(text, places):
    assert [word.text for (word,) in phrases_of(glyphs_at(text, places))] == ["سلام"]


def test_vertical_writing_is_read_downwards_and_from_the_right():
    meanings = dict(zip("MWHNUD", "縦書き日本語", strict=True))
    drawn = [shown(letter, 200 - 20 * (at // 3), 150 - 12 * (at % 3), font="M") for at, letter in enumerate(meanings)]
    assert (
        read(pdf_of("".join(drawn), mapped_font(lambda letter: meanings.get(letter, letter)))).text == "縦書き\n日本語"
    )


def test_glyphs_that_are_spelled_out_together_are_not_read_again():
    span = "/Span << /ActualText (Packing) >> BDC " + shown("Pac", y=100) + shown("king", 40.7, 100) + " EMC"
    assert read(pdf_of(span)).text == "Packing"


@pytest.mark.parametrize("seed", range(6))
def test_text_at_any_size_angle_and_place_gives_a_sound_result(seed, tmp_path):
    rng = random.Random(seed)

    def piece():
        matrix = " ".join(str(rng.choice([0, 1, -1, 0.5, 0.01, 3])) for _ in range(4))
        state = f"{rng.choice([0, 0, 1, 3, 7])} Tr {matrix} {rng.randint(-20, 200)} {rng.randint(-20, 100)} cm"
        return shown(rng.choice([PLAIN, "I", ".", " "]), 0, 0, state, size=rng.choice([0, 0.1, 9, 12, -12, 300]))

    data = pdf_of("".join(piece() for _ in range(15)) + shown("anchor", y=5), size=(200, 100))
    (page,) = read_pages(data, None, 1, Settings(), tmp_path)
    assert all(0 <= x <= page.width and 0 <= y <= page.height for word in page.words for x, y in word.polygon)
    assert "anchor" in "".join(extracted(render(ocrprep.Document([page]), "pdf", source=data)))
