"""Turn a column of text into numbers, or say which cell prevents it."""

import re
import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
lazy import pandas as pd
lazy from pandas.tseries.api import guess_datetime_format

from ockham_lib.inputs import Array

_MISSING = ["", "na", "n/a", "#n/a", "nan", "null", "none"]
_NUMBER = r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"


@dataclass(frozen=True)
class Spelling:
    """How a table writes its values. The fields are pandas's options of the same names."""

    decimal: str = "."
    thousands: str | None = None
    na_values: Any = ()
    dayfirst: bool | None = None
    date_format: str | None = None

    def __post_init__(self) -> None:
        if self.thousands == self.decimal:
            raise ValueError(
                f"thousands and decimal are both {self.decimal!r}; give the other as well, as in "
                "thousands='.', decimal=','."
            )

    def is_value(self, cell: str) -> bool:
        """Tell whether a cell has only what numbers and dates have."""
        return bool(re.fullmatch(r"[-+−.,]*\d([-+.,:/\d eETZ]|[dD][-+\d])*", cell))

    def missing(self, column: pd.Series) -> Any:
        if hasattr(self.na_values, "keys"):
            raise TypeError("na_values must be a list, which holds for every column.")
        codes = [str(each).lower() for each in np.ravel(np.array(self.na_values, dtype=object))]
        words = {*_MISSING, *codes}
        found = np.array([cell.lower() in words for cell in column.to_numpy()], dtype=bool)
        if numeric := [float(each) for each in codes if re.fullmatch(_NUMBER, each)]:
            return found | np.isin(self._parsed(column), numeric)
        return found

    def numbers(self, cells: pd.DataFrame, place: int, label: str) -> Array:
        values = self._parsed(cells.iloc[:, place])
        if (wrong := ~np.isfinite(values)).any():
            raise self._refusal(cells, int(wrong.argmax()), place, label, "a number")
        return values

    def numbers_or_days(self, cells: pd.DataFrame, place: int, label: str) -> tuple[Array, str]:
        column = cells.iloc[:, place]
        formats = self._date_formats(column.iloc[0])
        if not formats:
            return self.numbers(cells, place, label), label
        readings = [
            pd.to_datetime(column, format=each, errors="coerce", utc=True) for each in formats
        ]
        first, *others = sorted(readings, key=lambda dates: dates.isna().sum())
        if first.isna().any():
            raise self._refusal(
                cells, int(first.isna().argmax()), place, label, "a date like the first"
            )
        if any(other.notna().all() and not other.equals(first) for other in others):
            raise ValueError(
                f"Column {label!r} has dates such as {column.iloc[0]!r}, whose day and month could "
                "be either way round. Pass dayfirst=True or dayfirst=False."
            )
        start = first.min()
        since = f"{start:%Y-%m-%d %H:%M:%S}".removesuffix(" 00:00:00")
        days = ((first - start) / pd.Timedelta(days=1)).to_numpy(float)
        return days, f"{label} (days since {since})"

    def _date_formats(self, cell: str) -> list[str]:
        if self.date_format or re.fullmatch(r"\d{4}-\d\d-\d\d.*", cell):
            return [self.date_format or "ISO8601"]
        if not re.search(r"\d[-/ ].*\d|\d\.\d+\.\d{4}|[a-zA-Z]{3}.*\d", cell):
            return []
        with warnings.catch_warnings(action="ignore"):  # It warns when only one order fits.
            orders = (False, True) if self.dayfirst is None else (self.dayfirst,)
            guesses = {guess_datetime_format(cell, dayfirst=each) or "" for each in orders}
        year_first = {each for each in guesses if each.startswith("%Y")}
        guesses = guesses - year_first | {re.sub("%d(.)%m", r"%m\1%d", each) for each in year_first}
        if self.dayfirst is not None and not year_first:  # pandas takes it only as a hint.
            order = r"%d\2%m" if self.dayfirst else r"%m\2%d"
            guesses = {re.sub("(%[dm])(.)%[dm]", order, each) for each in guesses}
        return sorted(each for each in guesses if "%Y" in each)

    def _parsed(self, column: pd.Series) -> Array:
        """Return the numbers, with NaN for any cell that is not one."""
        # Python's own string methods are several times as quick as those of pandas.
        cells = [cell.replace("−", "-") for cell in column.to_numpy()]
        if mark := self.thousands:
            grouped = re.compile(rf"[-+]?[1-9]\d{{0,2}}(?:{re.escape(mark)}\d{{3}})+(?!\d)")
            cells = [cell.replace(mark, "") if grouped.match(cell) else cell for cell in cells]
        if self.decimal != ".":  # A point may then mark thousands, so it must not pass.
            cells = [cell.replace(".", "?").replace(self.decimal, ".") for cell in cells]
        return np.fromiter(map(_number, cells), float, len(cells))

    def _refusal(
        self, cells: pd.DataFrame, row: int, place: int, label: str, kind: str
    ) -> ValueError:
        cell = cells.iloc[row, place]
        if re.fullmatch(r"[-+]?[\d.,' \u00a0\u202f]*\d[eE\d+-]*", cell):
            cure = "Say how numbers are written, as in decimal=',' and thousands='.'."
        elif row == 0 and not re.search(r"\d", "".join(cells.iloc[0])):
            cure = "If that row holds units, pass skiprows=[1]."
        elif row == len(cells) - 1 and not re.search(r"\d", cell):
            cure = "If that row holds totals or a note, pass skipfooter=1."
        else:
            cure = "Remove any unit or mark; or for a date in x, give a date_format, as '%d/%m/%y'."
        return ValueError(
            f"Column {label!r} has {cell!r:.60} in {describe_row(cells.iloc[row])}, which is not "
            f"{kind}. {cure} To leave out such rows, pass na_values=[{cell!r:.60}]."
        )


def _number(cell: str) -> float:
    try:
        return np.nan if "_" in cell else float(cell)  # To Python, the label 1_2 is twelve.
    except ValueError:
        return np.nan


def describe_row(row: pd.Series) -> str:
    """Name a row by its number among the data, from 1, and by its contents."""
    return f"row {row.name} ({' | '.join(row):.60})"
