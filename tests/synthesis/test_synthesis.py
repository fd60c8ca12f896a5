"""Synthetic lines and pages, and the geometry they share with real ones."""

import random
from pathlib import Path

import cv2
import numpy as np
import pytest
from pages import error
from PIL import ImageFont

import ocrprep
from ocrprep.engines.cnn import Recogniser
from ocrprep.imaging.view import View
from ocrprep.lines.ink import line_in_outline
from ocrprep.synthesis import defects
from ocrprep.synthesis.lines import LineMaker
from ocrprep.synthesis.pages import LAYOUTS, PageMaker
from ocrprep.synthesis.texts import Texts
from ocrprep.synthesis.typefaces import X_HEIGHT, built_in_typeface, find_typefaces
from ocrprep.synthesis.typesetting import Style, Styles, set_line

DATA = Path(__file__).parents[2] / "data"
X11_FONTS = Path("/usr/share/fonts/X11/misc")


def test_lines_say_what_their_text_says():
    maker, rng = LineMaker(Styles(), Texts()), random.Random(0)
    samples = [maker.make(rng) for _ in range(40)]
    readings = [Recogniser().read(sample.image, [sample.line])[0].text for sample in samples]
    assert error(" ".join(readings), " ".join(sample.text for sample in samples)) < 8


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_pages_lines_lie_on_its_ink(layout):
    sheet, again = (PageMaker(Styles(), Texts()).make(random.Random(1), 10, layout) for _ in range(2))
    assert np.array_equal(sheet.ink, again.ink)
    assert len(sheet.lines) == len(sheet.texts) > 0
    for line in sheet.lines:
        assert sheet.ink[cv2.fillPoly(np.zeros_like(sheet.ink), [line.outline(1, 1).astype(np.int32)], 1) > 0].any()


@pytest.mark.parametrize("slack", [0, 8, 18])
def test_size_does_not_depend_on_how_loosely_a_line_is_outlined(slack):
    made = set_line("Nobody answered him until the autumn", Style(built_in_typeface()), random.Random(0))
    left, top, width, height = cv2.boundingRect(made.ink)
    outline = ocrprep.Box(left - slack, top - slack, left + width + slack, top + height + slack)
    found = line_in_outline(~made.ink, outline.corners, [])
    assert found.size == pytest.approx(made.line.size, rel=0.06)
    assert found.spine[:, 1].mean() == pytest.approx(made.line.spine[0, 1], abs=1)


@pytest.mark.parametrize("seed", range(10))
def test_weathering_keeps_the_shape_and_stays_finite(seed):
    rng = random.Random(seed)
    page = np.random.default_rng(seed).random((rng.randint(8, 90), rng.randint(8, 90)), np.float32)
    weathered = defects.weather(page, rng.uniform(4, 40), rng, severity=10)
    assert (weathered.shape, weathered.dtype, np.isfinite(weathered).all()) == (page.shape, np.float32, True)


@pytest.mark.parametrize("seed", range(10))
def test_a_view_leads_back_to_its_source(seed):
    rng = random.Random(seed)
    source = np.full((rng.randint(200, 301), rng.randint(200, 301)), 255, np.uint8)
    x, y = rng.randint(30, 170), rng.randint(30, 170)
    source[y - 10 : y + 10, x - 10 : x + 10] = 0
    view = View(source).scaled(rng.uniform(0.2, 2)).turned(rng.uniform(0, 360)).padded(7)
    moments = cv2.moments(~view.image)
    centre = np.array([moments["m10"], moments["m01"]]) / moments["m00"] + 0.5
    assert view.source_points(centre) == pytest.approx((x, y), abs=0.3)


@pytest.mark.parametrize("name", ["clean.png", "stained.jpg"])
def test_the_samples_are_read(name):
    assert error(ocrprep.read(DATA / name).text, (DATA / name).with_suffix(".gt.txt").read_text("utf-8")) < 1


@pytest.mark.parametrize(("category", "kind"), [("handwriting", "script"), ("monospace", "mono"), ("serif", "serif")])
def test_a_web_font_is_of_the_kind_that_its_package_states(tmp_path, category, kind):
    (tmp_path / "files").mkdir()
    (tmp_path / "files" / "plain-latin-400-normal.woff").write_bytes(ImageFont.load_default(10).font_bytes)
    (tmp_path / "metadata.json").write_text(f'{{"category": "{category}"}}')
    assert [face.kind for face in find_typefaces([tmp_path])] == [kind]


@pytest.mark.skipif(not X11_FONTS.joinpath("12x24.pcf.gz").exists(), reason="xfonts-base is not installed")
def test_bitmap_fonts_are_scaled_like_the_rest():
    faces = [face for face in find_typefaces([X11_FONTS]) if "pcf" in face.name]
    assert {face.kind for face in faces} == {"till"}
    assert all(abs(face.glyph("x").ink.any(axis=1).sum() - X_HEIGHT) <= 2 for face in faces)
