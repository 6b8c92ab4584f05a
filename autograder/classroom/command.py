"""`fairlab grade-class`: from a download to the class record, the gradebook and the results."""

import errno
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from filelock import FileLock, Timeout

from autograder.build.current_tests import current_tests
from autograder.classroom.batch import grade_uploads
from autograder.classroom.messages import tell
from autograder.classroom.opening import opened
from autograder.classroom.summary import (
    class_summary,
    due_time_summary,
    holding_summary,
    movement_summary,
    regrade_summary,
)
from autograder.course import Course
from autograder.errors import FairlabError
from autograder.gradebook import Record
from autograder.gradebook.course import CourseSource, set_course
from autograder.gradebook.enrolment import enrol
from autograder.gradebook.grading import hold_scores, moves, store_result
from autograder.gradebook.late import change_late_policy, late_policy, policy_change
from autograder.gradebook.movement import begin_run, end_run
from autograder.gradebook.outline import Outline
from autograder.gradebook.sheet import synchronize
from autograder.gradebook.students import all_students
from autograder.gradebook.submissions import get_submission, result_of
from autograder.gradebook.totals import standings
from autograder.gradebook.unit import check_unit, set_outline
from autograder.lms.class_sheet import ClassSheet
from autograder.lms.downloads import read_download
from autograder.runner.grading import Grading
from autograder.runner.result import Result, Status
from autograder.runner.results_file import UnreadableResults, read_results, write_results
from autograder.runner.upload import upload_digest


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


def grade_class(
    course: Course,
    unit: str,
    uploads: Path,
    out: Path,
    options: Options,
    write_pages: Callable[[Record], None],
) -> bool:
    """False if the grader itself failed on an upload."""
    if out.resolve() == uploads.resolve():
        raise FairlabError("Give --out a folder of its own, apart from the uploads.")
    rosters = [ClassSheet(path).roster() for path in options.rosters]
    with _scratch_folder() as scratch, current_tests(course, unit, options.autograder) as grading:
        download = read_download(uploads, unit, scratch, options.layout, (out, *options.rosters))
        if download.layout != "folder":
            print(f"Read as a download from {download.layout.capitalize()}.", flush=True)
        paths = {entry.key: entry.path for entry in download.entries}
        digests = {key: upload_digest(path) for key, path in paths.items()}
        private = [*course.roots, grading.folder, uploads, scratch, out, *options.rosters]
        private += filter(None, [options.autograder])
        with _only_run(out), opened(out, Outline.of(grading)) as record:
            tell(_take_course(record, course, grading, options))
            submissions = enrol(record, download.entries, digests, rosters)
            previous = _previous_results(record, submissions)
            fresh, moved_before = {}, moves(record)
            for key, result in grade_uploads(
                paths, grading, private, previous=previous, jobs=options.jobs, locate=options.locate
            ):
                store_result(record, submissions[key], result)
                write_results(out / key / "results.json", result)
                fresh[key] = result
            if options.never_lower:
                hold_scores(record)
            results = list((previous | fresh).values())
            print(_counts(results, len(fresh)))
            moved = moves(record)
            has_new_tests = any(r.tests != grading.fingerprint for r in previous.values())
            if options.never_lower or has_new_tests or len(moved) > len(moved_before):
                tell(regrade_summary(moved) + holding_summary(moved, standings(record)))
            tell(movement_summary(end_run(record)))
            tell(synchronize(record))  # a TA may have saved the sheet in the meantime
            write_pages(record)
            tell(class_summary(record, standings(record)))
    return all(result.status is not Status.GRADER_ERROR for result in results)


def _take_course(record: Record, course: Course, grading: Grading, options: Options) -> list[str]:
    """Gives the record the unit and the late policy as they are now. Returns what has changed."""
    outline, source = Outline.of(grading), CourseSource.of(course)
    if options.autograder:
        source = CourseSource(grading.course, str(options.autograder.resolve()))
    with record.transaction():
        check_unit(record, outline)
        notes = set_course(record, source, options.change_course)
        begin_run(record)
        policy = late_policy(record)
        notes += set_outline(record, outline)
        if options.due:
            change_late_policy(record, due=options.due)
        for note in policy_change(policy, late_policy(record)) if all_students(record) else ():
            record.log(note)
            notes += [note, *due_time_summary(policy, late_policy(record), standings(record))]
    return notes


def _previous_results(record: Record, submissions: dict[str, int]) -> dict[str, Result]:
    """Those that both the record and a results.json hold. A kill may fall between the two."""
    previous = {}
    for key, number in submissions.items():
        if get_submission(record, number).status != Status.GRADER_ERROR:
            with suppress(OSError, UnreadableResults):
                written = read_results(record.folder / key / "results.json")
                stored = result_of(record, number)
                if (written.tests, written.upload) == (stored.tests, stored.upload):
                    previous[key] = stored
    return previous


def _counts(results: list[Result], fresh: int) -> str:
    statuses = Counter(result.status.value for result in results)
    counts = ", ".join(f"{count} {status}" for status, count in statuses.items())
    lines = [f"{len(results)} uploads: {counts}. {len(results) - fresh} were already done."]
    if any(result.confinement == "none" for result in results):
        lines.append("The uploads ran unconfined, because bubblewrap is missing or does not work.")
    return "\n".join(lines)


@contextmanager
def _only_run(out: Path) -> Iterator[None]:
    """The system lets go of the lock when a run is killed."""
    out.mkdir(parents=True, exist_ok=True)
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
