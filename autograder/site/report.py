"""report.html: one file, with no script and no outside link, on how the class did."""

from collections import defaultdict
from pathlib import Path

from markupsafe import Markup

from autograder.classroom.reasons import lines_of, notes_on_total
from autograder.gradebook import Record
from autograder.gradebook.marks import Answer, content_of
from autograder.gradebook.rubric import rubric
from autograder.gradebook.submissions import all_submissions
from autograder.gradebook.totals import standings
from autograder.similarity.sheet import stored_pairs
from autograder.site.figures import Marking, marking_of, spreads_of
from autograder.site.outcomes import named_mistakes, outcomes_of
from autograder.site.rendering import OFFLINE_POLICY, STYLE, written_answer
from autograder.site.templating import FOLDER, render

MAX_PICTURE_BYTES = 20_000_000  # in the whole report; past it, the site alone shows pictures


def write_report(record: Record, path: Path) -> None:
    everyone, questions = standings(record), outcomes_of(record)
    written = marking_of(record.outline.written, everyone)
    page = render(
        "report.html",
        offline=True,
        policy=OFFLINE_POLICY,
        style=Markup((FOLDER / "static/site.css").read_text(encoding="utf-8")) + STYLE,
        outline=record.outline,
        standings=everyone,
        submissions=all_submissions(record),
        spreads=spreads_of(everyone),
        questions=questions,
        results={
            (each.submission.id, name): each.result
            for name, question in questions.items()
            for each in question.outcomes
        },
        mistakes=named_mistakes(questions),
        leads=stored_pairs(record),
        written=written,
        rubrics={name: rubric(record, name) for name in record.outline.written},
        answers=_Answers(record),
        lines_of=lambda standing: lines_of(record, standing),
        notes_on_total=notes_on_total,
    )
    draft = path.with_name(f".{path.name}")
    draft.write_text(page, encoding="utf-8")
    draft.replace(path)


class _Answers:
    def __init__(self, record: Record) -> None:
        self._record = record
        self._room = MAX_PICTURE_BYTES

    def to(self, marking: Marking) -> list[tuple[list[Answer], Markup]]:
        """Each distinct answer once, with all who gave it."""
        alike = defaultdict(list)
        for answer in sorted(marking.answers, key=lambda answer: answer.blank):
            alike[answer.digest].append(answer)
        return [(answers, self._rendered(answers[0])) for answers in alike.values()]

    def _rendered(self, answer: Answer) -> Markup:
        content = content_of(self._record, answer)
        self._room -= sum(len(picture.content) for picture in content.pictures)
        return written_answer(content, with_pictures=self._room >= 0)
