"""Write the files of a class folder that show its record."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from autograder.gradebook import Record


def write_pages(record: "Record") -> None:
    from autograder.similarity import write_similarity
    from autograder.site.report import write_report

    write_similarity(record, record.folder / "similarity.csv")
    write_report(record, record.folder / "report.html")
