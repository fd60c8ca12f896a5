"""Binarizers that estimate the paper and threshold the difference from it."""

from typing import Annotated

import cv2
import numpy as np

from ocrprep.arrays import Bitmap, Gray, Image
from ocrprep.imaging.histogram import LEVELS
from ocrprep.imaging.paper import enlarge
from ocrprep.imaging.text_size import odd, reduce, text_size, text_window
from ocrprep.imaging.windows import local_mean, local_median
from ocrprep.methods.binarizers.classical import classical, split_flat
from ocrprep.methods.binarizers.local_thresholds import bradley, sauvola
from ocrprep.methods.filters.cleanup import despeckle, shrink, swell
from ocrprep.methods.filters.grayscale import darkest
from ocrprep.methods.filters.lighting import entropy
from ocrprep.methods.filters.smoothing import wiener
from ocrprep.methods.parameters import Fraction, Range, Signed, Window

MICHALAK = "Michalak and Okarma, in Lins et al. 2021"


@classical(family="background", paper="Gatos, Pratikakis and Perantonis 2006")
def gatos(
    gray: Gray,
    window: Window = None,
    k: Signed = 0.2,
    q: Fraction = 0.6,
    p1: Annotated[float, Range(0, 0.99)] = 0.5,
    p2: Fraction = 0.8,
) -> Bitmap:
    """Wiener filter, rough Sauvola, the paper interpolated under that ink, a threshold below it, shrink and swell.

    Ours: shrink and swell use their own defaults, with a window of a tenth of Sauvola's at most.
    """
    window = window or text_window(gray, 2)
    smooth = wiener(gray, 3)
    rough = sauvola(smooth, window, k)
    if rough.all() or not rough.any():
        return rough
    paper = cv2.copyTo(smooth, rough, local_mean(smooth, window, mask=rough))
    darkness = cv2.subtract(paper, smooth)
    contrast = cv2.mean(darkness, cv2.bitwise_not(rough))[0]
    usual = max(1, cv2.mean(smooth, rough)[0])
    # The margin shrinks to p2 of itself on dark paper, along a logistic curve.
    logistic = (1 + np.tanh((2 * LEVELS / usual - 1 - p1) / (1 - p1))) / 2
    margins = (q * contrast * (p2 + (1 - p2) * logistic)).astype(np.uint8)
    bitmap = cv2.compare(darkness, cv2.LUT(paper, margins), cv2.CMP_LE)
    side = odd(window / 20)
    return swell(shrink(bitmap, side), side)


@classical(family="background", paper=MICHALAK)
def michalak_resample(gray: Gray, window: Window = None) -> Bitmap:
    """Subtracts the page reduced by the window and enlarged again, raises the contrast, and applies Otsu."""
    paper = enlarge(reduce(gray, window or text_window(gray, 3)), gray)
    return split_flat(cv2.bitwise_not(cv2.convertScaleAbs(cv2.subtract(paper, gray), alpha=1.25)))


@classical(family="background", paper=MICHALAK)
def michalak_entropy(gray: Gray, window: Window = None, t: Fraction = 0.25) -> Bitmap:
    """Evens out the lighting by local entropy, then applies Bradley's threshold with five times the window."""
    window = window or text_window(gray, 0.8)
    return bradley(entropy(gray, window), odd(5 * window), t)


@classical(family="background", paper=MICHALAK)
def michalak_regions(
    gray: Gray,
    window: Window = None,
    a: Annotated[float, Range(0, 2)] = 0.95,
    b: Annotated[float, Range(-255, 255)] = 15,
    layers: Annotated[int, Range(1, 16)] = 4,
) -> Bitmap:
    """a·mean − b for each square region, averaged over layers of regions shifted against each other."""
    window = min(window or text_window(gray, 2), max(gray.shape))
    total = np.zeros(gray.shape, np.uint16)
    for layer in range(layers):
        shift = window * layer // layers
        rows, columns = (np.unique(np.arange(-shift, side, window).clip(0)) for side in gray.shape)
        heights, widths = np.diff(rows, append=gray.shape[0]), np.diff(columns, append=gray.shape[1])
        bands = np.array(
            [gray[top : top + tall].sum(axis=0, dtype=np.uint32) for top, tall in zip(rows, heights, strict=True)]
        )
        means = np.add.reduceat(bands, columns, axis=1, dtype=float) / np.outer(heights, widths)
        total += (a * means - b).clip(0, 255).astype(np.uint8).repeat(widths, axis=1).repeat(heights, axis=0)
    return (gray * np.uint16(layers) > total) * np.uint8(255)


@classical(family="background", paper="Bloechle, in Lins et al. 2021", colour=True)
def yinyang(image: Image, window: Window = None) -> Bitmap:
    """Subtracts the median colour of overlapping windows, keeps the darkest channel, applies Otsu and drops specks.

    Ours: the median is taken channel by channel, with no palette.
    """
    size = text_size(image if image.ndim == 2 else darkest(image))
    difference = cv2.bitwise_not(cv2.subtract(local_median(image, window or odd(2 * size.height, least=33)), image))
    return despeckle(split_flat(difference if image.ndim == 2 else darkest(difference)))
