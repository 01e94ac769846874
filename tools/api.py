"""Write the entries of docs/api.md from the docstrings, as Markdown that reads well anywhere."""

import doctest
import inspect
import re
import textwrap
from types import FunctionType

import ockham_lib as ok
from ockham_lib import datasets, plots
from tools.notebooks import ROOT

PAGE = ROOT / "docs" / "api.md"
MARK = "<!-- `make refresh` writes the rest from the docstrings. -->"
METHODS = ["linear_evidence", "curve_evidence", "evidence", "laplace_evidence"]
METHODS += ["simple_hypothesis", "external_evidence"]
RESULTS = [
    "Evidence",
    "Comparison",
    "Odds",
    "Findings",
    "Region",
    "ConvergenceError",
    "NoPeakError",
]
DATA_SETS = [name for name in datasets.__all__ if name.islower() and name != "read"]


def call(name, thing):
    parameters = [
        each.replace(annotation=each.empty)
        for each in inspect.signature(thing).parameters.values()
        if each.name != "self"
    ]
    line = f"{name}{inspect.Signature(parameters)}"
    return f"```python\n{textwrap.fill(line, 78, subsequent_indent='    ')}\n```"


def listing(text):
    entries = re.findall(r"(?m)^(\S.*)\n((?: .*\n?)+)", text)
    return "\n".join(
        f"- **`{'`, `'.join(names.split(', '))}`**: {' '.join(meaning.split())}"
        for names, meaning in entries
    )


def example(text, name):
    """Set a doctest as a program to copy, and what it shows."""
    parts = doctest.DocTestParser().parse(text)
    steps = [part for part in parts if isinstance(part, doctest.Example)]
    program = "".join(step.source for step in steps)
    program = re.sub(rf"(?<![\w.]){name.split('.')[-1]}\(", f"{name}(", program)
    shown = "".join(step.want for step in steps).replace("<BLANKLINE>", "")
    return f"{parts[0]}```python\n{program}```\n\nThis shows:\n\n```text\n{shown}```"


def description(name, thing):
    summary, *sections = re.split(r"\n\n(\w+)\n-+\n", inspect.getdoc(thing).replace("``", "`"))
    yield summary
    for title, text in zip(sections[::2], sections[1::2], strict=True):
        yield f"**{title}**"
        yield example(text, name) if title == "Examples" else listing(text)


def entry(name, thing, level="###"):
    yield f"{level} `{name}`"
    if inspect.isfunction(thing) or thing is ok.CorrelatedNoise:
        yield call(name, thing)
    yield from description(name, thing)
    members = vars(thing).items() if inspect.isclass(thing) else ()
    for member, value in members:
        if not member.startswith("_") and isinstance(value, FunctionType | property):
            yield from entry(f"{thing.__name__}.{member}", value, "####")


def entries(module, prefix, names):
    for name in names:
        yield from entry(f"{prefix}.{name}", getattr(module, name))


def blocks():
    yield "## Methods"
    yield from entries(ok, "ok", METHODS)
    yield "## Comparing, and other tools"
    others = [name for name in ok.__all__ if name not in METHODS + RESULTS]
    yield from entries(ok, "ok", sorted(others, key=str.lower))
    yield "## Results and errors"
    yield from entries(ok, "ok", RESULTS)
    yield from (
        "## Plots",
        "Import these with `from ockham_lib import plots`.",
        plots.__doc__.strip(),
    )
    drawing = [n for n, f in vars(plots).items() if getattr(f, "__module__", "") == plots.__name__]
    yield from entries(plots, "plots", [name for name in drawing if not name.startswith("_")])
    yield from ("## Tables", "Import these with `from ockham_lib import datasets`.")
    yield from entries(datasets, "datasets", ["read", "Measurements", "Perihelion"])
    yield "## Data sets"
    yield "\n".join(
        f"- **`datasets.{name}()`**: {' '.join(load.__doc__.split())} Credit: {load().credit}."
        for name, load in ((name, getattr(datasets, name)) for name in DATA_SETS)
    )


def page():
    introduction = PAGE.read_text().partition(MARK)[0]
    return introduction + "\n\n".join([MARK, *blocks()]) + "\n"
