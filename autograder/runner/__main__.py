"""What `run_autograder` starts: python -m autograder.runner /autograder"""

import sys
import traceback
from functools import partial
from pathlib import Path

from autograder.runner.grade import grade
from autograder.runner.grading import Grading
from autograder.runner.results import failed, write_results
from autograder.runner.sandbox import Sandbox


def main(root: Path) -> None:
    save = partial(write_results, root / "results" / "results.json")
    try:
        # The metadata holds the hidden results of earlier submissions.
        names = ("source", "results", "submission", "submission_metadata.json")
        private = [root / name for name in names if (root / name).exists()]
        for path in private:
            path.chmod(path.stat().st_mode & 0o700)
        grading = Grading(root / "source")
        with Sandbox(private, "torch" in grading.libraries, own_machine=True) as sandbox:
            results = grade(root / "submission", grading, sandbox, save)
    except Exception:
        save(results := failed(traceback.format_exc()))
    print(results["extra_data"].get("error") or results["output"])


main(Path(sys.argv[1]))
