"""The chapter's symbols, which print with their bars and hats."""

from typing import Any

import sympy as sp

n, m = sp.symbols("n m", positive=True, integer=True)
i, j, k = sp.symbols("i j k", positive=True, integer=True)
alpha, beta, theta, z = sp.symbols("alpha beta theta z", real=True)
sigma, delta, w, s, r = sp.symbols("sigma delta w s r", positive=True)
alpha_hat = sp.Symbol(r"\hat{\alpha}", real=True)
theta_hat = sp.Symbol(r"\hat{\theta}", real=True)
x2_bar = sp.Symbol(r"\overline{x^2}", positive=True)
y2_bar = sp.Symbol(r"\overline{y^2}", positive=True)
xy_bar = sp.Symbol(r"\overline{xy}", real=True)
L_max = sp.Symbol(r"L_{\max}", positive=True)
det_Sigma = sp.Symbol(r"\det{\Sigma}", positive=True)


def written(template: str) -> Any:
    r"""Return an unspecified sympy function that prints as `template`, with # for its argument.

    >>> sp.latex(written(r"p(# \mid I)")(theta))
    'p(\\theta \\mid I)'
    """

    def latex(self: Any, printer: Any, exp: str | None = None) -> str:
        text = template.replace("#", ", ".join(map(printer._print, self.args)))
        return text if exp is None else f"{text}^{{{exp}}}"

    return type(template, (sp.Function,), {"_latex": latex})


likelihood = written("L(#)")
prior = written(r"p(# \mid M, I)")
model_prior = written(r"p(M_{#} \mid I)")
model_evidence = written(r"p(D \mid M_{#}, I)")
best_fit = written(r"(L_{#})_{\max}")
