"""The rows of a premise or a derivation, set as one display for a notebook."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from ockham_lib.course.derivations.formula import parse
from ockham_lib.course.derivations.typesetting import latex
from ockham_lib.course.printing import show_maths

_REASON_WIDTH = 72  # Characters; a display cannot wrap itself.


@dataclass(frozen=True)
class Row:
    """A line of LaTeX with any remark, or with no `maths` the reason for the next line."""

    maths: str = ""
    words: str = ""
    indent: str = ""
    box: bool = False
    number: str = ""


def show(rows: Sequence[Row], plain: str) -> None:
    """Display the rows. They go along as data too, for a page that must wrap them."""
    lines = [line for row in rows for line in _lines(row)]
    body = r" \\[2pt] ".join(rf"\displaystyle {line}" for line in lines)
    # The rule down the side sets a chain apart from the premises above it.
    source = rf"\begin{{array}}{{|l}} {body} \end{{array}}" if lines[1:] else lines[0]
    fields = (vars(row) | {"words": row.words and _pieces(row.words), "indent": ""} for row in rows)
    show_maths(source, plain, [{key: v for key, v in row.items() if v} for row in fields])


def _lines(row: Row) -> list[str]:
    if not row.maths:
        first, *more = aside(row.words)
        under = (rf"\qquad \phantom{{\downarrow}} \;\; {line}" for line in more)
        return [rf"\qquad {{\color{{gray}}\downarrow}} \;\; {first}", *under]
    shown = row.maths + (r" \qquad " + r"\ ".join(aside(row.words)) if row.words else "")
    if row.box:
        shown = rf"\boxed{{\; {shown} \;}}" + rf" \quad \text{{({row.number})}}" * bool(row.number)
    return [f"{row.indent} {shown}".lstrip()]


def aside(words: str) -> list[str]:
    """Typeset a remark as small grey lines. Backticks enclose a formula."""
    lines, used = [""], 0
    for word in re.findall(r"(?:`[^`]*`|\S)+", words):
        length = len(re.sub(r"`[^`]*`", lambda found: found[0][::3], word)) + 1
        if used + length > _REASON_WIDTH:
            lines, used = [*lines, ""], 0
        lines[-1], used = f"{lines[-1]}{word} ", used + length
    return [rf"{{\color{{gray}}\small {_mixed(line.strip())}}}" for line in lines]


def _mixed(line: str) -> str:
    pieces = enumerate(_pieces(line))
    return "".join(each if place % 2 else rf"\textsf{{{each}}}" for place, each in pieces if each)


def _pieces(words: str) -> list[str]:
    """Split a remark into text and LaTeX, by turns."""
    pieces = words.split("`")
    pieces[1::2] = [latex(parse(piece), inline=True) for piece in pieces[1::2]]
    return pieces
