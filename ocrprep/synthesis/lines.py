"""Synthetic lines, between their neighbours as they stand on a page."""

import random
from collections import deque
from dataclasses import dataclass

import cv2
import numpy as np

from ocrprep.arrays import Gray
from ocrprep.layout.textline import TextLine
from ocrprep.synthesis import defects
from ocrprep.synthesis.texts import Texts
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
        business = {"till": 0.75, "mono": 0.4, "sans": 0.4, "serif": 0.14}.get(style.face.kind, 0.04)
        length = rng.randint(1, 9) if rng.random() < 0.16 else rng.randint(10, 48)
        made = set_line(self._texts.any(rng, length, business), style, rng)
        ink, line = made.ink.copy(), made.line
        self._recent.append(made.ink)
        pitch = max(line.size * rng.uniform(1.5, 2.6), X_HEIGHT * 1.85)
        for side in (-1, 1):
            if rng.random() < 0.55:
                stamp_ink(ink, rng.choice(self._recent), rng.randint(-200, 30), round(side * pitch))
        if rng.random() < 0.12:
            _rule(ink, line, rng)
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
    """An underline, or the sides of a table's cell."""
    (left, middle), (right, _) = line.spine
    thickness = rng.randint(1, 3)
    if rng.random() < 0.6:
        y = BASELINE + rng.randint(1, 12)
        start, end = rng.choice([(0, ink.shape[1]), (left, right), sorted(rng.uniform(left, right) for _ in "ab")])
        cv2.line(ink, (round(start), y), (round(end), y + rng.randint(-2, 2)), 255, thickness, cv2.LINE_AA)
    else:
        corners = [
            (round(x + side * rng.uniform(5, 40)), round(middle + side * line.size * rng.uniform(0.95, HEIGHT / 50)))
            for x, side in ((left, -1), (right, 1))
        ]
        cv2.rectangle(ink, corners[0], corners[1], 255, thickness)
