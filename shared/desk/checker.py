"""The `grader` object of a notebook."""

import re
import sys
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from shared.desk import colab
from shared.desk.advice import HelperFiles, outdated_notice
from shared.desk.checks import PublicChecks, assert_public
from shared.desk.guesses import Reveal
from shared.desk.kernel import running_shell, say
from shared.desk.run_all import RunAllGuard
from shared.desk.values import own_dataset
from shared.feedback.datasets import Dataset
from shared.feedback.debug_case import DebugCase
from shared.feedback.suite import Suite, kit_folder
from shared.notebook import tags
from shared.notebook.cells import Cell
from shared.notebook.handout import Handout
from shared.notebook.matching import untouched_code

__all__ = ["Checker", "assert_public"]


class Checker:
    """Runs a unit's public checks on the functions of the notebook that made it."""

    def __init__(self, unit: str) -> None:
        self.unit = unit
        self._names: dict[str, Any] = sys._getframe(1).f_globals
        previous = self._names.get("grader")
        if isinstance(previous, Checker) and previous.unit == unit:
            self.__dict__ = previous.__dict__  # its cell was run again: the guesses and hooks stay
            return
        self._guesses: dict[str, str] = {}
        self._helpers = HelperFiles()
        if shell := running_shell():
            RunAllGuard(shell, self._blame)
            shell.events.register("post_run_cell", self._helpers.note_imports)
            with suppress(FileNotFoundError, ValueError):  # the first check says what is wrong
                self._tell_if_outdated()

    def check(self, question: str) -> None:
        """Run one question's public checks, and say what is wrong."""
        print(self._checks.report(question, in_notebook=True)[1])
        if edited := self._helpers.edited():
            say(
                f"You changed {', '.join(edited)} after it was imported, so the old version still "
                "runs. Restart the kernel, and run the cells again."
            )

    def debug(self, question: str, case: str | None = None) -> DebugCase | None:
        """Return a public case to try things on: the one named, or the one that the check showed.

        Return None only if the function is not defined.
        """
        example = self._checks.example(question, case)
        if example is not None:
            print(example)
        return example

    def ready(self, *questions: str, data: str | None = None) -> bool:
        """Return True if these answers run and the file `data` is there. If not, say what to do."""
        verdicts = {name: self._checks.verdict(name) for name in questions}
        waiting = [
            name
            for name, verdict in verdicts.items()
            if verdict is None or not all(case.has_form for case in verdict.cases)
        ]
        if waiting:
            say(f"Still to do before this cell can run: {', '.join(waiting)}.")
            return False
        if data is not None and not self.data(data).is_file():
            say(f"This cell is skipped: it needs data/{data}, which this folder does not have.")
            return False
        if wrong := [name for name, verdict in verdicts.items() if verdict and not verdict.passed]:
            say(f"What follows may mislead: the checks of {', '.join(wrong)} do not pass yet.")
        return True

    def guess(self, experiment: str, guess: object) -> None:
        """Note what you expect, before you run the experiment. A guess earns no points."""
        self._guesses[experiment] = str(guess).strip()
        if self._guesses[experiment]:
            print("Noted. Your guess will stand beside the result.")
        else:
            print("Type your guess between the last pair of quotes, and run this cell again.")

    def reveal(self, experiment: str, finding: str) -> None:
        """Show what an experiment found, beside the guess that was made for it."""
        Reveal(self._guesses.get(experiment, ""), str(finding).strip()).show()

    def data(self, name: str) -> Path:
        """Return the path of a file that came in the student zip's data/ folder."""
        return self._suite.folder / "data" / name

    def dataset(self, student_id: object) -> Dataset | None:
        """Return your own data set for the investigation, or None until you have typed your id."""
        return own_dataset(self._suite, student_id)

    def export(self, notebook: str | Path | None = None) -> None:
        """Save this notebook, check it as the grader will, and write the zip to upload."""
        from shared.desk.export import export_from_kernel

        export_from_kernel(self._suite, self._names, notebook)

    def update(self) -> None:
        """On Colab, download the corrected notebook, with the work of this one in it."""
        if colab.on_colab():
            colab.download_updated(self._handout)
        else:
            say("Save and close this notebook, then follow README.md, under Corrections.")

    @cached_property
    def _suite(self) -> Suite:
        suite = Suite(kit_folder())
        if suite.unit != self.unit:
            raise ValueError(
                f"The checks in {suite.folder} are {suite.unit}'s, and this notebook is "
                f"{self.unit}'s. Unzip each student zip into a folder of its own."
            )
        return suite

    @cached_property
    def _handout(self) -> Handout:
        return Handout.load(self._suite.folder)

    @cached_property
    def _checks(self) -> PublicChecks:
        return PublicChecks(self._suite, self._names)

    def _tell_if_outdated(self) -> None:
        stamp = self._names.get(tags.STAMP_NAME, "")
        if "_set_up" in self._names and stamp != self._handout.current.stamp:
            say(outdated_notice())

    def _blame(self, source: str) -> list[str] | None:
        """Return the failing answers that a provided cell may use, or None for any other cell."""
        if not self._is_past_a_stub():  # then no answer can be the cause
            return None
        if not re.search(r"\bgrader\.(?:ready|reveal)\(", source) and not self._is_provided(source):
            return None
        words = set(re.findall(r"\w+", source))
        named = [name for name in self._suite.answers if name in words]
        return [name for name in named or self._suite.answers if name in self._checks.failing]

    def _is_past_a_stub(self) -> bool:
        with suppress(FileNotFoundError, ValueError):
            return any(name in self._names for name in self._suite.answers)
        return False

    def _is_provided(self, source: str) -> bool:
        return untouched_code([Cell("", "code", source)], self._handout)[0]
