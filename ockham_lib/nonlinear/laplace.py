"""The Gaussian approximation to the evidence (24-7 to 24-11)."""

import math
from functools import partial

import numpy as np

from ockham_lib.errors import NoPeakError
from ockham_lib.model.arguments import of_free, taking_vectors
from ockham_lib.model.calls import Caller, LogLikelihood
from ockham_lib.model.distributions import LOG_ROOT_2PI
from ockham_lib.model.likelihood import Model
from ockham_lib.model.prior import Prior
from ockham_lib.model.stated_prior import PriorLike
from ockham_lib.nonlinear.search.best_fit import highest_summits, smooth_peak
from ockham_lib.nonlinear.search.survey import find_peaks
from ockham_lib.nonlinear.thorough.tempering import explore
from ockham_lib.posterior import gaussian_draws
from ockham_lib.result import Evidence

MAX_PARAMETERS = 50
_EFFORT, _CLIMBS = 0.5, 8  # A share of the search that evidence makes; and the final climbs.


def laplace_evidence(
    log_likelihood: LogLikelihood, prior: PriorLike, *, vectorized: bool = False
) -> Evidence:
    """Approximate the evidence from the likelihood's highest peak, by 24-11.

    This is right when that peak is Gaussian, alone, and much narrower than the prior. It cannot
    tell how wrong it is otherwise, so its `error` is NaN; `evidence` makes no such assumptions.

    Parameters
    ----------
    log_likelihood, prior, vectorized
        As for `evidence`, but with up to 50 parameters and no ``dirichlet``.

    Raises
    ------
    NoPeakError
        If the maximum is on an edge, or is flat, kinked or unbounded.
    TypeError, ValueError
        If the prior is not proper and continuous, or the likelihood returns NaN or a wrong shape.
    ConvergenceError
        If no point with a positive likelihood is found.

    Examples
    --------
    >>> from scipy import stats
    >>> def log_likelihood(p):
    ...     return stats.binom.logpmf(140, 250, p[0])
    >>> coin = laplace_evidence(log_likelihood, [stats.uniform()])
    >>> coin.estimate.round(3), round(float(np.exp(coin.log_evidence)), 4)
    (array([0.56]), 0.004)
    """
    joint = Prior(prior, max_parameters=MAX_PARAMETERS)
    stated = joint.stated
    if not joint.m:
        raise ValueError("prior is empty or all fixed; such a model is a simple_hypothesis.")
    if stated.has_shares:
        raise ValueError(
            "prior has a dirichlet, whose shares are tied together, so that 24-11 does not apply; "
            "use evidence instead."
        )
    function = of_free(taking_vectors(log_likelihood, stated, vectorized), stated)
    model = Model(Caller(function, vectorized, max_calls=20_000_000), joint)
    with model.running():
        rng, no_hints = np.random.default_rng(0), np.empty((0, joint.m))
        survey = find_peaks(model, model.likelihood_height, rng, _EFFORT, no_hints)
        tallest = survey.peaks.points[np.argsort(-survey.peaks.heights)[:_CLIMBS]]
        if survey.rugged:
            walkers = explore(model, survey, no_hints, 1, rng)
            tallest = np.vstack([tallest, walkers.points[walkers.log_likelihoods.argmax()]])
        log_peak, estimate, root = smooth_peak(model, highest_summits(model, tallest))
        recorded = model.caller.record(estimate[None])
        log_prior = float(joint.log_pdf(estimate[None], np.ones((1, joint.m), bool))[0])
    if not math.isfinite(log_prior):
        raise NoPeakError(
            f"prior has no finite, positive density at the maximum, {joint.describe(estimate)}, "
            "so 24-11 does not apply; use evidence instead."
        )
    log_volume = joint.m * LOG_ROOT_2PI + float(np.linalg.slogdet(root)[1])
    estimate, root = stated.from_free(estimate[None])[0], stated.root_from_free(root)
    covariance = root @ root.T
    return Evidence(
        log_evidence=log_peak + log_volume + log_prior,
        log_likelihood_max=log_peak,
        error=math.nan,
        names=stated.names,
        estimate=estimate,
        covariance=covariance,
        posterior_mean=estimate.copy(),
        posterior_covariance=covariance.copy(),
        method="Laplace",
        n_calls=model.caller.n_calls,
        excluded=model.excluded,
        _sample=partial(gaussian_draws, estimate.copy(), root),
        _angles=stated.names_of(survey.angles.indices),
        _prior=stated,
        _recorded=recorded,
        _refit=partial(
            stated.refit, partial(laplace_evidence, log_likelihood, vectorized=vectorized)
        ),
    )
