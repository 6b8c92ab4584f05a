"""What a student reads after the public checks."""

from collections.abc import Sequence
from textwrap import fill, indent

from shared.feedback.cases import CaseSet
from shared.feedback.display import cut
from shared.feedback.verdict import WRITTEN, Verdict

WIDTH = 96  # JupyterLab breaks a longer line in the middle of a word


def public_report(cases: CaseSet, verdict: Verdict, failing_earlier: Sequence[str] = ()) -> str:
    """The count, the first failure on its input, and the mistake or a hint."""
    failed = [case for case in verdict.cases if case.failure]
    claims = {case.failure.claim for case in failed if case.failure}
    if claims == {WRITTEN} and len(failed) == len(verdict.cases) and not failing_earlier:
        return f"{cases.question}: still to do. It raises NotImplementedError."
    lines = [
        f"{cases.question}: {len(verdict.cases) - len(failed)} of {len(verdict.cases)} "
        "public checks passed (hidden checks run after you submit)"
    ]
    if failed and (failure := failed[0].failure):
        case = failed[0].case
        lines.append(f"  Failed: the check that {failure.claim} (case: {case.name})")
        lines.append(indent(f"{cut(case.shown, 900)}\n{cut(failure.detail, 2000)}", "    "))
        if advice := _advice(cases, verdict, failing_earlier):
            lines.append(fill(advice, WIDTH, initial_indent="  ", subsequent_indent="  "))
    return "\n".join(lines)


def _advice(cases: CaseSet, verdict: Verdict, failing_earlier: Sequence[str]) -> str:
    if failing_earlier:
        return (
            f"It calls your {' and '.join(failing_earlier)}, which does not pass yet: "
            "start there. That will not cost you this question's points."
        )
    if verdict.mistake:
        return verdict.mistake.feedback
    is_about_the_result = any(case.fault for case in verdict.cases)
    return f"Hint: {cases.hint}" if cases.hint and is_about_the_result else ""
