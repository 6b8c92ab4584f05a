"""Which attempt counts, and how late it is."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import permutations
from pathlib import Path

import pytest

from autograder.errors import FairlabError
from autograder.gradebook import create_record
from autograder.gradebook.counting import EXCUSED, choose_attempt, set_lateness
from autograder.gradebook.downloads import take_download
from autograder.gradebook.holds import HoldKind, release
from autograder.gradebook.late import change_late_policy, grant_extension, remove_extension
from autograder.gradebook.notices import NoticeKind, notices
from autograder.gradebook.results import store_result
from autograder.gradebook.unit import set_outline
from autograder.lms.model import Download, DownloadedAttempt, Entry
from tests.support.made_up import (
    ANN,
    BOB,
    DUE,
    OUTLINE,
    REFUSED,
    grade,
    hand_in,
    held,
    late_by,
    mark,
    result,
    set_policy,
    totals,
)

OLD, NEW, EMAILED = result(means=0), result(means=2), result(means=4)


@pytest.mark.parametrize("order", ["serial", "submitted"])
def test_the_lms_order_decides_whatever_order_the_downloads_come_in(tmp_path, order):
    for number, sequence in enumerate(permutations(range(3))):
        with create_record(tmp_path / str(number)) as record:
            for place in sequence:
                value = place if order == "serial" else DUE + timedelta(hours=place)
                hand_in(record, ANN, result(means=place), layout="canvas", **{order: value})
            assert totals(record) == [6]


def test_emailed_work_outlasts_every_download_from_before_it(record):
    hand_in(record, ANN, NEW, layout="canvas", serial=2)
    hand_in(record, ANN, EMAILED)
    hand_in(record, ANN, NEW, layout="canvas", serial=2)
    hand_in(record, ANN, OLD, layout="canvas", serial=1)
    assert (totals(record), len(grade(record, "1").attempts)) == ([8], 3)
    hand_in(record, ANN, result(), layout="canvas", serial=3)
    assert totals(record) == [10]


@pytest.mark.parametrize(
    ("later", "days"),
    [(REFUSED, 0), (replace(result(means=0, gap=0), untouched=True), 0), (result(), 4)],
)
def test_work_that_can_earn_nothing_replaces_nothing(record, later, days):
    set_policy(record)
    hand_in(record, ANN, NEW, submitted=late_by(-1))
    hand_in(record, ANN, later, submitted=late_by(days))
    assert totals(record) == [6]
    assert NoticeKind.LATER_ATTEMPT in [notice.kind for notice in notices(grade(record, "1"))]


def test_an_extension_lets_a_resubmission_count_that_was_too_late(record):
    set_policy(record)
    hand_in(record, ANN, NEW, submitted=late_by(0))
    hand_in(record, ANN, result(), submitted=late_by(4))
    grant_extension(record, 1, "", days=2)
    assert totals(record) == [8]


def test_staff_choose_an_attempt_for_a_group_and_its_mark_returns(record):
    first = hand_in(record, [ANN, BOB], result(why="At first.", means=0))
    mark(record, first, 5)
    hand_in(record, [ANN, BOB], result(why="On reflection."))
    assert grade(record, "1").answers["why"].changed
    choose_attempt(record, 1, first)
    assert totals(record) == [9, 9]
    choose_attempt(record, 2, None)
    assert totals(record) == [10, 10]
    with pytest.raises(FairlabError, match="Their attempts: 1, 2"):
        choose_attempt(record, 1, 7)
    hand_in(record, [ANN, BOB], result(why="At  first.\n"))
    assert totals(record) == [15, 15]


def test_one_members_new_upload_is_the_whole_groups(record):
    hand_in(record, [ANN, BOB], OLD)
    hand_in(record, BOB, NEW)
    assert totals(record) == [6, 6]


def export(record, active, *history):
    """Take a Gradescope export. Attempt N was made on day N, and earns N for `means`."""
    attempts = [
        DownloadedAttempt(
            str(n),
            Path(str(n)) if n == active else None,
            late_by(n).replace(tzinfo=UTC),
            is_active=n == active,
        )
        for n in (*history, active)
    ]
    set_outline(record, OUTLINE)
    download = Download("gradescope", [Entry("work", (ANN,), tuple(attempts), True)])
    store_result(record, take_download(record, download, str)["work"][-1], result(means=active))


def test_gradescopes_active_attempt_counts_and_an_older_export_undoes_nothing(record):
    for attempts, total in [((1,), 5), ((2, 1), 6), ((1,), 6), ((1, 2), 5), ((3, 1, 2), 7)]:
        export(record, *attempts)
        assert totals(record) == [total]
    assert len(grade(record, "1").attempts) == 3


def test_work_that_would_count_and_was_never_downloaded_holds_the_total(record):
    set_policy(record)
    export(record, 5, 0)
    assert held(record) == {"Ann Lee": [HoldKind.MISSING_WORK]}


def test_extensions_add_up_and_each_can_be_removed(record):
    set_policy(record)
    hand_in(record, ANN, submitted=late_by(3))
    assert grant_extension(record, 1, "Accommodation", days=2)
    assert not grant_extension(record, 1, "Accommodation", days=2)
    assert totals(record) == [9]
    grant_extension(record, 1, "Ill", days=1)
    assert totals(record) == [10]
    remove_extension(record, 1, grade(record, "1").extensions[0].id)
    assert totals(record) == [8]


def test_an_extension_until_a_time_never_makes_the_due_time_earlier(record):
    set_policy(record)
    hand_in(record, ANN, submitted=late_by(3))
    grant_extension(record, 1, "", until=DUE + timedelta(days=2))
    grant_extension(record, 1, "", until=DUE + timedelta(days=1))
    assert totals(record) == [9]
    grant_extension(record, 1, "", days=1)
    assert totals(record) == [10]
    with pytest.raises(FairlabError, match="before the due time"):
        grant_extension(record, 1, "", until=DUE - timedelta(days=1))


@pytest.mark.parametrize("clock", ["2027-11-{:02} 19:30", "2027-11-{:02} 19:30-05:00"])
def test_days_are_counted_across_the_end_of_summer_time(record, clock):
    set_policy(record, due=datetime(2027, 11, 6, 20))
    hand_in(record, ANN, submitted=datetime.fromisoformat(clock.format(7)))
    hand_in(record, BOB, submitted=datetime.fromisoformat(clock.format(13)))
    grant_extension(record, 2, "", days=7)
    assert totals(record) == [9, 10]


@pytest.mark.parametrize(
    ("lateness", "total"), [(timedelta(days=2), 8), (late_by(1), 9), (EXCUSED, 10)]
)
def test_a_late_upload_with_no_time_is_held_until_staff_give_one(record, lateness, total):
    hand_in(record, ANN, tagged_late=True)
    hand_in(record, BOB, tagged_late=False)
    assert totals(record) == [10, 10]
    set_policy(record)
    assert held(record) == {"Ann Lee": [HoldKind.UNKNOWN_LATENESS]}
    set_lateness(record, 1, lateness)
    assert totals(record) == [total, 10]
    hand_in(record, ANN, NEW, tagged_late=True)
    assert totals(record)[0] == (6 if lateness == EXCUSED else None)


def test_a_typed_lateness_moves_with_the_due_time(record):
    set_policy(record)
    hand_in(record, ANN, tagged_late=True)
    hand_in(record, BOB, tagged_late=True)
    set_lateness(record, 1, timedelta(days=2))
    set_lateness(record, 2, timedelta())
    change_late_policy(record, due=DUE + timedelta(days=1))
    assert totals(record) == [9, 10]
    change_late_policy(record, due=DUE - timedelta(days=1))
    assert totals(record) == [7, None]


def test_a_stated_lateness_needs_no_due_time_but_a_time_does(record):
    change_late_policy(record, percent_per_day=10)
    hand_in(record, ANN, lateness=timedelta(hours=49))
    hand_in(record, BOB, submitted=DUE)
    grant_extension(record, 1, "", days=1)
    assert (totals(record), held(record)) == ([8, None], {"Bob Ray": [HoldKind.NO_DUE_TIME]})


def test_a_release_covers_only_the_work_that_staff_saw(record):
    set_policy(record)
    hand_in(record, ANN, OLD, tagged_late=True)
    release(record, 1, grade(record, "1").holds)
    assert totals(record) == [4]
    hand_in(record, ANN, NEW, tagged_late=True)
    assert totals(record) == [None]


def test_a_typed_lateness_that_put_an_attempt_out_can_be_corrected(record):
    set_policy(record)
    hand_in(record, ANN, OLD, tagged_late=False)
    hand_in(record, ANN, tagged_late=True)
    for days, total in [(20, 4), (2, 8)]:
        set_lateness(record, 1, timedelta(days=days))
        assert totals(record) == [total]
