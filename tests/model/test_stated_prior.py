import numpy as np
import pandas as pd
import pytest
from scipy import special, stats

import ockham_lib as ok
from ockham_lib.model.widening import widened

X, Y = np.array([1.0, 2, 4]), np.array([2.0, 4, 7])
DESIGN, MEAN, COVARIANCE = np.c_[X**0, X], [1, 0.5], np.array([[4, -1.5], [-1.5, 1]])
UNIT, WIDE = stats.uniform(), stats.norm(0, 3)


def line(x, a, b):
    return a + b * x


def test_a_joint_normal_prior_by_every_route():
    predictive = stats.multivariate_normal(
        DESIGN @ MEAN, np.eye(3) + DESIGN @ COVARIANCE @ DESIGN.T
    )
    exact = ok.linear_evidence(DESIGN, Y, sigma=1, prior_mean=MEAN, prior_cov=COVARIANCE)
    assert exact.log_evidence == pytest.approx(predictive.logpdf(Y))
    backwards = {("b", "a"): stats.multivariate_normal(MEAN[::-1], np.flip(COVARIANCE))}
    result = ok.curve_evidence(line, X, Y, sigma=1, prior=backwards)
    assert result.log_evidence == pytest.approx(exact.log_evidence, abs=0.01)
    assert result.posterior_mean[::-1] == pytest.approx(exact.posterior_mean, abs=0.01)
    assert np.flip(result.covariance) == pytest.approx(exact.covariance, rel=1e-4)


def test_a_labelled_prior_covariance_is_matched_by_name_and_suits_an_unknown_sigma():
    design = pd.DataFrame(DESIGN, columns=["a", "b"])
    labelled = pd.DataFrame(np.flip(COVARIANCE), index=["b", "a"], columns=["b", "a"])
    result = ok.linear_evidence(design, Y, sigma=stats.uniform(1, 1e-5), prior_cov=labelled)
    predictive = stats.multivariate_normal(cov=np.eye(3) + DESIGN @ COVARIANCE @ DESIGN.T)
    assert result.log_evidence == pytest.approx(predictive.logpdf(Y), abs=1e-4)


def test_a_dirichlet_prior_gives_the_exact_evidence_of_a_die():
    counts = np.array([3, 3, 2, 2, 9, 11])
    prior = {tuple("abcdef"): stats.dirichlet(np.ones(6))}
    result = ok.evidence(lambda p: np.log(p) @ counts, prior, vectorized=True)
    expected = special.gammaln(counts + 1).sum() + special.gammaln(6) - special.gammaln(36)
    assert result.log_evidence == pytest.approx(expected, abs=0.01)
    assert result.posterior_mean == pytest.approx((counts + 1) / 36, abs=0.002)
    assert result.estimate == pytest.approx(counts / 30, abs=1e-3)


def test_a_number_fixes_a_parameter():
    result = ok.curve_evidence(line, X, Y, sigma=1, prior={"a": 1, "b": WIDE})
    exact = ok.linear_evidence(X, Y - 1, sigma=1, prior_sd=3)
    assert result.log_evidence == pytest.approx(exact.log_evidence, abs=0.01)
    assert list(result.draws(5)) == ["b"] and result.summary().loc["a"].tolist() == [1, 0, 1, 1]
    point = result.with_prior(b=1.5)
    assert point.log_evidence == pytest.approx(stats.norm.logpdf(Y, 1 + 1.5 * X).sum())
    assert point.predict(2)["mean"].item() == 4 and not point.check().problems


@pytest.mark.parametrize("vectorized", [False, True])
def test_parameters_go_by_name_and_an_allowed_region_is_renormalised(vectorized):
    # The middle one of three uniform numbers has a beta(2, 2) distribution.
    result = ok.evidence(
        lambda c, b, a: 3 * np.log(b),
        dict.fromkeys("abc", UNIT),
        vectorized=vectorized,
        allowed=lambda a, b, c: a < b < c,
        tolerance=0.01,
    )
    assert result.log_evidence == pytest.approx(np.log(stats.beta(2, 2).moment(3)), abs=0.03)
    assert result.excluded == 0 and (np.diff(result.sample(100)) > 0).all()


@pytest.mark.parametrize("log_likelihood", [lambda p: np.log(p[0]), lambda p: float(np.log(p))])
def test_one_parameter_may_be_taken_as_a_vector_or_a_number(log_likelihood):
    result = ok.evidence(log_likelihood, {"p": UNIT})
    assert result.log_evidence == pytest.approx(np.log(0.5), abs=0.01)


def test_laplace_takes_names_and_fixed_and_joint_priors():
    prior = {("a", "b"): stats.multivariate_normal(MEAN, COVARIANCE), "s": 1e-3}
    result = ok.laplace_evidence(lambda s, a, b: stats.norm.logpdf([2, 1], [a, b], s).sum(), prior)
    assert result.log_evidence == pytest.approx(prior["a", "b"].logpdf([2, 1]), abs=1e-4)
    assert result.covariance == pytest.approx(np.diag([1e-6, 1e-6, 0]), abs=1e-10)


@pytest.mark.parametrize(
    ("prior", "support"),
    [
        (stats.uniform(-1, 4), (-5, 7)),
        (stats.uniform(1, 4), (0, 12)),
        (stats.uniform(10, 2), (8, 14)),
        (stats.loguniform(1, 10), (0.1, 100)),
        (stats.expon(2, 1), (2, np.inf)),
    ],
)
def test_a_widened_prior_does_not_cross_zero(prior, support):
    assert widened(prior, 3).support() == pytest.approx(support)


@pytest.mark.parametrize("prior", [stats.lognorm(0.1, scale=2), stats.Normal(mu=2, sigma=0.2)])
def test_a_peaked_prior_is_widened_where_it_stands(prior):
    expected = stats.lognorm(0.3, scale=2) if hasattr(prior, "dist") else stats.norm(2, 0.6)
    result = ok.evidence(lambda a: stats.norm.logpdf(a, 2.5, 1e-3), {"a": prior}, vectorized=True)
    wider = result.with_prior(widen=3)
    assert wider.log_evidence == pytest.approx(expected.logpdf(2.5), abs=0.01)
    assert not wider.check().problems


def test_a_condition_that_mixes_rows_is_called_on_one_at_a_time():
    result = ok.evidence(
        lambda a, b: np.log(a),
        {"a": UNIT, "b": UNIT},
        vectorized=True,
        allowed=lambda a, b: a > np.mean([a, b]),
        tolerance=0.02,
    )
    assert result.log_evidence == pytest.approx(np.log(2 / 3), abs=0.03)


@pytest.mark.parametrize(
    ("prior", "options", "error", "message"),
    [
        ({("a", "b"): stats.dirichlet([1, 1, 1])}, {}, TypeError, "a name for each"),
        ({("a", "b"): WIDE}, {}, TypeError, "A joint prior is"),
        ({"a": WIDE, ("a", "b"): stats.dirichlet([1, 1])}, {}, ValueError, "'a' twice"),
        ({"a": WIDE, "c": WIDE}, {}, ValueError, "prior has 'c', but log_likelihood takes"),
        ({"a": WIDE, "b": WIDE}, {"allowed": lambda a, c: a < c}, ValueError, "allowed takes 'c'"),
        ({"a": WIDE, "b": WIDE}, {"allowed": lambda a, b: a - b}, TypeError, "True or False"),
        (
            {"a": WIDE, "b": WIDE},
            {"allowed": lambda a, b: a == b},
            ValueError,
            "too little of the prior",
        ),
    ],
)
def test_bad_priors_are_explained(prior, options, error, message):
    with pytest.raises(error, match=message):
        ok.evidence(lambda a, b: -(a**2) - b**2, prior, **options)


def test_one_parameter_that_reads_both_ways_is_right_or_refused():
    design, y = np.array([[1.0], [2], [3]]), np.array([2.0, 4, 7])
    prior = {"beta": stats.norm(0, 10)}
    result = ok.evidence(lambda beta: stats.norm.logpdf(y - design @ beta).sum(), prior)
    expected = stats.multivariate_normal(cov=100 * design @ design.T + np.eye(3)).logpdf(y)
    assert result.log_evidence == pytest.approx(expected, abs=0.01)
    with pytest.raises(ValueError, match="one value if 'beta' is a number, and another"):
        ok.evidence(lambda beta: stats.norm.logpdf(y - np.dot(design, beta)).sum(), prior)


@pytest.mark.parametrize(("start", "support"), [(1, (0, 400)), (-3, (-400, 0))])
def test_a_prior_widened_twice_does_not_cross_zero(start, support):
    assert widened(widened(stats.uniform(start, 2), 100), 2).support() == support


def test_too_many_decades_are_refused():
    with pytest.raises(ValueError, match=r"widen is 1000.*smaller factor"):
        widened(stats.loguniform(0.1, 10), 1000)


def test_a_run_that_ends_early_is_not_blamed_on_its_allowed_region():
    def run(**options):
        prior = {"a": stats.norm(), "b": stats.norm()}
        ok.evidence(lambda a, b: 0 * a - 7, prior, allowed=lambda a, b: a < b, **options)

    with pytest.raises(ok.ConvergenceError, match="within 10,000 likelihood calls"):
        run(max_calls=10_000, vectorized=True)
