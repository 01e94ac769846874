"""The search for every peak that matters, for Laplace's method and integration alike."""

import math
from dataclasses import dataclass, replace

import numpy as np
lazy from scipy import spatial, stats

from ockham_lib.errors import ConvergenceError
from ockham_lib.inputs import Array, Indices
from ockham_lib.model.folding import Angles
from ockham_lib.model.likelihood import Model
from ockham_lib.nonlinear.search.climb import Height, Summits, climb
from ockham_lib.nonlinear.search.symmetry import TRIAL_POINTS, find_angles

_MAX_SURVEY = 2**19
_CLIMBS = 20  # From the highest draws, and as many again from others.
_ROUNDS = 12  # Of climbs from draws that the known peaks do not explain.
_RUGGED = 9  # The most heights of summit that a surface may have and still count as smooth.
_LEAST_EFFORT = 1 / 8  # Of the usual search, however loose the tolerance.
_NARROW, _DISTINCT_HEIGHT = 0.1, 0.2  # As a share of the prior's spread; and in log L.


@dataclass(frozen=True)
class Survey:
    """Draws of the prior and their log L, the peaks by mass, the heights climbed to, the angles.

    `trials` are good points at which to test a symmetry.
    """

    theta: Array
    log_likelihoods: Array
    peaks: Summits
    levels: int
    angles: Angles
    trials: Array

    @property
    def rugged(self) -> bool:
        """Climbs that end at many different heights suggest higher peaks that none has met."""
        return self.levels > _RUGGED


def thrifty_survey(
    model: Model, leads: Array, search: float, share: float, rng: np.random.Generator
) -> Survey:
    """Make this share of the search, and more while its few climbs end at several heights."""
    effort, known = max(share, _LEAST_EFFORT), model.prior.to_u(leads)
    while True:
        most = int(_RUGGED * effort)
        survey = find_peaks(model, model.posterior_height, rng, search * effort, known, most)
        if survey.levels <= most or effort == 1:
            return replace(survey, trials=np.vstack([survey.trials, leads]))
        effort = min(max(2 * effort, survey.levels / _RUGGED), 1)
        known = np.concatenate([known, survey.peaks.points])


def find_peaks(
    model: Model,
    height: Height,
    rng: np.random.Generator,
    effort: float,
    hints: Array,
    most_levels: int = _RUGGED,
) -> Survey:
    """Survey the prior, climb from many points, then from those that the peaks do not explain.

    Stop early once the climbs have ended at more than `most_levels` heights.
    """
    peaks = ends = Summits.none(model.prior.m)
    prior = model.prior
    n_points = 2 ** max(8, round(12 + min(prior.m - 1, 9) / 4) + round(math.log2(effort)))
    u, values = _survey(model, rng, n_points, hinted=len(hints) > 0)
    model.examine(u, values)
    best = prior.to_theta(u[np.argsort(-values)[:TRIAL_POINTS]])
    angles = find_angles(model, best)
    # Tangled angles are left to tempering whatever the climbs find, so fewer will do.
    half = math.ceil(_CLIMBS * effort / (4 if angles.tangled else 1))
    unused = np.flatnonzero(values > -np.inf)
    chosen = _top(unused, values[unused], half)
    # As many again regardless of height, since a narrow peak's slopes are low.
    chosen = np.union1d(chosen, unused[:half])
    for _ in range(_ROUNDS):
        starts, hints = np.concatenate([u[chosen], hints]), hints[:0]
        before, tallest = peaks, peaks.heights.max(initial=-np.inf)
        fresh = climb(height, starts, prior.spread, rival=tallest)
        peaks, ends = distinct(Summits.joined([peaks, fresh])), Summits.joined([ends, fresh])
        if not len(peaks):
            raise _nothing_found(len(u))
        unused = np.setdiff1d(unused, chosen, assume_unique=True)
        levels = _count_levels(ends, prior.spread)
        if levels > most_levels or angles.tangled:
            break
        if not (len(unused) and _made_progress(before, peaks, prior.spread)):
            break
        pull = _pull(model, u[unused], values[unused], peaks)
        oddness, downhill = np.abs(pull - np.median(pull)), unused[pull < 0]
        odd = _top(unused[oddness > 0.05], oddness[oddness > 0.05], half // 2)
        chosen = np.unique(
            np.r_[odd, _top(downhill, values[downhill], half), downhill[: half // 2]]
        )
        if not len(chosen):
            break
    if model.terraced:  # Slopes that cross steps lead uphill, but give no width.
        peaks = distinct(
            climb(height, peaks.points, prior.spread, rival=-np.inf, stepped=model.stepped)
        )
    trials = np.vstack([best, prior.to_theta(peaks.points[:TRIAL_POINTS])])
    return Survey(prior.to_theta(u), values, peaks, levels, angles, trials)


def _count_levels(ends: Summits, spread: Array) -> int:
    """Count the different heights at which climbs have ended on a narrow peak."""
    narrow = np.abs(ends.axes / spread[:, None]).max(axis=1).min(axis=1) < _NARROW
    heights = np.sort(ends.heights[ends.arrived & narrow])
    return 1 + int(np.sum(np.diff(heights) > _DISTINCT_HEIGHT))


def _survey(
    model: Model, rng: np.random.Generator, n_points: int, *, hinted: bool
) -> tuple[Array, Array]:
    """Draw from the prior, and draw more while almost nothing but zeros turns up."""
    sobol = stats.qmc.Sobol(model.prior.m, rng=rng)
    u, values = np.empty((0, model.prior.m)), np.empty(0)
    while True:
        fresh = model.prior.from_cube(sobol.random(len(u) or n_points) + 2.0**-31)
        u, values = np.concatenate([u, fresh]), np.append(values, model.factors(fresh, True)[0])
        # A finite stand-in for zero, such as -1e30, shows as a huge value that most points share.
        floor = values.min() if values.min() < -1e9 else -np.inf
        hits = (values > floor).sum()
        if hinted or hits >= 4 * (model.prior.m + 2) or (len(u) >= _MAX_SURVEY and hits):
            return u, values
        if len(u) >= _MAX_SURVEY:
            raise _nothing_found(len(u))


def _nothing_found(n_points: int) -> ConvergenceError:
    return ConvergenceError(
        f"log_likelihood was minus infinity, or one huge negative value, at all {n_points:,} "
        "draws from the prior. Check it, narrow the prior, or (for evidence) name an allowed "
        "point in peaks."
    )


def _made_progress(before: Summits, after: Summits, spread: Array) -> bool:
    """Tell whether a round found a higher peak, or narrow ones that sampling alone could miss."""
    if after.heights.max() > before.heights.max(initial=-np.inf) + 0.3:
        return True
    old, new = (_narrow_masses(peaks, spread, after).sum() for peaks in (before, after))
    return bool(new > old + 0.01)


def _narrow_masses(peaks: Summits, spread: Array, among: Summits) -> Array:
    """Return each peak's share of the mass, or zero if it is so broad that sampling finds it."""
    narrow = np.abs(peaks.axes / spread[:, None]).max(axis=(1, 2)) < 0.3
    return narrow * np.exp(peaks.log_masses - np.logaddexp.reduce(among.log_masses))


def _top(indices: Indices, scores: Array, count: int) -> Indices:
    return indices[np.argsort(-scores)[:count]]


def _pull(model: Model, u: Array, values: Array, peaks: Summits) -> Array:
    """Return the slope of log L towards the nearest known peak, over its average slope.

    This is 2 throughout a Gaussian's basin, and something else in any other. So one call per
    point finds basins so small that a climb from every point would be unaffordable.
    """
    prior = model.prior
    nearest = spatial.KDTree(peaks.points / prior.spread).query(u / prior.spread)[1]
    theta, goals = prior.to_theta(u), prior.to_theta(peaks.points)
    slope = (model.log_likelihood(theta + 1e-3 * (goals[nearest] - theta)) - values) / 1e-3
    rise = np.abs(model.log_likelihood(goals)[nearest] - values)
    return np.clip((slope + 2e-3) / (rise + 1e-3), -1e9, 1e9)


def distinct(summits: Summits) -> Summits:
    """Keep the highest summit of each peak, and only peaks with a share of the mass."""
    peaks = summits.one_for_each_peak()
    masses = peaks.log_masses
    order = np.argsort(-masses, kind="stable")
    return peaks[order[(masses[order] > masses.max(initial=-np.inf) - 14) | (order == 0)]]
