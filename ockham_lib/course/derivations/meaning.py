"""What a written formula means to sympy."""

import ast
import functools
import itertools
import operator
from collections.abc import Mapping
from typing import Any

import sympy as sp

from ockham_lib.course import notation
from ockham_lib.course.derivations import calculus
from ockham_lib.course.derivations.formula import Formula, listed

type Scope = Mapping[str, Any]

_OPERATORS: dict[type, Any] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.MatMult: operator.mul,
    ast.Div: operator.truediv,
    ast.Lt: functools.partial(sp.Lt, evaluate=False),
    ast.Gt: functools.partial(sp.Gt, evaluate=False),
}
_ell = sp.Function("ell", real=True)
_SCALARS: Scope = {
    **notation.SYMBOLS,
    **{name: getattr(sp, name) for name in ("E", "pi", "oo", "sqrt", "exp", "log", "Abs", "diff")},
    **{name: getattr(sp, name) for name in ("sin", "cos", "tan")},
    "factorial": lambda p: sp.gamma(p + 1),
    "spike": sp.DiracDelta,
    "pm": sp.Tuple,
    "det": lambda matrix: _matrix(matrix).det(method="berkowitz"),
    "ell1": lambda at: _ell(at).diff(at),
    "ell2": lambda at: _ell(at).diff(at, 2),
    "Integral": calculus.integral,
    "Volume": calculus.volume,
}


@functools.cache
def scope_of(size: int | None) -> Scope:
    """Return the notation's values, with every entry of a vector or matrix a symbol."""
    if size is None:
        return _SCALARS
    indices = range(1, size + 1)

    def vector(name: str) -> sp.Matrix:
        return sp.Matrix([sp.Symbol(f"{name}{i}", real=True) for i in indices])

    def square(name: str, order: Any = list) -> sp.Matrix:
        entries = (order([i, j]) for i in indices for j in indices)
        return sp.Matrix(size, size, [sp.Symbol(f"{name}{ij}", real=True) for ij in entries])

    arrays = {name: vector(name) for name in ("Theta", "Theta_hat", "Z", "Y")}
    peak = list(arrays["Theta_hat"])
    height = sp.log(_unspecified("L")(*peak))
    return {
        **_SCALARS,
        **arrays,
        "m": sp.Integer(size),
        "zero": sp.zeros(size, 1),
        "one": sp.eye(size),
        "A": square("A"),
        "U": square("U"),
        "Sigma": square("Sigma", sorted),
        "Lambda": sp.diag(*(sp.Symbol(f"lambda{i}", positive=True) for i in indices)),
        "gradient": sp.Matrix([height.diff(each) for each in peak]),
        "hessian": sp.hessian(height, peak),
    }


def meaning(node: Formula, scope: Scope) -> Any:
    """Evaluate a formula. A matrix with one entry is that entry."""
    value = _evaluate(node, scope)
    return value[0] if isinstance(value, sp.MatrixBase) and len(value) == 1 else value


def entries(value: Any) -> list[sp.Expr]:
    return list(value) if isinstance(value, sp.Tuple | sp.MatrixBase) else [value]


def _evaluate(node: Formula, scope: Scope) -> Any:
    match node:
        case ast.Constant(value):
            return sp.Rational(str(value))
        case ast.Name(name):
            return scope[name] if name in scope else sp.Symbol(name, **_assumptions(name))
        case ast.List([inside]):
            return meaning(inside, scope)
        case ast.Attribute(matrix, "T"):
            return _matrix(meaning(matrix, scope)).T
        case ast.UnaryOp(ast.USub(), operand):
            return -meaning(operand, scope)
        case ast.BinOp(base, ast.Pow(), exponent):
            return _power(meaning(base, scope), meaning(exponent, scope))
        case ast.BinOp(left, op, right) | ast.Compare(left, [op], [right]) if (
            type(op) in _OPERATORS
        ):
            return _OPERATORS[type(op)](meaning(left, scope), meaning(right, scope))
        case ast.Subscript(array, indices):
            return _entry(array, [meaning(index, scope) for index in listed(indices)], scope)
        case ast.Call(ast.Name("Sum" | "Product" as name), [body, indices, last]):
            return _repeated(name, body, listed(indices), meaning(last, scope), scope)
        case ast.Call(ast.Name("Integral" | "Volume" as name), [body, over, *limits]):
            variable, stretch = _change_of_variable(over, bool(limits), scope)
            ends = [meaning(limit, scope) for limit in limits]
            return stretch * scope[name](meaning(body, scope), variable, *ends)
        case ast.Call(ast.Name("mean"), [body]) if "mean" not in scope:
            return _mean(meaning(body, scope), scope)
        case ast.Call(ast.Name(name), arguments):
            values = [meaning(argument, scope) for argument in arguments]
            if name in scope:
                return scope[name](*values)
            return _unspecified(name)(*(entry for value in values for entry in entries(value)))
    raise ValueError(f"{ast.unparse(node)!r} has no place in a formula; use + - * / ** and calls.")


def _assumptions(name: str) -> dict[str, bool]:
    return {"positive" if name in notation.POSITIVE else "real": True}


def _unspecified(name: str) -> Any:
    return sp.Function(name, **_assumptions(name))


def _matrix(value: Any) -> sp.Matrix:
    return value if value.is_Matrix else sp.Matrix([value])


def _power(base: Any, exponent: sp.Expr) -> Any:
    if base.is_Matrix and exponent == -1:
        return base.adjugate(method="berkowitz") / base.det(method="berkowitz")
    if base.is_Matrix and base.is_diagonal():
        return sp.diag(*(entry**exponent for entry in base.diagonal()))
    return base**exponent


def _entry(array: Formula, indices: list[sp.Expr], scope: Scope) -> sp.Expr:
    if isinstance(array, ast.Name) and array.id not in scope:
        return sp.IndexedBase(array.id, real=True)[tuple(indices)]
    row, column = (*indices, 1)[:2]
    return _matrix(meaning(array, scope))[row - 1, column - 1]


def _repeated(name: str, body: Formula, indices: list[Formula], last: Any, scope: Scope) -> Any:
    if last.is_Integer:
        names = [ast.unparse(index) for index in indices]
        choices = itertools.product(map(sp.Integer, range(1, last + 1)), repeat=len(names))
        terms = [meaning(body, {**scope, **dict(zip(names, c, strict=True))}) for c in choices]
        return sp.Add(*terms) if name == "Sum" else sp.Mul(*terms)
    value = meaning(body, scope)
    for index in indices:
        repeat = calculus.total if name == "Sum" else calculus.product
        value = repeat(value, meaning(index, scope), last)
    return value


def _mean(value: Any, scope: Scope) -> Any:
    symbols = [x for name in notation.UNCERTAIN for x in entries(meaning(ast.Name(name), scope))]
    uncertain = [*symbols, sp.IndexedBase("e", real=True)]
    average = functools.partial(calculus.average, uncertain=uncertain)
    return value.applyfunc(average) if value.is_Matrix else average(value)


def _change_of_variable(over: Formula, has_limits: bool, scope: Scope) -> tuple[Any, sp.Expr]:
    """Find the variable and the Jacobian, after a substitution such as theta = a + b z."""
    old = meaning(over, scope)
    if isinstance(over, ast.Name):
        return old, sp.S.One
    for name in ("z", "Z", "Y"):
        new = _matrix(meaning(ast.Name(name), scope))
        if old.has(*new) and not has_limits:
            jacobian = _matrix(old).jacobian(new)
            if not jacobian.has(*new):
                return new, sp.Abs(sp.factor(jacobian.det(method="berkowitz")))
    raise ValueError(
        f"Cannot integrate over {ast.unparse(over)}; a change of variable must be linear in "
        "z, Z or Y, in an integral over all space."
    )
