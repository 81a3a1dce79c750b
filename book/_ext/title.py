"""Put the title from _config.yml beside the logo and at the top of the front page."""

from html import escape

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config


def share_title(app: Sphinx, config: Config) -> None:
    config.html_theme_options["logo"]["text"] = escape(config.html_title)
    config.front_title = config.html_title


def name_front_page(app: Sphinx, doctree: nodes.document) -> None:
    if app.env.docname == app.config.root_doc:
        section = doctree.next_node(nodes.section)
        section[0][:] = [nodes.Text(app.config.html_title)]
        section["ids"] = [nodes.make_id(app.config.html_title) or "welcome"]


def setup(app: Sphinx) -> None:
    app.add_config_value("front_title", "", "env")  # so that a new title has the page read again
    app.connect("config-inited", share_title)
    app.connect("doctree-read", name_front_page, priority=400)  # before the contents are gathered
