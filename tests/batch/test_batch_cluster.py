"""A Dask cluster on this machine whose scheduler cannot import ocrprep, and whose workers may be unfit."""

import os
import subprocess
import sys
from contextlib import contextmanager
from functools import partial

import pytest

from ocrprep import SetupError, __version__
from ocrprep.batch import Workers
from ocrprep.batch.parallel import map_in_workers

pytest.importorskip("distributed")
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
MISSING = "raise ModuleNotFoundError('ocrprep')"


@contextmanager
def dask(folder, stand_in, *arguments):
    """A Dask process, in which the code `stand_in` takes the place of ocrprep. Gives its address."""
    environment = dict(os.environ)
    if stand_in:
        (folder / "ocrprep.py").write_text(stand_in)
        environment["PYTHONPATH"] = str(folder)
    command = [sys.executable, "-m", "dask", *arguments, *LOOPBACK]
    with subprocess.Popen(command, env=environment, cwd=folder, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield next(line.split()[-1] for line in process.stderr if " at: " in line and "tcp://" in line)
        finally:
            process.kill()


@pytest.fixture(scope="module")
def scheduler(tmp_path_factory):
    with dask(tmp_path_factory.mktemp("scheduler"), MISSING, "scheduler", "--port", "0") as address:
        yield address


@pytest.fixture
def worker(scheduler, tmp_path):
    return lambda stand_in: dask(tmp_path, stand_in, "worker", scheduler, "--nthreads", "1", "--no-nanny")


def squares(scheduler, time_limit=60):
    outcomes = map_in_workers(partial(pow, exp=2), [2, 3], Workers(scheduler=scheduler, time_limit=time_limit))
    return [outcome.value for outcome in outcomes]


@pytest.mark.slow
def test_a_cluster_without_workers_is_reported_and_then_given_up(scheduler, capsys):
    with pytest.raises(SetupError, match="no worker joined"):
        squares(scheduler, time_limit=0.5)
    assert "has no workers: waiting up to 0.5 seconds" in capsys.readouterr().err


@pytest.mark.slow
def test_the_scheduler_needs_no_ocrprep(scheduler, worker):
    with worker(None):
        assert squares(scheduler) == [4, 9]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("stand_in", "fault"), [(MISSING, "lacks ocrprep"), ("__version__ = '0.1'", "has ocrprep 0.1")]
)
def test_an_unfit_worker_is_named(scheduler, worker, stand_in, fault):
    with worker(stand_in) as address, pytest.raises(SetupError, match=f"{address} {fault}: .* {__version__}"):
        squares(scheduler)
