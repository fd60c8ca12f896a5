"""Glyphs that few typefaces have and any page may: raised and lowered characters, tick boxes and bullets."""

import random
import unicodedata

import cv2
import numpy as np

from ocrprep.synthesis.typefaces import X_HEIGHT, Glyph, Typeface
from ocrprep.text.folding import LOWERED_DIGITS, RAISED_DIGITS, RAISED_LETTERS

_BOXES, _BULLETS = "☐☒☑✓", "●▪■◦"
DRAWN = frozenset(RAISED_DIGITS + RAISED_LETTERS + LOWERED_DIGITS + _BOXES + _BULLETS + "·")


def drawn_sign(character: str, face: Typeface, rng: random.Random) -> Glyph | None:
    if character in _BOXES:
        return _box(character, rng)
    if character in _BULLETS:
        return _bullet(character, rng)
    plain = face.glyph("." if character == "·" else unicodedata.normalize("NFKC", character))
    if plain is None:
        return None
    if character == "·":
        return plain._replace(top=plain.top - round(X_HEIGHT * rng.uniform(0.4, 1.05)))
    zoom = rng.uniform(0.55, 0.72)
    rise = X_HEIGHT * (-0.3 if character in LOWERED_DIGITS else rng.uniform(0.55, 0.9))
    sides = [max(1, round(side * zoom)) for side in plain.ink.shape[::-1]]
    ink = cv2.resize(plain.ink, sides, interpolation=cv2.INTER_AREA)
    return Glyph(ink, round(plain.left * zoom), round(plain.top * zoom - rise), plain.advance * zoom + 1)


def _box(character: str, rng: random.Random) -> Glyph:
    side, pen = rng.randint(22, 38), rng.randint(2, 4)
    ink = np.zeros((side + 8, side + 8), np.uint8)
    if character != "✓":
        cv2.rectangle(ink, (4, 4), (side + 3, side + 3), 255, rng.randint(1, 3))
    strokes = {"☐": [], "☒": [[(0, 0), (1, 1)], [(0, 1), (1, 0)]]}.get(character, [[(0.1, 0.55), (0.4, 0.95), (1, 0)]])
    inset, shake = rng.uniform(-0.05, 0.2), rng.choice([0, 0.06])
    for stroke in strokes:
        points = [[4 + side * (inset + (1 - 2 * inset) * at + rng.gauss(0, shake)) for at in point] for point in stroke]
        cv2.polylines(ink, [np.array(points, np.int32)], False, 255, pen, cv2.LINE_AA)
    return Glyph(ink, 0, round(-0.66 * X_HEIGHT - side / 2 - 4 + rng.uniform(-2, 2)), side + 8)


def _bullet(character: str, rng: random.Random) -> Glyph:
    radius = rng.randint(5, 8) if character in "▪◦" else rng.randint(6, 11)
    ink = np.full((2 * radius + 3,) * 2, 255 * (character in "▪■"), np.uint8)
    cv2.circle(ink, (radius + 1, radius + 1), radius, 255, 2 if character == "◦" else -1, cv2.LINE_AA)
    return Glyph(ink, 2, round(-0.6 * X_HEIGHT - radius), 2 * radius + 7)
