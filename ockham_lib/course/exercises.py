"""Instant feedback on a reader's answer."""

import html
import math
import random
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import sympy as sp
from IPython.core.getipython import get_ipython
from IPython.display import display

from ockham_lib.course.answers import ANSWERS, Answer
from ockham_lib.course.checks import CheckFailed
from ockham_lib.course.notation import SYMBOLS

type Point = dict[sp.Symbol, sp.Expr]

TYPED_AS = {symbol: name for name, symbol in SYMBOLS.items()}
_ROUNDING = 1e-9  # An exact answer may still have been worked out in floating point.
_ROUNDED = 1e-3  # A slip is recognised even if it was rounded, where the answer would not be.
_CLOSE = 0.1
_POINTS = 24  # Enough that an answer with the wrong sign for half of them cannot slip through.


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


NOT_YET = Feedback(False, "Not yet. Open the hint above, or the worked solution.")


class Verdict(NamedTuple):
    """What is said to an answer that is within a relative `tolerance` of `target`."""

    target: Any
    tolerance: float
    feedback: Feedback


def check(exercise: str, answer: Any) -> Feedback:
    """Judge a number, or a sympy expression in any equivalent form."""
    if exercise not in ANSWERS:
        raise ValueError(f"exercise {exercise!r} has no answer to check; use a label such as '7a'.")
    if answer is ... or answer is None:
        return Feedback(False, "Put your answer in place of the dots, and run this cell again.")
    expected = ANSWERS[exercise]
    try:
        given = _as_expression(answer, expected)
    except ValueError as fault:
        return Feedback(False, str(fault))
    points = trial_points(expected)
    met = (
        each for each in verdicts(expected) if _gap(given, each.target, points) <= each.tolerance
    )
    return next((each.feedback for each in met), NOT_YET)


def verdicts(expected: Answer) -> list[Verdict]:
    """Return every verdict, in the order in which notebooks and web pages try them."""
    wanted = f"{expected.digits} significant digits" if expected.digits else "the exact answer"
    close = f"Not yet, but close. Check your working, and give {wanted}."
    slips = [
        Verdict(slip, max(_leeway(slip, expected), _ROUNDED), Feedback(False, f"Not yet. {cause}"))
        for slip, cause in expected.slips.items()
    ]
    return [
        Verdict(expected.value, _leeway(expected.value, expected), Feedback(True, "Correct.")),
        *slips,
        Verdict(expected.value, _CLOSE, Feedback(False, close)),
    ]


def trial_points(expected: Answer) -> list[Point]:
    """Return random values of the symbols to compare at, since simplifying may never end."""
    formulas = sp.Tuple(expected.value, *expected.aliases.values())
    symbols, rng = sorted(formulas.free_symbols, key=str), random.Random(0)
    points = [{x: _draw(x, rng) for x in symbols} for _ in range(_POINTS if symbols else 1)]
    return [point for point in points if sp.sympify(expected.provided).xreplace(point)]


def value_at(expression: Any, point: Point) -> sp.Expr:
    return sp.sympify(expression).xreplace(point).doit().evalf()


def confirm(exercise: str, answer: Any) -> Feedback:
    """Show a worked solution's answer, and raise unless it is correct."""
    feedback = check(exercise, answer)
    if not feedback.correct:
        raise CheckFailed(f"{exercise}: {feedback.message}")
    value = _as_expression(answer, ANSWERS[exercise])
    typed = value.xreplace({symbol: sp.Symbol(name) for symbol, name in TYPED_AS.items()})
    shown = typed if value.free_symbols else f"{float(value):.4g}"
    return Feedback(True, f"The answer to {exercise} is {shown}.")


def _as_expression(answer: Any, expected: Answer) -> sp.Expr:
    """Read an answer in our own symbols, or raise with what the reader should change."""
    symbols = sp.sympify(expected.value).free_symbols
    names = ", ".join(sorted(TYPED_AS[symbol] for symbol in symbols))
    wanted = f"a sympy expression in {names}" if symbols else "one number"
    # sp.solve returns its solutions in a list, or in a list of dicts.
    while isinstance(answer, list | tuple | set | dict | sp.FiniteSet | np.ndarray):
        items = np.ravel(answer) if isinstance(answer, np.ndarray) else answer
        if len(items) != 1:
            raise ValueError(f"That holds {len(items)} values; the answer is {wanted}.")
        (answer,) = items.values() if isinstance(items, dict) else items
    if isinstance(answer, str):
        raise ValueError(f"The answer should be {wanted}, with no quotes.")
    try:
        expression = sp.sympify(answer, strict=True)
    except sp.SympifyError:
        expression = None
    if not isinstance(expression, sp.Expr) or expression.is_Matrix:
        raise ValueError(f"The answer should be {wanted}, not a {type(answer).__name__}.")
    # A reader's own Symbol("n") means our n, whatever its assumptions.
    ours = SYMBOLS | {symbol.name: symbol for symbol in SYMBOLS.values()}
    expression = expression.subs({x: ours.get(x.name, x) for x in expression.free_symbols})
    if not expression.free_symbols <= symbols:
        expression = sp.factor(expression.subs(expected.aliases))
    if stray := sorted(TYPED_AS.get(x, x.name) for x in expression.free_symbols - symbols):
        raise ValueError(f"Your answer still holds {', '.join(stray)}; it should be {wanted}.")
    return expression


def _leeway(target: Any, expected: Answer) -> float:
    """Return half a unit in the last digit that is asked for, relative to the target."""
    if expected.digits is None:
        return _ROUNDING
    size = abs(float(target))
    return 10 ** (math.floor(math.log10(size)) + 1 - expected.digits) / 2 / size


def _gap(given: sp.Expr, target: Any, points: list[Point]) -> float:
    """Return the worst relative difference at these points."""
    pairs = [(value_at(given, point), value_at(target, point)) for point in points]
    if not all(a.is_Number and a.is_finite for a, _ in pairs):
        return math.inf
    return max(float(abs(a / b - 1)) for a, b in pairs)


def _draw(symbol: sp.Symbol, rng: random.Random) -> sp.Expr:
    if symbol.is_integer:
        return sp.Integer(rng.randint(2, 9))
    return sp.Float(rng.uniform(0.4, 2.5) * (1 if symbol.is_positive else rng.choice([-1, 1])))


def _advise_on_symbols(cell: Any) -> None:
    """numpy and math refuse a symbol before `check` is reached, in words that name no remedy."""
    refusals = ("which has no callable", "Cannot convert expression to float")
    error = cell.error_in_exec
    failed = isinstance(error, TypeError) and any(words in str(error) for words in refusals)
    if failed and "check(" in cell.info.raw_cell:
        advice = "numpy and math work on numbers only. On symbols, use sp.exp, sp.sqrt and sp.log."
        display(Feedback(False, advice))


if shell := get_ipython():
    shell.events.register("post_run_cell", _advise_on_symbols)
