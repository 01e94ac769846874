"""A formula in LaTeX, with every term where its author put it."""

import ast
import re

import sympy as sp

from ockham_lib.course import notation
from ockham_lib.course.derivations.formula import Formula, listed

_PRINTED = {name: symbol.name for name, symbol in notation.SYMBOLS.items()}
_PRINTED |= notation.POSITIVE | notation.REAL | notation.ARRAYS
_PRINTED |= {
    "E": "e",
    "oo": r"\infty",
    "sqrt": r"\sqrt{#1}",
    "exp": r"\exp\left\{#1\right\}",
    "Abs": r"\left|#1\right|",
    "spike": r"\delta(#1)",
    "mean": r"\left\langle #1 \right\rangle",
    "pm": r"#1 \pm #2",
    "ell1": r"\ell'(#1)",
    "ell2": r"\ell''(#1)",
}
_SIGNS = {ast.Add: "+", ast.Sub: "-", ast.Eq: "=", ast.Lt: "<", ast.Gt: ">"}
_SUBSCRIPT_LENGTH = 30  # Characters; a longer condition is illegible under an integral sign.


def latex(node: Formula, *, inline: bool = False) -> str:
    r"""Typeset a formula. `*` is juxtaposition, `@` a dot, and [x] a square bracket.

    >>> from ockham_lib.course.derivations.formula import parse
    >>> print(latex(parse("-(alpha - 1)**2/(2*s)")))
    -\frac{(\alpha - 1)^{2}}{2 s}
    """
    match node:
        case ast.Constant(value):
            return str(value)
        case ast.Name(name):
            return _PRINTED.get(name) or sp.latex(sp.Symbol(name))
        case ast.List([inside]):
            return _enclosed("[", latex(inside), "]")
        case ast.Attribute(matrix, "T"):
            return f"{{{_base(matrix)}'}}"
        case ast.Subscript(array, indices):
            items = [latex(index) for index in listed(indices)]
            name = _base(array)
            return _filled(name, items) if "#" in name else f"{name}_{{{''.join(items)}}}"
        case ast.UnaryOp(ast.USub(), operand):
            return "-" + _factor(operand, inline)
        case ast.Compare(left, [op], [right]) if type(op) in _SIGNS:
            return f"{latex(left, inline=inline)} {_SIGNS[type(op)]} {latex(right, inline=inline)}"
        case ast.BinOp(left, op, right):
            return _operation(left, op, right, inline)
        case ast.Call(ast.Name(name), arguments):
            return _call(name, arguments)
    raise ValueError(f"{ast.unparse(node)!r} has no place in a formula; use + - * / ** and calls.")


def _operation(left: Formula, op: ast.operator, right: Formula, inline: bool) -> str:
    if isinstance(op, ast.Pow):
        return f"{_base(left)}^{{{latex(right, inline=True)}}}"
    if isinstance(op, ast.Add | ast.Sub):
        return f"{latex(left, inline=inline)} {_SIGNS[type(op)]} {_factor(right, inline)}"
    if isinstance(op, ast.Div) and inline:
        divisor = _bracketed(right) if _is(right, ast.Mult, ast.Div) else _factor(right, inline)
        return f"{_first_factor(left, inline)}/{divisor}"
    if isinstance(op, ast.Div):
        top = latex(left)
        sign = "-" if top.startswith("-") and not _is(left, ast.Add, ast.Sub) else ""
        return rf"{sign}\frac{{{top.removeprefix(sign)}}}{{{latex(right)}}}"
    first, second = _first_factor(left, inline), _factor(right, inline)
    if (inline and _is(left, ast.Div)) or _ends_in_a_sum(left):
        first = _bracketed(left)
    dot = isinstance(op, ast.MatMult) or second[0].isdigit()
    space = " " if first.lstrip("-").isdigit() else r"\,"
    return first + (r" \cdot " if dot else space) + second


def _call(name: str, arguments: list[Formula]) -> str:
    match name, arguments:
        case "Integral", [body, variable, *limits]:
            ends = "_{{{}}}^{{{}}}".format(*map(latex, limits)) if limits else ""
            return rf"\int{ends} {_factor(body)} \, {_differential(variable)}"
        case "Volume", [condition, variable]:
            if len(ast.unparse(condition)) > _SUBSCRIPT_LENGTH:
                return rf"\text{{the volume where }}\; {latex(condition)}"
            return rf"\int_{{{latex(condition, inline=True)}}} {_differential(variable)}"
        case "Sum" | "Product", [body, indices, last]:
            sign, over = name.lower()[:4], ",".join(map(latex, listed(indices)))
            return rf"\{sign}_{{{over}=1}}^{{{latex(last)}}} {_factor(body)}"
        case "diff", [body, variable]:
            return rf"\frac{{d}}{{d{latex(variable)}}} {_factor(body)}"
        case "log" | "det" | "sin" | "cos" | "tan", [argument]:
            plain = not isinstance(argument, ast.BinOp) or _is(argument, ast.Div)
            return rf"\{name} {latex(argument) if plain else _bracketed(argument)}"
        case "factorial", [argument]:
            return _base(argument) + "!"
    printed, items = latex(ast.Name(name)), [latex(argument) for argument in arguments]
    return _filled(printed, items) if "#" in printed else f"{printed}({', '.join(items)})"


def _differential(variable: Formula) -> str:
    return ("d^m " if ast.unparse(variable) in notation.ARRAYS else "d") + latex(variable)


def _filled(template: str, items: list[str]) -> str:
    return re.sub(r"#(\d)", lambda slot: items[int(slot[1]) - 1], template)


def _is(node: Formula, *operators: type) -> bool:
    return isinstance(node, ast.BinOp) and isinstance(node.op, operators)


def _ends_in_a_sum(node: Formula) -> bool:
    """A sum or a product has no closing sign, so it would swallow the next factor."""
    match node:
        case ast.BinOp(_, ast.Mult() | ast.MatMult(), last):
            return _ends_in_a_sum(last)
    return isinstance(node, ast.Call) and ast.unparse(node.func) in ("Sum", "Product")


def _bracketed(node: Formula) -> str:
    return _enclosed("(", latex(node), ")")


def _enclosed(opening: str, text: str, closing: str) -> str:
    # Brackets that stretch would also stretch for a mere hat, and double the height of a line.
    is_tall = re.search(r"\\(frac|int|sum|prod|left)", text)
    return rf"\left{opening}{text}\right{closing}" if is_tall else opening + text + closing


def _first_factor(node: Formula, inline: bool) -> str:
    return _bracketed(node) if _is(node, ast.Add, ast.Sub) else latex(node, inline=inline)


def _factor(node: Formula, inline: bool = False) -> str:
    text = _first_factor(node, inline)
    return _bracketed(node) if text.startswith("-") else text


def _base(node: Formula) -> str:
    text = latex(node)
    if isinstance(node, ast.Attribute):
        return _bracketed(node)
    open_ended = re.match(r"\\(int|sum|prod|log|det|sin|cos|tan|text|overline)", text)
    return _bracketed(node) if open_ended or isinstance(node, ast.BinOp | ast.UnaryOp) else text
