"""A derivation: a chain of lines, each with its reason, and each proved from the one before."""

import ast
import functools
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import sympy as sp

from ockham_lib.course import notation
from ockham_lib.course.checks import CheckFailed
from ockham_lib.course.derivations import proofs
from ockham_lib.course.derivations.equation import Equation
from ockham_lib.course.derivations.formula import Formula, names_in, parse, rewrite, sides
from ockham_lib.course.derivations.layout import Row, show
from ockham_lib.course.derivations.meaning import Scope, meaning, scope_of
from ockham_lib.course.derivations.typesetting import latex


@dataclass(frozen=True)
class Link:
    """A line, why it follows, the equations that it uses, and where it holds if approximate."""

    line: str
    reason: str
    cited: tuple[Equation, ...] = ()
    near: str = ""
    order: int | None = None

    @property
    def exact(self) -> bool:
        return not self.near and all(equation.exact for equation in self.cited)


def roughly(line: str, dropped: str, *cited: Equation, near: str, order: int | None = None) -> Link:
    """Make an approximate link, which holds `near` a point such as "m = oo".

    With an `order`, the two lines must have the same Taylor series that far. Without one, their
    ratio must tend to 1.
    """
    return Link(line, dropped, cited, near, order)


def derive(
    start: str,
    *steps: tuple[Any, ...] | Link,
    number: str = "",
    box: bool = False,
    sizes: Sequence[int] = (1, 2, 3),
) -> Equation:
    """Show a chain of lines, and raise unless sympy proves every link.

    Parameters
    ----------
    start
        An expression to transform, or an equation to solve.
    steps
        Each is ``(line, reason, *equations)``, or comes from `roughly`. The equations are
        substituted in turn, left side to right, into this line and the one before. A long
        sum is shown broken where it has a new line before " + ".
    number, box
        The chapter's number for the result; or whether to box a result that has none.
    sizes
        A link that involves vectors is proved for each of these numbers of parameters.

    Examples
    --------
    >>> square = derive("(a + 1)**2 - 1", ("a**2 + 2*a", "multiply out"))
    (a + 1)**2 - 1
    = a**2 + 2*a  [multiply out]
    """
    links = [s if isinstance(s, Link) else Link(s[0], s[1], tuple(s[2:])) for s in steps]
    if not links:
        raise ValueError("steps is empty; give at least one (line, reason).")
    for before, link in zip([start, *(link.line for link in links)], links, strict=False):
        if not _proved(before, link, tuple(sizes)):
            raise CheckFailed(
                f"sympy could not get from {before!r} to {link.line!r} ({link.reason}). "
                "Correct the line, cite the equation that it needs, or take a smaller step."
            )
    unknown, _, right = links[-1].line.rpartition(" = ")
    result = Equation(unknown or start, right, all(link.exact for link in links), number)
    _show(start, links, result, box or bool(number))
    return result


@functools.cache
def _proved(before: str, link: Link, sizes: tuple[int, ...]) -> bool:
    lines = [parse(before), parse(link.line)]
    for equation in link.cited:
        lines = [rewrite(line, parse(equation.left), parse(equation.right)) for line in lines]
    return all(_holds(lines[0], lines[1], link, scope) for scope in _cases(lines, sizes))


def _cases(lines: list[Formula], sizes: tuple[int, ...]) -> Iterator[Scope]:
    names = names_in(*lines)
    if names.isdisjoint(notation.ARRAYS):
        yield scope_of(None)
        return
    indices = sorted(names & notation.INDICES)
    for size in sizes:
        for values in itertools.product(map(sp.Integer, range(1, size + 1)), repeat=len(indices)):
            yield {**scope_of(size), **dict(zip(indices, values, strict=True))}


def _holds(first: Formula, second: Formula, link: Link, scope: Scope) -> bool:
    def both_sides(formula: Formula) -> Any:
        pair = sides(formula)
        if pair is None:
            raise ValueError(f"{ast.unparse(formula)!r} must be an equation, with one ' = '.")
        return tuple(meaning(side, scope) for side in pair)

    if sides(first) or sides(second):
        return proofs.equivalent(both_sides(first), both_sides(second))
    a, b = meaning(first, scope), meaning(second, scope)
    if not link.near:
        return proofs.equal(a, b)
    variable, point = both_sides(parse(link.near))
    if link.order is None:
        return proofs.same_limit(a, b, variable, point)
    return proofs.same_series(a, b, variable, point, link.order)


def _show(start: str, links: list[Link], result: Equation, box: bool) -> None:
    solving = sides(parse(start)) is not None
    rows, plain = [Row(latex(parse(start)))], [start]
    for link in links:
        sign, typed = ("=", "=") if link.exact else (r"\simeq", "≃")
        if solving:
            sign, typed = r"\Leftrightarrow\;", "⇔"
        head, *rest = (latex(parse(piece)) for piece in link.line.split("\n + "))
        rows += [Row(words=link.reason), Row(f"{sign} {head}", indent=r"\quad")]
        rows += [Row(f"+ {piece}", indent=r"\qquad") for piece in rest]
        plain.append(f"{typed} {link.line}  [{link.reason}]")
    if box:
        sign = "=" if result.exact else r"\simeq"
        whole = f"{latex(parse(result.left))} {sign} {latex(parse(result.right))}"
        rows[-1] = Row(whole, box=True, number=result.number)
        plain.append(f"{result} {result.number}".strip())
    show(rows, "\n".join(plain))
