"""A page of feedback for each student, and a zip of them in the form that their LMS takes back."""

import io
import zipfile
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template

from autograder.files import distinct, file_name, write_atomically
from autograder.gradebook import Record
from autograder.gradebook.attempts import Attempt
from autograder.gradebook.destinations import check_feedback_folder, refusal
from autograder.gradebook.export import require_marks
from autograder.gradebook.notices import NoticeKind, notices
from autograder.gradebook.reasons import lines_of, notes_on_total
from autograder.gradebook.results import result_of
from autograder.gradebook.rubric import rubric
from autograder.gradebook.students import Student
from autograder.gradebook.totals import StudentGrade, grades
from autograder.gradebook.wording import notice_text
from autograder.lms.base import Lms
from autograder.lms.sheet import number_text
from autograder.lms.systems import NO_LMS, SYSTEMS
from autograder.runner.lateness import LatePolicy
from autograder.site import rendering

# These tell our own files, which may be replaced, from anyone else's.
_GENERATOR = b'<meta name="generator" content="fairlab feedback">'
_ZIP_COMMENT = b"fairlab feedback"
_HEAD_BYTES = 500


@dataclass(frozen=True)
class WrittenFeedback:
    pages: int
    archive: Path
    lms: Lms  # whose form the zip has
    held: list[StudentGrade]  # they have no page
    not_in_zip: list[Student]  # they have one, which the zip cannot deliver


def write_feedback(record: Record, folder: Path, unmarked_as_zero: bool = False) -> WrittenFeedback:
    """Write FOLDER/STUDENT.html for each final total, and FOLDER.zip."""
    archive = Path(f"{folder if folder.name.strip('.') else folder.resolve()}.zip")
    everyone = grades(record)
    final = [grade for grade in everyone if grade.total is not None]
    names = distinct(file_name(grade.student.label) for grade in final)
    paths = {g.student.id: folder / f"{name}.html" for g, name in zip(final, names, strict=True)}
    check_feedback_folder(folder)
    for path in (archive, *paths.values()):
        if path.exists() and not _is_ours(path):
            raise refusal(path, "is there already, and is no earlier feedback")
    if not unmarked_as_zero:
        require_marks(everyone)
    pages = {grade.student.id: page(record, grade) for grade in final}
    lms, files, delivered = _for_lms(record, everyone, pages)
    if lms is NO_LMS:
        files = {paths[student].name: text.encode() for student, text in pages.items()}
    # A page of someone who has since been held, renamed or dropped must not be sent by mistake.
    for path in filter(_is_ours, folder.glob("*.html")):
        path.unlink()
    folder.mkdir(parents=True, exist_ok=True)
    for student, text in pages.items():
        paths[student].write_bytes(text.encode())
    write_atomically(archive, _zip(files))
    undelivered = [g.student for g in final if lms is not NO_LMS and g.student.id not in delivered]
    held = [grade for grade in everyone if grade.total is None]
    return WrittenFeedback(len(pages), archive, lms, held, undelivered)


def page(record: Record, grade: StudentGrade, for_group: bool = False) -> str:
    """Return a student's page, or their group's, which has nothing that is one member's own."""
    if for_group and grade.attempt:
        timeline = replace(
            grade.timeline, attempts=(grade.attempt,), policy=LatePolicy(), slip=None
        )
        grade = replace(grade, timeline=timeline, overrides={}, all_adjustments=())
    text = _template().render(
        outline=record.outline,
        grade=grade,
        for_group=for_group,
        result=result_of(record, grade.attempt.id) if grade.attempt else None,
        lines=lines_of(record, grade),
        notes=notes_on_total(grade),
        later_attempt=[
            notice_text(each) for each in notices(grade) if each.kind is NoticeKind.LATER_ATTEMPT
        ],
        rubric_of=lambda question: rubric(record, question),
    )
    return text.encode(errors="replace").decode()  # an upload can hold half of a surrogate pair


def _for_lms(
    record: Record, everyone: list[StudentGrade], pages: dict[int, str]
) -> tuple[Lms, dict[str, bytes], set[int]]:
    """Return the class's LMS, the files of the zip for it, and the students whom they reach."""
    lms: Lms = NO_LMS
    readers: dict[Attempt, list[StudentGrade]] = defaultdict(list)
    for grade in everyone:
        # The LMS attaches feedback to the latest work that it has, whichever attempt counts.
        answerable = [a for a in grade.attempts if SYSTEMS.get(a.layout, NO_LMS).feedback_advice]
        if answerable:
            lms = SYSTEMS[answerable[-1].layout]
            readers[answerable[-1]].append(grade)
    files, delivered = {}, set()
    for attempt, group in readers.items():
        # All of a group read one file, so none may be held, and the same work must count for all.
        is_shared = len({grade.attempt for grade in group}) == 1
        if attempt.feedback_path and is_shared and all(g.student.id in pages for g in group):
            text = page(record, group[0], True) if len(group) > 1 else pages[group[0].student.id]
            path = attempt.feedback_path
            files[path] = SYSTEMS[attempt.layout].feedback_file(path, text)
            delivered |= {grade.student.id for grade in group}
    return lms, files, delivered


@cache
def _template() -> Template:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals["rendering"] = rendering
    environment.filters["number"] = number_text
    # Many pages share a rubric item, a comment or a wrong answer.
    for render in (rendering.inline, rendering.comment, rendering.code):
        environment.filters[render.__name__] = lru_cache(1_000)(render)
    return environment.get_template("feedback.html.jinja")


def _is_ours(path: Path) -> bool:
    """Return True if the file is a page of feedback, or a zip that holds nothing else."""
    if not path.is_file():
        return False
    if path.suffix != ".zip":
        with path.open("rb") as file:
            return _GENERATOR in file.read(_HEAD_BYTES)
    try:
        with zipfile.ZipFile(path) as archive:
            heads = (archive.open(name).read(_HEAD_BYTES) for name in archive.namelist())
            return archive.comment == _ZIP_COMMENT or all(_GENERATOR in head for head in heads)
    except (zipfile.BadZipFile, RuntimeError):  # the second, if it has a password
        return False


def _zip(files: dict[str, bytes]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.comment = _ZIP_COMMENT
        for name, file in files.items():
            archive.writestr(name, file)
    return content.getvalue()
