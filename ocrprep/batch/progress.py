"""A progress bar with the time left, on standard error, shown only on a terminal."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager


class Bar:
    def __init__(self, total: float, unit: str, update: Callable[..., None] = lambda **_: None) -> None:
        self._total, self._unit, self._update = total, unit, update
        self._count = 0

    def advance(self, work: float) -> None:
        self._count += 1
        self._update(advance=work, description=f"{self._unit} done: {self._count}")

    def skip(self, work: float) -> None:
        """Take out work that an earlier run did, which says nothing about the speed."""
        self._total -= work
        self._update(total=self._total)


@contextmanager
def progress(total: float, unit: str, shown: bool = True) -> Iterator[Bar]:
    """Enter it after the pool, whose workers start fastest while this process has no other thread."""
    if not (shown and sys.stderr.isatty()):
        yield Bar(total, unit)
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeRemainingColumn

    columns = BarColumn(), TaskProgressColumn(), "{task.description}, time left:", TimeRemainingColumn()
    console = Console(stderr=True, soft_wrap=True)
    with Progress(*columns, console=console, transient=True, redirect_stdout=False, speed_estimate_period=600) as bar:
        task = bar.add_task(f"{unit} done: 0", total=total)
        yield Bar(total, unit, lambda **changes: bar.update(task, **changes))
