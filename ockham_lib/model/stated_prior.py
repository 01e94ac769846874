"""The prior as the reader states it, with fixed, joint and constrained parameters.

Each part is a function of independent ones, and only those free parameters are integrated over.
"""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
lazy from scipy import stats

from ockham_lib import inputs
from ockham_lib.inputs import Array
from ockham_lib.model.distributions import described, draw, tail
from ockham_lib.model.names import default_names, series_as_dict
from ockham_lib.model.widening import widened

type PriorLike = Iterable[Any] | Mapping[Any, Any]
type Parts = dict[tuple[str, ...], Any]

_MOST_TRIES = 2**22  # At drawing from the allowed region.


class _Single:
    """One parameter with a distribution of its own. The other kinds of part change this."""

    def __init__(self, given: Any) -> None:
        self.given, self.free = given, [given]

    def from_free(self, free: Array) -> Array:
        return free

    def to_free(self, theta: Array) -> Array:
        return theta

    def marginals(self) -> list[Any]:
        return [self.given]

    def tails(self, theta: Array) -> Array:
        return np.column_stack([*map(tail, self.marginals(), theta.T, strict=True)])

    def described(self) -> list[str]:
        return [described(self.given)]

    def widened(self, factor: float) -> Any:
        return widened(self.given, factor)


class _Fixed(_Single):
    def __init__(self, given: float) -> None:
        self.given, self.free = given, []

    def from_free(self, free: Array) -> Array:
        return np.full((len(free), 1), self.given)

    def to_free(self, theta: Array) -> Array:
        return theta[:, :0]

    def tails(self, theta: Array) -> Array:
        return np.full(theta.shape, 0.5)

    def described(self) -> list[str]:
        return [f"fixed at {self.given:g}"]

    def widened(self, factor: float) -> Any:
        return self.given


class _Normals(_Single):
    def __init__(self, given: Any) -> None:
        self.given, self.free = given, [stats.norm()] * given.dim
        self._sd, correlations = inputs.correlation_root(given.cov, "the joint prior's covariance")
        self._root = self._sd[:, None] * correlations

    def from_free(self, free: Array) -> Array:
        return self.given.mean + free @ self._root.T

    def to_free(self, theta: Array) -> Array:
        return np.linalg.solve(self._root, (theta - self.given.mean).T).T

    def marginals(self) -> list[Any]:
        return [*map(stats.norm, self.given.mean, self._sd, strict=True)]

    def described(self) -> list[str]:
        return [f"jointly {described(each)}" for each in self.marginals()]

    def widened(self, factor: float) -> Any:
        return stats.multivariate_normal(self.given.mean, factor**2 * self.given.cov)


class _Shares(_Single):
    """Gamma variables over their sum. One is redundant, but parts with a share each can swap."""

    def __init__(self, given: Any) -> None:
        self.given, self.free = given, [stats.gamma(each) for each in given.alpha]

    def from_free(self, free: Array) -> Array:
        return free / free.sum(axis=1, keepdims=True)

    def to_free(self, theta: Array) -> Array:
        return theta * self.given.alpha.sum()

    def marginals(self) -> list[Any]:
        return [stats.beta(each, self.given.alpha.sum() - each) for each in self.given.alpha]

    def described(self) -> list[str]:
        return [f"Dirichlet share, of weight {each:g}" for each in self.given.alpha]

    def widened(self, factor: float) -> Any:
        return self.given


def _part(names: tuple[str, ...], given: Any) -> _Single:
    joint = {"multivariate_normal_frozen": _Normals, "dirichlet_frozen": _Shares}
    kind, label = joint.get(type(given).__name__), f"prior for {', '.join(names)}"
    if kind is None and len(names) == 1:
        if isinstance(given, Real):
            return _Fixed(float(inputs.numbers(given, label)))
        return _Single(given)
    if kind is None or len((part := kind(given)).free) != len(names):
        raise TypeError(
            f"{label} does not suit {given!r:.60}. A joint prior is a stats.multivariate_normal or "
            "a stats.dirichlet, under a tuple with a name for each of its variables."
        )
    return part


def named_parts(prior: PriorLike) -> Parts:
    """Return a prior given as a dict, a list or one distribution as a dict by tuples of names."""
    if not isinstance(prior := series_as_dict(prior), Mapping):
        listed = list(prior) if isinstance(prior, Iterable) else [prior]
        prior = dict(zip(default_names(len(listed)), listed, strict=True))
    keys = [tuple(map(str, key)) if isinstance(key, tuple) else (str(key),) for key in prior]
    names = flattened(keys)
    if repeated := [name for name in names if names.count(name) > 1]:
        raise ValueError(f"prior names {repeated[0]!r} twice; give each parameter one prior.")
    return dict(zip(keys, prior.values(), strict=True))


def flattened(keys: Iterable[tuple[str, ...]]) -> tuple[str, ...]:
    return tuple(name for key in keys for name in key)


@dataclass(frozen=True)
class StatedPrior:
    """The prior's parts by name. `allowed` takes rows of all the parameters."""

    parts: dict[tuple[str, ...], _Single]
    allowed: Callable[[Array], Any] | None = None
    share: float = 1.0  # Of the parts' own prior, that `allowed` keeps.

    @classmethod
    def of(cls, prior: PriorLike) -> StatedPrior:
        return cls({key: _part(key, given) for key, given in named_parts(prior).items()})

    @property
    def names(self) -> tuple[str, ...]:
        return flattened(self.parts)

    @property
    def free(self) -> list[tuple[str, Any]]:
        """The independent distributions, each with the name of a parameter that it moves."""
        return [each for k, part in self.parts.items() for each in zip(k, part.free, strict=False)]

    @property
    def plain(self) -> bool:
        return all(type(part) is _Single for part in self.parts.values())

    @property
    def has_shares(self) -> bool:
        return any(isinstance(part, _Shares) for part in self.parts.values())

    def names_of(self, free: Iterable[int]) -> tuple[str, ...]:
        """Name the parameters that these free ones move."""
        return tuple(self.free[j][0] for j in free)

    def from_free(self, free: Array) -> Array:
        """Turn rows of free parameters into rows of the reader's."""
        if self.plain:
            return free
        pieces = np.split(free, np.cumsum([len(part.free) for part in self.parts.values()]), axis=1)
        return np.hstack(
            [p.from_free(x) for p, x in zip(self.parts.values(), pieces, strict=False)]
        )

    def root_from_free(self, root: Array) -> Array:
        """Carry over the square root of a covariance. Shares never have one."""
        return (self.from_free(root.T) - self.from_free(0 * root.T)).T

    def to_free(self, theta: Array) -> Array:
        return np.hstack([part.to_free(columns) for part, columns in self._split(theta)])

    def tails(self, theta: Array) -> Array:
        """Return the prior probability of a value as far out as each one, on its side."""
        return np.hstack([part.tails(columns) for part, columns in self._split(theta)]) / self.share

    def described(self) -> list[str]:
        restricted = "" if self.allowed is None else ", where allowed"
        return [text + restricted for part in self.parts.values() for text in part.described()]

    def draw(self, count: int, rng: np.random.Generator) -> Array:
        tries = min(round(4 * count / self.share), _MOST_TRIES)
        free = np.reshape([draw(each, tries, rng) for _, each in self.free], (-1, tries))
        theta = self.from_free(free.T)
        return (theta if self.allowed is None else theta[self.allowed(theta)])[:count]

    def refit(
        self,
        method: Callable[[Parts], Any],
        changes: PriorLike,
        widen: float,
        keep: Collection[str],
    ) -> Any:
        """Run a method with some parts replaced, and the others widened unless in `keep`."""
        new = named_parts(changes)
        if not isinstance(changes, Mapping) and len(new) <= len(self.names):
            new = {(name,): each for name, each in zip(self.names, new.values(), strict=False)}
        unknown = [name for name in flattened(new) if name not in self.names]
        if unknown and isinstance(changes, Mapping):
            raise ValueError(
                f"{unknown[0]} is no parameter of this model, so it has no prior to change; choose "
                f"from {list(self.names)}. To change anything else, call the method again."
            )
        for key, part in self.parts.items():
            if not set(key) & set(flattened(new)):
                new[key] = part.given if widen == 1 or key[0] in keep else part.widened(widen)
        if sorted(flattened(new)) == sorted(self.names):
            new = dict(sorted(new.items(), key=lambda item: self.names.index(item[0][0])))
        if flattened(new) != self.names:
            raise ValueError(
                f"prior would have {list(flattened(new))}, but this model has {list(self.names)}. "
                "Use those names, and replace a joint prior whole and in that order."
            )
        return method(new)

    def _split(self, theta: Array) -> Iterable[tuple[_Single, Array]]:
        pieces = np.split(theta, np.cumsum([len(key) for key in self.parts]), axis=1)
        return zip(self.parts.values(), pieces, strict=False)
