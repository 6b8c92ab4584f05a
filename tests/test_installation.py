"""Installed outside the checkout, fairlab builds and grades in an empty folder."""

import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from tests.support.course import ROOT, Built, Graded, fairlab

PARTS = ("autograder", "shared", "solutions", "pyproject.toml", "course.toml", "README.md")


def run(*command, cwd=None):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def install(way, folder):
    """The libraries are hard links to this environment's, so that ours sit right among them."""
    source, environment = folder / "source", folder / "environment"
    source.mkdir()
    for part in PARTS:
        (shutil.copytree if (ROOT / part).is_dir() else shutil.copy)(ROOT / part, source / part)
    shutil.copy(ROOT / ".gitignore", source)
    run(sys.executable, "-m", "venv", "--without-pip", environment)
    ours = Path(sysconfig.get_path("purelib"))
    libraries = environment / ours.relative_to(sys.prefix)
    wanted = [path for path in ours.iterdir() if "fairlab" not in path.name]
    can_link = ours.stat().st_dev == folder.stat().st_dev
    run("cp", "-al" if can_link else "-a", *wanted, libraries)
    pip = [environment / "bin/python", "-m", "pip", "--disable-pip-version-check"]
    options = ["--no-deps", "--no-build-isolation", "--no-index"]
    if way == "wheel":
        run(*pip, "wheel", *options, "-w", folder, source)
        target = next(folder.glob("*.whl"))
    else:
        git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.org"]
        for arguments in (["init"], ["add", "."], ["commit", "-m", "All"]):
            run(*git, *arguments, cwd=source)
        target = f"git+file://{source}"
    run(*pip, "install", *options, target)
    shutil.rmtree(source)
    return environment, libraries


@pytest.mark.slow
@pytest.mark.parametrize("way", ["wheel", "git"])
def test_build_grade_and_the_guards(way, tmp_path):
    environment, libraries = install(way, tmp_path)
    (empty := tmp_path / "empty").mkdir()
    options = {"cwd": empty, "program": environment / "bin/fairlab"}
    fairlab("build", "lab6", **options)
    assert {path.name for path in empty.iterdir()} == {"dist", "secret"}

    secrets = [
        "solutions/lab6/notebook.py",
        "autograder/course.toml",
        "autograder/questions/lab6/name_gap.py",
    ]
    assert all((libraries / name).is_file() for name in secrets)
    probe = f"""
        import os
        open("/tmp/scratch", "w").close()
        libraries = os.path.dirname(os.path.dirname(np.__file__))
        names = {[*secrets, "numpy/version.py"]}
        raise ValueError([os.path.exists(f"{{libraries}}/{{name}}") for name in names])
    """
    Built(empty).solution("lab6").start_with("corrected_rate", probe).save(empty / "lab6.ipynb")
    fairlab("grade", "lab6", "lab6.ipynb", "--out", "out", **options)
    graded = Graded(empty / "out/results.json")
    assert graded.lost == {"corrected_rate"}
    assert "ValueError: [False, False, False, True]" in graded.shown
    shutil.rmtree(environment)
