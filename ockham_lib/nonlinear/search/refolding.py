"""Choose how to sort the parts and where to cut the angles, and carry peaks into that folding."""

import itertools
from dataclasses import replace

import numpy as np

from ockham_lib.inputs import Array
from ockham_lib.model.folding import Angles, Folding
from ockham_lib.model.likelihood import Model
from ockham_lib.nonlinear.search.climb import Summits, climb

_NUDGE = 1e-2  # In standard deviations.
_DRAWS_OF_A_PEAK, _REACH = 64, 1.3  # And how much farther they go than its own would.
_SHEAR_GAIN = 0.1  # In the length of the mean unit vector, for a sum of angles to replace one.


def tightest(model: Model, theta: Array) -> Folding:
    """Choose the sorting keys and the cuts that gather these points most closely."""
    angles, sets = model.folding.angles, []
    for components in model.folding.sets:
        choices = [replace(components, key=key) for key in range(components.indices.shape[1])]
        sets.append(min(choices, key=lambda each: _log_volume(model, each.sorted(theta))))
        theta = sets[-1].sorted(theta)
    return Folding(tuple(sets), _recut(angles, angles.turns(theta)))


def _log_volume(model: Model, theta: Array) -> float:
    u = model.prior.to_u(theta)
    return float(np.linalg.slogdet(np.cov(u.T))[1])


def _recut(angles: Angles, turns: Array) -> Angles:
    """Measure one angle from another if the data fix only their sum; then cut where few lie."""

    def mean_vector(weights: Array) -> Array:
        return np.exp(2j * np.pi * turns @ weights).mean(axis=0)

    shear = np.eye(len(angles.indices))
    for (i, j), sign in itertools.product(itertools.permutations(range(len(shear)), 2), (1, -1)):
        combined = shear[:, j] + sign * shear[:, i]
        if abs(mean_vector(combined)) > abs(mean_vector(shear[:, [i, j]])).max() + _SHEAR_GAIN:
            shear[:, j] = combined
    return replace(angles, shear=shear, cuts=np.angle(-mean_vector(shear)) / (2 * np.pi))


def carried(
    model: Model, peaks: Summits, angles: Angles, sorted_as: Array | None = None
) -> Summits:
    """Return in the model's folding these peaks, found in any labelling and under other cuts.

    Each is relabelled as its centre would be, or else as its row of `sorted_as`.
    """
    prior, m = model.prior, model.prior.m
    if not (model.folding.sets or len(angles.indices)):
        return peaks
    near = peaks.points[:, None] + np.pad(_NUDGE * peaks.axes.mT, [(0, 0), (1, 0), (0, 0)])
    theta = angles.turned_back(prior.to_theta(near.reshape(-1, m)))
    sorted_as = (theta[:: m + 1] if sorted_as is None else sorted_as).repeat(m + 1, axis=0)
    for parts in model.folding.sets:
        theta = parts.sorted(theta, parts.keys(sorted_as))
    near = prior.to_u(model.folding.angles.turned(theta)).reshape(near.shape)
    points, axes = near[:, 0], (near[:, 1:] - near[:, :1]).mT / _NUDGE
    stretch = prior.log_density_at(points) - prior.log_density_at(peaks.points)
    moved = replace(peaks, points=points, axes=axes, heights=peaks.heights + stretch)
    return moved[np.isfinite(moved.log_masses)]


def in_pieces(model: Model, peaks: Summits, angles: Angles, rng: np.random.Generator) -> Summits:
    """Carry each peak in every order that its draws take, with that order's share of its mass.

    The edge of the labelling can cut through a peak, and sorting then puts one piece far away.
    """
    if not model.folding.sets:
        return carried(model, peaks, angles)
    steps = _REACH * rng.standard_normal((_DRAWS_OF_A_PEAK, model.prior.m)) @ peaks.axes.mT
    draws = (peaks.points[:, None] + steps).reshape(-1, model.prior.m)
    theta, source = (
        angles.turned_back(model.prior.to_theta(draws)),
        np.arange(len(peaks)).repeat(_DRAWS_OF_A_PEAK),
    )
    orders = np.column_stack([source, *(each.keys(theta).argsort() for each in model.folding.sets)])
    first, counts = np.unique(orders, axis=0, return_index=True, return_counts=True)[1:]
    pieces = peaks[source[first]]
    pieces = replace(pieces, heights=pieces.heights + np.log(counts / _DRAWS_OF_A_PEAK))
    return carried(model, pieces, angles, theta[first])


def folded_summits(model: Model, starts: Array, rival: float) -> Summits:
    """Climb the posterior, across the labelling's edge if need be, and then sort the labels."""
    folding, model.folding = model.folding, replace(model.folding, sets=())
    ends = climb(
        model.posterior_height, starts, model.prior.spread, rival=rival, stepped=model.stepped
    )
    model.folding = folding
    return carried(model, ends, folding.angles)
