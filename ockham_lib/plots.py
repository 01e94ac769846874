"""Functions that draw a result on a matplotlib Axes, and return that Axes.

Each makes its own figure if it is given no `ax`. To draw two fits on one Axes, give each a
`colour` from `plots.MODELS`.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike
lazy from matplotlib import pyplot

from ockham_lib import inputs, posterior
from ockham_lib.comparison import DECIBELS_PER_NAT, Odds
from ockham_lib.formatting import odds_text
from ockham_lib.inputs import Array
from ockham_lib.model import predictors
from ockham_lib.model.axis import Axis
from ockham_lib.model.curve import Curve, Function
from ockham_lib.model.fit import PROBES, Fit
from ockham_lib.model.noise import Noise
from ockham_lib.result import Evidence

# Okabe and Ito's palette, which colour-blind readers can tell apart.
LIKELIHOOD, PRIOR, POSTERIOR, GUIDE = "#0072B2", "#E69F00", "#CC79A7", "#777777"
MODELS = ("#009E73", "#D55E00", "#56B4E9", "#000000")
SIMPLER, RICHER, THIRD = MODELS[:3]

_DRAWS, _VALUES = 1000, 2**23  # For a band, unless the curves would have more values than that.
_MOST_PLACES, _MOST_BARS, _MOST_DOTS = 3000, 300, 5000
_EVEN_PLACES = (200, 1000, 3000, 10_000)
_UNSEEN = 0.01  # The share of a curve's range by which its drawing may stray.
_MOST_IN_A_CORNER = 12
_FARTHEST = 20  # A prior's curves are shown up to this many times their usual size, or the data's.
_MANY_DECADES = 100  # A parameter whose draws span this ratio gets a logarithmic axis.


def odds_factors(odds: Odds, ax: Axes | None = None) -> Axes:
    """Draw the factors of 24-17 as bars in decibels, which add up to the posterior odds."""
    ax = ax or _new_axes()
    rows = [
        ("prior odds", odds.log_prior, GUIDE),
        ("best fit", odds.log_likelihood, LIKELIHOOD),
        ("Ockham factor", odds.log_ockham, PRIOR),
        ("posterior odds", odds.log_posterior, POSTERIOR),
    ]
    if not np.isfinite(odds.log_likelihood):  # As for an external result, which has no split.
        rows[1:3] = [("Bayes factor", odds.log_bayes_factor, LIKELIHOOD)]
    labels, logs, colours = zip(*rows, strict=True)
    lengths = np.where(np.isfinite(logs), DECIBELS_PER_NAT * np.array(logs), 0)
    bars = ax.barh(labels, lengths, height=0.6, color=colours)
    ax.bar_label(bars, [odds_text(value) for value in logs], padding=4)
    ax.axvline(0, color="black", linewidth=0.8)
    reach = 1.9 * max(np.abs(lengths).max(), 1)
    ax.set(xlim=(-reach, reach), ylim=(len(logs) - 0.5, -0.5))
    first, second = odds.names
    ax.set_xlabel(f"← {second}      decibels      {first} →", parse_math=False)
    return ax


def evidence_against_width(
    models: Mapping[str, Evidence | Callable[[float], Evidence]],
    widths: ArrayLike,
    ax: Axes | None = None,
) -> Axes:
    """Draw each model's log evidence as its prior widens.

    `models` maps each name to a function from a width to that model's `Evidence`; or to a result,
    whose own prior is then widened by each of `widths` as a factor.
    """
    grid = inputs.numbers(widths, "widths")
    if grid.ndim != 1 or grid.min() <= 0:
        raise ValueError("widths must be a list of positive numbers, as from np.geomspace.")
    ax, grid = ax or _new_axes(), np.sort(grid)
    lines: list[Any] = []
    for j, model in enumerate(models.values()):
        results = (model(w) if callable(model) else model.with_prior(widen=w) for w in grid)
        style = ["-", "--", ":"][j // len(MODELS) % 3]
        values = [result.log_evidence for result in results]
        lines += ax.semilogx(grid, values, style, color=MODELS[j % len(MODELS)])
    # Curves of evidence often run together, where a legend is clearer than labels on them.
    for text in ax.legend(lines, map(str, models), frameon=False).get_texts():
        text.set_parse_math(False)
    ax.set(xlabel="prior width", ylabel="log evidence")
    return ax


def fit(
    f: Evidence | Callable[..., Any],
    x: Any = None,
    y: Any = None,
    result: Evidence | None = None,
    ax: Axes | None = None,
    *,
    name: str = "",
    colour: str = SIMPLER,
) -> Axes:
    """Draw the data with their error bars, the posterior mean curve, and its 95% band.

    Call it as ``fit(result, ax=ax)``. For a result that does not know its curve, such as that of
    `evidence`, call it as ``fit(f, x, y, result, ax)``, where f is ``f(x, *parameters)``.

    The band is for the curve itself; new measurements scatter more widely, by the noise.
    """
    (model, draws), ax = _fit_and_draws(f, x, y, result), ax or _new_axes()
    axis = Axis.of(model, draws, ax.get_xlabel())
    places, curves = _curves(model, axis.places, draws)
    mean = curves.mean(axis=0)
    _draw_band(ax, axis, places, posterior.interval(curves, 0.95), colour)
    ax.plot(places, mean, _style(axis), color=colour)
    _draw_points(ax, axis, model.y, _error_bars(model, draws))
    end = (places[-1], mean[-1])
    ax.annotate(name, end, (6, 0), textcoords="offset points", color=colour, parse_math=False)
    return ax


def residuals(
    f: Evidence | Callable[..., Any],
    x: Any = None,
    y: Any = None,
    result: Evidence | None = None,
    ax: Axes | None = None,
    *,
    colour: str = SIMPLER,
) -> Axes:
    """Draw what the posterior mean curve leaves unexplained, with that curve's 95% band.

    It is called as `fit` is.
    """
    (model, draws), ax = _fit_and_draws(f, x, y, result), ax or _new_axes()
    axis = Axis.of(model, draws, ax.get_xlabel())
    places, curves = _curves(model, axis.places, draws)
    _draw_band(ax, axis, places, posterior.interval(curves, 0.95) - curves.mean(axis=0), colour)
    ax.axhline(0, color=colour)
    mean = sum(each.sum(axis=0) for each in _in_batches(model, draws)) / len(draws)
    _draw_points(ax, axis, model.y - mean, _error_bars(model, draws))
    ax.set_ylabel("residual")
    return ax


def priors(result: Evidence, ax: Axes | None = None, *, count: int = 15) -> Axes:
    """Draw curves from the prior, with the data: what the model expected before it saw them."""
    model, ax = result._curve("plots.priors"), ax or _new_axes()
    assert result._prior is not None
    inputs.positive(count, "count")
    draws = result._prior.draw(inputs.count(count, "count"), np.random.default_rng(0))
    axis = Axis.of(model, result.posterior_mean[None], ax.get_xlabel())
    places, curves = _curves(model, axis.places, draws)
    ax.plot(places, curves.T, _style(axis), color=PRIOR, linewidth=1)
    _draw_points(ax, axis, model.y, None)
    # One runaway curve would flatten the rest, and the data.
    reach = _FARTHEST * max(np.abs(model.y).max(), np.nanmedian(np.abs(curves)))
    if max(map(abs, ax.get_ylim())) > reach > 0:
        lowest = np.nanmin(curves, initial=model.y.min())
        ax.set_ylim(max(lowest, -reach) - reach / 20, min(ax.get_ylim()[1], reach))
    return ax


def corner(result: Evidence, axes: Any = None) -> Any:
    """Draw each parameter's posterior and each pair's, on a square array of Axes, and return it."""
    draws = result.draws(seed=0)
    m = draws.shape[1]
    if not 0 < m <= _MOST_IN_A_CORNER:
        raise ValueError(
            f"result has {m} free parameters, and a corner plot holds 1 to {_MOST_IN_A_CORNER}. "
            "Choose columns of result.draws(), and plot those."
        )
    axes = _new_axes(m, m, figsize=(1.5 + 1.5 * m,) * 2) if axes is None else axes
    axes, limits = np.reshape(axes, (m, m)), posterior.interval(draws.to_numpy(), 0.998).T
    logarithmic = (limits[:, 0] > 0) & (limits[:, 1] > _MANY_DECADES * limits[:, 0])
    logarithmic &= draws.median().to_numpy() < limits[:, 1] / 10
    scales = np.where(logarithmic, "log", "linear")
    for (row, column), ax in np.ndenumerate(axes):
        across, up = draws.iloc[:, column], draws.iloc[:, row]
        if row == column:
            low, high = limits[row]
            edges = np.geomspace(low, high, 31) if logarithmic[row] else np.linspace(low, high, 31)
            ax.hist(across, edges, color=POSTERIOR)
            ax.set_yticks([])
        elif row > column:
            ax.plot(across, up, ".", color=POSTERIOR, markersize=2, alpha=0.2)
            ax.set(yscale=scales[row], ylim=limits[row])
            ax.set_ylabel(up.name, parse_math=False)
        ax.set(visible=row >= column, xscale=scales[column], xlim=limits[column])
        ax.set_xlabel(across.name, parse_math=False)
        ax.locator_params("x", **{"numticks" if logarithmic[column] else "nbins": 3})
        ax.label_outer()
    return axes


def _new_axes(*grid: int, **options: Any) -> Any:
    return pyplot.subplots(*grid, layout="constrained", **options)[1]


def _fit_and_draws(f: Any, x: Any, y: Any, result: Evidence | None) -> tuple[Fit, Array]:
    if isinstance(f, Evidence) and x is None:
        model, result = f._curve("This plot"), f
    elif callable(f) and isinstance(result, Evidence):
        model = _with_curve(f, predictors.copied(x), inputs.response(y).astype(float), result)
    else:
        raise TypeError("Give a result alone, with any Axes as ax=; or give f, x, y and a result.")
    return model, result._typical(int(np.clip(_VALUES // len(model.y), _DRAWS // 10, _DRAWS)))


def _with_curve(f: Callable[..., Any], x: Array, y: Array, result: Evidence) -> Fit:
    if x.shape != y.shape:
        raise ValueError(f"x has shape {x.shape} and y {y.shape}; give one x for each y.")
    known = result._fit
    columns = known.curves.columns if known else list(range(len(result.names)))
    curves = Function(Curve.taking(f, [result.names[j] for j in columns]), columns)
    if known and np.array_equal(known.y, y):
        return replace(known, curves=curves, x=x)
    return Fit(curves, x, y, Noise(np.array(np.nan)), [])


def _curves(model: Fit, x: Array, draws: Array) -> tuple[Array, Array]:
    """Return places along x, and what each draw expects there."""
    first = draws[:1]
    with np.errstate(all="ignore"):
        direct = np.allclose(_expected(model, first), model.means(first), rtol=1e-9, atol=0)
        is_a_line = getattr(model.x, "dtype", None) == np.float64 and model.x.shape == x.shape
        is_a_line = is_a_line and model.pointwise(model.x, len(x), draws[:PROBES])
        if is_a_line and (direct or not model.noise.per_point):
            grid = _grid(model, x, draws[:PROBES])
            means = model.curves(grid, len(grid), draws)
            return grid, means if direct else model.noise.centre(
                means, draws[:, model.noise_columns]
            )
        order = np.argsort(x)[:: 1 + len(x) // _MOST_PLACES]
        return x[order], np.vstack([each[:, order] for each in _in_batches(model, draws)])


def _grid(model: Fit, x: Array, draws: Array) -> Array:
    """Return places finer than the data wherever they crowd, and than the curve's own wiggles."""
    crowded = np.quantile(x, np.linspace(0, 1, min(200 + 3 * len(x), _MOST_PLACES)))
    # Random places cannot keep step with a period, as the grid itself can.
    tests = np.sort(np.random.default_rng(0).uniform(x.min(), x.max(), 200))
    truth = model.curves(tests, len(tests), draws)
    for count in _EVEN_PLACES:
        grid = np.union1d(np.linspace(x.min(), x.max(), count), crowded)
        drawn = [np.interp(tests, grid, each) for each in model.curves(grid, len(grid), draws)]
        if not np.quantile(np.abs(drawn - truth), 0.9) > _UNSEEN * np.ptp(truth):
            break
    return grid


def _expected(model: Fit, draws: Array) -> Array:
    return model.noise.centre(model.means(draws), draws[:, model.noise_columns])


def _in_batches(model: Fit, draws: Array) -> Iterator[Array]:
    size = 1 + _VALUES // 8 // len(model.y)
    return (_expected(model, draws[start : start + size]) for start in range(0, len(draws), size))


def _error_bars(model: Fit, draws: Array) -> Array | None:
    if len(model.y) > _MOST_BARS:
        return None
    means, extra = model.means(draws), draws[:, model.noise_columns]
    bars = model.noise.spread(means.mean(axis=0)[None], np.median(extra, axis=0)[None])
    return np.ravel(bars) + 0 * model.y if np.isfinite(bars).all() else None


def _style(axis: Axis) -> str:
    """With several predictors, a line would zigzag, so each point gets a dash of its own."""
    return "-" if axis.joined else "_"


def _draw_band(ax: Axes, axis: Axis, places: Array, ends: Array, colour: str) -> None:
    if axis.joined:
        ax.fill_between(places, *ends, color=colour, alpha=0.2, linewidth=0)
    else:
        ax.vlines(places, *ends, color=colour, alpha=0.2, linewidth=6)


def _draw_points(ax: Axes, axis: Axis, heights: Array, bars: Array | None) -> None:
    if bars is not None:
        ax.vlines(axis.places, heights - bars, heights + bars, "black", linewidth=1, zorder=3)
    size = 8 if len(heights) <= _MOST_BARS else 2
    marker = "." if len(heights) < _MOST_DOTS else ","
    ax.plot(axis.places, heights, marker, color="black", markersize=size, zorder=3)
    if axis.name and not ax.get_xlabel():
        ax.set_xlabel(axis.name, parse_math=False)
