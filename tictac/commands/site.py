"""The whole study as linked web pages that need no Python, no server and no network.

A notebook cell's metadata can say how it appears there: `alt` describes its picture, `page` is the
live page that stands in for its widget, `explore` is a position to link to, and it can have the
tags `recipe`, `dark` and `jupyter-only`.
"""

import csv
import re
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from jinja2 import DictLoader
from nbconvert import HTMLExporter
from nbformat.v4 import new_markdown_cell, new_notebook, new_output
from pygments.formatters import HtmlFormatter

from tictac import __version__
from tictac.commands import gallery, pages
from tictac.commands.contents import FORMATS
from tictac.commands.folders import Contents, make_folder, write_all
from tictac.commands.reproduce import NOTEBOOKS, read
from tictac.commands.stills import WIDGET
from tictac.support import files
from tictac.widgets.views import source

INDEX = """# Can the second player at tic-tac-toe always force the first to win?

A study of misère tic-tac-toe. The first chapter gives the answer, and every number is computed.

{chapters}

The short path is 1, 3, 8 and 9, and the others are for reference.
[What is known](09-large-boards.html#What-is-known) lists what is proved, computed and open.
It links to each proof and run, such as [the certificate for 5×5](evidence/5x5.certificate).

You can also [try to lose](play.html) against a machine, or [explore](explore.html) every position.

Each chapter is the Jupyter notebook of the same number in *tictac {version}*, a Python project.
To run them, clone the project's repository, and in it run `python run.py lab`.
For the package alone, run `pip install .` there. Both need Python 3.11 or newer.
"""
# For a live page that is opened by itself. In a chapter's frame the link is removed.
_WAY_BACK = """<p id="back"><a href="index.html">Contents of the study</a></p>
<script>if (window !== top) document.getElementById("back").remove();</script>
"""


def build(out: Path) -> bool:
    """Write an index, a page for each notebook with its stored outputs, and the live pages.

    Returns whether every file could be written.
    """
    make_folder(out)
    chapters = {
        name.replace(".ipynb", ".html"): _for_the_web(read(files.notebooks_folder() / name), name)
        for name in NOTEBOOKS
    }
    titles = {
        file: notebook.cells[0].source.split("\n")[0].lstrip("# ")
        for file, notebook in chapters.items()
    }
    listed = "\n".join(f"1. [{title}]({file})" for file, title in titles.items())
    for file, notebook in chapters.items():
        titles[file] = f"{int(file[:2])}. {titles[file]}"
        notebook.cells[0].source = re.sub("^# ", f"# {int(file[:2])}. ", notebook.cells[0].source)
    index = new_notebook(
        cells=[new_markdown_cell(INDEX.format(chapters=listed, version=__version__))]
    )
    chapters = {"index.html": index} | chapters
    titles = {"index.html": "Contents"} | titles

    exporter = HTMLExporter(
        extra_loaders=[DictLoader({"site": source("site.html.j2", beside=pages.__file__)})],
        template_name="classic",
        template_file="site",
    )
    styles = {"code_light": "default", "code_dark": "github-dark"}
    shared = {
        key: HtmlFormatter(style=name).get_style_defs(".highlight") for key, name in styles.items()
    }
    order = list(chapters)

    def as_html(notebook: Any, title: str, links: list[tuple[str, str]]) -> str:
        resources = shared | {"title": title, "links": links}
        return str(exporter.from_notebook_node(notebook, resources)[0])

    def page(file: str) -> str:
        i = order.index(file)
        links = [("index.html", "Contents")] if i else []
        links += [(following, f"Next: {titles[following]}") for following in order[i + 1 : i + 2]]
        html = as_html(chapters[file], titles[file], links)
        html = re.sub(r'(<a href="\d\d-[\w-]+)\.ipynb', r"\1.html", html)
        # A notebook only names a binary file, since JupyterLab cannot follow a link to one.
        html = re.sub(r"<code>(evidence/[\w.]+)</code>", r'<a href="\1">\g<0></a>', html)
        return html.replace('<a href="../figures/', '<a href="')

    html = {file: page(file) for file in order}
    contents: Contents = dict(html)
    for name in set(re.findall(r'<a href="([\w/.-]+)["#]', "".join(html.values()))):
        if not name.endswith(".html") and ".." not in name:
            contents[name] = _linked_file(name)
    # A browser only downloads a CSV file, so a link to one of its rows leads to a page of it.
    link_to_row = r'<a href="((?:[\w-]+/)*([\w-]+)\.csv)#row='
    for name, stem in set(re.findall(link_to_row, "".join(html.values()))):
        contents[f"{stem}.html"] = as_html(_rows_of(name), name, [("index.html", "Contents")])
    contents |= {file: re.sub(link_to_row, r'<a href="\2.html#row=', html[file]) for file in html}
    for name, live_page in (pages.PAGES | {"steps": pages.steps}).items():
        alone = live_page().replace(" Inside JupyterLab, press Trust HTML, above.", "", 1)
        contents[f"{name}.html"] = alone.replace("</main>", f"{_WAY_BACK}</main>", 1)
    return write_all(out, contents)


def _linked_file(name: str) -> bytes | str:
    """A file of the gallery, or one that lies beside the notebooks."""
    part = "proofs" if name in gallery.PROOFS else Path(name).stem
    if name in gallery.PROOFS or name.endswith(FORMATS):
        return gallery.files_of(part, gallery.Options([Path(name).suffix[1:]]))[name]
    return files.read(files.notebooks_folder() / name, 10**9)


def _rows_of(name: str) -> Any:
    """A CSV file as a notebook, with a table whose rows can be linked to by their numbers."""
    text = files.read(files.notebooks_folder() / name, 10**9).decode("utf-8-sig")
    rows = []
    for number, row in enumerate(csv.reader(text.splitlines()), 1):
        tag = "td" if number > 1 else "th"
        cells = "".join(f"<{tag}>{escape(value)}</{tag}>" for value in row)
        rows.append(f'<tr id="row={number}">{cells}</tr>')
    page = f'# [{Path(name).name}]({name})\n\n<table class="file">{"".join(rows)}</table>'
    return new_notebook(cells=[new_markdown_cell(page)])


def _for_the_web(notebook: Any, name: str) -> Any:
    notebook.cells = [c for c in notebook.cells if "jupyter-only" not in c.metadata.get("tags", ())]
    for cell in notebook.cells:
        if page := cell.metadata.get("page"):
            title = escape(cell.metadata.get("alt", "An interactive page"))
            # A frame's state is saved under its address, so each one gets an address of its own.
            source_url = urlsplit(page)._replace(query=f"in={name[:2]}-{cell.id}").geturl()
            frame = f'<iframe src="{escape(source_url)}" title="{title}"></iframe>'
            cell.outputs = [new_output("display_data", {"text/html": frame})]
        if position := cell.metadata.get("explore"):
            link = f'<p><a href="explore.html#{escape(position)}">Play on from here</a></p>'
            cell.outputs.append(new_output("display_data", {"text/html": link}))
        for output in cell.get("outputs", []):
            output.get("data", {}).pop(WIDGET, None)
    return notebook
