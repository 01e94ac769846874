"""A mixture of bell curves, fitted to imitate the posterior."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ockham_lib.inputs import Array
from ockham_lib.nonlinear.importance.bend import STRAIGHT, Bend

_LEAST_LOG = -80.0  # exp is slow where it underflows.


@dataclass(frozen=True)
class Mixture:
    """Components with shares (k,), centres (k, m), and square roots of covariances (k, m, m).

    They, and the points that the methods take, are in the coordinates that `bend` straightens.
    """

    shares: Array
    centres: Array
    roots: Array
    bend: Bend = STRAIGHT

    def blend(self, other: Mixture, share: float) -> Mixture:
        """Give `other` this share of a joint mixture. It must have the same bend, or none."""
        lacking = STRAIGHT if other.bend is self.bend else self.bend
        return Mixture(
            np.concatenate([(1 - share) * self.shares, share * other.shares]),
            np.concatenate([self.centres, lacking.straightened(other.centres)]),
            np.concatenate([self.roots, lacking.straightened_axes(other.centres, other.roots)]),
            self.bend,
        )

    def squared_distances(self, points: Array) -> Array:
        """Return each point's (columns) distance from each centre (rows), in its own units."""
        k, m = self.centres.shape
        padded = np.ones((m + 1, len(points)))
        padded[:m] = points.T
        standard = (self._whitening @ padded).reshape(k, m, -1)
        return np.einsum("kmn,kmn->kn", standard, standard)

    def log_density_and_claims(self, points: Array) -> tuple[Array, Array]:
        """Return the log density, up to a constant, and each component's (rows) share of it."""
        logs = self.squared_distances(points)
        logs *= -0.5
        logs += (np.log(self.shares) - self.log_volumes)[:, None]
        top = logs.max(axis=0)
        logs -= top
        claims = rough_exp_in_place(logs)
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


def rough_exp_in_place(logs: Array) -> Array:
    """Overwrite `logs` with exp, to five digits and as zero below e^-80, in a third of the time."""
    single = np.maximum(logs, _LEAST_LOG, dtype=np.float32)
    np.exp(single, out=single)
    single *= logs > _LEAST_LOG
    logs[:] = single
    return logs


def gaussians_of(points: Array, claims: Array) -> Mixture:
    """Return the mean and covariance of each row of weights that holds enough points."""
    m = points.shape[1]
    totals = claims.sum(axis=1)
    counts = np.fmax(totals**2 / np.vecdot(claims, claims), 0)
    kept = counts >= min(m + 2, counts.max())
    claims, totals, counts = claims[kept] / totals[kept, None], totals[kept], counts[kept]
    centres = claims @ points
    covariances = np.empty((len(claims), m, m))
    for covariance, claim, centre in zip(covariances, claims, centres, strict=True):
        near = np.flatnonzero(claim > 1e-9)  # Most points are nothing to most components.
        offsets = points.take(near, axis=0) - centre
        covariance[:] = (offsets.T * claim.take(near)) @ offsets
    return Mixture(totals / totals.sum(), centres, covariance_roots(covariances, centres, counts))


def covariance_roots(covariances: Array, centres: Array, counts: Array) -> Array:
    """Return the roots of Gaussians fitted to so many points, even points that are all the same."""
    m = centres.shape[-1]
    floors = 1e-13 * covariances.diagonal(axis1=-2, axis2=-1) + (1e-15 * centres) ** 2 + 1e-200
    # A component fitted to few points is widened, since too narrow is the costly mistake.
    widening = np.sqrt(1 + 2 * m / counts)[..., None, None]
    return widening * np.linalg.cholesky(covariances + floors[..., None] * np.eye(m))
