"""Small statistical models with known evidence, used in tuning beside the standard problems."""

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


MODELS = {
    "lighthouse": lighthouse(),
    "logistic": logistic(),
    "change point": change_point(),
    "die, 5-d": die(),
    "spectral line, 4-d": spectral_line(),
    "regression, 8-d": regression(),
}
