"""What is compared: each upload's answers, the unit's own, and what the stub gives."""

import ast
from collections.abc import Collection, Mapping

from autograder.gradebook import Record
from autograder.gradebook.outline import Outline
from autograder.gradebook.results import result_of
from autograder.runner.result import QuestionResult, State
from autograder.similarity.pairs import AnswerSet, WrongBehaviour

SOLUTION = "solution"


def answers_of(record: Record, attempt: int) -> AnswerSet:
    """Return the answers of an attempt, under its id as their key."""
    result = result_of(record, attempt)
    answers = [each for each in result.questions.values() if each.state != State.UNANSWERED]
    answers = [each for each in answers if not each.is_value]  # honest values are alike too
    failing = [each for each in answers if each.state in (State.WRONG, State.RAISED)]
    # A group that may be a lab section excuses nothing, since its members work alone.
    ((group,),) = record.rows(
        "SELECT max(group_name) FROM students JOIN attempt_students ON student = id "
        "WHERE attempt = ? AND NOT group_may_be_section",
        attempt,
    )
    return AnswerSet(
        key=str(attempt),
        code={each.name: each.code for each in answers},
        writing={name: answer.text for name, answer in result.writing.answers.items()},
        faults={
            each.name: WrongBehaviour(each.staff.behaviour, _is_usual(each, record.outline))
            for each in failing
            if each.staff.behaviour
        },
        group=group or "",
    )


def _is_usual(wrong: QuestionResult, outline: Outline) -> bool:
    """Return True for a known mistake or an error, which unlike answers often share."""
    known = outline.mistakes.get(wrong.name, {})
    return wrong.state is State.RAISED or any(mistake.name in known for mistake in wrong.mistakes)


def solution_of(outline: Outline) -> AnswerSet:
    return AnswerSet(SOLUTION, own_answers(outline.references), outline.model_answers)


def given_of(outline: Outline) -> AnswerSet:
    stubs = {name: stub_of(source, name) for name, source in outline.references.items()}
    return AnswerSet("stub", stubs, {name: item.prompt for name, item in outline.written.items()})


def own_answers(references: Mapping[str, str]) -> dict[str, str]:
    return {name: with_helpers(source, name, references) for name, source in references.items()}


def with_helpers(source: str, name: str, without: Collection[str] = ()) -> str:
    """Return the definition of `name` in a module, with those of what it uses there."""
    statements = ast.parse(source).body
    definitions = {bound: node for node in statements for bound in _bound_by(node)}
    needed, waiting = set(), [name]
    while waiting:
        node = definitions.get(waiting.pop())
        if node and node not in needed:
            needed.add(node)
            used = (each.id for each in ast.walk(node) if isinstance(each, ast.Name))
            waiting += [each for each in used if each not in without]
    lines = source.split("\n")
    kept = (lines[node.lineno - 1 : node.end_lineno] for node in statements if node in needed)
    return "\n\n\n".join(map("\n".join, kept))


def stub_of(source: str, name: str) -> str:
    """Return the signatures and docstrings of the function or class `name`."""
    lines = source.split("\n")
    answer = next(node for node in ast.parse(source).body if name in _bound_by(node))
    heads = []
    for node in [answer, *(answer.body if isinstance(answer, ast.ClassDef) else [])]:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            first = node.body[0]
            end = first.end_lineno if ast.get_docstring(node) else first.lineno - 1
            heads += lines[node.lineno - 1 : end]
    return "\n".join(heads)


def _bound_by(node: ast.stmt) -> list[str]:
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return [node.name]
    names = (each for each in ast.walk(node) if isinstance(each, ast.Name))
    return [each.id for each in names if isinstance(each.ctx, ast.Store)]
