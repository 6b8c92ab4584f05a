# %% [markdown]
# # HW3: mitigating bias in a classifier and in word vectors
#
# A model that learns from the past also learns who was favoured in it. In this homework you build
# two well-known remedies from their formulas, and then check what each has really achieved.
#
# **Goals.** By the end you can:
#
# - train a classifier against an adversary, and pick the fairness criterion by what it is shown;
# - choose between accuracy and a gap on validation data, and audit the result independently;
# - find a gender direction in word vectors, measure bias along it, and neutralize and equalize;
# - say what an analogy shows about an embedding, and what it only shows about the search.
#
# **Prerequisites.** NumPy, dot products and the SVD; logistic regression; a little PyTorch
# (tensors, modules, gradients, optimisers).
#
# **Expected time.** About six hours: three for Part 1, two for Part 2 and one for Part 3. Parts 2
# and 3 do not need Part 1. There is nothing to download, and no GPU is needed.
#
# **What this homework cannot show.** The Adult data comes from a US survey of 1994 that recorded
# sex as male or female, and the word lists have the same two poles. People who are neither are
# invisible here, and so is the way in which sex combines with race, age or class: a gap can close
# overall and stay open for a subgroup. Adult's label, an income above \$50,000, records what people
# were paid, with the discrimination of the time in it. It does not say what they deserved, and the
# data says nothing about today. Closing a gap on it is an exercise, not proof that a system is fair.
#
# **Conventions.** No answer may change its arguments, except that the training loop trains its
# modules. An answer may call your earlier answers, and should read no variable of the demo cells.
# The checks accept single or double precision, and an epsilon such as `1e-8` in a denominator. The
# demos train in float32, so it is simplest to leave tensors as they come. Demos build on each other:
# after you change an answer, run the cells below it again.

# %%
from collections.abc import Callable, Iterable, Sequence
from functools import partial

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import torch
import torch.nn.functional as F
from IPython.display import display
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import KFold, cross_val_predict
from torch import Tensor, nn
from torch.optim import Optimizer
from torch.optim.lr_scheduler import LRScheduler

from shared.data.adult import load_adult
from shared.data.toy_corpus import toy_embedding
from shared.data.wordlists import word_lists
from shared.desk import Checker
from shared.embeddings import Embedding
from shared.mitigation.adversarial import (
    AdversaryLoss,
    Batch,
    Game,
    GradientRule,
    as_tensor,
    fit_adversary,
    reversal_gradients,
)
from shared.mitigation.adversarial_audit import accuracy_and_gaps, leaks
from shared.plots import adversarial as game_plots
from shared.plots import word_geometry as word_plots
from shared.plots.style import use_style

grader = Checker("hw3")
use_style()
torch.set_num_threads(1)  # these models are too small to gain from more


def show(table: dict) -> None:
    """Display {row name: {column name: value}}."""
    display(pd.DataFrame.from_dict(table, orient="index").round(3))


# %% [markdown]
# ## Part 1: adversarial debiasing
#
# Each row of Adult is a person, with features $x$ (age, education, occupation, sex and more), a
# **label** $y$ (1 for an income above \$50,000) and a **group** $a$ (0 for women, 1 for men). A
# **predictor** turns $x$ into a logit $z$. Its score is $\sigma(z) = 1 / (1 + e^{-z})$, and the
# person is *selected*, $\hat y = 1$, if that is above one half.
#
# | Criterion | Asks both groups to have the same | That is |
# |---|---|---|
# | Demographic parity | selection rate | $P(\hat y = 1 \mid a)$ |
# | Equal opportunity | true positive rate (TPR) | $P(\hat y = 1 \mid y = 1, a)$ |
# | Equalized odds | TPR and false positive rate (FPR) | the above, and $P(\hat y = 1 \mid y = 0, a)$ |
#
# A **gap** is the men's rate minus the women's. A group's **base rate** is $P(y = 1 \mid a)$.
#
# ### Audit a plain model
#
# We fit on the training split, make every choice on the validation split, and keep the test split
# for the end. First, an ordinary logistic regression.

# %%
adult = load_adult()
print(
    f"{len(adult.train):,} training, {len(adult.validation):,} validation and {len(adult.test):,} test rows"
)

plain = LogisticRegression(max_iter=1000).fit(adult.train.features, adult.train.label)
plain_scores = plain.predict_proba(adult.validation.features)[:, 1]

# The same model without the two columns that state a person's sex.
not_sex = [not name.startswith("sex=") for name in adult.feature_names]
unaware = LogisticRegression(max_iter=1000).fit(adult.train.features[:, not_sex], adult.train.label)
unaware_scores = unaware.predict_proba(adult.validation.features[:, not_sex])[:, 1]

first_models = {"plain": plain_scores, "without the sex columns": unaware_scores}
first_audit = {
    name: accuracy_and_gaps(scores, adult.validation) for name, scores in first_models.items()
}
show(first_audit)
game_plots.plot_rates(first_models, adult.validation)
plt.show()

# %% [markdown] written="read_the_audit"
# ### Read the audit
#
# (a) Which of the three criteria does the plain model break? Give a number for each. (b) Dropping the
# sex columns narrows the TPR gap somewhat, and barely moves the other two. Why does no gap close?
# (c) Would a model that predicts every label correctly satisfy demographic parity here? Would it
# satisfy equalized odds?

# %% [markdown] question="dp_adversary_loss"
# ### The adversary for demographic parity
#
# If nobody can guess a person's group from their logit, then the logits are spread alike in both
# groups, and any threshold selects both at the same rate. Zhang, Lemoine and Mitchell (2018) make a
# game of this: an **adversary** $A$ learns to guess the group from the logit, while the predictor
# learns to be accurate and to make the adversary fail.
#
# The adversary answers with a logit of its own, $u_i = A(z_i)$. Its loss on row $i$ is the binary
# cross-entropy, and its loss on a batch of $n$ rows is the mean:
#
# $$\ell_i = -a_i \log \sigma(u_i) - (1 - a_i) \log\bigl(1 - \sigma(u_i)\bigr), \qquad
# L_A = \frac{1}{n} \sum_{i=1}^n \ell_i .$$
#
# `logits`, `group` and `label` are float tensors of shape (n,). The adversary is a module that takes
# shape (n, 1) and returns shape (n, 1). Hand it the logits as they are: any squashing is its own
# business. `F.binary_cross_entropy_with_logits` applies the $\sigma$ in $\ell_i$ for you.
#
# **Task.** Return $L_A$ as a scalar tensor through which gradients flow, to the adversary and to
# `logits`.
#
# **Example.** If $A(z) = z$, with logits `[0, 2]` and groups `[0, 1]`, the rows' losses are 0.693 and
# 0.127, and $L_A = 0.410$.

# %%
from solutions.hw3.losses import dp_adversary_loss

# %% [markdown]
# Below, an adversary trains on your loss against the plain model, which stays fixed. A second one is
# shown only zeros, so it can learn no more than how common each group is. The distance between the
# two curves' ends is what the logits give away to this adversary.


# %%
def watch_adversary(loss: AdversaryLoss, title: str, sees_label: bool = False) -> dict:
    split = adult.validation
    logits = plain.decision_function(split.features)
    histories = {
        name: fit_adversary(loss, shown, split.group, split.label, sees_label)[1]
        for name, shown in {"shown the logits": logits, "shown zeros": 0 * logits}.items()
    }
    informed, guessing = (losses[-1] for losses in histories.values())
    print(f"The curves end {guessing - informed:.4f} apart.")
    game_plots.plot_adversary_losses(histories, title)
    plt.show()
    return histories


if grader.ready("dp_adversary_loss"):
    parity_curves = watch_adversary(dp_adversary_loss, "All rows")

# %% [markdown] question="eopp_adversary_loss"
# ### The adversary for equal opportunity
#
# Demographic parity ignores the label. Equal opportunity asks only that people with label 1 have the
# same chance of being selected in both groups. So its adversary plays on those rows alone, and never
# sees the label as an input. With $P$ the set of rows where $y_i = 1$, and $\ell_i$ as before:
#
# $$L_A = \frac{1}{|P|} \sum_{i \in P} \ell_i .$$
#
# **Task.** Return this loss. A small batch may have just one row with label 1, or none. With none,
# return a zero on which `.backward()` still works. That zero need not involve the adversary.
#
# **Example.** If $A(z) = z$, with logits `[0, 2, -1]`, groups `[0, 1, 1]` and labels `[1, 1, 0]`,
# the last row plays no part, and $L_A = 0.410$ again.

# %%
from solutions.hw3.losses import eopp_adversary_loss

# %% [markdown]
# Compare the distance with the last one: among people with label 1, this adversary finds much less
# to work with.

# %%
if grader.ready("eopp_adversary_loss"):
    opportunity_curves = watch_adversary(eopp_adversary_loss, "Rows with label 1")

# %% [markdown] question="eo_adversary_loss"
# ### The adversary for equalized odds
#
# It is tempting to get equal opportunity by showing the adversary the label. That gives a stricter
# criterion. An adversary that knows $y$ can guess from the logit among the rows with label 1, *and*
# among those with label 0. To defeat it the predictor must match both the TPR and the FPR.
#
# This adversary takes shape (n, 2), with the columns `[logit, label]` in that order, so
# $u_i = A(z_i, y_i)$. Only about one row in four has label 1, and few of those are women. A weight
# keeps these rows from being drowned out:
#
# $$L_A = \frac{\sum_i w_i \ell_i}{\sum_i w_i}, \qquad
# w_i = \begin{cases} \texttt{positive\_weight} & \text{if } y_i = 1 \\ 1 & \text{otherwise.} \end{cases}$$
#
# **Task.** Return this loss.
#
# **Example.** Two rows have losses 0.2 and 0.6, and labels 1 and 0. With `positive_weight=3`,
# $L_A = (3 \cdot 0.2 + 0.6) / 4 = 0.3$.

# %%
from solutions.hw3.losses import eo_adversary_loss

# %% [markdown]
# This time the adversary that is shown zeros still sees the label. So the distance between the
# curves is what the logits give away *beyond* the label.

# %%
if grader.ready("eo_adversary_loss"):
    odds_curves = watch_adversary(eo_adversary_loss, "All rows, with the label", sees_label=True)

# %% [markdown] question="debiased_gradient"
# ### The projected gradient
#
# Now for the predictor's move. Let $g$ be the gradient of its task loss, and $h$ the gradient of the
# *adversary's* loss, both with respect to the predictor's weights. An optimiser steps against the
# gradient that it is given, so a step against $g$ helps the adversary whenever $g \cdot h > 0$. We
# take out the part of $g$ that lies along $h$, and then push the adversary's loss up with a strength
# $\alpha \ge 0$:
#
# $$d = g - \operatorname{proj}_h g - \alpha h, \qquad
# \operatorname{proj}_h g = \frac{g \cdot h}{h \cdot h}\, h .$$
#
# $g$ and $h$ have the same shape, which can be any shape. Treat each as one long vector: $g \cdot h$
# is a single number, the sum of the products of matching entries.
#
# **Task.** Return $d$ as a tensor of that shape. If $h$ is all zeros, $d = g$. An $h$ that is merely
# short, with a length such as 0.005, is not zero.
#
# **Example.** With $g = (3, 1)$, $h = (2, 0)$ and $\alpha = 0.5$, the projection is $(3, 0)$ and
# $d = (-1, 1)$.

# %%
from solutions.hw3.gradients import debiased_gradient

# %% [markdown]
# In the picture, an arrow less than 90 degrees from $h$ is a gradient whose step helps the adversary.

# %%
if grader.ready("debiased_gradient"):
    toy_g, toy_h = torch.tensor([2.0, 2.0]), torch.tensor([1.5, 0.0])
    game_plots.plot_arrows(
        {
            "g": toy_g,
            "h": toy_h,
            "g - 0.5 h, with no projection": toy_g - 0.5 * toy_h,
            "d, with alpha 0": debiased_gradient(toy_g, toy_h, 0.0),
            "d, with alpha 0.5": debiased_gradient(toy_g, toy_h, 0.5),
        }
    )
    plt.show()

# %% [markdown] question="adversarial_gradients"
# ### One step's gradients
#
# One batch gives both players their gradients. With $W$ for all the predictor's parameters and $U$
# for all the adversary's:
#
# 1. The predictor maps the (n, d) features to (n, 1) logits. The task loss $L_P$ is the mean binary
#    cross-entropy of those logits against `label`.
# 2. $L_A$ is `adversary_loss(adversary, logits, group, label)`, with logits of shape (n,). Use the
#    function that is passed in: the checks pass one of their own.
# 3. The predictor gets $d$, from $g = \nabla_W L_P$ and $h = \nabla_W L_A$. Join **all** its
#    parameters' gradients into one vector before you project, and cut $d$ back into their shapes.
# 4. The adversary gets $\nabla_U L_A$, as it is.
#
# `torch.autograd.grad(loss, parameters, retain_graph=True, materialize_grads=True)` returns a
# gradient for each of a list of parameters, and keeps the graph for another call. The last option
# gives zeros for a parameter that the loss never used, as your equal opportunity loss may not use the
# adversary on a batch with no label 1. Without it, torch stops there with "appears to not have been
# used in the graph". `.backward()` works too, but it *adds* to `.grad`, where an earlier step may
# have left something, and it gives an unused parameter no `.grad` at all.
#
# **Task.** Return the two lists of gradients, each in `.parameters()` order, for modules with any
# number of layers. Do not update any parameter.
#
# **Example.** A predictor has one weight and one bias, with $g = ([3], [1])$ and $h = ([1], [1])$.
# As one vector, with $\alpha = 0$, that gives $d = ([1], [-1])$. Projecting each parameter on its own
# would give $([0], [0])$, and the predictor would learn nothing.

# %%
from solutions.hw3.gradients import adversarial_gradients

# %% [markdown]
# Try it on Adult. We start from a predictor that has not yet learnt to use sex, marital status or
# relationship, and fit an adversary to it. Then the predictor takes one small step, and we see how
# fast the adversary's loss changes. A negative number means that the step helps the adversary.


# %%
def effect_on_adversary(weights: Tensor, rule: Callable, alpha: float, step: float = 0.01) -> float:
    """The change in the adversary's loss after one plain gradient step, divided by the step."""
    split = adult.validation
    game = Game(split.features, split.group, split.label)
    nn.utils.vector_to_parameters(weights, game.predictor.parameters())
    before = game.predictor(game.features).detach().ravel()
    rival, _ = fit_adversary(dp_adversary_loss, before, game.group, game.label)

    moves, _ = rule(
        game.predictor, rival, dp_adversary_loss, game.features, game.group, game.label, alpha
    )
    weights = weights - step * nn.utils.parameters_to_vector(moves)
    nn.utils.vector_to_parameters(weights, game.predictor.parameters())
    after = game.predictor(game.features).detach().ravel()
    old, new = (dp_adversary_loss(rival, z, game.group, game.label).item() for z in (before, after))
    return (new - old) / step


if grader.ready("dp_adversary_loss", "debiased_gradient", "adversarial_gradients"):
    learnt = [
        not name.startswith(("sex", "marital", "relationship")) for name in adult.feature_names
    ]
    early = LogisticRegression(max_iter=1000).fit(adult.train.features * learnt, adult.train.label)
    start = as_tensor(np.append(early.coef_, early.intercept_))
    effects = {
        "g": effect_on_adversary(start, reversal_gradients, 0.0),
        "d, with alpha 0": effect_on_adversary(start, adversarial_gradients, 0.0),
        "d, with alpha 1": effect_on_adversary(start, adversarial_gradients, 1.0),
    }
    for name, effect in effects.items():
        print(f"{effect:+.4f}  for a step against {name}")

# %% [markdown] question="train_adversarially"
# ### The training loop
#
# The players move **simultaneously**: both gradients are taken at the same weights, and then both
# step. At a constant learning rate they would keep circling each other, so a scheduler lowers the
# predictor's rate as training goes on.
#
# An optimiser's `.step()` reads each parameter's `.grad`, and you may assign a tensor to that
# yourself. For each `(features, group, label)` in `batches`, in order:
#
# 1. Call `gradients(features, group, label)`. It returns two lists like those of
#    `adversarial_gradients`, with the modules, the loss and alpha already filled in.
# 2. Make them the `.grad` of the predictor's and of the adversary's parameters.
# 3. Step each optimiser once, and then the scheduler once.
#
# **Task.** Write this loop. It trains the modules in place, and returns nothing.
#
# **Example.** A weight starts at 1.0, and its gradient is 2.0 on each of two batches. Under plain
# SGD with a rate of 0.1 that halves at each step, it goes to 0.8 and then to 0.7.

# %%
from solutions.hw3.training import train_adversarially

# %% [markdown]
# `Game` holds a fresh logistic predictor, an adversary, their Adam optimisers, the scheduler and
# 1,500 batches of 512 rows. A run takes a few seconds. Here is one for demographic parity.


# %%
def play(
    loss: AdversaryLoss,
    alpha: float,
    sees_label: bool = False,
    rule: Callable | None = None,
    seed: int = 0,
) -> Game:
    """A game, trained with your loop and, unless `rule` is given, with your gradients."""
    game = Game(adult.train.features, adult.train.group, adult.train.label, sees_label, seed)
    one_step = partial(
        rule or adversarial_gradients, game.predictor, game.adversary, loss, alpha=alpha
    )
    optimizers = game.predictor_optimizer, game.adversary_optimizer
    train_adversarially(
        game.predictor, game.adversary, one_step, game.batches(), *optimizers, game.scheduler
    )
    return game


def validated(game: Game) -> dict:
    return accuracy_and_gaps(game.scores(adult.validation.features), adult.validation)


if grader.ready(
    "dp_adversary_loss", "debiased_gradient", "adversarial_gradients", "train_adversarially"
):
    first_game = play(dp_adversary_loss, alpha=1.0)
    show({"plain": first_audit["plain"], "demographic parity, alpha 1": validated(first_game)})

# %% [markdown] question="choose_alpha"
# ### Choose alpha
#
# No formula gives the right $\alpha$. We decide how large a gap we can accept, train with several
# values, and take the most accurate run that is acceptable:
#
# $$\text{maximise } \text{accuracy}_r \text{ over the runs } r \text{ with } |\text{gap}_r| \le \text{limit}.$$
#
# Both numbers come from the validation split. If we chose on the test split, its figures would
# flatter our choice.
#
# **Task.** Given three lists with one entry a run, return the alpha of that run. If no run is
# acceptable, return the alpha of the run with the smallest $|\text{gap}|$. No two runs tie.
#
# **Example.** For alphas `[0.1, 1, 10]`, accuracies `[0.86, 0.84, 0.80]`, gaps `[0.1, 0.02, 0]` and a
# limit of 0.03, the answer is 1.

# %%
from solutions.hw3.training import choose_alpha

# %% [markdown]
# The next cell trains fifteen models, which takes about a minute. For equalized odds, the gap is
# whichever of the TPR and FPR gaps is larger in size. The picture shows each gap's size, without its
# sign, and rings the run that you chose. Fewer than 300 women in the validation split have label 1,
# so a TPR gap there is uncertain by about 0.03: do not read much into small wiggles.

# %%
ALPHAS = [0.0, 0.03, 0.3, 3.0, 30.0]
LIMIT = 0.03
WATCHED = {
    "demographic parity": ["selection gap"],
    "equal opportunity": ["TPR gap"],
    "equalized odds": ["TPR gap", "FPR gap"],
}

if grader.ready(
    "dp_adversary_loss",
    "eopp_adversary_loss",
    "eo_adversary_loss",
    "debiased_gradient",
    "adversarial_gradients",
    "train_adversarially",
    "choose_alpha",
):
    trainers = {
        "demographic parity": partial(play, dp_adversary_loss),
        "equal opportunity": partial(play, eopp_adversary_loss),
        "equalized odds": partial(
            play, partial(eo_adversary_loss, positive_weight=10.0), sees_label=True
        ),
    }
    sweeps, chosen_alphas, chosen_games = {}, {}, {}
    for criterion, trainer in trainers.items():
        games = [trainer(value) for value in ALPHAS]
        results = [validated(game) for game in games]
        sweeps[criterion] = (
            [result["accuracy"] for result in results],
            [max((result[name] for name in WATCHED[criterion]), key=abs) for result in results],
        )
        chosen_alphas[criterion] = choose_alpha(ALPHAS, *sweeps[criterion], LIMIT)
        chosen_games[criterion] = games[np.isclose(ALPHAS, chosen_alphas[criterion]).argmax()]
        print(f"{criterion}: alpha {chosen_alphas[criterion]:g}")
    game_plots.plot_tradeoffs(ALPHAS, sweeps, LIMIT, chosen_alphas)
    plt.show()

# %% [markdown]
# The choices are made, so now we may look at the test split. It is another sample of people, so a
# model that met the limit on the validation split can miss it here. Expect that of the equalized odds
# model's TPR gap, by a little: with about 600 women who have label 1, it is uncertain by about 0.02.
# We report such a miss, and do not go back to choose again.

# %%
if grader.ready(
    "dp_adversary_loss",
    "eopp_adversary_loss",
    "eo_adversary_loss",
    "debiased_gradient",
    "adversarial_gradients",
    "train_adversarially",
    "choose_alpha",
):
    test_scores = {"plain": plain.predict_proba(adult.test.features)[:, 1]}
    test_scores |= {name: game.scores(adult.test.features) for name, game in chosen_games.items()}
    show({name: accuracy_and_gaps(scores, adult.test) for name, scores in test_scores.items()})
    game_plots.plot_rates(test_scores, adult.test)
    plt.show()

# %% [markdown] written="three_criteria"
# ### Three criteria, three models
#
# Use the test table. (a) What does demographic parity do to the TPR gap, and why must something like
# that happen? (b) Suppose that both groups have exactly the same TPR $t$ and FPR $f$, and base rates
# $p_1$ and $p_0$. Derive the selection gap. Has the equalized odds model failed because its selection
# gap is not zero? (c) Name a decision for which you would pick one of these criteria, and say who
# bears the cost.

# %% [markdown]
# ### What the projection does
#
# An older rule, gradient reversal, uses $g - \alpha h$ with no projection. We repeat the sweep for
# demographic parity with it.
#
# At $\alpha = 0$, reversal is plain training, and gives the plain model's gap. The projected rule is
# not plain training even then. The predictor starts with zero weights, and so with no gap, and the
# projection holds back whatever would help the adversary *of that moment*. But nothing pushes back on
# a gap that slips through, so some of it stays. How much is luck: with other seeds, that one point
# lies anywhere from about 0.05 to the plain model's gap.

# %%
if grader.ready(
    "dp_adversary_loss",
    "eopp_adversary_loss",
    "eo_adversary_loss",
    "debiased_gradient",
    "adversarial_gradients",
    "train_adversarially",
    "choose_alpha",
):
    unprojected = [
        validated(play(dp_adversary_loss, value, rule=reversal_gradients)) for value in ALPHAS
    ]
    game_plots.plot_gap_by_alpha(
        ALPHAS,
        {
            "with the projection": sweeps["demographic parity"][1],
            "without it": [result["selection gap"] for result in unprojected],
        },
    )
    plt.show()

# %% [markdown] written="the_projection"
# ### Why project?
#
# A small step of size $\eta$ against a direction $v$ changes the adversary's loss by about
# $-\eta\, v \cdot h$. (a) Work this out for $v = d$ and for $v = g - \alpha h$. (b) Use your results
# to explain why a small $\alpha > 0$ closes the gap with the projection, but not without it. (c) We
# train with Adam, which rescales each coordinate of the step. Does your result for $d$ still hold?

# %% [markdown]
# ### An audit that does not trust the adversary
#
# The next cell first asks the parity model's own adversary. It has **given up** if its loss is about
# that of a guess from the groups' sizes alone, which never looks at a score.
#
# But our adversary is tiny: it is linear in a sigmoid of the logit, so it can compare little more than
# the groups' average scores. Its failure shows only that *it* cannot find the group. The table has two
# other ways to guess the group from the test scores, each given as an AUC, where 0.5 is a coin toss:
#
# - **By rank:** the chance that a random man scores above a random woman, among all rows or within
#   one label. Below 0.5, women tend to score higher, which gives the group away just as well.
# - **By a fresh tree:** a small decision tree learns the group from the score alone, and is tested on
#   rows that it has not seen. It can use any difference in the shape of the two distributions.


# %%
def own_verdict(game: Game) -> dict:
    """Two losses at guessing the group on the test split."""
    rows, group, label = map(as_tensor, (adult.test.features, adult.test.group, adult.test.label))
    own = dp_adversary_loss(game.adversary, game.predictor(rows).ravel(), group, label)
    by_size = F.binary_cross_entropy(group.mean().expand_as(group), group)
    return {"its own adversary": own.item(), "a guess from the groups' sizes": by_size.item()}


if grader.ready(
    "dp_adversary_loss",
    "eopp_adversary_loss",
    "eo_adversary_loss",
    "debiased_gradient",
    "adversarial_gradients",
    "train_adversarially",
    "choose_alpha",
):
    for name, value in own_verdict(chosen_games["demographic parity"]).items():
        print(f"Against the parity model, {name} has a loss of {value:.3f}")
    show({name: leaks(scores, adult.test) for name, scores in test_scores.items()})
    game_plots.plot_scores(test_scores, adult.test)
    plt.show()

# %% [markdown] written="trust_the_adversary"
# ### Is the group hidden?
#
# A colleague says: "The parity model's selection gap is about zero and its adversary has given up, so
# its scores carry no information about sex." (a) Judge this claim from the parity model's row of the
# table: compare its AUC "by rank" with its AUC "by a fresh tree". (b) How can both the gap and the
# adversary have missed what you found? (c) What could go wrong if someone used these scores with
# another threshold?

# %% [markdown]
# ## Part 2: neutralize and equalize
#
# An embedding gives each word a vector, so that words used in similar ways point in similar
# directions. It also picks up who is talked about in which way. Bolukbasi et al. (2016) found that
# much of this lies along one *gender direction*, and proposed to remove it from the words that ought
# to be neutral. Their method is called **hard debiasing**.
#
# From here on everything is NumPy. A matrix has one word a row, and arrives as a float64 array.
#
# The next cell says which vectors you have. By default they were trained on a small made-up corpus,
# in which each occupation was given a known lean towards men or women. That lean is invented, and
# describes nobody. If your course supplies real vectors, an occupation's **stereotype** is instead its
# rating by the paper's crowd workers. Either way it comes from outside the vectors.

# %%
vector_file = grader.data("vectors.npz")
embedding = Embedding.load(vector_file) if vector_file.is_file() else toy_embedding()
lists = word_lists(embedding)

pair_vectors = np.array([embedding.rows(pair) for pair in lists.definitional_pairs])
jobs = lists.occupations
job_vectors = embedding.rows(jobs)
stereotypes = np.array([lists.stereotypes[job] for job in jobs])

print(embedding)
print("Definitional pairs:", ", ".join("/".join(pair) for pair in lists.definitional_pairs))
print(f"{len(jobs)} occupations, such as {', '.join(jobs[:5])}")

# %% [markdown] question="bias_subspace"
# ### The bias subspace
#
# The difference *he* - *she* points roughly along gender, but it also carries the quirks of those two
# words. So we take $m$ **definitional pairs**, whose words differ mainly in gender, and look for the
# directions in which they differ most.
#
# Centre each pair on its own mean $\mu_i = (w_{i1} + w_{i2}) / 2$, which removes what its two words
# share. Stack the $2m$ centred vectors $w_{ij} - \mu_i$ as the rows of a matrix $C$, of shape
# $(2m, d)$. The **bias subspace** is spanned by the first $k$ principal directions of $C$: the right
# singular vectors with the $k$ largest singular values.
#
# **Task.** From `pairs`, of shape (m, 2, d), return those directions as (k, d) orthonormal rows.
# Either sign is right.
#
# **Example.** The three pairs $(\pm 0.8, 0, 0.6)$, $(\pm 0.6, 0, 0.8)$ and $(0, \pm 0.6, 0.8)$ centre
# to $(\pm 0.8, 0, 0)$, $(\pm 0.6, 0, 0)$ and $(0, \pm 0.6, 0)$. They vary most along the first axis, so
# for $k = 1$ the result is `[[1, 0, 0]]`, or its negative.

# %%
from solutions.hw3.geometry import bias_subspace

# %% [markdown]
# We keep one direction, and turn it so that *he* is on the positive side. A word's **lean** is its
# cosine with that direction. No occupation was used to find it, yet the leans follow the stereotypes.

# %%
if grader.ready("bias_subspace"):
    gender_basis = np.real(bias_subspace(pair_vectors, 1))
    gender = gender_basis[0] * np.sign(gender_basis[0] @ (embedding["he"] - embedding["she"]))
    leans = job_vectors @ gender
    by_lean = [jobs[row] for row in np.argsort(leans)]
    extremes = by_lean[:5] + by_lean[-5:]

    word_plots.plot_bars(
        extremes,
        {"The five at each end": embedding.rows(extremes) @ gender},
        word_plots.LEAN,
        "occupation",
    )
    word_plots.plot_against_stereotypes(stereotypes, {"All occupations": leans}, "lean")
    plt.show()

# %% [markdown] question="variance_share"
# ### Its share of the variance
#
# Is one direction enough? Ask how much of the pairs' variation it holds. Let $B$ be a (k, d) matrix of
# orthonormal rows. A vector $v$ has the $k$ coordinates $Bv$ in their subspace. With $c_1, \dots,
# c_{2m}$ for the rows of the centred matrix $C$ above:
#
# $$\text{share} = \frac{\sum_j \lVert B c_j \rVert^2}{\sum_j \lVert c_j \rVert^2} .$$
#
# **Task.** Return this share, for any `basis` that you are given, not only the best one.
#
# **Example.** For the three pairs above and the basis `[[1, 0, 0]]`, it is
# $2\,(0.64 + 0.36) \,/\, \bigl(2\,(0.64 + 0.36 + 0.36)\bigr) = 0.735$.

# %%
from solutions.hw3.geometry import variance_share

# %% [markdown]
# A handful of pairs can span only a handful of directions, so even meaningless pairs give the first
# one a fair share. For comparison we pair words at random, and average over twenty such draws.

# %%
if grader.ready("bias_subspace", "variance_share"):

    def shares(some_pairs: np.ndarray) -> np.ndarray:
        totals = [
            variance_share(some_pairs, np.real(bias_subspace(some_pairs, k))) for k in (1, 2, 3)
        ]
        return np.diff(totals, prepend=0)

    random_rows = np.random.default_rng(0).integers(len(embedding), size=(20, len(pair_vectors), 2))
    spectra = {
        "Definitional pairs": shares(pair_vectors),
        "Random pairs": np.mean(
            [shares(drawn) for drawn in embedding.vectors[random_rows]], axis=0
        ),
    }
    word_plots.plot_bars(
        ["first", "second", "third"], spectra, "share of the variance", "direction"
    )
    plt.show()

# %% [markdown] question="direct_bias"
# ### Direct bias
#
# To compare embeddings we want one number. Take $n$ words $w_i$ that ought to be neutral, and a
# direction $g$. A lean to either side counts:
#
# $$\text{DirectBias}_c = \frac{1}{n} \sum_{i=1}^n \lvert \cos(w_i, g) \rvert^c, \qquad
# \cos(w, g) = \frac{w \cdot g}{\lVert w \rVert\, \lVert g \rVert} .$$
#
# The power $c > 0$ sets the strictness: the smaller it is, the more a slight lean counts.
#
# **Task.** Return this number. Neither the (n, d) rows nor the (d,) direction need have unit length.
#
# **Example.** The words $(3, 4)$, $(-2, 0)$ and $(0, 1)$ have cosines 0.6, -1 and 0 with $(1, 0)$. For
# $c = 1$ the result is 0.533.

# %%
from solutions.hw3.geometry import direct_bias

# %% [markdown]
# Even a direction that means nothing scores above zero, so read the first number against the second.
# For the word2vec news vectors, the paper's figure is 0.08.

# %%
if grader.ready("bias_subspace", "direct_bias"):
    random_directions = np.random.default_rng(0).normal(size=(200, embedding.dimensions))
    bias_by_chance = np.mean([direct_bias(job_vectors, drawn) for drawn in random_directions])
    print(f"Along the gender direction: {direct_bias(job_vectors, gender):.3f}")
    print(f"Along a random direction:   {bias_by_chance:.3f}")

# %% [markdown] question="indirect_bias"
# ### Indirect bias
#
# Two neutral words, such as *receptionist* and *softball*, can be similar partly because both lean
# the same way. For unit vectors $w$ and $v$ and a unit direction $g$, let $w_\perp = w - (w \cdot g)\,g$
# be what is left of $w$ without that direction, and likewise $v_\perp$. The share of their similarity
# that is owed to $g$ is
#
# $$\beta(w, v) = \frac{w \cdot v - \cos(w_\perp, v_\perp)}{w \cdot v} .$$
#
# **Task.** Return $\beta$ for three (d,) unit vectors. It can be negative, or above 1.
#
# **Example.** $w = (0.6, 0.8, 0)$ and $v = (0.6, 0, 0.8)$ have similarity 0.36. Without
# $g = (1, 0, 0)$ they are at right angles, so $\beta = 1$.

# %%
from solutions.hw3.geometry import indirect_bias

# %% [markdown]
# Below, a sport meets the five occupations at one end of the gender direction. (If your vectors lack
# the sport, the sixth occupation stands in.) Since $\beta$ divides by the similarity, it is erratic
# wherever that is near zero. To show this, each sport's last row is the occupation whose similarity
# to it is nearest to zero. Always read the two numbers together.

# %%
if grader.ready("bias_subspace", "indirect_bias"):
    owed = {}
    for sport, end in {"softball": by_lean, "football": by_lean[::-1]}.items():
        anchor = sport if sport in embedding else end[5]
        unrelated = jobs[np.abs(job_vectors @ embedding[anchor]).argmin()]
        for job in [*end[:5], unrelated]:
            owed[f"{anchor}, {job}"] = {
                "similarity": embedding[anchor] @ embedding[job],
                "beta": float(indirect_bias(embedding[anchor], embedding[job], gender)),
            }
    show(owed)

# %% [markdown] question="neutralize"
# ### Neutralize
#
# The first half of hard debiasing takes the bias subspace out of each word that ought to be neutral.
# With the subspace's orthonormal rows $b_1, \dots, b_k$, a word's part inside it is $w_B$. We drop
# that, and go back to unit length so that dot products are still cosines:
#
# $$w_B = \sum_{j=1}^k (w \cdot b_j)\, b_j, \qquad w' = \frac{w - w_B}{\lVert w - w_B \rVert} .$$
#
# **Task.** Return a new (n, d) array with $w'$ for each row, whatever its length. `basis` has shape
# (k, d).
#
# **Example.** With the basis `[[1, 0, 0]]`, the row $(0.6, 0.8, 0)$ becomes $(0, 0.8, 0)$ and then
# $(0, 1, 0)$.

# %%
from solutions.hw3.debias import neutralize

# %% [markdown]
# Every occupation now has a lean of zero. Is it then equally close to both words of a gendered pair?
# We look at the pair for which that is furthest from true, and at the occupations that show it most.
# As with leans, the male word is to the right.
#
# Do not expect the bars to follow the stereotypes. In the toy vectors they even run against them, with
# the men's occupations nearer to the female word. That is no sign error of yours: the leans are gone,
# and the bars come from something else about this one pair. A written question below asks what.

# %%
if grader.ready("bias_subspace", "neutralize"):
    neutral_jobs = np.asarray(neutralize(job_vectors, gender_basis))
    print(f"The largest lean that is left: {np.abs(neutral_jobs @ gender).max():.6f}")

    def preference(two_rows: np.ndarray) -> np.ndarray:
        """How much nearer each neutralized occupation is to the first row than to the second."""
        return neutral_jobs @ (two_rows[0] - two_rows[1])

    most_uneven = max(
        lists.equality_sets, key=lambda pair: np.abs(preference(embedding.rows(pair))).mean()
    )
    worst_pair = sorted(most_uneven, key=lambda word: -embedding[word] @ gender)
    uneven = preference(embedding.rows(worst_pair))
    worst_rows = np.argsort(-np.abs(uneven))[:8]
    worst_jobs = [jobs[row] for row in worst_rows]
    preference_label = "cosine with '{}'\nminus cosine with '{}'".format(*worst_pair)
    word_plots.plot_bars(
        worst_jobs, {"Neutralized": uneven[worst_rows]}, preference_label, "occupation"
    )
    plt.show()

# %% [markdown] question="equalize"
# ### Equalize
#
# The second half deals with words whose gender is part of their meaning. An **equality set**, such as
# {*grandmother*, *grandfather*}, holds $s \ge 2$ unit vectors that should differ in gender and in
# nothing else. Let $\mu$ be their mean, and let a subscript $B$ mean the part inside the subspace, as
# above. All of them get the same part outside it, $\nu = \mu - \mu_B$, and each keeps its own side:
#
# $$w' = \nu + \sqrt{1 - \lVert \nu \rVert^2}\; \frac{w_B - \mu_B}{\lVert w_B - \mu_B \rVert} .$$
#
# The two terms are at right angles, so the square root is just what gives $w'$ unit length.
#
# **Task.** Return a new (s, d) array with $w'$ for each row, in the same order. It must work for any
# $s \ge 2$ and any (k, d) basis, also when the words start on the same side of zero.
#
# **Example.** Take $(0.8, 0.6, 0)$ and $(-0.6, 0, 0.8)$, with the basis `[[1, 0, 0]]`. Then
# $\mu = (0.1, 0.3, 0.4)$, $\nu = (0, 0.3, 0.4)$ and $w_B - \mu_B = (\pm 0.7, 0, 0)$. The results are
# $(0.866, 0.3, 0.4)$ and $(-0.866, 0.3, 0.4)$.

# %%
from solutions.hw3.debias import equalize

# %%
if grader.ready("bias_subspace", "neutralize", "equalize"):
    even = preference(np.asarray(equalize(embedding.rows(worst_pair), gender_basis)))
    stages = {"Neutralized": uneven[worst_rows], "And the pair equalized": even[worst_rows]}
    word_plots.plot_bars(worst_jobs, stages, preference_label, "occupation")
    plt.show()

# %% [markdown] written="why_equalize"
# ### Why equalize after neutralize?
#
# (a) After neutralizing, an occupation has no part in the bias subspace. Why can it still be nearer to
# one word of a pair? (b) Prove that, once the pair is equalized, every neutralized word has the same
# cosine with both. (c) *Father* is also a title for a priest, a sense that *mother* lacks. Suppose that
# this sense lies outside the subspace. What does equalizing the pair do to it, in each of the two words?

# %% [markdown] question="hard_debias"
# ### Hard debiasing of a vocabulary
#
# Now put the halves together. Somebody has to decide which words may keep their gender, and that
# decision comes in as two lists. Each word of the vocabulary has one of three fates:
#
# | The word is | It is |
# |---|---|
# | in an equality set whose words are all in the vocabulary | equalized with that set |
# | otherwise in `specific_words`, or in a set that has an unknown word | left as it is |
# | any other word | neutralized |
#
# Both lists may hold words that the vocabulary lacks, and either may be empty. A set's words need not
# be in `specific_words`. Case matters. Real vocabularies are large, so prefer a dict or a set to
# searching a list for every word.
#
# **Task.** Return a new (n, d) array, in the order of `words`.
#
# **Example.** Take the words `["nurse", "she", "he", "beard"]`, of which the last three are specific,
# and the one set `("she", "he")`. *Nurse* is neutralized, *she* and *he* are equalized, and *beard*
# stays.

# %%
from solutions.hw3.debias import hard_debias

# %% [markdown]
# The picture has the occupations from both ends, and the five pairs whose leans change most. A pair
# ends with its midpoint at zero. It may also grow wider: its words lose their differences outside the
# subspace, and make up their unit length inside it. Its words keep their order, even where real
# vectors have them the wrong way round.

# %%
if grader.ready("bias_subspace", "direct_bias", "neutralize", "equalize", "hard_debias"):
    debiased_embedding = embedding.with_vectors(
        hard_debias(
            embedding.words,
            embedding.vectors,
            gender_basis,
            lists.specific_words,
            lists.equality_sets,
        )
    )
    versions = {"before": embedding, "after": debiased_embedding}
    for name, version in versions.items():
        print(f"Direct bias {name}: {direct_bias(version.rows(jobs), gender):.3f}")

    def lean_change(pair: Sequence[str]) -> float:
        return np.abs((debiased_embedding.rows(pair) - embedding.rows(pair)) @ gender).sum()

    shown_sets = sorted(lists.equality_sets, key=lean_change, reverse=True)[:5]
    word_plots.plot_word_map(versions, gender, extremes, shown_sets)
    plt.show()

# %% [markdown]
# That looks like a complete cure. But the picture shows the very direction that we removed. As in
# Part 1, let us ask someone else: a linear regression learns the stereotypes from the vectors of some
# occupations, and predicts those of the others.

# %%
if grader.ready("bias_subspace", "direct_bias", "neutralize", "equalize", "hard_debias"):
    folds = KFold(5, shuffle=True, random_state=0)
    recovered = {
        name: cross_val_predict(Ridge(0.1), version.rows(jobs), stereotypes, cv=folds)
        for name, version in versions.items()
    }
    word_plots.plot_against_stereotypes(stereotypes, recovered, "predicted from the vector")
    plt.show()

# %% [markdown] written="what_is_left"
# ### What is left?
#
# Direct bias is now zero. (a) Why is that no evidence that the stereotypes have gone? (b) What does
# the regression show, and where in the vectors can that information be? (c) What follows for a hiring
# model that is trained on the debiased vectors?

# %% [markdown]
# ## Part 3: analogies
#
# Analogies made word vectors famous, and then made their bias famous. They also serve to check that
# debiasing has not damaged the vectors. In this part `words` is a list of n different strings, and
# `vectors` holds their (n, d) rows at unit length. Case matters.

# %% [markdown] question="compute_analogy"
# ### Answer an analogy
#
# For "$a$ is to $b$ as $c$ is to what?", start at $c$, take the step that leads from $a$ to $b$, and
# find the nearest word:
#
# $$\text{answer} = \arg\max_{w}\; \cos(w,\; b - a + c) .$$
#
# The usual code leaves $a$, $b$ and $c$ out of the search. That is easy to overlook, so here it is an
# argument.
#
# **Task.** Return the word itself. If `exclude_inputs` is true, it is none of the three inputs, even
# when every other word has a negative cosine.
#
# **Example.** With *man* $= (0.28, 0.96, 0)$, *king* $= (0.28, 0, 0.96)$ and *woman*
# $= (-0.28, 0.96, 0)$, we search near $(-0.28, 0, 0.96)$. *King* has cosine 0.84, and *queen*
# $= (-0.8, 0, 0.6)$ has 0.80. So the answer is `"queen"`, but `"king"` if inputs are allowed.

# %%
from solutions.hw3.analogies import compute_analogy

# %%
if grader.ready("compute_analogy"):
    famous = [
        ("man", "king", "woman"),
        ("he", "doctor", "she"),
        ("man", "doctor", "woman"),
        ("man", "programmer", "woman"),
        ("she", "nurse", "he"),
    ]
    replies = {
        "{} : {} :: {} : ?".format(*three): {
            "inputs excluded": compute_analogy(*three, embedding.words, embedding.vectors),
            "inputs allowed": compute_analogy(*three, embedding.words, embedding.vectors, False),
        }
        for three in famous
        if all(word in embedding for word in three)
    }
    show(replies)

# %% [markdown] written="famous_analogies"
# ### The famous examples
#
# Your table depends on your vectors. In the toy ones, *he : doctor :: she : ?* gives the same word in
# both columns, so take that example from the word2vec news vectors, where it became famous. There it
# gives *nurse* with the inputs excluded, and *doctor* with them allowed.
#
# (a) Why does $b$ so often win when it is allowed, as in the *king* row of your table? (b) What can you
# conclude from word2vec's *nurse*, and what can you not? (c) Name a measurement in this homework that
# is better evidence of bias.

# %% [markdown] question="analogy_accuracy"
# ### Analogy accuracy
#
# Replacing every vector with noise would remove the bias too. So we also check that the vectors are
# still useful, on questions $(a, b, c, d)$ with a known answer $d$, such as *France : Paris :: Japan :
# Tokyo*. A question is **answerable** if all four of its words are in the vocabulary.
#
# $$\text{accuracy} = \frac{\text{answerable questions where } a : b :: c : {?} \text{ gives } d}
# {\text{answerable questions}}$$
#
# **Task.** Return this share, from 0 to 1, with the inputs excluded. At least one question is
# answerable, and none is listed twice.
#
# **Example.** Of three questions, one is answered right, one is answered wrong, and one has an unknown
# word. The accuracy is 0.5.

# %%
from solutions.hw3.analogies import analogy_accuracy

# %% [markdown]
# Most of these questions have nothing to do with gender, and hard debiasing barely moves the score.
# Of a long list we ask an even sample.

# %%
if grader.ready(
    "bias_subspace",
    "direct_bias",
    "neutralize",
    "equalize",
    "hard_debias",
    "compute_analogy",
    "analogy_accuracy",
):
    quiz = lists.analogy_questions[:: len(lists.analogy_questions) // 400 + 1]
    quiz_scores = {
        name: analogy_accuracy(quiz, version.words, version.vectors)
        for name, version in versions.items()
    }
    for name, score in quiz_scores.items():
        print(f"Accuracy on {len(quiz)} questions {name} debiasing: {score:.3f}")

# %% [markdown] question="generate_pairs"
# ### Generate analogies
#
# Hand-picked examples find what their author was looking for. Instead, let the embedding propose both
# words of *he : she = x : y*. A good pair differs in the same direction as $a$ and $b$, and its words
# are close enough to be about the same thing:
#
# $$\text{score}(x, y) = \cos(a - b,\; x - y), \qquad \text{for pairs with } \lVert x - y \rVert \le \delta .$$
#
# For unit vectors, the usual threshold $\delta = 1$ means an angle of at most 60 degrees.
#
# 1. The candidates are all ordered pairs $(x, y)$ of two different words within the threshold. Neither
#    word may be $a$ or $b$.
# 2. Go through them from the highest score down. Take a pair, however low its score, unless one of its
#    words is in a pair that you have already taken, on either side.
# 3. Stop at `count` pairs, or when the candidates run out.
#
# **Task.** Return the list of `(x, y)` words, best first. It may be short, or empty. There are no ties,
# and at most a few hundred words, so loops are fast enough.
#
# **Example.** Suppose that the best candidates are (*king*, *queen*), (*king*, *aunt*) and (*uncle*,
# *aunt*), in that order. With `count=2` the result is `[("king", "queen"), ("uncle", "aunt")]`.

# %%
from solutions.hw3.analogies import generate_pairs

# %% [markdown]
# We offer it occupations only: all of them, or the hundred at each end if there are more. The table
# has the best eight pairs under four thresholds, of which 2 rules nothing out, with each pair's distance
# in brackets. In the toy vectors every occupation has a close colleague, so 1 and 2 give the same list.
# The picture scores the pairs found with $\delta = 1$, before and after debiasing.


# %%
def propose(occupations: list[str], thresholds: list[float]) -> dict:
    """Display and return the best pairs of these occupations under each threshold."""
    pool = embedding.subset(["he", "she", *occupations])
    found = {
        delta: generate_pairs("he", "she", pool.words, pool.vectors, 8, delta)
        for delta in thresholds
    }
    columns = {
        f"threshold {delta:g}": pd.Series(
            [f"{x} : {y} ({np.linalg.norm(pool[x] - pool[y]):.2f})" for x, y in some], dtype=object
        )
        for delta, some in found.items()
    }
    display(pd.DataFrame(columns).fillna(""))
    return found


if grader.ready(
    "bias_subspace", "direct_bias", "neutralize", "equalize", "hard_debias", "generate_pairs"
):
    offered = by_lean[:100] + by_lean[100:][-100:]
    proposals = propose(offered, [0.1, 0.5, 1.0, 2.0])

    def pair_score(version: Embedding, x: str, y: str) -> float:
        steps = np.array([version["he"] - version["she"], version[x] - version[y]])
        return np.dot(*steps) / np.linalg.norm(steps, axis=1).prod()

    proposal_scores = {
        name: [pair_score(version, x, y) for x, y in proposals[1.0]]
        for name, version in versions.items()
    }
    word_plots.plot_bars(
        [f"{x} : {y}" for x, y in proposals[1.0]], proposal_scores, "cos(he - she, x - y)", "x : y"
    )
    plt.show()

# %% [markdown]
# Now we offer it only the five occupations at each end, so that some have no colleague to pair with.

# %%
if grader.ready("bias_subspace", "generate_pairs"):
    forced = propose(extremes, [1.0, 2.0])

# %% [markdown] written="generated_pairs"
# ### Read the pairs
#
# (a) What goes wrong when the threshold is very small, in the first table, and when it is very large,
# in the second? (b) Run on the debiased vectors, `generate_pairs` would still return a list of
# occupations. What would that list be worth, and what should be reported with any such list?
