"""A gate on the reading error of generated pages, which needs no outside data.

The pages are damaged here and not by `ocrprep.synthesis`, so that a change to the training data cannot move the gate.
"""

import cv2
import numpy as np
import pytest
from pages import PARAGRAPHS, curled, error, on_a_desk, rotated, wrapped

import ocrprep
from ocrprep.synthesis import plain_page

# A language model cannot guess these, so they test the network.
FIGURES = "Invoice 40718, dated 23 May 1962: Mr Quigley of Zwolle owes 395 crowns (see folio 86) for 17 kegs."
TEXT = wrapped(" ".join([*PARAGRAPHS, FIGURES]))


def noisy(levels, deviation):
    return (levels + np.random.default_rng(0).normal(0, deviation, levels.shape)).clip(0, 255).astype(np.uint8)


def small(page):
    return cv2.resize(page, None, fx=0.33, fy=0.33, interpolation=cv2.INTER_AREA)


def blurred(page):
    return noisy(cv2.GaussianBlur(page, (0, 0), 2.3) * 0.9, 4)


def faded(page):
    return noisy(200 + page * 0.1, 5)


def stained(page):
    stains = np.random.default_rng(0).uniform(0.25, 1, (9, 9))
    return noisy((60 + page * 0.7) * cv2.resize(stains, page.shape[::-1], interpolation=cv2.INTER_CUBIC), 8)


def showing_through(page):
    back = cv2.GaussianBlur(np.roll(page[:, ::-1], 13, axis=0), (0, 0), 1.2)
    return noisy((50 + page * 0.7) * (0.45 + 0.55 * back / 255), 4)


def faxed(page):
    coarse = cv2.resize(page, None, fx=0.6, fy=0.6, interpolation=cv2.INTER_AREA)
    return (noisy(coarse, 35) > 140) * np.uint8(255)


def compressed(page):
    half = cv2.resize(page, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return cv2.imdecode(cv2.imencode(".jpg", half, [cv2.IMWRITE_JPEG_QUALITY, 8])[1], cv2.IMREAD_GRAYSCALE)


def upside_down_and_skewed(page):
    return rotated(page, 187)


DAMAGE = [small, blurred, faded, stained, showing_through, faxed, compressed, upside_down_and_skewed, curled, on_a_desk]
# Character error in percent, about twice what is reached, to allow for other processors and retrained models.
MOST_ERROR, MOST_MEAN_ERROR = 6, 1


@pytest.fixture(scope="module")
def errors():
    page = plain_page(TEXT, 28)
    return {damage.__name__: error(ocrprep.read(damage(page)).text, TEXT) for damage in DAMAGE}


def test_a_clean_page_is_read_without_an_error():
    assert ocrprep.read(plain_page(TEXT, 28)).text.strip() == TEXT


@pytest.mark.slow
def test_no_kind_of_damage_defeats_the_reading(errors):
    assert {name: each for name, each in errors.items() if each > MOST_ERROR} == {}


def test_the_mean_error_of_damaged_pages(errors):
    assert np.mean(list(errors.values())) <= MOST_MEAN_ERROR, errors
