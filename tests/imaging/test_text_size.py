import cv2
import numpy as np
import pytest
from toolbox_pages import ODD_SHAPES, noisy, scanned, shadowed, with_headline

from ocrprep.imaging.text_size import DEFAULT, text_size


@pytest.mark.parametrize("scale", [0.6, 2, 6])
def test_sizes_follow_the_resolution(scale):
    base = text_size(scanned())
    size = text_size(cv2.resize(scanned(), None, fx=scale, fy=scale, interpolation=cv2.INTER_CUBIC))
    assert 15 <= base.height <= 25
    assert size.height == pytest.approx(scale * base.height, rel=0.2)
    assert size.stroke == pytest.approx(scale * base.stroke, rel=0.35)


@pytest.mark.slow
def test_shadows_headlines_and_a_large_empty_sheet_do_not_mislead():
    sheet = noisy(np.full((3500, 2500), 220.0))
    sheet[-len(scanned()) :, -scanned().shape[1] :] = scanned()
    for page in (shadowed(), with_headline()[0], sheet):
        assert text_size(page).height == pytest.approx(text_size(scanned()).height, rel=0.25)


def test_a_page_without_letters_gets_the_default():
    for shape in [*ODD_SHAPES, (1000, 1500), (1, 1_000_000)]:
        assert text_size(np.full(shape, 200, np.uint8)) == DEFAULT
