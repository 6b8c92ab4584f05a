"""Compare the id that a student typed with those that are known for the uploader's group.

Case, spaces and leading zeros do not count. Any member's id or email will do, and so will what
precedes the email's `@`. The id of an upload without findings is not compared. Where nothing says
who the uploader is, the findings are scored with a note, and the total stands. Gradescope grades
one upload at a time, and so finds a shared id only where that id is not the uploader's.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from autograder.runner.notes import Note, NoteKind
from autograder.runner.result import Result
from shared.feedback.datasets import plain_id


def is_one_of(typed: str, known: Iterable[object]) -> bool:
    """Return True if a typed id is a known id or email, or a username that goes with one.

    Case and spaces do not count, and nor do leading zeros, which a spreadsheet drops.
    """
    own, others = _comparable(typed), set(map(_comparable, known)) - {""}
    return own in others | set(map(_mailbox, others)) or _mailbox(own) in others


def with_id_compared(result: Result, metadata: Mapping[str, Any]) -> Result:
    """Return a result with a note if Gradescope's metadata does not bear out its findings' id."""
    dataset = result.dataset
    if dataset is None or not dataset.has_code:
        return result
    # Gradescope documents `email` and its own `id`. `sid` is the student id in its roster.
    users = metadata.get("users") or []
    known = [user[key] for user in users for key in ("sid", "email", "id") if user.get(key)]
    if is_one_of(dataset.student_id, known):
        return result
    kind = NoteKind.OTHER_ID if known else NoteKind.ID_NOT_COMPARED
    return replace(result, notes=(Note(kind, (dataset.student_id,)), *result.notes))


def _comparable(id: object) -> str:
    return plain_id(id).lstrip("0")


def _mailbox(id: str) -> str:
    return id.partition("@")[0] or id
