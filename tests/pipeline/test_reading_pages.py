"""Pages as people really have them, read with the default settings."""

import random

import cv2
import numpy as np
import pytest
from pages import BASE, PARAGRAPHS, base, curled, error, on_a_desk, photograph, rotated, sheet, words, wrapped

import ocrprep
from ocrprep.formats import render
from ocrprep.imaging.outline import square_on
from ocrprep.imaging.view import View
from ocrprep.lines.ink import has_tall_marks
from ocrprep.lines.textline import straight_line
from ocrprep.synthesis import defects, plain_page


def text_of(image, **options):
    return words(ocrprep.read(image, **options).text)


def tight(gray):
    left, top, width, height = cv2.boundingRect((gray < 200).astype(np.uint8))
    return gray[top : top + height, left : left + width]


@pytest.mark.slow
@pytest.mark.parametrize("degrees", [0, 90, 180, 270, 3, -12, 28, -44, 45, 135, 200])
def test_turned_and_skewed(degrees):
    (page,) = ocrprep.read(rotated(base(), degrees)).pages
    assert page.text.split("\n") == BASE.split("\n")
    assert (page.angle - degrees + 180) % 360 == pytest.approx(180, abs=1)


@pytest.mark.parametrize("change", [on_a_desk, curled, np.invert])
def test_photographed_curled_or_white_on_black(change):
    assert text_of(change(base())) == words(BASE)


@pytest.mark.parametrize("zoom", [0.35, 6])
def test_small_and_large(zoom):
    assert error(text_of(cv2.resize(base(), None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA))) < 2


@pytest.mark.parametrize("size", [20, 48, 200])
@pytest.mark.parametrize("text", ["harbour", "Total", "7", "4", "1862", "A single line, and nothing else."])
def test_cropped_to_its_ink(text, size):
    assert text_of(tight(plain_page(text, size))) == text


@pytest.mark.parametrize("shape", [(1, 1), (1, 900), (900, 1), (3, 3)])
@pytest.mark.parametrize("shade", [0, 255])
def test_too_small_for_text(shape, shade):
    assert text_of(np.full(shape, shade, np.uint8)) == ""


@pytest.mark.parametrize("change", [np.invert, lambda band: band // 5 * 3])
def test_one_band_black_or_grey(change):
    page = base()
    page[182:270] = change(page[182:270])
    assert text_of(page) == words(BASE)


def test_yellow_box():
    page = np.dstack([base()] * 3)
    page[182:270, 40:-40, 2] = 0
    assert text_of(page) == words(BASE)


def blank_pages():
    rng = np.random.default_rng(1)
    specked = np.full((1400, 1000), 255, np.uint8)
    for x, y, radius in rng.integers(0, (1000, 1400, 3), (300, 3)).tolist():
        cv2.circle(specked, (x, y), radius, 0, -1)
    noisy = np.clip(rng.normal(225, 8, (1400, 1000)), 0, 255).astype(np.uint8)
    return {"white": np.full((1400, 1000), 255, np.uint8), "noisy": noisy, "specked": specked}


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["white", "noisy", "specked"])
def test_blank(kind):
    assert text_of(blank_pages()[kind]) == ""
    assert (ocrprep.binarize(blank_pages()[kind]) == 0).mean() < (0.002 if kind == "specked" else 1e-9)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_a_photograph_has_no_text(seed):
    assert text_of(photograph((900, 1100), seed)) == ""


@pytest.mark.parametrize("number", ["7", "23", "148"])
def test_a_lone_page_number_is_kept(number):
    assert text_of(sheet((1700, 2400), (840, 2250, number, 34))) == number


def test_scanner_borders_and_a_footer_at_the_edge():
    page = np.vstack([base(), sheet((base().shape[1], 34), (2, 0, "Printed for the council", 28))])
    assert text_of(np.pad(page, [(90, 0), (0, 140)])) == words(BASE) + " Printed for the council"


@pytest.mark.parametrize("side", ["left", "right"])
def test_a_strip_of_the_facing_page(side):
    page, gutter = base(), np.full((len(base()), 14), 90, np.uint8)
    parts = [page[:, -230:], gutter, page] if side == "left" else [page, gutter, page[:, :170]]
    assert text_of(np.hstack(parts)) == words(BASE)


@pytest.mark.slow
def test_a_headline_with_hundred_pixel_strokes():
    page = sheet((3400, 2100), (150, 50, "FIRE", 1150, 30), (150, 1400, BASE, 34, 30))
    assert text_of(page) == "FIRE " + words(BASE)
    assert (ocrprep.binarize(page)[:1300][page[:1300] == 30] == 0).mean() > 0.99


def columned(count):
    columns = [(60 + 440 * index, 170, wrapped(text, 28), 28) for index, text in enumerate(PARAGRAPHS[:count])]
    return sheet((440 * count + 80, 560), (120 * count - 60, 40, "News from the harbour", 52), *columns)


@pytest.mark.parametrize("count", [2, 3])
def test_a_title_over_columns(count):
    assert text_of(columned(count)) == " ".join(["News from the harbour", *PARAGRAPHS[:count]])


@pytest.mark.slow
@pytest.mark.parametrize("format", ["txt", "json", "tsv", "hocr", "alto", "page"])
def test_columns_keep_their_order_in_each_format(format):
    output = render(ocrprep.read(columned(3)), format).decode()
    places = [output.index(word) for word in ("News", "autumn", "forty", "guarded", "granite")]
    assert places == sorted(places)


@pytest.mark.parametrize("ruled", [False, True])
def test_a_table_is_read_row_by_row(ruled):
    rows = [
        ("Item", "Count", "Price"),
        ("Rope and tar for the boats", "12", "48.50"),
        ("Granite from the island", "340", "1,275.00"),
        ("Bread and coffee for the men", "2", "6.25"),
        ("Lamp oil", "15", "19.80"),
        ("Total", "369", "1,349.55"),
    ]
    cells = [
        (x, 50 + 52 * y, cell, 28) for y, row in enumerate(rows) for x, cell in zip((60, 620, 820), row, strict=True)
    ]
    page = sheet((1050, 420), *cells)
    if ruled:
        page[42:356:52, 40:1000] = page[42:355, [40, 590, 790, 1000]] = 0
    assert [line.text for line in ocrprep.read(page).pages[0].lines] == [" ".join(row) for row in rows]


def test_lone_digits_in_a_table_are_kept():
    rng = random.Random(0)
    rows = [[name, *rng.choices("000111479", k=5)] for name in ("Rope", "Granite", "Bread", "Coffee", "Tar", "Total")]
    cells = [(60 + 150 * x, 50 + 52 * y, cell, 28) for y, row in enumerate(rows) for x, cell in enumerate(row)]
    assert [line.text.split() for line in ocrprep.read(sheet((950, 420), *cells)).pages[0].lines] == rows


@pytest.mark.parametrize(("shade", "kept"), [(244, False), (215, True), (190, True), (150, True)])
def test_the_next_sheet_showing_through_is_left_out_but_faded_ink_is_not(shade, kept):
    page = sheet((800, 680), (60, 50, BASE, 28), (60, 590, "The council met in the autumn", 28, shade))
    assert text_of(page) == words(BASE) + " The council met in the autumn" * kept


def test_a_spread():
    left, right = (wrapped(text, 30) for text in PARAGRAPHS[:2])
    page = sheet((1200, 500), (70, 70, left, 28), (680, 70, right, 28))
    page[:, 595:603] = 120
    assert text_of(page) == words(f"{left} {right}")


@pytest.mark.slow
@pytest.mark.parametrize("degrees", [0, 180])
@pytest.mark.parametrize("letter", "TSO")
def test_a_drop_capital(letter, degrees):
    lines = wrapped(" ".join(PARAGRAPHS)[1:]).split("\n")
    page = sheet(
        (900, 640), (56, 26, letter, 96), (134, 50, "\n".join(lines[:2]), 28), (60, 132, "\n".join(lines[2:]), 28)
    )
    assert text_of(rotated(page, degrees)) == letter + words(BASE)[1:]


def test_marginal_notes_do_not_break_the_body():
    page = sheet((1000, 640), (60, 50, BASE, 28), (770, 95, "The wall\nis lost", 22), (770, 340, "Granite", 22))
    assert text_of(page) == words(BASE) + " The wall is lost Granite"


def test_a_picture_among_the_text():
    page = sheet((800, 900), (60, 50, wrapped(PARAGRAPHS[0]), 28), (60, 660, wrapped(PARAGRAPHS[1]), 28))
    page[240:630, 120:680] = photograph((390, 560))
    assert text_of(page) == " ".join(PARAGRAPHS[:2])


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "defect", [defects.shadow, defects.stain, defects.fading, defects.bleed_through, defects.noise]
)
def test_damage(defect, seed):
    assert error(text_of(defects.to_bytes(defect(defects.to_lightness(base()), 17, random.Random(seed))))) < 2


@pytest.mark.slow
@pytest.mark.parametrize("degrees", [0, 8, 90, 180])
def test_the_classical_chain(degrees):
    options = {"filters": ["wiener"], "binarizer": "combined", "segmenter": "boxes"}
    assert error(text_of(rotated(base(), degrees), **options)) < 0.5


def test_boxes_finds_text_of_several_sizes():
    assert error(text_of(columned(2), segmenter="boxes"), " ".join(["News from the harbour", *PARAGRAPHS[:2]])) < 0.5


def test_a_faded_word_keeps_its_whole_box():
    page = base()
    word = ocrprep.read(page).pages[0].words[1]
    faded = page[word.box.top : word.box.bottom, word.box.left + 8 : word.box.right]
    faded[:] = 255 - (255 - faded) // 3
    again = ocrprep.read(page).pages[0].words[1]
    assert again.text == word.text
    assert again.box == pytest.approx(word.box, abs=12)


@pytest.mark.parametrize("seed", range(8))
def test_light_that_fades_towards_the_margins_is_no_sheet_to_crop_to(seed):
    page, rng = np.pad(base(), 40, constant_values=255), np.random.default_rng(seed)
    corners = (
        np.array([[0.1, 0.1], [0.9, 0.1], [0.9, 0.9], [0.1, 0.9]]) + rng.uniform(-0.06, 0.06, (4, 2))
    ) * page.shape[::-1]
    light = cv2.GaussianBlur(cv2.fillConvexPoly(np.full(page.shape, 0.85), corners.astype(np.int32), 1), (0, 0), 20)
    view = View((page * light).astype(np.uint8))
    assert square_on(view) is view


def test_a_slip_beside_a_photographed_sheet_is_read_too():
    photo, slip = on_a_desk(base()), plain_page("Paid in full", 34, 12)
    photo[890 : 890 + len(slip), 150 : 150 + slip.shape[1]] = slip * 0.85
    assert text_of(photo) == words(BASE) + " Paid in full"


def test_two_rows_of_small_words_are_no_headline():
    page = sheet((500, 120), (20, 25, "CODE\nSR", 26), (250, 10, "Fire", 90))
    assert [has_tall_marks(straight_line(x, x + 150, 62, 62), page) for x in (15, 250)] == [False, True]


@pytest.mark.slow
@pytest.mark.parametrize("degrees", [0, 90, 180, 7])
def test_notes_that_run_up_and_down_the_margins(degrees):
    page = np.pad(base(), [(0, 0), (120, 120)], constant_values=255)
    for turns, x, text in ((1, 40, "Received 14 March"), (-1, 900, "82504862")):
        note = np.rot90(plain_page(text, 28, 4), turns)
        page[150 : 150 + len(note), x : x + note.shape[1]] = note
    assert text_of(rotated(page, degrees)) == words(BASE) + " Received 14 March 82504862"
