"""Values and an investigation, from the author's files to the class's totals."""

import json
import os
import subprocess
import sys
import zipfile

import pytest

from autograder.gradebook import open_record
from autograder.gradebook.holds import HoldKind
from autograder.gradebook.totals import grades
from autograder.runner.notes import NoteKind
from autograder.runner.result import State
from autograder.site.app import create_app
from shared.feedback.datasets import dataset_number
from tests.autograder.runner.test_otter import assert_same_scores, otter_scores
from tests.autograder.site.small_class import TOKEN, Browser
from tests.support.authoring import NOTEBOOK, WRITTEN, Author
from tests.support.class_folder import by, command
from tests.support.course import Built, Graded, unzip
from tests.support.desk import answer_all
from tests.support.investigation import investigating_author
from tests.support.running import run_all
from tests.support.values import stating, truth_of, with_id

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    author = investigating_author(tmp_path_factory.mktemp("course"))
    author.build()
    return Built(author.folder)


@pytest.fixture(scope="module")
def grader(course, tmp_path_factory):
    with course.graders(tmp_path_factory.mktemp("grader")) as grader_of:
        yield grader_of("mini")


def truth(course, student_id):
    return truth_of(course.zip("mini", "autograder"), student_id)


def typed(course, student_id, about=None, **changes):
    """The solution under an id, with the findings of the id `about` typed in."""
    findings = truth(course, about or student_id)[0] | changes
    notebook = with_id(course.solution_as_built("mini"), student_id)
    return stating(notebook, "findings", f"findings = {findings!r}")


def lost(graded):
    return {name: graded.scored[name]["score"] for name in graded.lost}


def test_the_solution_earns_all_for_any_id_and_the_stub_nothing(course, grader):
    for student_id in ("ann@example.edu", "0042", 42):
        assert grader(with_id(course.solution_as_built("mini"), student_id)).is_full
    stub = grader(course.stub("mini"))
    assert stub.score == 0 and stub.result.untouched and not stub.result.holds


def test_case_and_spaces_in_an_id_or_a_code_do_not_count(course, grader):
    code = truth(course, "s101")[0]["code"]
    assert grader(typed(course, " S 101", about="s101", code=f" {code.lower()}")).is_full


def test_a_part_earns_all_half_or_nothing(course, grader):
    right = truth(course, "s1")[0]
    other_team = "red" if right["team"] != "red" else "blue"
    assert lost(grader(typed(course, "s1", size=right["size"] + 0.8))) == {"findings": 12}
    assert lost(grader(typed(course, "s1", size="large"))) == {"findings": 8}
    assert lost(grader(typed(course, "s1", team=other_team))) == {"findings": 0}


@pytest.mark.parametrize("student_id", ["s2", ""])
def test_findings_are_never_scored_against_another_truth(course, grader, student_id):
    code = truth(course, "s1")[0]["code"]
    graded = grader(typed(course, student_id, about="s2", code=code))
    assert lost(graded) == {"findings": 0}
    assert [note.kind for note in graded.result.holds] == [NoteKind.OTHER_DATASET]
    assert not graded.result.questions["findings"].public_passed
    assert graded.result.dataset.planted == ""


def test_nothing_shown_before_publication_depends_on_the_truth(course, grader):
    right = grader(typed(course, "s1"))
    wrong = grader(stating(typed(course, "s1", size=19.5), "best_paid", 'best_paid = "a"'))
    assert wrong.lost == {"findings", "best_paid"}
    assert right.shown == wrong.shown
    sentence = truth(course, "s1")[1]
    telling = [test for test in wrong.raw["tests"] if sentence in test["output"]]
    assert [test["visibility"] for test in telling] == ["after_published"]


def test_a_value_is_read_once_at_the_end(course, grader):
    assert lost(grader(course.solution_as_built("mini").add('best_paid = "a"'))) == {"best_paid": 0}
    mended = typed(course, "s1", size=19.5)
    assert grader(mended.add(f"findings['size'] = {truth(course, 's1')[0]['size']}")).is_full


def test_a_value_may_use_a_demos_variable(course, grader):
    work = course.solution_as_built("mini").add(
        'best_paid = None\nbest_paid = "abcd"[len(preview) - 2]'
    )
    graded = grader(work)
    assert graded.is_full and graded.result.questions["best_paid"].public_passed


def test_a_draft_that_stands_because_the_last_statement_failed_fails_its_check(course, grader):
    graded = grader(typed(course, "s1").add('findings = {"code": UNQUOTED}'))
    assert not graded.result.questions["findings"].public_passed
    assert "UNQUOTED" in graded.shown


def test_a_unit_may_ask_for_values_alone(tmp_path):
    author = Author(tmp_path)
    for path in (tmp_path / "autograder/questions/mini").glob("[!_]*.py"):
        path.unlink()
    question = 'question = Value("n", Number(0, 9, within=0), answer=7, points=4)'
    author.write("autograder/questions/mini/n.py", f"from autograder.units import *\n{question}")
    start = (tmp_path / NOTEBOOK).read_text().partition("# %% [markdown] question=")[0]
    cells = '# %% [markdown] question="n"\n# ### How many?\n\n# %% value="n"\nn = ...\n'
    author.write(NOTEBOOK, start + cells)
    author.write(WRITTEN, "")
    author.build()
    built = Built(tmp_path)
    with built.graders(tmp_path / "grader") as grader_of:
        assert grader_of("mini")(built.solution("mini")).score == 4
        assert grader_of("mini")(built.stub("mini")).result.untouched
        assert grader_of("mini")({"other.py": "m = 7"}).status == "refused"


def test_typed_findings_outlive_the_work_that_led_to_them(course, grader):
    work = stating(typed(course, "s1"), "findings_work", "import os\nos._exit(1)")
    assert grader(work).is_full


def test_a_value_that_python_cannot_read_says_so(course, grader):
    graded = grader(
        stating(typed(course, "s1"), "findings", 'findings = {"team": "red" "size": 1}')
    )
    assert lost(graded) == {"findings": 0}
    assert graded.result.questions["findings"].state is State.SYNTAX_ERROR
    assert "SyntaxError" in graded.shown


def test_two_copies_with_other_findings_are_refused(course, grader):
    copies = {"a.ipynb": typed(course, "s1"), "b.ipynb": typed(course, "s1", size=19.5)}
    assert grader(copies).status == "refused"


def test_a_notebook_from_before_a_required_question_is_held(course, grader, tmp_path):
    Author(tmp_path).build()
    holds = grader(Built(tmp_path).solution("mini")).result.holds
    assert [(note.kind, set(note.subjects)) for note in holds] == [
        (NoteKind.OLDER_NOTEBOOK, {"best_paid", "rates", "findings", "evidence"})
    ]
    assert not grader(stating(course.solution_as_built("mini"), "findings", "")).result.holds


def test_the_student_zip_holds_no_truth(course):
    with zipfile.ZipFile(course.zip("mini", "student")) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    assert [name for name in files if name.startswith("data/")] == ["data/datasets.npz"]
    secrets = [
        b"The pay of team",
        b"0.123456",
        b"It is tallest",
        b"def draw(rng)",
        b"def investigate",
    ]
    assert [s for s in secrets if any(s in content for content in files.values())] == []


def test_the_notebook_checks_the_form_and_the_hand_in_check_the_code(course, tmp_path):
    folder = unzip(course.zip("mini", "student"), tmp_path)
    work = stating(typed(course, "s2", about="s1"), "best_paid", 'best_paid = "a"')
    text = run_all(work, folder / "mini.ipynb").text
    assert truth(course, "s2")[0]["code"] in text
    assert "best_paid: the form is right" in text
    assert text.count('"code" is not that of the data set') == 2  # in its check, and at hand-in
    assert "Code: 4 of 5" in text


def test_otter_gives_the_same_scores(course, grader, tmp_path):
    work = typed(course, "s1", size=truth(course, "s1")[0]["size"] + 0.8)
    work = work.add('best_paid = None\nbest_paid = "abcd"[len(firm.teams) - 2]')
    assert lost(grader(work)) == {"findings": 12}
    assert_same_scores(otter_scores(course, "mini", work, tmp_path), grader(work))
    assert "not compared" in (tmp_path / "results.json").read_text()


def test_gradescope_shows_staff_the_truth_and_an_id_of_someone_else(course, tmp_path):
    unzip(course.zip("mini", "autograder"), tmp_path / "source")
    with_id(course.solution_as_built("mini"), "s1").save(tmp_path / "submission" / "mini.ipynb")
    users = [{"id": 7, "name": "Bo", "email": "bo@example.edu", "sid": "S2"}]
    (tmp_path / "submission_metadata.json").write_text(json.dumps({"users": users}))
    environment = os.environ | {"FAIRLAB_PYTHON": sys.executable}
    subprocess.run(
        ["bash", tmp_path / "source/run_autograder", tmp_path], env=environment, check=True
    )
    graded = Graded(tmp_path / "results" / "results.json")
    assert graded.is_full
    for_staff = [test for test in graded.raw["tests"] if test["visibility"] == "hidden"]
    assert [t["extra_data"]["note"] for t in for_staff if "note" in t["extra_data"]] == ["other_id"]
    beside = [
        t["extra_data"]["written"] for t in for_staff if truth(course, "s1")[1] in t["output"]
    ]
    assert beside == ["evidence"]


def test_a_class_is_held_where_an_id_is_in_doubt_until_staff_settle_it(course, tmp_path):
    def number(student_id):
        return dataset_number("mini", student_id, 100)

    sharer = next(f"s{n}" for n in range(10, 9999) if number(f"s{n}") == number("s1"))
    uploads = {
        "s1": typed(course, "S1"),
        "s2": typed(course, "bo@example.edu"),
        "s3": typed(course, "bo@example.edu"),
        "s4": typed(course, "s4", about="s1"),
        "s5": course.stub("mini"),
        sharer: typed(course, sharer),
    }
    for name, notebook in uploads.items():
        answer_all(notebook).save(tmp_path / "uploads" / f"{name}.ipynb")
    folder, roster = tmp_path / "class", tmp_path / "roster.csv"
    emails = {"s2": "bo@example.edu"}
    rows = (f"Student {name},{name},{emails.get(name, '')}\n" for name in uploads)
    roster.write_text("".join(["name,student_id,email\n", *rows]))

    def grade_class(*options):
        where = ["--out", folder, "--course", course.folder]
        return command("grade-class", "mini", tmp_path / "uploads", *where, *options)

    def held():
        with open_record(folder) as record:
            found = {g.student.name.split()[-1]: {h.kind for h in g.holds} for g in grades(record)}
        return {name: kinds for name, kinds in found.items() if kinds}

    assert "compared with nobody's: 4" in grade_class()
    shared, other_data = {HoldKind.SHARED_ID}, {HoldKind.OTHER_DATASET}
    assert held() == {"s2": shared, "s3": shared, "s4": other_data}
    grade_class("--roster", roster)
    assert held() == {"s2": shared, "s3": {HoldKind.OTHER_ID, *shared}, "s4": other_data}
    assert by("student_id", folder)["s3"]["total"] == ""

    command("release", folder, "s2")
    command("release", folder, "s4")
    command("override", folder, "s3", "--question", "findings", "--points", 0, "--reason", "Copied")
    totals = {name: float(row["total"]) for name, row in by("student_id", folder).items()}
    assert totals == {"s1": 29, "s2": 29, "s3": 13, "s4": 13, "s5": 0, sharer: 29}

    browser, sentence = Browser(create_app(folder, TOKEN), "TA Ann"), truth(course, "s1")[1]
    assert f"Student {sharer}" in browser.get("/questions/findings").partition('id="shared"')[2]
    truths, at = [], None
    for _ in uploads:
        answer = browser.post("/mark/evidence/open", tab="t", at=at, move="next").json["answer"]
        truths, at = [*truths, answer["truth"]], answer["id"]
    assert len(set(truths)) >= 4 and any(sentence in text for text in truths)

    command("feedback", folder, "--out", tmp_path / "feedback", "--unmarked-as-zero")
    assert sentence in next((tmp_path / "feedback").rglob("*s1.html")).read_text()
