"""A likelihood, a prior and a tolerance go in; weighted draws and an error come out.

Newton's method climbs from a survey of the prior, and each peak leads on to its relatives. If the
climbs agree, importance sampling from a mixture on the peaks is tried. If they scatter, or that
sampling does not settle, a tempered population explores instead. A mixture is then refitted to the
walkers and the peaks, until its draws reach every walker or a bridge estimate stops changing. Last,
the estimate is audited, and any point that it overlooked leads a new attempt.
"""

import math
from dataclasses import replace
from functools import partial

import numpy as np

from ockham_lib.errors import ConvergenceError
from ockham_lib.inputs import Array
from ockham_lib.model.folding import Angles, Folding
from ockham_lib.model.likelihood import GRAINY, Model
from ockham_lib.nonlinear import audit
from ockham_lib.nonlinear.accuracy import require_resolution, require_room_for, thrift
from ockham_lib.nonlinear.importance.sample import Estimate
from ockham_lib.nonlinear.importance.weights import thin
from ockham_lib.nonlinear.quick.adaptation import quick_estimate
from ockham_lib.nonlinear.search.best_fit import highest_summits
from ockham_lib.nonlinear.search.climb import Summits
from ockham_lib.nonlinear.search.neighbours import with_neighbours
from ockham_lib.nonlinear.search.refolding import carried, in_pieces, tightest
from ockham_lib.nonlinear.search.survey import Survey, distinct, thrifty_survey
from ockham_lib.nonlinear.search.symmetry import find_components, lie_apart, with_size
from ockham_lib.nonlinear.thorough.anchors import find_anchors
from ockham_lib.nonlinear.thorough.rounds import thorough_estimate
from ockham_lib.nonlinear.thorough.tempering import explore

_ATTEMPTS = 5
_DRAWS_TO_SORT = 1000  # From the first peak, to see which parameter separates its parts best.
_LAST_CLIMBS = 4  # From the tallest peaks, and as many again from draws.


def integrate(
    model: Model, leads: Array, tolerance: float | None, search: float, rng: np.random.Generator
) -> tuple[Estimate, Summits, Angles]:
    """Return the evidence of every labelling, the likelihood's highest summits, and the angles.

    The `leads` are known peaks. They and the estimate's draws are in the reader's own parameters.
    """
    thorough = False
    for _ in range(_ATTEMPTS):
        survey = thrifty_survey(model, leads, search, thrift(tolerance), rng)
        require_room_for(tolerance, survey.peaks.heights.max())
        quick = None if thorough else _quick(model, survey, tolerance, rng)
        thorough = quick is None
        found = quick or _thorough(model, survey, leads, tolerance, search, rng)
        sets, found = model.folding.sets, _unfolded(model, found, survey.peaks, rng)
        summits = _best_fits(model, survey, found, math.ceil(_LAST_CLIMBS * thrift(tolerance)), rng)
        overlooked = np.vstack(
            [
                audit.broken_symmetry(model, found, sets, rng),
                audit.better_harmonics(model, found, leads, rng) if thorough else leads[:0],
                audit.missed_summit(model, found, summits),
            ]
        )
        if not len(overlooked):
            return found, summits, survey.angles
        leads = np.vstack([leads, overlooked])
    raise ConvergenceError(
        "The search keeps finding peaks that the sample missed. Raise search, or name the "
        "peaks that you know of in peaks.",
        found.log_evidence,
    )


def _quick(
    model: Model, survey: Survey, tolerance: float | None, rng: np.random.Generator
) -> Estimate | None:
    if survey.rugged or survey.angles.tangled or model.terraced:
        return None
    sets = find_components(model, survey.trials, partial(lie_apart, survey.peaks))
    # The neck of a funnel ends in false peaks, made of rounding.
    peaks = survey.peaks[model.graininess(survey.peaks.points) < GRAINY]
    # Of three parts or more, one is often surplus, and roams far from every peak.
    if any(len(parts.indices) > 2 for parts in sets) or not len(peaks):
        return None
    if sets:
        steps = rng.standard_normal((_DRAWS_TO_SORT, model.prior.m)) @ peaks.axes[0].T
        model.folding = Folding(sets)
        model.folding = tightest(model, model.prior.to_theta(peaks.points[0] + steps))
        peaks = distinct(carried(model, peaks, Angles()))
    every = with_neighbours(model, peaks, lambda found: np.ones(len(found), bool), rng)
    if every is None:
        return None
    return quick_estimate(model, in_pieces(model, every, Angles(), rng), tolerance, rng)


def _thorough(
    model: Model,
    survey: Survey,
    leads: Array,
    tolerance: float | None,
    search: float,
    rng: np.random.Generator,
) -> Estimate:
    model.folding = Folding()
    # Even parts that share one peak are worth folding, since that shrinks the posterior.
    sets = find_components(model, survey.trials, lambda _: True)
    sets = tuple(with_size(model, parts, survey.trials) for parts in sets)
    model.folding = Folding(sets, survey.angles)
    pool = explore(model, survey, leads, search, rng)
    anchors = find_anchors(model, pool, model.prior.to_theta(survey.peaks.points), rng)
    return thorough_estimate(model, pool, anchors, tolerance, rng)


def _unfolded(model: Model, found: Estimate, peaks: Summits, rng: np.random.Generator) -> Estimate:
    """Count every labelling. Parts that share one peak need no labels, and are shuffled again."""
    require_resolution(model, found.points, rng, found.weights)
    theta, used, model.folding = model.parameters(found.points), model.folding, Folding()
    for parts in used.sets:
        if not lie_apart(peaks, parts):
            theta = parts.sorted(theta, keys=rng.random((len(theta), len(parts.indices))))
    return replace(
        found,
        folding=Folding(tuple(parts for parts in used.sets if lie_apart(peaks, parts))),
        log_evidence=found.log_evidence + used.log_labellings,
        replicates=found.replicates + used.log_labellings,
        points=theta,
    )


def _best_fits(
    model: Model, survey: Survey, found: Estimate, count: int, rng: np.random.Generator
) -> Summits:
    """Climb to Lmax in the estimate's labelling."""
    prior, peaks = model.prior, found.folding.relabelled(model.prior.to_theta(survey.peaks.points))
    tallest = peaks[np.argsort(-model.log_likelihood(peaks))[:count]]
    draws = found.points[[found.log_likelihoods.argmax(), *thin(found.weights, count, rng)]]
    return highest_summits(model, prior.to_u(np.concatenate([draws, tallest])))
