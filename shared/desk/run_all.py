"""Keep Run All going when a provided cell fails on what an answer gave it.

A cell that raises makes Jupyter drop the cells that wait behind it. So the error is shown, and
then taken out of the cell's result. The student's own cells stop Run All as they always do.
"""

from collections.abc import Callable, Collection
from textwrap import indent
from types import TracebackType
from typing import Any

from shared.desk.kernel import say
from shared.feedback.tracebacks import explain

Blame = Callable[[str], Collection[str] | None]
"""From a cell's source to the failing answers that it may use; None if the cell is not ours."""


class RunAllGuard:
    """Hooks into a shell, and turns the error of a provided cell into a message."""

    def __init__(self, shell: Any, blame: Blame) -> None:
        self.blame = blame
        self.source = ""
        shell.events.register("pre_run_cell", self._before_cell)
        shell.events.register("post_run_cell", self._after_cell)

        def show_error(
            shell: Any,
            kind: type[BaseException],
            error: BaseException,
            traceback: TracebackType,
            tb_offset: int | None = None,
        ) -> None:
            if not self.blame(self.source):
                details = (kind, error, traceback)
                shell.showtraceback(details, tb_offset=tb_offset, running_compiled_code=True)

        shell.set_custom_exc((Exception,), show_error)

    def _before_cell(self, info: Any) -> None:
        self.source = info.raw_cell or ""

    def _after_cell(self, result: Any) -> None:
        error = result and result.error_in_exec
        if not isinstance(error, Exception | SystemExit):  # an interrupt is meant to stop it all
            return
        if (suspects := self.blame(self.source)) is None:
            return
        result.error_in_exec = None
        if suspects:
            say(
                f"This cell stopped early, most likely because of your {' or '.join(suspects)}. "
                "Get the checks to pass, then run it again. The error was:"
            )
            print(indent(explain(error), "  "))
        else:
            say(
                "This cell stopped early. Run the cells above it if you have not. If it uses an "
                "answer of yours, that may be wrong in a way that the public checks do not try."
            )
