"""ocrprep prep"""

from typing import Annotated

from typer import Option

from ocrprep.batch import BatchOptions
from ocrprep.commands import options
from ocrprep.commands.batching import carry_out, image_destination, with_batch_options


@with_batch_options()
def prep(
    inputs: options.Inputs,
    output: options.ImageOutput = None,
    format: options.ImageFormat = None,
    bitonal: Annotated[bool, Option("--bitonal", help="Black and white in place of grey.")] = False,
    split: Annotated[bool, Option("--split", help="Cut a two-page spread into its pages.")] = False,
    device: options.Device = "auto",
    *,
    batch: BatchOptions,
) -> None:
    """Make upright, cropped, clean images for any OCR engine."""
    from ocrprep.batch.image_jobs import PrepJob

    destination = image_destination(output, format)
    job = PrepJob(destination.suffixes, not destination.is_folder, device, bitonal, split)
    carry_out(job, inputs, destination, device, batch)
