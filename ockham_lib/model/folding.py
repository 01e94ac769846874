"""Symmetries of a model, folded away so that one peak does not look like several."""

import itertools
import math
from dataclasses import dataclass, field

import numpy as np

from ockham_lib.inputs import Array, Indices, Truths


@dataclass(frozen=True)
class Components:
    """Parts that can swap places: a row of parameter indices each, and the column to sort by."""

    indices: Indices
    key: int = 0
    size: int | None = None  # The column, if any, that adds up when two parts coincide.

    def keys(self, theta: Array) -> Array:
        return theta[:, self.indices[:, self.key]]

    def sorted(self, theta: Array, keys: Array | None = None) -> Array:
        order = np.argsort(self.keys(theta) if keys is None else keys, axis=1)
        result = theta.copy()
        result[:, self.indices] = np.take_along_axis(theta[:, self.indices], order[..., None], 1)
        return result


@dataclass(frozen=True)
class Angles:
    """Parameters that wrap round, measured from a new cut and perhaps from each other.

    In turns, the new angles are ``old @ shear - cuts``. A shear of whole numbers with determinant 1
    leaves a uniform prior uniform.
    """

    indices: Indices = field(default_factory=lambda: np.empty(0, dtype=int))
    low: Array = field(default_factory=lambda: np.empty(0))
    period: Array = field(default_factory=lambda: np.empty(0))
    shear: Array = field(default_factory=lambda: np.empty((0, 0)))
    cuts: Array = field(default_factory=lambda: np.empty(0))

    @property
    def tangled(self) -> bool:
        """Two angles can trade off, in a ridge that runs round and is cut into pieces."""
        return len(self.indices) > 1

    def turns(self, theta: Array) -> Array:
        return (theta[:, self.indices] - self.low) / self.period

    def turned(self, theta: Array) -> Array:
        return self._with(theta, self.turns(theta) @ self.shear - self.cuts)

    def turned_back(self, theta: Array) -> Array:
        if not len(self.indices):
            return theta
        return self._with(theta, (self.turns(theta) + self.cuts) @ np.linalg.inv(self.shear))

    def _with(self, theta: Array, turns: Array) -> Array:
        result = theta.copy()
        result[:, self.indices] = self.low + self.period * (turns % 1)
        return result


@dataclass(frozen=True)
class Folding:
    """One labelling of each set of components, and a cut for each angle."""

    sets: tuple[Components, ...] = ()
    angles: Angles = field(default_factory=Angles)

    @property
    def log_labellings(self) -> float:
        return sum(math.lgamma(len(each.indices) + 1) for each in self.sets)

    def relabelled(self, theta: Array) -> Array:
        for each in self.sets:
            theta = each.sorted(theta)
        return theta

    def in_order(self, theta: Array) -> Truths:
        ordered = np.ones(len(theta), bool)
        for each in self.sets:
            for lower, higher in itertools.pairwise(each.indices[:, each.key]):
                ordered &= theta[:, lower] <= theta[:, higher]
        return ordered
