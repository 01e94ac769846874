"""How measurements scatter about a curve: Gaussian noise (24-20), and any other kind."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
lazy from scipy import linalg, sparse, special, stats

from ockham_lib import inputs
from ockham_lib.inputs import Array, Indices
from ockham_lib.model import distributions
from ockham_lib.model.distributions import LOG_ROOT_2PI, is_distribution
from ockham_lib.model.names import require_same_row_order

type Residuals = Callable[[Indices], Array]

_FARTHEST = 1e-15  # The least tail probability that a distribution function resolves.


@dataclass(frozen=True)
class CorrelatedNoise:
    """Gaussian noise in which points a distance d apart in x have correlation exp(-d / length).

    Pass it to `curve_evidence` as `noise`. Its cost grows in proportion to the number of points.

    Attributes
    ----------
    sigma, length
        The standard deviation of each point, and the distance in x over which the noise is
        remembered. Each is a positive number, or a scipy.stats distribution to integrate out.
    """

    sigma: Any
    length: Any


class Noise:
    """Independent Gaussian noise of known levels. The other kinds change parts of this.

    Methods take a row of `means` for each row of `extra`, which holds the noise's own parameters.
    """

    names: tuple[str, ...] = ()
    priors: Mapping[str, Any] = {}  # Of those that came with the noise, and not in the prior.
    discrete = False
    from_sigma = True  # If so, a new measurement's own sigma is all that there is to say about it.

    def __init__(self, levels: Array) -> None:
        self.levels = levels
        self.per_point = bool(levels.ndim)  # If so, it says nothing of a measurement at a new x.

    def centre(self, means: Array, extra: Array) -> Array:
        """Return what measurements scatter about, which for a binomial is not the curve itself."""
        return means

    def middles(self, means: Array, extra: Array) -> tuple[Array, Array]:
        """Return each measurement's mean and median."""
        return means, means

    def spread(self, means: Array, extra: Array) -> Array:
        """Return each measurement's standard deviation."""
        return self.levels

    def standardised(self, changes: Array, means: Array, extra: Array) -> Array:
        """Measure changes of y in independent standard deviations."""
        return changes / self.spread(means, extra)

    def log_volume(self, extra: Array, n: int) -> Any:
        """Return half the log determinant of the covariance."""
        return n * float(np.log(self.levels).mean())

    def log_likelihood(self, y: Array, means: Array, extra: Array) -> Array:
        z = self.standardised(y - means, means, extra)
        constant = len(y) * LOG_ROOT_2PI + self.log_volume(extra, len(y))
        return -constant - np.einsum("kn,kn->k", z, z) / 2

    def scores(self, y: Array, means: Array, extra: Array, rng: np.random.Generator) -> Array:
        """Return residuals that are independent and standard normal if the model is true."""
        return self.standardised(y - means, means, extra)

    def slip_effects(self, extra: Array, n: int) -> Any:
        """Return a matrix whose columns are in proportion to the scores of a slip in each row."""
        return sparse.eye_array(n, format="csc")

    def simulate(
        self, x: Any, means: Array, extra: Array, residuals: Residuals, rng: np.random.Generator
    ) -> Array:
        """Draw new measurements at x, given a way to find the residuals of chosen old ones."""
        return means + self.spread(means, extra) * rng.standard_normal(means.shape)


class UnknownLevel(Noise):
    def __init__(self, priors: dict[str, Any]) -> None:
        self.priors, self.names, self.per_point = priors, tuple(priors), False

    def spread(self, means: Array, extra: Array) -> Array:
        return extra[:, :1]

    def log_volume(self, extra: Array, n: int) -> Any:
        return n * np.log(extra[:, 0])


class KnownCovariance(Noise):
    def __init__(self, covariance: Array) -> None:
        levels, self._root = inputs.correlation_root(covariance, "sigma")
        super().__init__(levels)

    def standardised(self, changes: Array, means: Array, extra: Array) -> Array:
        columns = (changes / self.levels).T
        return linalg.solve_triangular(self._root, columns, lower=True, check_finite=False).T

    def log_volume(self, extra: Array, n: int) -> Any:
        return float(np.log(self.levels * self._root.diagonal()).sum())

    def slip_effects(self, extra: Array, n: int) -> Any:
        return linalg.lapack.dtrtri(self._root, lower=True)[0]


class Remembered(UnknownLevel):
    """CorrelatedNoise at given x. Each point depends on the others only through the one before."""

    from_sigma = False

    def __init__(self, x: Any, n: int, priors: dict[str, Any]) -> None:
        if np.shape(x) != (n,):
            raise ValueError(
                f"CorrelatedNoise needs one x for each y, but x has {np.shape(x)}. Pass as x only "
                "the column along which errors are correlated, or give a covariance as sigma."
            )
        super().__init__(priors)
        self._x, self._order = x, np.argsort(x)
        gaps = np.diff(x[self._order], prepend=-np.inf)
        if not gaps.all():
            raise ValueError(
                f"x has {x[self._order][gaps.argmin()]:g} twice, and CorrelatedNoise would make "
                "those two errors identical. Average such points, or give a covariance as sigma."
            )
        # Evenly spaced data have only one gap to work on.
        self._gaps, self._which, self._counts = np.unique(
            gaps, return_inverse=True, return_counts=True
        )

    def standardised(self, changes: Array, means: Array, extra: Array) -> Array:
        kept, ordered = np.exp(-self._gaps / extra[:, 1:]), changes.take(self._order, axis=1)
        ordered[:, 1:] -= kept.take(self._which[1:], axis=1) * ordered[:, :-1]
        ordered /= (extra[:, :1] * np.sqrt(self._fresh(extra))).take(self._which, axis=1)
        return ordered.take(np.argsort(self._order, kind="stable"), axis=1)

    def log_volume(self, extra: Array, n: int) -> Any:
        return super().log_volume(extra, n) + np.log(self._fresh(extra)) @ self._counts / 2

    def slip_effects(self, extra: Array, n: int) -> Any:
        own = 1 / np.sqrt(self._fresh(extra)[0, self._which])
        onward = -own * np.exp(-self._gaps / extra[0, 1])[self._which]
        places = np.r_[self._order, self._order[1:]], np.r_[self._order, self._order[:-1]]
        return sparse.csc_array((np.r_[own, onward[1:]], places))

    def simulate(
        self, x: Any, means: Array, extra: Array, residuals: Residuals, rng: np.random.Generator
    ) -> Array:
        """Carry the noise on from the data on either side."""
        after, n = np.searchsorted(self._x[self._order], x), len(self._x)
        near = self._order[np.clip([after - 1, after], 0, n - 1)]
        gaps = np.where([after > 0, after < n], np.abs(x - self._x[near]), np.inf)
        rows, where = np.unique(near, return_inverse=True)
        neighbours = residuals(rows)[:, where.reshape(2, -1)].swapaxes(0, 1)
        kept = np.exp(-gaps[:, None] / extra[:, 1:])
        fresh, both = 1 - kept**2, 1 - kept.prod(axis=0) ** 2
        centre = (kept * fresh[::-1] * neighbours).sum(axis=0) / both
        return means + rng.normal(centre, extra[:, :1] * np.sqrt(fresh.prod(axis=0) / both))

    def _fresh(self, extra: Array) -> Array:
        """Return the share of the variance that is new after each gap."""
        return -np.expm1(-2 * self._gaps / extra[:, 1:])


class AnyDistribution(Noise):
    """The reader's g(mean, ...), which returns a scipy distribution of y."""

    from_sigma = False

    def __init__(
        self, g: Callable[..., Any], names: tuple[str, ...], y: Array, labels: Any, trial: Array
    ) -> None:
        self._g, self.names = g, names
        with np.errstate(all="ignore"):
            stated = self._stated(np.ones((1, 1)), trial)
            example = self._given(np.ones((1, 1)), trial)
        for value in (*getattr(stated, "args", ()), *getattr(stated, "kwds", {}).values()):
            inputs.require_unmasked(value, "An argument in noise")
            require_same_row_order(labels, noise=value)
        if not (is_distribution(example) and hasattr(example, "support")):
            raise TypeError(
                "noise must take the curve's value and return a scipy.stats distribution, as "
                "stats.poisson and lambda mean, scale: stats.t(3, mean, scale) do."
            )
        self.discrete = distributions.is_discrete(example)
        count = np.size(example.cdf(0))
        self.per_point = count > 1 or self._looks_at_other_points(trial)
        if count not in (1, len(y)):
            raise ValueError(f"noise must give one distribution for each of the {len(y)} points.")
        if self.discrete and (wrong := (y % 1 != 0) | (y < np.min(example.support()[0]))).any():
            raise ValueError(
                f"y has {y[wrong][0]:g} at position {wrong.argmax()}, but noise is for counts. "
                "Give the raw counts, and put any exposure or background into the curve."
            )

    def _looks_at_other_points(self, trial: Array) -> bool:
        means = np.array([[0.25, 0.5, 0.75]])
        with np.errstate(all="ignore"):
            together = self._given(means, trial).cdf(means + 0.125)
            alone = self._given(means.T, trial).cdf(means.T + 0.125)
        return not np.allclose(together.T, alone, equal_nan=True)

    def _stated(self, means: Array, extra: Array) -> Any:
        return self._g(means, **dict(zip(self.names, extra.T[:, :, None], strict=True)))

    def _given(self, means: Array, extra: Array) -> Any:
        if self.discrete:  # stats.Binomial refuses a probability that has rounded to 1.
            means = np.where(means == 1, np.nextafter(1, 0), means)
        given = self._stated(means, extra)
        if hasattr(given, "kwds"):  # A pandas column does not broadcast.
            given.args = tuple(map(np.asarray, given.args))
            given.kwds = {name: np.asarray(value) for name, value in given.kwds.items()}
        return given

    def centre(self, means: Array, extra: Array) -> Array:
        given = self._given(means, extra)
        # The median of counts is too coarse to tell anything.
        return given.mean() if self.discrete else given.median()

    def middles(self, means: Array, extra: Array) -> tuple[Array, Array]:
        return self._given(means, extra).mean(), self.centre(means, extra)

    def spread(self, means: Array, extra: Array) -> Array:
        given = self._given(means, extra)
        return given.std() if hasattr(given, "std") else given.standard_deviation()

    def standardised(self, changes: Array, means: Array, extra: Array) -> Array:
        spread = self.spread(means, extra)
        return changes / np.where((spread > 0) & (spread < np.inf), spread, 1)

    def log_likelihood(self, y: Array, means: Array, extra: Array) -> Array:
        if self._g is stats.poisson:  # Freezing a distribution takes as long as the sum.
            return distributions.log_poisson(means, y)
        return distributions.log_probability(self._given(means, extra), y)

    def scores(self, y: Array, means: Array, extra: Array, rng: np.random.Generator) -> Array:
        given = self._given(means, extra)
        below = given.cdf(y)
        if self.discrete:  # A count stands for a whole step of its distribution function.
            below -= rng.random(len(y)) * given.pmf(y)
        return special.ndtri(np.clip(below, _FARTHEST, 1 - _FARTHEST))

    def simulate(
        self, x: Any, means: Array, extra: Array, residuals: Residuals, rng: np.random.Generator
    ) -> Array:
        return distributions.draw(self._given(means, extra), None, rng).reshape(means.shape)
