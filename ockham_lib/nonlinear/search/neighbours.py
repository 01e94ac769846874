"""Peaks come in families, so each one that is known is a lead to the others.

A relative differs in one or two parameters, as an alias or a change of sign does, or has two parts
swapped. Climbs start from such changes, wherever a valley parts them from the nearest known peak.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
lazy from scipy import special

from ockham_lib.inputs import Truths
from ockham_lib.model.likelihood import Model
from ockham_lib.nonlinear.search.changes import Change, beyond_a_valley, promising_changes
from ockham_lib.nonlinear.search.climb import Summits, climb
from ockham_lib.nonlinear.search.survey import distinct

MOST_PEAKS = 1000
NEGLIGIBLE = 3e-4  # As a share of the evidence.
_CLIMBS = 3  # For each kind of change, and two more for each peak that its last climbs found.
_SAME_LEAD = 3  # Times the usual distance that tells peaks apart.


def with_neighbours(
    model: Model, peaks: Summits, is_news: Callable[[Summits], Truths], rng: np.random.Generator
) -> Summits | None:
    """Add relatives of these peaks, until no kind of change finds news with a share of the mass.

    Return None if the news amounts to more than MOST_PEAKS peaks.
    """
    family, before = _Family(model, peaks, is_news), -1
    while len(family.peaks) and before < family.n_news <= MOST_PEAKS:
        before = family.n_news
        for change in promising_changes(model, family.peaks, rng):
            family.follow(change)
    return family.peaks if family.n_news <= MOST_PEAKS else None


class _Family:
    """The peaks so far, and every summit that has been climbed, so that none is climbed twice."""

    def __init__(self, model: Model, peaks: Summits, is_news: Callable[[Summits], Truths]) -> None:
        self.peaks, self.n_news = peaks, 0
        self._model, self._ends, self._is_news = model, peaks, is_news

    def follow(self, change: Change) -> None:
        """Make one kind of change, again and again while it brings news."""
        found = 0
        while self.n_news <= MOST_PEAKS:
            known, trials = self.peaks, change(self.peaks)
            leads = trials[beyond_a_valley(self._model, trials, self._ends, known.widths[0])]
            if not len(leads):
                return
            self._climb(leads, _CLIMBS + 2 * found)
            news = self.peaks.are_apart_from(known) & self._is_news(self.peaks)
            if special.softmax(self.peaks.log_masses)[news].sum() < NEGLIGIBLE:
                return
            found = int(news.sum())
            self.n_news += found

    def _climb(self, leads: Summits, most: int) -> None:
        model, tallest = self._model, self.peaks.heights.max()
        starts = replace(leads, axes=_SAME_LEAD * leads.axes).one_for_each_peak(most).points
        fresh = climb(model.posterior_height, starts, model.prior.spread, rival=tallest)
        self._ends = Summits.joined([self._ends, fresh])
        self.peaks = distinct(Summits.joined([self.peaks, fresh]))
