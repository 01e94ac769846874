"""Peaks that the walkers have missed, or that a mixture fitted to them would blur."""

from dataclasses import dataclass

import numpy as np
lazy from scipy import special

from ockham_lib.errors import ConvergenceError
from ockham_lib.inputs import Array, Truths
from ockham_lib.model.folding import Angles
from ockham_lib.model.likelihood import Model
from ockham_lib.nonlinear.importance.cells import fit_mixture
from ockham_lib.nonlinear.importance.mixture import Mixture
from ockham_lib.nonlinear.importance.proposal import gaussians_on
from ockham_lib.nonlinear.importance.weights import even
from ockham_lib.nonlinear.search.climb import Summits
from ockham_lib.nonlinear.search.neighbours import MOST_PEAKS, NEGLIGIBLE, with_neighbours
from ockham_lib.nonlinear.search.refolding import folded_summits, in_pieces
from ockham_lib.nonlinear.search.survey import distinct
from ockham_lib.nonlinear.thorough.moves import RELATED, Walkers

_CLIMBS = 4  # From walkers, in case the survey's climbs found nothing as high.
_ODD_CLIMBS = 4  # From the walkers that their own mixture explains least.
_CONSULTED, _COMPONENTS = 3000, 24  # Walkers, and the Gaussians fitted to them.
_UNREACHED = 5.0  # In log weight, above the typical walker's.
# Squared distances from a peak, per parameter. A peak with no walker within the first is deserted.
# If most walkers are within the second of one, the peaks' Gaussians fit them.
_NEAR, _GAUSSIAN = 4.0, 1.5
_SEPARATE = 4.0  # A shallower dip in log density parts only two steps of one peak.
_COMPARED = 500  # Walkers.
_FIRST_GUESS, _LEAST_SHARE, _MOST_SHARE = 0.3, 0.1, 0.9  # For the anchors, of a joint mixture.


@dataclass(frozen=True)
class Anchors:
    """Peaks that every later mixture keeps, and the cuts under which they were found.

    If the peaks' Gaussians fit the walkers, then there is no curved ridge to straighten.
    """

    peaks: Summits
    angles: Angles
    fit_the_walkers: bool

    def added_to(
        self, fitted: Mixture, model: Model, guides: Array, rng: np.random.Generator
    ) -> Mixture:
        """Give the anchors the share of a joint mixture that they claim of these points."""
        if not len(self.peaks):
            return fitted
        peaks = gaussians_on(in_pieces(model, self.peaks, self.angles, rng))
        joint = fitted.blend(peaks, _FIRST_GUESS)
        claims = joint.log_density_and_claims(joint.bend.straightened(guides[:_CONSULTED]))[1]
        share = claims[len(fitted.shares) :].sum(axis=0).mean()
        return fitted.blend(peaks, float(np.clip(share, _LEAST_SHARE, _MOST_SHARE)))


def find_anchors(model: Model, pool: Walkers, known: Array, rng: np.random.Generator) -> Anchors:
    """Climb from some walkers and the `known` theta, and then from their relatives."""
    walkers = pool[rng.permutation(len(pool))[:_CONSULTED]]
    mixture = fit_mixture(walkers.points, even(len(walkers)), _COMPONENTS, RELATED)
    heights = walkers.log_likelihoods + walkers.log_priors
    oddness = heights - mixture.log_density_and_claims(walkers.points)[0]
    typical, oddest = np.median(oddness), np.argsort(-oddness)[:_ODD_CLIMBS]

    def unreached(peaks: Summits) -> Truths:
        log_weights = peaks.heights - mixture.log_density_and_claims(peaks.points)[0]
        return log_weights > typical + _UNREACHED

    def distances(peaks: Summits) -> Array:
        """Return each walker's (columns) squared distance from each peak, per parameter."""
        return gaussians_on(peaks).squared_distances(walkers.points[:_COMPARED]) / model.prior.m

    def deserted(peaks: Summits) -> Truths:
        return unreached(peaks) & (distances(peaks).min(axis=1) > _NEAR)

    starts = np.vstack([walkers.points[:_CLIMBS], walkers.points[oddest], model.coordinates(known)])
    tops = distinct(folded_summits(model, starts, rival=heights.max()))
    # Walkers that have met more than one peak on a rugged surface have seldom met them all.
    dips = tops.heights - model.posterior_height((tops.points + tops.points[:1]) / 2)
    doubt = special.softmax(tops.log_masses)[dips > _SEPARATE].sum()
    peaks = with_neighbours(model, tops, deserted, rng, doubt)
    if peaks is None:
        raise ConvergenceError(
            f"The posterior has over {MOST_PEAKS:,} separate peaks. If parts of the model are "
            "nearly alike, give them the same priors, or ranges that do not overlap."
        )
    shares = special.softmax(peaks.log_masses)
    gaussian = np.median(distances(peaks).min(axis=0, initial=np.inf)) < _GAUSSIAN
    # All are kept or none, since a mixture that is short of Gaussians blurs the others too.
    pieces = in_pieces(model, peaks, model.folding.angles, rng)
    needed = special.softmax(pieces.log_masses)[unreached(pieces)].sum() > NEGLIGIBLE
    peaks = peaks[needed & (np.cumsum(shares) - shares < 1 - NEGLIGIBLE)]
    return Anchors(peaks, model.folding.angles, bool(gaussian))
