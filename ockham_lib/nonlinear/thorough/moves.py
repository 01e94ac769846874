"""Walkers, and the Metropolis moves that leave a tempered posterior unchanged."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ockham_lib.inputs import Array, Indices
from ockham_lib.model.likelihood import Model
from ockham_lib.model.prior import Prior
from ockham_lib.nonlinear.importance.cells import fit_mixture
from ockham_lib.nonlinear.importance.mixture import Mixture
from ockham_lib.nonlinear.importance.weights import even
from ockham_lib.nonlinear.records import Records
from ockham_lib.nonlinear.search.segments import change_points, moved_boundaries

RELATED = 6  # Walkers share ancestors, so in a fit about this many count as one.
_GUIDE_COMPONENTS = 8
_BLIND_SHARE = 0.25  # Of steps, those whose size owes nothing to the other walkers.
# A shared line's ridge thins as the power rises, and sharing is the only way along it. So that move
# is repeated, up to this many times, while it moves this share of the walkers.
_REPEATS, _WORTH_REPEATING = 8, 0.02
_FRESH_SHARE = 0.3  # Of mixture moves, those that forget where the walker was.


@dataclass(frozen=True)
class Walkers(Records):
    """Points in the model's coordinates, with their log L and log prior."""

    log_likelihoods: Array
    log_priors: Array

    @classmethod
    def at(cls, model: Model, points: Array) -> Walkers:
        return cls(points, *model.factors(points, must_call=False))

    @classmethod
    def known(cls, model: Model, points: Array, log_likelihoods: Array) -> Walkers:
        return cls(points, log_likelihoods, model.prior.log_density_at(points))


def guide(walkers: Walkers) -> Mixture:
    """Return a mixture that imitates the walkers, for their moves to follow."""
    return fit_mixture(walkers.points, even(len(walkers)), _GUIDE_COMPONENTS, RELATED)


def sweep(
    model: Model, walkers: Walkers, mixture: Mixture, power: float, rng: np.random.Generator
) -> tuple[list[Walkers], float]:
    """Make each kind of move under L to this power, and return the walkers after each.

    Also return how many moves along the mixture the average walker made: near 2 if it fits well.
    """
    states, guided = [], 0.0
    sized = any(parts.size is not None for parts in model.folding.sets)
    step = _share_out if sized and rng.integers(2) else _difference
    if change_points(model):
        walkers = _metropolis(model, walkers, _move_boundaries, mixture, power, rng)[0]
    for move in (_jump, _along_the_mixture, step, _along_the_mixture):
        for _ in range(1 + int(_REPEATS * power) * (move is _share_out)):
            walkers, moved = _metropolis(model, walkers, move, mixture, power, rng)
            if moved < _WORTH_REPEATING:
                break
        states.append(walkers)
        guided += moved * (move is _along_the_mixture)
    return states, guided


def _metropolis(
    model: Model, old: Walkers, move: Any, mixture: Mixture, power: float, rng: np.random.Generator
) -> tuple[Walkers, float]:
    """Return the walkers after one move, and the share that took it."""
    points, log_correction = move(model, old, mixture, rng)
    luck = log_correction - np.log(rng.random(len(old)))
    tried = np.flatnonzero(luck > -np.inf)
    before, trial = old[tried], Walkers.at(model, points[tried])
    gain = power * (trial.log_likelihoods - before.log_likelihoods) + luck[tried]
    if move not in (_jump, _share_out, _move_boundaries):  # They allow for the prior themselves.
        gain += trial.log_priors - before.log_priors
    moved = (gain > 0) & (np.minimum(trial.log_priors, before.log_priors) > -np.inf)
    rows = np.arange(len(old))
    rows[tried[moved]] = len(old) + np.flatnonzero(moved)
    return Walkers.joined([old, trial])[rows], moved.sum() / len(old)


def _jump(
    model: Model, walkers: Walkers, _: Mixture, rng: np.random.Generator
) -> tuple[Array, Array]:
    """Redraw one parameter or one whole component from its prior.

    With the rest in place, this searches for a missing line or period in very few dimensions.
    """
    prior, (count, m) = model.prior, walkers.points.shape
    redrawn = _some_part(model, count, rng)
    old = model.parameters(walkers.points)
    new, cube = old.copy(), rng.random((count, m))
    for j, marginal in enumerate(prior.marginals):
        new[redrawn[:, j], j] = marginal.quantile(cube[redrawn[:, j], j])
    return _proposed(model, old, new, np.zeros_like(redrawn), np.zeros(count))


def _move_boundaries(
    model: Model, walkers: Walkers, _: Mixture, rng: np.random.Generator
) -> tuple[Array, Array]:
    new, log_ratio = moved_boundaries(model, model.parameters(walkers.points), rng)
    return model.coordinates(new), log_ratio


def _share_out(
    model: Model, walkers: Walkers, _: Mixture, rng: np.random.Generator
) -> tuple[Array, Array]:
    """Move size between the two most alike components, keeping their total, mean and spread.

    Two components can share one real line, in a ridge too thin and curved for other moves.
    """
    prior, (count, m) = model.prior, walkers.points.shape
    sized = [(parts.indices, parts.size) for parts in model.folding.sets if parts.size is not None]
    indices, column = sized[rng.integers(len(sized))]
    indices = np.roll(rng.permutation(indices), -column, axis=1)
    old = model.parameters(walkers.points)
    pairs = _most_alike(prior, old, indices)
    rows, (giver, taker) = np.arange(count)[:, None], indices[pairs]
    size = prior.marginals[indices[0, 0]].quantile(rng.random((count, 1)))
    total = old[rows, giver[:, :1]] + old[rows, taker[:, :1]]
    gap = old[rows, taker] - old[rows, giver]
    before, after = old[rows, taker[:, :1]] / total, size / total
    stretch = np.sqrt(np.abs(before * (1 - before) / (after * (1 - after))))
    new = old.copy()
    new[rows, giver] += (before - after * stretch) * gap
    new[rows, taker] = new[rows, giver] + stretch * gap
    new[rows, giver[:, :1]], new[rows, taker[:, :1]] = total - size, size
    moved = np.zeros((count, m), bool)
    moved[rows, giver] = moved[rows, taker[:, 1:]] = True
    # The move can be undone only if the same two are still the most alike.
    same = (_most_alike(prior, new, indices) == pairs).all(axis=0)
    log_jacobian = (indices.shape[1] - 1) * np.log(stretch[:, 0])
    return _proposed(model, old, new, moved, np.where(same, log_jacobian, -np.inf))


def _most_alike(prior: Prior, theta: Array, indices: Indices) -> Indices:
    """Return each walker's (columns) two components that differ least, apart from their size."""
    pairs = np.array(np.triu_indices(len(indices), 1))
    places = np.empty(theta.shape[::-1])
    for j in indices[:, 1:].flat:
        places[j] = prior.marginals[j].to_u(theta[:, j]) / prior.spread[j]
    first, second = places[indices[pairs, 1:]]
    return pairs[:, ((first - second) ** 2).sum(axis=1).argmin(axis=0)]


def _some_part(model: Model, count: int, rng: np.random.Generator) -> Any:
    """Choose one parameter, or one whole component, for each walker."""
    m = model.prior.m
    groups = [*np.eye(m, dtype=bool)]
    for components in model.folding.sets:
        groups += [np.isin(np.arange(m), each) for each in components.indices] * m
    return np.array(groups)[rng.integers(len(groups), size=count)]


def _proposed(
    model: Model, old: Array, new: Array, moved: Any, log_jacobian: Array
) -> tuple[Array, Array]:
    """Put a move made in the reader's parameters into the model's coordinates.

    The prior counts for the `moved` entries. It cancels for any that were redrawn from it, and so
    does the stretch between theta and u.
    """
    log_ratio = model.prior.log_pdf(new, moved) - model.prior.log_pdf(old, moved)
    return model.coordinates(new), log_ratio + log_jacobian


def _difference(
    model: Model, walkers: Walkers, _: Mixture, rng: np.random.Generator
) -> tuple[Array, Array]:
    """Step along the gap between two other walkers, in some of the parameters."""
    points, (count, m) = walkers.points, walkers.points.shape
    gaps = points[rng.permutation(count)] - points[rng.permutation(count)]
    # Walkers that are all copies of one have no gaps, and only steps of any size can part them.
    blind = rng.standard_normal((count, m)) * 10 ** rng.uniform(-4, -1, (count, 1))
    gaps = np.where(rng.random((count, 1)) < _BLIND_SHARE, blind * model.prior.spread, gaps)
    chosen = rng.random((count, m)) < rng.choice([0, 0.5, 1], (count, 1))
    chosen |= _some_part(model, count, rng)
    lengths = 10 ** rng.uniform(-0.8, 0.3, (count, 1)) / np.sqrt(chosen.sum(axis=1, keepdims=True))
    return points + chosen * lengths * gaps, np.zeros(count)


def _along_the_mixture(
    model: Model, walkers: Walkers, mixture: Mixture, rng: np.random.Generator
) -> tuple[Array, Array]:
    """Move partly to a fresh draw from the walker's own Gaussian, or wholly to one from any."""
    count, m = walkers.points.shape
    here = mixture.bend.straightened(walkers.points)
    before, claims = mixture.log_density_and_claims(here)
    fresh = rng.random(count) < _FRESH_SHARE
    claims[:, fresh] = mixture.shares[:, None]
    which = (claims.cumsum(axis=0)[:-1] < rng.random(count)).sum(axis=0)
    novelty = np.where(fresh, 1, 10 ** rng.uniform(-0.5, 0, count))[:, None]
    noise = np.einsum("kij,kj->ki", mixture.roots[which], rng.standard_normal((count, m)))
    centres = mixture.centres[which]
    points = centres + np.sqrt(1 - novelty**2) * (here - centres) + novelty * noise
    return mixture.bend.bent(points), before - mixture.log_density_and_claims(points)[0]
