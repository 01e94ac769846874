"""Problems written after the method's constants were fixed, so it is not tuned to them."""

import numpy as np
from scipy import special, stats

from benchmarks.problems import Problem, in_box, in_cuboid, log_normal


def growth():
    """A Gompertz curve, followed until it has nearly levelled off."""
    t = np.arange(1.0, 11)
    y = 20 * np.exp(-4 * np.exp(-0.4 * t)) + np.random.default_rng(30).normal(size=10)

    def log_likelihood(p):
        return log_normal(y - p[..., :1] * np.exp(-p[..., 1:2] * np.exp(-p[..., 2:] * t)), 1)

    return in_cuboid(log_likelihood, [0, 0, 0], [60, 20, 2])


def endpoints():
    """Both ends of a uniform distribution: two walls, and a peak in their corner."""
    y = np.random.default_rng(31).uniform(-2, 3, 10)
    least, most = y.min(), y.max()

    def log_likelihood(p):
        allowed = (p[..., 0] < least) & (p[..., 1] > most)
        return np.where(allowed, -10 * np.log(p[..., 1] - p[..., 0]), -np.inf)

    def truth():
        spans = np.array([most - least, most + 50, 50 - least, 100])
        return np.log(spans**-8 @ [1, -1, -1, 1] / (9 * 8) / 50**2)

    return in_box(log_likelihood, [-50, 0], [0, 50], truth)


def outliers():
    """Student's t, with its centre, width and degrees of freedom all unknown."""
    y = np.r_[np.random.default_rng(32).normal(1, 1, 13), 9, -6]

    def log_likelihood(p):
        centre, width, nu = p[..., :1], p[..., 1], p[..., 2]
        tails = np.log1p(((y - centre) / width[..., None]) ** 2 / nu[..., None]).sum(axis=-1)
        constant = np.log(width * np.sqrt(nu)) + special.betaln(0.5, nu / 2)
        return -(nu + 1) / 2 * tails - len(y) * constant

    return in_cuboid(log_likelihood, [-10, 0.05, 0.5], [10, 10, 30])


def drift():
    """A strongly autocorrelated series, whose mean is lost as the correlation nears 1."""
    y = np.zeros(25)
    for i, shock in enumerate(np.random.default_rng(33).normal(size=24)):
        y[i + 1] = 0.85 * y[i] + shock

    def log_likelihood(p):
        shocks = (y[1:] - p[..., :1]) - p[..., 1:2] * (y[:-1] - p[..., :1])
        return log_normal(shocks / p[..., 2:], 1) - 24 * np.log(p[..., 2])

    return in_cuboid(log_likelihood, [-20, -1, 0.1], [20, 1, 5])


def rates():
    """Six Poisson rates, from counts that run from none to thousands."""
    counts, mean = np.array([0, 1, 3, 12, 250, 4000]), 1000
    constant = special.gammaln(counts + 1).sum()
    return Problem(
        lambda p: np.log(p) @ counts - p.sum(axis=-1) - constant,
        [stats.expon(scale=mean)] * 6,
        lambda cube: -mean * np.log1p(-cube),
        lambda: stats.geom(1 / (1 + mean)).logpmf(counts + 1).sum(),
    )


HELD_OUT = {
    "growth, 3-d": growth(),
    "endpoints": endpoints(),
    "outliers, 3-d": outliers(),
    "drift, 3-d": drift(),
    "rates, 6-d": rates(),
}
