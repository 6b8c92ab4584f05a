"""The class record: one SQLite file in a class folder, and every rule about points.

A function that changes the record takes an open `Record` first, writes to its history, and does
all of its work or none. Nothing here prints. Start reading at `totals`.
"""

from autograder.gradebook.database import FILE, Record, create_record, open_record

__all__ = ["FILE", "Record", "create_record", "open_record"]
