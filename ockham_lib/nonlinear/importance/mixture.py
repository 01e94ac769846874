"""A mixture of bell curves, fitted to imitate the posterior."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ockham_lib.inputs import Array


@dataclass(frozen=True)
class Mixture:
    """Components with shares (k,), centres (k, m), and square roots of covariances (k, m, m)."""

    shares: Array
    centres: Array
    roots: Array

    def blend(self, other: Mixture, share: float) -> Mixture:
        """Give `other` this share of a joint mixture."""
        return Mixture(
            np.concatenate([(1 - share) * self.shares, share * other.shares]),
            np.concatenate([self.centres, other.centres]),
            np.concatenate([self.roots, other.roots]),
        )

    def squared_distances(self, points: Array) -> Array:
        """Return each point's (columns) distance from each centre (rows), in its own units."""
        k, m = self.centres.shape
        standard = (self._whitening @ np.vstack([points.T, np.ones(len(points))])).reshape(k, m, -1)
        return np.einsum("kmn,kmn->kn", standard, standard)

    def log_density_and_claims(self, points: Array) -> tuple[Array, Array]:
        """Return the log density, up to a constant, and each component's (rows) share of it."""
        logs = -0.5 * self.squared_distances(points)
        logs += (np.log(self.shares) - self.log_volumes)[:, None]
        top = logs.max(axis=0)
        logs -= top
        claims = np.exp(np.maximum(logs, -200, out=logs), out=logs)  # exp is slow to underflow.
        totals = claims.sum(axis=0)
        claims /= totals
        return top + np.log(totals), claims

    @cached_property
    def log_volumes(self) -> Array:
        return np.linalg.slogdet(self.roots)[1]

    @cached_property
    def _whitening(self) -> Array:
        inverses = np.linalg.inv(self.roots)
        affine = np.concatenate([inverses, -inverses @ self.centres[:, :, None]], axis=2)
        return affine.reshape(self.centres.size, -1)


def gaussians_of(points: Array, claims: Array) -> Mixture:
    """Return the mean and covariance of each row of weights that holds enough points."""
    m = points.shape[1]
    totals = claims.sum(axis=1)
    counts = np.nan_to_num(totals**2 / np.einsum("kn,kn->k", claims, claims))
    kept = counts >= min(m + 2, counts.max())
    claims, totals, counts = claims[kept] / totals[kept, None], totals[kept], counts[kept]
    centres = claims @ points
    covariances = np.empty((len(claims), m, m))
    for covariance, claim, centre in zip(covariances, claims, centres, strict=True):
        near = np.flatnonzero(claim > 1e-9)  # Most points are nothing to most components.
        offsets = points.take(near, axis=0) - centre
        covariance[:] = (offsets.T * claim.take(near)) @ offsets
    covariances[:, range(m), range(m)] *= 1 + 1e-13
    covariances[:, range(m), range(m)] += (1e-15 * centres) ** 2 + 1e-200
    # A component fitted to few points is widened, since too narrow is the costly mistake.
    widening = np.sqrt(1 + 2 * m / counts)[:, None, None]
    return Mixture(totals / totals.sum(), centres, widening * np.linalg.cholesky(covariances))
