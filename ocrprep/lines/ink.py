"""A strip's ink, free of its lighting, and the line that this ink draws."""

from collections.abc import Sequence

import cv2
import numpy as np

from ocrprep.arrays import Array, Gray
from ocrprep.document import Box, Point
from ocrprep.imaging.histogram import histogram, quantile
from ocrprep.imaging.paper import estimate_paper
from ocrprep.lines.textline import StripShape, TextLine

_MEASURING = StripShape(height=48, body=12.0, middle=24.0, stretch=1.0, margin=0.0)
_PROBES_ALONG, _PROBES_BELOW = np.linspace(0, 1, 100), np.array([[-0.3], [0], [0.35]])  # in lengths, and in sizes
_CONDENSED = 0.19  # strokes a column
_FAINTEST_INK = 0.06  # contrast below this is not stretched further, so that bare paper stays blank
_DARKEST_PAPER = 24  # of 255; dividing by less would only amplify noise
_GRAIN = 8  # grey levels; a smaller difference from the paper is neither light nor dark ink
_SOLID = 0.4  # of the paper's brightness: darker than the middle of any line of dark letters
_STROKE_INK = 0.3  # a column with less mean ink holds no upright stroke
_TALL, _TALL_SHARE = 0.62, 0.4  # in sizes, and of the ink: rows of small words have few shapes that tall
_LEAST_PITCH = 8  # pixels; a nearer baseline is a piece of the same line
_OWN_PITCH = 0.55  # in pitches: beyond about half way, ink is the next line's
_OWN_INK = 1.15  # sizes from the spine: as far as ascenders and descenders go
_GAP, _RISE = 0.3, 0.15  # of a line's densest row: ink that falls below the one, then rises by the other, is another's
_BENDING_LENGTHS = (9, 22, 40)  # in sizes: each allows the spine's polynomial one more degree
_INVERTED_SHARE = 0.1  # of a line's length: the lead that light ink needs over dark, so that noise inverts nothing
_THINNEST_OUTLINE, _SMALLEST_OUTLINE = 3, 9  # pixels across, and in area; less holds no ink to measure
_LEAST_INK = 4  # pixels' worth in the measuring strip; a fit to less would follow noise
_INKED_COLUMN = 0.5  # pixels' worth of ink in a column, so that grain does not lengthen the line
_SETTLED = 0.75  # of the size before: a line that keeps more than this needs no further measuring
_COLLAPSED = 0.3  # of the outline's rough size; measuring on from there would close in on a rule or a speck
_BASELINE_SPAN = 0.5  # of the outline's longer side; a shorter baseline does not tell where the whole line runs


def _core(shape: StripShape) -> slice:
    return slice(round(shape.middle - 0.4 * shape.body), round(shape.middle + 0.4 * shape.body))


def looks_inverted(strip: Gray, shape: StripShape, share: float = _INVERTED_SHARE) -> bool:
    """Whether, on balance, this share of the line is lighter than the paper just above and below it."""
    middle, near, far = round(shape.middle), round(0.6 * shape.body), round(0.9 * shape.body)
    beside = np.concatenate([strip[middle - far : middle - near, ::3], strip[middle + near : middle + far, ::3]])
    excess = strip[_core(shape), ::3].mean(axis=0) - np.sort(beside, axis=0)[len(beside) // 2]
    return bool(np.mean(excess > _GRAIN) > share + np.mean(excess < -_GRAIN))


def looks_solid(strip: Gray, shape: StripShape) -> bool:
    """Whether the line is nearly all dark, as a black band is that fits its white letters tightly."""
    return quantile(histogram(strip[_core(shape)]), 0.6) < _SOLID * quantile(histogram(strip), 0.9)


def looks_condensed(ink: Array, shape: StripShape) -> bool:
    """Whether upright strokes follow each other almost as closely as the strip can show them."""
    across = ink[_core(shape)].mean(axis=0)
    peaks = (across[1:-1] > across[:-2]) & (across[1:-1] >= across[2:]) & (across[1:-1] > _STROKE_INK)
    return bool(peaks.sum() > _CONDENSED * (len(across) - 2 * shape.margin))


def has_tall_marks(line: TextLine, gray: Gray) -> bool:
    """Whether the line's ink is mostly in shapes of about its size, and not in a few rows of smaller words."""
    shape = StripShape(body=20.0, stretch=1.0, margin=0.0)
    _, dark = cv2.threshold(line.cut(gray, shape), 0, 1, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)
    *_, heights, areas = cv2.connectedComponentsWithStats(dark)[2][1:].T
    return bool(areas[heights > _TALL * shape.body].sum() > _TALL_SHARE * areas.sum())


def ink_depth(line: TextLine, gray: Gray) -> float:
    """The contrast along a line, from 0 to 1."""
    points = line.points(_PROBES_ALONG * line.length, _PROBES_BELOW * line.size).reshape(-1, 2).astype(int)
    xs, ys = np.minimum(np.maximum(points, 0), (gray.shape[1] - 1, len(gray) - 1)).T
    dark, light = np.sort(gray[ys, xs])[[5, -15]].tolist()
    return (light - dark) / max(light, 1)


def strip_ink(strip: Gray, shape: StripShape) -> Array:
    """Paper as 0 and ink as about 1, whatever the lighting."""
    core, body = _core(shape), shape.body
    paper = estimate_paper(strip, 2 * round(0.6 * body) + 1, smooth=5)
    lightness = cv2.divide(strip, np.maximum(paper, _DARKEST_PAPER), scale=240)
    blank, darkest = quantile(histogram(lightness), 0.65), quantile(histogram(lightness[core]), 0.03)
    ink = (np.float32(blank) - lightness) * np.float32(1 / max(blank - darkest, 240 * _FAINTEST_INK))
    return np.clip(ink, -0.5, 1.5, out=ink)


def lines_in_outlines(gray: Gray, outlines: Sequence[tuple[list[Point], list[Point]]]) -> list[TextLine | None]:
    """The line in each of a page's (polygon, baseline) pairs, however tightly drawn; None for an empty one."""
    baselines = [np.array(sorted(baseline), float).reshape(-1, 2) for _, baseline in outlines]
    return [
        line_in_outline(gray, polygon, baseline, _pitch(own, baselines))
        for (polygon, baseline), own in zip(outlines, baselines, strict=True)
    ]


def _pitch(own: Array, baselines: list[Array]) -> float:
    """The distance to the nearest long baseline above or below."""
    if len(own) < 2:
        return np.inf
    x, width = (own[0, 0] + own[-1, 0]) / 2, own[-1, 0] - own[0, 0]
    beside = [b for b in baselines if len(b) > 1 and b[0, 0] < x < b[-1, 0] and b[-1, 0] - b[0, 0] > width / 2]
    gaps = [abs(np.interp(x, *other.T) - np.interp(x, *own.T)) for other in beside]
    return min((gap for gap in gaps if gap > _LEAST_PITCH), default=np.inf)


def line_in_outline(gray: Gray, polygon: list[Point], baseline: list[Point], pitch: float = np.inf) -> TextLine | None:
    """The line whose ink fills an outline that may reach into its neighbours, `pitch` pixels away."""
    if len(polygon) < 3:
        return None
    outline = np.array(polygon, np.int32)
    left, top = np.maximum(outline.min(axis=0), 0)
    right, bottom = np.minimum(outline.max(axis=0) + 1, gray.shape[::-1])
    if right - left < _THINNEST_OUTLINE or bottom - top < _THINNEST_OUTLINE:
        return None
    inside = np.zeros((bottom - top, right - left), np.uint8)
    cv2.fillPoly(inside, [outline - (left, top)], 255)
    if cv2.countNonZero(inside) < _SMALLEST_OUTLINE:
        return None
    rough = _rough_line(inside, np.array(baseline, float).reshape(-1, 2) - (left, top), pitch)
    corner = np.array([left, top])
    line = TextLine(rough.spine + corner, rough.size)
    for _ in range(3):  # a loose outline is measured again at the size just found
        within = TextLine(line.spine - corner, line.size).cut(inside, _MEASURING, beyond=0) > 127
        ink = _own_rows(np.clip(2 * strip_ink(line.cut(gray, _MEASURING), _MEASURING) - 0.6, 0, 1) * within)
        ink[
            np.abs(np.arange(len(ink)) + 0.5 - _MEASURING.middle) * line.size / _MEASURING.body > _OWN_PITCH * pitch
        ] = 0
        if ink.sum() < _LEAST_INK:
            break
        before, line = line.size, _through_ink(line, ink)
        if line.size > _SETTLED * before or line.size < _COLLAPSED * rough.size:
            break
    return line


def line_in_image(gray: Gray) -> TextLine | None:
    """The line in an image that was cut out around it."""
    return line_in_outline(gray, Box(0, 0, gray.shape[1], len(gray)).corners, [])


def _own_rows(ink: Array) -> Array:
    """The ink up to the gaps that part this line from the ones above and below."""
    profile = np.convolve(ink.sum(axis=1), [0.25, 0.5, 0.25], "same")
    offsets = (np.arange(len(ink)) + 0.5 - _MEASURING.middle) / _MEASURING.body
    peak = int(np.argmax(profile * np.exp(-1.5 * offsets**2)))
    for rows in (np.arange(peak, -1, -1), np.arange(peak, len(ink))):
        lowest = np.minimum.accumulate(profile[rows])
        rising = np.flatnonzero((lowest < _GAP * profile[peak]) & (profile[rows] > lowest + _RISE * profile[peak]))
        if len(rising):
            ink[rows[np.argmin(profile[rows[: rising[0]]]) :]] = 0
    return ink


def _rough_line(inside: Gray, baseline: Array, pitch: float) -> TextLine:
    if len(baseline) > 1 and (drawn := TextLine(baseline, 1)).length > _BASELINE_SPAN * max(inside.shape):
        height = min(cv2.countNonZero(inside) / drawn.length, pitch)
        along = np.linspace(0, drawn.length, 24)
        smooth = _fitted(along, drawn.points(along), np.ones(24), _degree(drawn.length / (0.45 * height)) + 1)
        spine = TextLine(smooth, 1).points(along, -0.22 * height)
    else:
        thickness = np.count_nonzero(inside, axis=0)
        height = float(np.median(thickness[thickness > 0]))
        middles = (np.arange(len(inside)) + 0.5) @ (inside > 0) / np.maximum(thickness, 1)
        xs = np.arange(inside.shape[1]) + 0.5
        ys = _fitted(xs, middles, thickness, _degree(len(xs) / (0.45 * height)))
        spine = np.stack([xs, ys], axis=1)[np.linspace(0, len(xs) - 1, 24).astype(int)]
    return TextLine(spine, max(0.45 * height, 2))


def _through_ink(rough: TextLine, ink: Array) -> TextLine:
    """Move and resize a line to fit the ink in its measuring strip."""
    shape = _MEASURING
    rows, columns = np.arange(shape.height)[:, None] + 0.5, np.arange(ink.shape[1]) + 0.5
    inked = np.flatnonzero(ink.sum(axis=0) > _INKED_COLUMN)
    first, last = (inked[0], inked[-1]) if len(inked) > 1 else (0, len(columns) - 1)
    kept = ink
    for _ in range(2):  # the second round leaves out what reaches in from the neighbouring lines
        mass = kept.sum(axis=0)
        middles = _fitted(
            columns, (kept * rows).sum(axis=0) / (mass + 1e-6), mass + 1e-6, _degree((last - first) / shape.body)
        )
        distance = np.abs(rows - middles)
        size = max(4 * float((kept * distance).sum() / (kept.sum() + 1e-6)), 0.5 * shape.body)
        kept = ink * (distance < _OWN_INK * size)
    picks = np.linspace(first, last, 2 + min(int((last - first) / (3 * size)), 22)).astype(int)
    ends = columns[picks]
    ends[0], ends[-1] = first, last + 1
    scale = rough.size / shape.body
    return TextLine(rough.points(ends * scale, (middles[picks] - shape.middle) * scale).astype(float), size * scale)


def _degree(length_in_sizes: float) -> int:
    """How much a line this long may bend: a short one would only follow its capitals."""
    return int(np.searchsorted(_BENDING_LENGTHS, length_in_sizes))


def _fitted(xs: Array, ys: Array, weights: Array, degree: int) -> Array:
    basis = np.vander(2 * xs / xs[-1] - 1, degree + 1)
    weighted = basis.T * weights
    return basis @ np.linalg.lstsq(weighted @ basis, weighted @ ys, rcond=None)[0]
