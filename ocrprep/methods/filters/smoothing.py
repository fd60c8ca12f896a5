"""Filters that take out noise."""

from typing import Annotated

import cv2
import numpy as np

from ocrprep.arrays import Array, Gray
from ocrprep.imaging.text_size import box, odd, stroke_width
from ocrprep.imaging.windows import Local, levels, local_median, mean_variance
from ocrprep.methods.parameters import Range, Window
from ocrprep.methods.registry import image_filter
from ocrprep.runtime.tiling import in_tiles

Sigma = Annotated[float | None, Range(0.1, 100)]
Contrast = Annotated[float, Range(1, 255)]


@image_filter()
def gaussian(gray: Gray, sigma: Sigma = None) -> Gray:
    """Gaussian blur, by default over a fifth of the stroke width."""
    return cv2.GaussianBlur(gray, (0, 0), sigma or max(0.5, stroke_width(gray) / 5))


@image_filter(paper="Tukey 1977")
def median(gray: Gray, window: Window = None) -> Gray:
    """The window's median: removes specks narrower than half of it."""
    return local_median(gray, window or odd(stroke_width(gray) / 2))


@image_filter(paper="Tomasi and Manduchi 1998")
def bilateral(gray: Gray, sigma: Annotated[float | None, Range(0.1, 10)] = None, contrast: Contrast = 20) -> Gray:
    """A blur among neighbours of similar level, which keeps edges stronger than the contrast."""
    sigma = sigma or min(max(1, stroke_width(gray) / 2), 6)

    def smooth(tile: Gray) -> Gray:
        # On bytes OpenCV rounds unevenly, and flat paper comes out in two levels.
        return cv2.convertScaleAbs(cv2.bilateralFilter(tile.astype(np.float32), 0, contrast, sigma))

    return in_tiles(smooth, gray, margin=int(2 * sigma) + 1)


@image_filter(paper="He, Sun and Tang 2013")
def guided(gray: Gray, window: Window = None, contrast: Contrast = 12) -> Gray:
    """The guided filter with the page as its own guide, which keeps edges stronger than the contrast."""
    side = odd(window or stroke_width(gray))

    def average(values: Array) -> Array:
        return cv2.blur(values, box(side, values))

    def smooth(tile: Gray) -> Gray:
        values = tile.astype(np.float32)
        mean = average(values)
        variance = np.maximum(average(values * values) - mean * mean, 0)
        gain = variance / (variance + contrast**2)
        return cv2.convertScaleAbs(average(gain) * values + average(mean * (1 - gain)))

    return in_tiles(smooth, gray, margin=side)


def _wiener(at: Local, noise: float) -> float:
    return at.pixel - (at.pixel - at.mean) * noise / max(at.variance, noise)


@image_filter(paper="Gatos, Pratikakis and Perantonis 2006")
def wiener(gray: Gray, window: Window = None, noise: Annotated[float | None, Range(0, 255)] = None) -> Gray:
    """Smooths where the local variance is low. The noise, a deviation, defaults to that of the average window."""
    window = window or odd(stroke_width(gray) / 2)
    variance = mean_variance(gray, window) if noise is None else noise**2
    return levels(gray, window, _wiener, max(variance, 1e-6))
