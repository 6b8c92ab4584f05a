import pytest

from autograder.gradebook import create_record


@pytest.fixture
def record(tmp_path):
    with create_record(tmp_path / "out", "ta") as opened:
        opened.run("PRAGMA synchronous = OFF")
        yield opened
