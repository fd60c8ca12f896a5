"""Where a page has edges."""

import cv2
import numpy as np

from ocrprep.arrays import Array, Gray
from ocrprep.histogram import LEVELS, above_otsu, histogram, otsu_level, quantile
from ocrprep.parallel import in_tiles
from ocrprep.textsize import MIN_CONTRAST

SQUARE = np.ones((3, 3), np.uint8)


def local_contrast(gray: Gray) -> Gray:
    """255·(max − min)/(max + min) over each pixel's 3×3 neighbourhood, and 0 where all nine are black."""
    brightest, darkest = cv2.dilate(gray, SQUARE), cv2.erode(gray, SQUARE)
    spread = cv2.subtract(brightest, darkest, dst=darkest)
    middle = cv2.addWeighted(brightest, 1, spread, -0.5, 0.25, dst=brightest)
    return cv2.divide(spread, middle, dst=spread, scale=127.5)


def high_contrast(gray: Gray) -> Array:
    """255 along the edges of strokes (Su, Lu and Tan 2010)."""
    return above_otsu(local_contrast(gray), least=MIN_CONTRAST / 2)


def slopes(gray: Gray) -> tuple[Array, Array]:
    """Sobel's derivatives across and down. A sharp step of one level gives 4."""
    across, down = (cv2.Sobel(gray, cv2.CV_16S, *order, borderType=cv2.BORDER_REPLICATE) for order in ((1, 0), (0, 1)))
    return across, down


def steepness(gray: Gray) -> Gray:
    """The gradient's magnitude, as the height of a sharp step that would give it."""

    def magnitude(tile: Gray) -> Gray:
        across, down = (slope.astype(np.float32) for slope in slopes(tile))
        return cv2.convertScaleAbs(cv2.magnitude(across, down), alpha=0.25)

    return in_tiles(magnitude, gray, margin=1)


def canny(gray: Gray, low: float, high: float) -> Array:
    """Canny's edges, with thresholds in the units of `steepness`."""
    return cv2.Canny(gray, 4 * low, 4 * high, L2gradient=True)


def edge_strength(steep: Gray, share: float = 0.9) -> int:
    """The steepness of a page's strong edges: that quantile of what Otsu's method counts as steep."""
    counts = histogram(steep)
    return max(quantile(counts * (otsu_level(counts) < LEVELS), share), MIN_CONTRAST)


def denoised(gray: Gray, stroke: float) -> Gray:
    """As much blur as finding the edges of such strokes needs."""
    return cv2.GaussianBlur(gray, (0, 0), max(0.6, stroke / 12))
