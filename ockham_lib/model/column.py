"""What one column of the reader's table holds, and whether a new column holds the same."""

import re
from collections.abc import Hashable
from datetime import date
from functools import partial
from numbers import Real
from typing import Any

import numpy as np
lazy import pandas as pd

from ockham_lib.inputs import DROP_OR_FILL

_SAMPLED, _EXAMPLES = 2000, 8
_TEXT = ("O", "U", "T")  # numpy's letters for the types that can hold it.
_UNSEEN = 1e-6  # As a share of the time that the data span.
_GAPS = ("nan", "<NA>", "NaT")


def kind(column: Any) -> str:
    """Return numpy's letter for a column's type, if it has one."""
    return getattr(getattr(column, "dtype", None), "kind", "")


def is_time(column: Any) -> bool:
    return kind(column) in ("M", "m")


def comparable(part: Any) -> Any:
    """Return an array that == works on, as it does not on pandas's NA."""
    ragged = isinstance(part, list | tuple) and len({*map(np.shape, part)}) > 1
    values = np.asarray(part, dtype=object if ragged else None)
    return np.vectorize(str, otypes=[object])(values) if kind(values) in ("O", "T") else values


def gaps(column: Any) -> Any:
    """Tell which values are missing."""
    if hasattr(column, "isna"):
        return np.asarray(column.isna())
    if kind(column) in _TEXT:
        # In an array of text, numpy writes a NaN as a word.
        return np.vectorize(lambda each: each is None or str(each) in _GAPS, [bool])(column)
    return np.isnan(column) if kind(column) in ("f", "M", "m") else np.array(False)


def fillings(column: Any) -> list[Any]:
    """Return the column with its gaps filled by each of a few of its own values, if it has gaps."""
    missing = gaps(column)
    if missing.ndim != 1 or not missing.any():
        return []
    known = np.flatnonzero(~missing)[:: 1 + np.sum(~missing) // _SAMPLED]
    values = zip(np.asarray(column.take(known), dtype=object), known, strict=True)
    # The least and the greatest are among the examples, since a comparison may need either.
    rows = {(0, each) if isinstance(each, Real) else (1, str(each)): row for each, row in values}
    ordered = [rows[each] for each in sorted(rows)]
    examples = ordered[:: 1 + len(ordered) // _EXAMPLES] + ordered[-1:]
    filled = [column.take(np.where(missing, row, np.arange(len(missing)))) for row in examples]
    return [each.set_axis(column.index) for each in filled] if hasattr(column, "iloc") else filled


def mismatch(new: Any, old: Any) -> str:
    """Say why a curve fitted to the old column would misread the new one, if it would."""
    values, levels = _distinct(new), _levels(old)
    if levels and (strangers := values - levels):
        known = sorted(levels, key=str)
        return f"has a new level, {strangers.pop()!r}; the fit knows only {known!r:.200}"
    if None in values and not (levels or gaps(old).any()):
        return f"has missing values; {DROP_OR_FILL}"
    if is_time(old) and not (is_time(new) or all(map(_is_clear_time, values))):
        return "was dates or times in the fit; convert it, as with pd.to_datetime"
    if is_time(old) and not _survives(new, old):
        return f"has another time zone or a finer unit than the fit's {old.dtype}; make them alike"
    if kind(old) in ("i", "u", "f") and any(isinstance(each, str | date) for each in values):
        return "is text or dates, but in the fit it was numbers; convert it"
    return ""


def recoded(new: Any, old: Any, index: Any = None) -> Any:
    """Give a new column the old one's categories, truths or unit of time, and its container.

    `index` is that of the columns beside it, by which pandas will pair their rows.
    """
    if not (kind(old) == "b" or is_time(old) or _is_category(old)):
        return np.asarray(new) if isinstance(old, np.ndarray) and hasattr(new, "iloc") else new
    if isinstance(old, np.ndarray | np.generic):
        return np.asarray(new).astype(old.dtype)
    if not np.ndim(new):
        return new
    column = pd.Series(new, None if hasattr(new, "iloc") else index, object).astype(old.dtype)
    if isinstance(old, pd.Index):
        return pd.Index(column)
    return column if hasattr(old, "iloc") else column.array


def _survives(new: Any, old: Any) -> bool:
    """Tell whether new times can be written as the old ones were."""
    read: Any = partial(pd.to_datetime, format="ISO8601") if kind(old) == "M" else pd.to_timedelta
    try:
        given, kept, fitted = (read(np.ravel(each)) for each in (new, recoded(new, old), old))
        return not (abs(kept - given) > _UNSEEN * (fitted.max() - fitted.min())).any()
    except TypeError, ValueError:
        return False


def _is_category(column: Any) -> bool:
    return hasattr(getattr(column, "dtype", None), "categories")


def _is_clear_time(value: Any) -> bool:
    """A number would be taken for nanoseconds, and 01/02/2024 could be either of two days."""
    return not isinstance(value, str | Real) or bool(re.match(r"\d{4}-\d\d-\d\d", str(value)))


def _levels(column: Any) -> set[Any]:
    """Return the values that a column of categories, of truths or of repeated text can have."""
    if _is_category(column):
        return _distinct(column.dtype.categories)
    if kind(column) == "b":
        return {False, True}
    values = _distinct(column) if kind(column) in _TEXT else set()
    # Text that seldom repeats, as dates do, is not a set of levels.
    is_text = any(isinstance(each, str) for each in values)
    return values if is_text and 2 * len(values) <= np.size(column) else set()


def _distinct(column: Any) -> set[Any]:
    """Return a column's values, with None for any kind of gap."""
    values = np.array(column, dtype=object)
    values[gaps(values)] = None
    return {each for each in values.flat if isinstance(each, Hashable)}
