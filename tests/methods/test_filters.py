import numpy as np
import pytest
from toolbox_pages import (
    ODD_SHAPES,
    clean,
    each_window,
    ink,
    noisy,
    random_gray,
    scanned,
    score,
    shadowed,
    with_headline,
)

from ocrprep import UsageError, binarize
from ocrprep.methods import registry
from ocrprep.methods.filters import to_gray

pytestmark = pytest.mark.filterwarnings("error", "ignore::ResourceWarning")
FILTERS = registry.names("filter")


def filtered(gray, spec):
    return binarize(gray, "none", filters=spec)


@pytest.mark.parametrize(
    ("name", "level"),
    {
        "luma": 124,
        "bt709": 118,
        "mean": 117,
        "min": 50,
        "max": 200,
        "lightness": 125,
        "red": 200,
        "green": 100,
        "blue": 50,
    }.items(),
)
def test_grayscale_conversions(name, level):
    for shape in [(1, 1), (4, 1), (5, 70)]:
        assert np.array_equal(to_gray(np.full((*shape, 3), (200, 100, 50), np.uint8), name), np.full(shape, level))
    gray = random_gray((16, 64))
    assert np.array_equal(to_gray(np.dstack([gray] * 3), name), gray)
    assert np.array_equal(to_gray(gray, name), gray)


@pytest.mark.parametrize("name", FILTERS)
def test_flat_and_tiny_images_come_through(name):
    for level in (0, 180, 255):
        assert np.ptp(filtered(np.full((40, 50), level, np.uint8), name)) == 0
    has_window = "window" in registry.find("filter", name).parameters
    for shape in ODD_SHAPES:
        for spec in (name, f"{name}:window=4", f"{name}:window=100001") if has_window else (name,):
            result = filtered(random_gray(shape), spec)
            assert (result.shape, result.dtype) == (shape, np.uint8)


@pytest.mark.parametrize("name", FILTERS)
def test_writing_survives(name):
    for page in (scanned(), ~ink() * np.uint8(255)):
        assert score(binarize(page, "otsu", filters=name)) > 85


@pytest.mark.parametrize("name", ["gaussian", "median", "bilateral", "guided", "wiener", "curvelet"])
def test_smoothing_lowers_noise(name):
    assert filtered(scanned(), name)[:20].std() < 0.7 * scanned()[:20].std()


@pytest.mark.parametrize("spec", ["median:window=7", "bilateral:sigma=3", "guided:window=7", "wiener:window=7"])
def test_an_edge_stays_sharp(spec):
    step = filtered(noisy(np.tile(np.repeat([50.0, 200.0], 100), (40, 1))), spec).mean(axis=0)
    assert step[100] - step[99] > 135


@pytest.mark.parametrize("spec", ["flatten", "bottomhat", "entropy", "kalman", "gabor", "curvelet:lighting=1"])
def test_evening_out_the_light_rescues_otsu(spec):
    assert score(binarize(shadowed(), "otsu", filters=spec)) > 75 > 40 > score(binarize(shadowed(), "otsu"))


def test_flatten_whitens_paper_and_keeps_a_headline_dark():
    page, _ = with_headline()
    flat = filtered(page, "flatten")
    assert flat[105:695, 105:195].max() < 60
    assert np.median(flat[:90]) > 245


def test_wiener_is_its_formula():
    gray = scanned()[60:100, 60:120]
    mean, variance = each_window(gray, 5, np.mean), each_window(gray, 5, np.var)
    expected = mean + (variance - variance.mean()).clip(0) / variance * (gray - mean)
    assert np.abs(filtered(gray, "wiener:window=5") - expected).max() < 0.51


def test_median_is_the_median():
    gray = random_gray((20, 20))
    assert np.array_equal(filtered(gray, "median:window=5")[2:-2, 2:-2], each_window(gray, 5, np.median)[2:-2, 2:-2])


def test_stretch_spreads_the_percentiles():
    ramp = np.arange(100, 201, dtype=np.uint8)[None]
    assert filtered(ramp, "stretch:low=10,high=90")[0, [0, 10, 30, 90, 100]].tolist() == [0, 0, 64, 255, 255]
    with pytest.raises(UsageError, match="below"):
        filtered(ramp, "stretch:low=90,high=10")


def test_ggd_whitens_the_paper_and_darkens_the_ink():
    result = filtered(noisy(90 + clean() * 0.35), "ggd")
    assert (result[clean() == 255] == 255).mean() > 0.9
    assert np.median(result[clean() == 0]) < 30
