"""Masks, however they were saved, as arrays that are True for ink."""

from pathlib import Path

import numpy as np

from ocrprep.arrays import Array
from ocrprep.errors import InputError
from ocrprep.sources import MAX_MEGAPIXELS, load_image, scans

PURE_SHARE = 0.7  # of a mask's pixels are next to black or white; the rest may be soft edges or a lossy format's noise
LEAST_MASK_CONTRAST = 32  # grey levels; a mask that spans fewer is one colour, whose noise must not be split into two


def read_mask(path: Path, page: int | None = None, max_megapixels: float = MAX_MEGAPIXELS) -> Array:
    """Ground truth. Its ink is the rarer of its two colours, so a mask of one colour is blank."""
    dark = _dark_pixels(path, page, max_megapixels)
    return dark if 2 * np.count_nonzero(dark) <= dark.size else ~dark


def read_result(
    path: Path, truth: Array | None = None, page: int | None = None, max_megapixels: float = MAX_MEGAPIXELS
) -> Array:
    """A binarizer's output. It may rightly be mostly ink, so it is inverted only if it is also the truth's negative.

    `truth` is any array of the page's size that is higher where there is ink.
    """
    dark = _dark_pixels(path, page, max_megapixels)
    if truth is None:
        return dark
    check_size(path, dark, truth)
    count = np.count_nonzero(dark)
    if dark.size / 2 < count < dark.size:
        return ~dark if truth[~dark].mean() >= truth[dark].mean() else dark
    return ~dark if count == dark.size and not truth.any() else dark


def check_size(path: Path, mask: Array, page: Array) -> None:
    if mask.shape != page.shape[:2]:
        sizes = [f"{shape[1]}×{shape[0]}" for shape in (mask.shape, page.shape)]
        raise InputError(f"{path}: is {sizes[0]} pixels, where {sizes[1]} are needed")


def _dark_pixels(path: Path, page: int | None, max_megapixels: float) -> Array:
    if page is None:
        gray = load_image(path, max_megapixels, luma=True)
    else:
        gray = next(scans(path, page, max_megapixels, luma=True)).image
    low, high = int(gray.min()), int(gray.max())
    if high <= 1:
        return gray == 0
    if high - low < LEAST_MASK_CONTRAST:
        return gray < 128
    margin = (high - low) // 16
    if np.count_nonzero((gray <= low + margin) | (gray >= high - margin)) < PURE_SHARE * gray.size:
        raise InputError(f"{path}: has many shades of grey, where a black-and-white mask is needed")
    return gray <= (low + high) // 2
