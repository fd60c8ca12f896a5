"""A Document in the formats that other tools read. Each format is the `write` function of one module."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ocrprep.document import Document
from ocrprep.errors import InputError, UsageError
from ocrprep.formats.context import Context, Origin

if TYPE_CHECKING:
    from ocrprep.sources import Source


class Format(NamedTuple):
    suffixes: tuple[str, ...]  # the first is the one that ocrprep writes
    module: str


FORMATS = {
    "txt": Format((".txt",), "plain_text"),
    "json": Format((".json",), "json_document"),
    "tsv": Format((".tsv",), "tsv"),
    "hocr": Format((".hocr",), "hocr"),
    "alto": Format((".alto.xml", ".alto"), "alto"),
    "page": Format((".page.xml",), "page_xml"),
    "pdf": Format((".pdf",), "searchable_pdf"),
    "html": Format((".html", ".htm"), "viewer"),
}
SUFFIXES = {name: entry.suffixes for name, entry in FORMATS.items()}


def render(
    document: Document,
    format: str = "txt",
    *,
    source: Source | None = None,
    reflow: bool = False,
    drop_signatures: bool = False,
) -> bytes:
    """The bytes of one file. "pdf" and "html" hold the scan too, so they need the `source` that was read."""
    return _write(document, format, _context(document, source, reflow, drop_signatures))


def save(
    document: Document,
    path: str | os.PathLike[str],
    format: str | None = None,
    *,
    source: Source | None = None,
    reflow: bool = False,
    drop_signatures: bool = False,
) -> list[Path]:
    """Write a file in the format that its suffix names, and return the paths: PAGE XML takes a file for each page."""
    from ocrprep.batch.atomic import write_atomically

    path = Path(path)
    stem, suffix, named = split_name(path.name, SUFFIXES)
    format = format or named
    if format is None:
        raise UsageError(f"{path}: the suffix names no format: give one of {', '.join(FORMATS)}")
    files = render_files(document, format, _context(document, source, reflow, drop_signatures))
    paths = [path.with_name(stem + label + suffix) for label in files]
    if isinstance(source, str | os.PathLike) and any(out.exists() and out.samefile(source) for out in paths):
        raise UsageError(f"{path}: is the input, which is never overwritten")
    for out, data in zip(paths, files.values(), strict=True):
        write_atomically(out, data)
    return paths


def load(source: str | os.PathLike[str] | bytes) -> Document:
    """A Document from the "json" format: a path, or the bytes themselves."""
    from ocrprep.formats.json_document import parse

    if isinstance(source, bytes):
        return parse(source)
    try:
        return parse(Path(source).read_bytes())
    except OSError as error:
        raise InputError(f"{source}: {str(error.strerror).lower()}") from None
    except InputError as error:
        raise InputError(f"{source}: {error}") from None


def render_files(document: Document, format: str, context: Context, numbered: bool = False) -> dict[str, bytes]:
    """The files of one format, by the label that goes between stem and suffix."""
    if format != "page" or (len(document.pages) == 1 and not numbered):
        return {"": _write(document, format, context)}
    return {
        page_label(page.number): _write(replace(document, pages=[page]), format, context) for page in document.pages
    }


def page_label(number: int) -> str:
    return f"-{number:04}"


def split_name(name: str, suffixes: Mapping[str, Sequence[str]]) -> tuple[str, str, str | None]:
    """A file name's stem, its suffix as spelled, and the format that the suffix names."""
    for format, known in suffixes.items():
        for suffix in known:
            if name.lower().endswith(suffix):
                return name[: -len(suffix)], name[-len(suffix) :], format
    return Path(name).stem, Path(name).suffix, None


def _context(document: Document, source: Source | None, reflow: bool, drop_signatures: bool) -> Context:
    origins = {} if source is None else {page.number: Origin(source, page.number) for page in document.pages}
    return Context(origins, reflow, drop_signatures=drop_signatures)


def _write(document: Document, format: str, context: Context) -> bytes:
    if format not in FORMATS:
        raise UsageError(f"unknown format {format!r}: choose {', '.join(FORMATS)}")
    data: bytes = import_module(f"ocrprep.formats.{FORMATS[format].module}").write(document, context)
    return data
