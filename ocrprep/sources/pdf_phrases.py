"""Glyphs to words, and words to phrases."""

import math
import unicodedata
from collections.abc import Iterator
from itertools import groupby, pairwise
from statistics import fmean, median

from ocrprep.sources.own_text import Glyph, OwnWord, Phrase

_WORD_GAP, _PHRASE_GAP = 0.35, 0.9  # in ems: wider than any kerning; narrower than the gutter between columns
_LEAST_SPACE, _MOST_TRACKING = 0.1, 0.22  # in ems: a narrower gap is no space; wider ones are no letter-spacing
_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
# TeX sets an accent as a character of its own, over or under the letter.
_ACCENTS = dict(
    zip("`´ˆ˜¯˘˙¨˚˝ˇ¸˛", "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328", strict=True)
)
_SPACED_OUT_GAPS = 0.6  # gaps per glyph; ordinary words are too long to have so many
_SPACED_OUT_LETTERS = 0.8  # of the glyphs; the gaps in a row of figures or signs are real spaces
_MOST_GLYPH_TURN = 0.3  # about radians, between the glyphs of a word, which may follow a curve
_MOST_GLYPH_RISE = 0.6  # ems off the baseline: room for an accent or a superscript, but not for the next line
_MOST_WORD_TURN = 0.1  # about radians, between the words of a phrase; text that crosses it must not join it
_MOST_WORD_RISE = 0.6  # ems of the smaller word; one further off the baseline is on another line
_MOST_EM_RATIO = 2  # between the words of a phrase; a drop capital or a headline stays apart from the text beside it
_DOUBLE_OFFSET = 0.15  # ems; the same word again within this is its shadow, or imitates bold


def phrases_of(glyphs: list[Glyph]) -> list[Phrase]:
    stretches: list[list[Glyph]] = []
    for glyph in glyphs:
        if not stretches or glyph.follows_space or _distance(stretches[-1], glyph) > _WORD_GAP:
            stretches.append([])
        stretches[-1].append(glyph)
    phrases: list[Phrase] = []
    for word in _without_doubles(
        [_word(_in_reading_order(group)) for stretch in stretches for group in _parted(stretch)]
    ):
        if not phrases or _gap(phrases[-1][-1], word) > _PHRASE_GAP:
            phrases.append([])
        phrases[-1].append(word)
    return phrases


def _parted(glyphs: list[Glyph]) -> Iterator[list[Glyph]]:
    """At the gaps that stand for spaces, which those between all the letters of a spaced-out word do not."""
    gaps = {
        at: _distance(glyphs[max(0, at - 3) : at], glyphs[at]) for at in range(1, len(glyphs)) if glyphs[at].follows_gap
    }
    has_many_gaps = len(gaps) > max(1, _SPACED_OUT_GAPS * len(glyphs) - 1)
    is_spaced_out = has_many_gaps and fmean(glyph.text.isalpha() for glyph in glyphs) > _SPACED_OUT_LETTERS
    least = _LEAST_SPACE + (usual if is_spaced_out and (usual := median(gaps.values())) < _MOST_TRACKING else 0)
    for start, end in pairwise([0, *(at for at, gap in gaps.items() if gap > least), len(glyphs)]):
        yield glyphs[start:end]


def _distance(earlier: list[Glyph], glyph: Glyph) -> float:
    """In ems, from the nearest of the last few, since accents and marks step back. Infinite on another line."""
    nearest = math.inf
    for before in earlier[-3:]:
        offset, em = (glyph.start - before.start) / before.direction, max(before.em, glyph.em)
        is_alike = abs(before.direction - glyph.direction) < _MOST_GLYPH_TURN and before.is_hidden == glyph.is_hidden
        if is_alike and abs(offset.imag) < _MOST_GLYPH_RISE * em:  # some scripts run leftwards
            nearest = min(nearest, max(offset.real - before.advance, -offset.real - glyph.advance) / em)
    return nearest


def _in_reading_order(glyphs: list[Glyph]) -> list[Glyph]:
    """PDFium leaves some words of a script that runs leftwards in the order of drawing."""
    text = "".join(glyph.text for glyph in glyphs)
    is_mixed = any(unicodedata.bidirectional(letter) in ("L", "EN", "AN") for letter in text)
    step = complex(glyphs[-1].ink.left - glyphs[0].ink.left, glyphs[-1].ink.top - glyphs[0].ink.top)
    if is_mixed or not runs_leftwards(text) or (step / glyphs[0].direction).real <= 0:
        return glyphs
    ligatures = [list(parts) for _, parts in groupby(glyphs, lambda glyph: glyph.ink)]
    return [glyph for parts in reversed(ligatures) for glyph in parts]


def _gap(before: OwnWord, after: OwnWord) -> float:
    """In ems; infinite unless they stand side by side."""
    start, end = ((point - before.start) / before.direction for point in (after.start, after.end))
    gap, em = max(start.real - abs(before.end - before.start), -end.real), min(before.em, after.em)
    is_parallel = abs(before.direction - after.direction) < _MOST_WORD_TURN
    is_alike = is_parallel and max(before.em, after.em) < _MOST_EM_RATIO * em
    runs_on = end.real > 0 or any(map(runs_leftwards, (before.text, after.text)))
    return gap / em if is_alike and runs_on and abs(start.imag) < _MOST_WORD_RISE * em and gap > -em else math.inf


def runs_leftwards(text: str) -> bool:
    return any(unicodedata.bidirectional(letter) in ("R", "AL") for letter in text)


def _word(glyphs: list[Glyph]) -> OwnWord:
    main, direction = max(glyphs, key=lambda glyph: glyph.em), glyphs[0].direction
    starts = [((glyph.start - main.start) / direction).real for glyph in glyphs]
    ends = [start + glyph.advance for start, glyph in zip(starts, glyphs, strict=True)]
    letters = [glyph.text for glyph in glyphs]
    for index, glyph in enumerate(glyphs):
        if glyph.text in _ACCENTS:
            middle = (starts[index] + ends[index]) / 2
            for base in {index - 1, index + 1} & set(range(len(glyphs))):
                if starts[base] < middle < ends[base] and glyphs[base].text.isalpha() and letters[index]:
                    letters[base], letters[index] = letters[base].replace("ı", "i") + _ACCENTS[glyph.text], ""
    text = "".join(letters).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    start, end = (main.start + direction * along for along in (min(starts), max(*ends, min(starts) + 1)))
    return OwnWord(unicodedata.normalize("NFC", text.translate(_LIGATURES)), glyphs, start, end, main.em)


def _without_doubles(words: list[OwnWord]) -> list[OwnWord]:
    """Shadows and imitated bold print a word twice."""
    seen: dict[str, list[OwnWord]] = {}
    kept = []
    for word in words:
        alike = seen.setdefault(word.text, [])
        if not any(abs(word.start - other.start) < _DOUBLE_OFFSET * word.em for other in alike):
            alike.append(word)
            kept.append(word)
    return kept
