"""Which course a class is graded under, so that a run in the wrong folder changes nothing."""

import hashlib
from dataclasses import asdict, dataclass

from autograder.course import Course, bundled_course_file
from autograder.errors import FairlabError
from autograder.gradebook.database import Record


@dataclass(frozen=True)
class CourseSource:
    """Where a run took its tests and its policy from. What is not known is empty."""

    name: str
    path: str = ""
    seed: str = ""  # a digest; an autograder zip does not tell its seed
    is_bundled: bool = False

    @classmethod
    def of(cls, course: Course) -> "CourseSource":
        seed = hashlib.sha256(course.settings.seed.encode()).hexdigest()[:16]
        path = course.file.resolve()
        return cls(course.settings.name, str(path), seed, path == bundled_course_file().resolve())

    def __str__(self) -> str:
        place = "bundled with fairlab" if self.is_bundled else self.path
        return f"`{self.name}`" + f" ({place})" * bool(place)


def set_course(record: Record, new: CourseSource, may_change: bool) -> list[str]:
    """Before the record takes the new outline. Returns what staff should be told."""
    stored = record.setting("course")
    old = CourseSource(**stored) if stored else CourseSource(record.outline.course)
    stands_in = _only_stands_in(old, new)
    if stands_in and not may_change:
        raise FairlabError(
            f"{record.folder} was graded under the course {old}, and this run would use {new}. "
            "Nothing was graded.\nRun it in the class's course folder, or give --course or "
            "--autograder. To take the bundled tests, points and late policy, give --change-course."
        )
    has_another_seed = bool(old.seed and new.seed) and old.seed != new.seed
    is_another = has_another_seed or old.name != new.name or stands_in
    if is_another or new.seed or not old.seed:  # a zip of the same course leaves its seed known
        record.set("course", asdict(new))
    if not is_another:
        return []
    note = f"Changed the course from {old} to {new}{', with another seed' * has_another_seed}."
    record.log(note)
    return [note]


def _only_stands_in(old: CourseSource, new: CourseSource) -> bool:
    """Outside a course's folder the bundled one is used, which nobody chose."""
    return new.is_bundled and not old.is_bundled and (bool(old.seed) or old.name != new.name)
