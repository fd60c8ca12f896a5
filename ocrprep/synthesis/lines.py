"""Synthetic lines, between their neighbours as they stand on a page."""

import random
from collections import deque
from dataclasses import dataclass

import cv2
import numpy as np

from ocrprep.arrays import Gray
from ocrprep.layout.textline import TextLine, straight_line
from ocrprep.synthesis import defects
from ocrprep.synthesis.texts import Texts, lone_character
from ocrprep.synthesis.typefaces import X_HEIGHT
from ocrprep.synthesis.typesetting import BASELINE, HEIGHT, Styles, set_line, stamp_ink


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
        style = self._styles.pick(rng)
        business = {"till": 0.8, "mono": 0.45, "sans": 0.45, "serif": 0.18}.get(style.face.kind, 0.08)
        length = rng.randint(1, 9) if rng.random() < 0.22 else rng.randint(10, 44)
        lone = rng.random() < 0.03 + 0.08 * business
        made = set_line(lone_character(rng) if lone else self._texts.any(rng, length, business), style, rng)
        ink, line = made.ink.copy(), made.line
        self._recent.append(made.ink)
        pitch = max(line.size * rng.uniform(1.5, 2.6), X_HEIGHT * 1.85)
        for side in (-1, 1):
            if rng.random() < 0.55:
                stamp_ink(ink, rng.choice(self._recent), rng.randint(-200, 30), round(side * pitch))
        if rng.random() < 0.14:
            _rule(ink, line, rng)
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
        return LineSample(defects.to_bytes(defects.on_paper(coverage, rng)), line, made.text)


def _rule(ink: Gray, line: TextLine, rng: random.Random) -> None:
    """An underline, a dashed rule, or the sides of a table's cell."""
    (left, middle), (right, _) = line.spine
    thickness = rng.randint(1, 3)
    if (kind := rng.random()) < 0.2:
        y, period = round(middle + rng.choice([-1, 1]) * line.size * rng.uniform(0.8, 1.2)), rng.randint(6, 20)
        ink[max(y, 0) : max(y + thickness + 1, 0), np.arange(ink.shape[1]) % period < 0.6 * period] = 255
    elif kind < 0.7:
        y = BASELINE + rng.randint(1, 12)
        start, end = rng.choice([(0, ink.shape[1]), (left, right), sorted(rng.uniform(left, right) for _ in "ab")])
        cv2.line(ink, (round(start), y), (round(end), y + rng.randint(-2, 2)), 255, thickness, cv2.LINE_AA)
    else:
        corners = [
            (round(x + side * rng.uniform(5, 40)), round(middle + side * line.size * rng.uniform(0.95, HEIGHT / 50)))
            for x, side in ((left, -1), (right, 1))
        ]
        cv2.rectangle(ink, corners[0], corners[1], 255, thickness)


def _as_on_a_form(ink: Gray, line: TextLine, rng: random.Random) -> tuple[Gray, TextLine]:
    """The line with something that is no letter in a word gap or at an end: a tick box, a column's rule or a blank."""
    (left, middle), (right, _) = line.spine
    bare = cv2.dilate(ink[BASELINE - X_HEIGHT : BASELINE], np.ones((1, 15), np.uint8)).max(axis=0) < 60
    gaps = [x for x in np.flatnonzero(bare).tolist() if left < x < right]
    at = rng.choice([max(round(left) - 4, 0), round(right) + 4, *rng.sample(gaps, min(3, len(gaps)))])
    mark, thickness = np.zeros((HEIGHT, rng.randint(44, 90)), np.uint8), rng.randint(1, 3)
    centre, kind = mark.shape[1] // 2, rng.random()
    if kind < 0.35:
        half = rng.randint(14, 20)
        cv2.rectangle(mark, (centre - half, round(middle) - half), (centre + half, round(middle) + half), 255, 2)
    elif kind < 0.7:
        mark = mark[:, : rng.randint(8, 40)]
        mark[:, rng.randrange(mark.shape[1] - 3) :][:, :thickness] = 255
    else:
        mark = np.tile(mark, rng.randint(2, 3))
        mark[BASELINE + rng.randint(0, 7) :][:thickness] = 255
    return np.hstack([ink[:, :at], mark, ink[:, at:]]), straight_line(left, right + mark.shape[1], middle, line.size)
