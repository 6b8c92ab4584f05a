"""The audit notices weak tests, and says how many mutants a student would be told the cause of."""

from dataclasses import replace

import numpy as np
import pytest
from typer.testing import CliRunner

from autograder.audit.measure import audit_question
from autograder.audit.problems import ProblemKind
from autograder.cli import app
from autograder.course import open_course
from autograder.units import Case, Kind, Tolerance
from autograder.units.load import load_unit
from tests.support.course import ROOT


def found(audit):
    """The subjects of the problems, by their kind."""
    kinds = {problem.kind for problem in audit.problems}
    return {kind: {p.subject for p in audit.problems if p.kind is kind} for kind in kinds}


@pytest.fixture(scope="module")
def weakened():
    unit = load_unit(open_course(ROOT), "lab5")

    def problems(**changes):
        question = replace(unit.questions["word_associations"], **changes)
        changed = replace(unit, questions={**unit.questions, question.name: question})
        return found(audit_question(changed, question.name, seeds=2))

    return problems


def test_cases_that_never_vary_an_argument_are_found_out(weakened):
    def unit_rows(rng):
        rows = rng.normal(size=(3, 2, 4))
        return Case(*rows / np.linalg.norm(rows, axis=2, keepdims=True))

    problems = weakened(hidden=[Kind("plain", unit_rows)])
    assert ProblemKind.MISTAKE_PASSES in problems
    assert ProblemKind.MUTANT_PASSES in problems


def test_a_tolerance_that_is_too_tight_or_too_loose_is_found_out(weakened):
    assert ProblemKind.RIGHT_ANSWER_FAILS in weakened(tolerance=Tolerance(0, 1e-10 / 2))
    assert ProblemKind.MISTAKE_PASSES in weakened(tolerance=Tolerance(0, 100))


def test_a_constant_that_earns_points_is_found_out():
    unit = load_unit(open_course(ROOT), "lab5")
    question = replace(unit.questions["weat_statistic"], tolerance=Tolerance(0, 100))
    unit = replace(unit, questions={question.name: question})
    problems = found(audit_question(unit, question.name, seeds=1))
    assert "the constant 0.5" in problems[ProblemKind.TRIVIAL_ANSWER_EARNS]


def test_a_misconception_that_keeps_half_of_the_points_is_found_out(weakened):
    question = load_unit(open_course(ROOT), "lab5").questions["word_associations"]
    marked = [replace(mistake, misconception=True) for mistake in question.mistakes]
    problems = weakened(mistakes=marked)[ProblemKind.MISCONCEPTION_KEEPS_HALF]
    assert "squeezes_one_word" in problems and "reverses_the_sign" not in problems


def test_an_excuse_for_no_mutant_and_a_lack_of_mistakes_are_found_out(weakened):
    problems = weakened(equivalent={"a -> b": "gone"}, mistakes=[])
    assert problems[ProblemKind.NO_SUCH_MUTANT] == {"a -> b"}
    assert ProblemKind.FEW_MISTAKES in problems


@pytest.mark.slow
def test_the_command_reports_the_share_located():
    options = ["--seeds", "1", "--question", "weat_statistic", "--course", str(ROOT)]
    result = CliRunner().invoke(app, ["audit", "lab5", *options])
    assert result.exit_code == 0
    header, _, row = (line.split("|") for line in result.stdout.split("\n") if "|" in line)
    cells = {name.strip(): cell.strip() for name, cell in zip(header, row, strict=True)}
    located, tried = map(int, cells["Located"].split("/"))
    assert 0 < located <= tried
