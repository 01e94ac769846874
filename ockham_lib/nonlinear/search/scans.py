"""A periodogram for any model: one parameter runs over its prior, and its partners follow.

An alias of a period needs new amplitudes or phases, too many to hit by chance. But log L is a
parabola in an amplitude and a sine wave in a phase, so three calls give the best value of each.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ockham_lib.inputs import Array
from ockham_lib.model.likelihood import Model
from ockham_lib.nonlinear.search.climb import Summits

# The most that log L may depart from a parabola or a sine wave, beside its own bend.
_OFF_A_PARABOLA, _OFF_A_SINE = 0.01, 0.3
# The least change in that bend that makes a partner. Any change of fit moves a phase's a little.
_AMPLITUDE_FOLLOWS, _PHASE_FOLLOWS = 1e-6, 0.4
_INSIDE = 1e-3  # The quantile of its prior at which an amplitude is stopped.
_ASTRAY = np.array([0.13, 0.37, 0.61, 0.89])  # Quantiles of the prior that are on no peak.
_STEPS_PER_SLOPE, _FEWEST_STEPS, _MOST_STEPS = 10, 32, 2**12
# A top rises above a scan's median by this much in log L, and by this share of the highest's rise.
_LEAST_RISE, _LEAST_SHARE = 3.0, 0.03
_CLOSER = np.linspace(-0.75, 0.75, 7)  # In steps, about each top, before the tops are ranked.


@dataclass(frozen=True)
class Amplitude:
    """A parameter in which log L may be a parabola."""

    model: Model
    k: int
    least_change = _AMPLITUDE_FOLLOWS

    def holds(self, theta: Array) -> bool:
        a, b, c, d = self._along(theta, self._values(4)[:, None])[:, 0]
        return bool(abs(a - 3 * b + 3 * c - d) < _OFF_A_PARABOLA * (b + c - a - d))

    def best(self, theta: Array) -> tuple[Array, Array]:
        """Return its best value for each row, and how much log L bends."""
        low, middle, high = values = self._values(3)
        a, b, c = self._along(theta, values[:, None])
        bend = 2 * b - a - c
        return np.clip(middle + (middle - low) * (c - a) / (2 * bend), low, high), bend

    def _values(self, count: int) -> Array:
        low, high = self.model.prior.marginals[self.k].quantile(np.array([_INSIDE, 1 - _INSIDE]))
        return np.linspace(low, high, count)

    def _along(self, theta: Array, values: Array) -> Array:
        rows = np.tile(theta, (len(values), 1, 1))
        rows[:, :, self.k] = values
        return self.model.in_any_labelling(np.concatenate(rows)).reshape(len(values), -1)


class Phase(Amplitude):
    """An angle in which log L may be a sine wave."""

    least_change = _PHASE_FOLLOWS

    def holds(self, theta: Array) -> bool:
        a, b, c, d = self._along(theta, self._turned(theta, np.c_[:4] / 4))[:, 0]
        return bool(abs(a - b + c - d) < _OFF_A_SINE * np.hypot(a - c, b - d))

    def best(self, theta: Array) -> tuple[Array, Array]:
        wave = np.fft.ifft(self._along(theta, self._turned(theta, np.c_[:3] / 3)), axis=0)[1]
        return self._turned(theta, np.angle(wave) / (2 * np.pi)), np.abs(wave)

    def _turned(self, theta: Array, turns: Array) -> Array:
        low, high = self.model.prior.low[self.k], self.model.prior.high[self.k]
        return low + (theta[:, self.k] - low + turns * (high - low)) % (high - low)


@dataclass(frozen=True)
class Scan:
    """A parameter, the amplitudes and phases that follow it, and the steps that miss no peak."""

    model: Model
    j: int
    partners: tuple[Amplitude, ...]
    steps: int

    def placed(self, theta: Array, values: Array) -> Array:
        """Return the rows with these values of the parameter, and the best of its partners."""
        theta = theta.copy()
        theta[:, self.j] = values
        for partner in self.partners:
            best = partner.best(theta)[0]
            theta[:, partner.k] = np.where(np.isfinite(best), best, theta[:, partner.k])
        return theta

    def tops(self, theta: Array, most: int, rng: np.random.Generator) -> Array:
        """Scan from one row, and return the rows where log L stands out, best first."""
        steps = np.arange(self.steps) + rng.random()
        heights = self._at(theta, steps)[1]
        rises = np.pad(np.nan_to_num(heights - np.median(heights)), 1)
        stands_out = rises[1:-1] > max(_LEAST_RISE, _LEAST_SHARE * rises.max())
        tops = np.flatnonzero(stands_out & (rises[1:-1] > rises[:-2]) & (rises[1:-1] >= rises[2:]))
        tops = tops[np.argsort(-heights[tops])[: 2 * most]]
        rows, heights = self._at(theta, (steps[tops, None] + _CLOSER).ravel() % self.steps)
        best = heights.reshape(-1, len(_CLOSER)).argmax(axis=1) + len(_CLOSER) * np.arange(
            len(tops)
        )
        return rows[best[np.argsort(-heights[best])[:most]]]

    def _at(self, theta: Array, steps: Array) -> tuple[Array, Array]:
        values = self.model.prior.marginals[self.j].quantile(steps / self.steps)
        rows = self.placed(theta.repeat(len(steps), axis=0), values)
        return rows, self.model.in_any_labelling(rows)


def scans_of(model: Model, peak: Summits, parameters: Iterable[int]) -> list[Scan]:
    """Learn by trial, at one peak, which amplitudes and phases follow each of these parameters."""
    prior, angles, theta = model.prior, model.folding.angles.indices, model.parameters(peak.points)
    # An amplitude needs its phase first.
    candidates: list[Amplitude] = [Phase(model, k) for k in angles]
    candidates += [Amplitude(model, k) for k in range(prior.m) if k not in angles]
    simple, scans = [each for each in candidates if each.holds(theta)], []
    for j in parameters:
        rows = theta.repeat(1 + len(_ASTRAY), axis=0)
        rows[1:, j] = prior.marginals[j].quantile(_ASTRAY)
        bends = [(each, each.best(rows)[1]) for each in simple]
        partners = (e for e, b in bends if np.median(np.abs(b[1:] / b[0] - 1)) > e.least_change)
        # A peak's slopes are as many times its width as the root of its rise.
        top, *astray = model.in_any_labelling(rows)
        slopes = peak.widths[0, j] * np.sqrt(np.clip(top - np.median(astray), 1, 1e6))
        steps = np.clip(_STEPS_PER_SLOPE * prior.spread[j] / slopes, _FEWEST_STEPS, _MOST_STEPS)
        scans.append(Scan(model, j, tuple(partners), int(steps)))
    return scans
