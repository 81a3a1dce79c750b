"""Build JupyterLite's console with the same Pyodide and numpy as the book, to run offline."""

import hashlib
import json
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from book.tools import bundle, javascript

VERSION = "0.8.8"


def closure(packages, names):
    """These packages of Pyodide's lock file, and all that they depend on."""
    found = {}
    for name in names:
        package = packages[name.lower().replace("_", "-")]
        found |= {name.lower().replace("_", "-"): package} | closure(packages, package["depends"])
    return found


def add_pyodide(folder, download):
    """Pyodide's own wheels are on a CDN, so take the same releases from PyPI."""
    shutil.copytree(bundle.PYODIDE, folder)
    lock = json.loads((folder / "pyodide-lock.json").read_bytes())
    packages = closure(lock["packages"], ["micropip", "ipython", "jedi"])
    download(folder, *(f"{name}=={package['version']}" for name, package in packages.items()))
    (numpy,) = bundle.cached(bundle.wheels, [bundle.WHEELS]).glob("numpy-*")
    shutil.copy(numpy, folder)
    changed = {"file_name": numpy.name, "version": numpy.name.split("-")[1]}
    packages["numpy"] = lock["packages"]["numpy"] | changed
    for package in packages.values():
        package["sha256"] = hashlib.sha256((folder / package["file_name"]).read_bytes()).hexdigest()
    (folder / "pyodide-lock.json").write_text(json.dumps(lock | {"packages": packages}))


def jupyterlite(out):
    """Build the site in `out`. Its tools go in an environment of their own."""
    with TemporaryDirectory() as scratch:
        tools, source = Path(scratch, "tools"), Path(scratch, "source")

        def run(program, *arguments):
            command = [tools / "bin" / program, *arguments]
            done = subprocess.run(command, cwd=scratch, capture_output=True, text=True)
            assert done.returncode == 0, done.stdout + done.stderr

        def download(folder, *names):
            run("pip", "download", *bundle.FOR_PYODIDE, "--dest", folder, *names)

        subprocess.run([sys.executable, "-m", "venv", tools], check=True)
        pins = [f"jupyterlite-{part}=={VERSION}" for part in ["core", "pyodide-kernel"]]
        run("pip", "install", *pins)
        add_pyodide(source / "static/pyodide", download)
        download(source / "pypi", "comm==0.2.3")
        run("jupyter-lite", "build", "--apps=repl", f"--lite-dir={source}", f"--output-dir={out}")


def site():
    """The folder of the built site."""
    javascript.install()
    pins = [javascript.LOCK, bundle.WHEELS]
    return bundle.cached(jupyterlite, [Path(__file__), *pins])
