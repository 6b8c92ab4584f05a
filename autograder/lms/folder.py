"""No LMS: a folder in which each file, zip or folder is one student's, and is named after them."""

from pathlib import Path

from autograder.lms.assembling import entries_named_by_file
from autograder.lms.base import Lms
from autograder.lms.model import Entry


class PlainFolder(Lms):
    name = "folder"

    def read_entries(self, paths: list[Path], scratch: Path) -> list[Entry]:
        return entries_named_by_file(paths)
