"""A build reuses earlier work, and never anything that is out of date."""

import os
import stat

import pytest

from autograder.build import command, unit_build
from autograder.build.command import build_unit
from autograder.build.current_tests import current_tests
from autograder.errors import FairlabError
from autograder.scaffold import new_unit
from tests.support.authoring import ANSWERS, NOTEBOOK, QUESTION, WRITTEN, Author

# A hidden case that comes from a file. Its draws are the same on every seed.
READS_A_FILE = """
import dataclasses, pathlib, numpy as np
from autograder.units import Case, Kind
def _from_file(rng):
    number = float((pathlib.Path(__file__).parents[3] / "{name}").read_text())
    return Case(np.array([number, 2.0]), np.array([0, 1]))
question = dataclasses.replace(question, hidden=[*question.hidden, Kind("read", _from_file)])
"""


@pytest.fixture
def author(tmp_path, monkeypatch):
    monkeypatch.setenv("FAIRLAB_CACHE", str(tmp_path / "cache"))
    return Author(tmp_path / "course")


def built(author):
    return build_unit(author.course, "mini")


def built_with_no_cache(author, monkeypatch):
    monkeypatch.setenv("FAIRLAB_CACHE", str(author.folder.parent / "another cache"))
    return built(author)


def fingerprints(author):
    with current_tests(author.course, "mini", None) as tests:
        return tests.fingerprint, tests.fingerprint_of("group_means")


def test_only_what_has_changed_is_made_again(author, monkeypatch):
    first = built(author)
    with monkeypatch.context() as patch:
        patch.delattr(command, "load_unit")
        assert built(author) == first
    author.edit(NOTEBOOK, "One number", "A single\n# number")
    with monkeypatch.context() as patch:
        patch.delattr(unit_build, "record_hidden")
        reworded = built(author)
    assert b"A single" in reworded.assignment["mini.ipynb"]
    assert reworded == built_with_no_cache(author, monkeypatch)


@pytest.mark.parametrize("name", ["solutions/mini/number.csv", "data/number.csv", "../number.csv"])
def test_a_data_file_counts_by_its_content_wherever_it_lies(author, name):
    author.write(name, "1")
    author.write(QUESTION, (author.folder / QUESTION).read_text() + READS_A_FILE.format(name=name))
    first, path = built(author), author.folder / name
    times = path.stat()
    path.write_text("3")
    os.utime(path, ns=(times.st_atime_ns, times.st_mtime_ns))
    assert built(author).dist["mini-autograder.zip"] != first.dist["mini-autograder.zip"]


def test_grading_leaves_the_built_zip_once_a_data_file_has_changed(author):
    author.write("data/number.csv", "1")
    text = (author.folder / QUESTION).read_text()
    author.write(QUESTION, text + READS_A_FILE.format(name="data/number.csv"))
    author.build()
    before = fingerprints(author)
    author.write("data/number.csv", "3")
    after = fingerprints(author)
    assert before[0] != after[0] and before[1] != after[1]


def test_reworded_prose_is_still_checked(author):
    built(author)
    author.edit(NOTEBOOK, "One number", "\n# >>> 1 + 1\n# 3\n#\n# One number")
    with pytest.raises(FairlabError, match="worked example"):
        built(author)


def test_another_units_new_answer_is_not_leaked_by_an_earlier_build(author):
    secret = (
        "The lower mean tells of the jobs that each group holds, and not of its pay for one job."
    )
    author.edit(NOTEBOOK, "One number", f"{secret} One number")
    built(author)
    new_unit(author.course, "other", copy=False)
    author.edit(WRITTEN.replace("mini", "other"), 'answer = """', f'answer = """{secret} ')
    with pytest.raises(FairlabError, match="leak"):
        built(author)


def test_a_file_that_is_saved_during_the_build_stops_it(author):
    saving = f"\nopen({str(author.folder / 'solutions/mini/notes.txt')!r}, 'a').write('.')\n"
    author.write(ANSWERS, (author.folder / ANSWERS).read_text() + saving)
    with pytest.raises(FairlabError, match="changed while"):
        built(author)


def test_the_cache_is_private_and_damage_to_it_only_costs_time(author, tmp_path):
    first = built(author)
    kept = list((tmp_path / "cache").rglob("*.zip"))
    assert {stat.S_IMODE(path.stat().st_mode) for path in kept} == {0o600}
    for path in kept:
        content = bytearray(path.read_bytes())
        content[len(content) // 2] ^= 1
        path.write_bytes(content)
    assert built(author) == first
