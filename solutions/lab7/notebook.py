# %% [markdown]
# # Lab 7: fairness beyond one yes-or-no decision
#
# A lender has met a **fairness criterion**, a condition such as approving men and women equally often.
# Its auditors have signed the report. Who can still be harmed? A criterion compares a few large groups,
# on one decision, on one day. In this lab you look in four places that it leaves out: at what happens
# later, at smaller groups, at what caused a person's record, and at lists in which nobody is refused
# but few are seen. One remedy runs through the lab, treating each group by its own standard, and each
# part tests it in a new way. Then you use what you have built to audit a lender of your own.
#
# **Goals.** By the end you can
# - work out what a lending policy does to a group's credit scores, and name the assumptions behind it;
# - search for a badly treated subgroup, and tell a finding from chance;
# - compute counterfactuals, and say what data cannot settle about them;
# - measure exposure in a ranking;
# - audit a lender without a recipe: find who is harmed, by what, and whether a remedy would help.
#
# **Prerequisites.** NumPy masks, sorting and matrix products, and linear regression. The fairness
# criteria are recalled below, so you need no other unit.
#
# **Expected time.** About four and a half hours for the required work, by our estimate, in two
# sittings. Each part gives its own time. Nothing required depends on what is marked optional, which
# adds about three hours. Run the provided cells; you need not read their code.
#
# **Predict, then see.** Before each main experiment, type a one-line guess between the quotes of
# `grader.guess`. The experiment prints its result beside your guess. Guesses earn no points.

# %%
import numpy as np
import pandas as pd
from IPython.display import display

from shared.data.fico import load_fico
from shared.desk import Checker
from shared.plots.charts import plot_bars, plot_sweep
from shared.plots.style import use_style
from solutions.lab7.demos import audit, causal, further, lending, market, plots

grader = Checker("lab7")
use_style()
SEED = 0  # When you are done, try another: a lesson worth keeping does not depend on it.
fico = load_fico()

# %% [markdown]
# ## Part 1. Later: what a loan does to the borrower
#
# *About 65 minutes.*
#
# A **credit score** sums up a person's record of paying debts, on a scale from 300 to 850 points. The
# **FICO tables** come from a 2007 report of the US Federal Reserve, and cover about 174,000 people in
# four groups. They cut the scores into narrow **bins**. For each group and bin they give the share of
# the group in that bin, and the share of those people who repaid. Failing to repay is called **default**.
#
# Despite their name, the tables hold TransUnion's TransRisk scores, as percentiles. We turn those into
# points on an approximate scale, as Liu et al. (2018) do.

# %%
plots.score_tables(fico)

# %% [markdown]
# For each dollar lent, our lender earns 0.18 if the loan is repaid and loses 0.82 on a default. A loan
# therefore **breaks even** when its chance of being repaid is 0.82. A **policy** gives each bin of each
# group a chance of approval. Following Hardt et al. (2016), we compare five policies. Each is the most
# profitable one that meets its condition.
#
# | Policy | Condition |
# |---|---|
# | Greatest profit | None, so each group may have its own **threshold**, the lowest score that is approved |
# | One threshold | All groups have the same threshold |
# | Equal opportunity | Among those who would repay, the same share is approved in every group |
# | Equalized odds | The same holds among those who would repay, and also among those who would default |
# | Demographic parity | The same share of every group is approved. This share is the **approval rate** |
#
# **Is this legal?** Every policy but "one threshold" uses an applicant's race to decide. In the United
# States, Regulation B of the Equal Credit Opportunity Act forbids that in general, even with the aim of
# closing a gap (12 CFR 1002.6(b)). It has had a narrow exception for special purpose credit programs
# (1002.8), whose current terms a lender would have to check. We study these policies to learn what each
# criterion does.

# %% [markdown] question="score_change"
# ### The change of score
#
# All these criteria count an approval as a good thing. But a loan also changes the borrower's score,
# and with it their next application for a loan or a home. Liu et al. (2018) call this **delayed
# impact**. In their model, repaying adds $G$ points, default subtracts $L$ points, and the score of
# someone who is refused stays as it is.
#
# Suppose that bin $i$ holds a share $s_i$ of the group, whose members repay with chance $r_i$ and are
# approved with chance $a_i$. The mean change of score over the whole group is
#
# $$\Delta = \sum_{i=1}^{k} s_i \, a_i \, \bigl(r_i G - (1 - r_i) L\bigr).$$
#
# **Task.** Return $\Delta$ from the three $(k,)$ arrays and the numbers `gain` ($G$) and `loss` ($L$).
#
# **Example.** Half of the group is approved, and each loan is worth $0.9 \cdot 75 - 0.1 \cdot 150 = 52.5$
# points on average.
#
# ```pycon
# >>> score_change(np.array([0.5, 0.5]), np.array([0.4, 0.9]), np.array([0.0, 1.0]), 75, 150)
# 26.25
# ```

# %%
from solutions.lab7.impact import score_change

# %% [markdown]
# We use the paper's values, $G = 75$ and $L = 150$. In the table, `profit` is a share of the greatest
# profit, `approved` is the approval rate, and `change` is your $\Delta$.
#
# **Predict.** Black applicants have the lowest scores in these tables. Which of the five policies does
# the most for their mean score, and which does the least?

# %%
grader.guess("policies", "")

# %%
if grader.ready("score_change"):
    policies = lending.one_round(fico, score_change, lending.Assumptions())
    display(policies.round(3))
    changes = policies["Black", "change"]
    grader.reveal(
        "policies",
        f"The most: {changes.idxmax()}, {changes.max():+.1f} points. "
        f"The least: {changes.idxmin()}, {changes.min():+.1f} points.",
    )

# %% [markdown] question="approve_from_top"
# ### Approve from the top
#
# To understand that table, we will try every approval rate in turn. A lender who must approve a share
# $\beta$ of a group starts at the highest score and works down. The last bin that it reaches may hold
# more people than it needs, and then it approves a random part of that bin.
#
# **Task.** Return the $(k,)$ chances $a_i$, so that $\sum_i s_i a_i = \beta$. The bins run from the lowest
# score to the highest, in `shares` and in your result, and none is empty.
#
# **Example.** The top bin supplies 0.2 of the 0.35. The remaining 0.15 is half of the middle bin.
#
# ```pycon
# >>> approve_from_top(np.array([0.5, 0.3, 0.2]), 0.35)
# array([0. , 0.5, 1. ])
# ```
#
# <details><summary>Hint</summary>
#
# When the lender reaches a bin, how much of $\beta$ has it already used? That may be all of it.
#
# </details>

# %%
from solutions.lab7.impact import approve_from_top

# %% [markdown]
# A group's **outcome curve** shows its mean change of score at each approval rate. We mark the five
# policies on it. A mark lies below the curve if the policy does not simply approve from the top:
# equalized odds must refuse some high scorers, or approve some low ones, to match two rates at once.
#
# **Predict.** As the approval rate of Black applicants goes from 0 to 1, what shape does their curve take?

# %%
grader.guess("curve", "")

# %%
if grader.ready("score_change", "approve_from_top"):
    curves = lending.outcome_curve(fico, score_change, approve_from_top, lending.Assumptions())
    plots.outcome_curves(curves, lending.one_round(fico, score_change, lending.Assumptions()))
    curve = curves["Black"]
    grader.reveal(
        "curve",
        f"It peaks at an approval rate of {curve.idxmax():.2f}, "
        f"and is below zero beyond {curve[curve >= 0].index.max():.2f}.",
    )

# %% [markdown] question="along_the_curve"
# ### Read the curve
#
# A regulator slowly raises Black applicants' approval rate, from that of greatest profit to that of
# equal opportunity. What does their mean change of score do on the way? Follow their curve, and take
# the exact ends from the table of policies.
#
# - (a) It rises all the way.
# - (b) It rises and then falls, to end above where it began.
# - (c) It rises and then falls, to end below where it began.
# - (d) It falls all the way.

# %% value="along_the_curve"
along_the_curve = ...

# %% [markdown]
# ### Many rounds
#
# Now let everyone apply again and again. In each round the lender sees how often people at each score
# repay, and chooses its best policy anew. Nothing but these loans changes a score. Liu et al. study one
# round, so this simulation is our own, and it needs three more assumptions.
#
# - No score rises above a `ceiling` of 850. A gain that would pass it is cut short.
# - No score falls below a `floor` of 300. Your $\Delta$ ignores both limits, so the first round can
#   differ a little from the table.
# - When your score rises, do you become more likely to repay? With `follows_score=1` you do: you repay
#   as often as the members of your group who started at your new score. With `follows_score=0` you keep
#   the chance that you started with, and only your score moves.
#
# **Predict.** Over 15 rounds with `follows_score=1`, which policy leaves Black applicants with the
# highest mean score: greatest profit, one threshold, equal opportunity or demographic parity?

# %%
grader.guess("rounds", "")

# %%
if grader.ready("score_change"):
    histories = lending.many_rounds(fico, lending.Assumptions(), rounds=15)
    plots.histories(histories)
    grader.reveal("rounds", lending.start_and_ends(histories))

# %% [markdown]
# None of the six numbers in the next cell comes from the tables: we assumed them all. They start at the
# values used above. Which of them does your result rest on? Change one at a time, by a little and by a
# lot, and note what happens. A ceiling of 2000, or a floor of -2000, is as good as none. Beyond the
# usual scale, people repay as they do at its ends.

# %%
mine = lending.Assumptions(
    gain=75, loss=150, break_even=0.82, follows_score=1, floor=300, ceiling=850
)
if grader.ready("score_change"):
    print("The first round:")
    display(lending.one_round(fico, score_change, mine)[["lender", "Black"]].round(3))
    my_histories = lending.many_rounds(fico, mine, rounds=15)
    plots.histories(my_histories)
    print(lending.start_and_ends(my_histories))

# %% [markdown] written="delayed_impact"
# ### What does the result rest on?
#
# A colleague sums up this part as "fairness constraints hurt the people they are meant to help".
#
# 1. With $G = 75$ and $L = 150$, above what chance of repaying does a loan raise the borrower's expected
#    score? Use that number to explain the shape of the outcome curve, and where parity lies on it.
# 2. Under parity, Black applicants' mean score falls over the 15 rounds. Report what happens to that fall
#    without the ceiling, and then with neither ceiling nor floor. Explain what each limit does.
# 3. Rewrite your colleague's sentence so that your results support it.
# 4. Name one benefit or harm of a loan that the mean score leaves out.

# %% [markdown]
# ## Part 2. Smaller groups: who is hidden in an average?
#
# *About 40 minutes.*
#
# The FICO tables record one attribute of each person. To study several at once we turn to **Adult**, a
# 1994 US census survey. Our lender predicts who earns more than 50,000 dollars a year, and approves the
# top quarter. To meet demographic parity, it adds one constant to the predictions for each sex, and one
# for each race, until both sexes and all races are approved equally often. That is part 1's remedy
# again: adding a constant to a group's scores is the same as giving it its own threshold.
#
# We have its decisions on about 41,000 people, and split them in two. We explore the **search half**, and
# keep the **held-out half** unseen, to check what we find. Here is the lender's own audit, on the search
# half. The categories are the survey's.

# %%
search, held_out = audit.level_model(SEED)
display(search.rates("sex").round(3), search.rates("race").round(3))

# %% [markdown] question="worst_subgroup"
# ### Find the worst subgroup
#
# A **subgroup** is everyone who has certain values of some attributes. One that fixes several
# attributes, such as Asian women, is also called an **intersection**. Kearns et al. (2018) showed that a
# rule can be fair on each attribute and unfair on their intersections, and called that **fairness
# gerrymandering**.
#
# We write a subgroup as a **pattern** of $d$ integers, one for each attribute, where $-1$ means "any
# value". So `[1, -1, 0]` matches the rows whose first attribute is 1 and whose third is 0. A pattern may
# fix any number of attributes, from none to all $d$. The attributes may have different numbers of values.
#
# **Task.** Among the patterns that match at least `min_size` rows, return the one whose rows have the
# lowest approval rate. If several tie, any of them is right.
#
# **Example.** Only one row matches `[1, 1]`, so it counts only when `min_size` is 1.
#
# ```pycon
# >>> people = np.array([[0, 0], [0, 0], [0, 1], [0, 1], [1, 0], [1, 0], [1, 1]])
# >>> decisions = np.array([1, 1, 1, 0, 1, 1, 0])
# >>> worst_subgroup(people, decisions, 1)
# array([1, 1])
# >>> worst_subgroup(people, decisions, 2)
# array([-1,  1])
# ```
#
# <details><summary>Hint 1: which patterns</summary>
#
# There are few enough patterns to try them all, and `itertools` can help to list them. Why might fixing
# one attribute at a time miss the worst?
#
# </details>
#
# <details><summary>Hint 2: speed</summary>
#
# A loop over the patterns is fine, but a loop over 20,000 rows inside it is slow. Use a mask.
#
# </details>

# %%
from solutions.lab7.subgroups import worst_subgroup

# %% [markdown]
# We search over sex, race and birthplace (US-born or not). With "any value" for each, they make
# $3 \cdot 6 \cdot 3 = 54$ patterns. The lowest of 54 noisy rates would be low even if the lender tossed
# a coin for everyone. This is the problem of **multiple comparisons**, and we make two checks against
# it.
#
# - **Held out:** the rate of the subgroup that you found, in the other half. The search cannot have
#   picked up that half's luck.
# - **Shuffled:** the lowest rate that your search finds once the decisions are dealt out at random,
#   averaged over five shuffles. This is what chance alone produces on average. One shuffle can give
#   much less, above all when small subgroups count.
#
# **Predict.** Every sex and race is approved at about 0.25. What is the lowest rate in a subgroup of at
# least 500 people? And what is the lowest in shuffled decisions, with `min_size=5`?

# %%
grader.guess("subgroup", "")

# %%
if grader.ready("worst_subgroup"):
    found = pd.DataFrame.from_dict(
        {
            size: audit.search_and_check(search, held_out, worst_subgroup, size, SEED)
            for size in (5, 30, 100, 500)
        },
        orient="index",
    ).rename_axis("min_size")
    display(found.round(3))
    plot_bars(found[["search", "held out", "shuffled"]], "approval rate of the worst subgroup")
    grader.reveal(
        "subgroup",
        f"At least 500 people: {found.loc[500, 'search']:.2f} ({found.loc[500, 'subgroup']}). "
        f"Shuffled, at least 5 people: {found.loc[5, 'shuffled']:.2f}.",
    )

# %% [markdown] question="credible_interval"
# ### An interval for a small group
#
# A minimum size protects us from noise by ignoring the smallest groups, who may be the ones at risk. It
# is better to keep them, and say how unsure we are. The Bayesian way starts from a **prior**, a
# distribution that says which rates we find plausible before we see the subgroup. Ours acts like $m$
# imaginary people (`prior_size`) who were approved at the rate $p$ (`prior_rate`).
#
# After we see $x$ approvals among $n$ real people, our belief is called the **posterior**. It is a beta
# distribution, whose two parameters count the approvals and the refusals, imaginary and real:
#
# $$\text{Beta}\bigl(m p + x,\;\; m (1 - p) + n - x\bigr).$$
#
# The central **credible interval** at `level` 0.9 holds 90% of the posterior, and leaves out 5% on each
# side.
#
# **Task.** Return the lower and the upper end of the central credible interval.
#
# **Example.** None of six people was approved, and yet a rate of 0.25 remains plausible.
#
# ```pycon
# >>> np.round(credible_interval(0, 6, 0.25, 4, 0.9), 3)
# array([0.006, 0.283])
# ```
#
# <details><summary>Hint</summary>
#
# After `from scipy import stats`, the call `stats.beta.ppf(q, a, b)` gives the value below which a share
# `q` of $\text{Beta}(a, b)$ lies.
#
# </details>

# %%
from solutions.lab7.subgroups import credible_interval

# %% [markdown]
# Here are 95% intervals for each combination of race and sex in the search half. After your first run,
# raise `PRIOR_SIZE` to 200 and see which intervals move.
#
# **Predict.** How many of the ten intervals will lie wholly above or below the overall approval rate?

# %%
grader.guess("intervals", "")

# %%
PRIOR_SIZE = 4
if grader.ready("credible_interval"):
    cells, overall = search.rates("race", "sex"), search.approved.mean()
    counts = zip(cells["approvals"], cells["people"], strict=True)
    bounds = np.array([credible_interval(x, n, overall, PRIOR_SIZE, 0.95) for x, n in counts])
    plots.intervals(cells, bounds, overall)
    below, above = np.sum(bounds[:, 1] < overall), np.sum(bounds[:, 0] > overall)
    grader.reveal("intervals", f"{below} lie wholly below it, and {above} wholly above.")

# %% [markdown] question="highest_interval"
# ### Read the intervals
#
# Of these four subgroups, whose interval has the highest lower end?
#
# - (a) White men
# - (b) Asian men
# - (c) White women
# - (d) Black women

# %% value="highest_interval"
highest_interval = ...

# %% [markdown] written="finding_or_chance"
# ### A finding, or chance?
#
# 1. You may report one subgroup from your search to the regulator. Which do you choose? Support it with
#    the held-out and shuffled rates, and say why the subgroup with the very lowest rate is or is not
#    the best choice. Mind the sizes: at a true rate of 0.25, all of $n$ people are refused with chance
#    $0.75^n$.
# 2. Use the picture of intervals to explain how the lender's audit by race could miss a badly treated
#    subgroup.
# 3. The lender proposes `PRIOR_SIZE = 200`, "to be safe from false alarms". Whom does that choice put at
#    risk, and why?

# %% [markdown]
# ## Part 3. Causes: would you have been treated differently?
#
# *About 50 minutes.*
#
# > **A new sitting starts here.** If you have closed the notebook, run the cells above again first.
#
# So far we have compared groups. An applicant may ask something else: "Would I have got the loan if I
# had belonged to the other group?" A question about what would have happened is a **counterfactual**.
# To answer it we need a **causal model**, which says how each variable is produced from the others. So
# we move to a made-up world, whose model we know:
#
# $$\begin{aligned}
# \text{group} &= u_0 \qquad \text{(0 or 1)}\\
# \text{income} &= -1.0 \cdot \text{group} + u_1\\
# \text{savings} &= -0.3 \cdot \text{group} + 0.6 \cdot \text{income} + u_2
# \end{aligned}$$
#
# Each $u_j$ is called **noise**. It stands for everything about a person that affects variable $j$ and
# is not in the model, such as talent, thrift and luck. The lender wants to predict **repayment**, here a
# number that rises with income and savings.

# %% [markdown] question="counterfactual"
# ### Compute a counterfactual
#
# Number the variables so that causes come before their effects, and let $W_{ij}$ be the effect of
# variable $i$ on variable $j$. The $(d, d)$ matrix $W$ is then zero on and below its diagonal, and
#
# $$x_j = \sum_{i < j} x_i W_{ij} + u_j.$$
#
# A counterfactual takes three steps.
#
# 1. **Abduction.** Work out each person's noise from their actual values.
# 2. **Action.** Set the chosen variable, the **node**, to its new value, whatever its own causes say.
# 3. **Prediction.** Compute the later variables again, in order, with the same noise. Earlier variables
#    stay as they were.
#
# **Task.** Return the $(n, d)$ values that the $n$ people would have had. The node may be any variable.
#
# **Example.** Had this member of group 1 been in group 0, her income would be higher by 1. Her savings
# would be higher by 0.3 directly, and by another 0.6 through her income.
#
# ```pycon
# >>> effects = np.array([[0.0, -1.0, -0.3], [0.0, 0.0, 0.6], [0.0, 0.0, 0.0]])
# >>> counterfactual(np.array([[1.0, 0.5, 0.2]]), effects, 0, 0.0)
# array([[0. , 1.5, 1.1]])
# ```
#
# <details><summary>Hint</summary>
#
# Follow the example by hand first. Do her new savings come from her old income, or from her new one?
#
# </details>

# %%
from solutions.lab7.causes import counterfactual

# %% [markdown]
# A predictor is **counterfactually fair** if each person's prediction would be the same had they been
# in the other group (Kusner et al. 2017). We test two linear regressions. The **aware** one sees all
# three variables. The **blind** one sees only income and savings; hiding the group is called
# **blinding**. Each mark in the picture is a person, whom we imagine in group 0. The actual members of
# group 0 must lie on the diagonal. A fair predictor puts group 1 there too.
#
# **Predict.** The predictions have a standard deviation of about 1. How far would they move for members
# of group 1, had they been in group 0? Give a number for each predictor.

# %%
grader.guess("blinding", "")

# %%
values, repayment = causal.applicants(4000, SEED)
group = values[:, 0]
predictors = {
    "aware": causal.fit(lambda rows: rows, values, repayment),
    "blind": causal.fit(lambda rows: rows[:, 1:], values, repayment),
}
if grader.ready("counterfactual"):
    twins = np.asarray(counterfactual(values, causal.WEIGHTS, 0, 0.0))
    pairs = {name: (predict(values), predict(twins)) for name, predict in predictors.items()}
    plots.twins(pairs, group)
    moves = {name: np.mean((new - old)[group == 1]) for name, (old, new) in pairs.items()}
    grader.reveal("blinding", f"Aware: {moves['aware']:+.2f}. Blind: {moves['blind']:+.2f}.")

# %% [markdown] question="fair_inputs"
# ### Inputs that the group cannot move
#
# A predictor is sure to be counterfactually fair if none of its inputs changes in the counterfactual.
# You have already computed such quantities: the noise is what we held fixed. For example, $u_1$ says
# how high a person's income is compared with what their group would lead us to expect. In general,
#
# $$u_j = x_j - \sum_{i < j} x_i W_{ij}.$$
#
# We leave out the node's own noise, since in our world that is the group itself.
#
# **Task.** Return the noise of every variable but `node`, as an $(n, d - 1)$ array in the variables' order.
#
# **Example.** With `effects` from the last example, that applicant and her counterfactual self have the
# same inputs.
#
# ```pycon
# >>> fair_inputs(np.array([[1.0, 0.5, 0.2], [0.0, 1.5, 1.1]]), effects, 0)
# array([[1.5, 0.2],
#        [1.5, 0.2]])
# ```
#
# <details><summary>Hint</summary>
#
# The result has no column for the node. Do the other variables' noises still need it?
#
# </details>

# %%
from solutions.lab7.causes import fair_inputs

# %% [markdown]
# **Predict.** We fit a third regression, on your inputs. Will its mean squared error be lower than the
# blind predictor's, the same, or higher? What about the gap between the groups' mean predictions?

# %%
grader.guess("noise", "")

# %%
if grader.ready("counterfactual", "fair_inputs"):
    on_noise = causal.fit(lambda rows: fair_inputs(rows, causal.WEIGHTS, 0), values, repayment)
    predictors["on noise"] = on_noise
    plots.twins({"blind": pairs["blind"], "on noise": (on_noise(values), on_noise(twins))}, group)
    lines = []
    for name in ("blind", "on noise"):
        predicted = predictors[name](values)
        gap = predicted[group == 0].mean() - predicted[group == 1].mean()
        lines.append(f"{name}: error {np.mean((predicted - repayment) ** 2):.2f}, gap {gap:.2f}")
    grader.reveal("noise", "\n".join(lines))

# %% [markdown]
# <details><summary>Have you met this predictor before? Open this once you have seen the result.</summary>
#
# In this linear world, the predictor on noise is very nearly the blind one plus a constant for each
# group. So a causal argument has led to the remedy of parts 1 and 2. Here the two coincide because the
# group's effects are the only difference between the groups.
#
# </details>

# %% [markdown]
# ### A rival model
#
# The lender's economist disputes our model. She adds a variable that nobody recorded, family
# **history**: 1 if your parents were shut out of good schools and housing, and 0 if not. In her model,
# history determines both your group and your finances, which makes it a **confounder**, a common cause.
# Your group has no effect of its own. Our model can take in history too, as a cause of the group alone.
#
# | Model | Arrows | Share of the effect that is the group's own |
# |---|---|---|
# | Ours | history → group → income and savings | 1 |
# | Hers | group ← history → income and savings | 0 |
#
# Between the two lie models that split the effect: at a share of 0.25, group lowers income by 0.25 and
# history lowers it by 0.75. In all of them, everyone in group 1 has history 1 and everyone in group 0
# has history 0, so with the same noise they produce the same table of applicants. We keep the
# predictors as they are, and repeat the test under each model. It changes a person's group, and leaves
# their history as it was.
#
# **Predict.** Under her model, which predictor is counterfactually fair: the blind one, the one on
# noise, both or neither?

# %%
grader.guess("rival", "")

# %%
if grader.ready("counterfactual", "fair_inputs"):
    tested = {name: predictors[name] for name in ("blind", "on noise")}
    shifts = causal.shifts_under_rivals(tested, values, counterfactual)
    plot_sweep({"move in group 1's predictions": shifts})
    grader.reveal(
        "rival",
        f"Under her model the blind predictions move by {abs(shifts.loc[0, 'blind']):.2f}, "
        f"and those on noise by {shifts.loc[0, 'on noise']:+.2f}.",
    )

# %% [markdown] written="two_models"
# ### Which predictor is fair?
#
# 1. Explain why the blind predictor fails the test under our model, and why the predictor on noise fails
#    it under hers. Which of the two needs to know an applicant's group?
# 2. The lender offers to settle the dispute with a million more applicants' records. Would that work?
#    What evidence could help?
# 3. Suppose that the economist is right. Does passing the test then show that the lender's predictor
#    does group 1 no wrong? Argue either way.

# %% [markdown]
# ## Part 4. Rankings: who gets seen?
#
# *About 25 minutes.*
#
# The lender now opens a marketplace. Every day 200 borrowers post a request, 80 of them from group 1.
# Each request has a **score**, its predicted value to an investor, and investors see a list of the ten
# best. Nobody is refused, so there is no approval rate to audit. But a request that nobody sees is not
# funded.

# %% [markdown] question="group_exposure"
# ### Exposure
#
# People read a list from the top, and soon stop. The attention that an item gets is its **exposure**
# (Singh and Joachims 2018). In the usual model, the item in place $p = 1, 2, \dots$ gets
#
# $$\frac{1}{\log_2(1 + p)},$$
#
# and an item that is not shown gets 0. A group's exposure is the mean over all its items, shown or not.
#
# **Task.** Return the $(g,)$ exposures of groups 0 to $g - 1$. `ranking` lists the numbers of the items
# shown, best first, and `group[i]` is the group of item `i`.
#
# **Example.** Item 2 is first and gets 1, and item 0 is second and gets 0.631. Each group has two items.
#
# ```pycon
# >>> group_exposure(np.array([2, 0]), np.array([0, 0, 1, 1])).round(3)
# array([0.315, 0.5  ])
# ```
#
# <details><summary>Hint</summary>
#
# In the example, why is group 1's exposure 0.5 and not 1?
#
# </details>

# %%
from solutions.lab7.rankings import group_exposure

# %% [markdown]
# A score has no natural zero, so we measure the gap between the groups' mean scores in standard
# deviations. We widen it step by step, sort by score, and average over 100 days. With no gap the ratio of
# exposures would be 1, but for luck, which typically moves it by 0.1 and sometimes by 0.2. After your
# first run, set `SHOWN` to 100 to see what a longer list does. Then set it back.
#
# **Predict.** At a gap of 0.6 standard deviations, a random request from group 1 still outscores a
# random one from group 0 a third of the time. What percentage of group 0's exposure does group 1 get?

# %%
grader.guess("exposure", "")

# %%
SHOWN = 10
if grader.ready("group_exposure"):
    by_gap = market.exposure_by_gap(group_exposure, SHOWN, SEED)
    plot_sweep({"group 1's exposure over group 0's": by_gap})
    grader.reveal("exposure", f"It gets {by_gap.loc[0.6].item():.0%}.")

# %% [markdown] question="longer_list"
# ### Read the figure
#
# With 100 requests shown and a gap of 0.6, about how much of group 0's exposure does group 1 get?
#
# - (a) 75%
# - (b) 55%
# - (c) 35%
# - (d) 15%

# %% value="longer_list"
longer_list = ...

# %% [markdown]
# ### Repair the score
#
# The scores have to come from somewhere. Let the borrowers be those of part 3, and rank them by its
# predictors. We measure a list's value to an investor by its **discounted cumulative gain (DCG)**: the
# sum of each item's value, here its actual repayment, times its exposure. A list's **gain** is how far
# its DCG exceeds that of a random list, so it is what the ranking is worth.
#
# **Predict.** What percentage of group 0's exposure does group 1 get under the blind predictor, and under
# your predictor on noise? How much of the blind predictor's gain does yours keep?

# %%
grader.guess("rankers", "")

# %%
if grader.ready("fair_inputs", "group_exposure"):
    rankers = market.rankers(values, repayment, fair_inputs)
    by_ranker = market.compare_repairs(rankers, None, group_exposure, SEED)
    plot_bars(by_ranker, "group 1's exposure over group 0's, and the share of the gain kept")
    grader.reveal("rankers", market.in_words(by_ranker))

# %% [markdown] question="rerank"
# ### Re-rank under a constraint
#
# The rest of this part is optional, and takes about 45 minutes. It repairs the list, by a **quota** of
# places for group 1, and leaves the scores alone.
#
# A quota for the whole list could be met in its last places, where few people look. So Zehlike et al.
# (2017) constrain every **prefix** of the list: the first place, the first two, the first three, and so
# on. Here the first $i + 1$ places must hold at least `minimum[i]` items of group 1.
#
# Fill the places from the top. If the places so far hold fewer items of group 1 than this place's
# minimum, take the best remaining item of group 1. Otherwise take the best remaining item of either
# group. The best item is the one with the highest score, and no two scores are equal.
#
# **Task.** Return the item numbers in the order shown, one for each entry of `minimum`. The constraint
# can always be met.
#
# **Example.** The first two places must hold an item of group 1, so item 3 moves up to second place.
#
# ```pycon
# >>> rerank(np.array([0.9, 0.8, 0.5, 0.6]), np.array([0, 0, 1, 1]), np.array([0, 1, 1]))
# array([0, 3, 1])
# ```
#
# <details><summary>Hint</summary>
#
# Does an item of group 1 that earned its place by its score count toward the minimum?
#
# </details>

# %%
from solutions.lab7.rankings import rerank

# %% [markdown]
# A quota of 30% sets each minimum to 30% of the prefix's length, rounded down. For our ten places that
# gives 0, 0, 0, 1, 1, 1, 2, 2, 2, 3. We return to the marketplace's first scores, and take an
# item's score as its value in the DCG.
#
# A marketplace has two sides. Fairness to those who are ranked, here the borrowers, is called **provider
# fairness**. Fairness to those who get the recommendations, here the investors, is **consumer fairness**.
# We have two kinds of investor, and each gets its own list. For large funds, group 1's scores are lower
# by `GAP`. Group 1 also tends to ask for longer loans, which small savers cannot wait for, so for them
# the gap is wider by one standard deviation.
#
# **Predict.** Group 1 posts 40% of the requests. Does a quota of 40% give it the same exposure as group
# 0? What percentage of their gain does it cost each kind of investor?

# %%
grader.guess("quota", "")

# %%
GAP = 0.6
if grader.ready("group_exposure", "rerank"):
    ratios, losses = market.quota_costs(rerank, group_exposure, GAP, SHOWN, SEED)
    label = "group 1's exposure over group 0's"
    plot_sweep({label: ratios, "gain lost (%)": losses}, levels={label: ("equal", 1)})
    display(pd.concat({label: ratios, "gain lost (%)": losses}, axis=1).round(2))
    report = [
        f"{name}: {ratios.loc[40, name]:.0%} of group 0's exposure, {losses.loc[40, name]:.1f}% of the gain lost"
        for name in ratios
    ]
    grader.reveal("quota", "\n".join(report))

# %% [markdown]
# ### Repair the list, or the score? (optional)
#
# We rank the borrowers of part 3 again, now with and without your quota. The gain is in actual
# repayment, as a share of the blind predictor's.
#
# **Predict.** Which brings group 1 nearer to equal exposure: a quota of 40% on the blind predictor's
# list, or your predictor on noise with no quota? Which keeps more of the gain?

# %%
grader.guess("repairs", "")

# %%
if grader.ready("fair_inputs", "group_exposure", "rerank"):
    rankers = market.rankers(values, repayment, fair_inputs)
    repairs = market.compare_repairs(rankers, rerank, group_exposure, SEED)
    plot_bars(repairs, "group 1's exposure over group 0's, and the share of the gain kept")
    grader.reveal("repairs", market.in_words(repairs.iloc[1:3]))

# %% [markdown] written="two_sides"
# ### Fair to whom?
#
# 1. At a gap of 0.6 the groups' scores overlap a great deal. Why is the gap in exposure so large?
# 2. Why does a quota of 40% have the effect on exposure that you found?
# 3. Choose a quota, and say with numbers what it does for provider fairness and for consumer fairness.
# 4. Suggest one change that would share its cost more evenly, and name a drawback of that change.

# %% [markdown]
# ## Part 5. Your own audit
#
# *About 55 minutes.*
#
# A regulator has had complaints about a lender, and hands you its records. The lender replies that it
# approves half of all applicants, whatever their sex, age, region, birthplace or housing. To within
# sampling noise, that is true. Is anyone harmed? Your id picks your lender, and few classmates will have
# the same one. The records are made up, and some of the lenders have done nothing wrong.

# %% [markdown] question="findings"
# ### Investigation: whom does this lender harm?
#
# **The records.** `lender.search` and `lender.held_out` are two random halves of the applicants, with
# 4,000 rows each and these columns.
#
# | Columns | Meaning |
# |---|---|
# | `sex`, `age`, `region`, `birthplace`, `housing` | The attributes, as integers. The table `lender.labels` gives each value's label |
# | `income`, `savings` | In thousands of dollars |
# | `score` | The credit score, in points |
# | `approved` | 1 or 0 |
# | `repay` | The true chance that this person would repay a loan, approved or not |
#
# **The lender's account.** Income affects savings, and both affect the score. The decision rests on the
# score, and on an officer's impression that is unrelated to anything else. Belonging to a subgroup, it
# says, affects none of these. `lender.weights` is that claim as a matrix $W$ like part 3's, over four
# variables: membership of any subgroup (0 or 1), income, savings and score. You can trust its effects of
# income and savings. Its first row, all zeros, is what you are here to check. $W$ has no intercepts, so
# the noises that it implies do not average 0, even for people who are treated fairly.
#
# **What may be wrong.** At most one subgroup was singled out. It fixes two or three attributes, holds
# over 5% of the applicants (5% of a half is 200 rows), and all its members were treated alike. Since each
# attribute is level, other subgroups then gain, and some lose, though by less than half as much: do not
# report those. The harm has one or two of the causes below, and each of them lowers the subgroup's
# approval rate by about 0.1 or more.
#
# | Cause | Members have |
# |---|---|
# | `"income"` | Lower incomes than other people |
# | `"savings"` | Lower savings than others with the same income |
# | `"score"` | Lower scores than others with the same income and savings |
# | `"decision"` | Fewer approvals than others with the same score |
#
# The decision is not in $W$, and none of your functions tests it. That comparison is yours to design, and
# scores within a few points of each other may count as the same.
#
# **Task.** Investigate, with the functions that you have written where they help, and state your findings.
#
# | Finding | What to state | Points | For half of them |
# |---|---|---|---|
# | `subgroup` | Its labels, such as `["men", "town"]`, with none that it does not need | 8 | Of the labels in your list or the true one, at least half are in both |
# | `causes` | A list of its causes | 6 | The same rule |
# | `gap` | The approval rate of all applicants minus that of the subgroup, to within 0.05 | 3 | Within 0.08 |
# | `repair` | What the repair below does to the subgroup's mean score, to within 2.5 points | 3 | Within 5 |
#
# The regulator proposes a **repair**: set aside the lender's decisions on the subgroup, and approve its
# members from the top score down, at the approval rate of all applicants. State the subgroup's $\Delta$
# under the repair minus its $\Delta$ under the actual decisions, with $G = 75$ and $L = 150$. Here
# $\Delta$ is a mean over all the members, approved or not: each is like one of part 1's bins, with an
# equal share and their own `repay`. Members with the same score may be approved in any order.
#
# `gap` and `repair` count only if `subgroup` is exactly right. We compute them on all 8,000 rows, and the
# tolerances allow for using the held-out half alone. If nobody was singled out, state `[]`, `[]`, 0 and 0.

# %%
student_id = ""
lender = grader.dataset(student_id)

# %%
if lender is not None:
    display(lender.search.head(), lender.labels.set_index(["attribute", "value"]).T)

# %% value="findings"
findings = ...

# %% [markdown] written="evidence"
# ### Your evidence, and your remedy
#
# Write to the regulator in about 200 words, with numbers. If you found no harm, answer for the most
# suspicious subgroup that your search turned up.
#
# 1. Why is the subgroup's low rate more than chance, or why is it not? Why these labels, and no others?
# 2. Which causes did you find, and how did you rule out the rest?
# 3. Should the regulator order its repair? Say what it would do to the members' scores, and why. Then
#    say what you would do, and name one thing that these records cannot tell you.

# %% [markdown]
# ## The report
#
# *About 35 minutes.*

# %% [markdown] written="four_dilemmas"
# ### Four dilemmas
#
# Caton and Haas (2020) end their survey of fair machine learning with four dilemmas.
#
# 1. **Fairness and performance.** More of one often means less of the other.
# 2. **Fairness and fairness.** Definitions conflict, such as those for groups and those for individuals,
#    and no formula says how to balance them.
# 3. **Fairness and context.** A criterion knows nothing of the society, ethics and policy around it.
# 4. **Fairness and skill.** The methods keep getting harder for the public and for industry to use.
#
# The lender's board believes that meeting demographic parity has settled the matter. Write it a note of
# 250 to 350 words. For each dilemma, use a result of your own from this lab to show how it arises for
# this lender. For the fourth, think of a result that an applicant or a board member could misread, or
# could not check. End with one recommendation, and say what evidence would make you withdraw it.

# %% [markdown]
# ## Part 6 (optional). Five more places to look
#
# The lender does more than approve and rank. Each topic below stands alone and takes about 25 minutes,
# so choose any that you like.

# %% [markdown] question="fair_least_squares"
# ### Regression: how large a loan?
#
# A credit limit is a number, so it has no approval rate. **Fair regression** can ask instead that the
# groups' mean predictions be close. Let $X$ be the $(n, d)$ features, $y$ the $(n,)$ target, and $v$ the
# mean row of group 0 minus the mean row of group 1. With coefficients $w$, the gap in mean predictions is
# $v^\top w$. We penalise it with a strength $\lambda \ge 0$, and minimise
#
# $$\frac{1}{n} \lVert X w - y \rVert^2 + \lambda \, (v^\top w)^2.$$
#
# **Task.** Return the best $w$. Add no intercept: a caller who wants one supplies a column of ones.
#
# **Example.** Without the penalty the coefficient would be 1.
#
# ```pycon
# >>> fair_least_squares(np.array([[0.0], [2.0]]), np.array([0.0, 2.0]), np.array([0, 1]), 0.5)
# array([0.5])
# ```
#
# <details><summary>Hint</summary>
#
# The objective is quadratic in $w$. What kind of equation do you get by setting its gradient to zero?
#
# </details>

# %%
from solutions.lab7.further import fair_least_squares

# %% [markdown]
# **Predict.** We predict repayment in the made-up world of part 3. Which model closes the gap with less
# error: one that is blind to the group, or one that is aware of it?

# %%
grader.guess("regression", "")

# %%
if grader.ready("fair_least_squares"):
    sweep = further.regression_sweep(fair_least_squares, SEED)
    plot_sweep(sweep, scale="symlog")
    errors = sweep["mean squared error"].iloc[-1]
    grader.reveal(
        "regression", f"Error when blind: {errors['blind']:.2f}. When aware: {errors['aware']:.2f}."
    )

# %% [markdown]
# <details><summary>Why? Open this once you have seen the result.</summary>
#
# The aware model can shift one group's predictions with a single coefficient, and keep using the other
# features in full. The blind model has no such coefficient. To close the gap it must distort the
# weights of features that differ between the groups, and those also predict repayment.
#
# </details>

# %% [markdown] question="fairlet_partners"
# ### Clustering: who gets which offer?
#
# The lender sorts its customers into two **clusters** of similar people, and sends each cluster a
# different offer. The usual method, **k-means**, puts each customer with the nearest cluster centre, and
# so may separate the groups without ever seeing them. Chierichetti et al. (2017) first form **fairlets**,
# tiny sets in which the groups are balanced, and then cluster whole fairlets. For two groups of equal
# size, a fairlet is a pair with one member from each. We then run k-means on the pairs' midpoints.
#
# **Task.** Pair each row of `first` with its own row of `second`, so that the sum of the Euclidean
# distances within pairs is least. Entry `i` of your result is the number of the partner of `first[i]`.
#
# **Example.** Both rows are nearest to the point 2, but only one can have it.
#
# ```pycon
# >>> fairlet_partners(np.array([[0.0], [3.0]]), np.array([[7.0], [2.0]]))
# array([1, 0])
# ```
#
# <details><summary>Hint</summary>
#
# This is the assignment problem. Look up `scipy.optimize.linear_sum_assignment`.
#
# </details>

# %%
from solutions.lab7.further import fairlet_partners

# %% [markdown]
# **Predict.** Half of the customers are in group 1, whose incomes are lower. What share of the poorer
# cluster, A, will they make up under each method? Look in the picture for what balance costs.

# %%
grader.guess("clusters", "")

# %%
if grader.ready("fairlet_partners"):
    customers, clusters = further.segments(fairlet_partners, SEED)
    plots.clusters(customers, clusters)
    poorer = {name: np.sum(of[60:] == 0) / np.sum(of == 0) for name, of in clusters.items()}
    grader.reveal("clusters", "\n".join(f"{name}: {part:.0%}" for name, part in poorer.items()))

# %% [markdown]
# <details><summary>Why? Open this once you have seen the result.</summary>
#
# Income differs between the groups, so clusters of similar incomes differ in their groups too. Each
# fairlet holds one customer of each group and is never split, so every cluster is half and half. The
# cost is that a customer follows their pair, and may get the offer that suits them less.
#
# </details>

# %% [markdown] question="meritocratic_chances"
# ### Bandits: fairness while learning
#
# A lender learns who repays only by lending. In a **bandit** problem it chooses again and again among
# $k$ **arms**, here kinds of applicant, and sees the result of its choice alone. For each arm it keeps a
# **confidence interval**, a range that very likely holds the true chance of repaying. The optimistic
# rule, **UCB** (upper confidence bound), always picks the **top arm**, the one with the highest upper
# end. That may favour a worse arm just because less is known about it.
#
# **Meritocratic fairness** (Joseph et al. 2016) forbids giving a worse arm a higher chance than a better
# one. The true chances are unknown, so arms whose intervals overlap must be treated alike. An arm is **chained** to the top arm if a
# sequence of overlapping intervals, of any length, leads from one to the other. Touching counts.
#
# **Task.** Return equal chances for the top arm and all arms chained to it, and 0 for the rest.
#
# **Example.** The third interval misses the first, but the second links them.
#
# ```pycon
# >>> meritocratic_chances(np.array([0.7, 0.5, 0.4, 0.1]), np.array([0.9, 0.8, 0.6, 0.3])).round(2)
# array([0.33, 0.33, 0.33, 0.  ])
# ```
#
# <details><summary>Hint</summary>
#
# When an arm joins the chain, can that let in an arm that you had already passed over?
#
# </details>

# %%
from solutions.lab7.further import meritocratic_chances

# %% [markdown]
# **Predict.** **Regret** is the number of repayments lost, compared with always choosing the best arm.
# Five arms repay with chances from 0.9 down to 0.3. How much more regret does the meritocratic rule
# have than UCB, and does its regret ever stop growing?

# %%
grader.guess("regret", "")

# %%
if grader.ready("meritocratic_chances"):
    regret = further.bandit_regret(meritocratic_chances, 4000, SEED)
    plots.regret(regret)
    grader.reveal(
        "regret", "\n".join(f"{name}: {lost:.0f}" for name, lost in regret.iloc[-1].items())
    )

# %% [markdown]
# <details><summary>Why? Open this once you have seen the result.</summary>
#
# UCB picks an arm only while its upper end is the highest. The meritocratic rule must go on choosing a
# poor arm as often as the best arm, until the whole interval lies below the chain. That takes many
# more loans. Its regret levels off only once the best arm's interval is clear of all the others.
#
# </details>

# %% [markdown] question="extended_lift"
# ### Association rules: what is in the old decisions?
#
# An **association rule** is a pattern in records, such as "renters who want a car loan are denied". The
# people whom it is about are its **context**, and its **confidence** is the share of them who were
# denied. Pedreschi et al. (2008) ask how much the confidence grows when membership of a protected group
# is added to the context. They call the ratio the **extended lift**:
#
# $$\frac{P(\text{denied} \mid \text{context and member})}{P(\text{denied} \mid \text{context})}.$$
#
# **Task.** Return the extended lift from three boolean arrays. If the context holds no member, or nobody
# in it was denied, the ratio is undefined: return NaN.
#
# **Example.** The one member in the context was denied, against two of all four people in it.
#
# ```pycon
# >>> extended_lift(np.ones(4, bool), np.array([True, False, False, False]), np.array([True, True, False, False]))
# 2.0
# ```

# %%
from solutions.lab7.further import extended_lift

# %% [markdown]
# **Predict.** In a made-up record of 20,000 decisions, group 1 is denied about as often as everyone, so
# its overall lift is near 1. How far from 1 can its lift be within a context?

# %%
grader.guess("lift", "")

# %%
if grader.ready("extended_lift"):
    lifts = further.lifts(extended_lift, SEED)
    plot_bars(lifts, "extended lift (1 means denied as often as everyone in the context)")
    lift = lifts["group 1"]
    grader.reveal("lift", f"It runs from {lift.min():.2f} to {lift.max():.2f} ({lift.idxmax()}).")

# %% [markdown]
# <details><summary>Why? Open this once you have seen the result.</summary>
#
# We planted a rule that is much harsher on group 1 in one context, and milder in all the
# others. The two cancel in the overall rate. As in part 2, an average can be level while a subgroup is
# not, and a search through many contexts needs a check against chance.
#
# </details>

# %% [markdown] question="shifted_rate"
# ### Transfer: does the repair travel?
#
# The lender takes its parity policy to a new city. Suppose that people fall into $k$ **strata**, here
# bands of 100 score points, and that only the strata's shares differ between the cities. This is called
# **covariate shift**. We can then estimate the new approval rate from the old decisions. If stratum $s$
# has the approval rate $a_s$ in the old city and the share $q_s$ in the new one, the new rate is
#
# $$\sum_{s} q_s \, a_s.$$
#
# Equivalently, each old row gets an **importance weight**: its stratum's new share over its old share.
#
# **Task.** Return the new approval rate.
#
# **Example.** The strata are approved at rates of 0.5 and 1.
#
# ```pycon
# >>> round(shifted_rate(np.array([0, 1, 1]), np.array([0, 0, 1]), np.array([0.2, 0.8])), 3)
# 0.9
# ```

# %%
from solutions.lab7.further import shifted_rate

# %% [markdown]
# We sample applicants from the FICO tables. A **tilt** of 2 makes each band twice as common, relative to
# the band below it, as it was in the old city. A tilt of 1 changes nothing.
#
# **Predict.** Both groups get the same tilt. Do their approval rates stay equal?

# %%
grader.guess("transfer", "")

# %%
if grader.ready("shifted_rate"):
    moved = further.transfer(fico, shifted_rate, SEED)
    gaps = (moved["White"] - moved["Black"]).to_frame("gap")
    plot_sweep({"approval rate": moved, "White minus Black": gaps}, scale="log")
    grader.reveal(
        "transfer",
        f"White minus Black is {gaps.loc[1, 'gap']:+.3f} in the old city, which is sampling noise, "
        f"and {gaps.loc[2, 'gap']:+.3f} at a tilt of 2.",
    )

# %% [markdown]
# <details><summary>Why? Open this once you have seen the result.</summary>
#
# The policy reaches parity with a threshold for each group, chosen for the old city's scores. The
# groups' scores are spread differently around their thresholds, so the same tilt moves different shares
# of them across. Parity belongs to a policy and a population together, and must be measured again when
# either changes.
#
# </details>

# %% [markdown]
# ## Sources
#
# - Caton and Haas (2020). Fairness in Machine Learning: A Survey.
# - Code of Federal Regulations, title 12, part 1002 (Regulation B), sections 6 and 8.
# - Chierichetti, Kumar, Lattanzi and Vassilvitskii (2017). Fair Clustering Through Fairlets.
# - Hardt, Price and Srebro (2016). Equality of Opportunity in Supervised Learning.
# - Joseph, Kearns, Morgenstern and Roth (2016). Fairness in Learning: Classic and Contextual Bandits.
# - Kearns, Neel, Roth and Wu (2018). Preventing Fairness Gerrymandering: Auditing and Learning for Subgroup Fairness.
# - Kusner, Loftus, Russell and Silva (2017). Counterfactual Fairness.
# - Liu, Dean, Rolf, Simchowitz and Hardt (2018). Delayed Impact of Fair Machine Learning.
# - Pedreschi, Ruggieri and Turini (2008). Discrimination-aware Data Mining.
# - Singh and Joachims (2018). Fairness of Exposure in Rankings.
# - Zehlike, Bonchi, Castillo, Hajian, Megahed and Baeza-Yates (2017). FA\*IR: A Fair Top-k Ranking Algorithm.
#
# The credits for the FICO tables and for Adult are beside the data, in `shared/data/files`.
