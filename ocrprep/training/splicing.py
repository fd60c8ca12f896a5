"""New text in real hands: lines cut at their CTC alignment and joined anew (StackMix; Shonenkov and others, 2021)."""

import random
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np

from ocrprep.arrays import Array, Gray
from ocrprep.engines.cnn import Recogniser
from ocrprep.lines.ink import strip_ink
from ocrprep.lines.textline import FRAME, StripShape
from ocrprep.synthesis.lines import LineSample
from ocrprep.synthesis.texts import Texts
from ocrprep.text.folding import label
from ocrprep.training.ctc import forced_frames
from ocrprep.training.line_data import centred

_SHAPE = StripShape(height=52, body=15.0, middle=26.0, stretch=1.0, margin=20.0)
_SLANTS = np.linspace(-0.3, 1.1, 8)
_WORST_FIT = 1.0  # nats a character; a line that fits its text worse is not cut
_LONGEST_PIECE = 6


@dataclass(frozen=True)
class Hand:
    """One page's lines end to end, stood upright."""

    ink: Gray
    text: str
    cuts: Array  # for each character, the columns where it begins and ends
    slant: float


def hand_of(samples: Sequence[LineSample], recogniser: Recogniser) -> Hand | None:
    """None if too few of the lines can be aligned with their text."""
    aligned = [(sample, centres) for sample in samples if (centres := _centres(sample, recogniser)) is not None]
    if sum(len(sample.text) for sample, _ in aligned) < 200:
        return None
    strips = [strip_ink(sample.line.cut(sample.image, _SHAPE), _SHAPE) for sample, _ in aligned]
    ink = cv2.convertScaleAbs(np.clip(np.hstack(strips), 0, 1.25), alpha=200)
    slant = max(_SLANTS, key=lambda slant: _sheared(ink[:, :4000], -slant).sum(axis=0, dtype=np.float32).var())
    ink = np.hstack([_sheared(part, -slant) for part in np.split(ink, np.cumsum([s.shape[1] for s in strips])[:-1], 1)])
    columns, start, cuts = cv2.blur(ink[12:-12].mean(axis=0)[None], (2, 1))[0], 0, list[tuple[float, float]]()
    for (_, centres), strip in zip(aligned, strips, strict=True):
        bounds = [
            start + _SHAPE.margin - 3,
            *(_gap(columns, start + centres[at : at + 2]) for at in range(len(centres) - 1)),
        ]
        start += strip.shape[1]
        bounds += [start - _SHAPE.margin + 3] * 2  # the second is the line break's
        cuts += pairwise(bounds)
    return Hand(ink, "".join(f"{sample.text}\n" for sample, _ in aligned), np.array(cuts, int), float(slant))


def _centres(sample: LineSample, recogniser: Recogniser) -> Array | None:
    """The column of each character in a strip of our shape."""
    letters = "".join(unicodedata.normalize("NFD", character)[0] for character in sample.text)
    shape, codes = recogniser.shape, np.array([recogniser.alphabet.find(letter) + 1 for letter in letters])
    if not codes.all():
        return None
    probabilities = recogniser.network.probabilities(strip_ink(sample.line.cut(sample.image, shape), shape))
    frames, cost = forced_frames(codes, probabilities)
    along = sample.line.along((frames + 0.5) * FRAME, shape)
    return along * _SHAPE.body / sample.line.size + _SHAPE.margin if cost < _WORST_FIT * len(codes) else None


def _gap(columns: Array, centres: Array) -> int:
    """The palest column between two letters, near the middle if several are."""
    between = np.arange(round(centres[0]), max(round(centres[1]), round(centres[0]) + 1)).clip(0, len(columns) - 1)
    off_centre = np.linspace(-1, 1, len(between)) ** 2
    return int(between[np.argmin(columns[between] + 40 * off_centre)])


def _sheared(ink: Gray, slant: float) -> Gray:
    return cv2.warpAffine(ink, np.array([[1, -slant, slant * _SHAPE.middle], [0, 1, 0]]), ink.shape[::-1])


class Splicer:
    def __init__(self, hands: Sequence[Hand], texts: Texts) -> None:
        self._hands, self._texts = hands, texts

    def make(self, rng: random.Random) -> LineSample:
        hand, words = rng.choice(self._hands), label(self._texts.prose(rng, rng.randint(12, 50))).split()
        known = set(hand.text)
        forms = (word if known.issuperset(word) else word.lower() for word in words)
        text = " ".join(word for word in forms if known.issuperset(word))
        if not text or " " not in known:
            return self.make(rng)
        pieces, at = [], 0
        while at < len(text):
            length = next(n for n in range(rng.randint(2, _LONGEST_PIECE), 0, -1) if text[at : at + n] in hand.text)
            piece = text[at : at + length]
            found = hand.text.find(piece, rng.randrange(len(hand.text)))
            found = hand.text.find(piece) if found < 0 else found
            pieces.append(hand.ink[:, hand.cuts[found, 0] : hand.cuts[found + len(piece) - 1, 1]])
            at += len(piece)
        ink = np.pad(np.hstack(pieces), [(0, 0), (round(2 * _SHAPE.body),) * 2])
        ink = _sheared(ink, rng.gauss(0.6 * hand.slant + 0.2, 0.2))
        return centred(cv2.convertScaleAbs(ink, alpha=-rng.uniform(0.5, 0.88), beta=225), _SHAPE.body, text)
