"""A map over worker processes in which a failure costs only its own item."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Generic, TypeVar

from ocrprep.batch import Workers
from ocrprep.batch.pool import Finished, open_pool
from ocrprep.batch.progress import progress

Item = TypeVar("Item")
Value = TypeVar("Value")


@dataclass(frozen=True)
class Outcome(Generic[Item, Value]):
    item: Item
    value: Value | None  # None if it failed
    error: str | None  # one line: what it raised, a crash, or the time limit


def map_in_workers(
    function: Callable[[Item], Value], items: Sequence[Item], workers: Workers | None = None, unit: str | None = "pages"
) -> Iterator[Outcome[Item, Value]]:
    """Apply `function` to each item, and give the outcomes in the items' order.

    The function, items and values must pickle. UsageError and SetupError end the whole map. `unit` labels the
    progress bar, and None hides it.
    """
    waiting: dict[int, Finished] = {}
    submitted = 0
    with open_pool(workers or Workers(), len(items)) as pool, progress(len(items), unit or "", bool(unit)) as bar:
        for index, item in enumerate(items):
            while index not in waiting:
                while pool.has_room and submitted < len(items):
                    pool.submit(submitted, partial(function, items[submitted]))
                    submitted += 1
                result = pool.next_finished()
                waiting[result.key] = result
                bar.advance(1)
            _, value, error = waiting.pop(index)
            yield Outcome(item, value, error)
