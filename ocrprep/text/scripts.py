"""One shape, one class: letters that look the same in Latin, Greek and Cyrillic, and the way back to their script."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable
from functools import lru_cache

SCRIPTS = ("LATIN", "CYRILLIC", "GREEK")

# For each script, the shapes that it borrows, and its own letters for them.
_BORROWED = {
    "LATIN": {"μ": "µ"},
    "CYRILLIC": dict(zip("aceijopsxyABCEHIJKMOPSTX", "асеіјорѕхуАВСЕНІЈКМОРЅТХ", strict=True)),
    "GREEK": dict(zip("oABEHIKMNOPTXYZГПФ\u0303", "οΑΒΕΗΙΚΜΝΟΡΤΧΥΖΓΠΦ\u0342", strict=True)),
}
# Shapes that differ in some typefaces only. Inside a word of the script, they are its own letter.
_SIMILAR = {
    "LATIN": dict(zip("ипткгьνκιυУ", "unmkrbvkiuY", strict=True)),
    "CYRILLIC": dict(zip("unmkrbgYκπτφΘθΛ", "ипткгьдУкптфѲѳЛ", strict=True)),
    "GREEK": dict(zip("vkiuapxnwyкптфѲѳУ", "νκιυαρχηωγκπτφΘθΥ", strict=True)),
}
# A comma below looks like a cedilla, and Icelandic's capital eth like a D with a stroke.
_SHAPES = str.maketrans(
    {own: shape for borrowed in _BORROWED.values() for shape, own in borrowed.items()} | {"\u0326": "\u0327", "Ð": "Đ"}
)
_OWN = {script: str.maketrans(_BORROWED[script] | _SIMILAR[script]) for script in SCRIPTS}
_BY_LANGUAGE = {"ron": str.maketrans("şŞ", "șȘ"), "isl": str.maketrans("Đ", "Ð")}
_EVERYWHERE = str.maketrans("ţŢ", "țȚ")
_LETTERS = re.compile(rf"(?:[^\W\d_⁰¹²³⁴-⁹¼-¾⅐-⅞]|[{chr(0x300)}-{chr(0x36F)}])+")
_ROMAN_NUMERAL = re.compile("[IVXLCM]{2,}")
_NEIGHBOURS, _USUAL_VOTE = 6, 0.2  # words to each side that vote, by 1 / distance; and the page's own vote
_UNIT = re.compile("μ[a-np-zA-Z]{1,3}|[kM]Ω")


def shapes(text: str) -> str:
    """Text as the recogniser sees it: marks after their letters, and one character for each shape."""
    return unicodedata.normalize("NFD", text).translate(_SHAPES)


@lru_cache(maxsize=1 << 12)
def _scripts_of(shape: str) -> tuple[str, ...]:
    own = unicodedata.name(shape, "").partition(" ")[0]
    return tuple(s for s in SCRIPTS if shape.isalpha() and (s == own or (shape in _BORROWED[s] and shape != "μ")))


@lru_cache(maxsize=1 << 14)
def possible_scripts(letters: str) -> tuple[str, ...]:
    """The scripts that can write the most of a run of shapes."""
    if _ROMAN_NUMERAL.fullmatch(letters) or _UNIT.fullmatch(letters):
        return SCRIPTS[:1]
    found = [script for shape in letters for script in _scripts_of(shape)]
    votes = list(map(found.count, SCRIPTS))
    return tuple(script for script, count in zip(SCRIPTS, votes, strict=True) if count == max(votes))


def count_scripts(texts: Iterable[str]) -> Counter[str]:
    """How many letters stand in words that only one script can write."""
    counts: Counter[str] = Counter()
    for letters in _LETTERS.findall(" ".join(texts)):
        if _shows_script(letters):
            counts[possible_scripts(letters)[0]] += len(letters)
    return counts


def _shows_script(letters: str) -> bool:
    return len(possible_scripts(letters)) == 1 and not _ROMAN_NUMERAL.fullmatch(letters)


def spelled(text: str, usual: str = "LATIN", languages: Collection[str] = ()) -> str:
    """A line of shapes as text. A word that several scripts can write follows its neighbours, or else the `usual`."""
    if text.isascii() and usual == "LATIN":
        return text
    text = unicodedata.normalize("NFD", text)
    runs = _LETTERS.findall(text)
    possible = list(map(possible_scripts, runs))
    # One letter, as in a formula, says nothing about the words beside it.
    clear = [(at, possible[at][0]) for at, run in enumerate(runs) if len(run) > 1 and _shows_script(run)]

    def script(place: int) -> str:
        if len(possible[place]) == 1:
            return possible[place][0]
        votes = dict.fromkeys(SCRIPTS, 0.0) | {usual: _USUAL_VOTE}
        for at, shown in clear:
            votes[shown] += 1 / abs(at - place) if abs(at - place) <= _NEIGHBOURS else 0
        return max(possible[place], key=votes.__getitem__)

    own = (run.translate(_OWN[script(place)]) for place, run in enumerate(runs))
    text = unicodedata.normalize("NFC", _LETTERS.sub(lambda _: next(own), text)).translate(_EVERYWHERE)
    for language in _BY_LANGUAGE.keys() & set(languages):
        text = text.translate(_BY_LANGUAGE[language])
    return text
