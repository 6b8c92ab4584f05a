"""Open the record's file, and run queries and transactions on it."""

import getpass
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from functools import cached_property
from pathlib import Path

from autograder.errors import FairlabError
from autograder.gradebook.outline import Outline

FILE = "class.sqlite"
VERSION = 2
WAIT_SECONDS = 60  # for another writer
_DAMAGED = ("SQLITE_CORRUPT", "SQLITE_NOTADB")


class NoRecord(FairlabError):
    """The folder has no class record."""

    def __init__(self, folder: Path) -> None:
        super().__init__(f"{folder} holds no graded class. Give the --out of grade-class.")


class DamagedRecord(FairlabError):
    """SQLite cannot read the record's file."""


class Record:
    """One connection to a class record, for one thread. The history names `who` at each change."""

    def __init__(self, folder: Path, connection: sqlite3.Connection, who: str) -> None:
        self.folder = folder
        self.connection = connection
        self.who = who

    @cached_property
    def outline(self) -> Outline:
        """Return the unit with its present points."""
        return self.outline_at(self.rows("SELECT max(id) FROM weightings")[0][0])

    @property
    def has_unit(self) -> bool:
        return bool(self.rows("SELECT 1 FROM weightings"))

    @property
    def version(self) -> int:
        """Return the version of the file's schema, which is 0 for an empty file."""
        return int(self.rows("PRAGMA user_version")[0][0])

    def outline_at(self, weighting: int) -> Outline:
        """Return the unit with the questions and points of one row of `weightings`."""
        (unit,) = self.rows("SELECT * FROM unit, weightings WHERE weightings.id = ?", weighting)
        query = "SELECT * FROM questions WHERE weighting = ? ORDER BY rowid"
        return Outline.from_rows(unit, self.rows(query, weighting))

    def rows(self, sql: str, *values: object) -> list[sqlite3.Row]:
        return self.connection.execute(sql, values).fetchall()

    def run(self, sql: str, *values: object) -> int:
        """Run a statement, and return the id of the row that it inserted."""
        return self.connection.execute(sql, values).lastrowid or 0

    def put(self, table: str, **columns: object) -> int:
        """Add a row in place of any with the same key, and return its id."""
        names, slots = ", ".join(columns), ", ".join("?" * len(columns))
        return self.run(f"REPLACE INTO {table} ({names}) VALUES ({slots})", *columns.values())

    def update(self, table: str, row: int, /, **columns: object) -> None:
        """Set some columns of the row whose id is `row`."""
        assignments = ", ".join(f"{name} = ?" for name in columns)
        self.run(f"UPDATE {table} SET {assignments} WHERE id = ?", *columns.values(), row)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Keep all of the block's changes, or none. An inner transaction joins the outer."""
        if self.connection.in_transaction:
            yield
            return
        self.run("BEGIN IMMEDIATE")
        changes = self.connection.total_changes
        try:
            yield
            if self.connection.total_changes > changes:
                self.run("UPDATE unit SET revision = revision + 1")
            self.connection.commit()
        except BaseException:
            self.connection.rollback()
            self.forget_outline()
            raise

    @contextmanager
    def trial(self) -> Iterator[None]:
        """Undo all of the block's changes when it ends. It must not stand in a transaction."""
        self.run("BEGIN IMMEDIATE")
        try:
            yield
        finally:
            self.connection.rollback()
            self.forget_outline()

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """Let the block's queries all see one state of the record, whoever else is writing."""
        self.run("SAVEPOINT reading")
        try:
            yield
        finally:
            if self.connection.in_transaction:
                self.run("RELEASE reading")

    def forget_outline(self) -> None:
        vars(self).pop("outline", None)

    def log(
        self, what: str, student: int | None = None, attempt: int | None = None, question: str = ""
    ) -> None:
        """Add a sentence to the history. It is for people: no code reads it."""
        about = {"student": student, "attempt": attempt, "question": question}
        self.put("history", at=now(), who=self.who, what=what, **about)


def among(column: str, ids: Iterable[int] | None) -> str:
    """Return the SQL condition that `column` is one of `ids`. None stands for all."""
    return "1" if ids is None else f"{column} IN ({', '.join(f'{number:d}' for number in ids)})"


def now() -> str:
    return datetime.now().astimezone().isoformat(timespec="seconds")


def time_of(text: str | None) -> datetime | None:
    return datetime.fromisoformat(text) if text else None


def stored_time(time: datetime | None) -> str | None:
    return time.isoformat() if time else None


@contextmanager
def open_record(folder: Path, who: str | None = None) -> Iterator[Record]:
    """Open the record of a class folder. `who` is the login name unless it is given."""
    if not (folder / FILE).is_file():
        raise NoRecord(folder)
    with connect(folder / FILE, who) as record:
        if record.version != VERSION or not record.has_unit:
            raise NoRecord(folder)
        yield record


@contextmanager
def create_record(folder: Path, who: str | None = None) -> Iterator[Record]:
    """Open the record of a class folder, or make an empty one that only its owner can read."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    (folder / FILE).touch(mode=0o600)
    with connect(folder / FILE, who) as record:
        with record.transaction():
            if not record.version:
                _create_tables(record)
        yield record


@contextmanager
def connect(path: Path, who: str | None = None) -> Iterator[Record]:
    """Open a record's file of this version or an earlier one, and explain SQLite's failures."""
    try:
        with closing(sqlite3.connect(path, WAIT_SECONDS, isolation_level=None)) as connection:
            connection.row_factory = sqlite3.Row
            connection.execute("PRAGMA foreign_keys = ON")
            record = Record(path.parent, connection, who or _login_name())
            if record.version > VERSION:
                raise FairlabError(
                    f"{path} has version {record.version}, and this fairlab reads up to "
                    f"{VERSION}. Upgrade fairlab."
                )
            yield record
    except sqlite3.DatabaseError as error:
        cause = getattr(error, "sqlite_errorname", "SQLITE_ERROR")
        if cause.startswith(_DAMAGED):
            raise DamagedRecord(f"{path} is damaged.") from error
        if cause == "SQLITE_ERROR" or not isinstance(error, sqlite3.OperationalError):
            raise  # a fault in a query, not in the file or the disk
        raise FairlabError(f"{path}: {error}. The last change was not made.") from error


def _create_tables(record: Record) -> None:
    schema = Path(__file__).with_name("schema.sql").read_text(encoding="utf-8")
    # One at a time, since executescript would end the transaction.
    for statement in schema.split(";\n"):
        record.run(statement)
    record.run(f"PRAGMA user_version = {VERSION}")


def _login_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return "unknown"
