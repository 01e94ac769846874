"""The quick estimate: refit a proposal until a fresh sample from it meets the tolerance."""

import math
from dataclasses import replace

import numpy as np
lazy from scipy import special

from ockham_lib.inputs import Array
from ockham_lib.model.likelihood import Model
from ockham_lib.nonlinear.accuracy import AIM, accepted_error, thrift
from ockham_lib.nonlinear.importance.cells import fit_mixture
from ockham_lib.nonlinear.importance.mixture import Mixture
from ockham_lib.nonlinear.importance.proposal import Proposal, gaussians_at
from ockham_lib.nonlinear.importance.sample import Estimate, Sample
from ockham_lib.nonlinear.importance.weights import effective_size, even, thin
from ockham_lib.nonlinear.quick.witnesses import Witnesses, measures_each_peak
from ockham_lib.nonlinear.search.climb import Summits

_ATTEMPTS = 12  # A problem that needs more is left to the thorough estimate.
_HOPELESS_AFTER, _FAIR = 4, 0.05  # An attempt; and a share of draws that count.
_GAUSSIAN = 0.5  # If this share of the first draws count, the peaks alone describe the posterior.
_PILOT = 4096  # Draws in a first sample, and half of those in the least that is accepted.
_PATIENCE = 10 * _PILOT  # Beyond this many draws, refitting is the cheaper way to a small error.
_GROWTH = 1.5  # Of the effort, after each sample that is fair but not good enough.
_LOWEST_POWER = 2.0**-7
_EVEN_SHARE = 0.1  # Of the first mixture, spread over the peaks whatever their masses.
_ANCHOR_SHARE, _PATCH_SHARE = 0.06, 0.03  # Of later ones, for the peaks and for what was missed.
_CORE_SHARE = 0.6  # Of a fit's weight. The rest is for the fringes.
_WALKS, _WALKS_BY_PARAMETERS = 500, 5000  # A walk's length grows with the number of parameters.
_ENOUGH_TO_FIT = 40  # Effective draws for each parameter.
_MOST_FITTED, _MOST_COMPONENTS, _FIRST_COMPONENTS = 2**14, 200, 12


def quick_estimate(
    model: Model, peaks: Summits, tolerance: float | None, rng: np.random.Generator
) -> Estimate | None:
    """Start from a Gaussian at each peak, and refit to each sample that falls short.

    Return None if no sample both meets the tolerance and covers what earlier ones saw.
    """
    m, share = model.prior.m, thrift(tolerance)
    shares = (1 - _EVEN_SHARE) * special.softmax(peaks.log_masses) + _EVEN_SHARE / len(peaks)
    mixture = anchors = Mixture(shares, peaks.points, peaks.axes)
    effort, power, at_edge, witnesses = 1.0, _LOWEST_POWER, 0.0, Witnesses()
    # The points of the last fit, so that a region once found is not forgotten.
    points, weights = np.empty((0, m)), np.empty(0)
    for attempt in range(_ATTEMPTS):
        target = accepted_error(tolerance, model, len(peaks))
        size = _PILOT * max(share, min(attempt / 8, 1)) * math.sqrt(effort * max(m / 3, 1))
        sample = Sample(model, Proposal(mixture, model.prior, size, rng, at_edge))
        # The more that refitting has cost, the longer a merely fair proposal is worth running.
        patience = effort * share * _PATIENCE * max(1, AIM / target) ** 2
        met = sample.refine(target, 2 * _PILOT * share, min(patience, model.caller.max_calls / 2))
        if met and measures_each_peak(sample, peaks, target):
            if attempt or sample.effective_size < _GAUSSIAN * len(sample):
                walks = math.ceil(share * min(_WALKS, _WALKS_BY_PARAMETERS / m))
                witnesses.walk(model, sample, mixture, walks, rng)
            missed = witnesses.uncovered(sample, max(target, AIM))
            if not len(missed):
                # A sample made small by a loose tolerance cannot see all that it misses.
                unseen = (target - AIM) / 2
                return replace(sample.estimate(), error=max(sample.error, unseen))
            patches = gaussians_at(model, missed)
            mixture, anchors = mixture.blend(patches, _PATCH_SHARE), anchors.blend(patches, 0.3)
            continue
        witnesses.remember(sample, rng)
        at_edge = float(np.nansum(sample.weights[sample.at_edge()]))
        efficiency = sample.effective_size / len(sample)
        if efficiency > _FAIR:
            effort *= _GROWTH
        elif attempt >= _HOPELESS_AFTER:
            break
        fresh, power = _fitting_weights(sample.log_weights, sample.log_likelihoods, m, power)
        memory = max(0.7 - 1.5 * efficiency, 0.1)  # A good sample needs little help from the last.
        draws = int(min(256 * effort * (4 + m), _MOST_FITTED))
        chosen = thin(np.r_[fresh, memory * weights], draws, rng)
        kept, repeats = np.unique(chosen, return_counts=True)
        points, weights = np.concatenate([sample.points, points])[kept], repeats / draws
        supported = effective_size(weights) / (m + 2) ** 2
        count = min(supported, _FIRST_COMPONENTS * effort + len(peaks), _MOST_COMPONENTS)
        mixture = fit_mixture(points, weights, math.ceil(count)).blend(anchors, _ANCHOR_SHARE)
        power = min(1, 2 * power)
    return None


def _fitting_weights(
    log_weights: Array, log_likelihoods: Array, m: int, lowest_power: float
) -> tuple[Array, float]:
    """Weigh draws for L to the highest power that leaves enough to fit, or else the most."""
    enough = _ENOUGH_TO_FIT * (m + 2)
    if log_weights.max() == -np.inf:
        return even(len(log_weights)), lowest_power
    fall = np.where(log_weights > -np.inf, log_likelihoods.max() - log_likelihoods, 0)
    powers = 0.5 ** np.arange(1 - math.log2(lowest_power))
    sizes = [effective_size(special.softmax(log_weights + (1 - p) * fall)) for p in powers]
    power = float(powers[np.argmax(np.minimum(sizes, enough))])
    # Fitting partly to a flatter likelihood carries the mixture beyond the posterior's fringes.
    flatter = power * (1 - 1.4 / (1.3 + math.sqrt(m)))
    core, fringe = (_levelled(log_weights + (1 - p) * fall, 4 / enough) for p in (power, flatter))
    return _CORE_SHARE * core + (1 - _CORE_SHARE) * fringe, power


def _levelled(log_weights: Array, largest: float) -> Array:
    """Level off the heaviest draws, so that a few cannot take the whole fit."""
    ranked = -np.sort(-log_weights[log_weights > -np.inf])
    for rank in 2 ** np.arange(12):
        weights = special.softmax(np.minimum(log_weights, ranked[:rank][-1]))
        if weights.max() < largest:
            break
    return weights
