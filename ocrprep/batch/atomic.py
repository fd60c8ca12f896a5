"""Writing a file so that it is either whole or not there."""

import contextlib
import hashlib
import os
from pathlib import Path


def short_name(name: str) -> str:
    """A stand-in for a file name that never grows past the file system's limit."""
    return hashlib.sha256(os.fsencode(name)).hexdigest()[:24]


def write_atomically(path: Path, data: bytes) -> None:
    if path.exists() and not path.is_file():  # a pipe or a device
        path.write_bytes(data)
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    # The same name each time, so that the next run takes over what a killed one left.
    draft = path.with_name(f".{short_name(path.name)}.part")
    try:
        draft.write_bytes(data)
        with contextlib.suppress(OSError):
            draft.chmod(path.stat().st_mode & 0o777)
        draft.replace(path)
    except BaseException:
        with contextlib.suppress(OSError):
            draft.unlink()
        raise
