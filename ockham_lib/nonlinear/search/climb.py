"""Newton's method from many starting points at once, by finite differences.

Each climber measures along the axes of its own last curvature, with steps that lower the
function by a set small amount. That makes the method blind to the parameters' units.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from ockham_lib.inputs import Array, Truths
from ockham_lib.nonlinear.records import Records
from ockham_lib.nonlinear.search.terraces import on_terraces

type Height = Callable[[Array], Array]

_STEP_LENGTHS = np.array([3, 1, 0.4, 0.1, 0.01])
_ROUGH_GAIN = 0.03  # In height. A smaller one would not change which peak a climb is on.
_APART = 3.0  # Standard deviations.
_LONGEST_PROBE = 0.01  # As a share of the prior's spread.
_MOST_PROBES = 4  # Of the curvature at one point.
_pairs = cache(np.triu_indices)


@dataclass(frozen=True)
class Summits(Records):
    """Where climbs ended: points, heights, and axes of about one standard deviation (columns).

    `arrived` tells which stopped at a top, and not at a wall or for lack of prospects.
    """

    heights: Array
    axes: Array
    arrived: Any

    @classmethod
    def none(cls, m: int) -> Summits:
        return cls(np.empty((0, m)), np.empty(0), np.empty((0, m, m)), np.empty(0, bool))

    @property
    def log_masses(self) -> Array:
        """Each summit's height times its volume, as in 24-11, up to a common factor."""
        return self.heights + np.linalg.slogdet(self.axes)[1]

    @property
    def widths(self) -> Array:
        """The standard deviation of each parameter (columns) on each peak (rows)."""
        return np.linalg.norm(self.axes, axis=2)

    def is_apart(self, summit: int, points: Array) -> Any:
        """Tell which points lie too far from one summit to belong to its peak."""
        gaps = np.linalg.inv(self.axes[summit]) @ (points - self.points[summit]).T
        return (gaps**2).sum(axis=0) > _APART**2

    def are_apart_from(self, others: Summits) -> Any:
        """Tell which of these summits have none of the others on their peak."""
        return np.array([self.is_apart(j, others.points).all() for j in range(len(self))], bool)

    def one_for_each_peak(self, most: float = np.inf) -> Summits:
        """Keep the highest summit of each peak, from the highest down."""
        kept: list[int] = []
        remaining = np.argsort(-self.heights, kind="stable")
        while len(remaining) and len(kept) < most:
            kept.append(int(remaining[0]))
            remaining = remaining[self.is_apart(kept[-1], self.points[remaining])]
        return self[kept]


def probe_drop(heights: Array) -> Array:
    """Return the second difference to aim for: small, but far above rounding."""
    return np.maximum(1e-4, 1e-10 * np.abs(heights))


def differences(height: Height, points: Array, heights: Array, steps: Array) -> tuple[Array, Array]:
    """Return the slope, and minus the second derivatives (24-9), in units of `steps`' columns.

    A cross term takes one call, and so has an error that changes sign with the steps.
    """
    k, _, m = steps.shape
    i, j = _pairs(m, 1)
    moves = np.concatenate([steps.mT, -steps.mT, steps.mT[:, i] + steps.mT[:, j]], axis=1)
    trials = (points[:, None] + moves).reshape(-1, points.shape[1])
    rises = height(trials).reshape(k, -1) - heights[:, None]
    ahead, behind, across = np.split(rises, [m, 2 * m], axis=1)
    curvature = np.empty((k, m, m))
    curvature[:, i, j] = curvature[:, j, i] = ahead[:, i] + ahead[:, j] - across
    curvature[:, range(m), range(m)] = -(ahead + behind)
    return (ahead - behind) / 2, curvature


def climb(
    height: Height,
    starts: Array,
    spread: Array,
    *,
    rival: float,
    gain: float = _ROUGH_GAIN,
    stepped: Any = False,
) -> Summits:
    """Climb from each start until a step gains less than `gain`.

    A climber also stops once it has no prospect of nearing the others, or the height `rival`.
    Parameters that are `stepped` have no slope to follow, and only hop to a higher step at the end.
    """
    points, heights = starts.copy(), height(starts)
    steps = _first_steps(len(points), spread, stepped)
    stalls = np.zeros(len(points))
    active = np.flatnonzero((heights > -np.inf) & (steps.size > 0))
    for iteration in range(400):
        if not len(active):
            break
        here, level = points[active], heights[active]
        move, steps[active], settled = _newton(height, here, level, steps[active], spread)
        # The limit grows with distance, so a peak far out in the prior's tail is soon reached.
        reach = 2 + np.abs((here - starts[active]) / spread).max(axis=1)
        move /= np.maximum(1, np.abs(move / spread).max(axis=1) / reach)[:, None]
        trials = here[:, None] + _STEP_LENGTHS[:, None] * move[:, None]
        values = height(trials.reshape(-1, len(spread))).reshape(len(active), -1)
        gains = values.max(axis=1) - level
        better = gains > 0
        points[active[better]] = trials[better, values.argmax(axis=1)[better]]
        heights[active[better]] = values.max(axis=1)[better]

        stalled = gains < gain + 1e-14 * np.abs(level)
        stalls[active] = np.where(stalled, stalls[active] + 1, 0)
        finished = (stalled & settled) | (stalls[active] > 5)
        if iteration >= 8:
            prospect = heights[active] + np.maximum(gains, 0) * 1000 / (1 + iteration / 20)
            finished |= prospect < max(rival, heights.max()) - 40
        active = active[~finished]
    points, heights, across = on_terraces(height, points, heights, spread, stepped)
    summits = Summits(points, heights, np.dstack([_axes(steps, heights), across]), stalls == 1)
    # A climber that meets an infinite spike in the prior has no width to report.
    return summits[np.isfinite(summits.log_masses)]


def local_axes(height: Height, points: Array, spread: Array, stepped: Any) -> tuple[Array, Array]:
    """Return the points, centred on any steps, and axes of about one standard deviation at each."""
    points, heights, across = on_terraces(height, points, height(points), spread, stepped)
    if np.all(stepped):
        return points, across
    steps, active = _first_steps(len(points), spread, stepped), np.arange(len(points))
    for probe in range(_MOST_PROBES):
        _, steps[active], settled = _newton(
            height, points[active], heights[active], steps[active], spread
        )
        # The first steps lie along the parameters, and cannot measure a thin slanting ridge.
        active = active[~settled] if probe > 0 else active
        if not len(active):
            break
    return points, np.dstack([_axes(steps, heights), across])


def _first_steps(count: int, spread: Array, stepped: Any) -> Array:
    smooth = ~np.broadcast_to(stepped, len(spread))
    return np.tile(np.diag(spread * _LONGEST_PROBE / 10)[:, smooth], (count, 1, 1))


def _axes(steps: Array, heights: Array) -> Array:
    return steps / np.sqrt(probe_drop(heights))[:, None, None]


def _newton(
    height: Height, points: Array, heights: Array, steps: Array, spread: Array
) -> tuple[Array, Array, Truths]:
    """Return an uphill move, better probing steps, and whether the old steps were short enough."""
    slope, curvature = differences(height, points, heights, steps)
    blocked = ~np.isfinite(curvature).all(axis=(1, 2))
    slope[blocked], curvature[blocked] = 0, 0
    drops, directions = np.linalg.eigh(curvature)
    axes, target = steps @ directions, probe_drop(heights)[:, None]
    # Taking magnitudes turns Newton's step uphill at saddles too.
    drops = np.maximum(np.abs(drops), 1e-6 * target)
    lengths = np.abs(axes / spread[:, None]).max(axis=1)
    along = (slope[:, None] @ directions)[:, 0] / drops
    stretch = np.minimum(np.clip(np.sqrt(target / drops), 1e-4, 100), _LONGEST_PROBE / lengths)
    stretch[blocked] = 0.1
    settled = ~blocked & (np.abs(np.log10(stretch)) < 1).all(axis=1)
    return (axes @ along[:, :, None])[:, :, 0], axes * stretch[:, None], settled
