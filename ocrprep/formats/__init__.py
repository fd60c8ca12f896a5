"""A Document in the formats that other tools read. Each format is the `write` function of one module."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import IO, TYPE_CHECKING, NamedTuple

from ocrprep.document import Document
from ocrprep.errors import UsageError
from ocrprep.formats.context import Context, Origin
from ocrprep.runtime.atomic import write_atomically
from ocrprep.sources import name_of, rereadable

if TYPE_CHECKING:
    from ocrprep.sources import Source


class Format(NamedTuple):
    suffixes: tuple[str, ...]  # the first is the one that ocrprep writes
    module: str
    needs: tuple[str, ...] = ()  # the functions of `completion` that make any page fit to be written
    holds_scan: bool = False


_WORDS = ("with_outlines", "with_text_on_lines", "with_text_only")
_PLAIN_WORDS = ("spelled_out", *_WORDS)


FORMATS = {
    "txt": Format((".txt",), "plain_text", _PLAIN_WORDS),
    "json": Format((".json",), "json_document"),
    "tsv": Format((".tsv",), "tsv", _WORDS),
    "hocr": Format((".hocr",), "hocr", _WORDS),
    "alto": Format((".alto.xml", ".alto"), "alto", ("with_outlines", "with_text_on_lines")),
    "page": Format((".page.xml",), "page_xml", ("with_outlines",)),
    "pdf": Format((".pdf",), "searchable_pdf", _PLAIN_WORDS, holds_scan=True),
    "html": Format((".html", ".htm"), "viewer", _PLAIN_WORDS, holds_scan=True),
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
    """The bytes of one file. "pdf" and "html" hold the scan too, so they need the `source` that was read.

    The scan of a document that was loaded from a file is looked for beside that file.
    """
    document, context = _with_context(document, format, source, reflow, drop_signatures)
    return _write(document, format, context)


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
    path = Path(path)
    stem, suffix, named = split_name(path.name, SUFFIXES)
    format = format or named
    if format is None:
        raise UsageError(f"{path}: the suffix names no format: give one of {', '.join(FORMATS)}")
    document, context = _with_context(document, format, source, reflow, drop_signatures)
    files = render_files(document, format, context)
    paths = [path.with_name(stem + label + suffix) for label in files]
    sources = (source, *(origin.source for origin in context.origins.values()))
    scans = {each for each in sources if isinstance(each, str | os.PathLike)}
    if any(out.exists() and out.samefile(scan) for out in paths for scan in scans):
        raise UsageError(f"{path}: is the input, which is never overwritten")
    for out, data in zip(paths, files.values(), strict=True):
        write_atomically(out, data)
    return paths


def load(source: str | os.PathLike[str] | bytes | IO[bytes]) -> Document:
    """A Document from JSON, PAGE or ALTO, whoever wrote it: a path, a binary file, or the bytes themselves."""
    from ocrprep.formats.loading import load_document

    return load_document(source)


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


def _with_context(
    document: Document, format: str, source: Source | None, reflow: bool, drop_signatures: bool
) -> tuple[Document, Context]:
    origins: dict[int, Origin] = {}
    if source is not None and not document.source:
        document = replace(document, source=name_of(source))
    if _format(format).holds_scan:
        from ocrprep.formats.scan_finding import fitted, origin_of

        if source is not None:
            source = rereadable(source)
            origins = {page.number: Origin(source, document.image_of(page).page) for page in document.pages}
        elif document.path:
            origins = {page.number: origin_of(document, page) for page in document.pages}
        if document.path:
            document = replace(document, pages=[fitted(page, origins[page.number]) for page in document.pages])
    return document, Context(origins, reflow, drop_signatures=drop_signatures, only_pages=bool(document.path))


def _format(name: str) -> Format:
    if name not in FORMATS:
        raise UsageError(f"unknown format {name!r}: choose {', '.join(FORMATS)}")
    return FORMATS[name]


def _write(document: Document, format: str, context: Context) -> bytes:
    entry, completion = _format(format), import_module("ocrprep.formats.completion")
    pages = [replace(page) for page in document.pages]  # gives ids to what a caller has added
    for name in entry.needs:
        pages = list(map(getattr(completion, name), pages))
    data: bytes = import_module(f"ocrprep.formats.{entry.module}").write(replace(document, pages=pages), context)
    return data
