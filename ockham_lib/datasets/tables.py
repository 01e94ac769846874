"""Read a reader's table. pandas splits it into cells of text, and nothing else is guessed."""

import csv
import re
import warnings
from contextlib import nullcontext
from io import StringIO
from numbers import Integral
from pathlib import Path
from typing import Any

import numpy as np
lazy import pandas as pd

from ockham_lib.datasets.columns import Spelling, describe_row
from ockham_lib.datasets.measurements import Measurements, omission

MAX_BYTES = 50_000_000
_ROWS_AT_ONCE = 5000
_DEFAULTS = {"sep": None, "engine": "python", "skipinitialspace": True}
# With these, pandas could drop, shift or convert a field before it has been checked.
_REFUSED = {"usecols", "index_col", "dtype", "converters", "parse_dates", "on_bad_lines", "engine"}
_CURES = (
    "If a title or other lines stand above the header, pass skiprows= with their number; if below "
    "the table, skipfooter=. Or give the separator, as in sep=';' or sep=r'\\s+', and decimal=',' "
    "for decimal commas."
)
_COMMENT_CURE = (
    "That line starts with '#', so pass comment='#'. If that leaves no header, add header=None and "
    "choose columns by number. If spaces separate them, add sep=r'\\s+'."
)


def read(
    path: Any, *, x: str | int, y: str | int, sigma: str | int | None = None, **options: Any
) -> Measurements:
    """Read columns of a text table of up to 50 MB, or say which row and column prevent it.

    A row with a blank or "NA" in a chosen column is left out, with a warning that names it.
    Dates in `x` become days since the earliest, as `x_label` then says.

    Parameters
    ----------
    path
        A file, or an open one such as a StringIO.
    x, y, sigma
        Columns by name, in any letter case, or by number from 0. `sigma` holds the errors of `y`.
    **options
        As for ``pandas.read_csv``. The usual ones are `sep`, `decimal`, `thousands`, `skiprows`,
        `skipfooter`, `comment`, ``header=None``, `names`, `na_values`, `dayfirst`, `date_format`
        and `encoding`.

    Raises
    ------
    ValueError
        If anything is ambiguous or is not a number. The message names the option that cures it.

    Examples
    --------
    >>> from io import StringIO
    >>> file = StringIO("Time; Speed\\n0; 1,5\\n2; 4,25")
    >>> read(file, x="time", y="speed", decimal=",")
    Time     0     2
    Speed  1.5  4.25
    """
    if refused := sorted(options.keys() & _REFUSED):
        raise TypeError(f"read has no option {refused[0]!r}; choose columns with x, y and sigma.")
    spelling = Spelling(**{key: options.pop(key) for key in vars(Spelling()) if key in options})
    names = options.pop("names", None)
    names = None if names is None else [*map(str, names)]
    header = options.pop("header", "infer")
    header = (0 if names is None else None) if header == "infer" else header
    count = options.pop("nrows", None)
    cells = _cells(
        path, options, 0 if header is None else header, count and count + (header is not None)
    )
    found = None if header is None else cells.iloc[0].tolist()
    cells, wanted = cells.iloc[int(header is not None) :], {"x": x, "y": y, "sigma": sigma}
    cells.index = np.arange(1, len(cells) + 1)
    if names is not None and len(names) != cells.shape[1]:
        raise ValueError(f"names has {len(names)} entries, but the table has {cells.shape[1]}.")
    labels = list(names or found or (f"column {j}" for j in range(cells.shape[1])))
    places = {key: _place(labels, key, each) for key, each in wanted.items() if each is not None}
    by_number = not (names or isinstance(y, str))
    if found and by_number and any(spelling.is_value(found[j]) for j in places.values()):
        raise ValueError(
            f"The first row, {found}, looks like data and not a header. Pass header=None, or "
            "if it is a header, choose the columns by name."
        )
    for key, j in places.items():
        if "\ufffd" in labels[j] and isinstance(wanted[key], str):
            labels[j] = str(wanted[key])
    credit = Path(str(getattr(path, "name", "") if hasattr(path, "read") else path)).name
    return _measurements(cells, labels, places, spelling, credit)


def _cells(path: Any, options: dict[str, Any], header: int, count: int | None) -> pd.DataFrame:
    """Return every field as text, from the header on. Each row must have them all."""
    text = _text(path, options.pop("encoding", "utf-8-sig"))
    # pandas looks for the separator in the first line, which must not be empty.
    text = text if "skiprows" in options else text.lstrip("\r\n")
    long: list[list[str]] = []
    fixed: dict[str, Any] = {"header": None, "dtype": object, "na_filter": False}
    fixed["on_bad_lines"] = long.append
    defaults = {k: v for k, v in _DEFAULTS.items() if k != "sep" or "delimiter" not in options}
    if count is not None:  # pandas counts blank lines as rows.
        fixed["nrows"] = header + count + len(re.findall(r"(?m)^[ \t\r]*\n", text))
    # In pieces, pandas is half as quick again. It can find a footer only in the whole.
    fixed["chunksize"] = None if "skipfooter" in options else _ROWS_AT_ONCE
    try:
        found = pd.read_csv(StringIO(text, newline=None), **defaults | options | fixed)
        cells = pd.concat(found) if fixed["chunksize"] else found
    except (csv.Error, pd.errors.ParserError, pd.errors.EmptyDataError) as error:
        raise ValueError(f"path cannot be read as a table ({error}). {_CURES}") from None
    fields, present = cells.to_numpy(copy=True), cells.notna().to_numpy()
    fields[present] = [cell.strip() for cell in fields[present]]
    cells = pd.DataFrame(fields, dtype=object)[(present & (fields != "")).any(axis=1)]
    cells = cells.loc[header:].iloc[:count]
    first = " ".join(cells.iloc[:1].fillna("").to_numpy().ravel())
    if re.search(r"[\x00-\x08]", first):
        raise ValueError(
            "path is not plain text. Save a spreadsheet as CSV; for 'Unicode text', pass "
            "encoding='utf-16'."
        )
    cures = _COMMENT_CURE if first.startswith("#") else _CURES
    if long := [row for row in long if "".join(row).strip()]:
        raise ValueError(
            f"Rows have more fields than the header: {long[0]!r:.200} has {len(long[0])}, but the "
            f"first line, {first!r:.100}, has {cells.shape[1]}. "
            + (
                cures
                if long[0][-1].strip()
                else "Each ends with a separator; add one to the header."
            )
        )
    if (short := cells.isna().any(axis=1).to_numpy()).any():
        row = cells.iloc[short.argmax()].dropna().tolist()
        raise ValueError(
            f"Rows have fewer fields than the header: {row!r:.200} has {len(row)}, but the first "
            f"line, {first!r:.100}, has {cells.shape[1]}. Leave a missing value blank, between "
            f"separators. {cures}"
        )
    # A first line such as 0,5;1,5 gets split at its commas.
    if cells.empty or re.search(r"\d[;\t]\s*[-+]?\d", first):
        raise ValueError(f"path has no table that starts at {first!r:.100}. {cures}")
    return cells


def _text(path: Any, encoding: str) -> str:
    with nullcontext(path) if hasattr(path, "read") else Path(path).expanduser().open("rb") as file:
        content = file.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise ValueError(
            f"path is too large: the limit is {MAX_BYTES // 10**6} MB. Read it with pandas, and "
            "pass its columns to the methods directly."
        )
    return content if isinstance(content, str) else content.decode(encoding, errors="replace")


def _place(labels: list[str], argument: str, wanted: str | int) -> int:
    """Find a column. A letter beyond ASCII may have come from another encoding, so any will do."""
    if isinstance(wanted, Integral):
        if 0 <= int(wanted) < len(labels):
            return int(wanted)
        raise ValueError(f"{argument} is {wanted}, but the columns, from 0, are {labels}. {_CURES}")
    if not isinstance(wanted, str):
        raise TypeError(f"{argument} is {wanted!r:.60}; give a column's name, or its number.")
    squeezed = "".join(wanted.split())
    patterns = (
        re.escape("".join(each.split())).replace("\ufffd", r"[^\x00-\x7f]") for each in labels
    )
    matches = [j for j, each in enumerate(labels) if each == wanted] or [
        j for j, pattern in enumerate(patterns) if re.fullmatch(pattern, squeezed, re.IGNORECASE)
    ]
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise ValueError(f"{argument} is {wanted!r}, as columns {matches} all are; give a number.")
    raise ValueError(
        f"{argument} is {wanted!r}, but the columns are {labels!r:.300}. {_CURES} If there is no "
        "header, pass header=None and choose columns by number."
    )


def _measurements(
    cells: pd.DataFrame, labels: list[str], places: dict[str, int], spelling: Spelling, credit: str
) -> Measurements:
    missing = np.any([spelling.missing(cells.iloc[:, j]) for j in places.values()], axis=0)
    left_out = tuple(describe_row(row) for _, row in cells[missing].iloc[:1000].iterrows())
    left_out += tuple(f"row {row}" for row in cells.index[missing][1000:])
    cells = cells[~missing]
    if cells.empty:
        raise ValueError(f"No row has a value in each of {[labels[j] for j in places.values()]}.")
    x, x_label = spelling.numbers_or_days(cells, places["x"], labels[places["x"]])
    y, sigma = spelling.numbers(cells, places["y"], labels[places["y"]]), None
    if "sigma" in places:
        sigma = spelling.numbers(cells, places["sigma"], labels[places["sigma"]])
        if sigma.min() <= 0:
            raise ValueError(
                f"Column {labels[places['sigma']]!r} has {sigma.min():g} in "
                f"{describe_row(cells.iloc[sigma.argmin()])}, but an error must be positive. If it "
                f"marks a missing value, pass na_values=[{sigma.min():g}]."
            )
    if left_out:
        warnings.warn(omission(left_out), stacklevel=3)
    return Measurements(x, y, x_label, labels[places["y"]], credit, None, sigma, left_out)
