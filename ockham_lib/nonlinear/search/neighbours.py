"""Peaks come in families, so each one that is known is a lead to the others.

A relative differs in one or two parameters, as an alias or a change of sign does, or has two parts
swapped. Climbs start from such changes, wherever a valley parts them from the nearest known peak.
"""

import itertools
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
lazy from scipy import spatial, special, stats

from ockham_lib.inputs import Array, Indices, Truths
from ockham_lib.model.likelihood import Model
from ockham_lib.nonlinear.search.climb import Summits, climb
from ockham_lib.nonlinear.search.survey import distinct

MOST_PEAKS = 1000
NEGLIGIBLE = 3e-4  # As a share of the evidence.
_PILOT = 16  # Redraws of each parameter, to see whether it has any valley.
_MOST_REDRAWS, _REDRAWS_PER_SD = 2**13, 16
_TESTED = 0.2  # The share of each parameter's redraws, from the highest down, that may be climbed.
_CLIMBS = 3  # For each kind of change, and two more for each peak that its last climbs found.
_SWAPS_PER_PARAMETER = 3
_DIP = 0.05  # In log density: the least that counts as a valley.
_SAME_LEAD = 3  # Times the usual distance that tells peaks apart.
_LEAST_CHANCE = 0.05  # That a second parameter is redrawn too, beside one tied to the first.


def with_neighbours(
    model: Model, peaks: Summits, is_news: Callable[[Summits], Truths], rng: np.random.Generator
) -> Summits | None:
    """Add relatives of these peaks for as long as that finds news with a share of the mass.

    Return None if the news amounts to more than MOST_PEAKS peaks.
    """
    ends, missing, before = peaks, 0, -1
    while missing > before:
        before = missing
        for change in _changes(model, peaks, rng):
            found = 0
            while missing <= MOST_PEAKS:
                trials = change(peaks)
                leads = trials[_beyond_a_valley(model, trials, ends, peaks.widths[0])]
                fresh = _climbed(model, leads, _CLIMBS + 2 * found, peaks.heights.max())
                known, ends = peaks, Summits.joined([ends, fresh])
                peaks = distinct(Summits.joined([peaks, fresh]))
                news = peaks.are_apart_from(known) & is_news(peaks)
                if special.softmax(peaks.log_masses)[news].sum() < NEGLIGIBLE:
                    break
                found = int(news.sum())
                missing += found
    return peaks if missing <= MOST_PEAKS else None


def _changes(
    model: Model, peaks: Summits, rng: np.random.Generator
) -> list[Callable[[Summits], Summits]]:
    """Return the ways of changing peaks that lead from the first one over a valley."""
    wavy = _wavy(model, peaks, rng)
    counts = _REDRAWS_PER_SD * model.prior.spread[wavy] / peaks.widths[0, wavy]
    counts = np.minimum(counts, _MOST_REDRAWS)
    counts *= _MOST_REDRAWS / max(counts.sum(), _MOST_REDRAWS)
    redraws = [partial(_redrawn, model, *each, rng) for each in zip(wavy, counts, strict=True)]
    swaps = _good_swaps(model, peaks)
    return [partial(_swapped, model, swaps)] * bool(len(swaps)) + redraws


def _climbed(model: Model, leads: Summits, most: int, rival: float) -> Summits:
    if not len(leads):
        return leads
    starts = replace(leads, axes=_SAME_LEAD * leads.axes).one_for_each_peak(most).points
    return climb(model.posterior_height, starts, model.prior.spread, gain=0.03, rival=rival)


def _moved(model: Model, peaks: Summits, theta: Array) -> Summits:
    points = model.coordinates(theta)
    return replace(peaks, points=points, heights=model.posterior_height(points))


def _beyond_a_valley(model: Model, trials: Summits, known: Summits, scale: Array) -> Truths:
    nearest = known[spatial.KDTree(known.points / scale).query(trials.points / scale)[1]]
    beyond = np.abs((trials.points - nearest.points) / scale).max(axis=1) > 1
    beyond &= trials.heights > -np.inf
    between = model.posterior_height((trials.points + nearest.points)[beyond] / 2)
    beyond[beyond] = between < np.minimum(trials.heights, nearest.heights)[beyond] - _DIP
    return beyond


def _good_swaps(model: Model, peaks: Summits) -> Indices:
    """Return the swaps that lead from the first peak over a valley, and spoil it least."""
    swaps = _every_swap(model.prior.m)
    trials = _moved(model, peaks[[0] * len(swaps)], model.parameters(peaks.points[:1])[0, swaps])
    highest = np.argsort(-trials.heights)
    beyond = _beyond_a_valley(model, trials[highest], peaks[:1], peaks.widths[0])
    return swaps[highest[beyond][: _SWAPS_PER_PARAMETER * model.prior.m]]


def _every_swap(m: int) -> Indices:
    """Return the orders that swap two parts, listed one after another or kind by kind."""
    orders = {tuple(range(m))}
    for first, second in itertools.combinations(range(m), 2):
        for stride in {1, *range(second - first + 1, m - second)}:
            order = list(range(m))
            for i in range(first, second if stride == 1 else m, stride):
                if (j := i + second - first) < m:
                    order[i], order[j] = j, i
                    orders.add(tuple(order))
    return np.array(sorted(orders))


def _swapped(model: Model, swaps: Indices, peaks: Summits) -> Summits:
    theta = model.parameters(peaks.points)[:, swaps].reshape(-1, model.prior.m)
    return _moved(model, peaks[np.arange(len(peaks)).repeat(len(swaps))], theta)


def _wavy(model: Model, peaks: Summits, rng: np.random.Generator) -> Indices:
    """Return the parameters that lead from the first peak over a valley."""
    m = model.prior.m
    changed = np.arange(m).repeat(_PILOT)
    theta = model.parameters(peaks.points[[0] * len(changed)])
    shares = (np.arange(_PILOT)[:, None] + rng.random(m)) / _PILOT
    theta[np.arange(len(changed)), changed] = model.prior.quantiles(shares).T.ravel()
    trials = _moved(model, peaks[[0] * len(changed)], theta)
    return np.unique(changed[_beyond_a_valley(model, trials, peaks[:1], peaks.widths[0])])


def _redrawn(
    model: Model, j: int, count: float, rng: np.random.Generator, peaks: Summits
) -> Summits:
    """Redraw one parameter, often with a second, since a new period needs a new phase."""
    prior, axes = model.prior, peaks.axes[0] / peaks.widths[0, :, None]
    ties = np.abs(axes @ axes[j]) + _LEAST_CHANCE
    ties[model.folding.angles.indices] += 0.5
    doublings = round(np.log2(count + _PILOT + len(peaks)))
    first, other, which, source = stats.qmc.Sobol(4, rng=rng).random_base2(doublings).T + 2.0**-31
    sources = peaks[_picked(special.softmax(peaks.log_masses / 2), source)]
    theta, second = model.parameters(sources.points), _picked(ties, which)
    for k, marginal in enumerate(prior.marginals):
        theta[second == k, k] = marginal.quantile(other[second == k])
    theta[:, j] = prior.marginals[j].quantile(first)
    trials = _moved(model, sources, theta)
    return trials[np.argsort(-trials.heights)[: round(_TESTED * len(trials))]]


def _picked(weights: Array, shares: Array) -> Indices:
    return np.searchsorted(np.cumsum(weights), shares * weights.sum())
