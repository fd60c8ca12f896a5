"""What `-o` means, and which name each input's results get there."""

import os
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ocrprep.batch.inputs import Input, distinct_tails, is_stream
from ocrprep.errors import OcrprepError, UsageError
from ocrprep.formats import split_name
from ocrprep.sources.beside import result_stem


@dataclass(frozen=True)
class Destination:
    """A folder, one file in a folder, or a stream."""

    suffixes: dict[str, str]  # by format
    folder: Path | None = None
    stem: str | None = None  # of the one file
    device: Path | None = None  # a pipe or device in place of standard output

    @property
    def is_folder(self) -> bool:
        return self.folder is not None and self.stem is None

    @property
    def path(self) -> Path | None:
        if self.folder is None or self.stem is None:
            return self.folder
        return self.folder / (self.stem + next(iter(self.suffixes.values())))


@dataclass(frozen=True, slots=True)
class Target:
    """Inputs whose results go to `place`/`stem`.suffix, or for single pages to `place`/`page_stem`-0001.suffix."""

    inputs: tuple[Input, ...]
    place: tuple[str, ...]
    stem: str
    page_stem: str


def destination_for(output: str | None, formats: Sequence[str], known: Mapping[str, Sequence[str]]) -> Destination:
    """`known` gives each format's suffixes; its first format is the default."""
    for format in formats:
        if format not in known:
            raise UsageError(f"unknown format {format!r}: choose {', '.join(known)}")
    suffixes = {format: known[format][0] for format in formats or list(known)[:1]}
    if output == "":
        raise UsageError("the name after -o is empty")
    if output is None or is_stream(output) or re.fullmatch(r"/dev/(std\w+|fd/\d+)", output):
        if len(suffixes) > 1:
            raise UsageError("several formats need a folder: add -o FOLDER/")
        return Destination(suffixes, device=None if output in (None, "-") else Path(output))
    path = Path(output)
    stem, suffix, named = split_name(path.name, known)
    looks_like_a_file = named or re.fullmatch(r"\.[A-Za-z][A-Za-z0-9]{1,3}(?<!v\d)", suffix)
    if output.endswith(("/", os.sep)) or path.is_dir() or not (looks_like_a_file or path.exists()):
        return Destination(suffixes, _checked_folder(path))
    if len(suffixes) > 1:
        raise UsageError(f"{output} is one file, and several formats need a folder: end its name with /")
    if named and formats and formats[0] != named:
        raise UsageError(f"{output} is named like {named}, but --format says {formats[0]}")
    if not named and not formats:
        listed = ", ".join(suffixes[0] for suffixes in known.values())
        raise UsageError(f"{output}: the suffix names no format ({listed}): add --format, or end a folder with /")
    return Destination({named or formats[0]: suffix}, _checked_folder(path.parent), stem)


def targets_for(inputs: list[Input], destination: Destination) -> list[Target]:
    """One file takes all inputs. Otherwise each has a name of its own, even where case and accents do not count."""
    if destination.stem is not None:
        return [Target(tuple(inputs), (), destination.stem, destination.stem)]
    inputs = _in_distinct_places(inputs)
    stems = Counter(_key(entry.place, result_stem(entry.path)) for entry in inputs)
    numbered = {bare for key in stems for bare in _without_label(key)}
    taken = {key for key, count in stems.items() if count == 1}
    targets = []
    for entry in inputs:
        stem = page_stem = result_stem(entry.path)
        if stems[_key(entry.place, stem)] > 1:  # page.jpg beside page.png
            stem = page_stem = _free_name(entry, taken, numbered)
        elif _key(entry.place, stem) in numbered:  # book.pdf beside book-0001.jpg
            page_stem = _free_name(entry, taken, numbered)
        targets.append(Target((entry,), entry.place, stem, page_stem))
    return targets


def _checked_folder(folder: Path) -> Path:
    existing = next(path for path in (folder, *folder.parents) if path.exists())
    if not existing.is_dir():
        raise UsageError(f"{existing} is a file, where the output needs a folder")
    if not os.access(existing, os.W_OK | os.X_OK):
        raise OcrprepError(f"cannot write to {existing}: permission denied, or a read-only disk")
    return folder


def _in_distinct_places(inputs: list[Input]) -> list[Input]:
    """Equal names from different folders go into folders named after those."""
    groups = defaultdict(list)
    for entry in inputs:
        groups[entry.place, entry.path.name].append(entry)
    moved: dict[Input, Input] = {}
    for group in groups.values():
        if len(group) > 1:
            tails = distinct_tails([entry.path.parent.parts[1:] for entry in group])
            moved |= {entry: replace(entry, place=entry.place + tail) for entry, tail in zip(group, tails, strict=True)}
    return [moved.get(entry, entry) for entry in inputs] if moved else inputs


def _without_label(key: str) -> list[str]:
    """The stems that would give this name by a page's number, a spread's half, or both."""
    return [
        match[1]
        for label in (r"-\d{4,}", r"-[12]", r"-\d{4,}-[12]")
        if (match := re.fullmatch(f"(.*){label}", key, re.S))
    ]


def _free_name(entry: Input, taken: set[str], numbered: set[str]) -> str:
    name, count = entry.path.name, 1
    while (key := _key(entry.place, name)) in taken or key in numbered:
        count += 1
        name = f"{entry.path.name}~{count}"
    taken.add(key)
    return name


def _key(place: tuple[str, ...], stem: str) -> str:
    return unicodedata.normalize("NFC", "/".join((*place, stem))).casefold()
