"""What the grader says of an upload as a whole. Logic reads the kind, and people the sentence."""

from dataclasses import dataclass
from enum import Enum
from typing import Any

from shared.execution.own_files import past_the_limit


class RefusalKind(str, Enum):
    NO_NOTEBOOK = "no_notebook"  # nothing, a PDF, or code that has none of the unit's answers
    OTHER_UNIT = "other_unit"
    UNREADABLE = "unreadable"  # a damaged notebook or archive
    SEVERAL_COPIES = "several_copies"
    PAST_A_LIMIT = "past_a_limit"
    UNKNOWN = "unknown"  # in results that were stored without a kind


@dataclass(frozen=True)
class Refusal:
    """Why an upload cannot be graded."""

    kind: RefusalKind
    message: str  # the cause and what to do, for the student

    def __str__(self) -> str:
        return self.message

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Refusal":
        return cls(RefusalKind(data["kind"]), data["message"])


class NoteKind(str, Enum):
    NOT_GRADED = "not_graded"  # subjects: the upload's other notebooks
    OURS_IGNORED = "ours_ignored"  # subjects: the upload's own shared/ or tests/
    FILE_LEFT_OUT = "file_left_out"  # subject: a file past the limit on the student's own
    UNREADABLE_FILE = "unreadable_file"  # subject: a sentence with the file and the cause
    OUTDATED = "outdated"
    BLANK_WRITTEN = "blank_written"  # subjects: the numbers of required written questions
    UNCONFINED = "unconfined"
    NETWORK_OPEN = "network_open"
    OLDER_PYTHON = "older_python"  # subjects: this Python's version, and the image's
    OTHER_PACKAGES = "other_packages"  # subjects: the packages that are not as in the image
    OUT_OF_TIME = "out_of_time"  # subjects: the questions that lost points
    OTHER_DATASET = "other_dataset"  # subject: the id, whose data set's code the findings lack
    OTHER_ID = "other_id"  # subject: the id, which is none of the uploader's on Gradescope
    ID_NOT_COMPARED = "id_not_compared"  # subject: the id
    OLDER_NOTEBOOK = "older_notebook"  # subjects: the required questions that it was never asked
    TEXT = "text"  # subject: the sentence, in results that were stored without a kind


# The score may be lower than the rules give, so a person or another run must settle it.
HOLDING = {
    NoteKind.OLDER_PYTHON,
    NoteKind.OTHER_PACKAGES,
    NoteKind.OUT_OF_TIME,
    NoteKind.OTHER_DATASET,
    NoteKind.OLDER_NOTEBOOK,
}

_SENTENCES = {
    NoteKind.NOT_GRADED: "Not graded: {all}.",
    NoteKind.OURS_IGNORED: "Ignored: {all} in the upload. The grader uses its own.",
    NoteKind.FILE_LEFT_OUT: past_the_limit("{all}"),
    NoteKind.UNREADABLE_FILE: "{all}",
    NoteKind.OUTDATED: "This notebook is from another version of the student zip. README.md in "
    "the newest zip says how to update it and keep your work.",
    NoteKind.BLANK_WRITTEN: "No answer was found to these written questions: {all}.",
    NoteKind.UNCONFINED: "This ran unconfined.",
    NoteKind.NETWORK_OPEN: "This ran with its network access unconfined, as seccomp is missing.",
    NoteKind.OLDER_PYTHON: "This score may be too low: the code failed on Python {0} in a way "
    "that it may not on {1}, which students are promised. Staff should grade it on Python {1}.",
    NoteKind.OTHER_PACKAGES: "This score may be too low: it was graded with other packages than "
    "students are promised ({all}). Staff should grade it with the pinned ones.",
    NoteKind.OUT_OF_TIME: "This score may be too low: the upload ran out of time as a whole, which "
    "may have cut short {all}. Staff should grade it again with fairlab, on a quiet machine.",
    NoteKind.OTHER_DATASET: "The findings earn nothing, as they lack the code of the data set that "
    'the id "{0}" picks. The id, the code or the course\'s seed has changed, or was left blank. '
    "The rest is scored as usual.",
    NoteKind.OTHER_ID: 'The id "{0}" is not an id or email that Gradescope has for this upload. '
    "The findings are scored on its data set, and staff are shown this.",
    NoteKind.ID_NOT_COMPARED: 'The findings are scored on the data set for the id "{0}". Nothing '
    "here says who uploaded this, so that id was compared with nobody's.",
    NoteKind.OLDER_NOTEBOOK: "This score may be too low: the notebook is from before the unit had "
    "{all}, and its other questions may differ too. Staff should grade it with --autograder and "
    "the autograder zip that was released with it.",
    NoteKind.TEXT: "{all}",
}


@dataclass(frozen=True)
class Note:
    kind: NoteKind
    subjects: tuple[str, ...] = ()

    def __str__(self) -> str:
        return _SENTENCES[self.kind].format(*self.subjects, all=", ".join(self.subjects))

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Note":
        return cls(NoteKind(data["kind"]), tuple(data["subjects"]))
