"""ocrprep binarize"""

from typing import Annotated

from typer import Option

from ocrprep.batch import TIME_LIMIT, BatchOptions, Workers
from ocrprep.commands import options
from ocrprep.commands.batching import carry_out, image_destination
from ocrprep.sources.limits import MAX_MEGAPIXELS


def binarize(
    inputs: options.Inputs,
    output: options.ImageOutput = None,
    format: options.ImageFormat = None,
    method: Annotated[
        str, Option("--method", "-m", metavar=options.SPEC, help="The binarizer; see `ocrprep methods`.")
    ] = "neural",
    gray: options.Gray = "luma",
    filters: options.Filters = None,
    post: options.Post = None,
    pages: options.Pages = None,
    device: options.Device = "auto",
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    time_limit: options.TimeLimit = TIME_LIMIT,
    max_megapixels: options.MaxMegapixels = MAX_MEGAPIXELS,
    overwrite: options.Overwrite = False,
    summary: options.Summary = None,
) -> None:
    """Turn pages into black ink on white, at their own size."""
    from ocrprep.batch.image_jobs import BinarizeJob
    from ocrprep.chain import Chain

    destination = image_destination(output, format)
    chain = Chain(gray, tuple(filters or ()), method, tuple(post or ()))
    job = BinarizeJob(destination.suffixes, not destination.is_folder, device, chain)
    batch = BatchOptions(Workers(jobs, scheduler, time_limit), pages, max_megapixels, overwrite, summary)
    carry_out(job, inputs, destination, device, batch)
