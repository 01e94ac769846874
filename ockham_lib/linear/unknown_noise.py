"""A linear model's evidence averaged over an unknown noise level."""

import math
from dataclasses import dataclass

import numpy as np

from ockham_lib.inputs import Array
from ockham_lib.linear.given_noise import Diagonalised, Refactorised, given_noise
from ockham_lib.linear.least_squares import System, solve
from ockham_lib.linear.quadrature import log_average
from ockham_lib.model.marginal import Marginal
from ockham_lib.posterior import gaussian_draws

_QUANTILES = np.array([1e-15, 1e-4, 0.1, 0.9, 1 - 1e-4, 1 - 1e-15])
_STANDARD_ERRORS = np.array([-9, -5, -2.5, 0, 2.5, 5, 9])


@dataclass(frozen=True)
class NoisePosterior:
    """The posterior as a mixture of Gaussians: one for each quadrature node in sigma."""

    model: Diagonalised | Refactorised
    sigmas: Array
    weights: Array
    log_integral: float

    @property
    def typical(self) -> float:
        return math.exp(self.weights @ np.log(self.sigmas))

    def moments(self) -> tuple[Array, Array]:
        """Return the mean and covariance of the parameters, with sigma last."""
        means, within = self.model.moments(self.sigmas, self.weights)
        means, within = np.c_[means, self.sigmas], np.pad(within, (0, 1))
        return self.weights @ means, within + np.cov(means.T, aweights=self.weights, bias=True)

    def sample(self, size: int, rng: np.random.Generator) -> Array:
        """Draw sigma from the nodes, and then the parameters given sigma."""
        levels, where = np.unique(self.sigmas, return_inverse=True)
        counts = rng.multinomial(size, np.bincount(where, self.weights) / self.weights.sum())
        groups = [np.empty((0, len(self.model.posterior(levels[0])[0])))] + [
            gaussian_draws(*self.model.posterior(sigma), count, rng)
            for sigma, count in zip(levels, counts.tolist(), strict=True)
            if count
        ]
        # Each node stands for the levels nearest to it.
        places = np.repeat(np.arange(len(levels)), counts) + rng.uniform(-0.5, 0.5, size)
        sigmas = np.interp(places, np.arange(len(levels)), levels)
        return np.c_[np.concatenate(groups), sigmas][rng.permutation(size)]


def integrate_noise(
    system: System, prior: Marginal, n: int, scatter: float, rounding: float
) -> NoisePosterior:
    """Integrate sigma^-n exp(-chi^2 / 2) over the parameters and over sigma.

    `scatter` is the root mean square residual, and `rounding` the least that the data resolve.
    """

    model = given_noise(system, n, max(scatter, prior.low))

    def log_likelihood(sigmas: Array) -> Array:
        return model.log_integral(sigmas) - n * np.log(sigmas)

    exact_fit = scatter <= rounding
    # No data ask for more noise than their whole distance from the prior's mean prediction.
    largest = system.residual(solve(np.vstack([system.prior, system.data[-1]]))[0])
    near_peak = max(scatter, rounding) * np.exp(_STANDARD_ERRORS / math.sqrt(2 * n))
    landmarks = np.r_[prior.quantile(_QUANTILES), near_peak, scatter / 20, largest * 20]
    floor = min(rounding, prior.median / 2) if exact_fit else scatter * 1e-100

    sigmas, log_terms = log_average(log_likelihood, prior, np.clip(landmarks, floor, 1e300))
    log_integral = float(np.logaddexp.reduce(log_terms))
    if exact_fit and prior.low < floor:
        lowest = np.array([floor])
        if log_likelihood(lowest) + prior.log_density(lowest) > log_integral - 14:
            raise ValueError(
                "sigma's prior reaches zero and design fits y exactly, so the evidence is infinite "
                "or set by rounding; give sigma a lower limit, as in stats.loguniform(a, b)."
            )
    matter = log_terms > log_integral - 40
    weights = np.exp(log_terms[matter] - log_terms.max())
    return NoisePosterior(model, sigmas[matter], weights / weights.sum(), log_integral)
