"""Say why an answer is wrong. Nothing here changes a score.

A hint is a `Cause`, and claims only what was checked. Where a new kind of hint goes:

- what an error means: a row of `KINDS` in causes/error_kinds.py;
- how a result's type, shape or length relates to the right one: a row in causes/forms.py;
- how its numbers relate to the right ones: a row in causes/patterns.py;
- a fact about the student's code: a function in slips/clues.py, with its words in findings.py;
- a small edit that might mend the code: slips/edits/;
- a mistake that belongs to one question: `@question.wrong`, in that question's file.

diagnosis.py decides which of the causes that hold a student reads.
"""

from shared.hints.cause import Cause
from shared.hints.diagnosis import Diagnosis, diagnose
from shared.hints.slips.locate import search

__all__ = ["Cause", "Diagnosis", "diagnose", "search"]
