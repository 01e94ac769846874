"""Formulas and small tables, as the notebooks show them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import sympy as sp
from IPython.display import display
from sympy.printing.latex import LatexPrinter

from ockham_lib.course import notation
from ockham_lib.formatting import ABOUT, Rows, Tabular

_TWO_PI = sp.Symbol(r"2\pi", positive=True)
# sympy sorts factors by name, and the book writes these first.
_LEADING = {
    symbol: sp.Symbol(f"3{place}", positive=True)
    for place, symbol in enumerate([notation.n, notation.w, notation.x2_bar, notation.L_max])
}


class _BookPrinter(LatexPrinter):  # type: ignore[misc]
    """Undoes the rearrangements by which sympy makes a formula unlike the book's."""

    def _as_ordered_terms(self, total: sp.Add, order: str | None = None) -> list[sp.Expr]:
        terms = super()._as_ordered_terms(total, order)
        return sorted(terms, key=lambda term: (term.could_extract_minus_sign(), term != 1))

    def _print_Add(self, total: sp.Add, order: str | None = None) -> str:
        common, rest = total.primitive()
        if common.is_Integer and common > 1:
            return rf"{common} \left({super()._print_Add(rest)}\right)"
        return super()._print_Add(total, order)

    def _print_Mul(self, product: sp.Mul) -> str:
        for sign in (1, -1):
            roots = [f for f in product.args if f.is_Pow and f.exp == sign * sp.S.Half]
            if len(roots) > 1:
                one_root = sp.Symbol(rf"\sqrt{{{self._print(sp.Mul(*(f.base for f in roots)))}}}")
                return self._print(product / sp.Mul(*roots) * one_root**sign)
        return super()._print_Mul(product)

    def _print_Pow(self, power: sp.Pow) -> str:
        if power.base == _TWO_PI and abs(power.exp) != sp.S.Half and power.exp != -1:
            return rf"(2\pi)^{{{self._print(power.exp)}}}"
        return super()._print_Pow(power)

    def _print_ExpBase(self, power: sp.exp, exp: str | None = None) -> str:
        if power.exp.is_number:
            return super()._print_ExpBase(power, exp)
        return self._do_exponent(rf"\exp\left\{{{self._print(power.exp)}\right\}}", exp)

    def _print_gamma(self, gamma: sp.gamma, exp: str | None = None) -> str:
        return self._do_exponent(super()._print_gamma(gamma), exp)


def latex(expression: Any) -> str:
    r"""Typeset an expression, keeping 2 pi together where sympy would split it.

    >>> latex(1 / sp.sqrt(2 * sp.pi))
    '\\frac{1}{\\sqrt{2\\pi}}'
    """
    plain = sp.sympify(expression)
    joined = plain.subs(sp.pi, _TWO_PI / 2) if plain.has(sp.sqrt(2)) else plain
    shorter = sp.count_ops(joined) < sp.count_ops(plain)
    names = {stand_in: sp.latex(symbol) for symbol, stand_in in _LEADING.items()}
    # A thin space keeps two neighbouring bars from reading as one.
    printer = _BookPrinter({"symbol_names": names, "mul_symbol": r"\, "})
    return printer.doprint((joined if shorter else plain).xreplace(_LEADING))


def show_maths(source: str) -> None:
    display({"text/latex": rf"$\displaystyle {source}$", "text/plain": source}, raw=True)


def step(left: str, expression: Any) -> None:
    """Show one step of a derivation: `left`, in LaTeX, equals the expression."""
    show_maths(f"{left} = {latex(expression)}")


def about(value: float, spec: str = ".3g") -> str:
    """Write a figure that rests on random draws, marked as such."""
    return f"{ABOUT}{value:{spec}}"


@dataclass(frozen=True, repr=False)
class _Table(Tabular):
    rows: Rows

    def _tables(self) -> Sequence[Rows]:
        return [self.rows]


def _cell(value: float, spec: str) -> str:
    text = f"{value:z{spec}}"
    return f"{float(text):g}" if "e+" in text else text


def table(header: Sequence[str], rows: Iterable[Sequence[Any]], spec: str = ".4g") -> Tabular:
    """Tabulate rows of text and numbers."""
    body = [[c if isinstance(c, str) else _cell(float(c), spec) for c in row] for row in rows]
    return _Table([header, *body])
