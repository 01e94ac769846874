"""Posterior probabilities and odds of models (24-3, 24-4, 24-17)."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
lazy import pandas as pd
lazy from scipy import special

from ockham_lib import inputs, posterior
from ockham_lib.formatting import ABOUT, Rows, Tabular, fixed, from_log, odds_text
from ockham_lib.model.averaging import require_alike
from ockham_lib.result import Evidence

DECIBELS_PER_NAT = 10 / math.log(10)
_MOST_SHOWN = 12
_NEGLIGIBLE = 1e-6  # A model less probable than this is left out of an average.


@dataclass(frozen=True, repr=False)
class Odds(Tabular):
    """The odds on one model against another, as the three factors of 24-17.

    Attributes
    ----------
    names
        The two models. Positive logarithms favour the first.
    log_prior, log_likelihood, log_ockham
        The log ratios of the model priors, of Lmax and of W. The last two are NaN if either
        result is external.
    log_posterior
        The log posterior odds (24-4). It exists even where a likelihood is unbounded.
    error
        The standard error of `log_posterior`: 0 if exact, NaN if either model used Laplace.
    """

    names: tuple[str, str]
    log_prior: float
    log_likelihood: float
    log_ockham: float
    log_posterior: float
    error: float

    @property
    def log_bayes_factor(self) -> float:
        """The log ratio of the two evidences, which leaves out the models' prior odds."""
        return self.log_posterior - self.log_prior

    @property
    def decibels(self) -> float:
        """The posterior odds as 10 log10(odds)."""
        return DECIBELS_PER_NAT * self.log_posterior

    def _tables(self) -> Sequence[Rows]:
        def row(label: str, log_odds: float, mark: str = "") -> list[str]:
            return [label, mark + odds_text(log_odds), mark + fixed(DECIBELS_PER_NAT * log_odds, 1)]

        mark = ABOUT if self.error > 0 else ""
        rows = [
            [" : ".join(map(str, self.names)), "odds", "decibels"],
            row("prior", self.log_prior),
            row("× best fit", self.log_likelihood),
            row("× Ockham factor", self.log_ockham, mark),
            row("= posterior" + _caveat(self.error), self.log_posterior, mark),
        ]
        if math.isnan(self.log_likelihood):
            rows[2:4] = [row("× Bayes factor", self.log_bayes_factor, mark)]
        return [rows]


@dataclass(frozen=True, repr=False, eq=False)
class Comparison(Tabular):
    """The models' posterior probabilities (24-3).

    It displays the leading models in order, and any problems that `check` finds in the first.

    Attributes
    ----------
    models
        Each model's `Evidence`, by name.
    prior
        Each model's prior probability.
    log_probabilities, probabilities
        Each model's posterior probability, given that one of these models holds.
    """

    models: dict[str, Evidence]
    prior: dict[str, float]
    log_probabilities: dict[str, float]
    probabilities: dict[str, float]

    def odds(self, a: str, b: str) -> Odds:
        """Return the odds on model `a` against model `b` (24-17)."""
        for name in (a, b):
            if name not in self.models:
                raise ValueError(f"No model is named {name!r}; choose from {list(self.models)}.")
        first, second = self.models[a], self.models[b]
        log_prior = math.log(self.prior[a]) - math.log(self.prior[b])
        return Odds(
            names=(a, b),
            log_prior=log_prior,
            log_likelihood=first.log_likelihood_max - second.log_likelihood_max,
            log_ockham=first.log_ockham_factor - second.log_ockham_factor,
            log_posterior=log_prior + (first.log_evidence - second.log_evidence),
            error=0.0 if first is second else math.hypot(first.error, second.error),
        )

    @property
    def ranking(self) -> list[str]:
        """The models' names, the most probable first."""
        return sorted(self.models, key=lambda name: -self.log_probabilities[name])

    def to_frame(self) -> pd.DataFrame:
        """Return the whole table, ranked.

        Each `log_bayes_factor` is against the first model, and `error` is its standard error.
        """
        ranking = self.ranking
        rows = []
        for name in ranking:
            model, odds = self.models[name], self.odds(name, ranking[0])
            rows.append(
                {
                    "prior": self.prior[name],
                    "log_likelihood_max": model.log_likelihood_max,
                    "log_ockham_factor": model.log_ockham_factor,
                    "log_evidence": model.log_evidence,
                    "log_bayes_factor": odds.log_bayes_factor,
                    "error": odds.error,
                    "probability": self.probabilities[name],
                }
            )
        return pd.DataFrame(rows, index=ranking)

    def predict(self, x: Any, level: float = 0.95, *, sigma: Any = None) -> pd.DataFrame:
        """Return `Evidence.predict` averaged over the models, by their probabilities.

        All must take the same `x`, so give a linear model its design as a function of x.
        """
        # Even a model that has lost makes it doubtful what the reader means by x.
        curves = (model for model in self.models.values() if model._fit is not None)
        require_alike([(model._curve("predict"), model._typical(1)) for model in curves])
        parts = [
            (
                model._curve(f"To average {name!r}, predict"),
                model._typical,
                self.probabilities[name],
            )
            for name, model in self.models.items()
            if self.probabilities[name] > _NEGLIGIBLE
        ]
        return posterior.prediction(parts, x, level, sigma)

    def _tables(self) -> Sequence[Rows]:
        any_random = ABOUT if any(model.error > 0 for model in self.models.values()) else ""
        ranking = self.ranking
        shown, rest = ranking[:_MOST_SHOWN], ranking[_MOST_SHOWN:]
        rows = [["model", "prior", "log Lmax", "log W", "log evidence", "log BF", "probability"]]
        for name in shown:
            model, odds = self.models[name], self.odds(name, ranking[0])
            mark, split = ABOUT if model.error > 0 else "", model.method != "external"
            rows.append(
                [
                    f"{name}{_caveat(model.error)}",
                    f"{self.prior[name]:.3g}",
                    fixed(model.log_likelihood_max, 2) * split,
                    (mark + fixed(model.log_ockham_factor, 2)) * split,
                    mark + fixed(model.log_evidence, 2),
                    "0"
                    if name == ranking[0]
                    else ABOUT * (odds.error > 0) + fixed(odds.log_bayes_factor, 2),
                    any_random + from_log(self.log_probabilities[name]),
                ]
            )
        if rest:
            prior = sum(self.prior[name] for name in rest)
            logs = [self.log_probabilities[name] for name in rest]
            left = from_log(float(np.logaddexp.reduce(logs)))
            rows.append([f"{len(rest)} more", f"{prior:.3g}", *[""] * 4, any_random + left])
        notes = [
            [str(name), f"{ABOUT}{100 * excluded:.2g}%"]
            for name in shown
            if (excluded := self.models[name].excluded)
        ]
        return [rows, [["model", "prior with no likelihood"], *notes]] if notes else [rows]

    def _notes(self) -> Sequence[str]:
        leader = self.ranking[0]
        try:
            problems = self.models[leader].check().problems
        except ValueError as error:  # The table must still show.
            return [f"The leading model, {leader!r}, could not be checked. {error}"]
        warning = f"Do not trust these odds yet: the leading model, {leader!r}, has a problem."
        return [warning, *problems] if problems else []


def _caveat(error: float) -> str:
    """Only Laplace's method has an unknown error."""
    return " (Laplace's approximation)" if math.isnan(error) else ""


def compare(models: Mapping[str, Evidence], prior: Mapping[str, float] | None = None) -> Comparison:
    """Turn evidences for the same data into posterior probabilities (24-3).

    Parameters
    ----------
    models
        Two or more results, by name.
    prior
        A positive prior probability for each name; they are scaled to sum to 1. Equal if omitted.

    Raises
    ------
    TypeError, ValueError
        If `prior` does not match `models`; if the results are known to come from different y; or
        if one treats y as counts and another as continuous.

    Examples
    --------
    >>> import ockham_lib as ok
    >>> sharp, vague = ok.simple_hypothesis(-1.0), ok.simple_hypothesis(-3.0)
    >>> compare({"sharp": sharp, "vague": vague}).odds("sharp", "vague")
    sharp : vague        odds  decibels
    prior               1 : 1       0.0
    × best fit       7.39 : 1       8.7
    × Ockham factor     1 : 1       0.0
    = posterior      7.39 : 1       8.7
    """
    _check_models(models)
    shares = _model_priors(prior, list(models))
    log_evidences = np.array([model.log_evidence for model in models.values()])
    if log_evidences.max() == -math.inf:
        raise ValueError("The data rule out every one of these models; add one that allows them.")
    log_posterior = special.log_softmax(np.log(shares) + (log_evidences - log_evidences.max()))
    return Comparison(
        models=dict(models),
        prior=dict(zip(models, shares.tolist(), strict=True)),
        log_probabilities=dict(zip(models, log_posterior.tolist(), strict=True)),
        probabilities=dict(zip(models, np.exp(log_posterior).tolist(), strict=True)),
    )


def _check_models(models: Mapping[str, Evidence]) -> None:
    if not isinstance(models, Mapping):
        raise TypeError("models must be a dict of results by name, as in {'line': line, ...}.")
    if len(models) < 2:
        raise ValueError(f"models has {len(models)} entries; a comparison needs at least two.")
    seen: dict[tuple[int, int], str] = {}
    for name, model in models.items():
        if not isinstance(model, Evidence):
            raise TypeError(
                f"models[{name!r}] is a {type(model).__name__}, not an Evidence; "
                "wrap a bare log-likelihood in simple_hypothesis."
            )
        if model._data is not None:
            seen.setdefault(model._data, name)
    if len(seen) > 1:
        ((n_a, _), a), ((n_b, _), b), *_ = seen.items()
        how = f"{n_a} and {n_b} points" if n_a != n_b else "transformed, rescaled or rounded?"
        raise ValueError(
            f"models {a!r} and {b!r} were given different y ({how}). Evidences compare only "
            "as probabilities of the same data: give every model the same y."
        )
    counted = {m._fit.noise.discrete: name for name, m in models.items() if m._fit is not None}
    if len(counted) > 1:
        raise ValueError(
            f"model {counted[True]!r} gives a probability of counts, and {counted[False]!r} a "
            "density, which has other units. Give both a discrete noise, or both a continuous one."
        )


def _model_priors(prior: Mapping[str, float] | None, names: list[str]) -> inputs.Array:
    if prior is None:
        return np.full(len(names), 1 / len(names))
    if not isinstance(prior, Mapping) or set(prior) != set(names):
        raise ValueError(f"prior must be a dict with a probability for each of {names}, no more.")
    weights = inputs.one_or_each([prior[name] for name in names], "prior", len(names), "model")
    if weights.min() <= 0:
        raise ValueError("prior probabilities must be positive; leave out an impossible model.")
    return weights / weights.sum()
