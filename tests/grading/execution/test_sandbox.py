"""Each probe is also run without the sandbox, to show that it can succeed."""

import contextlib
import socket
import sys
from pathlib import Path

import psutil
import pytest
from grading.running import grade_notebook
from grading.sample import FULL, attempt

from regress_course.cli import main
from regress_course.execution import sandbox
from regress_course.execution.runner import Runner
from regress_course.execution.steps import Step


def succeed(launch, *probes):
    outcomes = Runner(launch).run([Step("student", probe) for probe in probes])
    return [outcome.ending == "ok" for outcome in outcomes]


def test_no_file_of_the_teachers_can_be_read(tmp_path):
    marker = tmp_path / "marker"
    marker.write_text("private")
    checkout = Path(__file__).resolve().parents[3]
    paths = [marker, checkout / "pyproject.toml", Path(__file__).resolve()]
    paths += list(checkout.glob("assignments/source/*/*.ipynb"))
    probes = [f"open({str(path)!r})" for path in paths]
    probes.append("import regresslib as r\nopen(r.__path__[0] + '/../pyproject.toml')")
    assert all(succeed(sandbox.unconfined(), *probes))
    assert not any(succeed(sandbox.confined(), *probes))


def test_solutions_grades_and_classmates_are_hidden_even_among_the_packages(
    sandboxed_term, origin, tmp_path, monkeypatch
):
    term = sandboxed_term
    folders = sandbox._package_folders()
    monkeypatch.setattr(sandbox, "_package_folders", lambda: [*folders, str(tmp_path)])
    (tmp_path / "module.py").write_text("")
    paths = {
        "module": tmp_path / "module.py",
        "source": term.course / "source/origin/origin.ipynb",
        "classmate": term.inbox / "module.ipynb",
        "grades": term.out / "records/assignment.json",
    }
    peek = "best = open({!r}) and x @ y / (x @ x)"
    term.hand_in(
        {f"{n}.ipynb": attempt(origin, best=peek.format(str(p))) for n, p in paths.items()}
    )
    assert [name for name, row in term.grade().items() if row["best"] == "1"] == ["module"]


def test_nothing_can_be_written_but_a_private_scratch_folder(tmp_path):
    probe = f"open({str(tmp_path / 'marker')!r}, 'w')"
    library = "import os, {0}\nassert os.access({0}.__path__[0], os.W_OK)"
    outside = [probe, library.format("numpy"), library.format("regresslib"), "open('/a', 'w')"]
    assert not any(succeed(sandbox.confined(), *outside))
    assert not (tmp_path / "marker").exists()
    assert succeed(sandbox.unconfined(), probe) == [True]
    assert succeed(sandbox.confined(), "open('mine', 'w')", "open('mine')") == [True, True]
    assert succeed(sandbox.confined(), "open('mine')") == [False]
    flood = "open('big', 'wb').write(bytes(101 * 2**20))"
    assert succeed(sandbox.confined(), flood) == [False]


def test_there_is_no_network():
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        probe = f"import socket\nsocket.create_connection({server.getsockname()}, 5)"
        assert succeed(sandbox.confined(), probe) == [False]
        with pytest.raises(BlockingIOError):
            server.accept()
        assert succeed(sandbox.unconfined(), probe) == [True]


def test_no_environment_variable_or_process_of_the_teachers_is_seen(monkeypatch):
    monkeypatch.setenv("MARKER", "private")
    probe = """
import glob, os
assert len(glob.glob('/proc/[0-9]*')) <= 2
assert os.getuid() != 0 and 'MARKER' not in os.environ
for path in glob.glob('/proc/[0-9]*/environ'):
    try:
        assert b'MARKER' not in open(path, 'rb').read()
    except PermissionError:
        pass
"""
    assert succeed(sandbox.confined(), probe) == [True]
    assert succeed(sandbox.unconfined(), probe) == [False]


def test_no_process_outlives_its_submission(tmp_path):
    probe = "import subprocess\nsubprocess.Popen(['sh', '-c', 'sleep 20; :', {!r}], "
    probe += "start_new_session=True)"
    assert succeed(sandbox.confined(), probe.format(str(tmp_path))) == [True]
    left = [
        p for p in psutil.process_iter(["cmdline"]) if str(tmp_path) in (p.info["cmdline"] or [])
    ]
    for process in left:
        with contextlib.suppress(psutil.NoSuchProcess):
            process.wait(5)


def test_the_course_libraries_work_inside(origin):
    uses = "import pandas, regresslib as rl, matplotlib.pyplot as plt\n"
    uses += "plt.plot(rl.datasets.load('stopping').y); plt.savefig('a.png'); plt.show()\n"
    result = grade_notebook(origin, answers={"best": f"{uses}best = x @ y / (x @ x)"}, sandbox=True)
    assert (result.tasks, result.errors) == (FULL, {})


@pytest.mark.parametrize("stand_in", [None, "#!/bin/sh\necho 'no namespaces' >&2; exit 1"])
def test_without_a_sandbox_the_command_refuses(
    sandboxed_term, origin, tmp_path, monkeypatch, capsys, stand_in
):
    term = sandboxed_term
    if stand_in:
        (tmp_path / "bwrap").write_text(stand_in)
        (tmp_path / "bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    term.hand_in({"ann.ipynb": attempt(origin)})
    assert main(term.arguments()) == 1
    message = capsys.readouterr().err
    assert all(word in message for word in ("WSL", "macOS", "Linux machine", "--no-sandbox"))
    assert "bwrap-userns-restrict" in message and "sysctl" not in message
    assert not term.out.exists()
    assert term.grade("--no-sandbox")["ann"]["score"] == "6"


def test_a_missing_extra_is_named(monkeypatch, capsys):
    monkeypatch.delitem(sys.modules, "regress_course.source.release", raising=False)
    monkeypatch.setitem(sys.modules, "nbformat", None)
    assert main(["release", "--check"]) == 1
    assert 'pip install -e ".[grading]"' in capsys.readouterr().err
