"""A linear model and its Gaussian prior, reduced to one small triangular matrix."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
lazy from scipy.linalg import lapack

from ockham_lib.inputs import Array
from ockham_lib.linear.exact_product import exact_product

EPSILON = float(np.finfo(float).eps)
_BLOCK_VALUES = 2**15  # Small enough to stay in the processor's cache.


@dataclass(frozen=True)
class Observations:
    """The rows [design, y], and each row's noise level if these differ."""

    panels: list[NDArray[Any]]
    sigma: Array | None

    def factorise(self, transform: Array | None = None) -> Array:
        """Return R of the QR decomposition of [design, y] @ transform / sigma.

        Each block of rows is stacked under the R so far, so memory does not grow with n.
        """
        width = sum(panel.shape[1] for panel in self.panels)
        factor = np.zeros((width, width), order="F")
        for rows, block in self._blocks(width):
            if transform is not None:
                block[width:] = exact_product(block[width:], transform)
            if self.sigma is not None:
                block[width:] /= self.sigma[rows, None]
            block[:width] = factor
            factor = _triangle(block)
        return factor

    def _blocks(self, width: int) -> Iterator[tuple[slice, Array]]:
        height = max(_BLOCK_VALUES // width, 16 * width)
        for start in range(0, len(self.panels[0]), height):
            rows = slice(start, start + height)
            pieces = [panel[rows] for panel in self.panels]
            block = np.empty((width + len(pieces[0]), width), order="F")
            np.concatenate(pieces, axis=1, out=block[width:], casting="unsafe")
            yield rows, block


def _triangle(matrix: Array) -> Array:
    width = matrix.shape[1]
    # The top rows are triangular already, so LAPACK stores only zeros below their diagonal.
    if width <= 80:  # The blocked algorithm pays only for wide matrices.
        return lapack.dgeqrf(matrix, overwrite_a=True)[0][:width]
    return lapack.dgeqrt(32, matrix, overwrite_a=True)[0][:width]


@dataclass(frozen=True)
class System:
    """Data and prior as rows of one least-squares problem in phi, theta = origin + basis @ phi.

    `data` and `prior` each end with their right-hand side. `basis` is upper triangular, and so is
    `prior_root` unless it is only the prior's standard deviations.
    """

    data: Array
    prior_mean: Array
    prior_root: Array
    basis: Array
    origin: Array

    @cached_property
    def prior(self) -> Array:
        rows = np.concatenate([self.basis, (self.prior_mean - self.origin)[:, None]], axis=1)
        if self.prior_root.ndim == 2:
            return lapack.dtrtrs(self.prior_root, rows)[0]
        return rows / self.prior_root.reshape(-1, 1)

    def triangles(self, sigmas: Array) -> Array:
        """Return R of the joint problem at each noise level, shape (k, m + 1, m + 1)."""
        m = len(self.origin)
        rows = np.empty((len(sigmas), 2 * m + 1, m + 1))
        rows[:, : m + 1] = self.data / sigmas[:, None, None]
        rows[:, m + 1 :] = self.prior
        return np.asarray(np.linalg.qr(rows, mode="r"))

    def log_integral(self, triangles: Array) -> Array:
        """Return the log of the prior average of exp(-chi^2 / 2), for each triangle."""
        diagonal = np.abs(triangles.diagonal(axis1=1, axis2=2))
        log_width_ratios = np.log(np.abs(self.prior.diagonal())) - np.log(diagonal[:, :-1])
        return log_width_ratios.sum(axis=1) - diagonal[:, -1] ** 2 / 2

    def residual(self, phi: Array) -> float:
        """Return the norm of the data's residuals at this point."""
        return math.hypot(*(self.data @ np.append(phi, -1)))

    def to_theta(self, phi: Array, root: Array) -> tuple[Array, Array]:
        """Carry means, and square roots of covariances, from phi to theta."""
        return self.origin + phi @ self.basis.T, self.basis @ root

    def recentred(self, observations: Observations, phi: Array, root: Array) -> System:
        """Start again from the rows, in coordinates where the posterior is a unit Gaussian.

        Nothing cancels in those coordinates, so one pass restores the digits that were lost.
        """
        origin, basis = self.to_theta(phi, root)
        transform = np.eye(len(origin) + 1)
        transform[:-1, :-1], transform[:-1, -1] = basis, -origin
        return replace(self, data=observations.factorise(transform), basis=basis, origin=origin)


def solve(triangle: Array) -> tuple[Array, Array]:
    """Return the least-squares solution and a square root of its covariance."""
    matrix = triangle[:-1, :-1]
    if not matrix.size:  # LAPACK refuses a model with no columns.
        return np.empty(0), matrix
    return lapack.dtrtrs(matrix, triangle[:-1, -1])[0], lapack.dtrtri(matrix)[0]


def sharpen(rows: Observations, rough: System, sigma: float) -> tuple[System, Array, Array, Array]:
    """Solve for the posterior, with further passes while rounding could show in the evidence.

    Return the final system, its triangle, and the posterior's mean and root in its coordinates.
    """
    system, n = rough, len(rows.panels[0])
    for _ in range(4):
        triangles = system.triangles(np.array([sigma]))
        phi, root = solve(triangles[0])
        misfit = abs(float(triangles[0, -1, -1]))
        rounding = EPSILON * _cancellation(triangles[0], phi, root) * (1 + misfit / math.sqrt(n))
        if not misfit < 1e150 or not math.isfinite(rounding):
            break
        if rounding < 3e-8 + 1e-14 * misfit**2:
            if (
                system is rough
                or _cancellation(rough.data, *system.to_theta(phi, root)) < 1e25 * sigma
            ):
                return system, triangles, phi, root
            break
        system = system.recentred(rows, phi, root)
    raise ValueError(
        "design, y and the prior span too many orders of magnitude beside sigma (the limit is "
        "about 25); check their units, or centre and scale x before taking powers."
    )


def best_fit(
    rough: System, system: System, phi: Array, n: int
) -> tuple[Array | None, Array | None, float]:
    """Return the estimate, its covariance's root at sigma = 1, and the residual norm."""
    residual = _unreachable_part(rough.data, n)
    if residual is None:
        residual = 0.0 if n == len(phi) else abs(float(system.data[-1, -1]))
        return *system.to_theta(*solve(system.data)), residual
    # Directions dropped as rounding can still improve the fit, and phi shows by how much.
    return None, None, min(residual, system.residual(phi))


def _cancellation(rows: Array, phi: Array, root: Array) -> float:
    """Return the size of the terms that cancel in the residuals, over the posterior's bulk."""
    sizes = np.abs(rows).max(axis=0)
    return float(sizes[:-1] @ (np.abs(phi) + np.abs(root).max(axis=1, initial=0)) + sizes[-1])


def _unreachable_part(factor: Array, n: int) -> float | None:
    """Return the residual norm if the columns are dependent to within rounding, else None."""
    sizes = np.abs(factor[:, :-1]).max(axis=0)
    scaled = factor[:, :-1] / np.where(sizes > 0, sizes, 1)
    if not sizes.size or lapack.dtrcon(scaled[:-1])[0] > 1e-11:
        return None
    directions, singular, _ = np.linalg.svd(scaled)
    tolerance = EPSILON * (8 + math.sqrt(n) / 4) * singular[0]
    rank = min(int((singular > tolerance).sum()), n)
    if rank == len(sizes):
        return None
    return 0.0 if rank == n else math.hypot(*(factor[:, -1] @ directions[:, rank:]))
