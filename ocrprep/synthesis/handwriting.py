"""A line in a handwriting typeface, bent so that no letter comes out the same way twice."""

import random

import cv2
import numpy as np

from ocrprep.synthesis.defects import clouds
from ocrprep.synthesis.typefaces import X_HEIGHT
from ocrprep.synthesis.typesetting import BASELINE, SetLine, measured


def handwritten(made: SetLine, rng: random.Random) -> SetLine:
    haste = rng.uniform(0.4, 1.3)
    width = round(made.ink.shape[1] * rng.triangular(0.9, 1.7, 1.05))
    shape = len(made.ink), width

    def wander(letters: float, deviation: float) -> np.ndarray:
        return clouds((1, width), letters * X_HEIGHT, rng) * np.float32(haste * deviation)

    pace = np.exp(wander(0.7, 0.22)).cumsum(axis=1)
    heights = np.arange(shape[0], dtype=np.float32)[:, None] - BASELINE
    xs = pace * (made.ink.shape[1] / pace[0, -1]) + heights * wander(1.5, 0.09)
    ys = BASELINE + heights * np.exp(wander(1, 0.13)) + wander(3, 1.5)
    xs, ys = (along + clouds(shape, 0.5 * X_HEIGHT, rng) * np.float32(haste * 1.1) for along in (xs, ys))
    ink = cv2.remap(made.ink, xs, ys, cv2.INTER_LINEAR)
    if rng.random() < 0.6:  # another pen: the strokes' ridges, drawn again
        depth = cv2.distanceTransform((ink > 70).view(np.uint8), cv2.DIST_L2, 3)
        ridge = (depth > 0) & (depth > cv2.dilate(depth, np.ones((3, 3), np.uint8)) - 0.7)
        nib = np.ones((rng.randint(1, 2), rng.randint(1, 3)), np.uint8)
        ink = cv2.GaussianBlur(cv2.dilate(ridge.view(np.uint8) * np.uint8(255), nib), (3, 3), 0.7)
    pressure = np.clip(0.9 + 0.2 * haste * clouds(shape, X_HEIGHT * rng.uniform(0.4, 3), rng), 0.35, 1)
    ink = (ink * pressure).astype(np.uint8)
    return SetLine(ink, made.text, measured(ink))
