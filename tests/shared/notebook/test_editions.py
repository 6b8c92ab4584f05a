"""Which notebooks are from another version of the student zip."""

from dataclasses import replace

import pytest

from autograder.build.notebook import edition_of
from autograder.course import open_course
from autograder.units.load import load_unit
from shared.notebook.handout import Handout
from tests.support.course import ROOT


@pytest.fixture(scope="module")
def unit():
    return load_unit(open_course(ROOT), "lab5")


def is_outdated(unit, monkeypatch, **changes):
    """`changes` has each question's new fields."""
    sources = [cell.source for cell in edition_of(unit).cells]
    for name, fields in changes.items():
        monkeypatch.setitem(unit.items, name, replace(unit.items[name], **fields))
    edition = edition_of(unit)
    assert [cell.source for cell in edition.cells] != sources
    return Handout(unit.name, [edition]).is_outdated(sources)


def test_other_points_alone_make_no_other_version(unit, monkeypatch):
    changes = {"reading_weat": {"points": 1}, "soft_gradient": {"points": 6.5}}
    assert not is_outdated(unit, monkeypatch, **changes)


@pytest.mark.parametrize("change", [{"title": "Another task"}, {"optional": True}])
def test_any_other_change_does(unit, monkeypatch, change):
    assert is_outdated(unit, monkeypatch, reading_weat={"points": 6} | change)
