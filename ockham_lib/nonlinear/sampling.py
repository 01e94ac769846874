"""One run from start to end: integrate, measure the best fit, and gather the result."""

import math
from dataclasses import replace
from functools import partial

import numpy as np

from ockham_lib.errors import NoPeakError
from ockham_lib.inputs import Array
from ockham_lib.model.folding import Angles
from ockham_lib.model.likelihood import Model
from ockham_lib.model.stated_prior import StatedPrior
from ockham_lib.nonlinear.draws import StoredDraws
from ockham_lib.nonlinear.importance.sample import Estimate
from ockham_lib.nonlinear.importance.weights import thin
from ockham_lib.nonlinear.integrator import integrate
from ockham_lib.nonlinear.search.best_fit import rough_maximum, smooth_peak
from ockham_lib.nonlinear.search.climb import Summits
from ockham_lib.posterior import STORED_DRAWS, gaussian_draws, nearest
from ockham_lib.result import Evidence, simple_hypothesis

_ONE_PEAK = 0.5  # The length of an angle's mean unit vector, above which it points one way.


def sampled_evidence(
    model: Model, *, rng: np.random.Generator, tolerance: float | None, search: float, peaks: Array
) -> Evidence:
    """Return the evidence under the prior as it stands, with no renormalising."""
    prior, stated = model.prior, model.prior.stated
    if not prior.m:
        return _all_fixed(model)
    with model.running():
        sample, summits, angles = integrate(model, stated.to_free(peaks), tolerance, search, rng)
        draws = rng.permutation(sample.points[thin(sample.weights, STORED_DRAWS, rng)])
        log_peak, estimate, covariance = _maximum(model, summits, prior.to_u(draws), rng)
        recorded = model.caller.record(draws[:1])
        mean, posterior_covariance, periods = _moments(sample, stated, angles)
    return Evidence(
        log_evidence=sample.log_evidence,
        log_likelihood_max=log_peak,
        error=max(sample.error, float(np.spacing(abs(sample.log_evidence)))),
        names=stated.names,
        estimate=None if estimate is None else stated.from_free(estimate[None])[0],
        covariance=covariance,
        posterior_mean=mean,
        posterior_covariance=posterior_covariance,
        method="sampling",
        n_calls=model.caller.n_calls,
        excluded=model.excluded,
        replicates=sample.replicates,
        _periods=periods,
        _angles=stated.names_of(angles.indices),
        _sample=StoredDraws(draws, model.caller.batch, stated, sample.folding),
        _recorded=recorded,
    )


def _all_fixed(model: Model) -> Evidence:
    nothing, theta = np.empty((1, 0)), model.prior.typical
    with model.running():
        recorded = model.caller.record(nothing)
        value = recorded[0].value[0] if np.all(model.prior.allows(nothing)) else -math.inf
    zero = np.zeros((len(theta), len(theta)))
    return replace(
        simple_hypothesis(value),
        names=model.prior.stated.names,
        estimate=theta,
        covariance=zero,
        posterior_mean=theta,
        posterior_covariance=zero,
        n_calls=1,
        _sample=partial(gaussian_draws, theta, zero),
        _recorded=recorded,
    )


def _maximum(
    model: Model, summits: Summits, draws: Array, rng: np.random.Generator
) -> tuple[float, Array | None, Array | None]:
    try:
        log_peak, estimate, root = smooth_peak(model, summits)
    except NoPeakError:
        return *rough_maximum(model, summits, draws[: 32 + 16 * model.prior.m], rng), None
    root = model.prior.stated.root_from_free(root)
    return log_peak, estimate, root @ root.T


def _moments(sample: Estimate, prior: StatedPrior, angles: Angles) -> tuple[Array, Array, Array]:
    """Return the mean and covariance, with angles measured about their peaks, and the periods."""
    weighty = sample.weights > 0
    free, weights = sample.points[weighty], sample.weights[weighty]
    directions = weights @ np.exp(2j * np.pi * angles.turns(free))
    centre = free[:1].copy()
    centre[:, angles.indices] = angles.low + angles.period * (
        np.angle(directions) / (2 * np.pi) % 1
    )
    turned = centre.copy()
    turned[:, angles.indices] += angles.period * (np.abs(directions) > _ONE_PEAK)
    theta, centre, turned = map(prior.from_free, (free, centre, turned))
    periods = (turned - centre)[0]
    theta = nearest(theta, centre, periods)
    mean = np.where((theta == theta[0]).all(axis=0), theta[0], weights @ theta)
    theta = theta - mean
    return mean, (weights * theta.T) @ theta, periods
