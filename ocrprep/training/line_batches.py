"""Batches of lines for the recogniser: real and synthetic, each damaged and cut anew."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import pairwise

import cv2
import numpy as np

from ocrprep.arrays import Array
from ocrprep.lines.ink import strip_ink
from ocrprep.lines.textline import FRAME, StripShape, TextLine, straight_line
from ocrprep.synthesis import defects
from ocrprep.synthesis.lines import LineSample

# Strips come in these widths only: little is spent on padding, and a CPU compiles its kernels anew for each shape.
_WIDTHS = (96, 128, 160, 192, 224, 256, 296, 344, 400, 464, 536, 616, 712, 824, 952, 1104, 1280, 1480, 1720)


def augmented(sample: LineSample, shape: StripShape, rng: random.Random, severity: float) -> Array:
    """A line's ink after random damage, cut as inexactly as a line finder might."""
    gray, line = sample.image, sample.line
    if rng.random() < 0.3:
        gray = _reshaped(gray, line.size, rng)
    if rng.random() < 0.06 * severity:
        gray, line = _into_show_through(gray, line, rng)
    zoom = rng.uniform(5.5, 12) / line.size if rng.random() < 0.22 * severity else 1
    if rng.random() < 0.8:  # small letters bear less damage before nobody can read them
        severity *= 0.5 if zoom < 0.9 else 1
        gray = defects.to_bytes(defects.weather(defects.to_lightness(gray), line.size, rng, severity))
    if zoom < 0.9:
        if rng.random() < 0.35:  # a fax or a photocopy, scanned small
            gray = defects.threshold(gray, line.size, rng)
        gray = cv2.resize(gray, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
        line = TextLine(line.spine * zoom, line.size * zoom)
    if rng.random() < 0.13 and line.size > 7.5:
        gray = defects.threshold(gray, line.size, rng)
    elif rng.random() < 0.15 * severity:
        gray = defects.jpeg(gray, rng)
    knots = 2 + int(line.length / line.size / 8)
    along = np.linspace(line.size * rng.uniform(-0.5, 0.3), line.length + line.size * rng.uniform(-0.3, 0.5), knots)
    if along[-1] - along[0] < line.size / 4:
        along = np.array([0, line.length])
    stray = min(0.05 * line.size, 0.02 * line.length)
    below = rng.gauss(0, 0.06) * line.size + np.array([rng.gauss(0, stray) for _ in along])
    loose = TextLine(line.points(along, below).astype(float), line.size * rng.lognormvariate(0, 0.09))
    level = loose.length * shape.body / loose.size  # columns without a stretch
    width = level * shape.stretch * rng.lognormvariate(0, 0.08) + 2 * shape.margin
    if width > _WIDTHS[2]:
        width = min(_WIDTHS, key=lambda usual: abs(np.log(usual / width))) if width < _WIDTHS[-1] else width
    shape = replace(shape, stretch=(width - 2 * shape.margin) / level)
    ink = strip_ink(loose.cut(gray, shape), shape)
    return _with_cut_letter(ink, rng) if rng.random() < 0.07 and ink.shape[1] > 48 else ink


def _with_cut_letter(ink: Array, rng: random.Random) -> Array:
    """A sliver of a letter in the margin, as where a line was found only in part. The rest must still be read."""
    width = rng.randint(4, 8)
    sliver = ink[:, rng.randrange(12, ink.shape[1] - 24) :][:, :width].copy()
    margin = ink[:, :width] if rng.random() < 0.75 else ink[:, -width:]
    np.maximum(margin, sliver, out=margin)
    return ink


def _into_show_through(gray: Array, line: TextLine, rng: random.Random) -> tuple[Array, TextLine]:
    """A line that runs on over bare paper where only the other side shows, which must be read as nothing."""
    before, after = (round(line.size * rng.choice([0, rng.uniform(1, 12)])) for _ in range(2))
    (left, middle), (right, _) = line.spine[[0, -1]]
    paper = float(np.percentile(gray[::2, ::4], 70))
    own = gray[:, max(0, round(left - 0.3 * line.size)) : round(right + 0.3 * line.size)]
    page = defects.to_lightness(
        cv2.copyMakeBorder(own, 0, 0, before + 8, after + 8, cv2.BORDER_CONSTANT, value=[paper])
    )
    back = np.pad(np.clip(1 - own / np.float32(max(paper, 1)), 0, 1), [(0, 0), (before + 8, after + 8)], "wrap")
    page = defects.bleed_through(page, line.size, rng, back, offset=round(rng.gauss(0, 0.3 * line.size)))
    return defects.to_bytes(page), straight_line(10, page.shape[1] - 10, middle, line.size)


def _reshaped(gray: Array, size: float, rng: random.Random) -> Array:
    """Other letters from the same ones: slanted, warped, and bolder or thinner."""
    xs, ys = np.meshgrid(*(np.arange(side, dtype=np.float32) for side in gray.shape[::-1]))
    scale = size * rng.uniform(0.6, 1.5)
    xs += (ys - len(gray) / 2) * rng.gauss(0, 0.1) + defects.clouds(gray.shape, scale, rng) * (0.06 * scale)
    ys += defects.clouds(gray.shape, scale, rng) * (0.045 * scale)
    gray = cv2.remap(gray, xs, ys, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    changed = rng.choice([cv2.erode, cv2.erode, cv2.dilate])(gray, np.ones((2, 2), np.uint8))
    share = rng.random() * min(1, size / 18)
    return cv2.addWeighted(changed, share, gray, 1 - share, 0)


def line_batches(
    draw: Callable[[], tuple[Array, str]], alphabet: str, columns: int, rng: random.Random
) -> Iterator[tuple[Array, Array]]:
    """Batches of about `columns` strip columns in all, with labels counted from 1 and padded with 0."""
    codes = {character: code for code, character in enumerate(alphabet, 1)}
    waiting: dict[int, list[tuple[Array, str]]] = defaultdict(list)
    while True:
        ink, text = _with_room(*draw())
        width = next((usual for usual in _WIDTHS if usual >= ink.shape[1]), -(-ink.shape[1] // 256) * 256)
        waiting[width].append((ink, text))
        if len(waiting[width]) * width >= columns:
            lines = waiting.pop(width)
            inks = np.zeros((len(lines), len(ink), width, 1), np.float32)
            labels = np.zeros((len(lines), max(1, *(len(text) for _, text in lines))), np.int32)
            for row, (ink, text) in enumerate(lines):
                inks[row, :, : ink.shape[1], 0] = ink
                labels[row, : len(text)] = [codes[character] for character in text]
            yield inks, labels


def _with_room(ink: Array, text: str) -> tuple[Array, str]:
    """The strip, resized if need be: CTC needs a frame for each character and one between doubled ones."""
    needed = FRAME * round(1.1 * (len(text) + sum(a == b for a, b in pairwise(text))) + 2)
    width = max(min(ink.shape[1], _WIDTHS[-1]), needed)
    return ink if width == ink.shape[1] else cv2.resize(ink, (width, len(ink))), text
