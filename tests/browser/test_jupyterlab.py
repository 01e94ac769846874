"""The course as a reader meets it: in JupyterLab, with a live kernel."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import time

import pytest
from playwright.sync_api import expect

from tools.notebooks import LESSONS, ROOT


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    """Serve a copy of the course with Binder's workspace, and yield its address."""
    home, token = tmp_path_factory.mktemp("lab"), secrets.token_hex()
    shutil.copytree(ROOT / "chapters", home / "chapters")
    folders = ["JUPYTER_RUNTIME_DIR", "JUPYTER_CONFIG_DIR", "JUPYTERLAB_WORKSPACES_DIR"]
    env = os.environ | {name: str(home / name) for name in folders} | {"JUPYTER_TOKEN": token}
    command = [sys.executable, "-m", "jupyterlab"]
    subprocess.run(
        [*command, "workspaces", "import", ROOT / "binder/workspace.json"], env=env, check=True
    )
    options = [
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        "--expose-app-in-browser",
        "--LabApp.news_url=None",
        "--LabApp.extension_manager=readonly",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    with subprocess.Popen(command + options, cwd=home, env=env) as server:
        try:
            for _ in range(300):
                time.sleep(0.2)
                if list(home.glob("*/jpserver-*-open.html")):
                    break
            (details,) = home.glob("*/jpserver-*.json")
            yield f"{json.loads(details.read_text())['url']}lab?token={token}"
        finally:
            server.terminate()


def command(page, name, **arguments):
    page.evaluate(
        "async ([n, a]) => { await jupyterapp.commands.execute(n, a); }", [name, arguments]
    )


def open_lesson(page, lab, number):
    # Tall enough for a whole lesson, since JupyterLab draws only the cells in view.
    page.set_viewport_size({"width": 1300, "height": 16_000})
    page.goto(lab)
    expect(page.locator(".jp-Notebook h1").first).to_be_attached()
    command(page, "docmanager:open", path=f"chapters/{LESSONS[number].name}")
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.ready")
    return page.locator(".jp-NotebookPanel:not(.lm-mod-hidden)")


def run_as(cell, source):
    """Rewrite a cell and run it. Playwright's fill races the editor for the text's selection."""
    cell.evaluate(
        """(node, source) => {
            const notebook = jupyterapp.shell.currentWidget.content;
            notebook.activeCellIndex = notebook.widgets.findIndex(each => each.node === node);
            notebook.activeCell.model.sharedModel.setSource(source);
        }""",
        source,
    )
    command(cell.page, "notebook:run-cell")


def slide(notebook):
    figure = notebook.locator(".slider img").first
    before = figure.get_attribute("alt"), figure.get_attribute("src")
    notebook.locator(".slider input").first.press("End")
    expect(figure).not_to_have_attribute("alt", before[0])
    expect(figure).not_to_have_attribute("src", before[1])


def test_a_reader_runs_a_lesson_plays_with_it_saves_it_and_reopens_it(page, lab):
    notebook = open_lesson(page, lab, 7)
    expect(notebook.locator(".slider img")).to_be_visible()  # Even before it is run.
    command(page, "notebook:run-all-cells")
    expect(notebook.locator('[data-mime-type="application/vnd.jupyter.stderr"]')).to_have_count(0)
    expect(notebook.locator(".jp-RenderedLatex mjx-container").first).to_be_visible()
    expect(notebook.locator("mjx-merror")).to_have_count(0)
    slide(notebook)

    exercise = notebook.locator(".jp-CodeCell", has_text='check("7b"')
    for answer, feedback in [
        ("alpha_hat**2 - s**2", "That is the variance"),
        ("np.sqrt(alpha_hat**2 - s**2)", "On symbols, use sp.exp, sp.sqrt"),
        ("sp.sqrt(alpha_hat**2 - s**2)", "Correct."),
    ]:
        run_as(exercise, f'check("7b", {answer})')
        expect(exercise.locator(".jp-OutputArea")).to_contain_text(feedback)

    command(page, "docmanager:save")
    command(page, "notebook:shutdown-kernel")
    command(page, "application:close")
    command(
        page,
        "docmanager:open",
        path=f"chapters/{LESSONS[7].name}",
        kernelPreference={"shouldStart": False},
    )
    expect(notebook.locator(".jp-OutputArea", has_text="Correct.")).to_be_visible()
    slide(notebook)


def test_a_solution_opens_at_its_exercise_and_leads_back(page, lab):
    notebook = open_lesson(page, lab, 6)
    hint = notebook.locator(".jp-MarkdownCell", has_text="Errors that grow")
    hint.locator("summary").click()
    page.set_viewport_size({"width": 1300, "height": 600})
    link = hint.locator("a", has_text="worked solution")
    link.evaluate("link => link.click()")
    expect(notebook.locator("h2", has_text="Solution 6d")).to_be_in_viewport()
    notebook.locator("a", has_text="Back to the exercise").last.click()
    expect(notebook.locator("h3", has_text="Exercise 6d")).to_be_in_viewport()
