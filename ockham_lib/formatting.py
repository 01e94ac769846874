"""Numbers and tables as text and as HTML."""

import html
import math
from collections.abc import Sequence

# Marks a figure that rests on random draws, whose last digit can change with the seed.
ABOUT = "≈"


def from_log(log_value: float, digits: int = 3) -> str:
    """Write exp(log_value), however far it lies beyond floating point.

    >>> from_log(math.log(28.04)), from_log(5000 * math.log(10))
    ('28', '1e+5000')
    """
    if not math.isfinite(log_value):
        return str(math.exp(log_value)).removesuffix(".0")
    if abs(log_value) < 700:
        return f"{float(f'{math.exp(log_value):.{digits}g}'):g}"
    exponent, fraction = divmod(log_value / math.log(10), 1)
    if abs(exponent) > 1e11:  # Too few digits remain for a mantissa.
        return f"10^({exponent:.6g})"
    mantissa, carry = f"{10**fraction:.{digits - 1}e}".split("e")
    return f"{float(mantissa):g}e{int(exponent) + int(carry):+d}"


def odds_text(log_odds: float) -> str:
    """Write odds with the smaller side as 1.

    >>> odds_text(math.log(28.04)), odds_text(-math.log(3.81))
    ('28 : 1', '1 : 3.81')
    """
    if math.isnan(log_odds):
        return "undefined"
    larger = from_log(abs(log_odds))
    return f"{larger} : 1" if log_odds >= 0 else f"1 : {larger}"


def fixed(value: float, decimals: int) -> str:
    """Write a logarithm to a fixed number of decimals, unless it is huge."""
    return f"{value:z.{decimals}f}" if abs(value) < 1e10 else f"{value:.6g}"


def to_precision(value: float, sd: float) -> str:
    """Write a value down to the second digit of its standard deviation."""
    if not 0 < sd < math.inf:
        return f"{value:.6g}"
    return f"{round(float(value), 1 - math.floor(math.log10(sd))):z.12g}"


def listed(items: Sequence[str]) -> str:
    """Join items as a sentence would.

    >>> listed(["a"]), listed(["a", "b", "c"])
    ('a', 'a, b and c')
    """
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


# These classes keep MathJax away from dollar signs in a model's name.
_NO_MATHS = "mathjax_ignore tex2jax_ignore"
type Rows = Sequence[Sequence[str]]


class Tabular:
    """Something that displays as tables and sentences, in a terminal and in Jupyter alike."""

    def _tables(self) -> Sequence[Rows]:
        """Return the tables; each has a header row, and a label in each row's first cell."""
        return []

    def _notes(self) -> Sequence[str]:
        """Return the sentences that follow the tables."""
        return []

    def __repr__(self) -> str:
        return "\n\n".join([*map(_text_table, self._tables()), *self._notes()])

    def _repr_html_(self) -> str:
        notes = (f'<p class="{_NO_MATHS}">{html.escape(note)}</p>' for note in self._notes())
        return "".join([*map(_html_table, self._tables()), *notes])


def _text_table(rows: Rows) -> str:
    first, *others = (max(map(len, column)) for column in zip(*rows, strict=True))
    return "\n".join(
        "  ".join([label.ljust(first), *map(str.rjust, cells, others, strict=True)]).rstrip()
        for label, *cells in rows
    )


def _html_table(rows: Rows) -> str:
    def line(cells: Sequence[str], tag: str) -> str:
        label, *values = map(html.escape, cells)
        rest = "".join(f"<{tag}>{value}</{tag}>" for value in values)
        return f'<tr><{tag} style="text-align:left">{label}</{tag}>{rest}</tr>'

    body = "".join(line(row, "td") for row in rows[1:])
    return (
        f'<table class="dataframe {_NO_MATHS}">'
        f"<thead>{line(rows[0], 'th')}</thead><tbody>{body}</tbody></table>"
    )
