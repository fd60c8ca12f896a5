"""Text as characters and as words, by Unicode's rules (UAX 29)."""

import regex

_CHARACTER = regex.compile(r"\X")
_MARKS = r"[\p{WB=Extend}\p{WB=Format}\p{WB=ZWJ}]*"
_LETTER = r"[\p{WB=ALetter}\p{WB=Hebrew_Letter}\ue000-\uf8ff]"  # in transcriptions, private-use characters are letters
_INSIDE = r"\p{WB=MidNumLet}\p{WB=Single_Quote}"
_RUN = rf"""(?> (?: {_LETTER}+ {_MARKS} (?: [\p{{WB=MidLetter}}{_INSIDE}] {_MARKS} (?={_LETTER}) )?
                  | \p{{WB=Numeric}}+ {_MARKS} (?: [\p{{WB=MidNum}}{_INSIDE}] {_MARKS} (?=\p{{WB=Numeric}}) )? )+
              | (?: \p{{WB=Katakana}} {_MARKS} )+ )"""
_LINKED = rf"(?: \p{{WB=ExtendNumLet}} {_MARKS} {_RUN}? )"  # an underscore joins what stands around it
_WORD = regex.compile(rf"{_RUN} {_LINKED}* | {_LINKED}+ | \S {_MARKS}", regex.VERBOSE)
_SUBSTANCE = regex.compile(r"[^\p{M}\p{P}\p{Z}\p{S}\p{Cc}\p{Cf}]")


def characters(text: str) -> list[str]:
    """Grapheme clusters: a letter with its accents is one character."""
    return _CHARACTER.findall(text)


def words(text: str) -> list[str]:
    """Words and numbers, without the spaces and punctuation between them."""
    return [word for word in _WORD.findall(text) if _SUBSTANCE.search(word)]
