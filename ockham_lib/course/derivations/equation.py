"""An equation that has been stated or derived, which later links cite and checks put numbers in."""

import ast
from dataclasses import dataclass
from typing import Any

import numpy as np
import sympy as sp

from ockham_lib.course import notation
from ockham_lib.course.derivations.formula import names_in, parse
from ockham_lib.course.derivations.meaning import entries, meaning, scope_of


@dataclass(frozen=True)
class Equation:
    """Two sides as written, whether they are exactly equal, and the chapter's number if any."""

    left: str
    right: str
    exact: bool = True
    number: str = ""

    def __repr__(self) -> str:
        return f"{self.left} {'=' if self.exact else '≃'} {self.right}"

    @property
    def exponentiated(self) -> Equation:
        """Turn log(a) = b into a = exp(b)."""
        match parse(self.left):
            case ast.Call(ast.Name("log"), [inside]):
                return Equation(ast.unparse(inside), f"exp({self.right})", self.exact)
        raise ValueError(f"The left side must be a logarithm, and {self.left!r} is not.")

    def value(self, **values: Any) -> Any:
        """Return the right side in sympy, given numbers, arrays or functions for any names."""
        has_arrays = not names_in(parse(self.right)).isdisjoint(notation.ARRAYS)
        scope = dict(scope_of(values.get("m") if has_arrays else None))
        for name, value in values.items():
            is_function = callable(value) and not isinstance(value, sp.Expr)
            scope[name] = value if is_function else _sympified(value)
        return meaning(parse(self.right), scope)

    def at(self, **values: Any) -> Any:
        """Return the right side as a number, or as an array if it has several entries."""
        return np.array(entries(self.value(**values)), dtype=float).squeeze()[()]

    def log_at(self, **values: Any) -> float:
        """Return the logarithm of the right side, which may itself be too small for a float."""
        return float(sp.log(self.value(**values)).evalf())


def _sympified(value: Any) -> Any:
    return sp.Matrix(np.asarray(value)) if np.ndim(value) else sp.sympify(value)
