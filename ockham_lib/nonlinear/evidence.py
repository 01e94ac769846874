"""The integral 24-2 itself, for any model, with its best fit and its posterior."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ockham_lib import inputs
from ockham_lib.errors import ConvergenceError
from ockham_lib.inputs import Array
from ockham_lib.model.arguments import Allowed, ByName, of_free, taking_vectors
from ockham_lib.model.calls import Caller, LogLikelihood
from ockham_lib.model.likelihood import Model
from ockham_lib.model.prior import Prior
from ockham_lib.model.recorded_call import RecordedCall
from ockham_lib.model.stated_prior import PriorLike, StatedPrior
from ockham_lib.model.workers import Workers
from ockham_lib.nonlinear.accuracy import AIM
from ockham_lib.nonlinear.sampling import sampled_evidence
from ockham_lib.nonlinear.search import hints
from ockham_lib.result import Evidence

MAX_PARAMETERS = 30
_MAX_CALLS = 5_000_000
_RECORDED_DRAWS = 1000  # Of the prior, at which a later change to `allowed` would show.


def evidence(
    log_likelihood: LogLikelihood,
    prior: PriorLike,
    *,
    vectorized: bool = False,
    allowed: Callable[..., Any] | None = None,
    seed: Any = 0,
    tolerance: float | None = None,
    max_calls: int = _MAX_CALLS,
    search: float = 1,
    peaks: ArrayLike | None = None,
    workers: Workers = 1,
) -> Evidence:
    """Integrate any likelihood over its prior (24-2), with no tuning and no starting point.

    Parts of the model that can swap places are found by trial. Every labelling is counted, and
    the parameters are reported in one.

    No method can find a peak whose basin is a tiny part of the prior. If your model may have
    one, raise `search`, or name it in `peaks`.

    Parameters
    ----------
    log_likelihood
        Takes the parameters, shape (m,), and returns log p(D | theta) with every constant.
        If its arguments have the names in `prior`, it gets each parameter by name instead.
        Minus infinity marks parameters that the data rule out; the model is charged for them.
    prior
        A list, or a dict by name, of scipy.stats distributions for at most 30 parameters. A number
        fixes a parameter. A tuple of names takes a ``multivariate_normal`` or a ``dirichlet``.
    vectorized
        If true, `log_likelihood` takes shape (k, m) and returns shape (k,). This is far faster.
        Parameters given by name are then columns, shape (k, 1).
    allowed
        Takes the parameters as `log_likelihood` does, and tells whether the prior holds there, as
        in ``lambda fast, slow: fast < slow``. The prior is renormalised to that region.
    seed
        A whole number, a numpy Generator or None. One number gives one result.
        Global random state is untouched.
    tolerance
        The largest standard error to accept in the log evidence. A looser one is cheaper. By
        default it aims for 0.0025, and on a hard problem settles for up to 0.02.
    max_calls
        The most points at which to evaluate the likelihood.
    search
        Multiplies the number of points and climbs in the search for peaks, and by its square root
        the number of walkers.
    peaks
        Points at or near peaks that you know of, shape (k, m), in the order of `prior`; or a table
        or a dict of them by name.
    workers
        For a slow likelihood: a number of processes (-1 for one on each core), or a function like
        `map`, such as that of a process pool or a Dask executor.

    Raises
    ------
    ConvergenceError
        If the tolerance is not met within `max_calls`. It carries the last rough estimate.
    TypeError, ValueError
        If the prior is not proper and continuous, or the likelihood returns NaN, plus infinity
        or a wrong shape.

    Examples
    --------
    After 7 heads in 10 tosses, a uniform prior on the bias has evidence 1/11.

    >>> from scipy import stats
    >>> def log_likelihood(p):
    ...     return stats.binom.logpmf(7, 10, p[:, 0])
    >>> coin = evidence(log_likelihood, [stats.uniform()], vectorized=True)
    >>> round(float(np.exp(-coin.log_evidence)), 1)
    11.0
    """
    stated = StatedPrior.of(prior)
    if not stated.names:
        raise ValueError("prior is empty; a model with no parameters is a simple_hypothesis.")
    joint = Prior(stated, max_parameters=MAX_PARAMETERS)
    settings = {"tolerance": AIM if tolerance is None else tolerance, "search": search}
    for name, value in (settings | {"max_calls": max_calls}).items():
        inputs.positive(value, name)
    peaks = hints.rows(peaks, stated.names)
    if not hints.supported(peaks, joint).all():
        raise ValueError(
            "peaks has a point outside the prior's support; drop it or widen the prior."
        )
    function, rng = taking_vectors(log_likelihood, stated, vectorized), inputs.generator(seed)
    caller = Caller(of_free(function, stated), vectorized, max_calls, workers)
    run = partial(sampled_evidence, rng=rng, search=search, peaks=peaks)
    if allowed is None:
        result = replace(run(Model(caller, joint), tolerance=tolerance), _prior=stated)
    else:
        condition = Allowed.of(allowed, stated, by_name=isinstance(function, ByName))
        run = partial(run, tolerance=tolerance and tolerance / 2**0.5)
        result = _renormalised(run, caller, replace(stated, allowed=condition))
        verdicts = RecordedCall.of(condition, stated.draw(_RECORDED_DRAWS, inputs.generator(0)))
        result = replace(result, _recorded=(*result._recorded, verdicts))
    options = {"vectorized": vectorized, "allowed": allowed, "seed": seed, "tolerance": tolerance}
    options |= {"max_calls": max_calls, "search": search, "workers": workers}
    again = partial(_again, partial(evidence, log_likelihood, **options), peaks)
    return replace(result, _refit=partial(stated.refit, again))


def _again(method: Callable[..., Evidence], peaks: Array, prior: PriorLike) -> Evidence:
    """Run under another prior, with those of the peaks that it allows."""
    kept = peaks[hints.supported(peaks, Prior(prior, max_parameters=MAX_PARAMETERS))]
    return method(prior, peaks=kept if len(kept) else None)


def _renormalised(
    run: Callable[[Model], Evidence], caller: Caller, stated: StatedPrior
) -> Evidence:
    """Divide by the allowed region's prior probability: the evidence of a likelihood of 1."""
    prior = Prior(stated, max_parameters=MAX_PARAMETERS)
    one = Caller(lambda free: np.zeros(len(free)), True, max(caller.max_calls, _MAX_CALLS))
    try:
        region = run(Model(one, prior))
    except ConvergenceError:
        if one.n_calls > one.max_calls:
            raise ConvergenceError(
                "The share of the prior on which allowed holds could not be measured to the "
                "tolerance. Raise tolerance or max_calls."
            ) from None
        region = None
    if region is None or region.log_evidence == -math.inf:
        raise ValueError(
            "allowed holds on too little of the prior to measure. Check it, or choose parameters "
            "that meet it by construction, such as a first value and positive steps from it."
        )
    try:
        found = run(Model(caller, prior))
    except ConvergenceError as error:
        if error.rough_log_evidence is not None:
            error.rough_log_evidence -= region.log_evidence
        raise
    return replace(
        found,
        log_evidence=found.log_evidence - region.log_evidence,
        error=math.hypot(found.error, region.error),
        replicates=None if found.replicates is None else found.replicates - region.log_evidence,
        _prior=replace(stated, share=math.exp(region.log_evidence)),
    )
