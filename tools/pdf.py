"""Bind the website's lessons and appendices into one book, and have Chromium print it."""

import json
import posixpath
from urllib.parse import unquote, urlsplit

import jinja2
from bs4 import BeautifulSoup
from playwright.sync_api import sync_playwright
from pypdf import PdfReader

from tools.browsers import launch
from tools.notebooks import APPENDICES, LESSONS, ROOT

SITE, PDF = ROOT / "_build" / "html", ROOT / "_build" / "ockhams-razor-computed.pdf"
BOUND = ROOT / "_build" / "book.html"
NAMES = [path.stem for path in LESSONS + APPENDICES]
# Chromium cannot refer to a page's number, so it prints until those that it shows are true.
_MOST_PRINTINGS = 5
NUMBER_PAGES = """pages => document.querySelectorAll("a.page").forEach(
    link => link.textContent = pages[link.hash.slice(1)])"""
# It would otherwise reuse pieces of the last printing, and break the pages in other places.
FORGET_LAYOUT = "document.body.hidden = true; document.body.offsetTop; document.body.hidden = false"


def parsed(page):
    return BeautifulSoup((SITE / page).read_text(), "html.parser")


def page_of(target, sentence):
    return BeautifulSoup(sentence.format(f'<a class="page" href="{target}">000</a>'), "html.parser")


def chapter(name):
    """Return a page's text, with names and links that hold within the one book."""
    article = parsed(f"chapters/{name}.html").article
    for unwanted in article.select(".headerlink, form, details.above-input"):
        unwanted.decompose()
    for element in article.select("[id]"):
        element["id"] = f"p{name}-{element['id']}"
    for heading in article.select("h2, h3"):  # A section's box can begin on the page before.
        heading["id"] = heading.parent.attrs.pop("id")
    for link in article.select("a[href]"):
        address = urlsplit(link["href"])
        target = posixpath.basename(address.path).removesuffix(".html") or name
        if target in NAMES and not address.netloc:
            link["href"] = f"#p{target}-{unquote(address.fragment)}".removesuffix("-")
        elif not address.netloc:
            link.append(f" (docs/{target}.md)")
            link.unwrap()
    for entry in article.select("p > strong:first-child > a.equation"):
        entry.find_parent("p").append(page_of(entry["href"], " Page {}."))
    for hint in article.select("details"):
        hint["open"] = ""
    return {
        "id": f"p{name}",
        "title": article.h1.text,
        "sections": [(h2["id"], h2.decode_contents()) for h2 in article.select("h2")],
        "solutions": [solution(each) for each in article.select("details.solution")],
        "text": article.decode_contents(),
    }


def solution(details):
    """Take a solution out of its exercise, and leave its page number there."""
    exercise, title = details.parent.h3["id"], details.summary.extract().text
    details.replace_with(page_of(f"#{exercise}-s", '<p class="pointer">Solution on page {}</p>'))
    return {"exercise": exercise, "title": title, "text": details.decode_contents()}


def bind():
    template = (ROOT / "docs" / "book" / "paper.html").read_text()
    chapters, front = [chapter(name) for name in NAMES], parsed("index.html")
    settings = parsed(f"chapters/{NAMES[0]}.html").find(string=lambda s: "window.MathJax" in s)
    preface = front.select("article > section > p")[:4]
    text = jinja2.Template(template).render(
        title=front.article.h1.contents[0],
        preface="".join(map(str, preface)).replace('"_images/', '"html/_images/'),
        chapters=chapters,
        mathjax=settings,
        quoted=lambda text: json.dumps(text, ensure_ascii=False),
    )
    BOUND.write_text(text)


def print_book():
    with sync_playwright() as playwright:
        page = launch(playwright, "chromium").new_page()
        page.emulate_media(media="print")
        page.goto(BOUND.as_uri(), timeout=0)
        page.evaluate("MathJax.startup.promise.then(() => document.fonts.ready).then(() => 0)")
        shown = None
        for _ in range(_MOST_PRINTINGS):
            page.evaluate(FORGET_LAYOUT)
            page.pdf(
                path=PDF,
                prefer_css_page_size=True,
                print_background=True,
                outline=True,
                tagged=True,
            )
            book = PdfReader(PDF)
            places = book.named_destinations.items()
            pages = {name[1:]: 1 + book.get_destination_page_number(at) for name, at in places}
            if pages == shown:
                return
            page.evaluate(NUMBER_PAGES, shown := pages)
        raise SystemExit("The page numbers did not settle.")


if __name__ == "__main__":
    bind()
    print_book()
    print(f"Wrote {PDF.relative_to(ROOT)}")
