"""What scipy's two kinds of distribution have in common, and quick forms of the commonest."""

import copyreg
import math
from typing import Any

import numpy as np
lazy from scipy import special, stats

from ockham_lib.inputs import Array

LOG_ROOT_2PI = math.log(2 * math.pi) / 2
_SPARSE = 0.1  # Of a prior's density at its median.


def is_distribution(candidate: Any) -> bool:
    """Tell a scipy.stats distribution, sound or not, from numbers."""
    return not hasattr(candidate, "shape") and hasattr(candidate, "cdf")


def keep_normals_whole() -> None:
    """Have stats.Normal copied as it is. Left alone, scipy makes every copy a standard normal."""
    copyreg.pickle(stats.Normal, lambda each: (object.__new__, (type(each),), vars(each)))


def is_discrete(distribution: Any) -> bool:
    kinds = {kind.__name__ for kind in type(distribution).__mro__}
    return bool(kinds & {"rv_discrete", "rv_discrete_frozen", "DiscreteDistribution"})


def family(distribution: Any) -> str:
    """Name the class behind a frozen distribution, such as "norm_gen"."""
    return type(getattr(distribution, "dist", None)).__name__


def arguments(frozen: Any) -> dict[str, Any]:
    """Return a frozen distribution's shapes, `loc` and `scale`, by name."""
    names = [*(frozen.dist.shapes or "").replace(",", " ").split(), "loc", "scale"]
    return {"loc": 0, "scale": 1} | dict(zip(names, frozen.args, strict=False)) | frozen.kwds


def draw(distribution: Any, size: int | None, rng: np.random.Generator) -> Array:
    """Draw `size` values, or with None one for each entry of the distribution's parameters."""
    if hasattr(distribution, "rvs"):
        return distribution.rvs(size=size, random_state=rng)
    return distribution.sample(size or (), rng=rng)


def tail(prior: Any, values: Array) -> Array:
    """Return the prior probability of lying as far out as each value, where that is a surprise.

    It is none where the prior is dense, unless the value is pressed against an edge that the
    reader chose. Zero is no such edge, and nor is 1 for a prior from 0 to 1.
    """
    below, (low, high) = prior.cdf(values), prior.support()
    clear_of_edges = np.minimum(values - low, high - values) > np.abs(values) / 2
    clear_of_edges |= (low, high) == (0, 1)
    dense = prior.pdf(values) > _SPARSE * prior.pdf(prior.median())
    return np.where(clear_of_edges & dense, 0.5, np.minimum(below, 1 - below))


def described(prior: Any) -> str:
    """Write a prior as a paper would.

    >>> from scipy import stats
    >>> described(stats.uniform(2, 3)), described(stats.gamma(2, scale=5))
    ('uniform from 2 to 5', 'gamma with a = 2, scale = 5')
    """
    if not hasattr(prior, "dist"):
        return str(prior)
    if kind := {"uniform_gen": "uniform", "reciprocal_gen": "log-uniform"}.get(family(prior)):
        return "{} from {:.4g} to {:.4g}".format(kind, *prior.support())
    if family(prior) == "norm_gen":
        return f"normal, {prior.mean():.6g} ± {prior.std():.4g}"
    given = sorted(arguments(prior).items(), key=lambda item: item[0] in ("loc", "scale"))
    shown = (f"{name} = {value:.4g}" for name, value in given if value or name != "loc")
    return f"{prior.dist.name} with {', '.join(shown)}"


def log_probability(distribution: Any, y: Array) -> Array:
    """Return the log probability, or density, of all of y under each row of parameters.

    scipy works out each constant again for every row and point, which is most of its time.
    """
    kind = family(distribution)
    given = arguments(distribution) if kind in ("poisson_gen", "norm_gen", "t_gen") else {}
    if kind == "poisson_gen" and not np.any(given["loc"]):
        return log_poisson(np.atleast_2d(given["mu"] + 0 * y), y)
    if kind in ("norm_gen", "t_gen"):
        terms = (y - given["loc"]) / given["scale"]
        terms *= terms
        if kind == "norm_gen":
            constant = -LOG_ROOT_2PI
        else:
            freedom = given["df"]
            terms = np.log1p(terms / freedom) * (freedom + 1)
            constant = np.log(special.poch(freedom / 2, 0.5) / np.sqrt(freedom * np.pi))
        constants = np.atleast_1d(constant - np.log(given["scale"]))
        # A product with ones adds up short rows far faster than sum does.
        ones, shares = np.ones(len(y)), np.full(constants.shape[-1], len(y) / constants.shape[-1])
        return constants @ shares - terms @ ones / 2
    log_each = distribution.logpmf if is_discrete(distribution) else distribution.logpdf
    return log_each(y).sum(axis=-1)


def log_poisson(means: Array, counts: Array) -> Array:
    """Return the log probability of the counts under each row of means."""
    logs = np.log(means)
    empty = counts == 0
    logs[:, empty] = np.maximum(logs[:, empty], -1e300)  # A mean of 0 allows a count of 0.
    return logs @ counts - means.sum(axis=-1) - special.gammaln(counts + 1).sum()
