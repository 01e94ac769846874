"""Published measurements, with their credits. All were taken from later copies of the originals."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ockham_lib.formatting import Rows, Tabular
from ockham_lib.inputs import Array


@dataclass(frozen=True, repr=False, eq=False)
class Measurements(Tabular):
    """A response `y` at each `x`, with labels that give the units.

    Where `y` is a count, `exposure` is the number of things examined to get it.
    """

    x: Array
    y: Array
    x_label: str
    y_label: str
    credit: str
    exposure: Array | None = None

    def _tables(self) -> Sequence[Rows]:
        columns = {self.x_label: self.x, "examined": self.exposure, self.y_label: self.y}
        return [[[k, *(f"{v:g}" for v in c)] for k, c in columns.items() if c is not None]]


def _floats(text: str) -> Array:
    return np.array(text.split(), dtype=float)


def formaldehyde() -> Measurements:
    """Six points of a calibration curve for measuring formaldehyde by colour."""
    return Measurements(
        x=_floats("0.1 0.3 0.5 0.6 0.7 0.9"),
        y=_floats("0.086 0.269 0.446 0.538 0.626 0.782"),
        x_label="carbohydrate (ml)",
        y_label="optical density",
        credit="Bennett and Franklin (1954), as distributed with R",
    )


def _galileo(heights: str, distances: str) -> Measurements:
    return Measurements(
        x=_floats(heights),
        y=_floats(distances),
        x_label="release height (punti)",
        y_label="distance (punti)",
        credit="Galileo (1608 or 1609), via Drake, and Dickey and Arnold (1995)",
    )


def galileo_ramp() -> Measurements:
    """How far a ball flew from the end of a sloping ramp. A punto is 169/180 mm."""
    return _galileo("100 200 300 450 600 800 1000", "253 337 395 451 495 534 573")


def galileo_shelf() -> Measurements:
    """How far a ball flew when the ramp ended in a level shelf."""
    return _galileo("300 600 800 828 1000", "800 1172 1328 1340 1500")


def hubble() -> Measurements:
    """The distances and velocities of 24 galaxies. The distances are now known to be too small."""
    return Measurements(
        x=_floats(
            "0.032 0.034 0.214 0.263 0.275 0.275 0.45 0.5 0.5 0.63 0.8 0.9 "
            "0.9 0.9 0.9 1 1.1 1.1 1.4 1.7 2 2 2 2"
        ),
        y=_floats(
            "170 290 -130 -70 -185 -220 200 290 270 200 300 -30 "
            "650 150 500 920 450 500 500 960 500 850 800 1090"
        ),
        x_label="distance (Mpc)",
        y_label="velocity (km/s)",
        credit="Hubble (1929)",
    )


def dicentrics() -> Measurements:
    """Counts of damaged chromosomes in cells given a dose of radiation; `exposure` counts cells."""
    return Measurements(
        x=_floats("0 0.1 0.25 0.5 0.75 1 1.5 2 3 4 5"),
        y=_floats("8 14 22 55 100 109 100 103 108 103 107"),
        x_label="dose (Gy)",
        y_label="dicentrics",
        credit="Barquinero and others (1995), via biodosetools",
        exposure=_floats("5000 5002 2008 2002 1832 1168 562 333 193 103 59"),
    )


class Perihelion(NamedTuple):
    """An advance of the perihelion, in seconds of arc per century."""

    observed: float
    probable_error: float
    predicted: float
    credit: str


def mercury() -> Perihelion:
    """Mercury's unexplained advance as measured, and as general relativity predicts it."""
    return Perihelion(41.6, 1.4, 42.9, "Jefferys and Berger (1992), via Barnard's slides (2005)")
