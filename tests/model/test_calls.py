"""How the reader's likelihood is called: its quirks, its memory, and on workers."""

import math
import multiprocessing
import os
import subprocess
import sys
import threading
import tracemalloc
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import partial

import numpy as np
import pytest
from scipy import integrate, special, stats

import ockham_lib as ok

PRIOR = [stats.norm(0, 3)]
TRUTH = stats.norm(0, np.hypot(3, 0.5)).logpdf(1)
calls_here = []


def peak(p):
    return -2 * (p[0] - 1) ** 2 - math.log(0.5 * math.sqrt(2 * math.pi))


def peak_elsewhere(p, parent):
    if os.getpid() == parent:
        calls_here.append(p)
    return peak(p)


@pytest.fixture(params=["count", "pool", "executor", "dask"])
def workers(request):
    if request.param == "count":
        yield 2
    elif request.param == "dask":
        from distributed import Client

        options = {"n_workers": 2, "host": "127.0.0.1", "dashboard_address": None}
        with Client(**options) as client:
            yield client.get_executor().map
    else:
        with (multiprocessing.Pool if request.param == "pool" else ProcessPoolExecutor)(2) as pool:
            yield pool.map


def test_workers_do_the_calls_and_give_the_same_result(workers):
    calls_here.clear()
    elsewhere = partial(peak_elsewhere, parent=os.getpid())
    shared = ok.evidence(elsewhere, PRIOR, tolerance=0.1, workers=workers)
    alone = ok.evidence(peak, PRIOR, tolerance=0.1)
    assert (shared.log_evidence, shared.n_calls) == (alone.log_evidence, alone.n_calls)
    assert len(calls_here) == 1, "only to check that the workers have the same function"


@pytest.mark.parametrize(
    ("workers", "error", "words"),
    [
        (2, TypeError, "Open any file or connection inside"),
        (0, ValueError, "number of processes"),
        (lambda f, x: x[:0] + [1], TypeError, "as map"),
    ],
)
def test_workers_that_cannot_work_say_why(workers, error, words):
    lock = threading.Lock()
    with pytest.raises(error, match=words):
        ok.evidence(lambda p: peak(p) + lock.locked(), PRIOR, workers=workers)


SCRIPT = """
import ockham_lib as ok
from scipy import stats
y = [1]
def line(x, a):
    return a * x
print(ok.curve_evidence(line, [1], y, sigma=0.5, prior=[stats.norm(0, 3)], workers=2).log_evidence)
"""


@pytest.mark.parametrize("arguments", [["script.py"], ["-m", "IPython", "--quick", "-c", SCRIPT]])
def test_workers_take_a_function_from_a_plain_script_or_a_notebook(arguments, tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT)
    printed = subprocess.check_output([sys.executable, *arguments], cwd=tmp_path, timeout=120)
    assert float(printed.split()[-1]) == pytest.approx(TRUTH, abs=0.01)


@pytest.mark.filterwarnings("error::pytest.PytestUnhandledThreadExceptionWarning")
def test_an_error_on_a_worker_comes_back_alone():
    with pytest.raises(KeyError, match="mine"):
        ok.evidence(lambda p: {}["mine"], PRIOR, workers=2)


def test_a_worker_that_dies_ends_the_run():
    with pytest.raises(BrokenProcessPool):
        ok.evidence(lambda p: os._exit(1), PRIOR, workers=2)


def test_a_looser_tolerance_buys_a_cheaper_run():
    tight, loose = ok.evidence(peak, PRIOR), ok.evidence(peak, PRIOR, tolerance=0.1)
    assert loose.n_calls < tight.n_calls / 8
    assert loose.log_evidence == pytest.approx(TRUTH, abs=0.1)


def test_the_calls_are_counted():
    calls = []
    result = ok.evidence(lambda p: calls.append(p) or peak(p), PRIOR, tolerance=0.1)
    assert (result.method, result.n_calls) == ("sampling", len(calls))


def test_calls_that_trace_an_overflow_are_counted():
    calls = []

    def log_likelihood(p):
        calls.append(p)
        return np.log(np.exp(p[0]) / (1 + np.exp(p[0]))) - p[0] ** 2

    result = ok.evidence(log_likelihood, [stats.norm(0, 1000)], tolerance=0.1)
    assert result.n_calls == len(calls)


def test_batches_are_sized_by_memory():
    y = np.random.default_rng(0).normal(size=300_000)
    tracemalloc.start()
    ok.evidence(lambda p: -((y - p) ** 2).sum(axis=1) / 2, PRIOR, vectorized=True, tolerance=0.1)
    used = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert used < 100e6


def test_minus_infinity_may_be_mixed_with_arrays_of_one_value():
    result = ok.evidence(lambda p: -np.inf if p[0] < 1 else np.array([peak(p)]), PRIOR)
    posterior = stats.norm(36 / 37, np.sqrt(9 / 37))
    assert result.log_evidence == pytest.approx(TRUTH + posterior.logsf(1), abs=0.01)


def test_the_share_of_the_prior_with_no_likelihood_is_shown():
    result = ok.evidence(
        lambda p: np.where(p[:, 0] < p[:, 1], 0, -np.inf), PRIOR * 2, vectorized=True
    )
    assert result.excluded == pytest.approx(0.5, abs=0.01)
    for table in (result, ok.compare({"a": result, "b": ok.simple_hypothesis(0)})):
        assert "no likelihood" in repr(table) and "≈50%" in repr(table)


def test_a_noisy_likelihood_is_told_so():
    rng = np.random.default_rng(0)
    with pytest.raises(ValueError, match="different values for the same parameters"):
        ok.evidence(lambda p: peak(p) + rng.normal(0, 0.3), PRIOR)


def test_an_overflow_error_where_the_fit_is_hopeless_is_harmless():
    def integrand(t):
        return math.exp(3 * t - math.exp(t)) * stats.cauchy.pdf(t)

    result = ok.evidence(lambda p: 3 * p[0] - math.exp(p[0]), [stats.cauchy()])
    assert result.log_evidence == pytest.approx(
        np.log(integrate.quad(integrand, -30, 6)[0]), abs=0.01
    )


@pytest.mark.parametrize(
    ("careless", "careful", "truth", "prior"),
    [
        (
            lambda t, k, h: k**h / (k**h + t**h),
            lambda t, k, h: special.expit(h * np.log(k / t)),
            (4, 2),
            [stats.uniform(0, 100), stats.lognorm(1)],
        ),
        (
            lambda t, a, b: np.exp(a * t + b) / (1 + np.exp(a * t + b)),
            lambda t, a, b: special.expit(a * t + b),
            (0.5, -3),
            [stats.norm(0, 10)] * 2,
        ),
    ],
)
def test_a_curve_may_overflow_where_the_fit_is_hopeless(careless, careful, truth, prior):
    t = 2.0 ** np.arange(-1, 6)
    first, second = (
        ok.curve_evidence(f, t, careful(t, *truth), sigma=0.03, prior=prior).log_evidence
        for f in (careless, careful)
    )
    assert first == pytest.approx(second, abs=0.01)


def test_an_overflow_where_the_fit_is_good_is_refused():
    def step(t, a):
        return np.exp(a * t) / (1 + np.exp(a * t))

    with pytest.raises(ValueError, match="overflows near a = 709"):
        ok.curve_evidence(step, [-1, 1], [0, 1], sigma=0.1, prior=[stats.norm(0, 1000)])


@pytest.mark.parametrize("method", [ok.evidence, ok.laplace_evidence])
@pytest.mark.parametrize("n", [30, 1000])
def test_single_precision_still_gives_the_covariance(method, n):
    x = np.linspace(0, 1, n, dtype=np.float32)
    y = (1 + 2 * x + 0.3 * np.random.default_rng(n).normal(size=n)).astype(np.float32)

    def log_likelihood(p):
        a, b = p.T.astype(np.float32)[:, :, None]
        return -np.sum((y - a - b * x) ** 2, axis=1) / 0.18 - n * np.log(0.3)

    design = np.c_[np.ones(n), x]
    result = method(log_likelihood, [stats.norm(0, 10)] * 2, vectorized=True)
    assert result.covariance == pytest.approx(0.09 * np.linalg.inv(design.T @ design), rel=0.01)


def test_a_fixed_cost_in_memory_does_not_shrink_the_batches():
    sizes = []

    def log_likelihood(p):
        sizes.append(len(p))
        return np.ones(10_000)[0] * -(p[:, 0] ** 2)

    ok.evidence(log_likelihood, [stats.norm()], vectorized=True)
    assert max(sizes) == 2048
