"""What a student reads of one answer in a saved notebook, after its public checks."""

from textwrap import indent

from shared.execution.examine import Attempt, Examination
from shared.execution.slices import Reading
from shared.hints import diagnose

MAX_OBSTACLES = 3


def public_message(exam: Examination, name: str, attempt: Attempt | None) -> str:
    """`attempt` is None for an answer that is not written."""
    if attempt is None or attempt.verdict is None:
        lines = [f"{name}: {exam.program.why_missing(name)}"]
        return "\n".join(
            lines if exam.program.damaged_code(name) else lines + _obstacles(exam, name)
        )
    lines = [diagnose(attempt.verdict, attempt.found).public_report(exam.failing_earlier(name))]
    if attempt.lacking and (obstacles := _obstacles(exam, name)):
        lines += ["  The cause may be this:", *(indent(text, "    ") for text in obstacles)]
    if not attempt.passed and (errors := exam.program.syntax_errors([name])):
        lines += ["  Python cannot read this other version of it:", indent(errors[-1], "    ")]
    return "\n".join(lines)


def _obstacles(exam: Examination, name: str) -> list[str]:
    """What went wrong in the statements that lead to the answer."""
    part, trace = exam.slicer.slice([name], Reading.EXACT), exam.on_public[name].trace
    errors = [trace[s.index].error for s in part.statements if s.index in trace]
    unreadable = exam.program.syntax_errors(sorted(part.names - exam.program.answers))
    return [*unreadable, *dict.fromkeys(filter(None, errors))][:MAX_OBSTACLES]
