"""Clean-up steps for a bitmap."""

from typing import Annotated

import cv2
import numpy as np

from ocrprep.arrays import Bitmap, Gray
from ocrprep.imaging.components import keep_labels, label_ink
from ocrprep.imaging.contrast import SQUARE, steepness
from ocrprep.imaging.histogram import above
from ocrprep.imaging.text_size import box, odd, stroke_width
from ocrprep.methods.parameters import Fraction, Range, Window
from ocrprep.methods.registry import cleanup
from ocrprep.runtime.tiling import in_tiles

GATOS = "Gatos, Pratikakis and Perantonis 2006"
SPECK_AREA = 0.4  # in squares of the stroke width: about half of a full stop


@cleanup(paper=GATOS)
def shrink(bitmap: Bitmap, window: Window = None, share: Fraction = 0.85) -> Bitmap:
    """Erases ink whose window is more than that share paper."""
    paper = cv2.blur(bitmap, box(window or odd(stroke_width(bitmap)), bitmap))
    return cv2.max(bitmap, above(paper, 255 * share))


@cleanup(paper=GATOS)
def swell(bitmap: Bitmap, window: Window = None, share: Fraction = 0.5) -> Bitmap:
    """Fills holes and breaks: paper whose window is more than that share ink, centred within a quarter window of it."""
    side = min(box(window or odd(stroke_width(bitmap)), bitmap))
    offsets, ones = np.arange(side, dtype=np.float32) - side // 2, np.ones(side, np.float32)

    def fill(tile: Bitmap) -> Bitmap:
        ink = (tile == 0).view(np.uint8)
        count = cv2.boxFilter(ink, cv2.CV_32F, (side, side), normalize=False)
        gaps = np.flatnonzero((count > share * side**2) & (tile > 0))
        for taps in ((offsets, ones), (ones, offsets)):
            if len(gaps):
                pull = cv2.sepFilter2D(ink, cv2.CV_32F, *taps).ravel()[gaps]
                gaps = gaps[np.abs(pull) < count.ravel()[gaps] * side / 4]
        filled = tile.copy()
        filled.ravel()[gaps] = 0
        return filled

    return in_tiles(fill, bitmap, margin=side // 2, side=512)


@cleanup()
def despeckle(bitmap: Bitmap, area: Annotated[int | None, Range(1, 10**9)] = None) -> Bitmap:
    """Drops pieces of ink with fewer pixels than the area, by default about half those of a full stop."""
    count, labels = label_ink(bitmap)
    sizes = np.bincount(labels[bitmap == 0], minlength=count)
    return keep_labels(labels, sizes >= (area or SPECK_AREA * stroke_width(bitmap) ** 2))


@cleanup(paper="Yanowitz and Bruckstein 1989")
def deghost(bitmap: Bitmap, page: Gray, strength: Fraction = 0.45) -> Bitmap:
    """Drops pieces of ink whose outline has a weak mean gradient.

    Ours: weak is below `strength` times the mean gradient of typical writing, its outlines weighed by their steepness.
    """
    count, labels = label_ink(bitmap)
    outline = cv2.dilate(bitmap, SQUARE) > bitmap
    if not outline.any():
        return bitmap.copy()
    owners, slopes = labels[outline], steepness(page)[outline]
    totals = np.bincount(owners, slopes, count)
    means = totals / np.maximum(np.bincount(owners, minlength=count), 1)
    return keep_labels(labels, means >= strength * np.average(means, weights=totals * means + 1e-9))
