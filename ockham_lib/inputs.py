"""The reader's arrays, checked in one place."""

from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

type Array = NDArray[np.float64]
type Indices = NDArray[np.intp]
type Truths = NDArray[np.bool]

_NOT_NUMBERS = {
    "U": "text; convert it to numbers, for instance with pandas.to_numeric",
    "M": "dates; convert them to elapsed time in a unit of your choice",
    "m": "durations; divide them by a unit of time",
    "c": "complex numbers; treat the real and imaginary parts as separate values",
}
_EXACT_INTEGERS = 2**53
_MOST_COPIED = 2**18
DROP_OR_FILL = "drop those rows for every model, or fill them in"
IMPROPER = (
    "An improper prior cannot be normalised: as a prior widens without limit the evidence "
    "falls to zero, whatever the data. Give a finite width that covers the values you find "
    "plausible."
)


def numbers(values: Any, name: str) -> NDArray[Any]:
    """Return finite real numbers, in their own dtype so that a large array is not copied."""
    require_unmasked(values, name)
    try:
        array = np.asarray(values)
    except ValueError:
        raise ValueError(f"{name} has rows of unequal length; make them all alike.") from None
    if array.size == 0:
        raise ValueError(f"{name} is empty; give at least one value.")
    if array.dtype.kind == "O":
        array = _unbox(array, name)
    if array.dtype.kind not in "biuf":
        raise TypeError(f"{name} holds {_NOT_NUMBERS.get(array.dtype.kind, _NOT_NUMBERS['U'])}.")
    # The extremes reveal any NaN or infinity without a temporary as large as the array.
    least, most = array.min(), array.max()
    if array.dtype.kind in "iu" and max(-int(least), int(most)) > _EXACT_INTEGERS:
        raise ValueError(
            f"{name} has integers beyond 2**53, and powers of integers wrap round silently at "
            "2**63. Convert to floats before taking any powers, with .astype(float)."
        )
    if not -np.inf < least <= most < np.inf:
        if array.ndim == 0:
            raise ValueError(f"{name} is {array}; give a finite number.")
        where = tuple(np.argwhere(~np.isfinite(array))[0])
        kind = "missing values (NaN)" if np.isnan(array[where]) else "infinite values"
        raise ValueError(f"{name} has {kind}, first at position {where[0]}; {DROP_OR_FILL}.")
    return array


def require_unmasked(values: Any, name: str) -> None:
    """Refuse masked entries, in an array or a list of arrays, since numpy would drop the mask."""
    nested = isinstance(values, list | tuple) and values and hasattr(values[0], "shape")
    masked = (each for each in (values if nested else [values]) if np.ma.isMaskedArray(each))
    if any(map(np.ma.is_masked, masked)):
        raise ValueError(f"{name} has masked values; {DROP_OR_FILL}.")


def _unbox(objects: NDArray[Any], name: str) -> Array:
    for item in objects.flat:
        if item is None or type(item).__name__ == "NAType":
            raise ValueError(f"{name} has missing values; {DROP_OR_FILL}.")
        if not isinstance(item, Real | Decimal | np.bool_):
            raise TypeError(
                f"{name} holds {item!r:.60}, which is not a real number; "
                "convert any text, dates or other objects to numbers."
            )
    return objects.astype(float)


def response(y: Any) -> NDArray[Any]:
    """Return the measured values as a vector."""
    array = numbers(y, "y")
    if array.ndim == 2 and array.shape[1] == 1:
        return array[:, 0]
    if array.ndim != 1:
        raise ValueError(f"y has shape {array.shape}; give one value per point, shape (n,).")
    return array


def kept(array: NDArray[Any], total_size: int = 0) -> NDArray[Any]:
    """Return an array for a result to remember: a copy, unless the data are too large for that."""
    return array.copy() if max(array.size, total_size) <= _MOST_COPIED else array


def row_labels(y: Any) -> Any:
    """Return the index of a pandas column, by which the reader knows its rows."""
    return y.index if hasattr(y, "iloc") else None


def probability(value: Any, name: str) -> float:
    if not (isinstance(value, Real) and 0 < float(value) < 1):
        raise ValueError(f"{name} is {value!r}; give a probability between 0 and 1, such as 0.95.")
    return float(value)


def positive(value: Any, name: str) -> float:
    if numbers(value, name).ndim or value <= 0:
        raise ValueError(f"{name} is {value!r}; give one positive number.")
    return float(value)


def require_positive(array: Array, name: str, advice: str) -> None:
    if array.min() <= 0:
        raise ValueError(f"{name} must be positive and finite, but has {array.min():g}; {advice}.")


def count(value: Any, name: str) -> int:
    """Return a whole number, which may be written as 1e3."""
    if not (isinstance(value, Real) and float(value) >= 0 and float(value).is_integer()):
        raise ValueError(f"{name} is {value!r}; give a whole number, 0 or more.")
    return int(float(value))


def generator(seed: Any) -> np.random.Generator:
    """Return numpy's generator for a seed."""
    try:
        return np.random.default_rng(seed)
    except TypeError, ValueError:
        raise ValueError(
            f"seed is {seed!r}; give a whole number (0 or more), a numpy Generator, or None."
        ) from None


def one_or_each(values: Any, name: str, count: int, unit: str) -> Array:
    """Return one number (as a 0-d array) or `count` of them."""
    array = numbers(values, name).astype(float, copy=False)
    if array.shape not in ((), (count,)):
        raise ValueError(
            f"{name} has shape {array.shape}; give one number, or one per {unit} ({count})."
        )
    return array


def correlation_root(covariance: Any, name: str = "covariance") -> tuple[Array, Array]:
    """Split a covariance into standard deviations and its correlations' Cholesky factor."""
    matrix = np.atleast_2d(numbers(covariance, name)).astype(float)
    if matrix.shape != (len(matrix), len(matrix)):
        raise ValueError(
            f"{name} has shape {matrix.shape}; give a square matrix "
            "(np.diag makes one from variances)."
        )
    indefinite = ValueError(
        f"{name} is not positive definite: some combination of its variables has no "
        "positive variance. Check its entries, or drop a redundant variable."
    )
    if matrix.diagonal().min() <= 0:
        raise indefinite
    sd = np.sqrt(matrix.diagonal())
    correlation = matrix / sd / sd[:, None]
    if np.abs(correlation - correlation.T).max() > 1e-8:
        raise ValueError(f"{name} is not symmetric; entry (i, j) must equal entry (j, i).")
    try:
        root = np.linalg.cholesky(correlation)
    except np.linalg.LinAlgError:
        raise indefinite from None
    if root.diagonal().min() ** 2 < 2 * len(matrix) * np.finfo(float).eps:
        raise indefinite
    return sd, root


def fingerprint(y: NDArray[Any]) -> tuple[int, int]:
    """Return the length of y and a hash of its values that ignores their order."""
    total = 0
    for start in range(0, len(y), 2**14):
        bits = np.add(y[start : start + 2**14], 0.0, dtype=float).view(np.uint64)  # -0.0 is 0.0
        bits ^= bits >> 32
        bits *= 0x9E3779B97F4A7C15
        bits ^= bits >> 29
        total += int(bits.sum())
    return len(y), total % 2**64
