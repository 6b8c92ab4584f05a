"""The class record: one SQLite file in the output folder, and every rule about points.

Each module has functions that take an open `Record` first. Those that change it write to its
history, and do all of their work or none.
"""

from autograder.gradebook.database import FILE, Record, create_record, open_record

__all__ = ["FILE", "Record", "create_record", "open_record"]
