"""What age, printing and cameras do to a page.

Each defect takes and returns lightness as float32 from 0 to 1. `size` is the text's height in pixels.
"""

import random
from collections.abc import Callable
from functools import lru_cache

import cv2
import numpy as np

from ocrprep.arrays import Array, Gray

Defect = Callable[[Array, float, random.Random], Array]


@lru_cache
def _noise_bank() -> Array:
    return np.random.default_rng(0).standard_normal(1 << 22, np.float32)


def grain(shape: tuple[int, ...], rng: random.Random) -> Array:
    """White noise of deviation 1. Do not write to it."""
    bank, count = _noise_bank(), shape[0] * shape[1]
    if count >= len(bank):
        return np.random.default_rng(rng.getrandbits(32)).standard_normal(shape, np.float32)
    start = rng.randrange(len(bank) - count)
    return bank[start : start + count].reshape(shape)


def clouds(shape: tuple[int, ...], scale: float, rng: random.Random) -> Array:
    """Smooth noise of deviation about 1, with features `scale` pixels wide."""
    coarse = grain((int(shape[0] / scale) + 2, int(shape[1] / scale) + 2), rng)
    return cv2.resize(coarse, (shape[1], shape[0]), interpolation=cv2.INTER_CUBIC)


def _blurred(image: Array, sigma: float) -> Array:
    return cv2.GaussianBlur(image, (2 * int(2 * sigma + 0.8) + 1,) * 2, sigma)


def _paper_level(page: Array) -> float:
    sample = page[::3, ::7].ravel()
    return float(np.partition(sample, int(0.8 * len(sample)))[int(0.8 * len(sample))])


def press(ink: Array, size: float, rng: random.Random) -> Array:
    """Ink coverage as a press leaves it: spread or starved, with rough edges."""
    soft = _blurred(ink, size * rng.uniform(0.025, 0.06))
    rough = soft * (1 + rng.uniform(0, 0.28) * clouds(ink.shape, max(1.5, size * rng.uniform(0.08, 0.25)), rng))
    level = rng.triangular(0.15, 0.55, 0.35) * float(soft.max())
    return np.clip((rough - level) * rng.uniform(2.5, 6) + 0.5, 0, 1) * np.minimum(soft * 12, 1)


def dot_matrix(ink: Array, size: float, rng: random.Random) -> Array:
    """Ink coverage as a needle or thermal printer leaves it."""
    pitch = max(2.0, size / rng.uniform(7, 13))
    cells = [max(1, round(side / pitch)) for side in ink.shape[::-1]]
    dots = cv2.resize(ink, cells, interpolation=cv2.INTER_AREA)
    dots = (dots > 0.36 * dots.max()).astype(np.float32)
    blocks = cv2.resize(dots, ink.shape[::-1], interpolation=cv2.INTER_NEAREST_EXACT)
    across, down = (
        1 - rng.uniform(0, 0.4) * (1 + np.cos(np.arange(0.5, side, dtype=np.float32) * (2 * np.pi * count / side)))
        for side, count in zip(ink.shape[::-1], cells, strict=True)
    )
    return blocks * across * down[:, None]


def shadow(page: Array, size: float, rng: random.Random) -> Array:
    field = clouds(page.shape, size * rng.uniform(10, 50), rng) * rng.choice([0.4, 0.4, 1, 6])
    return page * (1 - rng.uniform(0.2, 0.8) * np.clip(field + 0.5, 0, 1))


def stain(page: Array, size: float, rng: random.Random) -> Array:
    field = clouds(page.shape, size * rng.uniform(2, 14), rng) + 0.15 * clouds(page.shape, max(size / 2, 2), rng)
    body = np.clip((field - rng.uniform(0, 1)) * rng.choice([0.8, 2, 8]), 0, 1)
    tide_line = body * (1 - body) * rng.uniform(0, 1.2)
    return page * (1 - rng.uniform(0.15, 0.62) * (body + tide_line))


def fading(page: Array, size: float, rng: random.Random) -> Array:
    field = clouds(page.shape, size * rng.uniform(1, 15), rng)
    if rng.random() < 0.5:
        field += rng.uniform(0.3, 0.9) * clouds(page.shape, max(1.5, size * rng.uniform(0.1, 0.4)), rng)
    kept = np.clip(rng.uniform(0.25, 0.75) + rng.uniform(0.08, 0.28) * field, 0.12, 1)
    paper = _paper_level(page)
    return paper - (paper - page) * kept


def washing_out(page: Array, size: float, rng: random.Random) -> Array:
    """Whole areas faded almost to nothing, beside others at full strength. The letters stay sharp."""
    kept = np.clip(0.35 + 0.45 * clouds(page.shape, size * rng.uniform(4, 20), rng), rng.uniform(0.08, 0.25), 1)
    paper = cv2.blur(cv2.dilate(page, np.ones((int(size) | 1,) * 2, np.uint8)), (9, 9))
    return paper - (paper - page) * kept


def bleed_through(
    page: Array, size: float, rng: random.Random, back: Array | None = None, offset: int | None = None
) -> Array:
    """The other side's ink showing through, mirrored and `offset` rows down. By default it is the page's own."""
    paper = _paper_level(page)
    if back is None:
        back = np.clip(1 - page / max(paper, 0.05), 0, 1)
    offset = rng.randrange(len(page)) if offset is None else offset
    back = np.roll(back[:, ::-1], (offset, rng.randrange(page.shape[1])), (0, 1))
    back = _blurred(back, size * rng.triangular(0.02, 0.12, 0.04))
    patchy = np.clip(1 + rng.uniform(0, 0.35) * clouds(page.shape, max(2, size * rng.uniform(0.2, 4)), rng), 0, 1.25)
    contrast = 1 - float(page.min()) / max(paper, 0.05)
    return page * (1 - back * patchy * (rng.triangular(0.1, 0.8, 0.55) * contrast / max(float(back.max()), 0.3)))


def texture(page: Array, size: float, rng: random.Random) -> Array:
    return page * (1 + rng.uniform(0.008, 0.05) * clouds(page.shape, max(1.3, size * rng.uniform(0.08, 0.5)), rng))


def specks(page: Array, size: float, rng: random.Random) -> Array:
    field = clouds(page.shape, max(1.3, size * rng.uniform(0.08, 0.28)), rng)
    return page * (1 - rng.uniform(0.3, 0.9) * np.clip((field - rng.uniform(1.9, 3)) * 4, 0, 1))


def blur(page: Array, size: float, rng: random.Random) -> Array:
    if rng.random() < 0.2:
        shake = max(2, round(size * rng.uniform(0.1, 0.22))) | 1
        return cv2.blur(page, rng.choice([(shake, 1), (1, shake)]))
    return _blurred(page, size * rng.uniform(0.03, 0.095))


def noise(page: Array, size: float, rng: random.Random) -> Array:
    contrast = _paper_level(page) - float(page.min())
    return page + grain(page.shape, rng) * (contrast * rng.uniform(0.015, 0.11))


def jpeg(gray: Gray, rng: random.Random) -> Gray:
    _, data = cv2.imencode(".jpg", gray, [cv2.IMWRITE_JPEG_QUALITY, rng.randint(20, 80)])
    return np.asarray(cv2.imdecode(data, cv2.IMREAD_GRAYSCALE))


def threshold(gray: Gray, size: float, rng: random.Random) -> Gray:
    """A bitmap, as a scanner or a binarizer of middling skill makes it."""
    if rng.random() < 0.6:
        window = int(size * 1.3) | 1
        paper = cv2.blur(cv2.dilate(gray, np.ones((window, window), np.uint8)), (window, window))
        gray = cv2.divide(gray, np.maximum(paper, 1), scale=255)
    else:
        mean = cv2.blur(gray, (int(size * 3) | 1,) * 2)
        gray = cv2.divide(gray, np.maximum(mean, 1), scale=255)
    level, _ = cv2.threshold(gray, 0, 255, cv2.THRESH_OTSU)
    level += rng.uniform(-0.25, 0.35) * (float(np.median(gray[::2, ::5])) - level)
    return cv2.threshold(gray, level, 255, cv2.THRESH_BINARY)[1]


def to_lightness(gray: Gray) -> Array:
    return gray.astype(np.float32) * np.float32(1 / 255)


def to_bytes(page: Array) -> Gray:
    return cv2.convertScaleAbs(np.maximum(page, 0), alpha=255)


def on_paper(ink: Array, rng: random.Random) -> Array:
    """Lightness from ink coverage."""
    return rng.uniform(0.65, 1) * (1 - rng.triangular(0.4, 1, 0.9) * ink)


def weather(page: Array, size: float, rng: random.Random, severity: float = 1, back: Array | None = None) -> Array:
    """A random few of the defects; `severity` scales the probability of each."""
    if rng.random() < 0.16 * severity:
        page = fading(page, size, rng)
    if rng.random() < 0.25 * severity:
        page = bleed_through(page, size, rng, back)
    probabilities: dict[Defect, float] = {stain: 0.13, specks: 0.1, texture: 0.3, shadow: 0.1, blur: 0.22, noise: 0.25}
    for defect, probability in probabilities.items():
        if rng.random() < probability * severity:
            page = defect(page, size, rng)
    return page
