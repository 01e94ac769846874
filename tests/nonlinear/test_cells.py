"""Fitting a mixture to a cloud of points."""

import numpy as np
import pytest
from scipy import stats

from ockham_lib.nonlinear.importance.cells import fit_mixture
from ockham_lib.nonlinear.importance.weights import even


def shortfall(mixture, points, true_log_density):
    """Return how far the mixture's mean log density lies below the truth's."""
    constant = points.shape[1] / 2 * np.log(2 * np.pi)
    return np.mean(true_log_density - mixture.log_density_and_claims(points)[0]) + constant


def test_clumps_along_one_direction_are_found_among_ten_of_noise():
    rng, places, shares = np.random.default_rng(0), [-3, -1, 0, 4], [0.1, 0.5, 0.3, 0.1]
    points = rng.standard_normal((8000, 11))
    points[:, 5] = rng.choice(places, len(points), p=shares) + 0.01 * points[:, 5]
    clumps = stats.norm.pdf(points[:, [5]], places, 0.01) @ shares
    truth = np.log(clumps) + stats.norm.logpdf(np.delete(points, 5, axis=1)).sum(axis=1)
    mixture = fit_mixture(points[:4000], even(4000), 6)
    assert abs(shortfall(mixture, points[4000:], truth[4000:])) < 0.1


def test_a_thin_curved_ridge_is_followed():
    along, across = np.random.default_rng(0).standard_normal((2, 8000))
    points = np.c_[along, along**2 + 0.05 * across]
    truth = stats.norm.logpdf(along) + stats.norm.logpdf(across) - np.log(0.05)
    one, many = (fit_mixture(points[:4000], even(4000), most) for most in (1, 24))
    # One Gaussian has a variance of 2 across the ridge.
    assert shortfall(one, points, truth) == pytest.approx(np.log(2**0.5 / 0.05), abs=0.1)
    assert shortfall(many, points[4000:], truth[4000:]) < 0.1


def test_few_related_points_are_not_cut_up():
    points = np.random.default_rng(0).standard_normal((150, 8)).repeat(6, axis=0)
    assert len(fit_mixture(points, even(900), 20, related=6).shares) == 1


def test_weights_set_the_shares():
    points = np.random.default_rng(0).normal(np.repeat([0, 50], 500))[:, None]
    mixture = fit_mixture(points, np.repeat([0.9, 0.1], 500) / 500, 2)
    assert mixture.shares[mixture.centres[:, 0].argsort()] == pytest.approx([0.9, 0.1])
