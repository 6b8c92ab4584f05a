"""Tell a student what the hand-in check found in their answers."""

from collections.abc import Iterator

from shared.desk.checksums import changed_modules
from shared.desk.kernel import say
from shared.desk.saved import SavedNotebook
from shared.execution.check import SubmissionCheck
from shared.feedback.suite import Item, Suite
from shared.notebook.answers import Flag, WrittenAnswer
from shared.notebook.cells import notebook_cells
from shared.notebook.writing import read_writing


def report_code(suite: Suite, checked: SubmissionCheck) -> bool:
    """Print each failing check, and return True if every required answer passes."""
    passing, unanswered = set(), []
    for name, item in suite.questions.items():
        answer = checked.answers[name]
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


def report_written(suite: Suite, saved: SavedNotebook, files: dict[str, bytes]) -> bool:
    """Print what the markers will miss, and return True if every required question is answered.

    The answers are read from the zip's own files, as the grader will read them.
    """
    writing = read_writing(notebook_cells(files[f"{suite.unit}.ipynb"]), saved.handout, files.get)
    required = [name for name, item in suite.written.items() if not item.optional]
    answered = [name for name in required if writing.answers[name].answered]
    say(f"Written: {len(answered)} of {len(required)} required questions have an answer.")
    for name, item in suite.written.items():
        for remark in _remarks_on(writing.answers[name], item):
            say(remark, indent="  ")
    if numbers := [str(number) for number in dict.fromkeys(t.cell for t in writing.other_text)]:
        say(
            f"What you wrote in cell{'s' * (len(numbers) > 1)} {', '.join(numbers[:20])} (counting "
            "every cell from the top) is in no answer. If it is meant as one, move it under that "
            'question\'s "Your answer".',
            indent="  ",
        )
    return answered == required


def _remarks_on(answer: WrittenAnswer, item: Item) -> Iterator[str]:
    name = f"Written {item.number}"
    if answer.flag:
        yield f"Unanswered: {_listed(item, f'{name}. {item.title}')}"
    if answer.flag is Flag.NO_TAG:
        yield (
            f"The cell for {name} is gone. Put this into the Markdown cell that has your answer: "
            f"<!-- answer: {answer.question} -->"
        )
    if answer.answered and not answer.text:
        yield f"Look at {name}. It has code, but no words."
    for omission in answer.omissions:
        yield f"Look at {name}. {omission}"


def _listed(item: Item, label: str) -> str:
    return f"{label} (optional)" if item.optional else label


def risks(suite: Suite, checked: SubmissionCheck) -> Iterator[str]:
    """Yield a warning wherever the grader will not do what Run All did."""
    yield from checked.warnings
    if changed := changed_modules(suite.folder):
        yield (
            f"You have changed or added {', '.join(changed[:5])}. The grader uses its own shared/ "
            "folder. Move any code that your answers need into the notebook, or a file beside it."
        )
