"""Give the book its Python, its editor and its decks' script, under _static/live."""

import shutil
from pathlib import Path

from sphinx.application import Sphinx

from book.tools import bundle, javascript
from regresslib.figures.render.html import player_script


def write_files(app: Sphinx) -> None:
    out = Path(app.outdir, "_static/live")
    try:
        bundle.build(out)
    except javascript.ToolError as error:
        raise SystemExit(str(error)) from None  # Sphinx would bury an exception in a traceback.
    (out / "player.js").write_text(player_script(), encoding="utf-8")
    shutil.copyfile(javascript.PACKAGES / "reveal.js/LICENSE", out / "slides/reveal.js.LICENSE.txt")


def setup(app: Sphinx) -> None:
    app.connect("builder-inited", write_files)
