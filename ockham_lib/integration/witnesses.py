"""A check that the sample about to be accepted has not forgotten what earlier ones saw.

Trying until a sample looks even favours samples that miss the awkward regions. The draws that
spoiled earlier attempts are kept, and the new proposal must cover them. On a hard problem it
must also cover wherever random walks lead, since they creep into corners that draws never hit.
"""

import numpy as np

from ockham_lib.inputs import Array
from ockham_lib.integration.importance import Sample, thin
from ockham_lib.integration.mixture import Mixture
from ockham_lib.model import Model

_KEPT_PER_SAMPLE = 1000
_WALKERS = 2000
# The share of the evidence that may lie where the proposal does not reach.
_MAY_BE_MISSED = 0.001


class Witnesses:
    """Draws from rejected samples, each standing for some of the evidence."""

    def __init__(self) -> None:
        self._groups: list[tuple[Array, Array]] = []

    def remember(self, sample: Sample, rng: np.random.Generator) -> None:
        if np.isfinite(sample.log_evidence):
            kept, repeats = np.unique(
                thin(sample.weights, _KEPT_PER_SAMPLE, rng), return_counts=True
            )
            log_masses = sample.log_evidence + np.log(repeats / _KEPT_PER_SAMPLE)
            self._groups.append((sample.points[kept], log_masses))

    def walk(
        self, model: Model, sample: Sample, mixture: Mixture, rng: np.random.Generator
    ) -> None:
        """Run Metropolis walks from the sample, each shaped like the component it starts in."""
        points = sample.points[thin(sample.weights, _WALKERS, rng)]
        fit = mixture.squared_distances(points) / 2 + mixture.log_volumes[:, None]
        roots, heights = mixture.roots[fit.argmin(axis=0)], model.posterior_height(points)
        for step in range(1, 12 * model.prior.m + 1):
            lengths = np.exp(rng.uniform(-1.5, 1, (_WALKERS, 1))) / np.sqrt(model.prior.m)
            trials = points + lengths * (roots @ rng.standard_normal((*points.shape, 1)))[..., 0]
            values = model.posterior_height(trials)
            moved = values - heights > np.log(rng.random(_WALKERS))
            points, heights = (
                np.where(moved[:, None], trials, points),
                np.where(moved, values, heights),
            )
            if step % (3 * model.prior.m) == 0:
                self._groups.append(
                    (points, np.full(_WALKERS, sample.log_evidence - np.log(_WALKERS)))
                )

    def uncovered(self, sample: Sample) -> Array:
        """Return the weightiest points that this sample would seldom reach, if they matter."""
        found = [sample.points[:0]]
        for points, log_masses in self._groups:
            shares = np.exp(log_masses - sample.log_evidence)
            shares[sample.relative_weights(points) < max(0.002, 100 / len(sample))] = 0
            if shares.sum() > _MAY_BE_MISSED:
                found.append(points[np.argsort(-shares)[: min(8, np.count_nonzero(shares))]])
        return np.concatenate(found)
