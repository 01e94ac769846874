"""Evidence: what every method returns."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from numbers import Real
from typing import Any, Literal

import numpy as np
lazy import pandas as pd

from ockham_lib import diagnostics, inputs, posterior
from ockham_lib.diagnostics import Findings
from ockham_lib.formatting import ABOUT, Rows, Tabular, fixed, to_precision
from ockham_lib.inputs import Array
from ockham_lib.model.fit import Fit
from ockham_lib.model.names import series_as_dict
from ockham_lib.model.recorded_call import RecordedCall
from ockham_lib.posterior import STORED_DRAWS, gaussian_draws


@dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class Evidence(Tabular):
    """The probability that a model gave the data (24-2), split as Lmax times W (24-16).

    Attributes
    ----------
    log_evidence
        log p(D | M, I). All logarithms are natural.
    log_likelihood_max
        log Lmax, over the prior's support. Infinite if the likelihood is unbounded. A numerical
        method reports the highest that it found, and looks mainly where the posterior is.
        NaN for an external result.
    log_ockham_factor
        log W, which is ``log_evidence - log_likelihood_max``.
    error
        The standard error of `log_evidence`: 0 if exact, NaN for Laplace's approximation.
    names
        The parameters, in the order of every vector and matrix here.
    estimate
        The maximum-likelihood parameters. None on a ridge or a plateau, or if Lmax is infinite.
        Of several equal peaks, it is one.
    covariance
        The matrix Sigma of 24-9. None unless the maximum is a smooth interior peak.
    posterior_mean, posterior_covariance
        The moments of the posterior (24-1). They mean nothing if its tails are too heavy to have
        any, as when the data leave a Cauchy prior's tail in place. An angle whose posterior runs
        across the ends of its prior is treated as one peak, here, in `summary` and in `draws`.
    method
        How it was found: "exact", "Laplace", "sampling" or "external".
    n_calls
        The number of points at which the likelihood was evaluated. 0 if none was needed.
    excluded
        The share of the prior on which the likelihood was zero, from a few thousand draws. The
        evidence is charged for it. None if the method made no draws.
    replicates
        The separate estimates of `log_evidence` behind `error`; on a rugged surface they share
        some walkers. None without random draws.
    """

    log_evidence: float
    log_likelihood_max: float
    log_ockham_factor: float = field(init=False)
    error: float
    names: tuple[str, ...]
    estimate: Array | None
    covariance: Array | None
    posterior_mean: Array
    posterior_covariance: Array
    method: Literal["exact", "Laplace", "sampling", "external"] = "exact"
    n_calls: int = 0
    excluded: float | None = None
    replicates: Array | None = None
    # Lets `compare` refuse results for different y. None where the method never saw y.
    _data: tuple[int, int] | None = None
    # Each method knows its own way to draw from the posterior.
    _sample: Callable[[int, np.random.Generator], Array]
    _fit: Fit | None = None
    _recorded: tuple[RecordedCall, ...] = ()
    # The period of each angle that is measured about its peak, and 0 for other parameters.
    _periods: Any = 0.0
    _angles: tuple[str, ...] = ()  # With one peak or not.
    _prior: diagnostics.ReportedPrior | None = None
    # Runs the method again, given changes to the prior, a factor to widen by, and what to keep.
    _refit: Callable[[Any, float, tuple[str, ...]], Evidence] | None = None

    def __post_init__(self) -> None:
        ruled_out = self.log_likelihood_max == -math.inf
        log_w = 0.0 if ruled_out else self.log_evidence - self.log_likelihood_max
        object.__setattr__(self, "log_ockham_factor", log_w)

    def sample(self, size: int, seed: Any = None) -> Array:
        """Return rows of parameters from the posterior, to draw bands or predictions with.

        They are exact for a linear model, and Gaussian for Laplace's method. `evidence` and
        `curve_evidence` store 4,000; for more, walkers move on from those, at 12 likelihood calls a
        draw. Give a `seed` to get the same draws again; two results given one seed draw alike, so
        use another seed for each.
        """
        count = inputs.count(size, "size")
        if count > STORED_DRAWS and self.method == "sampling":
            self._require_unchanged()
        return self._sample(count, inputs.generator(seed))

    def draws(self, n: int = STORED_DRAWS, seed: Any = None) -> pd.DataFrame:
        """Return `sample` as a DataFrame, with a column for each parameter that is not fixed."""
        free = self.posterior_covariance.diagonal() > 0
        theta = posterior.nearest(self.sample(n, seed), self.posterior_mean, self._periods)
        return pd.DataFrame(theta, columns=list(self.names)).loc[:, free]

    def summary(self, level: float = 0.95) -> pd.DataFrame:
        """Return each parameter's posterior `mean` and `sd`, and a central interval.

        The interval, from `low` to `high`, holds the share `level` of the posterior. It is read
        from draws, so each end is good to about a tenth of the `sd`. `level` is at most 0.999.
        """
        # With half as many, a far end would often be out by more than that tenth.
        draws = self._typical(posterior.MOST_DRAWS, 2 * posterior.draws_needed(level))
        low, high = posterior.interval(
            posterior.nearest(draws, self.posterior_mean, self._periods), level
        )
        sd = np.sqrt(self.posterior_covariance.diagonal())
        columns = {"mean": self.posterior_mean, "sd": sd, "low": low, "high": high}
        return pd.DataFrame(columns, index=list(self.names))

    def predict(self, x: Any, level: float = 0.95, *, sigma: Any = None) -> pd.DataFrame:
        """Return the curve at `x`, averaged over the posterior, for up to 20,000 points.

        The columns are its `mean`; `low` and `high`, which hold the curve with probability `level`;
        and `new_low` and `new_high`, which hold a new measurement. Where `sigma` was
        stated point by point, those two need the new measurements' `sigma`. Where `noise` was, they
        are left out.

        For a linear model whose design was not a function, `x` is rows of the design. If `x` is a
        DataFrame, the result has its index.
        """
        return posterior.prediction([(self._curve("predict"), self._typical, 1)], x, level, sigma)

    def describe_prior(self) -> dict[str, str]:
        """Return each parameter's prior in words, by name."""
        return dict(zip(self.names, self._prior.described() if self._prior else [], strict=True))

    def with_prior(self, prior: Any = None, /, *, widen: float = 1, **changes: Any) -> Evidence:
        """Return the evidence for the same model and data under another prior.

        Name what changes, as keywords or in a dict: ``with_prior(rate=stats.expon(0, 5))``. For a
        linear model the names are `prior_sd`, `prior_mean`, `prior_cov` and `sigma`.

        `widen` stretches every other prior by that factor, but not the noise's, an angle's or a
        Dirichlet. `stats.loguniform` gains decades, and a prior to one side of zero stays there.
        """
        prior, widen = series_as_dict(prior), inputs.positive(widen, "widen")
        if self._refit is None:
            if self.method == "exact" and not (
                prior or changes
            ):  # No parameter, so nothing widens.
                return self
            raise ValueError("This result has no prior to change.")
        if changes and not isinstance(prior, Mapping | None):
            raise TypeError("Give the new prior as a list or by name, but not both.")
        self._require_unchanged()
        new = {**(prior or {}), **changes} if isinstance(prior, Mapping | None) else prior
        taken = self._fit.curves.columns if self._fit else range(len(self.names))
        keep = tuple(name for j, name in enumerate(self.names) if j not in taken)
        result = self._refit(new, widen, keep + self._angles)
        return replace(result, _recorded=result._recorded or self._recorded)

    def check(self) -> Findings:
        """Look for what would make this model's odds meaningless, and say what was found."""
        return self._findings

    @cached_property
    def _findings(self) -> Findings:
        if self._fit is not None:
            self._require_unchanged()
        return diagnostics.examine(self.names, partial(self.sample, seed=0), self._prior, self._fit)

    def _curve(self, purpose: str) -> Fit:
        if self._fit is None:
            raise ValueError(
                f"{purpose} needs a result of linear_evidence or curve_evidence, which knows its "
                "curve and data. For any other, work out what you need from its draws."
            )
        self._require_unchanged()
        return self._fit

    def _require_unchanged(self) -> None:
        for call in self._recorded:
            call.verify()

    def _typical(self, count: int, least: int = 0) -> Array:
        """Return the same draws every time: `count` if they cost no calls, and at least `least`."""
        if self.method == "sampling":
            return self.sample(max(min(count, STORED_DRAWS), least), seed=0)
        draws = self.sample(max(count, least), seed=0)
        m = len(self._fit.curves.columns) if self._fit else len(self.names)
        # The coefficients' mean is known, so the mean curve need have no sampling noise.
        draws[:, :m] += (self.posterior_mean - draws.mean(axis=0))[:m]
        return draws

    def _tables(self) -> Sequence[Rows]:
        mark, decimals = (ABOUT, 2) if self.error > 0 else ("", 3)
        titles = {
            "Laplace": "Laplace's approximation",
            "sampling": f"error {ABOUT}{self.error:.1g}",
            "external": f"external, error {self.error:.2g}",
        }
        summary = [
            [f"Evidence ({titles.get(self.method, self.method)})", "natural log"],
            ["best fit, Lmax", fixed(self.log_likelihood_max, decimals)],
            ["Ockham factor, W", mark + fixed(self.log_ockham_factor, decimals)],
            ["evidence, Lmax × W", mark + fixed(self.log_evidence, decimals)],
        ]
        if self.method == "external":
            summary[1:] = [["evidence", summary[-1][-1]]]
        if self.excluded:
            summary.append(["prior with no likelihood", f"{ABOUT}{100 * self.excluded:.2g}%"])
        spreads = np.sqrt(self.posterior_covariance.diagonal())
        parameters = [
            [name, mark + to_precision(mean, sd), mark + to_precision(sd, sd)]
            if sd
            else [name, f"{mean:g}", "fixed"]
            for name, mean, sd in zip(self.names, self.posterior_mean, spreads, strict=True)
        ]
        header = ["parameter", "posterior mean", "sd"]
        return [summary, [header, *parameters]] if parameters else [summary]


def simple_hypothesis(log_likelihood: float) -> Evidence:
    """Return the evidence for a model with no free parameters, for which W = 1 (24-5).

    Parameters
    ----------
    log_likelihood
        The log probability of the data, with every constant. Minus infinity rules the model out.

    Raises
    ------
    TypeError, ValueError
        If `log_likelihood` is not one number, or is NaN or plus infinity.

    Examples
    --------
    >>> fair_coin = simple_hypothesis(10 * np.log(0.5))
    >>> round(fair_coin.log_evidence, 3), fair_coin.log_ockham_factor
    (-6.931, 0.0)
    """
    value = log_likelihood[()] if isinstance(log_likelihood, np.ndarray) else log_likelihood
    if not isinstance(value, Real):
        raise TypeError(
            f"log_likelihood must be one number, not {type(value).__name__}; evaluate it at "
            "the hypothesis's parameters, and sum it over the data."
        )
    if not float(value) < math.inf:
        raise ValueError(f"log_likelihood is {value}; give a finite number or minus infinity.")
    return Evidence(
        log_evidence=float(value),
        log_likelihood_max=float(value),
        error=0.0,
        names=(),
        estimate=np.empty(0),
        covariance=np.empty((0, 0)),
        posterior_mean=np.empty(0),
        posterior_covariance=np.empty((0, 0)),
        _sample=partial(gaussian_draws, np.empty(0), np.empty((0, 0))),
    )


def external_evidence(log_evidence: float, error: float) -> Evidence:
    """Return another program's evidence, to set beside others in `compare`.

    It has no split into best fit and Ockham factor. Nothing can check that it is for the same
    data, or that its likelihood kept every constant.

    Parameters
    ----------
    log_evidence, error
        The natural logarithm of the evidence, and that logarithm's standard error.

    Examples
    --------
    >>> external_evidence(-12.3, 0.1)
    Evidence (external, error 0.1)  natural log
    evidence                            ≈-12.30
    """
    if inputs.numbers(log_evidence, "log_evidence").ndim or inputs.numbers(error, "error").ndim:
        raise ValueError("log_evidence and error must be one number each: the run's final values.")
    if error < 0:
        raise ValueError(f"error is {error}; give the standard error, which is 0 or more.")
    exact = simple_hypothesis(float(log_evidence))
    return replace(exact, log_likelihood_max=math.nan, error=float(error), method="external")
