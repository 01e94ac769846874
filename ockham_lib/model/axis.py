"""The one quantity along which a fit's points are drawn, and searched for a pattern."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ockham_lib.inputs import Array
from ockham_lib.model import predictors
from ockham_lib.model.fit import Fit


@dataclass(frozen=True)
class Axis:
    """Where each point lies, a table's name for that, and whether the points can be joined up."""

    places: Array
    name: str
    joined: bool

    @classmethod
    def of(cls, fit: Fit, theta: Array) -> "Axis":
        """Take the first numbers or dates in x that vary and that the curve reads; or the row."""
        columns, is_table = [*_varying(fit)], hasattr(fit.x, "items")
        read = [each for each in columns if not is_table or _is_read(fit, each[0], theta[:1])]
        ordered = (each for each in read + columns if each[1].dtype.kind in "biuf")
        name, places = next(ordered, ("", np.arange(len(fit.y))))
        order = np.argsort(places, kind="stable")
        tied = np.diff(places[order]) == 0
        # A design's other columns may be powers of the first. A table's are other quantities.
        joined = not (is_table and len(read) > 1) and not any(
            (row[order][1:] != row[order][:-1])[tied].any() for _, row in read
        )
        days = ", in days from the first" * (is_table and name != "" and _is_time(fit.x[name]))
        return cls(places.astype(float, copy=False), f"{name}{days}" * is_table, joined)


def _varying(fit: Fit) -> Iterator[tuple[Any, Any]]:
    """Yield each quantity in x that varies from point to point, unless it is y itself."""
    n = len(fit.y)
    for name, piece in predictors.columns(fit.x).items():
        values = np.asarray(piece)
        if _is_time(piece):
            values = np.asarray((piece - piece.min()) / np.timedelta64(1, "D"))
        elif values.dtype.kind == "O":
            values = values.astype(str)
        if n in values.shape[:1] + values.shape[-1:]:
            for row in values.reshape(n, -1).T if len(values) == n else values.reshape(-1, n):
                if (row != row[0]).any() and not np.array_equal(row, fit.y):
                    yield name, row


def _is_time(column: Any) -> bool:
    return getattr(getattr(column, "dtype", None), "kind", "") in ("M", "m")


def _is_read(fit: Fit, name: Any, theta: Array) -> bool:
    """Tell whether the curve changes when one column of a table slips by a row."""
    table, n = dict(fit.x) if isinstance(fit.x, dict) else fit.x.copy(), len(fit.y)
    slipped = predictors.chosen(table[name], np.roll(np.arange(n), 1), n)
    table[name] = slipped.set_axis(fit.x[name].index) if hasattr(slipped, "iloc") else slipped
    with np.errstate(all="ignore"), suppress(LookupError, ValueError):
        return not np.array_equal(replace(fit, x=table).means(theta), fit.means(theta))
    return True
