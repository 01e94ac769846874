"""Lesson 12's own cells, run on other people's data."""

from io import BytesIO, StringIO

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from ockham_lib import datasets
from tests import nist, public
from tests.datasets.test_tables import SAVED
from tools.notebooks import LESSONS, code_cells, run, tags

T = np.linspace(0, 1, 30)
ERRORS = np.random.default_rng(0).normal(size=30)
# As LibreOffice exports one sheet under English and German settings.
ENGLISH = """Zeit,Temperatur °C
0.5,1020.25
1,1021.1
1.5,1022.4
2,1023
2.5,1024.3
3,1025.15
"""
GERMAN = """Zeit,Temperatur °C
"0,5","1020,25"
1,"1021,1"
"1,5","1022,4"
2,1023
"2,5","1024,3"
3,"1025,15"
"""


def table(x, y, sigma=None, names=("$x", "y_$")):
    columns = dict(zip([*names, "error"], [x, y, 1 if sigma is None else sigma], strict=True))
    text = StringIO(pd.DataFrame(columns).to_csv(index=False))
    return datasets.read(text, x=names[0], y=names[1], sigma=None if sigma is None else "error")


def run_template(data, edit_models=None, until="findings", **settings):
    """Return the lesson's names, once `until` is among them or else at its end."""
    names = {}
    for cell in code_cells(LESSONS[12]):
        run(cell.source, names)
        if "settings" in tags(cell):
            names.update(data=data, **settings)
        elif "edit-me" in tags(cell) and edit_models:
            names["models"] = edit_models(names)
        if until in names:
            break
    return names


def verdict(data, **settings):
    """Return the leader, and the comparison as the reader sees it."""
    names = run_template(data, until="comparison", **settings)
    return names["first"], " ".join(repr(names["comparison"]).split())


def test_a_scale_left_from_other_data():
    for noise in (None, 20):
        shown = verdict(table(30 * T, 100 + 900 * T + 20 * ERRORS), y_scale=3, noise=noise)[1]
        assert "The prior does not reach the data" in shown


def test_a_noise_level_left_from_other_data():
    shown = verdict(table(T, 0.02 + 0.01 * T + 1e-4 * ERRORS), noise=3)[1]
    assert "The scatter is far less than the stated noise" in shown


def test_a_code_for_a_missing_value_is_named_in_the_report():
    y = np.where(np.arange(30) == 17, -999, 100 * T + ERRORS)
    report = " ".join(repr(run_template(table(T, y), until=None)["report"]).split())
    assert "should not be relied on" in report and "row 17 (x = 0.5862069, y = -999)" in report


def test_four_points_do_not_go_to_the_curve_through_them_all():
    assert verdict(table([1, 2, 3, 4], [1.2, 1.7, 3.3, 3.9]))[0] == "line"


def test_errors_that_span_three_decades_raise_no_alarm_and_are_drawn():
    sigma = np.geomspace(0.01, 10, 30)
    names = run_template(table(T, 5 * T + sigma * ERRORS, sigma))
    assert names["first"] == "line" and not names["findings"].problems
    bars = names["lower"].collections[-1].get_segments()
    assert [np.ptp(bar[:, 1]) / 2 for bar in bars] == pytest.approx(sigma)


def test_a_short_list_with_a_curve_of_the_readers_own():
    def edit_models(names):
        mine = names["curve"](lambda x, a: a * np.sin(3 * x), a=stats.norm(0, 10))
        return {"line": names["polynomial"](1), r"my $\wave": mine}

    data = table(
        T, np.sin(3 * T) + 0.05 * ERRORS, names=("$x", "a name of forty characters, $ or so" * 2)
    )
    names = run_template(data, edit_models, until=None)
    assert names["first"] == r"my $\wave" and names["grid"][1].get_title() == names["first"]
    assert len(names["grid"][1].lines) > 10
    logs = [each.models[names["first"]].log_evidence for each in names["variants"]]
    assert np.diff(logs) == pytest.approx([-np.log(3)] * 2, abs=0.05)


def test_years_and_long_names_stay_legible():
    names = run_template(
        table(np.arange(2010, 2019), T[:9] + 0.01 * ERRORS[:9], names=("y " * 20, "w " * 20))
    )
    for ax in (*names["grid"], names["lower"]):
        low, high = ax.get_xlim()
        shown = [each for each in ax.get_xticklabels() if low <= each.get_position()[0] <= high]
        boxes = [each.get_window_extent() for each in shown]
        assert all(each.get_text().startswith("20") for each in shown)
        assert not any(a.overlaps(b) for a, b in zip(boxes, boxes[1:], strict=False))
    upper, lower = (names[k].yaxis.label.get_window_extent() for k in ("upper", "lower"))
    assert not upper.overlaps(lower)


def test_units_do_not_matter():
    y = 1 + T + 0.03 * ERRORS
    plain = run_template(table(T, y), until="comparison", noise=0.03)["comparison"]
    odd = run_template(table(2000 + 1e6 * T, 1e-20 * y, 3e-22), until="comparison")["comparison"]
    assert plain.ranking[0] == "line"
    assert plain.probabilities == pytest.approx(odd.probabilities, abs=0.005)


def test_a_spreadsheet_gives_one_verdict_in_english_and_german():
    columns = {"x": "Zeit", "y": "Temperatur °C"}
    with pytest.raises(ValueError, match="decimal=','"):
        datasets.read(BytesIO(GERMAN.encode("cp1252")), **columns)
    english = verdict(datasets.read(BytesIO(ENGLISH.encode("cp1252")), **columns))
    assert english[0] == "line"
    assert english == verdict(
        datasets.read(BytesIO(GERMAN.encode("cp1252")), **columns, decimal=",")
    )


@public.needs_public_data
@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("Excel_output.csv", ""),
        ("PicoScopeData.txt", "leave a pattern"),
        ("co2_mm_mlo.txt", "row 3 (x = 1958.458, y = -99.99)"),
        ("data_yerr.dat", ""),
        ("model1d_gauss.dat", "leave a pattern"),
    ],
)
def test_files_as_people_saved_them(name, expected):
    x, y, options, *_ = SAVED[name]
    shown = verdict(datasets.read(public.FOLDER / "tables" / name, x=x, y=y, **options))[1]
    assert expected in shown and ("Do not trust" in shown) == bool(expected)


@nist.needs_nist
@pytest.mark.parametrize(
    ("name", "winners", "sound"),
    [
        ("Norris", ["line"], True),
        ("Pontius", ["parabola", "exponential"], True),
        ("Misra1a", ["exponential", "cubic"], True),
        ("Filip", ["quartic"], False),
    ],
)
def test_the_template_is_sound_on_nist_data(name, winners, sound):
    data = nist.read(name)
    first, shown = verdict(table(data.x, data.y))
    assert first in winners and ("Do not trust" not in shown) == sound


def read_by_the_lesson(path):
    """Run the lesson's own data cell, with nothing edited but its source."""
    imports, cell = (each.source for each in code_cells(LESSONS[12])[:2])
    names = {}
    run(imports, names)
    run(f"source = {str(path)!r}\n" + cell[cell.index("data = ") :], names)
    return names["data"]


@pytest.mark.parametrize(
    "text",
    [
        "height;distance\n1;2\n3;4\n",
        "height\tdistance\n1\t2\n3\t4\n",
        "Height, DISTANCE\n1, 2\n3, 4\n",
        "height,distance,°C\n1,2,20\n3,4,21\n",
    ],
)
def test_the_data_cell_reads_a_file_as_it_was_saved(tmp_path, text):
    (tmp_path / "mine.csv").write_text(text, encoding="cp1252")
    data = read_by_the_lesson(tmp_path / "mine.csv")
    assert (data.x.tolist(), data.y.tolist()) == ([1, 3], [2, 4])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("height,distance\n1,13,52\n", "Rows have more fields than the header"),
        ("# height distance err\n1 2 3\n", "comment='#'"),
        ("height;distance\n1;2,5\n", "'distance' has '2,5' in row 1.*decimal=','"),
        ("Run 7\nheight,distance\n1,2\n", "skiprows="),
        ("height,distance\nm,m\n1,2\n", r"'height' has 'm' in row 1.*skiprows=\[1\]"),
        ("height,distance\n1,2\n3,***\n5,6\n", "'distance' .* in row 2.*na_values="),
        ("height,distance\n1,2\nTotal,2\n", "'Total' in row 2.*skipfooter=1"),
        ("1,2\n3,4\n", "header=None"),
        ("height,distance\n01/02/2024,1\n03/02/2024,2\n", "dayfirst="),
    ],
)
def test_the_data_cell_names_what_stops_it(tmp_path, text, message):
    (tmp_path / "mine.csv").write_text(text)
    with pytest.raises(ValueError, match=message):
        read_by_the_lesson(tmp_path / "mine.csv")
