"""Running a cell in IPython, as Jupyter would, and discarding its output."""

import ast
import contextlib
import io
import re
import sys
from typing import Any

from IPython.core.compilerop import CachingCompiler
from IPython.core.displayhook import DisplayHook
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

IGNORED_MAGICS = (
    *("pip", "uv", "conda", "mamba", "micromamba"),
    *("matplotlib", "clear", "autosave", "store"),  # these need a browser, or a later session
)
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)


class TooMuchOutput(BaseException):
    """Not an Exception, so that a student's ``except Exception`` does not swallow it."""


class Sink(io.TextIOBase):
    """Counts what a cell prints, and keeps none of it."""

    room = 0
    encoding = "utf-8"

    def write(self, text: str) -> int:
        self.room -= len(text) + 10  # each write costs extra, so many short ones hit the limit
        if self.room < 0:
            raise TooMuchOutput
        return len(text)

    def fileno(self) -> int:
        return 1


class _Compiler(CachingCompiler):
    name = ""

    def get_code_name(self, *_: Any) -> str:
        return self.name


class _Unshown(DisplayHook):
    def compute_format_data(self, result: Any) -> Any:
        return {}, {}


class _Unattended(InteractiveShell):
    def ignore(self, *_: Any, **__: Any) -> None:
        pass

    showtraceback = showsyntaxerror = _format_exception_for_storage = ignore
    enable_gui = ask_exit = init_completer = ignore

    def should_run_async(self, raw_cell: str, **options: Any) -> bool:
        """A kernel's event loop is always running. Here it starts for a cell that might notice."""
        uses_loop = "asyncio." in raw_cell and "asyncio.run(" not in raw_cell
        return uses_loop or super().should_run_async(raw_cell, **options)

    def system(self, cmd: str) -> None:
        if not re.search(r"\binstall\b", cmd):  # with --no-sandbox it would succeed
            self.system_raw(cmd)  # type: ignore[no-untyped-call]


class Shell:
    def __init__(self, output_limit: int) -> None:
        config = Config({"HistoryManager": {"enabled": False}})
        self.ipython: Any = _Unattended.instance(
            config=config, compiler_class=_Compiler, displayhook_class=_Unshown
        )
        for name in IGNORED_MAGICS:
            self.ipython.register_magic_function(lambda *_: None, "line_cell", name)
        self.ipython.register_magic_function(self._time_once, "line_cell", "timeit")
        self.names: dict[str, Any] = self.ipython.user_ns
        self.sink, self.output_limit = Sink(), output_limit

    def _time_once(self, line: str, cell: str | None = None) -> Any:
        from IPython.core.magics.execution import ExecutionMagics

        line = re.sub(r"^((?:-[oqtc]+ +)*)(?:-[nr] *\d+ *)+", r"\1", line)
        return ExecutionMagics(self.ipython).timeit(f"-n1 -r1 {line}", cell)  # type: ignore[no-untyped-call]

    def listen(self) -> None:
        """Give whatever runs next its allowance of output."""
        sys.stdout = sys.stderr = self.sink
        self.sink.room = self.output_limit

    def run(self, source: str, name: str) -> BaseException | None:
        """Run a cell under a file name, and return what it raised."""
        self.listen()
        self.ipython.compile.name = name
        result = self.ipython.run_cell(source, store_history=True)
        if isinstance(result.error_before_exec, SyntaxError):
            result.error_before_exec.filename = name
        errors = (result.error_before_exec, result.error_in_exec)
        return next((error for error in errors if error is not None), None)

    def define(self, source: str, name: str) -> None:
        """Run only a cell's functions, classes and imports, as far as each of them works."""
        self.listen()
        self.ipython.compile.name = name
        with contextlib.suppress(SyntaxError, ValueError):
            self.ipython.compile.cache(source := self.ipython.transform_cell(source))
            for node in ast.parse(source).body:
                if isinstance(node, DEFINITIONS):
                    with contextlib.suppress(Exception):
                        exec(compile(ast.Module([node], []), name, "exec"), self.names)

    def restore(self, names: dict[str, Any]) -> None:
        self.names.clear()
        self.names.update(names)
