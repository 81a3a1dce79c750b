"""Python starts, sliders move and the sandbox holds in Firefox and WebKitGTK too."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.book.course import ROOT
from tests.live.engine import require

# No network but loopback, and every process ends with the first.
APART = ["--dev-bind", "/", "/", "--proc", "/proc", "--unshare-net", "--unshare-pid"]


def command(name):
    if name == "Firefox":
        path = shutil.which("firefox-esr") or shutil.which("firefox")
        require(not path, "Firefox is not on PATH.")
        return [path, "--headless", "--no-remote"]
    path = next(Path("/usr/lib").glob("*/webkit*gtk-*/MiniBrowser"), None)
    require(not (path and shutil.which("xvfb-run")), "Install webkit2gtk-driver, xvfb and xauth.")
    return ["xvfb-run", "--auto-servernum", path]


@pytest.mark.sweep
@pytest.mark.parametrize("way", ["disk", "served"])
@pytest.mark.parametrize("name", ["Firefox", "WebKitGTK"])
def test_a_reader_runs_cells_and_moves_sliders(workbook, tmp_path, name, way):
    require(not shutil.which("bwrap"), "Install bubblewrap.")
    visit = [sys.executable, "-m", "tests.live.visit", workbook.site, way, *command(name)]
    env = os.environ | {"HOME": str(tmp_path), "TMPDIR": str(tmp_path)}
    apart = ["bwrap", "--die-with-parent", *APART, *visit]
    done = subprocess.run(apart, cwd=ROOT, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    report = json.loads(done.stdout)
    assert "error" not in report, report
    for figure in ["built", "redrawn"]:  # The read-out is 4a, as a goes from 1 to 3.
        assert [re.findall(r"\d+", text) for text in report.pop(figure)] == [["4"], ["12"]]
    assert report == {"numpy": "emscripten 45", "attempts": "Worked: []", "reached": []}
