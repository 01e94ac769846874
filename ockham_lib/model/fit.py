"""A curve, the data that it was fitted to, and their noise: what a result remembers."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Protocol

import numpy as np

from ockham_lib.inputs import Array, Indices
from ockham_lib.model import predictors
from ockham_lib.model.column import comparable, mismatch
from ockham_lib.model.noise import Noise

_VALUES_PER_BATCH = 2**16
PROBES = 8  # Draws enough to show a term that is near zero in any one of them.
_SAME, _ROUNDING = 1e-6, 1e-12  # As shares of the curve's range, and of its size.
_UNSEEN = 0.1  # As a share of the curve's uncertainty.


class Curves(Protocol):
    """A curve's values for rows of all the model's parameters."""

    @property
    def columns(self) -> list[int]:
        """The parameters that the curve takes."""

    def label(self, part: Any) -> str:
        """Return any name that the curve has for a part of an x that is no table."""

    def prepared(self, x: Any, typical: Array) -> tuple[Any, int]:
        """Return the reader's x as the curve will take it, and the number of points."""

    def __call__(self, x: Any, n: int, theta: Array) -> Array: ...

    def slopes(self, x: Any, means: Array, theta: Array, steps: Array) -> list[Array]:
        """Return the direction in which each parameter that varies moves each row of `means`."""


@dataclass(frozen=True)
class Fit:
    """Called on rows of parameters, it is the log-likelihood. `labels` is any pandas index."""

    curves: Curves
    x: Any
    y: Array
    noise: Noise
    noise_columns: list[int]
    labels: Any = None

    def means(self, theta: Array) -> Array:
        return self.curves(self.x, len(self.y), theta)

    def __call__(self, *rows: Array) -> Array:  # Unnamed, so that no parameter's name can match.
        (theta,) = rows
        size = max(1, _VALUES_PER_BATCH // len(self.y))
        batches = (theta[start : start + size] for start in range(0, len(theta), size))
        values = [
            self.noise.log_likelihood(self.y, self.means(each), each[:, self.noise_columns])
            for each in batches
        ]
        return np.concatenate(values)

    def at(self, x: Any, theta: Array) -> tuple[Any, int]:
        """Prepare a new x, unless the curve cannot be carried there. `theta` is a few draws."""
        if predictors.is_table(x) and not predictors.count(x):
            raise ValueError("x is empty; give at least one row.")
        if predictors.is_table(x) and predictors.is_table(self.x):
            self._require_readable(predictors.columns(x), theta)
        x = predictors.arranged(x, like=self.x)
        if self.is_at(x):
            return self.curves.prepared(x, theta[0])
        if self.pointwise(self.x, len(self.y), theta):
            places, n = self.curves.prepared(x, theta[0])
            # A curve joined from pieces is right only while x is in order.
            by_row = hasattr(places, "iloc") or getattr(places, "shape", ()) == (n,)
            if not by_row or self.pointwise(places, n, theta):
                return places, n
        raise ValueError(
            "The curve's value at one x depends on the other x, so it cannot be carried to "
            "new ones. Replace such terms as x.mean() by numbers, and take from x itself "
            "whatever differs from point to point. For pd.get_dummies, make the column a category "
            "before the fit."
        )

    def _require_readable(self, new: dict[Any, Any], theta: Array) -> None:
        for key, old in predictors.columns(self.x).items():
            problem = mismatch(new[key], old) if key in new else None
            if problem != "" and self.reads(key, theta):
                absent = f"x has no column {key!r}, which the curve reads; add it."
                raise ValueError(f"x[{key!r}] {problem}." if problem else absent)

    def is_at(self, x: Any) -> bool:
        """Tell whether these are the points that were fitted."""
        new, own = ([*map(comparable, predictors.columns(each).values())] for each in (x, self.x))
        return len(new) == len(own) and all(map(np.array_equal, new, own, strict=True))

    def reads(self, key: Any, theta: Array) -> bool:
        """Tell whether the curve depends on one column of a table."""
        changed = replace(self, x=predictors.slipped(self.x, key, len(self.y)))
        with np.errstate(all="ignore"), suppress(LookupError, ValueError):
            return not np.array_equal(changed.means(theta[:1]), self.means(theta[:1]))
        return True

    def pointwise(self, x: Any, n: int, theta: Array) -> bool:
        """Tell whether a few points, each alone, get the values that they have among the rest."""
        if predictors.chosen(x, np.arange(1), n) is None:  # A design's own rows, or a grid.
            return True
        with np.errstate(all="ignore"), suppress(LookupError, ValueError):
            means, fitted = self.curves(x, n, theta), self.means(theta)
            rows = np.array([0, n // 2, n - 1, means[0].argmin(), means[0].argmax()])
            points = (predictors.chosen(x, row, n) for row in rows[:, None])
            alone = np.hstack([self.curves(point, 1, theta) for point in points])
            # A solver's steps, and so its small errors, depend on the other x.
            room = max(_SAME * np.ptp(fitted[0]), _UNSEEN * np.median(fitted.std(axis=0)))
            return np.allclose(alone, means[:, rows], _ROUNDING, room, equal_nan=True)
        return False

    def simulate(self, x: Any, means: Array, theta: Array, rng: np.random.Generator) -> Array:
        """Draw new measurements about these curves."""

        def residuals(rows: Indices) -> Array:
            return self.y[rows] - self.curves(self.x[rows], len(rows), theta)

        return self.noise.simulate(x, means, theta[:, self.noise_columns], residuals, rng)
