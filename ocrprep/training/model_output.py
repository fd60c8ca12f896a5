"""Putting a new model in its place without harm to what is there."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from ocrprep.errors import UsageError
from ocrprep.runtime.model_folder import DESCRIPTION, is_model


def check_replaceable(output: Path) -> None:
    """Only an empty folder or a model of ours may give way to a new model."""
    if output.exists() and not is_model(output) and (output.is_file() or any(output.iterdir())):
        raise UsageError(f"{output}: exists and is not an ocrprep model; name a new folder")


@contextmanager
def drafted(output: Path, say: Callable[[str], None]) -> Iterator[Path]:
    """A folder to fill, which then takes the output's name. An earlier model is moved aside."""
    draft = output.with_name(f".{output.name}.draft")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(parents=True)
    yield draft
    check_replaceable(output)
    if (output / DESCRIPTION).exists():
        names = (output.with_name(f"{output.name}.previous-{number}") for number in count(1))
        say(f"The earlier model is now {output.rename(next(name for name in names if not name.exists()))}.")
    elif output.exists():
        output.rmdir()
    draft.rename(output)
