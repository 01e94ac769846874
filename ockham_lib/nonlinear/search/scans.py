"""A periodogram for any model: one parameter runs over its prior, and its partners follow.

An alias of a period needs new amplitudes or phases, too many to hit by chance. But log L is a
parabola in an amplitude and a sine wave in a phase, so three calls give the best value of each.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np

from ockham_lib.inputs import Array, Indices
from ockham_lib.model.likelihood import Model
from ockham_lib.nonlinear.search.climb import Summits

_OFF_A_SINE = 0.3  # The most that log L may depart from a sine wave, beside its own height.
_ON_A_HILL = 9  # Values of an amplitude, over which log L must only rise and then only fall.
# The least change in that bend that makes a partner. Any change of fit moves a phase's a little.
_AMPLITUDE_FOLLOWS, _PHASE_FOLLOWS = 1e-6, 0.4
_INSIDE = 1e-3  # The quantile of its prior at which an amplitude is stopped.
_SPAN = 2.0  # Of an amplitude's trial values, beside the largest of its kind at the peak.
_ASTRAY = np.array([0.13, 0.37, 0.61, 0.89])  # Quantiles of the prior that are on no peak.
_STEPS_PER_SLOPE, _FEWEST_STEPS, _MOST_STEPS = 10, 32, 2**12
_MOST_CALLS = 2**17  # For scanning every parameter once.
# A top rises above a scan's median by this much in log L, and by this share of the highest's rise.
_LEAST_RISE, _LEAST_SHARE = 3.0, 0.03
_TRIES = 8  # At sending a part away.
_SHORTLIST = 4  # Times the tops that are wanted, since a step can miss the very top.
_CLOSER = np.linspace(-0.75, 0.75, 7)  # In steps, about each top, before the tops are ranked.


@dataclass(frozen=True, eq=False)
class Partner(ABC):
    """A parameter whose best value, for any values of the others, takes three calls to find."""

    model: Model
    k: int
    peak: Array

    least_change: ClassVar[float]

    @abstractmethod
    def holds(self) -> bool:
        """Tell whether log L has this partner's shape at the peak."""

    @abstractmethod
    def best(self, theta: Array) -> tuple[Array, Array]:
        """Return its best value for each row, and how much log L bends."""

    def _along(self, theta: Array, values: Array) -> Array:
        rows = np.tile(theta, (len(values), 1, 1))
        rows[:, :, self.k] = values
        return self.model.in_any_labelling(np.concatenate(rows)).reshape(len(values), -1)


class Amplitude(Partner):
    """Log L is a parabola in it if the noise is Gaussian, and otherwise a hill that is like one."""

    least_change = _AMPLITUDE_FOLLOWS

    def holds(self) -> bool:
        slopes = np.sign(np.diff(self._along(self.peak, self._values(_ON_A_HILL))[:, 0]))
        return bool(slopes.all() and (np.diff(slopes) <= 0).all())

    def best(self, theta: Array) -> tuple[Array, Array]:
        low, middle, _ = values = self._values(3)
        a, b, c = self._along(theta, values)
        bend = 2 * b - a - c
        top = np.clip(middle + (middle - low) * (c - a) / (2 * bend), *self._limits)
        return np.where(bend > 0, top, np.where(a > c, *values[::2])), bend

    @cached_property
    def _limits(self) -> tuple[float, float]:
        ends = self.model.prior.marginals[self.k].quantile(np.array([_INSIDE, 1 - _INSIDE]))
        return min(ends[0], self.peak[0, self.k]), max(ends[1], self.peak[0, self.k])

    def _values(self, count: int) -> Array:
        kinds = self.model.prior.kinds
        reach = _SPAN * np.abs(self.peak[0, np.equal(kinds, kinds[self.k])]).max()
        return np.linspace(max(self._limits[0], -reach), min(self._limits[1], reach), count)[
            :, None
        ]


class Phase(Partner):
    """Log L is nearly a sine wave in it."""

    least_change = _PHASE_FOLLOWS

    def holds(self) -> bool:
        a, b, c, d = self._along(self.peak, self._turned(self.peak, np.c_[:4] / 4))[:, 0]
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
        best = heights.reshape(-1, len(_CLOSER)).argmax(axis=1) + len(_CLOSER) * np.arange(
            len(tops)
        )
        return rows[best[np.argsort(-heights[best])[:most]]]

    def _at(self, theta: Array, steps: Array) -> tuple[Array, Array]:
        values = self.model.prior.marginals[self.j].quantile(steps / self.steps)
        rows = self.placed(theta.repeat(len(steps), axis=0), values)
        return rows, self.model.in_any_labelling(rows)


def scans_of(model: Model, peak: Summits, parameters: Indices) -> list[Scan]:
    """Learn by trial, at one peak, which amplitudes and phases follow each of these parameters."""
    prior, angles, theta = model.prior, model.folding.angles.indices, model.parameters(peak.points)
    # An amplitude needs its phase first.
    candidates: list[Partner] = [Phase(model, k, theta) for k in angles]
    candidates += [Amplitude(model, k, theta) for k in range(prior.m) if k not in angles]
    simple, scans = [each for each in candidates if each.holds()], []
    for j in parameters:
        rows = theta.repeat(1 + len(_ASTRAY), axis=0)
        rows[1:, j] = prior.marginals[j].quantile(_ASTRAY)
        bends = [(each, each.best(rows)[1]) for each in simple if each.k != j]
        partners = [e for e, b in bends if np.median(np.abs(b[1:] / b[0] - 1)) > e.least_change]
        # A peak's slopes are as many times its width as the root of its rise.
        top, *astray = model.in_any_labelling(rows)
        slopes = peak.widths[0, j] * np.sqrt(np.clip(top - np.median(astray), 1, 1e6))
        most = min(_MOST_STEPS, _MOST_CALLS / len(parameters) / (1 + 3 * len(partners)))
        steps = np.clip(_STEPS_PER_SLOPE * prior.spread[j] / slopes, _FEWEST_STEPS, most)
        scans.append(Scan(model, j, tuple(partners), int(steps)))
    return scans
