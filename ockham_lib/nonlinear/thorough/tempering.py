"""Explore a rugged surface with a population that feels the likelihood a little at a time."""

import math
from dataclasses import replace

import numpy as np
lazy from scipy import optimize, special

from ockham_lib.inputs import Array
from ockham_lib.model.likelihood import Model
from ockham_lib.nonlinear.importance.weights import effective_size, thin
from ockham_lib.nonlinear.search.refolding import tightest
from ockham_lib.nonlinear.search.survey import Survey
from ockham_lib.nonlinear.thorough.harmonics import higher_harmonics
from ockham_lib.nonlinear.thorough.moves import Walkers, guide, sweep

_WALKERS = 1000
_SURVIVING = 0.4  # The share of the population that is still effective after each stage.
_LEAST_SWEEPS, _MOST_SWEEPS = 2, 4  # In each stage.
_ENOUGH_MOVES = 2.2  # Along the mixture, for the average walker, to end a stage early.
_MOST_CONSULTED = 1500  # Walkers, on how to fold the model.
_WIDER, _WIDER_SHARE = 1.6, 0.4  # A wider copy of the guide keeps the walkers spread out.


def explore(
    model: Model, survey: Survey, leads: Array, search: float, rng: np.random.Generator
) -> Walkers:
    """Return several states of each of many walkers in the posterior.

    They start from the survey's draws of the prior, and from any `leads`. They start again, with
    new leads, whenever a harmonic of where they end is better.
    """
    size = 2 * math.ceil(_WALKERS * max(search, 1) ** 0.5 / 2)
    while True:
        start = Walkers.known(model, model.coordinates(survey.theta), survey.log_likelihoods)
        pool = _tempered(model, size, start, leads, rng)
        leads = higher_harmonics(model, pool, rng)
        if not len(leads):
            return pool


def _tempered(
    model: Model, size: int, pool: Walkers, leads: Array, rng: np.random.Generator
) -> Walkers:
    """Carry the pool through L to rising powers, and put the leads back into it at each."""
    power = 0.0
    pool = pool[np.flatnonzero(pool.log_likelihoods + pool.log_priors > -np.inf)]
    while power < 1:
        step = _next_step(pool.log_likelihoods, 1 - power)
        power = min(power + step, 1)
        guides = pool[thin(special.softmax(step * pool.log_likelihoods), 3 * size, rng)]
        (guides,) = refolded(model, guides[rng.permutation(len(guides))])
        fitted, states = guide(guides), [guides[:size]]
        mixture = fitted.blend(replace(fitted, roots=_WIDER * fitted.roots), _WIDER_SHARE)
        # Sweeps are saved where the mixture fits, and spent where the walkers are in trouble.
        moves = 0.0
        for count in range(1, _MOST_SWEEPS + 1):
            fresh, guided = sweep(model, states[-1], mixture, power, rng)
            states, moves = states + fresh, moves + guided
            if count >= _LEAST_SWEEPS and moves > _ENOUGH_MOVES:
                break
        pool = Walkers.joined(
            [*states[len(states) // 3 :], Walkers.at(model, model.coordinates(leads))]
        )
    return pool


def refolded(model: Model, *groups: Walkers) -> list[Walkers]:
    """Fold the model as suits these walkers, and return them in its new coordinates."""
    if not (model.folding.sets or len(model.folding.angles.indices)):
        return list(groups)
    thetas = [model.parameters(group.points) for group in groups]
    every = np.concatenate(thetas)
    model.folding = tightest(model, every[:: 1 + len(every) // _MOST_CONSULTED])
    return [
        Walkers.known(model, model.coordinates(theta), group.log_likelihoods)
        for theta, group in zip(thetas, groups, strict=True)
    ]


def _next_step(log_likelihoods: Array, most: float) -> float:
    def surplus(log_step: float) -> float:
        weights = special.softmax(np.exp(log_step) * log_likelihoods)
        return effective_size(weights) / len(weights) - _SURVIVING

    if surplus(np.log(most)) >= 0:
        return 1.0
    return float(np.exp(optimize.brentq(surplus, -700, np.log(most), xtol=0.01)))
