"""Reference values for the case studies, computed independently of this library."""

import numpy as np
import pytest
from scipy import stats

import ockham_lib as ok
from ockham_lib import datasets


@pytest.mark.parametrize(
    ("powers", "known", "best_fit", "unknown"),
    [([1], 13.623517, 19.661746, 13.579215), ([1, 2], 13.798474, 23.794913, 12.241586)],
)
def test_formaldehyde(powers, known, best_fit, unknown):
    data = datasets.formaldehyde()
    fixed, free = (
        ok.linear_evidence(data.x[:, None] ** powers, data.y, sigma=sigma, prior_sd=1)
        for sigma in (0.005, stats.loguniform(0.001, 0.1))
    )
    found = [fixed.log_evidence, fixed.log_likelihood_max, free.log_evidence]
    assert found == pytest.approx([known, best_fit, unknown], abs=1e-6)


def test_galileo():
    ramp, shelf, noise = datasets.galileo_ramp(), datasets.galileo_shelf(), stats.loguniform(1, 50)
    fits = [
        ok.linear_evidence(np.vander(ramp.x / 1000, k), ramp.y, sigma=noise, prior_sd=1000)
        for k in range(2, 8)
    ]
    expected = [-42.9499, -40.5584, -38.6534, -39.6500, -40.3337, -41.0364]
    assert [fit.log_evidence for fit in fits] == pytest.approx(expected, abs=1e-4)
    root_law = ok.linear_evidence(np.sqrt(shelf.x), shelf.y, sigma=1, prior_sd=100)
    assert root_law.estimate == pytest.approx([47.0858], abs=1e-4)


def test_hubble():
    data = datasets.hubble()
    line = ok.linear_evidence(data.x, data.y, sigma=230, prior_sd=1000)
    assert line.estimate == pytest.approx([423.94], abs=0.005)


@pytest.mark.parametrize(("sigma", "odds"), [(2.0, 28.6165), (2.07, 28.0404)])
def test_mercury(sigma, odds):
    observed, _, predicted, _ = datasets.mercury()
    einstein = ok.simple_hypothesis(stats.norm(predicted, sigma).logpdf(observed))
    fudged = ok.linear_evidence([1], [observed], sigma=sigma, prior_sd=50)
    found = ok.compare({"E": einstein, "F": fudged}).odds("E", "F").log_posterior
    assert np.exp(found) == pytest.approx(odds, abs=1e-4)


@pytest.mark.parametrize(("terms", "deviance"), [(2, 335.9), (3, 6.81)])
def test_dicentrics(terms, deviance):
    data = datasets.dicentrics()
    powers = data.exposure * data.x ** np.arange(terms)[:, None]
    fit = ok.evidence(
        lambda p: stats.poisson.logpmf(data.y, p @ powers).sum(axis=1),
        [stats.uniform()] * terms,
        vectorized=True,
    )
    perfect = stats.poisson.logpmf(data.y, data.y).sum()
    assert 2 * (perfect - fit.log_likelihood_max) == pytest.approx(deviance, rel=1e-3)
