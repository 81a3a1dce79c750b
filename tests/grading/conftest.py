from functools import partial

import jinja2
import pytest
from grading import sample
from grading.running import forked_workers, schema_taken_on_trust  # noqa: F401

from regress_course.source.assignment import load


@pytest.fixture(scope="session")
def bytecode(tmp_path_factory):
    return jinja2.FileSystemBytecodeCache(tmp_path_factory.mktemp("templates"))


@pytest.fixture(autouse=True)
def templates_compiled_once(bytecode, monkeypatch):
    """Compiling them again would take longer than the rest of a small grading."""
    monkeypatch.setattr(jinja2, "Environment", partial(jinja2.Environment, bytecode_cache=bytecode))


@pytest.fixture(scope="session")
def origin(tmp_path_factory):
    return load(sample.write_source(tmp_path_factory.mktemp("course")))


@pytest.fixture
def term(tmp_path):
    return sample.Term(tmp_path)


@pytest.fixture
def sandboxed_term(tmp_path):
    return sample.Term(tmp_path, sandbox=True)
