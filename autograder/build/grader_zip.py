"""Assemble the autograder zip: the image's scripts, the runner, the tests and their settings."""

from pathlib import Path
from typing import Any

from autograder.build import libraries
from autograder.build.fingerprints import OtherFiles, digest_of, source_fingerprint
from autograder.build.json_text import json_bytes
from autograder.build.output import Files, folder_files
from autograder.build.templates import render
from autograder.course import BUNDLED
from autograder.units.unit import Unit
from shared.feedback.cases import CaseSet
from shared.feedback.suite import CASES_FOLDER
from shared.installer import CPU_INDEXES, UV_VERSION

OTTER_CONFIG = {"show_hidden": True, "force_public_test_summary": False}


def grader_files(
    unit: Unit, hidden: dict[str, CaseSet], cases: Files, for_answers: Files, read: OtherFiles
) -> Files:
    """Return the autograder zip's files.

    `cases` is its tests/cases folder, and `for_answers` the library and data that answers may use.
    """
    runner = folder_files(BUNDLED / "autograder/runner", "autograder/runner")
    code = {**for_answers, **runner, "autograder/__init__.py": b""}
    files = {
        **cases,
        **_image_files(unit),
        **_otter_files(unit, hidden),
        **{f"files/{name}": content for name, content in code.items()},
    }
    settings = _settings(unit)
    settings |= {
        # It changes with anything in the zip, so a result that bears it needs no regrade.
        "fingerprint": digest_of(files, settings),
        # These two tell whether a build would still give this zip.
        "sources": source_fingerprint(unit.course, unit.name),
        "other_files": {n: d for n, d in read.digests().items() if not Path(n).is_absolute()},
    }
    return files | {f"{CASES_FOLDER}/grading.json": json_bytes(settings)}


def _image_files(unit: Unit) -> Files:
    image = libraries.describe_image(unit)
    modules = [*libraries.grader_libraries(unit), *libraries.FOR_RUNNER]
    setup = render("setup.sh", **image, modules=modules, indexes=CPU_INDEXES, uv=UV_VERSION)
    return {
        "setup.sh": setup.encode(),
        "run_autograder": render("run_autograder").encode(),
        "requirements.txt": libraries.as_requirements(image["packages"]).encode(),
    }


def _otter_files(unit: Unit, hidden: dict[str, CaseSet]) -> Files:
    files = {"otter_config.json": json_bytes(OTTER_CONFIG)}
    for name, cases in hidden.items():
        item = unit.items[name]
        # Otter adds up every test that it finds, so an unscored question has none.
        if not item.optional or unit.extra_credit:
            points = cases.shares(item.points)
            test = render("otter_test.py", question=name, shares=points)
            files[f"tests/{name}.py"] = test.encode()
    for name, question in unit.kept_values.items():
        if not unit.items[name].optional or unit.extra_credit:
            form = question.public
            test = render("otter_value.py", form=form, shares=form.shares(unit.items[name].points))
            files[f"tests/{name}.py"] = test.encode()
    return files


def _settings(unit: Unit) -> dict[str, Any]:
    settings = unit.course.settings
    return {
        "seed_digest": unit.course.seed_digest,
        "course": settings.name,
        "visibility": settings.unit(unit.name).visibility or settings.visibility,
        "extra_credit": unit.extra_credit,
        "limits": {i.name: settings.limits_of(unit.name, i.name) for i in unit.code_items},
        "late": settings.late_policy_of(unit.name),
        "references": {name: unit.source.standalone(name) for name in unit.present},
        "rubrics": {i.name: unit.written[i.name].model_dump() for i in unit.written_items},
    }
