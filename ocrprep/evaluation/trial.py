"""One method on one page: what a worker does."""

import time
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np

from ocrprep.arrays import Array, Gray
from ocrprep.errors import InputError
from ocrprep.evaluation import crops
from ocrprep.evaluation.cases import Case
from ocrprep.evaluation.entrants import Entrant
from ocrprep.evaluation.pixel_metrics import METRICS, Comparison
from ocrprep.evaluation.pixel_metrics_weights import read_weights
from ocrprep.groundtruth.masks import check_size, read_mask, read_result
from ocrprep.methods.chain import Chain
from ocrprep.methods.filters import to_gray
from ocrprep.pipeline.estimate import net_characters
from ocrprep.pipeline.settings import Settings
from ocrprep.sources import scans

_warm: set[Chain] = set()


@dataclass(frozen=True)
class Trial:
    case: Case
    entrant: Entrant | None  # None reads the page's mask
    ready_made: tuple[Path, ...] = ()  # the other tool's images that are named after this page
    illustrate: bool = False


@dataclass(frozen=True)
class Conditions:
    reading: Settings | None  # None reads nothing
    device: str
    max_megapixels: float
    token: str  # differs from run to run, so that no worker answers from an earlier run's files


@dataclass
class Finding:
    page_error: str | None = None  # the page or its mask is unusable, which is no method's fault
    megapixels: float = 0.0
    seconds: float | None = None
    pixel_scores: dict[str, float] = field(default_factory=dict)
    blank_scores: dict[str, float] = field(default_factory=dict)  # for the methods that fail on this page
    text: str | None = None
    confidence: float = 0.0
    net_characters: float = 0.0
    picture: bytes | None = None
    error_map: bytes | None = None


class LoadedPage:
    """What all trials on a page share."""

    def __init__(self, case: Case, conditions: Conditions) -> None:
        sample, limit = case.sample, conditions.max_megapixels
        (self.scan,) = scans(sample.image, case.page or 1, limit)
        self.gray = to_gray(self.scan.image)
        self.blank: Comparison | None = None  # the mask against a blank page
        if sample.mask:
            mask = read_mask(sample.mask, case.page, limit)
            check_size(sample.mask, mask, self.gray)
            weights = read_weights(*sample.weights, mask.shape) if sample.weights else None
            self.blank = Comparison(mask, np.zeros_like(mask), weights)

    @cached_property
    def window(self) -> crops.Window:
        return crops.telling_window(self.gray)

    @cached_property
    def blank_scores(self) -> dict[str, float]:
        return self.pixel_scores(self.blank.found) if self.blank else {}

    def pixel_scores(self, found: Array) -> dict[str, float]:
        if self.blank is None:
            return {}
        comparison = Comparison(self.blank.truth, found, self.blank.weights)
        comparison.skeleton = self.blank.skeleton
        return {name: float(metric.measure(comparison)) for name, metric in METRICS.items()}


_loaded = lru_cache(maxsize=1)(LoadedPage)


def run_trial(conditions: Conditions, trial: Trial) -> Finding:
    try:
        page = _loaded(trial.case, conditions)
    except InputError as error:
        return Finding(page_error=str(error))
    finding = Finding(megapixels=page.gray.size / 1e6, blank_scores=page.blank_scores)
    entrant = trial.entrant
    if entrant is None:
        assert page.blank is not None
        output = _bitmap(page.blank.truth)
    elif entrant.chain is None:
        output = _ready_made(trial, page, conditions)
    else:
        output, finding.seconds = _timed(entrant.chain, page, conditions.device)
    if entrant and entrant.bitonal:
        finding.pixel_scores = page.pixel_scores(output < 128)
    if entrant and trial.illustrate:
        finding.picture = crops.picture(output[page.window], entrant.bitonal)
        if page.blank and entrant.bitonal:
            finding.error_map = crops.error_map(page.blank.truth[page.window], output[page.window] < 128)
    if conditions.reading:
        from ocrprep.pipeline.stages import read_page

        reading = read_page(replace(page.scan, image=output), conditions.reading)
        finding.text, finding.confidence = reading.text, reading.confidence
        finding.net_characters = net_characters(reading, str(conditions.reading.engine))
    return finding


def _timed(chain: Chain, page: LoadedPage, device: str) -> tuple[Gray, float]:
    if chain not in _warm:  # compiling and loading happen once a process, and are not the method's speed
        _warm.add(chain)
        with suppress(Exception):
            chain.apply(page.scan.image[page.window][:200, :300].copy(), device)
    start = time.perf_counter()
    output = chain.apply(page.scan.image, device)
    return output, time.perf_counter() - start


def _ready_made(trial: Trial, page: LoadedPage, conditions: Conditions) -> Gray:
    if len(trial.ready_made) != 1:
        named = " and ".join(map(str, trial.ready_made))
        raise InputError(f"{named} are both named after this page" if named else "the folder has no image of this page")
    (path,) = trial.ready_made
    inkiness = page.blank.truth if page.blank else ~page.gray
    return _bitmap(read_result(path, inkiness, trial.case.page, conditions.max_megapixels))


def _bitmap(ink: Array) -> Gray:
    return ~ink * np.uint8(255)
