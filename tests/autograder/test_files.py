import os

import pytest

from autograder.files import distinct, write_atomically


def test_a_failed_write_leaves_the_old_file_and_no_draft(tmp_path, monkeypatch):
    def disk_is_full(_):
        raise OSError(28, "No space left on device")

    path = tmp_path / "sheet.csv"
    write_atomically(path, b"old")
    monkeypatch.setattr(os, "fsync", disk_is_full)
    with pytest.raises(OSError) as error:
        write_atomically(path, b"new")
    assert error.value.filename == str(path)
    assert [(file.name, file.read_bytes()) for file in tmp_path.iterdir()] == [(path.name, b"old")]


def test_a_private_file_is_for_its_owner_alone(tmp_path):
    write_atomically(tmp_path / "seed", b"secret", private=True)
    assert (tmp_path / "seed").stat().st_mode & 0o777 == 0o600


def test_names_that_differ_only_in_case_are_kept_apart():
    assert distinct(["Ann", "ann", "report"], reserved=["report"]) == ["Ann", "ann_", "report_"]
