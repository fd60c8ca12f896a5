"""Glyphs to words, and words to phrases."""

import unicodedata

from ocrprep.sources.own_text import Glyph, OwnWord, Phrase

_WORD_GAP, _PHRASE_GAP = 0.35, 0.9  # in ems: wider than any kerning; narrower than the gutter between columns
_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
# TeX sets an accent as a character of its own, over or under the letter.
_ACCENTS = dict(
    zip("`´ˆ˜¯˘˙¨˚˝ˇ¸˛", "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328", strict=True)
)


def phrases_of(glyphs: list[Glyph]) -> list[Phrase]:
    groups: list[list[Glyph]] = []
    for glyph in glyphs:
        if not groups or glyph.follows_space or not any(_adjoin(other, glyph) for other in groups[-1][-3:]):
            groups.append([])
        groups[-1].append(glyph)
    phrases: list[Phrase] = []
    for word in _without_doubles([_word(group) for group in groups]):
        if not phrases or _gap(phrases[-1][-1], word) > _PHRASE_GAP:
            phrases.append([])
        phrases[-1].append(word)
    return phrases


def _adjoin(before: Glyph, after: Glyph) -> bool:
    offset, em = (after.start - before.start) / before.direction, max(before.em, after.em)
    gap = max(offset.real - before.advance, -offset.real - after.advance)  # some scripts run leftwards
    is_alike = abs(before.direction - after.direction) < 0.3 and before.is_hidden == after.is_hidden
    return is_alike and abs(offset.imag) < 0.6 * em and gap < _WORD_GAP * em


def _gap(before: OwnWord, after: OwnWord) -> float:
    """In ems; infinite unless they stand side by side."""
    start, end = ((point - before.start) / before.direction for point in (after.start, after.end))
    gap, em = max(start.real - abs(before.end - before.start), -end.real), min(before.em, after.em)
    is_alike = abs(before.direction - after.direction) < 0.1 and max(before.em, after.em) < 2 * em
    runs_on = end.real > 0 or any(map(runs_leftwards, (before.text, after.text)))
    return gap / em if is_alike and runs_on and abs(start.imag) < 0.6 * em and gap > -em else float("inf")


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
        if not any(abs(word.start - other.start) < 0.15 * word.em for other in alike):
            alike.append(word)
            kept.append(word)
    return kept
