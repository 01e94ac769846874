"""Figures that carry their alt text, and sliders that show a figure even without a kernel."""

import base64
import html
import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

mpl.rcParams.update(
    {
        "font.size": 11,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "lines.linewidth": 2,
        "axes.titlesize": 11,
        "figure.titlesize": 12,
    }
)


def panels(title: str, rows: int = 1, columns: int = 2, height: float = 3.6, **options: Any) -> Any:
    """Start a figure whose title states its point. Options go to `Figure.subplots`."""
    figure = Figure(figsize=(6.6, height), dpi=130, layout="constrained")
    figure.suptitle(title, parse_math=False)
    return figure.subplots(rows, columns, **options)


def axes(title: str, xlabel: str = "", ylabel: str = "", **settings: Any) -> Axes:
    """Start a figure with one panel. Settings go to `Axes.set`."""
    ax = panels(title, columns=1)
    ax.set(xlabel=xlabel, ylabel=ylabel, **settings)
    return ax


def label(ax: Axes, x: float, y: float, text: str, colour: str = "black", side: str = "ne") -> None:
    """Write beside a point, towards a compass direction such as "ne" or "s"."""
    dx, dy = ("e" in side) - ("w" in side), ("n" in side) - ("s" in side)
    ha, va = ["center", "left", "right"][dx], ["center", "bottom", "top"][dy]
    offset = (5 * dx, 4 * dy)
    ax.annotate(text, (x, y), offset, textcoords="offset points", color=colour, ha=ha, va=va)


def curve(
    ax: Axes, x: Any, y: Any, text: str, colour: str, at: float, side: str = "ne", **style: Any
) -> None:
    """Draw a curve, and label it where x equals `at`."""
    ax.plot(x, y, color=colour, **style)
    label(ax, at, float(np.interp(at, x, y)), text, colour, side)


@dataclass(frozen=True, repr=False)
class Picture:
    """A finished figure. Only HTML keeps alt text in JupyterLab, Sphinx and nbconvert alike."""

    png: str
    alt: str

    @property
    def html(self) -> str:
        source = f"data:image/png;base64,{self.png}"
        return (
            f'<img alt="{html.escape(self.alt)}" src="{source}" style="width:660px;max-width:100%">'
        )

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        return {"text/html": self.html, "image/png": self.png, "text/plain": self.alt}


def picture(ax: Axes, alt: str) -> Picture:
    """Finish the figure that holds `ax`. `alt` says what it shows, with its key number."""
    if not alt.strip():
        raise ValueError("alt is empty; say what the figure shows, for readers who cannot see it.")
    file = io.BytesIO()
    figure = ax.get_figure(root=True)
    assert figure is not None
    figure.savefig(file, format="png", dpi="figure", metadata={"Software": None})
    return Picture(base64.b64encode(file.getvalue()).decode(), alt)


@dataclass(frozen=True, repr=False)
class Slider:
    """A control above the picture that it redraws."""

    draw: Callable[[Any], Picture]
    description: str
    values: Sequence[float]
    start: float

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        import ipywidgets  # Slow to import, and most notebooks have no slider.

        first = self.draw(self.start)
        frame = ipywidgets.HTML(first.html)
        control = ipywidgets.SelectionSlider(
            options=[(f"{value:g}", value) for value in self.values],
            value=self.start,
            description=self.description,
            style={"description_width": "initial"},
            layout={"width": "min(660px, 95%)"},
        )
        control.observe(lambda change: setattr(frame, "value", self.draw(change.new).html), "value")
        # A static page ignores the widget and shows the first frame.
        return ipywidgets.VBox([control, frame])._repr_mimebundle_() | first._repr_mimebundle_()


def slider(draw: Callable[[Any], Picture], description: str, values: Any, start: float) -> Slider:
    """Show ``draw(start)``, under a slider that runs through `values`, rounded to three digits."""
    rounded = {float(f"{round(value, 12):z.3g}") for value in values}
    return Slider(draw, description, sorted(rounded | {start}), start)
