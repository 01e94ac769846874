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


def main():
    header("rows × columns", "ours", "BayesianRidge", "speed-up", "sigma unknown", "extra memory")
    rng = np.random.default_rng(0)
    for n, m in SHAPES:
        design = rng.normal(size=(n, m))
        y = design.sum(axis=1) + rng.normal(size=n)
        ours = partial(ok.linear_evidence, design, y, sigma=1.0, prior_sd=2.0)
        ridge = BayesianRidge(max_iter=1, compute_score=True, fit_intercept=False)
        known, peer, unknown = best_times(
            ours, partial(ridge.fit, design, y), partial(ours, sigma=stats.loguniform(0.01, 100))
        )
        tracemalloc.start()
        ours()
        memory = f"{tracemalloc.get_traced_memory()[1] / 1e6:.2f} MB"
        tracemalloc.stop()
        speed_up = f"{peer / known:.1f}×"
        row(f"{n:,} × {m}", duration(known), duration(peer), speed_up, duration(unknown), memory)


if __name__ == "__main__":
    main()
