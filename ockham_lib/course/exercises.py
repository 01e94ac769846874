"""Instant feedback on a reader's answer."""

import html
import random
from dataclasses import dataclass
from typing import Any

import sympy as sp

from ockham_lib.course import notation
from ockham_lib.course.answers import ANSWERS
from ockham_lib.course.proofs import CheckFailed

_TYPED_AS = {value: name for name, value in vars(notation).items() if isinstance(value, sp.Symbol)}


@dataclass(frozen=True, repr=False)
class Feedback:
    """A verdict on an answer."""

    correct: bool
    message: str

    def __repr__(self) -> str:
        return self.message

    def _repr_html_(self) -> str:
        style = f"border-left:4px solid {'#009E73' if self.correct else '#999'};padding-left:.6em"
        return f'<p class="mathjax_ignore" style="{style}">{html.escape(self.message)}</p>'


def check(exercise: str, answer: Any) -> Feedback:
    """Judge a number (to 2%) or a sympy expression (in any equivalent form)."""
    if exercise not in ANSWERS:
        raise ValueError(f"exercise {exercise!r} does not exist; use its label, such as '7a'.")
    if answer is ... or answer is None:
        return Feedback(False, "Put your answer in place of the dots, and run this cell again.")
    right, slips = ANSWERS[exercise]
    symbols = sorted(sp.sympify(right).free_symbols, key=str)
    names = ", ".join(_TYPED_AS[symbol] for symbol in symbols)
    wanted = f"a sympy expression in {names}" if symbols else "one number"
    expression = _as_expression(answer)
    if expression is None or not expression.free_symbols <= set(symbols):
        return Feedback(False, f"The answer should be {wanted}, with no quotes.")
    if _equivalent(expression, right, symbols):
        return Feedback(True, "Correct.")
    for slip, diagnosis in slips.items():
        if _equivalent(expression, slip, symbols):
            return Feedback(False, f"Not yet. {diagnosis}")
    return Feedback(False, "Not yet. Open the hint above, or the worked solution.")


def confirm(exercise: str, answer: Any) -> Feedback:
    """Check a worked solution, and raise unless it is correct."""
    feedback = check(exercise, answer)
    if not feedback.correct:
        raise CheckFailed(f"{exercise}: {feedback.message}")
    return feedback


def _as_expression(answer: Any) -> sp.Expr | None:
    try:
        value = answer.item() if getattr(answer, "size", None) == 1 else answer
        expression = sp.sympify(value, strict=True)
    except sp.SympifyError:
        return None
    if not isinstance(expression, sp.Expr) or expression.is_Matrix:
        return None
    # A reader's own Symbol("n") means our n, whatever its assumptions.
    ours = {key: symbol for symbol, name in _TYPED_AS.items() for key in (name, symbol.name)}
    return expression.subs({each: ours.get(each.name, each) for each in expression.free_symbols})


def _equivalent(given: sp.Expr, expected: Any, symbols: list[sp.Symbol]) -> bool:
    """Compare at random points, which is instant where symbolic simplification may never end."""
    rng, tolerance = random.Random(0), 2e-3 if symbols else 0.02
    for _ in range(12 if symbols else 1):
        point = {x: rng.randint(2, 9) if x.is_integer else rng.uniform(0.4, 2.5) for x in symbols}
        a, b = (sp.sympify(side).subs(point).doit().evalf() for side in (given, expected))
        # A point where the expected answer is not real lies outside the question.
        if b.is_real and not (a.is_Number and a.is_finite and abs(a - b) <= tolerance * abs(b)):
            return False
    return True
