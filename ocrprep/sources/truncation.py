"""Cut-off files whose decoders would return part of a page and no error."""

import os
import re
from typing import BinaryIO

from ocrprep.errors import InputError
from ocrprep.sources.kinds import HEADER_BYTES

_LINE_BREAK_BYTES = 2  # a file may be short by this and whole: a tool may have dropped the last line break


def check_length(stream: BinaryIO, kind: str) -> None:
    """Compare the file's length with the one that it states."""
    if kind not in ("HEIF", "PDF"):
        return
    size = stream.seek(0, os.SEEK_END)
    stated = _linearized_length(stream) if kind == "PDF" else _end_of_media(stream, size)
    stream.seek(0)
    if stated > size + _LINE_BREAK_BYTES:
        raise InputError(f"the {kind} file is truncated: it has {size:,} of {stated:,} bytes")


def _linearized_length(stream: BinaryIO) -> int:
    """Only a PDF arranged for the web still opens without its end."""
    stream.seek(0)
    match = re.search(rb"/Linearized[^>]*/L\s+(\d{1,15})", stream.read(HEADER_BYTES))
    return int(match[1]) if match else 0


def _end_of_media(stream: BinaryIO, size: int) -> int:
    """The end of the last box of pixel data. Phones append things of their own, so other boxes do not count."""
    at = end = 0
    while at + 16 <= size:
        stream.seek(at)
        header = stream.read(16)
        length = int.from_bytes(header[8:] if header[:4] == b"\0\0\0\1" else header[:4])
        if length < 8:
            break
        at += length
        end = at if header[4:8] == b"mdat" else end
    return end
