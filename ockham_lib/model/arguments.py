"""Handing rows of parameters to the reader's functions: as one vector, or by name."""

import inspect
import warnings
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from ockham_lib.inputs import Array
from ockham_lib.model.stated_prior import StatedPrior

_UNNAMED = (inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD)
_TRIALS = 256


def declared(function: Callable[..., Any], *, required: bool = False) -> list[str]:
    """Return the names of a function's arguments, or only of those with no default."""
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:  # A built-in function may not say.
        return []
    named = [each for each in parameters if each.kind not in _UNNAMED]
    return [each.name for each in named if not required or each.default is each.empty]


@dataclass(frozen=True)
class ByName:
    """Calls a function with the parameters that it names: numbers, or columns for many rows."""

    function: Callable[..., Any]
    columns: dict[str, int]

    @classmethod
    def of(cls, function: Callable[..., Any], names: Sequence[str], label: str) -> ByName:
        if unknown := [name for name in declared(function, required=True) if name not in names]:
            raise ValueError(
                f"{label} takes {unknown[0]!r}, but the parameters are {list(names)}; "
                "give prior as a dict, and use its names."
            )
        return cls(function, {n: names.index(n) for n in declared(function) if n in names})

    def __call__(self, theta: Array) -> Any:
        if theta.ndim == 1:
            return self.function(**{name: theta[j] for name, j in self.columns.items()})
        values = self.function(**{name: theta[:, j, None] for name, j in self.columns.items()})
        return values[:, 0] if np.shape(values) == (len(theta), 1) else values


def taking_vectors(function: Callable[..., Any], prior: StatedPrior, vectorized: bool) -> Any:
    """Return a likelihood as a function of the whole vector, whether or not it names its parts."""
    names = prior.names
    if not callable(function):
        raise TypeError(
            "log_likelihood must be a function of the parameters; "
            "for a model with no parameters, use simple_hypothesis."
        )
    if len(declared(function, required=True)) < 2 and not set(names) <= set(declared(function)):
        return function
    if unused := [name for name in names if name not in declared(function)]:
        raise ValueError(
            f"prior has {unused[0]!r}, but log_likelihood takes {declared(function)}; "
            "give prior as a dict by those names."
        )
    by_name = ByName.of(function, names, "log_likelihood")
    if len(names) > 1 or vectorized:
        return by_name
    # One argument, named as the one parameter is, may still be meant as the vector.
    point = prior.draw(1, np.random.default_rng(0))[0]
    as_number, as_vector = _one_value(by_name, point), _one_value(function, point)
    if as_number is None or as_vector is None:
        return by_name if as_vector is None else function
    if not np.isclose(as_number, as_vector, equal_nan=True):
        raise ValueError(
            f"log_likelihood gives one value if {names[0]!r} is a number, and another if it is a "
            "vector of one. Give prior as a list, so that it gets the vector; for the number, "
            f"begin it with {names[0]} = {names[0]}[0]."
        )
    return by_name


def _one_value(function: Callable[[Array], Any], point: Array) -> float | None:
    """Return a function's value, or None if it cannot take the point in this form."""
    with (
        suppress(ArithmeticError, IndexError, TypeError, ValueError),
        np.errstate(all="ignore"),
        warnings.catch_warnings(action="ignore"),
    ):
        return float(np.asarray(function(point.copy())).item())
    return None


def of_free(function: Callable[[Array], Any], prior: StatedPrior) -> Callable[[Array], Any]:
    """Return a function of the reader's parameters as a function of the free ones."""
    return function if prior.plain else partial(_through, function, prior)


def _through(function: Callable[[Array], Any], prior: StatedPrior, free: Array) -> Any:
    theta = prior.from_free(np.atleast_2d(free))
    return function(theta if free.ndim == 2 else theta[0])


@dataclass(frozen=True)
class Allowed:
    """Tells which rows of parameters the reader's condition allows."""

    function: Callable[[Array], Any]
    by_rows: bool

    @classmethod
    def of(cls, condition: Any, prior: StatedPrior, *, by_name: bool) -> Allowed:
        """Call it on many rows at once if that gives what it gives on each alone."""
        if not callable(condition):
            raise TypeError("allowed must be a function, such as lambda a, b: a < b.")
        named = by_name or len(declared(condition, required=True)) > 1
        if named and not isinstance(condition, ByName):
            condition = ByName.of(condition, prior.names, "allowed")
        trials, together = prior.draw(_TRIALS, np.random.default_rng(0)), cls(condition, True)
        try:
            alone = cls(condition, False)(trials)
        except IndexError:  # It takes only rows, as a vectorised likelihood does.
            together(trials)
            return together
        with suppress(IndexError, TypeError, ValueError):  # As from a < b < c, on arrays.
            if np.array_equal(together(trials), alone):
                return together
        return cls(condition, False)

    def __call__(self, theta: Array) -> Any:
        rows = theta.copy()
        verdicts = np.asarray(self.function(rows) if self.by_rows else [*map(self.function, rows)])
        if verdicts.size != len(theta) or (verdicts.size and verdicts.dtype != bool):
            raise TypeError("allowed must return one True or False for each point, as a < b does.")
        return verdicts.ravel().astype(bool)
