import pytest
from grading import sample

from regress_course.source.assignment import load


@pytest.fixture(scope="session")
def origin(tmp_path_factory):
    return load(sample.write_source(tmp_path_factory.mktemp("course")))


@pytest.fixture
def term(tmp_path):
    return sample.Term(tmp_path)
