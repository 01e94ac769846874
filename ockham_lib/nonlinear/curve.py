"""The evidence for y = f(x, ...) + noise."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from numpy.typing import ArrayLike

from ockham_lib import inputs
from ockham_lib.model.arguments import ByName
from ockham_lib.model.curve import Function, match_arguments
from ockham_lib.model.fit import Fit
from ockham_lib.model.names import require_same_row_order, series_as_dict
from ockham_lib.model.prior import Prior
from ockham_lib.model.stated_noise import StatedNoise, require_valid_change
from ockham_lib.model.stated_prior import PriorLike, StatedPrior, flattened, named_parts
from ockham_lib.nonlinear.evidence import MAX_PARAMETERS, evidence
from ockham_lib.nonlinear.search import hints
from ockham_lib.result import Evidence

_OPTIONS = sorted(
    inspect.signature(evidence).parameters.keys() - {"log_likelihood", "prior", "vectorized"}
)


def curve_evidence(
    f: Callable[..., Any],
    x: Any,
    y: ArrayLike,
    *,
    prior: PriorLike,
    sigma: Any = None,
    noise: Any = None,
    **options: Any,
) -> Evidence:
    """Return the evidence (24-2) for a curve written as for scipy.optimize.curve_fit.

    Every constant is included, so models with different noise can be compared.

    Parameters
    ----------
    f
        Called as ``f(x, *parameters)``. If it broadcasts over parameters given as columns, it is
        called for many at once; each such call is checked against plain ones.
    x
        Whatever `f` needs. A DataFrame or dict is passed as a copy, with any lists made arrays, and
        anything else as a read-only array. Integers become floats, unless `f` uses them as indices.
    y
        The n measured values.
    prior
        As for `evidence`: a list in the order of `f`'s arguments, or a dict by their names.
    sigma
        The standard deviation of Gaussian noise: a number, one number per point, or a scipy.stats
        distribution, which is integrated out. An (n, n) array is the covariance matrix.
    noise
        In place of `sigma`: a `CorrelatedNoise`, or a function ``g(mean, ...)`` that returns the
        scipy.stats distribution of y, such as ``stats.poisson`` or
        ``lambda mean, scale: stats.t(3, mean, scale)``. Name its further arguments in `prior`.
        They come last in the result. A name that `f` takes too is one parameter, which both get.
    **options
        `allowed`, `seed`, `tolerance`, `max_calls`, `search`, `peaks` and `workers`, as for
        `evidence`. `allowed` names the parameters that it needs. Each row of `peaks` is in the
        order of `prior`, and ends with any unknown `sigma` or the two of a `CorrelatedNoise`.

    Raises
    ------
    ConvergenceError, TypeError, ValueError
        As for `evidence`; also if the data are not finite and real, or do not match `f`.

    Examples
    --------
    >>> import numpy as np
    >>> from scipy import stats
    >>> def decay(t, rate):
    ...     return np.exp(-rate * t)
    >>> t, y = [1, 2, 3], [0.6, 0.4, 0.2]
    >>> fit = curve_evidence(decay, t, y, sigma=0.05, prior=[stats.expon()])
    >>> fit.names, fit.estimate.round(2)
    (('rate',), array([0.5]))
    """
    if unknown := sorted(options.keys() - _OPTIONS):
        raise TypeError(f"curve_evidence has no option {unknown[0]!r}; choose from {_OPTIONS}.")
    prior = series_as_dict(prior)
    stated = StatedNoise.of(sigma, noise, f, prior)
    values, labels = inputs.response(y).astype(float), inputs.row_labels(y)
    require_same_row_order(labels, x=x, sigma=sigma)
    curve, places, parts = match_arguments(f, stated.curve_prior)
    parts |= stated.parts
    names, typical = flattened(parts), Prior(parts, max_parameters=MAX_PARAMETERS).typical
    curves = Function(curve, [names.index(name) for name in places])
    # A median of zero would switch a term off, and hide how it reads x.
    x = curves.prepared(x, StatedPrior.of(parts).draw(1, inputs.generator(0))[0])[0]
    scatter = stated.for_data(x, values, labels, dict(zip(names, typical, strict=True)))
    parts |= {(name,): each for name, each in scatter.priors.items()}
    names = flattened(parts)
    columns = [names.index(name) for name in scatter.names]
    fit = Fit(curves, x, values, scatter, columns, labels)
    stated.verify(fit, parts)
    if callable(options.get("allowed")):
        options["allowed"] = ByName.of(options["allowed"], names, "allowed")
    if options.get("peaks") is not None:
        given = flattened(named_parts(prior)) if isinstance(prior, Mapping) else ()
        order = list(dict.fromkeys(given + names))
        options["peaks"] = hints.rows(options["peaks"], order)[:, [*map(order.index, names)]]
    return _of_curve(evidence(fit, parts, vectorized=True, **options), fit)


def _of_curve(result: Evidence, fit: Fit) -> Evidence:
    refit = partial(_refit, result._refit, result.names, fit)
    return replace(result, _fit=fit, _data=inputs.fingerprint(fit.y), _refit=refit)


def _refit(method: Any, names: tuple[str, ...], fit: Fit, changes: Any, *widening: Any) -> Evidence:
    """Run again under a prior that is changed by name or by place."""
    by_name = changes
    if not isinstance(changes, Mapping):
        changes = list(named_parts(changes).values())  # It may be an iterator.
        by_name = dict(zip(names, changes, strict=False))
    require_valid_change(fit.noise, by_name)
    return _of_curve(method(changes, *widening), fit)
