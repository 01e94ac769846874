import numpy as np
import pytest
import sympy as sp

from ockham_lib.course import (
    CheckFailed,
    agree,
    axes,
    check,
    confirm,
    differ,
    gaussian_integral,
    picture,
    prove,
)
from ockham_lib.course.answers import ANSWERS
from ockham_lib.course.notation import delta, s

x = sp.Symbol("x", real=True)


@pytest.mark.parametrize(
    ("derived", "stated"),
    [
        (x, x + sp.Rational(1, 10**30)),
        (sp.sqrt(x**2), x),
        (sp.nan, sp.nan),
        (sp.oo, sp.oo),
        ((x, 1), (x, 2)),
        ((x, 1), x),
        (x, [2, x]),
        # True (it is Machin's formula), but beyond simplify: undecided is a failure.
        (4 * sp.atan(sp.Rational(1, 5)) - sp.atan(sp.Rational(1, 239)), sp.pi / 4),
    ],
)
def test_prove_fails_unless_equality_is_shown(derived, stated):
    with pytest.raises(CheckFailed):
        prove("x", derived, stated)


def test_prove_shows_the_numbered_equation(capsys):
    prove("24-33", sp.sqrt(s**2 / delta**2), s / delta)
    assert "(24-33)" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("a", "b"),
    [
        (np.nan, np.nan),
        (np.inf, np.inf),
        (0, 0),
        (1e-30, 2e-30),
        (1, 1.00001),
        ([1, 1], 1),
        ([], []),
        ([1, 1e-9], [1, 2e-9]),
    ],
)
def test_nothing_agrees_by_accident(a, b):
    with pytest.raises(CheckFailed):
        agree("x", a, b)


@pytest.mark.parametrize("printed", [1.001, np.nan])
def test_a_misprint_must_really_differ(printed):
    with pytest.raises(CheckFailed):
        differ("x", printed, 1)


def test_gaussian_integral_matches_quadrature():
    integrand = (1 + x**3) * sp.exp(-3 * x**2 + x) * sp.exp(2 * x - 1)
    assert float(gaussian_integral(integrand, x)) == pytest.approx(
        float(sp.Integral(integrand, (x, -20, 20)).evalf())
    )
    with pytest.raises(ValueError, match="not a Gaussian"):
        gaussian_integral(sp.exp(x**2), x)


def test_a_figure_needs_alt_text_and_keeps_it_as_text():
    with pytest.raises(ValueError, match="alt"):
        picture(axes("title"), " ")
    assert 'alt="&quot;&gt;"' in picture(axes("title"), '">').html


@pytest.mark.parametrize("label", ANSWERS)
def test_blanks_and_slips_do_not_pass(label):
    assert not check(label, ...).correct
    for slip, diagnosis in ANSWERS[label][1].items():
        assert diagnosis in check(label, slip).message
        with pytest.raises(CheckFailed):
            confirm(label, slip)


def test_equivalent_forms_are_accepted():
    own_s, own_delta = sp.symbols("s delta")
    for form in [
        sp.sqrt(sp.pi / 2) * own_s / own_delta,
        1.2533 * s / delta,
        sp.sqrt(sp.pi * s**2 / 2 / delta**2),
    ]:
        assert check("3b", form).correct
    assert check("7b", sp.sqrt(sp.Symbol("alpha_hat") ** 2 - s**2)).correct
    assert all(
        check("7a", form).correct for form in [0.5, np.float32(0.5), np.array([0.5]), sp.S.Half]
    )


@pytest.mark.parametrize(
    "answer", ["1/2", [1, 2], x, np.nan, sp.zoo, 1j, sum, sp.Eq(x, 1), sp.eye(2), True]
)
def test_nonsense_gets_feedback_and_no_traceback(answer):
    assert not check("7a", answer).correct
