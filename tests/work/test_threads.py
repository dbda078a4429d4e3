"""Answers do not depend on other threads or on the caller's settings, and no lock is held around a user's code."""

import decimal
import os
import subprocess
import sys
import warnings
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from fractions import Fraction

import flint
import matplotlib
import mpmath
import numpy as np
import pytest

import bordatheory as bt
from bordatheory.numerics.balls import working_precision
from bordatheory.work.parallel import worker_count
from bordatheory.work.shared_state import SHARED_STATE


def divergence(weight):
    return bt.kl_divergence(bt.PlackettLuce([weight, 1], 2), bt.PlackettLuce([1, weight], 2))


def arithmetic():
    rate = bt.formula("p0")(n=10, m=4, beta="dowdall")
    return (rate**rate).text(60), f"{-rate:.3e}", float(rate), rate < 0.5, 0.3 in rate, divergence(3).sign()


@bt.claim("The divergence is below the weight.")
def own_claim():
    return (bt.case(divergence(weight), "<=", weight) for weight in range(2, 9))


def curve():
    figure = bt.bounds_figure(bt.bounds(n=100, m=2, k=3, alpha="1:4"))
    return [line.get_xydata().tolist() for line in figure.axes[0].lines]


CALLS = {
    "arithmetic": arithmetic,
    "bounds": lambda: bt.bounds(n="30:40", m="2,5", k=3, alpha=4, p=0.2, r=10, with_="mine=upper*log(3)"),
    "plan": lambda: bt.plan(n=6, m=2, k=1, rankings=500, error=0.05),
    "instance": lambda: bt.hard_instance(n=6, m=3, k=2, delta="1/3"),
    "rank": lambda: bt.rank([["a", "b"]] * 90 + [["b", "c"], ["a", "c"]] * 9, k=1, unranked="unseen"),
    "simulate": lambda: bt.simulate(bt.PlackettLuce([3, 2, 1], 2), k=1, r=3, method="borda", trials=100),
    "sort": lambda: bt.rank_items([2, 3, 1], lambda a, b: a > b).order,
    "claim": lambda: bt.verify(own_claim),
    "figure": curve,
}


def answer(name):
    result = CALLS[name]()
    return result.render("json") if isinstance(result, bt.Table) else repr(result)


@pytest.fixture(scope="module")
def alone():
    return {name: answer(name) for name in CALLS}


def settings():
    precisions = flint.ctx.prec, flint.ctx.cap, mpmath.mp.prec, repr(decimal.getcontext())
    return precisions, np.geterr(), repr(dict.copy(matplotlib.rcParams)), list(warnings.filters)


@contextmanager
def four_restless_threads():
    before = sys.getswitchinterval()
    sys.setswitchinterval(1e-4)
    try:
        with ThreadPoolExecutor(4) as threads:
            yield threads
    finally:
        sys.setswitchinterval(before)


def test_threads_get_the_answers_of_one_thread_and_leave_the_settings_alone(alone):
    before, names = settings(), [*CALLS] * 2
    with four_restless_threads() as threads:
        assert list(threads.map(answer, names)) == [alone[name] for name in names]
    assert settings() == before


def test_threads_write_the_figure_of_one_thread(tmp_path):
    def written(number):
        path = tmp_path / f"{number}.svg"
        bt.save_figure(bt.bounds_figure(bt.bounds(n=100, m=2, k=3, alpha="1:4")), path)
        return path.read_bytes()

    expected, before = written(0), settings()
    with four_restless_threads() as threads:
        assert set(threads.map(written, range(1, 5))) == {expected}
    assert settings() == before


@pytest.mark.parametrize(("bits", "digits"), [(10, 2), (2000, 200)])
def test_no_answer_depends_on_the_callers_settings(alone, bits, digits):
    strict = decimal.Context(digits, decimal.ROUND_DOWN, traps=[decimal.FloatOperation, decimal.Inexact])
    with (
        flint.ctx.workprec(bits),
        mpmath.workdps(digits),
        decimal.localcontext(strict),
        np.errstate(all="raise"),
    ):
        before = settings()
        assert {name: answer(name) for name in CALLS} == alone
        assert settings() == before


def is_free():
    """Whether another thread could take its turn now."""

    def attempt():
        if taken := SHARED_STATE.acquire(blocking=False):
            SHARED_STATE.release()
        return taken

    with ThreadPoolExecutor(1) as thread:
        return thread.submit(attempt).result()


def test_the_lock_is_seen_while_it_is_held():
    with working_precision(64):
        assert not is_free()


def test_a_users_claim_and_judge_run_outside_the_lock():
    @bt.claim("Other threads can work.")
    def free():
        return (bt.case(1, "<=", int(is_free())) for _ in range(3))

    assert bt.verify(free)[0].verdict.passed
    assert list(bt.rank_items([2, 3, 1], lambda a, b: (a > b) == is_free()).order) == [3, 2, 1]


@pytest.mark.parametrize(
    "use",
    [
        lambda one, _: bt.associated_scores(one),
        lambda one, _: bt.error_probability(one, bt.Setting(2, 2, 1, r=2)),
        lambda one, _: bt.simulate(one, k=1, r=2, method="borda", trials=10),
        lambda one, other: str(bt.kl_divergence(one, other)),
        lambda *family: bt.bayes_error(family, [{1}, {2}]),
        lambda *family: bt.family_instance(family, [{1}, {2}]),
    ],
)
def test_a_users_model_runs_outside_the_lock(use):
    seen = []

    def favouring(item):
        class Biased(bt.RankingModel):
            def probability(self, ranking):
                seen.append(is_free())
                return Fraction(3 if ranking[0] == item else 1, 4)

        return Biased(n=2, m=2)

    use(favouring(1), favouring(2))
    assert set(seen) == {True}


def run(program):
    """In a new Python, where a deadlock ends as a failure."""
    subprocess.run([sys.executable, "-c", program], check=True, timeout=600)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_fork_inherits_neither_another_threads_lock_nor_its_precision():
    run("""
import os, threading, time, flint
from bordatheory.numerics.balls import working_precision
from bordatheory.work.shared_state import SHARED_STATE
inside = threading.Event()
def compute():
    with working_precision(999):
        inside.set()
        time.sleep(0.2)
threading.Thread(target=compute).start()
inside.wait()
if not os.fork():
    os._exit(not (SHARED_STATE.acquire(blocking=False) and flint.ctx.prec == 53))
assert os.wait()[1] == 0
""")


@pytest.mark.slow
def test_no_import_waits_for_the_lock():
    run("""
import importlib, pkgutil, threading, bordatheory
from bordatheory.work.shared_state import SHARED_STATE
names = [found.name for found in pkgutil.walk_packages(bordatheory.__path__, "bordatheory.")]
loaded = []
def load():
    loaded.extend(importlib.import_module(name) for name in names if "__main__" not in name)
with SHARED_STATE:
    (thread := threading.Thread(target=load, daemon=True)).start()
    thread.join(300)
assert loaded and not thread.is_alive() and len(loaded) == len(names) - 1
""")


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="needs affinity")
def test_every_core_means_those_that_this_process_may_use():
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(allowed)})
    try:
        assert (worker_count(-1), worker_count(3)) == (1, 3)
    finally:
        os.sched_setaffinity(0, allowed)
