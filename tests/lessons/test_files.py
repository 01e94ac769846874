"""What must be true of the notebooks as files. nbval checks their outputs."""

import ast
import builtins
import re
import symtable
from collections import Counter

import pytest
from nbval.plugin import get_sanitize_patterns

from ockham_lib.course.answers import ANSWERS
from tools.notebooks import (
    APPENDICES,
    CHAPTER,
    EQUATIONS,
    LESSONS,
    PLAYABLE,
    ROOT,
    SOLUTIONS,
    code_cells,
    name_of,
    read,
    tags,
)

CELLS = [cell for path in LESSONS for cell in code_cells(path)]


def shown(cell, kind="text/plain"):
    return [out.data[kind] for out in cell.outputs if kind in out.get("data", {})]


def prose(path):
    return "\n\n".join(cell.source for cell in read(path).cells if cell.cell_type == "markdown")


@pytest.mark.parametrize("equation", EQUATIONS)
def test_every_equation_is_numbered_once_in_the_cell_that_derives_it(equation):
    (cell,) = [c for c in CELLS for maths in shown(c, "text/latex") if f"({equation})" in maths]
    assert f"derive-{equation}" in tags(cell) and "derive(" in cell.source
    assert not any(rf"\text{{({equation})}}" in prose(path) for path in CHAPTER)


@pytest.mark.parametrize("equation", EQUATIONS)
def test_every_equation_has_a_folded_check_that_shows_one_quiet_line(equation):
    (cell,) = [cell for cell in CELLS if f"check-{equation}" in tags(cell)]
    assert "hide-input" in tags(cell) and cell.metadata.jupyter.source_hidden
    assert sum(line.startswith("✓") for line in shown(cell)) == 1


@pytest.mark.parametrize("path", LESSONS + APPENDICES + SOLUTIONS, ids=name_of)
def test_every_cell_ran_in_order_without_warnings(path):
    cells = code_cells(path)
    assert [cell.execution_count for cell in cells] == list(range(1, len(cells) + 1))
    for cell in cells:
        assert "nbval" not in (cell.source + str(tags(cell))).lower(), "no cell may opt out"
        for output in cell.outputs:
            assert output.output_type != "error" and output.get("name") != "stderr"
            if "image/png" in output.get("data", {}):
                assert re.search(r'<img alt="[^"]{30,}"', output.data["text/html"])


@pytest.mark.parametrize("lesson", LESSONS, ids=name_of)
def test_each_exercise_has_a_hint_and_a_solution_that_link_to_each_other(lesson):
    solutions = lesson.parent / "solutions" / lesson.name
    asked = re.findall(
        r"### Exercise (\w+)\n\n(.*?)\n\n<details><summary>Hint", prose(lesson), re.S
    )
    labels = [label for label, _ in asked]
    assert labels == re.findall(r"## Solution (\w+)", prose(solutions))
    unquoted = re.sub(r"(?m)^> ?", "", prose(solutions))
    for label, question in asked:
        assert f"(solutions/{lesson.name}#Solution-{label})" in prose(lesson)
        assert (
            f"{question}\n\n[Back to the exercise](../{lesson.name}#Exercise-{label})" in unquoted
        )

    checked = [label for label in ANSWERS if int(label[:-1]) == int(lesson.name[:2])]
    code = "".join(cell.source for cell in code_cells(lesson))
    answers = "".join(line for cell in code_cells(solutions) for line in shown(cell))
    assert checked == re.findall(r'check\("(\w+)", answer\)', code)
    assert checked == re.findall(r"The answer to (\w+) is", answers)
    assert 3 <= len(labels) <= 4 and set(labels) > set(checked), "one needs judgement"


def section_of(tag):
    """Return the link to the heading that a tagged cell stands under, and the cell."""
    for path in CHAPTER:
        for cell in read(path).cells:
            if cell.cell_type == "markdown" and (found := re.findall(r"(?m)^#+ (.*)", cell.source)):
                heading = found[-1]
            if tag in tags(cell):
                return f"{path.name}#{heading.replace(' ', '-')}", cell
    raise LookupError(tag)


@pytest.mark.parametrize("equation", EQUATIONS)
def test_the_index_shows_each_equation_and_links_to_its_tagged_cells(equation):
    (derivation, cell), (check, _) = (section_of(f"{k}-{equation}") for k in ("derive", "check"))
    entry = (
        rf"\*\*{equation}\.\*\* .*\(\[derivation\]\((.*)\), \[check\]\((.*)\)\)\.\n\n\$\$(.*)\$\$"
    )
    ((*links, formula),) = re.findall(entry, prose(APPENDICES[0]))
    assert links == [derivation, check]
    boxed = rf"\boxed{{\; {formula} \;}} \quad \text{{({equation})}}"
    assert any(boxed in maths for maths in shown(cell, "text/latex"))


def test_the_map_leads_to_every_lesson_and_each_lesson_to_the_next():
    assert all(f"]({path.name})" in prose(APPENDICES[0]) for path in LESSONS)
    for lesson, following in zip(LESSONS, LESSONS[1:], strict=False):
        assert f"]({following.name})" in read(lesson).cells[-1].source


def names_used(source):
    """Return the global names that a cell binds, and those that it only reads."""
    tables = [symtable.symtable(source, "cell", "exec")]
    for table in tables:
        tables += table.get_children()
    # A comprehension's variables are listed with the cell's, though they do not outlive it.
    found = [s for table in tables for s in table.get_symbols() if not s.is_comp_iter()]
    bound = {s.get_name() for s in found if s.is_global() and (s.is_assigned() or s.is_imported())}
    read_here = {s.get_name() for s in found if s.is_global()}
    return bound, read_here - bound - set(dir(builtins))


@pytest.mark.parametrize("lesson", PLAYABLE, ids=name_of)
def test_a_name_that_cells_share_is_defined_once(lesson):
    uses = [names_used(cell.source) for cell in code_cells(lesson)]
    times_bound = Counter(name for bound, _ in uses for name in bound)
    assert not {name for _, shared in uses for name in shared if times_bound[name] != 1}


@pytest.mark.parametrize("lesson", CHAPTER, ids=name_of)
def test_no_cell_repeats_the_number_in_a_setting(lesson):
    def numbers(cell):
        nodes = ast.walk(ast.parse(cell.source))
        return {node.value for node in nodes if isinstance(node, ast.Constant)}

    (settings,) = [cell for cell in code_cells(lesson) if "settings" in tags(cell)]
    assert "hide-input" not in tags(settings)
    telling = numbers(settings) & {0.005, 140, 230, 250}  # A 1 or a 10 could be anything.
    for cell in code_cells(lesson):
        source = re.sub(r"rtol=[\d.]+", "", cell.source)
        assert cell == settings or not any(re.search(rf"\b{n}\b", source) for n in telling)


@pytest.mark.parametrize("path", [*LESSONS, *SOLUTIONS], ids=name_of)
def test_nbval_ignores_the_whole_of_each_random_number(path):
    """It is the same on one processor, so nbval itself fails only on another."""
    kinds = ("text/plain", "text/markdown", "text/html")
    text = "\n".join(t for cell in code_cells(path) for kind in kinds for t in shown(cell, kind))
    for pattern, stand_in in get_sanitize_patterns((ROOT / "tools/nbval.cfg").read_text()):
        text = re.sub(pattern, stand_in, text)
    assert not re.findall(r"(?:≈|\\u2248|MONTE-CARLO\$?\s(?::|\\times))\W*\d.{,20}", text)
