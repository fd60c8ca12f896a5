"""What `run`, `prep` and `binarize` do alike once their job is known."""

from pathlib import Path
from typing import TYPE_CHECKING

import typer

from ocrprep.batch import BatchOptions
from ocrprep.errors import InputError, UsageError

if TYPE_CHECKING:
    from ocrprep.batch.destination import Destination
    from ocrprep.batch.jobs import Job


def format_names(given: list[str] | None) -> list[str]:
    """`--format txt,alto` is `--format txt --format alto`."""
    spellings = {"tif": "tiff", "jpg": "jpeg", "text": "txt"}
    return [spellings.get(name, name) for names in given or () for name in names.lower().split(",")]


def image_destination(output: str | None, format: str | None) -> "Destination":
    from ocrprep.batch.destination import destination_for
    from ocrprep.formats.images import IMAGE_FORMATS

    formats = format_names([format] if format else None)
    if len(formats) > 1:
        raise UsageError("--format takes one image format")
    return destination_for(output, formats, IMAGE_FORMATS)


def check_models(**folders: Path | None) -> None:
    """A wrong folder is one wrong call, not a failure of every page. The keys are the kinds of model."""
    for kind, folder in folders.items():
        if folder:
            from ocrprep.modelfolder import open_model

            try:
                open_model(folder, kind)
            except InputError as error:
                raise UsageError(str(error)) from None


def carry_out(job: "Job", inputs: list[str], destination: "Destination", device: str, options: BatchOptions) -> None:
    from ocrprep.batch.runner import run_batch
    from ocrprep.batch.summary import warn
    from ocrprep.batch.tuning import silence_decoders
    from ocrprep.runtime import providers

    silence_decoders()
    if device not in ("auto", "cpu") and not (options.workers.scheduler and device == "cuda"):
        providers(device)  # raises at once for a GPU that is not there
    for path in job.model_paths():
        if not Path(path).exists():
            raise UsageError(f"{path}: no such model folder")
    try:
        went_well = run_batch(job, inputs, destination, options)
    except KeyboardInterrupt:
        warn("interrupted" + ("; the same command will carry on from here" if destination.folder else ""))
        raise typer.Exit(130) from None
    if not went_well:
        raise typer.Exit(1)
