"""Small statistical models with known evidence, used in tuning beside the standard problems."""

import numpy as np
from scipy import special, stats

from benchmarks.problems import (
    Problem,
    gauss_legendre,
    in_box,
    in_cuboid,
    in_rectangle,
    linear_truth,
    log_normal,
)


def lighthouse():
    """Cauchy flashes along a shore, from a lighthouse at an unknown place."""
    flashes = 1 + 2 * np.random.default_rng(10).standard_cauchy(12)

    def log_likelihood(p):
        along, out = p[..., :1], p[..., 1:]
        return np.sum(np.log(out / np.pi / (out**2 + (flashes - along) ** 2)), axis=-1)

    return in_rectangle(log_likelihood, [-100, 0], [100, 100])


def logistic():
    """A dose-response curve from 20 animals: skewed, and cut by the prior's edge."""
    dose, deaths = np.array([-0.9, -0.3, -0.05, 0.7]), np.array([0, 1, 4, 5])

    def log_likelihood(p):
        score = p[..., :1] + p[..., 1:] * dose
        return np.sum(deaths * score - 5 * np.logaddexp(0, score), axis=-1)

    return in_rectangle(log_likelihood, [-20, -50], [20, 50])


def change_point():
    """Two Poisson rates, and the time of the change, in which the likelihood has 40 steps."""
    counts = np.random.default_rng(11).poisson(np.where(np.arange(40) < 25, 4.0, 2.5))
    before, constant = np.r_[0, np.cumsum(counts)], special.gammaln(counts + 1).sum()

    def log_likelihood(p):
        k, first, second = p[..., 0].astype(int), p[..., 1], p[..., 2]
        early = before[k] * np.log(first) - k * first
        return early + (before[-1] - before[k]) * np.log(second) - (40 - k) * second - constant

    def truth():
        def one_rate(total, n):
            return special.gammaln(total + 1) - (total + 1) * np.log(n + 0.1) + np.log(0.1)

        k = np.arange(40)
        terms = one_rate(before[k], k) + one_rate(before[-1] - before[k], 40 - k)
        return special.logsumexp(terms) - np.log(40) - constant

    def from_cube(cube):
        return np.concatenate([40 * cube[..., :1], -10 * np.log1p(-cube[..., 1:])], axis=-1)

    prior = [stats.uniform(0, 40), stats.expon(scale=10), stats.expon(scale=10)]
    return Problem(log_likelihood, prior, from_cube, truth)


def die():
    """Each face's probability as a share of what the earlier faces left."""
    counts = np.array([0, 30, 2, 21, 9, 110])
    later = counts.sum() - np.cumsum(counts)[:-1]
    return in_box(
        lambda p: np.log(p) @ counts[:-1] + np.log1p(-p) @ later,
        [0] * 5,
        [1] * 5,
        lambda: special.betaln(counts[:-1] + 1, later + 1).sum(),
    )


def spectral_line():
    """A weak line of unknown place and width, on a level background."""
    x = np.linspace(0, 10, 50)
    y = (
        1
        + 1.5 * np.exp(-(((x - 6.3) / 0.3) ** 2) / 2)
        + 0.3 * np.random.default_rng(12).normal(size=50)
    )

    def shape(p):
        return np.exp(-(((x - p[..., :1]) / p[..., 1:2]) ** 2) / 2)

    def truth():
        (places, a), (widths, b) = gauss_legendre(0, 10, 60), gauss_legendre(0.1, 2, 20)
        lines = shape(np.stack(np.meshgrid(places, widths, indexing="ij"), axis=-1))
        inverse = np.linalg.inv(0.09 * np.eye(50) + 9)
        precision = 1 / 9 + np.sum(lines @ inverse * lines, axis=-1)
        gain = ((lines @ inverse @ y) ** 2 / precision - np.log(9 * precision)) / 2
        return linear_truth(np.ones((50, 1)), y, 0.3, 3) + special.logsumexp(gain + a[:, None] + b)

    def from_cube(cube):
        flat = [0, 0.1] + cube[..., :2] * [10, 1.9]
        return np.concatenate([flat, 3 * special.ndtri(cube[..., 2:])], axis=-1)

    prior = [stats.uniform(0, 10), stats.uniform(0.1, 1.9), stats.norm(0, 3), stats.norm(0, 3)]
    return Problem(
        lambda p: log_normal(y - p[..., 2:3] * shape(p) - p[..., 3:], 0.3), prior, from_cube, truth
    )


def regression():
    """Seven coefficients and an unknown noise level, from only 15 points."""
    rng = np.random.default_rng(13)
    design = rng.normal(size=(15, 7)) + rng.normal(size=(15, 1))
    y = design @ rng.normal(size=7) + 0.5 * rng.normal(size=15)

    def log_likelihood(p):
        return log_normal((y - p[..., :7] @ design.T) / p[..., 7:], 1) - 15 * np.log(p[..., 7])

    def truth():
        log_sigmas, weights = gauss_legendre(np.log(0.01), np.log(10), 40)
        return special.logsumexp(
            [linear_truth(design, y, s, 5) for s in np.exp(log_sigmas)] + weights
        )

    def from_cube(cube):
        return np.concatenate(
            [5 * special.ndtri(cube[..., :7]), 0.01 * 1000 ** cube[..., 7:]], axis=-1
        )

    prior = [stats.norm(0, 5)] * 7 + [stats.loguniform(0.01, 10)]
    return Problem(log_likelihood, prior, from_cube, truth)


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


MODELS = {
    "lighthouse": lighthouse(),
    "logistic": logistic(),
    "change point": change_point(),
    "die, 5-d": die(),
    "spectral line, 4-d": spectral_line(),
    "regression, 8-d": regression(),
    "decay, 3-d": decay(),
    "enzyme, 3-d": enzyme(),
    "two populations, 3-d": two_populations(),
    "lifetimes": lifetimes(),
    "groups, 7-d": groups(),
}
