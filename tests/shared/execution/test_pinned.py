"""Where libraries differ from the image's, the pinned ones go into a folder of their own."""

import shutil
from importlib.metadata import version

import pytest

from shared.execution.pinned import differing, pinned_folder
from tests.support.index import add_wheel, offline_variables


@pytest.fixture
def wheels(tmp_path, monkeypatch):
    for name, value in offline_variables(tmp_path, with_uv=True).items():
        monkeypatch.setenv(name, value)
    return tmp_path / "wheels"


def test_nothing_is_installed_where_nothing_differs(wheels):
    pins = {name: version(name).partition("+")[0] for name in ("numpy", "scikit-learn", "torch")}
    assert differing(pins) == {}
    assert pinned_folder(pins) is None


def test_only_those_that_differ_are_installed_and_only_once(wheels):
    pins = {"numpy": version("numpy"), "tqdm": "0.1", "absent": "1.0"}
    assert differing(pins) == {"tqdm": version("tqdm"), "absent": None}
    add_wheel(wheels, "tqdm", "0.1")
    add_wheel(wheels, "absent", "1.0")
    folder = pinned_folder(pins)
    assert differing(pins, folder) == {}
    assert {path.name for path in folder.glob("*.py")} == {"tqdm.py", "absent.py"}
    assert version("tqdm") != "0.1"
    shutil.rmtree(wheels)
    assert pinned_folder(pins) == folder


@pytest.mark.slow
def test_a_failed_install_leaves_nothing_and_is_tried_again(wheels):
    pins = {"tqdm": "0.1", "torch": "1.0"}
    add_wheel(wheels, "tqdm", "0.1")
    add_wheel(wheels, "torch", "1.0")  # the build for graphics cards
    assert pinned_folder(pins) is None
    add_wheel(wheels, "torch", "1.0+cpu")
    assert "1.0+cpu" in (pinned_folder(pins) / "torch.py").read_text()
