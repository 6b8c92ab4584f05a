"""The steps of `fairlab grade-class`: from a download to the record, its results and its pages."""

import errno
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path

from filelock import FileLock, Timeout
from tqdm import tqdm

from autograder.build.current_tests import current_tests
from autograder.cli import summaries
from autograder.cli.pages import opened, write_pages
from autograder.cli.printing import tell
from autograder.course import Course
from autograder.errors import FairlabError
from autograder.gradebook import Record
from autograder.gradebook.attempts import all_attempts
from autograder.gradebook.backups import back_up
from autograder.gradebook.downloads import take_download
from autograder.gradebook.late import change_late_policy, late_policy, set_course_policy
from autograder.gradebook.movement import begin_run, end_run
from autograder.gradebook.outline import Outline
from autograder.gradebook.results import (
    await_regrade,
    keep_earlier_points,
    moved_scores,
    result_of,
    store_result,
    write_result_file,
)
from autograder.gradebook.rosters import take_course_roster, take_hand_ins, take_students
from autograder.gradebook.totals import grades
from autograder.gradebook.unit import (
    check_seed,
    check_unit,
    set_course_calendar,
    set_outline,
    set_seed,
)
from autograder.gradebook.uploads import keep_upload, kept_upload
from autograder.lms.download import read_download
from autograder.lms.model import Download
from autograder.lms.roster import read_roster
from autograder.runner.batch import grade_uploads
from autograder.runner.grading import Grading
from autograder.runner.intake import take_in
from autograder.runner.lateness import LatePolicy
from autograder.runner.notes import RefusalKind
from autograder.runner.result import Status
from autograder.runner.upload import Refused
from shared.execution.limits import GraderFault


@dataclass(frozen=True)
class Options:
    autograder: Path | None = None
    due: datetime | None = None
    jobs: int | None = None
    rosters: Sequence[Path] = ()
    layout: str | None = None
    locate: bool = True
    never_lower: bool = False
    change_course: bool = False
    unconfined: bool = False


def grade_class(course: Course, unit: str, uploads: Path, out: Path, options: Options) -> bool:
    """Grade a download into a class folder. Return False if the grader failed on an upload."""
    if uploads.resolve() == out.resolve():
        raise FairlabError("Give --out a folder of its own, apart from the uploads.")
    course_roster = course.roster if course.is_found else None
    inputs = [*options.rosters, *filter(None, [course_roster, options.autograder])]
    with _scratch_folder() as scratch, current_tests(course, unit, options.autograder) as grading:
        outline = Outline.of(grading)
        enrolled = course_roster and read_roster(course_roster, needs_times=False)
        rosters = [read_roster(path, unit, outline.title) for path in options.rosters]
        download = read_download(uploads, scratch, options.layout, (out, *inputs))
        if download.layout != "folder":
            tell([f"Read as a download from {download.layout.capitalize()}."])
        _check_unit_of_download(download, uploads, grading)
        with _only_run(out), opened(out, unit=outline) as record:
            back_up(record)
            with record.transaction():
                lines = _take_course(record, course, grading, outline, options)
                news = take_course_roster(record, enrolled) if enrolled else []
                news += take_students(record, rosters)
                taken = take_download(record, download, partial(keep_upload, out))
                news += take_hand_ins(record, rosters, {n for each in taken.values() for n in each})
                await_regrade(record)
            tell(lines + summaries.news_summary(news))
            private = [*course.roots, grading.folder, uploads, scratch, out, *inputs]
            was_regraded, is_whole = _grade_attempts(record, grading, private, options)
            if options.never_lower:
                keep_earlier_points(record)
            _finish(record, was_regraded, options)
    return is_whole


def _check_unit_of_download(download: Download, uploads: Path, grading: Grading) -> None:
    """Stop before the record changes, if every notebook in the download is another unit's."""
    other = None
    for path in (each.path for entry in download.entries for each in entry.attempts if each.path):
        try:
            take_in(path, grading)
            return
        except Refused as refused:
            if refused.kind is RefusalKind.OTHER_UNIT:
                other = refused
        except GraderFault:
            return  # grading it then fails, and says why
    if other:
        raise FairlabError(f"{uploads} has no work for {grading.unit}. Nothing was graded. {other}")


def _take_course(
    record: Record, course: Course, grading: Grading, outline: Outline, options: Options
) -> list[str]:
    """Give the record the unit and the late policy as they are now, and say what has changed."""
    is_first_run, seed = not record.has_unit, grading.seed_digest
    if not is_first_run:
        check_unit(record, outline)
    if not options.change_course:
        check_seed(record, seed)
    begin_run(record)
    old, policy = late_policy(record), LatePolicy.from_json(grading.late)
    old_name = outline.course if is_first_run else record.outline.course
    set_seed(record, seed)
    change = set_outline(record, outline)
    set_course_policy(record, policy)
    if course.is_found:
        set_course_calendar(record, course.settings.timezone, course.settings.late.slip_days)
    elif policy.timezone:
        set_course_calendar(record, policy.timezone, policy.slip_days)
    if options.due:
        change_late_policy(record, due=options.due)
    lines = [] if is_first_run else summaries.policy_summary(old, late_policy(record))
    if old_name != outline.course:
        lines.append(f"The course was `{old_name}`, and is now `{outline.course}`.")
    for line in lines:
        record.log(line)
    return summaries.unit_summary(change, outline.maximum) + lines


def _grade_attempts(
    record: Record, grading: Grading, private: list[Path], options: Options
) -> tuple[bool, bool]:
    """Grade each attempt that has no current result.

    Return whether any was graded before, and whether all now have a score.
    """
    attempts = {str(number): attempt for number, attempt in all_attempts(record).items()}
    paths = {
        name: path
        for name, attempt in attempts.items()
        if (path := kept_upload(record.folder, attempt.digest))
    }
    previous = {name: result_of(record, attempts[name].id) for name in paths}
    statuses = {name: result.status for name, result in previous.items()}
    keys = Counter(attempt.key for attempt in attempts.values())
    fresh = []
    results = grade_uploads(
        paths,
        grading,
        private,
        previous=previous,
        jobs=options.jobs,
        locate=options.locate,
        unconfined=options.unconfined,
    )
    tqdm.monitor_interval = 0  # no thread may be running when the graders are forked
    for name, result in tqdm(results, "Grading", len(paths), leave=False, disable=None):
        attempt = attempts[name]
        with record.transaction():
            store_result(record, attempt.id, result)
            if keys[attempt.key] == 1:  # or else it is not yet known which one counts
                write_result_file(record, attempt.key, attempt.id, result)
        statuses[name] = result.status
        fresh.append(name)
    counts = ", ".join(f"{n} {status.value}" for status, n in Counter(statuses.values()).items())
    tell([f"{len(paths)} uploads: {counts}. {len(paths) - len(fresh)} were already done."])
    was_regraded = any(previous[name].status is Status.GRADED for name in fresh)
    return was_regraded, Status.GRADER_ERROR not in statuses.values()


def _finish(record: Record, was_regraded: bool, options: Options) -> None:
    """Write the folder's pages, and say whose totals moved and what is left to do."""
    everyone = grades(record)
    movements = end_run(record, everyone)
    if was_regraded or options.never_lower:
        tell(summaries.regrade_summary(moved_scores(record), everyone))
    tell(summaries.movement_summary(movements))
    has_fallen = any((each.after.points or 0) < (each.before.points or 0) for each in movements)
    if was_regraded and has_fallen and not options.never_lower:
        tell(["To let no total fall by new tests or points, run this again with --never-lower."])
    write_pages(record, everyone)
    tell(summaries.class_summary(record, everyone))


@contextmanager
def _only_run(out: Path) -> Iterator[None]:
    """Hold a lock on the class folder. The system lets go of it when a run is killed."""
    out.mkdir(mode=0o700, parents=True, exist_ok=True)
    try:
        held = FileLock(out / ".grading.lock").acquire(blocking=False)
    except Timeout:
        raise FairlabError(
            f"Another grade-class is already running into {out}. Wait for it to end."
        ) from None
    with held:
        yield


@contextmanager
def _scratch_folder() -> Iterator[Path]:
    try:
        with tempfile.TemporaryDirectory(prefix="fairlab-", ignore_cleanup_errors=True) as folder:
            yield Path(folder)
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT):
            raise
        raise FairlabError(
            f"No space is left on the disk of --out, or in {tempfile.gettempdir()}. Make room or "
            "set TMPDIR to a larger folder, then run this again: it goes on where it stopped."
        ) from None
