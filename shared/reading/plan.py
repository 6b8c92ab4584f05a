"""Which statements one answer depends on. Demos and scratch work are left out."""

import ast
import builtins
import marshal
from collections.abc import Collection
from dataclasses import dataclass, replace
from enum import Enum

from shared.reading.program import FUNCTION_ROLES, Program
from shared.reading.statements import Role, Statement

_CODE_ROLES = (Role.IMPORT, Role.DEFINITION, Role.STUB)


@dataclass(frozen=True)
class Step:
    code: bytes  # marshalled
    risky: bool  # it calls something, and so may never come back
    keeps: tuple[str, ...]  # names of functions and modules that it must not turn into data


@dataclass(frozen=True)
class Plan:
    """All that `load` needs to make one answer."""

    answer: str
    steps: tuple[Step, ...]
    sources: dict[str, str]  # by label, for tracebacks
    uses: frozenset[str]  # the other answers that it reaches
    imports: frozenset[str]
    notes: tuple[str, ...]  # syntax errors that may be why it fails
    is_whole: bool = True


class Reading(Enum):
    """Which of a name's values a function sees, where the name is bound more than once."""

    AS_WRITTEN = "those at its own cell"
    CORRECTED = "the last of a function or module, and any other as at its own cell"
    AT_THE_END = "those at the notebook's end"


def plans(program: Program, answer: str, lent: Collection[str] = ()) -> list[Plan]:
    """Mostly one plan. There are more where only running them can tell which was meant.

    A name that is bound again further down may be corrected there, or reused in scratch work. And
    an answer may name a demo's variable, which is slow to compute, on a line that never runs.
    """
    found = [Slice(program, answer, lent, reading).plan() for reading in Reading]
    quick = tuple(step for step in found[0].steps if step.keeps or not step.risky)
    if quick != found[0].steps:
        found.insert(0, replace(found[0], steps=quick, is_whole=False))
    return list({plan.steps: plan for plan in found}.values())


class Slice:
    def __init__(
        self,
        program: Program,
        answer: str,
        lent: Collection[str] = (),
        reading: Reading = Reading.AT_THE_END,
    ) -> None:
        self.program = program
        self.answer = answer
        self.lent = lent
        self.late = reading is Reading.AT_THE_END
        self.names: set[str] = set()
        self._chosen: set[Statement] = set()
        end = len(program.statements)
        wanted = [(answer, end)]
        while wanted:
            name, before = wanted.pop()
            self.names.add(name)
            for statement in set(self._providers(name, before)) - self._chosen:
                self._chosen.add(statement)
                wanted += [(need, statement.index) for need in statement.needs]
                for need in statement.needs_later:
                    is_corrected = reading is Reading.CORRECTED and self._is_code(need)
                    is_last = self.late or is_corrected or need in program.answers
                    wanted.append((need, end if is_last else statement.index))

    @property
    def statements(self) -> list[Statement]:
        return sorted(self._chosen, key=lambda statement: statement.index)

    def plan(self) -> Plan:
        program, statements = self.program, self.statements
        imports = {module for statement in statements for module in statement.imports}
        names = set(self.names)
        for module in filter(None, map(program.module, list(imports))):
            for statement in module.statements:
                names |= statement.needs_later
                imports |= statement.imports
        sources = dict.fromkeys((statement.place for statement in statements), "")
        for cell in program.cells:
            if cell.label in sources:
                sources[cell.label] += cell.source
        own_cells = [s.place for s in statements if self.answer in s.binds]
        return Plan(
            answer=self.answer,
            steps=tuple(
                Step(
                    marshal.dumps(s.code, 2),  # version 2 has no references, so it is repeatable
                    s.role in (Role.DATA, Role.OTHER),
                    () if s.role in _CODE_ROLES else tuple(filter(self._is_code, sorted(s.binds))),
                )
                for s in statements
            ),
            sources=sources,
            uses=frozenset(names & program.answers - {self.answer}),
            imports=frozenset(imports),
            notes=tuple(program.syntax_errors(sorted(names), own_cells)[:3]),
        )

    def _providers(self, name: str, before: int) -> list[Statement]:
        if name in self.lent:
            return []
        bindings = self.program.bindings.get(name, [])
        if self._is_code(name):
            found = self._code_providers(name, bindings, before)
        else:
            found = self._data_providers(name, bindings, before)
        if found:
            return found
        stars = [s for s in self.program.statements if s.star_module and not s.binds]
        return [s for s in stars if s.index < before or not hasattr(builtins, name)]

    def _is_code(self, name: str) -> bool:
        """Whether `name` stands for a function or module, whatever scratch work assigned to it."""
        bindings = self.program.bindings.get(name, ())
        was_code = hasattr(builtins, name) or any(s.role in _CODE_ROLES for s in bindings)
        called = name in self.program.called_in_functions
        return name in self.program.answers or (was_code and (self.late or called))

    def _code_providers(self, name: str, bindings: list[Statement], before: int) -> list[Statement]:
        usable = [s for s in bindings if s.role in FUNCTION_ROLES]
        usable = usable or [s for s in bindings if s.role is Role.STUB]
        sure = [s for s in usable if s.role is not Role.OTHER]
        # Imports count wherever they stand: the cells may be in any order.
        found = [s for s in sure if s.index < before or (self.late and s.role is Role.IMPORT)]
        if not found and not hasattr(builtins, name):
            found = sure[:1]
        if found and isinstance(found[-1].node, ast.Import):
            return found + [
                s for s in sure if isinstance(s.node, ast.Import) and not s.node.names[0].asname
            ]
        last = found[-1].index if found else -1
        found += [s for s in usable if s.role is Role.OTHER and last < s.index < before]
        if not found and not hasattr(builtins, name):
            found = usable[:1]
        if found and found[-1].role is Role.DEFINITION:
            found += [
                s for s in self._changers(name, last, before) if isinstance(s.node, ast.Assign)
            ]
        return found

    def _data_providers(self, name: str, bindings: list[Statement], before: int) -> list[Statement]:
        earlier = [s for s in bindings if s.index < before]
        if earlier or not bindings:
            # A loop or a branch may leave the name as it was.
            plain = [s for s in earlier if not hasattr(s.node, "orelse")] or earlier[:1]
            start = plain[-1].index if plain else -1
            return [s for s in earlier if s.index >= start] + self._changers(name, start, before)
        first = bindings[0]
        changers = self._changers(name, first.index, len(self.program.statements))
        return [first, *(s for s in changers if s.place == first.place)]

    def _changers(self, name: str, after: int, before: int) -> list[Statement]:
        """Statements in between that change the object, themselves or through a function."""
        functions = {
            function
            for s in self.program.statements
            if s.role is Role.DEFINITION and name in s.changes and name in s.needs_later
            for function in s.binds - self.program.answers
        }
        return [
            s
            for s in self.program.statements[after + 1 : before]
            if s.role not in _CODE_ROLES and (name in s.changes or s.needs & functions)
        ]
