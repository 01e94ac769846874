"""Figures that carry their alt text."""

import base64
import html
import io
from dataclasses import dataclass
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from PIL import Image

_GAMMA, _PALEST = 2.2, 0.175  # A luminance that has a contrast of 4.5 with white paper.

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
    ax.annotate(text, (x, y), offset, textcoords="offset points", color=_ink(colour), ha=ha, va=va)


def _ink(colour: str) -> Any:
    """Darken a colour that suits a curve but is too pale for text."""
    rgb = np.array(to_rgb(colour))
    luminance = rgb**_GAMMA @ [0.2126, 0.7152, 0.0722]
    return rgb * (_PALEST / max(luminance, _PALEST)) ** (1 / _GAMMA)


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

    def __repr__(self) -> str:
        return self.alt

    @property
    def source(self) -> str:
        return f"data:image/png;base64,{self.png}"

    @property
    def html(self) -> str:
        size = "width:660px;max-width:100%"
        return f'<img alt="{html.escape(self.alt)}" src="{self.source}" style="{size}">'

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        return {"text/html": self.html, "image/png": self.png, "text/plain": self.alt}


def picture(ax: Axes, alt: str) -> Picture:
    """Finish the figure that holds `ax`. `alt` says what it shows, with its key number."""
    if not alt.strip():
        raise ValueError("alt is empty; say what the figure shows, for readers who cannot see it.")
    figure = ax.get_figure(root=True)
    assert figure is not None
    canvas, file = FigureCanvasAgg(figure), io.BytesIO()
    canvas.draw()
    # A palette makes the file a third of the size, which matters for a slider's dozen frames.
    pixels = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
    pixels.quantize(dither=Image.Dither.NONE).save(file, "png")
    return Picture(base64.b64encode(file.getvalue()).decode(), alt)
