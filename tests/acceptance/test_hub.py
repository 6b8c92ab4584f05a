"""A unit's way through a git repository to a student on a hub, and a correction's after it."""

import json
import shutil
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from autograder.cli import app
from autograder.errors import FairlabError
from autograder.scaffold import new_unit
from tests.support.authoring import NOTEBOOK, Author
from tests.support.course import SEED, unzip
from tests.support.notebooks import Notebook

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not shutil.which("git"), reason="needs git")]
ANSWER = "def group_means(values, group): return np.bincount(group, values) / np.bincount(group)"


def git(folder, *arguments):
    options = ["-c", "user.name=A", "-c", "user.email=a@example.org", "-c", "commit.gpgsign=false"]
    command = ["git", *options, *map(str, arguments)]
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout


def build(author, repository, unit="mini", out="dist"):
    options = ["--course", author.folder, "--out", author.folder / out, "--hub", repository]
    CliRunner().invoke(app, ["build", unit, *map(str, options)], catch_exceptions=False)


def publish(author, repository, unit="mini"):
    build(author, repository, unit)
    git(repository, "init", "--initial-branch=main")
    git(repository, "add", "--all")
    git(repository, "commit", "--message=Publish")


def pull(clone):
    """Run the git commands that nbgitpuller runs in a clone that has been worked in."""
    git(clone, "fetch")
    git(clone, "commit", "--all", "--allow-empty", "--message=Automatic commit")
    git(clone, "merge", "--no-edit", "-Xours", "origin/main")


@pytest.fixture
def author(tmp_path):
    return Author(tmp_path / "course")


def test_a_pull_leaves_the_work_whole_and_an_update_brings_in_two_corrections(author, tmp_path):
    repository, clone = tmp_path / "public", tmp_path / "ann"
    publish(author, repository)
    git(tmp_path, "clone", repository, clone)
    path = clone / "mini/mini.ipynb"
    # Only the answer's lines change, so git could merge the rest of the file.
    saved = json.loads(path.read_bytes())
    stub = next(cell for cell in saved["cells"] if "def group_means" in "".join(cell["source"]))
    stub["source"] = [ANSWER]
    path.write_text(json.dumps(saved, indent=1) + "\n")
    worked = path.read_bytes()

    for old, new in [("size=300", "size=400"), ("Say what else", "Say briefly what else")]:
        author.edit(NOTEBOOK, old, new)
        publish(author, repository)
        pull(clone)
        assert path.read_bytes() == worked
    subprocess.run([sys.executable, "start.py", "update"], cwd=path.parent, check=True)
    pull(clone)

    expected = Notebook((repository / "mini/mini.ipynb").read_bytes())
    expected.answer("group_means")["source"] = ANSWER
    sources = [cell["source"] for cell in Notebook(path.read_bytes()).cells]
    assert sources == [cell["source"] for cell in expected.cells]
    assert "size=400" in expected.cell("rng.integers")["source"]


def test_a_repository_holds_each_units_student_files_and_nothing_else(author, tmp_path):
    repository = tmp_path / "public"
    (repository / "mini/shared").mkdir(parents=True)
    (repository / "mini/shared/no_longer_shipped.py").touch()
    (repository / "mini/mini-Copy1.ipynb").write_text("What a TA tried.")
    (repository / ".gitignore").write_text("*.json\ndata/\n")
    new_unit(author.course, "second", copy=False)
    expected = {".gitignore", "hub-requirements.txt"}
    for unit in ("mini", "second"):
        publish(author, repository, unit)
        zipped = unzip(author.folder / f"dist/{unit}/{unit}-student.zip", tmp_path / unit)
        files = {p.relative_to(tmp_path).as_posix() for p in zipped.rglob("*") if p.is_file()}
        assert all((repository / n).read_bytes() == (tmp_path / n).read_bytes() for n in files)
        expected |= files | {f"{unit}/.gitattributes", f"{unit}/.gitignore"}

    assert set(git(repository, "ls-files").splitlines()) == expected
    assert not any(SEED.encode() in (repository / name).read_bytes() for name in expected)
    libraries = set((repository / "hub-requirements.txt").read_text().splitlines())
    of_the_unit = set((tmp_path / "mini/requirements.txt").read_text().splitlines())
    assert {line.partition("==")[0] for line in of_the_unit - libraries} == {"jupyterlab"}


@pytest.mark.parametrize(("hub", "out"), [(".", "../dist"), ("..", "dist"), ("hub", "hub/dist")])
def test_a_folder_with_files_for_staff_is_refused(author, hub, out):
    with pytest.raises(FairlabError):
        build(author, author.folder / hub, out=out)
    assert not (author.folder / hub / "mini").exists()
