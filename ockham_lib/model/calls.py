"""Calling the reader's log-likelihood on many points: in batches, on workers, within a budget."""

import sys
import tracemalloc
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
lazy from tqdm import tqdm

from ockham_lib.errors import ConvergenceError
from ockham_lib.inputs import Array
from ockham_lib.model.recorded_call import RecordedCall
from ockham_lib.model.workers import Workers, checked, started

type LogLikelihood = Callable[[Array], Any]

_MOST_ROWS = 2048  # More would not make a vectorised likelihood faster.
_BYTES_PER_BATCH = 2**22  # Larger arrays go back to the system after each call, which is slow.
_TRIAL_ROWS = 4  # The first batch, on which a vectorised likelihood's memory is measured.
_ROWS_BETWEEN_REPORTS = 16  # For a likelihood that takes one point.
_PIECES = 64  # Enough to share a round of calls evenly among workers.


@dataclass(frozen=True)
class Batch:
    """The log-likelihood of rows of points. It can be sent to a worker."""

    function: LogLikelihood
    vectorized: bool

    def __call__(self, rows: Array) -> Array:
        """An OverflowError gives NaN, as numpy would."""
        try:
            with np.errstate(all="ignore"):  # A worker does not inherit the caller's setting.
                # A copy, since the reader's function may write into its argument.
                returned = self._returned(rows.copy(order="K"))
        except OverflowError:
            halves = np.array_split(rows, 2)
            return np.concatenate([*map(self, halves)]) if len(rows) > 1 else np.r_[np.nan]
        if returned.dtype.kind not in "iuf":
            raise TypeError(
                f"log_likelihood returned {returned.flat[0]!r:.60}; it must return a real number."
            )
        return returned.astype(float, copy=False)

    def _returned(self, rows: Array) -> Any:
        if self.vectorized:
            values = np.asarray(self.function(rows))
            if values.shape != (len(rows),):
                raise ValueError(
                    f"log_likelihood returned shape {values.shape} for {len(rows)} points; with "
                    "vectorized=True it takes shape (k, m) and must return shape (k,)."
                )
            return values
        return np.array([_one_number(self.function(row)) for row in rows])


def _one_number(value: Any) -> Any:
    if isinstance(value, float):
        return value
    if np.size(value) != 1:
        raise ValueError(
            f"log_likelihood returned shape {np.shape(value)} for one point; "
            "it must return one number, so sum over the data."
        )
    return np.ravel(value)[0]


class Caller:
    """Splits the points into batches, counts the calls, and shows progress."""

    def __init__(
        self, log_likelihood: LogLikelihood, vectorized: bool, max_calls: int, workers: Workers = 1
    ) -> None:
        self.batch, self.max_calls, self.n_calls = Batch(log_likelihood, vectorized), max_calls, 0
        self.best_so_far: float | None = None  # A rough log evidence, for when the budget ends.
        self._workers = checked(workers)
        self._rows = None if vectorized else _ROWS_BETWEEN_REPORTS

    @contextmanager
    def running(self) -> Iterator[None]:
        """Start any processes, and show progress after two seconds."""
        # Jupyter paints stderr as an error, and cannot take a line back.
        in_jupyter = type(sys.stdout).__module__.startswith("ipykernel")
        file = sys.stdout if in_jupyter else sys.stderr
        with ExitStack() as stack:
            self._map = stack.enter_context(started(self._workers, self.batch))
            bar = tqdm(
                desc="likelihood",
                unit=" calls",
                unit_scale=True,
                delay=2,
                leave=in_jupyter,
                file=file,
            )
            self._bar = stack.enter_context(bar)
            yield

    @property
    def bytes_per_point(self) -> float:
        """A vectorised likelihood's rough memory: a sign of its cost that, unlike time, repeats."""
        return _BYTES_PER_BATCH / self._rows if self.batch.vectorized and self._rows else 0

    def __call__(self, theta: Array) -> Array:
        self.n_calls += len(theta)
        if self.n_calls > self.max_calls:
            raise ConvergenceError(
                f"No converged answer within {self.max_calls:,.0f} likelihood calls. "
                "Try parameters in which the posterior is less curved (for a curve, subtract a "
                "typical value from x, such as a year), narrower priors, or (for evidence) a "
                "larger search, max_calls or tolerance; failing those, use a nested sampler.",
                self.best_so_far,
            )
        return self._in_batches(theta) if len(theta) else np.empty(0)

    def record(self, theta: Array) -> tuple[RecordedCall]:
        """Record one call, and make sure that the workers have had the same function as we have."""
        call = RecordedCall(self.batch, theta, self(theta))
        if self._workers != 1 and not call.repeats():
            raise ValueError(
                "workers give another log-likelihood than this process does. A worker imports "
                "modules afresh, and does not see changes to their variables; bind the data to the "
                "function with functools.partial."
            )
        return (call,)

    def overflows_at(self, point: Array) -> bool:
        """Tell whether a NaN comes from leaving floating point's range, not from bad arithmetic."""
        self.n_calls += 1
        events: list[str] = []
        with np.errstate(all="call", call=lambda event, _: events.append(event)):
            try:
                self.batch.function((point[None] if self.batch.vectorized else point).copy())
            except OverflowError:
                return True
        return bool(events) and events[0] in ("overflow", "underflow")

    def _in_batches(self, theta: Array) -> Array:
        done: list[Array] = []
        if self._rows is None:
            self._rows = _TRIAL_ROWS
            # In so few rows a fixed cost, such as that of a scipy distribution, looks large.
            while len(done) < 2 and self._rows < _MOST_ROWS and len(theta):
                first, theta = theta[: self._rows], theta[self._rows :]
                values, used = _with_peak_memory(self.batch, first)
                fitting = _BYTES_PER_BATCH * len(first) / max(used, 1)
                # A power of two, so that a few bytes more or less do not change the batches.
                self._rows = int(2 ** np.floor(np.log2(np.clip(fitting, 1, _MOST_ROWS))))
                done.append(values)
        size = self._rows if self._map is map else min(self._rows, 1 + len(theta) // _PIECES)
        pieces = [theta[start : start + size] for start in range(0, len(theta), size)]
        for values in self._map(self.batch, pieces):
            if not isinstance(values, np.ndarray):
                raise TypeError(
                    f"workers gave a {type(values).__name__}, and must give results as map does; "
                    "with Dask, pass client.get_executor().map."
                )
            done.append(values)
            self._bar.update(len(values))
        return np.concatenate(done)


def _with_peak_memory(batch: Batch, rows: Array) -> tuple[Array, int]:
    was_tracing = tracemalloc.is_tracing()
    tracemalloc.start()
    try:
        tracemalloc.reset_peak()
        before = tracemalloc.get_traced_memory()[0]
        return batch(rows), tracemalloc.get_traced_memory()[1] - before
    finally:
        if not was_tracing:
            tracemalloc.stop()
