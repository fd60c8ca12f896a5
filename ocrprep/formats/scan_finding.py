"""The scan that belongs to a loaded page."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path, PureWindowsPath

from ocrprep.document import Document, Page
from ocrprep.errors import InputError
from ocrprep.formats.context import Origin, megapixels_for
from ocrprep.sources import scans
from ocrprep.sources.beside import result_stem
from ocrprep.sources.folders import identity
from ocrprep.sources.kinds import IMAGE_NAME

_SUFFIXES = (".jpg", ".jpeg", ".png", ".tif", ".tiff", ".jp2", ".webp", ".bmp", ".gif", ".heic", ".avif", ".pnm")
_ASPECT_TOLERANCE = 0.02  # a scaled copy differs by rounding; a cropped or turned one by more


def origin_of(document: Document, page: Page, folders: Sequence[Path] = ()) -> Origin:
    """In `folders`, then beside the document's file or above it: by the recorded name, or else by the file's own."""
    assert document.path is not None
    name, number = document.image_of(page)
    for folder in (*folders, document.path.parent, document.path.parent.parent):
        for path in _candidates(folder, name, "" if page.image else result_stem(document.path)):
            if identity(path) and path.is_file():
                return Origin(path, number)
    missing = f"its scan {PureWindowsPath(name).name}" if name else "a scan of the same name"
    raise InputError(f"{document.path}: {missing} is not beside it: give its folder with --images (or source=)")


def _candidates(folder: Path, recorded: str, stem: str) -> Iterator[Path]:
    path = PureWindowsPath(recorded)  # takes either slash
    if IMAGE_NAME.fullmatch(path.name):
        if not path.anchor:
            yield folder.joinpath(*path.parts)
        yield folder / path.name
    for name in filter(None, (stem, re.sub(r"[._]gt$", "", stem), path.stem)):
        yield from (folder / (name + spelled) for suffix in _SUFFIXES for spelled in (suffix, suffix.upper()))


def fitted(page: Page, origin: Origin, max_megapixels: float | None = None) -> Page:
    """The page in the scan's pixels, which a scaled copy, or ALTO's other units, make different from its own."""
    (scan,) = scans(*origin, megapixels_for(page) if max_megapixels is None else max_megapixels, luma=True)
    height, width = scan.image.shape[:2]
    if page.width and page.height and abs(page.width * height / (page.height * width) - 1) > _ASPECT_TOLERANCE:
        name = origin.source.name if isinstance(origin.source, Path) else "the source"
        raise InputError(f"{name} is {width} x {height} pixels: no copy of a page of {page.width} x {page.height}")
    page = page.resized(width, height)
    return replace(page, dpi=scan.dpi or page.dpi)
