"""The parts of the docs that are made from code are as `make refresh` would make them."""

import re

import ockham_lib as ok
from ockham_lib import datasets
from tools import api, as_text, refresh
from tools.notebooks import LESSONS, ROOT


def test_the_api_reference_is_current():
    assert api.PAGE.read_text() == api.page()


def test_the_api_reference_has_every_public_name_and_credit():
    page = api.page()
    assert all(f"### `ok.{name}`" in page for name in ok.__all__)
    assert all(f"`datasets.{name}" in page for name in datasets.__all__)
    assert "- **`posterior_mean`, `posterior_covariance`**: The moments" in page
    assert "Credit: Hubble (1929)." in page


def test_every_example_in_the_api_reference_runs_without_its_prompts():
    """What each shows is checked by the doctest that it comes from."""
    names = {}
    exec("import numpy as np, ockham_lib as ok; from ockham_lib import datasets", names)
    programs = re.findall(r"```python\n([^`]*)```\n\nThis shows", api.page())
    assert programs
    for program in programs:
        exec(program, names)


def test_the_cover_is_the_figure_of_lesson_0():
    assert refresh.COVER.read_bytes() == refresh.cover()


def test_nbval_can_read_its_settings_in_any_locale():
    assert (ROOT / "tools" / "nbval.cfg").read_bytes().isascii()


def test_a_notebook_reads_as_text_without_its_pictures():
    text = "\n".join(as_text.lines(LESSONS[0]))
    assert "# 0. Start here" in text and "#> " in text and "base64" not in text
