"""A Dask cluster. Tasks and replies cross it as bytes, so its scheduler needs no ocrprep."""

import logging
import pickle
import time
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import Any

from ocrprep.batch.summary import warn
from ocrprep.batch.worker import Reply
from ocrprep.errors import SetupError, UsageError
from ocrprep.version import __version__


class Cluster:
    def __init__(self, address: str, connect_seconds: float, patience: float) -> None:
        """`patience` is how many seconds it may be without workers; 0 is any."""
        try:
            from distributed import Client
        except ImportError:
            raise SetupError('--scheduler needs Dask: pip install ".[cluster]" in the folder of ocrprep') from None
        for name in ("distributed", "distributed.client"):  # they log tracebacks for what is reported here in one line
            logging.getLogger(name).setLevel(logging.CRITICAL)
        try:
            self._client = Client(address, timeout=connect_seconds, set_as_default=False)
        except ValueError as error:
            raise UsageError(f"--scheduler {address}: {error}") from None
        except OSError:
            raise SetupError(f"no Dask scheduler answers at {address}") from None
        self._executor = self._client.get_executor(pure=False)
        self._address, self._patience, self._envoy = address, patience, _envoy(__version__)
        self._empty_since: float | None = None

    def start(self, task: Callable[[], Any], time_limit: float) -> "Future[Reply]":
        reply: Future[Reply] = Future()
        self._executor.submit(self._envoy, pickle.dumps((task, time_limit))).add_done_callback(partial(_unpack, reply))
        return reply

    def watch(self) -> None:
        """Workers may still be in a queue, so their absence is first reported and only later an error."""
        try:
            has_workers = bool(self._client.nthreads())
        except Exception:  # the connection is down, and Dask cancels the tasks unless it comes back
            return
        if has_workers:
            self._empty_since = None
        elif self._empty_since is None:
            self._empty_since = time.monotonic()
            limit = f" up to {self._patience:g} seconds (--time-limit)" if self._patience else ""
            warn(f"the scheduler at {self._address} has no workers: waiting{limit} for one")
        elif 0 < self._patience < time.monotonic() - self._empty_since:
            raise SetupError(f"no worker joined the scheduler at {self._address}: start one with `dask worker`")

    def close(self) -> None:
        self._client.close()


def _envoy(version: str) -> Callable[[bytes], bytes | str]:
    """A nested function travels as code, so it also runs where ocrprep is missing, and can say so."""

    def run(call: bytes) -> bytes | str:
        from importlib import import_module

        from distributed import get_worker

        try:
            found = import_module("ocrprep").__version__  # the worker's own, of any release
        except ImportError:
            return f"the worker at {get_worker().address} lacks ocrprep: install version {version} there"
        if found != version:
            return f"the worker at {get_worker().address} has ocrprep {found}: install version {version} there"
        from ocrprep.batch.pool import run_for_cluster

        return run_for_cluster(call)

    return run


def _unpack(reply: "Future[Reply]", done: "Future[bytes | str]") -> None:
    if done.cancelled():
        reply.cancel()
        return
    try:
        answer = done.result()
        if isinstance(answer, str):
            raise SetupError(answer)
        reply.set_result(pickle.loads(answer))
    except Exception as error:
        reply.set_exception(error)
