"""Whether several models' curves mean the same thing, so that they can be averaged."""

import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np

from ockham_lib.inputs import Array
from ockham_lib.model import predictors
from ockham_lib.model.fit import Fit

_SAME_MIDDLE = 0.1  # As a share of the noise's standard deviation.


def require_alike(models: Sequence[tuple[Fit, Array]]) -> None:
    """Refuse curves of different x, or of different quantities. Each has a row of parameters."""
    for one, other in itertools.pairwise(models):
        if not _same_x(one[0], other[0]):
            raise ValueError(
                "These models were given different designs or different x, so one new x cannot "
                "stand for them all. Give each the same x, and take any logarithm or power inside "
                "its function; linear_evidence takes a design as a function of x."
            )
        if not (_read_alike(*one, *other) and _read_alike(*other, *one)):
            raise ValueError(
                "The models' noise reads their curves in different ways, as a rate and a log rate, "
                "so the curves cannot be averaged. Have every f return the same quantity."
            )


def _same_x(one: Fit, other: Fit) -> bool:
    if isinstance(one.x, list) or isinstance(other.x, list):  # A design's own columns.
        return one.is_at(other.x)
    mine, theirs = _beside_y(one), _beside_y(other)
    return all(mine[key] == theirs[key] for key in mine if key in theirs)


def _beside_y(fit: Fit) -> dict[Any, list[bytes]]:
    """Return the numbers in each part of x in the order of y, since the rows may be in any."""
    found: dict[Any, list[bytes]] = {}
    for each in predictors.quantities(fit.x, len(fit.y)):
        if each.key is not predictors.INDEX and each.values.dtype.kind in "biuf":
            ordered = each.values[np.lexsort((each.values, fit.y))]
            found.setdefault(each.key, []).append(np.add(ordered, 0.0, dtype=float).tobytes())
    return found


@np.errstate(all="ignore")
def _read_alike(fit: Fit, theta: Array, other: Fit, its_theta: Array) -> bool:
    """Tell whether the noises, about the first curve, have a mean or a median in common."""
    means = fit.means(theta)
    noises = (
        (fit.noise, theta[:, fit.noise_columns]),
        (other.noise, its_theta[:, other.noise_columns]),
    )
    mine, theirs = (np.stack(noise.middles(means, extra)) for noise, extra in noises)
    spread = np.fmin(*(noise.spread(means, extra) for noise, extra in noises))
    close = np.isclose(mine[:, None], theirs, 1e-9, np.nan_to_num(_SAME_MIDDLE * spread, posinf=0))
    return bool((close.mean(axis=(2, 3)) > 0.5).any())
