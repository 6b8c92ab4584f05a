"""Print what the author of each wrong answer would read, and count the answers given a cause.

    python -m benchmarks.feedback ANSWERS.json [--messages] [--only 1,2] [--misleading 3,17]

The file is a list of objects with "unit", "question" and "source". Each may add "slip", which says
what is wrong, and "kind", by which the table is grouped. A source runs as a cell of a notebook
that has the unit's imports and the right answers to its other questions. No program can tell
whether a message is true or useful: read them with --messages, and pass the numbers of the others.
"""

import argparse
import json
import linecache
import resource
import statistics
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from autograder.build.record import record_hidden, record_public
from autograder.course import open_course
from autograder.units.load import load_unit
from autograder.units.source import as_authored, code_of, top_level_imports
from autograder.units.unit import Unit
from shared.feedback.cases import CaseSet
from shared.feedback.observe import OUT_OF_TIME, Function, Outcome
from shared.feedback.verdict import judge
from shared.hints import diagnose, search
from shared.hints.slips import child
from shared.hints.slips.findings import LOCATED
from shared.time_limit import TooSlow, time_limit

CPU_SECONDS = 10  # for all the public cases of one answer, and again for the hidden ones
GRADES = ("named", "located", "no cause", "vague", "misleading")


@dataclass(frozen=True)
class Feedback:
    """What one answer's author reads, and what it scores."""

    causes: list[str]
    message: str
    passed_public: bool
    share: float  # of the question's points
    search_seconds: float  # of processor time

    @property
    def grade(self) -> str:
        """Return the one of GRADES that holds unless a reader finds otherwise."""
        if not self.causes:
            return "no cause"
        return "located" if LOCATED in self.causes else "named"


@cache
def _unit(name: str) -> Unit:
    return load_unit(open_course(), name)


@cache
def _cases(name: str, question: str, known_mistakes: int | None) -> list[CaseSet]:
    unit = _unit(name)
    recorded = (record(unit, unit.questions[question]) for record in (record_public, record_hidden))
    return [replace(cases, mistakes=cases.mistakes[:known_mistakes]) for cases in recorded]


def _notebook(unit: Unit, question: str, source: str, cell: str) -> dict[str, Any]:
    names: dict[str, Any] = {"__name__": "__main__"}
    cells = [cell.source for cell in unit.source.cells if cell.cell_type == "code"]
    for code in cells:
        for statement in top_level_imports(code_of(code)).values():
            if "solutions." not in statement and "shared." not in statement:
                exec(statement, names)
    for needed in unit.source.signature_needs(question):
        exec(as_authored(needed.text), names)
    names |= {name: other.answer for name, other in unit.questions.items() if name != question}
    linecache.cache[cell] = (len(source), None, source.splitlines(keepends=True), cell)
    exec(compile(source, cell, "exec"), names)
    return names


def feedback_on(entry: dict[str, str], number: int, known_mistakes: int | None = None) -> Feedback:
    """Check one answer as the notebook would, and then as the grader would."""
    unit, question = _unit(entry["unit"]), entry["question"]
    public, hidden = _cases(unit.name, question, known_mistakes)
    function = _notebook(unit, question, entry["source"], f"cell {number}")[question]
    start = _seconds_in_children()
    first = diagnose(judge(public, _run(public, function)))
    if first.needs_search:
        settled = [name for name in unit.questions if name != question]
        first = diagnose(first.verdict, search(function, public, settled))
    second = diagnose(judge(hidden, _run(hidden, function)))
    points = unit.questions[question].points
    score = f"After submitting, {second.verdict.score(points):g} of {points:g} points:"
    return Feedback(
        causes=list(dict.fromkeys(cause.name for cause in [*first.causes, *second.causes])),
        message="\n".join([first.public_report(), "---", score, second.hidden_report()]),
        passed_public=first.verdict.passed,
        share=second.verdict.score(100) / 100,
        search_seconds=_seconds_in_children() - start,
    )


def _run(cases: CaseSet, function: Function) -> list[Outcome]:
    try:
        with time_limit(CPU_SECONDS):
            return cases.run(function)
    except TooSlow:
        return [Outcome(error=OUT_OF_TIME, detail="It ran past the time limit.")] * len(cases.cases)


def _seconds_in_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _numbers(text: str) -> set[int]:
    return {int(number) for number in text.split(",")}


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__.split("\n")[0])
    parser.add_argument("answers", type=Path)
    parser.add_argument("--messages", action="store_true", help="print each answer and its message")
    parser.add_argument("--misleading", type=_numbers, default=set(), help="those read as false")
    parser.add_argument("--vague", type=_numbers, default=set(), help="those read as of no use")
    parser.add_argument("--only", type=_numbers, help="run these answers alone, counted from 1")
    parser.add_argument("--known-mistakes", type=int, help="keep only so many for each question")
    return parser.parse_args()


def main() -> None:
    options = _options()
    child.WALL_SECONDS = 60  # so that the figures do not depend on what else the machine is doing
    read_as = dict.fromkeys(options.vague, "vague") | dict.fromkeys(
        options.misleading, "misleading"
    )
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    results = {}
    for number, entry in enumerate(json.loads(options.answers.read_bytes()), 1):
        if options.only and number not in options.only:
            continue
        results[number] = feedback = feedback_on(entry, number, options.known_mistakes)
        grade = "full marks" if feedback.share == 1 else read_as.get(number, feedback.grade)
        if options.messages:
            print(f"=== {number}. {grade} {feedback.causes}: {entry.get('slip', '')}")
            print(f"{entry['source'].rstrip()}\n---\n{feedback.message}\n", flush=True)
        if feedback.share < 1:
            for kind in {entry.get("kind", "all"), "all"}:
                counts[kind][grade] += 1
    _print_table(counts)
    _print_notes(results)


def _print_table(counts: dict[str, Counter[str]]) -> None:
    print(f"{'kind':14}{'answers':>8}" + "".join(f"{grade:>12}" for grade in GRADES))
    for kind in sorted(counts, key=lambda kind: kind == "all"):
        total = counts[kind].total()
        cells = (f"{counts[kind][grade]} ({counts[kind][grade] / total:.0%})" for grade in GRADES)
        print(f"{kind:14}{total:>8}" + "".join(f"{cell:>12}" for cell in cells))


def _print_notes(results: dict[int, Feedback]) -> None:
    if seconds := [each.search_seconds for each in results.values() if each.search_seconds]:
        middle, longest = statistics.median(seconds), max(seconds)
        print(f"{len(seconds)} searches: median {middle:.2f} s of CPU, longest {longest:.2f} s")
    right = [number for number, each in results.items() if each.share == 1]
    surprised = [n for n, each in results.items() if each.passed_public and each.share < 1]
    print(f"Left out, since they get full marks: {right}")
    print(f"Passed every public check, and then lost points: {surprised}")


if __name__ == "__main__":
    main()
