"""Bridge sampling: an evidence from a proposal's draws and the posterior's walkers together."""

import math
from dataclasses import dataclass

import numpy as np
lazy from scipy import optimize, special

from ockham_lib.inputs import Array
from ockham_lib.nonlinear.importance.proposal import N_SETS

_ERROR_ALLOWANCE = 1.5  # Walkers share ancestors, so their scatter understates the error.
_POOLED = 0.4  # The share of the rounds, from the last back, that the answer averages.
_DISAGREEMENT, _CREEP = 0.7, 0.5  # The error is at least these shares of two gaps.
# The mass where walkers are stranded is unmeasured. The error is at least this times the square of
# their share.
_STRANDED = 25


@dataclass(frozen=True)
class Half:
    """One population's bridge estimate and its error, importance sampling's, and its size.

    `stranded` is the share of its walkers that the proposal scarcely reaches.
    """

    log_evidence: float
    error: float
    sampled: float
    size: int
    stranded: float


def pooled(rounds: list[list[Half]]) -> tuple[float, float, Array]:
    """Average the later rounds, and return that, its error, and the estimates that went into it."""
    count = max(2, round(_POOLED * len(rounds)))
    table = np.array([[list(vars(half).values()) for half in each] for each in rounds])
    logs, errors, sampled, sizes, stranded = table[-count:].transpose(2, 0, 1)
    found = float(np.average(logs, weights=sizes))
    if len(rounds) <= count:
        return found, math.inf, logs.ravel()
    within = np.linalg.norm(sizes * errors) / sizes.sum()
    between = logs.mean(axis=1).std(ddof=1) / math.sqrt(count)
    # Each doubt is a sign of an error that no scatter shows. An estimate creeps upwards while
    # walkers find their way along a thin ridge.
    disagreement, creep = found - np.median(sampled), found - table[-count - 1, :, 0].mean()
    doubts = (
        _DISAGREEMENT * abs(disagreement),
        _CREEP * abs(creep),
        _STRANDED * np.average(stranded, weights=sizes) ** 2,
    )
    return found, float(max(_ERROR_ALLOWANCE * max(within, between), *doubts)), logs.ravel()


def bridge(of_draws: Array, of_walkers: Array) -> tuple[float, float]:
    """Return Meng and Wong's optimal bridge estimate of the log evidence, and its error.

    The arguments are logs of (L times prior) over the proposal's density: at its own draws, and at
    posterior walkers, with a column for each walker's states.
    """
    log_balance = math.log(2 * of_walkers.shape[1] / len(of_draws))

    def terms(log_evidence: float) -> tuple[Array, Array]:
        forward = special.expit(of_draws - log_evidence + log_balance)
        return forward, special.expit(log_evidence - log_balance - of_walkers).mean(axis=0)

    def excess(log_evidence: float) -> float:
        forward, backward = terms(log_evidence)
        return forward.mean() - math.exp(log_balance) * backward.mean()

    ends = of_walkers.min() - 100, max(of_walkers.max(), of_draws.max()) + 100
    log_evidence = optimize.brentq(excess, *ends, xtol=1e-6)
    forward, backward = terms(log_evidence)
    independent = forward.reshape(-1, N_SETS).mean(axis=0), backward
    variances = (each.var(ddof=1) / each.mean() ** 2 / len(each) for each in independent)
    return log_evidence, math.sqrt(sum(variances))
