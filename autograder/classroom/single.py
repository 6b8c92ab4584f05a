"""`fairlab grade`: one upload, as Gradescope would grade it."""

from functools import partial
from pathlib import Path

from autograder.classroom.current_tests import current_tests
from autograder.course import Course
from autograder.errors import FairlabError
from autograder.runner.grade import grade
from autograder.runner.results import write_results
from autograder.runner.sandbox import Sandbox


def grade_one(course: Course, unit: str, upload: Path, out: Path, autograder: Path | None) -> bool:
    """Prints the results. False if the grader itself failed."""
    if not upload.exists():
        raise FairlabError(f"There is no file or folder {upload}.")
    out.mkdir(parents=True, exist_ok=True)
    path = out / "results.json"
    with current_tests(course, unit, autograder) as grading:
        private = [*course.roots, grading.folder, upload, out, *filter(None, [autograder])]
        with Sandbox(private, "torch" in grading.libraries) as sandbox:
            results = grade(upload, grading, sandbox, partial(write_results, path))
    print(results["output"], results["extra_data"].get("error", ""), sep="\n")
    for test in results["tests"]:
        if "score" not in test and test["status"] == "failed":
            print(test["output"])
    for test in results["tests"]:
        if "score" in test:
            name = test["name"].removesuffix(": hidden checks")
            print(f"{test['score']:7g} / {test['max_score']:<4g} {name}")
    if results["extra_data"]["status"] == "grader_error":
        print(f"There is no score. Wrote {path}")
        return False
    print(f"Score: {results['score']:g} of {grading.maximum:g}. Wrote {path}")
    return True
