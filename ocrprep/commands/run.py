"""ocrprep run"""

from pathlib import Path
from typing import Annotated

from typer import Option

from ocrprep.batch import TIME_LIMIT, BatchOptions, Workers
from ocrprep.commands import options
from ocrprep.commands.batching import carry_out, check_models, format_names
from ocrprep.sources.limits import MAX_MEGAPIXELS


def run(
    inputs: options.Inputs,
    output: Annotated[
        str | None,
        Option("--output", "-o", metavar="PATH", help="A folder, or one file whose suffix names the format."),
    ] = None,
    formats: Annotated[
        list[str] | None,
        Option(
            "--format",
            "-f",
            metavar="NAME",
            help="txt, json, tsv, hocr, alto, page, pdf or html. Repeatable.  [default: txt]",
        ),
    ] = None,
    reflow: Annotated[
        bool, Option("--reflow", help="Join lines into paragraphs and mend hyphens (txt, html).")
    ] = False,
    diplomatic: Annotated[bool, Option("--diplomatic", help="Keep long s as printed.")] = False,
    force_ocr: Annotated[bool, Option("--force-ocr", help="Read a PDF's own text from its pixels too.")] = False,
    drop_signatures: Annotated[
        bool, Option("--drop-signatures", help="Make a searchable copy of a signed PDF, without its signatures.")
    ] = False,
    model: Annotated[
        Path | None, Option("--model", metavar="FOLDER", help="A recogniser from `ocrprep train`.")
    ] = None,
    line_model: Annotated[Path | None, Option("--line-model", metavar="FOLDER", help="A trained line finder.")] = None,
    gray: options.Gray = "luma",
    filters: options.Filters = None,
    binarizer: Annotated[
        str | None,
        Option("--binarizer", metavar=options.SPEC, help="Find and read lines on this method's output only."),
    ] = None,
    post: options.Post = None,
    segmenter: Annotated[
        str, Option("--segmenter", metavar="neural|boxes|xml", help="How lines are found; xml reads PAGE or ALTO.")
    ] = "neural",
    engine: Annotated[str, Option("--engine", metavar="cnn|tesseract", help="What reads the lines.")] = "cnn",
    lang: Annotated[str, Option("--lang", metavar="CODE", help="Tesseract's language, as in deu or eng+fra.")] = "eng",
    debug: Annotated[Path | None, Option("--debug", metavar="FOLDER", help="Save each stage's image here.")] = None,
    pages: options.Pages = None,
    device: options.Device = "auto",
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    time_limit: options.TimeLimit = TIME_LIMIT,
    max_megapixels: options.MaxMegapixels = MAX_MEGAPIXELS,
    overwrite: options.Overwrite = False,
    summary: options.Summary = None,
) -> None:
    """Read the text of images and PDFs."""
    from ocrprep.batch.destination import destination_for
    from ocrprep.batch.text_job import TextJob
    from ocrprep.formats import SUFFIXES
    from ocrprep.settings import Settings

    destination = destination_for(output, format_names(formats), SUFFIXES)
    settings = Settings(
        gray=gray,
        filters=tuple(filters or ()),
        binarizer=binarizer,
        post=tuple(post or ()),
        segmenter=segmenter,
        engine=engine,
        lang=lang,
        model=str(model.absolute()) if model else None,
        line_model=str(line_model.absolute()) if line_model else None,
        diplomatic=diplomatic,
        device=device,
        force_ocr=force_ocr,
    )
    settings.chain()  # checks the methods' names and values
    check_models(recogniser=model, lines=line_model)
    job = TextJob(destination.suffixes, settings, reflow, debug.absolute() if debug else None, drop_signatures)
    batch = BatchOptions(Workers(jobs, scheduler, time_limit), pages, max_megapixels, overwrite, summary)
    carry_out(job, inputs, destination, device, batch)
