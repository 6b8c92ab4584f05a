"""Start the search for a slip, in a copy of the process where the student's function lives.

The copy keeps the search from hanging the notebook or changing its variables, and its time is not
the question's own. Closures are not edited. An edit may make up for a slip elsewhere, so the
message says only that a change there passes. If an edit gives a known mistake's results instead,
that mistake is offered as a question.
"""

from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import asdict
from typing import Any

from shared.feedback.cases import CaseSet
from shared.feedback.observe import Function, quietly
from shared.hints.slips import clues
from shared.hints.slips.child import can_fork, last_from_child
from shared.hints.slips.program import editable_functions
from shared.hints.slips.stages import findings_in_stages
from shared.hints.slips.state import SearchState


def search(function: Function, public: CaseSet, settled: Collection[str] = ()) -> list[Any]:
    """Return what a wrong answer's code shows, as JSON for `diagnose`.

    Functions with a name in `settled` are known to be right, and are not edited.
    """
    with suppress(Exception):  # the student's names may hold anything, and this is only an aid
        if not (editables := editable_functions(function, settled)):
            return []
        if not can_fork():
            return [asdict(clue) for clue in clues.unused(editables, public)][:1]

        def work() -> Iterator[list[Any]]:
            with quietly(draws=False):
                for findings in findings_in_stages(SearchState(public, function, editables)):
                    yield [asdict(finding) for finding in findings]

        return last_from_child(work) or []
    return []
