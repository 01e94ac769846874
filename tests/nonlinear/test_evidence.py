import time

import numpy as np
import pytest
from scipy import integrate, special, stats

import ockham_lib as ok
from benchmarks.problems import STANDARD, linear_truth, log_normal, mixture, rosenbrock
from ockham_lib.model import calls as calling
from ockham_lib.model.prior import Prior
from ockham_lib.nonlinear.importance.mixture import Mixture
from ockham_lib.nonlinear.importance.proposal import Proposal

UNIT = stats.uniform(0, 1)
WIDE = stats.uniform(-1e6, 3e6)


def run(log_likelihood, prior, **options):
    return ok.evidence(log_likelihood, prior, vectorized=True, **options)


def normal_in_normal(centre, sd, width):
    return stats.norm(0, np.hypot(sd, width)).logpdf(centre)


# Name: log-likelihood, prior, log evidence, log Lmax.
HARD = {
    "constant": (lambda p: 0 * p[:, 0] - 3, [UNIT, stats.cauchy()], -3, -3),
    "plateau at the peak": (
        lambda p: -np.maximum(np.abs(p[:, 0]) - 1, 0),
        [WIDE],
        np.log(4 / 3e6),
        0,
    ),
    "steps": (
        lambda p: -np.floor(np.abs(p)).sum(axis=1),
        [WIDE] * 2,
        2 * np.log(2 / (1 - np.exp(-1)) / 3e6),
        0,
    ),
    "kink": (lambda p: -np.abs(p).sum(axis=1), [WIDE] * 3, 3 * np.log(2 / 3e6), 0),
    "maximum in a corner": (lambda p: -1e4 * p.sum(axis=1), [UNIT] * 3, -3 * np.log(1e4), 0),
    "mostly minus infinity": (
        lambda p: np.where((np.abs(p - 0.3) < 0.05).all(axis=1), 0, -np.inf),
        [UNIT] * 3,
        np.log(1e-3),
        0,
    ),
    "floor of -1e300": (
        lambda p: np.where(p.sum(axis=1) > 0, log_normal(p, 0.1), -1e300),
        [stats.norm()] * 2,
        2 * normal_in_normal(0, 0.1, 1) - np.log(2),
        2 * stats.norm(0, 0.1).logpdf(0),
    ),
    "floor of -1e30": (
        lambda p: np.where(np.abs(p[:, 0] - 0.3) < 1e-4, 0, -1e30),
        [UNIT],
        np.log(2e-4),
        0,
    ),
    "huge offset": (
        lambda p: -1e11 - p[:, 0] ** 2 / 2,
        [stats.norm(0, 3)],
        -1e11 - np.log(10) / 2,
        -1e11,
    ),
    "heavy tails": (
        lambda p: stats.cauchy.logpdf(p).sum(axis=1),
        [WIDE] * 2,
        -2 * np.log(3e6),
        -2 * np.log(np.pi),
    ),
    "prior far too wide": (
        lambda p: log_normal(p - 3, 1.0),
        [stats.norm(0, 1e9)] * 4,
        4 * normal_in_normal(3, 1, 1e9),
        4 * stats.norm.logpdf(0),
    ),
    **{
        f"data {centre} sd out": (
            lambda p, centre=centre: log_normal(p - centre, 0.1),
            [stats.Normal()],
            normal_in_normal(centre, 0.1, 1),
            stats.norm(0, 0.1).logpdf(0),
        )
        for centre in (9, -40, 300)
    },
    "half-normal prior's tail": (
        lambda p: log_normal(p - 50, 0.1),
        [stats.halfnorm()],
        np.log(2) + normal_in_normal(50, 0.1, 1),
        stats.norm(0, 0.1).logpdf(0),
    ),
    "uniform prior 1e20 wide": (
        lambda p: log_normal(p - 3, 0.1),
        [stats.uniform(-1e20, 2e20)],
        -np.log(2e20),
        stats.norm(0, 0.1).logpdf(0),
    ),
    "a billion tosses": (
        lambda p: stats.binom.logpmf(3e8, 1e9, p[:, 0]),
        [UNIT],
        -np.log(1e9 + 1),
        stats.binom.logpmf(3e8, 1e9, 0.3),
    ),
    "unbounded at an edge": (lambda p: -np.log(p[:, 0]) / 2, [UNIT], np.log(2), np.inf),
    "unbounded at infinity": (lambda p: 2 * p[:, 0], [stats.norm()], 2, np.inf),
    "prior mass below the floats": (
        lambda p: -3 * p[:, 0],
        [stats.gamma(0.001, scale=1000)],
        -0.001 * np.log(3001),
        0,
    ),
    "prior infinite at both edges": (
        lambda p: stats.binom.logpmf(5, 5, p[:, 0]),
        [stats.beta(0.5, 0.5)],
        special.betaln(5.5, 0.5) - special.betaln(0.5, 0.5),
        0,
    ),
    "tiny and huge units": (
        lambda p: log_normal(p / [1e-100, 1e100] - 1, 0.01),
        [stats.norm(0, 1e-100), stats.norm(0, 1e100)],
        2 * normal_in_normal(1, 0.01, 1),
        2 * stats.norm(0, 0.01).logpdf(0),
    ),
}


@pytest.mark.parametrize("name", HARD)
def test_hard_cases(name):
    log_likelihood, prior, log_evidence, log_peak = HARD[name]
    result = run(log_likelihood, prior)
    assert result.log_evidence == pytest.approx(log_evidence, abs=0.01)
    assert result.log_likelihood_max == pytest.approx(log_peak, abs=1e-3)
    assert 0 < result.error <= 0.0025


@pytest.mark.parametrize(
    "problem", [*STANDARD.values(), mixture(10)], ids=[*STANDARD, "mixture, 10-d"]
)
def test_benchmark_problems(problem):
    result = run(problem.log_likelihood, problem.prior)
    assert result.log_evidence == pytest.approx(problem.truth(), abs=0.01)


def test_a_product_of_two_ridges_is_right():
    problem = rosenbrock(pairs=2)
    result = run(problem.log_likelihood, problem.prior)
    assert result.log_evidence == pytest.approx(problem.truth(), abs=0.01)


def test_a_product_of_five_ridges_is_right():
    problem = rosenbrock(pairs=5)
    result = run(problem.log_likelihood, problem.prior, max_calls=1_000_000)
    assert result.log_evidence == pytest.approx(problem.truth(), abs=0.025)


def test_an_unconverged_run_raises_and_keeps_to_its_budget():
    problem, calls = rosenbrock(pairs=5), []

    def counted(p):
        calls.append(len(p))
        return problem.log_likelihood(p)

    with pytest.raises(
        ok.ConvergenceError, match="No converged answer within 300,000 likelihood calls"
    ):
        run(counted, problem.prior, max_calls=300_000)
    assert sum(calls) <= 300_000


def test_scatter_between_seeds_matches_the_error_bar():
    problem = STANDARD["saturation"]
    results = [run(problem.log_likelihood, problem.prior, seed=seed) for seed in range(40)]
    scores = (np.array([r.log_evidence for r in results]) - problem.truth()) / [
        r.error for r in results
    ]
    assert 0.4 < np.sqrt(np.mean(scores**2)) < 1.4


def test_a_loose_run_still_reaches_the_ends_of_a_ridge():
    problem = STANDARD["Rosenbrock"]
    results = [
        run(problem.log_likelihood, problem.prior, tolerance=0.1, seed=seed) for seed in range(20)
    ]
    assert np.mean([r.log_evidence for r in results]) == pytest.approx(problem.truth(), abs=0.06)


def test_the_whole_decomposition_matches_the_linear_model():
    x, y = np.array([1.0, 2, 3]), np.array([2.0, 4, 7])
    exact = ok.linear_evidence(np.c_[x, x**2], y, sigma=1, prior_sd=[2, 0.5])
    result = ok.evidence(
        lambda p: log_normal(y - p[0] * x - p[1] * x**2, 1.0),
        {"a": stats.norm(0, 2), "b": stats.norm(0, 0.5)},
    )
    assert result.names == ("a", "b")
    assert result.log_ockham_factor == pytest.approx(exact.log_ockham_factor, abs=0.005)
    for field, rel in [("estimate", 1e-5), ("covariance", 1e-5), ("posterior_mean", 0.01)]:
        assert getattr(result, field) == pytest.approx(getattr(exact, field), rel=rel)
    assert result.posterior_covariance == pytest.approx(exact.posterior_covariance, rel=0.02)


def test_the_best_fit_is_found_against_a_curved_wall():
    # On the unit disc, 3 a + 4 b is greatest at (3, 4) / 5.
    result = run(
        lambda p: np.where((p**2).sum(axis=1) < 1, p @ [3, 4], -np.inf), [stats.norm()] * 2
    )
    assert result.log_likelihood_max == pytest.approx(5, abs=1e-6)
    assert result.estimate == pytest.approx([0.6, 0.8], abs=1e-3)


def test_the_estimate_exists_only_where_one_point_is_best():
    corner, plateau = (run(*HARD[name][:2]) for name in ["maximum in a corner", "steps"])
    assert corner.estimate == pytest.approx([0, 0, 0], abs=1e-6) and corner.covariance is None
    assert plateau.estimate is None


def needle(width):
    return lambda p: np.logaddexp(log_normal(p, 1.0), log_normal(p - [3, -2], width))


def test_a_narrow_peak_is_found():
    result = run(needle(0.05), [stats.uniform(-10, 20)] * 2)
    assert result.log_evidence == pytest.approx(np.log(2 / 400), abs=0.01)


@pytest.mark.parametrize(("width", "help"), [(1e-7, {"peaks": [3, -2]}), (0.008, {"search": 64})])
def test_a_needle_is_found_with_help(width, help):
    result = run(needle(width), [stats.uniform(-10, 20)] * 2, **help)
    assert result.log_evidence == pytest.approx(np.log(2 / 400), abs=0.01)


def test_a_peak_that_only_the_last_climb_finds_is_counted():
    result = run(lambda p: np.logaddexp(0, log_normal(p - 0.3, 0.003)), [UNIT] * 3)
    assert result.log_evidence == pytest.approx(np.log(2), abs=0.01)


def test_a_thousand_rival_periods_make_the_search_dig_deeper():
    rng = np.random.default_rng(1)
    t = np.sort(rng.uniform(0, 1000, 40))
    y = np.sin(2 * np.pi * t / 3.7 + 1) + rng.normal(0, 0.5, 40)

    def wave(t, period, a, b):
        return a * np.sin(2 * np.pi * t / period) + b * np.cos(2 * np.pi * t / period)

    prior = [stats.loguniform(1, 100), stats.norm(0, 2), stats.norm(0, 2)]
    periods = np.linspace(3.69, 3.71, 401)
    designs = [np.c_[wave(t, period, 1, 0), wave(t, period, 0, 1)] for period in periods]
    evidences = np.exp([linear_truth(design, y, 0.5, 2) for design in designs])
    expected = np.log(np.trapezoid(evidences * prior[0].pdf(periods), periods))
    result = ok.curve_evidence(wave, t, y, sigma=0.5, prior=prior, seed=1)
    assert result.log_evidence == pytest.approx(expected, abs=0.01)


def test_the_neck_of_a_funnel_does_not_capture_the_run():
    y, sd = np.array([28, 8, -3.0]), 10.0

    def centred(p):
        mean, spread, groups = p[:, :1], p[:, 1:2], p[:, 2:]
        log_ratio = stats.norm.logpdf(groups, mean, spread) - stats.norm.logpdf(groups, 0, 30)
        return log_normal(y - groups, sd) + log_ratio.sum(axis=1)

    def given(spread):
        predictive = stats.multivariate_normal(cov=25 + (sd**2 + spread**2) * np.eye(3))
        return predictive.pdf(y) * stats.halfnorm(0, 10).pdf(spread)

    result = run(centred, [stats.norm(0, 5), stats.halfnorm(0, 10)] + [stats.norm(0, 30)] * 3)
    expected = np.log(integrate.quad(given, 0, 100, epsabs=0)[0])
    assert result.log_evidence == pytest.approx(expected, abs=0.01)


def test_an_exact_fit_with_no_floor_on_sigma_has_no_evidence():
    with pytest.raises(ok.ConvergenceError, match="give its noise level a lower limit"):
        ok.curve_evidence(
            lambda x, a: a, [1, 2, 3], [4, 4, 4], sigma=stats.halfnorm(), prior=[stats.norm(0, 10)]
        )


@pytest.mark.parametrize("floor", [-np.inf, -1e300, -1e30])
def test_a_floor_is_never_the_answer(floor):
    with pytest.raises(ok.ConvergenceError, match="narrow the prior"):
        run(lambda p: np.full(len(p), floor), [UNIT])


def test_an_offset_that_swamps_the_tolerance_is_refused():
    with pytest.raises(ok.ConvergenceError, match="about -1e[+]15 at best, where rounding exceeds"):
        run(lambda p: -1e15 - 1e3 * p[:, 0] ** 2, [stats.norm()])


def test_one_seed_gives_one_result_and_leaves_global_state_alone():
    state = np.random.get_state()  # noqa: NPY002
    first, again, other = (run(*HARD["kink"][:2], seed=seed).log_evidence for seed in (5, 5, 6))
    assert first == again != other
    np.testing.assert_equal(np.random.get_state(), state)  # noqa: NPY002


def test_overflow_where_the_prior_has_no_weight_is_harmless():
    result = run(lambda p: 3 * np.log(np.exp(p[:, 0])) - np.exp(p[:, 0]), [stats.norm(0, 2)])
    grid = np.linspace(-15, 6, 20001)
    expected = np.trapezoid(np.exp(3 * grid - np.exp(grid)) * stats.norm(0, 2).pdf(grid), grid)
    assert result.log_evidence == pytest.approx(np.log(expected), abs=0.01)


@pytest.mark.parametrize("method", [ok.evidence, ok.laplace_evidence])
@pytest.mark.parametrize(
    ("log_likelihood", "prior", "error", "message"),
    [
        (lambda p: np.log(p[0]), {"rate": stats.norm()}, ValueError, "nan at rate = -"),
        (lambda p: np.inf, [UNIT], ValueError, r"inf at theta\[0\] = "),
        (lambda p: p, [UNIT, UNIT], ValueError, "one number"),
        (lambda p: None, [UNIT], TypeError, "real number"),
        (-1.0, [UNIT], TypeError, "simple_hypothesis"),
        (sum, [stats.uniform(0, np.inf)], ValueError, "improper prior cannot be normalised"),
        (sum, [stats.norm(0, -1)], ValueError, "not a proper"),
        (sum, [stats.poisson(3)], TypeError, "discrete"),
        (sum, [stats.Binomial(n=3, p=0.5)], TypeError, "discrete"),
        (sum, [stats.vonmises(1)], ValueError, "vonmises_line"),
        (sum, [stats.norm], TypeError, "call it"),
        (sum, [stats.norm([0, 1])], ValueError, "array parameters"),
        (sum, [(0, 1)], TypeError, "scipy.stats"),
        (sum, stats.multivariate_normal([0, 0]), TypeError, "a name for each of its variables"),
        (sum, [], ValueError, "empty"),
        (sum, [UNIT] * 51, ValueError, "51 parameters, and this method's limit"),
    ],
)
def test_bad_models_are_named(method, log_likelihood, prior, error, message):
    with pytest.raises(error, match=message):
        method(log_likelihood, prior)


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ({"tolerance": 0}, "tolerance is 0; give one positive number"),
        ({"seed": 1.5}, "seed is 1.5; give a whole number"),
        ({"search": np.nan}, "search is nan; give a finite number"),
        ({"peaks": [2]}, "peaks has a point outside the prior's support"),
        ({"max_calls": -9}, "max_calls is -9; give one positive number"),
    ],
)
def test_bad_options_are_named(option, message):
    with pytest.raises(ValueError, match=message):
        run(lambda p: p[:, 0], [UNIT], **option)


def test_a_vectorised_likelihood_must_return_one_value_per_row():
    with pytest.raises(ValueError, match=r"shape \(k,\)"):
        run(lambda p: p.sum(), [UNIT])


def test_a_slow_run_shows_progress_and_can_be_interrupted(monkeypatch, capsys):
    tqdm = calling.tqdm
    monkeypatch.setattr(calling, "tqdm", lambda **options: tqdm(**options, disable=False))
    calls = iter(range(1000))

    def slow(p):
        time.sleep(0.05)
        if next(calls) == 50:
            raise KeyboardInterrupt
        return 0.0

    ok.evidence(lambda p: 0.0, [UNIT])
    assert not any(capsys.readouterr())
    with pytest.raises(KeyboardInterrupt):
        ok.evidence(slow, [UNIT])
    assert " calls/s" in "".join(capsys.readouterr())


def test_a_minute_component_adds_no_density_far_away():
    prior, rng = Prior([stats.norm()] * 2, max_parameters=2), np.random.default_rng(0)
    densities = []
    for width in (1e-10, 1e-120):
        bells = Mixture(
            np.array([0.5, 0.5]), np.zeros((2, 2)), np.array([np.eye(2), width * np.eye(2)])
        )
        with np.errstate(all="ignore"):
            densities.append(Proposal(bells, prior, 4096, rng).log_bell_density(np.ones((1, 2))))
    assert densities[1] == pytest.approx(densities[0])
