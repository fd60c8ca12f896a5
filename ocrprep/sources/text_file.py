"""A user's text file."""

from pathlib import Path

from ocrprep.errors import InputError


def read_utf8(path: Path) -> str:
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{path}: not UTF-8 text; save it as UTF-8") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    if "\0" in text:  # UTF-16 without a byte order mark can pass for UTF-8
        raise InputError(f"{path}: not UTF-8 text, for it has NUL bytes; save it as UTF-8")
    return text
