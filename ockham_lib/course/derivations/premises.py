"""What a derivation may start from. Each is shown on the page, since none is proved there."""

import re

from ockham_lib.course.derivations.equation import Equation
from ockham_lib.course.derivations.formula import parse
from ockham_lib.course.derivations.layout import Row, show
from ockham_lib.course.derivations.typesetting import latex


def define(text: str, number: str = "") -> Equation:
    """Give something a name, as in "w = 1/sigma**2"."""
    return _stated(text, r"\equiv", number=number)


def assume(text: str, remark: str = "", number: str = "") -> Equation:
    """State a premise: a rule of probability, a model, or a case that we confine ourselves to."""
    return _stated(text, "=", remark, number)


def recall(text: str, lesson: int) -> Equation:
    """Restate an earlier lesson's equation, with = or ≃. A test holds it to the original."""
    return _stated(text, r"\simeq" if "≃" in text else "=", f"from lesson {lesson}")


def _stated(text: str, relation: str, remark: str = "", number: str = "") -> Equation:
    parts = re.split(" [=≃] ", text)
    if len(parts) != 2:
        raise ValueError(f"text must be one equation, such as 'w = 1/sigma**2', not {text!r}.")
    left, right = parts
    equation = Equation(left, right, "≃" not in text, number)
    shown = f"{latex(parse(left))} {relation} {latex(parse(right))}"
    show([Row(shown, remark, box=bool(number), number=number)], f"{equation} {number}".strip())
    return equation
