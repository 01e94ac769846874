"""A NaN from a formula that overflows is harmless, if the fit there is hopeless."""

import numpy as np

from ockham_lib.inputs import Array, Indices
from ockham_lib.model.calls import Caller
from ockham_lib.model.prior import Prior

_HOPELESS = 15.0  # How far below its best the posterior must be, where a formula overflows.
_TRACED = 16  # From each batch, and at the end; the likeliest under the prior first.
_HALVINGS = 20


class Overflows:
    """The points at which the likelihood has been NaN, and has been excused for now."""

    def __init__(self, caller: Caller, prior: Prior) -> None:
        self._caller, self._prior, self._points = caller, prior, np.empty((0, prior.m))

    def excuse(self, theta: Array, values: Array) -> None:
        """Remember points where a formula overflowed, and refuse a NaN of any other cause."""
        for row in self._likeliest(theta):
            if not self._caller.overflows_at(theta[row]):
                raise ValueError(
                    f"log_likelihood is {values[row]} at {self._prior.describe(theta[row], 16)}. "
                    "Choose a prior that excludes impossible parameters, or say where it holds "
                    "with allowed=. Returning -inf there would charge the model for them."
                )
            self._points = np.vstack([self._points, theta[row]])

    def require_hopeless(self, best_point: Array, best_height: float) -> None:
        """Find where each overflow begins, and compare the posterior there with its best."""
        if not len(self._points) or not len(best_point):
            return
        bad = self._points[self._likeliest(self._points)]
        good = np.tile(best_point, (len(bad), 1))
        for _ in range(_HALVINGS):
            middle = (good + bad) / 2
            finite = (self._caller(middle) < np.inf)[:, None]
            good, bad = np.where(finite, middle, good), np.where(finite, bad, middle)
        heights = self._caller(good) + self._prior.log_density(good)
        if heights.max() > best_height - _HOPELESS:
            raise ValueError(
                f"log_likelihood overflows near {self._prior.describe(bad[heights.argmax()])}, "
                "where the fit is still good. Rewrite it in logarithms or ratios, as with "
                "scipy.special.expit and numpy.logaddexp, or narrow the prior."
            )

    def _likeliest(self, theta: Array) -> Indices:
        return np.argsort(-self._prior.log_density(theta))[:_TRACED]
