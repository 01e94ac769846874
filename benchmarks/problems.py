"""Integrals with known answers. Each truth comes from a closed form or from quadrature."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import special, stats

LOG_2PI = np.log(2 * np.pi)


@dataclass(frozen=True)
class Problem:
    """`log_likelihood` takes one point or rows of them; `from_cube` is the peers' prior."""

    log_likelihood: Callable
    prior: list
    from_cube: Callable
    truth: Callable[[], float]


def in_box(log_likelihood, low, high, truth):
    low, width = np.array(low, dtype=float), np.subtract(high, low)
    prior = [stats.uniform(a, w) for a, w in zip(low, width, strict=True)]
    return Problem(log_likelihood, prior, lambda cube: low + width * cube, truth)


def under_normals(log_likelihood, sd, truth):
    sd = np.array(sd, dtype=float)
    prior = [stats.norm(0, each) for each in sd]
    return Problem(log_likelihood, prior, lambda cube: sd * special.ndtri(cube), truth)


def gauss_legendre(low, high, panels):
    """Return nodes, and log weights that average over the interval."""
    nodes, weights = np.polynomial.legendre.leggauss(10)
    unit = (np.arange(panels)[:, None] + (nodes + 1) / 2).ravel() / panels
    return low + (high - low) * unit, np.log(np.tile(weights, panels) / (2 * panels))


def in_rectangle(log_likelihood, low, high, panels=300):
    def truth():
        (xs, x_weights), (ys, y_weights) = map(gauss_legendre, low, high, [panels] * 2, strict=True)
        lines = [log_likelihood(np.c_[np.full_like(ys, x), ys]) + y_weights for x in xs]
        return special.logsumexp([special.logsumexp(line) for line in lines] + x_weights)

    return in_box(log_likelihood, low, high, truth)


def in_cuboid(log_likelihood, low, high, panels=30):
    def truth():
        (xs, a), (ys, b), (zs, c) = map(gauss_legendre, low, high, [panels] * 3, strict=True)
        planes = (np.stack(np.broadcast_arrays(x, ys[:, None], zs), axis=-1) for x in xs)
        return special.logsumexp(
            [special.logsumexp(log_likelihood(p) + b[:, None] + c) for p in planes] + a
        )

    return in_box(log_likelihood, low, high, truth)


def log_normal(residuals, sd):
    return -0.5 * np.sum((residuals / sd) ** 2, axis=-1) - residuals.shape[-1] * (
        np.log(sd) + LOG_2PI / 2
    )


def linear_truth(design, y, sigma, sd):
    covariance = sigma**2 * np.eye(len(y)) + (design * np.square(sd)) @ design.T
    return stats.multivariate_normal(cov=covariance).logpdf(y)


def polynomial(degree, width):
    x = np.linspace(0.05, 1, 20)
    design = x[:, None] ** np.arange(1, degree + 1)
    y = design.sum(axis=1) + 0.1 * np.random.default_rng(1).normal(size=20)
    sd = width * 0.1 * np.sqrt(np.diag(np.linalg.inv(design.T @ design)))
    return under_normals(
        lambda p: log_normal(y - p @ design.T, 0.1), sd, lambda: linear_truth(design, y, 0.1, sd)
    )


def saturation():
    t = np.array([1.0, 2, 3, 4, 5, 7])
    y = 19 * (1 - np.exp(-0.5 * t)) + 2.5 * np.random.default_rng(2).normal(size=6)
    return in_rectangle(
        lambda p: log_normal(y - p[..., :1] * (1 - np.exp(-p[..., 1:] * t)), 2.5), [0, 0], [60, 6]
    )


def mixture(m):
    def log_likelihood(p):
        return np.logaddexp(
            np.log(0.7) + log_normal(p + 4, 0.3), np.log(0.3) + log_normal(p - 4, 0.1)
        )

    return in_box(log_likelihood, [-10] * m, [10] * m, lambda: -m * np.log(20))


def rosenbrock(pairs=1):
    def log_likelihood(p):
        x, y = p[..., ::2], p[..., 1::2]
        return -np.sum(100 * (y - x**2) ** 2 + (1 - x) ** 2, axis=-1)

    one = in_rectangle(log_likelihood, [-10, -5], [10, 15])
    return in_box(log_likelihood, [-10, -5] * pairs, [10, 15] * pairs, lambda: pairs * one.truth())


def eggbox():
    return in_rectangle(
        lambda p: (2 + np.cos(p[..., 0] / 2) * np.cos(p[..., 1] / 2)) ** 5, [0, 0], [10 * np.pi] * 2
    )


def shells():
    def shell(p, centre):
        return log_normal(np.hypot(p[..., :1] - centre, p[..., 1:]) - 2, 0.1)

    return in_rectangle(lambda p: np.logaddexp(shell(p, -3.5), shell(p, 3.5)), [-6, -6], [6, 6])


def correlated_gaussian():
    sd, lags = np.linspace(0.1, 1, 10), np.subtract.outer(range(10), range(10))
    root = np.linalg.cholesky(0.9 ** np.abs(lags) * np.outer(sd, sd))
    whiten, log_det = np.linalg.inv(root).T, np.log(root.diagonal()).sum()
    return in_box(
        lambda p: log_normal(p @ whiten, 1) - log_det,
        [-10] * 10,
        [10] * 10,
        lambda: -10 * np.log(20),
    )


def sinusoid():
    rng = np.random.default_rng(3)
    t = np.sort(rng.uniform(0, 100, 60))
    y = np.sin(2 * np.pi * 0.37 * t + 1) + rng.normal(size=60) * 0.7

    def log_likelihood(p):
        phase = 2 * np.pi * p[..., :1] * t
        return log_normal(y - p[..., 1:2] * np.cos(phase) - p[..., 2:] * np.sin(phase), 0.7)

    def truth():
        frequencies, weights = gauss_legendre(0, 2, 1500)
        phases = 2 * np.pi * frequencies[:, None] * t
        designs = np.stack([np.cos(phases), np.sin(phases)], axis=2)
        precision, pull = designs.mT @ designs / 0.49 + np.eye(2) / 4, y @ designs / 0.49
        explained = np.sum(pull * np.linalg.solve(precision, pull[..., None])[..., 0], axis=1)
        gain = (explained - np.linalg.slogdet(4 * precision)[1]) / 2
        return log_normal(y, 0.7) + special.logsumexp(gain + weights)

    def from_cube(cube):
        return np.concatenate([2 * cube[..., :1], 2 * special.ndtri(cube[..., 1:])], axis=-1)

    prior = [stats.uniform(0, 2), stats.norm(0, 2), stats.norm(0, 2)]
    return Problem(log_likelihood, prior, from_cube, truth)


# The method's constants were chosen on these, and on those in models.py.
STANDARD = {
    "line": polynomial(1, 100),
    "parabola": polynomial(2, 1000),
    "saturation": saturation(),
    "mixture, 2-d": mixture(2),
    "mixture, 5-d": mixture(5),
    "Rosenbrock": rosenbrock(),
    "eggbox": eggbox(),
    "shells": shells(),
    "Gaussian, 10-d": correlated_gaussian(),
    "sinusoid": sinusoid(),
}
