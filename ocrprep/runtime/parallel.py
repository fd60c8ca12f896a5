"""Spread work on one image over this process's threads. Results never depend on how many there are."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from functools import cache
from itertools import pairwise
from typing import TypeVar

from ocrprep.arrays import Array
from ocrprep.runtime.threads import thread_count

Item = TypeVar("Item")
Result = TypeVar("Result")
PIXELS_A_THREAD = 120_000  # with fewer, waking a thread costs more than it saves


@cache
def _pool(process: int, helpers: int) -> ThreadPoolExecutor:
    """Keyed by process, because a forked child has none of its parent's threads."""
    return ThreadPoolExecutor(helpers, thread_name_prefix="ocrprep")


def map_in_threads(task: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """The caller takes every item that no helper has started, so nested calls and a busy pool cannot block it."""
    helpers = thread_count() - 1 if len(items) > 1 else 0
    if not helpers:
        return [task(item) for item in items]
    pool = _pool(os.getpid(), helpers)
    futures = [pool.submit(copy_context().run, task, item) for item in items[:-1]]
    own = {len(futures): task(items[-1])}
    for place in reversed(range(len(futures))):
        if futures[place].cancel():
            own[place] = task(items[place])
    return [own[place] if place in own else futures[place].result() for place in range(len(items))]


def in_background(task: Callable[[], Result]) -> Callable[[], Result]:
    """Start a task on a helper, if there is one. Call what is returned, once, for its result."""
    if thread_count() == 1:
        return task
    future = _pool(os.getpid(), thread_count() - 1).submit(copy_context().run, task)
    return lambda: task() if future.cancel() else future.result()


def _spans(length: int, count: int) -> list[tuple[int, int]]:
    return list(pairwise(length * part // count for part in range(count + 1)))


def in_strips(task: Callable[[int, int], Result], image: Array, least: int = PIXELS_A_THREAD) -> list[Result]:
    """Call task(top, bottom) on one strip of rows for each thread."""
    count = max(1, min(thread_count(), image.size // least, len(image)))
    return map_in_threads(lambda span: task(*span), _spans(len(image), count))
