"""Answers that were written apart from each other, from which the benchmarks make up classes."""

import inspect
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import tomli

from autograder.course import open_course
from autograder.similarity.answers import SOLUTION, own_answers, stub_of, with_helpers
from autograder.similarity.pairs import AnswerSet
from autograder.units.load import load_unit

WRITTEN: dict[str, list[str]] = tomli.loads(
    Path(__file__).with_name("written_answers.toml").read_text(encoding="utf-8")
)


@dataclass(frozen=True)
class Pool:
    code: dict[str, list[str]]  # each question's right answers, other than the unit's own
    solution: AnswerSet
    given: AnswerSet


def pool_of(name: str) -> Pool:
    unit = load_unit(open_course(), name)
    references = {question: unit.source.standalone(question) for question in unit.questions}
    code = {
        name: [source for right in question.right_answers if (source := _own_work(right, name))]
        for name, question in unit.questions.items()
    }
    model_answers = {name: written.answer for name, written in unit.written.items()}
    stubs = {name: stub_of(source, name) for name, source in references.items()}
    return Pool(
        code, AnswerSet(SOLUTION, own_answers(references), model_answers), AnswerSet("stub", stubs)
    )


def _own_work(function: Callable[..., object], name: str) -> str:
    """Its source under the question's name; nothing if it only wraps the unit's answer."""
    module = Path(inspect.getfile(function)).read_text(encoding="utf-8")
    source = with_helpers(module, function.__name__, without=["question"])
    is_wrapper = re.search(rf"\b{name}\(", source)
    return "" if is_wrapper else source.replace(f" {function.__name__}(", f" {name}(")
