"""Bayesian model comparison, after chapter 24 of E. T. Jaynes's draft of Probability Theory.

Data and a prior go into a method, which returns an `Evidence`; `compare` turns several into odds.
"""

lazy from ockham_lib import datasets as datasets
lazy from ockham_lib import plots as plots
lazy from ockham_lib.comparison import Comparison, Odds, compare
lazy from ockham_lib.diagnostics import Findings
lazy from ockham_lib.errors import ConvergenceError, NoPeakError
lazy from ockham_lib.linear.evidence import linear_evidence
lazy from ockham_lib.model.noise import CorrelatedNoise
lazy from ockham_lib.nonlinear.curve import curve_evidence
lazy from ockham_lib.nonlinear.evidence import evidence
lazy from ockham_lib.nonlinear.laplace import laplace_evidence
lazy from ockham_lib.region import Region, high_likelihood_region
lazy from ockham_lib.result import Evidence, external_evidence, simple_hypothesis

__all__ = [
    "Comparison",
    "ConvergenceError",
    "CorrelatedNoise",
    "Evidence",
    "Findings",
    "NoPeakError",
    "Odds",
    "Region",
    "compare",
    "curve_evidence",
    "evidence",
    "external_evidence",
    "high_likelihood_region",
    "laplace_evidence",
    "linear_evidence",
    "simple_hypothesis",
]
