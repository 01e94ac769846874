"""Other processes, among which the calls of a slow likelihood are shared."""

import pickle
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from numbers import Integral

lazy import cloudpickle
lazy import loky

from ockham_lib.inputs import Array

type Task = Callable[[Array], Array]
type Map = Callable[[Task, Iterable[Array]], Iterable[Array]]
type Workers = int | Map

_IDLE_SECONDS = 30  # So that the workers of a program that was killed end too.
_installed: list[Task] = []


def checked(workers: Workers) -> Workers:
    if callable(workers) or (isinstance(workers, Integral) and (workers > 0 or workers == -1)):
        return workers
    raise ValueError(
        f"workers is {workers!r}; give a number of processes (-1 for one on each core), "
        "or a function like map, such as that of a pool."
    )


@contextmanager
def started(workers: Workers, task: Task) -> Iterator[Map]:
    """Yield a function like map for this task, and stop any processes afterwards."""
    if callable(workers) or workers == 1:
        yield workers if callable(workers) else map
        return
    # Python's own pools cannot find a function from a notebook, and run a script again to start.
    # Each process is given the function, and any data that it holds, only once.
    count = None if workers == -1 else workers
    pool = loky.ProcessPoolExecutor(
        count, timeout=_IDLE_SECONDS, initializer=_install, initargs=[_packed(task)]
    )

    def shared(_: Task, pieces: Iterable[Array]) -> Iterator[Array]:
        # After an error the pool's own map cancels calls, which its shutdown then trips over.
        calls = [pool.submit(_call_installed, piece) for piece in pieces]
        return (call.result() for call in calls)

    try:
        yield shared
    finally:
        pool.shutdown(kill_workers=True)


def _packed(task: Task) -> bytes:
    try:
        return cloudpickle.dumps(task)
    except (pickle.PicklingError, TypeError) as error:
        raise TypeError(
            f"workers needs a function that can be sent to another process ({error}). Open any "
            "file or connection inside the function, or leave workers out."
        ) from None


def _install(packed: bytes) -> None:
    _installed.append(pickle.loads(packed))


def _call_installed(rows: Array) -> Array:
    return _installed[0](rows)
