"""Compile the modules that a first cell imports, so that no reader's browser has to.

Only the course's own keep their source, which readers are invited to look at.
"""

import importlib
import sys
from pathlib import Path

FIRST = [
    "_page.runner",
    "numpy.random",
    "contourpy",
    "regresslib._playground",
    "regresslib._exercises",
]
# The rest lose their docstrings. Readers look up the packages', and Pyodide reads its own.
DOCUMENTED = {"site-packages", "_pyodide"}

# Pyodide's own copy of the standard library must not make up for a module that was left out.
sys.path = [folder for folder in sys.path if not folder.endswith(".zip")]
for name in FIRST:
    importlib.import_module(name)
sources = {Path(getattr(module, "__file__", None) or "") for module in sys.modules.values()}

compiler = importlib.import_module("py_compile")
for source in sources:
    if source.suffix == ".py" and source.exists():
        ours = "regresslib" in source.parts
        compiler.compile(
            str(source),
            cfile=None if ours else f"{source}c",
            doraise=True,
            optimize=0 if DOCUMENTED & set(source.parts) else 2,
            invalidation_mode=compiler.PycInvalidationMode.UNCHECKED_HASH,
        )
        if not ours:
            source.unlink()
