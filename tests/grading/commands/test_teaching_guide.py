"""The guide's commands, run as written on a real assignment."""

import os
import re
import shutil
import subprocess
import sysconfig
from pathlib import Path

from grading.sample import as_bytes, read_csv, zipped

from regress_course import limits
from regress_course.scoring import similarity
from regress_course.source.assignment import load

ROOT = Path(__file__).parents[3]
GUIDE = (ROOT / "book" / "teaching.md").read_text("utf-8")


def test_the_commands_take_a_class_from_handout_to_grades(tmp_path):
    checkout = tmp_path / "course"
    others = [
        path.name for path in ROOT.glob("assignments/source/*") if path.name != "least_squares"
    ]
    shutil.copytree(
        ROOT / "assignments", checkout / "assignments", ignore=shutil.ignore_patterns(*others)
    )
    path = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]

    def run(commands):
        environment = os.environ | {"PATH": path}
        subprocess.run(["bash", "-ec", commands], cwd=checkout, env=environment, check=True)

    release, grade, repair = re.findall(r"```bash\n(.*?)```", GUIDE, re.DOTALL)
    run(release)
    handout = (checkout / re.search(r"Give students `(.*?)`", GUIDE)[1]).read_bytes()
    assignment = load(tmp_path / "private/source/least_squares/least_squares.ipynb", 2027)
    for cell, part in zip(assignment.handout.cells, assignment.parts, strict=True):
        if part.role == "answer":
            cell.source = part.source
    files = {"ann_1_11_hw.ipynb": assignment.handout, "bob_2_12_hw.ipynb": handout}
    files["parkpat_116_13_hw.ipynb"] = handout[:100]
    (tmp_path / "submissions.zip").write_bytes(zipped(files))
    run(grade)
    (tmp_path / "parkpat_116").mkdir()
    (tmp_path / "parkpat_116/least_squares.ipynb").write_bytes(as_bytes(assignment.handout))
    run(repair)

    out = tmp_path / "week1"
    ann, bob, pat = read_csv(out / "grades.csv")
    assert (float(ann["score"]), bob["score"]) == (sum(c.points for c in assignment.checks), "0")
    assert (pat["student"], pat["score"]) == ("parkpat_116", ann["score"])
    listed = GUIDE.partition("| In `../week1`")[2].partition("\n\n")[0]
    names = re.findall(r"`([\w.]+)/?`", " ".join(re.findall(r"\n\|(.*?)\|", listed)))
    assert set(names) == {path.name for path in out.iterdir()}


def test_the_stated_limits_are_the_real_ones():
    default, text = limits.Limits(), " ".join((ROOT / "book/grading.md").read_text("utf-8").split())
    for claim in (
        f"A cell gets {default.cell_seconds} seconds and {default.output_mb} MB of output",
        f"gets {default.total_seconds} seconds, {default.memory_mb // 1024} GB of memory",
        f"{limits.MAX_PROCESSES} processes and {limits.SCRATCH_BYTES // 2**20} MB",
        f"At most {limits.MAX_MB} MB and {limits.MAX_FILES} files",
        f"{limits.MAX_CELLS:,} cells and {limits.MAX_TEXT_MB} MB of text",
        f"{similarity.MIN_WORDS} words",
    ):
        assert claim in text
