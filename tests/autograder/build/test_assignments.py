"""When the committed assignments/ folder is rewritten, and when it is left alone."""

import json

from autograder.build.assignments import refresh_assignment, stale_files
from tests.support.course import ROOT


def test_rounding_is_not_staleness_and_work_is_never_overwritten(tmp_path):
    name = "tests/cases/a.public.json"
    refresh_assignment(
        tmp_path, {name: b"[0.5, NaN]", "a.ipynb": b'"output_type"', "tests/b.py": b""}
    )
    assert stale_files(tmp_path, {name: b"[0.5000001, NaN]"}) == ["tests/b.py"]
    assert name in stale_files(tmp_path, {name: b"[0.501, NaN]"})
    refresh_assignment(tmp_path, {"a.ipynb": b"new"})
    assert (tmp_path / "a-worked-1.ipynb").read_bytes() == b'"output_type"'
    assert not (tmp_path / "tests/b.py").exists()


def test_a_kept_notebook_never_replaces_one_that_was_kept_before(tmp_path):
    (tmp_path / "u-worked-2.ipynb").write_bytes(b"earlier")
    for work in (b'"output_type" 1', b'"output_type" 2'):
        (tmp_path / "u.ipynb").write_bytes(work)
        refresh_assignment(tmp_path, {"u.ipynb": b"new"})
    kept = [path.read_bytes() for path in sorted(tmp_path.glob("u-worked-*"))]
    assert kept == [b'"output_type" 1', b"earlier", b'"output_type" 2']


def test_the_sign_of_a_subspace_is_not_staleness():
    folder, name = ROOT / "assignments/hw3", "tests/cases/bias_subspace.public.json"
    checks = {"tests/cases/checks.py": (folder / "tests/cases/checks.py").read_bytes()}
    for factor, is_stale in ((-1, False), (2, True)):
        data = json.loads((folder / name).read_text())
        expected = data["cases"][0]["expected"]
        expected["array"] = [factor * number for number in expected["array"]]
        assert (
            name in stale_files(folder, {name: json.dumps(data).encode(), **checks})
        ) == is_stale
