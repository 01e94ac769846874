"""Ten more problems that count components or find periods. The method was not tuned on these."""

import numpy as np
from scipy import special, stats

from benchmarks.components import CHANNELS, bumps, decay, problem, tones
from benchmarks.problems import gauss_legendre, log_normal


def lorentzian(place):
    return 1 / (1 + ((CHANNELS - place) / 0.03) ** 2)


def edge(place):
    return special.expit((CHANNELS - place) / 0.03)


def flare(place):
    return edge(place) * special.expit((place - CHANNELS) / 0.1) * 3


def ripple(place):
    return np.sinc((CHANNELS - place) / 0.06)


def eclipses(seed):
    """Short dips of unknown period, phase and depth."""
    t = np.arange(0, 20, 0.05)

    def dips(period, phase):
        cycles = t / period - phase
        return -np.exp(-(((cycles - np.rint(cycles)) * period / 0.06) ** 2) / 2)

    y = 3 * dips(4.3, 0.25) + np.random.default_rng(seed).normal(size=len(t))

    def truth():
        (periods, a), (phases, b) = gauss_legendre(1, 8, 700), gauss_legendre(0, 1, 60)

        def given(period):
            shapes = dips(period, phases[:, None])
            precision = 1 + 25 * np.sum(shapes**2, axis=1)
            return special.logsumexp(
                b + (25 * (shapes @ y) ** 2 / precision - np.log(precision)) / 2
            )

        return log_normal(y, 1) + special.logsumexp(a + [given(period) for period in periods])

    def log_likelihood(p):
        period, phase, depth = p.T[..., None]
        return log_normal(y - depth * dips(period, phase), 1)

    return problem(log_likelihood, [stats.uniform(1, 7), stats.uniform(), stats.norm(0, 5)], truth)


def harmonics(seed):
    """A tone and its overtone, each with a Rayleigh amplitude and a phase."""
    rng = np.random.default_rng(seed)
    t = np.sort(rng.uniform(-40, 40, 50))
    y = np.sin(2.1 * t + 5) + 2 * np.sin(4.2 * t + 2) + rng.normal(size=len(t))

    def shapes(f):
        waves = [wave(2 * np.pi * k * f * t) for k in (1, 2) for wave in (np.sin, np.cos)]
        return np.stack(waves, axis=1)

    def log_likelihood(p):
        f, a, first, b, second = p.T[..., None]
        angle = 2 * np.pi * f * t
        return log_normal(y - a * np.sin(angle + first) - b * np.sin(2 * angle + second), 1)

    def truth():
        (frequencies, weights), totals = gauss_legendre(0, 1, 1500), []
        for design in 2 * shapes(frequencies[:, None]):
            precision, pull = np.eye(4) + design @ design.T, design @ y
            totals.append(pull @ np.linalg.solve(precision, pull) - np.linalg.slogdet(precision)[1])
        return log_normal(y, 1) + special.logsumexp(weights + np.array(totals) / 2)

    wave = [stats.rayleigh(0, 2), stats.uniform(0, 2 * np.pi)]
    return problem(log_likelihood, [stats.uniform(), *wave * 2], truth)


COMPONENTS_HELD_OUT = {
    "3 other tones": tones(3, 91, phases=False),
    "3 other tones, by phase": tones(3, 92, phases=True),
    "tone and overtone": harmonics(93),
    "eclipses": eclipses(94),
    "3 flares": bumps(flare, 3, [(0.12, 3), (0.45, 2), (0.6, 4)], 95),
    "3 flares for 2": bumps(flare, 3, [(0.2, 2.5), (0.65, 5)], 96),
    "3 Lorentzians for 1": bumps(lorentzian, 3, [(0.42, -3)], 97),
    "2 ripples": bumps(ripple, 2, [(0.3, 2), (0.62, 1.5)], 98),
    "3 edges for 2": bumps(edge, 3, [(0.4, 3), (0.58, -2)], 99),
    "3 decays for 1": bumps(decay, 3, [(0.6, 3)], 100, noise=0.1),
}
