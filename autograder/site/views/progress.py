"""Show the first page: held totals, what is unmarked, who marked the rest, what needs a look."""

from flask import Blueprint

from autograder.gradebook.history import history
from autograder.similarity.sheet import stored_pairs
from autograder.site.figures import authors_of, marking_progress, spreads_of
from autograder.site.visit import page, record, shown_grades

LATEST_CHANGES = 8
routes = Blueprint("progress", __name__)


@routes.get("/")
def progress() -> str:
    grades, outline = shown_grades(), record().outline
    return page(
        "progress.html",
        grades=grades,
        authors=authors_of(grades),
        spreads=spreads_of(outline, grades),
        written=marking_progress(outline, grades),
        pairs=stored_pairs(record()),
        changes=history(record(), limit=LATEST_CHANGES),
    )
