"""Which chapters the book has. A chapter's number is the one that begins its file's name."""

import re
from pathlib import Path

import yaml
from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.environment import BuildEnvironment
from sphinx.environment.collectors.toctree import TocTreeCollector
from sphinx.util import logging
from sphinx_external_toc.collectors import disable_builtin_toctree_collector

NUMBERED = re.compile(r"lectures/(\d\d)_[^/]*")
FIRST_OWN = 50  # A fork numbers its own chapters from here.

logger = logging.getLogger(__name__)


def number(docname: str) -> int | None:
    return int(match[1]) if (match := NUMBERED.fullmatch(docname)) else None


def sources(root: Path) -> list[str]:
    """The notebooks and pages in lectures/, but not the text that `make text` writes there."""
    paths = [*root.glob("lectures/*.ipynb"), *root.glob("lectures/*.md")]
    names = [path.name for path in paths if not path.name.endswith(".text.md")]
    return sorted(f"lectures/{name}" for name in names if not name.startswith("."))


def choose_chapters(app: Sphinx, config: Config) -> None:
    """Hide the chapters and assignments that `leave_out` names."""
    files: dict[int, str] = {}
    for file in sources(Path(app.srcdir)):
        if (own := number(file)) is not None and files.setdefault(own, file) != file:
            raise SystemExit(f"{files[own]} and {file} have the same number. Rename one.")
    wanted = config.leave_out or []
    if not isinstance(wanted, list):
        raise SystemExit("In _config.yml, leave_out takes a list, such as [7, 11, newton].")
    hidden = set()
    for entry in map(str, wanted):
        handout = f"assignments/release/{entry}/{entry}"
        if entry.isdecimal() and int(entry) in files:
            hidden.add(files[int(entry)])
        elif Path(app.srcdir, f"{handout}.ipynb").exists():
            hidden.add(f"{handout}.ipynb")
            config.external_site_map.pop(handout, None)
            for part in config.external_site_map.root.subtrees:
                part.items = [item for item in part.items if item != handout]
        else:
            raise SystemExit(
                f"In _config.yml, leave_out has {entry}, which is no chapter's number and no "
                "folder of assignments/release/."
            )
    config.exclude_patterns = [*config.exclude_patterns, *sorted(hidden)]
    config.chapters = sorted(set(files.values()) - hidden)


def warn_of_strays(app: Sphinx, env: BuildEnvironment) -> None:
    for file in sources(Path(app.srcdir)):
        if number(file) is None and env.path2doc(file) not in env.found_docs:
            logger.warning(
                "%s has no number. Give it one, as in 50_name.ipynb, or move it out of lectures/.",
                file,
            )


class NumberedByFile(TocTreeCollector):
    """Sphinx counts chapters as they come. Theorems and formulas then follow these numbers."""

    def assign_section_numbers(self, env: BuildEnvironment) -> list[str]:
        before = env.toc_secnumbers
        super().assign_section_numbers(env)
        for docname, sections in env.toc_secnumbers.items():
            if (own := number(docname)) is not None:
                env.titles[docname]["secnumber"] = [own]
                for link in env.tocs[docname].findall(nodes.reference):
                    if counted := link.get("secnumber"):
                        link["secnumber"] = sections[link["anchorname"]] = (own, *counted[1:])
        return [name for name, now in env.toc_secnumbers.items() if now != before.get(name)]


def list_further_chapters(app: Sphinx, doctree: nodes.document) -> None:
    """Give the front page's table of chapters a row for each one that it does not name."""
    section = doctree.ids.get("the-chapters")
    if app.env.docname != app.config.root_doc or section is None:
        return
    rows = section.next_node(nodes.tbody)
    named = {link["reftarget"] for link in rows.findall(addnodes.pending_xref)}
    for docname in map(app.env.path2doc, app.config.chapters):
        if docname not in named:
            link = addnodes.pending_xref(
                "", nodes.inline(), refdomain="std", reftype="doc", reftarget=f"/{docname}"
            )
            link["refexplicit"] = False
            words = nodes.paragraph("", f"{number(docname)}. ", link)
            rows += nodes.row("", nodes.entry("", words, morecols=1))


def setup(app: Sphinx) -> None:
    settings = yaml.safe_load(Path(app.srcdir, "_config.yml").read_bytes())
    app.add_config_value("leave_out", settings.get("leave_out"), "env")
    app.add_config_value("chapters", [], "env")  # Every page lists them, so a change redoes all.
    app.setup_extension("sphinx_external_toc")
    disable_builtin_toctree_collector(app)
    app.add_env_collector(NumberedByFile)
    app.connect("config-inited", choose_chapters, priority=950)  # once _toc.yml is read
    app.connect("doctree-read", list_further_chapters, priority=400)
    app.connect("env-check-consistency", warn_of_strays)
