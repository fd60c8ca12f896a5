"""Halftone screens, whose rows of dots look like lines of tiny print."""

import cv2
import numpy as np

from ocrprep.arrays import Array, Gray
from ocrprep.imaging.text_size import odd

_TILE = 64  # pixels a side: four periods of the coarsest screen
_SLOWEST_DETAIL, _FEWEST_CYCLES = 2, 4.4  # cycles in a tile: below these lie the picture's tones, and its shapes
_SAMPLE = 7  # tiles a side that tell whether the page has a screen at all
_LATTICE_SHARE = 0.3  # of a tile's detail; in text no two frequencies at right angles hold nearly as much
_FAINTEST = 6  # grey levels of standard deviation; a fainter screen misleads nothing
_SPREAD = 0.55  # periods: the standard deviation of a blur that leaves under 1% of the dots' contrast
_FINEST = 6  # pixels; a finer screen beats against the pixel grid, and leaves a coarser pattern too
_FLAT, _TINT_SPREAD = 0.4, 0.35  # with this share in one tone it is a tint, whose text must stay sharp
_MISLEADING = 0.25  # of the page; a smaller tint is left as it is
_BARE = 0.85  # of the paper's lightness
_CHANCE_TILES = 3  # of the nine around and at a tile: so few may show a lattice by chance

_WINDOW = np.outer(np.hanning(_TILE), np.hanning(_TILE)).astype(np.float32)
_FREQUENCIES = np.hypot(*np.indices((_TILE + 1, _TILE + 1)) - _TILE // 2)


def descreened(gray: Gray) -> Gray:
    """The page with its screens blurred into the tones that they stand for."""
    rows, columns = (side // _TILE for side in gray.shape)

    def periods(down: Array, across: Array) -> Array:
        return np.array([[_period(gray[y : y + _TILE, x : x + _TILE]) for x in across * _TILE] for y in down * _TILE])

    if min(rows, columns) < 2:
        return gray
    sample = (np.unique(((np.arange(_SAMPLE) + 0.5) * count / _SAMPLE).astype(int)) for count in (rows, columns))
    if not periods(*sample).any():
        return gray
    found = periods(np.arange(rows), np.arange(columns))
    found *= cv2.boxFilter((found > 0).view(np.uint8), -1, (3, 3), normalize=False) > _CHANCE_TILES
    if not found.any():
        return gray
    period = float(np.median(found[found > 0]))
    screens, result = _pictures(found > 0, gray, period), gray.copy()
    for contour in cv2.findContours(screens, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        left, top, width, height = cv2.boundingRect(contour)
        window = np.s_[top : top + height, left : left + width]
        inside, smooth = screens[window] > 0, cv2.GaussianBlur(gray[window], (0, 0), _SPREAD * max(period, _FINEST))
        tones = smooth[::4, ::4][inside[::4, ::4]]
        if len(tones) and np.mean(np.abs(tones - np.median(tones)) < _FAINTEST) > _FLAT:
            if inside.sum() < _MISLEADING * gray.size:
                continue
            smooth = cv2.GaussianBlur(gray[window], (0, 0), _TINT_SPREAD * period)
        result[window][inside] = smooth[inside]
    return result


def _pictures(screened: Array, gray: Gray, period: float) -> Array:
    """From the tiles that show a lattice to whole pictures, whose darkest parts and borders show none."""
    tiles = cv2.dilate(screened.view(np.uint8), np.ones((3, 3), np.uint8))
    for contour in cv2.findContours(tiles, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        cv2.fillConvexPoly(tiles, cv2.convexHull(contour), [1])
    # A caption that shares a tile with the picture has bare paper around it.
    factor = max(2, round(period))
    darkest = cv2.erode(gray, np.ones((odd(1.5 * period),) * 2, np.uint8))[::factor, ::factor]
    bare = (darkest > _BARE * np.quantile(gray[::factor, ::factor], 0.9)).view(np.uint8)
    bare = cv2.morphologyEx(bare, cv2.MORPH_OPEN, np.ones((1, 5), np.uint8))
    beside_paper = cv2.dilate(bare, np.ones((odd(0.7 * _TILE / factor),) * 2, np.uint8))
    inland = cv2.dilate(1 - beside_paper, np.ones((odd(0.7 * _TILE / factor),) * 2, np.uint8))
    certain, likely, dotted = (
        cv2.resize(mask, gray.shape[::-1], interpolation=cv2.INTER_NEAREST)
        for mask in (cv2.erode(tiles, np.ones((5, 5), np.uint8)), tiles, inland)
    )
    return cv2.bitwise_or(certain, cv2.bitwise_and(likely, dotted))


def _period(tile: Gray) -> float:
    """The spacing in pixels of a square lattice of dots, or 0 if the tile shows none."""
    mean, deviation = (value.item() for value in cv2.meanStdDev(tile))
    if deviation < _FAINTEST:
        return 0.0
    spectrum = cv2.dft((tile - np.float32(mean)) * _WINDOW, flags=cv2.DFT_COMPLEX_OUTPUT)
    order = np.arange(-_TILE // 2, _TILE // 2 + 1)
    power = (spectrum[..., 0] ** 2 + spectrum[..., 1] ** 2)[order][:, order] * (_FREQUENCIES >= _SLOWEST_DETAIL)
    peaks = cv2.boxFilter(power, -1, (3, 3), normalize=False)
    crossed = np.minimum(peaks, np.rot90(peaks)) * (_FREQUENCIES >= _FEWEST_CYCLES)
    strongest = crossed.argmax()
    is_lattice = 4 * crossed.flat[strongest] > _LATTICE_SHARE * power.sum()
    return _TILE / float(_FREQUENCIES.flat[strongest]) if is_lattice else 0.0
