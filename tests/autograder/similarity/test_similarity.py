import csv
import random
from dataclasses import replace

import pytest

from autograder.gradebook import create_record
from autograder.similarity import write_similarity
from autograder.similarity.answers import SOLUTION, own_answers
from autograder.similarity.pairs import MAX_PAIRS, AnswerSet, WrongBehaviour, find_similar_pairs
from autograder.similarity.passages import matching_lines, matching_spans
from autograder.similarity.shapes import shapes
from benchmarks.answer_pool import WRITTEN, pool_of
from benchmarks.disguises import rearranged, renamed, reworded
from benchmarks.similarity import independent_students
from tests.support.made_up import OUTLINE, hand_in, person, result

ESSAYS = WRITTEN["lottery"]


@pytest.fixture(scope="module")
def pool():
    return pool_of("lab4")


@pytest.fixture
def students(pool):
    return independent_students(pool, 3, random.Random(1))


def pairs(uploads, pool):
    return {
        (pair.first, pair.second) for pair in find_similar_pairs(uploads, pool.solution, pool.given)
    }


def disguised(work, key, disguise=rearranged):
    return AnswerSet(
        key, {name: disguise(code, random.Random(key)) for name, code in work.code.items()}
    )


def test_independent_work_is_no_pair(pool, students):
    assert pairs(students, pool) == set()


def test_an_empty_class_and_empty_uploads_give_no_pair(pool):
    assert pairs([], pool) == pairs([AnswerSet("a"), AnswerSet("b")], pool) == set()


def test_a_disguised_copy_is_found_in_a_class_of_three(pool, students):
    uploads = [*students[:2], disguised(students[0], "copy")]
    (pair,) = find_similar_pairs(uploads, pool.solution, pool.given)
    assert (pair.first, pair.second) == ("student 0", "copy")
    assert pair.similarity > 0.7
    assert {match.question for match in pair.matches} == set(students[0].code)


def test_two_copies_of_the_solution_are_found_in_a_class_of_three(pool, students):
    uploads = [disguised(pool.solution, "a"), disguised(pool.solution, "b", renamed), students[0]]
    assert pairs(uploads, pool) == {("a", "b"), ("a", SOLUTION), ("b", SOLUTION)}


def test_many_copies_do_not_excuse_each_other_or_flood_the_list(pool):
    uploads = [replace(pool.solution, key=str(number)) for number in range(30)]
    found = pairs(uploads, pool)
    assert {(upload.key, SOLUTION) for upload in uploads} <= found
    assert len(found) <= len(uploads) * (MAX_PAIRS + 1)


@pytest.mark.parametrize("copies", [2, 8])
def test_copies_of_one_model_answer_do_not_excuse_each_other(copies):
    def found(model):
        uploads = [AnswerSet(str(n), writing={"q": f"{model} I think so."}) for n in range(copies)]
        pairs = find_similar_pairs(
            uploads, AnswerSet(SOLUTION, writing={"q": model}), AnswerSet("stub")
        )
        return sum(pair.second == SOLUTION for pair in pairs)

    assert found(ESSAYS[0]) == copies
    assert found("No, because the two groups have different base rates in this data set.") == 0


def test_an_answer_is_a_pair_only_while_it_is_rare(pool):
    name = "equalized_odds_point"
    longest, *others = sorted(pool.code[name], key=lambda code: -len(shapes(code)))
    crowd = [AnswerSet(f"other {n}", {name: others[n % 2]}) for n in range(16)]
    sharing = [AnswerSet(str(n), {name: longest}) for n in range(10)]
    assert pairs(crowd + sharing[:2], pool) == {("0", "1")}
    assert pairs(crowd + sharing, pool) == set()


def test_members_of_one_group_who_each_hand_in_are_no_pair(pool, students):
    groups = {"a": "Team 1", "b": "Team 1", "c": "Team 2"}
    uploads = [replace(students[0], key=key, group=group) for key, group in groups.items()]
    assert pairs(uploads, pool) == {("a", "c"), ("b", "c")}


def test_the_stub_is_ignored(pool):
    stubs = {name: f"{stub}\n    return None" for name, stub in pool.given.code.items()}
    assert pairs([AnswerSet("a", stubs), AnswerSet("b", stubs)], pool) == set()
    older = {name: stub.replace('"""', f'"""{ESSAYS[0]}', 1) for name, stub in stubs.items()}
    assert pairs([AnswerSet("a", older), AnswerSet("b", older)], pool) == set()


def test_a_quoted_prompt_is_ignored():
    uploads = [AnswerSet(key, writing={"q": ESSAYS[0]}) for key in "ab"]
    solution = AnswerSet(SOLUTION, writing={"q": ESSAYS[1]})
    assert len(find_similar_pairs(uploads, solution, AnswerSet("stub"))) == 1
    assert find_similar_pairs(uploads, solution, AnswerSet("stub", writing={"q": ESSAYS[0]})) == []


def test_rare_wrong_behaviour_is_a_pair_though_the_code_differs(pool, students):
    faults = dict.fromkeys(
        ["repair", "group_thresholds", "upper_hull"], WrongBehaviour("odd", False)
    )
    failing = [replace(student, faults=faults) for student in students[:2]]
    (pair,) = find_similar_pairs([*failing, students[2]], pool.solution, pool.given)
    assert {match.question for match in pair.matches if match.kind == "behaviour"} == set(faults)
    known = dict.fromkeys(faults, WrongBehaviour("usual", True))
    assert pairs([replace(student, faults=known) for student in students], pool) == set()


def test_a_copy_with_a_syntax_error_is_found(pool, students):
    broken = {name: f"{code}\n)" for name, code in students[0].code.items()}
    assert pairs([*students[:2], AnswerSet("copy", broken)], pool) == {("student 0", "copy")}


def test_shapes_see_through_names_steps_and_order():
    plain = "def f(a, b):\n    return np.sum(a * 2 + b.mean()) > 1"
    hidden = "def f(x: int, y):\n    m = y.mean()  # so\n    return 1.0 < numpy.sum(m + 2 * x)"
    assert shapes(plain).keys() == shapes(hidden).keys()
    assert shapes(plain).keys() != shapes(plain.replace("mean", "max")).keys()


@pytest.mark.parametrize(
    "source", ["x = x + 1", "a = b\nb = a\n", "(" * 500, "1" + "+1" * 5000, "\0"]
)
def test_odd_code_is_read_or_passed_over(source):
    assert isinstance(shapes(f"def f():\n    {source}"), dict)


def test_a_reference_is_compared_without_the_answers_that_it_calls():
    first = "def _half(x):\n    return x / 2\ndef first(x):\n    return _half(x)"
    second = "def second(x):\n    return first(x)"
    assert own_answers({"first": first, "second": f"{first}\n{second}"})["second"] == second


def test_passages_are_the_parts_in_common():
    own = "def f(a):\n    b = np.sort(a)[::-1]\n    return b.max() - 1"
    other = "def f(x):\n    y = np.sort(x)[::-1]\n    print(len(y))"
    assert matching_lines(own, other, "def f(a):") == {2}
    text = "Well. The coin only makes things worse. So there."
    ((start, end),) = matching_spans(text, "I say the coin only makes things worse", "")
    assert text[start:end] == "The coin only makes things worse"


def test_the_sheet_names_students_and_never_pairs_a_group(tmp_path):
    outline = replace(OUTLINE, model_answers={"why": ESSAYS[5], "more": ""})
    essays = [ESSAYS[0], reworded(ESSAYS[0], random.Random(0)), ESSAYS[5], ESSAYS[1]]
    people = [person("Ann Lee", "1"), person("=Bo Ray"), person("Cy Oh", "3")]
    group = [person("Di Fox", "4"), person("Ed Fox", "5")]
    with create_record(tmp_path) as record:
        for who, essay in zip([*people, group], essays, strict=True):
            hand_in(record, who, result(why=essay), outline=outline)
        assert write_similarity(record, tmp_path / "similarity.csv") == 2
        hand_in(record, people[0], result(why=ESSAYS[7]), outline=outline)
        assert write_similarity(record, tmp_path / "later.csv") == 1
    rows = list(csv.DictReader((tmp_path / "similarity.csv").read_text("utf-8-sig").splitlines()))
    assert [(row["first"], row["second"]) for row in rows] == [("3", SOLUTION), ("'=Bo Ray", "1")]
    assert rows[0]["writing"] == "why" and "equalized odds forces" in rows[0]["passage"]
