"""A linear model's evidence averaged over an unknown noise level."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ockham_lib.inputs import Array
from ockham_lib.least_squares import EPSILON, System, solve
from ockham_lib.prior import Marginal
from ockham_lib.quadrature import log_quadrature

_QUANTILES = np.array([1e-15, 1e-4, 0.1, 0.9, 1 - 1e-4, 1 - 1e-15])
_STANDARD_ERRORS = np.array([-9, -5, -2.5, 0, 2.5, 5, 9])


@dataclass(frozen=True)
class NoisePosterior:
    """Quadrature nodes in sigma, with their posterior weights."""

    sigmas: Array
    weights: Array
    log_integral: float

    @property
    def typical(self) -> float:
        return math.exp(self.weights @ np.log(self.sigmas))


def integrate_noise(
    system: System, prior: Marginal, n: int, residual: float, size_of_y: float
) -> NoisePosterior:
    """Integrate sigma^-n exp(-chi^2 / 2) over the parameters and over sigma."""

    def log_integrand(u: Array) -> Array:
        sigmas = prior.to_theta(u)
        parts = [system.log_integral(triangles) for _, triangles in _batches(system, sigmas)]
        return np.concatenate(parts) - n * np.log(sigmas) + prior.log_density(sigmas)

    scatter = residual / math.sqrt(n)
    rounding = 8 * EPSILON * (size_of_y / math.sqrt(n) or prior.median)
    exact_fit = scatter <= rounding
    # No data ask for more noise than their whole distance from the prior's mean prediction.
    phi = np.linalg.solve(system.basis, system.prior_mean - system.origin)
    largest = math.hypot(*(system.data @ np.append(phi, -1)))
    near_peak = max(scatter, rounding) * np.exp(_STANDARD_ERRORS / math.sqrt(2 * n))
    landmarks = np.concatenate(
        [prior.quantile(_QUANTILES), near_peak, [scatter / 20, largest * 20]]
    )
    floor = min(rounding, prior.median / 2) if exact_fit else scatter * 1e-100
    edges = np.unique(prior.to_u(np.clip(landmarks, floor, 1e300)))

    u, log_terms = log_quadrature(log_integrand, edges)
    log_integral = float(np.logaddexp.reduce(log_terms))
    if exact_fit and prior.low < floor and log_integrand(edges[:1])[0] > log_integral - 14:
        raise ValueError(
            "sigma's prior reaches zero and design fits y exactly, so the evidence is infinite "
            "or set by rounding; give sigma a lower limit, as in stats.loguniform(a, b)."
        )
    matter = log_terms > log_integral - 40
    weights = np.exp(log_terms[matter] - log_terms.max())
    return NoisePosterior(prior.to_theta(u[matter]), weights / weights.sum(), log_integral)


def joint_moments(system: System, noise: NoisePosterior) -> tuple[Array, Array]:
    """Return the posterior mean and a square root of the covariance, with sigma last."""
    m = len(system.origin)
    means, within = np.empty((len(noise.sigmas), m + 1)), np.zeros((m, m))
    means[:, m] = noise.sigmas
    # Squaring in the coordinates of a typical sigma, where the covariance is round, loses nothing.
    typical = system.triangles(np.array([noise.typical]))[0]
    for rows, triangles in _batches(system, noise.sigmas):
        inverses = np.linalg.inv(triangles[:, :-1, :-1])
        means[rows, :m] = (
            system.origin + (inverses @ triangles[:, :-1, -1:])[..., 0] @ system.basis.T
        )
        round_roots = typical[:-1, :-1] @ inverses
        within += np.tensordot(noise.weights[rows], round_roots @ round_roots.mT, axes=1)
    variances, directions = np.linalg.eigh(within)
    root = system.basis @ solve(typical)[1] @ (directions * np.sqrt(np.abs(variances)))
    mean = noise.weights @ means
    between = np.sqrt(noise.weights)[:, None] * (means - mean)
    return mean, np.linalg.qr(np.vstack([np.pad(root, (0, 1)).T, between])).R.T


def _batches(system: System, sigmas: Array) -> Iterator[tuple[slice, Array]]:
    size = 1 + 2**18 // system.data.size
    for start in range(0, len(sigmas), size):
        rows = slice(start, start + size)
        yield rows, system.triangles(sigmas[rows])


def noise_prior(sigma: object) -> Marginal:
    """Check a distribution given for sigma."""
    prior = Marginal(sigma, "sigma")
    if prior.low < 0:
        raise ValueError(
            "sigma's distribution allows negative values; use one on positive values, such as "
            "stats.loguniform(a, b) or stats.halfnorm(scale=s)."
        )
    return prior
