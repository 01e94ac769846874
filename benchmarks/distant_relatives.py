"""Families of peaks that differ in many parameters at once. Each truth is a sum over a grid."""

import itertools

import numpy as np
from scipy import special, stats

from benchmarks.components import on_grids, summed
from benchmarks.problems import gauss_legendre, log_normal
from benchmarks.ridges import under

TURN = 2 * np.pi


def nightly(count, span, seed):
    """Return times that are all at nearly the same hour, and noise for them."""
    rng = np.random.default_rng(seed)
    t = rng.choice(span, count, replace=False) + rng.normal(0.3, 0.0035, count)
    return t, rng.normal(size=count)


def near(centres, reach, panels):
    """Return nodes about each centre, and the log of the length that each stands for."""
    steps, weights = gauss_legendre(-reach, reach, panels)
    return np.add.outer(centres, steps).ravel(), np.tile(weights + np.log(2 * reach), len(centres))


def variable_star(*, phases, sd=8):
    """A period and three harmonics, seen nightly. An alias changes all six of their numbers."""
    (t, noise), orders = nightly(50, 150, 3), np.c_[1:4]
    y = (10 / orders * np.sin(TURN * orders * t / 0.57 + orders)).sum(axis=0) + noise

    def waves(f):
        angles = TURN * f[:, None, None] * orders * t
        return np.concatenate([np.sin(angles), np.cos(angles)], axis=1)

    def log_likelihood(p):
        first, second = p[:, 1:4], p[:, 4:]
        if phases:
            first, second = first * np.cos(second), first * np.sin(second)
        return log_normal(y - np.vecmat(np.c_[first, second], waves(1 / p[:, 0])), 1)

    def truth():
        aliases = np.add.outer(np.arange(7), [1 / 0.57, -1 / 0.57]).ravel()
        f, log_lengths = near(aliases[(aliases > 1 / 1.2) & (aliases < 5)], 0.001, 60)
        shapes = sd * waves(f)
        precision, pulls = shapes @ shapes.mT + np.eye(6), shapes @ y
        explained = np.vecdot(pulls, np.linalg.solve(precision, pulls[..., None])[..., 0])
        gains = (explained - np.linalg.slogdet(precision)[1]) / 2
        return log_normal(y, 1) + special.logsumexp(gains + log_lengths - 2 * np.log(f))

    kinds = [stats.rayleigh(0, sd), stats.uniform(0, TURN)] if phases else [stats.norm(0, sd)] * 2
    return under(log_likelihood, [stats.uniform(0.2, 1), *np.repeat(kinds, 3)], truth)


def aliased_tones(sd=6):
    """Each of three tones has three aliases, so there are 27 peaks in each labelling."""
    (t, noise), tones = nightly(50, 60, 5), {0.137: 8, 0.31: 5, 0.42: 3}
    y = sum(height * np.sin(TURN * f * t + height) for f, height in tones.items()) + noise

    def waves(f):
        return np.stack([np.sin(TURN * f * t), np.cos(TURN * f * t)], axis=1)

    def tone(f, a, b):
        return a * np.sin(TURN * f * t) + b * np.cos(TURN * f * t)

    def truth():
        grids = [near([f, 1 - f, 1 + f], 0.012 / height, 2) for f, height in tones.items()]
        return on_grids(waves, y, 1, sd, grids) + np.log(6 / 1.5**3)

    prior = [stats.uniform(0, 1.5), stats.norm(0, sd), stats.norm(0, sd)] * 3
    return under(summed(tone, 3, y, 1), prior, truth)


def tone_with_outliers(sd=30):
    """Under Student's t, log L is no parabola in the amplitudes that each alias needs."""
    rng = np.random.default_rng(130)
    t = rng.choice(3000, 50, replace=False) - 1500 + rng.normal(0, 0.0003, 50)

    def tone(f, a, b):
        return a * np.sin(TURN * f * t) + b * np.cos(TURN * f * t)

    y = tone(0.21, 24, 18) + rng.standard_t(4, 50)

    def log_likelihood(p):
        return (np.log(3 / 8) - 2.5 * np.log1p((y - tone(*p.T[..., None])) ** 2 / 4)).sum(axis=1)

    def truth():
        totals = []
        for f, a in (0.21, 24), (0.79, -24), (1.21, 24), (1.79, -24):
            axes = near([f], 1e-5, 4), near([a], 2, 4), near([18], 2, 4)
            p, lengths = (np.array([*itertools.product(*each)]) for each in zip(*axes, strict=True))
            log_priors = log_normal(p[:, 1:], sd) - np.log(2) + lengths.sum(axis=1)
            totals.append(special.logsumexp(log_likelihood(p) + log_priors))
        return special.logsumexp(totals)

    return under(log_likelihood, [stats.uniform(0, 2), *[stats.norm(0, sd)] * 2], truth)


def lines_by_offset(sd=15):
    """Two lines are measured from a third, which can be any of them."""
    x, lines = np.linspace(0, 100, 160), {35: 20, 47: 12, 62: 7}

    def line(place):
        return np.exp(-(((x - place) / 0.6) ** 2) / 2)

    y = sum(height * line(place) for place, height in lines.items())
    y = y + np.random.default_rng(6).normal(size=len(x))

    def log_likelihood(p):
        place, a, first, b, second, c = p.T[..., None]
        curve = a * line(place) + b * line(place + first) + c * line(place + second)
        return log_normal(y - curve, 1)

    def truth():
        grids = [near([place], 5 / height, 3) for place, height in lines.items()]
        return on_grids(lambda at: line(at)[:, None], y, 1, sd, grids) + np.log(6 / 100 / 80**2)

    height = stats.norm(0, sd)
    prior = [stats.uniform(0, 100), height] + [stats.uniform(-40, 80), height] * 2
    return under(log_likelihood, prior, truth)


def bursts(starts, years=200):
    """Return counts that are quiet, but for equally strong bursts of four years."""
    rng = np.random.default_rng(120)
    y, burst = rng.poisson(3, years), rng.poisson(25, 4)
    y[np.add.outer(starts, np.arange(4))] = burst
    return y


def change_points(y, count, mean):
    """Counts whose rate changes `count` times, which may be more than they need, or fewer."""
    years = len(y)
    totals, constant = np.r_[0, y.cumsum()], -special.gammaln(y + 1).sum()

    def segments(changes):
        edges = np.c_[np.zeros(len(changes)), np.sort(changes), np.full(len(changes), years)]
        return np.diff(totals[edges.astype(int)]), np.diff(edges.astype(int))

    def log_likelihood(p):
        events, lengths = segments(p[:, :count])
        return constant + (events * np.log(p[:, count:]) - lengths * p[:, count:]).sum(axis=1)

    def truth():
        # The rates integrate out. The changes are summed from the left, a year at a time, and
        # k of them in one year have 1 / k! of the room.
        ends = np.arange(years + 1)
        events, lengths = np.abs(totals - totals[:, None]), np.abs(ends - ends[:, None])
        each = (
            special.gammaln(events + 1) - (events + 1) * np.log(lengths + 1 / mean) - np.log(mean)
        )
        later = np.where(ends[:, None] < ends, each, -np.inf)[:-1, :-1]
        arrivals, sums = [each[0, :-1]], None
        for used in range(1, count + 1):
            ways = [arrivals[used - k] - special.gammaln(k + 1) for k in range(1, used + 1)]
            sums = special.logsumexp(ways, axis=0)
            arrivals.append(special.logsumexp(sums[:, None] + later, axis=0))
        log_room = special.gammaln(count + 1) - count * np.log(years)
        return constant + log_room + special.logsumexp(sums + each[:-1, -1])

    prior = [stats.uniform(0, years)] * count + [stats.expon(0, mean)] * (count + 1)
    return under(log_likelihood, prior, truth)


THREE_CHANGES = np.random.default_rng(10).poisson(np.repeat([3, 12, 4, 1], [19, 6, 34, 21]))
DISTANT_RELATIVES = {
    "a variable star": variable_star(phases=False),
    "a variable star, by phase": variable_star(phases=True),
    "3 aliased tones": aliased_tones(),
    "lines by offset": lines_by_offset(),
    "4 change points for 3": change_points(THREE_CHANGES, 4, mean=5),
    "2 bursts of 3": change_points(bursts([30, 100, 165]), 4, mean=10),
    "a tone with outliers, over years": tone_with_outliers(),
}
