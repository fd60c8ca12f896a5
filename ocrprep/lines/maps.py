"""What the line finder's network sees and what it answers, for training and for reading alike."""

import cv2
import numpy as np

from ocrprep.arrays import Array, Gray

CELL = 2  # image pixels along the side of one cell of the maps
BEST_SIZE = 8.5  # the text size, in pixels, that the network is most at home with
CORE = 0.3  # a line's core reaches this many sizes above and below its spine
# The maps: the odds that a cell is in the core of a level line, the logarithm of that line's size over BEST_SIZE,
# and the odds that the cell is on text that runs up or down the page.
IN_CORE, LOG_SIZE, SIDEWAYS = range(3)


def page_features(gray: Gray) -> Array:
    """Lightness, and contrast with the neighbourhood relative to the page's strongest."""
    lightness = gray.astype(np.float32)
    around = cv2.blur(lightness, (33, 33))
    contrast = (lightness - around) / (around + 24)
    strongest = max(float(np.percentile(np.abs(contrast[::3, ::3]), 99.5)), 0.06)
    return cv2.merge([lightness * np.float32(1 / 128) - 1, np.clip(contrast * np.float32(2 / strongest), -4, 4)])
