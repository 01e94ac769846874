"""Find by trial which parts of a model can swap places, and which parameters wrap round."""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from ockham_lib.inputs import Array, Indices
from ockham_lib.model.folding import Angles, Components
from ockham_lib.model.likelihood import Model
from ockham_lib.nonlinear.search.climb import Summits

TRIAL_POINTS = 4  # At which a symmetry must hold.
_MOST_COLUMNS = 6  # Of a component whose parameters are not listed together.
_NEARLY = 1e-6  # Of their gap. A formula may divide by it, so two parts are never made the same.
_NO_EFFECT = 0.01  # Beside the effect of the same change on parts that lie apart.
_ACROSS_THE_JOIN = np.array([-2, -1, -1e-5, 1e-5, 1, 2])  # In steps.
_STEPS = np.array([[1e-4], [1e-2]])  # As shares of the range. The longer forgives a turn of 6.28.
_SMOOTH_JOIN = 0.02  # The most that log L may depart from a parabola there, beside its change.


def find_components(
    model: Model, theta: Array, worth_trying: Callable[[Components], bool]
) -> tuple[Components, ...]:
    """Return the sets of parts that can swap places and leave log L at `theta` unchanged."""
    found: list[Components] = []
    taken: set[int] = set()
    for indices in sorted(_layouts(model.prior.kinds), key=lambda each: (-len(each), each.size)):
        parts = Components(indices)
        if not (taken.isdisjoint(indices.flat) and worth_trying(parts)):
            continue
        # Most candidates fail on the first point.
        if can_swap(model, parts, theta[:1]) and can_swap(model, parts, theta[1:]):
            found.append(parts)
            taken.update(indices.ravel().tolist())
    return tuple(found)


def can_swap(model: Model, parts: Components, theta: Array) -> bool:
    """Tell whether swapping neighbours, and so any reordering, leaves log L at `theta` alone."""
    heights, rounding = model.log_likelihood(theta), 1e-5 if model.coarse else 1e-11
    return all(
        np.allclose(model.log_likelihood(theta[:, swap]), heights, rtol=rounding, atol=1e-9)
        for swap in _swaps(parts, model.prior.m)
    )


def with_size(model: Model, parts: Components, theta: Array) -> Components:
    """Find a column of which only the total counts, when two parts are otherwise alike."""
    first, second = parts.indices[:2]

    def effect(points: Array, giver: int, taker: int) -> Array:
        shared = points.copy()
        shared[:, [giver, taker]] = points[:, [giver, taker]] @ np.array([[2, 1], [1, 2]]) / 3
        return np.abs(model.log_likelihood(shared) - model.log_likelihood(points))

    for column, (giver, taker) in enumerate(zip(first, second, strict=True)):
        alike = theta.copy()
        alike[:, second] += (1 - _NEARLY) * (theta[:, first] - theta[:, second])
        alike[:, taker] = theta[:, taker]
        if (effect(alike, giver, taker) < _NO_EFFECT * effect(theta, giver, taker)).mean() > 0.5:
            return replace(parts, size=column)
    return parts


def _layouts(kinds: list[int]) -> Iterator[Indices]:
    """Yield the ways in which people list components that have the same priors."""
    m = len(kinds)
    # One component after another.
    for start, size in itertools.product(range(m), range(1, m // 2 + 1)):
        for count in range(2, (m - start) // size + 1):
            if kinds[start : start + size * count] == kinds[start : start + size] * count:
                yield np.arange(start, start + size * count).reshape(count, size)
    # All the heights together, then all the widths, and so on.
    groups = [np.flatnonzero(np.equal(kinds, kind)) for kind in set(kinds)]
    for count in range(2, m // 2 + 1):
        for columns in _column_sets(groups, count):
            for size in range(2, len(columns) + 1) if len(columns) <= _MOST_COLUMNS else ():
                yield from map(np.column_stack, itertools.combinations(columns, size))


def _column_sets(groups: list[Indices], count: int) -> list[Indices]:
    """Cut each group of like priors into columns. Any left over, as a baseline, is at an end."""
    exact = [g for g in groups if len(g) % count == 0]
    leading = [g[: len(g) // count * count] for g in groups]
    trailing = [g[len(g) % count :] for g in groups]
    cuts = (np.concatenate([[], *kept]).reshape(-1, count) for kept in (exact, leading, trailing))
    return list({cut.tobytes(): cut.astype(int) for cut in cuts}.values())


def _swaps(parts: Components, m: int) -> list[Indices]:
    orders = []
    for first, second in itertools.pairwise(parts.indices):
        orders.append(np.arange(m))
        orders[-1][first], orders[-1][second] = second, first
    return orders


def lie_apart(peak: Summits, parts: Components) -> bool:
    """Tell whether a swap leads to another peak. If it does not, the parts need no labels."""
    return bool(peak.is_apart(0, peak.points[0, _swaps(parts, peak.points.shape[1])]).any())


def find_angles(model: Model, theta: Array) -> Angles:
    """Return the parameters with a uniform prior whose two ends join smoothly in the likelihood."""
    prior, found = model.prior, []
    for j in np.flatnonzero(prior.uniform):
        shares = (_STEPS * _ACROSS_THE_JOIN).reshape(-1, 1) % 1
        trials = np.tile(theta, (len(shares), 1, 1))
        trials[:, :, j] = prior.low[j] + shares * (prior.high[j] - prior.low[j])
        heights = model.log_likelihood(trials.reshape(-1, prior.m))
        # A likelihood that is merely even has equal ends too, but a kink between them.
        if any(map(_is_smooth, heights.reshape(len(_STEPS), len(_ACROSS_THE_JOIN), -1))):
            found.append(j)
    low, count = prior.low[found], len(found)
    return Angles(
        np.array(found, dtype=int), low, prior.high[found] - low, np.eye(count), np.zeros(count)
    )


def _is_smooth(heights: Array) -> bool:
    """Tell whether each column, of log L across the join, lies on a parabola, and not all flat."""
    basis, rises = np.vander(_ACROSS_THE_JOIN, 3), heights - heights[0]
    misses = rises - basis @ np.linalg.pinv(basis) @ rises
    return bool(np.abs(misses).max() < _SMOOTH_JOIN * np.abs(rises).max())
