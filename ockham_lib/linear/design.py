"""A linear model's curve, as its result remembers it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ockham_lib import inputs
from ockham_lib.inputs import Array
from ockham_lib.model import predictors
from ockham_lib.model.names import default_names, require_same_row_order


@dataclass(frozen=True)
class Design:
    """design @ theta, where the design is `basis(x)`, or with no basis is x's own columns."""

    basis: Callable[[Any], Any] | None
    names: tuple[str, ...]

    @property
    def columns(self) -> list[int]:
        return list(range(len(self.names)))

    def label(self, part: Any) -> str:
        named = self.basis is None and part is not None and not self.names[0].startswith("theta[")
        return self.names[part] if named else ""

    def prepared(self, x: Any, typical: Array) -> tuple[Any, int]:
        x = np.atleast_1d(x) if np.isscalar(x) else x
        if self.basis is not None:
            x, design = made_by(self.basis, x)
            self._checked(design, "The design for this x", "Give x as it was given to the fit.")
            return x, len(design)
        if hasattr(x, "iloc") and x.ndim == 1 and set(self.names) <= set(map(str, x.index)):
            x = x.to_frame().T  # One row of the design.
        if hasattr(x, "columns") and set(self.names) <= set(map(str, x.columns)):
            x = x.rename(columns=str)[list(self.names)]
        cure = "Give rows of the design, or give linear_evidence its design as a function of x."
        return self._checked(x, "x", cure), len(x)

    def _checked(self, design: Any, label: str, cure: str) -> list[Array]:
        panels, names = design_panels(design, len(design))
        if len(names) != len(self.names) or (hasattr(design, "columns") and self._misnamed(names)):
            raise ValueError(
                f"{label} has the columns {list(names)}, but the design had {list(self.names)}. "
                + cure
            )
        return panels

    def _misnamed(self, names: tuple[str, ...]) -> bool:
        return names != self.names and not self.names[0].startswith("theta[")

    def _panels(self, x: Any, n: int) -> list[Array]:
        return x if self.basis is None else design_panels(self.basis(x), n)[0]

    def __call__(self, x: Any, n: int, theta: Array) -> Array:
        panels = self._panels(x, n)
        pieces = np.split(theta, np.cumsum([panel.shape[1] for panel in panels]), axis=1)
        first, *others = (piece @ panel.T for piece, panel in zip(pieces, panels, strict=False))
        return sum(others, first)

    def slopes(self, x: Any, means: Array, theta: Array, steps: Array) -> list[Array]:
        panels = self._panels(x, means.shape[1])
        return [np.broadcast_to(column, means.shape) for panel in panels for column in panel.T]


def made_by(basis: Callable[[Any], Any], x: Any) -> tuple[Any, Any]:
    """Return x as the function has it, and the design, whose rows must be in the order of x."""
    x, design = predictors.tried(basis, x)
    require_same_row_order(inputs.row_labels(x), "x", design=design)
    return x, design


def design_panels(design: Any, n: int) -> tuple[list[NDArray[Any]], tuple[str, ...]]:
    """Return side-by-side 2-d pieces of the design, and a name for each column.

    A DataFrame stays in its columns, because joining them would copy it whole.
    """
    if hasattr(design, "columns"):
        names = tuple(str(label) for label in design.columns)
        panels = [
            inputs.numbers(c, f"design column {label!r}")[:, None] for label, c in design.items()
        ]
        panels = panels or [np.empty((len(design), 0))]
    elif getattr(design, "shape", ())[1:] == (0,):
        panels, names = [design], ()
    else:
        array = inputs.numbers(design, "design")
        if array.ndim not in (1, 2):
            raise ValueError(f"design has shape {array.shape}; give shape (n,) or (n, m).")
        panels = [array.reshape(len(array), -1)]
        label = getattr(design, "name", None)
        names = default_names(panels[0].shape[1]) if label is None else (str(label),)
    if len(panels[0]) != n:
        raise ValueError(
            f"design has {len(panels[0])} rows but y has {n} values; give one row per point "
            "(np.column_stack turns a list of columns into rows)."
        )
    return panels, names
