"""What the autograder zip holds, besides the public cases."""

import json
from typing import Any

from autograder.build import libraries
from autograder.build.json_text import json_bytes
from autograder.build.packages import Files, folder_files, shared_package
from autograder.build.templates import render
from autograder.course import BUNDLED
from autograder.units.unit import Unit
from shared.feedback.cases import CaseSet
from shared.feedback.suite import CASES_FOLDER
from shared.feedback.verdict import shares
from shared.installer import CPU_INDEXES, UV_VERSION

OTTER_CONFIG = {"show_hidden": True, "force_public_test_summary": False}


def grader_files(unit: Unit, hidden: dict[str, CaseSet], data: Files) -> Files:
    modules = [*libraries.grader_libraries(unit), *libraries.FOR_RUNNER]
    image = libraries.describe_image(unit)
    setup = render("setup.sh", **image, modules=modules, indexes=CPU_INDEXES, uv=UV_VERSION)
    code = shared_package(unit) | folder_files(BUNDLED / "autograder/runner", "autograder/runner")
    code["autograder/__init__.py"] = b""
    code |= data
    files = {
        "setup.sh": setup.encode(),
        "run_autograder": render("run_autograder").encode(),
        "requirements.txt": libraries.as_requirements(image["packages"]).encode(),
        "otter_config.json": json_bytes(OTTER_CONFIG),
        f"{CASES_FOLDER}/grading.json": json_bytes(_grading(unit)),
        **{f"files/{name}": content for name, content in code.items()},
    }
    for name, cases in hidden.items():
        files[f"{CASES_FOLDER}/{name}.hidden.json"] = json.dumps(cases.to_json()).encode()
        item = unit.items[name]
        # Otter adds up every test that it finds, so an unscored question has none.
        if not item.optional or unit.extra_credit:
            points = dict(zip(cases.checks, shares(item.points, len(cases.checks)), strict=True))
            test = render("otter_test.py", question=name, shares=points)
            files[f"tests/{name}.py"] = test.encode()
    return files


def _grading(unit: Unit) -> dict[str, Any]:
    settings = unit.course.settings
    return {
        "fingerprint": unit.course.fingerprint(unit.name),
        "course": settings.name,
        "visibility": settings.unit(unit.name).visibility or settings.visibility,
        "extra_credit": unit.extra_credit,
        "limits": {i.name: settings.limits_of(unit.name, i.name) for i in unit.code_items},
        "late": settings.late_policy_of(unit.name),
        "references": {name: unit.source.standalone(name) for name in unit.present},
        "rubrics": {i.name: unit.written[i.name].model_dump() for i in unit.written_items},
    }
