"""Small pages with known ink, for the tests of filters and binarizers."""

from functools import cache

import cv2
import numpy as np

from ocrprep.evaluation.pixel_metrics import f_measure
from ocrprep.methods import registry
from ocrprep.synthesis import plain_page

CLASSICAL = [m.name for m in registry.methods("binarizer") if m.family not in ("learned", "chooser", "baseline")]
ODD_SHAPES = [(1, 1), (1, 4), (4, 1), (2, 2), (5, 7), (1, 300), (300, 1)]


@cache
def clean(size=32):
    page = plain_page("The quick brown fox jumps\nover 12 lazy dogs, twice.\n" * 2, size=size)
    page.flags.writeable = False
    return page


def ink(size=32):
    return clean(size) < 128


def noisy(levels, deviation=4, seed=0):
    return (levels + np.random.default_rng(seed).normal(0, deviation, levels.shape)).clip(0, 255).astype(np.uint8)


def scanned(size=32):
    return noisy(30 + clean(size) * (190 / 255))


def shadowed():
    """Its darkest paper is darker than its lightest ink."""
    return noisy((110 + clean() * (130 / 255)) * np.linspace(0.4, 1, clean().shape[1]), deviation=2)


def with_headline():
    """A page with an H of 100-pixel strokes above its text, and where the H is."""
    page = np.full((1200, 900), 220, np.uint8)
    page[-len(clean()) :, : clean().shape[1]] = 30 + clean() * (190 / 255)
    letter = np.zeros(page.shape, bool)
    letter[100:700, 100:200] = letter[100:700, 400:500] = letter[350:450, 100:500] = True
    page[letter] = 30
    return noisy(cv2.GaussianBlur(page, (0, 0), 0.8), deviation=3), letter


def random_gray(shape, seed=0):
    return np.random.default_rng(seed).integers(0, 256, shape, np.uint8)


def score(bitmap, size=32):
    return f_measure(ink(size), bitmap == 0)


def each_window(gray, window, statistic):
    """A statistic of every pixel's clipped window, the slow and plain way."""
    before, after = (window - 1) // 2, window // 2
    values = [
        statistic(gray[max(y - before, 0) : y + after + 1, max(x - before, 0) : x + after + 1].astype(float))
        for y, x in np.ndindex(gray.shape)
    ]
    return np.reshape(values, gray.shape)
