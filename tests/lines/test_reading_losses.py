"""Text that is easily lost, and marks that are easily taken for text."""

import random

import cv2
import numpy as np
import pytest
from pages import BASE, PARAGRAPHS, base, halftone, notice, photograph, rotated, sheet, words, wrapped

import ocrprep
from ocrprep.engines.cnn import Recogniser
from ocrprep.lines.halftone import descreened
from ocrprep.lines.headlines import with_headlines_whole
from ocrprep.lines.textline import StripShape, straight_line
from ocrprep.synthesis import plain_page

HEAD = "Report of the harbour master for the year"


def text_of(image):
    return words(ocrprep.read(image).text)


def table(seed, ruled=False, rows=12, columns=5):
    rng = random.Random(seed)
    names = ["Rope", "Granite", "Bread", "Coffee", "Timber", "Nails", "Canvas", "Slate"]
    cells = [
        [names[row % 8], *(str(rng.randrange(10 ** rng.randint(1, 4))) for _ in range(columns))] for row in range(rows)
    ]
    placed = [(30 + 170 * x, 40 + 56 * y, cell, 28) for y, row in enumerate(cells) for x, cell in enumerate(row)]
    image = sheet((170 * columns + 170, 56 * rows + 60), *placed)
    if ruled:
        image[30::56, 10:-10] = image[30:-30, 180::170] = 0
    return image, " ".join(map(" ".join, cells))


@pytest.mark.slow
@pytest.mark.parametrize("change", [np.asarray, np.invert, np.rot90, lambda page: rotated(page, 200)])
@pytest.mark.parametrize("notes", ["Printed by the council", PARAGRAPHS[0]])
def test_small_print_under_large_type(notes, change):
    page, text = notice(notes)
    assert text_of(change(page)) == text


@pytest.mark.slow
def test_small_print_on_a_poster_of_a_hundred_megapixels():
    page = sheet((8400, 12000), (300, 300, "The bridge\nis closed\non Monday", 1300), (400, 9000, PARAGRAPHS[0], 33))
    assert text_of(page) == "The bridge is closed on Monday " + PARAGRAPHS[0]


def test_small_print_up_the_edge_of_a_notice():
    page, text = notice("")
    credit = np.rot90(plain_page("Printed by the council", 24, 4))
    page[500 : 500 + len(credit), 1600 : 1600 + credit.shape[1]] = credit
    assert text_of(page) == text + " Printed by the council"


@pytest.mark.slow
@pytest.mark.parametrize("margin", [3, 12, 30])
@pytest.mark.parametrize("last", [["253", "1,094", "75", "617"], ["Paid", "Owed", "Lost", "Sold"]])
def test_a_last_column_close_to_the_edge(last, margin):
    rows = [("Rope and tar for the boats", str(17 * row + 3), last[row % 4]) for row in range(12)]
    cells = [
        (x, 40 + 50 * y, cell, 28) for y, row in enumerate(rows) for x, cell in zip((40, 520, 700), row, strict=True)
    ]
    page = sheet((900, 680), *cells)
    page = page[:, : np.flatnonzero(page.min(axis=0) < 128)[-1] + margin]
    assert text_of(page) == " ".join(map(" ".join, rows))


def test_a_cell_that_the_finder_passes_over_is_read(monkeypatch):
    from ocrprep.lines.neural import LineFinder

    page, text = table(0)
    find = LineFinder.__call__

    def short_sighted(self, gray):
        return [line for line in find(self, gray) if line.spine[0, 0] < 850 or line.spine[0, 1] < 300]

    monkeypatch.setattr(LineFinder, "__call__", short_sighted)
    assert text_of(page) == text


@pytest.mark.parametrize(("start", "end"), [(60, 700), (330, 1010), (330, 700)])
def test_a_headline_is_read_to_both_ends(start, end):
    page = sheet((1500, 900), (60, 30, "HARBOUR", 200), (60, 330, BASE, 28))
    page[:, 1100:1106] = 0
    engine = Recogniser()
    lines = [straight_line(start, end, 155, 145), *(straight_line(60, 660, 349 + 42 * row, 17) for row in range(3))]
    assert with_headlines_whole(engine.read(page, lines), page, engine.read)[0].text == "HARBOUR"


@pytest.mark.parametrize("seed", range(3))
def test_the_number_under_a_barcode(seed):
    page = sheet((950, 520), (50, 40, "Parcel for the harbour\nWeight 46 kg", 36), (250, 412, "5047 1182 9365", 32))
    edges = 70 + np.cumsum(np.random.default_rng(seed).choice([4, 8, 12], 76))
    for left, right in edges.reshape(-1, 2):
        page[270:405, left:right] = 0
    assert text_of(page) == "Parcel for the harbour Weight 46 kg 5047 1182 9365"


def test_bullets_are_kept():
    items = ["Repair the fence", "Order new seed trays", "Paint the shed"]
    page = sheet((520, 300), (50, 40, "Goals for the spring", 28), (100, 90, "\n".join(items), 28))
    for row in range(3):
        cv2.circle(page, (62, 109 + 42 * row), 4, 0, -1, cv2.LINE_AA)
    marks, rest = zip(*(line.text.split(" ", 1) for line in ocrprep.read(page).pages[0].lines[1:]), strict=True)
    assert list(rest) == items
    assert all(len(mark) == 1 and not mark.isalnum() for mark in marks)


@pytest.mark.slow
@pytest.mark.parametrize("head", [HEAD, wrapped(" ".join(PARAGRAPHS), 70)], ids=["head", "paragraph"])
@pytest.mark.parametrize(("ruled", "turn"), [(False, 1), (True, -1)])
def test_a_sideways_table_under_level_text(ruled, turn, head):
    cells, text = table(1, ruled)
    page, cells = sheet((1150, 1600), (100, 50, head, 28)), np.rot90(cells, turn)
    page[480 : 480 + len(cells), 150 : 150 + cells.shape[1]] = cells
    assert text_of(page) == f"{words(head)} {text}"


def test_a_sideways_table_keeps_the_page_number_of_its_running_head():
    cells, text = table(2)
    page, cells = sheet((1150, 1300), (60, 50, "47", 28), (330, 50, HEAD, 28)), np.rot90(cells)
    page[180 : 180 + len(cells), 150 : 150 + cells.shape[1]] = cells
    assert text_of(page) == f"47 {HEAD} {text}"


@pytest.mark.slow
@pytest.mark.parametrize("degrees", [0, 90, 180, 6])
def test_a_block_upside_down(degrees):
    slip = "Return slip\nTear along the fold and post it back.\nNo stamp is needed."
    page = np.vstack([base(), np.rot90(sheet((base().shape[1], 220), (60, 40, slip, 28)), 2)])
    assert text_of(rotated(page, degrees)) == words(f"{BASE} {slip}")


@pytest.mark.slow
@pytest.mark.parametrize("degrees", [12, -20, 30, -45, 60, -70])
@pytest.mark.parametrize("note", ["Received by the council in March", "Received in March\nand paid in full"])
def test_a_note_at_a_slant(note, degrees):
    note_image, below = rotated(plain_page(note, 30, 6), degrees), np.full((560, base().shape[1]), 255, np.uint8)
    below[20 : 20 + len(note_image), 100 : 100 + note_image.shape[1]] = note_image
    found = text_of(np.vstack([base(), below]))
    assert found.startswith(words(BASE))
    assert sorted(found.removeprefix(words(BASE)).split()) == sorted(note.split())


@pytest.mark.slow
@pytest.mark.parametrize("colour", [(0, 110, 215), (0, 0, 0), (190, 30, 30)])
@pytest.mark.parametrize(("first", "last"), [(2, 4), (9, 10), (13, 13)])
def test_white_words_on_colour_within_a_line(first, last, colour):
    page, found = np.dstack([base()] * 3), ocrprep.read(base()).pages[0].words
    start, end = found[first].box, found[last].box
    patch = page[start.top - 4 : start.bottom + 3, start.left - 4 : end.right + 4]
    patch[:] = 255 - patch / 255 * (255 - np.array(colour))
    assert text_of(page) == words(BASE)


def test_outlined_subtitles():
    text = "We should leave before the tide turns.\nDid you pack the lantern?"
    letters = 1 - sheet((1000, 400), (120, 240, text, 44)) / 255
    outline = cv2.dilate(letters, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (7, 7)))
    scene = cv2.resize(np.random.default_rng(0).uniform(50, 190, (4, 9)), (1000, 400), interpolation=cv2.INTER_CUBIC)
    assert text_of((scene * (1 - outline) + 250 * letters).clip(0, 255).astype(np.uint8)) == words(text)


@pytest.mark.slow
@pytest.mark.parametrize(("period", "degrees"), [(4, 45), (6, 15), (9, 45)])
def test_a_halftone_has_no_words_and_few_lines_are_tried(period, degrees, monkeypatch):
    tried, read = [], Recogniser.read
    monkeypatch.setattr(Recogniser, "read", lambda self, gray, lines: tried.extend(lines) or read(self, gray, lines))
    (page,) = ocrprep.read(halftone(photograph((1000, 1300)), period, degrees)).pages
    assert (page.text, page.review) == ("", [])
    assert len(tried) < 60  # a page of print has as many


def test_the_caption_of_a_halftone():
    page = sheet((1300, 1200), (60, 1025, wrapped(PARAGRAPHS[0], 70), 30))
    page[:1000] = halftone(photograph((1000, 1300)), 7, 45)
    assert text_of(page) == PARAGRAPHS[0]


def test_text_on_a_screened_tint():
    page = cv2.resize(base(), None, fx=2, fy=2, interpolation=cv2.INTER_CUBIC)
    assert text_of(np.minimum(page, halftone(np.full_like(page, 215), 5, 45))) == words(BASE)


@pytest.mark.parametrize("page", [base, lambda: table(0, ruled=True)[0], lambda: photograph((900, 1100))])
def test_a_page_without_a_screen_is_not_blurred(page):
    assert np.array_equal(descreened(page()), page())


@pytest.mark.slow
@pytest.mark.parametrize("turn", [0, 1])
def test_a_line_of_34_000_pixels(turn):
    text = " ".join(PARAGRAPHS * 8)
    line = sheet((38_000, 60), (20, 16, text, 19))
    assert np.flatnonzero(line.min(axis=0) < 128)[-1] > 34_000
    assert text_of(np.rot90(line, turn)) == text


def test_a_long_strip_is_cut_without_seams():
    ramp = np.tile((np.arange(40_000) % 200).astype(np.uint8), (60, 1))
    strip = straight_line(100, 39_900, 30, 13).cut(ramp, StripShape(stretch=1.0, margin=0.0))
    assert np.array_equal(strip[16], ramp[30, 100:39_900])
