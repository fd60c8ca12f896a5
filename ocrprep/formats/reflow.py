"""Lines joined into paragraphs, with hyphenated words mended."""

import math
import re
from itertools import pairwise
from typing import NamedTuple

from ocrprep.document import Document, Line, Page, Word

_BROKEN = re.compile(r"(.*\w)[-¬⸗‐\u00ad]")
_SUSPENDING = {"und", "oder", "sowie", "bzw."}  # "Ein- und Ausgang"
_COLUMN_GAP = 2.5  # in line heights: wider than the spaces of justified text


class Piece(NamedTuple):
    word: Word
    text: str  # the word's, less a hyphen that was mended
    after: str  # a space, a line break, or nothing inside a mended word


def vocabulary(document: Document) -> frozenset[str]:
    return frozenset(_bare(word.text) for page in document.pages for word in page.words)


def paragraphs(page: Page, known: frozenset[str] | None) -> list[list[Piece]]:
    """Each block's words. With the document's vocabulary lines are joined; with None they stay as printed."""
    result: list[list[Piece]] = []
    previous: Line | None = None
    for block in page.blocks:
        for line in block.lines:
            opens_block = line is block.lines[0]
            first = line.words[0].text
            if previous is None or known is None or _is_table_row(previous) or _is_table_row(line):
                joined = False
            else:  # only a broken word carries a paragraph into the next block
                joined = not opens_block or bool(_BROKEN.fullmatch(previous.words[-1].text) and first[:1].islower())
                if joined:
                    result[-1][-1] = _joined(previous.words[-1], first, known)
            if opens_block and not joined:
                result.append([])
            result[-1] += [Piece(word, word.text, "\n" if word is line.words[-1] else " ") for word in line.words]
            previous = line
    return result


def _joined(word: Word, following: str, known: frozenset[str]) -> Piece:
    broken = _BROKEN.fullmatch(word.text)
    if not broken or not following[:1].isalnum():
        return Piece(word, word.text, " ")
    head = broken[1]
    if _bare(head + following) in known and head[-1].isalpha():
        return Piece(word, head, "")
    if following in _SUSPENDING:
        return Piece(word, word.text, " ")
    one_word = head[-1].isalpha() and (following[0].islower() or (head.isupper() and following.isupper()))
    return Piece(word, head if one_word and _bare(f"{head}-{following}") not in known else f"{head}-", "")


def _bare(text: str) -> str:
    return re.sub(r"^\W+|\W+$", "", text).casefold()


def _is_table_row(line: Line) -> bool:
    height = max(math.dist(word.polygon[0], word.polygon[-1]) for word in line.words)
    return any(
        math.dist(left.polygon[1], right.polygon[0]) > _COLUMN_GAP * height for left, right in pairwise(line.words)
    )
