"""`fairlab grade-class`, on a folder and on Gradescope's export."""

import csv
import io
import json
import subprocess
import time

import psutil
import pytest

from tests.support.browser import needs_chromium, open_page, screenshot
from tests.support.course import BIN, Graded, fairlab, write_upload
from tests.support.notebooks import zipped

FORMULA = '=HYPERLINK("x")'
MARKUP = "<script>document.title = 'run'</script><img src=x>"
METADATA = f"""---
submission_1:
  :submitters:
  - :name: Étudiante Une
    :sid: '007'
    :email: one@example.org
  - :name: '{FORMULA}'
    :sid:
    :email: two@example.org
  :created_at: 2026-03-02 01:30:00.000000000 Z
  :status: processed
...
submission_2:
  :submitters:
  - :name: "{MARKUP}"
    :sid: 12345678901234567
    :email: three@example.org
  :created_at: 2026-03-01 10:00:00.000000000 -08:00
submission_3:
  :submitters:
  - :name: Student Four
"""


def wrong(built):
    return built.solution("mini").start_with("group_means", "return np.bincount(group, values)")


def rows(out):
    with (out / "gradebook.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def by(column, out):
    return {row[column]: row for row in rows(out)}


def save(out, table, delimiter=","):
    text = io.StringIO()
    writer = csv.DictWriter(
        text, [*dict.fromkeys(k for row in table for k in row)], delimiter=delimiter
    )
    writer.writeheader()
    writer.writerows(table)
    (out / "gradebook.csv").write_bytes(text.getvalue().encode("utf-8-sig"))


@pytest.fixture
def run(built, tmp_path):
    def grade_class(uploads, *options, check=True):
        arguments = ["grade-class", "mini", uploads, "--out", tmp_path / "out", *options]
        return fairlab(*arguments, cwd=built.folder, check=check)

    return grade_class


@pytest.fixture
def uploads(built, tmp_path):
    files = {
        "right/work/mini.ipynb": built.solution("mini"),
        "wrong.ipynb": wrong(built),
        "stub.zip": built.zip("mini", "student").read_bytes(),
        "crashing.ipynb": built.solution("mini").start_with("widest_gap", "import os; os.abort()"),
        "paper.pdf": "%PDF-1.7",
        ".DS_Store": "",
    }
    return write_upload(tmp_path / "uploads", files)


@pytest.fixture
def export(built, tmp_path):
    def make(first="submission_1"):
        typed = wrong(built)
        typed.add(
            f"Added: {MARKUP}", at=typed.number(typed.cell("**Your answer:**")), kind="markdown"
        )
        files = {
            "submission_metadata.yml": METADATA.replace("submission_1", first),
            f"{first}/mini.ipynb": built.solution("mini"),
            "submission_2/mini.ipynb": typed,
        }
        path = tmp_path / "submissions.zip"
        path.write_bytes(zipped({f"assignment_5_export/{k}": v for k, v in files.items()}))
        return path

    return make


def test_each_score_is_that_of_single_grading(run, uploads, graders, tmp_path):
    run(uploads)
    book = by("name", tmp_path / "out")
    assert {name: row["score"] for name, row in book.items()} == {
        "right": "8", "wrong": "3", "stub": "0", "crashing": "5", "paper": "0",
    }  # fmt: skip
    assert (book["paper"]["status"], book["right"]["what_a_gap_shows"]) == ("refused", "")
    for path in uploads.glob("[a-z]*"):
        results = Graded(tmp_path / "out" / path.stem / "results.json").raw
        del results["extra_data"]["inputs"]
        assert results == graders("mini")(path).raw


def test_only_changed_uploads_or_tests_are_graded_again(run, built, uploads, tmp_path):
    run(uploads)
    assert "5 were already done" in run(uploads).stdout
    built.solution("mini").save(uploads / "wrong.ipynb")
    assert "4 were already done" in run(uploads).stdout
    assert by("name", tmp_path / "out")["wrong"]["score"] == "8"
    other = built.folder / "course.toml"
    (tmp_path / "course.toml").write_text(other.read_text().replace("secret", "second"))
    for part in ("solutions", "autograder"):
        (tmp_path / part).symlink_to(built.folder / part)
    assert "0 were already done" in run(uploads, "--course", tmp_path).stdout


def test_a_killed_run_leaves_no_process_and_goes_on(run, built, tmp_path):
    slow = built.solution("mini").start_with("widest_gap", "import time; time.sleep(0.03)")
    uploads = write_upload(tmp_path / "uploads", {f"{n}.ipynb": slow for n in range(12)})
    command = [BIN / "fairlab", "grade-class", "mini", uploads, "--out", tmp_path / "out"]
    first = psutil.Popen(command, cwd=built.folder, stderr=subprocess.DEVNULL)
    while not list(tmp_path.glob("out/*/results.json")):
        assert first.poll() is None
        time.sleep(0.01)
    family = first.children(recursive=True)
    first.kill()
    first.wait()
    _, alive = psutil.wait_procs(family, timeout=5)
    assert [process for process in alive if process.status() != psutil.STATUS_ZOMBIE] == []
    done = len(list(tmp_path.glob("out/*/results.json")))
    assert f"12 graded. {done} were already done" in run(uploads).stdout
    assert {row["score"] for row in rows(tmp_path / "out")} == {"8"}


def test_an_export_fills_the_gradebook_with_text(run, export, tmp_path):
    run(export(), "--due", "2026-03-01 16:00-0800")
    assert (tmp_path / "out/gradebook.csv").read_bytes().startswith(b"\xef\xbb\xbfname,")
    book = by("name", tmp_path / "out")
    first = book["Étudiante Une"]
    assert (first["student_id"], first["email"]) == ("007", "one@example.org")
    assert (first["lateness"], first["export_status"]) == ("01:30:00", "processed")
    assert first["group_members"] == f"'{FORMULA}"
    assert book[f"'{FORMULA}"]["score"] == first["score"] == "8"
    assert (book[MARKUP]["lateness"], book[MARKUP]["group_means"]) == ("00:00:00", "0")
    assert book["Student Four"]["status"] == "refused"


@pytest.mark.parametrize("delimiter", [",", ";"])
def test_typed_marks_survive_a_spreadsheet_and_a_resubmission(run, export, tmp_path, delimiter):
    out = tmp_path / "out"
    run(export())
    book = by("email", out)
    book["one@example.org"] |= {"what_a_gap_shows": "1,5", "student_id": "7", "comment": "Good"}
    book["three@example.org"] |= {"group_means": "2", "student_id": "1.23E+16", "score": "3.0"}
    save(out, list(book.values())[::-1], delimiter)
    for _ in range(2):
        run(export(first="submission_9"))
        book = by("email", out)
        first = book["one@example.org"]
        assert (first["what_a_gap_shows"], first["comment"]) == ("1,5", "Good")
        assert (first["student_id"], first["upload"]) == ("007", "submission_9")
        assert book["three@example.org"]["group_means"] == "2"
        assert book["two@example.org"]["what_a_gap_shows"] == ""
    assert "keeps a typed group_means" in (out / "report.html").read_text()


def test_marks_outlive_their_upload_and_an_unreadable_gradebook_is_kept(run, uploads, tmp_path):
    out = tmp_path / "out"
    run(uploads)
    save(out, [row | {"what_a_gap_shows": "2"} for row in rows(out)])
    (uploads / "wrong.ipynb").rename(tmp_path / "aside")
    run(uploads)
    assert by("name", out)["wrong"]["status"] == "no longer among the uploads"
    (tmp_path / "aside").rename(uploads / "wrong.ipynb")
    run(uploads)
    assert [row["what_a_gap_shows"] for row in rows(out)] == ["2"] * 5
    (out / "gradebook.csv").write_bytes(content := "name,upload\né,1".encode("cp1252"))
    assert "CSV UTF-8" in run(uploads, check=False).stderr
    assert (out / "gradebook.csv").read_bytes() == content


def test_an_older_copy_saved_over_the_gradebook_brings_no_old_score_back(
    run, built, uploads, tmp_path
):
    run(uploads)
    open_in_excel = rows(tmp_path / "out")
    built.solution("mini").save(uploads / "wrong.ipynb")
    run(uploads)
    save(tmp_path / "out", [row | {"what_a_gap_shows": "2"} for row in open_in_excel])
    run(uploads)
    row = by("name", tmp_path / "out")["wrong"]
    assert (row["score"], row["what_a_gap_shows"]) == ("8", "2")
    assert "It changed after marks were typed" in (tmp_path / "out/report.html").read_text()


def test_results_say_which_format_they_have(run, uploads, tmp_path):
    run(uploads)
    assert (
        json.loads((tmp_path / "out/right/results.json").read_text())["extra_data"]["format"] == 1
    )


@needs_chromium
def test_the_report_in_a_browser(run, export, tmp_path):
    run(export())
    with open_page() as page:
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        page.goto((tmp_path / "out/report.html").as_uri())
        text = page.inner_text("body")
        screenshot(page, "report", full_page=True)
        assert page.locator("script, img").count() == 0
    assert len(requests) == 1
    for expected in (f"Added: {MARKUP}", "What makes it a mean?", "50%", "Student Four"):
        assert expected in text
    assert "Says that a gap alone does not show its cause." in text
