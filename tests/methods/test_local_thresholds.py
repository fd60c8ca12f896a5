import numpy as np
import pytest
from toolbox_pages import each_window, random_gray, scanned

from ocrprep import binarize

WINDOW = 15
PAGE = np.hstack([scanned()[60:110, 60:120], random_gray((50, 20))])
P = PAGE.astype(float)
M, S, LOW, HIGH = (each_window(PAGE, WINDOW, statistic) for statistic in (np.mean, np.std, np.min, np.max))
D = np.abs(P - M) / 255
THRESHOLDS = {
    "niblack": M - 0.2 * S,
    "sauvola": M * (1 + 0.2 * (S / 128 - 1)),
    "wolf": M - 0.2 * (1 - S / S.max()) * (M - P.min()),
    "nick": M - 0.2 * np.hypot(S, M),
    "inick": M - P.std() / (255 - 1.5 * P.std()) * np.hypot(S, M),
    "cnw": (2 * M + M * 0.35 * (S / M - S / S.max() - 1)) / 2,
    "bradley": M * 0.9,
    "midgray": (HIGH + LOW) / 2,
    "bernsen": np.where(HIGH - LOW > 60, (HIGH + LOW) / 2, 0),
    "singh": M * (1 + 0.2 * (D / (1 - D) - 1)),
    "wan": (HIGH + M) / 2 * (1 + 0.2 * (S / 128 - 1)),
}


@pytest.mark.parametrize("name", THRESHOLDS)
def test_a_local_method_is_its_formula(name):
    threshold = THRESHOLDS[name]
    decided = (np.abs(P - threshold) > 1e-3) | (name in ("midgray", "bernsen"))
    assert decided.mean() > 0.99
    assert np.array_equal((binarize(PAGE, name, window=WINDOW) == 0)[decided], (threshold >= P)[decided])


def test_sauvola_on_a_tiny_row():
    assert binarize(np.array([[200, 30, 210]], np.uint8), "sauvola", window=75, k=0.2).tolist() == [[255, 0, 255]]


@pytest.mark.parametrize("name", THRESHOLDS)
def test_flat_paper_beside_writing_stays_paper(name):
    page = np.full((40, 120), 180, np.uint8)
    page[10:30, 10:13] = 20
    assert np.array_equal(binarize(page, name, window=WINDOW)[:, 30:], np.full((40, 90), 255))


def test_isauvola_drops_ink_without_a_sharp_edge():
    blot = 220 - 110 * np.exp(-(np.hypot(*np.ogrid[-40:40, -100:40]) ** 2) / 120)
    blot[20:60, 20:24] = 20
    plain, improved = (binarize(blot.astype(np.uint8), name, window=41) for name in ("sauvola", "isauvola"))
    assert (plain[40, 100], plain[40, 21], improved[40, 100], improved[40, 21]) == (0, 0, 255, 0)


def test_curkovic_follows_its_two_equations():
    from ocrprep.methods.binarizers.curkovic import factor, ingredients

    assert factor(102, 204) == pytest.approx(0.4 + 0.6 / (1 + 0.16 * np.exp(0.4 + 25.5 / 40.8)))
    parts = ingredients(PAGE, WINDOW)
    expected = (factor(parts.ink, parts.paper) * parts.median > P) & (parts.mean > P)
    assert expected.any()
    assert np.array_equal(binarize(PAGE, "curkovic", window=WINDOW) == 0, expected)
