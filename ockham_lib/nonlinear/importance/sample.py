"""Importance sampling: the evidence as an average of L times prior over a proposal's density."""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ockham_lib.inputs import Array
from ockham_lib.model.folding import Folding
from ockham_lib.model.likelihood import Model
from ockham_lib.nonlinear.accuracy import AIM
from ockham_lib.nonlinear.importance.proposal import N_SETS, Proposal
from ockham_lib.nonlinear.importance.weights import effective_size

# Sixteen sets measure their own spread only roughly, and we stop when it looks small.
_ERROR_ALLOWANCE = 1.4
_HEAVIEST_ALLOWANCE = 2.0
_USABLE = 0.02  # The least share of the draws that must count.
_HEAVY = 30  # A draw with this many times the typical weight marks a weak spot.


@dataclass(frozen=True)
class Estimate:
    """A log evidence and its error, the independent estimates behind it, and weighted draws."""

    log_evidence: float
    error: float
    replicates: Array
    points: Array
    weights: Array
    log_likelihoods: Array
    folding: Folding = field(default_factory=Folding)


class Sample:
    """Weighted draws from one proposal, in independently randomised sets of equal size."""

    def __init__(self, model: Model, proposal: Proposal) -> None:
        self._model, self._proposal = model, proposal
        self.points = np.empty((0, model.prior.m))
        self.log_likelihoods, self.log_weights = np.empty(0), np.empty(0)
        self.double()

    def __len__(self) -> int:
        return len(self.points)

    def double(self) -> None:
        """Draw as many points again, and update the estimate."""
        batches = [(self.points, self.log_likelihoods, self.log_weights)]
        for points, from_prior in self._proposal.next_batches():
            factors = self._model.factors(points, must_call=from_prior)
            batches.append((points, factors[0], self.weigh(points, *factors, from_prior)))
        self.points, self.log_likelihoods, self.log_weights = map(
            np.concatenate, zip(*batches, strict=True)
        )
        top = self.log_weights.max()
        self.weights = np.exp(self.log_weights - top)
        means = self.weights.reshape(-1, N_SETS).mean(axis=0)
        self.weights /= self.weights.sum()
        self.log_evidence, self.replicates = float(top + np.log(means.mean())), top + np.log(means)
        self.error = float(_ERROR_ALLOWANCE * means.std(ddof=1) / means.mean() / math.sqrt(N_SETS))
        # The sets can agree by luck while single draws still move the answer.
        self.error = max(self.error, _HEAVIEST_ALLOWANCE * float(self.weights.max()))
        self.effective_size = effective_size(self.weights)

    def refine(self, tolerance: float, least: float, most: float) -> bool:
        """Double while the tolerance looks within reach of `most` draws; tell if it was met."""
        fragile = max(tolerance, AIM)  # The share of the evidence that may rest on weak spots.
        while self.effective_size > _USABLE * len(self):
            # Where heavy draws carry real mass, there is more that no draw has reached at all.
            if self.weights[self.weights > _HEAVY / self.effective_size].sum() > fragile:
                break
            excess = self.error / tolerance
            if excess <= 1 and len(self) >= least:
                return True
            if len(self) * excess**1.5 > most:
                break
            self.double()
        return False

    def at_edge(self) -> Any:
        """Tell which draws are nearer an edge of the prior than floats resolve."""
        return self._model.prior.log_density_at(self.points) == -np.inf

    def estimate(self) -> Estimate:
        return Estimate(
            self.log_evidence,
            self.error,
            self.replicates,
            self.points,
            self.weights,
            self.log_likelihoods,
        )

    def relative_weights(self, points: Array, log_likelihoods: Array) -> Array:
        """Return the share of the estimate that one draw at each of these points would carry."""
        log_weights = self.weigh(points, log_likelihoods, self._model.prior.log_density_at(points))
        return np.exp(log_weights - self.log_evidence) / len(self)

    def weigh(
        self, points: Array, log_likelihood: Array, log_prior: Array, from_prior: Any = False
    ) -> Array:
        """Return the log of L times the prior, over the proposal's density."""
        log_ratio = self._proposal.log_bell_density(points) - log_prior
        # A prior can hold mass nearer an edge than floats resolve. Only its own draws count there.
        at_edge = np.where(from_prior, -np.inf, np.inf)
        log_ratio = np.where(log_prior == -np.inf, at_edge, log_ratio)
        return log_likelihood - np.logaddexp(self._proposal.log_prior_share, log_ratio)
