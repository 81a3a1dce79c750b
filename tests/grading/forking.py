"""Workers that start in milliseconds, as forks of a Python that has done its imports.

They are the grader's own workers, on the usual pipes, but in no sandbox.
"""

import inspect
import json
import os
import socket
import subprocess
import tempfile
import threading

from regress_course.execution import sandbox


def serve():
    """The server's whole program. It ends when the tests close its socket."""
    import gc
    import json
    import os
    import socket
    import sys

    gc.disable()
    sys.path += sys.argv[1:]
    import numpy.random  # noqa: F401

    import regresslib  # noqa: F401
    from regress_course.execution.worker import main, shell

    shell.Shell(0).run("pass", "")  # IPython's shell is a singleton, so each fork finds it ready
    sys.stdout, sys.stderr = sys.__stdout__, sys.__stderr__
    tests = socket.socket(fileno=os.dup(0))
    while (message := socket.recv_fds(tests, 2**16, 2))[0]:
        request, pipes = json.loads(message[0]), message[1]
        if not pipes:
            tests.send(b"%d" % os.waitpid(request, 0)[1])
        elif child := os.fork():
            for pipe in pipes:
                os.close(pipe)
            tests.send(b"%d" % child)
        else:
            tests.close()
            for stream, pipe in enumerate(pipes):
                os.dup2(pipe, stream)
                os.close(pipe)
            os.chdir(request["cwd"])
            os.environ.update(request["env"])
            main.main()
            os._exit(0)


class Server:
    def __init__(self):
        self.launch, self.lock = sandbox.unconfined(), threading.Lock()
        self.home = tempfile.TemporaryDirectory()
        self.socket, theirs = socket.socketpair()
        program = f"{inspect.getsource(serve)}serve()"
        with theirs:
            self.process = subprocess.Popen(
                [*self.launch.python, "-c", program, *self.launch.path],
                stdin=theirs,
                env=self.launch.environment | {"HOME": self.home.name},
            )

    def ask(self, request, pipes=()):
        with self.lock:
            socket.send_fds(self.socket, [json.dumps(request).encode()], pipes)
            return int(self.socket.recv(100))

    def popen(self, command, **options):
        """In place of subprocess.Popen. Any other launch, such as a sandbox's, starts as usual."""
        if command != self.launch.command:
            return subprocess.Popen(command, **options)
        return Fork(self, options["cwd"], options["env"])

    def close(self):
        self.socket.close()
        self.process.wait()
        self.home.cleanup()


class Fork:
    """As much of a Popen as the grader uses."""

    def __init__(self, server, cwd, env):
        self.server, self.returncode = server, None
        (their_input, ours_out), (ours_in, their_output) = os.pipe(), os.pipe()
        self.stdin, self.stdout = os.fdopen(ours_out, "wb"), os.fdopen(ours_in, "rb")
        self.pid = server.ask({"cwd": cwd, "env": env}, [their_input, their_output])
        os.close(their_input)
        os.close(their_output)

    def wait(self):
        if self.returncode is None:
            self.returncode = self.server.ask(self.pid)
