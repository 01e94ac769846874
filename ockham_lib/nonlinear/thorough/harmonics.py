"""A search that settles on a period has often found half of the right one, or twice it."""

import numpy as np
lazy from scipy import stats

from ockham_lib.inputs import Array
from ockham_lib.model.likelihood import Model
from ockham_lib.nonlinear.thorough.moves import Walkers

_HARMONICS = np.array([2, 1 / 2, 3, 1 / 3])
_TRIALS, _FINEST = 2**13, 1000  # And the most parts of a range that so many can search.
_LEADERS = 0.5  # The share of the walkers that the trials start from.
_CLEARLY_HIGHER = 2.0  # In log L.
_MOST_LEADS = 50


def higher_harmonics(
    model: Model, walkers: Walkers, rng: np.random.Generator, rival: float = -np.inf
) -> Array:
    """Return points, in the reader's parameters, clearly above every walker and the `rival` log L.

    Each trial scales one parameter, and redraws one other, since a new period needs a new phase.
    """
    prior, heights = model.prior, walkers.log_likelihoods
    leaders = model.parameters(walkers.points[heights >= np.quantile(heights, 1 - _LEADERS)])
    centre = np.median(leaders, axis=0)
    spread = stats.median_abs_deviation(leaders) + np.spacing(np.abs(centre) + prior.widths)
    # A period is known to many digits, and a phase to a small part of its range.
    sharp, narrow = np.abs(centre) / spread + 1, np.minimum(prior.widths / spread, _FINEST)
    chances = np.cumsum(np.outer(sharp, narrow) * (1 - np.eye(prior.m) * (prior.m > 1)))
    # Sobol points leave no gap among the phases.
    pair, harmonic, place = stats.qmc.Sobol(3, rng=rng).random(_TRIALS).T
    scaled, redrawn = np.divmod(np.searchsorted(chances, pair * chances[-1], "right"), prior.m)
    trials, rows = rng.choice(leaders, _TRIALS), np.arange(_TRIALS)
    multiples = trials[rows, scaled] * _HARMONICS[(harmonic * len(_HARMONICS)).astype(int)]
    fresh = prior.to_theta(prior.from_cube(np.tile(place[:, None] + 2.0**-31, prior.m)))
    trials[rows, redrawn] = fresh[rows, redrawn]
    trials[rows, scaled] = multiples
    inside = ((trials > prior.low) & (trials < prior.high)).all(axis=1)
    found = Walkers.at(model, model.coordinates(trials[inside]))
    gains = found.log_likelihoods - heights.max(initial=rival)
    # A higher likelihood is no use where the prior has nothing.
    gains += np.minimum(found.log_priors - np.median(walkers.log_priors), 0)
    return model.parameters(found.points[gains > _CLEARLY_HIGHER][:_MOST_LEADS])
