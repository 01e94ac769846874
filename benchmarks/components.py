"""How many tones, lines or decays? Problems for the thorough path, with known answers.

Each component is linear in its amplitudes, whose priors are Gaussian. So each truth is an exact
integral over the amplitudes, and then a sum over a grid of the components' places.
"""

import itertools
import math

import numpy as np
from scipy import special, stats

from benchmarks.problems import Problem, gauss_legendre, log_normal

CHANNELS, TIMES = np.linspace(0, 1, 60), np.geomspace(0.3, 300, 50)


def on_grids(shapes, y, noise, width, grids):
    """Sum over one grid of (places, log prior masses) for each component."""
    each = zip(grids, np.broadcast_to(width, len(grids)), strict=True)
    columns = [shapes(places[:, None]) * sd / noise for (places, _), sd in each]
    bounds = np.cumsum([0] + [len(places) for places, _ in grids])
    stacked, size = np.concatenate(columns), columns[0].shape[1]
    flat = stacked.reshape(-1, len(y))
    gram, pulls = flat @ flat.T, flat @ y / noise
    rest = np.stack(
        np.meshgrid(*map(np.arange, bounds[1:-1], bounds[2:], strict=True), indexing="ij"), axis=-1
    )
    log_masses, totals = np.concatenate([masses for _, masses in grids]), []
    for first in range(bounds[1]):
        chosen = np.insert(rest.reshape(-1, len(grids) - 1), 0, first, axis=1)
        rows = (chosen[:, :, None] * size + np.arange(size)).reshape(len(chosen), -1)
        precision = gram[rows[:, :, None], rows[:, None]] + np.eye(rows.shape[1])
        explained = np.sum(pulls[rows] * np.linalg.solve(precision, pulls[rows, None])[..., 0], 1)
        gain = (explained - np.linalg.slogdet(precision)[1]) / 2
        totals.append(special.logsumexp(gain + log_masses[chosen].sum(axis=1)))
    return log_normal(y, noise) + special.logsumexp(totals)


def summed(component, size, y, noise):
    def log_likelihood(p):
        columns = p.T[..., None]
        parts = (component(*columns[j : j + size]) for j in range(0, len(columns), size))
        return log_normal(y - sum(parts), noise)

    return log_likelihood


def problem(log_likelihood, prior, truth):
    # Written out, since scipy's quantile functions would slow the peers down.
    kinds = np.array([each.dist.name for each in prior])
    start, width = np.array([each.args or (0, 1) for each in prior]).T

    def from_cube(cube):
        unbounded = np.where(kinds == "norm", special.ndtri(cube), np.sqrt(-2 * np.log1p(-cube)))
        return start + width * np.where(kinds == "uniform", cube, unbounded)

    return Problem(log_likelihood, prior, from_cube, truth)


def tones(count, seed, *, phases):
    """Clear tones at uneven times. A Rayleigh amplitude and a flat phase are two Gaussians."""
    rng = np.random.default_rng(seed)
    t = np.sort(rng.uniform(-40, 40, 70))
    frequencies = (np.arange(count) + rng.uniform(0.2, 0.8, count)) / count
    waves = np.sin(2 * np.pi * (frequencies[:, None] * t + rng.random((count, 1))))
    y = rng.uniform(2.5, 4, count) @ waves + rng.normal(size=len(t))

    def shapes(f):
        return np.stack([np.sin(2 * np.pi * f * t), np.cos(2 * np.pi * f * t)], axis=1)

    def truth():
        # Only the tones' own peaks hold any mass, and there is one for each order of the tones.
        grids = [gauss_legendre(f - 0.003, f + 0.003, 4) for f in frequencies]
        near = [(nodes, weights + np.log(0.006)) for nodes, weights in grids]
        return on_grids(shapes, y, 1, 3, near) + math.lgamma(count + 1)

    def by_phase(f, height, phase):
        return height * np.sin(2 * np.pi * f * t + phase)

    def by_parts(f, a, b):
        return a * np.sin(2 * np.pi * f * t) + b * np.cos(2 * np.pi * f * t)

    rest = [stats.rayleigh(0, 3), stats.uniform(0, 2 * np.pi)] if phases else [stats.norm(0, 3)] * 2
    log_likelihood = summed(by_phase if phases else by_parts, 3, y, 1)
    return problem(log_likelihood, [stats.uniform(0, 1), *rest] * count, truth)


def bumps(shape, count, present, seed, noise=0.3):
    """`count` components with a place from 0 to 1, fitted to those that are `present`."""
    y = sum(height * shape(place) for place, height in present)
    y = y + noise * np.random.default_rng(seed).normal(size=len(y))

    def truth():
        # Panels are finer near what is present, where a component's place is sharply fixed.
        near = [place + np.linspace(-0.024, 0.024, 7) for place, _ in present]
        edges = np.unique(np.concatenate([np.linspace(0, 1, 17), *near]))
        panels = [gauss_legendre(low, high, 1) for low, high in itertools.pairwise(edges)]
        nodes, weights = map(np.concatenate, zip(*panels, strict=True))
        grids = [(nodes, weights + np.repeat(np.log(np.diff(edges)), 10))] * count
        return on_grids(lambda place: shape(place)[:, None], y, noise, 3, grids)

    log_likelihood = summed(lambda place, height: height * shape(place), 2, y, noise)
    return problem(log_likelihood, [stats.uniform(0, 1), stats.norm(0, 3)] * count, truth)


def line(place):
    return np.exp(-(((CHANNELS - place) / 0.04) ** 2) / 2)


def decay(place):
    return np.exp(-TIMES / 100**place)


COMPONENTS = {
    "2 tones": tones(2, 41, phases=False),
    "2 tones, by phase": tones(2, 42, phases=True),
    "3 tones": tones(3, 43, phases=False),
    "3 tones, by phase": tones(3, 44, phases=True),
    "3 lines": bumps(line, 3, [(0.2, 3), (0.5, 2), (0.8, 2.5)], 45),
    "2 blended lines": bumps(line, 2, [(0.46, 2), (0.54, 2)], 46),
    "2 lines for 1": bumps(line, 2, [(0.3, 3)], 47),
    "3 lines for 2": bumps(line, 3, [(0.3, 3), (0.7, 1.5)], 48),
    "2 decays": bumps(decay, 2, [(0.15, 4), (0.85, 3)], 49, noise=0.1),
    "3 decays for 2": bumps(decay, 3, [(0.15, 4), (0.85, 3)], 50, noise=0.1),
}
