"""Ćurković's binarizer, in parts that the learned binarizers build on."""

from typing import NamedTuple

import cv2
import numpy as np

from ocrprep.arrays import Array, Bitmap, Gray
from ocrprep.imaging.histogram import LEVELS, histogram, quantile
from ocrprep.imaging.paper import flattened, paper_window
from ocrprep.imaging.text_size import box, odd, text_size
from ocrprep.imaging.windows import local_median
from ocrprep.methods.binarizers.classical import classical, tones
from ocrprep.methods.parameters import Window


class Ingredients(NamedTuple):
    ink: float  # T, the page's ink level
    paper: float  # B, the page's paper level
    median: Gray  # Lm, the local median
    mean: Gray  # La, the local mean


def ingredients(gray: Gray, window: int | None = None) -> Ingredients:
    """What the decision is made from, using OpenCV and NumPy only."""
    size = text_size(gray)
    window = window or odd(1.5 * size.height, least=33)
    paper = quantile(histogram(gray), 0.6)
    page = tones(flattened(gray, paper_window(size)))
    ink = page.toward_ink(0.7) / max(page.paper, 1) * paper
    return Ingredients(ink, paper, local_median(gray, window), cv2.blur(gray, box(window, gray)))


def factor(ink: float | Array, paper: float | Array) -> Array:
    """The logistic decision function f(T, B) of levels from 0 to 255 (equation 1)."""
    ink = np.maximum(ink, 1)
    low = np.maximum(ink / 255, 1 - paper / 255)
    return low + (1 - low) / (1 + low**2 * np.exp(np.minimum(low + (255 / 2 - ink) / (low * ink), 80)))


def decide(gray: Gray, parts: Ingredients, share: float) -> Bitmap:
    """Ink where the pixel is below both that share of the local median and the local mean (equation 2)."""
    limits = cv2.LUT(parts.median, np.ceil(LEVELS * share).clip(0, 255).astype(np.uint8))
    return cv2.compare(gray, cv2.min(limits, parts.mean), cv2.CMP_GE)


@classical(family="local", paper="Ćurković and Ćurković 2025")
def curkovic(gray: Gray, window: Window = None) -> Bitmap:
    """A logistic function of the page's ink and paper levels times the local median, capped by the local mean.

    Ours: the paper level is the page's 60th percentile, and the ink level is measured on the flattened page, between
    Otsu's threshold and the mean of what lies below it.
    """
    parts = ingredients(gray, window)
    return decide(gray, parts, float(factor(parts.ink, parts.paper)))
