"""Where tasks run: in this process, in workers on this machine, or in the same workers on a Dask cluster."""

import math
import pickle
import queue
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple

from ocrprep.batch import Workers
from ocrprep.batch.worker import Reply, Worker, attempt, can_fork, past_limit
from ocrprep.errors import InputError, SetupError, UsageError
from ocrprep.runtime.threads import core_count, thread_count

Task = Callable[[], Any]
_CONNECT_SECONDS = 10
_WATCH_SECONDS = 1
_CLUSTER_WINDOW = 2048  # tasks handed to the scheduler at a time
_LONGEST_ALARM_SECONDS = 1e8  # a longer deadline counts as none, since the system's timer may refuse it


class Finished(NamedTuple):
    key: Any
    value: Any
    error: str | None


class Pool:
    """Takes picklable tasks and gives their results back as they finish."""

    def __init__(
        self,
        start: Callable[[Task, float], "Future[Reply]"],
        window: int,
        time_limit: float,
        watch: Callable[[], None] = lambda: None,  # called now and then while nothing finishes
    ) -> None:
        self._watch = watch
        self._start, self._window, self._time_limit = start, window, time_limit or math.inf
        self._finished: queue.SimpleQueue[tuple[Any, Future[Reply]]] = queue.SimpleQueue()
        self.running = 0

    @property
    def has_room(self) -> bool:
        return self.running < self._window

    def submit(self, key: Any, task: Task, pages: int = 1) -> None:
        self.running += 1
        self._start(task, self._time_limit * pages).add_done_callback(lambda done: self._finished.put((key, done)))

    def next_finished(self) -> Finished:
        """Wait for a task. A wrong call or a missing program would fail every other too, so those are raised."""
        while True:
            try:
                key, future = self._finished.get(timeout=_WATCH_SECONDS)
                break
            except queue.Empty:
                self._watch()
        self.running -= 1
        if future.cancelled():
            raise SetupError("the connection to the scheduler was lost: run the same command again to carry on")
        lost = future.exception()
        if isinstance(lost, SetupError):
            raise lost
        if isinstance(lost, OSError):
            raise SetupError(f"cannot reach or start a worker: {lost}")
        value, error = Reply(error=InputError(f"the worker was lost: {lost}")) if lost else future.result()
        if isinstance(error, UsageError | SetupError):
            raise error
        return Finished(key, value, None if error is None else str(error))


@contextmanager
def open_pool(workers: Workers, task_count: int | None) -> Iterator[Pool]:
    """A pool for `task_count` tasks, or for an unknown number. A lone task runs right here, on all cores."""
    if workers.scheduler:
        from ocrprep.batch.cluster import Cluster

        with closing(Cluster(workers.scheduler, _CONNECT_SECONDS, workers.time_limit)) as cluster:
            yield Pool(cluster.start, _CLUSTER_WINDOW, workers.time_limit, cluster.watch)
    elif task_count is not None and task_count <= 1:
        yield Pool(_run_here, 1, workers.time_limit)
    else:
        count = min(workers.jobs or core_count(), task_count or 1 << 16)
        crew = _Crew(threads=max(1, thread_count() // count))
        with ThreadPoolExecutor(count) as executor:
            try:
                crew.fork(count)
                yield Pool(lambda *call: executor.submit(crew.run, *call), 2 * count, workers.time_limit)
            finally:
                executor.shutdown(wait=False, cancel_futures=True)
                crew.kill()
                executor.shutdown()
                crew.close()


@dataclass
class _Crew:
    """Workers that are started on demand and replaced when they die."""

    threads: int

    def __post_init__(self) -> None:
        self._idle: queue.LifoQueue[Worker] = queue.LifoQueue()
        self._all: set[Worker] = set()
        self._dismissed = False

    def fork(self, count: int) -> None:
        for _ in range(count if can_fork() else 0):
            worker = Worker(self.threads, fork=True)
            self._all.add(worker)
            self._idle.put(worker)

    def run(self, task: Task, time_limit: float) -> Reply:
        try:
            worker = self._idle.get_nowait()
        except queue.Empty:
            worker = Worker(self.threads)
            self._all.add(worker)
        if self._dismissed:
            worker.kill()
        try:
            return worker.call(task, time_limit)
        finally:
            if worker.alive:
                self._idle.put(worker)
            else:
                self._all.discard(worker)

    def kill(self) -> None:
        self._dismissed = True
        for worker in list(self._all):
            worker.kill()

    def close(self) -> None:
        for worker in self._all:
            worker.close()


_cluster_crew = _Crew(threads=1)  # one worker for each thread of a Dask worker; they end when it does


def run_for_cluster(call: bytes) -> bytes:
    return pickle.dumps(_cluster_crew.run(*pickle.loads(call)))


class _Expired(BaseException):
    """Not an Exception, so that nothing on the way mistakes it for the page's own error."""


def _run_here(task: Task, time_limit: float) -> "Future[Reply]":
    future: Future[Reply] = Future()
    try:
        with _deadline(time_limit):
            reply = attempt(task)
    except _Expired:
        reply = Reply(error=past_limit(time_limit))
    future.set_result(reply)
    return future


@contextmanager
def _deadline(seconds: float) -> Iterator[None]:
    """Raise _Expired in time, where the main thread's alarm exists and nobody else has set it."""

    def expire(*_: object) -> None:
        raise _Expired

    usable = hasattr(signal, "setitimer") and threading.current_thread() is threading.main_thread()
    if not usable or seconds > _LONGEST_ALARM_SECONDS or signal.getitimer(signal.ITIMER_REAL)[0]:
        yield
        return
    previous = signal.signal(signal.SIGALRM, expire)
    try:
        signal.setitimer(signal.ITIMER_REAL, seconds)
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)
