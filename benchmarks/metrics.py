"""The bootstrap beside fairlearn's, and how the metrics and the hull grow with the rows.

Run `python -m benchmarks.metrics`. Times are CPU time on one thread. A missed target fails.

n log n grows 12.3-fold from 20,000 to 200,000 rows, and a growth of 25% more than that fails.
`group_auc`, a sort and binary searches, measures a little above n log n.
"""

import argparse
import math
import sys
import time
from collections.abc import Callable
from functools import partial

import fairlearn.metrics as fairlearn
import numpy as np
from threadpoolctl import threadpool_limits

from shared import metrics
from shared.data.credit import CreditWorld
from shared.mitigation.lottery import roc_points
from solutions.lab4.odds import upper_hull

ROWS, MORE_ROWS = 20_000, 200_000
RESAMPLES = 1000
LEAST_SPEED_UP = 100
N_LOG_N = MORE_ROWS * math.log(MORE_ROWS) / (ROWS * math.log(ROWS))
# The larger arrays outgrow the processor's cache. Growth like n^1.5 would still be 32-fold.
ALLOWANCE = 1.25

FAIRLEARN_RATES = {
    "selection_rate": fairlearn.selection_rate,
    "tpr": fairlearn.true_positive_rate,
    "fpr": fairlearn.false_positive_rate,
}
Job = Callable[[], object]


def seconds(job: Job, repeats: int = 7) -> float:
    """The fastest of several runs, which other programs disturb the least."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        job()
        times.append(time.process_time() - start)
    return min(times)


def columns(rows: int) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    people = CreditWorld().sample(rows)
    return people.label, (people.oracle >= 0.5).astype(int), people.oracle, people.group


def bootstrap_is_fast(fairlearn_resamples: int) -> bool:
    label, prediction, _, group = columns(ROWS)

    def with_fairlearn() -> object:
        return fairlearn.MetricFrame(
            metrics=FAIRLEARN_RATES,
            y_true=label,
            y_pred=prediction,
            sensitive_features=group,
            n_boot=fairlearn_resamples,
            ci_quantiles=[0.025, 0.975],
            random_state=0,
        ).difference_ci()

    rates = list(FAIRLEARN_RATES)
    ours = seconds(
        partial(metrics.gap_intervals, label, prediction, group, rates=rates, resamples=RESAMPLES)
    )
    theirs = seconds(with_fairlearn, repeats=1) * RESAMPLES / fairlearn_resamples
    scaled = "" if fairlearn_resamples == RESAMPLES else f" (scaled from {fairlearn_resamples})"
    print(f"{RESAMPLES:,} resamples of {len(rates)} gaps on {ROWS:,} rows")
    print(f"  gap_intervals {ours:.4f} s, MetricFrame {theirs:.1f} s{scaled}")
    print(f"  {theirs / ours:,.0f} times faster; the target is {LEAST_SPEED_UP}\n")
    return theirs / ours >= LEAST_SPEED_UP


def jobs(rows: int) -> dict[str, Job]:
    label, prediction, scores, group = columns(rows)
    calls = [
        partial(metrics.group_rates, label, prediction, group),
        partial(metrics.equalized_odds_gap, label, prediction, group),
        partial(metrics.conditional_gaps, "tpr", label, prediction, group, np.arange(rows) % 5),
        partial(metrics.gap_intervals, label, prediction, group),
        partial(metrics.calibration_gap, label, scores, group),
        partial(metrics.positive_balance_gap, label, scores, group),
        partial(metrics.group_auc, scores, group),
        partial(metrics.theil_index, label, prediction),
    ]
    named: dict[str, Job] = {call.func.__name__: call for call in calls}
    return named | {"ROC curve and hull": lambda: upper_hull(roc_points(scores, label))}


def growth_is_n_log_n() -> bool:
    print(f"{'milliseconds':24}{ROWS:>10,}{MORE_ROWS:>10,}    growth")
    larger, growths = jobs(MORE_ROWS), []
    for name, job in jobs(ROWS).items():
        few, many = seconds(job), seconds(larger[name])
        growths.append(many / few)
        print(f"{name:24}{1000 * few:10.2f}{1000 * many:10.2f}{growths[-1]:10.1f}")
    print(f"n log n grows {N_LOG_N:.1f}-fold; the limit is {ALLOWANCE * N_LOG_N:.1f}")
    return max(growths) <= ALLOWANCE * N_LOG_N


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--full", action="store_true", help="time all of fairlearn's resamples, not 50 (minutes)"
    )
    fairlearn_resamples = RESAMPLES if parser.parse_args().full else 50
    with threadpool_limits(1):
        met = [bootstrap_is_fast(fairlearn_resamples), growth_is_n_log_n()]
    sys.exit(0 if all(met) else "A target was missed.")


if __name__ == "__main__":
    main()
