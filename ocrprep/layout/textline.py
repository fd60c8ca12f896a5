"""Where a line of text runs, and how to cut it out straight."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from ocrprep.arrays import Array, Gray
from ocrprep.geometry.view import paper_shade

FRAME = 4  # a strip's columns for each output of the recogniser


@dataclass(frozen=True)
class StripShape:
    """How a line is laid into a straight strip, in the strip's pixels."""

    height: int = 32
    body: float = 13.0  # what the line's size is scaled to
    middle: float = 16.5  # the row on which the spine lies
    stretch: float = 1.15  # extra horizontal scale, which gives narrow letters room
    margin: float = 12.0  # kept before and after the line


@dataclass(frozen=True, eq=False)
class TextLine:
    """A curve through the middle of a line's ink, and the ink's height.

    `size` is four times the ink's mean distance from the spine: a little over the x-height in lower case, and
    the letters' height in capitals. Unlike a drawn outline it can be measured alike on every source of lines.
    """

    spine: Array  # n x 2 points (x, y), in reading direction
    size: float

    @cached_property
    def _distances(self) -> Array:
        return np.concatenate([[0], np.cumsum(np.hypot(*np.diff(self.spine, axis=0).T))])

    @property
    def length(self) -> float:
        return float(self._distances[-1])

    def points(self, along: Array, below: Array | float = 0.0) -> Array:
        """Page points at distances `along` the spine (which runs on straight past its ends) and `below` it."""
        place, direction = self._frame(along)
        across = (place + 1j * direction * below).astype(np.complex64)
        return np.stack([across.real, across.imag], axis=-1)

    def _frame(self, along: Array) -> tuple[Array, Array]:
        """Position and unit direction as complex numbers."""
        spine, distances = self.spine[:, 0] + 1j * self.spine[:, 1], self._distances
        steps = np.diff(spine) / np.maximum(np.diff(distances), 1e-6)
        direction = np.interp(along, (distances[1:] + distances[:-1]) / 2, steps)
        inside = np.clip(along, 0, distances[-1])
        return np.interp(inside, distances, spine) + (along - inside) * direction, direction

    def outline(self, above: float, below: float) -> Array:
        """A polygon reaching the given multiples of the size above and below the spine."""
        along = self._distances
        return np.concatenate([self.points(along, -above * self.size), self.points(along[::-1], below * self.size)])

    def covers(self, other: "TextLine", reach: float) -> bool:
        """Whether the other line's middle is within so many sizes above or below this one."""
        return cv2.pointPolygonTest(self.outline(reach, reach), other.spine.mean(axis=0).tolist(), False) > 0

    def part(self, start: float, end: float) -> "TextLine":
        within = self._distances[(self._distances > start + 1) & (self._distances < end - 1)]
        return TextLine(self.points(np.array([start, *within, end])).astype(float), self.size)

    def moved(self, move: Callable[[Array], Array]) -> "TextLine":
        """The line under a mapping of points."""
        spine = move(self.spine)
        return TextLine(spine, self.size * TextLine(spine, 1).length / self.length)

    def reversed(self) -> "TextLine":
        return TextLine(self.spine[::-1], self.size)

    def along(self, columns: Array, shape: StripShape) -> Array:
        """Distances along the spine of a strip's columns."""
        return (columns - shape.margin) * self.size / (shape.body * shape.stretch)

    def cut(self, gray: Gray, shape: StripShape, beyond: float | None = None) -> Gray:
        """The line as a straight strip. Past the image's edge lies paper, or the shade `beyond`."""
        zoom = shape.body / self.size
        width = min(round(self.length * zoom * shape.stretch + 2 * shape.margin), 32_000)  # remap's limit
        place, direction = self._frame(self.along(np.arange(width) + 0.5, shape))
        top = place + 1j * direction * (0.5 - shape.middle) / zoom
        down = 1j * direction / zoom
        rim = np.concatenate([top, top + down * shape.height])
        page_height, page_width = gray.shape
        left, right = _span(rim.real, page_width)
        upper, lower = _span(rim.imag, page_height)
        region = gray[upper:lower, left:right]
        if zoom < 0.7:  # average first, or thin strokes fall between the samples
            shrunk = [max(1, round(side * zoom * 1.25)) for side in region.shape[::-1]]
            region = cv2.resize(region, shrunk, interpolation=cv2.INTER_AREA)
        scale_x, scale_y = region.shape[1] / (right - left), region.shape[0] / (lower - upper)
        rows = np.arange(shape.height, dtype=np.float32)[:, None]
        xs = ((top.real - left) * scale_x - 0.5).astype(np.float32) + rows * (down.real * scale_x).astype(np.float32)
        ys = ((top.imag - upper) * scale_y - 0.5).astype(np.float32) + rows * (down.imag * scale_y).astype(np.float32)
        method = cv2.INTER_CUBIC if zoom > 1 else cv2.INTER_LINEAR
        if left and upper and right < page_width and lower < page_height:
            return cv2.remap(region, xs, ys, method, borderMode=cv2.BORDER_REPLICATE)
        return cv2.remap(region, xs, ys, method, borderValue=[paper_shade(region) if beyond is None else beyond])


def whole_frames(strip: Array) -> Array:
    return strip[:, : strip.shape[1] // FRAME * FRAME]


def straight_line(left: float, right: float, middle: float, size: float) -> TextLine:
    return TextLine(np.array([[left, middle], [max(right, left + 1), middle]], dtype=float), size)


def _span(values: Array, limit: int) -> tuple[int, int]:
    start = min(max(int(values.min()) - 2, 0), limit - 1)
    return start, max(min(int(values.max()) + 3, limit), start + 1)


def page_angle(lines: Sequence[TextLine]) -> float:
    """Degrees by which to turn a page clockwise so that most of its text runs level from left to right."""
    if not lines:
        return 0.0
    chords = np.array([complex(*(line.spine[-1] - line.spine[0])) for line in lines])
    # Each line votes for its axis, a short one too: a table's cells outvote one long note that runs across them.
    votes = np.array([line.length / line.size + 2 for line in lines])
    axis = np.angle(votes @ np.exp(2j * np.angle(chords))) / 2
    chords = chords[np.cos(2 * (np.angle(chords) - axis)) > -1e-9]
    mean = np.angle(chords.sum())
    rest = np.quantile(np.angle(chords * np.exp(-1j * mean)), 0.5, weights=np.abs(chords) ** 2, method="inverted_cdf")
    return -float(np.degrees(mean + rest))


def quarter_turns(lines: Sequence[TextLine]) -> list[int]:
    """For each line, 1 if it runs down the upright page, -1 if it runs up, and else 0."""
    upright = np.exp(1j * np.radians(page_angle(lines)))
    chords = [complex(*(line.spine[-1] - line.spine[0])) * upright for line in lines]
    return [int(np.sign(chord.imag)) if abs(chord.imag) > 2 * abs(chord.real) else 0 for chord in chords]


def usual_size(lines: Sequence[TextLine], share: float = 0.5) -> float:
    """The size that this share of the characters stay below."""
    sizes, weights = zip(*((line.size, line.length / line.size) for line in lines), strict=True)
    return float(np.quantile(sizes, share, weights=weights, method="inverted_cdf"))
