"""Fairness metrics for binary decisions and their scores.

Arguments come in the order label, prediction (or scores), group, as lists, arrays or pandas
columns. Groups may have any names, and several columns of them give intersections. A gap is the
largest group's value minus the smallest, or with `between=(a, b)` a's value minus b's.
"""

from shared.metrics.amplification import bias_amplification, gap_amplification
from shared.metrics.bootstrap import Interval, bootstrap_interval, gap_intervals
from shared.metrics.calibration import (
    calibration_gap,
    calibration_table,
    expected_calibration_error,
    group_calibration_errors,
    well_calibration_error,
)
from shared.metrics.gaps import (
    conditional_equal_opportunity_gap,
    conditional_gaps,
    conditional_use_accuracy_gap,
    demographic_parity_gap,
    disparate_impact_ratio,
    equal_opportunity_gap,
    equalized_odds_gap,
    equalizing_disincentives_gap,
    overall_accuracy_gap,
    rate_gap,
    rate_gaps,
    treatment_equality_gap,
)
from shared.metrics.individual import (
    counterfactual_flip_rate,
    generalized_entropy_index,
    theil_index,
)
from shared.metrics.rates import RATES, expected_rates, group_rates
from shared.metrics.scores import group_auc, negative_balance_gap, positive_balance_gap
from shared.metrics.undefined import UndefinedMetricWarning

__all__ = [
    "RATES",
    "Interval",
    "UndefinedMetricWarning",
    "bias_amplification",
    "bootstrap_interval",
    "calibration_gap",
    "calibration_table",
    "conditional_equal_opportunity_gap",
    "conditional_gaps",
    "conditional_use_accuracy_gap",
    "counterfactual_flip_rate",
    "demographic_parity_gap",
    "disparate_impact_ratio",
    "equal_opportunity_gap",
    "equalized_odds_gap",
    "equalizing_disincentives_gap",
    "expected_calibration_error",
    "expected_rates",
    "gap_amplification",
    "gap_intervals",
    "generalized_entropy_index",
    "group_auc",
    "group_calibration_errors",
    "group_rates",
    "negative_balance_gap",
    "overall_accuracy_gap",
    "positive_balance_gap",
    "rate_gap",
    "rate_gaps",
    "theil_index",
    "treatment_equality_gap",
    "well_calibration_error",
]
