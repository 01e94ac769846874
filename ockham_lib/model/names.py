"""Matching what the reader lists to what it is for: by name if it has names, else by place."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ockham_lib import inputs
from ockham_lib.model import predictors


def default_names(m: int) -> tuple[str, ...]:
    """Name parameters by their place in the parameter vector."""
    return tuple(f"theta[{j}]" for j in range(m))


def in_order(values: Any, names: Sequence[str], argument: str, owner: str) -> Any:
    """Put a dict, or a Series with labels, in the order of `names`. Anything else is in order."""
    if not hasattr(values, "keys"):
        return values
    labelled: Mapping[str, Any] = {str(label): value for label, value in values.items()}
    if set(labelled) == set(names):
        return [labelled[name] for name in names]
    if list(values.keys()) != list(range(len(values))):
        raise ValueError(
            f"{argument} has labels {list(labelled)}, but {owner} are {list(names)}; "
            "use those names, or give a list."
        )
    return list(labelled.values())


def series_as_dict(prior: Any) -> Any:
    """Return a pandas Series that has names as a dict, and anything else as it is."""
    labelled = hasattr(prior, "iloc") and prior.ndim == 1 and prior.index.dtype.kind not in "iu"
    return dict(prior.items()) if labelled else prior


def require_same_row_order(labels: Any, owner: str = "y", /, **others: Any) -> None:
    """Refuse pandas columns whose index shows that they have slipped against the owner's `labels`.

    An index that agrees nowhere and has rows of its own, as a lagged series has, is matched by
    position.
    """
    for argument, other in others.items():
        for part in [other] if hasattr(other, "iloc") else predictors.columns(other).values():
            index = inputs.row_labels(part)
            if labels is None or index is None or index.equals(labels):
                continue
            if (len(index), index.nlevels) != (len(labels), labels.nlevels):
                continue
            shared, agreeing = index.isin(labels), np.asarray(index) == np.asarray(labels)
            if shared.all() or (agreeing.any() and (shared & ~agreeing).any()):
                raise ValueError(
                    f"{argument} has rows of {owner}'s index in a different order, and rows are "
                    "matched by position. If only the labels differ, pass it as .to_numpy(). "
                    "Otherwise take both from one table, and sort or drop rows in the whole of it."
                )
