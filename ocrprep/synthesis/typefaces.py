"""Typefaces found in folders, drawn a glyph at a time."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import ImageFont

from ocrprep.arrays import Gray

X_HEIGHT = 22  # every face is drawn with an x this many pixels high

# Fonts do not state their kind reliably, so it is told from the file's name; the first match counts.
_KINDS = {
    "unusable": r"symbol|d050|dingbat|math|initial|keyboard|emoji|barcode|icons|lignes|outline|_k\.|_i\.|cmunu"
    r"|semicond|expanded|junicode.*(light|medium|semi)|elstob.*(light|medium|semi|extra|\dpt|d)|hamlet|extralight|ocrb[efx]|monoisome|unifont_|cga\.|cmunit|cmunvi",
    "blackletter": r"fraktur|blankenburg|gotisch|pirata|germania|gotico|jessen",
    "till": r"unifont|spleen|px_|proggy|terminus|dotgothic|vt323|iosevka|coding|monoid-r"
    r"|tech-mono|ubuntu-mono|plus-1-code",
    "mono": r"hack-|agave|hermit|mono|courier|cursor|cousine|typewriter|typist|(?<!juni)code|consol|ocr|3270|doto"
    r"|elite|lekton|anonymous|cmunt|cutive|jersey",
    "script": r"script|hand|brush|allura|annie|daughter|birthstone|caveat|cursive|cookie|corinthia|courgette|grace"
    r"|damion|ephesis|gloria|vibes|herr-von|homemade|indie|italianno|kalam|licorice|monsieur|montecarlo|^mrs?-|ms-madi"
    r"|neucha|oooh|parisienne|marker|reenie|rock-salt|sacramento|satisfy|schoolbell|shadows|tangerine|the-girl|whisper"
    r"|yellowtail|aurore|meddon|dawning|zeyada|kristi|nothing-you|breip|dkg|ecolier|humor|joscelyn|z003|chorus",
    "sans": r"sans|gothic|grotesk|heros|adventor|arimo|carlito|roboto-(?!s)|lato|inter-|barlow|archivo|anton|asap|bebas"
    r"|cabin|comic|fjalla|jost|karla|franklin|montserrat|nunito|oswald|poppins|questrial|raleway|saira|teko|titillium"
    r"|ubuntu|yanone|arsenal|biolinum|cmuns|cmunb[^xi]",
    "serif": r"",
}
_WEB_FONT = re.compile(r"(.+)-latin(?:-ext)?-([47]00-(?:normal|italic))\.woff")  # as @fontsource names them
_CAPITALS_ONLY = re.compile(r"-sc-|sc\d|cinzel|bebas|marker|rock-salt|humor|allsc|adfstyle|_ah?\.")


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
        return not re.search(r"bold|ital|obli|700|demi|heavy|_r[biz]+\.|cmun.*[iobxl]\.", self.name)

    @cached_property
    def _fonts(self) -> list[tuple[ImageFont.FreeTypeFont, Glyph]]:
        """Each file at the common size, with the glyph that it draws for a missing character."""
        default = ImageFont.load_default(100)
        assert isinstance(default, ImageFont.FreeTypeFont)
        fonts = [ImageFont.truetype(file, 100, layout_engine=ImageFont.Layout.BASIC) for file in self.files]
        fonts = fonts or [default]
        x_height = min(max(-fonts[0].getbbox("x", anchor="ls")[1], 28), 70)
        sized = [font.font_variant(size=100 * X_HEIGHT / x_height) for font in fonts]
        return [(font, _draw(font, "\U0010fffd")) for font in sized]

    def glyph(self, character: str) -> Glyph | None:
        """None where the face lacks the character."""
        if character not in self._glyphs:
            drawn = ((_draw(font, character), missing) for font, missing in self._fonts)
            found = (g for g, missing in drawn if character == " " or (g.ink.any() and not _same(g, missing)))
            self._glyphs[character] = next(found, None)
        return self._glyphs[character]


def _draw(font: ImageFont.FreeTypeFont, character: str) -> Glyph:
    mask, (left, top) = font.getmask2(character, "L", anchor="ls")
    ink = np.frombuffer(bytes(mask), np.uint8).reshape(mask.size[::-1])
    return Glyph(ink, left, top, font.getlength(character))


def _same(one: Glyph, other: Glyph) -> bool:
    return np.array_equal(one.ink, other.ink)


@lru_cache
def built_in_typeface() -> Typeface:
    return Typeface("built-in sans", ())


def find_typefaces(folders: Iterable[Path]) -> list[Typeface]:
    """Every face under the folders that can set English text."""
    files: dict[str, list[Path]] = defaultdict(list)
    for path in sorted(path for folder in folders for path in folder.rglob("*")):
        if web := _WEB_FONT.fullmatch(path.name):
            files["-".join(web.groups())].append(path)
        elif path.suffix.lower() in (".ttf", ".otf"):
            files[path.name.lower()] = [path]
    faces = [Typeface(name, sorted(paths, key=lambda path: len(path.name))) for name, paths in files.items()]
    return [face for face in faces if face.kind != "unusable" and all(map(face.glyph, "aegxRT"))]
