"""The one integral that the chapter needs again and again."""

import sympy as sp


def gaussian_integral(integrand: sp.Expr, *variables: sp.Symbol) -> sp.Expr:
    """Integrate a polynomial times exp(quadratic) over the whole real line, in each variable.

    This completes the square and hands sympy the standard integral that remains. Given the
    original, sympy takes far longer and answers with a list of cases.

    >>> x = sp.Symbol("x")
    >>> gaussian_integral(x * sp.exp(-((x - 3) ** 2)), x)
    3*sqrt(pi)
    """
    for variable in variables:
        integrand = _integrate_once(integrand, variable)
    return integrand


def _integrate_once(integrand: sp.Expr, x: sp.Symbol) -> sp.Expr:
    factors = sp.Mul.make_args(integrand)
    exponent = sp.Add(*(f.exp for f in factors if isinstance(f, sp.exp)))
    polynomial = sp.Mul(*(f for f in factors if not isinstance(f, sp.exp)))
    sharpness = sp.factor(-exponent.diff(x, 2))
    if sharpness.has(x) or not sharpness.is_positive:
        raise ValueError(f"integrand is not a Gaussian in {x}: cannot show {sharpness} > 0.")
    centre = sp.factor(exponent.diff(x).subs(x, 0) / sharpness)
    u = sp.Dummy(real=True)
    terms = sp.Poly(polynomial.subs(x, centre + u / sp.sqrt(sharpness)), u).terms()
    total = sum(
        c * sp.integrate(u**p * sp.exp(-(u**2) / 2), (u, -sp.oo, sp.oo)) for (p,), c in terms
    )
    return sp.factor(total) / sp.sqrt(sharpness) * sp.exp(sp.factor(exponent.subs(x, centre)))
