"""What the benchmarks of the embeddings have in common."""

import argparse
import os
import resource
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any, NamedTuple

from shared.embeddings import Embedding


class Run(NamedTuple):
    result: Any
    cpu_seconds: float
    megabytes: float


def in_fresh_process(function: Callable[..., Any], *arguments: Any) -> Run:
    """The call's result, its CPU time on one thread, and the process's peak memory."""
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as pool:
        return pool.submit(_measured, function, *arguments).result()


def _measured(function: Callable[..., Any], *arguments: Any) -> Run:
    start = time.process_time()
    result = function(*arguments)
    unit = 1 if sys.platform == "darwin" else 1024
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit
    return Run(result, time.process_time() - start, peak / 1e6)


def add_file_option(parser: argparse.ArgumentParser, flag: str, usual_name: str, what: str) -> None:
    """An option for a file, which is by default the usual one in FAIRLAB_CHECK_DATA, or None."""

    def existing(name: str) -> Path:
        if not Path(name).is_file():
            raise argparse.ArgumentTypeError(f"there is no file {name}")
        return Path(name)

    folder = os.environ.get("FAIRLAB_CHECK_DATA")
    usual = Path(folder, usual_name) if folder else None
    parser.add_argument(
        flag,
        type=existing,
        default=usual if usual and usual.is_file() else None,
        help=f"{what} (default: $FAIRLAB_CHECK_DATA/{usual_name})",
    )


def wordsim(embedding: Embedding, ratings: Path) -> tuple[float, int]:
    """Spearman's rho of cosines with the rated similarities, and how many pairs have vectors."""
    from scipy.stats import spearmanr

    lines = ratings.read_text(encoding="utf-8-sig").splitlines()
    rows = [line.split("\t") for line in lines if line.strip() and not line.startswith("#")]
    known = [row for row in rows if not embedding.missing(row[:2])]
    cosines = [embedding[first] @ embedding[second] for first, second, _ in known]
    return float(spearmanr(cosines, [float(row[2]) for row in known]).statistic), len(known)


def report_targets(targets: dict[str, bool]) -> int:
    """Print each target with its verdict, and return the exit status."""
    for target, met in targets.items():
        print(f"{'met   ' if met else 'MISSED'}  {target}")
    return int(not all(targets.values()))
