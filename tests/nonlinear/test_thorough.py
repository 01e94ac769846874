"""Counting components and finding periods, and the parts of the method that does it."""

import numpy as np
import pytest
from scipy import special, stats

import ockham_lib as ok
from benchmarks.components import COMPONENTS
from benchmarks.problems import log_normal
from ockham_lib.model.calls import Caller
from ockham_lib.model.folding import Angles, Components, Folding
from ockham_lib.model.likelihood import Model
from ockham_lib.model.prior import Prior
from ockham_lib.nonlinear import audit, integrator
from ockham_lib.nonlinear.accuracy import accepted_error
from ockham_lib.nonlinear.importance.bend import STRAIGHT, Bend, Ridge
from ockham_lib.nonlinear.importance.mixture import Mixture
from ockham_lib.nonlinear.importance.proposal import Proposal
from ockham_lib.nonlinear.importance.sample import Sample
from ockham_lib.nonlinear.search.refolding import tightest
from ockham_lib.nonlinear.search.symmetry import find_angles, find_components, with_size
from ockham_lib.nonlinear.thorough.bridge import Half, bridge, pooled
from ockham_lib.nonlinear.thorough.harmonics import higher_harmonics
from ockham_lib.nonlinear.thorough.moves import Walkers, guide, sweep
from ockham_lib.nonlinear.thorough.rounds import from_draws_alone

UNIT, WIDE, TURN = stats.uniform(), stats.norm(0, 3), stats.uniform(0, 2 * np.pi)


def model_of(log_likelihood, prior):
    return Model(Caller(log_likelihood, True, 10**7), Prior(prior, max_parameters=30))


def draws_of(model, count=4):
    return model.prior.to_theta(
        model.prior.from_cube(np.random.default_rng(0).random((count, model.prior.m)))
    )


@pytest.mark.parametrize("name", ["3 tones, by phase", "2 lines for 1", "2 decays"])
def test_components_are_counted_at_default_settings(name):
    problem = COMPONENTS[name]
    result = ok.evidence(problem.log_likelihood, problem.prior, vectorized=True)
    assert result.log_evidence == pytest.approx(problem.truth(), abs=0.01)


def test_parameters_are_reported_in_one_labelling():
    problem = COMPONENTS["2 decays"]
    result = ok.evidence(problem.log_likelihood, problem.prior, vectorized=True)
    assert sorted(result.posterior_mean[::2]) == pytest.approx([0.15, 0.85], abs=0.02)
    assert result.estimate == pytest.approx(result.posterior_mean, abs=0.02)
    assert result.sample(500)[:, ::2].std(axis=0).max() < 0.02


def test_parts_that_share_one_peak_keep_their_own_posteriors():
    result = ok.evidence(lambda p: log_normal(p - 1, 0.1), [WIDE] * 3, vectorized=True)
    assert result.posterior_mean == pytest.approx([1, 1, 1], abs=0.01)


def test_a_symmetry_that_holds_only_near_the_peaks_is_not_trusted():
    def log_likelihood(p):
        low, high = p.min(axis=1), p.max(axis=1)
        cut = (p[:, 0] > p[:, 1]) & (high > 2.1)
        return np.where(cut, -np.inf, log_normal(np.c_[low + 2, high - 2], 0.2))

    # One peak is whole, and the other is cut half a standard deviation from its top.
    result = ok.evidence(log_likelihood, [stats.uniform(-2.9, 5.8)] * 2, vectorized=True)
    expected = np.log((1 + stats.norm.cdf(0.5)) / 5.8**2)
    assert result.log_evidence == pytest.approx(expected, abs=0.01)


def test_laplace_finds_the_highest_of_many_peaks():
    problem = COMPONENTS["2 tones"]
    result = ok.laplace_evidence(problem.log_likelihood, problem.prior, vectorized=True)
    assert result.log_evidence + np.log(2) == pytest.approx(problem.truth(), abs=0.05)


def test_thirty_parameters():
    centres = np.linspace(-2, 2, 30)
    result = ok.evidence(lambda p: log_normal(p - centres, 0.2), [WIDE] * 30, vectorized=True)
    expected = stats.norm(0, np.hypot(3, 0.2)).logpdf(centres).sum()
    assert result.log_evidence == pytest.approx(expected, abs=0.01)


def test_a_tolerance_that_cannot_be_met_raises_with_the_rough_estimate():
    problem = COMPONENTS["2 tones"]
    with pytest.raises(
        ok.ConvergenceError, match="within 400,000 .* rough log evidence was -"
    ) as refusal:
        ok.evidence(
            problem.log_likelihood, problem.prior, vectorized=True, tolerance=1e-4, max_calls=4e5
        )
    assert refusal.value.rough_log_evidence == pytest.approx(problem.truth(), abs=0.1)


@pytest.mark.parametrize(
    ("log_likelihood", "prior", "expected"),
    [
        (
            lambda p: p[:, 0] + (p[:, 1::2] * p[:, 2::2]).sum(axis=1),
            [WIDE] + [WIDE, UNIT] * 3,
            [[1, 2], [3, 4], [5, 6]],
        ),
        (lambda p: (p[:, :2] * p[:, 2:]).sum(axis=1), [WIDE] * 2 + [UNIT] * 2, [[0, 2], [1, 3]]),
        (lambda p: p[:, 0] + 2 * p[:, 1], [WIDE] * 2, None),
        (lambda p: p.sum(axis=1), [WIDE, stats.norm(0, 4)], None),
    ],
    ids=["one after another", "by kind", "not symmetric", "different priors"],
)
def test_parts_that_can_swap_are_found_by_trial(log_likelihood, prior, expected):
    model = model_of(log_likelihood, prior)
    with model.running():
        found = find_components(model, draws_of(model), lambda _: True)
    assert [parts.indices.tolist() for parts in found] == ([expected] if expected else [])


@pytest.mark.parametrize(
    ("curve", "size"),
    [
        (lambda t, a, k, b, q: a * np.exp(-k * t) + b * np.exp(-q * t), 0),
        (lambda t, f, a, g, b: a * np.sin(40 * f * t) + b * np.sin(40 * g * t), 1),
        (lambda t, a, k, b, q: np.exp(a - k * t) + np.exp(b - q * t), None),
        (lambda t, a, k, b, q: a * b * (np.exp(-k * t) - np.exp(-q * t)) / (q - k), None),
    ],
    ids=["first", "second", "logarithms", "no value where the parts coincide"],
)
def test_the_size_of_a_part_is_found_by_trial(curve, size):
    t = np.linspace(0, 5, 30)
    model = model_of(lambda p: log_normal(curve(t, *p.T[..., None]) - t, 0.1), [UNIT] * 4)
    with model.running():
        found = with_size(model, Components(np.arange(4).reshape(2, 2)), draws_of(model, 8))
    assert found.size == size


def test_an_angle_is_told_from_an_even_function():
    model = model_of(lambda p: np.sin(p[:, 0] + 1) - (p[:, 1] - np.pi) ** 2, [TURN] * 2)
    with model.running():
        assert find_angles(model, draws_of(model)).indices.tolist() == [0]


def test_a_ridge_that_wraps_round_is_straightened_and_comes_back():
    model, rng = model_of(np.sum, [TURN] * 2), np.random.default_rng(0)
    first = rng.uniform(0, 2 * np.pi, 500)
    theta = np.c_[first, (rng.normal(0, 0.1, 500) - first) % (2 * np.pi)]
    model.folding = Folding(angles=Angles(np.arange(2), np.zeros(2), np.full(2, 2 * np.pi)))
    angles = tightest(model, theta).angles
    assert angles.turned(theta).std(axis=0).min() == pytest.approx(0.1, rel=0.1)
    assert angles.turned_back(angles.turned(theta)) == pytest.approx(theta)


@pytest.mark.parametrize("count", [2, 4])
def test_sharing_out_between_components_leaves_their_posterior_unchanged(count):
    # Sizes are gamma(3) and places normal(1, 0.5) after these data, whatever the labels.
    def log_likelihood(p):
        return (2 * np.log(p[:, ::2]) - 1.5 * (p[:, 1::2] - 4 / 3) ** 2).sum(axis=1)

    model = model_of(log_likelihood, [stats.expon(), stats.norm()] * count)
    m = 2 * count
    model.folding = Folding((Components(np.arange(m).reshape(-1, 2), size=0),))
    rng, shape = np.random.default_rng(0), (20_000, count)
    theta = np.stack([rng.gamma(3, size=shape), rng.normal(1, 0.5, shape)], axis=2)
    guide = Mixture(np.ones(1), np.zeros((1, m)), 0.01 * np.eye(m)[None])  # Too narrow to help.
    with model.running():
        walkers = Walkers.at(model, model.coordinates(theta.reshape(-1, m)))
        for _ in range(12):
            walkers = sweep(model, walkers, guide, 1, rng)[0][-1]
    sizes, places = model.parameters(walkers.points).reshape(-1, 2).T
    assert [sizes.var() / 3, places.mean(), places.var() / 0.25] == pytest.approx([1] * 3, abs=0.04)
    # The pair that is shared is the closest, so its gap is where a fault would show.
    gaps = (np.diff(np.sort(each.reshape(shape))).min(axis=1) for each in (places, theta[..., 1]))
    assert stats.ks_2samp(*gaps).pvalue > 0.001


def test_a_surplus_change_point_moves_to_each_segment_as_often_as_it_should():
    # The level is 0 up to 0.3 and then 3, and the surplus change fits as well anywhere.
    def log_likelihood(p):
        (first, second), levels = np.sort(p[:, :2]).T, p[:, 2:]
        before = log_normal(levels - [0, 0, 3], 0.5) + log_normal(second[:, None] - 0.3, 0.005)
        after = log_normal(levels - [0, 3, 3], 0.5) + log_normal(first[:, None] - 0.3, 0.005)
        return np.logaddexp(before, after)

    model = model_of(log_likelihood, [UNIT] * 2 + [stats.norm(1.5, 1.5)] * 3)
    model.folding = Folding((Components(np.array([[0], [1]])),))
    rng = np.random.default_rng(0)
    with model.running():
        walkers = Walkers.at(model, model.coordinates(np.tile([0.3, 0.6, 0, 3, 3], (2000, 1))))
        useless = Mixture(np.ones(1), np.full((1, 5), 9.0), 0.01 * np.eye(5)[None])
        for _ in range(120):
            walkers = sweep(model, walkers, useless, 1, rng)[0][-1]
    assert np.mean(model.parameters(walkers.points)[:, 3] < 1.5) == pytest.approx(0.3, abs=0.04)


def test_rounds_that_creep_upwards_are_given_a_large_error():
    def rounds(logs):
        return [[Half(log, 0.002, log, 400, 0)] * 2 for log in logs]

    assert pooled(rounds([-1, 0, 0, 0]))[:2] == pytest.approx((0, 0), abs=0.002)
    assert pooled(rounds([-1, -0.1, 0, 0]))[1] > 0.02
    assert pooled(rounds([0, 0]))[1] == np.inf


def test_rounds_that_importance_sampling_disputes_are_given_a_large_error():
    assert pooled([[Half(0, 0.002, -0.1, 400, 0)] * 2] * 4)[1] > 0.05


def test_rounds_that_agree_have_a_large_error_while_many_walkers_are_stranded():
    few, many = (pooled([[Half(0, 0.002, 0, 400, share)] * 2] * 4)[1] for share in (0.005, 0.1))
    assert few < 0.002
    assert many > 0.2


@pytest.mark.parametrize(("hidden", "alone"), [(0, True), (0.02, False)])
def test_draws_alone_are_trusted_only_if_they_reach_every_walker(hidden, alone):
    def log_likelihood(p):
        second = hidden * stats.norm.pdf(p[:, 0], 0.8, 1e-7)
        return np.log((1 - hidden) * stats.norm.pdf(p[:, 0], 0.5, 0.01) + second)

    model, rng = model_of(log_likelihood, [UNIT]), np.random.default_rng(0)
    theta = np.where(rng.random((2000, 1)) < hidden, 0.8, rng.normal(0.5, 0.01, (2000, 1)))
    first_peak = Mixture(np.ones(1), np.zeros((1, 1)), np.full((1, 1, 1), 0.04))
    with model.running():
        sample = Sample(model, Proposal(first_peak, model.prior, 4096, rng))
        found = from_draws_alone(sample, Walkers.at(model, model.coordinates(theta)), 0.0025)
    assert sample.error < 0.0025
    assert abs(found.log_evidence) < 0.0025 if alone else found is None


PARABOLA = Bend((Ridge(1, np.zeros(2), np.ones(2), np.array([[0, 0, 1]]), np.ones(1)),))


@pytest.mark.parametrize("bend", [STRAIGHT, PARABOLA])
def test_the_moves_leave_a_folded_posterior_unchanged(bend):
    # Each parameter's posterior is gamma(3), so the lesser and the greater have known means.
    model = model_of(lambda p: 2 * np.log(p).sum(axis=1), [stats.expon()] * 2)
    model.folding = Folding((Components(np.array([[0], [1]])),))
    rng = np.random.default_rng(0)
    poor_guide = Mixture(
        np.array([0.7, 0.3]), np.array([[0.0, 1], [1, 2]]), np.array([np.eye(2)] * 2), bend
    )
    with model.running():
        walkers = Walkers.at(model, model.coordinates(rng.gamma(3, size=(20_000, 2))))
        for _ in range(5):
            walkers = sweep(model, walkers, poor_guide, 1, rng)[0][-1]
    assert model.parameters(walkers.points).mean(axis=0) == pytest.approx(
        [2.0625, 3.9375], abs=0.04
    )


def test_the_bridge_is_right_where_importance_sampling_is_not():
    rng, target, narrow = np.random.default_rng(0), stats.norm(0, 1), stats.norm(0, 0.3)
    draws, walkers = narrow.rvs(16_000, rng), target.rvs((2, 4000), rng)
    of_draws, of_walkers = (5 + target.logpdf(x) - narrow.logpdf(x) for x in (draws, walkers))
    log_evidence, error = bridge(of_draws, of_walkers)
    assert abs(log_evidence - 5) < 3 * error < 0.05
    assert special.logsumexp(of_draws) - np.log(len(draws)) < 4.9


TIMES = np.arange(0, 27, 1 / 24)
DIP_PRIOR = [stats.uniform(1, 9), stats.uniform(0, 1), stats.norm(0, 5)]


def dips(period, phase, depth):
    cycles = TIMES / period - phase
    return -depth * (np.abs(cycles - np.rint(cycles)) * period < 0.05)


def stuck_at(point):
    """Return a model of dips every 3.9 days, and walkers that are all copies of one point."""
    y = dips(3.9, 0.4, 3) + np.random.default_rng(0).normal(size=len(TIMES))

    def log_likelihood(p):
        return -((dips(*p.T[..., None]) - y) ** 2).sum(axis=1) / 2

    model = model_of(log_likelihood, DIP_PRIOR)
    with model.running():
        return model, Walkers.at(model, model.coordinates(np.tile(point, (400, 1))))


@pytest.mark.parametrize("wrong", [(1.95, 0.8, 1.6), (7.8, 0.2, 3), (1.3, 0.2, 1.1)])
def test_a_wrong_multiple_of_a_period_leads_to_the_right_one(wrong):
    model, walkers = stuck_at(wrong)
    with model.running():
        found = higher_harmonics(model, walkers, np.random.default_rng(0))
        best = found[model.log_likelihood(found).argmax()]
    assert best[:2] == pytest.approx([3.9, 0.4], abs=0.01)


def test_the_right_period_has_no_better_multiple():
    model, walkers = stuck_at((3.9, 0.4, 3))
    with model.running():
        assert not len(higher_harmonics(model, walkers, np.random.default_rng(0)))


def test_a_harmonic_that_is_reached_only_during_the_estimate_is_not_returned(monkeypatch):
    model, rng = stuck_at((3.9, 0.4, 3))[0], np.random.default_rng(0)
    about_half = rng.normal([1.95, 0.8, 1.5], [3e-4, 1e-3, 0.2], (1000, 3))
    with model.running():
        explore, endings = integrator.explore, [Walkers.at(model, model.coordinates(about_half))]

    def population(*arguments):
        return endings.pop() if endings else explore(*arguments)

    monkeypatch.setattr(integrator, "explore", population)
    monkeypatch.setattr(integrator, "_quick", lambda *_: None)
    result = ok.evidence(model.caller.batch.function, DIP_PRIOR, vectorized=True, tolerance=0.05)
    assert not endings and result.posterior_mean[0] == pytest.approx(3.9, abs=0.01)


def test_an_estimate_that_fails_every_audit_is_not_returned(monkeypatch):
    monkeypatch.setattr(audit, "missed_summit", lambda *_: np.array([[0.5]]))
    with pytest.raises(ok.ConvergenceError, match="keeps finding peaks") as refusal:
        ok.evidence(lambda p: log_normal(p - 0.5, 0.01), [UNIT], vectorized=True)
    assert refusal.value.rough_log_evidence == pytest.approx(0, abs=0.01)


def test_walkers_that_are_copies_of_one_spread_out_again():
    (model, walkers), rng = stuck_at((3.9, 0.4, 3)), np.random.default_rng(0)
    with model.running():
        for _ in range(8):
            walkers = sweep(model, walkers, guide(walkers), 1, rng)[0][-1]
    assert (model.parameters(walkers.points).std(axis=0) > [2e-4, 2e-4, 0.1]).all()


def test_the_default_settles_sooner_for_a_likelihood_of_many_data_or_many_peaks():
    def accepted(size, n_peaks=1):
        model = model_of(lambda p: (p * np.ones(size)).sum(axis=1), [UNIT])
        with model.running():
            model.log_likelihood(draws_of(model))
        model.caller.n_calls = 250_000
        return accepted_error(None, model, n_peaks), accepted_error(0.001, model)

    assert accepted(10, n_peaks=500)[0] > 0.005
    assert (accepted(10), accepted(20_000)) == ((0.0025, 0.001), (0.02, 0.001))


@pytest.mark.parametrize("order", ["a1 a2 t1 t2 c", "c a1 a2 t1 t2", "a1 a2 c t1 t2"])
def test_a_baseline_that_shares_the_heights_prior_does_not_hide_the_components(order):
    x, names = np.linspace(0, 1, 60), order.split()

    def curve(a1, a2, t1, t2, c):
        return c + a1 * np.exp(-200 * (x - t1) ** 2) + a2 * np.exp(-200 * (x - t2) ** 2)

    def log_likelihood(p):
        means = curve(**dict(zip(names, p.T[:, :, None], strict=True)))
        return -50 * ((means - curve(1, 3, 0.2, 0.8, 2)) ** 2).sum(axis=1)

    prior = {name: stats.uniform(0, 1 if name[0] == "t" else 5) for name in names}
    means = ok.evidence(log_likelihood, prior, vectorized=True).summary()["mean"]
    assert means[["a1", "a2", "t1", "t2"]].tolist() == pytest.approx([1, 3, 0.2, 0.8], abs=0.02)
