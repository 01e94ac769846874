"""The checks behind every lesson. Each shows its result, and raises when it is wrong."""

from collections.abc import Mapping
from functools import reduce
from operator import mul
from typing import Any

import numpy as np
import sympy as sp

from ockham_lib.course.printing import latex, show_maths
from ockham_lib.formatting import ABOUT
from ockham_lib.inputs import Array

_ODDS = r"\frac{p(M_j \mid D, I)}{p(M_k \mid D, I)} ="
# How each numbered equation begins. Of a definition, we show the consequence that is derived.
_LEFT_SIDES = {
    "24-1": r"p(\theta \mid D, M, I) =",
    "24-2": r"p(D \mid M, I) =",
    "24-3": r"p(M_j \mid D, I) =",
    "24-4": _ODDS,
    "24-5": r"p(D \mid M, I) =",
    "24-6": _ODDS,
    "24-7": r"\log L \simeq",
    "24-8": r"L \simeq",
    "24-9": r"-\left[\frac{\partial^2 \log L}{\partial\theta_i \, \partial\theta_j}\right] =",
    "24-10": r"(\text{mean},\ \text{standard deviation}) =",
    "24-11": r"p(D \mid M, I) \simeq",
    "24-12": r"V(\Omega) = \int_{L > L_0} d\theta =",
    "24-13": r"L_{\max} V(\Omega) = \int L(\theta)\, d^m\theta =",
    "24-14": r"V(\Omega) =",
    "24-15": r"\int \frac{L(\theta)}{L_{\max}} \frac{d^m\theta}{V(\Omega)} =",
    "24-16": r"W \simeq",
    "24-17": _ODDS,
    "24-18": r"M_1: \quad e_i =",
    "24-19": r"M_2: \quad e_i =",
    "24-20": r"p(e_1 \cdots e_n \mid I) =",
    "24-21": r"p(D \mid \alpha, M_1) =",
    "24-22": r"\sum_i (y_i - \alpha x_i)^2 =",
    "24-23": r"\hat\alpha =",
    "24-24": r"L(\alpha) =",
    "24-25": r"(\text{mean},\ \text{standard deviation}) =",
    "24-26": r"p(D \mid M_1, I) =",
    "24-27": r"L_{\max} =",
    "24-28": r"W_1 =",
    "24-29": r"p(\alpha \mid M_1, I) =",
    "24-30": r"W_1 =",
    "24-31": r"n w \overline{x^2} \delta^2 =",
    "24-32": r"W_1 \simeq",
    "24-33": r"W_1 \simeq",
}


class CheckFailed(AssertionError):
    """A derivation or a numerical check did not come out as the lesson says."""


def prove(name: str, derived: Any, stated: Any, where: Mapping[Any, Any] | None = None) -> None:
    """Show the stated form of a result, and raise unless sympy shows that `derived` equals it.

    `name` is an equation's number, or else the left-hand side in LaTeX. `where` spells out
    abbreviations. Tuples and matrices are compared entry by entry. A list stands for the product
    of its items, which are shown apart and in order.
    """
    factors = stated if isinstance(stated, list) else [stated]
    sides = [sp.sympify(derived), reduce(mul, map(sp.sympify, factors))]
    first, second = (_entries(side.subs(where or {})) for side in sides)
    if len(first) != len(second) or not all(map(_shown_equal, first, second)):
        raise CheckFailed(f"{name}: sympy could not show that {derived} equals {stated}.")
    right = r" \cdot ".join(map(latex, factors))
    if name in _LEFT_SIDES:
        show_maths(rf"{_LEFT_SIDES[name]} {right} \qquad \text{{({name})}}")
    else:
        show_maths(f"{name} = {right}")


def _entries(side: Any) -> list[sp.Expr]:
    return list(side) if isinstance(side, sp.Tuple | sp.MatrixBase) else [side]


def _shown_equal(a: sp.Expr, b: sp.Expr) -> bool:
    if any(side.has(sp.nan, sp.zoo) or side.is_infinite for side in (a, b)):
        return False
    a, b = _factor_inside(a), _factor_inside(b)
    return bool(a == b or sp.simplify(a - b) == 0 or (b != 0 and sp.simplify(a / b) == 1))


def _factor_inside(expression: sp.Expr) -> sp.Expr:
    """Bring exponents and the insides of roots to one form, which simplify alone may not."""
    return sp.powsimp(expression, combine="exp").replace(
        lambda e: isinstance(e, sp.exp) or (e.is_Pow and not e.exp.is_integer),
        lambda e: e.func(*map(sp.factor, e.args)),
    )


def agree(name: str, first: Any, second: Any, rtol: float = 1e-6) -> None:
    """Show two routes' numbers, and raise unless they match to the relative tolerance `rtol`.

    NaN, infinity and nothing but zeros never agree, since overflow or underflow can make them.
    """
    a, b = _comparable(name, first, second)
    if (np.abs(a - b) > rtol * np.maximum(np.abs(a), np.abs(b))).any():
        raise CheckFailed(f"{name}: {a} and {b} differ by more than {rtol:g} of their size.")
    loose = rtol >= 1e-3
    print(f"{name}: {_listed(a, loose)} agrees with {_listed(b, loose)}")


def differ(name: str, printed: Any, right: Any) -> None:
    """Show a misprint's value beside the right one, and raise unless they are over 1% apart."""
    a, b = _comparable(name, printed, right)
    if np.allclose(a, b, rtol=0.01, atol=0):
        raise CheckFailed(f"{name}: {a} and {b} were expected to differ.")
    print(f"{name}: gives {_listed(a, False)}, but should give {_listed(b, False)}")


def _comparable(name: str, first: Any, second: Any) -> tuple[Array, Array]:
    a, b = (np.array(side, dtype=float).squeeze() for side in (first, second))
    if a.shape != b.shape or not (np.isfinite([a, b]).all() and np.any([a, b])):
        raise CheckFailed(f"{name}: cannot compare {a} with {b}.")
    return a, b


def _listed(values: Array, loose: bool) -> str:
    text = ", ".join(f"{ABOUT}{v:.3g}" if loose else f"{v:.5g}" for v in values.flat)
    return f"({text})" if values.size > 1 else text
