"""How a worker is started: under bubblewrap, seeing Python and its packages and nothing else."""

import compileall
import importlib
import os
import shutil
import site
import subprocess
import sys
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

from .. import GradingError
from ..limits import SCRATCH_BYTES
from . import withheld

PACKAGE = Path(__file__).resolve().parents[1]
WORKER = PACKAGE / "execution" / "worker"
LIBRARY = PACKAGE.with_name("regresslib")  # the two packages are installed side by side
# No site hooks, and no script folder on the path: the arguments supply the whole path.
PYTHON = [os.path.realpath(sys.executable), "-S", "-P", "-B", "-X", "utf8"]
START = """\
import gc, sys
gc.disable()  # until the imports are done, which it would slow by a tenth
sys.path += sys.argv[1:]
from regress_course.execution.worker.main import main
main()"""
SYSTEM = (
    *("/usr/bin", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/usr/share/fonts"),
    *("/usr/share/zoneinfo", "/bin", "/lib", "/lib64", "/etc/alternatives", "/etc/ld.so.cache"),
)
ENVIRONMENT = {
    "MALLOC_ARENA_MAX": "2",  # else each thread reserves 64 MB of the memory limit
    "MPLBACKEND": "agg",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "PYTHONHASHSEED": "0",
    "REGRESSLIB_STATIC": "1",
    "USER": "student",
}
if "LD_LIBRARY_PATH" in os.environ:  # a Python that was moved after it was built relies on this
    ENVIRONMENT["LD_LIBRARY_PATH"] = f"{sys.base_prefix}/lib"
REFUSAL = """\
Student code cannot be run safely here: {reason}.
  Linux: install bubblewrap (sudo apt install bubblewrap).
  Ubuntu 24.04: AppArmor blocks it until you load Ubuntu's own profile for it:
    sudo apt install apparmor-profiles
    sudo cp /usr/share/apparmor/extra-profiles/bwrap-userns-restrict /etc/apparmor.d/
    sudo apparmor_parser -r /etc/apparmor.d/bwrap-userns-restrict
  Windows: run this command inside WSL 2, with bubblewrap installed there.
  macOS: run it on a Linux machine or virtual machine.
Or add --no-sandbox, which lets every submission read, change and send anything that you can."""


@dataclass(frozen=True)
class Launch:
    python: list[str]  # the command that starts Python
    path: list[str]  # where it finds packages
    environment: dict[str, str]
    rlimits: dict[str, int] = field(default_factory=dict)

    @property
    def command(self) -> list[str]:
        return [*self.python, "-c", START, *self.path]

    def without(self, functions: tuple[str, ...]) -> "Launch":
        """The same, but with a regresslib that lacks these functions."""
        if not functions:
            return self
        copy = withheld.copy_without(LIBRARY, functions)
        python = [str(copy) if word == str(LIBRARY) else word for word in self.python]
        return replace(self, python=python, path=[str(copy.parent), *self.path])


def unconfined() -> Launch:
    _compile()
    needed = {name: os.environ[name] for name in ("PATH", "SYSTEMROOT") if name in os.environ}
    return Launch(
        [sys.executable, *PYTHON[1:]],
        [str(LIBRARY.parent), *_package_folders()],
        ENVIRONMENT | needed | {"MPLCONFIGDIR": str(_font_cache())},
    )


def confined(private: Iterable[Path] = ()) -> Launch:
    """A launch that hides everything, even those `private` paths that lie among the libraries."""
    bwrap, sized = require()
    _compile()
    python = [f"{sys.base_prefix}/{name}" for name in ("lib", "lib64")]
    shown = [*SYSTEM, *python, *map(os.path.realpath, python), PYTHON[0], *_package_folders()]
    shown = [path for path in dict.fromkeys(shown) if os.path.exists(path)]

    command = [bwrap, "--unshare-all", "--unshare-user", "--uid", "65534", "--gid", "65534"]
    command += ["--cap-drop", "ALL", "--die-with-parent", "--new-session", "--hostname", "grader"]
    command += ["--proc", "/proc", "--dev", "/dev"]
    for folder in ("/scratch", "/tmp", "/dev/shm"):  # multiprocessing keeps its locks in the last
        command += [*(["--size", str(SCRATCH_BYTES)] if sized else []), "--tmpfs", folder]
    for folder in shown:
        command += ["--ro-bind", folder, folder]
    for path in (path.resolve() for path in (*private, LIBRARY) if path.exists()):
        for folder in shown:
            if path.is_relative_to(os.path.realpath(folder)):
                place = str(folder / path.relative_to(os.path.realpath(folder)))
                if path.is_dir():
                    command += ["--tmpfs", place, "--remount-ro", place]
                else:
                    command += ["--ro-bind", os.devnull, place]
    # These are mounted alone, so the checkout around them, solutions and all, does not exist.
    for path in (LIBRARY, PACKAGE / "__init__.py", WORKER.parent / "__init__.py", WORKER):
        command += ["--ro-bind", str(path), f"/course/{path.relative_to(PACKAGE.parent)}"]
    command += ["--symlink", PYTHON[0], "/course/bin/python"]
    for fonts in _font_cache().glob("fontlist-*.json"):  # else matplotlib rebuilds it every time
        command += ["--ro-bind", str(fonts), f"/scratch/.matplotlib/{fonts.name}"]
    command += ["--remount-ro", "/dev", "--remount-ro", "/", "--chdir", "/scratch"]

    places = {"HOME": "/scratch", "MPLCONFIGDIR": "/scratch/.matplotlib"}
    return Launch(
        [*command, *PYTHON],
        ["/course", *_package_folders()],
        ENVIRONMENT | places | {"PATH": "/course/bin:/usr/bin:/bin"},
        {"RLIMIT_NPROC": 256},
    )


def installed() -> list[str]:
    """The name and version of every package that a submission can import."""
    records = (path for folder in _package_folders() for path in Path(folder).glob("*.*-info"))
    return sorted(path.name for path in records)


def require() -> tuple[str, bool]:
    """A working bubblewrap, and whether it is new enough to limit the size of a folder."""
    return _bubblewrap(shutil.which("bwrap"))


def _package_folders() -> list[str]:
    user = [site.getusersitepackages()] if site.ENABLE_USER_SITE else []
    return [folder for folder in (*user, *site.getsitepackages()) if os.path.isdir(folder)]


@cache
def _compile() -> None:
    """Workers cannot write bytecode, and without it each would start more slowly."""
    for folder in (LIBRARY, WORKER):
        compileall.compile_dir(folder, quiet=2)


@cache
def _font_cache() -> Path:
    importlib.import_module("matplotlib.font_manager")  # which writes the cache if there is none
    return Path(importlib.import_module("matplotlib").get_cachedir())


@cache
def _bubblewrap(bwrap: str | None) -> tuple[str, bool]:
    if bwrap is None:
        raise GradingError(REFUSAL.format(reason="bubblewrap is not installed"))
    probe = [bwrap, "--unshare-all", "--unshare-user", "--ro-bind", "/", "/", "--proc", "/proc"]
    trial = subprocess.run([*probe, *PYTHON, "-c", ""], capture_output=True, text=True)
    if trial.returncode:
        raise GradingError(REFUSAL.format(reason=f"bubblewrap fails ({trial.stderr.strip()})"))
    usage = subprocess.run([bwrap, "--help"], capture_output=True, text=True).stdout
    return bwrap, "--size" in usage
