"""Find the course's notebooks, and run their cells in this process."""

import ast
import contextlib
import io
from pathlib import Path

import nbformat

ROOT = Path(__file__).parent.parent
LESSONS = sorted((ROOT / "chapters").glob("*.ipynb"))
SOLUTIONS = sorted((ROOT / "chapters" / "solutions").glob("*.ipynb"))
EQUATIONS = [f"24-{number}" for number in range(1, 34)]


def read(path):
    return nbformat.read(path, as_version=4)


def code_cells(path):
    return [cell for cell in read(path).cells if cell.cell_type == "code"]


def tags(cell):
    return cell.metadata.get("tags", [])


def run(source, namespace):
    """Run one cell and drop its output, so that only an exception can object."""
    with contextlib.redirect_stdout(io.StringIO()):
        exec(source, namespace)


def sliders(path):
    """Run a notebook as far as its last slider, and return the sliders."""
    cells, namespace, found = code_cells(path), {}, []
    while any("slider" in tags(cell) for cell in cells):
        cell = cells.pop(0)
        run(cell.source, namespace)
        if "slider" in tags(cell):
            found.append(eval(ast.unparse(ast.parse(cell.source).body[-1]), namespace))
    return found
