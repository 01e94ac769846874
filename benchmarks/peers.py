"""Nested samplers at their defaults. Each returns its log evidence."""

import logging
from contextlib import redirect_stderr, redirect_stdout
from io import StringIO

import dynesty
import nautilus
import numpy as np
import ultranest

logging.getLogger("ultranest").addHandler(logging.NullHandler())


class Stopped(BaseException):
    """Not an Exception, so that no sampler catches it."""


def quietly(method, *arguments):
    """Return what a method does, or None if it is stopped, which dynesty reports at length."""
    try:
        with redirect_stdout(StringIO()), redirect_stderr(StringIO()):
            return method(*arguments)
    except Stopped:
        return None


def run_dynesty(log_likelihood, problem, vectorized, **options):
    # dynesty has no vectorised mode, so it always calls one point at a time.
    rng = np.random.default_rng(0)
    sampler = dynesty.NestedSampler(
        log_likelihood, problem.from_cube, len(problem.prior), rstate=rng, **options
    )
    sampler.run_nested(print_progress=False)
    return sampler.results.logz[-1]


def run_ultranest(log_likelihood, problem, vectorized):
    np.random.seed(0)  # noqa: NPY002  UltraNest draws from the global state.
    names = [f"p{j}" for j in range(len(problem.prior))]
    sampler = ultranest.ReactiveNestedSampler(
        names, log_likelihood, problem.from_cube, vectorized=vectorized
    )
    return sampler.run(show_status=False, viz_callback=False)["logz"]


def run_nautilus(log_likelihood, problem, vectorized):
    sampler = nautilus.Sampler(
        problem.from_cube, log_likelihood, n_dim=len(problem.prior), vectorized=vectorized, seed=0
    )
    sampler.run()
    return sampler.log_z


# The one that usually wins comes first, so that the others can be stopped sooner.
PEERS = {"UltraNest": run_ultranest, "dynesty": run_dynesty, "nautilus": run_nautilus}


def peers_for(problem):
    """nautilus refuses a single parameter."""
    return {
        name: run for name, run in PEERS.items() if len(problem.prior) > 1 or name != "nautilus"
    }
