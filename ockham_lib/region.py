"""The high-likelihood region of a Gaussian peak (24-12 to 24-15, Exercise 24.1)."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
lazy from scipy import linalg, special

from ockham_lib import inputs
from ockham_lib.formatting import Rows, Tabular, from_log
from ockham_lib.inputs import Array


@dataclass(frozen=True, repr=False, eq=False)
class Region(Tabular):
    """The ellipsoid L > L0 whose volume, times Lmax, equals the integral of L (24-13).

    Attributes
    ----------
    radius
        Its radius R, in standard deviations.
    log_volume
        log V (24-14).
    log_threshold
        log(L0 / Lmax).
    semi_axes
        Its half-lengths, longest first.
    axes
        The directions of those half-lengths, as columns.
    posterior_mass
        The share of the posterior inside it, under a flat prior.
    """

    radius: float
    log_volume: float
    log_threshold: float
    semi_axes: Array
    axes: Array
    posterior_mass: float

    def _tables(self) -> Sequence[Rows]:
        rows = [
            ["High-likelihood region", f"m = {len(self.semi_axes)}"],
            ["radius R", f"{self.radius:.4g}"],
            ["volume V", from_log(self.log_volume, 4)],
            ["threshold L0 / Lmax", from_log(self.log_threshold, 4)],
            ["longest semi-axis", f"{self.semi_axes[0]:.4g}"],
            ["shortest semi-axis", f"{self.semi_axes[-1]:.4g}"],
            ["posterior mass inside", f"{self.posterior_mass:.4g}"],
        ]
        return [rows]


def high_likelihood_region(covariance: ArrayLike | None) -> Region:
    """Return the region that stands in for a Gaussian likelihood of this covariance (24-14).

    Parameters
    ----------
    covariance
        The matrix Sigma of 24-9, or one variance.

    Raises
    ------
    TypeError, ValueError
        If `covariance` is not a symmetric positive definite matrix of finite numbers.

    Examples
    --------
    >>> region = high_likelihood_region([[4, 0], [0, 1]])
    >>> region.semi_axes.round(3), round(region.posterior_mass, 3)
    (array([2.828, 1.414]), 0.632)
    """
    if covariance is None:
        raise ValueError(
            "covariance is None: this likelihood has no smooth peak, so it has no such region. "
            "Drop any parameter that the data do not determine."
        )
    sd, root = inputs.correlation_root(covariance)
    m = len(sd)
    radius = math.sqrt(2) * math.exp(math.lgamma(m / 2 + 1) / m)
    lengths, axes = _principal_axes(sd[:, None] * root, graded=bool(sd.max() > 1e4 * sd.min()))
    return Region(
        radius=radius,
        log_volume=float(m / 2 * math.log(2 * math.pi) + np.log(sd * root.diagonal()).sum()),
        log_threshold=-(radius**2) / 2,
        semi_axes=radius * lengths,
        axes=axes,
        posterior_mass=float(special.gammainc(m / 2, radius**2 / 2)),
    )


def _principal_axes(root: Array, *, graded: bool) -> tuple[Array, Array]:
    """Return the singular values and left singular vectors of a covariance's square root."""
    if not graded:
        axes, lengths, _ = np.linalg.svd(root)
        return lengths, axes
    # Jacobi's method is slower, but keeps the short axes when units differ enormously.
    lengths, _, axes, scale, *_ = linalg.lapack.dgejsv(root.T, joba=0, jobu=3, jobv=0, jobr=0)
    return lengths * (scale[0] / scale[1]), axes
