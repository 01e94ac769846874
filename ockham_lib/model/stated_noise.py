"""The noise as the reader states it: by `sigma`, as a CorrelatedNoise, or as a function."""

from collections.abc import Collection, Mapping
from typing import Any

import numpy as np

from ockham_lib import inputs
from ockham_lib.inputs import Array
from ockham_lib.model.arguments import declared
from ockham_lib.model.distributions import is_distribution
from ockham_lib.model.fit import Fit
from ockham_lib.model.marginal import Marginal
from ockham_lib.model.noise import (
    AnyDistribution,
    CorrelatedNoise,
    KnownCovariance,
    Noise,
    Remembered,
    UnknownLevel,
)
from ockham_lib.model.stated_prior import Parts, PriorLike, StatedPrior, flattened, named_parts

_TRIALS = 3
_IF_UNKNOWN = "if it is unknown, pass a distribution such as stats.loguniform(a, b)"


class StatedNoise:
    """Noise given as `sigma`. The other kinds change parts of this.

    It divides the prior into `curve_prior`, and the `parts` that only the noise takes.
    """

    def __init__(self, given: Any, f: Any, prior: PriorLike) -> None:
        self._given, self.curve_prior = given, prior
        self.parts: Parts = {}

    @staticmethod
    def of(sigma: Any, noise: Any, f: Any, prior: PriorLike) -> StatedNoise:
        if (sigma is None) == (noise is None):
            raise TypeError(
                "Give either sigma, for Gaussian noise, or noise, for any other kind. If the noise "
                "level is unknown, sigma can be a distribution such as stats.loguniform(a, b)."
            )
        if noise is None:
            return StatedNoise(sigma, f, prior)
        return (_Correlated if isinstance(noise, CorrelatedNoise) else _Function)(noise, f, prior)

    def for_data(self, x: Any, y: Array, labels: Any, typical: dict[str, float]) -> Noise:
        """Return the noise of these data, given a typical value of each parameter in the prior."""
        return read_sigma(self._given, len(y), typical)

    def verify(self, fit: Fit, prior: Parts) -> None:
        """Refuse noise that cannot be given many curves at once."""


class _Correlated(StatedNoise):
    def for_data(self, x: Any, y: Array, labels: Any, typical: dict[str, float]) -> Noise:
        return Remembered(x, len(y), _own_priors(vars(self._given), typical))


class _Function(StatedNoise):
    """g(mean, ...), whose parameters are those that it needs, or takes and the prior names."""

    def __init__(self, g: Any, f: Any, prior: PriorLike) -> None:
        if not callable(g):
            raise TypeError(
                f"noise is {g!r:.60}; give a function such as stats.poisson, or a CorrelatedNoise. "
                "The standard deviation of Gaussian noise goes in sigma."
            )
        if getattr(g, "numargs", None) == 0:
            raise TypeError(
                f"noise is stats.{g.name}, which takes the curve as its loc, with a scale of 1. "
                f"Say what is meant, as in lambda mean, width: stats.{g.name}(mean, width); or, if "
                "the curve is the scale, as a lifetime is, lambda mean: stats.expon(scale=mean)."
            )
        if isinstance(g, type) and is_distribution(g):
            raise TypeError(
                "noise is a class that takes its parameters by name. Say which is the curve, as "
                "in lambda mean, width: stats.Normal(mu=mean, sigma=width)."
            )
        self._given, parts = g, named_parts(prior)
        wanted = {*declared(g, required=True), *flattened(parts)}
        self._names = tuple(name for name in declared(g)[1:] if name in wanted)
        own = [name for name in self._names if not (callable(f) and name in declared(f))]
        if isinstance(prior, Mapping):
            self.parts = {key: each for key, each in parts.items() if set(key) <= set(own)}
            self.curve_prior = {key: each for key, each in parts.items() if key not in self.parts}
        else:
            listed, count = list(parts.values()), max(len(parts) - len(own), 0)
            self.curve_prior = listed[:count]
            self.parts = parts = dict(zip(zip(own), listed[count:], strict=False))
        if missing := [name for name in own if name not in flattened(parts)]:
            raise ValueError(
                f"noise takes {missing[0]!r}, so prior must have an entry of that name."
            )

    def for_data(self, x: Any, y: Array, labels: Any, typical: dict[str, float]) -> Noise:
        trial = np.array([[typical[name] for name in self._names]])
        return AnyDistribution(self._given, self._names, y, labels, trial)

    def verify(self, fit: Fit, prior: Parts) -> None:
        theta = StatedPrior.of(prior).draw(_TRIALS, inputs.generator(0))
        advice = "noise is given many curves at once, as rows, and its own parameters as columns"
        with np.errstate(all="ignore"):
            alone = np.concatenate([fit(row[None]) for row in theta])
            try:
                together = fit(theta)
            except ValueError as error:
                raise ValueError(
                    f"{advice} ({error}). Give it pandas columns as .to_numpy()."
                ) from None
        if not np.allclose(together, alone, rtol=1e-9, equal_nan=True):
            raise ValueError(
                f"{advice}, and it mixes them. Write mean.max(axis=-1, keepdims=True), say."
            )


def read_sigma(sigma: Any, n: int, taken: Collection[str]) -> Noise:
    """Return Gaussian noise from one level, n levels, a covariance or a prior on the level."""
    if is_distribution(sigma):
        return UnknownLevel(_own_priors({"sigma": sigma}, taken))
    levels = inputs.numbers(sigma, "sigma").astype(float, copy=False)
    if levels.shape == (n, n):
        return KnownCovariance(levels)
    if levels.shape not in ((), (n,)):
        raise ValueError(
            f"sigma has shape {levels.shape}; give one number, one per point ({n}), or their "
            f"covariance matrix ({n}, {n})."
        )
    inputs.require_positive(levels, "sigma", _IF_UNKNOWN)
    return Noise(inputs.kept(levels))


def require_valid_change(noise: Noise, changes: Mapping[Any, Any]) -> None:
    """Hold a curve's new prior to what was asked of its noise's priors at first."""
    _own_priors({name: changes[name] for name in noise.priors if name in changes}, ())


def _own_priors(priors: dict[str, Any], taken: Collection[str]) -> dict[str, Any]:
    """Check that the noise's parameters are positive, and name them apart from the curve's."""
    renamed = {}
    for name, prior in priors.items():
        if not is_distribution(prior):
            inputs.require_positive(inputs.one_or_each(prior, name, 1, "model"), name, _IF_UNKNOWN)
        elif Marginal(prior, name).low < 0:
            raise ValueError(
                f"{name}'s distribution allows negative values; use one on positive values, such "
                "as stats.loguniform(a, b) or stats.halfnorm(scale=s)."
            )
        while name in taken:
            name = f"noise_{name}"
        renamed[name] = prior
    return renamed
