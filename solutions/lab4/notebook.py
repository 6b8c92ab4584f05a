# %% [markdown]
# # Lab 4: fair classifiers before, during and after training
#
# A lender's model approves one group far less often than another. You will find out where that gap
# comes from, build the standard remedies, and see what each one costs and who pays.
#
# **Goals.** By the end you can
# - trace a gap to the world, the model or the decision rule;
# - mitigate it before training (reweighing), during training (a penalty) and after it
#   (thresholds, equalized odds);
# - read a table of methods with its uncertainty, and say what biased labels do to it;
# - write a mitigation plan that fits a legal constraint;
# - find out what is wrong with the records of a lender that you know nothing about.
#
# **Prerequisites.** NumPy masks and sorting, logistic regression, and the chain rule. The fairness
# criteria are recalled below. You need neither PyTorch nor HW3.
#
# **Expected time.** About five and a half hours for the required work, by our estimate, in three sittings.
# Each part gives its own time. Nothing required depends on what is marked optional, which adds about
# five hours. Run the provided cells; you need not read their code.
#
# **Predict, then see.** Before each main experiment, type a one-line guess between the quotes of
# `grader.guess`. The experiment prints its result under your guess. Guesses earn no points, and a
# wrong one teaches the most.

# %%
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
from IPython.display import display

from shared import metrics
from shared.data.adult import load_adult
from shared.data.credit import FEATURES, TRUE_COEFFICIENTS, CreditWorld
from shared.desk import Checker
from shared.mitigation.logistic import LogisticModel, fit_logistic, with_group
from shared.mitigation.lottery import ThresholdLottery, roc_points
from shared.mitigation.probe import probe_auc
from shared.mitigation.resampling import resample
from shared.mitigation.withholding import fit_withholding, generalized_error_rates
from shared.plots.charts import plot_bars, plot_by_group, plot_sweep
from shared.plots.style import use_style
from solutions.lab4.demos.comparison import Method, compare, rates_by_group
from solutions.lab4.demos.contest import try_entry
from solutions.lab4.demos.explorer import LotteryExplorer, Setting
from solutions.lab4.demos.method_table import plot_methods
from solutions.lab4.demos.provided import provided_methods, recorded_adversaries, recorded_encoder
from solutions.lab4.demos.pruning import compare_remedies
from solutions.lab4.demos.roc import plot_curves, plot_hulls, plot_lotteries
from solutions.lab4.demos.study import Rule, Study, aware, blind
from solutions.lab4.demos.table_view import TableView

grader = Checker("lab4")
use_style()

# %% [markdown]
# ## Part 1. Diagnose
#
# *About 25 minutes.*
#
# With real data you never learn a person's true chance to repay, so you cannot tell a model's error
# from a fact about the world. We therefore start in a made-up world whose causes we know.
#
# - Each applicant has three **features** (income, length of credit history, debt), a **group** $a$
#   and a **label** $y$, which is 1 for repaying the loan and 0 for **defaulting** on it.
# - The features are standardised: in group 0 each has mean 0 and standard deviation 1. So a history
#   of -1 is a short one, and the coefficients can be compared with each other.
# - Group 1 is 30% of the applicants. Its members earn less, which does lower their chance to repay.
# - In group 0, a longer history means a better chance to repay. Group 1's histories are shorter, but
#   for them a short history says little: think of newcomers to a country.
# - Debt lowers the chance to repay, and is alike in both groups.
# - The **oracle** is each person's true chance to repay. No model can know more.
#
# A **gap** is group 0's rate minus group 1's. Each criterion asks for some gaps to be 0:
#
# | Rate | Meaning | A gap of 0 is called |
# |---|---|---|
# | Approval rate | The share approved | Demographic parity, or just parity |
# | True positive rate (TPR) | The share approved among those who repay | Equal opportunity |
# | False positive rate (FPR) | The share approved among those who default | With the TPR gap: equalized odds |
# | Positive predictive value (PPV) | The share who repay among the approved | Predictive parity |
#
# A group's **base rate** is its share with label 1. A model gives each applicant a **score**, its
# estimate of their chance to repay. A **decision rule** turns that into yes or no, usually by a
# **threshold**: the lowest score that is approved.
#
# Models learn on a training set, thresholds are set on a validation set, and we report on a test set.
# The **plain model** is a logistic regression that is not told the group, with a threshold of 0.5.
# Here are its rates. The approval rate is called `selection_rate`.

# %%
SEED = 0  # When you are done, try another: a lesson worth keeping does not depend on it.
world = CreditWorld(minority_share=0.3)
train, validation, test = world.splits(SEED)
credit = Study(train, validation, test)
approving_everybody = ("approving everybody", test.label.mean())  # an accuracy to beat

metrics.group_rates(test.label, credit.plain.decide(test.features), test.group).round(3)

# %% [markdown]
# ### Follow the gap
#
# In the table above, compare the gap in approvals with the gap in base rates. To see where the
# difference comes from, we measure the gap at each stage: in who repays, in the mean score, and in who
# is approved. We do so for the oracle too. Who repays is a random draw from the oracle's chances. So
# the gap in who repays and the gap in the oracle's mean score differ only by noise, about 0.01 here.
#
# One suspect is the model's form. It has a single history coefficient for two groups in which
# history means different things. So we also fit an **interaction model**. It gets the group, and the
# group's product with each feature, so it can learn separate coefficients for each group.
#
# **Predict.** Approve whoever has a true chance to repay of 0.5 or more. Is that approval gap smaller
# than the gap in who repays, the same, or larger?

# %%
grader.guess("oracle", "")


# %%
def fit_interaction_model(study: Study) -> LogisticModel:
    rows = with_group(study.train.features, study.train.group, interactions=True)
    return fit_logistic(rows, study.train.label)


# Each section adds its methods here, for the table of part 5. A method fits a rule: a function from
# features and groups to each person's chance of approval, which is mostly just 0 or 1.
methods = {
    "plain model": Method(lambda study: blind(study.plain), "none"),
    "interaction model": Method(
        lambda study: aware(fit_interaction_model(study), True), "model", group_at_decision=True
    ),
}

scorers = {
    "oracle": test.oracle,
    "plain model": credit.plain.scores(test.features),
    "interaction model": fit_interaction_model(credit).scores(
        with_group(test.features, test.group, interactions=True)
    ),
}
stages = pd.DataFrame({"repays": {"world": credit.gap(test.label)}}).rename_axis("source")
for scorer, chances in scorers.items():
    stages.loc[scorer, "mean score"] = credit.gap(chances)
    stages.loc[scorer, "approved"] = credit.gap(chances >= 0.5)
    print(f"Accuracy of the {scorer}: {np.mean((chances >= 0.5) == test.label):.3f}")
plot_bars(stages, "gap (group 0 minus group 1)")
grader.reveal(
    "oracle",
    f"The gap in who repays is {stages.loc['world', 'repays']:.3f}, "
    f"and the oracle's approval gap is {stages.loc['oracle', 'approved']:.3f}.",
)

# %% [markdown] written="where_the_gap_grows"
# ### Where does the gap grow?
#
# Use the bar chart to split the plain model's approval gap into three parts: what is in the world,
# what the threshold of 0.5 adds even to the oracle, and what the model's error adds. Give a number for
# each; either measure of the world will do. Which part does a model remove by estimating the chances
# better, and what happens to accuracy when it does?

# %% [markdown]
# ### What a smaller group does (optional)
#
# One history coefficient has to serve both groups, and every training row has the same say in it.
# Read these panels from right to left, as group 1 shrinks. Whose true coefficient does the learnt one
# approach? Whose scores fall below the oracle's? Would overall accuracy have warned you?

# %%
by_share = pd.DataFrame(index=pd.Index([0.03, 0.1, 0.3, 0.5], name="group 1's share"))
for share in by_share.index:
    people = CreditWorld(minority_share=share).sample(40_000, SEED)
    fitted = fit_logistic(people.features, people.label)
    misses = fitted.scores(people.features) - people.oracle
    by_share.loc[share, "learnt"] = fitted.coefficients[FEATURES.index("history")]
    by_share.loc[share, "accuracy"] = np.mean(fitted.decide(people.features) == people.label)
    for a in (0, 1):
        by_share.loc[share, f"true in group {a}"] = TRUE_COEFFICIENTS[a, FEATURES.index("history")]
        by_share.loc[share, f"group {a}"] = misses[people.group == a].mean()
plot_sweep(
    {
        "history coefficient": by_share[["true in group 0", "true in group 1", "learnt"]],
        "mean of score minus oracle": by_share[["group 0", "group 1"]],
        "overall accuracy": by_share[["accuracy"]],
    },
    scale="log",
)

# %% [markdown] question="feature_parity_mask"
# ### Prune for feature parity
#
# A model can also be more one-sided than its data, through the way it is trained. Leino et al. (2019)
# measure **bias amplification** as the share predicted 1 minus the share with label 1. They show that
# with little data, gradient descent gives too much weight to **weak features**, those that say little
# about the label. If most of them point to one class, the model predicts that class too often.
#
# Their first remedy is **feature parity**. A feature points to class 1 if its coefficient is
# positive, and to class 0 if it is negative. With $P$ positive and $N$ negative ones among the $d$
# coefficients, keep the $\min(P, N)$ of each sign that have the largest absolute value.
#
# **Task.** Return the mask of the features to keep.
#
# **Example.** One coefficient is negative, so one of each sign stays.
#
# ```pycon
# >>> feature_parity_mask(np.array([0.2, -0.5, 0.9, 0.4]))
# array([False,  True,  True, False])
# ```

# %%
from solutions.lab4.pruning import feature_parity_mask

# %% [markdown]
# The toy task below has two equally common classes, one strong feature for each, and 200 weak
# features that all point to class 1. We try four remedies, and train again after each:
#
# - feature parity by the **learnt signs** of the coefficients;
# - feature parity by the **true signs**, which we know only because we made the task;
# - **experts**, the paper's second remedy: keep only the strongest few features of each sign, as many
#   as leaves the least bias on held-out rows without losing accuracy there;
# - **centring**: keep every feature, and subtract its mean.
#
# **Predict.** Which remedy removes the bias and loses no accuracy?

# %%
grader.guess("pruning", "")

# %%
if grader.ready("feature_parity_mask"):
    pruning = compare_remedies(feature_parity_mask, SEED)
    plot_sweep(
        {"bias amplification": pruning["bias"], "accuracy": pruning["accuracy"]}, scale="log"
    )
    grader.reveal(
        "pruning",
        f"The least biased remedy is '{pruning['bias'].abs().mean().idxmin()}', "
        f"and the most accurate is '{pruning['accuracy'].mean().idxmax()}'.",
    )

# %% [markdown]
# <details><summary>Why? Open this once you have seen the result.</summary>
#
# More data shrinks the bias. With little data many weak features get the wrong sign, so parity by the
# learnt signs helps little. Parity by the true signs removes most of the bias, but it drops 200 useful
# features and so costs accuracy. With 300 rows, experts remove a good part of it at almost no cost.
#
# Centring does best here. Every weak feature has a positive mean, so together they push every score
# up. The intercept should cancel that, but gradient descent stops before it has grown enough. Centred
# features have mean 0, and leave nothing to cancel. That is a fact about this task, not a general cure.
#
# </details>

# %% [markdown]
# ## Part 2. Before training: change the data
#
# *About 25 minutes.*

# %% [markdown] question="reweigh"
# ### Reweigh
#
# In the training data the group predicts the label, and a model will learn that. Reweighing (Kamiran
# and Calders 2012) changes no record, only how much each one counts, so that group and label become
# independent. A row with group $a$ and label $y$ gets the weight
#
# $$w(a, y) = \frac{P(a)\,P(y)}{P(a, y)},$$
#
# where $P(a)$, $P(y)$ and $P(a, y)$ are the shares of all $n$ rows that have that group, that label,
# and both. It is how common the combination would be under independence, over how common it is.
#
# **Task.** Return the $(n,)$ weights, for any number of groups. Here and in every question, leave
# the arguments unchanged.
#
# **Example.** The first row's weight is $\frac{3/4 \cdot 2/4}{2/4} = 0.75$.
#
# ```pycon
# >>> reweigh(np.array([0, 0, 0, 1]), np.array([1, 1, 0, 0]))
# array([0.75, 0.75, 1.5 , 0.5 ])
# ```

# %%
from solutions.lab4.preprocessing import reweigh

# %% [markdown]
# We hand the same weights to two models: a **blind** one, which sees only the features, and an
# **aware** one, which also gets the group as a column.
#
# The weights average 1, but they are not free. Unequal weights make estimates noisier, as if there
# were only $(\sum w)^2 / \sum w^2$ rows: the **effective sample size**.
#
# **Predict.** Whose approval gap do the weights shrink more: the blind model's, or the aware model's?

# %%
grader.guess("reweighing", "")

# %%
if grader.ready("reweigh"):

    def fit_weighted(study: Study, sees_group: bool, reweighed: bool = True) -> Rule:
        data = study.train
        weights = reweigh(data.group, data.label) if reweighed else None
        rows = with_group(data.features, data.group) if sees_group else data.features
        model = fit_logistic(rows, data.label, weights=weights)
        return aware(model) if sees_group else blind(model)

    methods["reweighing, blind"] = Method(partial(fit_weighted, sees_group=False), "before")
    methods["reweighing, aware"] = Method(
        partial(fit_weighted, sees_group=True), "before", group_at_decision=True
    )

    row_weights = np.asarray(reweigh(train.group, train.label))
    effective_size = row_weights.sum() ** 2 / np.sum(row_weights**2)
    print(f"Effective sample size: {effective_size:,.0f} of {len(train):,} rows")
    reweighing = pd.DataFrame(
        {
            "blind": credit.measure(fit_weighted(credit, False, reweighed=False)),
            "blind, reweighed": credit.measure(fit_weighted(credit, False)),
            "aware": credit.measure(fit_weighted(credit, True, reweighed=False)),
            "aware, reweighed": credit.measure(fit_weighted(credit, True)),
        }
    ).T.rename_axis("model")
    display(reweighing.round(3))
    approval_gaps = pd.DataFrame(
        reweighing["approval gap"].to_numpy().reshape(2, 2),
        index=pd.Index(["blind", "aware"], name="model"),
        columns=["unweighted", "reweighed"],
    )
    plot_bars(approval_gaps, "approval gap")
    shrinkage = approval_gaps["unweighted"] - approval_gaps["reweighed"]
    grader.reveal(
        "reweighing",
        f"The blind model's gap shrinks by {shrinkage['blind']:.3f}, "
        f"and the aware model's by {shrinkage['aware']:.3f}.",
    )

# %% [markdown] written="same_weights"
# ### Same weights, different effect
#
# Explain why the same weights do so much more for one model than for the other. Start from a model
# with no features, only an intercept for each group: what would it predict for each group after
# reweighing?

# %% [markdown] question="repair"
# ### Repair a feature
#
# A blind model still finds the group through **proxies**: features whose distribution differs by
# group. The repair of Feldman et al. (2015) gives a feature the same distribution in every group,
# and keeps the order of people within each. A value $x$ of a person in group $a$ becomes
#
# $$(1 - \lambda)\,x + \lambda \cdot \operatorname{median}_g\, Q_g\big(F_a(x)\big).$$
#
# - $F_a(x)$ is the **rank** of $x$ in its own group's training sample: the share of that sample below
#   $x$, plus **half** the share equal to $x$. It runs from 0 to 1.
# - $Q_g(u)$ is group $g$'s quantile at rank $u$, which is `np.quantile(samples[g], u)`.
# - The median is over all $G$ samples, the person's own included, whatever their sizes.
# - The **level** $\lambda$ runs from 0 (no repair) to 1 (the full repair).
#
# Ranks come from the training samples, so a new applicant can be repaired alone.
#
# **Task.** Return the $(n,)$ repaired values of one feature. The cells below pass thousands of values,
# so loop over the groups and not over the values.
#
# **Example.** In group 0 the value 1.5 has rank 0.5. The two groups' quantiles there are 1.5 and 20,
# and their median is 10.75. The value 1 ties with one of the sample, so it has rank $1/4 + 1/8$.
#
# ```pycon
# >>> samples = [np.array([0.0, 1.0, 2.0, 3.0]), np.array([10.0, 20.0, 30.0])]
# >>> repair(np.array([1.5, 1.0]), np.array([0, 0]), samples, 1.0)
# array([10.75  ,  9.3125])
# >>> repair(np.array([1.5]), np.array([0]), samples, 0.25)
# array([3.8125])
# ```
#
# <details><summary>Hint: ranks without a loop over the values</summary>
#
# On a sorted sample, `np.searchsorted` counts what lies below each value. With `side="right"` it counts
# what lies at or below it. `np.quantile` takes a whole array of ranks.
#
# </details>

# %%
from solutions.lab4.preprocessing import repair

# %% [markdown]
# To test the repair we train a **probe**: a model that tries to tell the group from the repaired
# features. Its **AUC** (area under the curve) is the chance that it ranks a random member of group 1
# above a random member of group 0, so 0.5 is guessing and 1 is perfect.
#
# Two cautions. The repair needs each applicant's group when it decides. And it treats one
# feature at a time, which is enough here only because our features are independent within a group.
#
# **Predict.** How much accuracy does the full repair cost: under 0.01, about 0.05, or about 0.10?
# And does any of the four gaps grow?

# %%
grader.guess("repair", "")

# %%
if grader.ready("repair"):

    def repaired(study: Study, rows: np.ndarray, group: np.ndarray, level: float) -> np.ndarray:
        known = [study.train.features[study.train.group == a] for a in (0, 1)]
        columns = range(rows.shape[1])
        return np.column_stack(
            [repair(rows[:, j], group, [part[:, j] for part in known], level) for j in columns]
        )

    def fit_repaired(study: Study, level: float = 1.0) -> Rule:
        data = study.train
        model = fit_logistic(repaired(study, data.features, data.group, level), data.label)
        return lambda rows, group: model.decide(repaired(study, rows, group, level))

    methods["repair"] = Method(fit_repaired, "before", group_at_decision=True, labels=False)

    at_level = {x: repaired(credit, test.features, test.group, x) for x in (0, 0.5, 1)}
    histories = {f"level {x}": rows[:, FEATURES.index("history")] for x, rows in at_level.items()}
    plot_by_group(histories, test.group, "history")

    by_level = pd.DataFrame({x: credit.measure(fit_repaired(credit, x)) for x in at_level})
    by_level = by_level.T.rename_axis("repair level")
    by_level["probe"] = [probe_auc(rows, test.group) for rows in at_level.values()]
    plot_sweep(
        {
            "probe's AUC": by_level[["probe"]],
            "gap": by_level.filter(like="gap"),
            "accuracy": by_level[["accuracy"]],
        },
        levels={"probe's AUC": ("guessing", 0.5), "accuracy": approving_everybody},
    )
    change = by_level.loc[1] - by_level.loc[0]
    grader.reveal(
        "repair",
        f"Accuracy changes by {change['accuracy']:+.3f}, the approval gap by "
        f"{change['approval gap']:+.3f} and the PPV gap by {change['PPV gap']:+.3f}.",
    )

# %% [markdown]
# ## Part 3. During training: change the loss
#
# *About 35 minutes.*

# %% [markdown] question="covariance_penalty"
# ### The covariance penalty
#
# A lender is often forbidden to use the group when deciding, but may use it when training. We would
# like to penalise the approval gap, but decisions jump, so that gap has no useful gradient. Zafar et
# al. (2017) use a smooth stand-in: the covariance between the group and the **logit**,
# which is the model's output before the sigmoid turns it into a score.
#
# Let $\theta$ be the $(d,)$ coefficients, $x_i$ row $i$ of the $(n, d)$ features, $a_i$ its group and
# $\bar a$ the mean of the $a_i$. The covariance of $a_i$ with the logit $x_i^\top \theta$ is linear
# in $\theta$:
#
# $$\operatorname{cov} = c^\top \theta, \qquad c = \frac{1}{n} \sum_{i=1}^{n} (a_i - \bar a)\, x_i,
# \qquad \text{penalty} = \frac{\mu}{2}\, \operatorname{cov}^2 .$$
#
# Here $c$ has shape $(d,)$, and $\mu$ is the **strength**. Zafar et al. put a limit on the covariance. We
# minimise the usual log loss plus this penalty instead. The intercept adds the same to every logit, so it does not
# change the covariance. The covariance is 0 exactly when the groups' mean logits are equal, which is
# close to parity but not the same.
#
# **Task.** Return the penalty and its $(d,)$ gradient with respect to $\theta$, as a pair. Derive the
# gradient with the chain rule.
#
# **Example.** Here $c = (1, 0.5)$ and $\theta = (1, 2)$, so the covariance is 2. The strength is 3.
#
# ```pycon
# >>> features = np.array([[0.0, 1.0], [4.0, 3.0]])
# >>> penalty, gradient = covariance_penalty(np.array([1.0, 2.0]), features, np.array([0, 1]), 3.0)
# >>> print(penalty, gradient)
# 6.0 [6. 3.]
# ```

# %%
from solutions.lab4.penalties import covariance_penalty

# %% [markdown]
# We train at six strengths. The middle panel shows how the coefficients change. A gap does not say at
# what level the groups meet, so the table gives each group's own rates.
#
# **Predict.** The plain model approves about 83% of group 0 and 47% of group 1. If a strong penalty
# makes those shares equal, and the threshold stays at 0.5, at what share do they meet?

# %%
grader.guess("penalty", "")


# %%
def sweep_strengths(fit: Callable[[Study, float], LogisticModel]) -> pd.DataFrame:
    """Train at several strengths, and show what each does."""
    results = {}
    for strength in (0, 1, 3, 10, 30, 300):
        model = fit(credit, strength)
        coefficients = dict(zip(FEATURES, model.coefficients, strict=True))
        rule = blind(model)
        results[strength] = credit.measure(rule) | credit.own_rates(rule) | coefficients
    sweep = pd.DataFrame(results).T.rename_axis("strength")
    plot_sweep(
        {
            "gap": sweep.filter(like="gap"),
            "coefficient": sweep[list(FEATURES)],
            "accuracy": sweep[["accuracy"]],
        },
        scale="symlog",
        levels={"accuracy": approving_everybody},
    )
    display(sweep[["accuracy", *rates_by_group(sweep)]].round(3))
    return sweep


# %%
if grader.ready("covariance_penalty"):

    def fit_for_parity(study: Study, strength: float = 300) -> LogisticModel:
        rows, group, label = study.train.features, study.train.group, study.train.label
        return fit_logistic(
            rows, label, penalty=lambda theta: covariance_penalty(theta, rows, group, strength)
        )

    methods["penalty, parity"] = Method(
        lambda study: blind(fit_for_parity(study)), "during", labels=False
    )
    parity_sweep = sweep_strengths(fit_for_parity)
    strongest = parity_sweep.loc[300]
    grader.reveal(
        "penalty",
        f"At strength 300 it approves {strongest['approved, group 0']:.0%} of group 0 "
        f"and {strongest['approved, group 1']:.0%} of group 1.",
    )

# %% [markdown] question="growing_gap"
# ### Read the gaps
#
# In the figure above, one of the four gaps is further from 0 at strength 300 than with no penalty. Find it.
# About how far from 0 does it end?
#
# - `"a"`: 0.12
# - `"b"`: 0.22
# - `"c"`: 0.32
# - `"d"`: 0.42

# %% value="growing_gap"
growing_gap = ...

# %% [markdown] written="bent_coefficients"
# ### Who pays for the penalty?
#
# Lipton, McAuley and Chouldechova (2018) asked what a model must do to reach parity if it may not use the
# group when it decides. The first two questions follow their argument.
#
# 1. What happens to the history coefficient under a strong penalty, and why does the model do that?
# 2. Two members of group 0 differ only in the length of their history. Which is more likely to
#    repay, and which gets the higher score?
# 3. Compare each group's rates at strengths 0 and 300. Name someone who pays for the penalty, and quote
#    the rate that shows it.

# %% [markdown] question="opportunity_penalty"
# ### The penalty for equal opportunity
#
# Equal opportunity compares only the people who repay. So its stand-in is the same penalty on the
# rows with label 1 alone: $n$ is their number, and $\bar a$ is their mean group.
#
# **Task.** Return that penalty and its gradient. You may call `covariance_penalty`.
#
# **Example.** These are the two rows of the last example, and a third with label 0.
#
# ```pycon
# >>> features = np.array([[0.0, 1.0], [4.0, 3.0], [9.0, 9.0]])
# >>> group, label = np.array([0, 1, 1]), np.array([1, 1, 0])
# >>> penalty, gradient = opportunity_penalty(np.array([1.0, 2.0]), features, group, label, 3.0)
# >>> print(penalty, gradient)
# 6.0 [6. 3.]
# ```

# %%
from solutions.lab4.penalties import opportunity_penalty

# %% [markdown]
# Which gap does this penalty close? Does it treat the history coefficient any better than the last?

# %%
if grader.ready("covariance_penalty", "opportunity_penalty"):

    def fit_for_opportunity(study: Study, strength: float = 300) -> LogisticModel:
        rows, group, label = study.train.features, study.train.group, study.train.label
        return fit_logistic(
            rows,
            label,
            penalty=lambda theta: opportunity_penalty(theta, rows, group, label, strength),
        )

    methods["penalty, opportunity"] = Method(
        lambda study: blind(fit_for_opportunity(study)), "during"
    )
    opportunity_sweep = sweep_strengths(fit_for_opportunity)

# %% [markdown]
# > **A new sitting starts here.** If you have closed the notebook, run the cells above again first.

# %% [markdown]
# ## Part 4. After training: change the decision rule
#
# *About 140 minutes.*
#
# These methods need only scores, so they work on a model that you cannot retrain. In return they
# need each applicant's group. We use the plain model's scores throughout.

# %% [markdown] question="group_thresholds"
# ### A threshold for each group
#
# The most direct way to parity is to approve the same share $r$ of each group, best scores first. A
# person is approved if their score is **at least** their group's threshold. A finite group cannot
# always meet $r$ exactly, so group $g$ gets the highest threshold that approves enough:
#
# $$t_g = \max \{\, t : \text{the share of group } g \text{ with score} \ge t \text{ is at least } r \,\}.$$
#
# **Task.** Return the $(G,)$ thresholds. Each is one of its group's own scores. Rounding $r$ times
# the group's size up is fine: the checks avoid rates at which floating point would spoil that.
#
# **Example.** One group has four scores. For $r = 0.5$ the best two are enough. For $r = 0.6$ they are
# too few.
#
# ```pycon
# >>> scores, group = np.array([0.3, 0.5, 0.1, 0.4]), np.array([0, 0, 0, 0])
# >>> group_thresholds(scores, group, 0.5)
# array([0.4])
# >>> group_thresholds(scores, group, 0.6)
# array([0.3])
# ```

# %%
from solutions.lab4.thresholds import group_thresholds

# %% [markdown]
# For parity, we set $r$ to the plain model's overall approval rate, so the number of loans stays as
# it was. For equal opportunity the same function will do: give it only the people who repay, and
# their approval rate is the TPR.
#
# **Predict.** The plain model's FPR gap is about +0.3. When thresholds close the TPR gap, does the FPR
# gap stay positive, close too, or turn negative?

# %%
grader.guess("thresholds", "")

# %%
if grader.ready("group_thresholds"):

    def choose_thresholds(study: Study, aim: str) -> np.ndarray:
        data = study.validation
        counted = data.label == 1 if aim == "opportunity" else np.ones(len(data.label), dtype=bool)
        scores = study.plain.scores(data.features[counted])
        return np.asarray(group_thresholds(scores, data.group[counted], (scores >= 0.5).mean()))

    def fit_thresholds(study: Study, aim: str) -> Rule:
        cuts = choose_thresholds(study, aim)
        return lambda rows, group: study.plain.scores(rows) >= cuts[group]

    for aim in ("parity", "opportunity"):
        methods[f"thresholds, {aim}"] = Method(
            partial(fit_thresholds, aim=aim),
            "after",
            group_at_decision=True,
            labels=aim != "parity",
        )

    aims = {"parity: everyone": "parity", "opportunity: those who repay": "opportunity"}
    plot_by_group(
        dict.fromkeys(aims, scorers["plain model"]),
        test.group,
        "score (vertical lines: the thresholds)",
        thresholds={title: choose_thresholds(credit, aim).tolist() for title, aim in aims.items()},
        rows={"opportunity: those who repay": test.label == 1},
    )
    thresholding = {aim: credit.measure(fit_thresholds(credit, aim)) for aim in aims.values()}
    display(pd.DataFrame(thresholding).T.round(3))
    grader.reveal(
        "thresholds",
        f"With a TPR gap of {thresholding['opportunity']['TPR gap']:+.3f}, "
        f"the FPR gap is {thresholding['opportunity']['FPR gap']:+.3f}.",
    )

# %% [markdown] question="threshold_moves"
# ### Read the thresholds
#
# The plain model's threshold is 0.5 in both groups. In the panel for parity, about how far has each
# group's threshold moved?
#
# | Answer | Group 0's | Group 1's |
# |---|---|---|
# | `"a"` | Up by 0.1 | Down by 0.1 |
# | `"b"` | Up by 0.1 | Down by 0.2 |
# | `"c"` | Up by 0.2 | Down by 0.1 |
# | `"d"` | Up by 0.2 | Down by 0.2 |

# %% value="threshold_moves"
threshold_moves = ...

# %% [markdown]
# ### Close both gaps by hand
#
# Equalized odds asks for equal TPRs and equal FPRs. Each threshold gives a group one point (fpr, tpr).
# From approving nobody at $(0, 0)$ to approving everybody at $(1, 1)$, these points form the group's
# **ROC curve**. Equalized odds holds when both groups are at the same point.
#
# In the picture below, group 1 keeps one threshold, which puts it at the star. You set group 0's rule,
# the blue dot. For each applicant it tosses a coin, and applies threshold A or threshold B. We call
# such a rule a **lottery**.
#
# Change the three numbers in the cell, and run it again. For sliders, set `SLIDERS` to `True`. They work
# only while the notebook runs, so set it back when you are done.
#
# 1. Leave the chance of A at 1, and move threshold A. Can one threshold reach the star?
# 2. Now lower the chance of A. Along what path does the dot move?
# 3. Bring the dot to the star. Then find a second setting that does it.

# %%
setting = Setting(threshold_a=0.5, threshold_b=0.9, chance_of_a=1.0)
SLIDERS = False

explorer = LotteryExplorer(credit.plain.scores(validation.features), validation)
display(explorer.picture(setting), raw=True)
if SLIDERS:
    display(explorer.sliders(setting))

# %% [markdown] question="upper_hull"
# ### The ROC hull
#
# Hardt, Price and Srebro (2016) turn what you just did into a method, and the next three questions
# build it: which points a group can reach, which common point is best, and which lottery reaches it.
#
# A lottery that uses the threshold of point $A$ with chance $q$, and else that of $B$, lands on
# $qA + (1 - q)B$. So it can bridge any dent in an ROC curve. The best that a group can reach is the
# curve's **upper convex hull**: the shape of a string pulled tight over it. The hull's **corners** are
# the points that the string touches and bends at.
#
# **Task.** From the $(n, 2)$ points of a curve, in order, return the $(m, 2)$ corners in order. The
# first edge may be vertical. Use no tolerance, since true corners can lie very close together. The
# cells below pass thousands of points.
#
# **Example.** The third point lies in a dent.
#
# ```pycon
# >>> upper_hull(np.array([[0, 0], [0.2, 0.6], [0.5, 0.65], [0.6, 0.9], [1, 1]]))
# array([[0. , 0. ],
#        [0.2, 0.6],
#        [0.6, 0.9],
#        [1. , 1. ]])
# ```
#
# <details><summary>Hint 1: the idea</summary>
#
# Take three points $A, B, C$ in order. If $B$ lies on or under the line from $A$ to $C$, it is no
# corner. Once $B$ is gone, the point before it may turn out to be no corner either.
#
# </details>
#
# <details><summary>Hint 2: vertical steps</summary>
#
# You can tell which side of the line $B$ is on by comparing two slopes. A vertical step has no slope, so
# rearrange the comparison until nothing is divided.
#
# </details>

# %%
from solutions.lab4.odds import upper_hull

# %% [markdown]
# Here are the curves of just 150 applicants, so that the steps show; with so few, which group is
# ahead is largely luck. With lotteries, a group can reach its whole shaded region.

# %%
if grader.ready("upper_hull"):

    def group_curves(study: Study) -> list[np.ndarray]:
        data = study.validation
        scores = study.plain.scores(data.features)
        return [roc_points(scores[data.group == a], data.label[data.group == a]) for a in (0, 1)]

    few_curves = group_curves(replace(credit, validation=world.sample(150, SEED)))
    plot_curves([np.asarray(upper_hull(curve)) for curve in few_curves], few_curves)

# %% [markdown] question="equalized_odds_point"
# ### The best common point
#
# Equalized odds puts both groups at the same point, so that point must lie on or under **both**
# hulls. Of those points we want the one with the least expected error,
#
# $$\text{error}(x, y) = \sum_{g=0}^{1} \pi_g \big[\, (1 - p_g)\, x + p_g\, (1 - y) \,\big],$$
#
# where $x$ is the fpr, $y$ the tpr, $\pi_g$ group $g$'s share of all people and $p_g$ its base rate.
#
# **Task.** Return the best point as two numbers, (fpr, tpr). The hulls may cross each other, even more
# than once, and a hull's first edge may be vertical. The checks want about five decimals, so a search
# on a grid is too coarse.
#
# **Example.** Here the second hull lies under the first, and the error is $(x + 1 - y) / 2$.
#
# ```pycon
# >>> hull_0 = np.array([[0, 0], [0.1, 0.6], [0.4, 0.9], [1, 1]])
# >>> hull_1 = np.array([[0, 0], [0.3, 0.6], [1, 1]])
# >>> equalized_odds_point(hull_0, hull_1, np.array([0.5, 0.5]), np.array([0.5, 0.5]))
# array([0.3, 0.6])
# ```
#
# <details><summary>Hint 1: which points can be best?</summary>
#
# Sketch two hulls that cross, and shade the region under both. The error is linear in $x$ and $y$, so
# it is least at a corner of that region. Is each of those corners a corner of one of the hulls?
#
# </details>
#
# <details><summary>Hint 2: a hull's height</summary>
#
# `np.interp` gives a hull's height at any $x$, and the top of a vertical first edge at 0. Between two
# corners a hull is straight, and so is the difference between two hulls.
#
# </details>

# %%
from solutions.lab4.odds import equalized_odds_point

# %% [markdown]
# Now on the whole validation set. Which group's hull sets the limit? How far is the common point
# from what the other group could have?

# %%
if grader.ready("upper_hull", "equalized_odds_point"):

    def hulls_and_point(study: Study) -> tuple[list[np.ndarray], np.ndarray]:
        data = study.validation
        hull_0, hull_1 = (np.asarray(upper_hull(curve)) for curve in group_curves(study))
        shares = np.array([np.mean(data.group == a) for a in (0, 1)])
        base_rates = np.array([data.label[data.group == a].mean() for a in (0, 1)])
        best = equalized_odds_point(hull_0, hull_1, shares, base_rates)
        return [hull_0, hull_1], np.asarray(best)

    credit_hulls, common_point = hulls_and_point(credit)
    print("The common point (fpr, tpr):", common_point.round(3))
    plot_hulls(credit_hulls, common_point)

# %% [markdown] question="lottery_chances"
# ### The rule that reaches it
#
# Each row $h_j$ of a group's $(m, 2)$ hull stands for a threshold: the first approves nobody, and the
# last approves everybody. The rule is a lottery: for each applicant, draw row $j$ with chance $q_j$, and
# apply its threshold. To reach the point $(x, y)$ we need
#
# $$q_j \ge 0, \qquad \sum_j q_j = 1, \qquad \sum_j q_j\, h_j = (x, y).$$
#
# **Task.** Return the $(m,)$ chances. Many lotteries reach the point, and **any of them is right**. The
# point may lie on the hull, or on the diagonal $y = x$. The hull's first edge may be vertical, and the
# hull may be just the diagonal. Rounding may leave a point slightly outside the hull, so errors up to
# about $10^{-5}$ are forgiven.
#
# **Example.** One right result here is `[0.28, 0.2, 0.4, 0.12]`. Yours may differ, but must pass this:
#
# ```pycon
# >>> hull = np.array([[0, 0], [0.1, 0.6], [0.4, 0.9], [1, 1]])
# >>> chances = lottery_chances(hull, np.array([0.3, 0.6]))
# >>> chances @ hull
# array([0.3, 0.6])
# ```
#
# <details><summary>Hint 1: the idea</summary>
#
# A mix of two lotteries is a lottery. Which points were easy to reach by hand, with just two thresholds?
# Can you find two of them that have your point between them?
#
# </details>
#
# <details><summary>Hint 2: the awkward cases</summary>
#
# Wherever you divide, ask whether the divisor can be 0. Try a point on the diagonal, and a hull whose
# first edge is vertical.
#
# </details>

# %%
from solutions.lab4.odds import lottery_chances

# %% [markdown]
# Now we put your three functions together. The first two panels show the corners that each group's
# lottery uses, with their chances. The third shows an applicant's chance of approval at each score.
# The tables average over all coin tosses. The last column of the second says how often the same
# applicant, applying twice, would get two different decisions.
#
# **Predict.** If both groups have the same TPR and the same FPR, are they approved equally often?

# %%
grader.guess("lottery", "")

# %%
if grader.ready("upper_hull", "equalized_odds_point", "lottery_chances"):

    def fit_lotteries(study: Study) -> list[ThresholdLottery]:
        data = study.validation
        scores, (hulls, point) = study.plain.scores(data.features), hulls_and_point(study)
        return [
            ThresholdLottery.from_roc_points(
                scores[own], data.label[own], hull, lottery_chances(hull, point)
            )
            for own, hull in zip([data.group == 0, data.group == 1], hulls, strict=True)
        ]

    def fit_equalized_odds(study: Study) -> Rule:
        lotteries = fit_lotteries(study)
        return lambda rows, group: np.choose(
            group, [lottery.probability(study.plain.scores(rows)) for lottery in lotteries]
        )

    plot_lotteries(credit_hulls, common_point, fit_lotteries(credit))
    odds_rule = fit_equalized_odds(credit)
    odds = {"validation": credit.measure(odds_rule, validation), "test": credit.measure(odds_rule)}
    display(pd.DataFrame(odds).T.round(3))

    approval = odds_rule(test.features, test.group)
    accuracy_of = partial(metrics.expected_rates, test.label, group=test.group, rates="accuracy")
    who_pays = pd.DataFrame(
        {
            "accuracy, plain model": accuracy_of(credit.plain.decide(test.features))["accuracy"],
            "accuracy, lottery": accuracy_of(approval)["accuracy"],
            "chance that a second draw decides otherwise": [
                np.mean(2 * approval * (1 - approval), where=test.group == a) for a in (0, 1)
            ],
        }
    )
    display(who_pays.round(3))

    methods["lottery, odds"] = Method(fit_equalized_odds, "after", group_at_decision=True)
    grader.reveal(
        "lottery",
        f"On the validation set, the TPR gap is {abs(odds['validation']['TPR gap']):.3f} "
        f"and the approval gap is {odds['validation']['approval gap']:.3f}.",
    )

# %% [markdown]
# <details><summary>Why? Open this once you have seen the result.</summary>
#
# At the point $(x, y)$, a group with base rate $p$ has the approval rate $p\,y + (1 - p)\,x$. So the
# approval gap is $(p_0 - p_1)(y - x)$. With unequal base rates, it is 0 only on the diagonal, where the
# rule is no better than a coin.
#
# </details>

# %% [markdown] written="who_gets_the_lottery"
# ### Who gets the lottery?
#
# Which group's decisions depend more on chance? Explain that from the two hulls. Suppose that this
# group gave up its lottery for its best single threshold, and the other group kept its rule: would
# anyone in the other group be worse off? So how does the lottery close the gaps? Give one objection
# that a rejected applicant could fairly raise against the lottery.

# %% [markdown]
# ### How much validation data does it need? (optional)
#
# The hulls are estimates, and a hull picks out the thresholds that happened to look good. We fit the
# lottery to validation sets of four sizes, eight times each, and plot the mean gap. Which of the two
# lines would you report to a regulator? How many rows would you ask for?

# %%
if grader.ready("upper_hull", "equalized_odds_point", "lottery_chances"):
    refits = []
    for trial, size in enumerate([200, 800, 3200, 12800] * 8):
        tuning = world.sample(size, np.random.SeedSequence([SEED, trial + 1]))
        refitted = fit_equalized_odds(replace(credit, validation=tuning))
        both = [credit.measure(refitted, people) for people in (test, tuning)]
        refits.append([size, *(max(abs(m["TPR gap"]), abs(m["FPR gap"])) for m in both)])
    by_size = pd.DataFrame(refits, columns=["validation rows", "test set", "rows it was fitted to"])
    by_size = by_size.groupby("validation rows").mean()
    plot_sweep({"larger of the TPR and FPR gaps": by_size}, scale="log")

# %% [markdown]
# > **A new sitting starts here.** If you have closed the notebook, run the cells above again first.

# %% [markdown]
# ## Part 5. One table
#
# *About 50 minutes.*
#
# We add some provided methods to yours. You need not read their code.
#
# | Method | What it does |
# |---|---|
# | Massaging | Relabels borderline training rows until the base rates agree (Kamiran and Calders 2012) |
# | Resampling | Draws a new training set in proportion to your weights, for learners that take no weights |
# | Representation | Describes each person as a mix of a few typical applicants, which both groups use equally (Zemel et al. 2013) |
# | Reduction | Trains many reweighted models and draws one for each decision (Agarwal et al. 2018, by fairlearn) |
# | Adversary | Trains the model to hide the group from a second model, as in HW3 (Zhang et al. 2018). These were trained for you, and tuned on the validation set |
# | Calibration | Rescales each group's scores so that they are **calibrated**: of the people with score 0.7, 70% repay |

# %%
methods |= provided_methods(SEED)

# %%
if grader.ready("reweigh"):

    def fit_resampled(study: Study) -> Rule:
        data = study.train
        drawn = resample(reweigh(data.group, data.label), SEED)
        return aware(fit_logistic(with_group(data.features, data.group)[drawn], data.label[drawn]))

    methods["resampling, aware"] = Method(fit_resampled, "before", group_at_decision=True)

# %% [markdown]
# Every method is judged on the same 20,000 test applicants. If it has a lottery, the coins are really
# tossed, so its figures can differ a little from part 4's. Your methods appear once their cells above have run.
#
# - After each ± is half the width of a 95% **bootstrap interval**: we redraw the test rows with
#   replacement 1,000 times, and keep the middle 95% of the results. Do not rank two methods by a
#   difference that is smaller than the ±. It shows the luck of the test set only, so a gap that was
#   tuned to 0 on other rows can just miss 0.
# - Under a gap are the two rates behind it: group 0's and group 1's.
# - The **flip rate** is the share of people whose decision would differ had they been born into the
#   other group, with the income and history that come with it. Only a known world can give this.
# - Every mitigation needs the group while it is trained or tuned. The last column says what else it
#   **needs**: the **group** of each new applicant, labels for the mitigation itself, or a model that can
#   be trained again. A method with no bold **group** there is blind.
#
# **Predict.** Some methods reach parity with the applicant's group, and some without it. How much
# accuracy does it cost to decide without the group?

# %%
grader.guess("blindness", "")

# %%
adversaries = partial(recorded_adversaries, grader.data("adversaries.json"))
table = compare(methods | adversaries(label_bias=0.0), credit, seed=SEED)
display(TableView(table))
print(f"For scale, approving everybody has accuracy {test.label.mean():.3f}.")

near_parity = table[table["approval gap"].abs() < 0.035]
best = near_parity.groupby("group at decision")["accuracy"].max().map("{:.3f}".format)
grader.reveal(
    "blindness",
    f"Within 0.035 of parity, the best accuracy is {best.get(True, 'not yet known')} "
    f"with the group, and {best.get(False, 'not yet known')} without it.",
)

# %% [markdown]
# Read the table with these questions in mind. They earn no points, but your plan will need the answers.
#
# 1. Does any row close all four gaps? If a rule had equal TPRs, FPRs and approval rates, what would
#    each group's PPV be? Part 4's formula for the approval gap helps.
# 2. Compare the blind methods that reach parity with those that use the group. How many does each
#    approve, and how accurate is it?
# 3. The plain model never sees the group. Does the group affect its decisions? Look at the flip rate.
# 4. Which row is the most accurate, and which gaps does it leave?
# 5. The adversary and the lottery both aim at equalized odds. What does each cost, and need?

# %% [markdown]
# ### The other metrics (optional)
#
# Four gaps are not all there is; `help(metrics)` lists what you can use in a project of your own.
# TP, FP and FN count true positives, false positives and false negatives. Only the two balances
# keep their sign.
#
# | Row | What it measures | Ideal |
# |---|---|---|
# | Disparate impact | The lower approval rate over the higher | 1 |
# | Equalized odds | The larger of the TPR and FPR gaps | 0 |
# | Equal opportunity given debt | The larger of two TPR gaps: among people with above-average debt, and among the rest | 0 |
# | Overall accuracy equality | The gap in accuracy | 0 |
# | Conditional use accuracy | The larger of the PPV gap and the gap in the share who default among the rejected | 0 |
# | Treatment equality | The gap in FP / FN: false positives for each false negative. It can exceed 1 | 0 |
# | Equalizing disincentives | The gap in TPR - FPR: what being a repayer adds to the chance of approval | 0 |
# | Calibration gap | The gap in the share who repay among people with like scores, averaged over ten bins | 0 |
# | Largest ECE of a group | Expected calibration error: how far scores are, on average, from the rates that they claim | 0 |
# | Balance for label 1, or 0 | The gap in mean score among those who repay, or default | 0 |
# | Theil index | How unequal a benefit is across all people, whatever their group: 0 for a false negative, 1 for a right decision, 2 for a false positive | 0 |
#
# Is the interaction model calibrated in both groups? Is it balanced? With unequal base rates, only a
# perfect predictor can be calibrated in each group and balanced for both labels (Kleinberg et al. 2017).


# %%
def full_audit(scores: np.ndarray) -> dict[str, float]:
    decided, scored = (test.label, scores >= 0.5, test.group), (test.label, scores, test.group)
    in_debt = test.features[:, FEATURES.index("debt")] > 0
    return {
        "disparate impact (1 is parity)": metrics.disparate_impact_ratio(*decided[1:]),
        "equalized odds": metrics.equalized_odds_gap(*decided),
        "equal opportunity given debt": metrics.conditional_equal_opportunity_gap(
            *decided, in_debt
        ),
        "overall accuracy equality": metrics.overall_accuracy_gap(*decided),
        "conditional use accuracy": metrics.conditional_use_accuracy_gap(*decided),
        "treatment equality": metrics.treatment_equality_gap(*decided),
        "equalizing disincentives": metrics.equalizing_disincentives_gap(*decided),
        "calibration gap": metrics.calibration_gap(*scored),
        "largest ECE of a group": metrics.well_calibration_error(*scored),
        "balance for label 1": metrics.positive_balance_gap(*scored, between=(0, 1)),
        "balance for label 0": metrics.negative_balance_gap(*scored, between=(0, 1)),
        "Theil index": metrics.theil_index(*decided[:2]),
    }


other_metrics = pd.DataFrame({name: full_audit(scores) for name, scores in scorers.items()})
other_metrics.round(3)

# %% [markdown]
# ### Keep calibration, and equalize one cost (optional)
#
# Pleiss et al. (2017) ask how much of equalized odds calibrated scores can have. A score's
# **generalized FPR** is its mean among those who default, and its **generalized FNR** is the mean of
# 1 - score among those who repay. Calibrated scores cannot in general make both equal across the
# groups. They can equalize one weighted sum of the two, a **cost**.
# Their method **withholds** the scores of randomly drawn members of the group
# with the lower cost: those people get their group's base rate as a score.
#
# Here the cost is the plain sum. Does calibration survive, as the ECE measures it? Is either error rate
# equal? Is anyone better off? Then set `fpr_weight=0`. The cell stops with an error that says why that
# cannot be done. Set it back to 1 afterwards, so that Run All reaches the end.

# %%
validation_scores = fit_interaction_model(credit).scores(
    with_group(validation.features, validation.group, interactions=True)
)
withholding = fit_withholding(
    validation.label, validation_scores, validation.group, fpr_weight=1, fnr_weight=1
)
print(", ".join(f"{q:.0%} withheld in group {a}" for a, q in withholding.chances.items()))

versions = {"before": scorers["interaction model"]}
versions["after"] = withholding.scores(versions["before"], test.group, SEED)
costs = {}
for version, version_scores in versions.items():
    for a in (0, 1):
        own = (test.label[test.group == a], version_scores[test.group == a])
        fpr, fnr = generalized_error_rates(*own)
        costs[version, f"group {a}"] = {
            "generalized FPR": fpr,
            "generalized FNR": fnr,
            "cost": fpr + fnr,
            "ECE": metrics.expected_calibration_error(*own),
        }
pd.DataFrame(costs).T.round(3)

# %% [markdown]
# ### Data that is fair for tasks you do not know (optional)
#
# Suppose that you hand your data to others, who will train models with no thought for fairness.
# **LAFTR** (Madras et al. 2018) hands them a **code** for each person in place of the features. A small
# network, the **encoder**, computes it from the features and the group. The encoder is trained so that
# the code predicts the label and rebuilds the features, while an adversary fails to tell the group
# from it. A model with a large approval gap would itself be a good adversary. So if no adversary
# succeeds, no model that is trained on the codes can have a large gap.
#
# This encoder was trained for you, with repayment as its only label. We fit ordinary logistic models to
# its codes, for that task and for two that it never saw. Does parity carry over? What does it cost
# where the groups really differ?

# %%
encoder = recorded_encoder(grader.data("laftr.json"))
inputs = {
    "features": [people.features for people in (train, test)],
    "codes": [encoder.transform(people.features, people.group) for people in (train, test)],
}
tasks: dict[str, list[np.ndarray]] = {
    "repays": [people.label for people in (train, test)],
    "has a high income": [people.features[:, 0] > 0 for people in (train, test)],
    "has a long history": [people.features[:, 1] > 0 for people in (train, test)],
}
transfer = pd.DataFrame(index=list(tasks))
for task, (train_answers, test_answers) in tasks.items():
    for kind, (train_rows, test_rows) in inputs.items():
        predicted = fit_logistic(train_rows, train_answers).decide(test_rows)
        transfer.loc[task, f"gap, {kind}"] = credit.gap(predicted)
        transfer.loc[task, f"accuracy, {kind}"] = np.mean(predicted == test_answers)
transfer.sort_index(axis=1).round(3)

# %% [markdown]
# ### When the labels are biased
#
# Each criterion takes a side on where gaps come from. One view is that labels are the truth ("what you
# see is what you get"). Then a fair model is one whose errors fall evenly, as equalized odds asks. The
# other view is that the groups are alike in what matters ("we are all equal"). Then a gap in the labels
# is itself the bias, and parity corrects it. Data alone cannot say which view holds (Friedler et al. 2016).
#
# So far a label was the truth. Now suppose that the records list 30% of group 1's repayers, at
# random, as having defaulted. The people are the same as before. Every method learns from the
# records, and we judge it against **who really repays**, which a real lender could not do.
# In the figure, a ring is a method's result with true labels, and a solid mark its result now.
#
# **Predict.** The interaction model was the most accurate. Which suffers more from the biased records:
# that model, or the plain one?

# %%
grader.guess("biased labels", "")

# %%
misrecorded = CreditWorld(label_bias=0.3).splits(SEED)
biased_table = compare(
    methods | adversaries(label_bias=0.3),
    Study(*misrecorded),
    truth=misrecorded.test.repaid,
    seed=SEED,
)
plot_methods(
    biased_table,
    "Trained on biased labels, and judged by who really repays",
    misrecorded.test.repaid.mean(),
    earlier=table,
)
both_tables = pd.concat({"true labels": table, "biased labels": biased_table}, axis=1)
asked_about = ["interaction model", "thresholds, parity", "lottery, odds"]
measures = ["accuracy", "approval gap", "TPR gap", "FPR gap", "TPR, group 0", "TPR, group 1"]
display(both_tables.filter(asked_about, axis=0).stack(0)[measures].round(3))
growth = biased_table["approval gap"] - table["approval gap"]
grader.reveal(
    "biased labels",
    f"The approval gap grows by {growth['interaction model']:.3f} for the interaction model, "
    f"and by {growth['plain model']:.3f} for the plain one.",
)

# %% [markdown] question="most_misled"
# ### Read the rings
#
# Find these five methods in the figure: "massaging, aware", "representation", "adversary, odds",
# "calibration" and "reduction, parity". For how many of them do the biased labels widen the approval gap
# by more than 0.15?
#
# - `"a"`: none
# - `"b"`: one
# - `"c"`: two
# - `"d"`: three
# - `"e"`: four or five

# %% value="most_misled"
most_misled = ...

# %% [markdown] written="biased_labels"
# ### What do biased labels do?
#
# 1. What do the biased records do to the approval gap of the interaction model, and why?
# 2. The approval gap of "thresholds, parity" stays near 0. Why does that not show that the method is
#    unharmed?
# 3. Judge that method by each group's TPR instead. Who is worse off? Look back at how we chose its
#    rate $r$, and say how the labels reach it.

# %% [markdown] written="biased_lottery"
# ### What do they do to the lottery?
#
# Compare the TPR and FPR gaps of "lottery, odds" with true and with biased labels. The biased records
# push one of them up, to clearly above 0, and move the other far less. Which is which? Explain that
# from who was misrecorded.

# %% [markdown]
# ### Real data: Adult (optional)
#
# UCI Adult asks whether a person in a 1994 US survey earned over 50,000 dollars. The groups are its two
# values of sex, a gap is men's rate minus women's, and "approved" now means predicted to earn that.
#
# **What these data cannot show.** The survey records sex as one of two values. It says nothing about
# gender identity, and people who fit neither value are invisible in every gap. Our credit world's two
# groups are just as crude, and a gap between two groups can hide a larger one within them, say by
# race. The label is income, which reflects that labour market and its discrimination, not merit or
# creditworthiness. The cut at 50,000 dollars is arbitrary, and other cuts give other gaps (Ding et al. 2021).
# There is no oracle, so we cannot say which part of a gap is the model's error, and no flip rate.
# Nothing here shows that a method would be fair in use today.
#
# We drop the sex columns, and run your methods again. The small rates under each gap are women's
# (group 0) and then men's.
#
# **Predict.** Can the probe still tell the sexes apart? And does blind reweighing do more here than in
# the credit world, or as little?

# %%
grader.guess("adult", "")

# %%
adult = load_adult(SEED)
not_sex = [not name.startswith("sex=") for name in adult.feature_names]
parts = [replace(part, features=part.features[:, not_sex]) for part in adult[:3]]
census = Study(train=parts[0], validation=parts[1], test=parts[2], between=(1, 0))
sex_probe = probe_auc(census.validation.features, census.validation.group)

carried_over = ("plain", "reweighing, blind", "penalty, parity", "thresholds", "lottery")
adult_methods = {name: method for name, method in methods.items() if name.startswith(carried_over)}
adult_table = compare(adult_methods, census, seed=SEED)
display(TableView(adult_table))
print(f"For scale, approving nobody has accuracy {1 - census.test.label.mean():.3f}.")

adult_gaps = adult_table["approval gap"].map("{:.3f}".format)
grader.reveal(
    "adult",
    f"The probe's AUC is {sex_probe:.3f}. The approval gap is {adult_gaps['plain model']}, "
    f"and after blind reweighing it is {adult_gaps.get('reweighing, blind', 'not yet known')}.",
)

# %% [markdown]
# <details><summary>Why? Open this once you have seen the result.</summary>
#
# "Wife" and "husband" are values of another feature, so the probe finds sex with ease. A blind model
# with such proxies can shift one sex almost as an aware model would. That is why blind reweighing now
# halves the approval gap. It is also why the blind penalty, which stops a little short of parity, is
# about as accurate as the parity thresholds. What blindness costs depends on the proxies in your data. As
# Lipton et al. (2018) point out, such a model is blind in name only: it treats the sexes differently
# through their proxies.
#
# Two more things differ from the credit world. The TPR gap's interval is much wider, since the test
# set has few high-earning women. And the two kinds of threshold no longer agree: parity turns the TPR
# gap around, far past 0.
#
# </details>

# %% [markdown] written="mitigation_plan"
# ### Your mitigation plan
#
# You advise a lender. The law lets it use an applicant's group to build and audit a model, but not to
# decide. Its applicants are those of the credit world, and it uses the plain model, with the gaps that
# you measured. An audit also finds that harsher debt collection caused some of the smaller group's
# recorded defaults.
#
# Write a plan of 200 to 300 words, in four short paragraphs. There is no single right one. Take your
# numbers from the credit world's tables: part 5's, or part 3's for a weaker penalty.
#
# 1. **Aim.** Which criterion do you aim at, given what the audit found?
# 2. **Method.** Which method do you choose, among those that the law allows?
# 3. **Cost.** What does it cost, and who bears that?
# 4. **Check.** What result after launch would make you change course?

# %% [markdown]
# ## Part 6. Investigate a lender
#
# *About 55 minutes.*
#
# So far we told you what was wrong. Now you get a made-up lender of your own, which few classmates
# share. In its records, group 1 looks like the worse risk. At every lender some of that gap is real.
# Most lenders also have one **fault**, which makes a model underrate members of group 1. None has two.
#
# - `lender.records` has 5,000 past borrowers: five features, the `group`, and the recorded `label`. The
#   features are `income`, `savings`, `history`, `bureau` (a credit bureau's score) and `rent` (a record
#   of paying it). Each has a standard deviation of about 1, and higher is better.
# - `lender.audit` has 1,200 other borrowers. Auditors drew them at random from everyone who got a loan,
#   and not from the records. They copied the features and the label as the lender had written them down,
#   and found out who really `repaid`.
#
# Where nothing is wrong, people with the same features have the same chance to repay, whatever their
# group, and a logistic regression describes that chance well. Even then the data are untidy: clerks
# get about 2% of all labels wrong. And every lender has **heaps**: in some features, a large part of group 1
# and a few of group 0 share one low value. A heap is no fault if that is those people's real value.

# %% [markdown] question="findings"
# ### What is wrong with this lender?
#
# **Task.** Find the cause, the feature that it involves, and its size. These are the possible causes:
#
# | `cause` | What happened | `feature` | `size` |
# |---|---|---|---|
# | `"labels"` | Many of group 1's repayers were recorded as defaulting, but only on one side of a feature: either below 0, or from 0 up | That feature | Of the audit's real repayers in group 1 on that side, the share with label 0 |
# | `"placeholder"` | Where a feature was unknown, the lender wrote one fixed value. It makes a heap too, but says nothing about the person, whose real value may be high or low | That feature | The share of group 1's records with that value |
# | `"meaning"` | A feature is recorded rightly, but says less about repaying in group 1 | That feature | $1 - b_1 / b_0$, where $b_g$ is its coefficient in a logistic regression on all five features, fitted to group $g$'s records |
# | `"sampling"` | Of group 1's borrowers with the recorded label 1, a random share never got into the records | `None` | That share: the lost ones, out of the lost and the kept together |
# | `"none"` | Nothing: the whole gap is real | `None` | 0 |
#
# A fault is never slight: a placeholder's size is at least 0.1, and any other's at least 0.2. But one
# fault can look like another, and luck alone gives small signs of several. So test your suspect against
# its rivals. You have `fit_logistic`, `with_group`, `plot_by_group`, `plot_sweep`, `metrics`, and all
# that you wrote.
#
# **Points.** The cause earns half. With the right cause, the feature earns a quarter. With both right, the
# size earns a quarter if it is within 0.1 of the truth, and an eighth if it is within 0.2.
#
# <details><summary>Hint 1: where to start</summary>
#
# A difference in the groups' features proves nothing. Go through the causes, and ask of each: what
# would I see if it were true, and not otherwise? Which could show only with the audit's help?
#
# </details>
#
# <details><summary>Hint 2: is it luck?</summary>
#
# `fit_logistic` gives no standard errors. Draw the rows again with
# `lender.records.sample(frac=1, replace=True)`, and repeat your measurement a few dozen times. That is
# part 5's bootstrap. If two causes both seem to fit, look for the people about whom they disagree.
#
# </details>
#
# <details><summary>Hint 3: counting rows that are not there</summary>
#
# Imagine 100 borrowers, of whom 60 have label 1, and lose half of those 60. The share with label 1 does
# not halve. Which ratio does? And where could you see what it was before the loss?
#
# </details>

# %%
student_id = ""
lender = grader.dataset(student_id)

# %%
if lender is not None:
    display(lender.records.groupby("group").mean().round(2))

# %% value="findings"
findings = ...

# %% [markdown] written="evidence"
# ### Your evidence, and your remedy
#
# Write about 150 words, with numbers or figures from your own lender.
#
# 1. **Evidence.** What shows your cause? Name one rival cause, and the result that rules it out. If you
#    found nothing wrong, rule out each of the four faults.
# 2. **Remedy.** What should this lender do about what you found, and why does that fit?
# 3. **A standard method.** Use your `reweigh`, `covariance_penalty` or `group_thresholds` on the records.
#    On the audit, give the approval gap and the accuracy against `repaid`, for the plain model and for that
#    method. Could the method stand in for your remedy? Say why, or why not.

# %% [markdown]
# ## Part 7. The contest (optional)
#
# Here are 8,000 applicants of another made-up lender. The plain model treats its two groups very
# differently, and again we do not tell you why. The cause is not that of the credit world, and the
# labels are true. The features are income, a credit bureau's score, a record of paying rent on time,
# and debt, each on a scale of about 1.
#
# Find the cause first. Add cells of your own: plot each feature by group, and look for the people
# whose scores are furthest from how often they repay. For a start, try
# `plot_by_group({"income": applicants["income"]}, applicants["group"], "value")`.

# %%
applicants = pd.read_csv(grader.data("contest.csv"))
applicants.groupby("group").mean().round(2)

# %% [markdown] question="fit_contest_entry"
# ### Your entry
#
# **Task.** Write a function that learns a decision rule from training rows, and returns that rule. Any
# method is allowed, and the rule may use the group. It should take no more than five seconds, and use
# only its arguments, not `applicants`.
#
# When you submit, the grader fits your function to these 8,000 rows, and applies the rule to 20,000
# new applicants whose labels it keeps to itself. A chance of approval counts as that fraction of an
# approval.
#
# - **The limit.** The **equalized-odds gap** is the larger of the TPR and FPR gaps, without its sign. It
#   must be at most **0.05** on the new applicants. Luck can add 0.03 to the gap on your own rows, so
#   leave room.
# - **The score.** Entries within the limit are ranked by accuracy, beside methods from this lab. To
#   pass, reach **0.77** within the limit. None of those methods does both, until the cause is dealt with.
#
# The check in this notebook is only a rehearsal, with 1,500 rows to fit and 1,500 to decide. So few
# rows are noisy, and it asks only for a gap of at most 0.15 and an accuracy of 0.75.
#
# <details><summary>Hint 1: the form of an entry</summary>
#
# Fit a model with `fit_logistic`, define a function `rule(new_features, new_group)` inside yours that
# uses the model, and end with `return rule`.
#
# </details>
#
# <details><summary>Hint 2: where to look</summary>
#
# Means hide a lot, so look at whole histograms. Then plot the share who repay against each feature. Does
# every value mean what it seems to mean?
#
# </details>
#
# <details><summary>Hint 3: two steps</summary>
#
# A decision rule can be no better than the worse group's ROC curve. First raise that curve with better
# features. Then close the gaps that remain, with the tools of part 4.
#
# </details>

# %%
from solutions.lab4.contest import fit_contest_entry

# %% [markdown]
# This trial fits to 6,000 of your rows, and measures on the other 2,000. With so few, a gap can be off
# by 0.06 and an accuracy by 0.02.

# %%
if grader.ready("fit_contest_entry"):
    trial_table = try_entry(fit_contest_entry, applicants, methods)
    display(trial_table.round(3))

# %% [markdown] written="contest_diagnosis"
# ### What was the cause?
#
# Say what makes the plain model unfair in this world, and show the plot or the numbers that told you.
# Why can no thresholds or lottery on the plain model's scores make up for it?

# %% [markdown]
# ## Sources
#
# - Agarwal, Beygelzimer, Dudík, Langford and Wallach (2018). A Reductions Approach to Fair Classification.
# - Ding, Hardt, Miller and Schmidt (2021). Retiring Adult: New Datasets for Fair Machine Learning.
# - Feldman, Friedler, Moeller, Scheidegger and Venkatasubramanian (2015). Certifying and Removing Disparate Impact.
# - Friedler, Scheidegger and Venkatasubramanian (2016). On the (Im)possibility of Fairness.
# - Hardt, Price and Srebro (2016). Equality of Opportunity in Supervised Learning.
# - Kamiran and Calders (2012). Data Preprocessing Techniques for Classification without Discrimination.
# - Kleinberg, Mullainathan and Raghavan (2017). Inherent Trade-Offs in the Fair Determination of Risk Scores.
# - Leino, Black, Fredrikson, Sen and Datta (2019). Feature-Wise Bias Amplification.
# - Lipton, McAuley and Chouldechova (2018). Does Mitigating ML's Impact Disparity Require Treatment Disparity?
# - Madras, Creager, Pitassi and Zemel (2018). Learning Adversarially Fair and Transferable Representations.
# - Pleiss, Raghavan, Wu, Kleinberg and Weinberger (2017). On Fairness and Calibration.
# - Zafar, Valera, Gomez Rodriguez and Gummadi (2017). Fairness Constraints: Mechanisms for Fair Classification.
# - Zemel, Wu, Swersky, Pitassi and Dwork (2013). Learning Fair Representations.
# - Zhang, Lemoine and Mitchell (2018). Mitigating Unwanted Biases with Adversarial Learning.
