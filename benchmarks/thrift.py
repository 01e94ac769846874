"""Likelihood calls at tolerance=0.1, beside those of the thriftiest nested sampler."""

import math
import warnings
from functools import partial

import numpy as np

import ockham_lib as ok
from benchmarks.peers import Stopped, peers_for, quietly
from benchmarks.samplers import PROBLEMS
from benchmarks.timing import header, row

SEEDS = 20


def count_calls(method, problem, most):
    """Return the calls that a peer needs, or infinity once it has made more than `most`."""
    calls = 0

    def counted(p):
        nonlocal calls
        calls += len(p) if p.ndim == 2 else 1
        if calls > most:
            raise Stopped
        return problem.log_likelihood(p)

    return math.inf if quietly(method, counted, problem, True) is None else calls


def thriftiest(problem):
    """No peer is stopped for time, so the answer does not depend on the machine's speed."""
    calls = {}
    for peer, method in peers_for(problem).items():
        calls[peer] = count_calls(method, problem, min(calls.values(), default=math.inf))
    return min(calls.items(), key=lambda each: each[1])


def main():
    warnings.simplefilter("ignore")
    header("problem", "thriftiest peer", "its calls", "ours", "ratio", "worst error", "within 2 se")
    summary = []
    for name, problem in PROBLEMS.items():
        truth, (peer, theirs) = problem.truth(), thriftiest(problem)
        run = partial(ok.evidence, problem.log_likelihood, problem.prior, vectorized=True)
        results = [run(tolerance=0.1, seed=seed) for seed in range(SEEDS)]
        calls, misses, errors = np.array(
            [[each.n_calls, abs(each.log_evidence - truth), each.error] for each in results]
        ).T
        ours, honest = np.exp(np.log(calls).mean()), np.sum(misses < 2 * errors)
        cost = f"{theirs:,}", f"{ours:,.0f}", f"{ours / theirs:.2f}"
        row(name, peer, *cost, f"{misses.max():.3f}", honest)
        summary.append([np.log(ours / theirs), honest / SEEDS])
    log_ratio, honest = np.mean(summary, axis=0)
    print(f"\nThe ratio's geometric mean is {np.exp(log_ratio):.3f}, ", end="")
    print(f"and {honest:.0%} of runs are within two standard errors.")


if __name__ == "__main__":
    main()
