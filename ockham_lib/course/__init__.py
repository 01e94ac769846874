"""What only the notebooks need: proofs, figures, sliders and exercises."""

from ockham_lib.course.algebra import gaussian_integral
from ockham_lib.course.exercises import check, confirm
from ockham_lib.course.figures import axes, curve, label, panels, picture, slider
from ockham_lib.course.printing import about, step, table
from ockham_lib.course.proofs import CheckFailed, agree, differ, prove

__all__ = [
    "CheckFailed",
    "about",
    "agree",
    "axes",
    "check",
    "confirm",
    "curve",
    "differ",
    "gaussian_integral",
    "label",
    "panels",
    "picture",
    "prove",
    "slider",
    "step",
    "table",
]
