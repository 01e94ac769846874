import numpy as np
import pytest
from scipy import stats

import ockham_lib as ok
from benchmarks.problems import log_normal, mixture

BOX, TURN = stats.uniform(-5, 10), stats.uniform(0, 2 * np.pi)


@pytest.mark.parametrize("units", [[1, 1], [1e-12, 1e12], [1e100, 1e-100]])
@pytest.mark.parametrize("width", [0.01, 10, 1e9])
def test_a_gaussian_peak_in_any_units_under_any_width(units, width):
    peak = stats.multivariate_normal([3, -1], [[1, 0.999], [0.999, 1]])
    prior = [stats.norm(0, width * unit) for unit in units]
    result = ok.laplace_evidence(lambda p: peak.logpdf(p / units), prior, vectorized=False)
    assert result.estimate / units == pytest.approx(peak.mean, abs=1e-6)
    assert result.covariance / np.outer(units, units) == pytest.approx(peak.cov, rel=1e-6)
    expected = stats.norm(0, width).logpdf(peak.mean).sum()
    assert result.log_evidence == pytest.approx(expected, abs=1e-5, rel=1e-6)
    assert np.isnan(result.error)


@pytest.mark.parametrize("n", [10, 1e9])
def test_a_binomial_peak_has_its_textbook_variance(n):
    result = ok.laplace_evidence(
        lambda p: n * (0.3 * np.log(p[0]) + 0.7 * np.log1p(-p[0])), [stats.uniform()]
    )
    assert result.covariance[0, 0] == pytest.approx(0.21 / n, rel=1e-5)


def test_the_highest_peak_is_used():
    problem = mixture(5)
    result = ok.laplace_evidence(problem.log_likelihood, problem.prior, vectorized=True)
    assert result.log_evidence == pytest.approx(problem.truth() + np.log(0.3), abs=1e-5)


def test_fifty_parameters():
    result = ok.laplace_evidence(lambda p: log_normal(p - 1, 0.1), [BOX] * 50, vectorized=True)
    assert result.log_evidence == pytest.approx(-50 * np.log(10), abs=1e-4)


@pytest.mark.parametrize(
    ("log_likelihood", "prior", "message"),
    [
        (lambda p: p[0], [BOX], "edge"),
        (lambda p: -(p[0] ** 2), [stats.uniform(0, 5)], "edge"),
        (lambda p: -((p[0] - 6) ** 2) - p[1] ** 2, [BOX, BOX], "edge"),
        (lambda p: p[0] if p[0] < 1 else -np.inf, [stats.norm()], "edge"),
        (lambda p: 0.0, [BOX], "not a peak"),
        (lambda p: -abs(p[0]), [BOX], "not a peak"),
        (lambda p: -(p[0] ** 4), [BOX], "not a peak"),
        (lambda p: -((p[0] - p[1]) ** 2), [stats.norm()] * 2, "not a peak"),
        (lambda p: -100 * (p[0] * p[1] - 1) ** 2, [stats.norm()] * 2, "not a peak"),
        (lambda p: p[0], [stats.norm()], "not a peak"),
        (lambda p: -np.logaddexp(0, -p[0]), [stats.norm()], "not a peak"),
    ],
)
def test_no_result_without_a_peak(log_likelihood, prior, message):
    with pytest.raises(ok.NoPeakError, match=message):
        ok.laplace_evidence(log_likelihood, prior)


def test_an_angle_is_not_widened():
    result = ok.laplace_evidence(lambda phase: 50 * np.cos(phase - 2), {"phase": TURN})
    assert result.with_prior(widen=3).log_evidence == pytest.approx(50 - np.log(100 * np.pi) / 2)


def test_a_dirichlet_prior_is_refused_by_name():
    with pytest.raises(ValueError, match="prior has a dirichlet"):
        ok.laplace_evidence(lambda p, q: np.log(p * q), {("p", "q"): stats.dirichlet([1, 1])})
