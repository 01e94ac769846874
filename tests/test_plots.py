import io

import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot
from matplotlib.figure import Figure
from scipy import stats

import ockham_lib as ok
from ockham_lib import plots

X, Y = np.array([1.0, 2, 3]), np.array([2.0, 4, 7])
NAME = r"_$\nonsense{$"


@pytest.fixture
def ax():
    axes = Figure().subplots()
    yield axes
    axes.figure.savefig(io.BytesIO())  # Fails if a name was read as mathematics.


def line(width=10, sigma=1):
    return ok.linear_evidence(X, Y, sigma=sigma, prior_sd=width)


def test_bars_are_the_factors_in_decibels(ax):
    models = {NAME: ok.simple_hypothesis(np.log(100)), "b": ok.simple_hypothesis(0)}
    plots.odds_factors(ok.compare(models, {NAME: 1, "b": 10}).odds(NAME, "b"), ax)
    assert [bar.get_width() for bar in ax.patches] == pytest.approx([-10, 20, 0, 10])


def test_evidence_falls_in_proportion_to_width(ax):
    plots.evidence_against_width({NAME: line}, [1e4, 1e3], ax)
    assert np.diff(ax.lines[0].get_ydata()) == pytest.approx(-np.log(10), rel=1e-4)
    assert ax.get_legend().get_texts()[0].get_text() == NAME


@pytest.mark.parametrize(
    "result",
    [line(), ok.curve_evidence(lambda x, a: a * x, X, Y, sigma=1, prior=[stats.norm(0, 10)])],
)
def test_the_band_holds_95_per_cent(ax, result):
    plots.fit(lambda x, a: a * x, X, Y, result, ax, name=NAME)
    corners = ax.collections[0].get_paths()[0].vertices
    assert np.ptp(corners[corners[:, 0] == 3, 1]) == pytest.approx(2 * 1.96 * 3 / 14**0.5, rel=0.08)


def test_residuals_leave_out_an_unknown_sigma(ax):
    plots.residuals(lambda x, a: a * x, X, Y, line(1e3, stats.loguniform(0.1, 1)), ax)
    assert ax.lines[-1].get_ydata() == pytest.approx(Y - 31 / 14 * X, abs=1e-4)


def test_draws_survive_an_ill_conditioned_design():
    design = np.vander(np.arange(2000.0, 2030), 5)
    y = np.random.default_rng(0).normal(size=30)
    for sigma in (1, stats.uniform(0.99, 0.02)):
        draws = ok.linear_evidence(design, y, sigma=sigma, prior_sd=1e15).sample(4000, seed=0)
        # The variances of the fitted values sum to the number of parameters.
        assert (draws[:, :5] @ design.T).var(axis=0).sum() == pytest.approx(5, rel=0.1)


def test_a_fast_wave_is_not_aliased(ax):
    t = np.linspace(0, 100, 2000)
    wave = np.sin(2 * np.pi * 1.19 * t)
    result = ok.linear_evidence(wave, wave, sigma=0.1, prior_sd=10)
    plots.fit(lambda t, a: a * np.sin(2 * np.pi * 1.19 * t), t, wave, result, ax)
    assert np.count_nonzero(np.diff(ax.lines[0].get_ydata()[1:-1] > 0)) == 237


def test_the_curve_follows_points_that_are_evenly_spaced_in_their_logarithm(ax):
    x = np.geomspace(1e-3, 1e3, 25)
    result = ok.linear_evidence(np.log(x), np.log(x), sigma=0.1, prior_sd=10)
    plots.fit(lambda x, a: a * np.log(x), x, np.log(x), result, ax)
    assert np.interp(x, *ax.lines[0].get_data()) == pytest.approx(np.log(x), abs=0.01)


def test_a_result_alone_is_enough_and_its_errors_are_drawn(ax):
    plots.fit(ok.linear_evidence(np.c_[X**0, X], Y, sigma=[1, 2, 3], prior_sd=100), ax=ax)
    assert [np.ptp(bar[:, 1]) for bar in ax.collections[-1].get_segments()] == [2, 4, 6]
    best = np.polyfit(X, Y, 1, w=[1, 1 / 2, 1 / 3])
    assert ax.lines[0].get_ydata() == pytest.approx(np.polyval(best, X), abs=0.01)


def test_curves_from_the_prior_keep_to_what_is_allowed(ax):
    prior, allowed = [stats.norm()], lambda a: a > 1
    result = ok.curve_evidence(lambda x, a: a * x, X, Y, sigma=1, prior=prior, allowed=allowed)
    starts = [each.get_ydata()[0] for each in plots.priors(result, ax, count=400).lines[:-1]]
    assert np.mean(starts) == pytest.approx(stats.truncnorm(1, np.inf).mean(), abs=0.07)


def test_a_plot_makes_its_own_figure():
    design = pd.DataFrame({NAME: X})
    axes = plots.corner(ok.linear_evidence(design, Y, sigma=stats.expon(), prior_sd=9))
    axes[0, 0].figure.savefig(io.BytesIO())
    assert [each.get_xlabel() for each in axes[1]] == [NAME, "sigma"]
    assert plots.residuals(line()).figure is not axes[0, 0].figure
    pyplot.close("all")


def test_binomial_counts_are_drawn_against_expected_counts(ax):
    prior, trials = [stats.uniform()], lambda p: stats.binom(10, p)
    plots.residuals(ok.curve_evidence(lambda x, p: p, X, Y, noise=trials, prior=prior), ax=ax)
    assert ax.lines[-1].get_ydata() == pytest.approx(Y - 10 * 14 / 32, abs=0.1)


def test_the_bars_of_an_external_result_add_up(ax):
    models = {"theirs": ok.external_evidence(-1, 0.1), "ours": ok.simple_hypothesis(-3)}
    plots.odds_factors(ok.compare(models, {"theirs": 1, "ours": 10}).odds("theirs", "ours"), ax)
    factor = 10 * np.log10(np.exp(2))
    assert [bar.get_width() for bar in ax.patches] == pytest.approx([-10, factor, factor - 10])


def test_a_period_shorter_than_the_gaps_in_the_data_is_drawn_with_every_peak(ax):
    days = np.r_[0, np.sort(np.random.default_rng(0).uniform(0, 365, 78)), 365]
    wave = np.sin(2 * np.pi * days)
    result = ok.linear_evidence(
        lambda t: np.sin(2 * np.pi * t), wave, x=days, sigma=0.1, prior_sd=1
    )
    curve = plots.fit(result, ax=ax).lines[0].get_ydata()
    assert np.sum(np.diff(np.sign(np.diff(curve))) < 0) == 365
