"""The derivations as a whole: what the lessons carry over, and how much they spell out."""

import functools

import pytest

from ockham_lib.course.derivations.formula import parse
from ockham_lib.course.derivations.typesetting import latex
from tools.notebooks import CHAPTER, LESSONS, SOLUTIONS, name_of, recorded

record = functools.cache(recorded)
RECALLING = [path for path in LESSONS + SOLUTIONS if "recall(" in path.read_text()]


def as_printed(equation):
    return latex(parse(equation.left)), latex(parse(equation.right)), equation.exact


@pytest.mark.parametrize("path", RECALLING, ids=name_of)
def test_what_is_recalled_is_what_the_earlier_lesson_had(path):
    for call in record(path):
        if call.helper == "recall":
            source = LESSONS[call.options["lesson"]]
            originals = [each.result for each in record(source) if each.helper != "recall"]
            assert source.name <= path.name
            assert as_printed(call.result) in map(as_printed, originals)


def test_most_equations_are_reached_in_several_steps():
    chains = [call for path in CHAPTER for call in record(path) if call.helper == "derive"]
    assert sum(len(call.arguments) > 2 for call in chains if call.result.number) >= 24
