"""The two places where grading happens: Gradescope's container, and a TA's machine."""

import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from tests.support.course import ROOT, Graded, fairlab, unzip, write_upload

needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="Gradescope starts the grader as root")


def on_gradescope(autograder_zip, files, folder):
    """The zip's own run_autograder, as root, in a container that holds only Python and /autograder.

    As on Gradescope, there is no bubblewrap inside, and the interpreter is outside root's home.
    """
    root = folder / "autograder"
    unzip(autograder_zip, root / "source")
    write_upload(root / "submission", files)
    (root / "submission_metadata.json").write_text('{"previous_submissions": []}')
    (folder / "tmp").mkdir()
    (folder / "tmp").chmod(0o1777)
    base = Path(sys.base_prefix)
    python = Path("/opt/python", Path(sys.executable).resolve().relative_to(base.resolve()))
    environment = folder / "environment"
    (environment / "bin").mkdir(parents=True)
    (environment / "bin/python").symlink_to(python)
    (environment / "pyvenv.cfg").write_text(f"home = {python.parent}\n")
    libraries = Path(sysconfig.get_path("purelib"))
    inside = libraries.relative_to(sys.prefix)
    (environment / inside).mkdir(parents=True)
    command = [shutil.which("bwrap"), "--unshare-pid", "--unshare-net", "--die-with-parent"]
    for path in ("/usr", "/bin", "/sbin", "/lib", "/lib64", "/etc"):
        command += ["--ro-bind-try", path, path]
    command += ["--perms", "0755", "--dir", "/opt", "--ro-bind", base, "/opt/python"]
    command += ["--ro-bind", environment, "/opt/fairlab"]
    command += ["--ro-bind", libraries, "/opt/fairlab" / inside]
    command += ["--proc", "/proc", "--dev", "/dev", "--bind", folder / "tmp", "/tmp"]
    command += ["--bind", root, "/autograder", "--cap-add", "ALL", "--chdir", "/autograder"]
    if base != Path("/usr"):  # a build of Python knows where its library was installed
        command += ["--perms", "0755", "--dir", base, "--ro-bind", base / "lib", base / "lib"]
        command[-7:-7] = [x for p in base.parents[-2::-1] for x in ("--perms", "0755", "--dir", p)]
    done = subprocess.run(
        [*command, "bash", "source/run_autograder"],
        env={"PATH": "/usr/bin:/bin:/usr/sbin:/sbin"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return Graded(root / "results/results.json")


def on_a_tas_machine(built, unit, files, folder, *flags, **options):
    write_upload(folder / "upload", files)
    fairlab(
        "grade",
        unit,
        folder / "upload",
        "--out",
        folder / "out",
        *flags,
        cwd=built.folder,
        **options,
    )
    return Graded(folder / "out/results.json")


def secrets_on_a_tas_machine(built):
    return [
        ROOT / "solutions/hw3/debias.py",
        built.folder / "course.toml",
        built.zip("mini", "autograder"),
    ]
