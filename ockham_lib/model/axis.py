"""The one quantity along which a fit's points are drawn, and searched for a pattern."""

from dataclasses import dataclass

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
    def of(cls, fit: Fit, theta: Array, preferred: str = "") -> Axis:
        """Take the first numbers or dates in x that vary and that the curve reads.

        If it reads none, take those with the `preferred` name, or the first, or else the row.
        """
        n, is_table = len(fit.y), predictors.is_table(fit.x)
        varying = [
            each
            for each in predictors.quantities(fit.x, n)
            if (each.values != each.values[0]).any() and not np.array_equal(each.values, fit.y)
        ]
        read = [each for each in varying if not is_table or fit.reads(each.key, theta)]
        unread = [each for each in varying if each.key is not predictors.INDEX]
        candidates = read + sorted(unread, key=lambda each: each.label != preferred)
        rows = predictors.Quantity(None, "", np.arange(n))
        chosen = next((each for each in candidates if each.values.dtype.kind in "biuf"), rows)
        order = np.argsort(chosen.values, kind="stable")
        tied = np.diff(chosen.values[order]) == 0
        # A design's other columns may be powers of the first. A table's are other quantities.
        joined = not any(
            is_table or (each.values[order][1:] != each.values[order][:-1])[tied].any()
            for each in read
            if each is not chosen
        )
        name = chosen.label if is_table else fit.curves.label(chosen.key)
        return cls(chosen.values.astype(float, copy=False), name, joined)
