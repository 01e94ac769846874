"""The evidence for four gamma lines (lesson 14), by a route that shares nothing with the library.

Each of the three real lines is the tallest in its own stretch of the spectrum, and the fourth is
the one left over. That tells the lines apart, so the integral is 4! times that over one labelling.
Given the fourth line, the other nine parameters have one peak, which importance sampling covers.
Fits with no line in some stretch are left out, so the result can only be too low.
"""

import math

import numpy as np
from scipy import special, stats

from ockham_lib import datasets

DATA = datasets.gamma_spectrum()
STRETCHES = np.array([237.6, 240, 241.65, 243.5])
# Level, slope and width, then each real line's height and energy; and how far they may wander.
START = np.array([300, 0, 0.45, 780, 238.75, 70, 241.1, 70, 242.2])
DAMPING = np.diag(np.array([100, 10, 0.1, 300, 0.3, 40, 0.3, 40, 0.3]) ** -2)
TALLEST = 600  # The fourth line is the lesser of any pair, so it has at most half of the main one.
STRATA = [(233, 238.4, 2048), (238.4, 239.1, 4096), (239.1, 247, 4096)]  # Energies, and points.
DRAWS, REPEATS = 48, 8


def spectrum(nine, height, energy):
    """Return the expected counts, and their slopes in the nine parameters."""
    level, slope, width, *lines = np.moveaxis(nine, -1, 0)[..., None]
    heights, energies = [*lines[::2], height], [*lines[1::2], energy]
    offsets = [(DATA.x - each) / width for each in energies]
    peaks = [h * np.exp(-z * z / 2) for h, z in zip(heights, offsets, strict=True)]
    counts = level + slope * (DATA.x - 240) + sum(peaks)
    slopes = [1, DATA.x - 240, sum(p * z * z for p, z in zip(peaks, offsets, strict=True)) / width]
    for h, z, peak in zip(lines[::2], offsets, peaks, strict=False):
        slopes += [peak / h, peak * z / width]
    return counts, slopes


def peaks_given(height, energy):
    """Return the best nine parameters beside each fourth line, and a root of their covariance."""
    nine = np.tile(START, (len(height), 1))
    for _ in range(25):
        counts, slopes = spectrum(nine, height, energy)
        counts, slopes = np.maximum(counts, 1), np.stack(np.broadcast_arrays(*slopes), axis=1)
        information = (slopes / counts[:, None]) @ slopes.mT + DAMPING
        pull = slopes @ (DATA.y / counts - 1)[..., None] - DAMPING @ (nine - START)[..., None]
        nine += 0.6 * np.linalg.solve(information, pull)[..., 0]
        nine[:, 3::2] = np.maximum(nine[:, 3::2], 15)
    return nine, 1.1 * np.linalg.cholesky(np.linalg.inv(information))


def log_evidence_given(height, energy, rng):
    """Integrate over the nine parameters, for each row of the fourth line's height and energy."""
    (centres, roots), proposal = peaks_given(height, energy), stats.multivariate_t([0] * 9, df=7)
    steps = proposal.rvs((len(height), DRAWS), rng)
    nine, height, energy = centres[:, None] + steps @ roots.mT, height[:, None], energy[:, None]
    heights, energies, low, high = nine[..., 3::2], nine[..., 4::2], STRETCHES[:-1], STRETCHES[1:]
    outdone = (low < energy) & (energy < high) & (heights < height)
    counts = spectrum(nine, height, energy)[0]
    logs = np.log(counts) @ DATA.y - counts.sum(axis=-1) - special.gammaln(DATA.y + 1).sum()
    logs += stats.uniform.logpdf(nine[..., :2], [100, -10], [400, 20]).sum(axis=-1)
    logs += stats.loguniform.logpdf(nine[..., 2], 0.2, 1)
    logs += (stats.loguniform.logpdf(heights, 10, 3000) - math.log(14)).sum(axis=-1)
    logs -= proposal.logpdf(steps) - np.linalg.slogdet(roots)[1][:, None]
    counted = ((low < energies) & (energies < high) & ~outdone).all(axis=-1) & ~np.isnan(logs)
    return special.logsumexp(np.where(counted, logs, -np.inf), axis=1) - math.log(DRAWS)


def log_evidence(rng):
    terms = []
    for low, high, count in STRATA:
        mass = math.log(TALLEST / 10) / math.log(3000 / 10) * (high - low) / 14 / count
        for u in stats.qmc.Sobol(2, rng=rng).random(count).reshape(-1, 64, 2, 1):
            height, energy = 10 * (TALLEST / 10) ** u[:, 0], low + (high - low) * u[:, 1]
            terms.append(log_evidence_given(height, energy, rng) + math.log(mass))
    return special.logsumexp(terms) + math.log(math.factorial(4))


if __name__ == "__main__":
    with np.errstate(all="ignore"):
        runs = [log_evidence(np.random.default_rng(seed)) for seed in range(REPEATS)]
    print(f"{np.mean(runs):.3f} ± {stats.sem(runs):.3f}")
