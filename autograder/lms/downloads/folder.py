"""A folder in which each file, zip or folder is one student's upload, and is named after them."""

from collections import Counter
from pathlib import Path

from autograder.lms.entries import Entry
from autograder.lms.people import Person


def plain_entries(paths: list[Path]) -> list[Entry]:
    """A file's ending is dropped, unless two entries would then share a name."""
    stems = [path.name if path.is_dir() else path.stem for path in paths]
    counts = Counter(stem.casefold() for stem in stems)
    entries = []
    for stem, path in zip(stems, paths, strict=True):
        key = stem if counts[stem.casefold()] == 1 else path.name
        entries.append(Entry(key, path, (named_by_file(key),)))
    return entries


def named_by_file(key: str) -> Person:
    """The file's name may be their name, their id or their email."""
    return Person(key, aliases=(key,))
