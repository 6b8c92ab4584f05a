"""`fairlab feedback`: a page for each student, and a zip of them that their LMS takes back."""

import io
import zipfile
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from autograder.classroom.export import final_standings
from autograder.classroom.messages import titled
from autograder.classroom.reasons import lines_of, notes_on_total
from autograder.files import distinct, file_name, write_atomically
from autograder.gradebook import Record
from autograder.gradebook.marks import content_of
from autograder.gradebook.submissions import result_of
from autograder.gradebook.totals import Standing
from autograder.lms.sheet import number_text
from autograder.runner.lateness import LatePolicy
from autograder.site import rendering

_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).parent),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.globals["rendering"] = rendering
_TEMPLATES.filters["number"] = number_text
_TEMPLATES.filters["inline"] = lru_cache(1_000)(rendering.inline)  # all pages share the rubric
_GENERATOR = '<meta name="generator" content="fairlab feedback">'


def write_feedback(record: Record, folder: Path, unmarked_as_zero: bool = False) -> list[str]:
    """Writes FOLDER/STUDENT.html and FOLDER.zip. Returns what staff should be told."""
    everyone = final_standings(record, unmarked_as_zero)
    ready = [standing for standing in everyone if standing.total is not None]
    names = distinct(file_name(standing.student.label) for standing in ready)
    pages = {f"{name}.html": standing for name, standing in zip(names, ready, strict=True)}
    _remove_old_pages(folder)
    for_lms = any(standing.student.feedback_path for standing in ready)
    zipped, left_out = {}, []
    for name, standing in pages.items():
        content = page(record, standing)
        write_atomically(folder / name, content)
        if not for_lms:
            zipped[name] = content
        elif path := standing.student.feedback_path:
            is_shared = standing.submission and len(standing.submission.members) > 1
            zipped[path] = page(record, standing, for_group=True) if is_shared else content
        elif not (
            standing.submission and any(s.feedback_path for s in standing.submission.members)
        ):
            left_out.append(standing.student.label)
    archive = Path(f"{folder if folder.name.strip('.') else folder.resolve()}.zip")
    write_atomically(archive, _zip(zipped))
    record.log(f"Wrote {len(pages)} feedback pages.")
    lists = {
        "Not in the zip, since the LMS has no file of theirs to answer": left_out,
        "No page, since grading failed or did not finish": [
            standing.student.label for standing in everyone if standing.total is None
        ],
        "Graded with earlier tests": [s.student.label for s in ready if s.has_earlier_tests],
    }
    use = (
        "Upload it to the LMS." if for_lms else "It has everyone's pages, so keep it from students."
    )
    return [
        f"Wrote {len(pages)} pages in {folder}, and {archive}. {use}",
        *titled(lists),
    ]


def page(record: Record, standing: Standing, for_group: bool = False) -> bytes:
    """A group's page has nothing that is one member's own."""
    work = standing.submission
    if for_group:
        standing = replace(standing, overrides={}, policy=LatePolicy())
    result = result_of(record, work.id) if work else None
    text = _TEMPLATES.get_template("feedback.html.jinja").render(
        outline=record.outline,
        standing=standing,
        for_group=for_group,
        result=result,
        lines=lines_of(record, standing),
        notes=notes_on_total(standing),
        answers={name: content_of(record, answer) for name, answer in standing.answers.items()},
    )
    return text.encode(errors="replace")


def _remove_old_pages(folder: Path) -> None:
    """A page of someone who has since been renamed or dropped must not be sent by mistake."""
    for path in folder.glob("*.html"):
        with path.open(encoding="utf-8", errors="replace") as file:
            is_ours = _GENERATOR in file.read(500)
        if is_ours:
            path.unlink()


def _zip(files: dict[str, bytes]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, page_content in files.items():
            archive.writestr(name, page_content)
    return content.getvalue()
