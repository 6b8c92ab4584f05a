"""Carry a student's answers, guesses, edits and added cells into a corrected notebook."""

import re
from dataclasses import dataclass, field, replace

from shared.desk.saved import SavedNotebook
from shared.desk.update.changes import CellUpdate, CellUpdateKind
from shared.desk.update.code import lost_imports, under_new_stub
from shared.notebook import tags
from shared.notebook.cells import Cell, Json, as_dict
from shared.notebook.matching import MatchedCell, match_to_version
from shared.notebook.tags import Role
from shared.notebook.versions import Original


@dataclass(eq=False)
class _Slot:
    """A cell of the corrected notebook, and the student's cells that go around it."""

    original: Original
    filled: Cell | None = None  # the student's cell that takes its place
    before: list[Cell] = field(default_factory=list)
    after: list[Cell] = field(default_factory=list)


def merge(saved: SavedNotebook) -> tuple[Json, list[CellUpdate]]:
    """Return the corrected notebook with the student's work in it, and what they should look at."""
    merger = _Merger(saved)
    metadata = as_dict(saved.stored.get("metadata"))
    notebook = {"cells": merger.cells(), "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    return notebook, list(dict.fromkeys(merger.changes))


class _Merger:
    """Takes the old cells in order. Each fills its slot, or follows the last slot that was."""

    def __init__(self, saved: SavedNotebook) -> None:
        self.old = saved.matched
        self.old_version = saved.handout.version_of(saved.cells)
        self.new_version = saved.handout.current
        self.slots = [_Slot(original) for original in self.new_version.cells]
        self.changes: list[CellUpdate] = []
        self.old_lines = {line for cell in saved.cells for line in tags.line_digests(cell.source)}
        # Unless we have the version that it came from, staff's changes look like the student's.
        stamps = tags.stamps_in(cell.source for cell in saved.cells) or {""}
        has_all_lines = all(original.kind for original in self.old_version.cells)
        self.knows_old_version = self.old_version.stamp in stamps and has_all_lines
        self.position = 0
        self.is_in_answer = False
        without_ids = [replace(each.cell, id="") for each in self.old]
        for each, as_new in zip(
            self.old, match_to_version(without_ids, self.new_version), strict=True
        ):
            self._carry(each, as_new.original)
        self._keep_imports()
        self._leave_deleted_stubs_out()

    def cells(self) -> list[Json]:
        cells: list[Json] = []
        for slot in self.slots:
            own = slot.filled or _as_handed_out(slot.original)
            id = self.new_version.ids[slot.original]
            cells += [*map(_stored, slot.before), _stored(own, id), *map(_stored, slot.after)]
        return [cell | {"id": cell["id"] or f"own{n}"} for n, cell in enumerate(cells, 1)]

    def _carry(self, each: MatchedCell, alike: Original | None) -> None:
        if each.role is None:
            return self._add(each.cell)
        self.is_in_answer = each.role is Role.WRITTEN
        if slot := self._slot_for(each, alike):
            self.position = self.slots.index(slot)
        if each.role is Role.WRITTEN:
            self._carry_written(each, slot)
        elif each.untouched:
            return
        elif each.role in (Role.ANSWER, Role.GUESS):
            self._carry_code(each, slot)
        else:
            self._carry_edit(each, slot)

    def _slot_for(self, each: MatchedCell, alike: Original | None) -> _Slot | None:
        """Return the slot with a cell's key, or else with its text, or else with similar text."""
        if each.role is not Role.PROVIDED:
            wanted = (each.role, each.key)
            return next(
                (s for s in self.slots if (s.original.role, s.original.key) == wanted), None
            )
        same = [s for s in self.slots[self.position :] if _is_same(s.original, each.original)]
        same += [s for s in self.slots if s.original is alike and alike.role is Role.PROVIDED]
        return same[0] if same else None

    def _add(self, cell: Cell) -> None:
        """Put a cell after the last one that was carried, but keep other prose out of answers."""
        position = self.position
        if cell.kind != "code" and not self.is_in_answer:
            while position and self.slots[position].original.role is Role.WRITTEN:
                position -= 1
        self.slots[position].after.append(cell)

    def _carry_written(self, each: MatchedCell, slot: _Slot | None) -> None:
        text = tags.untagged_answer(each.cell.source)
        cell = replace(each.cell, kind="markdown", source=tags.tagged_answer(each.key, text))
        if slot is None:
            # Its tag keeps it, and the cells that were added under it, out of the answer above.
            self._add(cell)
            self.changes.append(CellUpdate(CellUpdateKind.REMOVED, each.key))
        elif text and slot.filled:
            slot.after.append(replace(cell, source=text))
        elif text:
            slot.filled = cell
            self._note_rewording(each, slot)

    def _carry_code(self, each: MatchedCell, slot: _Slot | None) -> None:
        """Carry an answer or a guess."""
        cell = each.cell
        if slot is None:
            self.changes.append(CellUpdate(CellUpdateKind.REMOVED, each.key))
        if slot is None or slot.filled:
            return self._add(cell)
        slot.filled = cell
        if each.role is Role.GUESS:
            return
        self._note_rewording(each, slot)
        old, new = each.original.source if each.original else None, slot.original.source
        if old == new or cell.source.startswith(new.partition("    # Replace the next")[0]):
            return
        if old and (renewed := under_new_stub(cell.source, old, new)):
            slot.filled = replace(cell, source=renewed)
            self.changes.append(CellUpdate(CellUpdateKind.NEW_DOCSTRING, each.key))
        else:
            heading = "# The corrected version of this cell. Yours is below, and counts."
            slot.before.append(_code(f"{heading}\n{new}"))
            self.changes.append(CellUpdate(CellUpdateKind.NEW_STUB, each.key))

    def _note_rewording(self, each: MatchedCell, slot: _Slot) -> None:
        """Note a question whose prompt has gained or lost a line."""
        if not (new := self.new_version.prose_above(slot.original)):
            return
        old = self.old_version.prose_above(each.original) if each.original else None
        if not self.old_lines.issuperset(new.lines) or (old and set(old.lines) - set(new.lines)):
            heading = new.source.partition("\n")[0]
            name = heading.lstrip("# ") if each.role is Role.WRITTEN else f"`{each.key}`"
            self.changes.append(CellUpdate(CellUpdateKind.REWORDED, name))

    def _carry_edit(self, each: MatchedCell, slot: _Slot | None) -> None:
        """Carry a provided cell or a prompt that differs from what was handed out."""
        cell = each.cell
        if slot and tags.digest(cell.source) == slot.original.digest:
            return
        is_uncorrected = slot is not None and _is_same(slot.original, each.original)
        if self.knows_old_version and slot and is_uncorrected and not slot.filled:
            slot.filled = cell
        elif cell.kind != "code":
            if each.added_lines:
                self._add(replace(cell, source=each.added_lines))
        elif self.knows_old_version or not re.search(
            r"def _set_up\(|grader\.export\(", cell.source
        ):
            # The corrected cell runs last, and the names that the student added still exist.
            kept = replace(cell, source=f"# Your copy, from before the update.\n{cell.source}")
            (slot.before if slot else self.slots[self.position].after).append(kept)
            self.changes.append(CellUpdate(CellUpdateKind.EDIT_KEPT, str(cell.number)))

    def _own_code(self) -> list[str]:
        cells = [c for s in self.slots for c in [*s.before, s.filled, *s.after] if c]
        return [cell.source for cell in cells if cell.kind == "code"]

    def _keep_imports(self) -> None:
        old = (each.cell.source for each in self.old if each.role and each.cell.kind == "code")
        code = [slot for slot in self.slots if slot.original.kind == "code"]
        if lines := lost_imports(old, (slot.original.source for slot in code), self._own_code()):
            heading = "# Imports that your code uses, and that the provided cells no longer make."
            code[0].after.insert(0, _code("\n".join([heading, *lines])))

    def _leave_deleted_stubs_out(self) -> None:
        """Keep a deleted stub from coming back over an answer that stands elsewhere."""
        kept = {each.key for each in self.old if each.role is Role.ANSWER}
        deleted = set(self.old_version.keys(Role.ANSWER)) - kept
        names = set(re.findall(r"\w+", "\n".join(self._own_code())))
        for slot in self.slots:
            if slot.original.role is Role.ANSWER and slot.original.key in deleted & names:
                slot.filled = _code(f"# You define {slot.original.key} in another cell.")


def _is_same(new: Original, old: Original | None) -> bool:
    return old is not None and new.digest == old.digest


def _code(source: str) -> Cell:
    return Cell("", "code", source)


def _as_handed_out(original: Original) -> Cell:
    metadata = {"tags": ["otter_ignore"]} if original.otter_skips else {}
    return Cell("", original.kind, original.source, stored={"metadata": metadata})


def _stored(cell: Cell, id: str = "") -> Json:
    metadata = {k: v for k, v in as_dict(cell.stored.get("metadata")).items() if k != "id"}
    stored: Json = {"cell_type": cell.kind, "id": id, "metadata": metadata}
    stored["source"] = cell.source.splitlines(keepends=True)
    if cell.kind == "code":
        return stored | {"execution_count": None, "outputs": cell.stored.get("outputs") or []}
    attachments = as_dict(cell.stored.get("attachments"))
    return stored | ({"attachments": attachments} if attachments else {})
