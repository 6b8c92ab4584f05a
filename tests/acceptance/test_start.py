"""start.py installs a unit's libraries once for all units, or says why it cannot."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from tests.support.course import ROOT
from tests.support.index import add_wheel, offline_variables

pytestmark = pytest.mark.slow

# A stand-in for JupyterLab, which says what it runs on.
JUPYTERLAB = "import first, sys; print(sys.prefix, first.VERSION)"


def unit_folder(folder, *requirements):
    for name in ("shared/__init__.py", "shared/installer.py"):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, folder / name)
    shutil.copy(ROOT / "autograder/build/templates/start.py", folder)
    (folder / "tests/cases").mkdir(parents=True)
    manifest = {"unit": "mini", "environment": "env-1", "packages": {}}
    (folder / "tests/cases/unit.json").write_text(json.dumps(manifest))
    (folder / "requirements.txt").write_text("\n".join(["jupyterlab==1.0", *requirements]))
    return folder


def offline(folder, with_uv):
    variables = os.environ | offline_variables(folder, with_uv)
    add_wheel(folder / "wheels", "jupyterlab", "1.0", JUPYTERLAB)
    add_wheel(folder / "wheels", "first", "1.0")
    add_wheel(folder / "wheels", "first", "2.0")
    return variables


def start(folder, variables, before=""):
    code = f"{before}\nimport runpy; runpy.run_path('start.py', run_name='__main__')"
    command = [sys.executable, "-c", code] if before else [sys.executable, folder / "start.py"]
    return subprocess.run(command, cwd=folder, env=variables, capture_output=True, text=True)


def with_seeds(variables, folder):
    """uv puts these in each environment that it makes."""
    for name in ("pip", "setuptools", "wheel", "packaging"):
        add_wheel(folder / "wheels", name, "99.0")
    return variables


def test_units_share_one_environment_and_each_gets_its_versions(tmp_path):
    variables = with_seeds(offline(tmp_path, with_uv=True), tmp_path)
    old, new = (unit_folder(tmp_path / pin, f"first=={pin}") for pin in ("1.0", "2.0"))
    environment = tmp_path / "home/env-1"
    for folder in (old, new, old):
        assert start(folder, variables).stdout.endswith(f"{environment} {folder.name}\n")
    assert "uv = " in (environment / "pyvenv.cfg").read_text()
    assert (old / ".venv").resolve() == environment

    shutil.rmtree(tmp_path / "wheels")
    same = unit_folder(tmp_path / "same", "first==1.0")
    assert start(same, variables).stdout == f"{environment} 1.0\n"


def test_pip_serves_without_uv_and_a_library_without_a_build_points_to_colab(tmp_path):
    variables = offline(tmp_path, with_uv=False)
    assert start(unit_folder(tmp_path / "a", "first==2.0"), variables).stdout.endswith(" 2.0\n")
    done = start(unit_folder(tmp_path / "b", "torch==2.13.0"), variables)
    assert done.returncode == 1
    assert "torch==2.13.0" in done.stderr.splitlines()[-2] and "Colab" in done.stderr


def test_a_python_that_cannot_have_the_libraries_gives_way_to_one_that_can(tmp_path):
    variables = with_seeds(offline(tmp_path, with_uv=True), tmp_path)
    folder = unit_folder(tmp_path / "unit", "first==1.0")
    unsuitable = f"import sys; sys.executable = {shutil.which('false')!r}"
    done = start(folder, variables | {"PATH": str(tmp_path)}, unsuitable)
    assert done.returncode == 1 and "python.org" in done.stderr

    path = os.path.dirname(os.path.realpath(sys.executable))
    assert start(folder, variables | {"PATH": path}, unsuitable).stdout.endswith(" 1.0\n")
