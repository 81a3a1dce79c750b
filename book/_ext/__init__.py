"""The Sphinx extension that turns the course's notebooks into its book."""

from pathlib import Path

from sphinx.application import ENV_PICKLE_FILENAME, Sphinx
from sphinx.util.typing import ExtensionMetadata

MODULES = [
    "chapters",
    "left_out",
    "title",
    "execution",
    "boxes",
    "optional",
    "launch",
    "docstrings",
    "sources",
    "search",
    "bundle",
    "live",
]


def fail_on_warnings(app: Sphinx, error: Exception | None) -> None:
    """Fail a build that warned, and have the next one read every page, so that it warns too."""
    if app._warncount:
        app.statuscode = 1
        Path(app.doctreedir, ENV_PICKLE_FILENAME).unlink(missing_ok=True)


def setup(app: Sphinx) -> ExtensionMetadata:
    for module in MODULES:
        app.setup_extension(f"{__name__}.{module}")
    app.setup_extension("book._slides")
    app.connect("build-finished", fail_on_warnings, priority=900)
    return {}
