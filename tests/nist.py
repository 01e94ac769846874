"""NIST's Statistical Reference Datasets, read from the folder that NIST_STRD names."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest

import ockham_lib as ok

FOLDER = Path(os.environ.get("NIST_STRD", "nist"))
needs_nist = pytest.mark.skipif(not FOLDER.is_dir(), reason="set NIST_STRD to NIST's .dat files")

LINEAR = ["Norris", "Pontius", "NoInt1", "NoInt2", "Filip", "Longley"]
LINEAR += [f"Wampler{k}" for k in range(1, 6)]


@dataclass
class Certified:
    x: np.ndarray
    y: np.ndarray
    estimate: np.ndarray
    residual_sum: float


def read(name):
    lines = (FOLDER / f"{name}.dat").read_text().splitlines()
    header, table = "\n".join(lines[:60]), np.loadtxt(lines[60:])
    rows = re.findall(r"^\s*[Bb]\d+\s.*?(\S+)\s+(\S+)\s*$", header, flags=re.M)
    residual = re.search(r"^Residual(?: Sum of Squares:|\s+\d+)\s+(\S+)", header, flags=re.M)
    estimate = np.array(rows, dtype=float)[:, 0]
    return Certified(table[:, 1:].squeeze(), table[:, 0], estimate, float(residual[1]))


def _linear_design(name, data):
    if name.startswith("NoInt"):
        return data.x[:, None]
    if name == "Longley":
        return np.column_stack([np.ones(len(data.y)), data.x])
    return data.x[:, None] ** np.arange(len(data.estimate))


def linear_fit(name, data):
    """Return the design, a noise level, and the library's result."""
    design = _linear_design(name, data)
    sigma = np.sqrt(data.residual_sum / len(data.y)) or 1e-6
    widths = 10 * np.abs(data.estimate)
    return design, sigma, ok.linear_evidence(design, data.y, sigma=sigma, prior_sd=widths)


def digits(found, certified):
    """Count the correct digits of the worst entry; absolute where the certified value is 0."""
    error = np.abs(found - certified) / np.where(certified == 0, 1, np.abs(certified))
    return float(np.clip(-np.log10(np.max(error) + 1e-300), 0, 15))


def residual_sum(result, n, sigma):
    """Recover the residual sum of squares behind Lmax."""
    return -2 * sigma**2 * (result.log_likelihood_max + n / 2 * np.log(2 * np.pi * sigma**2))


def _cubic_ratio(x, a, b, c, d, e, f, g):
    return (a + x * (b + x * (c + x * d))) / (1 + x * (e + x * (f + x * g)))


# Each curve, and an upper limit for each parameter: a round number well above its value.
NONLINEAR = {
    "Misra1a": (lambda x, a, b: a * (1 - np.exp(-b * x)), [1e4, 0.1]),
    "BoxBOD": (lambda x, a, b: a * (1 - np.exp(-b * x)), [1e4, 100]),
    "DanWood": (lambda x, a, b: a * x**b, [100, 100]),
    "Chwirut2": (lambda x, a, b, c: np.exp(-a * x) / (b + c * x), [10, 1, 1]),
    "Rat42": (lambda x, a, b, c: a / (1 + np.exp(b - c * x)), [1000, 100, 10]),
    "Eckerle4": (lambda x, a, b, c: a / b * np.exp(-(((x - c) / b) ** 2) / 2), [100, 100, 1e4]),
    "MGH09": (lambda x, a, b, c, d: a * (x**2 + x * b) / (x**2 + x * c + d), [10, 10, 10, 10]),
    "Thurber": (_cubic_ratio, [1e4, 1e4, 1e4, 1e3, 10, 10, 1]),
}
