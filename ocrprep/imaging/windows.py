"""Statistics of a sliding window, clipped at the image's edge. A local method is a formula over them.

A formula is a module-level function of a `Local` and some numbers, in the arithmetic that Numba compiles:

    def _niblack(at: Local, k: float) -> float:
        return at.mean + k * at.deviation
"""

import cv2
import numpy as np

from ocrprep.arrays import Array, Bitmap, Gray
from ocrprep.imaging.formula import Formula, Local, Output
from ocrprep.imaging.text_size import odd
from ocrprep.runtime.parallel import in_strips

NARROW_AREA = 2**31 // 255**2  # the squares of a window up to this size fit in 32 bits
WIDEST_EXACT_MEDIAN = 31  # pixels; a wider window is sampled, to save time


def threshold(
    gray: Gray, window: int, formula: Formula, *constants: float, other: Gray | None = None, mask: Array | None = None
) -> Bitmap:
    """Ink where the pixel is at most the formula's value; a flat window is paper unless it is black.

    With a mask of 0 and 255, the statistics are those of its 255s.
    """
    return _sweep("bitmap", gray, window, formula, constants, other, mask)


def levels(gray: Gray, window: int, formula: Formula, *constants: float, mask: Array | None = None) -> Gray:
    """The formula's values as a grey image."""
    return _sweep("levels", gray, window, formula, constants, None, mask)


def _mean(at: Local) -> float:
    return at.mean


def _variance(at: Local) -> float:
    return at.variance


def local_mean(gray: Gray, window: int, mask: Array | None = None) -> Gray:
    """Where the mask leaves a window empty, the pixel itself."""
    return levels(gray, window, _mean, mask=mask)


def largest_deviation(gray: Gray, window: int) -> float:
    return float(_sweep("peak", gray, window, _variance, (), None, None).max()) ** 0.5


def mean_variance(gray: Gray, window: int) -> float:
    return float(_sweep("total", gray, window, _variance, (), None, None).sum()) / gray.size


def _sweep(
    output: Output,
    gray: Gray,
    window: int,
    formula: Formula,
    constants: tuple[float, ...],
    other: Gray | None,
    mask: Array | None,
) -> Array:
    from ocrprep.imaging.kernels import frozen
    from ocrprep.imaging.kernels.scan import LANES
    from ocrprep.imaging.kernels.statistics import sweep_for

    height, width = gray.shape
    wide = min(window, height) * min(window, width) > NARROW_AREA
    sweep = sweep_for(formula, output, mask is not None, wide)
    gray, blank = frozen(gray), frozen(np.zeros(width, np.uint8))
    second = mask if mask is not None else other
    second = gray if second is None else frozen(second)
    numbers = tuple(map(np.float32, constants))
    is_image = output in ("bitmap", "levels")
    out = np.empty((height if is_image else 1, width), np.uint8)

    def strip(top: int, bottom: int) -> Array:
        scratch = np.zeros((7, width + min(window, 2 * width + 1) + LANES), np.int64 if wide else np.int32)
        inverses, gathered = np.empty(width, np.float32), np.zeros(width)
        sweep(gray, second, blank, window, top, bottom, numbers, scratch, inverses, gathered, out)
        return gathered

    columns = in_strips(strip, gray)
    return out if is_image else np.array(columns)


def local_max(gray: Gray, window: int) -> Gray:
    return _extreme(gray, window, flip=0)


def local_min(gray: Gray, window: int) -> Gray:
    return _extreme(gray, window, flip=255)


def _extreme(gray: Gray, window: int, flip: int) -> Gray:
    from ocrprep.imaging.kernels import frozen
    from ocrprep.imaging.kernels.extremes import extreme

    height, width = gray.shape
    gray, out = frozen(gray), np.empty(gray.shape, np.uint8)

    def strip(top: int, bottom: int) -> None:
        block = np.zeros((min(window, 2 * height + 1) + 1, width), np.uint8)
        rows = np.zeros((4, width + 2 * min(window, 2 * width + 1) + 128), np.uint8)
        extreme(gray, window, flip, top, bottom, block, rows, out)

    in_strips(strip, gray)
    return out


def local_median(image: Array, window: int) -> Array:
    """Exact up to a window of 31. A larger one is sampled on a grid, and the medians are interpolated."""
    if window <= WIDEST_EXACT_MEDIAN:
        return cv2.medianBlur(image, odd(window))
    step = window // 15
    medians = cv2.medianBlur(np.ascontiguousarray(image[::step, ::step]), odd(window / step))
    return cv2.resize(medians, image.shape[1::-1], interpolation=cv2.INTER_LINEAR)
