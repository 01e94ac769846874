"""The lessons in a student's hands: new settings, cells run out of order, answers typed in."""

import functools
import random
import re

import pytest
import sympy as sp

from ockham_lib.course.answers import ANSWERS
from ockham_lib.course.notation import SYMBOLS
from ockham_lib.course.sliders import Slider
from tools.notebooks import LESSONS, PLAYABLE, code_cells, name_of, run, run_all, tags

# For each lesson, a lower and a higher value of every setting.
CHANGES = [
    {"noise_sd": (0.001, 0.05), "slope_sd": (0.2, 100), "curvature_sd": (0.01, 100)},
    {"spins": (150, 1000), "heads": (3, 200), "prior_on_bias": (0.001, 0.9)},
    {"spins": (145, 5000), "heads": (1, 200), "noise_sd": (0.0005, 0.5), "prior_sd": (0.02, 100)},
    {"noise_sd": (30, 3000), "slope_sd": (20, 100_000), "curvature_sd": (5, 50_000)},
    {"error_bars": ([0.1, 1], [2, 30]), "correlation": (-0.5, 0.99), "dimensions": (1, 200)},
    {
        "error_bar": (0.01, 20),
        "prior_sd": (0.5, 50),
        "noise_sd": (30, 3000),
        "slope_sd": (100, 10_000),
        "curvature_sd": (50, 5000),
    },
    {"noise_sd": (0.0005, 0.5), "correlation": (-0.6, 0.99), "readings": (5, 60)},
    {"noise_sd": (0.0005, 0.05), "prior_sd": (0.01, 10)},
    {
        "noise_sd": (0.001, 0.05),
        "slope_sd": (0.05, 100),
        "curvature_sd": (0.01, 100),
        "noise_range": ((0.0001, 0.004), (0.02, 10)),
    },
    {"coefficient_sd": (100, 10_000), "noise_range": ((0.1, 10), (10, 200))},
    {"noise_sd": (0.5, 10), "prior_sd": (10, 500)},
    {"draws": (2000, 100_000), "largest": (0.1, 10)},
    {},  # The template has tests of its own.
    {"noise_sd": (0.002, 0.02), "dye_width": (40, 250)},
    {"faintest": (1, 30), "tallest": (1200, 100_000)},
    {"noise_sd": (0.002, 0.02), "curvature_sd": (0.05, 10), "new_amount": (0.4, 2)},
]


def text_of(result):
    printed, value = result
    return printed + ("" if value is None else repr(value))


@functools.cache
def as_published(number):
    namespace, results = run_all(LESSONS[number])
    return namespace, results, list(map(text_of, results))


def page(number, **settings):
    return "\n".join(map(text_of, run_all(LESSONS[number], **settings)[1]))


@pytest.mark.parametrize("number", [*map(LESSONS.index, PLAYABLE)])
def test_every_setting_is_tried(number):
    (cell,) = [cell for cell in code_cells(LESSONS[number]) if "settings" in tags(cell)]
    assert set(re.findall(r"(?m)^(\w+) =", cell.source)) == set(CHANGES[number])


@pytest.mark.parametrize(
    ("number", "name", "value"),
    [(k, name, v) for k, each in enumerate(CHANGES) for name in each for v in each[name]],
    ids=str,
)
def test_a_lesson_follows_its_settings(number, name, value):
    changed = page(number, **{name: value})
    assert changed != "\n".join(as_published(number)[2])
    assert not re.search(r"\b(nan|inf|undefined)\b", changed)


@pytest.mark.parametrize(
    ("number", "settings", "words"),
    [
        (0, {"slope_sd": 100, "curvature_sd": 100}, "The better fit does not pay"),
        (0, {"curvature_sd": 0.1}, "more than pays"),
        (0, {"slope_sd": 100, "curvature_sd": 100}, "Random draws are **out of their range**"),
        (1, {"heads": 200}, "posterior peaked near 0.80"),
        (2, {"prior_sd": 0.02}, "before rounding, is **out of its range**"),
        (3, {"noise_sd": 100}, "424 ± 18"),
        (5, {"prior_sd": 50}, "for a prior of width 50"),
        (7, {"prior_sd": 0.5}, "simpler rule is **out of its range**"),
        (7, {"prior_sd": 10}, "simpler rule gives"),
        (7, {"noise_sd": 5}, "first approximation is **out of its range**"),
    ],
    ids=str,
)
def test_the_words_follow_too(number, settings, words):
    assert words in page(number, **settings)


@pytest.mark.parametrize("number", [*map(LESSONS.index, PLAYABLE)])
def test_cells_can_be_rerun_in_any_order(number):
    namespace = as_published(number)[0]
    cells = list(zip(code_cells(LESSONS[number]), as_published(number)[2], strict=True))
    for cell, expected in [*reversed(cells), *random.Random(0).sample(cells, len(cells))]:
        assert text_of(run(cell.source, namespace)) == expected


def sliders(number):
    return [value for _, value in as_published(number)[1] if isinstance(value, Slider)]


@pytest.mark.parametrize(
    "number", [2, 3, 4, 5, 7, 9, 10, 11, 13, 14, 15], ids=lambda k: name_of(LESSONS[k])
)
def test_sliders_keep_their_axes(number, monkeypatch):
    namespace, limits = as_published(number)[0], []

    def note_limits(ax, alt):
        limits.append([(*each.get_xlim(), *each.get_ylim()) for each in ax.figure.axes])
        return alt

    monkeypatch.setitem(namespace, "picture", note_limits)
    assert sliders(number)
    for slider in sliders(number):
        assert slider.draw(slider.values[0]) != slider.draw(slider.values[-1])
        assert limits[-1] == limits[-2]


def typed(label, source):
    namespace = dict(as_published(int(label[:-1]))[0])
    return run(f"answer = {source}\ncheck({label!r}, answer)", namespace)[1].message


def as_a_reader_types(value):
    names = {symbol: sp.Symbol(name) for name, symbol in SYMBOLS.items()}
    return re.sub(r"\b(sqrt|exp|log|pi|Abs)\b", r"sp.\1", str(sp.sympify(value).xreplace(names)))


@pytest.mark.parametrize("label", ANSWERS)
def test_the_answer_and_each_slip_can_be_typed_into_the_lesson(label):
    answer = ANSWERS[label]
    assert typed(label, as_a_reader_types(answer.value)) == "Correct."
    for slip, diagnosis in answer.slips.items():
        assert typed(label, as_a_reader_types(slip)) == f"Not yet. {diagnosis}"


@pytest.mark.parametrize(
    ("label", "source", "words"),
    [
        ("1a", "1/(n+1)", "Correct"),
        ("3b", "sp.sqrt(2*sp.pi)*s/(2*delta)", "Correct"),
        ("3b", "np.sqrt(np.pi/2)*s/delta", "Correct"),
        ("5a", "sp.sqrt(1 + r**2)", "Correct"),
        ("5a", "sp.sqrt(1 + (delta/s)**2)", "Correct"),
        ("5a", "sp.sqrt(1 + delta**2)", "still holds s"),
        ("6b", "1/sp.sqrt(n*w)", "Correct"),
        ("6a", "sp.solve(2/sp.sqrt(n) - sp.Rational(1, 10), n)", "Correct"),
        ("6a", "sp.solve(2/sp.sqrt(n) - sp.Rational(1, 10), n, dict=True)", "Correct"),
        ("6a", "393", "close"),
        ("0a", "6.1", "close"),
        ("0b", "8", "close"),
        ("0b", "8.38", "Correct"),
        ("5b", "16", "close"),
        ("5b", "16.4", "Correct"),
        ("3b", "1.25*s/delta", "close"),
        ("0b", "54.9", "Both priors were widened"),
        ("4b", "0.4289", "only for large m"),
        ("7b", "alpha_hat*sp.sqrt(1 - s**2/alpha_hat**2)", "negative if the slope is"),
        ("7b", "abs(alpha_hat)*sp.sqrt(1 - s**2/alpha_hat**2)", "Correct"),
        ("9b", "np.mean(shelf.y / np.sqrt(shelf.x))", "Not yet"),
    ],
)
def test_what_students_really_type(label, source, words):
    assert words in typed(label, source)
