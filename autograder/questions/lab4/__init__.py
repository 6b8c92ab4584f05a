"""Lab 4's graded questions, in the notebook's order."""

from autograder.questions.lab4.hull import UPPER_HULL
from autograder.questions.lab4.lottery import LOTTERY_CHANCES
from autograder.questions.lab4.penalties import COVARIANCE_PENALTY, OPPORTUNITY_PENALTY
from autograder.questions.lab4.point import EQUALIZED_ODDS_POINT
from autograder.questions.lab4.pruning import FEATURE_PARITY_MASK
from autograder.questions.lab4.repair import REPAIR
from autograder.questions.lab4.reweighing import REWEIGH
from autograder.questions.lab4.thresholds import GROUP_THRESHOLDS

QUESTIONS = [
    FEATURE_PARITY_MASK,
    REWEIGH,
    REPAIR,
    COVARIANCE_PENALTY,
    OPPORTUNITY_PENALTY,
    GROUP_THRESHOLDS,
    UPPER_HULL,
    EQUALIZED_ODDS_POINT,
    LOTTERY_CHANCES,
]
