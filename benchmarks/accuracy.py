"""The error of evidence over many seeds, and whether its error bar is honest."""

import numpy as np

import ockham_lib as ok
from benchmarks.distant_relatives import DISTANT_RELATIVES
from benchmarks.families import FAMILIES
from benchmarks.held_out import HELD_OUT
from benchmarks.models import MODELS
from benchmarks.problems import STANDARD, mixture, rosenbrock
from benchmarks.ridges import RIDGES
from benchmarks.timing import header, row


def report(name, problem, seeds):
    truth, errors, bars = problem.truth(), [], []
    for seed in range(1000, 1000 + seeds):
        try:
            result = ok.evidence(problem.log_likelihood, problem.prior, vectorized=True, seed=seed)
        except ok.ConvergenceError:
            continue
        errors.append(abs(result.log_evidence - truth))
        bars.append(result.error)
    errors = np.array(errors)
    sizes = [f"{np.sqrt(np.mean(errors**2)):.4f}", f"{errors.max():.4f}"] if bars else ["", ""]
    counts = np.sum(errors < 0.01), np.sum(errors < 2 * np.array(bars)), seeds - len(bars)
    row(name, f"{truth:.5f}", seeds, *sizes, *counts)


def main():
    header("problem", "log Z", "seeds", "rms error", "worst", "under 0.01", "within 2 se", "raised")
    for name, problem in (STANDARD | MODELS | HELD_OUT | {"mixture, 10-d": mixture(10)}).items():
        report(name, problem, 50)
    report("Rosenbrock, 4-d", rosenbrock(2), 20)
    report("Rosenbrock, 10-d", rosenbrock(5), 20)
    for name, problem in (FAMILIES | DISTANT_RELATIVES).items():
        report(name, problem, 20)
    for name, problem in RIDGES.items():
        report(name, problem, 4)


if __name__ == "__main__":
    main()
