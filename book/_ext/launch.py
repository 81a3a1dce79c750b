"""Put the ways to run a notebook under its title: on a hub, or on the reader's own computer.

The settings are Jupyter Book's `repository` and `launch_buttons`. The theme's own buttons sit in
a hover menu, and need a repository even when there is none, so these take their place.
"""

from html import escape
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.util.osutil import relative_uri

from book._slides import deck_of

from .repository import Repository, binder_link, discover, jupyterhub_link

HOW_TO_RUN = "book/running.html#on-your-own-computer"


def find_repository(app: Sphinx, config: Config) -> None:
    theme = config.html_theme_options
    hubs = theme.pop("launch_buttons")
    repository = discover(
        Path(app.srcdir), theme.pop("repository_url"), theme.pop("repository_branch")
    )
    if repository:
        config.launch = {"repository": list(repository), **hubs}


def hub_button(launch: dict, notebook: str) -> tuple[str, str] | None:
    """Return the text and address of the button that opens the notebook online, if any can."""
    if hub := launch.get("jupyterhub_url"):
        text, link = "Open in JupyterHub", jupyterhub_link
    elif hub := launch.get("binderhub_url"):
        text, link = "Open in Binder", binder_link
    else:
        return None
    return text, link(hub, Repository(*launch["repository"]), notebook)


def add_buttons(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    notebook = Path(app.env.doc2path(docname, base=False)).as_posix()
    if not notebook.endswith(".ipynb"):
        return
    download, how_to_run = (
        escape(relative_uri(f"{docname}.html", target))
        for target in [f"_sources/{notebook}", HOW_TO_RUN]
    )
    links = [
        f'<a class="launch-button" href="{download}" download>Download notebook</a>',
        f'<a href="{how_to_run}">Run it on your computer</a>',
    ]
    if deck := deck_of(app, docname):
        address = escape(relative_uri(f"{docname}.html", deck))
        links.insert(1, f'<a class="launch-button launch-slides" href="{address}">Slides</a>')
    if button := hub_button(app.config.launch, notebook):
        text, address = button
        links.insert(0, f'<a class="launch-button launch-hub" href="{escape(address)}">{text}</a>')
    bar = f'<nav class="launch" aria-label="Run this notebook">{" ".join(links)}</nav>'
    doctree.next_node(nodes.section).insert(1, nodes.raw("", bar, format="html"))


def setup(app: Sphinx) -> None:
    app.add_config_value("launch", {}, "html")
    app.connect("config-inited", find_repository)
    app.connect("doctree-resolved", add_buttons)
