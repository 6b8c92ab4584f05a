"""What the download said of each upload, which a later roster must not undo."""

from dataclasses import dataclass, field

from autograder.gradebook.database import Record


@dataclass(frozen=True)
class Source:
    name: str  # of a student or a group
    uploaders: list[int] = field(default_factory=list)  # whose it is, whatever their group
    has_time: bool = False
    feedback_path: str = ""


def all_sources(record: Record) -> dict[int, Source]:
    """By submission. Where none is stored, the key has the name, before the LMS's id."""
    stored = record.setting("sources", {})
    return {
        number: Source(**stored.get(str(number), {"name": key.rpartition("_")[0]}))
        for number, key in record.rows("SELECT id, key FROM submissions ORDER BY id")
    }


def store_sources(record: Record, sources: dict[int, Source]) -> None:
    record.set("sources", {number: vars(source) for number, source in sources.items()})
