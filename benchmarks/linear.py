"""linear_evidence beside scikit-learn's BayesianRidge."""

import tracemalloc
from functools import partial

import numpy as np
from scipy import stats
from sklearn.linear_model import BayesianRidge

import ockham_lib as ok
from benchmarks.timing import best_times, duration, header, row

SHAPES = [(20, 1), (20, 3), (1000, 3), (1000, 50), (10**4, 200), (10**5, 10), (10**6, 1)]
SHAPES += [(10**6, 3), (10**6, 30), (10**7, 3)]


def designs():
    rng = np.random.default_rng(0)
    for n, m in SHAPES:
        design = rng.normal(size=(n, m))
        yield f"{n:,} × {m}", design, design.sum(axis=1) + rng.normal(size=n), 2.0
    for n in (20, 10**6):
        years = rng.uniform(1990, 2020, n)
        y = (years - 1990) ** 2 + rng.normal(size=n)
        yield f"{n:,} × 4, raw powers of years", np.vander(years, 4), y, 1e7


def main():
    header("rows × columns", "ours", "BayesianRidge", "speed-up", "sigma unknown", "extra memory")
    for name, design, y, width in designs():
        ours = partial(ok.linear_evidence, design, y, sigma=1.0, prior_sd=width)
        ridge = BayesianRidge(max_iter=1, compute_score=True, fit_intercept=False)
        known, peer, unknown = best_times(
            ours, partial(ridge.fit, design, y), partial(ours, sigma=stats.loguniform(0.01, 100))
        )
        tracemalloc.start()
        ours()
        memory = f"{tracemalloc.get_traced_memory()[1] / 1e6:.2f} MB"
        tracemalloc.stop()
        speed_up = f"{peer / known:.1f}×"
        row(name, duration(known), duration(peer), speed_up, duration(unknown), memory)


if __name__ == "__main__":
    main()
