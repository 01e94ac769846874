"""A periodogram for any model: one parameter runs over its prior, and its partners follow."""

from dataclasses import dataclass

import numpy as np

from ockham_lib.inputs import Array, Indices
from ockham_lib.model.likelihood import Model
from ockham_lib.nonlinear.search.climb import Summits
from ockham_lib.nonlinear.search.partners import Amplitude, Partner, possible_partners

_ASTRAY = np.array([0.13, 0.37, 0.61, 0.89])  # Quantiles of the prior that are on no peak.
_STEPS_PER_SLOPE, _FEWEST_STEPS, _MOST_STEPS = 10, 32, 2**12
_MOST_CALLS = 2**17  # For scanning every parameter once.
# A top rises above a scan's median by this much in log L, and by this share of the highest's rise.
_LEAST_RISE, _LEAST_SHARE = 3.0, 0.03
_TRIES = 8  # At sending a part away.
_SHORTLIST = 4  # Times the tops that are wanted, since a step can miss the very top.
_CLOSER = np.linspace(-0.75, 0.75, 7)  # In steps, about each top, before the tops are ranked.


@dataclass(frozen=True)
class Scan:
    """A parameter, the amplitudes and phases that follow it, and the steps that miss no peak."""

    model: Model
    j: int
    partners: tuple[Partner, ...]
    steps: int

    def placed(self, theta: Array, values: Array) -> Array:
        """Return the rows with these values of the parameter, and the best of its partners."""
        theta = theta.copy()
        theta[:, self.j] = values
        for partner in self.partners:
            best = partner.best(theta)[0]
            theta[:, partner.k] = np.where(np.isfinite(best), best, theta[:, partner.k])
        return theta

    def sent_away(self, theta: Array, rng: np.random.Generator) -> Array:
        """Put one row's part where its amplitudes fade most. Beyond the data they would not."""
        rows = self._at(theta, self.steps * rng.random(_TRIES))[0]
        amplitudes = [each.k for each in self.partners if isinstance(each, Amplitude)]
        return rows[[np.abs(rows / self.model.prior.widths)[:, amplitudes].sum(axis=1).argmin()]]

    def tops(self, theta: Array, most: int, rng: np.random.Generator) -> Array:
        """Scan from one row, and return the rows where log L stands out, best first."""
        steps = np.arange(self.steps) + rng.random()
        heights = self._at(theta, steps)[1]
        rises = np.pad(np.nan_to_num(heights - np.median(heights)), 1)
        stands_out = rises[1:-1] > max(_LEAST_RISE, _LEAST_SHARE * rises.max())
        tops = np.flatnonzero(stands_out & (rises[1:-1] > rises[:-2]) & (rises[1:-1] >= rises[2:]))
        tops = tops[np.argsort(-heights[tops])[: _SHORTLIST * most]]
        rows, heights = self._at(theta, (steps[tops, None] + _CLOSER).ravel() % self.steps)
        highest = heights.reshape(-1, len(_CLOSER)).argmax(axis=1)
        best = highest + len(_CLOSER) * np.arange(len(tops))
        return rows[best[np.argsort(-heights[best])[:most]]]

    def _at(self, theta: Array, steps: Array) -> tuple[Array, Array]:
        values = self.model.prior.marginals[self.j].quantile(steps / self.steps)
        rows = self.placed(theta.repeat(len(steps), axis=0), values)
        return rows, self.model.in_any_labelling(rows)


def scans_of(model: Model, peak: Summits, parameters: Indices) -> list[Scan]:
    """Learn by trial, at one peak, which amplitudes and phases follow each of these parameters."""
    prior, theta = model.prior, model.parameters(peak.points)
    candidates, scans = possible_partners(model, theta), []
    for j in parameters:
        rows = theta.repeat(1 + len(_ASTRAY), axis=0)
        rows[1:, j] = prior.marginals[j].quantile(_ASTRAY)
        partners = [each for each in candidates if each.k != j and each.follows(rows)]
        # A peak's slopes are as many times its width as the root of its rise.
        top, *astray = model.in_any_labelling(rows)
        slopes = peak.widths[0, j] * np.sqrt(np.clip(top - np.median(astray), 1, 1e6))
        most = min(_MOST_STEPS, _MOST_CALLS / len(parameters) / (1 + 3 * len(partners)))
        steps = np.clip(_STEPS_PER_SLOPE * prior.spread[j] / slopes, _FEWEST_STEPS, most)
        scans.append(Scan(model, j, tuple(partners), int(steps)))
    return scans
