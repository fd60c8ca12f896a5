"""Where a line of text runs, and how to cut it out straight."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from ocrprep.arrays import Array, Gray
from ocrprep.imaging.view import paper_shade

FRAME = 4  # a strip's columns for each output of the recogniser
_WIDEST_CUT = 10_000  # columns at a time; OpenCV remaps no image with a side of 32,767 pixels
_ALIASING_ZOOM = 0.7  # strip pixels to a page pixel; below this, thin strokes fall between the samples
_SIDEWAYS_SLOPE = 2  # rise over run (63 degrees): a steeper line runs up or down the page, and is not just slanted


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
        return np.concatenate([[0], np.hypot(*(self.spine[1:] - self.spine[:-1]).T).cumsum()])

    @cached_property
    def length(self) -> float:
        return float(self._distances[-1])

    @cached_property
    def chord(self) -> complex:
        """From its start to its end, as a complex number."""
        return complex(*(self.spine[-1] - self.spine[0]).tolist())

    @property
    def direction(self) -> complex:
        return self.chord / abs(self.chord) if self.chord else 1

    @cached_property
    def _bounds(self) -> list[float]:
        return [*self.spine.min(axis=0).tolist(), *self.spine.max(axis=0).tolist()]

    @cached_property
    def _middle(self) -> list[float]:
        return list(self.spine.mean(axis=0).tolist())

    def points(self, along: Array, below: Array | float = 0.0) -> Array:
        """Page points at distances `along` the spine (which runs on straight past its ends) and `below` it."""
        place, direction = self._frame(along)
        across = (place + 1j * direction * below).astype(np.complex64)
        return across.view(np.float32).reshape(*across.shape, 2)

    @cached_property
    def _segments(self) -> tuple[Array, Array, Array]:
        """The spine's points and each segment's direction as complex numbers, and how far along its middle is."""
        spine, distances = self.spine[:, 0] + 1j * self.spine[:, 1], self._distances
        steps = (spine[1:] - spine[:-1]) / np.maximum(distances[1:] - distances[:-1], 1e-6)
        return spine, steps, (distances[1:] + distances[:-1]) / 2

    def _frame(self, along: Array) -> tuple[Array, Array]:
        """Position and unit direction as complex numbers."""
        spine, steps, middles = self._segments
        direction = np.interp(along, middles, steps)
        inside = np.minimum(np.maximum(along, 0), self.length)
        return np.interp(inside, self._distances, spine) + (along - inside) * direction, direction

    def outline(self, above: float, below: float) -> Array:
        """A polygon reaching the given multiples of the size above and below the spine."""
        along = self._distances
        top, bottom = self.points(along, np.array([[-above], [below]]) * self.size)
        return np.concatenate([top, bottom[::-1]])

    def covers(self, other: "TextLine", half_height: float) -> bool:
        """Whether the other line's middle is within so many sizes above or below this one."""
        (x, y), (left, top, right, bottom), rim = other._middle, self._bounds, half_height * self.size
        near = left - rim <= x <= right + rim and top - rim <= y <= bottom + rim
        return near and cv2.pointPolygonTest(self.outline(half_height, half_height), (x, y), False) > 0

    def overlaps(self, other: "TextLine", half_height: float) -> bool:
        """Whether the other line's middle, or a point just inside either of its ends, is so near."""
        inset = min(other.size, other.length / 2)
        ends = (other.part(at - 0.5, at + 0.5) for at in (inset, other.length - inset))
        (left, top, right, bottom), own, rim = other._bounds, self._bounds, half_height * self.size
        near = left - rim <= own[2] and right + rim >= own[0] and top - rim <= own[3] and bottom + rim >= own[1]
        return near and (self.covers(other, half_height) or any(self.covers(end, half_height) for end in ends))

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
        columns = np.arange(round(self.length * (shape.body / self.size) * shape.stretch + 2 * shape.margin)) + 0.5
        if len(columns) <= _WIDEST_CUT:
            return self._cut_columns(gray, shape, columns, beyond)
        parts = np.array_split(columns, len(columns) // _WIDEST_CUT + 1)
        return np.hstack([self._cut_columns(gray, shape, part, beyond) for part in parts])

    def _cut_columns(self, gray: Gray, shape: StripShape, columns: Array, beyond: float | None) -> Gray:
        zoom = shape.body / self.size
        place, direction = self._frame(self.along(columns, shape))
        top = place + 1j * direction * (0.5 - shape.middle) / zoom
        down = 1j * direction / zoom
        rim = np.concatenate([top, top + down * shape.height])
        page_height, page_width = gray.shape
        left, right = _span(rim.real, page_width)
        upper, lower = _span(rim.imag, page_height)
        region = gray[upper:lower, left:right]
        if zoom < _ALIASING_ZOOM:  # average first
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
    chords = np.array([line.chord for line in lines])
    # Each line votes for its axis, a short one too: a table's cells outvote one long note that runs across them.
    votes = np.array([line.length / line.size + 2 for line in lines])
    axis = np.angle(votes @ np.exp(2j * np.angle(chords))) / 2
    chords = chords[np.cos(2 * (np.angle(chords) - axis)) > -1e-9]
    chords = chords[(chords * chords.sum().conjugate()).real >= 0]  # without a block that is upside down
    mean = np.angle(chords.sum())
    rest = np.quantile(np.angle(chords * np.exp(-1j * mean)), 0.5, weights=np.abs(chords) ** 2, method="inverted_cdf")
    return -float(np.degrees(mean + rest))


def quarter_turns(lines: Sequence[TextLine]) -> list[int]:
    """For each line, 1 if it runs down the upright page, -1 if it runs up, 2 if it is upside down, and else 0."""
    upright = np.exp(1j * np.radians(page_angle(lines)))
    ways = [line.direction * upright for line in lines]
    return [
        int(np.sign(way.imag)) if abs(way.imag) > _SIDEWAYS_SLOPE * abs(way.real) else 2 * int(way.real < 0)
        for way in ways
    ]


def usual_size(lines: Sequence[TextLine], share: float = 0.5) -> float:
    """The size that this share of the characters stay below."""
    sizes, weights = zip(*((line.size, line.length / line.size) for line in lines), strict=True)
    return float(np.quantile(sizes, share, weights=weights, method="inverted_cdf"))
