"""A child process that runs one task at a time, so that a crash or a hang costs only that task."""

import contextlib
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from typing import IO, Any, NamedTuple

from ocrprep.batch.tuning import silence_decoders, tune_process
from ocrprep.errors import InputError, OcrprepError

_THREAD_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "OMP_THREAD_LIMIT")
_START = "import sys; from ocrprep.batch.worker import serve_stdio; serve_stdio(int(sys.argv[1]))"


class Reply(NamedTuple):
    value: Any = None
    error: OcrprepError | None = None


def attempt(task: Callable[[], Any]) -> Reply:
    """Run a task here. Whatever it raises comes back as an error of one line."""
    try:
        return Reply(task())
    except OcrprepError as error:
        return Reply(error=error)
    except MemoryError:
        return Reply(error=InputError("out of memory: try fewer --jobs"))
    except Exception as error:
        if os.environ.get("OCRPREP_TRACEBACK"):
            sys.excepthook(type(error), error, error.__traceback__)
        detail = " ".join(f"{type(error).__name__}: {error}".split())
        return Reply(error=InputError(f"internal error, {detail} (OCRPREP_TRACEBACK=1 shows where)"))


def past_limit(seconds: float) -> InputError:
    return InputError(f"stopped after {seconds:g} seconds: raise the limit with --time-limit")


def can_fork() -> bool:
    """Forking is nearly free, but safe only while this process has a single thread."""
    try:
        return len(os.listdir("/proc/self/task")) == 1  # noqa: PTH208
    except OSError:
        return False


class Worker:
    def __init__(self, threads: int, fork: bool = False) -> None:
        self.alive = True
        self._process: subprocess.Popen[bytes] | None = None
        self._lock = threading.Lock()
        task_out, task_in = os.pipe()
        reply_out, reply_in = os.pipe()
        if fork:
            self.pid = os.fork()
            if not self.pid:
                _serve_forked(task_out, reply_in, threads)
            with contextlib.suppress(OSError):
                os.setpgid(self.pid, self.pid)
        else:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-c", _START, str(threads)],
                stdin=task_out,
                stdout=reply_in,
                env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
                process_group=0 if os.name == "posix" else None,
            )
            self.pid = self._process.pid
        os.close(task_out)
        os.close(reply_in)
        self._tasks, self._replies = os.fdopen(task_in, "wb"), os.fdopen(reply_out, "rb")

    def call(self, task: Callable[[], Any], time_limit: float) -> Reply:
        message = pickle.dumps((time_limit, pickle.dumps(task)))
        expired = threading.Event()

        def expire() -> None:
            expired.set()
            self.kill()

        timer = threading.Timer(min(time_limit, threading.TIMEOUT_MAX), expire)
        timer.daemon = True
        timer.start()
        try:
            self._tasks.write(message)
            self._tasks.flush()
            reply: Reply = pickle.load(self._replies)
        except (EOFError, OSError, pickle.UnpicklingError):
            status = self.close()
            return Reply(error=past_limit(time_limit) if expired.is_set() else _crash(status))
        finally:
            timer.cancel()
            timer.join()
        if expired.is_set():  # the answer and the timer crossed
            self.close()
        return reply

    def kill(self) -> None:
        """End the worker and any program that it started. It holds nothing that needs saving."""
        with self._lock, contextlib.suppress(OSError):
            if self.alive and os.name == "posix":
                os.killpg(self.pid, signal.SIGKILL)
            elif self.alive and self._process:
                self._process.kill()

    def close(self) -> int:
        """Kill the worker and return its exit status."""
        self.kill()
        with self._lock:
            if not self.alive:
                return 0
            self.alive = False
        for pipe in (self._tasks, self._replies):
            with contextlib.suppress(OSError):
                pipe.close()
        return self._process.wait() if self._process else os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])


def _crash(status: int) -> InputError:
    if status == -9:
        return InputError("the worker was killed, perhaps for lack of memory: try fewer --jobs")
    return InputError(f"the worker crashed ({signal.strsignal(-status) if status < 0 else f'exit status {status}'})")


def serve_stdio(threads: int) -> None:
    tune_process()
    _serve(os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb"), threads)


def _serve_forked(tasks: int, replies: int, threads: int) -> None:
    try:
        os.setpgid(0, 0)  # Ctrl-C goes to the parent alone
        # Holding the parent's ends of any worker's pipes would hide the parent's death from that worker.
        for name in os.listdir("/proc/self/fd"):  # noqa: PTH208
            with contextlib.suppress(OSError):
                if int(name) not in (0, 1, 2, tasks, replies) and os.readlink(f"/proc/self/fd/{name}")[:5] == "pipe:":  # noqa: PTH115
                    os.close(int(name))
        _serve(os.fdopen(tasks, "rb"), os.fdopen(replies, "wb"), threads)
    finally:
        os._exit(1)


def _serve(tasks: IO[bytes], replies: IO[bytes], threads: int) -> None:
    os.dup2(2, 1)  # nothing that a library prints may mix with results
    os.environ.update(dict.fromkeys(_THREAD_VARIABLES, "1") | {"NUMBA_NUM_THREADS": str(threads)})
    from ocrprep.runtime.threads import limit_threads

    limit_threads(threads)
    silence_decoders()
    with contextlib.suppress(EOFError, BrokenPipeError, pickle.UnpicklingError):
        while True:
            time_limit, task = pickle.load(tasks)
            _alarm(min(time_limit + 10, 1e8))  # ends a hung worker whose parent is gone
            reply = attempt(lambda: pickle.dumps(Reply(pickle.loads(task)())))  # noqa: B023
            _alarm(0)
            replies.write(reply.value or pickle.dumps(reply))
            replies.flush()
            del task, reply
    os._exit(0)


def _alarm(seconds: float) -> None:
    if hasattr(signal, "alarm"):
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.alarm(int(seconds))
