"""`ocrprep score`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ocrprep.commands import options, reporting
from ocrprep.sources.limits import MAX_MEGAPIXELS


def score(
    truth: Annotated[Path, Argument(metavar="TRUTH", help="A mask, a text, a PAGE or ALTO file, or a folder of them.")],
    found: Annotated[Path, Argument(metavar="FOUND", help="What a binarizer or an OCR engine made of the same pages.")],
    output: Annotated[
        list[Path] | None, Option("--output", "-o", metavar="FILE", help="Also save as .csv or .json. Repeatable.")
    ] = None,
    format: reporting.Format = "table",
    fold: reporting.Fold = "none",
    weights: Annotated[
        tuple[Path, Path] | None,
        Option("--weights", metavar="RECALL PRECISION", help="DIBCO's two .dat files, for the weighted pseudo-F."),
    ] = None,
    overwrite: options.Overwrite = False,
    max_megapixels: options.MaxMegapixels = MAX_MEGAPIXELS,
) -> None:
    """Compare masks or texts with their ground truth."""
    from ocrprep.evaluation import scoring
    from ocrprep.evaluation.score_report import FORMATS

    reporting.check_outputs(format, output or [], FORMATS, overwrite)
    scores = scoring.score(truth, found, fold=fold, weights=weights, max_megapixels=max_megapixels)
    reporting.deliver(scores, FORMATS, format, output or [], overwrite, scores.notes, scores.errors)
