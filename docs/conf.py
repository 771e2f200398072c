"""Sphinx's settings. Build with `sphinx-build -W docs build/manual`.

Pages are plain Markdown, so that they read well on a code host too. The hooks below add what only
the site has: navigation, and the text for each `<!-- generated: NAME -->`.
"""

import os
import re
import shutil
import sys
from pathlib import Path

DOCS = Path(__file__).parent
sys.path.insert(0, str(DOCS))
os.environ["FIEFDOM_SPECIALISE"] = "0"  # a picture of a large scenario does not pay for a compile

from generators import api, commands, files, scenarios, settings  # noqa: E402

import fiefdom  # noqa: E402

project = html_title = "Fiefdom"
author = copyright = "the Fiefdom contributors"
release = fiefdom.__version__

extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon", "sphinx_copybutton"]
source_suffix = {".md": "markdown", ".myst": "markdown"}  # .myst pages are generated
myst_heading_anchors = 3
default_role = "literal"
add_module_names = False
toc_object_entries = False
autodoc_member_order = "bysource"
autodoc_typehints = "none"
smartquotes = False
html_theme = "furo"
html_static_path, html_css_files = ["static"], ["tables.css"]
html_copy_source = False

GENERATED = DOCS / "generated"
SECTIONS = {
    "api": api.page,
    "commands": commands.page,
    "replay tables": files.replay_tables,
    "result tables": files.result_tables,
    "scenarios": scenarios.overview,
    "settings": settings.page,
}
# Markdown from outside this folder, and the page that each becomes.
COPIES = {
    DOCS.parent / "CHANGELOG.md": GENERATED / "changelog.myst",
    DOCS.parent / "CONTRIBUTING.md": GENERATED / "contributing.myst",
    DOCS.parent / "examples" / "README.md": GENERATED / "examples.myst",
}
LINK = re.compile(r"(?<=\]\()(?!\w+:)[^)#\s]+")


def relink(text, origin, page):
    """Text that was written at `origin`, with its links as seen from `page`."""

    def moved(link):
        target = (origin.parent / link[0]).resolve()
        target = DOCS / "index.md" if target == DOCS.parent / "README.md" else target
        return Path(os.path.relpath(COPIES.get(target, target), page.parent)).as_posix()

    return LINK.sub(moved, text)


def write_pages(app):
    shutil.rmtree(GENERATED, ignore_errors=True)
    GENERATED.mkdir()
    scenarios.write_pages(GENERATED)
    for origin, page in COPIES.items():
        page.write_text(relink(origin.read_text("utf-8"), origin, page), "utf-8")


def navigation(index):
    """The sidebar has each heading of the contents page, and the links under it."""
    for section in index.split("\n## ")[1:]:
        caption = section.partition("\n")[0]
        pages = "\n".join(re.findall(r"^- \[.*?\]\((.*?)\)", section, re.MULTILINE))
        yield f"\n```{{toctree}}\n:hidden:\n:caption: {caption}\n\n{pages}\n```\n"


def expand(app, name, source):
    page = Path(app.env.doc2path(name))
    text = relink(source[0], page, page)
    text = re.sub(r"<!-- checkout only -->\n.*?\n\n", "", text, flags=re.DOTALL)
    text = re.sub(r"<!-- generated: (.*?) -->", lambda found: SECTIONS[found[1]](), text)
    source[0] = text + "".join(navigation(text) if name == "index" else ())


def skip_unstable(app, what, name, member, skip, options):
    return skip or not api.is_stable(member)


def setup(app):
    app.connect("builder-inited", write_pages)
    app.connect("env-get-outdated", lambda app, env, *changes: env.found_docs)  # code may differ
    app.connect("source-read", expand)
    app.connect("autodoc-skip-member", skip_unstable)
