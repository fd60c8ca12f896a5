"""Whole batches in real processes, killed along the way."""

import os
import random
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import pytest
from batch_jobs import read_all
from samples import COMMAND, bitmap, ocrprep, pages_file, picture, tree

from ocrprep import SetupError
from ocrprep.batch import Workers

PAGES = 24
PATHS = [str(Path(__file__).parents[1]), *os.environ.get("PYTHONPATH", "").split(os.pathsep)]
ENVIRONMENT = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, PATHS)), "OPENBLAS_NUM_THREADS": "1"}


@pytest.fixture(scope="module")
def collection(tmp_path_factory):
    """A folder with `in`, and in `whole` what an unbroken run makes of it."""
    folder = tmp_path_factory.mktemp("collection")
    (folder / "in").mkdir()
    for number in range(PAGES // 2):
        picture(f"page {number}").save(folder / "in" / f"{number}.png")
    (folder / "in" / "book.pdf").write_bytes(pages_file([bitmap(f"leaf {n}") for n in range(PAGES // 2)], "PDF"))
    assert start(folder, "whole", folder).wait() == 0
    return folder


def start(folder, output, log, *scheduler):
    command = [sys.executable, "-c", "from batch_jobs import main; main()", "in", output, log, *scheduler]
    process = subprocess.Popen(command, cwd=folder, env=ENVIRONMENT, stdout=subprocess.PIPE)
    with process.stdout:
        process.stdout.readline()
    return process


def calls(log):
    return (log / "calls").read_text().splitlines() if (log / "calls").exists() else []


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


@pytest.mark.slow
def test_a_batch_killed_at_random_moments_ends_with_the_same_bytes(collection, tmp_path):
    rng, whole, kills = random.Random(8), tree(collection / "whole"), 0
    while kills < 6:
        process, enough = start(collection, "broken", tmp_path), len(calls(tmp_path)) + rng.randint(3, 7)
        wait_until(lambda: len(calls(tmp_path)) >= enough or process.poll() is not None)  # noqa: B023
        time.sleep(rng.uniform(0, 0.08))
        process.send_signal(signal.SIGKILL)
        if process.wait() == 0:
            break
        kills += 1
        assert tree(collection / "broken").items() <= whole.items()  # whatever is there is whole
    assert kills >= 2
    assert start(collection, "broken", tmp_path).wait() == 0
    assert tree(collection / "broken", hidden=True) == tree(collection / "whole", hidden=True)
    assert len(calls(tmp_path)) <= PAGES + 4 * kills  # only pages under way were done again


@pytest.mark.slow
def test_a_crash_or_a_hang_costs_one_page_of_a_book(collection, tmp_path, capsys):
    (tmp_path / "book.pdf-2.order").write_text("crash")
    (tmp_path / "book.pdf-3.order").write_text("hang")
    book = collection / "in" / "book.pdf"
    assert not read_all([book], tmp_path / "out", tmp_path, pages="1-4", workers=Workers(jobs=2, time_limit=5))
    assert [text[:6] for text in (tmp_path / "out/book.txt").read_text().split("\f")] == ["book 1", "", "", "book 4"]
    crash, hang, closing = capsys.readouterr().err.splitlines()
    assert "book.pdf: page 2: the worker was killed" in crash
    assert "book.pdf: page 3: stopped after 5 seconds" in hang
    assert "2 done, 2 failed" in closing


@pytest.mark.slow
def test_ctrl_c_stops_cleanly_and_any_number_of_workers_gives_the_same_bytes(collection):
    arguments = ["binarize", "in", "--method", "otsu", "-o"]
    process = subprocess.Popen(
        [*COMMAND, *arguments, "two", "--jobs", "2"],
        cwd=collection,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job would ignore it
    )
    wait_until(lambda: (collection / "two").exists())
    process.send_signal(signal.SIGINT)
    assert process.communicate()[1] == b"ocrprep: interrupted; the same command will carry on from here\n"
    assert process.returncode == 130
    assert ocrprep(*arguments, "two", "--jobs", "2", cwd=collection).returncode == 0
    assert ocrprep(*arguments, "one", "--jobs", "1", cwd=collection).returncode == 0
    assert tree(collection / "one", hidden=True) == tree(collection / "two", hidden=True)
    assert len(tree(collection / "one")) == PAGES + 1


@pytest.mark.slow
def test_a_dask_cluster_that_loses_a_worker_gives_the_same_bytes(collection, tmp_path):
    distributed = pytest.importorskip("distributed")
    with ExitStack() as stack:
        loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "scheduler_kwargs": {"dashboard": False}}
        cluster = stack.enter_context(distributed.LocalCluster(n_workers=0, processes=True, **loopback))
        command = [sys.executable, "-m", "dask", "worker", cluster.scheduler_address, "--host", "127.0.0.1"]
        command += ["--nthreads", "1", "--no-nanny", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        workers = [subprocess.Popen(command, env=ENVIRONMENT, cwd=tmp_path, stderr=subprocess.DEVNULL) for _ in "ab"]
        for worker in workers:
            stack.callback(worker.wait)
            stack.callback(worker.kill)
        wait_until(lambda: len(cluster.scheduler.workers) == 2)
        process = start(collection, "cluster", tmp_path, cluster.scheduler_address)
        stack.callback(process.kill)
        wait_until(lambda: len(calls(tmp_path)) >= 4)
        workers[0].kill()
        assert len(set(calls(tmp_path))) < PAGES
        assert process.wait(120) == 0
    assert tree(collection / "cluster", hidden=True) == tree(collection / "whole", hidden=True)


def test_a_scheduler_that_does_not_answer_is_a_clear_error(collection, tmp_path, monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr("ocrprep.batch.pool._CONNECT_SECONDS", 0.2)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        workers = Workers(scheduler=f"tcp://127.0.0.1:{silent.getsockname()[1]}")
        with pytest.raises(SetupError, match="no Dask scheduler answers"):
            read_all([collection / "in"], tmp_path / "out", tmp_path, workers=workers)
