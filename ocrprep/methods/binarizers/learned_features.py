"""What the learned binarizers' networks see, for training and for use alike."""

import cv2
import numpy as np

from ocrprep.arrays import Array, Bitmap, Gray
from ocrprep.imaging.paper import estimate_paper

_PAPER_WINDOW = 31  # pixels; wider than any stroke that the networks are shown
_DARKEST_PAPER = 48  # of 255; dividing by less would only amplify the noise of a black border
_FAINTEST_INK = 36  # of 255; a page whose darkest marks are fainter is taken to be blank there


def darkness(gray: Gray) -> Gray:
    """How much darker than the nearby paper each pixel is, from 0 to 255."""
    paper = estimate_paper(gray, _PAPER_WINDOW, smooth=9)
    return cv2.divide(cv2.subtract(paper, gray), np.maximum(paper, _DARKEST_PAPER), scale=255)


def ink_darkness(dark: Gray) -> float:
    """The darkness of the page's real ink, against which show-through is judged."""
    return max(float(np.percentile(dark[::3, ::3], 99.5)), _FAINTEST_INK)


def pixel_features(gray: Gray, dark: Gray, ink: float, classical: Bitmap | None = None) -> Array:
    planes: list[Array] = [gray * np.float32(1 / 128) - 1, np.minimum(dark * np.float32(2.5 / ink), 4) - 0.5]
    return cv2.merge(planes if classical is None else [*planes, (classical == 0).astype(np.float32)])
