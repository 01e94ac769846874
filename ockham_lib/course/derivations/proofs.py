"""The four kinds of link that sympy proves. Undecided counts as false."""

import itertools
from typing import Any

import sympy as sp

from ockham_lib.course.derivations.calculus import is_positive, logarithm, lowest_terms
from ockham_lib.course.derivations.meaning import entries


def equal(first: Any, second: Any) -> bool:
    """Are two expressions, matrices or tuples equal, entry by entry?"""
    a, b = entries(first), entries(second)
    return len(a) == len(b) and all(map(_equal, a, b, strict=True))


def equivalent(first: tuple[Any, Any], second: tuple[Any, Any]) -> bool:
    """Do two equations say the same, apart from a nonzero factor and logarithms of both sides?"""
    for a, b in itertools.product(_as_zeros(*first), _as_zeros(*second)):
        ratio = sp.factor(_tidy(a) / _tidy(b))
        if ratio.is_nonzero and ratio.is_finite:
            return True
    return False


def same_series(first: sp.Expr, second: sp.Expr, variable: Any, centre: Any, order: int) -> bool:
    """Do two expressions have the same Taylor series, up to and including this order?"""
    at_centre = dict(zip(entries(variable), entries(centre), strict=True))
    for count in range(order + 1):
        for variables in itertools.combinations_with_replacement(at_centre, count):
            gap = (first - second).diff(*variables) if count else first - second
            if not _equal(gap.subs(at_centre).doit(), sp.S.Zero):
                return False
    return True


def same_limit(first: sp.Expr, second: sp.Expr, variable: sp.Symbol, end: sp.Expr) -> bool:
    """Does the ratio of two expressions tend to 1?"""
    return _equal(sp.limit(sp.powsimp(first / second), variable, end), sp.S.One)


def _as_zeros(left: sp.Expr, right: sp.Expr) -> list[sp.Expr]:
    if left.is_positive and right.is_positive:
        return [left - right, sp.log(left) - sp.log(right)]
    return [left - right]


def _equal(a: sp.Expr, b: sp.Expr) -> bool:
    if any(side.has(sp.nan, sp.zoo) or side.is_infinite for side in (a, b)):
        return False
    if a == b or lowest_terms(a - b) == 0:
        return True
    if is_positive(a) and is_positive(b) and lowest_terms(logarithm(a) - logarithm(b)) == 0:
        return True
    a, b = _tidy(a), _tidy(b)
    if a == b or sp.expand(a - b) == 0 or (b != 0 and _tidy(sp.factor(a / b)) == 1):
        return True
    if a.is_positive and b.is_positive and sp.factor(_tidy(sp.log(a) - sp.log(b))) == 0:
        return True
    return bool(sp.simplify(a - b) == 0)


def _tidy(expression: sp.Expr) -> sp.Expr:
    """Bring exponents and the insides of roots and logarithms to one form."""
    factored = sp.powsimp(expression, combine="exp").replace(
        lambda e: isinstance(e, sp.exp | sp.log) or (e.is_Pow and not e.exp.is_integer),
        lambda e: e.func(*(sp.factor(lowest_terms(argument)) for argument in e.args)),
    )
    return sp.expand_log(factored, factor=True)
