"""The distribution that importance sampling draws from, and its randomised Sobol points."""

import math
from collections.abc import Iterator

import numpy as np
lazy from scipy import special, stats

from ockham_lib.inputs import Array, Indices
from ockham_lib.model.likelihood import Model
from ockham_lib.model.prior import Prior
from ockham_lib.nonlinear.importance.mixture import Mixture, rough_exp_in_place
from ockham_lib.nonlinear.importance.weights import even
from ockham_lib.nonlinear.search.climb import Summits, local_axes

N_SETS = 16
# Most draws come from the mixture's Gaussians. Cauchy haloes around them cover what they miss,
# and draws from the prior bound every weight wherever the mixture is wrong.
_HALO_SHARE, _PRIOR_SHARE = 0.12, 1 / 16
_BITS = 30


class Proposal:
    """Gaussians, their haloes, and the prior, each with a fixed number of points in every set.

    Each part has a Sobol sequence of its own, which is most even in powers of two. `at_edge` is
    the share of the posterior nearer an edge than floats resolve, where only the prior can draw.
    """

    def __init__(
        self,
        mixture: Mixture,
        prior: Prior,
        size: float,
        rng: np.random.Generator,
        at_edge: float = 0,
        halo: float = _HALO_SHARE,
    ) -> None:
        self._mixture, self._prior = mixture, prior
        shares = np.r_[
            (1 - halo) * mixture.shares,
            halo * mixture.shares,
            _PRIOR_SHARE + 4 * at_edge,
        ]
        self._counts = 2 ** np.round(np.log2(np.maximum(shares * size / N_SETS, 1))).astype(int)
        self.log_prior_share = math.log(self._counts[-1] / self._counts.sum())
        self._sobol = stats.qmc.Sobol(prior.m + 1, bits=_BITS, rng=rng)
        self._sequence = np.empty((0, prior.m + 1), dtype=np.int32)
        self._shifts = rng.integers(
            2**_BITS, size=(len(shares), N_SETS, prior.m + 1), dtype=np.int32
        )

    def next_batches(self) -> Iterator[tuple[Array, Array]]:
        """Yield as many draws again as so far, as (points, whether each is from the prior).

        Row i belongs to set i modulo 16.
        """
        done = len(self._sequence) // self._counts.max()
        more = self._sobol.random(len(self._sequence) or self._counts.max()) * 2**_BITS
        self._sequence = np.concatenate([self._sequence, more.astype(np.int32)])
        fresh = self._counts * max(done, 1)
        parts = np.repeat(np.arange(len(fresh)), fresh)
        places = np.arange(len(parts)) - (np.cumsum(fresh) - fresh - self._counts * done)[parts]
        for start in range(0, len(parts), 1024):
            rows = slice(start, start + 1024)
            bits = self._sequence[places[rows], None] ^ self._shifts[parts[rows]]
            yield self._transform((bits + 0.5) * 2.0**-_BITS, parts[rows])

    def _transform(self, cube: Array, parts: Indices) -> tuple[Array, Array]:
        k, m = self._mixture.centres.shape
        haloes, priors = np.searchsorted(parts, [k, 2 * k])
        normal, which = special.ndtri(cube[:priors, :, :m]), parts[:priors] % k
        normal[haloes:] /= special.ndtri(0.5 + cube[haloes:priors, :, m:] / 2)
        points = self._mixture.centres[which, None] + normal @ self._mixture.roots[which].mT
        points = self._mixture.bend.bent(points.reshape(-1, m))
        if priors < len(parts):
            from_prior = self._prior.from_cube(cube[priors:, :, :m].reshape(-1, m))
            points = np.concatenate([points, from_prior])
        return points, np.repeat(parts == 2 * k, N_SETS)

    def log_bell_density(self, points: Array) -> Array:
        """Return the log density that the Gaussians and their haloes contribute."""
        k, m = self._mixture.centres.shape
        log_volumes = self._mixture.log_volumes
        middle = (log_volumes.min() + log_volumes.max()) / 2
        scales = np.exp(middle - log_volumes) / self._counts.sum()
        gaussians = scales * self._counts[:k] / (2 * math.pi) ** (m / 2)
        haloes = scales * self._counts[k:-1] * math.gamma((m + 1) / 2) / math.pi ** ((m + 1) / 2)
        points = self._mixture.bend.straightened(points)
        density, size = np.empty(len(points)), 1 + 2**15 // (k * min(m, 4))
        for start in range(0, len(points), size):
            squares = self._mixture.squared_distances(points[start : start + size])
            # Where a Gaussian is rounded to zero, its halo far outweighs it.
            cores = rough_exp_in_place(-0.5 * squares)
            squares += 1
            tails = _root_to_power(np.reciprocal(squares, out=squares), m + 1)
            density[start : start + size] = gaussians @ cores + haloes @ tails
        return np.log(density) - middle


def _root_to_power(base: Array, power: int) -> Array:
    """Return the square root of `base` to a whole power, in a quarter of the time of `**`."""
    result = np.sqrt(base) if power % 2 else base.copy()
    for _ in range((power - 1) // 2):
        result *= base
    return result


def gaussians_on(peaks: Summits) -> Mixture:
    """Return a Gaussian on each peak, with the share of the mass that its curvature promises."""
    return Mixture(special.softmax(peaks.log_masses), peaks.points, peaks.axes)


def gaussians_at(model: Model, points: Array) -> Mixture:
    """Return an even mixture that has the posterior's own curvature at each point."""
    points, axes = local_axes(model.posterior_height, points, model.prior.spread, model.stepped)
    return Mixture(even(len(points)), points, axes)
