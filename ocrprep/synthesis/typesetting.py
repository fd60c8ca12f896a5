"""Setting one line of text as ink, with the unevenness of type, typewriter or pen."""

import random
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from ocrprep.arrays import Gray
from ocrprep.lines.textline import TextLine, straight_line
from ocrprep.synthesis.signs import DRAWN, drawn_sign
from ocrprep.synthesis.texts import capitals, with_long_s
from ocrprep.synthesis.typefaces import X_HEIGHT, Glyph, Typeface, built_in_typeface
from ocrprep.text.folding import label

HEIGHT, BASELINE, MARGIN = 4 * X_HEIGHT, 58, X_HEIGHT
_KIND_SHARES = {"serif": 0.31, "sans": 0.23, "mono": 0.12, "till": 0.11, "script": 0.19, "blackletter": 0.04}
_COMMON_FACES = re.compile(
    r"built-in|liberation|nimbus|dejavu|termes|heros|schola|c059|carlito|courier|old.?standard|cmunrm|fell|garamond|fraktur"
    r"|arimo|tinos|^gfs|pt_?serif|^lmroman10|^12x24|^ume-tgo|gbsn|terminus|^7x14\."
)
_LIGATURES = {"fi": "ﬁ", "fl": "ﬂ", "ff": "ﬀ", "ſt": "ﬅ"}
_GREEK_VARIANTS = str.maketrans("θκρ", "ϑϰϱ")


@dataclass(frozen=True)
class Style:
    face: Typeface
    tracking: float = 0.0  # extra pixels after each letter
    word_space: float = 1.0  # times the face's own
    wobble: float = 0.0  # pixels by which letters stray
    drift: float = 0.0  # and by which they stray sideways on top of that
    cell: float = 0.0  # if set, every letter takes this many pixels
    uneven_ink: float = 0.0
    small_capitals: bool = False
    long_s: bool = False
    bookish: bool = False  # ligatures and curly quotes
    spaced_marks: bool = False  # a thin space before ; : ! ?
    width: float = 1.0
    slant: float = 0.0
    ascenders: float = 1.0  # times their own height above the x
    double_strike: int = 0  # pixels by which a printer's bold repeats each letter sideways
    fallback: Typeface | None = None  # for symbols that the face lacks


@dataclass
class SetLine:
    ink: Gray  # coverage from 0 to 255, HEIGHT rows
    text: str  # without the characters that the face lacks
    line: TextLine


class Styles:
    """Random styles over a collection of typefaces."""

    def __init__(self, faces: Sequence[Typeface] = ()) -> None:
        self._faces: dict[str, list[Typeface]] = defaultdict(list)
        for face in [*faces, built_in_typeface()]:
            common = _COMMON_FACES.search(face.name)
            self._faces[face.kind] += [face] * (4 if face.is_plain else 1) * (4 if common else 1)
        self._with_symbols = [face for face in faces if face.kind in ("sans", "serif") and face.covers("≤→™№")]

    def kind(self, rng: random.Random, kinds: Sequence[str] = ()) -> str:
        kinds = [kind for kind in kinds if kind in self._faces] or list(self._faces)
        return rng.choices(kinds, [_KIND_SHARES[kind] for kind in kinds])[0]

    def fitting(self, text: str, kind: str, rng: random.Random) -> Style:
        """A style whose face has the text's letters, of this kind if one is soon found. Failing that, any."""
        letters = "".join(c for c in dict.fromkeys(text) if c.isalnum() and c not in DRAWN)
        for attempt in range(300 if len(self._faces) > 1 else 1):
            style = self._any(rng, [kind] if attempt < 4 else ["serif", "sans"][: 1 + (attempt % 3 == 0)])
            if style.face.covers(letters):
                break
        return style

    def pick(self, rng: random.Random, kinds: Sequence[str] = ()) -> Style:
        """A style that can set Latin letters."""
        return self.fitting("x", self.kind(rng, kinds), rng)

    def _any(self, rng: random.Random, kinds: Sequence[str]) -> Style:
        kind = self.kind(rng, kinds)
        script, mono, rough = kind == "script", kind in ("mono", "till"), rng.random() < 0.35
        spaced = not script and rng.random() < 0.04
        tracking = rng.triangular(4, 17, 6) if spaced else 0 if script else rng.triangular(-1.5, 2.5, 0)
        borrowed = mono and rng.random() < 0.2  # a proportional face forced into cells, as some printers do
        face = rng.choice(
            self._faces[rng.choice([k for k in ("serif", "sans", kind) if k in self._faces]) if borrowed else kind]
        )
        cell = X_HEIGHT * rng.uniform(1.0, 1.3) * borrowed
        width = rng.triangular(0.6, 1.15, 0.95) if mono else rng.triangular(0.78, 1.2)
        if kind == "till" and (letter := face.glyph("x")):  # printers have narrow cells, and double them either way
            doubled = rng.choices([1, 2, 0.65], [0.84, 0.11, 0.05])[0]
            width = doubled * rng.uniform(0.62, 1.05) * X_HEIGHT / (cell or letter.advance)
        return Style(
            face=face,
            cell=cell,
            drift=rng.uniform(0, 2.2) * (kind == "mono") * rough,
            tracking=tracking,
            word_space=(1 if mono else rng.triangular(0.6, 2.4, 1)) + spaced * tracking / 6,
            wobble=rng.uniform(0.2, 1.0) * rough,
            uneven_ink=rng.uniform(0, 0.6) * rough * (not script),
            small_capitals=kind == "serif" and rng.random() < 0.05,
            long_s=rng.random() < {"serif": 0.1, "blackletter": 0.9}.get(kind, 0),
            bookish=not mono and not spaced and rng.random() < 0.7,
            spaced_marks=kind == "serif" and rng.random() < 0.4,
            width=width,
            ascenders=rng.choice([1, rng.uniform(0.65, 1.3)]),
            double_strike=rng.randint(1, 2) * (mono and face.is_plain and rng.random() < 0.15),
            slant=rng.uniform(-0.2, 0.6) if script else rng.uniform(0.1, 0.25) * (rng.random() < 0.04),
            fallback=rng.choice(self._with_symbols) if self._with_symbols else None,
        )


def set_line(text: str, style: Style, rng: random.Random, limit: float = 1e9) -> SetLine:
    """Set as many whole words as fit in `limit` pixels, and at least one."""
    face = style.face
    if face.capitals_only:
        text = capitals(text)
    if style.long_s and face.glyph("ſ"):
        text = with_long_s(text)
    if style.long_s and rng.random() < 0.6:
        text = text.replace("ae", "æ").replace(" et ", " & ")
        text = text.replace(", ", rng.choice(["/ ", "/"])).replace("zu", "zů") if face.kind == "blackletter" else text
    if style.small_capitals and text.islower():
        text = capitals(text)  # without a large capital beside them, small ones are just capitals
    glyph_of = {character: _glyph(character, style, rng) for character in dict.fromkeys(f"{text}x")}
    text = "".join(filter(glyph_of.get, text)).strip() or "x" * bool(glyph_of["x"])
    placed: list[tuple[Glyph, float]] = []
    words: list[str] = []
    x = float(MARGIN)
    space = max(glyph.advance if (glyph := face.glyph(" ")) else 0, 0.42 * X_HEIGHT, style.cell) * style.word_space
    for word in text.split():
        glyphs = _glyphs(word, style, glyph_of)
        if words and (x - MARGIN + sum(glyph.advance + style.tracking for glyph in glyphs)) * style.width > limit:
            break
        wide_gaps = 0.02 if word[-1].isalpha() or word[-1] in ",." else 0.15  # after a bullet, or between cells
        for glyph in glyphs:
            placed.append((glyph, x))
            x += glyph.advance + style.tracking
        x += space * rng.uniform(0.9, 1.15) * (rng.uniform(1.5, 5) if rng.random() < wide_gaps else 1)
        words.append(word)
    ink: Gray = np.zeros((HEIGHT, round(x) + MARGIN), np.uint8)
    for glyph, x in placed:
        stamp = glyph.ink
        if style.uneven_ink:
            stamp = (stamp * np.float32(1 - style.uneven_ink * rng.random() ** 2)).astype(np.uint8)
        left = round(x + glyph.left + rng.gauss(0, style.wobble + style.drift))
        stamp_ink(ink, stamp, left, round(BASELINE + glyph.top + rng.gauss(0, style.wobble)))
    if style.ascenders != 1:
        top = BASELINE - X_HEIGHT
        ink[:top] = ink[np.maximum(np.round(top - np.arange(top, 0, -1) / style.ascenders), 0).astype(int)]
    if style.double_strike:
        ink = cv2.dilate(ink, np.ones((1, style.double_strike + 1), np.uint8))
    if style.slant or style.width != 1:
        matrix = np.array([[style.width, -style.slant, style.slant * BASELINE], [0, 1, 0]])
        ink = cv2.warpAffine(ink, matrix, (round(ink.shape[1] * style.width), HEIGHT))
    return SetLine(ink, label(" ".join(words)), measured(ink))


def stamp_ink(canvas: Gray, ink: Gray, left: int, top: int) -> None:
    """Add ink to a canvas, dropping what falls outside it."""
    target = canvas[max(top, 0) : max(top + ink.shape[0], 0), max(left, 0) : max(left + ink.shape[1], 0)]
    source = ink[max(-top, 0) :, max(-left, 0) :][: target.shape[0], : target.shape[1]]
    np.maximum(target, source, out=target)


def _glyph(character: str, style: Style, rng: random.Random) -> Glyph | None:
    if character in DRAWN:
        return drawn_sign(character, style.face, rng)
    borrowed = style.fallback.glyph(character) if style.fallback and not character.isalpha() else None
    return style.face.glyph(character) or borrowed


def _glyphs(word: str, style: Style, glyph_of: dict[str, Glyph | None]) -> list[Glyph]:
    face = style.face
    if style.bookish:
        if face.kind == "serif" and face.covers("ϑϰϱ") and style.spaced_marks:  # as German printers cut them
            word = word.translate(_GREEK_VARIANTS)
        curly = re.sub(r'^"', "“", re.sub(r"^'", "‘", word)).replace('"', "”").replace("'", "’")
        word = curly if all(map(face.glyph, curly)) else word
        for letters, ligature in _LIGATURES.items():
            if letters in word and face.glyph(ligature) and not style.small_capitals:
                word = word.replace(letters, ligature)
    glyphs = []
    for character in word:
        glyph = glyph_of.get(character) or face.glyph(character)
        assert glyph
        small = style.small_capitals and character.islower() and character.isascii()
        if small and (capital := face.glyph(character.upper())):
            ink = cv2.resize(capital.ink, None, fx=0.8, fy=0.75, interpolation=cv2.INTER_AREA)
            glyph = Glyph(ink, round(0.8 * capital.left), round(0.75 * capital.top), 0.8 * capital.advance + 1)
        elif style.spaced_marks and character in ";:!?" and character == word[-1]:
            glyph = glyph._replace(left=glyph.left + 6, advance=glyph.advance + 6)
        if style.cell and glyph.ink.size:
            height, width = glyph.ink.shape
            ink = cv2.resize(glyph.ink, (min(width, round(0.85 * style.cell)), height), interpolation=cv2.INTER_AREA)
            left = 1 if character in ".,:" and style.cell % 2 < 1 else round((style.cell - ink.shape[1]) / 2)
            glyph = Glyph(ink, left, glyph.top, style.cell)
        glyphs.append(glyph)
    return glyphs


def measured(ink: Gray) -> TextLine:
    mass = cv2.reduce(ink, 1, cv2.REDUCE_SUM, dtype=cv2.CV_32F).ravel() + 1e-3
    rows = np.arange(len(ink)) + 0.5
    middle = float(np.average(rows, weights=mass))
    size = 4 * float(np.average(np.abs(rows - middle), weights=mass))
    left, _, width, _ = cv2.boundingRect(ink)
    return straight_line(left, left + width, middle, max(size, 0.9 * X_HEIGHT))
