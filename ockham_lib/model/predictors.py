"""The reader's x, which may be an array, a table, or a dict of columns."""

import copy
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from ockham_lib import inputs
from ockham_lib.inputs import Indices

_LABELS = 2**15  # Integers below this, or below their own number, may be indices.


def tried(function: Callable[[Any], Any], x: Any) -> tuple[Any, Any]:
    """Return a copy of x for the function to have, and what the function makes of it.

    Integers become floats, whose powers do not wrap round, unless the function needs indices.
    """
    try:
        given = copied(x)
        return given, function(given)
    except (IndexError, TypeError):
        given = copied(x, indices=True)
        return given, function(given)


def copied(x: Any, indices: bool = False) -> Any:
    """Return a read-only array, or a copy of a table."""
    if not _is_table(x):
        values = np.array(inputs.numbers(x, "x"), dtype=None if indices else float)
        values.flags.writeable = False
        return values
    table = copy.deepcopy(x)
    for name, column in columns(x).items():
        inputs.require_unmasked(column, f"x[{name!r}]")
        if getattr(column, "ndim", 0) and column.dtype.kind in "iu":
            is_index = indices and np.abs(column).max() < max(_LABELS, column.size)
            table[name] = column.astype(int if is_index else float)
    return table


def arranged(x: Any, like: Any) -> Any:
    """Give a new table the columns of an old one in their order, since a curve may count them."""
    if not (_is_table(x) and _is_table(like)):
        return x
    names = [name for name in columns(like) if name in columns(x)]
    if isinstance(x, Mapping):
        return {name: x[name] for name in names}
    return x[names] if names else x


def count(x: Any) -> int:
    """Return the number of points in x, going by its layout alone."""
    return max((len(np.atleast_1d(part)) for part in columns(x).values()), default=len(x))


def columns(x: Any) -> dict[Any, Any]:
    """Return the parts of a table, a dict or a tuple by name or place; or else x alone."""
    if _is_table(x):
        return dict(x.items()) if hasattr(x, "items") else {}
    in_parts = isinstance(x, list | tuple) and all(hasattr(each, "shape") for each in x)
    return dict(enumerate(x)) if in_parts else {None: x}


def chosen(x: Any, rows: Indices, n: int) -> Any:
    """Return some of the n points of x, or None if x is not laid out by point."""
    if isinstance(x, Mapping):
        parts = {name: chosen(each, rows, n) for name, each in x.items()}
        found = {name: each for name, each in parts.items() if each is not None}
        return {**x, **found} if found else None
    if isinstance(x, list) and len(x) == n and not hasattr(x[0], "shape"):
        return [x[row] for row in rows]
    shape = getattr(x, "shape", ())
    return x.take(rows, axis=shape.index(n)) if n in shape else None


def _is_table(x: Any) -> bool:
    return hasattr(x, "columns") or isinstance(x, Mapping)
