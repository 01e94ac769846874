"""A check that the sample about to be accepted has not forgotten what earlier ones saw.

Trying until a sample looks even favours samples that miss the awkward regions. The draws that
spoiled earlier attempts are kept, and the new proposal must cover them. It must also cover
wherever random walks lead, since they creep into corners that draws never hit.
"""

import numpy as np

from ockham_lib.inputs import Array
from ockham_lib.model.distributions import LOG_ROOT_2PI
from ockham_lib.model.likelihood import Model
from ockham_lib.nonlinear.accuracy import AIM, SETTLE
from ockham_lib.nonlinear.importance.mixture import Mixture
from ockham_lib.nonlinear.importance.proposal import gaussians_on
from ockham_lib.nonlinear.importance.sample import Sample
from ockham_lib.nonlinear.importance.weights import thin
from ockham_lib.nonlinear.search.climb import Summits

_KEPT_PER_SAMPLE = 1000
_GLARING = 100  # Times the average weight.
# The evidence that may lie where the proposal does not reach, as a share of the tolerance. A loose
# one does not raise it, since a few walks see only the fringe of what is missed.
_MAY_BE_MISSED = 0.4
# A peak may have this many times less mass than its curvature promises only on the word of this
# many effective draws.
_SHORTFALL, _ENOUGH_DRAWS = 4, 50
_DISTANCES_AT_ONCE = 2**14


def measures_each_peak(sample: Sample, peaks: Summits, tolerance: float) -> bool:
    """An easy peak can make a sample look even, while the draws aimed at a thin ridge all miss."""
    if len(peaks) == 1:
        return True
    gaussians = gaussians_on(peaks)
    pieces = np.array_split(sample.points, 1 + len(sample) * len(peaks) // _DISTANCES_AT_ONCE)
    nearest = np.concatenate([gaussians.squared_distances(each).argmin(axis=0) for each in pieces])
    found, squares = (np.bincount(nearest, sample.weights**k, len(peaks)) for k in (1, 2))
    m = peaks.points.shape[1]
    promised = np.exp(peaks.log_masses + m * LOG_ROOT_2PI - sample.log_evidence)
    unmeasured = (promised > _SHORTFALL * found) & (found**2 <= _ENOUGH_DRAWS * squares)
    return bool(promised[unmeasured].sum() <= tolerance)


class Witnesses:
    """Draws from rejected samples, each standing for some of the evidence."""

    def __init__(self) -> None:
        self._groups: list[tuple[Array, Array, Array]] = []  # Points, their log L and log masses.

    def remember(self, sample: Sample, rng: np.random.Generator) -> None:
        if np.isfinite(sample.log_evidence):
            kept, repeats = np.unique(
                thin(sample.weights, _KEPT_PER_SAMPLE, rng), return_counts=True
            )
            log_masses = sample.log_evidence + np.log(repeats / _KEPT_PER_SAMPLE)
            self._groups.append((sample.points[kept], sample.log_likelihoods[kept], log_masses))

    def walk(
        self, model: Model, sample: Sample, mixture: Mixture, count: int, rng: np.random.Generator
    ) -> None:
        """Run Metropolis walks from the sample, each shaped like the component it starts in."""
        m, points = model.prior.m, sample.points[thin(sample.weights, count, rng)]
        misfits = mixture.squared_distances(points) / 2 + mixture.log_volumes[:, None]
        roots, heights = mixture.roots[misfits.argmin(axis=0)], model.posterior_height(points)
        log_masses = np.full(count, sample.log_evidence - np.log(count))
        for step in range(1, 12 * m + 1):
            lengths = np.exp(rng.uniform(-1, 1.5, (count, 1))) / np.sqrt(m)
            trials = points + lengths * np.einsum(
                "kij,kj->ki", roots, rng.standard_normal((count, m))
            )
            values = model.posterior_height(trials)
            moved = values - heights > np.log(rng.random(count))
            points = np.where(moved[:, None], trials, points)
            heights = np.where(moved, values, heights)
            if step % (3 * m) == 0:
                self._groups.append(
                    (points, heights - model.prior.log_density_at(points), log_masses)
                )

    def uncovered(self, sample: Sample, tolerance: float) -> Array:
        """Return the weightiest points that this sample would seldom reach, if they matter."""
        found = [sample.points[:0]]
        # One draw at such a point would carry this share of the estimate, or more.
        seldom = max(0.8 * AIM, min(_GLARING / len(sample), tolerance / 2))
        for points, log_likelihoods, log_masses in self._groups:
            shares = np.exp(log_masses - sample.log_evidence)
            shares[~(sample.relative_weights(points, log_likelihoods) >= seldom)] = 0
            if shares.sum() > _MAY_BE_MISSED * min(tolerance, SETTLE):
                found.append(points[np.argsort(-shares)[: min(8, np.count_nonzero(shares))]])
        return np.concatenate(found)
