"""Problems written after the method's constants were fixed, so it is not tuned to them."""

import numpy as np
from scipy import special, stats

from benchmarks.problems import (
    Problem,
    gauss_legendre,
    in_box,
    in_rectangle,
    linear_truth,
    log_normal,
)


def in_cuboid(log_likelihood, low, high, panels=30):
    def truth():
        (xs, a), (ys, b), (zs, c) = map(gauss_legendre, low, high, [panels] * 3)
        planes = (np.stack(np.broadcast_arrays(x, ys[:, None], zs), axis=-1) for x in xs)
        return special.logsumexp(
            [special.logsumexp(log_likelihood(p) + b[:, None] + c) for p in planes] + a
        )

    return in_box(log_likelihood, low, high, truth)


def decay():
    """Poisson counts from a decaying source over a steady background."""
    t = np.arange(12.0)
    counts = np.random.default_rng(20).poisson(30 * np.exp(-0.4 * t) + 4)
    constant = special.gammaln(counts + 1).sum()

    def log_likelihood(p):
        mean = p[..., :1] * np.exp(-p[..., 1:2] * t) + p[..., 2:]
        return np.sum(counts * np.log(mean) - mean, axis=-1) - constant

    return in_cuboid(log_likelihood, [0, 0, 0], [200, 3, 30])


def enzyme():
    """A Michaelis-Menten curve through eight points, with the noise level unknown."""
    x = 2.0 ** np.arange(-3, 5)
    y = 10 * x / (3 + x) + 0.7 * np.random.default_rng(21).normal(size=8)

    def log_likelihood(p):
        residuals = (y - p[..., :1] * x / (p[..., 1:2] + x)) / p[..., 2:]
        return log_normal(residuals, 1) - 8 * np.log(p[..., 2])

    return in_cuboid(log_likelihood, [0, 0, 0.1], [40, 30, 5])


def two_populations():
    """Two means and a share, so that every peak has a mirror image."""
    rng = np.random.default_rng(22)
    y = np.r_[rng.normal(-1, 1, 14), rng.normal(2, 1, 8)]

    def log_likelihood(p):
        first, second = (np.exp(-((y - p[..., j : j + 1]) ** 2) / 2) for j in (0, 1))
        share = p[..., 2:]
        return np.log((share * first + (1 - share) * second) / np.sqrt(2 * np.pi)).sum(axis=-1)

    return in_cuboid(log_likelihood, [-10, -10, 0], [10, 10, 1])


def lifetimes():
    """Weibull lifetimes, of which half are known only to exceed the length of the trial."""
    drawn = 10 * np.random.default_rng(23).weibull(1.5, 16)
    failed, times = drawn < 8, np.minimum(drawn, 8)

    def log_likelihood(p):
        shape, ratio = p[..., :1], times / p[..., 1:]
        hazard = np.log(shape / times) + shape * np.log(ratio)
        return np.sum(failed * hazard - ratio**shape, axis=-1)

    return in_rectangle(log_likelihood, [0.1, 1], [10, 200])


def groups():
    """Five groups that scatter about a common mean by an unknown amount."""
    y = np.array([4.1, -0.7, 2.2, 7.5, 1.3])

    def truth():
        spreads, weights = gauss_legendre(0, 10, 20)
        return special.logsumexp(
            [linear_truth(np.ones((5, 1)), y, np.hypot(2, s), 5) for s in spreads] + weights
        )

    def from_cube(cube):
        return np.concatenate(
            [10 * cube[..., :1], special.ndtri(cube[..., 1:]) * [5, 1, 1, 1, 1, 1]], axis=-1
        )

    prior = [stats.uniform(0, 10), stats.norm(0, 5)] + [stats.norm()] * 5
    return Problem(
        lambda p: log_normal(y - p[..., 1:2] - p[..., :1] * p[..., 2:], 2), prior, from_cube, truth
    )


HELD_OUT = {
    "decay, 3-d": decay(),
    "enzyme, 3-d": enzyme(),
    "two populations, 3-d": two_populations(),
    "lifetimes": lifetimes(),
    "groups, 7-d": groups(),
}
