"""Synthetic lines, between their neighbours as they stand on a page."""

import random
import re
from collections import deque
from dataclasses import dataclass, replace

import cv2
import numpy as np

from ocrprep.arrays import Array, Gray
from ocrprep.lines.textline import TextLine, straight_line
from ocrprep.synthesis import defects
from ocrprep.synthesis.handwriting import handwritten
from ocrprep.synthesis.texts import Texts, capitals, lone_character
from ocrprep.synthesis.typefaces import X_HEIGHT
from ocrprep.synthesis.typesetting import (
    BASELINE,
    HEIGHT,
    MARGIN,
    SetLine,
    Style,
    Styles,
    measured,
    set_line,
    stamp_ink,
)


@dataclass
class LineSample:
    """An image with one known line on it."""

    image: Gray
    line: TextLine
    text: str


class LineMaker:
    def __init__(self, styles: Styles, texts: Texts) -> None:
        self._styles, self._texts = styles, texts
        self._recent: deque[Gray] = deque(maxlen=16)  # reused as neighbours, which saves setting them

    def make(self, rng: random.Random) -> LineSample:
        kind = self._styles.kind(rng)
        business = {"till": 0.8, "mono": 0.45, "sans": 0.45, "serif": 0.22}.get(kind, 0.08)
        length = rng.randint(1, 9) if rng.random() < 0.22 else rng.randint(10, 44)
        lone = rng.random() < 0.02 + 0.07 * business
        text = lone_character(rng) if lone else self._texts.any(rng, length, business)
        style = self._styles.fitting(text, kind, rng)
        if len(text) > 2 and rng.random() < 0.02 * (business + 0.2):
            made = _in_boxes(capitals(max(text.split(), key=len))[:12], style, rng)
        else:
            made = set_line(text, style, rng)
        if style.face.kind == "script" and rng.random() < 0.85:
            made = handwritten(made, rng)
        ink, line = made.ink.copy(), made.line
        self._recent.append(made.ink)
        pitch = max(line.size * rng.uniform(1.5, 2.6), X_HEIGHT * 1.85)
        for side in (-1, 1):
            if rng.random() < 0.55:
                stamp_ink(ink, rng.choice(self._recent), rng.randint(-200, 30), round(side * pitch))
        if re.search(r"\w@\w|www\.|://", made.text) and rng.random() < 0.4:  # a link
            ink[BASELINE + rng.randint(2, 7) :][: rng.randint(1, 3), slice(*line.spine[:, 0].astype(int))] = 255
        elif rng.random() < 0.14:
            _rule(ink, line, rng)
        elif len(made.text) < 12 and rng.random() < 0.08:
            _leader_dots(ink, line, rng)
        if rng.random() < 0.1 * business:
            ink, line = _as_on_a_form(ink, line, rng)
        zoom = 0.8
        coverage = defects.to_lightness(cv2.resize(ink, None, fx=zoom, fy=zoom))
        line = TextLine(line.spine * zoom, line.size * zoom)
        if rng.random() < {"till": 0.3, "mono": 0.12, "sans": 0.06}.get(style.face.kind, 0):
            coverage = defects.dot_matrix(coverage, line.size, rng)
        elif rng.random() < 0.55:
            coverage = defects.press(coverage, line.size, rng)
        if style.face.kind in ("till", "mono", "sans") and rng.random() < 0.12:  # dead needles of a thermal head
            coverage *= np.clip(2.4 - 1.3 * defects.grain((1, coverage.shape[1]), rng), 0, 1)
        if rng.random() < 0.02 + 0.12 * business:
            coverage = np.maximum(coverage, _shading(coverage.shape, line, rng))
        return LineSample(defects.to_bytes(defects.on_paper(coverage, rng)), line, made.text)


def _in_boxes(word: str, style: Style, rng: random.Random) -> SetLine:
    """A letter to each box of a form's comb."""
    cell, thickness, (top, bottom) = rng.randint(34, 60), rng.randint(1, 3), (rng.randint(12, 22), rng.randint(64, 74))
    made = set_line(word, replace(style, cell=cell, tracking=0, width=1, slant=0, bookish=False), rng)
    ink = np.pad(made.ink, [(0, 0), (0, 3 * cell)])
    gap, ticks = rng.choice([0, 0, 3]), rng.random() < 0.25
    for box in range(len(made.text) + rng.randint(0, 3)):
        left = MARGIN + box * cell
        corners = (left + gap, bottom - 12 if ticks else top), (left + cell - gap, bottom)
        outline = cv2.rectangle(np.zeros_like(ink), *corners, 255, thickness)
        outline[: (bottom - 9) * ticks] = 0
        np.maximum(ink, outline, out=ink)
    left, right = (measured(ink) if rng.random() < 0.5 else made.line).spine[:, 0]
    return SetLine(ink, made.text, straight_line(left, right, made.line.spine[0, 1], made.line.size))


def _shading(shape: tuple[int, ...], line: TextLine, rng: random.Random) -> Array:
    """A cell's or a highlighter's background: flat, or a screen of dots."""
    (left, middle), (right, _) = line.spine
    shade = np.zeros(shape, np.float32)
    half = line.size * rng.uniform(0.85, 2)
    start, end = rng.choice([(0, shape[1]), (0, shape[1]), sorted(rng.uniform(left, right) for _ in "ab")])
    shade[max(round(middle - half), 0) : round(middle + half), round(start) : round(end)] = rng.uniform(0.08, 0.5)
    if rng.random() < 0.35:
        ys, xs = np.indices(shape, np.float32) * (2 * np.pi / rng.uniform(2.6, 5))
        shade = np.clip(shade * (1 + rng.uniform(0.6, 2) * np.cos(xs) * np.cos(ys)), 0, 0.9)
    return shade


def _rule(ink: Gray, line: TextLine, rng: random.Random) -> None:
    """An underline, a stroke through the words, a dashed rule, or the sides of a table's cell."""
    (left, middle), (right, _) = line.spine
    thickness = rng.randint(1, 3)
    if (kind := rng.random()) < 0.2:
        y, period = round(middle + rng.choice([-1, 1]) * line.size * rng.uniform(0.8, 1.2)), rng.randint(6, 20)
        ink[max(y, 0) : max(y + thickness + 1, 0), np.arange(ink.shape[1]) % period < 0.6 * period] = 255
    elif kind < 0.7:
        y = BASELINE + rng.randint(1, 12) if kind < 0.64 else round(middle)
        start, end = rng.choice([(0, ink.shape[1]), (left, right), sorted(rng.uniform(left, right) for _ in "ab")])
        cv2.line(ink, (round(start), y), (round(end), y + rng.randint(-2, 2)), 255, thickness, cv2.LINE_AA)
    else:
        corners = [
            (round(x + side * rng.uniform(5, 40)), round(middle + side * line.size * rng.uniform(0.95, HEIGHT / 50)))
            for x, side in ((left, -1), (right, 1))
        ]
        cv2.rectangle(ink, corners[0], corners[1], 255, thickness)


def _leader_dots(ink: Gray, line: TextLine, rng: random.Random) -> None:
    """The last dots that lead to a page number, which are no part of its line."""
    for x in range(round(line.spine[0, 0]) - rng.randint(13, 22), -4, -rng.randint(12, 26)):
        cv2.circle(ink, (x, BASELINE - 3), rng.randint(2, 3), 255, -1, cv2.LINE_AA)


def _as_on_a_form(ink: Gray, line: TextLine, rng: random.Random) -> tuple[Gray, TextLine]:
    """The line with something that is no letter in a word gap or at an end: a column's rule or a blank."""
    (left, middle), (right, _) = line.spine
    bare = cv2.dilate(ink[BASELINE - X_HEIGHT : BASELINE], np.ones((1, 15), np.uint8)).max(axis=0) < 60
    gaps = [x for x in np.flatnonzero(bare).tolist() if left < x < right]
    at = rng.choice([max(round(left) - 4, 0), round(right) + 4, *rng.sample(gaps, min(3, len(gaps)))])
    mark, thickness = np.zeros((HEIGHT, rng.randint(44, 90)), np.uint8), rng.randint(1, 3)
    if rng.random() < 0.55:
        mark = mark[:, : rng.randint(8, 40)]
        mark[:, rng.randrange(mark.shape[1] - 3) :][:, :thickness] = 255
    else:
        mark = np.tile(mark, rng.randint(2, 3))
        mark[BASELINE + rng.randint(0, 7) :][:thickness] = 255
    return np.hstack([ink[:, :at], mark, ink[:, at:]]), straight_line(left, right + mark.shape[1], middle, line.size)
