"""The scores of `ocrprep score` as a table, CSV or JSON."""

import json
from collections.abc import Callable

from ocrprep.batch.summary import csv_bytes
from ocrprep.evaluation.columns import columns
from ocrprep.evaluation.scoring import Scores
from ocrprep.text.metrics import LABELS, character_error_rate, per_character

VERSION = 1
HEADLINE = ("f_measure", "weighted_pseudo_f", "psnr", "drd", "cer", "wer", "bag_of_words")


def table(scores: Scores) -> bytes:
    means, parts = scores.means, []
    if len(scores.files) > 1:
        names = [name for name in HEADLINE if name in means]
        rows = [[file, *(_number(name, each.get(name)) for name in names)] for file, each in scores.files.items()]
        parts.append(columns([["File", *(_style(name)[0] for name in names)], *rows]))
    heading = [[f"Mean of {len(scores.files)} files", ""]] * (len(scores.files) > 1)
    parts.append(columns(heading + [[_style(name)[0], _number(name, value)] for name, value in means.items()]))
    if common := scores.confusions.most_common(10):
        rows = [[str(count), *map(_visible, pair)] for pair, count in common]
        parts.append("Commonest confusions\n" + columns([["Count", "Truth", "Found"], *rows], left=(1, 2)))
    typographic = [pair for pair in scores.characters if pair[0] != pair[1] and _same_when_folded(*pair)]
    if count := sum(scores.characters[pair] for pair in typographic):
        parts.append(f"{count} of the differences are in typography, such as long s: --fold typography ignores them.")
    return ("\n\n".join(parts) + "\n").encode(errors="replace")


def csv(scores: Scores) -> bytes:
    names = list(scores.means)
    return csv_bytes([["file", *names], *([file, *map(each.get, names)] for file, each in scores.files.items())])


def as_json(scores: Scores) -> bytes:
    content = {
        "format": "ocrprep-scores",
        "version": VERSION,
        "fold": scores.fold,
        "mean": scores.means,
        "files": [{"file": file} | each for file, each in scores.files.items()],
        "confusions": [
            {"truth": a, "found": b, "count": count} for (a, b), count in scores.confusions.most_common(100)
        ],
        "characters": {
            character: {"count": counts.truth, "precision": counts.precision, "recall": counts.recall, "f": counts.f}
            for character, counts in per_character(scores.characters.elements()).items()
        },
        "notes": scores.notes,
        "errors": scores.errors,
    }
    return (json.dumps(content, ensure_ascii=False, indent=1) + "\n").encode(errors="replace")


FORMATS: dict[str, Callable[[Scores], bytes]] = {"table": table, "csv": csv, "json": as_json}


def _style(name: str) -> tuple[str, int]:
    if name in LABELS:
        return LABELS[name], 2
    from ocrprep.evaluation.pixel_metrics import METRICS  # loads OpenCV, which texts do without

    return METRICS[name].label, METRICS[name].decimals


def _number(name: str, value: float | None) -> str:
    return "" if value is None else f"{value:.{_style(name)[1]}f}"


def _visible(text: str) -> str:
    shown = text.replace(" ", "␣").replace("\n", "↵")
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in shown) or "(nothing)"


def _same_when_folded(truth: str, found: str) -> bool:
    return character_error_rate(truth, found, "typography") == 0
