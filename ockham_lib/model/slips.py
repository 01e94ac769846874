"""Find the rows whose values, if they were slips, would best explain the residuals.

One slip moves many residuals: it drags the curve, and under correlated noise it makes its
neighbours look wrong. So a row is judged by its gain: how much the sum of squares falls when it is
set aside and the curve, taken as linear in its parameters, is fitted again.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ockham_lib.inputs import Array, Indices

_SHORTLIST = 100  # At least this many rows have their gains worked out exactly.
_RIDGE = 1e-9


@dataclass(frozen=True)
class Slips:
    """Suspect rows, the normal equations for a slip in each, and the whole sum of squares."""

    rows: Indices
    pulls: Array
    products: Array
    squares: float

    @classmethod
    def suspects(cls, scores: Array, effects: Any, slopes: Array, gaps: Array, k: int) -> Slips:
        """Suspect the k rows that gain most alone, and the k with the widest gaps from the curve.

        The columns of `effects` say how a slip in each row changes the `scores`, and the rows of
        `slopes` how each parameter does. The middle of a run of slips shows only by its gap.
        """
        sizes, widest = np.sqrt((effects * effects).sum(axis=0)), _largest(gaps, k)
        rows = np.union1d(widest, _largest(scores @ effects / sizes, max(k, _SHORTLIST)))
        effects, sizes = effects[:, rows], sizes[rows]
        refit, touched = _inverse(slopes @ slopes.T), np.flatnonzero(abs(effects).sum(axis=1))
        scores = scores - slopes @ scores @ refit @ slopes
        shared, effects = slopes[:, touched] @ effects[touched] / sizes, effects / sizes
        products = effects.T @ effects - shared.T @ refit @ shared + _RIDGE * np.eye(len(rows))
        every = cls(rows, scores @ effects, products, float(scores @ scores))
        alone = _largest(every.pulls**2 / products.diagonal(), k)
        return every.keeping(np.union1d(alone, np.searchsorted(rows, widest)))

    def keeping(self, chosen: Indices) -> Slips:
        products = self.products[np.ix_(chosen, chosen)]
        return Slips(self.rows[chosen], self.pulls[chosen], products, self.squares)

    def set_aside(self) -> tuple[Array, float]:
        """Return each row's gain, were it the last to go, and the squares that are then left."""
        inverse = np.linalg.inv(self.products)
        sizes = inverse @ self.pulls
        return sizes**2 / inverse.diagonal(), self.squares - float(sizes @ self.pulls)


def _inverse(products: Array) -> Array:
    """Invert the normal equations, whatever their units, and though some be empty or repeated."""
    diagonal = products.diagonal()
    return np.linalg.inv(products + np.diag(np.where(diagonal > 0, _RIDGE * diagonal, 1)))


def _largest(values: Array, count: int) -> Indices:
    return np.argpartition(-np.abs(values), min(count, len(values)) - 1)[:count]
