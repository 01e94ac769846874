"""One run from start to end: search, integrate, climb to the best fit, and gather the result."""

import math
from dataclasses import replace
from functools import partial

import numpy as np

from ockham_lib.errors import ConvergenceError, NoPeakError
from ockham_lib.inputs import Array
from ockham_lib.model.distributions import LOG_ROOT_2PI
from ockham_lib.model.folding import Angles
from ockham_lib.model.likelihood import GRAINY, Model
from ockham_lib.model.stated_prior import StatedPrior
from ockham_lib.nonlinear.accuracy import thrift
from ockham_lib.nonlinear.draws import StoredDraws
from ockham_lib.nonlinear.importance.sample import Estimate
from ockham_lib.nonlinear.importance.weights import thin
from ockham_lib.nonlinear.integrator import integrate
from ockham_lib.nonlinear.search.best_fit import highest_summits, rough_maximum, smooth_peak
from ockham_lib.nonlinear.search.climb import Summits
from ockham_lib.nonlinear.search.survey import RUGGED, Survey, find_peaks
from ockham_lib.posterior import STORED_DRAWS, gaussian_draws, nearest
from ockham_lib.result import Evidence, simple_hypothesis

_RESTARTS = 3
_LEAST_SEARCH = 1 / 8  # Of the usual one, however loose the tolerance.
_LAST_CLIMBS = 4  # From the tallest peaks, and as many again from draws.
_OUT_OF_REACH = 10.0  # How far log Lmax may stand above the best draw's, beyond 1 a parameter.
_NEGLIGIBLE = 8.0  # A peak with e to the minus this of the evidence does not matter.
_ONE_PEAK = 0.5  # The length of an angle's mean unit vector, above which it points one way.


def sampled_evidence(
    model: Model, *, rng: np.random.Generator, tolerance: float | None, search: float, peaks: Array
) -> Evidence:
    """Return the evidence under the prior as it stands, with no renormalising."""
    prior, stated, share = model.prior, model.prior.stated, thrift(tolerance)
    if not prior.m:
        return _all_fixed(model)
    hints = prior.to_u(stated.to_free(peaks))
    with model.running():
        for _ in range(_RESTARTS):
            survey = _survey(model, rng, search, share, hints)
            sample = integrate(model, survey, tolerance, search, rng)
            summits = _summits(model, survey, sample, math.ceil(_LAST_CLIMBS * share), rng)
            # That last climb is the most patient, and can find a peak that the sample has missed.
            if not _missed(model, summits[:1], sample):
                break
            hints = np.concatenate([hints, summits.points[:1]])
        else:
            raise ConvergenceError(
                "The search keeps finding peaks that the sample missed. Raise search, or name the "
                "peaks that you know of in peaks.",
                sample.log_evidence,
            )
        draws = rng.permutation(sample.points[thin(sample.weights, STORED_DRAWS, rng)])
        log_peak, estimate, covariance = _maximum(model, summits, prior.to_u(draws), rng)
        recorded = model.caller.record(draws[:1])
        mean, posterior_covariance, periods = _moments(sample, stated, survey.angles)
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
        _angles=stated.names_of(survey.angles.indices),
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


def _survey(
    model: Model, rng: np.random.Generator, search: float, share: float, hints: Array
) -> Survey:
    """Search thriftily only as long as the climbs end at few heights, for their number."""
    effort = max(share, _LEAST_SEARCH)
    while True:
        most = int(RUGGED * effort)
        survey = find_peaks(model, model.posterior_height, rng, search * effort, hints, most)
        if survey.levels <= most or effort == 1:
            return survey
        effort = min(max(2 * effort, survey.levels / RUGGED), 1)
        hints = np.concatenate([hints, survey.peaks.points])


def _summits(
    model: Model, survey: Survey, sample: Estimate, count: int, rng: np.random.Generator
) -> Summits:
    """Climb to Lmax in the sample's labelling."""
    prior, peaks = model.prior, sample.folding.relabelled(model.prior.to_theta(survey.peaks.points))
    tallest = peaks[np.argsort(-model.log_likelihood(peaks))[:count]]
    draws = sample.points[[sample.log_likelihoods.argmax(), *thin(sample.weights, count, rng)]]
    return highest_summits(model, prior.to_u(np.concatenate([draws, tallest])))


def _missed(model: Model, top: Summits, sample: Estimate) -> bool:
    m, seen = model.prior.m, sample.log_likelihoods[sample.weights > 1e-3 / len(sample.weights)]
    if top.heights[0] < seen.max() + m + _OUT_OF_REACH or model.graininess(top.points) > GRAINY:
        return False
    log_mass = top.log_masses + model.prior.log_density_at(top.points)
    return bool(log_mass + m * LOG_ROOT_2PI > sample.log_evidence - _NEGLIGIBLE)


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
