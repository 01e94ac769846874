"""Sentences, formulas and small tables, as the notebooks show them."""

import html
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from IPython.display import display

from ockham_lib.formatting import ABOUT, Rows, Tabular


@dataclass(frozen=True)
class _Output:
    kind: str
    content: str
    plain: str

    def __repr__(self) -> str:
        return self.plain

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        return {self.kind: self.content, "text/plain": self.plain}


def show_maths(source: str, plain: str, rows: list[dict[str, Any]]) -> None:
    display(_Output("text/latex", rf"$\displaystyle {source}$", plain), metadata={"rows": rows})


def say(text: str) -> None:
    """Show a paragraph of Markdown, so that the numbers in it can follow the settings."""
    paragraph = " ".join(text.split())
    pieces = paragraph.replace(" : ", "\N{NO-BREAK SPACE}:\N{NO-BREAK SPACE}").split("$")
    marked_up = "$".join(_powers_of_ten(each, place % 2 == 1) for place, each in enumerate(pieces))
    display(_Output("text/markdown", marked_up, paragraph))


def _powers_of_ten(text: str, in_maths: bool) -> str:
    def typeset(number: re.Match[str]) -> str:
        maths = rf"{number[1]} \times 10^{{{int(number[2])}}}"
        return maths if in_maths else f"${maths}$"

    return re.sub(r"(\d[\d.]*)e([-+]\d+)", typeset, text)


def whisper(text: str) -> None:
    """Show a line that a reader can skip."""
    line = f'<small style="color:#777">{html.escape(text, quote=False)}</small>'
    display(_Output("text/html", line, text))


def about(value: float, spec: str = ".3g") -> str:
    """Write a figure that rests on random draws, marked as such."""
    return f"{ABOUT}{value:{spec}}"


@dataclass(frozen=True, repr=False)
class _Table(Tabular):
    tables: Sequence[Rows]
    notes: Sequence[str] = ()

    def _tables(self) -> Sequence[Rows]:
        return self.tables

    def _notes(self) -> Sequence[str]:
        return self.notes


def paragraph(text: str) -> Tabular:
    """Set plain text, so that a reader's own names are never taken for Markdown or maths."""
    return _Table([], [" ".join(text.split())])


def _cell(value: float, spec: str) -> str:
    text = f"{value:z{spec}}"
    return f"{float(text):g}" if "e+" in text else text


def table(header: Sequence[str], rows: Iterable[Sequence[Any]], spec: str = ".4g") -> Tabular:
    """Tabulate rows of text and numbers."""
    body = [[c if isinstance(c, str) else _cell(float(c), spec) for c in row] for row in rows]
    return _Table([[header, *body]])
