"""Re-execute notebooks in place, those named or all, and renew the docs that are made from code.

A second run changes nothing.
"""

import base64
import os
import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from tools import api
from tools.notebooks import APPENDICES, LESSONS, ROOT, SOLUTIONS, code_cells, read, tags

COVER = ROOT / "docs" / "razor.png"


def refresh(path):
    notebook = read(path)
    NotebookClient(notebook, record_timing=False, coalesce_streams=True, timeout=120).execute()
    notebook.metadata = {
        "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
        "language_info": {"name": "python", "pygments_lexer": "ipython3"},
    }
    nbformat.write(notebook, path)


def cover():
    """Return the figure of lesson 0 that stands at the head of the README and of the book."""
    (cell,) = [cell for cell in code_cells(LESSONS[0]) if "cover" in tags(cell)]
    return base64.b64decode(cell.outputs[-1].data["image/png"])


if __name__ == "__main__":
    os.environ["TQDM_DISABLE"] = "1"  # A progress bar on a slow machine is no part of a lesson.
    for path in [*map(Path, sys.argv[1:])] or LESSONS + APPENDICES + SOLUTIONS:
        print(path.name, flush=True)
        refresh(path)
    COVER.write_bytes(cover())
    api.PAGE.write_text(api.page(), newline="\n")
