"""Starting a worker process, sending it requests within the limits, and stopping it."""

import contextlib
import json
import secrets
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from typing import Any

import psutil

from .. import GradingError
from ..limits import MAX_PROCESSES, SCRATCH_BYTES, Limits
from ..submissions.outcomes import Outcome
from .sandbox import Launch
from .worker import MESSAGE_BYTES, RELAY

START_SECONDS = 120


class Worker:
    """A process with its own sandbox and empty working folder."""

    def __init__(
        self, launch: Launch, limits: Limits, stop: threading.Event, checker: bool, guard: bool
    ) -> None:
        self.limits, self.stop = limits, stop
        self.folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self.pipe = ThreadPoolExecutor(1)  # a pipe can block, so it is used from another thread
        homes = dict.fromkeys(("HOME", "USERPROFILE"), self.folder.name)
        self.process = subprocess.Popen(
            launch.command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            cwd=self.folder.name,
            env=homes | launch.environment,
            # Ctrl-C must reach the grader alone, or it would look like the student's crash.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        rlimits = launch.rlimits | {"RLIMIT_CORE": 0, "RLIMIT_FSIZE": SCRATCH_BYTES}
        if not checker:
            rlimits["RLIMIT_CPU"] = int(limits.total_seconds) + START_SECONDS
        if sys.platform == "linux":
            rlimits["RLIMIT_AS"] = limits.memory_mb * 2**20
        settings = {"output": limits.output_mb * 2**20, "checker": checker, "guard": guard}
        started = self.ask(settings | {"rlimits": rlimits}, time.monotonic() + START_SECONDS)
        if started.ending != "ok":
            self.close()
            raise GradingError(f"Python would not start for grading: {started.text}")

    def ask(self, request: dict[str, Any], until: float, peer: "Worker | None" = None) -> Outcome:
        """How a request ends. Meanwhile this worker's calls go to `peer`, and the answers back."""
        reply = self.pipe.submit(self._converse, request, peer)
        while not self.stop.is_set():
            if wait([reply], timeout=0.2).done:
                return reply.result()
            if time.monotonic() >= until:
                return Outcome("time")
            if self._too_big() or (peer and peer._too_big()):
                return Outcome("memory")
        self.close()
        raise CancelledError

    def _converse(self, request: dict[str, Any], peer: "Worker | None") -> Outcome:
        """Send a request and relay its calls. No reply, or one without its token, is a crash."""
        token = secrets.token_hex(16)
        line = self._exchange(json.dumps(request | {"token": token}).encode() + b"\n")
        while peer and _is_call(line):
            if not _is_call(line := peer._exchange(line)):
                ending = _outcome(line, "").ending  # trust the peer only to report a limit
                return Outcome(ending if ending in ("memory", "output") else "crash")
            line = self._exchange(line)
        outcome = _outcome(line, token)
        if outcome.ending == "crash" and "rlimits" in request and self.process.stdout:
            # No student code has run yet, so the rest is Python's own complaint.
            return Outcome("crash", (line + self.process.stdout.read()).decode(errors="replace"))
        return outcome

    def _exchange(self, line: bytes) -> bytes:
        assert self.process.stdin and self.process.stdout
        with contextlib.suppress(OSError, ValueError):
            self.process.stdin.write(line)
            self.process.stdin.flush()
        with contextlib.suppress(OSError, ValueError):
            return self.process.stdout.readline(MESSAGE_BYTES)
        return b""

    def _family(self) -> list[Any]:
        if self.process.returncode is None:
            with contextlib.suppress(psutil.Error):
                parent = psutil.Process(self.process.pid)
                return [parent, *parent.children(recursive=True)]
        return []

    def _too_big(self) -> bool:
        family, used = self._family(), 0
        for process in family:
            with contextlib.suppress(psutil.Error):
                used += process.memory_info().rss
        return len(family) > MAX_PROCESSES or used > self.limits.memory_mb * 2**20

    def close(self) -> None:
        for process in self._family():
            with contextlib.suppress(psutil.Error):
                process.kill()
        self.process.wait()
        for stream in (self.process.stdin, self.process.stdout):
            if stream:
                with contextlib.suppress(RuntimeError):  # closed already
                    self.pipe.submit(stream.close)
        self.pipe.shutdown(wait=False)
        self.folder.cleanup()


def _is_call(line: bytes) -> bool:
    return line.startswith(RELAY) and line.endswith(b"\n")


def _outcome(line: bytes, token: str) -> Outcome:
    with contextlib.suppress(ValueError, TypeError, RecursionError):
        echo, ending, text, cause = json.loads(line[: 2**16])
        if echo == token and ending in ("ok", "error", "memory", "output"):
            # Half of a surrogate pair could not be written to a page.
            return Outcome(
                ending, *(str(s).encode(errors="replace").decode() for s in (text, cause))
            )
    return Outcome("crash")
