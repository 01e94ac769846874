"""The free parameters' independent distributions as one prior, in coordinates without edges."""

from functools import reduce
from typing import Any

import numpy as np

from ockham_lib.inputs import Array
from ockham_lib.model.marginal import Marginal
from ockham_lib.model.stated_prior import PriorLike, StatedPrior

_PROBES = np.array([1e-3, 0.1, 0.4, 0.8, 0.999])


class Prior:
    """The prior of the free parameters, theta. Its methods take and return one row per point."""

    def __init__(self, prior: PriorLike | StatedPrior, *, max_parameters: int) -> None:
        self.stated = prior if isinstance(prior, StatedPrior) else StatedPrior.of(prior)
        free = self.stated.free
        if len(free) > max_parameters:
            raise ValueError(
                f"prior has {len(free)} parameters, and this method's limit is "
                f"{max_parameters}; use linear_evidence if the model is linear, or else a nested "
                "sampler."
            )
        self.marginals = [Marginal(each, f"prior for {name}") for name, each in free]
        self.low = np.array([marginal.low for marginal in self.marginals])
        self.high = np.array([marginal.high for marginal in self.marginals])
        self.spread = np.array([marginal.spread for marginal in self.marginals])
        self.m = len(free)
        self.widths = np.array([marginal.width for marginal in self.marginals])
        self.typical = self.stated.from_free(np.array([[d.median for d in self.marginals]]))[0]
        # Priors count as the same, or as uniform, if their quantiles are.
        quantiles = np.reshape(
            [each.quantile(_PROBES) for each in self.marginals], (-1, len(_PROBES))
        )
        self.kinds = [quantiles.tolist().index(row) for row in quantiles.tolist()]
        with np.errstate(invalid="ignore"):
            shares = (quantiles - self.low[:, None]) / (self.high - self.low)[:, None]
        self.uniform = (np.abs(shares - _PROBES) < 1e-9).all(axis=1)

    def to_theta(self, u: Array) -> Array:
        columns = zip(self.marginals, np.ascontiguousarray(u.T), strict=True)
        return np.array([marginal.to_theta(column) for marginal, column in columns]).T

    def to_u(self, theta: Array) -> Array:
        return np.array([each.to_u(theta[:, j]) for j, each in enumerate(self.marginals)]).T

    def from_cube(self, cube: Array) -> Array:
        """Turn uniform points in the unit cube into draws of u."""
        return self.to_u(self.quantiles(cube))

    def quantiles(self, cube: Array) -> Array:
        """Turn uniform points in the unit cube into draws of theta."""
        return np.array([d.quantile(cube[:, j]) for j, d in enumerate(self.marginals)]).T

    def log_density(self, theta: Array) -> Array:
        """Return the log density of u at these theta."""
        return reduce(np.add, (d.log_density(theta[:, j]) for j, d in enumerate(self.marginals)))

    def log_density_at(self, u: Array) -> Array:
        return self.log_density(self.to_theta(u))

    def log_pdf(self, theta: Array, chosen: Any) -> Array:
        """Return the log density of theta itself, over the chosen entries of each row."""
        total = np.zeros(len(theta))
        for j in np.flatnonzero(chosen.any(axis=0)):
            marginal, rows = self.marginals[j], np.flatnonzero(chosen[:, j])
            values = theta[rows, j]
            inside = (values > marginal.low) & (values < marginal.high)
            total[rows] += np.where(inside, marginal.log_pdf(values), -np.inf)
        return total

    def allows(self, theta: Array) -> Any:
        """Tell which points meet the reader's condition."""
        return self.stated.allowed is None or self.stated.allowed(self.stated.from_free(theta))

    def describe(self, theta: Array, digits: int = 5) -> str:
        """Write one point for an error message, in the reader's parameters."""
        values = zip(self.stated.names, self.stated.from_free(theta[None])[0], strict=True)
        return ", ".join(f"{name} = {x:.{digits}g}" for name, x in values)
