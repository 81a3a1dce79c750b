"""Build the files that run Python in the book's pages. Each step is cached under _build/live.

A page opened from disk cannot fetch, so Python's files travel as scripts, called parts. Each part
sets `document.currentScript.payload`. book/_live/kernel/python.js loads them.
"""

import base64
import fnmatch
import gzip
import hashlib
import json
import shutil
import sys
import time
import zipfile
from collections.abc import Callable, Iterable
from importlib import util
from pathlib import Path
from tempfile import TemporaryDirectory

from book.tools import javascript

ROOT = Path(__file__).resolve().parents[2]
KERNEL = ROOT / "book/_live/kernel"
WHEELS = KERNEL / "wheels.txt"
PYODIDE = javascript.PACKAGES / "pyodide"
CACHE = ROOT / "_build/live"
KEPT_SECONDS = 3600

# What a page can load, as NAME=SOURCE from book/. Each is bundled with all that it imports.
ENTRIES = [
    "page=_live/page.js",
    "page=_live/page.css",
    "table=_live/table.js",
    "slides/deck=_slides/web/deck.js",
    "slides/deck=_slides/web/deck.css",
]

FOR_PYODIDE = ["--no-deps", "--platform=pyemscripten_2026_0_wasm32", "--python-version=3.14"]
LIBRARY = "/lib/python3.14"
PART = "document.currentScript.payload = "


def files(folder: Path) -> list[Path]:
    return sorted(p for p in folder.rglob("*") if p.is_file() and "__pycache__" not in p.parts)


def digest(paths: Iterable[Path]) -> str:
    contents = (path.name.encode() + path.read_bytes() for path in paths)
    return hashlib.sha256(b"\0".join(contents)).hexdigest()[:16]


def cached(step: Callable[[Path], None], inputs: list[Path]) -> Path:
    """The folder that `step` fills. It runs only if these inputs are new."""
    folder = CACHE / f"{step.__name__}-{digest([Path(__file__), *inputs])}"
    if not folder.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        for old in CACHE.glob(f"{step.__name__}-*"):
            if time.time() - old.stat().st_mtime > KEPT_SECONDS:
                shutil.rmtree(old, ignore_errors=True)
        with TemporaryDirectory(dir=CACHE) as scratch:
            (made := Path(scratch, "made")).mkdir()
            step(made)
            if not folder.exists():  # Another build may have made it meanwhile.
                made.rename(folder)
    folder.touch()
    return folder


def esbuild(*arguments: str | Path) -> str:
    return javascript.run("npm:esbuild", "--bundle", "--log-level=warning", *arguments)


def wheels(out: Path) -> None:
    pip = [sys.executable, "-m", "pip", "download", *FOR_PYODIDE]
    javascript.call(*pip, "--require-hashes", f"--requirement={WHEELS}", f"--dest={out}")


def kept(names: list[str]) -> set[str]:
    """Those of an archive's files that left_out.txt does not leave out."""
    found = set(names)
    for line in (KERNEL / "left_out.txt").read_text("utf-8").splitlines():
        matches = set(fnmatch.filter(names, line.removeprefix("!")))
        found = found | matches if line.startswith("!") else found - matches
    return found


def library() -> Path:
    """The regresslib that the book's notebooks run on."""
    return Path(util.find_spec("regresslib").origin).parent


def kernel_python() -> list[Path]:
    return [path for path in files(KERNEL) if path.suffix != ".js"]


def compiled(tree: Path) -> None:
    """Write Python's library as the page will have it, less regresslib's tables and texts."""
    packages = tree / "site-packages"
    archives = dict.fromkeys(cached(wheels, [WHEELS]).iterdir(), packages)
    for path, folder in {PYODIDE / "python_stdlib.zip": tree, **archives}.items():
        with zipfile.ZipFile(path) as archive:
            archive.extractall(folder, kept(archive.namelist()))
    ours = {library(): packages / "regresslib", KERNEL / "_page": packages / "_page"}
    for source, folder in {**ours, KERNEL / "stand_ins": tree}.items():
        uncompiled = shutil.ignore_patterns("__pycache__")
        shutil.copytree(source, folder, ignore=uncompiled, dirs_exist_ok=True)
    javascript.run(KERNEL / "compile.js", tree, LIBRARY, KERNEL / "compile.py")
    for path in files(packages / "regresslib"):
        if path.suffix != ".py":
            path.unlink()


def pack(contents: dict[str, bytes]) -> dict[str, object]:
    data = gzip.compress(b"".join(contents.values()), mtime=0)
    sizes = {name: len(content) for name, content in contents.items()}
    return {"files": sizes, "data": base64.b64encode(data).decode()}


def write_part(out: Path, name: str, part: object) -> None:
    (out / f"python-{name}.js").write_text(PART + json.dumps(part), encoding="utf-8")


def interpreter(out: Path) -> None:
    lock = json.loads((PYODIDE / "pyodide-lock.json").read_bytes()) | {"packages": {}}
    options = ["--format=iife", "--minify", "--external:node:*", "--external:ws"]
    defined = ['--define:import.meta.url="data:,"', f"--define:LOCK_FILE={json.dumps(lock)}"]
    write_part(out, "worker", esbuild(KERNEL / "worker.js", *options, *defined))
    write_part(out, "interpreter", pack({"wasm": (PYODIDE / "pyodide.asm.wasm").read_bytes()}))


def modules(out: Path) -> None:
    code = [path for path in files(library()) if path.suffix == ".py"]
    tree = cached(compiled, [javascript.LOCK, KERNEL / "compile.js", *kernel_python(), *code])
    ours = "site-packages/regresslib/"
    paths = {p.relative_to(tree).as_posix(): p for p in tree.rglob("*") if p.is_file()}
    paths |= {ours + p.relative_to(library()).as_posix(): p for p in files(library())}
    # Files of a kind compress better side by side.
    names = sorted(paths, key=lambda name: (paths[name].suffix, name))
    contents = {f"{LIBRARY}/{name}": paths[name].read_bytes() for name in names}
    packages = {name: contents.pop(name) for name in list(contents) if "/site-packages/" in name}
    write_part(out, "standard", pack(contents))
    write_part(out, "packages", pack(packages))


def python_parts() -> dict[str, Path]:
    javascript.install()
    scripts = [KERNEL / "worker.js", KERNEL / "limits.js"]
    python = kernel_python() + files(library())
    folders = [
        cached(interpreter, [javascript.LOCK, *scripts]),
        cached(modules, [javascript.LOCK, KERNEL / "compile.js", *python]),
    ]
    return {path.stem.removeprefix("python-"): path for folder in folders for path in files(folder)}


def build(out: Path, entries: Iterable[str] = ENTRIES, *options: str) -> None:
    """Write Python's parts to `out`, and the entries, which esbuild bundles with `options`."""
    out.mkdir(parents=True, exist_ok=True)
    # The query keeps a browser from mixing the parts of two editions.
    addresses = {}
    for name, path in python_parts().items():
        shutil.copyfile(path, out / path.name)
        addresses[name] = f"{path.name}?v={digest([path])}"
    define = f"--define:PARTS={json.dumps(addresses)}"
    esbuild(*entries, "--format=iife", "--minify", define, f"--outdir={out}", *options)
