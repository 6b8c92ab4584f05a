"""What belongs to an upload that another has replaced. It counts again if that upload returns.

That happens when the whole download is graded anew, and then the work that came by email.
"""

from typing import Any

from autograder.gradebook.database import Record
from autograder.gradebook.students import members, set_typed
from autograder.lms.times import read_duration

_TIMES = ("submitted", "seconds_late")


def put_aside(record: Record, submission: int) -> None:
    """Before its upload is replaced. Whoever was excused stays so."""
    (row,) = record.rows("SELECT * FROM submissions WHERE id = ?", submission)
    query = "SELECT * FROM scores WHERE submission = ? AND upload = ?"
    typed = {
        str(student.id): text
        for student in members(record, submission)
        if read_duration(text := student.typed.get("lateness", "")) is not None
    }
    kept = {
        "times": {name: row[name] for name in _TIMES},
        "scores": [*map(dict, record.rows(query, submission, row["digest"]))],
        "typed": typed,
    }
    record.set(_name(submission, row["digest"]), kept)
    for student in typed:
        set_typed(record, int(student), "lateness", "")


def bring_back(
    record: Record, submission: int, digest: str, times: dict[str, Any]
) -> dict[str, Any]:
    """Returns the upload's times: the download's `times`, or else the earlier ones."""
    if not (kept := record.setting(_name(submission, digest))):
        return times
    for score in kept["scores"]:
        record.put("scores", **score)
    if any(time not in (None, kept["times"][name]) for name, time in times.items()):
        return times  # the same files were handed in once more
    for student in members(record, submission):
        if (text := kept["typed"].get(str(student.id))) and "lateness" not in student.typed:
            set_typed(record, student.id, "lateness", text)
    return dict(kept["times"])


def _name(submission: int, digest: str) -> str:
    return f"replaced {submission} {digest}"
