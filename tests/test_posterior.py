import pickle
import warnings

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from scipy import stats

import ockham_lib as ok

X, Y = np.array([1.0, 2, 3]), np.array([2.0, 4, 7])
# Under a prior this wide, the slope's posterior is normal about its least-squares value.
SLOPE = stats.norm(X @ Y / (X @ X), (X @ X) ** -0.5)


def line(x, a):
    return a * x


def column(x):
    return x


EXACT = ok.linear_evidence(column, Y, x=X, sigma=1, prior_sd=1e3)
SAMPLED = ok.curve_evidence(line, X, Y, sigma=1, prior=[stats.norm(0, 1e3)])
both = pytest.mark.parametrize("result", [EXACT, SAMPLED], ids=["exact", "sampled"])


@both
def test_the_summary(result):
    expected = [SLOPE.mean(), SLOPE.std(), *SLOPE.interval(0.9)]
    assert result.summary(0.9).iloc[0].tolist() == pytest.approx(expected, abs=0.02)


@both
@pytest.mark.parametrize("x", [[4], [0, 4]])
def test_predictions_for_the_curve_and_for_a_new_measurement(result, x):
    curve = stats.norm(4 * SLOPE.mean(), 4 * SLOPE.std())
    new = stats.norm(curve.mean(), np.hypot(curve.std(), 1))
    expected = [curve.mean(), *curve.interval(0.95), *new.interval(0.95)]
    assert result.predict(x).loc[4].tolist() == pytest.approx(expected, abs=0.15)


def test_errors_stated_point_by_point_say_nothing_of_a_new_point():
    result = ok.linear_evidence(X, Y, sigma=[1, 1, 1], prior_sd=1e3)
    assert list(result.predict(X)) == ["mean", "low", "high"]
    assert result.predict([0], sigma=5)["new_high"].item() == pytest.approx(9.8, abs=0.2)


def test_predicted_counts_follow_the_negative_binomial():
    result = ok.curve_evidence(line, [1], [20], noise=stats.poisson, prior=[stats.expon(0, 1e6)])
    found = result.predict([1], 0.8)[["new_low", "new_high"]].iloc[0]
    assert found.tolist() == pytest.approx(stats.nbinom(21, 0.5).interval(0.8), abs=1)


def test_models_are_averaged_by_their_probabilities():
    def level(height):
        return ok.curve_evidence(lambda x, a: a, [0], [0], sigma=1, prior={"a": height})

    comparison = ok.compare({"low": level(-1), "high": level(1)}, {"low": 0.9, "high": 0.1})
    assert comparison.predict(0).iloc[0].tolist()[:3] == pytest.approx([-0.8, -1, 1])
    assert comparison.predict(0, level=0.5)["high"].item() == -1


def test_draws_beyond_those_stored_are_new():
    draws = SAMPLED.draws(20_000, seed=1)["a"]
    assert draws.nunique() > 19_900
    assert [draws.mean(), draws.std()] == pytest.approx([SLOPE.mean(), SLOPE.std()], abs=0.01)
    unknown = ok.linear_evidence(X, Y, sigma=stats.loguniform(0.1, 3), prior_sd=9)
    sigmas = unknown.draws(20_000, seed=1)["sigma"]
    assert sigmas.nunique() > 19_900
    assert sigmas.mean() == pytest.approx(unknown.posterior_mean[1], rel=0.02)


def test_corner_and_arviz_take_the_draws():
    draws = ok.linear_evidence(X, Y, sigma=stats.loguniform(0.1, 3), prior_sd=9).draws(seed=0)
    with warnings.catch_warnings(action="ignore"):  # ArviZ announces its next version.
        import arviz
        import corner
    figure = corner.corner(draws, fig=Figure())
    assert figure.axes[-1].get_xlabel() == "sigma"
    dataset = arviz.convert_to_dataset({name: draws[name].to_numpy()[None] for name in draws})
    assert float(dataset["sigma"].mean()) == pytest.approx(draws["sigma"].mean())


@both
def test_a_wide_prior_costs_in_proportion_to_its_width(result):
    wider = result.with_prior(widen=3)
    assert wider.log_evidence - result.log_evidence == pytest.approx(-np.log(3), abs=0.01)
    assert list(wider.describe_prior().values()) == ["normal, 0 ± 3000"]
    assert wider.predict(1)["mean"].item() == pytest.approx(SLOPE.mean(), abs=0.02)


def test_a_prior_is_changed_by_name():
    expected = stats.multivariate_normal(2 * X, np.eye(3) + np.outer(X, X)).logpdf(Y)
    assert EXACT.with_prior(prior_mean=2, prior_sd=1).log_evidence == pytest.approx(expected)
    assert SAMPLED.with_prior(a=stats.norm(2, 1)).log_evidence == pytest.approx(expected, abs=0.01)
    with pytest.raises(ValueError, match=r"b is no parameter .* choose from \['a'\]"):
        SAMPLED.with_prior(b=stats.norm())


@both
def test_a_result_can_be_pickled(result):
    assert pickle.loads(pickle.dumps(result)).predict(X).equals(result.predict(X))


def test_a_result_does_not_follow_later_changes_to_the_readers_arrays():
    design, y = pd.DataFrame({"a": X, "b": 1.0}), Y.copy()
    result = ok.linear_evidence(design, y, sigma=1, prior_sd=10)
    y[0], design.loc[0, "a"] = 99, 99
    assert result.with_prior().log_evidence == result.log_evidence
    assert result.predict(design[["b", "a"]]).equals(result.predict(design))


def test_correlated_noise_is_carried_into_a_prediction():
    x, y, new = np.array([3.0, 0, 1]), np.array([1.0, -1, 2]), np.array([-1, 0.5, 2.5, 3.5])
    noise = ok.CorrelatedNoise(2, 4)
    result = ok.curve_evidence(lambda x, a: a, x, y, noise=noise, prior={"a": 0})
    kernel = 4 * np.exp(-np.abs(np.r_[x, new][:, None] - x) / 4)
    weights = kernel[3:] @ np.linalg.inv(kernel[:3])
    ends = stats.norm(weights @ y, np.sqrt(4 - (weights * kernel[3:]).sum(axis=1))).interval(0.95)
    found = result.predict(new)[["new_low", "new_high"]].to_numpy().T
    assert found == pytest.approx(np.array(ends), abs=0.15)


def test_a_curve_that_centres_x_is_not_carried_to_other_x():
    result = ok.linear_evidence(lambda x: x - x.mean(), Y, x=X, sigma=1, prior_sd=1e3)
    assert result.predict(X)["mean"].tolist() == pytest.approx([-2.5, 0, 2.5], abs=1e-4)
    with pytest.raises(ValueError, match="depends on the other x"):
        result.predict([4, 5])


def test_a_function_that_has_changed_is_not_used():
    power = 1
    curve = ok.curve_evidence(lambda x, a: a * x**power, X, Y, sigma=1, prior=[stats.norm(0, 9)])
    linear = ok.linear_evidence(lambda x: x**power, Y, x=X, sigma=1, prior_sd=9)
    power = 2
    for use in (
        lambda: curve.draws(5000),
        curve.with_prior,
        linear.check,
        lambda: linear.predict(1),
    ):
        with pytest.raises(ValueError, match="no longer gives what it did"):
            use()
    assert "could not be checked" in repr(ok.compare({"curve": curve, "linear": linear}))


def test_a_far_interval_takes_more_draws_or_is_refused():
    ends = SAMPLED.summary(0.997).iloc[0][["low", "high"]].tolist()
    assert ends == pytest.approx(SLOPE.interval(0.997), abs=0.05)
    with pytest.raises(ValueError, match="too far out"):
        EXACT.summary(0.9999994)
