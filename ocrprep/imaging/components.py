"""Keeping and dropping the connected pieces of a bitmap's ink."""

import cv2
import numpy as np

from ocrprep.arrays import Array, Bitmap


def label_ink(bitmap: Bitmap) -> tuple[int, Array]:
    """The number of labels and each pixel's. Paper has label 0."""
    return cv2.connectedComponents(cv2.bitwise_not(bitmap), connectivity=8)


def keep_labels(labels: Array, keep: Array) -> Bitmap:
    shades = np.where(keep, 0, 255).astype(np.uint8)
    shades[0] = 255
    return shades[labels]


def keep_seeded(bitmap: Bitmap, seeds: Array) -> Bitmap:
    """The pieces that hold a pixel where `seeds` is 255."""
    from ocrprep.imaging.kernels import frozen
    from ocrprep.imaging.kernels.flood import grow

    starts = np.flatnonzero(seeds > bitmap)
    out = np.full(bitmap.shape, 255, np.uint8)
    stack = np.empty(bitmap.size + 1, np.int64)  # only the part in use takes memory
    grow(frozen(bitmap).ravel(), starts, bitmap.shape[1], stack, out.ravel())
    return out
