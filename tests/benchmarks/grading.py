"""`regress-course grade` against `nbgrader autograde`, on the same submissions.

Each student leaves a random quarter of the answers blank. Figure cells, which regress-course
runs only on demand, are removed for both. The times are of whole commands; ours includes the
sandbox, a trial of the solution, feedback and reports. The run stops if the two disagree on any
score.
"""

import argparse
import copy
import csv
import os
import random
import subprocess
import sysconfig
import tempfile
import time
from pathlib import Path

import nbformat
from nbgrader.api import Gradebook

from regress_course.source.assignment import load

SOURCES = Path(__file__).parents[2] / "assignments" / "source"
CLASS_SIZE = 30


def timed(folder: Path, *command: str) -> float:
    path = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
    environment = os.environ | {"PATH": path, "OPENBLAS_NUM_THREADS": "1"}
    start = time.perf_counter()
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(done.stderr)
    return time.perf_counter() - start


def set_up(folder: Path, name: str, students: int) -> None:
    """Lay out a course as nbgrader expects it, which regress-course reads too."""
    source = nbformat.read(SOURCES / name / f"{name}.ipynb", 4)
    source.cells = [cell for cell in source.cells if "figure" not in cell.metadata.get("tags", [])]
    path = folder / "source" / name / f"{name}.ipynb"
    path.parent.mkdir(parents=True)
    nbformat.write(source, path)
    timed(folder, "nbgrader", "generate_assignment", name)
    timed(folder, "regress-course", "release", "--assignments", ".")

    assignment, rng = load(path), random.Random(0)
    for student in range(students):
        notebook = copy.deepcopy(assignment.handout)
        for cell, part in zip(notebook.cells, assignment.parts, strict=True):
            if part.role == "answer" and rng.random() < 0.75:
                cell.source = part.source
        submitted = folder / "submitted" / f"s{student:03}" / name
        submitted.mkdir(parents=True)
        nbformat.write(notebook, submitted / f"{name}.ipynb")


def ours(folder: Path, name: str, out: str, *options: str) -> float:
    places = ("submitted", "--assignments", ".", "--out", out)
    return timed(folder, "regress-course", "grade", name, *places, *options)


def compare(folder: Path, name: str) -> None:
    set_up(folder, name, CLASS_SIZE)
    times = {
        "`nbgrader autograde`": (peer := timed(folder, "nbgrader", "autograde", name)),
        "`regress-course grade --jobs 1`": ours(folder, name, "serial", "--jobs", "1"),
        f"`regress-course grade`, {os.cpu_count()} cores": ours(folder, name, "out"),
    }
    with Gradebook(f"sqlite:///{folder / 'gradebook.db'}") as book:
        theirs = {s.student_id: s.code_score for s in book.assignment_submissions(name)}
    with (folder / "out" / "grades.csv").open(encoding="utf-8-sig") as file:
        scores = {row["student"]: float(row["score"]) for row in csv.DictReader(file)}
    if scores != theirs:
        raise SystemExit(f"The scores differ:\n{scores}\n{theirs}")

    print(f"\n| {CLASS_SIZE} submissions of `{name}` | seconds | speed against nbgrader |")
    print("| --- | ---: | ---: |")
    for command, seconds in times.items():
        print(f"| {command} | {seconds:.1f} | {peer / seconds:.1f}× |")


def scale(folder: Path, name: str, sizes: list[int]) -> None:
    print("\n| submissions | seconds | seconds each | seconds to rerun after marking |")
    print("| ---: | ---: | ---: | ---: |")
    for size in sizes:
        set_up(folder / str(size), name, size)
        first, again = (ours(folder / str(size), name, "out") for _ in range(2))
        print(f"| {size} | {first:.1f} | {first / size:.2f} | {again:.1f} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--assignment", default="least_squares")
    parser.add_argument("--scale", action="store_true", help="also grade 30, 100 and 300")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        compare(Path(scratch) / "peer", options.assignment)
        if options.scale:
            scale(Path(scratch), options.assignment, [30, 100, 300])
