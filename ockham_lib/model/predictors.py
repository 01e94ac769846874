"""The reader's x, which may be an array, a table, or a dict of columns."""

import copy
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ockham_lib import inputs
from ockham_lib.inputs import Indices
from ockham_lib.model.column import comparable, fillings, gaps, is_time, kind, mismatch, recoded

_LABELS = 2**15  # Integers below this, or below their own number, may be indices.
INDEX = sentinel("INDEX")  # Stands for a DataFrame's index among the names of its columns.


@dataclass(frozen=True, eq=False)
class Quantity:
    """The key of a part of x, its name for a reader, and a value at each point."""

    key: Any
    label: str
    values: Any


class AsArrays:
    """A DataFrame whose columns come as plain arrays, which broadcast where pandas's do not."""

    def __init__(self, table: Any) -> None:
        self._table = table

    def __getitem__(self, name: Any) -> Any:
        return np.asarray(self._table[name])

    def __getattr__(self, name: str) -> Any:
        return np.asarray(getattr(self._table, name))

    def __len__(self) -> int:
        return len(self._table)


def tried(function: Callable[[Any], Any], x: Any) -> tuple[Any, Any]:
    """Return a copy of x for the function to have, and what the function makes of it.

    Integers become floats, whose powers do not wrap round, unless the function needs indices.
    """
    try:
        given = copied(x)
        made = function(given)
    except IndexError, TypeError:
        given = copied(x, indices=True)
        made = function(given)
    if is_table(given):
        _require_harmless_gaps(function, given, comparable(made))
    return given, made


def _require_harmless_gaps(function: Callable[[Any], Any], x: Any, made: Any) -> None:
    """Refuse gaps in a column if what they might hold matters. A comparison takes them as False."""
    for name, column in columns(x).items():
        for filled in fillings(column):
            table = dict(x) if isinstance(x, Mapping) else x.copy()
            table[name] = filled
            if not np.array_equal(comparable(function(table)), made, made.dtype.kind == "f"):
                raise ValueError(
                    f"x[{name!r}] has missing values, first at position {gaps(column).argmax()}; "
                    f"{inputs.DROP_OR_FILL}."
                )


def copied(x: Any, indices: bool = False) -> Any:
    """Return a read-only array, or a copy of a table."""
    if not is_table(x):
        values = np.array(inputs.numbers(x, "x"), dtype=None if indices else float)
        values.flags.writeable = False
        return values
    table = copy.deepcopy(x if hasattr(x, "__setitem__") else dict(x))
    for name, column in columns(x).items():
        inputs.require_unmasked(column, f"x[{name!r}]")
        if isinstance(column, list | tuple | range) and len(column) and not np.ndim(column[0]):
            table[name] = column = np.array(column)  # To a list, == and * mean something else.
        if getattr(column, "ndim", 0) and kind(column) in ("i", "u"):
            is_index = indices and not gaps(column).any()
            is_index = is_index and np.abs(column).max() < max(_LABELS, column.size)
            table[name] = column.astype(int if is_index else float)
    return table


def arranged(x: Any, like: Any) -> Any:
    """Give a new table the order and the codes of an old one's columns, which a curve may use."""
    if not (is_table(x) and columns(like) and is_table(like)):
        return x
    if isinstance(x, Mapping) and hasattr(like, "iloc"):
        x = type(like)({k: each if np.ndim(each) else [each] * count(x) for k, each in x.items()})
    new = columns(x)
    if isinstance(x, Mapping) or isinstance(like, Mapping):
        table = {name: new[name] for name in columns(like) if name in new}
    else:
        table = x.reindex(columns=list(columns(like))) if x.columns.is_unique else x.copy()
    index = next((each.index for each in new.values() if hasattr(each, "iloc")), None)
    for name, old in columns(like).items():
        if name in new and not mismatch(new[name], old):
            table[name] = recoded(new[name], old, index)
    return table


def count(x: Any) -> int:
    """Return the number of points in x, going by its layout alone."""
    return max((len(np.atleast_1d(part)) for part in columns(x).values()), default=len(x))


def columns(x: Any) -> dict[Any, Any]:
    """Return the parts of a table, a dict or a tuple by name or place; or else x alone."""
    if is_table(x):
        return dict(x.items()) if hasattr(x, "items") else {}
    in_parts = isinstance(x, list | tuple) and all(getattr(each, "ndim", 0) for each in x)
    return dict(enumerate(x)) if in_parts else {None: x}


def quantities(x: Any, n: int) -> Iterator[Quantity]:
    """Yield everything in x that has a value for each of n points, a DataFrame's index last."""
    parts = [(name, str(name), part) for name, part in columns(x).items()]
    if hasattr(x, "iloc"):
        parts.append((INDEX, str(x.index.name or "index"), x.index))
    for key, name, part in parts:
        values, label = comparable(part), name
        if is_time(part):
            values = np.asarray((part - part.min()) / np.timedelta64(1, "D"))
            label += ", in days from the first"
        if n in values.shape[:1] + values.shape[-1:]:
            rows = values.reshape(n, -1).T if len(values) == n else values.reshape(-1, n)
            yield from (Quantity(key, label, row) for row in rows)


def chosen(x: Any, rows: Indices, n: int) -> Any:
    """Return some of the n points of x, or None if x is not laid out by point."""
    if isinstance(x, Mapping):
        parts = {name: chosen(each, rows, n) for name, each in x.items()}
        found = {name: each for name, each in parts.items() if each is not None}
        return {**x, **found} if found else None
    if isinstance(x, list | tuple | range) and len(x) == n and not getattr(x[0], "ndim", 0):
        return [x[row] for row in rows]
    shape = getattr(x, "shape", ())
    return x.take(rows, axis=shape.index(n)) if n in shape else None


def slipped(x: Any, key: Any, n: int) -> Any:
    """Return a table in which one column, or the index, has slipped by a row."""
    rows = np.roll(np.arange(n), 1)
    if key is INDEX:
        return x.set_axis(x.index[rows])
    table, column = dict(x) if isinstance(x, Mapping) else x.copy(), chosen(x[key], rows, n)
    if column is not None:
        table[key] = column.set_axis(x[key].index) if hasattr(column, "iloc") else column
    return table


def is_table(x: Any) -> bool:
    return hasattr(x, "columns") or isinstance(x, Mapping)
