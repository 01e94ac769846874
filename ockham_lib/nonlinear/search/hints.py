"""The peaks that the reader knows of, which the search climbs from too."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ockham_lib import inputs
from ockham_lib.inputs import Array
from ockham_lib.model import predictors
from ockham_lib.model.names import in_order, series_as_dict
from ockham_lib.model.prior import Prior


def rows(peaks: Any, names: Sequence[str]) -> Array:
    """Return points as rows, from a list of them or from a table or dict by name."""
    if peaks is None:
        return np.empty((0, len(names)))
    if predictors.is_table(peaks := series_as_dict(peaks)):
        peaks = np.transpose(in_order(dict(peaks.items()), names, "peaks", "the parameters"))
    theta = inputs.numbers(peaks, "peaks").astype(float)
    if len(names) > 1 and theta.shape[-1:] != (len(names),):
        raise ValueError(f"peaks has shape {theta.shape}; give rows of {len(names)} parameters.")
    return theta.reshape(-1, len(names))


def supported(theta: Array, prior: Prior) -> Any:
    """Tell which points lie within the prior's range."""
    free = prior.stated.to_free(theta)
    return ((free >= prior.low) & (free <= prior.high)).all(axis=1)
