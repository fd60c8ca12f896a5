"""Which mask, transcription and XML file belong to which image."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ocrprep.errors import InputError
from ocrprep.groundtruth.names import (
    Kind,
    NamedFile,
    comparable,
    is_text_folder,
    is_truth_folder,
    named_files,
    preferred,
)


@dataclass(frozen=True)
class Sample:
    """An image with its ground truth."""

    image: Path
    name: str  # its path below the collection's folder
    mask: Path | None = None
    text: Path | None = None  # plain text, PAGE or ALTO: `read_text` reads each
    layout: Path | None = None  # PAGE or ALTO
    weights: tuple[Path, Path] | None = None  # DIBCO's, for recall and for precision


@dataclass
class Collection:
    samples: list[Sample] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)  # one line for each file that is unpaired or ambiguous


def find_samples(source: Path, exclude: Iterable[Path] = ()) -> Collection:
    """Every image in a folder and below it, or one image, with the ground truth that its name leads to.

    Ground truth lies beside its image, in a folder such as `gt/` below it, or in such a folder next to the image's.
    """
    if not source.exists():
        raise InputError(f"{source}: no such file or folder")
    root = source if source.is_dir() else source.parent
    skipped = [path.resolve() for path in exclude]
    files = [file for file in _files(root) if not any(map(file.path.resolve().is_relative_to, skipped))]
    images = [file for file in files if file.kind == "image" and not file.marked]
    truths = [file for file in files if file.kind != "skeleton" and (file.marked or file.kind != "image")]
    claims, strays = _assign(truths, images)
    collection = Collection()
    if source.is_dir():
        collection.problems += [text for path, text in strays.items() if ".." not in path.parts[len(root.parts) :]]
    for image in images:
        if source.is_dir() or image.path == source:
            name = image.path.relative_to(root).as_posix()
            collection.samples.append(_sample(image.path, name, claims[image], collection.problems))
    return collection


def _files(root: Path) -> Iterator[NamedFile]:
    """The files below the root and in its sibling `gt/`, placed as if the root were a folder with no name."""
    yield from named_files(root, ("",))
    own_name = comparable(root.resolve().name)
    for sibling in sorted((root / "..").glob("*/")):
        name = comparable(sibling.name)
        ending = name.removeprefix(own_name).lstrip("-_ ")
        plain = ending.isalpha() or ending.startswith("ground")  # "letters_gt" is for "letters" alone
        if name != own_name and plain and is_truth_folder(ending):
            yield from named_files(sibling, (sibling.name,))


def _assign(
    truths: list[NamedFile], images: list[NamedFile]
) -> tuple[dict[NamedFile, list[tuple[int, NamedFile]]], dict[Path, str]]:
    """Each image's files with their distance from it, and a complaint for each file that has no one image."""
    by_key = defaultdict(list)
    for image in images:
        for key in (image.key, comparable(image.path.name)):  # page.jpg.gt.txt tells page.jpg from page.png
            by_key[key].append(image)
    claims, strays = defaultdict(list), {}
    for truth in truths:
        near = {image: steps for image in by_key[truth.key] if (steps := _distance(truth, image)) is not None}
        owners = [image for image, steps in near.items() if steps == min(near.values())]
        if len(owners) == 1:
            claims[owners[0]].append((near[owners[0]], truth))
        elif owners:
            strays[truth.path] = f"{truth.path}: not used, because it could belong to {_listed(owners, 'or')}"
        else:
            strays[truth.path] = f"{truth.path}: not used, because no image has its name"
    return claims, strays


def _distance(truth: NamedFile, image: NamedFile) -> int | None:
    """0 beside the image, 1 in a folder for ground truth below the image's, 2 in one next to it."""
    if truth.folders == image.folders:
        return 0
    home = [name for name in truth.folders if not is_truth_folder(name) and not is_text_folder(name)]
    if len(home) == len(truth.folders):
        return None
    folders = list(image.folders)
    if folders == home:
        return 1
    return 2 if any(folders[:at] + folders[at + 1 :] == home for at in range(len(folders))) else None


def _sample(image: Path, name: str, claims: list[tuple[int, NamedFile]], problems: list[str]) -> Sample:
    def choose(*kinds: Kind) -> Path | None:
        best = preferred([file for _, file in claims if file.kind in kinds])
        nearest = min((steps for steps, file in claims if file in best), default=None)
        best = [file for steps, file in claims if file in best and steps == nearest]
        complaint = f"{image}: {_listed(best, 'and')} are both named as its ground truth, so neither is used"
        if len(best) > 1 and complaint not in problems:
            problems.append(complaint)
        return best[0].path if len(best) == 1 else None

    recall, precision = choose("recall weights"), choose("precision weights")
    weights = (recall, precision) if recall and precision else None
    return Sample(image, name, choose("image"), choose("text", "layout"), choose("layout"), weights)


def _listed(files: list[NamedFile], word: str) -> str:
    return f" {word} ".join(str(file.path) for file in files)
