"""What a file's name and folder say about it: which page it belongs to, and whether it is ground truth."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from ocrprep.errors import InputError
from ocrprep.sources.folders import walk
from ocrprep.sources.kinds import IMAGE_NAME

Kind = Literal["image", "text", "layout", "recall weights", "precision weights", "skeleton"]

_TRUTH = r"gt|estgt|ground[-_ ]?truth|truth"
_MARK = re.compile(rf"(?:[-._](?:{_TRUTH}|mask)| gt)$")
_FORMAT = re.compile(r"\.(page|alto|bin)$")
_DIBCO_EXTRAS: dict[Kind, re.Pattern[str]] = {
    "recall weights": re.compile(r"_rweights\.dat(\.gz)?$"),
    "precision weights": re.compile(r"_pweights\.dat(\.gz)?$"),
    "skeleton": re.compile(r"_skelgt\.\w+$"),
}
_KINDS: dict[str, Kind] = {".txt": "text", ".xml": "layout"}
_CATALOGUES = ("mets.xml", "metadata.xml", "readme.txt", "license.txt")  # exports hold them beside the pages
_TRUTH_FOLDER = re.compile(rf"(.*[-_ ])?({_TRUTH}|masks?)|gt[-_ ].*")
_TEXT_FOLDER = re.compile(r"page|alto|xml|te?xts?|transcriptions?")


@dataclass(frozen=True)
class NamedFile:
    path: Path
    folders: tuple[str, ...]  # below the folder that was searched, as `comparable` spells them
    key: str  # the page's name, without suffix or mark
    kind: Kind
    marked: bool  # its name or folder says that it is ground truth

    @property
    def spelled_key(self) -> str:
        """The key in the file's own upper and lower case."""
        start = unicodedata.normalize("NFC", self.path.name)[: len(self.key)]
        return start if comparable(start) == self.key else self.key

    @property
    def preference(self) -> tuple[bool, bool, bool]:
        """Of a page's files, the lowest counts: marked text, marked XML, other XML, other text; PAGE before ALTO."""
        is_alto = "alto" in self.folders or ".alto." in self.path.name.lower()
        return not self.marked, (self.kind == "text") != self.marked, is_alto


def comparable(name: str) -> str:
    """A name without the differences that file systems add."""
    return unicodedata.normalize("NFC", name).lower()


def is_truth_folder(name: str) -> bool:
    return bool(_TRUTH_FOLDER.fullmatch(comparable(name)))


def is_text_folder(name: str) -> bool:
    return bool(_TEXT_FOLDER.fullmatch(comparable(name)))


def describe(path: Path, folders: tuple[str, ...] = ()) -> NamedFile | None:
    """None for a file that is neither a page nor ground truth."""
    name = comparable(path.stem)
    kind: Kind | None = "image" if IMAGE_NAME.fullmatch(path.name) else _KINDS.get(path.suffix.lower())
    for extra, ending in _DIBCO_EXTRAS.items():
        if match := ending.search(comparable(path.name)):
            name, kind = match.string[: match.start()], extra
    if kind is None or comparable(path.name) in _CATALOGUES:
        return None
    key, marks = _MARK.subn("", _FORMAT.sub("", name))
    marked = bool(marks) or any(map(is_truth_folder, folders))
    return NamedFile(path, tuple(map(comparable, folders)), key, kind, marked)


def named_files(folder: Path, above: tuple[str, ...] = ()) -> Iterator[NamedFile]:
    """The files in a folder and below it, in order, hidden ones aside."""
    for found in walk(folder, lambda names: sorted(name for name in names if not name.startswith((".", "__MACOSX")))):
        if found.error:
            raise InputError(f"{found.path}: {found.error.strerror}")
        yield from filter(None, [describe(found.path, above + found.folders)])


def preferred(files: list[NamedFile]) -> list[NamedFile]:
    """The files that share the first place: more than one means that the choice is ambiguous."""
    first = min((file.preference for file in files), default=None)
    return [file for file in files if file.preference == first]
