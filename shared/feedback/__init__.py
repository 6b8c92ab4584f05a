"""Call an answer on recorded cases, compare its results, score them and report.

The path of one answer: `suite` reads a `cases.CaseSet`; `observe` calls the answer and keeps an
`Outcome` of plain data; `case_verdict` compares it; `verdict` scores all the cases; `report` puts
that in words. Why an answer is wrong is left to `shared.hints`, which nothing here imports.
"""

from shared.feedback.unmet import Unmet

__all__ = ["Unmet"]
