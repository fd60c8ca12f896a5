"""The digests that tell text as ocrprep wrote it from text that was corrected since: a file's, and each line's."""

import hashlib
import re
import zlib
from collections.abc import Iterable
from dataclasses import replace

from ocrprep.document import Document, Line
from ocrprep.formats.markup import printable
from ocrprep.text.folding import spell_out

MARK = re.compile(r"ocrprep-text-sha256:[0-9a-f]{64}")


def text_mark(lines: Iterable[str]) -> str:
    """Blind to what an editor may change on its own: the lines' order, kinds of space, and Unicode's forms."""
    texts = (" ".join(spell_out(printable(line)).split()) for line in lines)
    return "ocrprep-text-sha256:" + hashlib.sha256("\n".join(sorted(filter(None, texts))).encode()).hexdigest()


def mark_of(document: Document) -> str | None:
    """None unless all the text is as ocrprep read it."""
    lines = [line for page in document.pages for line in page.lines]
    is_corrected = any(line.corrected or any(word.corrected for word in line.words) for line in lines)
    return text_mark(line.text for line in lines) if document.settings and not is_corrected else None


def checksum(text: str) -> str:
    return f"{zlib.crc32(' '.join(printable(text).split()).encode()):08x}"


def with_edit(line: Line, text: str, written: str | None) -> Line:
    """A line whose file gives its `text` beside its words. The text wins, unless only the words were edited.

    `written` is the checksum that the text had when ocrprep wrote it.
    """
    agrees = text.split() == line.text.split()
    if checksum(text) == written:
        if agrees:
            return line
        kept = text.split()
        words = [word if word.text in kept else replace(word, confidence=1.0, corrected=True) for word in line.words]
        return replace(line, words=words, corrected=True)
    line = replace(line, corrected=line.corrected or written is not None)
    if not agrees:
        line.text = text
    return line
