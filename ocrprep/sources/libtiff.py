"""What Pillow's own libtiff has to say. Pillow drops its warnings, and lets it print its errors."""

import ctypes
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import CFUNCTYPE, c_char_p, c_int, c_int64, c_size_t, c_ssize_t, c_uint32, c_void_p
from typing import Any

from PIL import _imaging

from ocrprep.sources.damage import is_harmful_in_jpeg

_library = ctypes.CDLL(_imaging.__file__)
_IS_LINKED = hasattr(_library, "TIFFClientOpenExt")  # a build with libtiff inside it hides these functions

_Handler = CFUNCTYPE(None, c_char_p, c_char_p, c_void_p)
_FileHandler = CFUNCTYPE(c_int, c_void_p, c_void_p, c_char_p, c_char_p, c_void_p)
_Read = CFUNCTYPE(c_ssize_t, c_void_p, c_void_p, c_ssize_t)
_Seek = CFUNCTYPE(c_int64, c_void_p, c_int64, c_int)
_Query = CFUNCTYPE(c_int64, c_void_p)
_format = ctypes.PYFUNCTYPE(c_int, c_char_p, c_size_t, c_char_p, c_void_p)(("PyOS_vsnprintf", ctypes.pythonapi))
_thread = threading.local()


def _call(name: str, returns: Any, *arguments: Any) -> Any:
    function = _library[name]
    function.restype = returns
    return function(*arguments)


@_Handler
def _on_error(module: bytes, template: bytes, values: int) -> None:
    if not getattr(_thread, "is_quiet", False) and _earlier_handler:
        _earlier_handler(module, template, values)


_earlier_handler = _call("TIFFSetErrorHandler", _Handler, _on_error) if _IS_LINKED else None


@contextmanager
def quietly() -> Iterator[None]:
    """Drop the errors that libtiff would print for this thread. Everyone else's go where they always did."""
    _thread.is_quiet = True
    try:
        yield
    finally:
        _thread.is_quiet = False


def complaints(tiff: Any, most_bytes: int) -> list[str]:
    """The damage that the fax or JPEG decoder steps over in the first page of a TIFF, given as bytes or a map."""
    found: list[str] = []

    def note(_file: int, _user: int, module: bytes | None, template: bytes, values: int) -> int:
        text = ctypes.create_string_buffer(200)
        _format(text, len(text), template, values)
        message = text.value.decode(errors="replace")
        if (module or b"").startswith(b"Fax") or (module == b"JPEGLib" and is_harmful_in_jpeg(message)):
            found.append(message)
        return 1

    if _IS_LINKED:
        with _opened(tiff, _FileHandler(note)) as file:
            unit = "Tile" if file and _call("TIFFIsTiled", c_int, file) else "Strip"
            size = _call(f"TIFF{unit}Size", c_ssize_t, file) if file else 0
            if 0 < size <= most_bytes:
                pixels = ctypes.create_string_buffer(size)
                for index in range(_call(f"TIFFNumberOf{unit}s", c_uint32, file)):
                    if _call(f"TIFFReadEncoded{unit}", c_ssize_t, file, index, pixels, c_ssize_t(size)) < 0 or found:
                        break
    return found


@contextmanager
def _opened(tiff: Any, handler: Any) -> Iterator[c_void_p]:
    """A file whose errors and warnings go to `handler` alone. It is null if libtiff refuses it."""
    position = 0

    def read(_: int, target: int, size: int) -> int:
        nonlocal position
        data = tiff[position : position + size]
        ctypes.memmove(target, data, len(data))
        position += len(data)
        return len(data)

    def seek(_: int, offset: int, whence: int) -> int:
        nonlocal position
        position = max(0, offset + {os.SEEK_SET: 0, os.SEEK_CUR: position, os.SEEK_END: len(tiff)}[whence])
        return position

    options = c_void_p(_call("TIFFOpenOptionsAlloc", c_void_p))
    for kind in ("Error", "Warning"):
        _call(f"TIFFOpenOptionsSet{kind}HandlerExtR", None, options, handler, None)
    read_write_seek_close_size = _Read(read), _Read(read), _Seek(seek), _Query(lambda _: 0), _Query(lambda _: len(tiff))
    file = c_void_p(
        _call("TIFFClientOpenExt", c_void_p, b"", b"r", None, *read_write_seek_close_size, None, None, options)
    )
    _call("TIFFOpenOptionsFree", None, options)
    try:
        yield file
    finally:
        if file:
            _call("TIFFClose", None, file)
