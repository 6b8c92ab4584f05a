# %% [markdown]
# # Lab 4: fair classifiers before, during and after training
#
# A lender's model approves one group far less often than another. You will find out where that gap
# comes from, build the standard remedies, and see what each one costs and who pays.
#
# **Goals.** By the end you can
# - trace a gap to the world, the model or the decision rule;
# - mitigate it before training (reweighing, repair), during training (a penalty) and after it
#   (thresholds, equalized odds);
# - read a table of methods with its uncertainty, and say what biased labels do to it;
# - write a mitigation plan that fits a legal constraint.
#
# **Prerequisites.** NumPy masks and sorting, logistic regression, and the chain rule. The fairness
# criteria are recalled below. You need neither PyTorch nor HW3.
#
# **Expected time.** A little over two hours for the core: 10 minutes for part 1, 25 for part 2, 15
# for part 3, 55 for part 4 and 30 for part 5. These are estimates; allow three hours if NumPy is
# new to you. The start of part 4 is a good place for a break. Whatever is marked optional adds about
# an hour, and the core does not depend on it. Run the provided cells; you need not read their code.

# %%
import json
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
from shared.mitigation import weak_features
from shared.mitigation.calibration import fit_group_calibration
from shared.mitigation.comparison import Method, compare, rates_by_group, readable
from shared.mitigation.logistic import LogisticModel, fit_logistic, with_group
from shared.mitigation.lottery import ThresholdLottery, roc_points
from shared.mitigation.massaging import massage
from shared.mitigation.probe import probe_auc
from shared.mitigation.reductions import fit_reduction
from shared.mitigation.representations import fit_fair_representation
from shared.mitigation.resampling import resample
from shared.mitigation.study import GAPS, Rule, Study, blind
from shared.plots.method_table import plot_methods
from shared.plots.charts import plot_bars, plot_by_group, plot_sweep
from shared.plots.roc import plot_curves, plot_hulls, plot_lotteries
from shared.plots.style import use_style

grader = Checker("lab4")
use_style()

# %% [markdown]
# ## Part 1. Diagnose
#
# With real data you never learn a person's true chance to repay, so you cannot tell a model's error
# from a fact about the world. We therefore start in a made-up world whose causes we know.
#
# - Each applicant has three **features** (income, length of credit history, debt), a **group** $a$
#   and a **label** $y$, which is 1 for repaying.
# - The features are standardised: in group 0 each has mean 0 and standard deviation 1. So a history
#   of -1 is a short one, and the coefficients can be compared with each other.
# - Group 1 is 30% of the applicants. Its members earn less, which does lower their chance to repay.
# - Their histories are shorter too, but for them a short history says little: think of newcomers to
#   a country.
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
# A group's **base rate** is its share with label 1. Models learn on a training set, thresholds are
# set on a validation set, and we report on a test set. The **plain model** is a logistic regression
# that is not told the group, and approves at a score of 0.5 or more.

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
# The approval gap is far larger than the gap in base rates. To see where it grows, measure it at
# each stage: in the world, in the oracle's chances, in the model's scores and in the decisions.
# The first two measure the same thing. Who repays is a draw from the oracle's chances, so their gaps
# differ only by sampling noise, about 0.01 here.
#
# One suspect is the model's form. It has a single history coefficient for two groups in which
# history means different things. So we also fit a **fixed model**, which gets the group and the
# group's product with each feature, and can learn a coefficient for each group.


# %%
def aware(model: LogisticModel, interactions: bool = False) -> Rule:
    """A rule maps (features, group) to each person's chance of approval: here, 0 or 1."""
    return lambda rows, group: model.decide(with_group(rows, group, interactions=interactions))


def fit_fixed_model(study: Study) -> LogisticModel:
    rows = with_group(study.train.features, study.train.group, interactions=True)
    return fit_logistic(rows, study.train.label)


# Each section adds its methods here, for the table of part 5.
methods = {
    "plain model": Method(lambda study: blind(study.plain), "none"),
    "fixed model": Method(
        lambda study: aware(fit_fixed_model(study), True), "model", group_at_decision=True
    ),
}

scorers = {
    "oracle": test.oracle,
    "plain model": credit.plain.scores(test.features),
    "fixed model": fit_fixed_model(credit).scores(
        with_group(test.features, test.group, interactions=True)
    ),
}
stages = pd.DataFrame({"repays": {"world": credit.gap(test.label)}}).rename_axis("source")
for scorer, chances in scorers.items():
    stages.loc[scorer, "mean score"] = credit.gap(chances)
    stages.loc[scorer, "approved"] = credit.gap(chances >= 0.5)
    print(f"Accuracy of the {scorer}: {np.mean((chances >= 0.5) == test.label):.3f}")
plot_bars(stages, "gap (group 0 minus group 1)")

# %% [markdown] written="where_the_gap_grows"
# ### Where does the gap grow?
#
# Use the bar chart to split the plain model's approval gap into three parts: what is in the world,
# what a threshold adds even to the oracle, and what the model's error adds. Give a number for each;
# either measure of the world will do.
# Which part can a better model remove, and what happens to accuracy when it does?

# %% [markdown]
# ### What a smaller group does (optional)
#
# A shared coefficient is a compromise, and each row has one vote. As group 1 shrinks, the history
# coefficient moves towards the value that suits group 0, and the model underrates group 1 by more.
# Overall accuracy gives no warning, since few people are affected.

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
# A model can also get more lopsided than its data through the way it is trained. Leino et al. (2019)
# measure **bias amplification** as the share predicted 1 minus the share with label 1. They show
# that with little data, gradient descent overrates weak features. If most of those point to one
# class, the model leans to that class, even when the classes are equally common.
#
# Their first remedy is **feature parity**. A feature points to class 1 if its coefficient is
# positive, and to class 0 if it is negative. With $P$ positive and $N$ negative ones among the $d$
# coefficients, keep the $\min(P, N)$ of each sign that have the largest absolute value.
#
# **Task.** Return the mask of the features to keep.
#
# **Example.** In `[0.2, -0.5, 0.9, 0.4]` one coefficient is negative, so one of each sign stays:
# `[False, True, True, False]`.

# %%
from solutions.lab4.pruning import feature_parity_mask

# %% [markdown]
# The toy task below has two equally common classes, one strong feature for each, and 200 weak
# features that all point to class 1. We prune and train again, in three ways:
#
# - by parity of the **learnt signs**;
# - by parity of the **true signs**, which we know only because we made the task;
# - by **experts**, their second remedy: keep the strongest few of each sign, as many as leaves the
#   least bias on held-out rows without losing accuracy there.
#
# Look for four things. More data shrinks the bias. Learnt signs are so noisy that parity by them
# helps little, while parity by the true signs removes most of the bias but costs accuracy.
# With 300 rows, experts remove a good part of it at almost no cost. And in this toy, centring the
# features beats all three: the lean came from weak features' means that the intercept had not yet
# offset. That is a fact about this toy, not a general cure.

# %%
if grader.ready("feature_parity_mask"):
    generator = np.random.default_rng(SEED)
    toy = partial(weak_features.weak_feature_task, weak=200, rng=generator)
    true_signs = np.array([-1] + [1] * 201)
    new_rows, new_labels = toy(2000)
    trials = []
    for size in [100, 300, 1000] * 8:
        toy_rows, toy_labels = toy(size)
        whole = weak_features.fit_by_gradient_descent(toy_rows, toy_labels)
        everything = np.ones(len(true_signs), dtype=bool)
        remedies = {
            "none": (everything, 0),
            "parity, learnt signs": (feature_parity_mask(whole.coefficients), 0),
            "parity, true signs": (feature_parity_mask(true_signs * abs(whole.coefficients)), 0),
            "experts": (weak_features.choose_experts(whole, *toy(400)), 0),
            "centring": (everything, toy_rows.mean(axis=0)),
        }
        for remedy, (mask, centre) in remedies.items():
            kept = np.flatnonzero(mask)
            again = weak_features.fit_by_gradient_descent((toy_rows - centre)[:, kept], toy_labels)
            guesses = again.decide((new_rows - centre)[:, kept])
            lean = metrics.bias_amplification(new_labels, guesses)
            trials.append((size, remedy, lean, np.mean(guesses == new_labels)))
    pruning = pd.DataFrame(trials, columns=["training rows", "remedy", "bias", "accuracy"])
    pruning = pruning.pivot_table(index="training rows", columns="remedy", sort=False)
    plot_sweep(
        {"bias amplification": pruning["bias"], "accuracy": pruning["accuracy"]}, scale="log"
    )

# %% [markdown]
# ## Part 2. Before training: change the data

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
# **Example.** With groups `[0, 0, 0, 1]` and labels `[1, 1, 0, 0]`, the first row's weight is
# $\frac{3/4 \cdot 2/4}{2/4} = 0.75$, and all four are `[0.75, 0.75, 1.5, 0.5]`.

# %%
from solutions.lab4.preprocessing import reweigh

# %% [markdown]
# We hand the same weights to two models: a **blind** one, which sees only the features, and an
# **aware** one, which also gets the group as a column.
#
# The weights average 1, but they are not free. Unequal weights make estimates noisier, as if there
# were only $(\sum w)^2 / \sum w^2$ rows: the **effective sample size**.
#
# The weights close most of the aware model's approval gap, and hardly move the blind model's.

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

# %% [markdown] written="same_weights"
# ### Same weights, different effect
#
# Why do the same weights nearly close the aware model's approval gap, and hardly move the blind
# model's? Start from a model with no features, only an intercept for each group: what would it
# predict for each group after reweighing?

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
# **Task.** Return the $(n,)$ repaired values of one feature. The demos pass thousands, so loop over
# the groups and not the values. On a sorted sample, `np.searchsorted` counts what lies below each
# value, or with `side="right"` what lies at or below it. `np.quantile` takes an array of ranks.
#
# **Example.** The samples are `[0, 1, 2, 3]` and `[10, 20, 30]`. In group 0 the value 1.5 has rank
# 0.5. The two groups' quantiles there are 1.5 and 20, and their median is 10.75. So level 1 gives
# 10.75, and level 0.25 gives $0.75 \cdot 1.5 + 0.25 \cdot 10.75 = 3.8125$. The value 1 would have
# rank $1/4 + 1/8$.

# %%
from solutions.lab4.preprocessing import repair

# %% [markdown]
# To test the repair we train a **probe**: a model that tries to tell the group from the repaired
# features. Its AUC is the chance that it ranks a random member of group 1 above one of group 0, so
# 0.5 is guessing.
#
# As the level rises, the probe falls to guessing and the approval gap closes, while the PPV gap
# opens and accuracy hardly moves.
#
# Two cautions. The repair needs each applicant's group when it decides. And it treats one
# feature at a time, which is enough here only because our features are independent within a group.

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

# %% [markdown]
# ## Part 3. During training: change the loss

# %% [markdown] question="covariance_penalty"
# ### The covariance penalty
#
# A lender is often forbidden to use the group when deciding, but may use it when training. We would
# like to penalise the approval gap, but decisions jump, so that gap has no useful gradient. Zafar et
# al. (2017) use a smooth stand-in: the covariance between the group and the logit.
#
# Let $\theta$ be the $(d,)$ coefficients, $x_i$ row $i$ of the $(n, d)$ features, $a_i$ its group and
# $\bar a$ the mean of the $a_i$. The covariance of $a_i$ with the logit $x_i^\top \theta$ is linear
# in $\theta$:
#
# $$\operatorname{cov} = c^\top \theta, \qquad c = \frac{1}{n} \sum_{i=1}^{n} (a_i - \bar a)\, x_i,
# \qquad \text{penalty} = \frac{\mu}{2}\, \operatorname{cov}^2 .$$
#
# Here $c$ has shape $(d,)$, and $\mu$ is the **strength**. The intercept drops out. The covariance is
# 0 exactly when the groups' mean logits are equal, which is close to parity but not the same.
#
# **Task.** Return the penalty and its $(d,)$ gradient with respect to $\theta$, as a pair. Derive the
# gradient with the chain rule.
#
# **Example.** With features `[[0, 1], [4, 3]]` and groups `[0, 1]`, $c = (1, 0.5)$. For
# $\theta = (1, 2)$ the covariance is 2. At strength 3 the penalty is 6, and the gradient is $(6, 3)$.

# %%
from solutions.lab4.penalties import covariance_penalty

# %% [markdown]
# The penalty closes the approval gap. Watch how it does so, in the middle panel. A gap does not say
# at what level the groups meet, so the table gives each group's own rates.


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

# %% [markdown] written="bent_coefficients"
# ### Who pays for the penalty?
#
# 1. What happens to the history coefficient under a strong penalty, and why does the model do that?
# 2. Two members of group 0 differ only in the length of their history. Which is more likely to
#    repay, and which gets the higher score?
# 3. Compare each group's rates at strengths 0 and 300. At what approval rate do the groups meet, and
#    who pays for that?

# %% [markdown] question="opportunity_penalty"
# ### The penalty for equal opportunity
#
# Equal opportunity compares only the people who repay. So its stand-in is the same penalty on the
# rows with label 1 alone: $n$ is their number, and $\bar a$ is their mean group.
#
# **Task.** Return that penalty and its gradient. You may call `covariance_penalty`.
#
# **Example.** Give the two rows of the covariance penalty's example label 1, and add any rows with label 0.
# The result is still 6 and $(6, 3)$.

# %%
from solutions.lab4.penalties import opportunity_penalty

# %% [markdown]
# This penalty closes the TPR gap, and it too turns the history coefficient around.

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
# ## Part 4. After training: change the decision rule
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
# **Example.** A group's scores are `[0.3, 0.5, 0.1, 0.4]`. For $r = 0.5$ its threshold is 0.4. For
# $r = 0.6$ two of the four are too few, so it is 0.3.

# %%
from solutions.lab4.thresholds import group_thresholds

# %% [markdown]
# For parity, we set $r$ to the plain model's overall approval rate, so the number of loans stays as
# it was. For equal opportunity the same function will do: give it only the people who repay, and
# their approval rate is the TPR.
#
# Each closes the gap that it aims at, and both turn the FPR gap around. That the two come out nearly
# alike is an accident of this world; on Adult they will part ways.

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

# %% [markdown] question="upper_hull"
# ### The ROC hull
#
# Equalized odds asks for two equalities, and a group's threshold is only one dial. Hardt, Price and
# Srebro (2016) get a second dial from chance. The next three questions build their method.
#
# Each threshold gives a group one point (fpr, tpr). From approving nobody at $(0, 0)$ to approving
# everybody at $(1, 1)$, these points form its **ROC curve**. Now toss a coin for each applicant: use
# the threshold of point $A$ with chance $q$, and else that of $B$. Both rates mix in proportion, so
# you land on $qA + (1 - q)B$. A dent in the curve can therefore be bridged, and the best that a
# group can reach is the **upper convex hull**: a string pulled tight over the curve.
#
# Of three points $A, B, C$ in order, with $x$ for fpr and $y$ for tpr, $B$ lies on or under the line
# from $A$ to $C$ when
#
# $$(x_B - x_A)(y_C - y_A) \;\ge\; (y_B - y_A)(x_C - x_A).$$
#
# This form divides by nothing, so vertical steps are safe. Such a $B$ is no corner, and dropping it
# may expose the point before it.
#
# **Task.** From the $(n, 2)$ points, return the $(m, 2)$ corners in order. One pass is enough:
#
# 1. Keep a list of the corners so far, and take each point in turn as $C$.
# 2. While the list has two or more, with $A$ and $B$ its last two, drop $B$ if the test holds.
# 3. Append $C$.
#
# Use the test as it stands, with no tolerance: true corners can lie very close together.
#
# **Example.** Of $(0, 0), (0.2, 0.6), (0.5, 0.65), (0.6, 0.9), (1, 1)$, only $(0.5, 0.65)$ goes.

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
# The error is linear, so it is least at a corner of the region under both hulls. Such a corner is
# either a corner of one hull, or a place where the two hulls **cross**, which they may do more than
# once.
#
# A hull's height at $x$ is `np.interp(x, hull[:, 0], hull[:, 1])`. Its first edge may be vertical;
# at fpr 0 this call then gives the top of that edge, as it should.
#
# **Task.** Return the best point as two numbers, (fpr, tpr). The checks want about five decimals, so
# a grid is too coarse. Try the corners instead:
#
# 1. List the fpr values of both hulls in order, $x_1 < x_2 < \dots$, with 0 and 1 (`np.union1d`).
# 2. Let $d_i$ be hull 0's height minus hull 1's at $x_i$. Wherever $d_i\, d_{i+1} < 0$ the hulls
#    cross, at $x_i + (x_{i+1} - x_i)\, d_i / (d_i - d_{i+1})$. Add these to the list.
# 3. At each listed $x$, take the lower of the two heights as $y$. Return the pair of least error.
#
# **Example.** The hulls are $(0, 0), (0.1, 0.6), (0.4, 0.9), (1, 1)$ and $(0, 0), (0.3, 0.6), (1, 1)$,
# and all shares and base rates are 0.5. The second hull lies under the first, and the error is
# $(x + 1 - y) / 2$. The best point is $(0.3, 0.6)$, with error 0.35.

# %%
from solutions.lab4.odds import equalized_odds_point

# %% [markdown]
# Now on the whole validation set. The score ranks group 0 better than group 1, so group 1's hull
# sets the limit, and the common point lies well under what group 0 could have.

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
# Each row $h_j$ of a group's $(m, 2)$ hull stands for a threshold. The rule is a lottery: for each
# applicant, draw row $j$ with chance $q_j$, and apply its threshold. To reach the point $(x, y)$ we
# need
#
# $$q_j \ge 0, \qquad \sum_j q_j = 1, \qquad \sum_j q_j\, h_j = (x, y).$$
#
# Many lotteries do, and **any of them is right**. These steps mix two simple ones, each an $(m,)$
# array of chances, and need no further special case:
#
# 1. **Below.** Chance $1 - x$ on the first row and $x$ on the last ignores the score, and reaches
#    $(x, x)$. If $y - x < 10^{-9}$, this is the answer.
# 2. **Above.** Let $j$ be the last row with fpr $x_j \le x$, so that the edge after it is not
#    vertical. With $t = (x - x_j) / (x_{j+1} - x_j)$, chance $1 - t$ on row $j$ and $t$ on row
#    $j + 1$ reaches the hull straight above the point. Call that height $H$.
# 3. **Mix.** Take $s$ times the lottery above plus $1 - s$ times the one below, with
#    $s = (y - x) / (H - x)$.
#
# Rounding may leave a point a hair outside the hull; errors up to about $10^{-5}$ are forgiven.
#
# **Task.** Return the $(m,)$ chances.
#
# **Example.** The hull is $(0, 0), (0.1, 0.6), (0.4, 0.9), (1, 1)$ and the point is $(0.3, 0.6)$. Above
# it lies $(0.3, 0.8)$, from the chances $(0, \frac13, \frac23, 0)$. Below it lies $(0.3, 0.3)$, from
# $(0.7, 0, 0, 0.3)$. Taking 0.6 of the first and 0.4 of the second gives `[0.28, 0.2, 0.4, 0.12]`.

# %%
from solutions.lab4.odds import lottery_chances

# %% [markdown]
# The gaps in TPR and FPR are now exactly 0 on the validation set, and small on the test set. The
# approval gap is not 0, and cannot be: at a common point it equals $(p_0 - p_1)(y - x)$.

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

# %% [markdown] written="who_gets_the_lottery"
# ### Who gets the lottery?
#
# Which group's decisions depend more on chance? Explain that from the two hulls. Suppose that this
# group gave up its lottery for its best single threshold, and the other group kept its rule: would
# anyone in the other group be worse off? Give one objection that a rejected applicant could fairly
# raise against the lottery.

# %% [markdown]
# ### How much validation data does it need? (optional)
#
# The hulls are estimates, and a hull picks out the thresholds that happened to look good. So the gap
# is always 0 on the rows that the rule was fitted to, and says nothing there. On new people a few
# hundred validation rows leave more than twice the gap that ten thousand do. Each point is the mean
# of eight fits.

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
# ## Part 5. One table
#
# We add some provided methods to yours. You need not read their code.
#
# | Method | What it does |
# |---|---|
# | Massaging | Relabels borderline training rows until the base rates agree (Kamiran and Calders 2012) |
# | Resampling | Draws a new training set in proportion to your weights, for learners that take no weights |
# | Representation | Describes each person by a few prototypes that both groups use equally (Zemel et al. 2013) |
# | Reduction | Trains many reweighted models and draws one for each decision (Agarwal et al. 2018, by fairlearn) |
# | Adversary | Trains the model to hide the group from a second model, as in HW3 (Zhang et al. 2018). These were trained for you |
# | Calibration | Rescales each group's scores so that a score means the same chance in both |


# %%
def fit_massaged(study: Study) -> Rule:
    data = study.train
    relabelled = massage(data.label, study.plain.scores(data.features), data.group)
    return aware(fit_logistic(with_group(data.features, data.group), relabelled))


def fit_representation(study: Study) -> Rule:
    data = study.train
    learnt = fit_fair_representation(data.features, data.label, data.group, seed=SEED)
    return lambda rows, group: learnt.decide(rows)


def fit_reduced(study: Study) -> Rule:
    data = study.train
    mixture = fit_reduction(data.features, data.label, data.group, "demographic_parity")
    return lambda rows, group: mixture.probability(rows)


def fit_calibrated(study: Study) -> Rule:
    data = study.validation
    curves = fit_group_calibration(data.label, study.plain.scores(data.features), data.group)
    return lambda rows, group: curves.scores(study.plain.scores(rows), group) >= 0.5


methods["massaging, aware"] = Method(fit_massaged, "before", group_at_decision=True)
methods["representation"] = Method(fit_representation, "before")
methods["reduction, parity"] = Method(fit_reduced, "during", labels=False)
methods["calibration"] = Method(fit_calibrated, "after", group_at_decision=True)

# %%
if grader.ready("reweigh"):

    def fit_resampled(study: Study) -> Rule:
        data = study.train
        drawn = resample(reweigh(data.group, data.label), SEED)
        return aware(fit_logistic(with_group(data.features, data.group)[drawn], data.label[drawn]))

    methods["resampling, aware"] = Method(fit_resampled, "before", group_at_decision=True)


# %%
def adversaries(label_bias: float) -> dict[str, Method]:
    """The predictors that were trained against an adversary in the world with this label bias."""
    if not grader.ready(data="adversaries.json"):
        return {}
    stored = json.loads(grader.data("adversaries.json").read_text()).get(str(float(label_bias)), {})

    def method(criterion: str) -> Method:
        found = stored[criterion]
        rule = blind(LogisticModel(np.array(found["coefficients"]), found["intercept"]))
        return Method(lambda study: rule, "during", labels=criterion != "demographic_parity")

    return {f"adversary, {criterion.split('_')[1]}": method(criterion) for criterion in stored}


# %% [markdown]
# Every method is judged on the same 20,000 test applicants, with its lottery really drawn if it has
# one. Your methods appear once their cells above have run.
#
# - Brackets hold a 95% **bootstrap interval**, from resampling the test rows 1,000 times. Do not rank
#   two methods by a difference that is smaller than their intervals. An interval shows the luck of
#   the test set only, so a gap that was tuned to 0 on other rows can have one that just misses 0.
# - The **flip rate** is the share of people whose decision would differ had they been born into the
#   other group, with the income and history that come with it. Only a known world can give this.
# - The last four columns say what a method **needs**: the group while it is trained or tuned, the
#   group of each new applicant, labels for the fix itself, and a model that can be trained again.
# - The second table gives the rates behind the gaps. You will want it for your plan.

# %%
table = compare(methods | adversaries(0.0), credit, seed=SEED)
print(f"For scale, approving everybody has accuracy {test.label.mean():.3f}.")
display(readable(table))
display(rates_by_group(table).round(2))
one_scale = {"accuracy": (0.6, 0.76)} | dict.fromkeys(GAPS.values(), (-0.2, 0.7))
plot_methods(table, "Credit world, true labels", test.label.mean(), spans=one_scale)

# %% [markdown]
# Five things to find in the tables:
#
# 1. **No row closes all four gaps.** With unequal base rates, no classifier can. Every method
#    that closes the approval gap widens the PPV gap.
# 2. **Here, blindness has a price.** Thresholds and the repair reach parity at about the plain model's
#    accuracy. The methods that reach it without the group at decision lose five points or more.
#    They approve most applicants of both groups, and are little better than approving everybody.
# 3. **Blind is not the same as unaffected.** The plain model never sees the group, yet the group
#    flips many of its decisions. The repair uses the group, and flips almost none.
# 4. **No row is more accurate than the fixed model**, but it removes only the model's own error.
# 5. **Aiming is not hitting.** The adversary for odds leaves an FPR gap of about 0.1, where the
#    lottery closes both gaps. An adversary only pushes, and nothing enforces its criterion. Its blind
#    model also cannot move the two gaps separately: as in part 3's sweep, the FPR gap lags behind
#    the TPR gap on the way down.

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
# | Treatment equality | The gap in FP / FN: which way a group's errors lean. It can exceed 1 | 0 |
# | Equalizing disincentives | The gap in TPR - FPR: what being a repayer adds to the chance of approval | 0 |
# | Calibration gap | The gap in the share who repay among people with like scores, averaged over ten bins | 0 |
# | Largest ECE of a group | Expected calibration error: how far scores are, on average, from the rates that they claim | 0 |
# | Balance for label 1, or 0 | The gap in mean score among those who repay, or default | 0 |
# | Theil index | How unequal a benefit is across all people, whatever their group: 0 for a false negative, 1 for a right decision, 2 for a false positive | 0 |
#
# Unlike the plain model, the fixed model is calibrated in both groups. Yet it gives group 1's repayers
# lower scores than group 0's, which balance forbids. With unequal base rates, only a perfect predictor
# can be calibrated in each group and balanced for both labels.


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
# ### When the labels are biased
#
# Each criterion takes a side on where gaps come from. If **what you see is what you get**, labels are
# the truth, and a fair model is one whose errors fall evenly. If **we are all equal** in what matters,
# a gap in the labels is itself the bias, and parity corrects it. Data alone cannot say which holds.
#
# So far a label was the truth. Now suppose that the records list 30% of group 1's repayers, at
# random, as having defaulted. The people are the same as before. Every method learns from the
# records, and we judge it against **who really repays**, which a real lender could not do.
# The figure has the same scales as the last one, whose values it repeats as rings.

# %%
misrecorded = CreditWorld(label_bias=0.3).splits(SEED)
biased = Study(*misrecorded)
biased_table = compare(methods | adversaries(0.3), biased, truth=misrecorded.test.repaid, seed=SEED)
display(readable(biased_table).iloc[:, :-4])
plot_methods(
    biased_table,
    "Credit world, trained on biased labels and judged by who really repays",
    misrecorded.test.repaid.mean(),
    spans=one_scale,
    earlier=table,
)

# %% [markdown] written="biased_labels"
# ### What do biased labels do?
#
# Compare the approval gaps of "fixed model" and "thresholds, parity" with true and with biased labels.
# Which is hurt by the biased records, and why is the other not?

# %% [markdown] written="biased_lottery"
# ### What do they do to the lottery?
#
# Compare the TPR and FPR gaps of "lottery, odds" with true and with biased labels. The biased records
# push one of them up, to clearly above 0, and move the other far less. Which is which? Explain that
# from who was misrecorded.

# %% [markdown]
# ### Real data: Adult
#
# UCI Adult asks whether a person in a 1994 US survey earned over 50,000 dollars. The groups are its two
# values of sex, a gap is men's rate minus women's, and "approved" now means predicted to earn that.
#
# **What these data cannot show.** The survey records sex as one of two values. It says nothing about
# gender identity, and people who fit neither value are invisible in every gap. Our credit world's two
# groups are just as crude, and a gap between two groups can hide a larger one within them, say by
# race. The label is income, which reflects that labour market and its discrimination, not merit or
# creditworthiness. The cut at 50,000 dollars is arbitrary, and other cuts give other gaps (Ding et al. 2021).
# There is no oracle and no counterfactual, so we cannot say which part of a gap is the model's error.
# Nothing here shows that a method would be fair in use today.
#
# We drop the sex columns, and the probe still tells the sexes apart with ease: "wife" and "husband"
# are values of another feature. Your methods carry over, each shrinking the gap it aims at. The TPR
# gap's interval is much wider than before, since the test set has few high-earning women. And parity
# now turns that gap around, far past 0.

# %%
adult = load_adult(SEED)
not_sex = [not name.startswith("sex=") for name in adult.feature_names]
parts = [replace(part, features=part.features[:, not_sex]) for part in adult[:3]]
census = Study(train=parts[0], validation=parts[1], test=parts[2], between=(1, 0))
sex_probe = probe_auc(census.validation.features, census.validation.group)
print(f"The probe's AUC for sex, without the sex columns: {sex_probe:.3f}")

carried_over = ("plain", "reweighing, blind", "penalty, parity", "thresholds", "lottery")
adult_methods = {name: method for name, method in methods.items() if name.startswith(carried_over)}
adult_table = compare(adult_methods, census, seed=SEED)
display(readable(adult_table))
plot_methods(adult_table, "Adult: gaps are men minus women", census.test.label.mean())

# %% [markdown]
# Two results of the credit world do not carry over.
#
# - **Blind reweighing now halves the approval gap**, where before it hardly moved it.
# - **Blindness has no visible price.** The blind penalty stops a little short of parity, and its
#   accuracy cannot be told from that of the parity thresholds: their intervals overlap.
#
# The probe suggests why. A model that has columns such as "wife" and "husband" can shift one sex
# almost as an aware model would. What blindness costs depends on the proxies in your data.

# %% [markdown] written="mitigation_plan"
# ### Your mitigation plan
#
# You advise a lender. The law lets it use an applicant's group to build and audit a model, but not to
# decide. Its applicants are those of the credit world, and it uses the plain model, with the gaps that
# you measured. An audit also finds that harsher debt collection caused some of the smaller group's
# recorded defaults.
#
# Write a plan of 150 to 200 words. There is no single right one. Quote numbers from this lab's credit
# tables, and say:
#
# 1. what you would measure first, to find where the gap comes from;
# 2. which criterion you aim at, and whose harm that puts first;
# 3. which method you choose, and what rules the others out;
# 4. what you report, on which data, and with what uncertainty;
# 5. what it will cost, who bears that (see each group's own rates), and what would make you change course.

# %% [markdown]
# ## Sources
#
# - Agarwal, Beygelzimer, Dudík, Langford and Wallach (2018). A Reductions Approach to Fair Classification.
# - Ding, Hardt, Miller and Schmidt (2021). Retiring Adult: New Datasets for Fair Machine Learning.
# - Feldman, Friedler, Moeller, Scheidegger and Venkatasubramanian (2015). Certifying and Removing Disparate Impact.
# - Hardt, Price and Srebro (2016). Equality of Opportunity in Supervised Learning.
# - Kamiran and Calders (2012). Data Preprocessing Techniques for Classification without Discrimination.
# - Leino, Black, Fredrikson, Sen and Datta (2019). Feature-Wise Bias Amplification.
# - Zafar, Valera, Gomez Rodriguez and Gummadi (2017). Fairness Constraints: Mechanisms for Fair Classification.
# - Zemel, Wu, Swersky, Pitassi and Dwork (2013). Learning Fair Representations.
# - Zhang, Lemoine and Mitchell (2018). Mitigating Unwanted Biases with Adversarial Learning.
