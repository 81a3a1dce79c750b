"""The worker's main loop: it reads a step as a line of JSON, runs it, and writes the outcome.

Time limits and scores belong to the runner outside. A worker only says how each step ended, and
the student's is believed only about the student's own cells and about forgeable checks.
"""

import contextlib
import functools
import gc
import importlib
import json
import os
import shutil
import site
import sys
import tempfile
from typing import Any

from . import RELAY, errors
from .link import ToChecks, ToStudent
from .shell import Shell, TooMuchOutput

GUARDED_MODULES = (
    *("builtins", "math", "regresslib"),
    *("numpy", "numpy.linalg", "numpy.random", "numpy.testing"),
)
Report = tuple[str, str, str]  # the fields of an Outcome
OK = ("ok", "", "")


class Session:
    """Runs steps. A hidden check sees the variables that its visible part left, and leaves none."""

    def __init__(self, shell: Shell) -> None:
        self.shell = shell
        self.after: dict[str, dict[str, Any]] = {}

    def run(self, step: dict[str, Any]) -> Report:
        if step["kind"] == "hidden":
            self.shell.restore(self.after[step["check"]])
        name = f"<{step['name'] or step['kind']}>"
        report = self.report(step, name, self.execute(step, name))
        if step["kind"] == "visible":
            self.after[step["check"]] = self.shell.names.copy()
        elif step["kind"] == "hidden":
            self.shell.restore(self.after[step["check"]])
        return report

    def execute(self, step: dict[str, Any], name: str) -> BaseException | None:
        return self.shell.run(step["source"], name)

    def report(self, step: dict[str, Any], name: str, error: BaseException | None) -> Report:
        if error is None:
            return OK
        if isinstance(error, MemoryError | TooMuchOutput):
            return "memory" if isinstance(error, MemoryError) else "output", "", ""
        text = errors.describe(error)
        if step["explain"] and step["check"]:
            text += errors.values(error, name)
        return "error", text, errors.cause(error)


class Student(Session):
    """Before a forgeable check, it puts back the libraries and helpers that the check relies on."""

    def __init__(self, shell: Shell, guard: bool) -> None:
        super().__init__(shell)
        modules = [vars(importlib.import_module(name)) for name in GUARDED_MODULES if guard]
        self.originals = [(names, names.copy()) for names in modules]
        self.helpers: dict[str, Any] = {}

    def execute(self, step: dict[str, Any], name: str) -> BaseException | None:
        names = self.shell.names
        if step["kind"] == "definitions":
            self.shell.define(step["source"], name)
            return None
        if step["forgeable"]:
            for module, originals in self.originals:
                module.update(originals)
            names.update(self.helpers)
            sys.settrace(None)
        error = super().execute(step, name)
        self.helpers.update({helper: names[helper] for helper in step["keep"] if helper in names})
        return error


class Checker(Session):
    """Runs only the teacher's code, so one process can serve submission after submission."""

    def __init__(self, shell: Shell, link: ToStudent) -> None:
        super().__init__(shell)
        self.link, self.blank, self.home, self.folder = link, shell.names.copy(), os.getcwd(), ""
        self.refused: dict[str, str] = {}
        shell.ipython.transform_cell = functools.cache(shell.ipython.transform_cell)  # cells recur
        self.forget()

    def forget(self) -> None:
        self.shell.restore(self.blank)
        self.after.clear()
        self.link.functions.borrowed.clear()
        os.chdir(self.home)
        if self.folder:
            shutil.rmtree(self.folder, ignore_errors=True)
            for name, module in list(sys.modules.items()):  # the teacher's own, with their state
                if str(getattr(module, "__dict__", {}).get("__file__")).startswith(self.folder):
                    del sys.modules[name]
        self.folder = tempfile.mkdtemp(dir=self.home)
        os.chdir(self.folder)

    def execute(self, step: dict[str, Any], name: str) -> BaseException | None:
        self.refused = self.link.begin(step["reads"])
        return super().execute(step, name)

    def report(self, step: dict[str, Any], name: str, error: BaseException | None) -> Report:
        unread = self.refused.get(error.name or "", "") if isinstance(error, NameError) else ""
        if fault := self.link.fault or unread:
            return "error", f"A value could not be passed to or from this check: {fault}.", "apart"
        return super().report(step, name, error)


def limit_resources(rlimits: dict[str, int]) -> None:
    if sys.platform != "win32":
        import resource

        for name, value in rlimits.items():
            with contextlib.suppress(ValueError, OSError):  # the runner watches memory as well
                resource.setrlimit(getattr(resource, name), (value, value))


def main() -> None:
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    process, dumps, loads = os.getpid(), json.dumps, json.loads

    def send(line: bytes) -> None:
        if os.getpid() != process:  # a fork of this process must not answer too
            os._exit(0)
        replies.write(line)
        replies.flush()

    def reply(token: str, ending: str, text: str, cause: str) -> None:
        send(dumps([token, ending, text[:3000], cause]).encode() + b"\n")

    settings = loads(requests.readline())
    os.environ["PYTHONPATH"] = os.pathsep.join(sys.argv[1:])  # for `!python`
    del sys.argv[1:]
    site.sethelper()
    shell = Shell(settings["output"])
    to_checks = ToChecks(requests.readline, send, shell.names)
    session: Checker | Student
    if settings["checker"]:
        session = Checker(shell, ToStudent(requests.readline, send, shell.names))
    else:
        session = Student(shell, settings["guard"])
    sys.path.append("")
    limit_resources(settings["rlimits"])
    for stream in (0, 1, 2):
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)

    gc.freeze()
    gc.enable()
    reply(settings["token"], *OK)
    for line in requests:
        if isinstance(session, Student) and line.startswith(
            RELAY
        ):  # a checker answers no call here
            shell.listen()
            try:
                to_checks.answer(loads(line[1:]))
            except (MemoryError, TooMuchOutput) as error:
                reply("", *session.report({}, "", error))
        elif (request := loads(line))["kind"] == "forget" and isinstance(session, Checker):
            session.forget()
            reply(request["token"], *OK)
        else:
            reply(request["token"], *session.run(request))
