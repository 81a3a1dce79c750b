"""The contributors' map names every folder, and nothing that is not there."""

import re
from pathlib import Path

from tests.library.test_layout import ORDER, READING

ROOT = Path(__file__).parents[2]
TEXT = (
    (ROOT / "CONTRIBUTING.md").read_text("utf-8").partition("## The map")[2].partition("\n## ")[0]
)
ROWS = {
    ROOT / folder: re.findall("`(.*?)`", what)
    for where, what in re.findall(r"(?m)^\| (`.*?`) \| (.*) \|$", TEXT)
    for folder in re.findall("`(.*?)`", where)
}


def test_every_name_on_the_map_exists():
    for folder, names in ROWS.items():
        assert set(names) <= {name for path in folder.iterdir() for name in (path.name, path.stem)}


def test_every_folder_of_the_packages_has_a_row():
    packages = [ROOT / "regresslib", ROOT / "regress_course", ROOT / "book"]
    folders = {path for package in packages for path in package.iterdir() if path.is_dir()}
    local = {"__pycache__", "node_modules", ".ipynb_checkpoints"}
    assert {folder for folder in folders if folder.name not in local} <= set(ROWS)


def test_the_library_is_listed_in_the_order_of_its_imports():
    assert ROWS[ROOT / "regresslib"] == READING
    listed = [folder.name for folder in ROWS if folder.parent == ROOT / "regresslib"]
    assert listed == [part for part in ORDER if part not in READING]
