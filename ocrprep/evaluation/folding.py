"""Folds: differences between two texts that are not counted as errors."""

import re
import unicodedata
from collections.abc import Callable
from functools import partial

from ocrprep.errors import unknown
from ocrprep.groundtruth.spelling import spell_out


def _replacing(groups: dict[str, str]) -> Callable[[str], str]:
    table = {ord(character): plain for characters, plain in groups.items() for character in characters}
    return lambda text: text.translate(table)


_digraphs = _replacing({"æ": "ae", "Æ": "AE", "œ": "oe", "Œ": "OE"})

FOLDS: dict[str, Callable[[str], str]] = {
    "ligatures": lambda text: _digraphs(spell_out(text)),
    "long-s": _replacing({"ſ": "s"}),
    "old-letters": _replacing({"ꝛ": "r", "\u0364": "\u0308"}),
    "quotes": _replacing({"‘’‚‛ʼ`´‹›": "'", "“”„‟«»": '"'}),
    "hyphens": _replacing({"¬⸗‐‑‒–—−\u00ad": "-"}),
    "spaces": partial(re.compile(r"\s+").sub, " "),
    "case": str.lower,
}
PRESETS = {"none": (), "typography": ("ligatures", "long-s", "old-letters", "quotes", "hyphens")}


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
