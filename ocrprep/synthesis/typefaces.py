"""Typefaces found in folders, drawn a glyph at a time."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from PIL import ImageFont

from ocrprep.arrays import Gray

X_HEIGHT = 22  # every face is drawn with an x this many pixels high

# Font files do not state their kind reliably, so it is told from their names; the first match counts.
# @fontsource's packages do state it, and their category is added to the name.
_KINDS = {
    "unusable": r"symbol|d050|dingbat|math|initial|keyboard|emoji|barcode|icons|lignes|outline|_k\.|_i\.|cmunu"
    r"|semicond|expanded|junicode.*(light|medium|semi)|elstob.*(light|medium|semi|extra|\dpt|d)|hamlet|extralight"
    r"|ocrb[efx]|monoisome|unifont_|cmunit|cmunvi|^px_.*(-2x|(cga|8x8|6x8|bios|thin|conv|2k|225|tv|1512)\.)"
    r"|leaguemono-(?!.*(regular|condensed\.))|^ume-(?!tg[oc]|tmo|pgo)|smallcaps|compagnon-(bold|ital)",
    "blackletter": r"fraktur|blankenburg|gotisch|pirata|germania|gotico|jessen|manufacturing|texturina|rocker",
    "till": r"\.pcf|unifont|spleen|^px_|proggy|terminus|dotgothic|vt323|iosevka|coding|monoid-r|tech-mono|ubuntu-mono"
    r"|plus-1-code|^ipa[gm]\.|^ume-t|vl-gothic|gbsn|udgothic|kosugi|mono-condensed|glass_tty",
    "script": r"script|hand(?!jet)|cursive|breip|dkg|ecolier|humor|joscelyn|z003|chorus",
    "mono": r"hack-|agave|hermit|mono|courier|cursor|typewriter|typist|(?<!juni)(?<!en)code|consol|ocr|3270|doto|elite"
    r"|cmunt|cutive|jersey|compagnon|handjet|bitcount",
    "sans": r"sans|gothic|grotesk|heros|adventor|comic|biolinum|cmuns|cmunb[^xi]|^go-|^ipagp|^ume-p|share-tech",
    "serif": r"",
}
_BITMAP_FONT = re.compile(r"(?:cl[RB])?\d+x(1[2-9]|2\d)B?\.pcf\.gz")  # X11's, which come in one height
# As @fontsource names them.
_WEB_FONT = re.compile(r"(.+)-(?:latin|greek|cyrillic|vietnamese)(?:-ext)?-([47]00-(?:normal|italic))\.woff")
_NOT_PLAIN = re.compile(r"bold|ital|obli|700|demi|heavy|_r[biz]+\.|cmun.*[iobxl]\.|^px_(?!.*(thin|iso))|^clb|b\.pcf")
_GREEK_ONLY = re.compile(r"^gfs(porson|didotclassic|baskerville|bodoniclassic|solomos|gazis|olga|complutum)")
_CAPITALS_ONLY = re.compile(r"-sc-|sc\d|cinzel|bebas|marker|bahiana|rock-salt|humor|allsc|adfstyle|_ah?\.")


class Glyph(NamedTuple):
    ink: Gray
    left: int
    top: int  # from the baseline, so mostly negative
    advance: float


@dataclass(eq=False)
class Typeface:
    name: str
    files: Sequence[Path]  # web fonts come split by alphabet; no file means Pillow's built-in font
    _glyphs: dict[str, Glyph | None] = field(default_factory=dict)

    @cached_property
    def kind(self) -> str:
        return next(kind for kind, pattern in _KINDS.items() if re.search(pattern, self.name))

    @property
    def capitals_only(self) -> bool:
        return bool(_CAPITALS_ONLY.search(self.name))

    @property
    def is_plain(self) -> bool:
        return not _NOT_PLAIN.search(self.name)

    @property
    def _is_greek(self) -> bool:
        return bool(_GREEK_ONLY.search(self.name))

    @cached_property
    def _fonts(self) -> list[tuple[ImageFont.FreeTypeFont, Glyph]]:
        """Each file at the common size, with the glyph that it draws for a missing character."""
        if self.files and (bitmap := _BITMAP_FONT.fullmatch(self.files[0].name)):
            font = ImageFont.truetype(self.files[0], int(bitmap[1]), layout_engine=ImageFont.Layout.BASIC)
            return [(font, _draw(font, "\U0010fffd"))]
        default = ImageFont.load_default(100)
        assert isinstance(default, ImageFont.FreeTypeFont)
        fonts = [ImageFont.truetype(file, 100, layout_engine=ImageFont.Layout.BASIC) for file in self.files]
        fonts = fonts or [default]
        x_height = min(max(-fonts[0].getbbox("α" if self._is_greek else "x", anchor="ls")[1], 28), 70)
        sized = [font.font_variant(size=100 * X_HEIGHT / x_height) for font in fonts]
        return [(font, _draw(font, "\U0010fffd")) for font in sized]

    def glyph(self, character: str) -> Glyph | None:
        """None where the face lacks the character."""
        if character not in self._glyphs:
            drawn = ((_draw(font, character), missing) for font, missing in self._fonts)
            found = (g for g, missing in drawn if character == " " or (g.ink.any() and not _same(g, missing)))
            self._glyphs[character] = next(found, None)
        return self._glyphs[character]

    def covers(self, text: str) -> bool:
        return all(map(self.glyph, text))


def _draw(font: ImageFont.FreeTypeFont, character: str) -> Glyph:
    glyph = _at_own_size(font, character)
    if not _BITMAP_FONT.search(str(font.path)):
        return glyph
    zoom = X_HEIGHT / np.count_nonzero(_at_own_size(font, "x").ink.any(axis=1))
    ink = cv2.resize(glyph.ink, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA) if glyph.ink.size else glyph.ink
    return Glyph(ink, round(glyph.left * zoom), round(glyph.top * zoom), glyph.advance * zoom)


def _at_own_size(font: ImageFont.FreeTypeFont, character: str) -> Glyph:
    mask, (left, top) = font.getmask2(character, "L", anchor="ls")
    ink = np.frombuffer(bytes(mask), np.uint8).reshape(mask.size[::-1])
    return Glyph(ink, left, top, font.getlength(character))


def _same(one: Glyph, other: Glyph) -> bool:
    return np.array_equal(one.ink, other.ink)


@lru_cache
def built_in_typeface() -> Typeface:
    return Typeface("built-in sans", ())


@lru_cache
def _category(package: Path) -> str:
    metadata = package / "metadata.json"
    return json.loads(metadata.read_bytes()).get("category", "") if metadata.exists() else ""


def find_typefaces(folders: Iterable[Path]) -> list[Typeface]:
    """Every face under the folders that can set English or Greek text."""
    files: dict[str, list[Path]] = defaultdict(list)
    for path in sorted(path for folder in folders for path in folder.rglob("*")):
        if web := _WEB_FONT.fullmatch(path.name):
            files["-".join([*web.groups(), _category(path.parents[1])])].append(path)
        elif path.suffix.lower() in (".ttf", ".otf") or _BITMAP_FONT.fullmatch(path.name):
            files[path.name.lower()] = [path]
    faces = [Typeface(name, sorted(paths, key=_latin_first)) for name, paths in files.items()]
    return [face for face in faces if face.kind != "unusable" and (face.covers("aegxRT") or face.covers("αεγχΡΤ"))]


def _latin_first(path: Path) -> tuple[bool, int]:
    return "-latin-" not in path.name, len(path.name)
