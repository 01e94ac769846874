"""One parameter's prior, in a coordinate without edges."""

import math
from functools import partial
from typing import Any

import numpy as np
lazy from scipy import special, stats
lazy from scipy.optimize import elementwise

from ockham_lib import inputs
from ockham_lib.inputs import Array
from ockham_lib.model import distributions
from ockham_lib.model.distributions import is_discrete, is_distribution

# This many floats beside an edge count as the edge, so that rounding cannot carry a draw out of it.
_EDGE = 64


class Marginal:
    """One parameter's prior, and a map from the whole real line, u, onto its support.

    The map is a scaling, an exponential or a logistic curve. Unlike the prior's own quantile
    function, these stay exact however far into a tail the data lie.
    """

    def __init__(self, distribution: Any, label: str) -> None:
        _check_kind(distribution, label)
        distributions.keep_normals_whole()
        with np.errstate(all="ignore"):
            ends = np.asarray(distribution.support(), dtype=float)
            if ends.shape != (2,):
                raise ValueError(f"{label} has array parameters; give each its own distribution.")
            self.log_pdf, self.quantile = _density_and_quantile(distribution, *ends)
            self.median = float(self.quantile(np.array([0.5]))[0])
            # A vague prior can hold most of its mass nearer to an edge than floats resolve.
            for tail in (0.16, 1e-3, 1e-6):
                lower, upper = self.quantile(np.array([tail, 1 - tail])).tolist()
                if lower != upper:
                    break
        self.low, self.high = ends.tolist()
        upper = min(upper, 1e300)  # Some vague but proper priors reach beyond floating point.
        if not -np.inf < lower < upper:
            raise ValueError(
                f"{label} is not a proper distribution: check that its width is positive and "
                f"finite. {inputs.IMPROPER}"
            )
        self._inside = np.nextafter(ends, ends[::-1]).tolist()
        margins = _EDGE * np.nan_to_num(np.spacing(np.abs(ends)))
        self._resolved = np.clip(ends + margins * [1, -1], *self._inside).tolist()
        self._has_low, self._has_high = np.isfinite(ends).tolist()
        self.cdf = distribution.cdf
        self.width = (upper - lower) / 2
        self.spread = float(np.ptp(self.to_u(np.array([lower, upper])))) / 2

    def to_theta(self, u: Array) -> Array:
        if self._has_low and self._has_high:
            theta = self._logistic(u)
        elif self._has_low or self._has_high:
            theta = self.low + np.exp(u) if self._has_low else self.high - np.exp(-u)
        else:
            theta = self.width * u
        return np.minimum(np.maximum(theta, self._inside[0]), self._inside[1])

    def to_u(self, theta: Array) -> Array:
        if not (self._has_low or self._has_high):
            return theta / self.width
        inside = np.clip(theta, *self._inside)
        if self._has_low and self._has_high and self.low < 0 < self.high:
            return np.log1p(-inside / self.low) - np.log1p(-inside / self.high)
        above = np.log(inside - self.low) if self._has_low else np.zeros_like(inside)
        return above - (np.log(self.high - inside) if self._has_high else 0)

    def _logistic(self, u: Array) -> Array:
        """Measure from the point of the interval nearest zero, where floats are densest."""
        if self.low < 0 < self.high:
            u = np.minimum(u, 700)
            return self.high * (np.expm1(u) / (np.exp(u) - self.high / self.low))
        if self.low >= 0:
            return self.low + (self.high - self.low) / (1 + np.exp(-u))
        return self.high - (self.high - self.low) / (1 + np.exp(u))

    def log_density(self, theta: Array) -> Array:
        """Return the log density of u at these theta; minus infinity where u has hit an edge."""
        values = self.log_slope(theta) + self.log_pdf(theta)
        lost = (theta <= self._resolved[0]) | (theta >= self._resolved[1]) | ~(values < np.inf)
        values[lost] = -np.inf
        return values

    def log_slope(self, theta: Array) -> Array:
        """Return the log of d theta / du."""
        if self._has_low and self._has_high:
            gaps = theta - self.low, self.high - theta
            return np.log(np.maximum(*gaps) / (self.high - self.low) * np.minimum(*gaps))
        if self._has_low or self._has_high:
            return np.log(theta - self.low if self._has_low else self.high - theta)
        return np.full(np.shape(theta), math.log(self.width))


def _density_and_quantile(distribution: Any, low: float, high: float) -> tuple[Any, Any]:
    """Bypass scipy for the commonest priors, where its overhead is a quarter of a run."""
    family = distributions.family(distribution)
    if family == "uniform_gen":
        return lambda _: -np.log(high - low), lambda p: low + (high - low) * p
    if family == "reciprocal_gen":
        # Its density is 1 / (x - origin), and the origin is zero unless it has been shifted.
        origin = distributions.arguments(distribution)["loc"]
        span = np.log(high - origin) - np.log(low - origin)
        return (
            lambda x: -np.log(x - origin) - np.log(span),
            lambda p: origin + np.exp(np.log(low - origin) + span * p),
        )
    if family == "expon_gen":
        log_top = distribution.logpdf(low)
        rate = np.exp(log_top)
        return lambda x: log_top - rate * (x - low), lambda p: low - np.log1p(-p) / rate
    if family == "norm_gen":
        mean = distribution.median()
        log_top = distribution.logpdf(mean)
        sd = np.exp(-log_top) / math.sqrt(2 * math.pi)
        return (
            lambda x: log_top - ((x - mean) / sd) ** 2 / 2,
            lambda p: mean + sd * special.ndtri(p),
        )
    if family != "NoneType" and type(distribution.dist)._ppf is stats.rv_continuous._ppf:
        return distribution.logpdf, partial(_inverse, distribution.cdf, low, high)
    return distribution.logpdf, getattr(distribution, "ppf", None) or distribution.icdf


def _inverse(cdf: Any, low: float, high: float, p: Array) -> Array:
    """Search for all the quantiles at once, where scipy would search for one at a time."""

    def excess(x: Array, p: Array) -> Array:
        return cdf(x) - p

    left = low if low > -np.inf else min(high, 1) - 1
    right = high if high < np.inf else left + 1
    bracket = elementwise.bracket_root(excess, left, right, xmin=low, xmax=high, args=(p,)).bracket
    return elementwise.find_root(excess, bracket, args=(p,)).x


def _check_kind(distribution: Any, label: str) -> None:
    kinds = {kind.__name__ for kind in type(distribution).__mro__}
    if is_discrete(distribution):
        raise TypeError(f"{label} is discrete; treat each of its values as a separate model.")
    if getattr(getattr(distribution, "dist", None), "name", "") == "vonmises":
        raise ValueError(f"{label} repeats for ever, so it is improper; use stats.vonmises_line.")
    if isinstance(distribution, type) or ("rv_continuous" in kinds and "rv_histogram" not in kinds):
        raise TypeError(f"{label} has no parameters yet; call it, as in stats.norm(0, 10).")
    if not (is_distribution(distribution) and hasattr(distribution, "support")):
        raise TypeError(
            f"{label} must be a number or a continuous scipy.stats distribution, such as "
            f"stats.norm(0, 10) or stats.uniform(start, width), not {distribution!r:.60}."
        )
