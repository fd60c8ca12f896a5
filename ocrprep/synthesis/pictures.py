"""Things on and around a page that are not text."""

import random

import cv2
import numpy as np

from ocrprep.arrays import Array, Gray
from ocrprep.synthesis.defects import clouds, grain, specks


def picture(shape: tuple[int, ...], size: float, rng: random.Random) -> Gray:
    """A photograph, engraving, drawing, ornament or bar code. It is never quite black, which marks a band."""
    kind = rng.choice([_photograph, _photograph, _halftone, _engraving, _drawing, _ornament, _bar_code])
    return np.clip(255 * kind(shape, size, rng), 1, 255).astype(np.uint8)


def _photograph(shape: tuple[int, ...], size: float, rng: random.Random) -> Array:
    image = np.full(shape, rng.uniform(0.2, 0.8), np.float32)
    for _ in range(rng.randint(2, 5)):
        outline = clouds(shape, size * rng.uniform(2, 14), rng) + 0.2 * clouds(shape, size * rng.uniform(0.5, 2), rng)
        surface = rng.random() + rng.uniform(0, 0.25) * clouds(shape, max(1.2, size * 4 ** rng.uniform(-1.5, 1)), rng)
        image += np.clip((outline - rng.uniform(0, 0.8)) * rng.choice([2, 20]), 0, 1) * (surface - image)
    return image


def _halftone(shape: tuple[int, ...], size: float, rng: random.Random) -> Array:
    dots = _photograph(shape, size, rng) > 0.5 + 0.3 * grain(shape, rng)
    return cv2.GaussianBlur(dots.astype(np.float32), (3, 3), rng.uniform(0.3, 0.8))


def _engraving(shape: tuple[int, ...], size: float, rng: random.Random) -> Array:
    ys, xs = np.indices(shape, np.float32)
    angle = rng.choice([0, 0, rng.uniform(0, np.pi)])
    phase = (ys * np.cos(angle) + xs * np.sin(angle)) * 6 / max(2.5, size * rng.uniform(0.25, 0.7))
    hatching = np.sin(phase + rng.uniform(0, 9) * clouds(shape, size * rng.uniform(1, 6), rng))
    return np.clip(3 * _photograph(shape, size, rng) - 0.8 + hatching, 0, 1)


def _drawing(shape: tuple[int, ...], size: float, rng: random.Random) -> Array:
    image = np.full(shape, 255, np.uint8)
    for _ in range(rng.randint(3, 40)):
        place, radius = (rng.randint(0, shape[1]), rng.randint(0, shape[0])), size * rng.uniform(1.5, 12)
        shade, thickness = [rng.randint(0, 130)], rng.choice([1, 1, 2, 3, -1])
        if rng.random() < 0.3:
            axes = (int(radius), int(radius * rng.random()))
            cv2.ellipse(image, place, axes, rng.uniform(0, 180), 0, 360, shade, thickness, cv2.LINE_AA)
        else:
            path = place + np.cumsum(grain((rng.randint(2, 8), 2), rng) * radius, axis=0)
            cv2.polylines(image, [path.astype(np.int32)], False, shade, abs(thickness), cv2.LINE_AA)
    return image / np.float32(255)


def _ornament(shape: tuple[int, ...], size: float, rng: random.Random) -> Array:
    side = max(4, round(size * rng.uniform(1, 4)))
    quarter = np.clip(0.5 + 3 * clouds((side, side), max(1.5, size * rng.uniform(0.2, 0.6)), rng), 0, 1)
    return np.pad(quarter, [(0, extent) for extent in shape], "symmetric")[: shape[0], : shape[1]]


def _bar_code(shape: tuple[int, ...], size: float, rng: random.Random) -> Array:
    cell = max(1.2, size * rng.uniform(0.15, 0.5))
    cells = grain((rng.choice([1, 1 + int(shape[0] / cell)]), 1 + int(shape[1] / cell)), rng) > 0
    return cv2.resize(cells.astype(np.float32), (shape[1], shape[0]), interpolation=cv2.INTER_AREA)


def empty_page(shape: tuple[int, ...], size: float, rng: random.Random) -> Array:
    """Bare paper with grain, mottling or specks, which stretching the contrast must not turn into text."""
    page = rng.uniform(0.5, 1) + rng.uniform(0, 0.05) * grain(shape, rng) * (rng.random() < 0.6)
    for scale in (0.3, 1, 5):
        page += (
            rng.uniform(0, 0.03)
            * (rng.random() < 0.5)
            * clouds(shape, max(1.3, scale * size * rng.uniform(0.5, 2)), rng)
        )
    return specks(page, size * rng.uniform(0.5, 2), rng) if rng.random() < 0.5 else page


def surroundings(shape: tuple[int, ...], size: float, rng: random.Random) -> Array:
    """What a scanner or camera sees beside the page: a lid, a desk, or the edges of other leaves."""
    kind = rng.random()
    if kind < 0.5:
        return rng.choice([0.02, 0.1, rng.random()]) * (1 + rng.uniform(0, 0.1) * grain(shape, rng))
    if kind < 0.8:
        streaks = clouds((shape[0] // 20 + 2, shape[1]), max(1.5, size * rng.uniform(0.2, 1)), rng)
        streaks = streaks if rng.random() < 0.6 else streaks.T
        return rng.uniform(0.2, 0.7) + rng.uniform(0.03, 0.2) * cv2.resize(streaks, (shape[1], shape[0]))
    return _photograph(shape, 3 * size, rng)
