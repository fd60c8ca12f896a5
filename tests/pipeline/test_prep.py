"""Pages made ready for other engines, and the binarizer behind that."""

import io
import random
import shutil
import subprocess
import sys

import cv2
import numpy as np
import pypdfium2
import pytesseract
import pytest
from pages import BASE, PARAGRAPHS, base, curled, error, foreign_lines, notice, on_a_desk, rotated, sheet, wrapped
from PIL import Image
from samples import encoded
from samples import ocrprep as command

import ocrprep
from ocrprep.evaluation.pixel_metrics import f_measure
from ocrprep.runtime import tiling
from ocrprep.synthesis import defects

needs_tesseract = pytest.mark.skipif(not shutil.which("tesseract"), reason="the Tesseract program is not installed")


def damaged(gray=None, seed=3):
    page, rng = defects.to_lightness(base() if gray is None else gray), random.Random(seed)
    ghost = cv2.GaussianBlur(np.roll(1 - page[:, ::-1], 19, axis=0), (0, 0), 1.2)
    page = defects.stain(page * (1 - 0.3 * ghost), 17, rng)
    return defects.to_bytes(page * np.linspace(0.35, 0.95, page.shape[1], dtype=np.float32))


CHANGES = {
    "clean": base,
    "damaged": damaged,
    "turned": lambda: rotated(base(), 110),
    "upside down": lambda: rotated(base(), 180),
    "on a desk": lambda: on_a_desk(base()),
    "curled": lambda: curled(base()),
    "white on black": lambda: ~base(),
    "bordered": lambda: np.pad(base(), 70),
    "small": lambda: cv2.resize(base(), None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA),
}


@pytest.mark.slow
@needs_tesseract
@pytest.mark.parametrize("change", CHANGES)
def test_tesseract_reads_the_result(change, monkeypatch):
    monkeypatch.setenv("OMP_THREAD_LIMIT", "1")
    assert error(pytesseract.image_to_string(ocrprep.prep(CHANGES[change]()))) < 1


@pytest.mark.slow
@pytest.mark.parametrize("change", ["turned", "on a desk", "curled", "bordered"])
def test_the_result_is_level_and_white_around(change):
    image = np.asarray(ocrprep.prep(CHANGES[change]()))
    (page,) = ocrprep.read(image).pages
    assert abs(page.angle) < 0.5
    assert max(np.ptp([y for _, y in line.baseline]) for line in page.lines) < 0.35 * page.words[0].box.height
    assert image[:15].min() == image[:, -15:].min() == 255


@pytest.mark.slow
@pytest.mark.parametrize("bitonal", [False, True])
@pytest.mark.parametrize("notes", ["Printed by the council", PARAGRAPHS[0]])
def test_small_print_survives(notes, bitonal):
    page, text = notice(notes)
    assert error(ocrprep.read(ocrprep.prep(page, bitonal=bitonal)).text, text) < 1


def test_a_last_column_close_to_the_edge_survives():
    rows = [("Rope and tar for the boats", str(170 * row + 113)) for row in range(10)]
    page = sheet((700, 560), *[(x, 30 + 50 * y, row[x > 40], 28) for y, row in enumerate(rows) for x in (40, 632)])
    assert error(ocrprep.read(ocrprep.prep(page)).text, " ".join(map(" ".join, rows))) == 0


def test_a_black_band_that_touches_the_edge_of_a_bitmap_keeps_its_text():
    page = np.where(base() < 150, 0, 255).astype(np.uint8)
    page[182:270] = ~page[182:270]
    assert error(ocrprep.read(ocrprep.prep(page)).text) < 1


def test_a_line_in_an_unknown_script_stays_for_another_engine():
    page = np.vstack([base(), foreign_lines("Arabic", 1, base().shape[1])])
    inked = [(np.asarray(ocrprep.prep(image)) < 128).any(axis=1).astype(int) for image in (base(), page)]
    assert np.flatnonzero(inked[1])[-1] > np.flatnonzero(inked[0])[-1] + 50


def test_grey_by_default_and_bitonal_on_request():
    assert len(np.unique(ocrprep.prep(damaged()))) > 100
    assert ocrprep.prep(damaged(), bitonal=True).mode == "1"


def test_the_dpi_tag_follows_the_scaling():
    small = Image.fromarray(CHANGES["small"]())
    result = ocrprep.prep(encoded(small, "PNG", dpi=(100, 100)))
    inches = [ocrprep.read(image).pages[0].lines[0].box.width for image in (small, result)]
    assert result.info["dpi"][0] > 200
    assert inches[1] / result.info["dpi"][0] == pytest.approx(inches[0] / 100, rel=0.02)


@pytest.mark.slow
def test_a_spread_is_split_only_on_request(tmp_path):
    left, right = (wrapped(text, 30) for text in PARAGRAPHS[:2])
    cv2.imwrite(str(tmp_path / "spread.png"), sheet((1200, 500), (70, 70, left, 28), (680, 70, right, 28)))
    cv2.imwrite(str(tmp_path / "single.png"), base())
    command("prep", "spread.png", "-o", "whole/", cwd=tmp_path)
    command("prep", "spread.png", "single.png", "-o", "split/", "--split", cwd=tmp_path)
    assert [path.name for path in tmp_path.glob("whole/*.png")] == ["spread.png"]
    for name, text in (("spread-1", left), ("spread-2", right), ("single", BASE)):
        assert error(ocrprep.read(tmp_path / "split" / f"{name}.png").text, text) < 1


@pytest.mark.parametrize("shape", [(1, 1), (2, 700), (300, 200)])
def test_a_blank_page_stays_blank(shape):
    assert np.asarray(ocrprep.prep(np.full(shape, 200, np.uint8))).min() == 255


@pytest.mark.slow
@needs_tesseract
def test_the_ocrmypdf_plugin_cleans_without_moving_anything(tmp_path):
    (tmp_path / "in.pdf").write_bytes(encoded(Image.fromarray(damaged()), "PDF", resolution=200, quality=95))
    arguments = ["--plugin", "ocrprep.ocrmypdf", "--output-type", "pdf", "--optimize", "0", "in.pdf", "out.pdf"]
    subprocess.run([sys.executable, "-m", "ocrmypdf", *arguments], cwd=tmp_path, check=True)
    before, after = (
        pypdfium2.PdfDocument(io.BytesIO((tmp_path / name).read_bytes()))[0] for name in ("in.pdf", "out.pdf")
    )
    text = after.get_textpage()
    assert error(text.get_text_range()) < 1
    assert np.array_equal(before.render().to_numpy(), after.render().to_numpy())
    start, _ = text.search("council").get_next()
    word = next(word for word in ocrprep.read(base()).pages[0].words if word.text == "council")
    assert text.get_charbox(start)[0] * 200 / 72 == pytest.approx(word.box.left, abs=8)


@pytest.mark.slow
@pytest.mark.parametrize(("method", "least"), [("neural", 85), ("hybrid", 85), ("spline", 70)])
def test_learned_binarizers_find_the_ink(method, least):
    large = cv2.resize(base(), None, fx=2, fy=2, interpolation=cv2.INTER_CUBIC)
    assert f_measure(large < 160, ocrprep.binarize(damaged(large), method) == 0) > least


def test_borders_become_paper_and_white_letters_become_ink():
    assert (ocrprep.binarize(np.pad(base(), 70))[:60] == 255).all()
    assert f_measure(base() < 160, ocrprep.binarize(~base()) == 0) > 80


def test_tiles_leave_no_seams(monkeypatch):
    whole = ocrprep.binarize(damaged())
    monkeypatch.setattr(tiling, "_NETWORK_TILE", 256)
    assert (ocrprep.binarize(damaged()) != whole).mean() < 0.001
