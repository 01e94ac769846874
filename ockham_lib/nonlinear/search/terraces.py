"""The top of a peak made of steps, as a change point's is, has no curvature to give its width."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ockham_lib.inputs import Array

_LENGTHS = 2.0 ** np.arange(-17, 1)  # Of probes, as shares of the prior's spread.
_EDGE = 1.5  # A terrace ends where the height has fallen by this.
_WIDTHS = 2.5  # Standard deviations to a terrace, which errs on the wide side.


def on_terraces(
    height: Callable[[Array], Array], points: Array, heights: Array, spread: Array, stepped: Any
) -> tuple[Array, Array, Array]:
    """Hop to the highest step nearby in each `stepped` parameter, and then to its middle.

    Return the points, their heights, and an axis (columns) across the terrace for each parameter.
    """
    points, heights, (count, m) = points.copy(), heights.copy(), points.shape
    columns = np.flatnonzero(stepped).tolist()
    axes, moves = np.zeros((count, m, len(columns))), np.r_[-_LENGTHS, _LENGTHS]

    def probed(j: int) -> Array:
        trials = points[:, None] + np.outer(moves, np.diag(spread)[j])
        return height(trials.reshape(-1, m)).reshape(count, len(moves))

    for axis, j in enumerate(columns):
        values = probed(j)
        points[:, j] += spread[j] * moves[values.argmax(axis=1)] * (values.max(axis=1) > heights)
        heights = np.maximum(heights, values.max(axis=1))
        on_top = (probed(j) > heights[:, None] - _EDGE).reshape(count, 2, len(_LENGTHS))
        behind, ahead = (spread[j] * _LENGTHS[0] * 2 ** (on_top.cumprod(2).sum(2) - 0.5)).T
        axes[:, j, axis], middle = (behind + ahead) / _WIDTHS, points.copy()
        middle[:, j] += (ahead - behind) / 2
        values = height(middle)
        centred = values > heights - _EDGE
        points[centred], heights[centred] = middle[centred], values[centred]
    return points, heights, axes
