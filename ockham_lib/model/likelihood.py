"""The reader's log-likelihood, called safely, together with its prior."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from ockham_lib.inputs import Array
from ockham_lib.model.calls import Caller
from ockham_lib.model.folding import Folding
from ockham_lib.model.overflow import Overflows
from ockham_lib.model.prior import Prior

_STANDS_FOR_ZERO = -1e100  # People write -1e300 where they mean minus infinity.
_WEIGHTLESS = 60.0
_FAR_MOVES = 16
GRAINY = 0.02  # The most that rounding the parameters may move log L.


class Model:
    """Evaluates rows of points, refuses values that make no sense, and remembers the best."""

    def __init__(self, caller: Caller, prior: Prior) -> None:
        self.prior, self.caller = prior, caller
        self.folding = Folding()  # Outside its one labelling, the likelihood is taken as zero.
        self.excluded = 0.0  # The share of the prior that has no likelihood.
        self.coarse = False  # Whether the likelihood has only single precision.
        self.stepped = np.zeros(prior.m, bool)  # Parameters in which it has only steps.
        self._best_likelihood = self._best_posterior = -np.inf
        self._best_point, self._overflows = np.empty(0), Overflows(caller, prior)

    @contextmanager
    def running(self) -> Iterator[None]:
        """Let far-flung trial points overflow quietly, and check afterwards that it was safe."""
        with self.caller.running(), np.errstate(all="ignore"):
            yield
            self._overflows.require_hopeless(self._best_point, self._best_posterior)

    def examine(self, u: Array, values: Array) -> None:
        """Learn what kind of function this is, from draws of the prior and their log L."""
        allowed = np.broadcast_to(self.prior.allows(self.prior.to_theta(u)), len(u))
        self.excluded = float(np.sum(allowed & (values == -np.inf)) / max(allowed.sum(), 1))
        best = u[np.argsort(-values)[:3]]
        if (np.abs(self.likelihood_height(best) - self.likelihood_height(best)) > GRAINY).any():
            raise ValueError(
                "log_likelihood gave different values for the same parameters. If it simulates, "
                "draw its random numbers once, outside it, so that it is repeatable."
            )
        # Along so short a line, fourth differences are all rounding.
        lines = best[:, None] + 1e-6 * np.arange(9)[:, None] * self.prior.spread
        heights = self.likelihood_height(lines.reshape(-1, self.prior.m)).reshape(len(best), -1)
        roughness = np.abs(np.diff(heights, 4)).max(axis=1) / np.abs(heights[:, 0])
        self.coarse = bool(1e-8 < np.median(roughness) < 1e-4)
        if not self.coarse:
            self.stepped = np.array(
                [self._has_steps(j, best, heights[:, 0], u) for j in range(self.prior.m)]
            )

    def _has_steps(self, j: int, best: Array, heights: Array, draws: Array) -> bool:
        """Tell whether a nudge leaves log L as it was, though it takes other finite values."""
        moved = best.copy()
        moved[:, j] += 1e-6 * self.prior.spread[j]
        if np.mean(self.likelihood_height(moved) == heights) < 0.5:
            return False
        moved = best[:1].repeat(len(draws[:_FAR_MOVES]), axis=0)
        moved[:, j] = draws[:_FAR_MOVES, j]
        return bool(np.isfinite(np.setdiff1d(self.likelihood_height(moved), heights[0])).any())

    @property
    def terraced(self) -> bool:
        """With steps in several parameters, climbs give neither widths nor a count of peaks."""
        return bool(self.stepped.sum() > 1)

    def parameters(self, u: Array) -> Array:
        """Return the reader's own parameters, at points in the folded coordinates."""
        return self.folding.angles.turned_back(self.prior.to_theta(u))

    def coordinates(self, theta: Array) -> Array:
        """Return the folded coordinates of the reader's parameters, in any labelling."""
        return self.prior.to_u(self.folding.angles.turned(self.folding.relabelled(theta)))

    def log_likelihood(self, theta: Array) -> Array:
        """Return log L, or minus infinity outside the prior's support."""
        columns = zip(theta.T, self.prior.low, self.prior.high, strict=True)
        inside = np.all([(column > low) & (column < high) for column, low, high in columns], axis=0)
        return self._evaluate(theta, inside)

    def in_any_labelling(self, theta: Array) -> Array:
        """Return log L at the reader's own parameters, however the model is folded."""
        return self.log_likelihood(self.folding.angles.turned(self.folding.relabelled(theta)))

    def likelihood_height(self, u: Array) -> Array:
        """Return log L at points in the prior's coordinates."""
        return self.log_likelihood(self.prior.to_theta(u))

    def posterior_height(self, u: Array) -> Array:
        """Return log(L times the prior density of u)."""
        theta = self.prior.to_theta(u)
        log_prior = self.prior.log_density(theta)
        return log_prior + self._evaluate(theta, log_prior > -np.inf, log_prior)

    def factors(self, u: Array, must_call: Any) -> tuple[Array, Array]:
        """Return log L and the log prior, not calling where no fit could make a point matter."""
        theta = self.prior.to_theta(u)
        log_prior = self.prior.log_density(theta)
        return self._evaluate(theta, must_call | self._matters(log_prior), log_prior), log_prior

    def graininess(self, u: Array) -> Array:
        """Return how much log L changes when the parameters move in their last binary digits."""
        theta = self.prior.to_theta(u)
        nudged = theta + 2 * np.spacing(theta) * np.arange(1, self.prior.m + 1)
        nudged = np.where((nudged > self.prior.low) & (nudged < self.prior.high), nudged, theta)
        change = np.abs(self.log_likelihood(nudged) - self.log_likelihood(theta))
        return np.where(change < 1, change, 1)

    def _matters(self, log_prior: Array) -> Any:
        """Tell where the prior is not vanishingly small beside its value at the best fit."""
        at_best = self._best_posterior - self._best_likelihood
        # Doubling leaves room for data in the prior's tail, where L still rises past the peak.
        return ~(log_prior < min(2 * at_best, 0) - _WEIGHTLESS)

    def _evaluate(self, theta: Array, wanted: Any, log_prior: Array | None = None) -> Array:
        values, theta = np.full(len(theta), -np.inf), self.folding.angles.turned_back(theta)
        wanted = wanted & self.folding.in_order(theta)
        if self.prior.stated.allowed is not None and wanted.any():
            wanted[wanted] = self.prior.allows(theta[wanted])
        chosen = slice(None) if wanted.all() else wanted
        values[chosen] = self.caller(theta[chosen])
        broken = ~(values < np.inf)
        cleaned = np.where(broken | (values <= _STANDS_FOR_ZERO), -np.inf, values)
        self._best_likelihood = cleaned.max(initial=self._best_likelihood)
        if log_prior is not None and (cleaned + log_prior > self._best_posterior).any():
            best = np.argmax(cleaned + log_prior)
            self._best_posterior, self._best_point = cleaned[best] + log_prior[best], theta[best]
        if broken.any():
            broken[broken] = self._matters(self.prior.log_density(theta[broken]))
            self._overflows.excuse(theta[broken], values[broken])
        return cleaned
