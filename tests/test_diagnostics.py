import re

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import ockham_lib as ok
from benchmarks.checks import FAULTY, TRUE, rate

X = np.linspace(0, 1, 40)
DESIGN, ERRORS = np.c_[X**0, X], np.random.default_rng(0).normal(size=40)


def found(y, sigma=1):
    return " ".join(ok.linear_evidence(DESIGN, y, sigma=sigma, prior_sd=100).check().problems)


@pytest.mark.parametrize("name", [name for name in TRUE if name.startswith("line")])
def test_true_models_are_seldom_accused(name):
    assert rate(TRUE[name], "", 200) <= 0.05


@pytest.mark.parametrize("name", FAULTY)
def test_faults_are_found(name):
    assert rate(*FAULTY[name], 40) >= 0.95


def test_silence_says_what_was_looked_for():
    findings = ok.linear_evidence(DESIGN, ERRORS, sigma=1, prior_sd=100).check()
    assert findings.problems == [] and repr(findings).startswith("No problem found. Looked for sc")
    assert "Nothing could be checked" in repr(ok.simple_hypothesis(0).check())


@pytest.mark.parametrize(
    ("y", "sigma", "expected"),
    [
        (3 * ERRORS, 1, "more than the stated noise"),
        (ERRORS + 30 * (X - 0.5) ** 2, stats.loguniform(0.1, 100), "stretches lie to one side"),
        (ERRORS * 100**X, stats.loguniform(0.1, 100), "scatter changes along x"),
        (pd.Series(ERRORS + 20 * (X == 0), index=range(1990, 2030)), 1, "row 1990 (x = 0,"),
    ],
)
def test_each_kind_of_problem_is_named(y, sigma, expected):
    assert expected in found(y, sigma)


def test_repeated_measurements_listed_in_order_are_no_pattern():
    x, y = np.repeat([0.0, 1], 50), np.sort(np.random.default_rng(1).normal(size=(2, 50))).ravel()
    assert not ok.linear_evidence(np.c_[x**0, x], y, sigma=1, prior_sd=10).check().problems


def test_a_prior_that_cuts_the_fit_off_is_named_and_one_that_is_merely_wide_is_not():
    def problems(slope):
        prior = {"a": stats.norm(0, 0.01), "b": slope}
        result = ok.curve_evidence(
            lambda x, a, b: a + b * x, X, 30 * X + ERRORS, sigma=1, prior=prior
        )
        return result.check().problems

    assert "cuts the fit off, in b." in problems(stats.uniform(0, 28))[0]
    assert not problems(stats.uniform(0, 1e6))


def test_any_likelihood_has_its_prior_checked():
    result = ok.evidence(lambda a: -50 * (a - 9) ** 2, {"a": stats.norm()})
    assert "does not reach the data" in result.check().problems[0]


def test_a_comparison_shows_its_leaders_problems_as_text():
    good, bad = (ok.linear_evidence(DESIGN, ERRORS, sigma=s, prior_sd=1) for s in (1, 50))
    assert "Do not trust" not in repr(ok.compare({"good": good, "bad": bad}))
    shown = ok.compare({"<b>": bad, "worse": ok.simple_hypothesis(-1e9)})._repr_html_()
    assert "&#x27;&lt;b&gt;&#x27;, has a problem" in shown and "far less than" in shown


@pytest.mark.parametrize("successes", [1, 999])
def test_a_probability_near_0_or_1_is_no_problem(successes):
    def log_likelihood(p):
        return stats.binom.logpmf(successes, 1000, p)

    assert not ok.evidence(log_likelihood, {"p": stats.uniform()}, vectorized=True).check().problems


def far_rows(result):
    (sentence,) = [each for each in result.check().problems if each.startswith("Far from")]
    return [int(row) for row in re.findall(r"row (\d+)", sentence)]


@pytest.mark.parametrize("slips", [[0], [12], [39], [5, 25], [12, 13, 14]])
@pytest.mark.parametrize("as_matrix", [False, True])
def test_under_correlated_noise_only_the_slips_are_named(slips, as_matrix):
    rng = np.random.default_rng(0)
    x = np.sort(rng.uniform(0, 10, 40))
    covariance = np.exp(-np.abs(x - x[:, None]) / 8)
    y = 1 + 2 * x + np.linalg.cholesky(covariance) @ ERRORS
    y[slips] += 20
    noise = {"sigma": covariance} if as_matrix else {"noise": ok.CorrelatedNoise(1, 8)}
    order = rng.permutation(40)
    if not as_matrix:
        x, y, slips = x[order], y[order], sorted(np.argsort(order)[slips])
    prior = [stats.norm(0, 100)] * 2
    result = ok.curve_evidence(lambda x, a, b: a + b * x, x, y, prior=prior, **noise)
    assert far_rows(result) == slips


@pytest.mark.parametrize("row", [0, 4, 7])
def test_a_slip_is_named_however_it_drags_the_curve(row):
    x, y = np.arange(8.0), np.where(np.arange(8) == row, -999, ERRORS[:8])
    assert far_rows(ok.linear_evidence(np.vander(x, 3), y, sigma=1, prior_sd=1000)) == [row]


def test_the_neighbours_of_a_slip_that_drags_a_decay_are_not_named():
    y = np.where(X == 1, 999, 50 * np.exp(-3 * X) + 5 * ERRORS)
    prior = [stats.uniform(0, 2000), stats.uniform(-9, 39)]
    result = ok.curve_evidence(lambda x, a, b: a * np.exp(-b * x), X, y, sigma=5, prior=prior)
    assert far_rows(result) == [39]


@pytest.mark.parametrize("n", [4, 5, 6])
def test_a_slip_among_few_rows_does_not_hide_in_an_unknown_sigma(n):
    x = np.arange(n)
    y = np.where(x == 2, -999, 1 + x + ERRORS[:n] / 10)
    result = ok.linear_evidence(np.c_[x**0, x], y, sigma=stats.uniform(0, 2000), prior_sd=1000)
    assert far_rows(result) == [2]


def test_a_reading_that_differs_in_its_last_digit_is_no_slip():
    y = np.r_[19.9, 20.1, np.full(38, 20.0)]
    assert "Far from" not in found(y, stats.loguniform(0.001, 1))
    assert "Far from the rest: row 9 (" in found(
        y + (np.arange(40) == 9), stats.loguniform(0.001, 1)
    )


def test_a_slip_is_named_whatever_the_columns_units_and_though_some_are_empty_or_repeated():
    design, widths = np.c_[1e-9 * X**0, 1e9 * X, X, 0 * X], [1e11, 1e-7, 100, 1]
    result = ok.linear_evidence(design, ERRORS + 999 * (X == 1), sigma=1, prior_sd=widths)
    assert far_rows(result) == [39]
