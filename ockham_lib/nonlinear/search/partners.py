"""Amplitudes and phases, which must follow when a part of the model goes to a new place.

An alias of a period needs new ones, too many to hit by chance. But log L is about a parabola in an
amplitude and a sine wave in a phase, so three calls give the best value of each.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np

from ockham_lib.inputs import Array
from ockham_lib.model.likelihood import Model

_OFF_A_SINE = 0.3  # The most that log L may depart from a sine wave, beside its own height.
_ON_A_HILL = 9  # Values of an amplitude, over which log L must only rise and then only fall.
# The least change in the bend of log L that makes a partner. A phase's always moves a little.
_AMPLITUDE_FOLLOWS, _PHASE_FOLLOWS = 1e-6, 0.4
_INSIDE = 1e-3  # The quantile of its prior at which an amplitude is stopped.
_SPAN = 2.0  # Of an amplitude's trial values, beside the largest of its kind at the peak.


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

    def follows(self, rows: Array) -> bool:
        """Tell whether its bend at the first row differs from that at the others."""
        first, *others = self.best(rows)[1]
        return bool(np.median(np.abs(np.divide(others, first) - 1)) > self.least_change)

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
        low, high = max(self._limits[0], -reach), min(self._limits[1], reach)
        return np.linspace(low, high, count)[:, None]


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


def possible_partners(model: Model, peak: Array) -> list[Partner]:
    """Find the phases and amplitudes by trial. Phases come first, since amplitudes need them."""
    angles = model.folding.angles.indices
    candidates: list[Partner] = [Phase(model, k, peak) for k in angles]
    candidates += [Amplitude(model, k, peak) for k in range(model.prior.m) if k not in angles]
    return [each for each in candidates if each.holds()]
