"""Every way of holding a column, in the fit and in a new table, gives one answer or is refused."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import ockham_lib as ok
from ockham_lib import plots

GROUPS, Y = list("ababab"), np.array([0, 2, 0, 2, 0, 2])
DAYS = np.arange("2024-01-01", "2024-01-07", dtype="M8[D]")
LABELS = {
    "list": list,
    "array": np.array,
    "objects": lambda values: np.array(values, dtype=object),
    "strings": lambda values: np.array(values, dtype=np.dtypes.StringDType(na_object=None)),
    "pandas array": pd.array,
    "series": pd.Series,
    "categorical": pd.Categorical,
    "index": pd.Index,
}
TABLES = [dict, frozendict, pd.DataFrame]


def fitted(term, x, y=Y):
    """With one coefficient and a vague prior, the fit passes through these data."""
    return ok.curve_evidence(
        lambda t, c: c * np.asarray(term(t), float), x, y, sigma=0.01, prior=[stats.norm(0, 5)]
    )


def is_b(table):
    return np.array([str(each) == "b" for each in table["g"]])


@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize("held", LABELS.values(), ids=LABELS)
def test_labels_are_read_and_gaps_and_strangers_refused(held, table):
    result = fitted(is_b, table({"g": held(GROUPS)}))
    for new in LABELS.values():
        found = result.predict(table({"g": new(["b", "a"])}))["mean"]
        assert found.tolist() == pytest.approx([2, 0], abs=0.01)
        with pytest.raises(ValueError, match="new level, .*'B'"):
            result.predict(table({"g": new(["B"])}))
    with pytest.raises(ValueError, match="missing values, first at position 1"):
        fitted(is_b, table({"g": held(["a", None, *GROUPS[2:]])}))


@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize("new", LABELS.values(), ids=LABELS)
def test_new_labels_get_the_codes_of_the_fit(new, table):
    result = fitted(lambda t: t["g"].codes, {"g": pd.Categorical(GROUPS)})
    assert result.predict(table({"g": new(["b"])}))["mean"].item() == pytest.approx(2, abs=0.01)


@pytest.mark.parametrize("table", TABLES)
def test_new_dates_get_the_unit_of_the_fit_or_are_refused(table):
    result = fitted(lambda t: (t["when"] - DAYS[0]).astype(float), {"when": DAYS}, np.arange(6))
    for new in (["2024-01-09"], pd.to_datetime(["2024-01-09"]), np.array(["2024-01-09"], "M8[s]")):
        assert result.predict(table({"when": new}))["mean"].item() == pytest.approx(8, abs=0.01)
    with pytest.raises(ValueError, match=r"x\['when'\] has .* a finer unit"):
        result.predict(table({"when": pd.to_datetime(["2024-01-03 23:00"])}))


def test_dates_held_as_an_index_stay_one_and_may_be_written_in_several_ways():
    def days(table):
        return (table["when"].values - DAYS[0]) / np.timedelta64(1, "D")

    result = fitted(days, {"when": pd.date_range("2024-01-01", periods=6)}, np.arange(6))
    found = result.predict({"when": ["2024-01-03", "2024-01-03 12:00"]})["mean"]
    assert found.tolist() == pytest.approx([2, 2.5], abs=0.01)


def test_a_list_beside_a_sorted_series_is_paired_by_position():
    table = pd.DataFrame({"on": [True, False] * 3, "x": np.arange(1.0, 7)})
    result = fitted(lambda t: t["on"] * t["x"], dict(table), 2 * table["on"] * table["x"])
    found = result.predict({"on": [True] * 2 + [False] * 4, "x": table["x"][::-1]})["mean"]
    assert found.tolist() == pytest.approx([12, 10, 0, 0, 0, 0], abs=0.02)


@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize("notes", [[(1, 2), (3, 4)], [object(), object()], [{}, {"a": 1}]])
def test_a_column_that_is_not_read_may_hold_anything(notes, table):
    held = np.fromiter([*notes, None] * 2, dtype=object)
    result = fitted(is_b, table({"g": GROUPS, "notes": held}))
    assert result.estimate == pytest.approx([2])


def test_a_dict_may_hold_a_table():
    result = fitted(lambda t: is_b(t["runs"]), {"runs": pd.DataFrame({"g": GROUPS})})
    found = result.predict({"runs": pd.DataFrame({"g": ["b", "a"]})})["mean"]
    assert found.tolist() == pytest.approx([2, 0], abs=0.01)


@pytest.mark.parametrize("table", TABLES)
def test_an_empty_table_is_refused(table):
    with pytest.raises(ValueError, match="x is empty"):
        fitted(is_b, table({"g": GROUPS})).predict(table({"g": []}))


def test_a_time_zone_that_the_fit_lacked_is_refused():
    result = fitted(lambda t: t["when"].dt.day, pd.DataFrame({"when": DAYS}), np.arange(1, 7))
    with pytest.raises(ValueError, match=r"x\['when'\] has another time zone"):
        result.predict(pd.DataFrame({"when": pd.to_datetime(["2024-01-09"], utc=True)}))


def test_a_design_names_its_axis_and_takes_one_of_its_rows():
    design = pd.DataFrame({"one": 1, "dose": np.arange(6)})
    result = ok.linear_evidence(design, 3 + 2 * design["dose"], sigma=0.01, prior_sd=10)
    assert result.predict(design.iloc[4])["mean"].item() == pytest.approx(11, abs=0.01)
    assert plots.fit(result).get_xlabel() == "dose"


def test_a_line_predicts_at_an_index():
    result = ok.linear_evidence([1, 2, 3], [2, 4, 6], sigma=0.001, prior_sd=10)
    assert result.predict(pd.Index([5, 7]))["mean"].tolist() == pytest.approx([10, 14], abs=0.01)
