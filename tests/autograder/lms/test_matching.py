"""That a person is matched with the same person, or else with nobody."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograder.lms.download import read_download
from autograder.lms.matching import Id, IdKind, Person, match, same_name
from autograder.lms.roster import read_roster
from tests.autograder.lms.samples import INPUTS
from tests.support.course import write_upload

CANVAS = {"leeann_101_9001_mini.ipynb": "", "raybob_102_9002_mini.ipynb": ""}
CANVAS_SHEET = 'Student,ID,SIS User ID,Section\n"Lee, Ann",101,s1,A\n'
BRIGHTSPACE = {
    f"{who} - Mar 1, 2027 919 PM/mini.ipynb": "" for who in ("4-9 - Ann Lee", "5-9 - Bob Ray")
}
GRADESCOPE = {
    "submission_metadata.yml": "a: {submitters: [{name: Ann Lee, sid: s1}]}\n"
    "b: {submitters: [{name: Bob Ray, sid: 102}]}"
}
MOODLE = {f"{who}_assignsubmission_file/mini.ipynb": "" for who in ("Ann Lee_4", "Bob Ray_5")}


def matched(download, sheet, scratch):
    uploaders = [entry.people[0] for entry in read_download(download, scratch).entries]
    return match(uploaders, [row.person for row in read_roster(sheet).rows])


@pytest.fixture
def matches(tmp_path):
    def of(files, sheet):
        (tmp_path / "sheet.csv").write_text(sheet)
        return matched(write_upload(tmp_path / "in", files), tmp_path / "sheet.csv", tmp_path)

    return of


def someone(name, email="", **ids):
    return Person(name, email=email, ids=frozenset(Id(IdKind(k), v) for k, v in ids.items()))


@pytest.mark.parametrize(
    ("files", "sheet"),
    [
        (CANVAS, CANVAS_SHEET + '"Zed, Zoe",777,102,A\n'),
        (CANVAS, CANVAS_SHEET + '"Ray, Zoe",777,000102,A\n'),
        (CANVAS, "name,id\nAnn Lee,7\nZoe Zed,102\n"),
        (BRIGHTSPACE, "OrgDefinedId,Name\n#71,Ann Lee\n#5,Cy Ray\n"),
        (BRIGHTSPACE, "OrgDefinedId,Name\n#71,Ann Lee\n#5,\n"),
        (BRIGHTSPACE, "id,name\n71,Ann Lee\n5,Cy Ray\n"),
        (GRADESCOPE, CANVAS_SHEET + '"Ray, Zoe",102,s2,A\n'),
        (MOODLE, "Identifier,Name\nParticipant 4,Ann Lee\nParticipant 5,Cy Fox\n"),
        (MOODLE, "Identifier,Name,ID number\nParticipant 4,Ann Lee,\nParticipant 8,C Ray,5\n"),
    ],
)
def test_an_id_of_another_kind_matches_nobody(matches, files, sheet):
    assert matches(files, sheet).pairs == {0: 0}


@pytest.mark.parametrize(
    ("files", "sheet"),
    [
        (CANVAS, CANVAS_SHEET + '"Zed, Zoe",102,101,A\n'),
        (CANVAS, "name,student_id\nAnn Lee,101\nRobert Ray,0102\n"),
        (CANVAS, "id\n101\n102\n"),
        (GRADESCOPE, CANVAS_SHEET + '"Diaz, Roberto",9,102,A\n'),
        ({"ALee.ipynb": "", "bob@x.org.zip": ""}, "name,email\nAnn Lee,alee@x.org\nB,Bob@x.org"),
        ({"007.ipynb": "", "ray_bob/a.py": ""}, "name,SIS User ID\nAnn Lee,7\nBob Ray,8"),
    ],
)
def test_an_id_an_email_or_a_name_matches(matches, files, sheet):
    assert matches(files, sheet).pairs == {0: 0, 1: 1}


@pytest.mark.parametrize(
    "download",
    [
        "blackboard-translated/download",
        "brightspace-id-in-name/before",
        "brightspace-id-in-name/after",
    ],
)
def test_downloads_of_other_sites_match_by_id(tmp_path, download):
    found = matched(INPUTS / download, (INPUTS / download).with_name("sheet.csv"), tmp_path)
    assert (found.pairs, found.by_name) == ({0: 0, 1: 1}, frozenset())


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Søren Łukasz", "Lukasz, Soren"),
        ("Søren Müller", "Soeren Mueller"),
        ("Zoe\u0308 O\u2019Neil", "oneilzoe"),
        ("Đặng Yıldız", "Dang Yildiz"),  # noqa: RUF001
        ("Þóra Sæther-Weiß", "Thora Saether Weiss"),
        ("प्रिया शर्मा", "शर्माप्रिया"),
    ],
)
def test_a_name_is_its_plain_spelling(one, other):
    assert match([Person(one)], [Person(other)]).by_name == {0}


@pytest.mark.parametrize(("one", "other"), [("Li Nan", "Lin An"), ("李楠", "李南"), ("", "")])
def test_other_words_are_another_name(one, other):
    assert not same_name(one, other)


def test_li_nan_and_lin_an_are_two_people():
    both = [Person("Li Nan"), Person("Lin An")]
    assert match(both, [Person("An, Lin"), Person("Nan, Li")]).pairs == {0: 1, 1: 0}
    assert match([Person("linan")], both).uncertain == {0: (0, 1)}


@pytest.mark.parametrize(
    ("one", "others"),
    [
        (someone("Wei Li"), [someone("Wei Li", canvas="1"), someone("Li, Wei", canvas="2")]),
        (someone("Wei Li", "a@x"), [someone("Wei Li", "b@x")]),
        (someone("Wei Li", canvas="1"), [someone("Wei Li", canvas="2")]),
        (someone("Bob Ray", moodle="5"), [someone("Cy Fox", moodle="5")]),
        (
            someone("Bob Ray", institution="1"),
            [someone("Ann Lee", institution="1"), someone("Bob Ray", institution="2")],
        ),
    ],
)
def test_evidence_that_points_two_ways_is_uncertain(one, others):
    found = match([one], others)
    assert (found.pairs, found.uncertain) == ({}, {0: tuple(range(len(others)))})


def test_a_typed_id_beats_an_email_and_an_email_beats_an_id():
    rows = [someone("Ann Lee", "ann@x", institution="1"), someone("Bob Ray", "bob@x")]
    assert match([someone("Bob Ray", "bob@x", typed="1")], rows).pairs == {0: 0}
    assert match([someone("Bob Ray", "bob@x", institution="1")], rows).pairs == {0: 1}


PEOPLE = st.lists(
    st.builds(
        someone,
        st.sampled_from(["", "Ann Lee", "leeann", "Bob Lee"]),
        st.sampled_from(["", "a@x", "b@x"]),
        canvas=st.sampled_from(["", "1", "2"]),
        unstated=st.sampled_from(["", "1", "a"]),
    ),
    max_size=4,
)


@given(PEOPLE, PEOPLE)
def test_neither_the_order_nor_the_side_matters(first, second):
    pairs = match(first, second).pairs
    assert match(second, first).pairs == {j: i for i, j in pairs.items()}
    assert match(first[::-1], second).pairs == {len(first) - 1 - i: j for i, j in pairs.items()}
