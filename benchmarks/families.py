"""Posteriors with a family of separate peaks, of unequal mass. Each truth is by quadrature."""

import itertools

import numpy as np
from scipy import optimize, special, stats

from benchmarks.components import CHANNELS, line, on_grids, problem, summed
from benchmarks.problems import gauss_legendre, log_normal
from benchmarks.ridges import under

TURN = 2 * np.pi


def unlike_lines(*sds, noise=0.3):
    """Clear lines whose heights have different priors, so that no two orders weigh the same."""
    places, heights = (np.arange(len(sds)) + 0.5) / len(sds), np.linspace(6, 4, len(sds))
    y = heights @ line(places[:, None])
    y = y + noise * np.random.default_rng(1).normal(size=len(CHANNELS))

    def truth():
        # Gauss-Hermite nodes about each fitted place, since nothing else holds any mass.
        fit = optimize.least_squares(
            lambda p: (p[1::2] @ line(p[::2, None]) - y) / noise, np.c_[places, heights].ravel()
        )
        widths = np.sqrt(np.linalg.inv(fit.jac.T @ fit.jac).diagonal())
        z, weights = np.polynomial.hermite_e.hermegauss(5)
        near = [
            (place + width * z, np.log(width * weights) + z**2 / 2)
            for place, width in zip(fit.x[::2], widths[::2], strict=True)
        ]
        return special.logsumexp(
            [
                on_grids(lambda place: line(place)[:, None], y, noise, order, near)
                for order in itertools.permutations(sds)
            ]
        )

    log_likelihood = summed(lambda place, height: height * line(place), 2, y, noise)
    prior = [each for sd in sds for each in (stats.uniform(0, 1), stats.norm(0, sd))]
    return problem(log_likelihood, prior, truth)


def waves(frequencies, t):
    return np.stack([np.sin(2 * np.pi * frequencies * t), np.cos(2 * np.pi * frequencies * t)], 1)


def tone(t):
    return lambda f, height, phase: height * np.sin(2 * np.pi * f * t + phase)


def aliases(t, lowest, highest, height=3):
    """A tone seen at nearly regular times. A Rayleigh height and a flat phase are two Gaussians."""
    y = tone(t)(0.19, height, 1) + np.random.default_rng(2).normal(size=len(t))

    def truth():
        logs, weights = gauss_legendre(np.log(lowest), np.log(highest), 5000)
        shapes = height * waves(np.exp(logs)[:, None], t)
        precision, pulls = shapes @ shapes.mT + np.eye(2), shapes @ y
        explained = np.vecdot(pulls, np.linalg.solve(precision, pulls[..., None])[..., 0])
        gains = (explained - np.linalg.slogdet(precision)[1]) / 2
        return log_normal(y, 1) + special.logsumexp(gains + weights)

    prior = [stats.loguniform(lowest, highest), stats.rayleigh(0, height), stats.uniform(0, TURN)]
    return under(summed(tone(t), 3, y, 1), prior, truth)


def strong_and_weak_tones(sds=(4, 1.5)):
    """The priors say which tone is the strong one, but leave some mass to the other order."""
    t = np.sort(np.random.default_rng(8).uniform(-15, 15, 40))
    y = tone(t)(0.31, 4, 0) + tone(t)(0.72, 0.9, 2) + np.random.default_rng(9).normal(size=len(t))

    def truth():
        return on_grids(lambda f: waves(f, t), y, 1, sds, [gauss_legendre(0, 1, 150)] * 2)

    parts = [(stats.uniform(0, 1), stats.rayleigh(0, sd), stats.uniform(0, TURN)) for sd in sds]
    return problem(summed(tone(t), 3, y, 1), [*itertools.chain(*parts)], truth)


def by_frequency_and_by_period(sd=4):
    """Either part can take either tone, but swapping their numbers does not swap the tones."""
    t = np.sort(np.random.default_rng(20).uniform(0, 40, 45))
    y = tone(t)(0.13, 4.5, 0) + tone(t)(0.31, 3.6, 2) + np.random.default_rng(5).normal(size=len(t))
    height, phase = stats.rayleigh(0, sd), stats.uniform(0, TURN)

    def log_likelihood(p):
        f, a, first_phase, period, b, second_phase = p.T[..., None]
        return log_normal(y - tone(t)(f, a, first_phase) - tone(t)(1 / period, b, second_phase), 1)

    def truth():
        f, weights = gauss_legendre(0.1, 0.35, 60)
        grids = (f, weights + np.log(0.25)), (f, weights + np.log(0.25 / f / np.log(50)))
        return on_grids(lambda f: waves(f, t), y, 1, sd, grids)

    prior = [stats.uniform(0, 1), height, phase, stats.loguniform(1, 50), height, phase]
    return under(log_likelihood, prior, truth)


def transits_across_a_gap(sd=10):
    """Two dips 40 days apart allow that period, or a half of it, or a third, and so on."""
    t = np.r_[np.linspace(0, 4, 35), np.linspace(40, 44, 35)]

    def dips(period, phase, depth=1):
        return -depth * np.exp(-((((t / period - phase + 0.5) % 1 - 0.5) * period / 0.15) ** 2) / 2)

    y = dips(10.1, 0.2, 7) + np.random.default_rng(14).normal(size=len(t))

    def truth():
        # Only phases that put a transit on the first dip hold any mass.
        logs, log_masses = gauss_legendre(np.log(3), np.log(50), 1000)
        firsts, weights = gauss_legendre(1.8, 2.2, 6)
        totals = []
        for period in np.exp(logs):
            shapes = sd * dips(period, firsts[:, None] / period)
            precisions = 1 + np.vecdot(shapes, shapes)
            gains = ((shapes @ y) ** 2 / precisions - np.log(precisions)) / 2
            totals.append(np.logaddexp.reduce(gains + weights) + np.log(0.4 / period))
        return log_normal(y, 1) + special.logsumexp(totals + log_masses)

    prior = [stats.loguniform(3, 50), stats.uniform(0, 1), stats.norm(0, sd)]
    return under(summed(dips, 3, y, 1), prior, truth)


def signs(count, noise=0.15):
    """Only squares are measured, and the priors lean to one side."""
    y, prior = np.linspace(1, 3, count), stats.norm(0.3, 1)

    def truth():
        x, weights = gauss_legendre(-4, 4, 400)
        logs = stats.norm.logpdf(y[:, None], x**2, noise) + prior.logpdf(x) + weights + np.log(8)
        return special.logsumexp(logs, axis=1).sum()

    return problem(lambda p: log_normal(y - p**2, noise), [prior] * count, truth)


def nights(count=35, span=120):
    rng = np.random.default_rng(4)
    return rng.choice(span, count, replace=False) + rng.normal(0, 0.02, count)


FAMILIES = {
    "4 unlike lines": unlike_lines(9, 6, 4.5, 3),
    "5 unlike lines": unlike_lines(9, 7, 6, 4.5, 3),
    "a strong and a weak tone": strong_and_weak_tones(),
    "aliases, regular times": aliases(np.arange(40), 0.05, 10),
    "aliases, nightly times": aliases(nights(), 0.01, 3.3),
    "tones by frequency and by period": by_frequency_and_by_period(),
    "transits across a gap": transits_across_a_gap(),
    "6 signs": signs(6),
    "8 signs": signs(8),
}
