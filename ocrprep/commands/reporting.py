"""What `evaluate` and `score` share: one report on standard output, and others in files."""

import sys
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import Annotated, TypeVar

from typer import Exit, Option

from ocrprep.errors import InputError, UsageError

Result = TypeVar("Result")

Fold = Annotated[
    str,
    Option(
        "--fold",
        metavar="NAMES",
        help="Differences that are not errors: none, typography, or a list of ligatures, long-s, old-letters, quotes, "
        "hyphens, spaces and case.",
    ),
]
Format = Annotated[str, Option("--format", metavar="table|csv|json", help="What goes to standard output.")]


def check_outputs(printed: str, paths: list[Path], formats: Collection[str], overwrite: bool) -> None:
    """Refuse a wrong name, or a file of the user's, before the work starts."""
    from ocrprep.batch.records import written_from

    if printed not in formats:
        raise UsageError(f"unknown format {printed!r}: choose {', '.join(formats)}")
    for path in paths:
        if _format_of(path) not in formats or path.is_dir():
            suffixes = " or ".join(f".{name}" for name in formats if name != "table")
            raise UsageError(f"-o {path}: name a file that ends in {suffixes}")
        at_risk = path.is_file() and path.stat().st_size and not overwrite
        if at_risk and path.absolute() not in written_from(path.absolute().parent):
            raise InputError(f"{path} exists, and ocrprep did not write it: --overwrite replaces it")


def deliver(
    result: Result,
    formats: Mapping[str, Callable[[Result], bytes]],
    printed: str,
    paths: list[Path],
    overwrite: bool,
    notes: list[str],
    errors: list[str],
) -> None:
    """Write every report that can be written, and exit with 1 if anything failed."""
    from ocrprep.batch.records import save_output
    from ocrprep.batch.summary import warn

    errors = list(errors)
    for path in paths:
        try:
            save_output(path, formats[_format_of(path)](result), overwrite)
        except (InputError, OSError) as error:
            errors.append(str(error))
    for message in notes + errors:
        warn(message)
    sys.stdout.buffer.write(formats[printed](result))
    sys.stdout.flush()
    if errors:
        raise Exit(1)


def _format_of(path: Path) -> str:
    return path.suffix.lower().removeprefix(".")
