"""One spelling for text that can be written in several ways.

Each group of variants is listed once. Four uses combine them: `tidy` for transcriptions as they are loaded, `label` for
the recogniser's training, `searchable` for its output, and `folded` for scoring.
"""

import re
import unicodedata
from collections.abc import Callable
from functools import partial

from ocrprep.errors import unknown

Variants = dict[str, str]  # each character of a key is written as its value

RAISED_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
RAISED_LETTERS = "ᵃᵇᶜᵈᵉʰⁱˡᵐⁿᵒᵖʳˢᵗᵘ"
LOWERED_DIGITS = "₀₁₂₃₄₅₆₇₈₉"
HYPHENS = ("-", "¬", "⸗", "‐", "=")  # as they are transcribed at a line's end


def _compatible(characters: str) -> Variants:
    return {character: unicodedata.normalize("NFKC", character) for character in characters}


def _replacing(*groups: Variants) -> Callable[[str], str]:
    table = {ord(each): plain for group in groups for variants, plain in group.items() for each in variants}
    return lambda text: text.translate(table)


_LIGATURES = _compatible("ﬀﬁﬂﬃﬄﬆ") | {"ﬅ": "ſt"}
_DIGRAPHS = {"æ": "ae", "Æ": "AE", "œ": "oe", "Œ": "OE"}
# The private-use code points of MUFI and eMOP that transcriptions of print use.
_PRIVATE_USE = {
    "\ue42c": "a\u0364",
    "\ue644": "o\u0364",
    "\ue72b": "u\u0364",
    "\ue8bf": "q\ua76b",
    "\ueada": "ſt",
    "\ueba1": "ſh",
    "\ueba2": "ſi",
    "\ueba3": "ſl",
    "\ueba5": "ſp",
    "\ueba6": "ſſ",
    "\ueba7": "ſſi",
    "\ueba8": "ſſl",
    "\ueec4": "ck",
    "\ueec5": "ct",
    "\ueecb": "ft",
    "\ueed9": "tt",
    "\ueedc": "tz",
    "\uf4f9": "ll",
    "\uf502": "ch",
    "\uf50d": "q\u0301\ua76b",
    "\uf50e": "q\u0301",
    "\uf519": "m\u0303",
    "\uf532": "as",
    "\uf533": "is",
    "\uf534": "us",
    "\uf535": "Qu",
}
_BYTE_ORDER_MARK = {"\ufeff": ""}  # left inside a text by joining files
_LONG_S, _ROUND_R, _SMALL_E_ABOVE = {"ſ": "s"}, {"ꝛ": "r"}, {"\u0364": "\u0308"}
_QUOTES = {"‘’ʼ´": "'", "“”": '"'}
_HYPHENS = {"¬⸗‐‑−\u00ad": "-"}
# A reader can tell these from the plain marks, so they are taught as they are, and only scoring may pass over them.
_OTHER_QUOTES = {"‚‛`‹›": "'", "„‟«»": '"'}
_DASHES = {"‒–—": "-"}
# These look like the plain form on a page, or transcribers choose between the two at will.
_LOOK_ALIKES = {
    "᾽᾿′": "'",
    "″": '"',
    "●▪■◦‣": "•",
    "―": "—",
    "…": "...",
    "º": "°",
    "ţ": "ț",
    "Ţ": "Ț",
    "□": "☐",
    "‚": ",",
}
_LETTER_FORMS = _compatible(f"{RAISED_LETTERS}{LOWERED_DIGITS}ªϐϑϕϖϰϱ")

_as_letters = _replacing(_LIGATURES, _compatible("Ĳĳ"), _PRIVATE_USE, _BYTE_ORDER_MARK, {"\u200b": ""})
_as_taught = _replacing(_LIGATURES, _BYTE_ORDER_MARK, _SMALL_E_ABOVE, _QUOTES, _HYPHENS, _LOOK_ALIKES, _LETTER_FORMS)
_as_searched = _replacing(_LONG_S, _ROUND_R)
_without_digraphs = _replacing(_DIGRAPHS)
_single_spaced = partial(re.compile(r"\s+").sub, " ")

_SPACE = re.compile(r"[^\S\n]")  # word processors put in no-break and thin spaces, which look like any other
_RAISED_POINT = re.compile(r"(?<![^\s\d(+-])·(?=\d)")
_UNITS = "[cdkmnµ]m|ft|yd|mi|sec|cos|sin"
_RAISED = re.compile(rf"(?P<base>(?<![^\W\d])(?:[^\W\d_{RAISED_DIGITS}]|{_UNITS})|\d)?[{RAISED_DIGITS}]+")

# Differences between two texts that scoring can be told not to count as errors.
FOLDS: dict[str, Callable[[str], str]] = {
    "ligatures": lambda text: _without_digraphs(spell_out(text)),
    "long-s": _replacing(_LONG_S),
    "old-letters": _replacing(_ROUND_R, _SMALL_E_ABOVE),
    "quotes": _replacing(_QUOTES, _OTHER_QUOTES),
    "hyphens": _replacing(_HYPHENS, _DASHES),
    "spaces": _single_spaced,
    "case": str.lower,
}
PRESETS = {"none": (), "typography": ("ligatures", "long-s", "old-letters", "quotes", "hyphens")}


def spell_out(text: str) -> str:
    """The text in NFC, with ligatures as their letters. Long s, æ and œ are kept."""
    return unicodedata.normalize("NFC", _as_letters(text))


def tidy(text: str) -> str:
    """The text spelled out, with one kind of space, and without blank lines or space around lines."""
    return _SPACE.sub(" ", "\n".join(filter(None, map(str.strip, spell_out(text).splitlines()))))


def label(text: str) -> str:
    """A transcription as the recogniser is taught to write it."""
    text = unicodedata.normalize("NFC", _as_taught(text))
    return _single_spaced(_RAISED_POINT.sub(".", text)).strip()


def plain_note_marks(text: str) -> str:
    """Raised digits stay raised in a power, as in cm² or 10³. Anywhere else they mark a note, and are written plain."""
    return _RAISED.sub(lambda found: found[0] if found["base"] else unicodedata.normalize("NFKC", found[0]), text)


def searchable(text: str) -> str:
    """Text with long s and round r as the letters that people search for."""
    return _as_searched(text)


def fold_names(setting: str) -> list[str]:
    """The folds that a setting such as "typography,case" stands for, in the order in which they are applied."""
    chosen: set[str] = set()
    for name in map(str.strip, setting.split(",")):
        if name not in FOLDS and name not in PRESETS:
            known = [*PRESETS, *FOLDS]
            raise unknown("fold", name, known, otherwise=f"choose from {', '.join(known)}")
        chosen.update(PRESETS.get(name, [name]))
    return [name for name in FOLDS if name in chosen]


def folded(text: str, setting: str = "none") -> str:
    """The text in NFC, with the setting's folds applied."""
    for name in fold_names(setting):
        text = FOLDS[name](text)
    return unicodedata.normalize("NFC", text)
