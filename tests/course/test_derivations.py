import pytest
import sympy as sp

from ockham_lib.course import CheckFailed, assume, define, derive, gaussian_integral, roughly
from ockham_lib.course.derivations.formula import parse
from ockham_lib.course.derivations.layout import aside
from ockham_lib.course.derivations.typesetting import latex

BELL = "exp(-(theta - mu)**2/(2*s**2))"


@pytest.mark.parametrize(
    ("start", "right", "wrong"),
    [
        ("x + 1/10**30 - x", "1/10**30", "0"),
        ("sqrt(x**2)", "Abs(x)", "x"),
        (f"Integral({BELL}, theta)", "sqrt(2*pi)*s", "2*pi*s"),
        (f"Integral(theta*{BELL}, theta)", "sqrt(2*pi)*s*mu", "0"),
        ("Integral(c*f(theta), theta)", "c*Integral(f(x), x)", "Integral(f(x), x)"),
        ("Integral(f(x)*g(y), x)", "g(y)*Integral(f(t), t)", "Integral(f(x)*g(x), x)"),
        ("Integral(x*f(x), x)", "Integral(f(x)*x, x)", "x*Integral(f(x), x)"),
        ("Sum(x[i] + 1, i, n)", "n + Sum(x[i], i, n)", "1 + Sum(x[i], i, n)"),
        ("Sum(x[i]*y[i], i, n)", "Sum(y[i]*x[i], i, n)", "Sum(x[i], i, n)*Sum(y[i], i, n)"),
        ("Product(c*exp(x[i]), i, n)", "c**n*exp(Sum(x[i], i, n))", "c*exp(Sum(x[i], i, n))"),
        ("mean(c*alpha**2)", "c*mean(alpha**2)", "c*mean(alpha)**2"),
        ("(A*U).T", "U.T*A.T", "A.T*U.T"),
        ("det(2*A)", "2**m*det(A)", "2*m*det(A)"),  # They differ only from m = 3.
        ("A.T[i, j]", "A[j, i]", "A[i, j]"),
        ("Volume(2*z**2 < 2, z)", "Volume(1 > z**2, z)", "Volume(z**2 > 1, z)"),
        ("pm(a, 2*b)", "pm(a, b + b)", "pm(a, b)"),
        ("2*x = 6", "x = 3", "x = 6"),
        ("s**2 = 4", "s = 2", "s = 4"),
        ("x**2 = 4", "x**2 - 4 = 0", "x = 2"),  # It loses the root at -2.
        ("x*y = y", "y*(x - 1) = 0", "x = 1"),  # It divides by what may be zero.
    ],
)
def test_a_true_link_is_proved_and_a_false_one_is_not(start, right, wrong):
    derive(start, (right, "true"))
    with pytest.raises(CheckFailed, match="could not get from"):
        derive(start, (wrong, "false"))


@pytest.mark.parametrize("line", ["1/0", "0/0", "oo"])
def test_nothing_undefined_equals_itself(line):
    with pytest.raises(CheckFailed, match="could not get from .*no change"):
        derive(line, (line, "no change"))


def test_a_wrong_middle_line_fails_though_the_ends_agree():
    with pytest.raises(CheckFailed, match="a slip"):
        derive("2*(a + b)", ("2*a + b", "a slip"), ("2*a + 2*b", "and back"))


def test_a_link_may_use_only_what_it_cites():
    weight = define("w = 1/sigma**2")
    derive("w*sigma**2", ("1", "by definition", weight))
    with pytest.raises(CheckFailed, match="could not get from .*by definition"):
        derive("w*sigma**2", ("1", "by definition"))


@pytest.mark.parametrize(
    ("premise", "start", "end"),
    [
        ("L(theta_hat) = 1", "L(theta)", "1"),
        ("mean(alpha) = 0", "mean(beta)", "0"),
        ("mean(e[i]*e[i]) = 1", "mean(e[1]*e[2])", "1"),
        ("Sum(x[i], i, n) = 0", "Sum(x[j]**2, j, n)", "0"),
        ("theta = mu + s*z", "Integral(f(theta), theta)", "Integral(f(mu + s*z), z)"),
    ],
)
def test_a_premise_is_not_stretched(premise, start, end):
    with pytest.raises(CheckFailed, match="could not get from .*too far"):
        derive(start, (end, "too far", assume(premise)))


def test_a_change_of_variable_brings_its_jacobian():
    shift = assume("theta = mu + s*z")
    derive("Integral(f(theta), theta)", ("s*Integral(f(mu + s*z), z)", "substitute", shift))
    with pytest.raises(ValueError, match="must be linear"):
        derive("Integral(f(theta), theta)", ("1", "substitute", assume("theta = z**2")))


def test_an_approximation_is_proved_as_a_series_or_a_limit():
    derive("exp(x)", roughly("1 + x + x**2/2", "drop cubes", near="x = 0", order=2))
    derive("sqrt(1 + r**2)", roughly("r", "drop the 1", near="r = oo"))
    for start, link in [
        ("exp(x)", roughly("1 + x + x**2", "drop cubes", near="x = 0", order=2)),
        ("sqrt(1 + r**2)", roughly("2*r", "drop the 1", near="r = oo")),
        ("sqrt(1 + r**2)", roughly("r", "drop the 1", near="r = 0")),
    ]:
        with pytest.raises(CheckFailed, match="could not get from .*drop"):
            derive(start, link)


def test_an_approximation_marks_everything_that_rests_on_it(capsys):
    rough = derive("sqrt(1 + r**2)", roughly("r", "drop the 1", near="r = oo"))
    later = derive("2*sqrt(1 + r**2)", ("2*r", "as before", rough), ("r + r", "split"))
    assert not later.exact
    assert "≃ 2*r  [as before]\n= r + r  [split]" in capsys.readouterr().out


def test_a_result_takes_numbers_arrays_and_functions():
    assert define("a = Sum(f(x[i]), i, n)").at(n=2, x=[3, 4], f=lambda t: t**2) == 25
    assert define("a = exp(-x)").log_at(x=5000) == -5000


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("b + a - (c - d)", "b + a - (c - d)"),
        ("a - -b", "a - (-b)"),
        ("(a + b)*c", r"(a + b)\,c"),
        ("-(a + b)/c", r"-\frac{(a + b)}{c}"),
        ("(-a + b)/c", r"\frac{-a + b}{c}"),
        ("(-a)**2", "(-a)^{2}"),
        ("(a**b)**c", "(a^{b})^{c}"),
        ("a**(1/(2*m))", "a^{1/(2 m)}"),
        ("a*2", r"a \cdot 2"),
        ("log(a*b)", r"\log (a\,b)"),
        ("log(a)**2", r"(\log a)^{2}"),
        ("Sum(x[i] + 1, i, n)", r"\sum_{i=1}^{n} (x_{i} + 1)"),
        ("Sum(x[i], i, n)*c", r"\left(\sum_{i=1}^{n} x_{i}\right)\,c"),
    ],
)
def test_what_is_printed_means_what_was_proved(text, expected):
    assert latex(parse(text)) == expected


def test_a_long_reason_is_wrapped():
    assert len(aside("a reason " * 20)) == 3


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: derive("2x", ("x", "")), "not a formula"),
        (lambda: derive("x"), "steps is empty"),
        (lambda: derive("x = 1", ("x", "")), "must be an equation"),
        (lambda: derive("x^2", ("x*x", "")), "no place in a formula"),
        (lambda: define("x"), "must be one equation"),
    ],
)
def test_a_badly_written_chain_is_told_why(call, words):
    with pytest.raises(ValueError, match=words):
        call()


def test_gaussian_integral_matches_quadrature():
    x = sp.Symbol("x", real=True)
    integrand = (1 + x**3) * sp.exp(-3 * x**2 + x) * sp.exp(2 * x - 1)
    assert float(gaussian_integral(integrand, x)) == pytest.approx(
        float(sp.Integral(integrand, (x, -20, 20)).evalf())
    )
    with pytest.raises(ValueError, match="not a Gaussian"):
        gaussian_integral(sp.exp(x**2), x)
