"""Grayscale conversions, filters before binarization, and clean-up after it."""

import numpy as np

from ocrprep.arrays import Gray, Image
from ocrprep.methods.registry import step


def to_gray(image: Image, name: str = "luma") -> Gray:
    """The image in grey, as one contiguous array. A grey image stays as it is."""
    convert = step("gray", name)
    return np.ascontiguousarray(image if image.ndim == 2 else convert(image))
