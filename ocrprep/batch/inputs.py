"""From the command's arguments to the files that will be read."""

# ruff: noqa: PTH110, PTH112, PTH113, PTH118  (os.path answers False where pathlib raises, as on a locked folder)

import os
import re
import shutil
import sys
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path

from ocrprep.batch.records import written_from
from ocrprep.errors import InputError, UsageError
from ocrprep.groundtruth.names import describe
from ocrprep.sources.kinds import HEADER_BYTES, IMAGE_NAME, kind_of

# Not worth a look inside. Camera raw files and Photoshop's look like TIFF, but show only a thumbnail.
_NEVER_PAGES = {
    ".txt",
    ".xml",
    ".json",
    ".csv",
    ".tsv",
    ".html",
    ".hocr",
    ".ai",
    ".arw",
    ".cr2",
    ".dng",
    ".nef",
    ".thm",
}


@dataclass(frozen=True, slots=True)
class Input:
    path: Path  # absolute, since a cluster's workers start elsewhere
    shown: str  # as the user spelled it
    place: tuple[str, ...] = ()  # its folders in the output
    problem: str | None = None  # why it cannot be read, if that is known already


def find_inputs(arguments: list[str], output: Path | None, spool: Path | None = None) -> list[Input]:
    """Each file once. Standard input and pipes are copied into `spool`, since a page may be read twice."""
    if arguments.count("-") > 1:
        raise UsageError("standard input can be read only once")
    folders = list(dict.fromkeys(_absolute(name) for name in arguments if name != "-" and os.path.isdir(name)))
    prefixes = distinct_tails([folder.parts[1:] for folder in folders], least=1) if len(folders) > 1 else [()]
    places = dict(zip(folders, prefixes, strict=False))
    found: dict[Path, Input] = {}
    for argument in arguments:
        path = _absolute(argument)
        if spool and is_stream(argument):
            entries = [_spooled(argument, spool)]
        elif not argument:
            raise UsageError("an input's name is empty")
        elif path in places:
            entries = _folder_inputs(argument, places[path], output)
        else:
            entries = [Input(path, argument)]
        for entry in entries:
            found.setdefault(entry.path, entry)
    return list(found.values())


def is_stream(argument: str) -> bool:
    return argument == "-" or (
        os.path.exists(argument) and not os.path.isfile(argument) and not os.path.isdir(argument)
    )


def distinct_tails(paths: list[tuple[str, ...]], least: int = 0) -> list[tuple[str, ...]]:
    """The fewest last parts, as many for each path, that tell different paths apart."""
    for length in range(least, max(map(len, paths)) + 1):
        tails = [path[-length:] if length else () for path in paths]
        if len(set(tails)) == len(set(paths)):
            return tails
    return paths


def _absolute(name: str) -> Path:
    path = Path(name).absolute()
    if ".." not in path.parts:
        return path
    return path.resolve() if os.path.isdir(path) else path.parent.resolve() / path.name


def _spooled(argument: str, spool: Path) -> Input:
    if argument == "-" and sys.stdin.isatty():
        raise UsageError("standard input is a terminal: pipe an image or a PDF into it")
    path = spool / ("stdin" if argument == "-" else Path(argument).name)
    with (
        nullcontext(sys.stdin.buffer) if argument == "-" else Path(argument).open("rb") as stream,
        path.open("wb") as copy,
    ):
        shutil.copyfileobj(stream, copy)
    return Input(path, "standard input" if argument == "-" else argument)


def _folder_inputs(argument: str, place: tuple[str, ...], output: Path | None) -> list[Input]:
    """A folder's files, less the results that an earlier run of the same command left among them."""
    output = output.resolve() if output else None
    root = _absolute(argument)
    in_place = output is not None and root.resolve().is_relative_to(output)
    entries = list(_walk(root, argument, place, None if in_place else output, ()))
    if in_place:
        paths = {entry.path for entry in entries}
        folders = {path.parent for path in paths}
        made = {out for folder in folders for out, source in written_from(folder).items() if source in paths}
        entries = [entry for entry in entries if entry.path not in made]
    elif output and output.is_file() and output in written_from(output.parent):
        entries = [entry for entry in entries if entry.path.resolve() != output]
    return entries or [Input(root, argument, place, "no images or PDFs in this folder")]


def _walk(
    folder: Path, shown: str, place: tuple[str, ...], output: Path | None, above: tuple[Path, ...]
) -> Iterator[Input]:
    real = folder.resolve()
    if real == output or real in above:  # a link may lead back up
        return
    try:
        with os.scandir(folder) as listing:
            entries = sorted(
                (entry for entry in listing if entry.name[0] != "."), key=lambda entry: natural(entry.name)
            )
    except OSError as error:
        yield Input(folder, shown, place, str(error.strerror).lower())
        return
    images = [file for entry in entries if (file := describe(Path(entry.name))) and file.kind == "image"]
    pages = {file.key for file in images if not file.marked}
    masks = {file.path.name for file in images if file.marked and file.key in pages}
    for entry in (entry for entry in entries if entry.name not in masks):
        path, name = folder / entry.name, os.path.join(shown, entry.name)
        if os.path.isdir(entry):
            yield from _walk(path, name, (*place, entry.name), output, (*above, real))
        elif not is_stream(entry.path) and (IMAGE_NAME.fullmatch(entry.name) or _looks_like_a_page(path)):
            yield Input(path, name, place)


def natural(name: str) -> tuple[list[tuple[str, int]], str]:
    """A sort key that puts page2 before page10."""
    return [(text.casefold(), int(digits or -1)) for text, digits in re.findall(r"(\D*)(\d*)", name)], name


def _looks_like_a_page(path: Path) -> bool:
    if path.suffix.lower() in _NEVER_PAGES:
        return False
    try:
        with path.open("rb") as file:
            header = file.read(HEADER_BYTES)
        kind = kind_of(header)
    except (OSError, InputError):
        return False
    return kind != "PPM" and (kind != "PDF" or header.startswith(b"%PDF"))  # those marks can turn up in text
