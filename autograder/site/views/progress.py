"""The first page: what is unmarked, who marked the rest, and what needs a look."""

from flask import Blueprint

from autograder.gradebook.history import history
from autograder.gradebook.submissions import all_submissions
from autograder.gradebook.totals import standings
from autograder.similarity.sheet import stored_pairs
from autograder.site.figures import marking_of, spreads_of
from autograder.site.visit import page, record

LATEST_CHANGES = 8
routes = Blueprint("progress", __name__)


@routes.get("/")
def progress() -> str:
    everyone = standings(record())
    return page(
        "progress.html",
        standings=everyone,
        students={each.student.id: each.student for each in everyone},
        submissions=all_submissions(record()),
        spreads=spreads_of(everyone),
        written=marking_of(record().outline.written, everyone),
        leads=stored_pairs(record()),
        changes=history(record(), limit=LATEST_CHANGES),
    )
