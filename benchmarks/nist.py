"""Correct digits on NIST's certified problems. Needs NIST_STRD; see docs/checks.md."""

import time

import numpy as np
from scipy import linalg, stats

import ockham_lib as ok
from benchmarks.timing import duration, header, row
from tests import nist


def linear():
    header("file", "estimate: ours", "QR", "lstsq", "residual sum: ours", "QR")
    for name in nist.LINEAR:
        data = nist.read(name)
        design, sigma, result = nist.linear_fit(name, data)
        r = np.linalg.qr(np.c_[design, data.y], mode="r")
        by_qr = linalg.solve_triangular(r[:-1, :-1], r[:-1, -1])
        estimates = [result.estimate, by_qr, np.linalg.lstsq(design, data.y)[0]]
        sums = [nist.residual_sum(result, len(data.y), sigma), r[-1, -1] ** 2]
        found = [nist.digits(each, data.estimate) for each in estimates]
        found += [nist.digits(each, data.residual_sum) for each in sums]
        row(name, *(f"{each:z.1f}" for each in found))


def nonlinear():
    header("file", "upper limits of the priors", "sigma known", "sigma unknown")
    for name, (f, limits) in nist.NONLINEAR.items():
        data, cells = nist.read(name), []
        scatter = np.sqrt(data.residual_sum / len(data.y))
        prior = [stats.uniform(0, limit) for limit in limits]
        for sigma in (scatter, stats.loguniform(scatter / 100, scatter * 1000)):
            start = time.process_time()
            try:
                best = ok.curve_evidence(f, data.x, data.y, sigma=sigma, prior=prior).estimate
                found = np.sum((f(data.x, *best[: len(limits)]) - data.y) ** 2)
                outcome = f"{nist.digits(found, data.residual_sum):.0f} digits"
            except ok.ConvergenceError:
                outcome = "raises"
            cells.append(f"{outcome}, {duration(time.process_time() - start)}")
        row(name, ", ".join(f"{limit:g}" for limit in limits), *cells)


if __name__ == "__main__":
    if nist.FOLDER.is_dir():
        linear()
        nonlinear()
    else:
        print("Skipping NIST's problems: NIST_STRD is not set.")
