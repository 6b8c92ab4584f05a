"""gradebook.csv as a TA reads and saves it, and the commands as they type them."""

import csv
import io

from typer.testing import CliRunner

from autograder.cli import app
from autograder.errors import FairlabError


def rows(folder, name="gradebook.csv", **options):
    with (folder / name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, **options))


def by(column, folder):
    return {row[column]: row for row in rows(folder)}


def save(folder, table, delimiter=","):
    text = io.StringIO()
    columns = [*dict.fromkeys(name for row in table for name in row)]
    writer = csv.DictWriter(text, columns, delimiter=delimiter)
    writer.writeheader()
    writer.writerows(table)
    (folder / "gradebook.csv").write_bytes(text.getvalue().encode("utf-8-sig"))


def type_in(folder, changes, table=None):
    """`changes` has cells by name, or by a word of it. `table` is a copy opened earlier."""
    table = [dict(row) for row in table or rows(folder)]
    for name, cells in changes.items():
        named = [row for row in table if name == row["name"]]
        (row,) = named or [row for row in table if name in row["name"].replace(",", "").split()]
        row.update(cells)
    save(folder, table)
    return table


def command(*arguments):
    """What it prints. A refusal is raised."""
    done = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    if done.exit_code:
        raise FairlabError(done.output)
    return done.output
