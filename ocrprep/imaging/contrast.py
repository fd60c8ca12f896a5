"""Where a page has edges."""

import cv2
import numpy as np

from ocrprep.arrays import Array, Gray
from ocrprep.imaging.histogram import LEVELS, above_otsu, histogram, otsu_level, quantile
from ocrprep.imaging.text_size import MIN_CONTRAST, odd
from ocrprep.runtime.tiling import in_tiles

CROSS = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))
SQUARE = np.ones((3, 3), np.uint8)
SHARP_STROKE = 7.2  # pixels; wider strokes come from finer scans, whose edges are wider too
MEDIAN_DIFFERENCE = 0.954  # between two samples of Gaussian noise, in deviations
NOISE_RANGE = 6  # deviations from the darkest noise to the brightest
SURE_CONTRAST = 40  # of 255; this much local contrast may be an edge, however noisy the page
NARROWEST_FOR_GRAIN = 8  # pixels; a narrower image has too few neighbours in a row to tell its noise


def grain(gray: Gray) -> float:
    """The deviation of the noise, from the differences between neighbours along a few rows."""
    rows = gray[:: len(gray) // 32 + 1]
    if rows.shape[1] < NARROWEST_FOR_GRAIN:
        return 0.0
    return quantile(histogram(cv2.absdiff(rows[:, 1:], rows[:, :-1])), 0.5) / MEDIAN_DIFFERENCE


def local_contrast(gray: Gray, side: int) -> Gray:
    """255·(max − min)/(max + min) over each pixel's neighbourhood, and 0 where it is all black."""
    brush = np.ones((side, side), np.uint8)
    brightest, darkest = cv2.dilate(gray, brush), cv2.erode(gray, brush)
    spread = cv2.subtract(brightest, darkest, dst=darkest)
    middle = cv2.addWeighted(brightest, 1, spread, -0.5, 0.25, dst=brightest)
    return cv2.divide(spread, middle, dst=spread, scale=127.5)


def high_contrast(gray: Gray, stroke: float = 1) -> Array:
    """255 along the edges of strokes (Su, Lu and Tan 2010)."""
    noise_range = max(NOISE_RANGE * grain(gray), MIN_CONTRAST / 2)
    return above_otsu(
        local_contrast(gray, odd(3 * softness(stroke))),
        least=min(127.5 * noise_range / (gray[::16, ::16].mean() + 1), SURE_CONTRAST),
    )


def slopes(gray: Gray) -> tuple[Array, Array]:
    """Sobel's derivatives across and down. A sharp step of one level gives 4."""
    across, down = (cv2.Sobel(gray, cv2.CV_16S, *order, borderType=cv2.BORDER_REPLICATE) for order in ((1, 0), (0, 1)))
    return across, down


def steepness(gray: Gray, gain: float = 1) -> Gray:
    """The gradient's magnitude, as the height of a sharp step that would give it."""

    def magnitude(tile: Gray) -> Gray:
        across, down = (slope.astype(np.float32) for slope in slopes(tile))
        return cv2.convertScaleAbs(cv2.magnitude(across, down), alpha=gain / 4)

    return in_tiles(magnitude, gray, margin=1)


def softness(stroke: float) -> float:
    """How many times as wide as a sharp scan's the edges of such strokes may be."""
    return max(1, stroke / SHARP_STROKE)


def denoised(gray: Gray, stroke: float) -> Gray:
    """As much blur as finding the edges of such strokes needs."""
    return cv2.GaussianBlur(gray, (0, 0), 0.6 * softness(stroke))


class Gradient:
    """A page's gradient, in units that do not depend on its resolution."""

    def __init__(self, gray: Gray, stroke: float) -> None:
        self.gain = softness(stroke)
        self.smooth = denoised(gray, stroke)
        self.steep = steepness(self.smooth, self.gain)
        counts = histogram(self.steep)
        level = otsu_level(counts)
        self.threshold = max(level, MIN_CONTRAST / 2)  # between paper and edges
        self.strong = max(quantile(counts * (level < LEVELS), 0.9), MIN_CONTRAST)

    def canny(self, low: float, high: float, part: tuple[slice, ...] = ()) -> Array:
        return cv2.Canny(self.smooth[part], 4 * min(low, high) / self.gain, 4 * high / self.gain, L2gradient=True)
