"""Posterior draws after an integration: those stored, and as many fresh ones as are asked for."""

import sys
from dataclasses import dataclass

import numpy as np

from ockham_lib.inputs import Array
from ockham_lib.model.calls import Batch, Caller
from ockham_lib.model.folding import Folding
from ockham_lib.model.likelihood import Model
from ockham_lib.model.prior import Prior
from ockham_lib.model.stated_prior import StatedPrior
from ockham_lib.nonlinear.thorough.moves import Walkers, guide, sweep

_SWEEPS = 3  # Between one set of draws and the next.


@dataclass(frozen=True)
class StoredDraws:
    """Draws of the free parameters, and what is needed to walk on from them."""

    free: Array
    batch: Batch
    prior: StatedPrior
    folding: Folding

    def __call__(self, size: int, rng: np.random.Generator) -> Array:
        sets = [self.free] if size <= len(self.free) else self._walked(size, rng)
        return self.prior.from_free(rng.choice(np.concatenate(sets), size, replace=False))

    def _walked(self, size: int, rng: np.random.Generator) -> list[Array]:
        caller = Caller(self.batch.function, self.batch.vectorized, sys.maxsize)
        model = Model(caller, Prior(self.prior, max_parameters=sys.maxsize))
        model.folding = self.folding
        sets: list[Array] = []
        with model.running():
            walkers = Walkers.at(model, model.coordinates(self.free))
            mixture = guide(walkers)
            while len(sets) * len(walkers) < size:
                for _ in range(_SWEEPS):
                    walkers = sweep(model, walkers, mixture, 1, rng)[0][-1]
                sets.append(model.parameters(walkers.points))
        return sets
