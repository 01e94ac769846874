"""What is done with draws from a posterior: intervals, and predictions."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
lazy import pandas as pd

from ockham_lib import inputs
from ockham_lib.inputs import Array
from ockham_lib.model.fit import PROBES, Fit
from ockham_lib.model.names import require_same_row_order
from ockham_lib.model.predictors import is_table

STORED_DRAWS = 4000
MOST_DRAWS = 20_000
_IN_EACH_TAIL, _HIGHEST_LEVEL = 25, 0.999
_VALUES, _MOST_VALUES = 2**22, 20_000_000  # Of curves held at once: as a rule, and at most.


def gaussian_draws(mean: Array, root: Array, size: int, rng: np.random.Generator) -> Array:
    """Draw from the Gaussian whose covariance is root @ root.T."""
    return mean + rng.standard_normal((size, root.shape[1])) @ root.T


def independent_generator() -> np.random.Generator:
    """Return fixed random numbers that share nothing with posterior draws of any whole seed."""
    return np.random.default_rng(0).spawn(1)[0]


def draws_needed(level: float) -> int:
    """Return how many draws it takes to have enough beyond each end of an interval."""
    if inputs.probability(level, "level") > _HIGHEST_LEVEL:
        raise ValueError(
            f"level is {level}, too far out to read from draws; use {_HIGHEST_LEVEL} or less."
        )
    return round(2 * _IN_EACH_TAIL / (1 - level))


def interval(draws: Array, level: float) -> Array:
    """Return the two ends of the central interval of each column. They are counts if it is."""
    outside = int((1 - level) / 2 * len(draws))
    return np.sort(draws.T).T[[outside, -1 - outside]]


def nearest(theta: Array, centre: Array, periods: Any) -> Array:
    """Move each angle by whole turns to be near the centre. Other parameters have period 0."""
    if not np.any(periods):
        return theta
    return theta - periods * np.round((theta - centre) / np.where(periods, periods, np.inf))


def prediction(
    models: Sequence[tuple[Fit, Callable[[int, int], Array], float]],
    x: Any,
    level: float,
    sigma: Any,
) -> pd.DataFrame:
    """Average over models, each given as its fit, a source of draws, and its probability."""
    least, rng = draws_needed(level), independent_generator()
    if sigma is not None and not all(fit.noise.from_sigma for fit, *_ in models):
        raise ValueError(
            "sigma would replace the noise that a model was given by noise= with a plain Gaussian. "
            "Leave it out; if that noise differs from point to point, simulate new measurements "
            "from the result's draws."
        )
    require_same_row_order(inputs.row_labels(x), "x", sigma=sigma)
    curves, measurements, shares = [], [], []
    for fit, typical, probability in models:
        places, n = fit.at(x, typical(PROBES, 0))
        if n * least > _MOST_VALUES:
            limit = _MOST_VALUES // least
            raise ValueError(f"x has {n:,} points, and at this level the limit is {limit:,}.")
        count = max(min(_VALUES // n, MOST_DRAWS), least)
        theta = typical(count, least)
        with np.errstate(all="ignore"):
            means = fit.curves(places, n, theta)
        if not np.isfinite(means).all():
            where = np.isfinite(means).all(axis=0).argmin()
            raise ValueError(f"The curve is not finite at position {where} of x; leave it out.")
        shares.append(probability * means.mean(axis=0))
        # Each model has rows in proportion to its probability, repeated if it stores too few.
        rows = np.arange(round(probability * count)) % len(theta)
        curves.append(means[rows])
        if sigma is not None:
            errors = inputs.one_or_each(sigma, "sigma", n, "point of x")
            inputs.require_positive(errors, "sigma", "for the curve alone, see low and high")
            measurements.append(curves[-1] + errors * rng.standard_normal(curves[-1].shape))
        elif not fit.noise.per_point:
            measurements.append(fit.simulate(places, curves[-1], theta[rows], rng))
    columns = {"mean": sum(shares) / sum(probability for *_, probability in models)}
    columns["low"], columns["high"] = interval(np.concatenate(curves), level)
    if len(measurements) == len(curves):
        columns["new_low"], columns["new_high"] = interval(np.concatenate(measurements), level)
    if hasattr(x, "columns") and len(x) == n:
        return pd.DataFrame(columns, index=x.index)
    one_each = not is_table(x) and np.ndim(x) < 2 and np.size(x) == n
    return pd.DataFrame(columns, index=np.atleast_1d(x)) if one_each else pd.DataFrame(columns)
