"""Every unit's questions hold up: a short audit, their points, and their place in the folder."""

import numpy as np
import pytest

from autograder.audit.investigation import problems_in
from autograder.audit.measure import audit_question
from autograder.build.guessing import guess_shares
from autograder.units.unit import required_points
from tests.support.course import ROOT, UNITS
from tests.support.units import bundled
from tests.support.values import truths_in

pytestmark = [pytest.mark.parametrize("unit", UNITS), pytest.mark.slow]


def test_the_audit_holds_on_two_seeds(unit):
    loaded = bundled(unit)
    problems = {name: audit_question(loaded, name, seeds=2).problems for name in loaded.questions}
    assert problems == {name: [] for name in loaded.questions}


def test_neither_a_guess_nor_a_classmates_findings_pay(built, unit):
    for name in bundled(unit).source.references:
        truths = [truth for _, truth, _ in truths_in(built.zip(unit, "autograder"))]
        assert len(truths) >= 100
        assert problems_in(guess_shares(bundled(unit).values[name].form, truths)) == []


def test_the_required_questions_are_worth_100_points(unit):
    assert required_points(list(bundled(unit).items.values())) == 100


def test_each_question_has_one_file_of_its_name(unit):
    files = {path.stem for path in (ROOT / "autograder/questions" / unit).glob("*.py")}
    assert files - {"__init__", "checks", "draws"} == {
        *bundled(unit).questions,
        *bundled(unit).values,
    }


def test_each_known_mistake_asks_the_student_a_question(unit):
    mistakes = [m for question in bundled(unit).questions.values() for m in question.mistakes]
    assert [mistake.name for mistake in mistakes if "?" not in mistake.feedback] == []


def test_a_draw_depends_on_its_generator_alone(unit):
    for question in bundled(unit).questions.values():
        for kind in question.hidden:
            first, second = (kind.draw(np.random.default_rng(1)) for _ in range(2))
            assert repr((first.args, first.kwargs)) == repr((second.args, second.kwargs)), kind.name
