import tarfile
from pathlib import Path

import pytest

from autograder.gradebook import create_record


@pytest.fixture
def record(tmp_path):
    with create_record(tmp_path / "out", "ta") as opened:
        opened.run("PRAGMA synchronous = OFF")
        yield opened


@pytest.fixture
def old_classes(tmp_path):
    """Downloads, and the folders that fairlab 0.1 graded them into."""
    with tarfile.open(Path(__file__).parents[2] / "release/classes.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    return tmp_path / "classes"
