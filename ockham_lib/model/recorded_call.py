"""A guard against a reader's function that has changed since a result was computed from it."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np


@dataclass(frozen=True)
class RecordedCall:
    """One call of the function, and what it gave."""

    function: Callable[[Any], Any]
    argument: Any
    value: Any

    @classmethod
    def of(cls, function: Callable[[Any], Any], argument: Any) -> RecordedCall:
        return cls(function, argument, np.array(function(argument), dtype=float))

    def repeats(self) -> bool:
        with suppress(NameError, LookupError, TypeError, ValueError):
            now = np.asarray(self.function(self.argument), dtype=float)
            return now.shape == self.value.shape and np.allclose(now, self.value, 1e-6, 0, True)
        return False

    def verify(self) -> None:
        if self.repeats():
            return
        raise ValueError(
            "The model's function no longer gives what it did, because a variable that it uses has "
            "changed. Compute the evidence again. If it was made in a loop, bind the loop's "
            "variable, as in lambda x, a, k=k: a * x**k."
        )
