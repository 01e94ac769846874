"""The exact evidence of a linear model with Gaussian noise (24-18 to 24-30)."""

import math
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ockham_lib import inputs
from ockham_lib.inputs import Array
from ockham_lib.linear.design import Design, design_panels, made_by
from ockham_lib.linear.least_squares import EPSILON, Observations, System, best_fit, sharpen
from ockham_lib.linear.prior import GaussianPrior, read_prior
from ockham_lib.linear.unknown_noise import integrate_noise
from ockham_lib.model.distributions import LOG_ROOT_2PI
from ockham_lib.model.fit import Fit
from ockham_lib.model.marginal import Marginal
from ockham_lib.model.names import require_same_row_order
from ockham_lib.model.noise import KnownCovariance, Noise
from ockham_lib.model.recorded_call import RecordedCall
from ockham_lib.model.stated_noise import read_sigma
from ockham_lib.posterior import gaussian_draws
from ockham_lib.result import Evidence

MAX_COLUMNS = 5000
_NO_PARAMETERS = np.empty((1, 0))


def linear_evidence(
    design: Any,
    y: ArrayLike,
    *,
    sigma: Any,
    prior_sd: Any = None,
    prior_mean: Any = 0.0,
    prior_cov: Any = None,
    x: Any = None,
) -> Evidence:
    """Return the exact evidence for y = design @ theta + noise (24-26, 24-30).

    The noise is Gaussian (24-20), and so is the parameters' prior (24-29).

    Parameters
    ----------
    design
        Shape (n,) or (n, m), with at most 5,000 columns. No intercept is added: include a column
        of ones if you want one. With no columns, the model is y = noise.
        A DataFrame's column names become the parameter names. It may also be a function that
        makes the design from `x`, so that the result can be drawn and can predict at any x.
    y
        The n measured values.
    sigma
        The noise's standard deviation: a number, one number per point, or a scipy.stats
        distribution. A distribution is integrated out, and sigma becomes the last parameter.
        An (n, n) array is the covariance matrix.
    prior_sd, prior_mean
        A number, or one per column: a list in order, or a dict or Series by column name. There
        is no default width, since the evidence depends on it.
    prior_cov
        In place of `prior_sd`: the prior's covariance matrix, shape (m, m).
    x
        What `design` takes, if it is a function.

    Raises
    ------
    TypeError, ValueError
        If an input is not finite and real, the shapes disagree, or a width is not positive.
    ConvergenceError
        If the integral over an unknown sigma fails.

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
    if callable(design) == (x is None):
        raise TypeError("x goes with a design that is a function of x; give both, or neither.")
    values, basis = inputs.response(y), design if callable(design) else None
    require_same_row_order(inputs.row_labels(y), design=design, x=x, sigma=sigma)
    if basis is not None:
        x, design = made_by(basis, x)
    panels, names = design_panels(design, len(values))
    if len(names) > MAX_COLUMNS:
        raise ValueError(
            f"design has {len(names)} columns, and the limit is {MAX_COLUMNS}; use fewer."
        )
    if basis is None:
        x = panels = [inputs.kept(panel, len(values) * len(names)) for panel in panels]
    noise = read_sigma(sigma, len(values), names)
    columns = [len(names)] * len(noise.names)
    fit = Fit(Design(basis, names), x, inputs.kept(values), noise, columns, inputs.row_labels(y))
    stated = {"prior_sd": prior_sd, "prior_mean": prior_mean, "prior_cov": prior_cov}
    result = _evidence(fit, panels, names, read_prior(names, sigma if columns else None, **stated))
    if basis is None:
        return result
    return replace(result, _recorded=(RecordedCall.of(basis, x),))


def _evidence(
    fit: Fit, panels: list[Array], names: tuple[str, ...], prior: GaussianPrior
) -> Evidence:
    m, n, noise = len(names), len(fit.y), fit.noise
    rows = Observations([*panels, fit.y[:, None]], noise.levels if noise.per_point else None)
    if isinstance(noise, KnownCovariance):
        whitened = noise.standardised(np.hstack(rows.panels).T, fit.y, _NO_PARAMETERS)
        rows = Observations([whitened.T], None)
    with np.errstate(all="ignore"):
        system = System(rows.factorise(), prior.mean, prior.root, np.eye(m), np.zeros(m))
        if prior.sigma is None:
            fields = _known_sigma(rows, system, noise, n)
        else:
            fields = _unknown_sigma(rows, system, Marginal(prior.sigma, "sigma"), n)
    return Evidence(
        **fields,
        error=0.0,
        names=names + noise.names,
        _data=inputs.fingerprint(fit.y),
        _fit=fit,
        _prior=prior,
        _refit=partial(_with_prior, fit, panels, names, prior),
    )


def _with_prior(
    fit: Fit,
    panels: list[Array],
    names: tuple[str, ...],
    old: GaussianPrior,
    changes: Any,
    widen: float,
    _: Any,
) -> Evidence:
    stated = {"prior_sd": None, "prior_mean": old.mean, "prior_cov": None, "sigma": old.sigma}
    if not (isinstance(changes, Mapping) and changes.keys() <= stated.keys()):
        raise ValueError(f"A linear model's prior is changed by these names: {list(stated)}.")
    if not changes.keys() & {"prior_sd", "prior_cov"}:
        root = widen * old.root
        stated |= {"prior_cov": root @ root.T} if root.ndim == 2 else {"prior_sd": root}
    if "sigma" in changes:
        require_same_row_order(fit.labels, sigma=changes["sigma"])
        noise = read_sigma(changes["sigma"], len(fit.y), names)
        fit = replace(fit, noise=noise, noise_columns=[len(names)] * len(noise.names))
    stated |= changes
    if not names:  # With no coefficients, any width serves.
        stated |= {"prior_sd": 1, "prior_mean": 0, "prior_cov": None}
    sigma = stated.pop("sigma")
    return _evidence(
        fit, panels, names, read_prior(names, sigma if fit.noise.names else None, **stated)
    )


def _known_sigma(rows: Observations, rough: System, noise: Noise, n: int) -> dict[str, Any]:
    # Per-point levels are already in the rows.
    sigma = 1.0 if noise.per_point else float(noise.levels)
    system, triangles, phi, root = sharpen(rows, rough, sigma)
    estimate, unit_root, residual = best_fit(rough, system, phi, n)
    constant = -n * LOG_ROOT_2PI - noise.log_volume(_NO_PARAMETERS, n)
    mean, root = system.to_theta(phi, root)
    return {
        "log_evidence": constant + float(system.log_integral(triangles)[0]),
        "log_likelihood_max": constant - (residual / sigma) ** 2 / 2,
        "estimate": estimate,
        "covariance": None if unit_root is None else (sigma * unit_root) @ (sigma * unit_root).T,
        "posterior_mean": mean,
        "posterior_covariance": root @ root.T,
        "_sample": partial(gaussian_draws, mean.copy(), root),
    }


def _unknown_sigma(rows: Observations, rough: System, prior: Marginal, n: int) -> dict[str, Any]:
    rounding = 8 * EPSILON * (math.hypot(*rough.data[:, -1]) / math.sqrt(n) or prior.median)
    residual = best_fit(rough, rough, rough.origin, n)[2]
    noise = integrate_noise(rough, prior, n, residual / math.sqrt(n), rounding)
    system, _, phi, _ = sharpen(rows, rough, noise.typical)
    estimate, unit_root, residual = best_fit(rough, system, phi, n)
    scatter = residual / math.sqrt(n)
    if system is not rough:
        noise = integrate_noise(system, prior, n, scatter, rounding)

    if prior.low == 0 and scatter <= rounding:
        log_peak, estimate, unit_root = math.inf, None, None
    else:
        sigma = min(max(scatter, prior.low), prior.high)
        log_peak = -n * (LOG_ROOT_2PI + math.log(sigma)) - (residual / sigma) ** 2 / 2
        estimate = None if estimate is None else np.append(estimate, sigma)
    covariance = None
    if unit_root is not None and prior.low < scatter < prior.high:
        root = scatter * np.pad(unit_root, (0, 1))
        root[-1, -1] = scatter / math.sqrt(2 * n)
        covariance = root @ root.T
    mean, posterior_covariance = noise.moments()
    return {
        "log_evidence": noise.log_integral - n * LOG_ROOT_2PI,
        "log_likelihood_max": log_peak,
        "estimate": estimate,
        "covariance": covariance,
        "posterior_mean": mean,
        "posterior_covariance": posterior_covariance,
        "_sample": noise.sample,
    }
