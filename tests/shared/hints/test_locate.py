import time
from dataclasses import replace
from textwrap import indent

import numpy as np
import pytest

from shared.hints import diagnose, search
from shared.hints.slips import child, locate
from tests.support.asking import cell, question, searched, travelled, verdict_of

pytestmark = pytest.mark.skipif(not child.can_fork(), reason="edits are tried in a fork")

RNG = np.random.default_rng(1)
RIGHT = """
def unit(rows):
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)

def answer(rows, axis, power):
    total = 0
    for row in unit(rows):
        total += abs(row @ axis) ** power
    return total / len(rows)
"""


def written(*edits):
    source = RIGHT
    for old, new in edits:
        assert old in source
        source = source.replace(old, new)
    return source


def inputs(*powers):
    return [(RNG.normal(size=(4, 3)), RNG.normal(size=3), power) for power in powers]


NO_ABS = ("no_abs", "Do signs cancel?", cell(written(("abs(", "("))))
CASES = replace(question(cell(RIGHT), *inputs(1.0, 3.0, 1.0), mistakes=[NO_ABS]), needed=(0, 1, 2))


@pytest.fixture(autouse=True)
def any_wall_time(monkeypatch):
    monkeypatch.setattr(child, "WALL_SECONDS", 120)


def told(*edits, cases=CASES):
    return searched(cases, cell(written(*edits))).public_report()


@pytest.mark.parametrize(
    ("edit", "pointer"),
    [
        (("axis=1", "axis=0"), "`np.linalg.norm(rows, axis=0, keepdims=True)`"),
        (("** power", "* power"), "`abs(row @ axis) * power`"),
        (("len(rows)", "len(axis)"), "return total / len(axis)\n" + " " * 25 + "^^^^"),
        (("    return total", "        return total"), "With this line in another place"),
        ((", keepdims=True", ""), "`np.linalg.norm(rows, axis=1)`"),
    ],
)
def test_a_single_slip_is_pointed_at_and_its_mend_is_not_given(edit, pointer):
    text = told(edit)
    assert pointer in text.replace("\n  `", " `")
    assert edit[0].strip() not in text or edit[0].strip() in edit[1]
    assert "Hint" not in text


@pytest.mark.slow
def test_a_known_mistake_is_named_beside_a_second_slip():
    text = told(("abs(", "("), ("axis=1", "axis=0"))
    assert "Do signs cancel?" in text
    assert "line 2, in unit" in text


@pytest.mark.slow
def test_two_unknown_slips_are_both_pointed_at():
    text = told(("axis=1", "axis=0"), ("total = 0", "total = 1"))
    assert "line 2, in unit" in text
    assert "line 5, in answer" in text


@pytest.mark.slow
def test_no_mistake_is_named_that_an_edit_would_itself_bring_in():
    ignores = ("ignores", "Is the power used?", cell(written((" ** power", ""))))
    cases = question(cell(RIGHT), *inputs(2.0, 3.0), mistakes=[ignores])
    assert "Is the power used?" not in told(("** power", "** np.sin(power + 0.3)"), cases=cases)


@pytest.mark.slow
def test_no_mistake_is_named_that_comes_of_dropping_the_students_work():
    source = """
def answer(rows):
    kept = [0]
    for at in range(1, len(rows)):
        if rows[at, 0] > rows[kept[-1], 0]:
            kept.append(at)
    return np.array(kept)
"""
    right = cell(source.replace("np.array(kept)", "rows[kept]"))
    keeps_all = ("keeps_all", "Is any row dropped?", np.array)
    cases = question(right, *[(RNG.normal(size=(6, 2)),) for _ in range(3)], mistakes=[keeps_all])
    text = searched(cases, cell(source)).public_report()
    assert "positions of the right items" in text
    assert "Is any row dropped?" not in text


@pytest.mark.slow
def test_no_mistake_is_named_that_only_dodges_an_error():
    source = """
def answer(values, keep):
    result = values * 2
    for index in keep:
        result[index] = values[index]
    return result
"""
    right = cell(source.replace("in keep", "in [i for i in keep if i < len(values)]"))
    doubles_all = ("doubles_all", "Is anything kept?", lambda values, keep: values * 2)
    arguments = [(RNG.normal(size=3), keep) for keep in ([0], [], [1, 7])]
    cases = question(right, *arguments, mistakes=[doubles_all])
    text = searched(cases, cell(source)).public_report()
    assert "IndexError" in text
    assert "Is anything kept?" not in text


def test_a_mistake_that_gives_a_constant_does_not_end_the_search():
    always_0 = ("always_0", "You seem to get 0. Is the axis ignored?", lambda *arguments: 0.0)
    cases = question(cell(RIGHT), *inputs(1.0, 2.0), mistakes=[always_0])
    text = told(("total +=", "total *="), cases=cases)
    assert "total *=" in text
    assert "Is the axis ignored?" not in text


def test_an_else_that_belongs_to_the_loop_is_found():
    source = """
def answer(values, limits):
    kept = []
    for value in values:
        for limit in limits:
            if value > limit:
                kept.append(limit)
                break
            else:
                kept.append(value)
    return kept
"""
    right = cell(source.replace("    else:\n    ", "else:\n"))
    cases = question(right, *[(RNG.normal(size=6), RNG.normal(size=3) + 1) for _ in range(2)])
    assert "for limit in limits" in searched(cases, cell(source)).public_report()


# Python's and NumPy's traps: a right body, the trap in place of a part of it, and the line.
TRAPS = [
    ("t = m.sum() - k\nreturn t", " - k", "\n- k", "- k"),
    ("a = m * 0; b = m * 0\na += m\nreturn a - b", "m * 0; b", "b", "a = b ="),
    ("r = [[0] for _ in m]\nr[0][0] = m.sum()\nreturn r", " for _ in m]", "] * len(m)", "[[0]]"),
    (
        "t = np.zeros(1)\nnp.add.at(t, [0, 0, 0], m[0])\nreturn t",
        "np.add.at(t, [0, 0, 0], m[0])",
        "t[[0, 0, 0]] += m[0]",
        "+= m[0]",
    ),
    ("return m * k * (m.T * 2 - m[0])", "(m.T * 2 - m[0])", "m.T * 2 - m[0]", "m.T * 2 - m[0]"),
    ("return (m - np.eye(3)) @ m", "np.eye(3)", "1", "m - 1"),
    ("return sum(m[i, i] for i in range(3))", "range(3)", "(0, 1)", "(0, 1)"),
    (
        "t = 0\nfor i in range(3):\n  for j in range(2):\n    t += m[j, 0]\n"
        "  t += m[i, 1]\nreturn t",
        "j in range(2):\n    t += m[j",
        "i in range(2):\n    t += m[i",
        "for i in range(2)",
    ),
]


def of_a_matrix(body):
    return cell("def answer(m, k):\n" + indent(body, "    "))


def matrix_cases(body):
    rng = np.random.default_rng(2)
    return question(of_a_matrix(body), *[(rng.normal(size=(3, 3)), k) for k in (1.7, 2.9)])


@pytest.mark.slow
@pytest.mark.parametrize(("body", "old", "new", "pointer"), TRAPS)
def test_a_trap_of_the_language_is_located(body, old, new, pointer):
    verdict = searched(matrix_cases(body), of_a_matrix(body.replace(old, new)))
    assert pointer in next(c.message for c in verdict.causes if c.name == "located_slip")


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("k = m.max()\nreturn np.sin(m * k)", "overwritten_argument"),
        ("np.sort(m)\nreturn np.sin(m * k)", "unused_value"),
    ],
)
def test_a_lost_value_is_a_clue(monkeypatch, body, cause):
    monkeypatch.setattr(locate, "can_fork", lambda: False)
    cases = replace(matrix_cases("return np.sort(m) ** 3 / k"), needed=(0, 1))
    assert [c.name for c in searched(cases, of_a_matrix(body)).causes] == [cause]


def test_right_code_and_explained_code_are_not_searched():
    for answer in (cell(RIGHT), NO_ABS[2]):
        assert not diagnose(verdict_of(CASES, answer)).needs_search
    assert searched(CASES, cell(RIGHT)).causes == []
    assert [cause.name for cause in searched(CASES, NO_ABS[2]).causes] == ["no_abs"]


def test_a_search_changes_no_score_and_nothing_in_the_notebook(capfd):
    answer = cell("calls = []" + written(("total = 0", "total = 1; calls.append(print('hi'))")))
    plain = verdict_of(CASES, answer)
    capfd.readouterr()
    names, code = set(answer.__globals__), answer.__code__
    found = diagnose(plain, travelled(search(answer, CASES)))
    assert found.causes[-1].name == "located_slip"
    assert found.verdict.score(10) == plain.score(10)
    assert (set(answer.__globals__), answer.__code__) == (names, code)
    assert len(answer.__globals__["calls"]) == len(CASES.cases)
    assert capfd.readouterr().out == ""


def test_a_settled_helper_is_left_alone():
    answer = cell("def helper(x): return x + 1\ndef answer(x): return helper(x)")
    cases = question(lambda x: x - 1, (0.123,), (4.567,))
    assert search(answer, cases)[0]["spans"][0]["function"] == "helper"
    assert search(answer, cases, ["helper"])[0]["spans"][0]["function"] == "answer"


def test_the_line_that_changes_an_argument_is_shown():
    text = told(("    total = 0", "    total = 0\n    rows *= 2"))
    assert "The change happens on this line:\n    line 6, in answer\n      rows *= 2" in text


def test_without_a_fork_the_code_is_still_read(monkeypatch):
    monkeypatch.setattr(locate, "can_fork", lambda: False)
    assert "never uses `power`" in told((" ** power", ""))
    assert "small change" not in told(("axis=1", "axis=0"))


def test_the_origin_of_a_nan_is_shown():
    answer = cell("def answer(x):\n    root = np.sqrt(x)\n    return root")
    text = searched(question(np.cos, (-0.3,), (-0.9,)), answer).public_report()
    assert "comes from `np.sqrt(x)`" in text


def test_a_child_that_hangs_or_dies_costs_only_the_search(monkeypatch):
    monkeypatch.setattr(child, "WALL_SECONDS", 0.2)
    assert child.last_from_child(lambda: [time.sleep(60)]) is None
    assert search(cell("def answer(*args):\n    import os; os._exit(1)"), CASES) == []


@pytest.mark.parametrize("found", [None, 3, [{}], [{"kind": "change", "spans": [{"line": 1}]}]])
def test_findings_that_are_malformed_are_ignored(found):
    verdict = verdict_of(CASES, cell(written(("axis=1", "axis=0"))))
    assert diagnose(verdict, found).causes == diagnose(verdict).causes


@pytest.mark.parametrize(("result", "is_searched"), [("0.0", True), ("rows.sum()", False)])
def test_a_known_mistake_with_one_result_is_doubted_only_if_that_is_plain(result, is_searched):
    rows = RNG.normal(size=(4, 3))
    constant = cell(f"def answer(rows, skip): return {result}")
    right = cell("def answer(rows, skip): return rows[skip:].sum()")
    cases = question(right, (rows, 1), (rows, 2), mistakes=[("ignores", "Skip?", constant)])
    verdict = diagnose(verdict_of(cases, constant))
    assert [cause.name for cause in verdict.causes] == ["ignores"]
    assert verdict.needs_search == is_searched
