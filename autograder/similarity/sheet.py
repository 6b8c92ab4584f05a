"""similarity.csv, and the same leads in the class record."""

import hashlib
from dataclasses import asdict
from pathlib import Path

from autograder.gradebook import Record
from autograder.gradebook.submissions import Submission, all_submissions
from autograder.lms.sheet import Row, as_text, write_sheet
from autograder.similarity.answers import SOLUTION, answers_of, given_of, solution_of
from autograder.similarity.pairs import AnswerSet, MatchingAnswer, SimilarPair, find_similar_pairs
from autograder.similarity.passages import matching_lines, matching_spans

COLUMNS = ["rank", "first", "second", "similarity", "evidence", "first_names", "second_names"]
COLUMNS += ["code", "behaviour", "writing", "passage"]
MAX_PASSAGE = 300


def write_similarity(record: Record, path: Path) -> int:
    """Compares the class's uploads, and returns the number of leads."""
    submissions = {str(number): each for number, each in all_submissions(record).items()}
    uploads = [answers_of(record, each) for each in submissions.values()]
    solution, given = solution_of(record.outline), given_of(record.outline)
    # Most reruns change no answer, and comparing takes longer than all else that they do.
    digest = hashlib.sha256(ascii([uploads, solution, given]).encode()).hexdigest()
    if record.setting("compared") != digest:
        found = [asdict(lead) for lead in find_similar_pairs(uploads, solution, given)]
        with record.transaction():
            record.set("leads", found)
            record.set("compared", digest)
    leads = stored_pairs(record)
    works = {work.key: work for work in [*uploads, solution]}
    rows = [
        {"rank": str(rank)}
        | _people(lead, submissions)
        | _findings(lead, works[lead.first], works[lead.second], given)
        for rank, lead in enumerate(leads, 1)
    ]
    write_sheet(path, COLUMNS, [{k: as_text(v) for k, v in row.items()} for row in rows])
    return len(leads)


def stored_pairs(record: Record) -> list[SimilarPair]:
    """As `write_similarity` last found them. A side is a submission's id, or the solution."""
    current = {SOLUTION, *map(str, all_submissions(record))}
    return [
        SimilarPair(
            **lead | {"matches": tuple(MatchingAnswer(**match) for match in lead["matches"])}
        )
        for lead in record.setting("leads", [])
        if {lead["first"], lead["second"]} <= current
    ]


def _people(lead: SimilarPair, submissions: dict[str, Submission]) -> Row:
    """A group stands by its first member, and is named in full beside that."""
    row = {}
    for side, key in (("first", lead.first), ("second", lead.second)):
        members = submissions[key].members if key != SOLUTION else ()
        row[side] = (members[0].student_id or members[0].name) if members else SOLUTION
        row[f"{side}_names"] = "; ".join(member.label for member in members)
    return row


def _findings(lead: SimilarPair, first: AnswerSet, second: AnswerSet, given: AnswerSet) -> Row:
    row = {"similarity": f"{lead.similarity:g}", "evidence": f"{lead.evidence:g}"}
    for kind in ("code", "behaviour", "writing"):
        row[kind] = " ".join(match.question for match in lead.matches if match.kind == kind)
    texts = (match for match in lead.matches if match.kind != "behaviour")
    if closest := max(texts, key=lambda match: match.likeness, default=None):
        row["passage"] = f"{closest.question}: {_passage(closest, first, second, given)}"
    return row


def _passage(match: MatchingAnswer, *works: AnswerSet) -> str:
    if match.kind == "code":
        own, other, given = (work.code[match.question] for work in works)
        lines = own.split("\n")
        parts = [lines[number - 1] for number in sorted(matching_lines(own, other, given))]
    else:
        own, other, given = (work.writing[match.question] for work in works)
        parts = [own[start:end] for start, end in matching_spans(own, other, given)]
    return " | ".join(" ".join(part.split()) for part in parts)[:MAX_PASSAGE]
