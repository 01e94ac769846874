"""Set a notebook's figures and derivations for a page that may be narrow, dark or printed."""

import html
import itertools
import json

import nbformat
from bs4 import BeautifulSoup


def words(pieces):
    """Return a remark's text and formulas as HTML, which can wrap and be searched."""
    pieces = [html.escape(each) for each in pieces]
    pieces[1::2] = [f'<span class="math">\\({each}\\)</span>' for each in pieces[1::2]]
    return "".join(pieces)


def line(row):
    if "maths" not in row:
        return f'<p class="reason">{words(row["words"])}</p>'
    body = f'<div class="math">\\[{html.escape(row["maths"])}\\]</div>'
    if "words" in row:
        body += f'<p class="remark">{words(row["words"])}</p>'
    if number := row.get("number"):
        return f'<div class="line result" id="eq-{number}">{body}<span>({number})</span></div>'
    return f'<div class="line{" result" * ("box" in row)}">{body}</div>'


def derivation(rows, lesson):
    # A solution recalls equations from its lesson, and here it stands inside that lesson.
    lines = "".join(map(line, rows)).replace(f">from lesson {lesson}<", ">from this lesson<")
    return f'<div class="chain">{lines}</div>' if len(rows) > 1 else lines


def stills(picture):
    """Return a slider's two farthest other frames, which stand in for it on paper."""
    if not (label := BeautifulSoup(picture, "html.parser").label):
        return ""
    frames, start = json.loads(label.input["data-frames"]), int(label.input["value"])
    first, *_, last = frames[:start] + frames[start + 1 :]
    name = html.escape(label.contents[0])
    ends = (
        f'<p>{name} = {value}<img alt="{html.escape(alt)}" src="{src}"></p>'
        for value, alt, src in (first, last)
    )
    return f'<div class="stills">{"".join(ends)}</div>'


def figure(picture, number):
    caption = f"<figcaption>Figure {number}</figcaption>"
    return f'<figure id="figure-{number}">{picture}{stills(picture)}{caption}</figure>'


def set_outputs(app, docname, source):
    if app.env.doc2path(docname).suffix != ".ipynb":
        return
    notebook, count = nbformat.reads(source[0], as_version=4), itertools.count(1)
    lesson = docname.removeprefix("chapters/").split("_")[0].removeprefix("0")
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            data = output.get("data", {})
            if "text/latex" in data:
                output.data = {"text/html": derivation(output.metadata["rows"], lesson)}
            elif "image/png" in data:
                number = cell.metadata.get("solution") or f"{lesson}.{next(count)}"
                output.data = {"text/html": figure(data["text/html"], number)}
    source[0] = nbformat.writes(notebook)


def setup(app):
    app.connect("source-read", set_outputs)
