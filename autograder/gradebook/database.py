"""The record's file: opening it, transactions, settings and the history's entries."""

import getpass
import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Any

from autograder.errors import FairlabError
from autograder.gradebook.outline import Outline

FILE = "class.sqlite"
VERSION = 1
WAIT_SECONDS = 60  # for another writer


class Record:
    """One connection, for one thread. `who` stands in the history beside each change."""

    def __init__(self, folder: Path, connection: sqlite3.Connection, who: str) -> None:
        self.folder = folder
        self.who = who
        self._connection = connection

    @cached_property
    def outline(self) -> Outline:
        return Outline.from_json(self.setting("outline"))

    def rows(self, sql: str, *values: object) -> list[sqlite3.Row]:
        return self._connection.execute(sql, values).fetchall()

    def run(self, sql: str, *values: object) -> int:
        """Returns the id of the row that was inserted, if one was."""
        return self._connection.execute(sql, values).lastrowid or 0

    def put(self, table: str, **columns: object) -> int:
        """Adds a row, in place of any with the same key."""
        names, slots = ", ".join(columns), ", ".join("?" * len(columns))
        return self.run(f"REPLACE INTO {table} ({names}) VALUES ({slots})", *columns.values())

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All of the block's changes are kept, or none. An inner one joins the outer."""
        if self._connection.in_transaction:
            yield
            return
        self._connection.execute("BEGIN IMMEDIATE")
        try:
            yield
            self._connection.commit()
        except BaseException:
            self._connection.rollback()
            vars(self).pop("outline", None)
            raise

    def setting(self, name: str, default: Any = None) -> Any:
        found = self.rows("SELECT value FROM settings WHERE name = ?", name)
        return json.loads(found[0]["value"]) if found else default

    def set(self, name: str, value: Any) -> None:
        self.put("settings", name=name, value=json.dumps(value))

    def log(
        self,
        what: str,
        student: int | None = None,
        submission: int | None = None,
        question: str = "",
    ) -> None:
        about = {"student": student, "submission": submission, "question": question}
        self.put("history", at=now(), who=self.who, what=what, **about)


def now() -> str:
    return datetime.now().astimezone().isoformat(timespec="seconds")


def time_of(text: str | None) -> datetime | None:
    return datetime.fromisoformat(text) if text else None


@contextmanager
def open_record(folder: Path, who: str | None = None) -> Iterator[Record]:
    """The record in an output folder. `who` is the login name unless it is given."""
    missing = FairlabError(f"{folder} holds no graded class. Give the --out of grade-class.")
    if not (folder / FILE).is_file():
        raise missing
    with _connected(folder, who) as record:
        if not _version(record) or record.setting("outline") is None:
            raise missing
        yield record


@contextmanager
def create_record(folder: Path, who: str | None = None) -> Iterator[Record]:
    """Like `open_record`, but makes an empty record, with no outline yet, if there is none."""
    folder.mkdir(parents=True, exist_ok=True)
    with _connected(folder, who) as record:
        with record.transaction():
            if not _version(record):
                _create_tables(record)
        yield record


@contextmanager
def _connected(folder: Path, who: str | None) -> Iterator[Record]:
    path = folder / FILE
    try:
        with closing(sqlite3.connect(path, WAIT_SECONDS, isolation_level=None)) as connection:
            connection.row_factory = sqlite3.Row
            connection.execute("PRAGMA foreign_keys = ON")
            yield Record(folder, connection, who or _login_name())
    except sqlite3.DatabaseError as error:
        if type(error) not in (sqlite3.OperationalError, sqlite3.DatabaseError):
            raise  # a fault in a query, not in the file or the disk
        raise FairlabError(f"{path}: {error}. The last change was not made.") from error


def _create_tables(record: Record) -> None:
    schema = Path(__file__).with_name("schema.sql").read_text(encoding="utf-8")
    # One at a time, since executescript would end the transaction.
    for statement in schema.split(";\n"):
        record.run(statement)
    record.run(f"PRAGMA user_version = {VERSION}")


def _version(record: Record) -> int:
    version: int = record.rows("PRAGMA user_version")[0][0]
    if version > VERSION:
        raise FairlabError(
            f"{record.folder / FILE} has version {version}, and this fairlab reads up to "
            f"{VERSION}. Upgrade fairlab."
        )
    return version


def _login_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return "unknown"
