"""Filters that even out lighting and restore contrast."""

import math
from typing import Annotated

import cv2
import numpy as np

from ocrprep.arrays import Array, Gray
from ocrprep.errors import UsageError
from ocrprep.imaging.histogram import above_otsu, class_means, histogram, otsu_level, quantile, stretched
from ocrprep.imaging.paper import closed, divided, enlarge, flattened, interpolated, paper_window
from ocrprep.imaging.text_size import box, odd, text_size, text_window
from ocrprep.methods.parameters import Range, Seed, Window
from ocrprep.methods.registry import image_filter

Percent = Annotated[float, Range(0, 100)]


@image_filter()
def stretch(gray: Gray, low: Percent = 0.5, high: Percent = 99) -> Gray:
    """Makes the low percentile black and the high one white, enlarging contrast four times at most."""
    if low >= high:
        raise UsageError(f"stretch: low ({low:g}) must be below high ({high:g})")
    counts = histogram(gray)
    return stretched(gray, quantile(counts, low / 100), quantile(counts, high / 100))


@image_filter()
def flatten(gray: Gray, window: Window = None) -> Gray:
    """Divides by the estimated paper, which removes shadows and stains wider than the window."""
    return flattened(gray, window)


@image_filter(paper="Xiong et al., in Lins et al. 2021")
def bottomhat(gray: Gray, window: Window = None) -> Gray:
    """What a closing with a disk fills in, as dark on white. The disk's width comes from the stroke width."""
    paper = closed(gray, window or paper_window(text_size(gray)), cv2.MORPH_ELLIPSE, widest=25)
    return cv2.bitwise_not(cv2.subtract(paper, gray))


@image_filter(paper="Michalak and Okarma 2019")
def entropy(gray: Gray, window: Window = None) -> Gray:
    """Evens out lighting, taking windows of low entropy for bare paper.

    Ours: entropy is that of 32 levels on a thinned grid, and under text the paper is the page's dilation, corrected
    by what dilation adds to bare paper nearby.
    """
    window = min(window or text_window(gray, 0.8), 2 * max(gray.shape) + 1)
    step = max(1, window // 9)
    small = np.ascontiguousarray(gray[::step, ::step])
    area = (odd(window / step),) * 2
    shares = np.arange(256) / 255
    information = (-shares * np.log2(np.maximum(shares, 1e-9)) * 50).astype(np.float32)  # five bits make 250
    total = np.zeros(small.shape, np.float32)
    for low in range(0, 256, 8):
        total += cv2.LUT(cv2.blur(cv2.inRange(small, (low,), (low + 7,)), area), information)
    bare = cv2.bitwise_not(above_otsu(cv2.convertScaleAbs(total)))
    dilated, smooth = cv2.blur(cv2.dilate(small, np.ones(area, np.uint8)), area), cv2.blur(small, area)
    excess = interpolated(cv2.subtract(dilated, smooth), bare)
    even = divided(gray, enlarge(cv2.subtract(dilated, excess), gray))
    return stretch(even, high=100)


@image_filter(paper="Krupiński, Lech and Okarma 2019")
def ggd(gray: Gray, samples: Annotated[int, Range(100, 10**7)] = 5000, seed: Seed = 0) -> Gray:
    """Fits a generalised Gaussian to randomly drawn pixels, and whitens the paper that it describes.

    Ours: the fit is by moments, to the pixels above Otsu's threshold, and white starts where the density has fallen
    to a fifth of its peak.
    """
    drawn = gray.ravel()[np.random.default_rng(seed).integers(gray.size, size=samples)]
    paper = drawn[drawn > otsu_level(histogram(drawn[None]))].astype(float)
    if not len(paper):
        return gray.copy()
    distance = np.abs(paper - paper.mean()) + 1e-6
    shapes = np.geomspace(0.3, 8, 200)
    first, second, third = (np.array([math.gamma(order / shape) for shape in shapes]) for order in (1, 2, 3))
    fit = np.abs(second**2 / (first * third) - distance.mean() ** 2 / np.mean(distance**2)).argmin()
    scale = distance.mean() * first[fit] / second[fit]
    white = int(paper.mean() - scale * math.log(5) ** (1 / shapes[fit]))
    return stretched(gray, np.percentile(drawn, 0.5), max(white, int(paper.min())))


@image_filter(paper="Rahiche and Cheriet 2019")
def kalman(gray: Gray, window: Window = None) -> Gray:
    """Tracks the levels of paper and ink along the page with Kalman filters, and spreads them to white and black.

    Ours: each level is a random walk, observed as the brightest and darkest pixel of half-window blocks. Blocks
    without ink do not observe it. The filter runs both ways, down the page and then across.
    """
    block = min(window or paper_window(text_size(gray)), 2 * max(gray.shape) + 1) // 2 + 1
    smooth, brush = cv2.blur(gray, (3, 3)), cv2.getStructuringElement(cv2.MORPH_RECT, box(block, gray))
    step = max(1, block // 2)
    lightest, darkest = (pick(smooth, brush)[::step, ::step].copy() for pick in (cv2.dilate, cv2.erode))
    contrast = cv2.subtract(lightest, darkest)
    counts = histogram(contrast)
    usual = class_means(counts, otsu_level(counts))[1]
    # A block inside a wide stroke says little about the paper.
    shaded = cv2.subtract(closed(lightest, 9), lightest).astype(np.float32)
    paper = _tracked(lightest, 1 / (1 + (shaded / 4) ** 2), drift=1)
    ink = _tracked(darkest / np.maximum(paper, 1), np.minimum(contrast / usual, 1) ** 8 + 1e-9, drift=1e-3) * paper
    span = np.maximum(paper - ink, np.maximum(paper / 4, 16))
    darkness = cv2.subtract(enlarge(cv2.convertScaleAbs(paper), gray), gray)
    return cv2.bitwise_not(cv2.divide(darkness, enlarge(cv2.convertScaleAbs(span), gray), scale=255))


def _tracked(observed: Array, precision: Array, drift: float) -> Array:
    """Smooth a random walk whose steps have the variance `drift`, from observations of known precision."""
    level: Array = observed.astype(np.float32)
    precision = precision.astype(np.float32)
    for _ in range(2):
        evidence = np.stack([level * precision, precision], axis=1)  # the filter's information form
        total = evidence.copy()
        for rows in (range(len(level)), range(len(level) - 1, -1, -1)):
            state = np.zeros_like(evidence[0])
            for row in rows:
                state /= 1 + drift * state[1]  # predict
                total[row] += state
                state += evidence[row]  # update
        level, precision = (total[:, 0] / total[:, 1]).T, total[:, 1].T
    return level
