"""The Gaussian prior of a linear model's coefficients (24-29)."""

from dataclasses import dataclass
from typing import Any

import numpy as np
lazy from scipy import special, stats

from ockham_lib import inputs
from ockham_lib.inputs import Array
from ockham_lib.model.distributions import described, draw, tail
from ockham_lib.model.names import in_order


@dataclass(frozen=True)
class GaussianPrior:
    """The coefficients' prior (24-29), and that of any unknown sigma.

    `root` holds their standard deviations, or is an upper triangular root of their covariance.
    """

    mean: Array
    root: Array
    sigma: Any

    @property
    def _sd(self) -> Array:
        return (
            np.linalg.norm(self.root, axis=1) if self.root.ndim == 2 else self.root + 0 * self.mean
        )

    def tails(self, theta: Array) -> Array:
        tails = special.ndtr(-np.abs(theta[:, : len(self.mean)] - self.mean) / self._sd)
        return tails if self.sigma is None else np.c_[tails, tail(self.sigma, theta[:, -1])]

    def described(self) -> list[str]:
        normals = map(described, map(stats.norm, self.mean, self._sd, strict=True))
        texts = ["jointly " * (self.root.ndim == 2) + each for each in normals]
        return texts if self.sigma is None else [*texts, described(self.sigma)]

    def draw(self, count: int, rng: np.random.Generator) -> Array:
        normal = rng.standard_normal((count, len(self.mean)))
        theta = self.mean + (normal @ self.root.T if self.root.ndim == 2 else normal * self.root)
        return theta if self.sigma is None else np.c_[theta, draw(self.sigma, count, rng)]


def read_prior(
    names: tuple[str, ...], sigma: Any, prior_sd: Any, prior_mean: Any, prior_cov: Any
) -> GaussianPrior:
    """Check what the reader gave, and match it to the design's columns."""
    m, owner = len(names), "design's columns"
    if (prior_sd is None) == (prior_cov is None):
        raise TypeError(f"Give either prior_sd or prior_cov. {inputs.IMPROPER}")
    mean = in_order(prior_mean, names, "prior_mean", owner)
    mean = inputs.one_or_each(mean, "prior_mean", m, "column") + np.zeros(m)
    if prior_cov is None:
        widths = _widths(in_order(prior_sd, names, "prior_sd", owner), m)
        return GaussianPrior(mean, widths.copy(), sigma)
    if hasattr(prior_cov, "columns"):
        columns = in_order(dict(prior_cov.items()), names, "prior_cov", owner)
        prior_cov = [in_order(column, names, "prior_cov", owner) for column in columns]
    # Reversing the order turns a lower triangular root into an upper one.
    sd, root = inputs.correlation_root(np.flip(prior_cov), "prior_cov")
    if len(sd) != m:
        raise ValueError(f"prior_cov has {len(sd)} rows; give one for each of the {m} columns.")
    return GaussianPrior(mean, np.flip(sd[:, None] * root), sigma)


def _widths(prior_sd: Any, m: int) -> Array:
    """Return positive, finite prior widths: one, or one per column."""
    try:
        array = inputs.one_or_each(prior_sd, "prior_sd", m, "column")
    except ValueError:
        if np.any(np.asarray(prior_sd, dtype=object) == np.inf):
            raise ValueError(f"prior_sd is infinite. {inputs.IMPROPER}") from None
        raise
    advice = "to pin a parameter to its prior_mean, give it a very small width"
    inputs.require_positive(array, "prior_sd", advice)
    return array
