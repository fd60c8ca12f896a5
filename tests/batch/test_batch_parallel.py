import os
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest
from batch_jobs import obey

from ocrprep import SetupError, UsageError
from ocrprep.batch import Workers
from ocrprep.batch.parallel import map_in_workers
from ocrprep.batch.pool import open_pool
from ocrprep.runtime.threads import core_count


def test_each_failure_costs_only_its_own_item(capfd):
    orders = ["a", "crash", "b", "refuse", "bug", "print", "c"]
    outcomes = list(map_in_workers(obey, orders, Workers(jobs=2, time_limit=0)))
    assert [outcome.item for outcome in outcomes] == orders
    assert [outcome.value for outcome in outcomes] == ["a", None, "b", None, None, "print", "c"]
    crash, refuse, bug = (outcome.error for outcome in outcomes if outcome.error)
    assert crash.startswith("the worker was killed")
    assert refuse == "refused"
    assert bug.startswith("internal error, KeyError: 'oops'")
    assert capfd.readouterr().out == ""


def test_a_hang_is_stopped_and_its_worker_replaced():
    with open_pool(Workers(jobs=1, time_limit=0.05), 2) as pool:
        pool.submit("first", partial(obey, "hang"))
        pool.submit("second", partial(obey, "a"), pages=10**6)  # the limit is for each page, so this has no hurry
        assert pool.next_finished() == ("first", None, "stopped after 0.05 seconds: raise the limit with --time-limit")
        assert pool.next_finished() == ("second", "a", None)


def test_a_lone_item_runs_in_this_process_and_still_has_a_time_limit():
    assert next(map_in_workers(lambda _: os.getpid(), [0])).value == os.getpid()
    assert "--time-limit" in next(map_in_workers(obey, ["hang"], Workers(time_limit=0.05))).error


def test_a_missing_program_ends_the_map_without_waiting_for_other_items():
    with pytest.raises(SetupError, match="install something"):
        list(map_in_workers(obey, ["hang", "missing", "a"], Workers(jobs=2)))


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="workers are forked only on Linux")
def test_forked_workers_cap_their_threads_and_are_replaced():
    script = f"""
from batch_jobs import *
from ocrprep.batch.parallel import map_in_workers
from ocrprep.batch.worker import can_fork
print(can_fork(), [o.value for o in map_in_workers(obey, ["threads"] * {core_count()})][0])
print([o.value for o in map_in_workers(obey, ["crash", "a"], Workers(jobs=1))])"""
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
    output = subprocess.check_output([sys.executable, "-c", script], cwd=Path(__file__).parents[1], env=environment)
    assert output == b"True (1, 1, '1')\n[None, 'a']\n"


@pytest.mark.parametrize("wrong", [{"jobs": 0}, {"time_limit": -1}, {"time_limit": float("nan")}])
def test_wrong_values_are_refused(wrong):
    with pytest.raises(UsageError):
        Workers(**wrong)
