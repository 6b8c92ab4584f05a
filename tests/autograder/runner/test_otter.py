"""The autograder zip under stock otter gives the runner's scores."""

import json
import subprocess

import pytest

from tests.support.course import BIN, UNITS


def otter_scores(built, unit, notebook, folder):
    path = notebook.save(folder / f"{unit}.ipynb")
    command = [BIN / "otter", "run", "-a", built.zip(unit, "autograder"), "-o", folder, path]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    tests = json.loads((folder / "results.json").read_text())["tests"]
    return {t["name"]: (t["score"], t["max_score"]) for t in tests if "max_score" in t}


def assert_same_scores(theirs, ours):
    scored = {name: test for name, test in ours.scored.items() if test["max_score"]}
    assert theirs.keys() == scored.keys()
    for name, test in scored.items():
        assert theirs[name] == pytest.approx((test["score"], test["max_score"])), name


@pytest.mark.parametrize("unit", [unit for unit in UNITS if unit != "hw3"])  # HW3 is below
def test_the_solution_gets_full_marks(built, unit, tmp_path):
    scores = otter_scores(built, unit, built.solution_as_built(unit), tmp_path)
    assert len(scores) >= 7
    assert all(score == pytest.approx(maximum) for score, maximum in scores.values())


def test_the_stub_gets_nothing(built, tmp_path):
    scores = otter_scores(built, "mini", built.stub("mini"), tmp_path)
    assert {score for score, _ in scores.values()} == {0}


def test_wrong_answers_get_the_same_scores_from_both(built, graders, tmp_path):
    work = built.solution("hw3")
    work.start_with("neutralize", "while True: pass")
    work.start_with("bias_subspace", "k = 1")
    work.start_with("debiased_gradient", "alpha = -alpha")
    work.start_with("direct_bias", "direction /= np.linalg.norm(direction)")
    work.start_with("compute_analogy", "import os; os._exit(1)")
    wrong = {"neutralize", "bias_subspace", "debiased_gradient", "direct_bias", "compute_analogy"}
    ours = graders("hw3")(work)
    assert ours.lost == wrong
    assert 0 < ours.scored["bias_subspace"]["score"] < ours.scored["bias_subspace"]["max_score"]
    assert_same_scores(otter_scores(built, "hw3", work, tmp_path), ours)
