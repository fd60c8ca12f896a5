import cv2
import numpy as np
import pytest
from toolbox_pages import ODD_SHAPES, ink, random_gray, scanned, score

from ocrprep import binarize
from ocrprep.methods import registry

pytestmark = pytest.mark.filterwarnings("error", "ignore::ResourceWarning")


def cleaned(bitmap, spec):
    return binarize(bitmap, "otsu", post=spec)


@pytest.mark.parametrize("name", registry.names("post"))
def test_clean_pages_blank_ones_and_tiny_ones_come_through(name):
    assert score(cleaned(scanned(), name)) > 97
    for level in (0, 255):
        assert (cleaned(np.full((30, 30), level, np.uint8), name) == level).all()
    for shape in ODD_SHAPES:
        assert np.isin(cleaned(random_gray(shape), name), (0, 255)).all()


@pytest.mark.parametrize("name", ["shrink", "despeckle"])
def test_specks_go_and_letters_stay(name):
    page = ~ink() * np.uint8(255)
    specked = page.copy()
    specked[5:20:6, 5::20] = 0
    result = cleaned(specked, name)
    assert result[:20].all()
    assert cv2.connectedComponents(~result)[0] == cv2.connectedComponents(~page)[0]  # full stops and dots too


def test_swell_fills_a_hole_and_a_break_and_thickens_nothing():
    bar = np.full((30, 30), 255, np.uint8)
    bar[10:15, 3:27] = 0
    damaged = bar.copy()
    damaged[12, 8] = damaged[11:14, 18] = 255
    assert np.array_equal(cleaned(damaged, "swell:window=5"), bar)


def test_deghost_drops_a_soft_blot():
    page = scanned()
    blot = 130 * np.exp(-(np.hypot(*np.ogrid[-15:15, -40:40]) ** 2) / 120)
    page[:30, 100:180] -= blot.astype(np.uint8)
    assert binarize(page, "otsu")[15, 140] == 0
    assert cleaned(page, "deghost")[:30].all()
