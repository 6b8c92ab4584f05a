"""The statements that lead to some names: an answer without the scratch work around it."""

import builtins
import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from enum import Enum

from shared.execution.limits import Ending
from shared.execution.program import Program
from shared.execution.statements import Statement


@dataclass(frozen=True)
class Fate:
    """What became of one statement in a run."""

    bound: Mapping[str, bool] = field(default_factory=dict)  # by name: is it callable or a module?
    error: str = ""  # what it raised, or why it was stopped
    was_retried: bool = False  # it lacked a name at first
    ending: Ending | None = None  # of the process, if it was stopped


Trace = Mapping[int, Fate]  # by the statement's index


class Reading(Enum):
    """Which of a name's values a function sees, where the name is bound more than once."""

    AS_WRITTEN = "the one at its own cell"
    CORRECTED = "the last function or module, or else the one at its own cell"
    AT_THE_END = "the last function or module, or else the last one"
    EXACT = "the last one, as after Run All"


@dataclass(frozen=True)
class Slice:
    statements: list[Statement]  # in the notebook's order
    names: set[str]


class Slicer:
    """It goes by what a run saw, and by the text for statements that did not run through."""

    def __init__(self, program: Program, trace: Trace) -> None:
        self.program = program
        self.trace = trace
        self._binders: dict[str, list[Statement]] = {}
        self._changers: dict[str, list[Statement]] = {}
        self._own_code: dict[str, Slice] = {}
        for statement in program.statements:
            for name in self.binds(statement):
                self._binders.setdefault(name, []).append(statement)
            for name in statement.changes:
                self._changers.setdefault(name, []).append(statement)

    def binds(self, statement: Statement) -> set[str]:
        fate = self.trace.get(statement.index)
        if fate and not fate.error and not statement.is_import and not statement.is_stub:
            return set(fate.bound)
        return {*statement.binds, *(fate.bound if fate else ())}

    def binders(self, name: str) -> list[Statement]:
        return self._binders.get(name, [])

    def makes_code(self, statement: Statement, name: str) -> bool:
        fate = self.trace.get(statement.index, Fate())
        return fate.bound.get(name, statement.is_definition or statement.is_import)

    def is_code(self, name: str) -> bool:
        """Whether `name` was ever a function or module, whatever was assigned to it since."""
        was_code = any(self.makes_code(statement, name) for statement in self.binders(name))
        return was_code or name in self.program.answers or hasattr(builtins, name)

    def is_library(self, name: str) -> bool:
        """Whether `name` is built in or imported, and nothing of the student's."""
        binders = self.binders(name)
        imports = [module for s in binders if s.is_import for module in s.imports]
        if imports:
            return not any(map(self.program.is_own_module, imports))
        return not binders and hasattr(builtins, name)

    def slice(
        self,
        names: Iterable[str],
        reading: Reading,
        start: Iterable[Statement] = (),
        without: Collection[str] = (),
    ) -> Slice:
        """What leads to `names` and to the statements `start`, but not what leads to `without`."""
        end = len(self.program.statements)
        chosen, seen = set(start), set[tuple[str, int]]()
        wanted = [(name, end) for name in names]
        wanted += [need for statement in chosen for need in self._needs(statement, reading)]
        while wanted:
            if (need := wanted.pop()) not in seen:
                seen.add(need)
                found = set() if need[0] in without else set(self._providers(*need, reading))
                wanted += [n for s in found - chosen for n in self._needs(s, reading)]
                chosen |= found
        if any(self.program.is_own_module(module) for s in chosen for module in s.imports):
            writers = re.compile(r"run_cell_magic\('(write)?file'")
            chosen.update(s for s in self.program.own if writers.search(s.text))
        return Slice(sorted(chosen, key=lambda s: s.index), {name for name, _ in seen})

    def _needs(self, statement: Statement, reading: Reading) -> list[tuple[str, int]]:
        """Each name that it reads, with the place in the notebook whose value counts."""
        needs = [(name, statement.index) for name in statement.reads]
        for name in statement.reads_later:
            if reading is Reading.CORRECTED:
                is_last = self.is_code(name)
            else:
                is_last = reading is not Reading.AS_WRITTEN or name in self.program.answers
            needs.append((name, len(self.program.statements) if is_last else statement.index))
            if reading is Reading.EXACT:  # it may be called on the way, too
                needs.append((name, statement.index))
        return needs

    def _providers(self, name: str, before: int, reading: Reading) -> list[Statement]:
        binders = self.binders(name)
        if name in self.program.answers:
            written = [s for s in binders if not s.is_stub]
            unsure = [s for s in written if name not in self.trace.get(s.index, Fate()).bound]
            binders = [s for s in written if self.makes_code(s, name)] or unsure or binders
        elif reading in (Reading.CORRECTED, Reading.AT_THE_END) and self.is_code(name):
            binders = [s for s in binders if self.makes_code(s, name)]
        found = self._back_to_a_sure_one([s for s in binders if s.index < before], name)
        if not found and binders and not hasattr(builtins, name):  # the cells are out of order
            found = binders[:1]
            before = max(s.index + 1 for s in self._in_cell_of(found[0]))
        if not found:
            return []
        if found[0].is_import:  # `import scipy` and `import scipy.stats` bind one name
            found += [s for s in binders if s.text.startswith(f"import {name}.")]
        if self.is_library(name) or name == "grader":  # checking an answer changes nothing
            return found
        start = min(statement.index for statement in found)
        return found + [s for s in self._changers.get(name, ()) if start < s.index < before]

    def _back_to_a_sure_one(self, binders: list[Statement], name: str) -> list[Statement]:
        """The last of them, and those before it for as long as they may fail to bind the name."""
        found = []
        for statement in reversed(binders):
            found.append(statement)
            fate = self.trace.get(statement.index, Fate())
            if name in fate.bound or not (fate.error or statement.is_conditional):
                break
        return found

    def _in_cell_of(self, statement: Statement) -> list[Statement]:
        return [s for s in self.program.statements if s.place.cell == statement.place.cell]

    def own_code(self, answer: str) -> Slice:
        """The answer with the student's helpers, their modules' included, but no other answer."""
        if answer not in self._own_code:
            self._own_code[answer] = self._find_own_code(answer)
        return self._own_code[answer]

    def _find_own_code(self, answer: str) -> Slice:
        others = self.program.answers - {answer}
        part = self.slice([answer], Reading.AT_THE_END, without=others)
        found = [s for s in part.statements if s.is_import or not (s.is_provided or s.is_stub)]
        names, modules = set(part.names), self.program.modules.values()
        for statement in found if modules else ():  # it grows while it is read
            for word in sorted(set(re.findall(r"\w+", statement.text)) - others):
                for helper in (s for module in modules for s in module.binders.get(word, ())):
                    names |= helper.mentions
                    found += [] if helper in found else [helper]
        return Slice(found, names)

    def answers_called(self, answer: str) -> set[str]:
        """The other answers that this one uses, itself or through others."""
        reached = [answer]
        for name in reached:
            reached += sorted(self.own_code(name).names & self.program.answers - set(reached))
        return set(reached[1:])
