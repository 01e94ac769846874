"""Changes to a peak that alter many parameters at once, and so must be sought by scanning."""

import itertools
import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
lazy from scipy import special

from ockham_lib.inputs import Array, Indices
from ockham_lib.model.likelihood import Model
from ockham_lib.nonlinear.importance.weights import thin
from ockham_lib.nonlinear.search.climb import Summits
from ockham_lib.nonlinear.search.scans import Scan, scans_of

type Change = Callable[[Summits], Summits]

_PLACE = 20  # The least sharpness of a parameter that says where a part is.
_RIVALS, _SOURCES = 12, 64  # Values that stand out in a scan, and peaks that are given them.
_FEATURES = 2  # For each part, that one part may be put on.
_MOST_CALLS = 2**18  # For rebuilding from every part once.
_ELSEWHERE = 20  # In widths of the peak.


def changes_by_scan(
    model: Model, peaks: Summits, wavy: Indices, effort: float, rng: np.random.Generator
) -> list[Change]:
    """Return changes for those of the `wavy` parameters that say sharply where a part is."""
    sharp = wavy[model.prior.spread[wavy] > _PLACE * peaks.widths[0, wavy]]
    if not len(places := np.setdiff1d(sharp, model.folding.angles.indices)):
        return []
    scans = scans_of(model, peaks[:1], places)
    finer = [
        replace(each, steps=round(each.steps * effort**0.5)) for each in scans if each.partners
    ]
    changes = _replacements(model, finer, peaks, rng)
    labelled = {j for parts in model.folding.sets for j in parts.indices.flat}
    unlike = [scan for scan in scans if scan.j not in labelled] if len(scans) > 1 else []
    return changes + [partial(_rebuilt, model, scan, scans, rng) for scan in unlike]


def moved(model: Model, peaks: Summits, theta: Array) -> Summits:
    """Return trials at the reader's parameters, which keep the axes of the peaks they came from."""
    points = model.coordinates(theta)
    return replace(peaks, points=points, heights=np.add(*model.factors(points, must_call=False)))


def chances(peaks: Summits) -> Array:
    """Favour the heavier peaks as sources, but not by as much as their mass."""
    return special.softmax(np.nan_to_num(peaks.log_masses) / 2)


def _replacements(
    model: Model, scans: list[Scan], peaks: Summits, rng: np.random.Generator
) -> list[Change]:
    """Scan from the first peak, and return changes that give other peaks what stood out there."""
    first, changes = model.parameters(peaks.points[:1]), list[Change]()
    rivals = {scan.j: scan.tops(first, _RIVALS, rng)[:, scan.j] for scan in scans}
    for scan in scans:
        # Sorting the labels can put any part in any place.
        alike = (js for parts in model.folding.sets for js in parts.indices.T if scan.j in js)
        values = np.concatenate([rivals.get(j, []) for j in next(alike, [scan.j])])
        changes.append(partial(_replaced, model, scan, values, rng))
    return changes


def _replaced(
    model: Model, scan: Scan, values: Array, rng: np.random.Generator, peaks: Summits
) -> Summits:
    sources = peaks[np.unique(thin(chances(peaks), _SOURCES, rng)).repeat(len(values))]
    theta = scan.placed(model.parameters(sources.points), np.resize(values, len(sources)))
    return moved(model, sources, theta)


def _rebuilt(
    model: Model, scan: Scan, scans: list[Scan], rng: np.random.Generator, peaks: Summits
) -> Summits:
    """Send the other parts away, put this one on each feature, and let them seek what is left.

    So a period can trade tones with a frequency, and any line can be the one that others are
    measured from.
    """
    others = [other for other in scans if other is not scan]
    source = thin(chances(peaks), 1, rng)
    alone, trials = model.parameters(peaks.points[source]), []
    for other in others:
        alone = other.sent_away(alone, rng)
    shared = {each for other in others for each in other.partners}
    own = tuple(each for each in scan.partners if each not in shared) or scan.partners
    features = replace(scan, partners=own).tops(alone, _FEATURES * len(scans), rng)
    gaps = np.abs(model.coordinates(features)[:, None] - peaks.points) / peaks.widths
    features = features[np.sum(gaps[..., scan.j] < _ELSEWHERE, 1) < math.factorial(len(others))]
    order, limit = rng.permutation(len(others)), model.caller.n_calls + _MOST_CALLS / len(scans)
    # The first to seek takes the strongest feature, so each has a turn at going first.
    for turn, row in itertools.product(range(len(others)), features[:, None]):
        if model.caller.n_calls < limit:
            for k in np.roll(order, turn):
                row = np.vstack([others[k].tops(row, 1, rng), row])[:1]
            trials.append(row[0])
    return moved(model, peaks[source.repeat(len(trials))], np.reshape(trials, (-1, model.prior.m)))
