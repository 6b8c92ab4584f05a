"""Small questions for tests, recorded from a reference as a build would record them."""

import json
import linecache
from dataclasses import replace
from itertools import count
from textwrap import dedent

import numpy as np
import pandas as pd

from shared.feedback.cases import CaseSet, RecordedCase, RecordedMistake
from shared.feedback.display import show_call
from shared.feedback.observe import Outcome
from shared.feedback.verdict import judge
from shared.hints import diagnose, search

_cells = count(1)


def cell(source, name="answer"):
    """The function `name`, defined as a notebook's cell would define it."""
    source, file = dedent(source).lstrip("\n"), f"cell {next(_cells)}"
    linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
    names = {"np": np, "pd": pd}
    exec(compile(source, file, "exec"), names)
    return names[name]


def question(reference, *inputs, mistakes=(), steps=(), **options):
    """`inputs` are tuples of arguments, and `mistakes` triples of name, feedback and function."""
    empty = CaseSet("answer", [], **options)
    cases = []
    for number, args in enumerate(inputs):
        case = RecordedCase(
            f"case {number}", args, {}, None, show_call("answer", args, {}), None, steps
        )
        case = RecordedCase.from_json(travelled(case.to_json(None)))
        outcome = empty.observe(reference, case)
        assert not outcome.error, outcome.detail
        cases.append(replace(case, expected=outcome.value))
    recorded = replace(empty, cases=cases)
    known = [RecordedMistake(name, text, recorded.run(wrong)) for name, text, wrong in mistakes]
    return replace(recorded, mistakes=known)


def travelled(data):
    return json.loads(json.dumps(data))


def verdict_of(cases, function):
    """The outcomes go through JSON, as they do from the student's process to the grader."""
    return judge(cases, [Outcome.from_json(travelled(o.to_json())) for o in cases.run(function)])


def causes(cases, function):
    return [cause.name for cause in diagnose(verdict_of(cases, function)).causes]


def told(cases, function):
    return diagnose(verdict_of(cases, function)).public_report()


def told_after_hidden(cases, function):
    return diagnose(verdict_of(cases, function)).hidden_report()


def searched(cases, function, settled=()):
    """The diagnosis as the notebook makes it, with a search of the code if that could help."""
    diagnosis = diagnose(verdict_of(cases, function))
    if not diagnosis.needs_search:
        return diagnosis
    return diagnose(diagnosis.verdict, travelled(search(function, cases, settled)))
