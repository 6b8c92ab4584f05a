"""Grade many uploads on every core, and run only what has changed since their last results.

A question is graded again when its cases, data, library or installed packages have changed.
"""

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator, Mapping
from concurrent.futures import Future, ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from dataclasses import replace
from pathlib import Path

from autograder.runner.grade import failed, grade, refused
from autograder.runner.grading import Grading
from autograder.runner.notes import Refusal, RefusalKind
from autograder.runner.result import Result, State, Status
from autograder.runner.sandbox import Sandbox
from autograder.runner.upload import upload_digest
from autograder.runner.value_scoring import dataset_notes
from shared.execution.limits import GraderFault

_KILLED = (
    "A grading process was killed, perhaps for lack of memory. Run this again, with a lower --jobs."
)
_grading: Grading  # these two are set in each process of the pool
_sandbox: Sandbox


def grade_uploads(
    uploads: Mapping[str, Path | None],
    grading: Grading,
    private: list[Path],
    *,
    previous: Mapping[str, Result] | None = None,
    jobs: int | None = None,
    locate: bool = True,
    unconfined: bool = False,
) -> Iterator[tuple[str, Result]]:
    """Yield each upload's result as it is ready, but none whose `previous` result is current.

    Unless `unconfined`, raise CannotConfine before any upload runs where they cannot be confined.
    """
    waiting, digests = {}, {key: _digest(path) for key, path in uploads.items()}
    for key, path in uploads.items():
        known = (previous or {}).get(key)
        is_void = known and (known.status is Status.GRADER_ERROR or known.holds)
        if known and (is_void or known.upload != digests[key]):
            known = None
        if known is None or known.tests != grading.fingerprint or _is_stale(known, grading):
            waiting[key] = (path, known, locate)
    if not waiting:
        return
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    with Sandbox(grading, private, unconfined=unconfined) as sandbox:
        context = multiprocessing.get_context("fork")
        workers = min(jobs or cores or 1, len(waiting))
        pool = ProcessPoolExecutor(workers, context, _start, (grading, sandbox))
        try:
            futures = {pool.submit(_grade, *job): key for key, job in waiting.items()}
            for future in as_completed(futures):
                key = futures.pop(future)
                yield key, replace(_outcome(future, grading), upload=digests[key])
        finally:
            pool.shutdown(cancel_futures=True)


def _is_stale(known: Result, grading: Grading) -> bool:
    """Return True if a question has changed. A refused upload has no questions."""
    return any(q.tests for q in known.questions.values()) and bool(_changed(known, grading))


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
    kept = [questions[name] for name in _grading.questions if name not in result.questions]
    return replace(
        result,
        notes=(*dataset_notes(kept), *result.notes),
        questions={name: questions[name] for name in _grading.questions},
        untouched=result.untouched and all(q.state is State.UNANSWERED for q in kept),
    )
