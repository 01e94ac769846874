"""Formulas as written: Python's expression syntax, held as a tree so that nothing is reordered."""

import ast
import copy
import functools
from collections.abc import Callable
from typing import Any

from ockham_lib.course.notation import FUNCTIONS, INDICES, VARIABLES

type Formula = ast.expr


@functools.cache
def parse(text: str) -> Formula:
    """Read an expression, or an equation with one " = "."""
    try:
        return ast.parse(f"({text.replace(' = ', ' == ')})", mode="eval").body
    except SyntaxError as error:
        raise ValueError(
            f"{text!r} is not a formula: {error.msg}. Write it as in Python, such as 'a*x**2'."
        ) from None


def sides(formula: Formula) -> tuple[Formula, Formula] | None:
    """Return the two sides of an equation, or None for an expression."""
    match formula:
        case ast.Compare(left, [ast.Eq()], [right]):
            return left, right
    return None


def names_in(*formulas: Formula) -> set[str]:
    return {node.id for tree in formulas for node in ast.walk(tree) if isinstance(node, ast.Name)}


def listed(node: Formula) -> list[Formula]:
    """Return the items of a tuple, or a list of the one item."""
    return node.elts if isinstance(node, ast.Tuple) else [node]


def rewrite(formula: Formula, left: Formula, right: Formula) -> Formula:
    """Put `right` wherever `left` is written.

    >>> ast.unparse(rewrite(parse("L(0) + L(a)"), parse("L(theta)"), parse("2 * theta")))
    '2 * 0 + 2 * a'
    """
    variables = _variables(left)

    def replacement(node: Formula) -> Formula | None:
        values: dict[str, Formula] = {}
        if not _matches(left, node, variables, values):
            return None
        return _Replace(lambda n: values.get(getattr(n, "id", ""))).visit(copy.deepcopy(right))

    return _Replace(replacement).visit(copy.deepcopy(formula))


def _variables(left: Formula) -> set[str]:
    """Find the names that stand for any value: free indices, and a function's own arguments."""
    names = names_in(left)
    found = set() if names & {"Sum", "Product"} or isinstance(left, ast.Name) else names & INDICES
    match left:
        case ast.Call(ast.Name(name), arguments) if name in FUNCTIONS:
            found |= {ast.unparse(argument) for argument in arguments} & VARIABLES
    return found


def _matches(pattern: Any, node: Any, variables: set[str], values: dict[str, Formula]) -> bool:
    if isinstance(pattern, ast.Name) and pattern.id in variables:
        return ast.dump(values.setdefault(pattern.id, node)) == ast.dump(node)
    if type(pattern) is not type(node):
        return False
    if isinstance(pattern, ast.AST):
        pattern, node = ([value for _, value in ast.iter_fields(x)] for x in (pattern, node))
    if not isinstance(pattern, list):
        return bool(pattern == node)
    pairs = zip(pattern, node, strict=False)
    return len(pattern) == len(node) and all(_matches(*pair, variables, values) for pair in pairs)


class _Replace(ast.NodeTransformer):
    def __init__(self, replacement: Callable[[Formula], Formula | None]) -> None:
        self.replacement = replacement

    def visit(self, node: ast.AST) -> Any:
        found = self.replacement(node) if isinstance(node, ast.expr) else None
        return found or self.generic_visit(node)
