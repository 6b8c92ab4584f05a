"""Show the pairs of similar work, and each pair side by side."""

from flask import Blueprint, abort
from markupsafe import Markup, escape

from autograder.gradebook.totals import grades
from autograder.similarity.answers import SOLUTION, answers_of, given_of, solution_of
from autograder.similarity.pairs import AnswerSet
from autograder.similarity.passages import matching_lines, matching_spans
from autograder.similarity.sheet import stored_pairs
from autograder.site.figures import authors_of
from autograder.site.rendering import code
from autograder.site.visit import page, record

routes = Blueprint("similar", __name__, url_prefix="/similar")


@routes.get("")
def pairs() -> str:
    return page("pairs.html", pairs=stored_pairs(record()), authors=authors_of(grades(record())))


@routes.get("/<first>/<second>")
def pair(first: str, second: str) -> str:
    found = [
        each for each in stored_pairs(record()) if (each.first, each.second) == (first, second)
    ]
    if not found:
        abort(404, "These two uploads are not a similar pair.")
    authors, outline = authors_of(grades(record())), record().outline
    one, other = (
        solution_of(outline) if key == SOLUTION else answers_of(record(), int(key))
        for key in (first, second)
    )
    given = given_of(outline)
    sides = {
        name: (_marked(name, one, other, given), _marked(name, other, one, given))
        for name in dict.fromkeys(match.question for match in found[0].matches)
    }
    return page("pair.html", pair=found[0], sides=sides, authors=authors)


def _marked(question: str, *works: AnswerSet) -> Markup:
    """Render the first work's answer, with what it shares with the second standing out."""
    if question in works[-1].code:
        source, other, given = (work.code.get(question, "") for work in works)
        return code(source, matching_lines(source, other, given))
    text, other, given = (work.writing.get(question, "") for work in works)
    parts, place = [], 0
    for start, end in matching_spans(text, other, given):
        parts += [escape(text[place:start]), Markup("<mark>{}</mark>").format(text[start:end])]
        place = end
    return Markup('<p class="typed">{}{}</p>').format(Markup().join(parts), text[place:].rstrip())
