"""An image made from another, with the way back to it."""

import math
from dataclasses import dataclass, field

import cv2
import numpy as np

from ocrprep.arrays import Array, Gray

_ALIASING_REDUCTION = 1.3  # an image that shrinks by a larger factor is averaged by area, as interpolation would alias
_SQUARE_ASPECTS = (0.95, 1.05)  # dpi across over dpi down; pixels so nearly square are not worth resampling
# Grey levels from the median to the upper and to the lower quartile. Where both are exceeded, the median lies between
# ink and paper, and would give too dark a paper.
_HALF_INK_GAP_ABOVE, _HALF_INK_GAP_BELOW = 40, 10


@dataclass(frozen=True)
class View:
    image: Gray
    to_source: Array = field(default_factory=lambda: np.eye(3))  # a homography; pixel (0, 0) spans 0 to 1

    def source_points(self, points: Array) -> Array:
        return transformed(points, self.to_source)

    def own_points(self, points: Array) -> Array:
        return transformed(points, np.linalg.inv(self.to_source))

    def scaled(self, across: float, down: float | None = None) -> "View":
        image, down = self.image, down or across
        if across == down == 1:
            return self
        target = max(1, round(image.shape[1] * across)), max(1, round(image.shape[0] * down))
        scale = np.divide(image.shape[::-1], target)
        while image.shape[1] >= 2 * target[0] and image.shape[0] >= 2 * target[1]:  # halving is much the fastest
            scale *= [1 - side % 2 / side for side in image.shape[::-1]]
            image = image[: len(image) // 2 * 2, : image.shape[1] // 2 * 2]
            image = cv2.resize(image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        shrinks = image.shape[1] > _ALIASING_REDUCTION * target[0]
        method = cv2.INTER_AREA if shrinks else cv2.INTER_CUBIC if max(across, down) > 1 else cv2.INTER_LINEAR
        return View(cv2.resize(image, target, interpolation=method), self.to_source @ np.diag([*scale, 1]))

    def at_most(self, pixels: float) -> "View":
        return self.scaled(math.sqrt(pixels / self.image.size)) if self.image.size > pixels else self

    def turned(self, degrees: float) -> "View":
        """Turned clockwise, on a canvas that holds all of it."""
        if not degrees % 360:
            return self
        height, width = self.image.shape
        forward = rotation(degrees)
        corners = transformed(np.array([[0, 0], [width, 0], [width, height], [0, height]]), forward)
        forward[:2, 2] = -corners.min(axis=0)
        return self.warped(forward, *np.ptp(corners, axis=0).round().astype(int))

    def warped(self, forward: Array, width: int, height: int) -> "View":
        """Under a homography from this image to the new one. What was outside becomes paper."""
        centred = shift(-0.5, -0.5) @ forward @ shift(0.5, 0.5)
        size, paper = (max(1, width), max(1, height)), [paper_shade(self.image)]
        image = cv2.warpPerspective(self.image, centred, size, flags=cv2.INTER_LINEAR, borderValue=paper)
        return View(image, self.to_source @ np.linalg.inv(forward))

    def padded(self, rim: int) -> "View":
        """With a rim of paper."""
        framed = cv2.copyMakeBorder(
            self.image, rim, rim, rim, rim, cv2.BORDER_CONSTANT, value=[paper_shade(self.image)]
        )
        return View(framed, self.to_source @ shift(-rim, -rim))


def square_pixels(gray: Gray, dpi: tuple[float, float] | None) -> View:
    """The page at its true proportions, which a fax's pixels do not have."""
    if dpi is None or _SQUARE_ASPECTS[0] < dpi[0] / dpi[1] < _SQUARE_ASPECTS[1]:
        return View(gray)
    return View(gray).scaled(max(dpi) / dpi[0], max(dpi) / dpi[1])


def paper_shade(gray: Gray) -> float:
    """The commonest shade, or the light one in a crop so tight that it is half ink."""
    step = 1 + min(gray.shape) // 64
    shades = np.sort(gray[::step, ::step], axis=None, kind="stable")
    middle, light = int(shades[len(shades) // 2]), int(shades[len(shades) * 3 // 4])
    is_half_ink = light > middle + _HALF_INK_GAP_ABOVE and middle > shades[len(shades) // 4] + _HALF_INK_GAP_BELOW
    return float(light if is_half_ink else middle)


def transformed(points: Array, homography: Array) -> Array:
    lifted = points @ homography[:, :2].T + homography[:, 2]
    return lifted[..., :2] / lifted[..., 2:]


def shift(x: float, y: float) -> Array:
    return np.array([[1, 0, x], [0, 1, y], [0, 0, 1]], float)


def rotation(degrees: float) -> Array:
    """Clockwise as the page is seen, about the origin."""
    cos, sin = np.round([math.cos(math.radians(degrees)), math.sin(math.radians(degrees))], 12)
    return np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])
