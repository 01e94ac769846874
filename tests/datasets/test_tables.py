from io import StringIO

import numpy as np
import pytest

from ockham_lib import datasets
from ockham_lib.datasets import tables
from tests import public

CLEAN = "t,v °C\n1,1.5\n2,-2.25\n4,1000\n"


def read(text, x="t", y="v", **options):
    return datasets.read(StringIO(text), x=x, y=y, **options)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.upper(),
        "\n" + CLEAN.replace("\n2", "\n\n,\n2") + "\n,\n",
        '"t","v °C"\n"1","1.5"\n"2","-2.25"\n"4","1E+3"\n',
    ],
)
def test_usual_variations_give_the_clean_result(tmp_path, text, encoding):
    (tmp_path / "table.csv").write_bytes(text.encode(encoding))
    data = datasets.read(tmp_path / "table.csv", x="t", y="v °C")
    assert (data.x.tolist(), data.y.tolist()) == ([1, 2, 4], [1.5, -2.25, 1000])
    assert data.y_label.lower() == "v °c"


@pytest.mark.parametrize(
    ("text", "message", "cure"),
    [
        ("t;v\n1;1,5\n2;2\n", "Column 'v' has '1,5' in row 1 .*decimal=','", {"decimal": ","}),
        ("Run 7\nt,v\n1,1.5\n2,2\n", "'Run 7'.*skiprows=", {"skiprows": 1}),
        ("t,v\ns,m/s\n1,1.5\n2,2\n", r"'s' in row 1.*skiprows=\[1\]", {"skiprows": [1]}),
        ("t,v\n1,1.5\n2,2\nTotal,3.5\n", "'Total' in row 3.*skipfooter=1", {"skipfooter": 1}),
        ("Run,\n,\nt,v\n1,1.5\n2,2\n3,3\n", "skiprows=", {"header": 2, "nrows": 2}),
        ("1,1.5\n2,2\n", "header=None", {"names": ["t", "v"]}),
        ("# note\nt,v\n1,1.5\n2,2\n", "comment='#'", {"comment": "#"}),
        ("# t v\n1 1.5\n2 2\n", "fewer fields.*comment='#'", {"comment": "#", "names": ["t", "v"]}),
    ],
)
def test_a_refusal_names_the_option_that_cures_it(text, message, cure):
    with pytest.raises(ValueError, match=message):
        read(text)
    data = read(text, **cure)
    assert (data.x.tolist(), data.y.tolist()) == ([1, 2], [1.5, 2])


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("t,v\n1,13,52\n2,14,10\n", {}, "Rows have more fields than the header"),
        ("t,v\n0,13,52\n1,14,10\n", {}, "Rows have more fields than the header"),
        ("t u v\n1 2 3\n4  6\n", {}, "fewer fields"),
        ("# x y\n1 2\n3 4\n", {"x": 0, "y": 1, "comment": "#"}, "looks like data"),
        ("0,5;1,5\n1,5;2,5\n", {"x": 0, "y": 2, "header": None}, "sep=';'"),
        ("t;v\n1;1.234\n2;0,5\n", {"decimal": ","}, "'1.234'.*thousands="),
        ('t,v\n1,"1,5"\n', {"thousands": ","}, "'1,5'.*decimal="),
        ("t,v,v\n1,2,3\n", {}, r"columns \[1, 2\]"),
        ("t,v\n1,inf\n", {}, "'inf' in row 1"),
        ("t,v,e\n1,2,0\n", {"sigma": "e"}, "'e' has 0 in row 1.*must be positive"),
        ("t,v\n01/02/2024,1\n03/02/2024,2\n", {}, "dayfirst=True"),
        ("t,v\n2024-01-02,1\n2024-13-02,2\n", {}, "'2024-13-02' in row 2"),
        ("t\0,\0v\0\n", {}, "not plain text"),
        ("t,v\n", {}, "No row"),
    ],
)
def test_what_could_be_misread_is_refused(text, options, message):
    with pytest.raises(ValueError, match=message):
        read(text, **options)


def test_a_row_that_is_left_out_is_named():
    text = "t,v,note\n1,2,\n2,,lost\n3,***,\n4,-999.0,\n5,6,\n"
    with pytest.raises(ValueError, match=r"row 3 .*na_values=\['\*\*\*'\]"):
        read(text)
    with pytest.warns(UserWarning, match=r"row 2 \(2 \|  \| lost\), row 3 .*, row 4"):
        data = read(text, na_values=["***", -999])
    assert data.x.tolist() == [1, 5] and "row 4" in data._repr_html_()


@pytest.mark.parametrize(
    ("dates", "options"),
    [
        (["2024-02-01", "2024-02-13T00:00"], {}),
        (["2024/02/01", "2024/02/13"], {}),
        (["01.02.2024", "13.02.2024"], {}),
        (["2/1/2024", "2/13/2024"], {}),
        (["1 Feb 2024", "13 Feb 2024"], {}),
        (["01/02/24", "13/02/24"], {"date_format": "%d/%m/%y"}),
    ],
)
def test_dates_become_days_since_the_first(dates, options):
    data = read("t,v\n{},1\n{},2\n".format(*dates), **options)
    assert data.x.tolist() == [0, 12] and data.x_label == "t (days since 2024-02-01)"


def test_names_that_differ_only_in_case_or_beyond_ascii_stay_apart():
    data = read("t,T,α,β\n1,2,3,4\n", x="T", y="β", sigma="t")
    assert np.r_[data.x, data.y, data.sigma].tolist() == [2, 4, 1]


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "large.csv").open("wb") as file:
        file.truncate(tables.MAX_BYTES + 1)
    with pytest.raises(ValueError, match="limit is 50 MB"):
        datasets.read(tmp_path / "large.csv", x=0, y=1)


SPACED = {"comment": "#", "header": None, "sep": r"\s+"}
# The columns, the options that the refusals lead to, the number of rows, and the first of them.
SAVED = {
    "Excel_output.csv": ("x", "y", {"decimal": ","}, 13, [0.05, 0.35]),
    "PicoScopeData.txt": ("Frequenz", "Kanal A", {"skiprows": [1]}, 50, [-52.95434967, 2.986236]),
    "co2_mm_mlo.txt": (2, 3, SPACED, 719, [1958.208, 315.71]),
    "data_yerr.dat": (1, 2, SPACED | {"sep": "&"}, 20, [201, 592]),
    "model1d_gauss.dat": (0, 1, SPACED, 101, [0, -0.305196]),
}


@public.needs_public_data
@pytest.mark.parametrize("name", SAVED)
def test_files_as_people_saved_them(name):
    (x, y, options, count, first), path = SAVED[name], public.FOLDER / "tables" / name
    with pytest.raises(ValueError, match=f"{next(iter(options))}="):
        datasets.read(path, x=x, y=y)
    data = datasets.read(path, x=x, y=y, **options)
    assert (len(data.y), [data.x[0], data.y[0]]) == (count, first)


def test_a_long_file_is_checked_to_its_end():
    rows = ["t,v", *(f"{row},{2 * row}" for row in range(12_000))]
    assert read("\n".join(rows)).y.tolist() == list(range(0, 24_000, 2))
    assert len(read("\n".join(rows), nrows=7000).y) == 7000
    for ending, message in [
        (["7"] * 6000, "fewer fields"),
        (["7,8,9"], "more fields"),
        (["7,1_2"], "'1_2' in row 12001"),
    ]:
        with pytest.raises(ValueError, match=message):
            read("\n".join(rows + ending))


def test_names_may_be_any_sequence():
    data = read("1,2\n3,4\n", x="7", y="8", names=np.array([7, 8]))
    assert (data.x.tolist(), data.y.tolist(), data.y_label) == ([1, 3], [2, 4], "8")
