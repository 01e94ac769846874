"""Changes to a peak that may lead to another: parts swapped, a parameter redrawn or scanned."""

import itertools
from functools import cache, partial

import numpy as np
lazy from scipy import spatial, stats

from ockham_lib.inputs import Array, Indices
from ockham_lib.model.likelihood import Model
from ockham_lib.nonlinear.importance.weights import thin
from ockham_lib.nonlinear.search.climb import Summits
from ockham_lib.nonlinear.search.rescanning import Change, chances, changes_by_scan, moved
from ockham_lib.nonlinear.search.segments import change_points, moved_boundaries

_PILOT = 16  # Redraws of each parameter, to see whether it has any valley.
# A parameter's sharpness is its prior's width over its peak's. Its redraws go as a power of that
# above 1, since a second parameter must often be hit too.
_MOST_REDRAWS, _LEAST_REDRAWS, _SHARPER = 2**13, 16, 1.5
_KEPT = 0.2  # The share of a parameter's redraws, from the highest down, that are worth testing.
# The chances that another parameter is redrawn too, beside one that is tied to the first.
_ANY_CHANCE, _ANGLE_CHANCE = 0.05, 0.5
_SWAPS_PER_PARAMETER = 3
_SHIFTS, _SHIFT_TRIALS = 8, 2048  # Of change points. Each shift is of one kind, chosen by lot.
_DIP = 0.05  # In log density: the least that counts as a valley.


def promising_changes(
    model: Model, peaks: Summits, effort: float, rng: np.random.Generator
) -> list[Change]:
    """Return the ways of changing peaks that lead from the first one over a valley."""
    wavy, swaps = _wavy(model, peaks, rng), _good_swaps(model, peaks)
    sharpness = model.prior.spread / peaks.widths[0]
    counts = np.minimum(_LEAST_REDRAWS * sharpness**_SHARPER, _MOST_REDRAWS)
    each = effort * _MOST_REDRAWS / max(counts[wavy].sum(), _MOST_REDRAWS)
    changes: list[Change] = [partial(_swapped, model, swaps)] if len(swaps) else []
    changes += [partial(_shifted, model, rng)] * _SHIFTS * bool(change_points(model))
    changes += changes_by_scan(model, peaks, wavy, effort, rng)
    return changes + [partial(_redrawn, model, j, each * counts[j], rng) for j in wavy]


def beyond_a_valley(model: Model, trials: Summits, known: Summits, scale: Array) -> Indices:
    """Return the trials that have lower ground halfway to the nearest known summit."""
    rows = np.flatnonzero(trials.heights > -np.inf)
    distances, indices = spatial.KDTree(known.points / scale).query(trials.points[rows] / scale)
    rows, nearest = rows[distances > 1], known[indices[distances > 1]]
    between = model.posterior_height((trials.points[rows] + nearest.points) / 2)
    return rows[between < np.minimum(trials.heights[rows], nearest.heights) - _DIP]


def _good_swaps(model: Model, peaks: Summits) -> Indices:
    """Return the swaps that lead from the first peak over a valley, and spoil it least."""
    swaps = _every_swap(model.prior.m)
    trials = moved(model, peaks[[0] * len(swaps)], model.parameters(peaks.points[:1])[0, swaps])
    highest = np.argsort(-trials.heights)
    beyond = beyond_a_valley(model, trials[highest], peaks[:1], peaks.widths[0])
    return swaps[highest[beyond][: _SWAPS_PER_PARAMETER * model.prior.m]]


@cache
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
    return moved(model, peaks[np.arange(len(peaks)).repeat(len(swaps))], theta)


def _wavy(model: Model, peaks: Summits, rng: np.random.Generator) -> Indices:
    """Return the parameters that lead from the first peak over a valley."""
    m = model.prior.m
    changed = np.arange(m).repeat(_PILOT)
    theta = model.parameters(peaks.points[[0] * len(changed)])
    shares = (np.arange(_PILOT)[:, None] + rng.random(m)) / _PILOT
    theta[np.arange(len(changed)), changed] = model.prior.quantiles(shares).T.ravel()
    trials = moved(model, peaks[[0] * len(changed)], theta)
    return np.unique(changed[beyond_a_valley(model, trials, peaks[:1], peaks.widths[0])])


def _redrawn(
    model: Model, j: int, count: float, rng: np.random.Generator, peaks: Summits
) -> Summits:
    """Redraw one parameter, often with a second, since a new period needs a new phase."""
    prior, axes = model.prior, peaks.axes[0] / peaks.widths[0, :, None]
    ties = np.abs(axes @ axes[j]) + _ANY_CHANCE
    ties[model.folding.angles.indices] += _ANGLE_CHANCE
    doublings = round(np.log2(count + _PILOT + len(peaks)))
    first, other, which, source = stats.qmc.Sobol(4, rng=rng).random_base2(doublings).T + 2.0**-31
    sources = peaks[_picked(chances(peaks), source)]
    theta, second = model.parameters(sources.points), _picked(ties, which)
    for k, marginal in enumerate(prior.marginals):
        theta[second == k, k] = marginal.quantile(other[second == k])
    theta[:, j] = prior.marginals[j].quantile(first)
    return _highest(moved(model, sources, theta))


def _shifted(model: Model, rng: np.random.Generator, peaks: Summits) -> Summits:
    """Move change points, and leave it to the climb to refit the levels between them."""
    sources = peaks[thin(chances(peaks), _SHIFT_TRIALS, rng)]
    theta = moved_boundaries(model, model.parameters(sources.points), rng)[0]
    return _highest(moved(model, sources, theta))


def _highest(trials: Summits) -> Summits:
    return trials[np.argsort(-trials.heights)[: round(_KEPT * len(trials))]]


def _picked(weights: Array, shares: Array) -> Indices:
    return np.searchsorted(np.cumsum(weights), shares * weights.sum())
