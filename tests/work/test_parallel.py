import signal
import subprocess
import sys
import time

import joblib
import psutil
import pytest
from distributed import Client, LocalCluster

import bordatheory as bt


def simulated(jobs):
    return bt.simulate(
        bt.PlackettLuce("16:22", 3), 2, "0.5", 20, method="all", trials=4500, jobs=jobs
    ).render("json")


@pytest.mark.parametrize("name", ["threading", "multiprocessing"])
def test_a_back_end_changes_no_result(name):
    with joblib.parallel_config(name):
        assert simulated(2) == simulated(1)
        assert bt.verify("eq-30", "eq-64", "eq-78", jobs=2).as_recorded


def test_a_dask_cluster_does_the_work_and_changes_no_result():
    local = {"n_workers": 2, "threads_per_worker": 2, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(**local) as cluster, Client(cluster) as client, joblib.parallel_config("dask"):
        assert simulated(-1) == simulated(1)
        assert sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values())


@pytest.mark.slow
@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_no_worker_outlives_the_program(number):
    command = ["-m", "bordatheory", "sort", "--matrix", "d", "--trials", "1e6", "--jobs", "2"]
    with subprocess.Popen([sys.executable, *command], stderr=subprocess.PIPE) as program:
        program.stderr.read(1)  # The progress bar has appeared.
        workers = psutil.Process(program.pid).children(recursive=True)
        program.send_signal(number)
        assert program.wait() == (128 + number if number == signal.SIGTERM else -number)
    assert len(workers) >= 2

    def is_alive(worker):
        try:
            return worker.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    for _ in range(300):
        if any(map(is_alive, workers)):
            time.sleep(0.1)
    assert not any(map(is_alive, workers))
