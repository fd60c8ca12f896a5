"""How large a page's text is, measured from its letters. Default windows are multiples of these sizes."""

import math
from collections.abc import Callable
from typing import NamedTuple

import cv2
import numpy as np

from ocrprep.arrays import Array, Gray

SAMPLE_SIDE = 640  # each of the two samples of the page covers about this many pixels squared
SHARP_HEIGHT = 20  # letters this high can be measured, so the second sample need be no finer
MIN_CONTRAST = 12  # grey levels; anything fainter is the grain of the paper
MIN_LETTER_HEIGHT, MIN_LETTER_AREA = 3, 6  # pixels of the sample; a smaller component is a speck
MAX_WORD_WIDTH = 25  # times its height; a wider component is a rule, not a joined-up word
MAX_LETTER_HEIGHT = 12  # times its width; a taller component is an upright rule or a border


class TextSize(NamedTuple):
    height: float  # of a typical letter, or of a joined-up word
    stroke: float


DEFAULT = TextSize(24.0, 3.0)  # for a page without letters


def text_height(gray: Gray) -> float:
    return _text_size(gray, lambda ink: 0).height  # without the cost of measuring strokes


def stroke_width(gray: Gray) -> float:
    return text_size(gray).stroke


def text_window(gray: Gray, heights: float) -> int:
    """The side of a window that many letters high."""
    return odd(heights * text_height(gray), least=15)


def odd(size: float, least: int = 3) -> int:
    """The odd whole number nearest to a size."""
    return max(int(size) | 1, least)


def box(side: int, image: Array) -> tuple[int, int]:
    """A window's width and height for OpenCV, whose buffers grow with it: no larger than covers the whole image."""
    return min(odd(side), 2 * image.shape[1] + 1), min(odd(side), 2 * image.shape[0] + 1)


def text_size(gray: Gray) -> TextSize:
    return _text_size(gray, _stroke)


def _text_size(gray: Gray, stroke: Callable[[Array], float]) -> TextSize:
    """Look at the whole page reduced, then more closely where it has the most letters."""
    factor = max(1, round(math.sqrt(gray.size) / SAMPLE_SIDE))
    rough, centres = _measure(reduce(gray, factor), stroke)
    if factor == 1:
        return rough or DEFAULT
    closer = min(max(1, int(rough.height * factor / SHARP_HEIGHT)), factor) if rough else 1
    fine, _ = _measure(reduce(_densest(gray, centres * factor, SAMPLE_SIDE * closer), closer), stroke)
    size, scale = (fine, closer) if fine else (rough, factor)
    return TextSize(size.height * scale, size.stroke * scale) if size else DEFAULT


def reduce(gray: Gray, factor: int) -> Gray:
    """The means of whole blocks of factor x factor pixels."""
    down, across = (min(factor, side) for side in gray.shape)
    height, width = gray.shape[0] // down, gray.shape[1] // across
    return cv2.resize(gray[: height * down, : width * across], (width, height), interpolation=cv2.INTER_AREA)


def busiest_square(activity: Gray, side: int) -> tuple[slice, slice]:
    """Where a square of that side has the highest mean."""
    factor = side // 8
    sums = cv2.blur(reduce(activity, factor).astype(np.float32), (8, 8), anchor=(0, 0), borderType=cv2.BORDER_CONSTANT)
    top, left = np.multiply(np.unravel_index(sums.argmax(), sums.shape), factor)
    return np.s_[top : top + side, left : left + side]


def _densest(gray: Gray, centres: Array, side: int) -> Gray:
    """A square of the page that holds many of the centres."""
    middle = np.array(gray.shape[::-1]) / 2
    if len(centres):
        some = centres[:: len(centres) // 200 + 1]
        near = np.abs(some[:, None] - some).max(axis=2) < side / 2
        middle = some[near[near.sum(axis=1).argmax()]].mean(axis=0)
    left, top = (int(max(0, min(at - side / 2, end - side))) for at, end in zip(middle, gray.shape[::-1], strict=True))
    return gray[top : top + side, left : left + side]


def _measure(gray: Gray, stroke: Callable[[Array], float]) -> tuple[TextSize | None, Array]:
    """The size of the letters in a small image, and their centres."""
    ink = _rough_ink(gray)
    _, _, stats, centres = cv2.connectedComponentsWithStats(ink, connectivity=8)
    widths, heights, areas = stats[1:, 2:].T
    is_large_enough = (heights >= MIN_LETTER_HEIGHT) & (areas >= MIN_LETTER_AREA)
    letters = is_large_enough & (widths < MAX_WORD_WIDTH * heights) & (heights < MAX_LETTER_HEIGHT * widths)
    if not letters.any():
        return None, centres[:0]
    # Weighing by size keeps specks from outvoting letters, and one picture from outvoting a page of them.
    order = np.argsort(heights[letters])
    votes = np.cumsum(np.sqrt(areas[letters][order]))
    height = heights[letters][order][np.searchsorted(votes, votes[-1] / 2)]
    return TextSize(float(height), stroke(ink)), centres[1:][letters & (2 * heights >= height)]


def _rough_ink(gray: Gray) -> Array:
    """What is clearly darker than the paper nearby."""
    side = odd(min(max(gray.shape) / 12, SAMPLE_SIDE / 4), least=31)
    paper = cv2.morphologyEx(gray, cv2.MORPH_CLOSE, np.ones((side, side), np.uint8))
    darkness = cv2.subtract(paper, gray)
    level, _ = cv2.threshold(darkness, 0, 1, cv2.THRESH_OTSU)
    grain = 2 * float(np.median(darkness[::3, ::3]))  # closing follows the noise's peaks, so its troughs reach this
    return cv2.threshold(darkness, max(level, min(grain, 100), MIN_CONTRAST), 1, cv2.THRESH_BINARY)[1]


def _stroke(ink: Array) -> float:
    """The typical width of ink along the middles of its strokes."""
    depth = cv2.distanceTransform(ink, cv2.DIST_L2, 3)
    middles = np.sort(depth[(depth == cv2.dilate(depth, np.ones((3, 3), np.uint8))) & (ink > 0)])
    quarter = len(middles) // 4
    return max(1.0, 2 * float(middles[quarter : len(middles) - quarter].mean()) - 0.5)
