"""Peaks come in families, so each one that is known is a lead to the others.

A relative differs in one or two parameters, as a change of sign does, or has two parts swapped, or
has a part in a new place with new amplitudes, as an alias does. Climbs start from such changes,
wherever a valley parts them from the nearest known peak.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
lazy from scipy import special

from ockham_lib.inputs import Truths
from ockham_lib.model.likelihood import Model
from ockham_lib.nonlinear.search.changes import beyond_a_valley, promising_changes
from ockham_lib.nonlinear.search.climb import Summits
from ockham_lib.nonlinear.search.refolding import folded_summits
from ockham_lib.nonlinear.search.rescanning import Change
from ockham_lib.nonlinear.search.survey import distinct

type IsNews = Callable[[Summits], Truths]

MOST_PEAKS = 1000
NEGLIGIBLE = 3e-4  # As a share of the evidence.
_CLIMBS = 3  # For each kind of change, and two more for each peak that its last climbs found.
_SPARE = 9  # Further climbs, in place of any that go back to a known peak.
_WORTH_A_PASS = 0.005  # News with this share of the mass calls for every change to be tried again.
_EFFORT_PER_SHARE, _MOST_EFFORT = 40, 8  # Redraws go as the effort, and climbs as its root.
_SAME_LEAD = 3  # Times the usual distance that tells peaks apart.


def with_neighbours(
    model: Model,
    peaks: Summits,
    is_news: IsNews,
    rng: np.random.Generator,
    doubt: float = 0,
) -> Summits | None:
    """Add relatives of these peaks, until no kind of change finds news with a share of the mass.

    `doubt` is a share of the mass that counts as news already. Return None if the news
    amounts to more than MOST_PEAKS peaks.
    """
    family, before = _Family(model, peaks, is_news, doubt), -np.inf
    while len(family.peaks) and family.news > before + _WORTH_A_PASS:
        before = family.news
        for change in promising_changes(model, family.peaks, family.effort, rng):
            family.follow(change)
    return family.peaks if family.n_news <= MOST_PEAKS else None


class _Family:
    """The peaks so far, and every summit that has been climbed, so that none is climbed twice."""

    def __init__(self, model: Model, peaks: Summits, is_news: IsNews, doubt: float) -> None:
        self.peaks, self.n_news, self.news = peaks, 0, doubt  # The news: its count, and its share.
        self._model, self._ends, self._is_news = model, peaks, is_news

    @property
    def effort(self) -> float:
        """The more mass that has turned out to be missing, the harder the rest is sought."""
        return min(1 + _EFFORT_PER_SHARE * self.news, _MOST_EFFORT)

    def follow(self, change: Change) -> None:
        """Make one kind of change, again and again while it brings news."""
        found = 0
        while self.n_news <= MOST_PEAKS:
            known, trials = self.peaks, change(self.peaks)
            leads = trials[beyond_a_valley(self._model, trials, self._ends, known.widths[0])]
            self._climb(leads, round(_CLIMBS * self.effort**0.5) + 2 * found)
            news = self.peaks.are_apart_from(known) & self._is_news(self.peaks)
            if (share := special.softmax(self.peaks.log_masses)[news].sum()) < NEGLIGIBLE:
                return
            found = int(news.sum())
            self.n_news, self.news = self.n_news + found, self.news + share

    def _climb(self, leads: Summits, count: int) -> None:
        """Climb from the best leads. One that only goes back to a known peak does not count."""
        known = self.peaks
        leads = replace(leads, axes=_SAME_LEAD * leads.axes).one_for_each_peak(count + _SPARE)
        while count and len(leads):
            starts, leads = leads.points[:count], leads[count:]
            fresh = folded_summits(self._model, starts, rival=known.heights.max())
            self._ends = Summits.joined([self._ends, fresh])
            self.peaks = distinct(Summits.joined([self.peaks, fresh]))
            count = int(np.sum(~fresh.are_apart_from(known)))
