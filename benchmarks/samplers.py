"""evidence beside dynesty, UltraNest and nautilus: CPU time, likelihood calls and error.

A peer is stopped only once it cannot be the fastest, so every problem counts on any machine.
"""

import signal
import time
import warnings
from functools import partial
from typing import NamedTuple

import numpy as np

import ockham_lib as ok
from benchmarks.held_out import HELD_OUT
from benchmarks.models import MODELS
from benchmarks.peers import PEERS, Stopped, peers_for, quietly
from benchmarks.problems import STANDARD
from benchmarks.timing import duration, header, row

PROBLEMS = STANDARD | MODELS | HELD_OUT
SEEDS = 5  # For ours, whose path and so whose time depend on the seed.


class Run(NamedTuple):
    seconds: float
    calls: int
    error: float

    def __str__(self):
        return f"{duration(self.seconds)} / {self.calls / 1000:.0f}k / {self.error:.4f}"


def run_ours(log_likelihood, problem, vectorized, seed=0):
    return ok.evidence(log_likelihood, problem.prior, vectorized=vectorized, seed=seed).log_evidence


def measure(method, problem, truth, vectorized, limit=0):
    """Return a Run, or None if the method ran past a limit, in seconds."""
    calls = 0

    def counted(p):
        nonlocal calls
        calls += len(p) if p.ndim == 2 else 1
        return problem.log_likelihood(p)

    signal.setitimer(signal.ITIMER_PROF, limit)
    start = time.thread_time()  # While a timer runs, the process clock ticks coarsely.
    log_evidence = quietly(method, counted, problem, vectorized)
    signal.setitimer(signal.ITIMER_PROF, 0)
    if log_evidence is None:
        return None
    return Run(time.thread_time() - start, calls, abs(log_evidence - truth))


def stop(*_):
    raise Stopped


def break_even(ours, peers):
    """The extra cost per call above which some peer finishes first."""
    costs = [
        (p.seconds - ours.seconds) / (ours.calls - p.calls) for p in peers if p.calls < ours.calls
    ]
    return duration(max(min(costs), 0)) if costs else "never"


def table(vectorized):
    header("problem", "ours", *PEERS, "speed-up", "a peer wins above")
    times = {}
    for name, problem in PROBLEMS.items():
        timed = partial(measure, problem=problem, truth=problem.truth(), vectorized=vectorized)
        ours = Run(*np.mean([timed(partial(run_ours, seed=s)) for s in range(SEEDS)], axis=0))
        cells, finished = dict.fromkeys(PEERS, "refuses"), []
        for peer, method in peers_for(problem).items():
            limit = min(finished).seconds if finished else 0
            if run := timed(method, limit=limit):
                finished.append(run)
            cells[peer] = run or "stopped"
        times[name] = min(finished).seconds, ours.seconds
        speed_up = f"{min(finished).seconds / ours.seconds:.1f}×"
        row(name, ours, *cells.values(), speed_up, break_even(ours, finished))
    header("total over", "fastest peers", "ours", "speed-up")
    groups = {"standard": STANDARD, "standard and held-out": STANDARD | HELD_OUT, "all": times}
    for title, names in groups.items():
        theirs, mine = np.sum([times[name] for name in names], axis=0)
        row(f"{title} ({len(names)})", duration(theirs), duration(mine), f"{theirs / mine:.1f}×")


def main():
    warnings.simplefilter("ignore")
    signal.signal(signal.SIGPROF, stop)
    measure(run_ours, STANDARD["line"], 0, True)  # Finishes scipy's lazy imports.
    for vectorized in (True, False):
        print(f"\n{'Vectorised' if vectorized else 'One-point'} likelihoods: time / calls / error")
        table(vectorized)


if __name__ == "__main__":
    main()
