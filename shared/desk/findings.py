"""What the hand-in check tells a student of their answers."""

from collections.abc import Iterator

from shared.desk.checksums import changed_modules
from shared.desk.kernel import say
from shared.desk.newer_python import newer_than_the_grader
from shared.desk.saved import Saved
from shared.execution.rehearsal import Rehearsal
from shared.feedback.suite import Item, Suite
from shared.notebook.written.read import answers_in


def report_code(suite: Suite, rehearsal: Rehearsal) -> bool:
    passing, unanswered = set(), []
    for name, item in suite.questions.items():
        answer = rehearsal.answers[name]
        if answer.passed:
            passing.add(name)
        elif answer.unanswered:
            unanswered.append(_listed(item, name))
        else:
            print(answer.report, end="\n\n")
    required = {name for name, item in suite.questions.items() if not item.optional}
    count = f"{len(passing & required)} of {len(required)}"
    say(f"Code: {count} required answers pass their public checks.")
    if unanswered:
        say(f"Unanswered: {', '.join(unanswered)}", indent="  ")
    return required <= passing


def report_written(suite: Suite, saved: Saved, files: dict[str, bytes]) -> bool:
    """The answers are read from the zip's own files, as the grader will read them."""
    answers = answers_in(files[f"{suite.unit}.ipynb"], saved.handout, files.get)
    required = [name for name, item in suite.written.items() if not item.optional]
    answered = [name for name in required if answers[name].answered]
    say(f"Written: {len(answered)} of {len(required)} required questions have an answer.")
    for name, item in suite.written.items():
        if not answers[name].answered:
            say(f"Unanswered: {_listed(item, f'Written {item.number}. {item.title}')}", indent="  ")
        for doubt in answers[name].doubts:
            say(f"Look at Written {item.number}. {doubt}", indent="  ")
    return answered == required


def _listed(item: Item, label: str) -> str:
    return f"{label} (optional)" if item.optional else label


def risks(
    suite: Suite, saved: Saved, rehearsal: Rehearsal, files: dict[str, bytes]
) -> Iterator[str]:
    """Where the grader will not do what Run All did."""
    yield from rehearsal.warnings
    if changed := changed_modules(suite.folder):
        yield (
            f"You have changed or added {', '.join(changed[:5])}. The grader uses its own shared/ "
            "folder. Move any code that your answers need into the notebook, or a file beside it."
        )
    for cell, match in saved.matched:
        if cell.kind == "code" and not (match and match.untouched):
            yield from newer_than_the_grader(cell.source, f"Cell {cell.number}")
    for name, content in files.items():
        if name.endswith(".py"):
            yield from newer_than_the_grader(content.decode("utf-8-sig", "replace"), name)
