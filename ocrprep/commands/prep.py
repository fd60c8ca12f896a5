"""ocrprep prep"""

from typing import Annotated

from typer import Option

from ocrprep.batch import TIME_LIMIT, BatchOptions, Workers
from ocrprep.commands import options
from ocrprep.commands.batching import carry_out, image_destination
from ocrprep.sources.limits import MAX_MEGAPIXELS


def prep(
    inputs: options.Inputs,
    output: options.ImageOutput = None,
    format: options.ImageFormat = None,
    bitonal: Annotated[bool, Option("--bitonal", help="Black and white in place of grey.")] = False,
    split: Annotated[bool, Option("--split", help="Cut a two-page spread into its pages.")] = False,
    pages: options.Pages = None,
    device: options.Device = "auto",
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    time_limit: options.TimeLimit = TIME_LIMIT,
    max_megapixels: options.MaxMegapixels = MAX_MEGAPIXELS,
    overwrite: options.Overwrite = False,
    summary: options.Summary = None,
) -> None:
    """Make upright, cropped, clean images for any OCR engine."""
    from ocrprep.batch.image_jobs import PrepJob

    destination = image_destination(output, format)
    job = PrepJob(destination.suffixes, not destination.is_folder, device, bitonal, split)
    batch = BatchOptions(Workers(jobs, scheduler, time_limit), pages, max_megapixels, overwrite, summary)
    carry_out(job, inputs, destination, device, batch)
