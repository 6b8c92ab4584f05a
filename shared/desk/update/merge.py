"""The corrected notebook, with a student's answers, guesses, edits and added cells in it."""

import re
from dataclasses import dataclass, field, replace

from shared.desk.saved import Saved
from shared.desk.update.code import lost_imports, under_new_stub
from shared.notebook.handout import Match, Original, Role, SavedCell, marks, recognise
from shared.notebook.handout.document import Json, table
from shared.notebook.handout.editions import stamps_in
from shared.notebook.written.pieces import pieces
from shared.notebook.written.places import find_places
from shared.notebook.written.wording import added_lines, typed_in_answer, typed_in_prompt


@dataclass
class _Slot:
    """A cell of the corrected notebook, and the student's cells that go around it."""

    original: Original
    filled: SavedCell | None = None  # the student's cell that takes its place
    before: list[SavedCell] = field(default_factory=list)
    after: list[SavedCell] = field(default_factory=list)


def merge(saved: Saved) -> tuple[Json, list[str]]:
    """The new notebook, and what the student should know about it."""
    merger = _Merger(saved)
    notebook = {**saved.notebook, "cells": merger.cells(), "nbformat": 4, "nbformat_minor": 5}
    return notebook | {"metadata": table(notebook.get("metadata"))}, merger.notes


class _Merger:
    def __init__(self, saved: Saved) -> None:
        unit, edition, current = saved.handout.unit, saved.edition, saved.handout.current
        self.old = pieces(saved.cells, edition)
        self.matches = recognise(self.old, edition, unit)
        self.slots = [_Slot(original) for original in current.cells]
        self.notes: list[str] = []
        # Unless we have the edition that it came from, staff's changes look like the student's.
        stamps = stamps_in(cell.source for cell in self.old) or {""}
        self.knows_edition = edition.stamp in stamps and all(o.kind for o in edition.cells)
        keys = [original.key for original in edition.cells if original.role is Role.WRITTEN]
        places = find_places(saved.cells, edition, unit, keys)
        self.question_at = {n: key for key, p in places.items() for n in range(p.start, p.end)}
        self.alike = recognise([replace(cell, id="") for cell in self.old], current, unit)
        self.position = 0  # of the slot that the last cell went to
        for index, cell in enumerate(self.old):
            self._carry(index, cell, self.matches[index])
        self._keep_imports()
        self._leave_deleted_stubs_out(edition.cells)

    def cells(self) -> list[Json]:
        cells: list[Json] = []
        for number, slot in enumerate(self.slots):
            original = slot.original
            earlier = sum(other.original.digest == original.digest for other in self.slots[:number])
            id = marks.cell_id(original.role, original.key or str(earlier + 1), original.source)
            cell = slot.filled or SavedCell(original.kind, original.source, stored=_tags(original))
            cells += [*map(_stored, slot.before), _stored(cell, id), *map(_stored, slot.after)]
        return [cell | {"id": cell["id"] or f"own{n}"} for n, cell in enumerate(cells, 1)]

    def _carry(self, index: int, cell: SavedCell, match: Match | None) -> None:
        if match and match.role is Role.WRITTEN and not match.key:
            match = replace(match, key=self.question_at.get(index, ""))
        slot = self._slot_for(index, match) if match else None
        if match and slot and match.role is Role.WRITTEN and self._is_misplaced(slot):
            # Whose answer it is cannot be told here. In its place, it stays a doubt for the marker.
            return self._add(cell, is_answer=True)
        if slot:
            self.position = next(n for n, other in enumerate(self.slots) if other is slot)
        if match is None:
            self._add(cell, is_answer=index in self.question_at)
        elif match.role is Role.WRITTEN:
            self._carry_written(cell, match.key, slot)
        elif match.untouched:
            return
        elif match.role is Role.PROMPT:
            prompt = match.original.source if match.original else ""
            if text := typed_in_prompt(cell.source, prompt)[0]:
                self._add(replace(cell, source=text), is_answer=slot is not None)
        elif match.role is Role.PROVIDED:
            self._carry_edit(cell, match.original, slot)
        else:
            self._carry_code(cell, match, slot)

    def _is_misplaced(self, answer: _Slot) -> bool:
        """Whether an answer cell stands under another question, and is not simply the next one."""
        above = self.slots[self.position].original
        is_ahead = any(slot is answer for slot in self.slots[self.position :])
        is_elsewhere = self._is_written(self.position) and above.key != answer.original.key
        return is_elsewhere and (above.role is Role.PROMPT or not is_ahead)

    def _slot_for(self, index: int, match: Match) -> _Slot | None:
        alike = self.alike[index]
        if match.role is not Role.PROVIDED:
            same = [
                s
                for s in self.slots
                if (s.original.role, s.original.key) == (match.role, match.key)
            ]
        else:
            same = [s for s in self.slots[self.position :] if _is_same(s.original, match.original)]
            same += [s for s in self.slots if alike and s.original is alike.original]
            same = [slot for slot in same if slot.original.role is Role.PROVIDED]
        return same[0] if same else None

    def _add(self, cell: SavedCell, is_answer: bool = False) -> None:
        """After the last cell that was carried. A note must not become part of a written answer."""
        position = self.position
        while cell.kind != "code" and not is_answer and position and self._is_written(position):
            position -= 1
        self.slots[position].after.append(cell)

    def _is_written(self, position: int) -> bool:
        return self.slots[position].original.role in (Role.PROMPT, Role.WRITTEN)

    def _carry_written(self, cell: SavedCell, key: str, slot: _Slot | None) -> None:
        text = typed_in_answer(cell.source)
        cell = replace(cell, kind="markdown", source=marks.marked_answer(key or "unknown", text))
        if slot is None:
            # Its mark keeps it, and the cells added under it, out of the answer above.
            self._add(cell, is_answer=True)
            self.notes.append(f"The written question `{key}` is gone. Its answer cell is kept.")
        elif text and slot.filled:
            slot.after.append(replace(cell, source=text))
        elif text:
            slot.filled = cell

    def _carry_code(self, cell: SavedCell, match: Match, slot: _Slot | None) -> None:
        """An answer or a guess."""
        if slot is None or slot.filled:
            self._add(cell)
            if slot is None:
                self.notes.append(f"`{match.key}` is no longer asked for. Your cell is kept.")
            return
        old, new = match.original.source if match.original else None, slot.original.source
        slot.filled = cell
        if old == new or cell.source.startswith(new.partition("    # Replace the next")[0]):
            return
        if old and (renewed := under_new_stub(cell.source, old, new)):
            slot.filled = replace(cell, source=renewed)
            self.notes.append(f"The text above your code in `{match.key}` is new: read it again.")
        else:
            heading = "# The corrected version of this cell. Yours is below, and counts."
            slot.before.append(SavedCell("code", f"{heading}\n{new}"))
            self.notes.append(f"`{match.key}` has changed. Compare yours with the cell above it.")

    def _carry_edit(self, cell: SavedCell, old: Original | None, slot: _Slot | None) -> None:
        """A provided cell that differs from what was handed out."""
        if slot and marks.digest(cell.source) == slot.original.digest:
            return
        if self.knows_edition and slot and not slot.filled and _is_same(slot.original, old):
            slot.filled = cell
        elif cell.kind != "code":
            is_whole = old is not None and marks.digest(old.source) == old.digest
            text, only_added = added_lines(cell.source, old.source if old and is_whole else "")
            if text and (self.knows_edition or (is_whole and only_added)):
                self._add(replace(cell, source=text))
        elif self.knows_edition or not re.search(r"def _set_up\(|grader\.export\(", cell.source):
            # The corrected cell runs last, and the names that the student added still exist.
            kept = replace(cell, source=f"# Your copy, from before the update.\n{cell.source}")
            (slot.before if slot else self.slots[self.position].after).append(kept)
            self.notes.append(f"Cell {cell.number} has changed, and your copy of it is kept too.")

    def _own_code(self) -> list[str]:
        cells = [c for s in self.slots for c in [*s.before, s.filled, *s.after] if c]
        return [cell.source for cell in cells if cell.kind == "code"]

    def _keep_imports(self) -> None:
        old = (
            c.source for c, m in zip(self.old, self.matches, strict=True) if m and c.kind == "code"
        )
        code = [slot for slot in self.slots if slot.original.kind == "code"]
        if lines := lost_imports(old, (slot.original.source for slot in code), self._own_code()):
            heading = "# Imports that your code uses, and that the provided cells no longer make."
            code[0].after.insert(0, SavedCell("code", "\n".join([heading, *lines])))

    def _leave_deleted_stubs_out(self, originals: list[Original]) -> None:
        """A stub that came back would replace the answer that stands elsewhere."""
        kept = {match.key for match in self.matches if match and match.role is Role.ANSWER}
        deleted = {original.key for original in originals if original.role is Role.ANSWER} - kept
        names = set(re.findall(r"\w+", "\n".join(self._own_code())))
        for slot in self.slots:
            if slot.original.role is Role.ANSWER and slot.original.key in deleted & names:
                slot.filled = SavedCell(
                    "code", f"# You define {slot.original.key} in another cell."
                )


def _is_same(new: Original, old: Original | None) -> bool:
    return old is not None and new.digest == old.digest


def _tags(original: Original) -> Json:
    return {"metadata": {"tags": ["otter_ignore"]}} if original.otter_skips else {}


def _stored(cell: SavedCell, id: str = "") -> Json:
    metadata = {k: v for k, v in table(cell.stored.get("metadata")).items() if k != "id"}
    stored: Json = {"cell_type": cell.kind, "id": id, "metadata": metadata}
    stored["source"] = cell.source.splitlines(keepends=True)
    if cell.kind == "code":
        return stored | {"execution_count": None, "outputs": cell.stored.get("outputs") or []}
    attachments = table(cell.stored.get("attachments"))
    return stored | ({"attachments": attachments} if attachments else {})
