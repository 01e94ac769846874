"""Look for what makes odds meaningless: a model, its noise or its prior at odds with the data.

If a model is true, a draw from its posterior is as good as the true parameters: it is a draw from
the prior, and it leaves residuals that are pure noise. Each test asks how surprising a typical
draw would be if that were so.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
lazy from scipy import special

from ockham_lib.formatting import ABOUT, Tabular, listed
from ockham_lib.inputs import Array, Indices
from ockham_lib.model.axis import Axis
from ockham_lib.model.fit import Fit
from ockham_lib.model.slips import Slips
from ockham_lib.posterior import independent_generator

_ALARM = 0.008  # The chance that each of five kinds of finding is made on a true model, roughly.
_MOST_DRAWS, _VALUES = 201, 2**20  # Large data take fewer draws, and need fewer.
_MOST_STRETCHES, _PER_STRETCH = 8, 3  # Into which the points are cut, to look for a slow pattern.
_MOST_OUTLIERS, _MOST_NAMED = 200, 10
_FAR = 2.0  # No row nearer than this many standard deviations is called far out.
_STEPS = 1.5  # Nor is one that is nearer than this, in the last digit of coarse readings.
_NUDGE = 1e-4  # As a share of the gap between two draws.
_PRIOR = "a prior that does not reach the data"
_DATA = ("scatter too large or too small", "a pattern in the residuals", "rows that are far out")


class ReportedPrior(Protocol):
    def tails(self, theta: Array) -> Array:
        """Return the prior probability of a value as far out as each one, on its side."""

    def described(self) -> list[str]: ...

    def draw(self, count: int, rng: np.random.Generator) -> Array: ...


@dataclass(frozen=True, repr=False)
class Findings(Tabular):
    """What `Evidence.check` found. Finding nothing does not show that the model is true.

    Attributes
    ----------
    problems
        A sentence or two for each problem. Empty if none was found.
    looked_for
        What could be looked for. Residuals need a result that knows its curve and data.
    """

    problems: list[str]
    looked_for: list[str]

    def _notes(self) -> Sequence[str]:
        if not self.looked_for:
            return ["Nothing could be checked, since this result knows no data and no prior."]
        return self.problems or [f"No problem found. Looked for {listed(self.looked_for)}."]


def examine(
    names: tuple[str, ...],
    sample: Callable[[int], Array],
    prior: ReportedPrior | None,
    fit: Fit | None,
) -> Findings:
    """Judge draws from the posterior against the prior and, if they are known, the data."""
    looked_for = [*(_DATA if fit else ()), *([_PRIOR] if prior and names else ())]
    theta, problems = sample(_MOST_DRAWS), []
    blamed = _beyond_the_prior(prior, theta) if prior and names else []
    if fit is not None:
        with np.errstate(all="ignore"):
            residuals = _Residuals(fit, theta)
            blamed = blamed or residuals.held_back()
            problems = [*residuals.far_rows(), *residuals.scatter(), *residuals.pattern()]
    if blamed:
        problems.insert(
            0,
            f"The prior does not reach the data, or cuts the fit off, in "
            f"{listed([names[j] for j in blamed][:_MOST_NAMED])}. Check its units and its range.",
        )
    return Findings(problems, looked_for)


def _beyond_the_prior(prior: ReportedPrior, theta: Array) -> list[int]:
    tails = np.median(prior.tails(theta), axis=0)
    return np.flatnonzero(2 * tails * len(tails) < _ALARM / 2).tolist()


def _share_exceeds(part: Array, total: Array, dimensions: float, n: Any) -> Array:
    """Return the chance that so few of n dimensions hold this much of pure noise's squares."""
    share = np.clip(np.nan_to_num(part / total), 0, 1)
    return special.betainc((n - dimensions) / 2, dimensions / 2, 1 - share)


def _rounding_step(y: Array) -> float:
    """Return the step between readings that are rounded so coarsely that most repeat, or else 0."""
    values = np.unique(y)
    return float(np.diff(values).min()) if 1 < len(values) <= len(y) / 2 else 0


class _Residuals:
    """Standardised residuals, with a row for each of several draws."""

    def __init__(self, fit: Fit, theta: Array) -> None:
        self._fit, self._n, self._rng = fit, len(fit.y), independent_generator()
        count = max(1, _VALUES // (self._n * (1 + theta.shape[1])))
        self._theta, steps = theta[:count], _NUDGE * (np.roll(theta, 1, 0) - theta)[:count]
        self._axis = Axis.of(fit, theta)
        self._varying = [j for j in fit.curves.columns if np.ptp(theta[:, j])]
        self._means, self._extra = fit.means(self._theta), self._theta[:, fit.noise_columns]
        self._z = fit.noise.scores(fit.y, self._means, self._extra, self._rng)
        self._squares = np.einsum("kn,kn->k", self._z, self._z)
        # Averaging removes the draws' own scatter, and with it a dimension for each parameter.
        self._mean = self._z.mean(axis=0) if count > 1 else self._z[0]
        self._spare = self._n - len(self._varying)
        self._slopes = np.empty((len(self._theta), len(self._varying), self._n))
        for j, slope in enumerate(fit.curves.slopes(fit.x, self._means, self._theta, steps)):
            standardised = fit.noise.standardised(slope, self._means, self._extra)
            self._slopes[:, j] = np.where(np.isfinite(standardised), standardised, 0)

    def held_back(self) -> list[int]:
        """Name the parameter, if any, that would fit much better were the prior to let it."""
        axes, m = self._slopes, len(self._varying)
        if not m or self._spare < 1:
            return []
        products, pulls = axes @ axes.mT, (axes @ self._z[:, :, None])[:, :, 0]
        sizes = np.sqrt(products.diagonal(axis1=1, axis2=2))
        pulls = np.nan_to_num(pulls / sizes)
        products = np.nan_to_num(products / sizes[:, None] / sizes[:, :, None]) + 1e-9 * np.eye(m)
        gain = np.einsum("km,km->k", pulls, np.linalg.solve(products, pulls[:, :, None])[:, :, 0])
        chances = special.chdtrc(m, gain), _share_exceeds(gain, self._squares, m, self._n)
        if np.median(np.minimum(*chances)) > _ALARM / 4:
            return []
        return [self._varying[np.median(np.abs(pulls), axis=0).argmax()]]

    def scatter(self) -> Iterator[str]:
        squares = float(self._mean @ self._mean)
        ratio = math.sqrt(squares / max(self._spare, 1))
        if special.chdtrc(self._n, np.median(self._squares)) < _ALARM:
            yield (
                f"The scatter is more than the stated noise allows, by {ABOUT}{ratio:.2g} times. "
                "Either the errors are understated, or the model misses something."
            )
        elif self._spare > 0 and special.chdtr(self._spare, squares) < _ALARM:
            yield (
                f"The scatter is far less than the stated noise, at {ABOUT}{ratio:.2g} of it. "
                "Overstated errors favour the simplest model, so check them and their units."
            )

    def pattern(self) -> Iterator[str]:
        n, places = self._n, self._axis.places
        if n < 2 * _PER_STRETCH:
            return
        z = self._z
        if not (places[1:] > places[:-1]).all():
            # Equal x are shuffled, since files often list them in order of y.
            shuffled = self._rng.permutation(n)
            z = z[:, shuffled[np.argsort(places[shuffled])]]
        neighbours = np.einsum("kn,kn->k", z[:, 1:], z[:, :-1]) / self._squares
        edges = np.linspace(0, n, 1 + min(n // _PER_STRETCH, _MOST_STRETCHES)).astype(int)
        slow = np.add.reduceat(z, edges[:-1], axis=1) ** 2 @ (1 / np.diff(edges))
        early = np.einsum("kn,kn->k", z[:, : n // 2], z[:, : n // 2])
        uneven = _share_exceeds(early, self._squares, n // 2, n)
        chances = {
            "neighbouring points stray together": special.ndtr(-neighbours * math.sqrt(n + 2)),
            "whole stretches lie to one side": _share_exceeds(
                slow, self._squares, len(edges) - 1, n
            ),
            f"the scatter changes along {self._axis.name or 'x'}": 2
            * np.minimum(uneven, 1 - uneven),
        }
        if seen := [what for what, each in chances.items() if np.median(each) < _ALARM / 3]:
            yield (
                f"The residuals leave a pattern: {listed(seen)}. "
                "Try another curve, or another kind of noise."
            )

    def far_rows(self) -> Iterator[str]:
        fit, rows = self._fit, self._outliers()
        if len(rows) and not fit.noise.discrete:
            misses = fit.y[rows] - self._means[:, rows].mean(axis=0)
            rows = rows[np.abs(misses) >= _STEPS * _rounding_step(fit.y)]
        if len(rows):
            named = [self._name(row) for row in np.sort(rows[:_MOST_NAMED])]
            named += [f"{len(rows) - _MOST_NAMED} more"] * (len(rows) > _MOST_NAMED)
            yield (
                f"Far from the rest: {listed(named)}. Look for a slip or a code for a missing "
                "value; if real, use noise with heavier tails."
            )

    def _outliers(self) -> Indices:
        """Set every suspect aside, lest slips hide each other, and then put back the innocent."""
        fit, most = self._fit, min(1 + self._n // 10, _MOST_OUTLIERS, max(self._spare - 1, 0))
        effects = fit.noise.slip_effects(np.median(self._extra, axis=0, keepdims=True), self._n)
        gaps = (fit.y - self._means[0]) / fit.noise.spread(self._means[:1], self._extra[:1])
        slips = Slips.suspects(self._mean, effects, self._slopes[0], np.ravel(gaps), most)
        # Among few rows, a slip raises an unknown noise level until the slip itself looks near.
        least_gain = min(_FAR**2, self._spare / 4)
        while count := len(slips.rows):
            gains, left = slips.set_aside()
            chances = _share_exceeds(gains, gains + left, 1, self._spare - count + 1)
            far = (chances * (self._n - count + 1) < _ALARM) & (gains > least_gain)
            if far.all() and count <= most:
                break
            slips = slips.keeping(np.argsort(gains)[max(1, np.sum(~far) // 3) :])
        return slips.rows[::-1]

    def _name(self, row: int) -> str:
        fit, axis = self._fit, self._axis
        label = row if fit.labels is None else fit.labels[row]
        return f"row {label} ({axis.name or 'x'} = {axis.places[row]:.7g}, y = {fit.y[row]:.7g})"
