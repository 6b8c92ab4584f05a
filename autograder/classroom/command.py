"""`fairlab grade-class`: every upload's results, the gradebook and the report."""

import tempfile
from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from autograder.classroom.batch import grade_all, read_results
from autograder.classroom.current_tests import current_tests
from autograder.classroom.gradebook import Gradebook
from autograder.classroom.report import uploads_to_look_at, write_report
from autograder.classroom.roster import read_roster
from autograder.course import Course
from autograder.errors import FairlabError


@dataclass(frozen=True)
class Options:
    autograder: Path | None = None
    due: datetime | None = None
    jobs: int | None = None


def grade_class(course: Course, unit: str, uploads: Path, out: Path, options: Options) -> bool:
    """False if the grader itself failed on an upload."""
    if out.resolve() == uploads.resolve():
        raise FairlabError("Give --out a folder of its own, apart from the uploads.")
    with (
        current_tests(course, unit, options.autograder) as grading,
        tempfile.TemporaryDirectory(prefix="fairlab-export-") as scratch,
    ):
        entries = read_roster(uploads, out, Path(scratch), options.due)
        out.mkdir(parents=True, exist_ok=True)
        Gradebook(out, grading)
        private = [*course.roots, grading.folder, uploads, Path(scratch), out]
        private += filter(None, [options.autograder])
        fresh = grade_all(entries, grading, out, private, options.jobs)
        entries.sort(key=lambda entry: entry.names.casefold())
        everyone = [(entry, read_results(out, entry)) for entry in entries]
        gradebook = Gradebook(out, grading)  # again: a TA may have saved it in the meantime
        gradebook.write(everyone)
        write_report(out / "report.html", grading, everyone, gradebook.notes)
    facts = [results["extra_data"] for _, results in everyone]
    statuses = Counter(fact["status"] for fact in facts)
    counts = ", ".join(f"{count} {status}" for status, count in statuses.items())
    print(f"{len(entries)} uploads: {counts}. {len(entries) - fresh} were already done.")
    if any(fact.get("confinement") == "none" for fact in facts):
        print("The uploads ran unconfined, because bubblewrap is missing or does not work here.")
    flagged = uploads_to_look_at(everyone, gradebook.notes)
    print(f"Uploads that need a look: {len(flagged)}. See {out / 'report.html'}")
    print(f"Type the written questions' marks into {gradebook.path}")
    return "grader_error" not in statuses
