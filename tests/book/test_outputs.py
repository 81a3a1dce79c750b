"""Each notebook, a fork's own too, prints what it has stored. Publishing waits for this."""

import shutil

import pytest

from book.tools.outputs import course_notebooks
from tests.book.course import name, nbval


@pytest.mark.parametrize(
    "path",
    [
        pytest.param(path, id=name(path), marks=pytest.mark.xdist_group(f"nbval-{name(path)}"))
        for path in course_notebooks()
    ],
)
def test_a_fresh_run_outside_the_checkout_gives_the_stored_outputs(path, tmp_path):
    shutil.copy(path, tmp_path)
    done = nbval(tmp_path / path.name)
    assert done.returncode == 0, f"If the change is meant, run: make outputs\n{done.stdout}"
