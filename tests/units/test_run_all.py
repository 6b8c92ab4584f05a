"""Every unit's notebook runs from top to bottom in its unzipped folder."""

import pytest
from bs4 import BeautifulSoup

from tests.support.course import UNITS, unzip
from tests.support.running import run_all

pytestmark = pytest.mark.parametrize("unit", UNITS)


def test_the_stub_says_what_is_to_do(built, unit, tmp_path):
    folder = unzip(built.zip(unit, "student"), tmp_path)
    text = run_all(built.stub(unit), folder / f"{unit}.ipynb").text
    assert "still to do" in text
    assert "Code: 0 of" in text
    assert "Written: 0 of" in text
    assert "behind" not in text
    assert "stopped early" not in text


def test_the_solution_draws_and_its_export_gets_full_marks(built, graders, unit, tmp_path):
    folder = unzip(built.zip(unit, "student"), tmp_path)
    run = run_all(built.solution_as_built(unit), folder / f"{unit}.ipynb")
    assert run.pictures >= 5
    for output in (output.get("data", {}) for output in run.outputs):
        assert "application/vnd.jupyter.widget-view+json" not in output  # an error on reopening
        if "image/png" in output:
            picture = BeautifulSoup(output.get("text/html", ""), "html.parser").img
            assert picture and len(picture["alt"].split()) >= 8, output["text/plain"]
    for complaint in ("Still to do", "Failed", "Unanswered", "behind", "Warning", "stopped early"):
        assert complaint not in run.text
    assert graders(unit)(folder / f"{unit}-upload.zip").is_full
