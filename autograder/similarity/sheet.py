"""similarity.csv, and the same pairs in the class record."""

import hashlib
import json
from collections import defaultdict
from dataclasses import asdict
from pathlib import Path

from autograder.gradebook import Record
from autograder.gradebook.counting import counting_attempts
from autograder.gradebook.students import Student, all_students
from autograder.lms.sheet import Row, as_text, write_sheet
from autograder.similarity.answers import SOLUTION, answers_of, given_of, solution_of
from autograder.similarity.pairs import AnswerSet, MatchingAnswer, SimilarPair, find_similar_pairs
from autograder.similarity.passages import matching_lines, matching_spans

COLUMNS = ["rank", "first", "second", "similarity", "evidence", "first_names", "second_names"]
COLUMNS += ["code", "behaviour", "writing", "passage"]
MAX_PASSAGE = 300


def write_similarity(record: Record, path: Path) -> int:
    """Compare the attempts that count, write the similar pairs, and return how many there are."""
    counting, members = counting_attempts(record), defaultdict(list)
    for student in all_students(record):
        if student.id in counting:
            members[str(counting[student.id])].append(student)
    uploads = [answers_of(record, int(attempt)) for attempt in members]
    solution, given = solution_of(record.outline), given_of(record.outline)
    # Most reruns change no answer, and comparing takes longer than all else that they do.
    digest = hashlib.sha256(ascii([uploads, solution, given]).encode()).hexdigest()
    if not record.rows("SELECT 1 FROM similar_pairs WHERE digest = ?", digest):
        found = [asdict(pair) for pair in find_similar_pairs(uploads, solution, given)]
        with record.transaction():
            record.put("similar_pairs", id=1, digest=digest, json=json.dumps(found))
    by_key = {answers.key: answers for answers in [*uploads, solution]}
    rows = [
        {"rank": str(rank)}
        | _people(pair, members)
        | _findings(pair, by_key[pair.first], by_key[pair.second], given)
        for rank, pair in enumerate(stored_pairs(record), 1)
    ]
    write_sheet(path, COLUMNS, [{k: as_text(v) for k, v in row.items()} for row in rows])
    return len(rows)


def stored_pairs(record: Record) -> list[SimilarPair]:
    """Return the pairs that were last found, among the attempts that still count.

    A side of a pair is an attempt's id, or `SOLUTION`.
    """
    current = {SOLUTION, *map(str, counting_attempts(record).values())}
    return [
        SimilarPair(**pair | {"matches": tuple(MatchingAnswer(**m) for m in pair["matches"])})
        for (stored,) in record.rows("SELECT json FROM similar_pairs")
        for pair in json.loads(stored)
        if {pair["first"], pair["second"]} <= current
    ]


def _people(pair: SimilarPair, members: dict[str, list[Student]]) -> Row:
    """Return who the two sides are. A group stands by its first member, and is named in full."""
    row = {}
    for side, key in (("first", pair.first), ("second", pair.second)):
        students = members.get(key, [])
        row[side] = (students[0].student_id or students[0].name) if students else SOLUTION
        row[f"{side}_names"] = "; ".join(student.label for student in students)
    return row


def _findings(pair: SimilarPair, first: AnswerSet, second: AnswerSet, given: AnswerSet) -> Row:
    row = {"similarity": f"{pair.similarity:g}", "evidence": f"{pair.evidence:g}"}
    for kind in ("code", "behaviour", "writing"):
        row[kind] = " ".join(match.question for match in pair.matches if match.kind == kind)
    texts = (match for match in pair.matches if match.kind != "behaviour")
    if closest := max(texts, key=lambda match: match.likeness, default=None):
        row["passage"] = f"{closest.question}: {_passage(closest, first, second, given)}"
    return row


def _passage(match: MatchingAnswer, *sets: AnswerSet) -> str:
    if match.kind == "code":
        own, other, given = (answers.code[match.question] for answers in sets)
        lines = own.split("\n")
        parts = [lines[number - 1] for number in sorted(matching_lines(own, other, given))]
    else:
        own, other, given = (answers.writing[match.question] for answers in sets)
        parts = [own[start:end] for start, end in matching_spans(own, other, given)]
    return " | ".join(" ".join(part.split()) for part in parts)[:MAX_PASSAGE]
