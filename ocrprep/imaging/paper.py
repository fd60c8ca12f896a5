"""The paper as it would look without its ink, and the page divided by it. OpenCV and NumPy only."""

import cv2
import numpy as np

from ocrprep.arrays import Array, Gray
from ocrprep.imaging.components import keep_labels, label_ink
from ocrprep.imaging.histogram import histogram, quantile
from ocrprep.imaging.text_size import TextSize, box, odd, reduce, text_size

WIDEST_BRUSH = 81  # closing with more than this is done on a reduced image
SOLID_INK = 0.3  # a patch with less than this share of the brightness around it is ink, not a stain
DARKEST_PAPER = 0.4  # as a share of the usual paper; below it, dividing would only amplify noise


def closed(gray: Gray, side: int, shape: int = cv2.MORPH_RECT, widest: int = WIDEST_BRUSH) -> Gray:
    """The page without the dark marks that a brush of that side does not fit into."""
    side = min(side, 2 * max(gray.shape) + 1)
    factor = -(-side // widest)
    brush = cv2.getStructuringElement(shape, (odd(side / factor),) * 2)
    if factor == 1:
        return cv2.morphologyEx(gray, cv2.MORPH_CLOSE, brush)
    return enlarge(cv2.morphologyEx(reduce(gray, factor), cv2.MORPH_CLOSE, brush), gray)


def enlarge(small: Array, like: Array) -> Array:
    return cv2.resize(small, like.shape[1::-1], interpolation=cv2.INTER_LINEAR)


def paper_window(size: TextSize) -> int:
    return odd(max(5 * size.stroke, 0.6 * size.height), least=15)


def estimate_paper(gray: Gray, window: int, *, denoise: int | None = None, smooth: int | None = None) -> Gray:
    """A closing, which removes marks narrower than the window and follows the sharp edges of stains and shadows.

    `denoise` is the side of a blur that keeps noise from lifting the result, and `smooth` that of a blur of the result.
    The networks were trained on pages divided by this, so a change of one grey level here changes what they read.
    """
    paper = closed(gray, window)
    if denoise is not None:  # alone, the blurred page's closing would draw a line along every sharp border
        cv2.min(closed(cv2.blur(gray, box(denoise, gray)), window), paper, dst=paper)
    return cv2.blur(paper, (smooth, smooth)) if smooth else paper


def _restore_under_solid_ink(paper: Gray, window: int) -> None:
    """A headline's strokes are wider than the window. Unlike a scanner border, they do not reach the image's edge."""
    factor = window // 4 + 1
    small = reduce(paper, factor)
    surround = closed(small, odd(max(small.shape) / 3), widest=41)
    not_solid = cv2.compare(small, cv2.convertScaleAbs(surround, alpha=SOLID_INK), cv2.CMP_GE)
    if not_solid.all():
        return
    count, labels = label_ink(not_solid)
    inland = np.ones(count, bool)
    inland[labels[[0, -1]]] = inland[labels[:, [0, -1]]] = False
    solid = cv2.erode(keep_labels(labels, inland), np.ones((5, 5), np.uint8)) == 0
    if solid.any():
        cv2.max(paper, enlarge(surround * solid, paper), dst=paper)


def divided(gray: Gray, paper: Gray) -> Gray:
    """The page with white paper. Where the paper is nearly black, differences are not enlarged any further."""
    floor = max(1, int(DARKEST_PAPER * quantile(histogram(paper), 0.75)))
    darkness = cv2.subtract(paper, gray)
    return cv2.bitwise_not(cv2.divide(darkness, np.maximum(paper, floor), dst=darkness, scale=255), dst=darkness)


def flattened(gray: Gray, window: int | None = None) -> Gray:
    """The page without its shadows and stains. Bold letters stay dark."""
    window = window or paper_window(text_size(gray))
    paper = estimate_paper(gray, window, denoise=window // 10)
    _restore_under_solid_ink(paper, window)
    return divided(gray, paper)


def interpolated(values: Gray, known: Array) -> Gray:
    """A smooth surface through the values where `known` is 255, filled in from ever coarser averages of them."""
    means, shares = [cv2.bitwise_and(values, known)], [known]
    while max(means[-1].shape) > 1:
        # Only the finest level is kept in bytes, so the pyramid takes little memory.
        for pyramid in (means, shares):
            finest = len(pyramid) == 1
            level = pyramid[-1].astype(np.uint16) << 8 if finest else pyramid[-1]
            pyramid.append(cv2.pyrDown(level).astype(np.float32, copy=False))
    surface: Array = np.zeros((1, 1), np.float32)
    for mean, share in zip(means[:0:-1], shares[:0:-1], strict=True):
        prior = 2000 if mean.size > 1 else 1e-9  # the coarser surface counts as if 3% of the pixels were known
        surface = (255 * mean + prior * enlarge(surface, mean)) / (share + prior)
    return cv2.copyTo(values, known, enlarge(cv2.convertScaleAbs(surface), values))
