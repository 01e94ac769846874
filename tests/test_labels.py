"""Tables and labelled input: what has a name is matched by it, and only what is used counts."""

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from scipy import stats

import ockham_lib as ok
from tests.test_quiet_mistakes import ERRORS, PRIOR, SHUFFLE, X, Y, exact, fitted

TABLE = pd.DataFrame({"t": X, "p": np.cos(X)})


def posterior_mean(design, y, width):
    return np.linalg.solve(
        design.T @ design + np.eye(design.shape[1]) * (0.3 / width) ** 2, y @ design
    )


@pytest.mark.parametrize("design", [lambda d: d.assign(c=1.0), lambda d: np.c_[d, d.t**0]])
def test_a_new_table_is_matched_by_name(design):
    y = Y + 3 * TABLE.p
    result = ok.linear_evidence(design, y, x=TABLE, sigma=0.3, prior_sd=5)
    expected = posterior_mean(np.c_[TABLE, X**0], y.to_numpy(), 5) @ [8, 0.5, 1]
    new = pd.DataFrame({"id": [77], "p": [0.5], "t": [8]})
    assert result.predict(new)["mean"].item() == pytest.approx(expected)
    with pytest.raises(ValueError, match="no column 'p'"):
        result.with_prior(sigma=stats.expon()).predict(new[["t"]])


def test_a_series_of_priors_is_matched_by_name():
    result = fitted(prior=pd.Series({"b": PRIOR["b"], "a": PRIOR["a"]}))
    assert result.log_evidence == pytest.approx(exact(np.c_[X**0, X], [3, 2], Y), abs=0.01)
    changed = result.with_prior(pd.Series({"b": stats.norm(0, 9)}))
    assert changed.log_evidence == pytest.approx(exact(np.c_[X**0, X], [3, 9], Y), abs=0.01)


def spike(x, centre, height):
    return height * np.exp(-((x - centre) ** 2) / 2e-8)


@pytest.mark.parametrize(
    "peaks", [pd.DataFrame({"height": [7], "centre": [3.3]}), {"height": 7, "centre": 3.3}]
)
def test_peaks_are_matched_by_name_and_dropped_by_a_prior_that_excludes_them(peaks):
    x, prior = np.linspace(3.2998, 3.3002, 9), [stats.uniform(0, 100), stats.uniform(0, 10)]
    y = spike(x, 3.3, 7)
    result = fitted(spike, x, y, prior, peaks=peaks)
    assert result.estimate == pytest.approx([3.3, 7])
    elsewhere = result.with_prior(centre=stats.uniform(50, 10))
    assert elsewhere.log_evidence == pytest.approx(stats.norm.logpdf(y, 0, 0.3).sum(), abs=0.01)


def test_errors_that_have_slipped_against_a_new_x_are_refused():
    new = pd.DataFrame({"t": [9, 2], "error": [0.1, 5]})
    with pytest.raises(ValueError, match="sigma has rows of x's index in a different order"):
        fitted().predict(new.t.sort_values(), sigma=new.error)


def test_an_index_of_several_levels_is_matched_by_position():
    design = pd.DataFrame({"t": X}, index=pd.MultiIndex.from_product([range(4), range(5)]))
    result = ok.linear_evidence(design, pd.Series(Y), sigma=0.3, prior_sd=2)
    assert result.log_evidence == pytest.approx(exact(X, 2, Y))


def line_in_time(d):
    days = (d["when"] - pd.Timestamp("2020-01-01", tz="UTC")) / pd.Timedelta(days=1)
    return np.c_[days**0, days]


def dated(y):
    notes = pd.array(["a", pd.NA] * 10, dtype="string")
    when = pd.Timestamp("2020-01-01", tz="UTC") + pd.to_timedelta(X, "D")
    table = pd.DataFrame({"y": y, "id": SHUFFLE, "note": notes, "when": when}).iloc[SHUFFLE]
    return ok.linear_evidence(line_in_time, table.y, x=table, sigma=0.3, prior_sd=5)


def test_patterns_are_sought_along_the_column_that_the_curve_reads():
    assert dated(1 + 0.02 * X + 0.3 * stats.zscore(ERRORS)).check().problems == []
    assert "neighbouring points stray together" in str(dated(Y + 0.1 * (X - 5) ** 2).check())


def test_plots_run_along_the_column_that_the_curve_reads():
    ax = ok.plots.fit(dated(Y), ax=Figure().subplots())
    assert ax.get_xlabel() == "when, in days from the first"
    assert ax.lines[0].get_linestyle() == "-" and ax.lines[0].get_xdata() == pytest.approx(X)


@pytest.mark.parametrize("layout", [lambda t: {"t": t, "p": t}, lambda t: (t, t)])
def test_a_constant_is_predicted_at_every_point_of_several_predictors(layout):
    found = fitted(lambda _, a: a, layout(X), prior=[PRIOR["a"]]).predict(layout(X[:3]))
    expected = posterior_mean(X[:, None] ** 0, Y, 3).item()
    assert found["mean"].tolist() == pytest.approx([expected] * 3, abs=0.01)


def linear(design, x, y=Y):
    return ok.linear_evidence(design, y, x=x, sigma=0.3, prior_sd=5)


def straight(t):
    return np.c_[np.ones(len(t)), t]


@pytest.mark.parametrize("kind", [list, tuple])
def test_a_dict_of_lists_is_laid_out_by_point(kind):
    result = linear(lambda d: straight(d["t"]), {"t": kind(X)})
    assert str(result.check()) == str(linear(straight, X).check())
    centred = linear(lambda d: straight(d["t"] - np.mean(d["t"])), {"t": kind(X)})
    with pytest.raises(ValueError, match="depends on the other x"):
        centred.predict({"t": [10]})


def test_a_list_of_numpy_numbers_is_one_column():
    assert len(fitted(lambda _, a: a, prior=[PRIOR["a"]]).predict([X.min(), X.max()])) == 2


def test_a_new_table_takes_the_categories_and_the_time_unit_of_the_old():
    days = pd.to_datetime(X, unit="D").as_unit("ns")
    table = pd.DataFrame({"g": pd.Categorical(list("ba") * 10, ["b", "a"]), "day": days})
    result = linear(lambda d: np.c_[d.g.cat.codes, d.day.astype("int64") / 864e11], table)
    new = pd.DataFrame(
        {"g": pd.Categorical(["a"]), "day": pd.to_datetime(["1970-01-04"]).as_unit("s")}
    )
    assert result.predict(new)["mean"].item() == pytest.approx(result.posterior_mean @ [1, 3])
    with pytest.raises(ValueError, match="has a new level"):
        result.predict(new.assign(g="c"))


def test_columns_that_the_curve_does_not_read_may_hold_anything_or_be_left_out():
    odd = {"note": ["x", None] * 10, "t": X, "lists": [[1], [2, 3]] * 10, "raw": [b"\xff"] * 20}
    table = pd.DataFrame(odd).astype({"note": "string"})
    result, plain = linear(lambda d: straight(d.iloc[:, 1]), table), linear(straight, X)
    assert result.check().problems == plain.check().problems
    for new in (table, table[["t"]]):
        assert result.predict(new).to_numpy() == pytest.approx(plain.predict(X).to_numpy())
    with pytest.raises(ValueError, match="no column 't'"):
        result.predict(table.rename(columns={"t": "T"}))


def test_a_constant_is_drawn_on_the_axis_of_the_model_before_it():
    table, ax = TABLE[["p", "t"]], Figure().subplots()
    ok.plots.fit(linear(lambda d: straight(d.t), table), ax=ax)
    ok.plots.fit(linear(lambda d: np.ones(len(d)), table), ax=ax)
    assert [line.get_xdata().tolist() for line in ax.lines] == [X.tolist()] * 4


def test_points_are_not_joined_along_a_column_that_the_curve_does_not_read():
    result = linear(lambda d: straight(d.g == "a"), TABLE.assign(g=list("ab") * 10))
    assert ok.plots.fit(result, ax=Figure().subplots()).lines[0].get_linestyle() == "None"


def test_an_index_that_the_curve_reads_is_the_axis():
    result = linear(lambda d: straight(d.index), TABLE.set_index("t"))
    ax = ok.plots.fit(result, ax=Figure().subplots())
    assert ax.get_xlabel() == "t" and ax.lines[0].get_xdata() == pytest.approx(X)


def test_whole_numbers_left_in_an_index_are_not_names():
    prior, peaks = pd.Series([PRIOR["b"]], index=[3]), pd.Series([0.6, 0.7], index=[8, 5])
    result = fitted(lambda x, b: b * x, prior=prior, peaks=peaks)
    assert result.log_evidence == pytest.approx(exact(X, 2, Y), abs=0.01)


def test_a_prediction_can_be_joined_to_its_table():
    index = pd.MultiIndex.from_product([["a", "b"], [1, 2]], names=["site", "day"])
    table = pd.DataFrame({"dose": [1.0, 2, 3, 4]}, index)
    result = ok.linear_evidence(table, 2 * table.dose, sigma=1e-3, prior_sd=10)
    assert table.join(result.predict(table))["mean"].tolist() == pytest.approx([2, 4, 6, 8])


DAYS = list(pd.to_datetime(["2021-01-01", "2021-01-02"]))


@pytest.mark.parametrize(
    ("old", "term", "new", "message"),
    [
        (["1", "2"], lambda g: g == "2", [1, 2], "has a new level"),
        ([1, 2], lambda g: g == 2, ["1", "2"], "is text or dates, but in the fit it was numbers"),
        (["none", "drug"], lambda g: g == "drug", ["none", "Drug"], "new level, 'Drug'"),
        (["none", "drug"], lambda g: g == "drug", ["none", None], "new level, None"),
        ([1, 2], lambda g: g == 2, [1, np.nan], "has missing values"),
        (DAYS, lambda g: g.dt.day, [2021, 2022], "was dates or times in the fit"),
        (DAYS, lambda g: g.dt.day, ["01/02/2021", "tbd"], "was dates or times in the fit"),
        ([True, False], lambda g: ~g, [1, 2], "new level, 2"),
    ],
)
def test_a_new_column_that_the_curve_would_misread_is_refused(old, term, new, message):
    table = pd.DataFrame({"t": X, "g": old * 10})
    result = linear(lambda d: np.c_[d.t, term(d.g)], table)
    with pytest.raises(ValueError, match=message):
        result.predict(pd.DataFrame({"t": 1.0, "g": new}))
    unread = linear(lambda d: np.c_[d.t], table).predict(pd.DataFrame({"t": 1.0, "g": new}))
    assert unread["mean"].tolist() == pytest.approx([X @ Y / (X @ X)] * 2, rel=1e-3)


def test_ones_and_zeros_stand_for_true_and_false():
    result = linear(lambda d: np.c_[d.t, ~d.g], pd.DataFrame({"t": X, "g": [True, False] * 10}))
    found = result.predict(pd.DataFrame({"t": 0, "g": [1, 0]}))["mean"]
    assert found.tolist() == pytest.approx([0, result.posterior_mean[1]])


def test_a_function_that_sorts_its_rows_is_refused():
    table = pd.DataFrame({"t": X[SHUFFLE]})
    with pytest.raises(ValueError, match="design has rows of x's index in a different order"):
        linear(lambda d: d.sort_values("t"), table)
    with pytest.raises(ValueError, match="f has rows of x's index in a different order"):
        ok.curve_evidence(lambda d, a: a * d.t.sort_values(), table, Y, sigma=1, prior=stats.norm())


@pytest.mark.parametrize("centre", [lambda t: 5, lambda t: t.std()])
def test_a_curve_of_pandas_columns_is_called_in_batches_where_that_gives_the_same(centre):
    calls, table = [], pd.DataFrame({"t": X[:8]})

    def curve(d, a):
        calls.append(a)
        return a * (d.t - centre(d["t"]))

    options = {"sigma": 0.3, "prior": stats.norm(0, 2), "tolerance": 0.02}
    result = ok.curve_evidence(curve, table, Y[:8], **options)
    column = X[:8] - centre(table.t)
    assert result.log_evidence == pytest.approx(exact(column, 2, Y[:8]), abs=0.03)
    assert (len(calls) < result.n_calls / 4) == (centre(table.t) == 5)


def test_numbers_that_repeat_are_not_levels():
    result = linear(lambda d: np.c_[d["dose"]], {"dose": [1, 2] * 10})
    assert result.predict({"dose": [3]})["mean"].item() == pytest.approx(
        3 * result.posterior_mean[0]
    )


@pytest.mark.parametrize("table", [dict, pd.DataFrame])
def test_lists_in_a_dict_are_columns(table):
    result = linear(
        lambda d: np.c_[2 * d["t"], d["g"] == "b"], table({"t": [*X], "g": [*"ab"] * 10})
    )
    slope, step = np.linalg.lstsq(np.c_[2 * X, [0, 1] * 10], Y)[0]
    found = result.predict({"t": [1, 2], "g": ["a", "b"]})["mean"]
    assert found.tolist() == pytest.approx([2 * slope, 4 * slope + step], abs=0.01)
    assert result.predict({"t": [1], "g": ["a"]}).index.tolist() == [0]


@pytest.mark.parametrize("table", [dict, pd.DataFrame])
def test_a_gap_is_refused_if_what_it_might_hold_matters(table):
    x = table({"t": np.where(np.arange(20) == 17, np.nan, X), "early": X < 5})
    options = {"sigma": 0.3, "prior": stats.norm(0, 2)}
    with pytest.raises(ValueError, match=r"x\['t'\] has missing values, first at position 17"):
        ok.curve_evidence(lambda d, a: a * (d["t"] > 5), x, Y, **options)
    result = ok.curve_evidence(lambda d, a: a * np.where(d["early"], d["t"], 0), x, Y, **options)
    assert result.log_evidence == pytest.approx(exact(X * (X < 5), 2, Y), abs=0.01)


def test_an_unused_column_of_integers_may_have_gaps_beside_one_of_indices():
    table = pd.DataFrame({"k": [0, 1] * 10, "notes": pd.array([1, None] * 10, "Int64")})
    result = linear(lambda d: np.eye(2)[d.k], table)
    assert result.posterior_mean == pytest.approx([Y[::2].mean(), Y[1::2].mean()], abs=0.02)
