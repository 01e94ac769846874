from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import ockham_lib as ok

GOOD = {"design": [1, 2, 3], "y": [2, 4, 7], "sigma": 1, "prior_sd": 10}


@pytest.mark.parametrize("argument", ["design", "y", "sigma"])
@pytest.mark.parametrize(
    ("values", "error", "cause"),
    [
        ([1, np.nan, 3], ValueError, "missing"),
        ([1, None, 3], ValueError, "missing"),
        (pd.Series([1, None, 3], dtype="Int64"), ValueError, "missing"),
        (pd.Series([True, None, True], dtype="boolean"), ValueError, "missing"),
        (np.ma.array([1, 2, 3], mask=[0, 1, 0]), ValueError, "masked"),
        ([1, np.inf, 3], ValueError, "infinite"),
        (["1", "2", "3"], TypeError, "text"),
        (pd.Series(["1", "2", "3"]), TypeError, "text"),
        (pd.date_range("2020", periods=3), TypeError, "dates"),
        (pd.date_range("2020", periods=3, tz="UTC"), TypeError, "dates"),
        ([1j, 2, 3], TypeError, "complex"),
        ([], ValueError, "empty"),
        ([[1, 2], [3]], ValueError, "unequal"),
    ],
)
def test_bad_values_name_the_argument_and_the_cause(argument, values, error, cause):
    with pytest.raises(error, match=f"^{argument} .*{cause}"):
        ok.linear_evidence(**GOOD | {argument: values})


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"y": [1, 2]}, "3 rows but y has 2"),
        ({"y": np.ones((3, 2))}, "y has shape"),
        ({"design": np.ones((3, 5001))}, "limit is 5000"),
        ({"design": pd.DataFrame({"dose": [1, None, 3]})}, "column 'dose' has missing"),
        ({"sigma": [1, 2]}, "one per point"),
        ({"sigma": 0}, "sigma must be positive"),
        ({"prior_sd": -1}, "prior_sd must be positive"),
        ({"prior_sd": [1, 2]}, "one per column"),
        ({"prior_sd": np.inf}, "improper prior cannot be normalised"),
        ({"prior_mean": np.nan}, "prior_mean is nan"),
    ],
)
def test_bad_shapes_and_widths(change, message):
    with pytest.raises(ValueError, match=message):
        ok.linear_evidence(**GOOD | change)


@pytest.mark.parametrize(
    "y", [(2, 4, 7), np.uint8([2, 4, 7]), pd.DataFrame([2, 4, 7]), [Fraction(2), 4, 7.0]]
)
def test_ordinary_input_just_works(y):
    assert ok.linear_evidence(**GOOD | {"y": y}).log_evidence == pytest.approx(-6.582355609)


def test_integer_powers_that_have_wrapped_round_are_refused():
    years = np.arange(2000, 2003)
    with pytest.raises(ValueError, match="design has integers beyond"):
        ok.linear_evidence(**GOOD | {"design": years**6})


@pytest.mark.parametrize("design", [np.empty((3, 0)), pd.DataFrame(index=range(3))])
def test_a_design_with_no_columns_is_the_null_model(design):
    known = ok.linear_evidence(**GOOD | {"design": design})
    assert known.log_evidence == pytest.approx(stats.norm.logpdf(GOOD["y"]).sum())
    noise = stats.uniform(1, 9)
    unknown = ok.linear_evidence(**GOOD | {"design": design, "sigma": noise})
    expected = noise.expect(lambda sigma: stats.norm(0, sigma).pdf(GOOD["y"]).prod(), epsabs=0)
    assert unknown.log_evidence == pytest.approx(np.log(expected), abs=1e-6)
