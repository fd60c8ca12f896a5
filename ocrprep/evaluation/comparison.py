"""Comparing binarizers on a collection: `ocrprep evaluate`."""

import os
import shlex
import uuid
from collections import Counter
from collections.abc import Iterable
from functools import partial
from itertools import groupby
from pathlib import Path

from ocrprep.batch import TIME_LIMIT, Workers
from ocrprep.batch.parallel import Outcome, map_in_workers
from ocrprep.errors import InputError, UsageError, unknown
from ocrprep.evaluation.cases import Case, cases_of
from ocrprep.evaluation.entrants import BASELINE, Entrant, parse_entrants
from ocrprep.evaluation.pixel_metrics import METRICS
from ocrprep.evaluation.ranking import rank
from ocrprep.evaluation.results import LABELS, Evaluation, Reference, Row
from ocrprep.evaluation.summary import some
from ocrprep.evaluation.trial import Conditions, Finding, Trial, run_trial
from ocrprep.groundtruth.names import describe
from ocrprep.groundtruth.pairing import find_samples
from ocrprep.groundtruth.results_folder import ResultsFolder
from ocrprep.pipeline.estimate import estimated_errors
from ocrprep.pipeline.settings import Settings
from ocrprep.runtime.sessions import check_device, providers
from ocrprep.sources import MAX_MEGAPIXELS
from ocrprep.text.folding import fold_names, tidy
from ocrprep.text.metrics import text_metrics
from ocrprep.version import __version__

MOST_PICTURES = 150  # pages times methods, which keeps a report to a few megabytes
Result = Outcome[Trial, Finding]


def evaluate(
    source: str | os.PathLike[str],
    methods: str | Iterable[str] = (),
    *,
    engine: str = "cnn",
    lang: str = Settings.lang,
    model: str | os.PathLike[str] | None = None,
    segmenter: str = "neural",
    fold: str = "typography",
    rank_by: str | None = None,
    device: str = "auto",
    jobs: int | None = None,
    scheduler: str | None = None,
    time_limit: float = TIME_LIMIT,
    max_megapixels: float = MAX_MEGAPIXELS,
    progress: bool = False,
) -> Evaluation:
    """Rank methods on a folder of pages, or on one file, by whatever ground truth lies with them.

    A method is a binarizer, a chain such as "flatten+otsu", "all", or "NAME=FOLDER" for another tool's images.
    The engine "none" reads nothing, and compares pixels alone.
    """
    entrants = parse_entrants([methods] if isinstance(methods, str) else methods)
    fold_names(fold)
    check_device(device)
    if device == "cuda" and not scheduler:
        providers(device)
    workers = Workers(jobs, scheduler, time_limit)
    if model and not Path(model).is_dir():
        raise UsageError(f"{model}: no such model folder")
    model = str(Path(model).absolute()) if model else None
    reading = None
    if engine != "none":
        reading = Settings(engine=engine, lang=lang, model=model, segmenter=segmenter, diplomatic=True, device=device)
    cases, notes, errors = _collect(Path(source), entrants, max_megapixels)
    _measure(_expected_scores(cases, reading is not None), rank_by)

    conditions = Conditions(reading, device, max_megapixels, uuid.uuid4().hex)
    trials = _trials(cases, entrants, reading is not None)
    results = map_in_workers(partial(run_trial, conditions), trials, workers, "trials" if progress else None)
    rows: list[Row] = []
    references: dict[str, Reference] = {}
    for case, group in groupby(results, lambda result: result.item.case):
        try:
            page_rows, reference = _score_page(case, list(group), fold)
        except InputError as error:
            errors.append(str(error))
            continue
        rows += page_rows
        references |= {case.name: reference} if reference else {}
    if not rows:
        raise InputError("\n".join(errors))
    errors += [f"{row.image}: {row.method} failed: {row.error}" for row in rows if row.error]

    measure = _measure({name for row in rows for name in row.scores}, rank_by)
    standings = rank(rows, measure)
    best = next(entrant for entrant in entrants if entrant.label == standings[0].method)
    settings = {"version": __version__, "engine": engine, "lang": lang, "model": model, "segmenter": segmenter}
    settings |= {"fold": fold, "device": device}
    command = _command(source, best, reading)
    notes = _basis(rows, references, measure) + notes
    return Evaluation(str(source), settings, measure, standings, rows, references, command, notes, errors)


def _collect(source: Path, entrants: list[Entrant], max_megapixels: float) -> tuple[list[Case], list[str], list[str]]:
    """The pages, notes on their ground truth, and why any were left out."""
    folders = [entrant.folder for entrant in entrants if entrant.folder]
    if any(source.resolve().is_relative_to(folder) for folder in folders):
        raise UsageError(f"{source} holds the pages: another tool's images need a folder of their own")
    collection = find_samples(source.absolute(), exclude=folders)
    cases, errors = [], []
    for sample in collection.samples:
        try:
            cases += cases_of(sample, max_megapixels)
        except InputError as error:
            errors.append(str(error))
    if not cases:
        raise InputError("\n".join(errors) or f"{source}: no page images found")
    texts = [describe(sample.text, sample.text.parent.parts[-1:]) for sample in collection.samples if sample.text]
    unmarked = [file.path.name for file in texts if file and not file.marked and file.kind == "text"]
    doubt = [f"Taken as transcriptions, though not named .gt.txt: {some(unmarked)}."] if unmarked else []
    return cases, doubt + collection.problems, errors


def _expected_scores(cases: list[Case], reads: bool) -> set[str]:
    masks = any(case.sample.mask for case in cases)
    names = set(METRICS) if masks else set()
    if reads:
        names |= set(LABELS) - set(METRICS) if masks or any(case.text is not None for case in cases) else {"estimate"}
    return names


def _measure(available: set[str], wanted: str | None) -> str:
    if wanted is not None and wanted not in LABELS:
        raise unknown("measure", wanted, LABELS, otherwise=f"choose from {', '.join(LABELS)}")
    measure = next(
        (name for name in ([wanted] if wanted else ["cer", "f_measure", "estimate"]) if name in available), None
    )
    if measure is None:
        needs = "masks" if wanted in (*METRICS, None) else "an engine, and transcriptions or masks"
        raise UsageError(
            f"ranking {f'by {wanted}' if wanted else 'without an engine'} needs {needs}, and none were found"
        )
    return measure


def _trials(cases: list[Case], entrants: list[Entrant], reads: bool) -> list[Trial]:
    """Page by page, so that a worker loads each page once."""
    shown = min(len(cases), max(3, min(12, MOST_PICTURES // len(entrants))))
    illustrated = {index * len(cases) // shown for index in range(shown)}
    names = list(dict.fromkeys(case.sample.name for case in cases))
    ready = {each.label: ResultsFolder(each.folder, "image").match(names) for each in entrants if each.folder}
    trials = []
    for index, case in enumerate(cases):
        for entrant in entrants:
            files = ready.get(entrant.label, {}).get(case.sample.name, ())
            trials.append(Trial(case, entrant, tuple(files), index in illustrated))
        if reads and case.sample.mask and case.text is None:
            trials.append(Trial(case, None))
    return trials


def _score_page(case: Case, results: list[Result], fold: str) -> tuple[list[Row], Reference | None]:
    """A row for each method. One that failed is scored as if it had given a blank page."""
    by_label = {result.item.entrant.label: result for result in results if result.item.entrant}
    any_finding = next((result.value for result in by_label.values() if result.value), None)
    if any_finding is None:
        raise InputError(f"{case.sample.image}: every method failed: {by_label[BASELINE].error}")
    if any_finding.page_error:
        raise InputError(any_finding.page_error)
    reference = _reference(case, results)
    blank = Finding(pixel_scores=any_finding.blank_scores, text=None if any_finding.text is None else "")
    findings = [result.value or blank for result in by_label.values()]
    estimates = estimated_errors(
        [finding.text or "" for finding in findings], [finding.net_characters for finding in findings]
    )
    rows = []
    for (label, result), finding, estimate in zip(by_label.items(), findings, estimates, strict=True):
        text = None if finding.text is None else tidy(finding.text)
        scores = text_metrics(reference.text, text, fold) if reference and text is not None else {}
        if text is not None:
            scores |= {"estimate": 100.0 if result.error else estimate, "confidence": 100 * finding.confidence}
        if result.item.entrant and result.item.entrant.bitonal:
            scores |= finding.pixel_scores
        pictures = finding.picture, finding.error_map
        rows.append(
            Row(case.name, label, finding.seconds, any_finding.megapixels, scores, text, result.error, *pictures)
        )
    return rows, reference


def _reference(case: Case, results: list[Result]) -> Reference | None:
    if case.text is not None:
        return Reference(case.text, "transcription")
    readings = [result.value.text for result in results if result.item.entrant is None and result.value]
    # Where the engine reads nothing in the mask, a blank result would score best.
    return Reference(tidy(readings[0]), "reading of the mask") if readings and readings[0] else None


def _basis(rows: list[Row], references: dict[str, Reference], measure: str) -> list[str]:
    """Say what the ranking rests on."""
    images = list(dict.fromkeys(row.image for row in rows))
    counts = Counter(reference.basis for reference in references.values())
    scored = {row.image for row in rows if measure in row.scores}
    notes = []
    if measure == "estimate":
        notes.append(
            "This ranking is an estimate, made without ground truth. On each page, the readings with the most text and "
            "the highest confidence stand in for it, so errors that all methods share are not counted."
        )
    if number := counts["reading of the mask"]:
        notes.append(
            f"On {number} of {len(images)} pages there is no transcription: the engine's reading of the mask stands in "
            "for the text, so the errors there are differences from that reading."
        )
    if unscored := [image for image in images if image not in scored]:
        notes.append(f"Not in the ranking, for lack of ground truth: {some(unscored)}.")
    return notes


def _command(source: str | os.PathLike[str], best: Entrant, reading: Settings | None) -> str:
    words = ["ocrprep", "run", str(best.folder or source), "-o", "out/", *best.options]
    for name in ("engine", "lang", "model", "segmenter") if reading else ():
        if (value := getattr(reading, name)) != getattr(Settings, name):
            words += [f"--{name}", value]
    return shlex.join(words)
