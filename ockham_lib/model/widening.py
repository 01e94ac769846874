"""A prior made wider or narrower, without moving it or letting it cross zero."""

import math
from typing import Any

import numpy as np
lazy from scipy import stats

from ockham_lib.inputs import Array
from ockham_lib.model.distributions import arguments, described, family
from ockham_lib.model.marginal import Marginal

_LOG_LARGEST = math.log(1e150)  # So that a parameter's square is still a number.


def widened(prior: Any, factor: float) -> Any:
    """Stretch a prior about its middle, or from an edge at which it is densest."""
    low, high = prior.support()
    if isinstance(prior, stats.Uniform):
        prior = stats.uniform(low, high - low)
    if family(prior) == "reciprocal_gen":  # Its width is its number of decades.
        given = arguments(prior)
        extra = math.log(given["b"] / given["a"]) * (factor - 1) / 2
        if np.abs(np.log([given["a"], given["b"]])).max() + extra > _LOG_LARGEST:
            raise ValueError(
                f"widen is {factor:g}, which multiplies the decades of a prior that is "
                f"{described(prior)}, and leaves floating point's range. Use a smaller factor."
            )
        ends = {"a": given["a"] / math.exp(extra), "b": given["b"] * math.exp(extra)}
        return stats.loguniform(**given | ends)
    if family(prior) == "uniform_gen":
        return _widened_uniform(low, high, factor)
    if not hasattr(prior, "dist"):
        return Stretched(prior, factor)
    anchor = prior.median()
    if np.isfinite(low) and np.isinf(high) and prior.pdf(prior.ppf(0.01)) >= prior.pdf(anchor):
        anchor = low
    elif np.isfinite([low, high]).any():
        return Stretched(prior, factor)
    given = arguments(prior)
    moved = {"loc": anchor + factor * (given["loc"] - anchor), "scale": factor * given["scale"]}
    return prior.dist(**given | moved)


def _widened_uniform(low: float, high: float, factor: float) -> Any:
    width = factor * (high - low)
    start = (low + high - width) / 2
    if low >= 0:
        start = max(start, 0) if low else 0
    elif high <= 0:
        start = min(start, -width) if high else -width
    return stats.uniform(start, width)


class Stretched:
    """A prior stretched about its median in the logarithm or the logit, so its edges stay put."""

    def __init__(self, prior: Any, factor: float) -> None:
        self._prior, self._factor, self._line = prior, factor, Marginal(prior, "prior")
        self.support, self.median = prior.support, prior.median

    def __str__(self) -> str:
        return f"{described(self._prior)}, stretched {self._factor:.3g} times about its median"

    def _moved(self, theta: Any, factor: float) -> Array:
        centre, u = self._line.to_u(np.array(self._line.median)), self._line.to_u(np.asarray(theta))
        with np.errstate(over="ignore"):
            return self._line.to_theta(centre + factor * (u - centre))

    def cdf(self, theta: Array) -> Array:
        return self._prior.cdf(self._moved(theta, 1 / self._factor))

    def ppf(self, p: Array) -> Array:
        return self._moved(self._line.quantile(p), self._factor)

    def rvs(self, size: int, random_state: np.random.Generator) -> Array:
        return self.ppf(random_state.random(size))

    def logpdf(self, theta: Array) -> Array:
        before = self._moved(theta, 1 / self._factor)
        slopes = self._line.log_slope(before) - self._line.log_slope(theta)
        return self._prior.logpdf(before) + slopes - math.log(self._factor)

    def pdf(self, theta: Array) -> Array:
        return np.exp(self.logpdf(theta))
