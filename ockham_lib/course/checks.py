"""The numerical checks behind every lesson. Each raises when it is wrong."""

from collections.abc import Callable
from typing import Any

import numpy as np
import sympy as sp
from scipy import integrate

from ockham_lib.course.printing import say, whisper
from ockham_lib.formatting import ABOUT, from_log
from ockham_lib.inputs import Array

# An approximation is in its range while it is this near the truth, which is ample for odds.
_IN_RANGE = np.log(1.1)


class CheckFailed(AssertionError):
    """A derivation or a numerical check did not come out as the lesson says."""


def verify(claim: str, first: Any, second: Any, rtol: float = 1e-6, *, logs: bool = False) -> None:
    """Show one quiet line, or raise unless two routes' numbers match to `rtol` of their size.

    With `logs`, the numbers are the logarithms of the quantities that must match.
    """
    _require_match(claim, first, second, rtol, logs)
    whisper(f"✓ {claim}")


def agree(name: str, first: Any, second: Any, rtol: float = 1e-6) -> None:
    """Check as `verify` does, and show the numbers, for when they are the point."""
    a, b = _require_match(name, first, second, rtol, logs=False)
    loose = rtol >= 1e-3
    print(f"{name}: {_listed(a, loose)} agrees with {_listed(b, loose)}")


def differ(name: str, printed: Any, right: Any) -> None:
    """Show a misprint's value beside the right one, and raise unless they are over 1% apart."""
    a, b = _comparable(name, printed, right)
    if np.allclose(a, b, rtol=0.01, atol=0):
        raise CheckFailed(f"{name}: {a} and {b} were expected to differ.")
    print(f"{name}: gives {_listed(a, False)}, but should give {_listed(b, False)}")


def judge(name: str, log_approximate: float, log_exact: float, needs: str) -> None:
    """Say how near an approximation comes, or that it is out of range and what it needs."""
    gap = log_approximate - log_exact
    values = f"{from_log(log_approximate, 4)} where the exact value is {from_log(log_exact, 4)}"
    if abs(gap) < _IN_RANGE:
        say(f"{name} gives {values}.")
    else:
        say(f"{name} is **out of its range** here, and gives {values}. It needs {needs}.")


def on_grid(*grids: Array) -> Callable[[Any, Any], float]:
    """Return a stand-in for an equation's `Integral` or `Volume` that adds up over a grid."""

    def add_up(body: Any, over: Any) -> float:
        variables = list(over) if over.is_Matrix else [over]
        values = sp.lambdify(variables, body)(*np.meshgrid(*grids, indexing="ij")).astype(float)
        for grid in reversed(grids):
            values = integrate.trapezoid(values, grid)
        return sp.Float(values)

    return add_up


def _require_match(
    name: str, first: Any, second: Any, rtol: float, logs: bool
) -> tuple[Array, Array]:
    a, b = _comparable(name, first, second, logs)
    size = 1 if logs else np.maximum(np.abs(a), np.abs(b))
    if (np.abs(a - b) > rtol * size).any():
        raise CheckFailed(f"{name}: {a} and {b} differ by more than {rtol:g} of their size.")
    return a, b


def _comparable(name: str, first: Any, second: Any, logs: bool = False) -> tuple[Array, Array]:
    """Refuse NaN, infinity and nothing but zeros, since overflow or underflow can make them."""
    a, b = (np.array(side, dtype=float).squeeze() for side in (first, second))
    if a.shape != b.shape or not (
        a.size and np.isfinite(np.stack([a, b])).all() and (logs or a.any() or b.any())
    ):
        raise CheckFailed(f"{name}: cannot compare {a} with {b}.")
    return a, b


def _listed(values: Array, loose: bool) -> str:
    text = ", ".join(f"{ABOUT}{v:.3g}" if loose else f"{v:.5g}" for v in values.flat)
    return f"({text})" if values.size > 1 else text
