"""Bayesian model comparison, after chapter 24 of E. T. Jaynes's draft of Probability Theory.

Data and a prior go into a method, which returns an `Evidence`; `compare` turns several into odds.
"""

from ockham_lib.comparison import Comparison, Odds, compare
from ockham_lib.linear import linear_evidence
from ockham_lib.region import Region, high_likelihood_region
from ockham_lib.result import ConvergenceError, Evidence, simple_hypothesis

__all__ = [
    "Comparison",
    "ConvergenceError",
    "Evidence",
    "Odds",
    "Region",
    "compare",
    "high_likelihood_region",
    "linear_evidence",
    "simple_hypothesis",
]
