"""Two masks, two texts or two folders of them compared: `ocrprep score`."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean

from ocrprep.errors import InputError, UsageError
from ocrprep.groundtruth.names import Kind, NamedFile, describe, is_text_folder, is_truth_folder, named_files, preferred
from ocrprep.groundtruth.results_folder import ResultsFolder
from ocrprep.groundtruth.text import read_text
from ocrprep.sources.limits import MAX_MEGAPIXELS
from ocrprep.text.folding import fold_names
from ocrprep.text.metrics import ERRORS, Pair, aligned_characters, confusions, text_metrics

WeightFiles = tuple[Path, Path]
_TEXTS: tuple[Kind, ...] = ("text", "layout")


@dataclass
class Scores:
    fold: str = "none"
    max_megapixels: float = MAX_MEGAPIXELS
    files: dict[str, dict[str, float]] = field(default_factory=dict)  # by the page's name
    confusions: Counter[Pair] = field(default_factory=Counter)
    characters: Counter[Pair] = field(default_factory=Counter)  # aligned, the right ones too
    notes: list[str] = field(default_factory=list)  # results with no truth
    errors: list[str] = field(default_factory=list)  # truth that is unusable, or has no usable result

    @property
    def means(self) -> dict[str, float]:
        """Over the files. Where there are several, a file's error counts as 100 at most."""
        columns = defaultdict(list)
        for scores in self.files.values():
            for name, value in scores.items():
                columns[name].append(min(value, 100) if name in ERRORS and len(self.files) > 1 else value)
        return {name: fmean(values) for name, values in columns.items()}

    def add_texts(self, name: str, truth: Path, found: Path | None) -> None:
        texts = read_text(truth), read_text(found) if found else ""
        self.files.setdefault(name, {}).update(text_metrics(*texts, self.fold))
        pairs = aligned_characters(*texts, self.fold)
        self.confusions += confusions(pairs)
        self.characters.update(pairs)

    def add_masks(self, name: str, truth: Path, found: Path | None, weights: WeightFiles | None = None) -> None:
        from ocrprep.evaluation.pixel_metrics import pixel_metrics
        from ocrprep.evaluation.pixel_metrics_weights import read_weights
        from ocrprep.groundtruth.masks import read_mask, read_result

        ink = read_mask(truth, max_megapixels=self.max_megapixels)
        result = read_result(found, ink, max_megapixels=self.max_megapixels) if found else ink & False
        weights = weights or _weights_beside(truth)
        scores = pixel_metrics(ink, result, read_weights(*weights, ink.shape) if weights else None)
        self.files.setdefault(name, {}).update(scores)


def score(
    truth: str | Path,
    found: str | Path,
    *,
    fold: str = "none",
    weights: WeightFiles | None = None,
    max_megapixels: float = MAX_MEGAPIXELS,
) -> Scores:
    """Compare two files, or the files of two folders by name. `weights` are DIBCO's, for recall and precision."""
    truth, found = Path(truth), Path(found)
    fold_names(fold)
    for path in (truth, found):
        if not path.exists():
            raise InputError(f"{path}: no such file or folder")
    if truth.is_dir() != found.is_dir() or _is_image(truth) != _is_image(found):
        raise UsageError(f"cannot compare {truth} with {found}: give two masks, two texts or two folders")
    if weights and not _is_image(truth):
        raise UsageError("--weights is for two masks; in folders, name them PAGE_RWeights.dat and PAGE_PWeights.dat")
    scores = Scores(fold, max_megapixels)
    if truth.is_dir():
        _add_folders(scores, truth, found)
    elif _is_image(truth):
        scores.add_masks(found.name, truth, found, weights)
    else:
        scores.add_texts(found.name, truth, found)
    return scores


def _is_image(path: Path) -> bool:
    file = describe(path)
    return file is not None and file.kind == "image" and not path.is_dir()


def _weights_beside(mask: Path) -> WeightFiles | None:
    own = describe(mask)
    files = filter(None, map(describe, mask.parent.glob("*[Ww]eights.dat*")))
    kinds = {file.kind: file.path for file in files if own and file.key == own.key}
    recall, precision = kinds.get("recall weights"), kinds.get("precision weights")
    return (recall, precision) if recall and precision else None


def _add_folders(scores: Scores, truth: Path, found: Path) -> None:
    files = list(named_files(truth))
    texts, images = ([file for file in files if file.kind in kinds] for kinds in (_TEXTS, ["image"]))
    found_texts, found_images = ResultsFolder(found, *_TEXTS), ResultsFolder(found, "image")
    if texts and found_texts.files:
        any_marked = any(file.marked for file in texts)  # then other plain texts are notes or results
        _add_files(
            scores, [file for file in texts if file.marked or file.kind == "layout" or not any_marked], found_texts
        )
    # Beside ground truth that is marked as such, or beside transcriptions, other images are the pages.
    masks = [file for file in images if file.marked] or ([] if scores.files or scores.errors else images)
    if masks and found_images.files:
        _add_files(scores, masks, found_images)
    if not scores.files:
        raise InputError("\n".join(scores.errors) or f"{truth} and {found} do not both hold masks, or both texts")


def _add_files(scores: Scores, truths: list[NamedFile], results: ResultsFolder) -> None:
    """A truth whose result is missing or unusable is scored against a blank one, and reported."""
    pages = defaultdict(list)
    for file in truths:
        above = file.path.parts[-1 - len(file.folders) : -1]
        folders = [name for name in above if not is_truth_folder(name) and not is_text_folder(name)]
        pages[Path(*folders, file.key + ".txt").as_posix()].append(file)
    matches = results.match(pages)
    for page, files in pages.items():
        truth, *rivals = preferred(files)
        if rivals:
            scores.errors.append(f"{truth.path} and {rivals[0].path} are both named as one page's truth: not scored")
            continue
        add = scores.add_masks if truth.kind == "image" else scores.add_texts
        name = Path(page).with_name(truth.spelled_key).as_posix()
        try:
            if len(matches[page]) != 1:
                named = " and ".join(map(str, matches[page]))
                raise InputError(f"{named} are both results for {name}" if named else f"{truth.path}: has no result")
            add(name, truth.path, matches[page][0])
        except InputError as error:
            try:
                add(name, truth.path, None)
                scores.errors.append(f"{error}; scored as blank")
            except InputError as fault_of_truth:
                scores.errors.append(f"{fault_of_truth}; not scored")
    keys = {file.key for file in truths}
    used = {path for paths in matches.values() for path in paths}
    strays = [file.path for file in results.files if file.key not in keys and file.path not in used]
    scores.notes += [f"{path}: not scored, because no truth has its name" for path in strays]
