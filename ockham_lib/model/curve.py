"""The reader's curve, f(x, ...): its arguments matched to the prior, and called in batches."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from ockham_lib import inputs
from ockham_lib.inputs import Array
from ockham_lib.model import predictors
from ockham_lib.model.arguments import declared
from ockham_lib.model.names import in_order, require_same_row_order
from ockham_lib.model.stated_prior import Parts, PriorLike, flattened, named_parts


@dataclass(frozen=True)
class Curve:
    """A function that is given its parameters by name wherever it accepts their names."""

    f: Callable[..., Any]
    keywords: tuple[str, ...]

    @classmethod
    def taking(cls, f: Callable[..., Any], names: Sequence[str]) -> Curve:
        by_name = all(map(str.isidentifier, names)) and _accepts(f, **dict.fromkeys(names))
        return cls(f, tuple(names) if by_name else ())

    def __call__(self, x: Any, *parameters: Any) -> Any:
        if self.keywords:
            return self.f(x, **dict(zip(self.keywords, parameters, strict=True)))
        return self.f(x, *parameters)


def match_arguments(f: Callable[..., Any], prior: PriorLike) -> tuple[Curve, list[str], Parts]:
    """Match the prior to f's arguments: a dict by name, and a list by place.

    Return the curve, the names of what it takes in order, and the prior in about that order.
    """
    if not callable(f):
        raise TypeError("f must be a function, called as f(x, *parameters).")
    parts, arguments = named_parts(prior), declared(f)[1:]
    given, curve = flattened(parts), Curve(f, ())
    places = arguments[: len(given)]
    if isinstance(prior, Mapping) and Curve.taking(f, given).keywords:
        places = [name for name in arguments if name in given]
        places += [name for name in given if name not in arguments]
        curve = Curve(f, tuple(places))
    elif not _accepts(f, *given):
        raise ValueError(
            f"prior has {len(given)} distributions, which does not suit f{inspect.signature(f)}; "
            "give one for each argument after x, in a list or in a dict by f's names."
        )
    elif not isinstance(prior, Mapping):
        places = places if len(places) == len(given) else list(given)
        parts = dict(zip(zip(places), parts.values(), strict=True))
    elif len(given) == 1 and len(arguments) <= 1:  # With one parameter, no name can mislead.
        places = list(given)
    else:
        places = in_order(
            dict(zip(given, given, strict=True)), places, "prior", "f's names after x"
        )
    return curve, places, dict(sorted(parts.items(), key=lambda item: places.index(item[0][0])))


def _accepts(f: Callable[..., Any], *by_place: Any, **by_name: Any) -> bool:
    """Ask the function itself, and whatever it wraps, since a decorator may take less."""
    try:
        for follow in (False, True):
            inspect.signature(f, follow_wrapped=follow).bind("x", *by_place, **by_name)
    except TypeError:
        return False
    return True


def _unchanged(x: Any) -> Any:
    return x


class Function:
    """The curve's values for many rows of parameters at once, if it allows that."""

    def __init__(self, f: Curve, columns: list[int]) -> None:
        self._f, self.columns = f, columns
        # The ways of handing over x for many rows at once, that have not yet failed.
        self._forms: list[Callable[[Any], Any]] = [_unchanged, predictors.AsArrays]

    def label(self, part: Any) -> str:
        return ""

    def prepared(self, x: Any, typical: Array) -> tuple[Any, int]:
        """Return x as f will get it, which is as integers if they are labels, and its length."""
        given = np.array([x]) if np.isscalar(x) else x

        def trial(places: Any) -> Any:
            with np.errstate(all="ignore"), suppress(OverflowError):
                return self._f(places, *typical[self.columns])

        x, example = predictors.tried(trial, given)
        require_same_row_order(inputs.row_labels(x), "x", f=example)
        return x, np.size(example) if np.ndim(example) else predictors.count(given)

    def __call__(self, x: Any, n: int, theta: Array) -> Array:
        rows = theta[:, self.columns]
        # Checking a batch takes two calls a parameter.
        while self._forms and len(rows) > 8 * rows.shape[1] > 0:
            curves = self._all_at_once(x, n, rows)
            if curves is not None:
                return curves
            self._forms = self._forms[1:] if hasattr(x, "iloc") else []
        return self._one_by_one(x, n, rows)

    def slopes(self, x: Any, means: Array, theta: Array, steps: Array) -> list[Array]:
        nudges = (steps * (np.arange(len(steps.T)) == j) for j in self.columns if steps[:, j].any())
        return [self(x, means.shape[1], theta + nudge) - means for nudge in nudges]

    def _all_at_once(self, x: Any, n: int, rows: Array) -> Array | None:
        try:
            curves = np.asarray(self._f(self._forms[0](x), *rows.T.copy()[:, :, None]))
            curves = np.broadcast_to(curves, (len(rows), n)).astype(
                float, copy=False, casting="safe"
            )
        except Exception:  # Anything may object to arrays; a true fault recurs in a plain call.
            return None
        # A branch or a reduction inside f can mix rows silently; extreme rows show it best.
        tested = [*{*rows.argmin(axis=0).tolist(), *rows.argmax(axis=0).tolist()}]
        plain = self._one_by_one(x, n, rows[tested])
        same = (curves[tested] == plain).all()  # As it nearly always is, and quicker to tell.
        same = same or np.allclose(curves[tested], plain, 1e-11, 0, equal_nan=True)
        return curves if same else None

    def _one_by_one(self, x: Any, n: int, rows: Array) -> Array:
        curves = np.empty((len(rows), n))
        for curve, row in zip(curves, rows, strict=True):
            returned = np.asarray(self._f(x, *row))
            if returned.shape not in ((), curve.shape) or returned.dtype.kind not in "biuf":
                raise ValueError(
                    f"f returned {returned.dtype} values of shape {returned.shape}, where x has "
                    f"shape {np.shape(x)}; it must return one real number per point of y, "
                    f"shape {curve.shape}."
                )
            curve[:] = returned
        return curves
