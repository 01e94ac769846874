"""The thorough estimate: two populations, each judged against a mixture fitted to the other."""

import math
from dataclasses import replace
from functools import partial

import numpy as np
lazy from scipy import special

from ockham_lib.errors import ConvergenceError
from ockham_lib.inputs import Array, Indices
from ockham_lib.model.likelihood import Model
from ockham_lib.nonlinear.accuracy import AIM, SETTLE, accepted_error, require_resolution
from ockham_lib.nonlinear.importance.bend import STRAIGHT, fit_bend
from ockham_lib.nonlinear.importance.cells import fit_mixture
from ockham_lib.nonlinear.importance.mixture import Mixture
from ockham_lib.nonlinear.importance.proposal import Proposal, gaussians_at
from ockham_lib.nonlinear.importance.sample import Estimate, Sample
from ockham_lib.nonlinear.importance.weights import even, thin
from ockham_lib.nonlinear.thorough.anchors import Anchors
from ockham_lib.nonlinear.thorough.bridge import Half, bridge, pooled
from ockham_lib.nonlinear.thorough.moves import RELATED, Walkers, sweep
from ockham_lib.nonlinear.thorough.tempering import refolded

_FIRST_SIZE, _GROWTH = 300, 1.28  # Of each population; and from one round to the next.
_SWEEPS = 3  # In each round. The first only lets restarted walkers settle.
_DRAWS_PER_WALKER = 24
_HALO_SHARE = 0.3  # Walkers gather too closely, and only draws from far afield correct that.
_STAYING = 0.07  # The share of walkers that never restart, lest a poor mixture lose their peak.
_MOST_AT_ONE = 0.05  # The share of the walkers that may start a round from one draw.
_MOST_REPEATS = 4  # Of one draw, among the guides that the next mixture is fitted to.
_REMEMBERED = 0.7  # The share of guides that stay, so that a region once found is not forgotten.
# The mixture is fitted to the likelihood with its power lowered by this, to reach the fringes.
_FLATTEN, _MOST_EMPHASIS = 0.15, 3.0
_MOST_COMPONENTS, _MOST_FITTED = 40, 16_000
_LANDMARKS, _LANDMARK_SHARE = 10, 0.12  # Outlying walkers, which get Gaussians in the next round.
# A steeper fall than this, to an error that is still large, is more often luck than convergence.
# The first error of all has fallen from infinity.
_STEEPEST, _LARGE = 2.5, 0.01
# Draws seldom reach a walker whose weight would be this many times the average. The share of such
# walkers is what the draws alone may miss, and may be this part of the error.
_SELDOM, _MAY_BE_MISSED = 30, 0.2
_PATIENCE = 8  # A sample may grow to this many times its size, before refitting is the better way.


def thorough_estimate(
    model: Model,
    pool: Walkers,
    anchors: Anchors,
    tolerance: float | None,
    rng: np.random.Generator,
) -> Estimate:
    """Refit and estimate in growing rounds, until the later ones agree or the calls run out."""
    # The pool is in rows of walkers, and a mixture must not be judged on its own walkers' past.
    groups, guides = [pool[0::2], pool[1::2]], [pool[0::2], pool[1::2]]
    outliers = [model.parameters(each.points[:_LANDMARKS]) for each in groups]
    rounds: list[list[Half]] = []
    error, accepted = math.inf, partial(accepted_error, tolerance, model, len(anchors.peaks))
    while True:
        size = round(_FIRST_SIZE * _GROWTH ** len(rounds))
        folded = refolded(model, *groups, *guides)
        groups, guides = folded[:2], folded[2:]
        mixtures = [
            _fitted(model, *each, anchors, rng) for each in zip(guides, outliers, strict=True)
        ]
        halves = []
        for side, mixture in enumerate(reversed(mixtures)):
            proposal = Proposal(
                mixture, model.prior, _DRAWS_PER_WALKER * size, rng, halo=_HALO_SHARE
            )
            sample = Sample(model, proposal)
            weights = _resolved_weights(model, sample)
            earlier = groups[side]
            walkers = groups[side] = _walk(model, groups[side], sample, weights, mixture, size, rng)
            logs = sample.weigh(walkers.points, walkers.log_likelihoods, walkers.log_priors)
            bridged = bridge(sample.log_weights, logs.reshape(-1, size))
            stranded = float(np.mean(logs > bridged[0] + math.log(_MOST_AT_ONE * len(sample))))
            halves.append(Half(*bridged, sample.log_evidence, size, stranded))
            farthest = np.argsort(-logs[-size:])[:_LANDMARKS]
            outliers[side] = model.parameters(walkers.points[-size:][farthest])
            chosen = thin(np.minimum(weights, _MOST_REPEATS / len(walkers)), len(walkers), rng)
            old = rng.permutation(len(guides[side]))[: round(_REMEMBERED * len(guides[side]))]
            guides[side] = Walkers.joined(
                [walkers, _drawn(model, sample, chosen), guides[side][old]]
            )
            seen = Walkers.joined([earlier, walkers])
            if alone := from_draws_alone(sample, seen, accepted()):
                return alone
        rounds.append(halves)
        before, both, (found, error, replicates) = error, Walkers.joined(groups), pooled(rounds)
        require_resolution(model, both.points, rng)
        model.caller.best_so_far = found + model.folding.log_labellings
        lucky = _LARGE < error < before / _STEEPEST
        if error <= accepted() and not lucky:
            weights = even(len(both))
            return Estimate(found, error, replicates, both.points, weights, both.log_likelihoods)


def from_draws_alone(sample: Sample, walkers: Walkers, tolerance: float) -> Estimate | None:
    """Where draws reach wherever walkers go, more of them are the cheapest way to a small error."""
    logs = sample.weigh(walkers.points, walkers.log_likelihoods, walkers.log_priors)
    missed = float(np.mean(logs > sample.log_evidence + math.log(_SELDOM)))
    if missed > _MAY_BE_MISSED * min(tolerance, SETTLE):
        return None
    if not sample.refine(tolerance - missed, 0, _PATIENCE * len(sample)):
        return None
    return replace(sample.estimate(), error=sample.error + missed)


def _resolved_weights(model: Model, sample: Sample) -> Array:
    weights = np.where(sample.at_edge(), 0, sample.weights)
    if 1 - weights.sum() > AIM:
        raise ConvergenceError(
            "Part of the posterior is nearer an edge of its prior than floating point resolves, "
            "where walkers cannot go. Use a prior whose density is finite at its ends.",
            sample.log_evidence + model.folding.log_labellings,
        )
    return weights


def _walk(
    model: Model,
    group: Walkers,
    sample: Sample,
    weights: Array,
    mixture: Mixture,
    size: int,
    rng: np.random.Generator,
) -> Walkers:
    # Walkers seldom cross between peaks, so they restart from draws, which weigh the peaks rightly.
    # Where draws are too scarce to send their share of walkers, as few must leave.
    old = group[rng.choice(len(group), size)]
    logs = sample.weigh(old.points, old.log_likelihoods, old.log_priors) - sample.log_evidence
    leaving = rng.random(size) * np.exp(logs) < _MOST_AT_ONE * len(sample)
    leaving &= rng.random(size) > _STAYING
    chosen = thin(np.minimum(weights, _MOST_AT_ONE), int(leaving.sum()), rng)
    states = [Walkers.joined([old[~leaving], _drawn(model, sample, chosen)])]
    for _ in range(_SWEEPS):
        states += sweep(model, states[-1], mixture, 1, rng)[0]
    return Walkers.joined(states[len(states) // _SWEEPS + 2 :: 2])


def _drawn(model: Model, sample: Sample, chosen: Indices) -> Walkers:
    return Walkers.known(model, sample.points[chosen], sample.log_likelihoods[chosen])


def _fitted(
    model: Model, group: Walkers, landmarks: Array, anchors: Anchors, rng: np.random.Generator
) -> Mixture:
    chosen = group[rng.permutation(len(group))[:_MOST_FITTED]]
    falls = np.median(chosen.log_likelihoods) - chosen.log_likelihoods
    weights = special.softmax(np.minimum(_FLATTEN * falls, _MOST_EMPHASIS))
    bend = STRAIGHT if anchors.fit_the_walkers else fit_bend(chosen.points, weights, RELATED)
    fitted = fit_mixture(chosen.points, weights, _MOST_COMPONENTS, RELATED, bend)
    fitted = anchors.added_to(fitted, model, chosen.points, rng)
    return fitted.blend(gaussians_at(model, model.coordinates(landmarks)), _LANDMARK_SHARE)
