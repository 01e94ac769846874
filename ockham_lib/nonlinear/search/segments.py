"""Change points, with a level between each two. When one passes another, the levels must shift."""

import numpy as np

from ockham_lib.inputs import Array, Indices
from ockham_lib.model.folding import Components, Folding
from ockham_lib.model.likelihood import Model


def change_points(model: Model) -> list[tuple[Indices, Indices]]:
    """Return like priors that may be change points, each beside columns of one level more."""
    kinds, found = model.prior.kinds, []
    groups = [np.flatnonzero(np.equal(kinds, kind)) for kind in sorted(set(kinds))]
    # A line's place swaps only together with its height.
    paired = {j for s in model.folding.sets if s.indices.shape[1] > 1 for j in s.indices.flat}
    for group in groups:
        levels = [each for each in groups if len(each) == len(group) + 1]
        if levels and len(group) > 1 and paired.isdisjoint(group):
            found.append((group, np.transpose(levels)))
    return found


def moved_boundaries(model: Model, old: Array, rng: np.random.Generator) -> tuple[Array, Array]:
    """Put one boundary anywhere with a new level, or both ends of a burst with their own levels.

    Return the new rows, and the log of the Metropolis ratio apart from the likelihood.
    """
    prior, choices = model.prior, change_points(model)
    boundaries, levels = choices[rng.integers(len(choices))]
    side, burst = rng.integers(2, size=2)
    parts = Components(np.c_[boundaries, levels[side : side + len(boundaries)]])
    rows, which = np.c_[: len(old)], rng.integers(len(boundaries) - burst, size=len(old))
    new, slid = old.copy(), np.zeros(old.shape, bool)
    first = parts.indices[which, : 1 if burst else None]
    new[rows, first] = prior.quantiles(rng.random(old.shape))[rows, first]
    # The move can be undone only from boundaries in order, and if a burst's ends stay neighbours.
    undoable = Folding((parts,)).in_order(old)
    if burst:
        second = parts.indices[which + 1, :1]
        new[rows, second] += new[rows, first] - old[rows, first]
        slid[rows, second], places = True, parts.keys(new)
        undoable &= ~((new[rows, first] < places) & (places < new[rows, second])).any(axis=1)
    log_ratio = prior.log_pdf(new, slid) - prior.log_pdf(old, slid)
    return parts.sorted(new), np.where(undoable, log_ratio, -np.inf)
