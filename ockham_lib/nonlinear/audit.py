"""Three ways in which a finished estimate can be shown to have overlooked part of the posterior.

Each returns leads: points, in the reader's parameters, that the next attempt must account for.
"""

import numpy as np

from ockham_lib.inputs import Array
from ockham_lib.model.distributions import LOG_ROOT_2PI
from ockham_lib.model.folding import Components
from ockham_lib.model.likelihood import GRAINY, Model
from ockham_lib.nonlinear.importance.sample import Estimate
from ockham_lib.nonlinear.importance.weights import thin
from ockham_lib.nonlinear.search.climb import Summits
from ockham_lib.nonlinear.search.symmetry import can_swap
from ockham_lib.nonlinear.thorough.harmonics import higher_harmonics
from ockham_lib.nonlinear.thorough.moves import Walkers

_DRAWS_TO_SWAP, _DRAWS_TO_SCALE = 50, 1000
_SEEN = 1e-3  # A draw with this share of the average weight counts as part of the posterior.
_OUT_OF_REACH = 10.0  # How far log Lmax may stand above the best draw's, beyond 1 a parameter.
_NEGLIGIBLE = 8.0  # A peak with e to the minus this of the evidence does not matter.


def broken_symmetry(
    model: Model, found: Estimate, sets: tuple[Components, ...], rng: np.random.Generator
) -> Array:
    """A symmetry that held at the trial points must hold where the posterior turned out to be."""
    draws = found.points[thin(found.weights, _DRAWS_TO_SWAP, rng)]
    return draws[:0] if all(can_swap(model, parts, draws) for parts in sets) else draws


def better_harmonics(
    model: Model, found: Estimate, leads: Array, rng: np.random.Generator
) -> Array:
    """Walkers go on climbing during the estimate, and may only now stand on a harmonic."""
    chosen = thin(found.weights, _DRAWS_TO_SCALE, rng)
    points = model.coordinates(found.points[chosen])
    walkers = Walkers.known(model, points, found.log_likelihoods[chosen])
    return higher_harmonics(model, walkers, rng, model.log_likelihood(leads).max(initial=-np.inf))


def missed_summit(model: Model, found: Estimate, summits: Summits) -> Array:
    """The climb to the best fit is the most patient, and can find a peak that no draw is on."""
    m, top = model.prior.m, summits[:1]
    seen = found.log_likelihoods[found.weights > _SEEN / len(found.weights)]
    log_mass = top.log_masses + model.prior.log_density_at(top.points) + m * LOG_ROOT_2PI
    missed = (
        top.heights[0] > seen.max() + m + _OUT_OF_REACH
        and log_mass > found.log_evidence - _NEGLIGIBLE
        and model.graininess(top.points) <= GRAINY
    )
    return model.prior.to_theta(top.points)[: int(bool(missed))]
