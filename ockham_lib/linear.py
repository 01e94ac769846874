"""The exact evidence of a linear model with Gaussian noise (24-18 to 24-30)."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ockham_lib import inputs
from ockham_lib.inputs import Array
from ockham_lib.least_squares import (
    EPSILON,
    Observations,
    System,
    cancellation,
    solve,
    unreachable_part,
)
from ockham_lib.prior import Marginal, is_distribution
from ockham_lib.result import Evidence
from ockham_lib.unknown_noise import integrate_noise, joint_moments, noise_prior

MAX_COLUMNS = 5000
_LOG_ROOT_2PI = math.log(2 * math.pi) / 2


def linear_evidence(
    design: ArrayLike, y: ArrayLike, *, sigma: Any, prior_sd: ArrayLike, prior_mean: ArrayLike = 0.0
) -> Evidence:
    """Return the exact evidence for y = design @ theta + noise (24-26, 24-30).

    The noise is independent and Gaussian (24-20), and so is each parameter's prior (24-29).

    Parameters
    ----------
    design
        Shape (n,) or (n, m), with at most 5,000 columns. No intercept is added: include a column
        of ones if you want one. A DataFrame's column names become the parameter names.
    y
        The n measured values.
    sigma
        The noise's standard deviation: a number, one number per point, or a scipy.stats
        distribution. A distribution is integrated out, and sigma becomes the last parameter.
    prior_sd, prior_mean
        A number, or one per column. There is no default width, since the evidence depends on it.

    Raises
    ------
    TypeError, ValueError
        If an input is not finite and real, the shapes disagree, or a width is not positive.

    Examples
    --------
    >>> linear_evidence([1, 2, 3], [2, 4, 7], sigma=1, prior_sd=10)
    Evidence (exact)    natural log
    best fit, Lmax           -2.935
    Ockham factor, W         -3.647
    evidence, Lmax × W       -6.582
    <BLANKLINE>
    parameter  posterior mean    sd
    theta[0]             2.21  0.27
    """
    values = inputs.response(y)
    n = len(values)
    panels, names = inputs.design_panels(design, n)
    m = len(names)
    if m > MAX_COLUMNS:
        raise ValueError(f"design has {m} columns, and the limit is {MAX_COLUMNS}; use fewer.")
    widths = inputs.prior_widths(prior_sd, m)
    centres = inputs.one_or_each(prior_mean, "prior_mean", m, "column")
    noise = noise_prior(sigma) if is_distribution(sigma) else inputs.noise_levels(sigma, n)

    per_point = noise if isinstance(noise, np.ndarray) and noise.ndim else None
    observations = Observations([*panels, values[:, None]], per_point)
    with np.errstate(all="ignore"):
        system = System(observations.factorise(), centres, widths, np.eye(m), np.zeros(m))
        if isinstance(noise, Marginal):
            names, fields = (*names, "sigma"), _unknown_sigma(observations, system, noise, n)
        else:
            fields = _known_sigma(observations, system, noise, n)
    return Evidence(**fields, error=0.0, names=names, _data=inputs.fingerprint(values))


def _known_sigma(rows: Observations, rough: System, noise: Array, n: int) -> dict[str, Any]:
    sigma = 1.0 if noise.ndim else float(noise)  # Per-point levels are already in the rows.
    system, triangles, phi, root = _sharpen(rows, rough, lambda _: sigma, n)
    estimate, unit_root, residual = _best_fit(rough, system, phi, n)
    constant = -n * _LOG_ROOT_2PI - float(np.log(noise).sum()) * (n // noise.size)
    mean, root = system.to_theta(phi, root)
    return {
        "log_evidence": constant + float(system.log_integral(triangles)[0]),
        "log_likelihood_max": constant - (residual / sigma) ** 2 / 2,
        "estimate": estimate,
        "covariance": None if unit_root is None else (sigma * unit_root) @ (sigma * unit_root).T,
        "posterior_mean": mean,
        "posterior_covariance": root @ root.T,
        "_root": root,
    }


def _unknown_sigma(rows: Observations, rough: System, prior: Marginal, n: int) -> dict[str, Any]:
    size_of_y = math.hypot(*rough.data[:, -1])
    posteriors = []

    def typical_sigma(system: System) -> float:
        residual = _best_fit(rough, system, np.zeros(len(system.origin)), n)[2]
        posteriors.append(integrate_noise(system, prior, n, residual, size_of_y))
        return posteriors[-1].typical

    system, _, phi, _ = _sharpen(rows, rough, typical_sigma, n)
    estimate, unit_root, residual = _best_fit(rough, system, phi, n)
    scatter = residual / math.sqrt(n)
    sigma = min(max(scatter, prior.low), prior.high)
    covariance = None
    if unit_root is not None and prior.low < scatter < prior.high:
        root = sigma * np.pad(unit_root, (0, 1))
        root[-1, -1] = sigma / math.sqrt(2 * n)
        covariance = root @ root.T
    log_peak = -n * math.log(sigma) - (residual / sigma) ** 2 / 2 if sigma else math.inf
    mean, root = joint_moments(system, posteriors[-1])
    return {
        "log_evidence": posteriors[-1].log_integral - n * _LOG_ROOT_2PI,
        "log_likelihood_max": log_peak - n * _LOG_ROOT_2PI,
        "estimate": None if estimate is None or not sigma else np.append(estimate, sigma),
        "covariance": covariance,
        "posterior_mean": mean,
        "posterior_covariance": root @ root.T,
        "_root": root,
        "_ends_with_noise": True,
    }


def _sharpen(
    rows: Observations, system: System, noise_level: Callable[[System], float], n: int
) -> tuple[System, Array, Array, Array]:
    """Solve for the posterior, with further passes while rounding could show in the evidence."""
    raw_data = system.data
    for _ in range(4):
        sigma = noise_level(system)
        triangles = system.triangles(np.array([sigma]))
        phi, root = solve(triangles[0])
        misfit = abs(float(triangles[0, -1, -1]))
        rounding = EPSILON * cancellation(triangles[0], phi, root) * (1 + misfit / math.sqrt(n))
        if not misfit < 1e150 or not math.isfinite(rounding):
            break
        if rounding < 3e-8 + 1e-14 * misfit**2:
            sharpened = system.data is not raw_data
            if sharpened and cancellation(raw_data, *system.to_theta(phi, root)) > 1e25 * sigma:
                break
            return system, triangles, phi, root
        system = system.recentred(rows, phi, root)
    raise ValueError(
        "design, y and prior_sd span over 25 orders of magnitude more than sigma, beyond what "
        "the arithmetic resolves; check their units, or centre and scale x before taking powers."
    )


def _best_fit(
    rough: System, system: System, phi: Array, n: int
) -> tuple[Array | None, Array | None, float]:
    """Return the estimate, its covariance's root at sigma = 1, and the residual norm."""
    residual = unreachable_part(rough.data, n)
    if residual is None:
        exact = n == len(phi)
        return *system.to_theta(*solve(system.data)), 0.0 if exact else abs(
            system.data[-1, -1].item()
        )
    # Directions dropped as rounding can still improve the fit, and phi shows by how much.
    return None, None, min(residual, math.hypot(*(system.data @ np.append(phi, -1))))
