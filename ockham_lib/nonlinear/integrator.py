"""A likelihood, a prior and a tolerance go in; weighted draws and an error come out.

Newton's method climbs from a survey of the prior, and each peak leads on to its relatives. If the
climbs agree, importance sampling from a mixture on the peaks is tried. If they scatter, or that
sampling does not settle, a tempered population explores instead. A mixture is then refitted to the
walkers and the peaks, until its draws reach every walker or a bridge estimate stops changing.
"""

import math
from dataclasses import replace
from functools import partial

import numpy as np

from ockham_lib.errors import ConvergenceError
from ockham_lib.inputs import Array
from ockham_lib.model.folding import Components, Folding
from ockham_lib.model.likelihood import GRAINY, Model
from ockham_lib.nonlinear.accuracy import AIM, require_resolution
from ockham_lib.nonlinear.importance.sample import Estimate
from ockham_lib.nonlinear.importance.weights import thin
from ockham_lib.nonlinear.quick.adaptation import quick_estimate
from ockham_lib.nonlinear.search.climb import Summits
from ockham_lib.nonlinear.search.neighbours import with_neighbours
from ockham_lib.nonlinear.search.survey import Survey, distinct
from ockham_lib.nonlinear.search.symmetry import (
    TRIAL_POINTS,
    can_swap,
    find_components,
    lie_apart,
    tightest,
    with_size,
)
from ockham_lib.nonlinear.thorough.anchors import find_anchors
from ockham_lib.nonlinear.thorough.harmonics import higher_harmonics
from ockham_lib.nonlinear.thorough.moves import Walkers
from ockham_lib.nonlinear.thorough.rounds import thorough_estimate
from ockham_lib.nonlinear.thorough.tempering import explore

_WALKERS = 1000
_DRAWS_TO_CONFIRM = 50
_LANDMARKS = 8


def integrate(
    model: Model, survey: Survey, tolerance: float | None, search: float, rng: np.random.Generator
) -> Estimate:
    """Return the evidence of every labelling, with draws in the reader's own parameters."""
    peaks = survey.peaks
    if np.spacing(abs(peaks.heights.max())) > (tolerance or AIM) / 4:
        raise ConvergenceError(
            f"log_likelihood is about {peaks.heights.max():.3g} at best, where rounding "
            "exceeds the tolerance. Check its noise level, and that the prior reaches the data."
        )
    trials = np.vstack(
        [survey.best(TRIAL_POINTS), model.prior.to_theta(peaks.points[:TRIAL_POINTS])]
    )
    while True:
        sets = find_components(model, trials, partial(lie_apart, peaks))
        estimate = _quick(model, sets, survey, tolerance, rng)
        if estimate is None:
            # Even parts that share one peak are worth folding, since that shrinks the posterior.
            sets = find_components(model, trials, lambda _: True)
            sets = tuple(with_size(model, parts, trials) for parts in sets)
            model.folding = Folding(sets, survey.angles)
            estimate = _thorough(model, survey, tolerance, search, rng)
        estimate = _unfolded(model, estimate, peaks, rng)
        # A symmetry that held at the trial points must hold where the posterior turned out to be.
        draws = estimate.points[thin(estimate.weights, _DRAWS_TO_CONFIRM, rng)]
        if all(can_swap(model, parts, draws) for parts in estimate.folding.sets):
            labelled = (parts for parts in estimate.folding.sets if lie_apart(peaks, parts))
            return replace(estimate, folding=Folding(tuple(labelled)))
        trials = np.vstack([trials, draws])


def _unfolded(model: Model, found: Estimate, peaks: Summits, rng: np.random.Generator) -> Estimate:
    require_resolution(model, found.points[thin(found.weights, _DRAWS_TO_CONFIRM, rng)], rng)
    theta, used, model.folding = model.parameters(found.points), model.folding, Folding()
    for parts in used.sets:
        if not lie_apart(peaks, parts):
            theta = parts.sorted(theta, keys=rng.random((len(theta), len(parts.indices))))
    return replace(
        found,
        folding=used,
        log_evidence=found.log_evidence + used.log_labellings,
        replicates=found.replicates + used.log_labellings,
        points=theta,
    )


def _quick(
    model: Model,
    sets: tuple[Components, ...],
    survey: Survey,
    tolerance: float | None,
    rng: np.random.Generator,
) -> Estimate | None:
    # The neck of a funnel ends in false peaks, made of rounding.
    peaks = survey.peaks[model.graininess(survey.peaks.points) < GRAINY]
    # Of three parts or more, one is often surplus, and roams far from every peak.
    crowded = any(len(parts.indices) > 2 for parts in sets)
    if crowded or survey.rugged or survey.angles.tangled or not len(peaks):
        return None
    model.folding = Folding(sets)
    peaks = _in_one_labelling(model, peaks, rng)
    every = with_neighbours(model, peaks, lambda found: np.ones(len(found), bool), rng)
    estimate = None if every is None else quick_estimate(model, every, tolerance, rng)
    if estimate is None:
        model.folding = Folding()
    return estimate


def _in_one_labelling(model: Model, peaks: Summits, rng: np.random.Generator) -> Summits:
    if not model.folding.sets:
        return peaks
    nearby = peaks.points[0] + rng.standard_normal((_WALKERS, model.prior.m)) @ peaks.axes[0].T
    model.folding = tightest(model, model.prior.to_theta(nearby))
    # Relabelling permutes the parameters, and so it permutes the rows of each peak's axes.
    points = model.folding.relabelled(peaks.points)
    origins = (points[:, :, None] == peaks.points[:, None]).argmax(axis=2)
    axes = np.take_along_axis(peaks.axes, origins[:, :, None], axis=1)
    return distinct(replace(peaks, points=points, axes=axes))


def _thorough(
    model: Model, survey: Survey, tolerance: float | None, search: float, rng: np.random.Generator
) -> Estimate:
    landmarks, leads = model.prior.to_theta(survey.peaks.points[:_LANDMARKS]), survey.theta[:0]
    while True:
        pool = population(model, survey, search, leads, rng)
        anchors = find_anchors(model, pool, model.prior.to_theta(survey.peaks.points), rng)
        found = thorough_estimate(model, pool, landmarks, anchors, tolerance, rng)
        # Walkers go on climbing during the estimate, and may only now stand on a harmonic.
        chosen = thin(found.weights, _WALKERS, rng)
        walkers = Walkers.known(model, found.points[chosen], found.log_likelihoods[chosen])
        leads = higher_harmonics(model, walkers, rng, rival=pool.log_likelihoods.max())
        if not len(leads):
            return found


def population(
    model: Model, survey: Survey, search: float, leads: Array, rng: np.random.Generator
) -> Walkers:
    """Explore the posterior by tempering, from the survey's draws and any leads."""
    size = 2 * math.ceil(_WALKERS * max(search, 1) ** 0.5 / 2)
    return explore(model, size, survey.theta, survey.log_likelihoods, leads, rng)
