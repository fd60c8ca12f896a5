"""Files, bytes and arrays to pages. A decoder is imported only when a file of its kind turns up."""

from __future__ import annotations

import io
import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import IO, TYPE_CHECKING, BinaryIO, TypeAlias, cast

from ocrprep.errors import InputError, UsageError
from ocrprep.sources.kinds import HEADER_BYTES, kind_of
from ocrprep.sources.limits import MAX_MEGAPIXELS
from ocrprep.sources.selection import select_pages
from ocrprep.sources.truncation import check_length

if TYPE_CHECKING:
    import PIL.Image

    from ocrprep.arrays import Array, Image
    from ocrprep.sources.pdf import PdfFile
    from ocrprep.sources.raster import RasterFile
    from ocrprep.sources.scan import Scan
    from ocrprep.sources.tiff import TiffFile

Source: TypeAlias = "str | os.PathLike[str] | bytes | IO[bytes] | Array | PIL.Image.Image"
Pages: TypeAlias = "str | int | Iterable[int] | None"


def scans(
    source: Source,
    pages: Pages = None,
    max_megapixels: float = MAX_MEGAPIXELS,
    *,
    luma: bool = False,
    own_text: bool = False,
) -> Iterator[Scan]:
    """The pages of `source`, one in memory at a time.

    `pages` is a range such as "1-3,7", or page numbers from 1. With `luma`, every page comes as grey, and a
    JPEG's colour is never decoded. With `own_text`, a PDF's pages come with their visible text.
    """
    source = rereadable(source)
    with _naming(source):
        if not _is_encoded(source):
            from ocrprep.sources.pixels import scan_in_memory

            select_pages(pages, 1)
            yield scan_in_memory(source, max_megapixels, luma)
            return
        with _opened(source, max_megapixels, own_text) as file:
            for number in select_pages(pages, file.page_count):
                scan = file.scan(number, luma)
                scan.number, scan.path = number, _path(source)
                yield scan
                del scan


def load_image(source: Source, max_megapixels: float = MAX_MEGAPIXELS, *, luma: bool = False) -> Image:
    """The pixels of a source that has one page."""
    source = rereadable(source)
    count = page_count(source, max_megapixels)
    if count > 1:
        with _naming(source):
            raise InputError(f"has {count} pages where one image is needed: ocrprep.sources.scans gives each")
    (scan,) = scans(source, None, max_megapixels, luma=luma)
    return scan.image


def page_count(source: Source, max_megapixels: float = MAX_MEGAPIXELS) -> int:
    """How many pages `source` has. No pixels are decoded."""
    source = rereadable(source)
    with _naming(source):
        if not _is_encoded(source):
            return 1
        with open_stream(source) as stream:
            if _kind(stream) not in ("PDF", "TIFF"):
                return 1
        with _opened(source, max_megapixels) as file:
            return file.page_count


def file_kind(source: Source) -> str | None:
    """The file format, such as "JPEG" or "PDF", whatever the suffix says. None for pixels in memory."""
    source = rereadable(source)
    if not _is_encoded(source):
        return None
    with _naming(source), open_stream(source) as stream:
        return _kind(stream)


def encoded_bytes(source: Source) -> bytes:
    with _naming(source), open_stream(rereadable(source)) as stream:
        return stream.read()


def rereadable(source: Source) -> Source:
    """An open file becomes all its bytes, and stays open. Any other source is returned as it is."""
    if not hasattr(source, "read"):
        return source
    if isinstance(source, io.TextIOBase):
        raise UsageError('the file is open as text: open it with "rb"')
    file = cast(IO[bytes], source)
    if hasattr(file, "seekable") and file.seekable():
        file.seek(0)
    return file.read()


def name_of(source: Source) -> str:
    """The file's name; empty for bytes and pixels."""
    name = source if isinstance(source, str | os.PathLike) else getattr(source, "name", "")
    return Path(name).name if isinstance(name, str | os.PathLike) else ""


def _path(source: Source) -> Path | None:
    return Path(source) if isinstance(source, str | os.PathLike) else None


def _is_encoded(source: Source) -> bool:
    return isinstance(source, str | os.PathLike | bytes | bytearray | memoryview)


def open_stream(source: Source) -> BinaryIO:
    if isinstance(source, bytes | bytearray | memoryview):
        return io.BytesIO(source)
    path = _path(source)
    if path is None:
        raise UsageError(f"expected a path or bytes, not {type(source).__name__}")
    return path.open("rb")


def _kind(stream: BinaryIO) -> str:
    kind = kind_of(stream.read(HEADER_BYTES))
    stream.seek(0)
    return kind


@contextmanager
def _opened(source: Source, max_megapixels: float, own_text: bool = False) -> Iterator[PdfFile | RasterFile | TiffFile]:
    with ExitStack() as stack:
        stream = stack.enter_context(open_stream(source))
        kind = _kind(stream)
        check_length(stream, kind)
        if kind == "PDF":
            from ocrprep.sources.pdf import PdfFile

            yield stack.enter_context(closing(PdfFile(stream, max_megapixels, own_text)))
        elif kind == "TIFF":
            from ocrprep.sources.tiff import TiffFile

            yield stack.enter_context(closing(TiffFile(stream, max_megapixels)))
        else:
            from ocrprep.sources.raster import RasterFile

            yield stack.enter_context(closing(RasterFile(stream, kind, max_megapixels)))


@contextmanager
def _naming(source: Source) -> Iterator[None]:
    """Put the file's name in front of each error, once."""
    path = _path(source)
    prefix = f"{path}: " if path else ""
    try:
        yield
    except InputError as error:
        raise InputError(prefix + str(error).removeprefix(prefix)) from None
    except OSError as error:
        raise InputError(f"{prefix}{(error.strerror or str(error)).lower()}") from None
