"""Ordinary input that could give a wrong number with no complaint. Each is right, or is refused."""

import copy
import pickle
from concurrent.futures import ProcessPoolExecutor
from io import StringIO

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from scipy import integrate, special, stats

import ockham_lib as ok

rng = np.random.default_rng(1)
X = np.linspace(0, 10, 20)
ERRORS = rng.normal(0, 0.3, 20)
Y, SHUFFLE, LEVELS = 1 + 0.5 * X + ERRORS, rng.permutation(20), np.linspace(0.1, 0.6, 20)
DESIGN, PRIOR = np.c_[X**0, X], {"a": stats.norm(0, 3), "b": stats.norm(0, 2)}
MASKED = np.ma.masked_equal(np.where(np.arange(20) == 3, -999, X), -999)
pooled_data = Y


def line(x, a, b):
    return a + b * x


def line_in_table(table, a, b):
    return a + b * np.asarray(table["x"])


def fitted(f=line, x=X, y=Y, prior=PRIOR, **options):
    return ok.curve_evidence(f, x, y, prior=prior, **{"sigma": 0.3} | options)


def exact(columns, widths, y):
    columns = np.reshape(columns, (len(y), -1)) * widths
    return stats.multivariate_normal(cov=columns @ columns.T + 0.09 * np.eye(len(y))).logpdf(y)


def test_peaks_follow_the_order_of_the_prior():
    def spike(x, centre, height):
        return height * np.exp(-((x - centre) ** 2) / 2e-8)

    x = np.linspace(3.2998, 3.3002, 9)
    prior = {"height": stats.uniform(0, 10), "centre": stats.uniform(0, 100)}
    result = fitted(spike, x, spike(x, 3.3, 7), prior, peaks=[[7, 3.3]])
    assert result.estimate == pytest.approx([3.3, 7])


def likelihood_of_a_global(a):
    return stats.norm.logpdf(pooled_data, a, 2).sum(axis=1)


def test_a_pool_that_holds_old_data_is_refused(monkeypatch):
    with ProcessPoolExecutor(1) as pool:
        pool.submit(int).result()
        monkeypatch.setitem(globals(), "pooled_data", 2 * Y)
        with pytest.raises(ValueError, match="workers give another log-likelihood"):
            prior = {"a": PRIOR["a"]}
            ok.evidence(likelihood_of_a_global, prior, vectorized=True, workers=pool.map)


def test_workers_that_import_old_data_are_refused(monkeypatch):
    monkeypatch.setitem(globals(), "pooled_data", 2 * Y)
    with pytest.raises(ValueError, match="workers give another log-likelihood"):
        ok.evidence(likelihood_of_a_global, {"a": PRIOR["a"]}, vectorized=True, workers=2)


def test_a_condition_that_has_changed_is_refused():
    limit = 0.4
    result = fitted(allowed=lambda b: b > limit)
    limit = -5
    with pytest.raises(ValueError, match="no longer gives what it did"):
        result.with_prior(widen=2)


def test_a_curve_that_needs_all_of_x_is_not_carried_to_new_x():
    groups = pd.DataFrame({"g": list("aabbccaa")})
    heights, far = [1, 1, 5, 5, 9, 9, 1, 1], PRIOR | {"a": stats.norm(1e7, 10)}
    for result, new in [
        (fitted(lambda d, a, b: line(d["x"] - d["x"].mean(), a, b), {"x": X}), {"x": X[:2]}),
        (fitted(lambda x, a, b: line(x - x.mean(), a, b), y=Y + 1e7, prior=far), [20, 21]),
        (ok.linear_evidence(pd.get_dummies, heights, x=groups, sigma=1, prior_sd=9), groups[4:5]),
    ]:
        with pytest.raises(ValueError, match="depends on the other x"):
            result.predict(new)


def test_a_table_is_carried_to_new_x_and_keeps_its_index():
    slope = ok.linear_evidence(DESIGN, Y, sigma=0.3, prior_sd=[3, 2]).posterior_mean
    new = pd.DataFrame({"x": [20, 21]}, index=[7, 4])
    found = fitted(line_in_table, pd.DataFrame({"x": X})).predict(new)["mean"]
    assert found.to_dict() == pytest.approx({7: slope @ [1, 20], 4: slope @ [1, 21]}, abs=0.03)
    by_name = fitted(line_in_table, {"x": X}).predict({"x": np.array([20, 21])})["mean"]
    assert by_name.tolist() == pytest.approx(found.tolist())


def test_noise_that_needs_the_whole_curve_says_nothing_of_a_new_measurement():
    def noise(mean):
        return stats.norm(mean, 0.05 * np.abs(mean).max(axis=-1, keepdims=True))

    assert list(fitted(sigma=None, noise=noise).predict([0])) == ["mean", "low", "high"]


def test_rows_that_have_slipped_are_refused_wherever_they_enter():
    table = pd.DataFrame({"x": X, "y": Y})
    table.loc[2, "x"] = table.loc[15, "y"] = np.nan
    y, levels = pd.Series(Y), pd.Series(LEVELS).iloc[SHUFFLE]
    for attempt in [
        lambda: fitted(x=table.x.dropna(), y=table.y.dropna()),
        lambda: fitted(line_in_table, {"x": pd.Series(X).iloc[SHUFFLE]}, y),
        lambda: fitted(y=y, sigma=None, noise=lambda mean: stats.norm(mean, levels)),
        lambda: ok.linear_evidence(DESIGN, y, sigma=1, prior_sd=3).with_prior(sigma=levels),
    ]:
        with pytest.raises(ValueError, match="rows of y's index in a different order"):
            attempt()


def test_a_lagged_series_is_matched_by_position():
    y = pd.Series(Y)
    result = ok.linear_evidence(y[:-1], y[1:], sigma=0.3, prior_sd=2)
    assert result.log_evidence == pytest.approx(exact(Y[:-1], 2, Y[1:]))


def test_masks_are_refused_wherever_they_enter():
    for options in [
        {"f": lambda x, a, b: a * x[0] + b * x[1], "x": (X**0, MASKED)},
        {"f": line_in_table, "x": {"x": MASKED}},
        {"sigma": None, "noise": lambda mean: stats.norm(mean, 1 + abs(MASKED))},
    ]:
        with pytest.raises(ValueError, match="has masked values"):
            fitted(**options)


@pytest.mark.parametrize("table", [pd.DataFrame, dict])
def test_integers_in_a_table_do_not_wrap_round_and_may_still_be_indices(table):
    t, group = np.arange(1, 21) * 5000, np.arange(20) % 2
    x, signs = table({"t": t, "group": group}), np.array([1, -1])
    column = signs[group] * t.astype(float) ** 4
    y = 5e-20 * column + ERRORS

    def design(d):
        return signs[d["group"]] * np.asarray(d["t"]) ** 4

    curve = fitted(lambda d, a: a * design(d), x, y, [stats.norm(0, 1e-19)])
    linear = ok.linear_evidence(design, y, x=x, sigma=0.3, prior_sd=1e-19)
    expected = exact(column, 1e-19, y)
    assert [curve.log_evidence, linear.log_evidence] == pytest.approx([expected] * 2, abs=0.01)


def test_both_spellings_of_a_uniform_prior_widen_alike():
    result = fitted(prior={"a": 1, "b": stats.Uniform(a=-0.4, b=0.6)}).with_prior(widen=10)
    assert result.describe_prior()["b"] == "uniform from -4.9 to 5.1"


def test_unlike_curves_are_not_averaged():
    raw = {k: ok.linear_evidence(X**k, Y, sigma=30, prior_sd=0.1) for k in (1, 2)}
    with pytest.raises(ValueError, match="different designs"):
        ok.compare(raw).predict([3])

    counts = np.random.default_rng(0).poisson(20, 20)

    def level(noise, prior):
        return fitted(lambda x, a: a, y=counts, prior=[prior], sigma=None, noise=noise)

    rate = level(stats.poisson, stats.loguniform(1, 100))
    log_rate = level(lambda mean: stats.poisson(np.exp(mean)), stats.uniform(0, 4.6))
    with pytest.raises(ValueError, match="a rate and a log rate"):
        ok.compare({"rate": rate, "log rate": log_rate}).predict([1])
    spread = level(lambda mean: stats.nbinom(99, 99 / (99 + mean)), stats.uniform(0, 100))
    found = ok.compare({"counts": rate, "spread": spread}).predict([1])["mean"]
    assert found.item() == pytest.approx(counts.mean(), abs=0.1)


def test_curves_of_different_x_are_not_averaged():
    def straight(x, y=Y):
        return ok.linear_evidence(lambda x: np.c_[x**0, x], y, x=x, sigma=3, prior_sd=5)

    with pytest.raises(ValueError, match="different x"):
        ok.compare({"x": straight(X), "log x": straight(np.log1p(X))}).predict([3])
    with pytest.raises(ValueError, match="different x"):
        ok.compare({"x": straight(X), "reversed": straight(X[::-1])}).predict([3])
    both = ok.compare({"x": straight(X), "shuffled": straight(X[SHUFFLE], Y[SHUFFLE])})
    assert both.predict([3])["mean"].item() == pytest.approx(straight(X).posterior_mean @ [1, 3])


@pytest.mark.parametrize(
    ("family", "link", "usual"),
    [(stats.poisson, np.exp, 0.6), (stats.bernoulli, special.expit, 0.6)],
)
def test_a_link_is_seen_however_small_the_counts(family, link, usual):
    def level(noise, prior):
        y = family.rvs(usual, size=20, random_state=0)
        return fitted(lambda x, a: a, y=y, prior=[prior], sigma=None, noise=noise)

    plain, linked = level(family, stats.uniform()), level(lambda m: family(link(m)), stats.norm())
    for models in ({"a": plain, "b": linked}, {"b": linked, "a": plain}):
        with pytest.raises(ValueError, match="a rate and a log rate"):
            ok.compare(models).predict([1])


@pytest.mark.parametrize(
    "noise",
    [
        lambda mean: stats.cauchy(mean, 0.2),
        lambda mean: stats.lognorm(0.2, scale=mean),
        lambda mean: stats.gamma(25, scale=mean / 25),
    ],
)
def test_noises_that_share_a_mean_or_a_median_are_averaged(noise):
    options = {"y": 2 + ERRORS, "prior": [stats.uniform(1, 2)]}
    models = {
        "Gaussian": fitted(lambda x, a: a, **options),
        "other": fitted(lambda x, a: a, sigma=None, noise=noise, **options),
    }
    both = ok.compare(models)
    expected = sum(both.probabilities[name] * models[name].posterior_mean[0] for name in models)
    assert both.predict([1])["mean"].item() == pytest.approx(expected, abs=0.005)


@pytest.mark.parametrize("noise", [lambda m: stats.norm(m, LEVELS + 1), ok.CorrelatedNoise(1, 2)])
def test_a_new_sigma_does_not_replace_another_kind_of_noise(noise):
    with pytest.raises(ValueError, match="sigma would replace the noise"):
        fitted(sigma=None, noise=noise).predict([5], sigma=0.1)


def test_a_curve_joined_from_pieces_is_refused_where_x_is_out_of_order():
    result = fitted(lambda x, a, b: np.concatenate([a + 0 * x[x < 5], b + 0 * x[x >= 5]]))
    expected = [Y[:10].mean(), Y[10:].mean()]
    assert result.predict([2, 8])["mean"].tolist() == pytest.approx(expected, abs=0.02)
    with pytest.raises(ValueError, match="depends on the other x"):
        result.predict([8, 2])


@pytest.mark.parametrize("n", [60, 60_000])
def test_a_centred_term_is_seen_even_if_the_data_give_it_no_weight(n):
    x = np.linspace(0, 10, n)
    result = ok.linear_evidence(
        lambda x: np.c_[x**0, x, (x - x.mean()) ** 2], 1 + 2 * x, x=x, sigma=1, prior_sd=10
    )
    with pytest.raises(ValueError, match="depends on the other x"):
        result.predict([30])


def test_an_angle_with_two_peaks_is_not_widened():
    prior = [stats.norm(0, 2), stats.uniform(0, 2 * np.pi)]
    result = fitted(lambda x, a, phase: a * np.sin(x + phase), y=np.sin(X + 2.5), prior=prior)
    assert result.with_prior(widen=0.3).describe_prior()["phase"] == "uniform from 0 to 6.283"


def test_a_solver_whose_small_errors_depend_on_x_can_predict():
    def decay(t, rate):
        return 5 * np.exp(-rate * t) * (1 + 1e-4 * np.sin(t.max()))

    result = fitted(decay, y=5 * np.exp(-0.3 * X), prior=[stats.uniform()])
    assert result.predict([2])["mean"].item() == pytest.approx(5 * np.exp(-0.6), abs=0.02)


def test_a_model_with_nothing_to_widen_keeps_its_evidence():
    empty = ok.linear_evidence(np.empty((20, 0)), Y, sigma=3, prior_sd=1)
    found = empty.with_prior(widen=3, sigma=2).log_evidence
    assert found == pytest.approx(stats.norm.logpdf(Y, 0, 2).sum())
    assert ok.simple_hypothesis(-3).with_prior(widen=3).log_evidence == -3


@pytest.mark.parametrize("turn", [2 * np.pi, 6.28])
def test_a_phase_near_zero_is_one_peak(turn):
    prior = {"size": 1, "phase": stats.uniform(0, turn)}
    y = np.sin(X) + ERRORS
    result = fitted(lambda x, size, phase: size * np.sin(x + phase), y=y, prior=prior)
    row = result.summary()
    phases = np.linspace(-1, 1, 2001)
    weights = special.softmax(stats.norm.logpdf(y, np.sin(X + phases[:, None]), 0.3).sum(axis=1))
    mean = weights @ phases
    sd = np.sqrt(weights @ (phases - mean) ** 2)
    found = row.loc["phase"] - np.array([1, 0, 1, 1]) * 2 * np.pi * (row["mean"]["phase"] > np.pi)
    assert found.tolist() == pytest.approx([mean, sd, mean - 2 * sd, mean + 2 * sd], abs=0.015)
    assert result.draws().phase.std() == pytest.approx(sd, rel=0.1)
    assert result.with_prior(widen=1.5).describe_prior() == result.describe_prior()


def test_a_family_that_would_take_the_curve_as_its_location_is_refused():
    with pytest.raises(TypeError, match=r"lambda mean: stats.expon\(scale=mean\)"):
        fitted(sigma=None, noise=stats.expon)


@pytest.mark.parametrize("family", [stats.Normal, stats.make_distribution(stats.poisson)])
def test_a_class_of_distributions_is_told_to_name_the_curve(family):
    with pytest.raises(TypeError, match="Say which is the curve"):
        fitted(sigma=None, noise=family)


@pytest.mark.parametrize("copied", [copy.deepcopy, lambda each: pickle.loads(pickle.dumps(each))])
def test_a_copy_of_a_result_keeps_its_normal_prior(copied):
    prior = {
        "a": stats.Normal(mu=0, sigma=3),
        "b": stats.truncate(stats.Normal(mu=0, sigma=2), -50),
    }
    again = copied(fitted(prior=prior)).with_prior()
    assert again.log_evidence == pytest.approx(exact(DESIGN, [3, 2], Y), abs=0.01)


def test_logistic_regression_whose_probabilities_round_to_1():
    x, y = np.arange(6) - 2.5, [0, 1, 3, 6, 9, 10]

    def joint(slope):
        return stats.binom.pmf(y, 10, special.expit(slope * x)).prod() * stats.norm.pdf(slope, 0, 2)

    result = ok.curve_evidence(
        lambda x, slope: special.expit(slope * x),
        x,
        y,
        noise=lambda p: stats.Binomial(n=10, p=p),
        prior=[stats.norm(0, 2)],
    )
    assert result.log_evidence == pytest.approx(np.log(integrate.quad(joint, -3, 9)[0]), abs=0.01)


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("t,y\n01/13/2024,1\n02/01/2024,2", {"dayfirst": True}, "not a date like the first"),
        ("t;y\n1;0.125\n2;1.250", {"thousands": "."}, "thousands and decimal are both"),
        ("t;y\n1;0,125\n2;1,250", {"thousands": ","}, "has '0,125' in row 1"),
        ("1.0D0,2.0D0\n1,2\n3,4", {}, "looks like data and not a header"),
    ],
)
def test_an_option_that_a_table_contradicts_is_refused(text, options, cause):
    with pytest.raises(ValueError, match=cause):
        ok.datasets.read(StringIO(text), x=0, y=1, **options)


def test_blank_lines_do_not_count_as_rows():
    data = ok.datasets.read(StringIO("t,y\n\n1,2\n\n3,4\n5,6"), x=0, y=1, nrows=2)
    assert data.x.tolist() == [1, 3]


def test_plots_do_not_join_groups_or_follow_a_runaway_curve():
    table = pd.DataFrame({"x": X, "group": np.arange(20) % 2})
    grouped = fitted(lambda d, a, b: a * d.group.to_numpy() + b * d.x.to_numpy(), table)
    ax = ok.plots.fit(grouped, ax=Figure().subplots())
    assert {each.get_linestyle() for each in ax.lines} == {"None"}
    growth = fitted(lambda x, a, b: a * np.exp(b * x))
    low, high = ok.plots.priors(growth, Figure().subplots()).get_ylim()
    assert -1000 < low < Y.min() and Y.max() < high < 1000


def test_a_parameter_that_spans_decades_gets_a_logarithmic_axis():
    result = fitted(
        lambda x, a, b: a + 0.5 * x + b * 1e-9, prior=[PRIOR["a"], stats.loguniform(1, 1e6)]
    )
    axes = ok.plots.corner(result, Figure().subplots(2, 2))
    assert (axes[1, 0].get_xscale(), axes[1, 0].get_yscale()) == ("linear", "log")


@pytest.mark.parametrize("table", [dict, pd.DataFrame])
def test_a_gap_is_blamed_on_the_column_that_the_curve_reads(table):
    gapped = np.where(np.arange(20) == 3, np.nan, X)
    with pytest.raises(ValueError, match=r"x\['x'\] has missing values, first at position 3"):
        fitted(line_in_table, table({"notes": gapped[::-1], "x": gapped}))
    result = fitted(line_in_table, table({"notes": gapped, "x": X}))
    assert result.log_evidence == pytest.approx(exact(DESIGN, [3, 2], Y), abs=0.01)


@pytest.mark.parametrize("table", [dict, pd.DataFrame])
@pytest.mark.parametrize("gap", [None, np.nan, pd.NA])
def test_a_gap_among_labels_is_not_taken_for_the_other_group(table, gap):
    def step(t, a, b):
        return a + b * (t["group"].astype(str) == "treated")

    groups = ["treated", "control", "treated", gap] + ["control"] * 16
    with pytest.raises(ValueError, match=r"x\['group'\] has missing values, first at position 3"):
        fitted(step, table({"group": groups}))


def test_a_later_prior_may_be_an_iterator():
    again = fitted().with_prior(stats.norm(0, width) for width in (0.5, 9))
    assert again.log_evidence == pytest.approx(exact(DESIGN, [0.5, 9], Y), abs=0.01)


def test_a_later_sigma_is_checked_as_the_first_was():
    with pytest.raises(ValueError, match="sigma's distribution allows negative values"):
        fitted(sigma=stats.uniform(0.1, 1)).with_prior(sigma=stats.norm(1, 1))
    with pytest.raises(ValueError, match="sigma's distribution allows negative values"):
        widened = fitted(sigma=stats.uniform(0.1, 1)).with_prior(widen=2)
        widened.with_prior([*PRIOR.values(), stats.norm(1, 1)])
    with pytest.raises(ValueError, match="sigma is no parameter"):
        fitted().with_prior(sigma=1)
    with pytest.raises(ValueError, match="sigma must be positive"):
        fitted().predict([1], sigma=-1)


def test_a_model_of_another_x_is_noticed_however_badly_it_loses():
    y = 1 + 5 * np.log(1 + X) + ERRORS
    both = ok.compare({"line": fitted(y=y), "log": fitted(x=np.log(1 + X), y=y)})
    assert both.probabilities["line"] < 1e-10
    with pytest.raises(ValueError, match="different x"):
        both.predict([5])


def test_one_noise_about_its_median_is_averaged_with_another_about_its_mean():
    noises = lambda m: stats.lognorm(0.3, scale=m), lambda m: stats.gamma(10, scale=m / 10)
    prior = [stats.uniform(0.5, 1), stats.uniform(0, 1)]
    results = {str(j): fitted(sigma=None, noise=g, prior=prior) for j, g in enumerate(noises)}
    assert ok.compare(results).predict([4])["mean"].item() == pytest.approx(3, abs=0.3)
