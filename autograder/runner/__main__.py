"""What `run_autograder` starts: python -m autograder.runner /autograder [--unconfined]"""

import json
import os
import sys
from functools import partial
from pathlib import Path

from autograder.runner.grade import failed, grade
from autograder.runner.grading import Grading
from autograder.runner.ids import with_id_compared
from autograder.runner.lateness import LatePolicy, with_late_penalty
from autograder.runner.results_file import summary, write_results
from autograder.runner.sandbox import Sandbox
from shared.execution.limits import GraderFault

BUDGET_SECONDS = 420  # of Gradescope's 600; the search for slips has a minute of its own


def main(root: Path, unconfined: bool) -> None:
    """Grade ROOT/submission with ROOT/source, into ROOT/results/results.json."""
    results, metadata = root / "results" / "results.json", root / "submission_metadata.json"
    try:
        write_results(results, failed(GraderFault("It was stopped before it had finished.")))
        # The metadata holds the hidden results of earlier submissions.
        paths = [root / "source", root / "results", root / "submission", metadata]
        private = [path for path in paths if path.exists()]
        for path in private:
            path.chmod(path.stat().st_mode & 0o700)
        grading = Grading(root / "source")
        with Sandbox(grading, private, own_machine=True, unconfined=unconfined) as sandbox:
            sandbox.start()
            result = grade(root / "submission", grading, sandbox, budget=BUDGET_SECONDS)
        facts = json.loads(metadata.read_bytes()) if metadata.exists() else {}
        result = with_id_compared(result, facts)
        penalty = partial(
            with_late_penalty, policy=LatePolicy.from_json(grading.late), metadata=facts
        )
        write_results(results, result, grading, penalty)
    except Exception as error:
        write_results(results, result := failed(error))
    print(result.error or summary(result), flush=True)


main(Path(sys.argv[1]), "--unconfined" in sys.argv[2:])
os._exit(0)  # all is written, and tearing Python down takes a twentieth of a lab's grading
