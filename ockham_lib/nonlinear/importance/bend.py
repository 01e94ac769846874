"""Straighten curved ridges, so that one Gaussian does the work of a long chain of them.

A parameter that follows a polynomial in the others is measured from that polynomial. This is a
shear: it keeps every volume, so densities need no correction.
"""

import itertools
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ockham_lib.inputs import Array, Indices, Truths

_HIGHEST_POWER = 5  # Of one parameter. Two different ones are only multiplied.
_REACH = 4.0  # In standard deviations. Beyond this a polynomial would run wild, so z is clipped.
_MOST_FITTED, _MOST_TERMS = 3000, 8
# The least gains in mean log density that are worth having. A mixture follows a slight bend better
# by itself, but several ridges multiply the number of Gaussians that it needs.
_LEAST_FOR_TERM, _LEAST_FOR_RIDGE, _LEAST_FOR_BEND = 0.02, 0.1, 1.8
_CHANCE_GAIN = 6.0  # The best useless term gains this, divided by the number of independent points.
# A stray is this many median distances from a ridge, within this many standard deviations of its
# middle. At its ends a polynomial is expected to miss.
_STRAY, _MIDDLE = 25, 1.5
_NUDGE = 1e-6  # In standard deviations, to measure a ridge's slope.


@dataclass(frozen=True)
class Ridge:
    """One parameter as a polynomial in z, the others in standard deviations from their centre.

    A term (i, j, k) is z_i times z_j to the power k; so (i, i, 0) is z_i, and (i, i, 1) its square.
    """

    parameter: int
    centre: Array
    scale: Array
    terms: Indices
    coefficients: Array

    def at(self, points: Array) -> Array:
        return self.coefficients @ _products((points - self.centre) / self.scale, self.terms)

    def has_strays(self, points: Array) -> bool:
        """Tell whether any point lies far to one side of the ridge's middle."""
        across = points[:, self.parameter] - self.at(points)
        distances = np.abs(across - np.median(across))
        along = np.unique(self.terms[self.terms[:, 2] > 0, :2])
        middle = (np.abs(points - self.centre) < _MIDDLE * self.scale)[:, along].all(axis=1)
        return bool((distances[middle] > _STRAY * np.median(distances)).any())


@dataclass(frozen=True)
class Bend:
    """Ridges in order. None depends on an earlier one's parameter, so the shear can be undone."""

    ridges: tuple[Ridge, ...]

    def straightened(self, points: Array) -> Array:
        return _sheared(points, self.ridges, -1)

    def bent(self, points: Array) -> Array:
        return _sheared(points, reversed(self.ridges), 1)

    def straightened_axes(self, centres: Array, roots: Array) -> Array:
        """Return what becomes of small axes (the columns of each root) at these centres."""
        roots = roots.copy()
        for ridge in self.ridges:
            steps = np.diag(_NUDGE * ridge.scale)
            rises = np.array([ridge.at(centres + step) - ridge.at(centres) for step in steps])
            roots[:, ridge.parameter] -= np.vecmat(rises.T / steps.diagonal(), roots)
        return roots


STRAIGHT = Bend(())


def _sheared(points: Array, ridges: Iterable[Ridge], sign: int) -> Array:
    for ridge in ridges:
        points = points.copy(order="F")
        points[:, ridge.parameter] += sign * ridge.at(points)
    return points


def _products(z: Array, terms: Indices) -> Array:
    """Return a row for each term. Only the linear ones go on beyond the reach."""
    clipped, rows = np.clip(z.T, -_REACH, _REACH), np.empty((len(terms), len(z)))
    for row, (i, j, power) in zip(rows, terms.tolist(), strict=True):
        row[:] = clipped[i] if power else z[:, i]
        for _ in range(power):
            row *= clipped[j]
    return rows


@np.errstate(all="ignore")  # A parameter may not vary at all.
def fit_bend(points: Array, weights: Array, related: float) -> Bend:
    """Describe the most curved parameter by the others, then the next by those left, and so on.

    `related` is how many of the points are worth one independent draw.
    """
    m, stride = points.shape[1], 1 + len(points) // _MOST_FITTED
    x, w = points[::stride], weights[::stride] / weights[::stride].sum()
    centre = w @ x
    scale = np.sqrt(w @ (x - centre) ** 2)
    powers = [(i, i, k) for k in range(_HIGHEST_POWER) for i in range(m)]
    terms = np.array(powers + [(i, j, 1) for i, j in itertools.combinations(range(m), 2)])
    rows = _products((x - centre) / scale, terms)
    rows = (rows - (rows @ w)[:, None]) * np.sqrt(w)
    gram = np.nan_to_num(rows @ rows.T)
    gram += 1e-10 * np.diag(1 + gram.diagonal())  # Terms may coincide, or be constant.
    price = _LEAST_FOR_TERM + _CHANCE_GAIN * max(related / stride, 1) * (w @ w)
    # A gain seldom rises as parameters are set aside, so only the leading one is worked out again.
    gains, free, ridges, total = np.full(m, np.inf), np.ones(m, bool), [], 0.0
    while gains.max() > _LEAST_FOR_RIDGE:
        j = int(gains.argmax())
        usable = (free & (np.arange(m) != j))[terms[:, :2]].all(axis=1)
        linear = np.flatnonzero(usable & (terms[:, 2] == 0))
        chosen, gains[j] = _best_terms(gram, j, linear, usable, price)
        if gains[j] == gains.max() > _LEAST_FOR_RIDGE:
            fit = np.linalg.solve(gram[np.ix_(chosen, chosen)], gram[chosen, j])
            ridges.append(Ridge(j, centre, scale, terms[chosen], scale[j] * fit))
            total, gains[j], free[j] = total + gains[j], 0, False
    # A few strays may stand for a second ridge, which straightening the first would hide.
    if total < _LEAST_FOR_BEND or any(ridge.has_strays(points) for ridge in ridges):
        return STRAIGHT
    return Bend(tuple(ridges))


def _best_terms(
    gram: Array, target: int, chosen: Indices, usable: Truths, price: float
) -> tuple[Indices, float]:
    """Add terms to a regression while each gains over its price; return them and the net gain."""
    profit = 0.0
    for _ in range(_MOST_TERMS):
        fits = np.linalg.solve(gram[np.ix_(chosen, chosen)], gram[chosen])
        # Of what the chosen terms leave unexplained.
        variances = gram.diagonal() - (gram[chosen] * fits).sum(axis=0)
        covariances = gram[target] - gram[target, chosen] @ fits
        new = usable & (variances > 1e-7 * (1 + gram.diagonal()))
        explained = np.where(new, covariances**2 / variances / variances[target], 0)
        gain = -np.log1p(-np.minimum(explained.max(), 1 - 1e-9)) / 2
        if not gain > price:
            break
        chosen, profit = np.append(chosen, explained.argmax()), profit + gain - price
    return chosen, profit
