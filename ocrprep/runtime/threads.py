"""How many cores this process, and each call in it, may use."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_limit: int | None = None
_call_limit: ContextVar[int | None] = ContextVar("threads", default=None)


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def thread_count() -> int:
    allowed = _limit or core_count()
    return min(allowed, _call_limit.get() or allowed)


@contextmanager
def threads_at_most(count: int | None) -> Iterator[None]:
    """Cap the threads of the calls inside, and of the tasks that they hand to helpers, and of nothing else."""
    token = _call_limit.set(count or _call_limit.get())
    try:
        yield
    finally:
        _call_limit.reset(token)


def limit_threads(count: int) -> None:
    """Cap this process's threads. Call it before the first page."""
    import cv2

    global _limit
    _limit = count
    cv2.setNumThreads(count)
