"""Posteriors with many separate peaks, and the search from each peak to its relatives."""

import itertools

import numpy as np
import pytest
from scipy import stats

import ockham_lib as ok
from benchmarks.distant_relatives import DISTANT_RELATIVES, variable_star
from benchmarks.families import FAMILIES
from benchmarks.problems import log_normal
from ockham_lib.model.folding import Angles, Components, Folding
from ockham_lib.nonlinear.importance.mixture import Mixture
from ockham_lib.nonlinear.search import neighbours
from ockham_lib.nonlinear.search.climb import climb
from ockham_lib.nonlinear.search.refolding import folded_summits, in_pieces
from ockham_lib.nonlinear.search.symmetry import find_angles
from ockham_lib.nonlinear.thorough.anchors import find_anchors
from ockham_lib.nonlinear.thorough.moves import Walkers
from tests.nonlinear.test_thorough import WIDE, model_of


@pytest.mark.parametrize(
    ("name", "seed"),
    [
        ("4 unlike lines", 0),
        ("a strong and a weak tone", 1),
        ("aliases, regular times", 0),
        ("aliases, nightly times", 0),
        ("tones by frequency and by period", 0),
        ("transits across a gap", 1),
        ("6 signs", 0),
        ("a variable star", 1),
        ("a tone with outliers, over years", 0),
    ],
)
def test_every_peak_of_a_family_is_counted(name, seed):
    problem = (FAMILIES | DISTANT_RELATIVES)[name]
    result = ok.evidence(problem.log_likelihood, problem.prior, vectorized=True, seed=seed)
    assert result.log_evidence == pytest.approx(problem.truth(), abs=0.015)


@pytest.mark.parametrize("seed", [43, 147])
def test_a_thrifty_search_that_meets_one_alias_goes_on_to_the_others(seed):
    problem = FAMILIES["aliases, nightly times"]
    options = {"vectorized": True, "seed": seed, "tolerance": 0.1}
    result = ok.evidence(problem.log_likelihood, problem.prior, **options)
    assert result.log_evidence == pytest.approx(problem.truth(), abs=0.1)


def relatives(model, start):
    with model.running():
        u = model.coordinates(np.array([start], dtype=float))
        peak = climb(model.posterior_height, u, model.prior.spread, rival=-np.inf)
        found = neighbours.with_neighbours(model, peak, lambda _: True, np.random.default_rng(0))
    return found and model.parameters(found.points)


PARTS = np.array([[1, -2, 2], [2, 0, -1], [3, 2, 1]])


def in_any_order(parts):
    orders = itertools.permutations(PARTS)
    return np.max([log_normal((parts - order).reshape(-1, 9), 0.01) for order in orders], axis=0)


@pytest.mark.parametrize("layout", ["C", "F"], ids=["one after another", "kind by kind"])
def test_one_order_of_unlike_parts_leads_to_all_six(layout):
    rows = np.arange(9).reshape(3, 3, order=layout)
    prior = [stats.norm(0, 3 + j / 9) for j in range(9)]
    found = relatives(model_of(lambda p: in_any_order(p[:, rows]), prior), PARTS.ravel(layout))
    assert sorted(found[:, rows[:, 0]].round().tolist()) == [
        *map(list, itertools.permutations([1, 2, 3]))
    ]


def squares(p):
    return log_normal(p**2 - np.arange(1, 1 + p.shape[1]) ** 2, 0.1)


def test_one_choice_of_signs_leads_to_all_eight():
    found = relatives(model_of(squares, [WIDE] * 3), [1, 2, 3])
    assert sorted(found.round().tolist()) == [
        *map(list, itertools.product([-1, 1], [-2, 2], [-3, 3]))
    ]


def test_a_period_and_a_frequency_trade_tones():
    problem = FAMILIES["tones by frequency and by period"]
    model = model_of(problem.log_likelihood, problem.prior)
    found = relatives(model, [0.31, 3.6, 2, 1 / 0.13, 4.5, 0.1])
    assert [0.13, 0.31] in np.c_[found[:, 0], 1 / found[:, 3]].round(2).tolist()


@pytest.mark.parametrize("phases", [False, True])
def test_one_alias_of_a_star_with_harmonics_leads_to_the_others(phases):
    problem = variable_star(phases=phases)
    model, orders = model_of(problem.log_likelihood, problem.prior), np.arange(1, 4)
    heights = 10 / orders
    rest = [heights, orders] if phases else [heights * np.cos(orders), heights * np.sin(orders)]
    with model.running():
        start = np.r_[0.57, *rest]
        model.folding = Folding(angles=find_angles(model, start[None]))
    frequencies = 1 / relatives(model, start)[:, 0]
    assert {1.75, 2.75} <= set(frequencies.round(2))


def test_any_of_three_lines_can_be_the_one_that_the_others_are_measured_from():
    problem = DISTANT_RELATIVES["lines by offset"]
    model = model_of(problem.log_likelihood, problem.prior)
    model.folding = Folding((Components(np.array([[2, 3], [4, 5]])),))
    assert sorted(relatives(model, [35, 20, 12, 12, 27, 7])[:, 0].round()) == [35, 47, 62]


def test_the_best_two_of_three_bursts_are_found():
    problem = DISTANT_RELATIVES["2 bursts of 3"]
    result = ok.evidence(problem.log_likelihood, problem.prior, vectorized=True)
    assert result.log_evidence == pytest.approx(problem.truth(), abs=0.04)
    assert np.median(result.sample(500, seed=0), axis=0)[:4].astype(int).tolist() == [
        30,
        34,
        100,
        104,
    ]


def test_a_peak_made_of_steps_is_as_wide_as_its_top_step():
    def log_likelihood(p):
        return log_normal(np.c_[np.floor(p[:, 0]) - 40, p[:, 1] - 1], 0.1)

    model = model_of(log_likelihood, [stats.uniform(0, 100), WIDE])
    with model.running():
        u = model.coordinates(np.array([[42.7, 0], [13.2, 2], [77.7, -1]]))
        model.examine(u, model.likelihood_height(u))
        top = folded_summits(model, model.coordinates(np.array([[41.1, 0]])), rival=-np.inf)
    assert model.stepped.tolist() == [True, False]
    centre, beside = model.parameters(top.points + [[0], [1]] * top.widths)
    assert centre == pytest.approx([40.5, 1], abs=0.2)
    assert beside - centre == pytest.approx([0.4, 0.1], rel=0.45)


@pytest.mark.parametrize("m", [1, 2])
def test_a_likelihood_that_is_all_steps(m):
    def log_likelihood(p):
        return log_normal(np.floor(p) - [7, 30][:m], 1.5)

    result = ok.evidence(log_likelihood, [stats.uniform(0, 40)] * m, vectorized=True)
    assert result.log_evidence == pytest.approx(-m * np.log(40), abs=0.01)


def test_a_flat_region_with_a_wall_has_no_steps():
    model = model_of(lambda p: np.where(p[:, 0] < p[:, 1], 0, -np.inf), [WIDE] * 2)
    with model.running():
        u = np.random.default_rng(0).normal(size=(30, 2))
        model.examine(u, model.likelihood_height(u))
    assert not model.stepped.any()


def test_a_peak_that_the_edge_of_the_labelling_cuts_is_kept_in_two_pieces():
    def log_likelihood(p):
        one, other = p - [1, -2, 1.1, 2], p - [1.1, 2, 1, -2]
        return np.logaddexp(log_normal(one, 0.1), log_normal(other, 0.1))

    model = model_of(log_likelihood, [stats.norm(0, 30)] * 4)
    model.folding = Folding((Components(np.arange(4).reshape(2, 2)),))
    with model.running():
        peak = folded_summits(model, model.coordinates(np.array([[1, -2, 1.1, 2]])), rival=-np.inf)
        pieces = in_pieces(model, peak, Angles(), np.random.default_rng(0))
    assert model.parameters(pieces.points).round(1).tolist() == [[1, -2, 1.1, 2], [1.1, 2, 1, -2]]
    shares = np.exp(pieces.log_masses - peak.log_masses)
    assert shares == pytest.approx(stats.norm.cdf([0.5**0.5, -(0.5**0.5)]), abs=0.15)


def test_a_lone_peak_is_cleared_in_few_calls():
    model = model_of(lambda p: log_normal(p - [1, 2, 3], 0.1), [WIDE] * 3)
    assert len(relatives(model, [1, 2, 3])) == 1
    assert model.caller.n_calls < 200


def walkers_at(model, centres, widths):
    rng = np.random.default_rng(0)
    theta = rng.choice(centres, 3000) + widths * rng.standard_normal((3000, len(widths)))
    return Walkers.at(model, model.coordinates(theta))


def anchors_for(model, centres, widths):
    with model.running():
        pool = walkers_at(model, centres, widths)
        return find_anchors(
            model, pool, np.array(centres[:1], float), np.random.default_rng(0)
        ), pool


def test_only_peaks_that_the_walkers_miss_call_for_anchors():
    model = model_of(squares, [stats.norm(1, 3)])
    both, one = (anchors_for(model, centres, [0.05])[0] for centres in ([[1], [-1]], [[1]]))
    assert not len(both.peaks)
    assert np.diff(one.peaks.log_masses) == pytest.approx([-2 / 9], abs=0.01)


def test_anchors_keep_their_shape_when_the_labels_are_sorted():
    def log_likelihood(p):
        low, high = np.sort(p, axis=1).T
        return log_normal(np.c_[(low + 1) / 0.01, (high - 2) / 0.03], 1)

    model = model_of(log_likelihood, [WIDE] * 2)
    anchors, pool = anchors_for(model, [[2, -1]], [0.03, 0.01])
    model.folding = Folding((Components(np.array([[0], [1]])),))
    far_away = Mixture(np.ones(1), np.full((1, 2), 9.0), np.eye(2)[None])
    with np.errstate(all="ignore"):
        joint = anchors.added_to(
            far_away,
            model,
            model.coordinates(model.parameters(pool.points)),
            np.random.default_rng(0),
        )
    widths = np.linalg.norm(joint.roots[1:], axis=2) * model.prior.widths
    assert widths == pytest.approx(np.array([[0.01, 0.03]] * 2), rel=0.01)
    assert joint.shares[1:].sum() > 0.8


def test_a_climb_crosses_the_edge_of_its_labelling_to_the_peak_beyond():
    def log_likelihood(p):
        one, other = p - [1, -2, 1.5, 2], p - [1.5, 2, 1, -2]
        return np.logaddexp(log_normal(one, 0.01), log_normal(other, 0.01))

    model = model_of(log_likelihood, [stats.uniform(-5, 10)] * 4)
    model.folding = Folding((Components(np.arange(4).reshape(2, 2)),))
    # The part at 2 starts as the lesser, and is the greater at the peak.
    start = model.coordinates(np.array([[1.1, 2, 1.4, -2]]))
    with model.running():
        top = folded_summits(model, start, rival=-np.inf)
        assert top.heights == pytest.approx(model.posterior_height(top.points))
    assert model.parameters(top.points)[0] == pytest.approx([1, -2, 1.5, 2], abs=0.002)


def test_too_many_peaks_are_refused(monkeypatch):
    monkeypatch.setattr(neighbours, "MOST_PEAKS", 5)
    with pytest.raises(ok.ConvergenceError, match="separate peaks"):
        anchors_for(model_of(squares, [WIDE] * 3), [[1, 2, 3]], [0.05, 0.025, 0.017])
