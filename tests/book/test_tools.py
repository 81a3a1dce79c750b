"""The tools and pinned packages from which the page's Python and scripts are built."""

import json
import re
import shutil
import subprocess

import pytest

from book.tools import bundle, javascript
from tests.book.course import ROOT, python


def test_every_package_is_pinned_by_hash_and_no_registry_is_named():
    lock = javascript.LOCK.read_text()
    assert all(p["integrity"].startswith("sha512-") for p in json.loads(lock)["npm"].values())
    assert "://" not in lock + (ROOT / "tests/requirements.txt").read_text()
    _, *wheels = bundle.WHEELS.read_text().splitlines()
    assert all(re.fullmatch(r"[\w-]+==[\d.]+ --hash=sha256:\w{64}", line) for line in wheels)


def test_a_package_that_the_lock_file_lacks_is_refused(tmp_path, monkeypatch):
    shutil.copy(javascript.LOCK, tmp_path)
    wanted = json.loads((javascript.BOOK / "package.json").read_bytes())
    del wanted["dependencies"]["reveal.js"]
    (tmp_path / "package.json").write_text(json.dumps(wanted))
    monkeypatch.setattr(javascript, "BOOK", tmp_path)
    with pytest.raises(javascript.ToolError, match="lockfile is out of date"):
        javascript.install.__wrapped__()


def test_a_wheel_with_another_hash_is_refused(tmp_path, monkeypatch):
    pins = tmp_path / "wheels.txt"
    pins.write_text(re.sub(r"(?<=sha256:)\w+", "0" * 64, bundle.WHEELS.read_text()))
    monkeypatch.setenv("PIP_FIND_LINKS", str(bundle.cached(bundle.wheels, [bundle.WHEELS])))
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setattr(bundle, "WHEELS", pins)
    with pytest.raises(javascript.ToolError, match="DO NOT MATCH THE HASHES"):
        bundle.wheels(tmp_path / "wheels")


def test_a_second_build_packs_nothing_again(tmp_path, monkeypatch):
    commands, run = [], subprocess.run

    def record(command, **options):
        commands.append(command)
        return run(command, **options)

    bundle.build(tmp_path / "first")
    monkeypatch.setattr(subprocess, "run", record)
    bundle.build(tmp_path / "second")
    assert ["npm:esbuild" in command for command in commands] == [True]
    parts = list(tmp_path.glob("first/python-*"))
    assert parts
    for part in parts:
        assert (tmp_path / "second" / part.name).read_bytes() == part.read_bytes()


def test_without_deno_the_build_says_what_is_missing(small_book):
    (small_book.folder / "deno.py").write_text("raise ModuleNotFoundError('deno')")
    small_book.write("Prose.")
    done = small_book.build()
    assert done.returncode == 1
    assert "needs the Python package deno" in done.stdout and "Traceback" not in done.stdout


@pytest.mark.parametrize(
    ("line", "fault"),
    [("export const same = (a) => a == 1;", "noDoubleEquals"), ("export const a=1", "format")],
)
def test_the_linter_fails_on_a_planted_error(tmp_path, line, fault):
    (tmp_path / "planted.js").write_text("export const a = 1;\n")
    javascript.lint(tmp_path)
    (tmp_path / "planted.js").write_text(line + "\n")
    with pytest.raises(javascript.ToolError, match=fault):
        javascript.lint(tmp_path)


def test_the_type_checker_fails_on_a_planted_error(tmp_path):
    settings = {"extends": str(javascript.BOOK / "tsconfig.json"), "include": ["*.js"]}
    (tmp_path / "tsconfig.json").write_text(json.dumps(settings))
    (tmp_path / "planted.js").write_text("export const a = Math.abs('one');\n")
    with pytest.raises(javascript.ToolError, match="TS2345"):
        javascript.check_types(tmp_path)


@pytest.mark.sweep
@pytest.mark.parametrize(
    ("platform", "versions", "has_deno"),
    [
        ("x86_64-pc-windows-msvc", "11 12 13 14", True),
        ("x86_64-apple-darwin", "11 12 13 14", True),
        ("aarch64-apple-darwin", "11 12 13 14", True),
        ("aarch64-manylinux_2_28", "11 14", True),
        ("aarch64-pc-windows-msvc", "12 13 14", False),  # PyYAML has no wheel for 3.11 there.
    ],
)
def test_the_pins_install_without_a_compiler(platform, versions, has_deno, tmp_path):
    pins = tmp_path / "pins.txt"
    pins.write_text((ROOT / "requirements.txt").read_text().replace("-e .\n", ""))
    for minor in versions.split():
        target = [f"--python-platform={platform}", f"--python-version=3.{minor}"]
        done = python(
            "-m", "uv", "pip", "compile", "--no-deps", "--only-binary=:all:", *target, pins
        )
        assert done.returncode == 0, done.stdout
        assert ("\ndeno==" in done.stdout) == has_deno
