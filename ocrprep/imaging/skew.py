"""The direction of a page's lines, from projections of its ink."""

import cv2
import numpy as np

from ocrprep.arrays import Array, Gray
from ocrprep.imaging.view import View

_POINTS = 5000
_FAINTEST_INK = 10  # grey levels below the paper; on a blank page, Otsu's level alone would make ink of the grain
_FEWEST_INK_PIXELS = 50  # of the reduced page; fewer may line up by chance
_LEAST_PEAK = 1.6  # times the median sharpness of all turns; with a lower peak, no direction stands out


def skew_angle(gray: Gray, limit: float = 45) -> float:
    """Degrees, within `limit`, by which to turn the page clockwise so that its lines lie level; 0 when in doubt."""
    small = View(gray).at_most(400_000).image
    darkness = cv2.morphologyEx(small, cv2.MORPH_BLACKHAT, np.ones((9, 9), np.uint8))
    level, _ = cv2.threshold(darkness, 0, 1, cv2.THRESH_OTSU)
    inked = np.flatnonzero(darkness > max(level, _FAINTEST_INK))
    if len(inked) < _FEWEST_INK_PIXELS:
        return 0.0
    ys, xs = np.divmod(np.random.default_rng(0).choice(inked, min(len(inked), _POINTS), False), small.shape[1])
    jitter = np.random.default_rng(1).random((2, len(xs)), np.float32)  # or the pixel grid itself would line up
    xs, ys = xs + jitter[0], ys + jitter[1]
    coarse = np.arange(-90, 90, 1.0)
    sharpness = _sharpness(xs, ys, coarse)
    best = coarse[sharpness.argmax()]
    fine = best + np.linspace(-1, 1, 21)
    best = fine[_sharpness(xs, ys, fine).argmax()]
    if sharpness.max() < _LEAST_PEAK * np.median(sharpness):
        return 0.0
    return float((best + limit) % (2 * limit) - limit)


def _sharpness(xs: Array, ys: Array, degrees: Array) -> Array:
    """For each turn, how steeply the ink's profile across the lines rises and falls."""
    turns = np.radians(degrees)[:, None].astype(np.float32)
    rows = (np.sin(turns) * xs.astype(np.float32) + np.cos(turns) * ys.astype(np.float32)) / 2
    rows = (rows - rows.min()).astype(np.int32)
    span = int(rows.max()) + 5
    rows += 2 + span * np.arange(len(turns), dtype=np.int32)[:, None]
    profiles = np.bincount(rows.ravel(), minlength=span * len(turns)).reshape(len(turns), span)
    return np.square(profiles[:, 2:] - profiles[:, :-2]).sum(axis=1)
