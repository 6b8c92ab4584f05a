"""Grade many uploads on every core, and run only what has changed since their last results."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator, Mapping
from concurrent.futures import Future, ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from dataclasses import replace
from pathlib import Path

from tqdm import tqdm

from autograder.errors import FairlabError
from autograder.runner.grade import failed, grade, refused
from autograder.runner.grading import Grading
from autograder.runner.notes import Refusal, RefusalKind
from autograder.runner.result import Result, Status
from autograder.runner.sandbox import Sandbox
from autograder.runner.upload import upload_digest
from shared.execution.runs import GraderFault

_KILLED = (
    "A grading process was killed, perhaps for lack of memory. Run this again, with a lower --jobs."
)
_grading: Grading  # these two are set in each process of the pool
_sandbox: Sandbox


def sandbox_for(grading: Grading, private: list[Path]) -> Sandbox:
    """Says so, before any upload runs, if uploads cannot be confined here."""
    try:
        sandbox = Sandbox(grading, private)
    except (GraderFault, OSError) as error:
        raise FairlabError(failed(error).error.strip().split("\n")[-1]) from None
    if sandbox.confinement.name == "none":
        print(
            f"Warning: uploads will run unconfined, because {sandbox.confinement.why_not}. "
            "They can read and change whatever you can. Press Ctrl+C to stop.",
            file=sys.stderr,
            flush=True,
        )
    return sandbox


def grade_uploads(
    uploads: Mapping[str, Path | None],
    grading: Grading,
    private: list[Path],
    *,
    previous: Mapping[str, Result] | None = None,
    jobs: int | None = None,
    locate: bool = True,
) -> Iterator[tuple[str, Result]]:
    """Each upload's result, as it is ready. One whose `previous` result is current is left out."""
    waiting, digests = {}, {key: _digest(path) for key, path in uploads.items()}
    for key, path in uploads.items():
        known = (previous or {}).get(key)
        if known and (known.upload != digests[key] or known.status is Status.GRADER_ERROR):
            known = None
        if known is None or not _is_current(known, grading):
            waiting[key] = (path, known, locate)
    if not waiting:
        return
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    with sandbox_for(grading, private) as sandbox:
        context = multiprocessing.get_context("fork")
        workers = min(jobs or cores or 1, len(waiting))
        pool = ProcessPoolExecutor(workers, context, _start, (grading, sandbox))
        try:
            futures = {pool.submit(_grade, *job): key for key, job in waiting.items()}
            done = len(uploads) - len(waiting)
            for future in tqdm(
                as_completed(futures), "Grading", len(uploads), initial=done, unit="upload"
            ):
                key = futures.pop(future)
                yield key, replace(_outcome(future, grading), upload=digests[key])
        finally:
            pool.shutdown(cancel_futures=True)


def _is_current(known: Result, grading: Grading) -> bool:
    """Results of format 1 have one fingerprint for all the questions."""
    has_fingerprints = any(question.tests for question in known.questions.values())
    return known.tests == grading.fingerprint and not (
        has_fingerprints and _changed(known, grading)
    )


def _changed(known: Result, grading: Grading) -> list[str]:
    tests = {name: question.tests for name, question in known.questions.items()}
    return [name for name in grading.questions if tests.get(name) != grading.fingerprint_of(name)]


def _digest(upload: Path | None) -> str:
    try:
        return upload_digest(upload)
    except OSError:
        return "unreadable"  # grading it then fails, and says why


def _outcome(future: "Future[Result]", grading: Grading) -> Result:
    try:
        return future.result()
    except BrokenProcessPool:
        return failed(GraderFault(_KILLED), grading)


def _start(grading: Grading, sandbox: Sandbox) -> None:
    global _grading, _sandbox
    _grading, _sandbox = grading, sandbox
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _grade(upload: Path | None, known: Result | None, locate: bool) -> Result:
    if upload is None:
        return refused(
            Refusal(RefusalKind.NO_NOTEBOOK, "The download has no files for it."), _grading
        )
    only = _changed(known, _grading) if known else None
    result = grade(upload, _grading, _sandbox, only, locate)
    if known is None or result.status is not Status.GRADED:
        return result
    questions = known.questions | result.questions
    return replace(result, questions={name: questions[name] for name in _grading.questions})
