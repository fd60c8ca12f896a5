"""What the classical binarizers share."""

from collections.abc import Callable
from functools import wraps
from typing import Any, cast

import cv2

from ocrprep.arrays import Bitmap, Gray, Image
from ocrprep.histogram import above, class_means, histogram, otsu_level, quantile
from ocrprep.registry import Function, binarizer
from ocrprep.textsize import MIN_CONTRAST


def classical(
    name: str | None = None, *, family: str, paper: str, colour: bool = False
) -> Callable[[Function], Function]:
    """Register a binarizer that leaves a page of pure black and white as it is."""

    def register(method: Function) -> Function:
        @wraps(method)
        def unless_bitonal(image: Image, *values: Any, **named: Any) -> Bitmap:
            return image.copy() if _is_bitonal(image) else method(image, *values, **named)

        return binarizer(name, family=family, paper=paper, colour=colour)(cast(Function, unless_bitonal))

    return register


def _is_bitonal(image: Image) -> bool:
    if image.ndim == 3:
        return False
    middle = len(image) // 2
    # One row settles it for most grey pages.
    return not any(cv2.countNonZero(cv2.inRange(part, (1,), (254,))) for part in (image[middle : middle + 1], image))


def ink_level(flat: Gray) -> int:
    """Otsu's threshold for an evenly lit page, held below the paper's grain so that a blank page stays blank."""
    counts = histogram(flat)
    level = otsu_level(counts)
    paper = quantile(counts, 0.6)
    grain = quantile(counts, 0.9) - paper  # about one deviation, from the side that ink does not disturb
    if paper - class_means(counts, level)[0] < max(3 * grain, MIN_CONTRAST):
        return max(0, min(level, paper - max(5 * grain, MIN_CONTRAST)))
    return level


def split_flat(flat: Gray) -> Bitmap:
    return above(flat, ink_level(flat))
