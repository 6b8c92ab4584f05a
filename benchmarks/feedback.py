"""How many wrong answers are told their cause.

    python -m benchmarks.feedback ANSWERS.json [--messages] [--misnamed 3,17]

The file is a list of {"unit", "question", "kind", "slip", "source"}. Each source runs as a cell
of a notebook that has the unit's imports and right earlier answers. No program can tell whether a
message is true, so read them with --messages, and pass the numbers of the false ones.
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
from shared.feedback.report import hidden_report, public_report
from shared.feedback.verdict import judge
from shared.hints.locate import diagnose, search, with_slip
from shared.hints.slips import child
from shared.hints.slips.findings import LOCATED

GRADES = ("named", "located", "misnamed", "missed")


@dataclass(frozen=True)
class Told:
    """What one answer's student reads."""

    causes: list[str]
    message: str
    is_right: bool
    seconds: float  # of processor time in the search

    @property
    def grade(self) -> str:
        if not self.causes:
            return "missed"
        return "located" if LOCATED in self.causes else "named"


@cache
def _unit(name: str) -> Unit:
    return load_unit(open_course(), name)


@cache
def _cases(name: str, question: str, hidden: bool = False) -> CaseSet:
    unit = _unit(name)
    return (record_hidden if hidden else record_public)(unit, unit.questions[question])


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


def tell(entry: dict[str, str], number: int, known_mistakes: int | None = None) -> Told:
    unit, question, source = _unit(entry["unit"]), entry["question"], entry["source"]
    public = _cases(unit.name, question)
    public = replace(public, mistakes=public.mistakes[:known_mistakes])
    function = _notebook(unit, question, source, f"cell {number}")[question]
    settled = [name for name in unit.questions if name != question]
    start = _seconds_in_children()
    verdict = diagnose(public, function, settled)
    message = public_report(public, verdict)
    if verdict.passed:
        hidden = _cases(unit.name, question, hidden=True)
        hidden = replace(hidden, mistakes=hidden.mistakes[:known_mistakes])
        verdict = judge(hidden, hidden.run(function))
        if verdict.unexplained:
            found = search(function, public, settled, hidden.inputs_only())
            verdict = with_slip(hidden, verdict, found, source)
        message += f"\n{hidden_report(verdict)}"
    causes = list(dict.fromkeys(cause.name for cause in verdict.causes))
    return Told(causes, message, verdict.passed, _seconds_in_children() - start)


def _seconds_in_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _numbers(text: str) -> set[int]:
    return {int(number) for number in text.split(",")}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.split("\n")[0])
    parser.add_argument("answers", type=Path)
    parser.add_argument("--messages", action="store_true", help="print each answer and its message")
    parser.add_argument("--misnamed", type=_numbers, default=set(), help="those found to be false")
    parser.add_argument("--only", type=_numbers, help="run these answers alone, counted from 1")
    parser.add_argument("--known-mistakes", type=int, help="keep only so many for each question")
    options = parser.parse_args()
    child.WALL_SECONDS = 60  # so that the figures do not depend on what else the machine is doing
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    seconds, right = [], []
    for number, entry in enumerate(json.loads(options.answers.read_bytes()), 1):
        if options.only and number not in options.only:
            continue
        told = tell(entry, number, options.known_mistakes)
        grade = "misnamed" if number in options.misnamed else told.grade
        if options.messages:
            print(f"=== {number}. {grade} {told.causes}: {entry['kind']}, {entry['slip']}")
            print(f"{entry['source'].rstrip()}\n---\n{told.message}\n", flush=True)
        if told.is_right:
            right.append(number)
            continue
        seconds += [told.seconds] if told.seconds else []
        for kind in (entry["kind"], "all"):
            counts[kind][grade] += 1
    _print_table(counts)
    if seconds:
        middle, longest = statistics.median(seconds), max(seconds)
        print(f"{len(seconds)} searches: median {middle:.2f} s of CPU, longest {longest:.2f} s")
    if right:
        print(f"Left out, since they get full marks: {', '.join(map(str, right))}")


def _print_table(counts: dict[str, Counter[str]]) -> None:
    print(f"{'kind':12}{'answers':>8}" + "".join(f"{grade:>12}" for grade in GRADES))
    for kind in sorted(counts, key=lambda kind: kind == "all"):
        total = counts[kind].total()
        cells = (f"{counts[kind][grade]} ({counts[kind][grade] / total:.0%})" for grade in GRADES)
        print(f"{kind:12}{total:>8}" + "".join(f"{cell:>12}" for cell in cells))


if __name__ == "__main__":
    main()
