"""ocrprep's workers beside Pebble's and loky's: what each costs, and what it loses when things go wrong. Linux only.

pip install pebble loky psutil
python benchmarks/pools.py

Each figure comes from a process of its own, with two workers.
"""

import multiprocessing
import os
import resource
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

from ocrprep.batch.tuning import tune_process

Task = Callable[[], Any]
JOBS, TIME_LIMIT, REPEATS = 2, 60, 4


def ours(tasks: Sequence[Task], time_limit: float = TIME_LIMIT) -> int:
    """Like the others, it gives the number of tasks that failed."""
    from operator import call

    from ocrprep.batch import Workers
    from ocrprep.batch.parallel import map_in_workers

    return sum(bool(each.error) for each in map_in_workers(call, tasks, Workers(JOBS, None, time_limit), None))


def pebble(start: str, tasks: Sequence[Task], time_limit: float = TIME_LIMIT) -> int:
    from pebble import ProcessPool

    with ProcessPool(JOBS, context=multiprocessing.get_context(start)) as pool:
        futures = [pool.schedule(task, timeout=time_limit) for task in tasks]
        return sum(bool(future.exception()) for future in futures)


def loky(tasks: Sequence[Task], time_limit: float = TIME_LIMIT) -> int:
    """It has no time limit: all that a caller can do is to stop waiting and kill every worker."""
    from concurrent.futures import wait

    from loky import ProcessPoolExecutor

    pool = ProcessPoolExecutor(JOBS)
    done, unfinished = wait([pool.submit(task) for task in tasks], time_limit)
    pool.shutdown(kill_workers=bool(unfinished))
    return len(unfinished) + sum(bool(future.exception()) for future in done)


POOLS: dict[str, Callable[..., int]] = {
    "ocrprep": ours,
    "Pebble, fork": partial(pebble, "fork"),
    "Pebble, spawn": partial(pebble, "spawn"),
    "loky": loky,
}


def read_word() -> str:
    import ocrprep
    from ocrprep.synthesis import plain_page

    return ocrprep.read(plain_page("harbour")).text


def crash() -> None:
    os.kill(os.getpid(), signal.SIGKILL)


def hang(folder: str, in_program: bool) -> None:
    """Leave the id of the process that hangs: the worker, or a program that it runs, as it would Tesseract."""
    process = subprocess.Popen(["sleep", "30"]).pid if in_program else os.getpid()
    Path(folder, str(process)).touch()
    time.sleep(30)


def trial(pool: Callable[..., int], name: str, folder: str) -> int:
    if name == "words":
        for module in ("ocrprep.pipeline.stages", "ocrprep.synthesis", "onnxruntime"):
            import_module(module)  # as a batch does before it starts its workers
        return pool([read_word] * 4)
    if name == "crash":
        return pool([crash, *[partial(time.sleep, 0.05)] * 19])
    if name == "hang":
        return pool([partial(hang, folder, True)] * 2, 2)
    return pool([partial(hang, folder, False)] * 2, 2)


def measured(pool: str, name: str) -> tuple[int, float, int]:
    """Failed tasks, CPU seconds, and the processes that outlive the trial."""
    import psutil

    with tempfile.TemporaryDirectory() as folder:
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        command = [sys.executable, __file__, pool, name, folder]
        process = subprocess.Popen(command, stderr=subprocess.DEVNULL, start_new_session=True)
        if name == "kill":
            while len(list(Path(folder).iterdir())) < JOBS and process.poll() is None:
                time.sleep(0.01)
            process.kill()
            time.sleep(14)  # the time limit, and ten seconds' grace
        failed = process.wait()
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        left = 0
        for path in Path(folder).iterdir():
            with suppress(psutil.NoSuchProcess):
                stray = psutil.Process(int(path.name))
                left += stray.status() != psutil.STATUS_ZOMBIE
                stray.kill()
    return failed, sum(after[:2]) - sum(before[:2]), left


def main() -> None:
    words: dict[str, list[tuple[int, float, int]]] = {pool: [] for pool in POOLS}
    for _ in range(REPEATS):  # in turns, so that a busy moment hits all alike
        for pool in POOLS:
            words[pool].append(measured(pool, "words"))
    print("| Pool | CPU s for four words | Lost to one crash, of 20 | Programs left by two time-outs | Workers left |")
    for pool, runs in words.items():
        failed, cpu, _ = zip(*runs, strict=True)
        if any(failed):
            raise SystemExit(f"{pool} could not read the words")
        faults = measured(pool, "crash")[0], measured(pool, "hang")[2], measured(pool, "kill")[2]
        print(f"| {pool} | {min(cpu):.2f} |", " | ".join(map(str, faults)), "|", flush=True)


if __name__ == "__main__":
    if len(sys.argv) == 1:
        main()
    else:
        tune_process()
        import pools  # under this name, workers that start afresh can find the tasks

        sys.exit(pools.trial(pools.POOLS[sys.argv[1]], *sys.argv[2:]))
