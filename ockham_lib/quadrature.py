"""Adaptive quadrature in one dimension, for a sharply peaked integrand given by its logarithm."""

from collections.abc import Callable

import numpy as np

from ockham_lib.inputs import Array
from ockham_lib.result import ConvergenceError

# Clenshaw-Curtis nodes include a panel's ends, so a kink in the prior cannot hide there.
_NODES = -np.cos(np.linspace(0, np.pi, 15))
_TO_LEGENDRE = np.linalg.inv(np.polynomial.legendre.legvander(_NODES, 14))
_WEIGHTS, _ROUGHNESS = 2 * _TO_LEGENDRE[0], _TO_LEGENDRE[-2:].T
_NEGLIGIBLE = 30.0


def log_quadrature(log_f: Callable[[Array], Array], edges: Array) -> tuple[Array, Array]:
    """Return nodes, and the log of each one's share of the integral of f between the edges.

    Panels are split until each is smooth or negligible, and none could hide a peak.
    """
    low, high = edges[:-1], edges[1:]
    done_nodes, done_terms, done_total = [], [], -np.inf
    for _ in range(40):
        half = (high - low)[:, None] / 2
        nodes = low[:, None] + half * (1 + _NODES)
        values = log_f(nodes.ravel()).reshape(nodes.shape) + np.log(half)
        terms = values + np.log(_WEIGHTS)
        total = np.logaddexp(done_total, np.logaddexp.reduce(terms, axis=None))
        if not np.isfinite(total):
            break
        rough = np.abs(np.exp(values - total) @ _ROUGHNESS).sum(axis=1) > 1e-7 + 1e-14 * abs(total)
        # Between nodes, log f can rise by about as much as it changes next to its highest node.
        second, top = np.sort(np.maximum(values, -1e300), axis=1)[:, -2:].T
        steep = (top - second > 2) & (top + (top - second) / 2 > total - _NEGLIGIBLE)
        split = (rough | steep) & (half[:, 0] > 1e-14 * np.abs(high))
        done_nodes.append(nodes[~split].ravel())
        done_terms.append(terms[~split].ravel())
        done_total = np.logaddexp.reduce(done_terms[-1], initial=done_total)
        if not split.any():
            return np.concatenate(done_nodes), np.concatenate(done_terms)
        if split.sum() > 1000:
            break
        quarters = np.linspace(low[split], high[split], 5)
        low, high = quarters[:-1].ravel(), quarters[1:].ravel()
    raise ConvergenceError(
        "The integral over sigma did not converge; give sigma a prior with a finite density "
        "that covers the scatter of the data, such as stats.loguniform(a, b)."
    )
