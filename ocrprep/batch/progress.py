"""A progress bar on standard error, shown only on a terminal."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

Advance = Callable[[float, str], None]  # the work just done, and the text beside the bar


@contextmanager
def progress(total: float, shown: bool = True) -> Iterator[Advance]:
    """Enter it after the pool, whose workers start fastest while this process has no other thread."""
    if not (shown and sys.stderr.isatty()):
        yield lambda amount, text: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

    columns = BarColumn(), TaskProgressColumn(), "{task.description},", TimeRemainingColumn(), TextColumn("left")
    with Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=False, speed_estimate_period=600
    ) as bar:
        task = bar.add_task("starting", total=total)
        yield lambda amount, text: bar.update(task, advance=amount, description=text)
