"""Straightening curved ridges."""

import numpy as np
import pytest
from scipy import stats

import ockham_lib as ok
from benchmarks.ridges import RIDGES
from ockham_lib.model.calls import Caller
from ockham_lib.model.likelihood import Model
from ockham_lib.model.prior import Prior
from ockham_lib.nonlinear.importance.bend import STRAIGHT, fit_bend
from ockham_lib.nonlinear.importance.cells import fit_mixture
from ockham_lib.nonlinear.importance.mixture import Mixture
from ockham_lib.nonlinear.importance.proposal import Proposal
from ockham_lib.nonlinear.importance.sample import Sample
from ockham_lib.nonlinear.importance.weights import even

THIN = 0.05
NOISE = np.random.default_rng(0).standard_normal((2000, 4))


def on_ridges(noise):
    """Each ridge is listed before the parameters that it follows."""
    a, b, x, y = noise.T
    return np.c_[x * y + THIN * a, x**2 + THIN * b, x, y]


def bend_of(points):
    return fit_bend(points, even(len(points)), related=1)


def test_ridges_are_straightened_to_their_own_width():
    points = on_ridges(np.clip(NOISE, -2, 2))
    assert bend_of(points).straightened(points).std(axis=0) == pytest.approx(
        [THIN, THIN, 1, 1], rel=0.1
    )


def test_straightening_is_undone_even_far_from_the_points_fitted():
    # The first ridge rests on the second, so the order of undoing them matters.
    a, b, x, _ = np.clip(NOISE, -2, 2).T
    bend, far = bend_of(np.c_[(x**2 + b / 3) ** 2 + THIN * a, x**2 + b / 3, x]), 100 * NOISE[:, :3]
    assert [ridge.parameter for ridge in bend.ridges] == [0, 1]
    assert not np.allclose(bend.straightened(far), far)
    assert bend.bent(bend.straightened(far)) == pytest.approx(far, abs=1e-8)


@pytest.mark.parametrize(
    "points",
    [
        NOISE @ np.tri(4),
        NOISE[:40],
        NOISE[:, :1],
        NOISE * [1, 0, 1, 1],
        np.c_[NOISE[:, 0], NOISE[:, 0] ** 2 + NOISE[:, 1]],
        1 + (np.random.default_rng(20).normal(size=(3, 16)) > 0) * 2.3e-16,
        np.r_[on_ridges(NOISE), -on_ridges(NOISE[:2])],
    ],
    ids=["correlated", "few", "one parameter", "a constant", "a slight bend", "rounding", "strays"],
)
def test_a_cloud_that_is_not_all_on_thin_curved_ridges_is_left_alone(points):
    assert bend_of(points) is STRAIGHT


def test_a_small_gaussian_keeps_its_place_and_shape_in_a_bent_mixture():
    points, root = on_ridges(NOISE), 1e-4 * np.tri(4)
    fitted = fit_mixture(points, even(len(points)), 1, bend=bend_of(points))
    blended = fitted.blend(Mixture(np.ones(1), points[:1], root[None]), 0.5)
    nearby = fitted.bend.straightened(points[0] + NOISE @ root.T)
    assert blended.squared_distances(nearby)[1] == pytest.approx((NOISE**2).sum(axis=1), rel=0.01)


def test_one_bent_gaussian_integrates_a_ridge():
    # Each point's second parameter is normal about the square of its first, so the integral is 1.
    def log_likelihood(p):
        return stats.norm.logpdf(p[:, 1], p[:, 0] ** 2, THIN) - wide.logpdf(p[:, 1])

    wide = stats.norm(0, 10)
    model = Model(
        Caller(log_likelihood, True, 10**6), Prior([stats.norm(), wide], max_parameters=2)
    )
    points = model.coordinates(on_ridges(NOISE)[:, [2, 1]])
    mixture = fit_mixture(points, even(len(points)), 1, bend=bend_of(points))
    with model.running():
        sample = Sample(model, Proposal(mixture, model.prior, 2**14, np.random.default_rng(0)))
    assert sample.log_evidence == pytest.approx(0, abs=0.003)
    assert sample.effective_size > 0.8 * len(sample)


def is_right_or_refused(name, **options):
    problem = RIDGES[name]
    try:
        result = ok.evidence(problem.log_likelihood, problem.prior, vectorized=True, **options)
    except ok.ConvergenceError:
        return True
    return abs(result.log_evidence - problem.truth()) < 3 * result.error


@pytest.mark.parametrize("tolerance", [None, 0.1])
def test_a_weaker_second_ridge_is_not_quietly_lost(tolerance):
    assert is_right_or_refused(
        "ridges and their mirror image", tolerance=tolerance, max_calls=500_000
    )


@pytest.mark.parametrize("seed", range(3))
def test_an_easy_peak_does_not_hide_a_ridge_from_a_loose_run(seed):
    assert is_right_or_refused("ridges beside a peak", tolerance=0.1, max_calls=30_000, seed=seed)
