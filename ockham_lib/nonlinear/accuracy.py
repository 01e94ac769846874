"""How accurate an evidence must be, and what may be spent on it."""

import numpy as np

from ockham_lib.errors import ConvergenceError
from ockham_lib.inputs import Array
from ockham_lib.model.likelihood import GRAINY, Model

AIM, SETTLE = 0.0025, 0.02  # The default standard error, and the largest that it accepts.
_CHEAP, _COSTLY = 180_000, 480_000  # Calls, between which it moves from the one to the other.
_FEW = 7  # With fewer parameters the aim is nearer, and worth up to eight times the calls.
_MANY_BYTES = 2**14  # A call on many data counts once for each this many bytes, up to twice.
_MANY_PEAKS = 200  # Beyond this a draw is slow to weigh, however few the parameters.
_LEAST_EFFORT = 1 / 16
_DRAWS_TESTED = 21


def accepted_error(tolerance: float | None, model: Model, n_peaks: int = 1) -> float:
    """Return the reader's tolerance, or what the default accepts after the calls so far."""
    by_parameters = np.clip((model.prior.m / _FEW) ** 2, 1 / 8, 1)
    by_data = min(model.caller.bytes_per_point / _MANY_BYTES, 2)
    spent = model.caller.n_calls * max(by_parameters, by_data, min(n_peaks / _MANY_PEAKS, 1))
    return tolerance or float(np.interp(spent, [_CHEAP, _COSTLY], [AIM, SETTLE]))


def thrift(tolerance: float | None) -> float:
    """Return the share of the usual effort that a looser tolerance calls for."""
    return float(np.clip(2 * AIM / (tolerance or AIM), _LEAST_EFFORT, 1))


def require_room_for(tolerance: float | None, log_peak: float) -> None:
    """Refuse a log-likelihood so large that its last digit matters."""
    if np.spacing(abs(log_peak)) > (tolerance or AIM) / 4:
        raise ConvergenceError(
            f"log_likelihood is about {log_peak:.3g} at best, where rounding "
            "exceeds the tolerance. Check its noise level, and that the prior reaches the data."
        )


def require_resolution(
    model: Model, draws: Array, rng: np.random.Generator, weights: Array | None = None
) -> None:
    """Refuse a posterior in which rounding the parameters changes the likelihood."""
    if np.median(model.graininess(rng.choice(draws, _DRAWS_TESTED, p=weights))) > GRAINY:
        raise ConvergenceError(
            "The posterior is narrower than floating point can resolve. If a model fits exactly, "
            "give its noise level a lower limit; otherwise measure the parameters from values "
            "near their peak."
        )
