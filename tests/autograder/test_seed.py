"""Where a course's seed comes from, and that grading never goes without it."""

import stat
import subprocess

import pytest
from typer.testing import CliRunner

from autograder.build.current_tests import NoSeed, current_tests
from autograder.cli import app
from autograder.course import BUNDLED, SEED_FILE, open_course, write_seed_file
from autograder.errors import FairlabError
from autograder.settings import read_settings
from tests.support.authoring import Author

NO_SEED = 'format = 1\nname = "Test course"\n'


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def seedless_course(folder):
    author = Author(folder)
    author.write("course.toml", NO_SEED)
    return author


def test_the_repository_has_no_seed():
    assert read_settings(BUNDLED / "course.toml").seed == ""


def test_the_first_build_writes_a_seed_that_git_ignores_and_assignments_do_not_show(tmp_path):
    first, second = seedless_course(tmp_path / "first"), seedless_course(tmp_path / "second")
    assert str(first.folder / SEED_FILE) in first.build()
    seed = first.course.settings.seed
    assert str(SEED_FILE) not in first.build()
    assert first.course.settings.seed == seed and len(seed) == 64
    assert mode(first.folder / SEED_FILE) == 0o600

    subprocess.run(["git", "init", "-q"], cwd=first.folder, check=True)
    listing = ["git", "ls-files", "--others", "--exclude-standard", "secret", "course.toml"]
    assert subprocess.check_output(listing, cwd=first.folder) == b"course.toml\n"

    second.build()
    assert contents(first.folder / "assignments") == contents(second.folder / "assignments")
    hidden = []
    for author in (first, second):
        with current_tests(author.course, "mini", None) as tests:
            assert tests.seed_digest == author.course.seed_digest
            hidden.append(tests.read("group_means.hidden.json"))
    assert hidden[0] != hidden[1]


def test_a_seed_in_course_toml_wins_and_no_file_is_written(tmp_path):
    author = Author(tmp_path)
    seed = author.course.settings.seed
    author.build()
    assert not (tmp_path / "secret").exists()
    write_seed_file(tmp_path)
    assert author.course.settings.seed == seed


@pytest.mark.parametrize("command", ["grade", "grade-class"])
@pytest.mark.parametrize("settings", [None, NO_SEED], ids=["no course", "no seed"])
def test_grading_makes_no_seed_and_is_refused(command, settings, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "uploads").mkdir()
    (tmp_path / "uploads/ann.py").write_text("x = 1")
    if settings:
        (tmp_path / "course.toml").write_text(settings)
    before = contents(tmp_path)
    with pytest.raises(NoSeed):
        run(command, "lab6", "uploads", "--out", "out")
    assert contents(tmp_path) == before


def test_outside_a_course_a_zip_will_do(built, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with current_tests(open_course(), "mini", built.zip("mini", "autograder")) as tests:
        assert tests.seed_digest == open_course(built.folder).seed_digest != ""
    assert not list(tmp_path.iterdir())


def test_a_folder_with_a_seed_is_a_course_and_init_keeps_that_seed(tmp_path):
    write_seed_file(tmp_path)
    course = open_course(tmp_path)
    assert course.is_found and not course.has_own_file
    run("init", tmp_path)
    assert read_settings(tmp_path / "course.toml").seed == course.settings.seed != ""


def test_the_seed_file_may_come_back_from_notepad_but_not_empty(tmp_path):
    path = write_seed_file(tmp_path)
    seed = open_course(tmp_path).settings.seed
    path.write_bytes(f"\ufeff{seed} \r\n\r\n".encode())
    assert open_course(tmp_path).settings.seed == seed
    path.write_text("\n")
    with pytest.raises(FairlabError, match="empty"):
        open_course(tmp_path)


def test_init_writes_a_private_file_with_a_new_seed_and_the_time_zone(tmp_path, monkeypatch):
    monkeypatch.setattr("tzlocal.get_localzone_name", lambda: "Asia/Tokyo")
    for name in "ab":
        run("init", tmp_path / name)
    monkeypatch.undo()
    first, second = (open_course(tmp_path / name).settings for name in "ab")
    assert first.seed != second.seed
    assert first.timezone == "Asia/Tokyo"
    assert mode(tmp_path / "a/course.toml") == 0o600
