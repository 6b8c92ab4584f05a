"""What a result says of each answer, and what of it reaches results.json."""

import json

import pytest

from autograder.runner.result import Result, State
from autograder.runner.results_file import write_results
from tests.autograder.runner.awkward import RIGHT, WRONG, Way, times

ONLY_WHEN_LARGE = times("(2 if len(v) > 10 else 1)")


@pytest.fixture
def result_of(graders, built):
    return lambda *cells, **options: (
        graders("mini")(Way(list(cells)).notebook(built), **options).result
    )


@pytest.mark.parametrize(
    ("cell", "state"),
    [
        (RIGHT, State.RIGHT),
        (WRONG, State.WRONG),
        (times("undefined"), State.RAISED),
        ("group_means = 1 / 0", State.RAISED),
        (times("__import__('os')._exit(0)"), State.LIMIT),
        (RIGHT.replace("):", ")"), State.SYNTAX_ERROR),
        ("def group_means(v, g):\n    raise NotImplementedError", State.UNANSWERED),
        ("", State.UNANSWERED),
    ],
)
def test_each_answer_has_its_state_and_costs_only_itself(result_of, cell, state):
    questions = result_of(cell).questions
    assert questions["group_means"].state is state
    assert questions["widest_gap"].state is State.RIGHT
    assert ("group_means" in questions["group_means"].code) == (state is not State.UNANSWERED)


def test_the_code_has_the_helpers_and_no_scratch_work_or_other_answer(result_of):
    helper = "def one():\n    return 1  # always"
    questions = result_of(helper, "scratch = 5", times("one()")).questions
    assert questions["group_means"].code == f"import numpy as np\n\n{helper}\n\n{times('one()')}"
    assert "def group_means" not in questions["widest_gap"].code


def test_answers_that_behave_alike_share_a_digest(result_of):
    cells = [times("2"), times("(1 + 1)"), times("3")]
    twice, alike, other = (result_of(c).questions["group_means"].staff.behaviour for c in cells)
    assert twice == alike != other


def test_only_and_locate_change_no_score(result_of):
    whole = result_of(times("2")).questions
    assert result_of(times("2"), only=["widest_gap"]).questions == {
        "widest_gap": whole["widest_gap"]
    }
    quick = result_of(times("2"), locate=False).questions
    assert [q.earned for q in quick.values()] == [q.earned for q in whole.values()]


def test_the_file_has_no_staff_detail(result_of, graders, tmp_path):
    result = result_of(ONLY_WHEN_LARGE)
    case = result.questions["group_means"].staff.failed_case
    assert "group_means(" in case.call
    assert case.expected != case.got
    write_results(path := tmp_path / "results.json", result, graders("mini").grading)
    assert not [text for text in (case.expected, case.got) if text[8:20] in path.read_text()]
    assert Result.from_json(json.loads(json.dumps(result.to_json()))) == result
    rubrics = [t for t in json.loads(path.read_text())["tests"] if "Rubric" in t["output"]]
    assert [test["visibility"] for test in rubrics] == ["hidden"]


def test_a_contest_shows_its_standing_and_fills_the_leaderboard(graders, built):
    graded = graders("lab4")(built.solution("lab4"), only=["fit_contest_entry"])
    assert "YOUR ENTRY" in graded.shown
    assert {"name", "value", "order"} == graded.raw["leaderboard"][0].keys()
