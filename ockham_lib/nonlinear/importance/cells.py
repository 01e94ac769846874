"""Fit a mixture by cutting a cloud of points into cells that one Gaussian each describes well.

Clustering by distance fails here: most directions hold only noise, which hides the few that matter.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ockham_lib.inputs import Array, Indices
from ockham_lib.nonlinear.importance.mixture import Mixture, gaussians_of

_CUTS = np.array([-1, 0, 1])  # In standard deviations of each parameter, from the cell's mean.
_ON_A_GAUSSIAN = np.array([-0.115, -0.187, -0.115])  # The gain of each, with nothing to find.
_BENEFIT_OF_DOUBT = 0.2  # In log density, since refining wins more than a cut alone does.
_MOST_TRIED = 1000  # Points on which a cell's cuts are tried.
_REFINEMENTS = 2


def fit_mixture(points: Array, weights: Array, most: int, related: float = 1) -> Mixture:
    """Make the best cut while any helps, then refine by expectation-maximisation.

    `related` is how many of the points are worth one independent draw.
    """
    cells = [_best_cut(points, weights, np.flatnonzero(weights), related)]
    while len(cells) < most and max(gains := [cell.gain for cell in cells]) > 0:
        cell = cells.pop(int(np.argmax(gains)))
        cells += [
            _best_cut(points, weights, cell.rows[side], related)
            for side in (cell.below, ~cell.below)
        ]
    claims = np.zeros((len(cells), len(points)))
    for claim, cell in zip(claims, cells, strict=True):
        claim[cell.rows] = weights[cell.rows]
    mixture = gaussians_of(points, claims)
    for _ in range(_REFINEMENTS):
        mixture = gaussians_of(points, weights * mixture.log_density_and_claims(points)[1])
    return mixture


@dataclass(frozen=True)
class _Cell:
    """Some of the points, which of them lie below their best cut, and what that cut would gain."""

    rows: Indices
    below: Any
    gain: float


@np.errstate(all="ignore")  # A cut may leave nothing on one side.
def _best_cut(points: Array, weights: Array, rows: Indices, related: float) -> _Cell:
    """Find the cut across one parameter that most raises the mean log density of the points."""
    m, stride = points.shape[1], 1 + len(rows) // _MOST_TRIED
    x, w = points[rows[::stride]], weights[rows[::stride]] / weights[rows[::stride]].sum()
    whole = gaussians_of(x, w[None])
    marks = whole.centres + _CUTS[:, None] * np.linalg.norm(whole.roots[0], axis=1)
    below = (marks[:, :, None] > x.T).reshape(marks.size, -1).astype(float)
    # With a row of ones, the determinant of the second moments is that of the covariance.
    z = np.vstack([np.ones(len(x)), np.linalg.inv(whole.roots[0]) @ (x - whole.centres).T])
    i, j = np.nonzero(np.tri(m + 1))
    terms = np.vstack([*(z[: k + 1] * row for k, row in enumerate(z * w)), w**2])
    sums = np.stack([lower := below @ terms.T, terms.sum(axis=1) - lower])
    shares, counts = sums[..., 0], sums[..., 0] ** 2 / sums[..., -1]
    moments = np.empty((*shares.shape, m + 1, m + 1))
    moments[..., i, j] = moments[..., j, i] = sums[..., :-1] / shares[..., None]
    log_volumes = np.linalg.slogdet(moments + 1e-12 * np.eye(m + 1))[1] / 2
    # As in Akaike's criterion: the points tried flatter the fit, and a fit to all will still err.
    overfitting = (0.5 + related / stride) * m * (m + 3) / 2 / (counts - m - 2)
    gains = (shares * (np.log(shares) - log_volumes - overfitting)).sum(axis=0)
    gains += _BENEFIT_OF_DOUBT - np.repeat(_ON_A_GAUSSIAN, m)
    gains = np.where(((counts > 2 * m + 4) & (shares > 1e-9)).all(axis=0), gains, -np.inf)
    best = gains.argmax()
    return _Cell(rows, points[rows, best % m] < marks.flat[best], weights[rows].sum() * gains[best])
