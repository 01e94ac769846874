"""A linear model's evidence and posterior, at many noise levels at once."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
lazy from scipy import linalg

from ockham_lib.inputs import Array
from ockham_lib.linear.least_squares import EPSILON, System, solve

_VALUES_PER_BATCH = 2**18
_ROUNDING_ALLOWED = 1e-7  # In the log evidence.


def given_noise(system: System, n: int, least_sigma: float) -> Diagonalised | Refactorised:
    """Diagonalise once where that keeps enough digits, and otherwise factorise at every level."""
    fast = Diagonalised.of(system)
    accurate = EPSILON * fast.cancellation * math.sqrt(n) < _ROUNDING_ALLOWED * least_sigma
    return fast if accurate else Refactorised(system)


@dataclass(frozen=True)
class Diagonalised:
    """In coordinates where the prior is a unit Gaussian and the data measure each one apart.

    Coordinate i is measured as `readings[i] = gains[i] * value + noise`, which is 24-30 again.
    """

    centre: Array
    axes: Array
    gains: Array
    readings: Array
    leftover: float

    @classmethod
    def of(cls, system: System) -> Diagonalised:
        centre, root = solve(np.vstack([system.prior, np.zeros(len(system.data))]))
        target = system.data[:, -1] - system.data[:, :-1] @ centre
        left, gains, right = linalg.svd(system.data[:, :-1] @ root, full_matrices=False)
        readings = target @ left
        leftover = math.hypot(*(target - left @ readings))
        return cls(*system.to_theta(centre, root @ right.T), gains, readings, leftover)

    @property
    def cancellation(self) -> float:
        """The size of the largest terms whose rounding reaches the residuals."""
        sizes = np.abs(self.readings) / np.maximum(self.gains, self.leftover)
        return self.gains.max(initial=0) * (1 + sizes.max(initial=0)) + math.hypot(*self.readings)

    def log_integral(self, sigmas: Array) -> Array:
        spreads = np.hypot(sigmas[:, None], self.gains)
        terms = np.log(sigmas[:, None] / spreads) - (self.readings / spreads) ** 2 / 2
        return terms.sum(axis=1) - (self.leftover / sigmas) ** 2 / 2

    def moments(self, sigmas: Array, weights: Array) -> tuple[Array, Array]:
        """Return the mean at each level, and the weighted average of the covariances."""
        means, widths = self._posteriors(sigmas)
        return means, (self.axes * (weights @ widths**2)) @ self.axes.T

    def posterior(self, sigma: float) -> tuple[Array, Array]:
        """Return the mean, and a square root of the covariance."""
        means, widths = self._posteriors(np.array([sigma]))
        return means[0], self.axes * widths

    def _posteriors(self, sigmas: Array) -> tuple[Array, Array]:
        spreads = np.hypot(sigmas[:, None], self.gains)
        shifts = (self.gains / spreads) * (self.readings / spreads)
        return self.centre + shifts @ self.axes.T, sigmas[:, None] / spreads


@dataclass(frozen=True)
class Refactorised:
    """The same by one QR for each level, which stays exact however ill-conditioned the design."""

    system: System

    def log_integral(self, sigmas: Array) -> Array:
        return np.concatenate([self.system.log_integral(t) for _, t in self._batches(sigmas)])

    def moments(self, sigmas: Array, weights: Array) -> tuple[Array, Array]:
        m = len(self.system.origin)
        means, within = np.empty((len(sigmas), m)), np.zeros((m, m))
        for rows, triangles in self._batches(sigmas):
            inverses = np.linalg.inv(triangles[:, :-1, :-1]).astype(float, copy=False)
            phi = (inverses @ triangles[:, :-1, -1:])[..., 0]
            means[rows], roots = self.system.to_theta(phi, inverses)
            within += np.tensordot(weights[rows], roots @ roots.mT, axes=1)
        return means, within

    def posterior(self, sigma: float) -> tuple[Array, Array]:
        return self.system.to_theta(*solve(self.system.triangles(np.array([sigma]))[0]))

    def _batches(self, sigmas: Array) -> Iterator[tuple[slice, Array]]:
        size = 1 + _VALUES_PER_BATCH // self.system.data.size
        for start in range(0, len(sigmas), size):
            rows = slice(start, start + size)
            yield rows, self.system.triangles(sigmas[rows])
