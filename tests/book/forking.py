"""Run a command in a new process that has Jupyter and Sphinx already imported.

Importing those takes longer than building a small book. None of the course's own code is preloaded.
"""

import multiprocessing
import os
import pkgutil
import subprocess
import sys
from pathlib import Path
from tempfile import NamedTemporaryFile

CONTEXT = multiprocessing.get_context("forkserver")
CONTEXT.set_forkserver_preload(
    [
        "bs4",
        "jupyter_book.cli.main",
        "jupyter_book.sphinx",
        "myst_nb.sphinx_ext",
        "nbval.plugin",
        "sphinx.builders.html",
        "sphinx.ext.autodoc",
        "sphinx.ext.viewcode",
        "sphinx_book_theme",
        "sphinx_design",
        "sphinx_exercise",
        "sphinx_proof",
    ]
)


def start(function, arguments, cwd, env, log):
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    sys.path[:0] = filter(None, env.get("PYTHONPATH", "").split(os.pathsep))
    sys.argv = [function, *map(str, arguments)]
    output = os.open(log, os.O_WRONLY | os.O_APPEND)
    os.dup2(output, 1)
    os.dup2(output, 2)
    sys.exit(pkgutil.resolve_name(function)())


def command(function, *arguments, cwd, env=None):
    """Call `module:function` as a console script. Both of its streams come back in `stdout`."""
    with NamedTemporaryFile() as log:
        settings = function, arguments, cwd, dict(env or os.environ), log.name
        process = CONTEXT.Process(target=start, args=settings)
        process.start()
        process.join()
        said = Path(log.name).read_text("utf-8")
    return subprocess.CompletedProcess(function, process.exitcode, said)
