"""Fit a mixture by cutting a cloud of points into cells that one Gaussian each describes well.

Clustering by distance fails here: most directions hold only noise, which hides the few that matter.
"""

from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np

from ockham_lib.inputs import Array, Indices
from ockham_lib.nonlinear.importance.bend import STRAIGHT, Bend
from ockham_lib.nonlinear.importance.mixture import Mixture, covariance_roots, gaussians_of

_CUTS = np.c_[[-1, 0, 1]]  # In standard deviations of each parameter, from the cell's mean.
_ON_A_GAUSSIAN = np.c_[[-0.115, -0.187, -0.115]]  # The gain of each, with nothing to find.
_BENEFIT_OF_DOUBT = 0.2  # In log density, since refining wins more than a cut alone does.
_MOST_TRIED = 1000  # Points on which a cell's cuts are tried.
_REFINEMENTS = 2


def fit_mixture(
    points: Array, weights: Array, most: int, related: float = 1, bend: Bend = STRAIGHT
) -> Mixture:
    """Make the best cut while any helps, then refine by expectation-maximisation.

    `related` is how many of the points are worth one independent draw.
    """
    points = bend.straightened(points)
    columns = np.ascontiguousarray(points.T)
    cells = [_best_cut(columns, weights, np.flatnonzero(weights), related)]
    while len(cells) < most and max(gains := [cell.gain for cell in cells]) > 0:
        cell = cells.pop(int(np.argmax(gains)))
        below = columns[cell.parameter, cell.rows] < cell.mark
        cells += [_best_cut(columns, weights, cell.rows[side], related) for side in (below, ~below)]
    claims = np.zeros((len(cells), len(points)))
    for claim, cell in zip(claims, cells, strict=True):
        claim[cell.rows] = weights[cell.rows]
    mixture = gaussians_of(points, claims)
    for _ in range(_REFINEMENTS):
        mixture = gaussians_of(points, weights * mixture.log_density_and_claims(points)[1])
    return replace(mixture, bend=bend)


@dataclass(frozen=True)
class _Cell:
    """Some of the points, where their best cut lies, and what that cut would gain."""

    rows: Indices
    parameter: int
    mark: float
    gain: float


@np.errstate(all="ignore")  # A cut may leave nothing on one side.
def _best_cut(columns: Array, weights: Array, rows: Indices, related: float) -> _Cell:
    """Find the cut across one parameter that most raises the mean log density of the points."""
    m, stride = len(columns), 1 + len(rows) // _MOST_TRIED
    x, w = columns.take(rows[::stride], axis=1), weights.take(rows[::stride])
    w /= w.sum()
    centre = x @ w
    x -= centre[:, None]
    covariance = (x * w) @ x.T
    marks = _CUTS * np.sqrt(covariance.diagonal())
    below = (marks[:, :, None] > x).reshape(marks.size, -1).astype(float)
    # With a row of ones, the determinant of the second moments is that of the covariance.
    z = np.ones((m + 1, len(w)))
    z[1:] = np.linalg.inv(covariance_roots(covariance, centre, 1 / (w @ w))) @ x
    terms = np.concatenate([*(z[: k + 1] * row for k, row in enumerate(z * w)), w[None] ** 2])
    sums = np.array([lower := below @ terms.T, terms.sum(axis=1) - lower])
    shares, counts = sums[..., 0], sums[..., 0] ** 2 / sums[..., -1]
    moments = (sums / shares[..., None]).take(_unpacking(m + 1), axis=2)
    log_volumes = np.linalg.slogdet(moments + 1e-12 * np.eye(m + 1))[1] / 2
    # As in Akaike's criterion: the points tried flatter the fit, and a fit to all will still err.
    overfitting = (0.5 + related / stride) * m * (m + 3) / 2 / (counts - m - 2)
    gains = shares * (np.log(shares) - log_volumes - overfitting)
    gains[~((counts > 2 * m + 4) & (shares > 1e-9))] = -np.inf
    gains = (gains[0] + gains[1]).reshape(marks.shape) + (_BENEFIT_OF_DOUBT - _ON_A_GAUSSIAN)
    cut, j = divmod(int(gains.argmax()), m)
    return _Cell(rows, j, centre[j] + marks[cut, j], weights.take(rows).sum() * gains[cut, j])


@cache
def _unpacking(size: int) -> Any:
    """Return where each entry of a symmetric matrix stands in its lower triangle, read by rows."""
    column, row = np.sort(np.indices((size, size)), axis=0)
    return row * (row + 1) // 2 + column
