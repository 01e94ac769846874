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

expect.set_options(timeout=60_000)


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


def test_a_reader_runs_a_lesson_drags_a_slider_and_answers_an_exercise(page, lab):
    # Tall enough for the whole lesson, since JupyterLab draws only the cells in view.
    page.set_viewport_size({"width": 1300, "height": 14_000})
    page.goto(lab)
    expect(page.locator(".jp-Notebook h1")).to_contain_text("Start here")

    command(page, "docmanager:open", path=f"chapters/{LESSONS[10].name}")
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.ready")
    command(page, "notebook:run-all-cells")
    notebook = page.locator(".jp-NotebookPanel:not(.lm-mod-hidden)")
    figure = notebook.locator(".widget-html-content img")
    expect(figure).to_be_visible()
    expect(notebook.locator('[data-mime-type="application/vnd.jupyter.stderr"]')).to_have_count(0)

    before = figure.get_attribute("src")
    handle = notebook.locator(".noUi-handle")
    handle.hover()
    box = handle.bounding_box()
    page.mouse.down()
    page.mouse.move(box["x"] - 200, box["y"], steps=5)
    page.mouse.up()
    expect(figure).not_to_have_attribute("src", before)

    exercise = notebook.locator(".jp-CodeCell", has_text='check("10a"')
    for answer, feedback in [("5 * 0.6745", "Divide by 0.6745"), ("5 / 0.6745", "Correct.")]:
        exercise.locator(".cm-content").fill(f'check("10a", {answer})')
        page.keyboard.press("Control+Enter")
        expect(exercise.locator(".jp-OutputArea")).to_contain_text(feedback)
