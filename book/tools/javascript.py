"""Run the book's JavaScript tools under Deno, which pip installs. As a command, lint with them.

book/package.json names the packages, and book/deno.lock pins each by hash.
"""

import os
import subprocess
import sys
from functools import cache
from pathlib import Path

BOOK = Path(__file__).resolve().parents[1]
PACKAGES = BOOK / "node_modules"
LOCK = BOOK / "deno.lock"
LINTED = [".", "../regresslib", "../regress_course", "../tests"]
# The machine's own certificates count too, for networks that inspect their traffic.
SETTINGS = {"DENO_TLS_CA_STORE": "system,mozilla", "DENO_NO_UPDATE_CHECK": "1", "NO_COLOR": "1"}
NO_DENO = (
    "Building the book needs the Python package deno, which is not installed. Run "
    "`pip install -r requirements.txt`. Deno has no wheel for Alpine Linux or for Windows on ARM: "
    "there the notebooks run in JupyterLab, and another machine or GitHub must build the book."
)


class ToolError(Exception):
    """A tool is missing, or it failed."""


def call(*command: str | Path) -> str:
    """Run a program in book/, and return what it prints."""
    done = subprocess.run(
        command, cwd=BOOK, env=SETTINGS | dict(os.environ), capture_output=True, encoding="utf-8"
    )
    if done.returncode:
        said = (done.stdout + done.stderr).strip()
        raise ToolError(f"{Path(command[0]).name} {command[1]} failed:\n{said}")
    return done.stdout


def deno(*arguments: str | Path) -> str:
    try:
        from deno import find_deno_bin
    except ImportError:
        raise ToolError(NO_DENO) from None
    return call(find_deno_bin(), *arguments)


@cache
def install() -> None:
    """Install the pinned packages. This fails if package.json and the lock file disagree."""
    deno("install", "--frozen")


def run(program: str | Path, *arguments: str | Path) -> str:
    """Run a script, or a package's command such as npm:esbuild."""
    install()
    return deno("run", "--frozen", "--cached-only", "--allow-all", program, *arguments)


def lint(*arguments: str | Path) -> None:
    strict = ["--error-on-warnings", "--colors=off", "--config-path=."]
    run("npm:@biomejs/biome", "check", *strict, *arguments)


def check_types(project: str | Path) -> None:
    run("npm:typescript/tsc", "--project", project)


if __name__ == "__main__":
    try:
        lint(*LINTED, *sys.argv[1:])  # --write formats the files
        check_types(".")
    except ToolError as error:
        sys.exit(str(error))
