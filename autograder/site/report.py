"""Write report.html, on how the class did: one file, with no script and no outside link."""

from collections import defaultdict
from datetime import datetime
from functools import partial
from pathlib import Path

from markupsafe import Markup

from autograder.files import write_atomically
from autograder.gradebook import Record
from autograder.gradebook.datasets import datasets_of
from autograder.gradebook.marks import Answer, content_of, stored_content_of
from autograder.gradebook.reasons import lines_with_a_loss, notes_on_total
from autograder.gradebook.rubric import rubric
from autograder.gradebook.totals import StudentGrade, grades
from autograder.gradebook.writings import other_text_of
from autograder.similarity.sheet import stored_pairs
from autograder.site.answer_cache import AnswerCache
from autograder.site.figures import MarkingProgress, authors_of, marking_progress, spreads_of
from autograder.site.outcomes import common_mistakes, graded_results, outcomes_in
from autograder.site.predictions import predictions_of
from autograder.site.rendering import OFFLINE_POLICY, STYLE, written_answer
from autograder.site.templating import FOLDER, render

MAX_PICTURE_BYTES = 20_000_000  # in the whole report; past it, the site alone shows pictures


def write_report(record: Record, path: Path, everyone: list[StudentGrade] | None = None) -> None:
    everyone, outline = everyone or grades(record), record.outline
    results, cache = graded_results(record, everyone), AnswerCache(record.folder)
    questions = outcomes_in(results, record, everyone)
    page = render(
        "report.html",
        offline=True,
        policy=OFFLINE_POLICY,
        style=Markup((FOLDER / "static/site.css").read_text(encoding="utf-8")) + STYLE,
        written_at=datetime.now().astimezone(),
        outline=outline,
        folder=record.folder,
        grades=everyone,
        authors=authors_of(everyone),
        spreads=spreads_of(outline, everyone),
        questions=questions,
        mistakes=common_mistakes(questions),
        predictions=predictions_of(record, everyone),
        pairs=stored_pairs(record),
        written=marking_progress(outline, everyone),
        rubrics={name: rubric(record, name) for name in outline.written},
        answers=_Answers(record, cache),
        datasets=datasets_of(record),
        other_text_of=partial(other_text_of, record),
        losses_of=lambda grade: lines_with_a_loss(record, grade, results[grade.attempt.id]),
        notes_on_total=notes_on_total,
    )
    write_atomically(path, page.encode(), private=True)
    cache.save()


class _Answers:
    """Renders the written answers, with pictures for as long as the report has room for them."""

    def __init__(self, record: Record, cache: AnswerCache) -> None:
        self._record = record
        self._cache = cache
        self._room = MAX_PICTURE_BYTES

    def to(self, question: MarkingProgress) -> list[tuple[list[StudentGrade], Answer, Markup]]:
        """Return each distinct answer once, with the grades of all who gave it, blank ones last."""
        alike = defaultdict(list)
        first: dict[str, Answer] = {}
        for grade, answer in zip(question.grades, question.answers, strict=True):
            alike[answer.digest].append(grade)
            first.setdefault(answer.digest, answer)
        answers = sorted(first.values(), key=lambda answer: answer.blank)
        return [(alike[answer.digest], answer, self._rendered(answer)) for answer in answers]

    def _rendered(self, answer: Answer) -> Markup:
        stored = stored_content_of(self._record, answer)
        if (html := self._cache.get(stored)) is not None:
            return html
        content = content_of(self._record, answer)
        parts = (part for cell in content.parts for part in cell.with_outputs())
        sizes = [len(picture.content) for part in parts for picture in part.pictures]
        self._room -= sum(sizes)
        html = written_answer(content, with_pictures=self._room >= 0)
        if not sizes:
            self._cache.keep(stored, html)
        return html
