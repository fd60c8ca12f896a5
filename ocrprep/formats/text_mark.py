"""The mark in PAGE and ALTO metadata that tells text as ocrprep wrote it from text that was corrected since."""

import hashlib
import re
from collections.abc import Iterable

from ocrprep.folding import spell_out
from ocrprep.formats.markup import printable

MARK = re.compile(r"ocrprep-text-sha256:[0-9a-f]{64}")


def text_mark(lines: Iterable[str]) -> str:
    """Blind to what an editor may change on its own: the lines' order, kinds of space, and Unicode's forms."""
    texts = (" ".join(spell_out(printable(line)).split()) for line in lines)
    return "ocrprep-text-sha256:" + hashlib.sha256("\n".join(sorted(filter(None, texts))).encode()).hexdigest()
