"""The pages of a TIFF, each opened by itself, so that a page costs the same in a long file and a bad one hides none."""

import io
import mmap
import os
import struct
from contextlib import closing
from typing import Any, BinaryIO, NamedTuple

from ocrprep.errors import InputError
from ocrprep.sources.memory import remembered
from ocrprep.sources.raster import RasterFile
from ocrprep.sources.scan import Scan

_SUBFILE_TYPE, _SHORT = 254, 3
_THUMBNAIL_OR_MASK = 0b101


class _Layout(NamedTuple):
    """The numbers of classic TIFF or BigTIFF, in the file's byte order."""

    order: str
    offset: struct.Struct  # the header's is as far into the file as it is long
    entry_count: struct.Struct
    entry: struct.Struct

    @classmethod
    def of(cls, stream: BinaryIO) -> "_Layout":
        stream.seek(0)
        header = stream.read(4)
        order = "<" if header.startswith(b"II") else ">"
        codes = ("Q", "Q", "HHQ8s") if b"+" in header else ("I", "H", "HHI4s")
        return cls(order, *(struct.Struct(order + code) for code in codes))


class _MapReader(io.BufferedIOBase):
    """What a BytesIO is to bytes, for a memory map."""

    def __init__(self, data: mmap.mmap) -> None:
        self._data = data

    def getvalue(self) -> mmap.mmap:
        return self._data

    def read(self, size: int | None = -1) -> bytes:
        return self._data.read(size)

    def seek(self, offset: int, whence: Any = os.SEEK_SET) -> int:
        self._data.seek(min(offset, len(self._data)), whence)
        return self._data.tell()


class TiffFile:
    def __init__(self, stream: BinaryIO, max_megapixels: float) -> None:
        self._max_megapixels, self._layout = max_megapixels, _Layout.of(stream)
        self._directories = _directories(stream)
        if self._directories == [None]:
            raise InputError("the TIFF header is truncated, damaged or of an unsupported kind")
        self.page_count = len(self._directories)
        if isinstance(stream, io.BytesIO):
            self._data = mmap.mmap(-1, len(stream.getvalue()))
            self._data.write(stream.getvalue())
        else:
            self._data = mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_COPY)  # a private copy of what is touched

    def scan(self, number: int, luma: bool) -> Scan:
        name = f"page {number} of the TIFF" if self.page_count > 1 else "the TIFF"
        if (directory := self._directories[number - 1]) is None:
            raise InputError(f"{name} is truncated or damaged, and with it the way to any later page")
        self._layout.offset.pack_into(self._data, self._layout.offset.size, directory)  # now it is the first page
        with closing(RasterFile(_MapReader(self._data), "TIFF", self._max_megapixels, name)) as page:
            return page.scan(1, luma)

    def close(self) -> None:
        self._data.close()


@remembered
def _directories(stream: BinaryIO) -> list[int | None]:
    """Where each page's directory is. None stands for the one at which the chain breaks."""
    layout, size = _Layout.of(stream), stream.seek(0, os.SEEK_END)
    pages: list[int | None] = []
    seen: dict[int, None] = {}

    def number(kind: struct.Struct) -> int:
        return int(kind.unpack(stream.read(kind.size))[0])

    try:
        stream.seek(layout.offset.size)
        while (directory := number(layout.offset)) and directory not in seen:
            seen[directory] = None
            stream.seek(min(directory, size))
            length = number(layout.entry_count) * layout.entry.size
            if not 0 < length <= size - stream.tell():
                return [*pages, None]
            if _is_page(stream.read(length), layout):
                pages.append(directory)
    except struct.error:
        return [*pages, None]
    return pages or [next(iter(seen), None)]


def _is_page(entries: bytes, layout: _Layout) -> bool:
    for tag, kind, _, value in layout.entry.iter_unpack(entries):
        if tag == _SUBFILE_TYPE:
            return (
                not struct.unpack_from(layout.order + ("H" if kind == _SHORT else "I"), value)[0] & _THUMBNAIL_OR_MASK
            )
    return True
