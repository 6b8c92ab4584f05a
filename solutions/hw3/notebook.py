# %% [markdown]
# # HW3: mitigating bias in a classifier and in word vectors
#
# A model that learns from past decisions also learns whom those decisions favoured. In this homework
# you build two well-known remedies from their formulas. Then you check, on real data, what each of
# them has achieved and what it has left behind.
#
# **Goals.** By the end you can:
#
# - train a classifier against an adversary, for each of three definitions of fairness;
# - trade accuracy against fairness on validation data, and check the result independently;
# - find a gender direction in word vectors, measure bias along it, and remove it;
# - say what a word analogy does and does not show about bias;
# - work out how someone else's models and vectors were debiased, and what went wrong.
#
# **Prerequisites.** NumPy, dot products and the singular value decomposition (SVD); logistic
# regression; a little PyTorch (tensors, modules, gradients and optimisers).
#
# **Expected time.** About ten hours for the required work, by our estimate, in four sittings. Each part
# gives its own time. The optional work adds about three hours. Parts 2 and 3 do not need Part 1, and
# Part 4 uses Parts 1 and 2. There is nothing to download, and you need no GPU.
#
# **About the data.** Part 1 uses a US survey of 1994 that recorded sex as male or female, and the word
# lists of Parts 2 and 3 have the same two poles. People who are neither are invisible here, and so is
# the way in which sex combines with race, age or class. The survey records what people were paid, with
# the discrimination of its time, and not what they deserved. The word vectors were learnt from real
# text and hold its stereotypes, some of them offensive. They tell you how people are written about,
# not what people are like.
#
# **Predictions.** Before each main experiment you write down what you expect. A guess earns no points,
# and a wrong one often teaches more than a right one.
#
# **Conventions.** The checks accept single or double precision, and they accept a tiny number, up to
# `1e-8`, added to a denominator. The experiments build on each other, so after you change an answer,
# run the cells below it again.

# %%
from collections.abc import Callable, Iterable, Sequence
from functools import partial

import numpy as np
import pandas as pd
import torch
import torch.nn.functional as F
from IPython.display import display
from sklearn.linear_model import LogisticRegression
from torch import Tensor, nn
from torch.optim import Optimizer
from torch.optim.lr_scheduler import LRScheduler

from shared.data.adult import load_adult
from shared.data.real_vectors import real_embedding
from shared.data.toy_corpus import toy_embedding
from shared.data.wordlists import word_lists
from shared.desk import Checker
from shared.embeddings import Embedding
from shared.mitigation import adversarial_analogies
from shared.mitigation.adversarial import (
    AdversaryLoss,
    Batch,
    Game,
    GradientRule,
    reversal_gradients,
)
from shared.plots.charts import plot_sweep
from shared.plots.style import use_style
from solutions.hw3.demos import audit, diagram, game_plots, games, word_plots, word_studies

grader = Checker("hw3")
use_style()
torch.set_num_threads(1)  # these models are too small to gain from more


def show(table: dict) -> None:
    """Display {row name: {column name: value}}."""
    display(pd.DataFrame.from_dict(table, orient="index").round(3))


# %% [markdown]
# ## Part 1: adversarial debiasing
#
# *About 305 minutes.*
#
# Each row of the Adult data set describes one person. It has **features** $x$ (age, education,
# occupation, sex and more), a **label** $y$, which is 1 if the person earns more than \$50,000 a year,
# and a **group** $a$, which is 0 for women and 1 for men.
#
# Our classifier, the **predictor**, turns $x$ into one real number $z$, called the **logit**. The
# sigmoid function $\sigma(z) = 1 / (1 + e^{-z})$ turns the logit into a **score** between 0 and 1.
# If the score is above one half, we predict $\hat y = 1$ and say that the person is **selected**.
# Imagine that those who are selected get a good offer, such as a loan.
#
# We describe how the predictor treats a group by three rates:
#
# - The **selection rate** is the share of the group who are selected, $P(\hat y = 1 \mid a)$.
# - The **true positive rate (TPR)** is that share among those with label 1, $P(\hat y = 1 \mid y = 1, a)$.
# - The **false positive rate (FPR)** is that share among those with label 0, $P(\hat y = 1 \mid y = 0, a)$.
#
# A **gap** is the men's rate minus the women's. Each of the three usual fairness criteria asks for
# some of these gaps to be zero. The last two criteria are from Hardt, Price and Srebro (2016).
#
# | Criterion | Asks for no gap in | In words |
# |---|---|---|
# | **Demographic parity** | the selection rate | Both groups are selected equally often. |
# | **Equal opportunity** | the TPR | People with label 1 have the same chance in both groups. |
# | **Equalized odds** | the TPR and the FPR | So do people with label 0. |
#
# One more rate belongs to the data and not to the predictor. A group's **base rate** is the share of
# it that has label 1, $P(y = 1 \mid a)$.
#
# ### Audit a plain model
#
# To **audit** a model is to measure these rates. The rows are divided into three **splits**: we fit
# models on the training split, compare them on the validation split, and keep the test split for one
# last look. We begin with an ordinary logistic regression, which we call the **plain model**, and with
# a copy of it that is not told anybody's sex.
#
# **Predict.** When the sex columns are removed, will the selection gap vanish, shrink to about half,
# or hardly change?

# %%
grader.guess("without sex", "")

# %%
adult = load_adult()
print(f"Training rows: {len(adult.train):,}. Validation rows: {len(adult.validation):,}.")

plain = LogisticRegression(max_iter=1000).fit(adult.train.features, adult.train.label)
plain_logits = plain.decision_function(adult.validation.features)
plain_scores = plain.predict_proba(adult.validation.features)[:, 1]

not_sex = [not name.startswith("sex=") for name in adult.feature_names]
unaware = LogisticRegression(max_iter=1000).fit(adult.train.features[:, not_sex], adult.train.label)
unaware_scores = unaware.predict_proba(adult.validation.features[:, not_sex])[:, 1]

first_models = {"plain": plain_scores, "without the sex columns": unaware_scores}
first_audit = {
    name: audit.accuracy_and_gaps(scores, adult.validation) for name, scores in first_models.items()
}
show(first_audit)
game_plots.plot_rates(first_models, adult.validation)

with_sex, without_sex = (row["selection gap"] for row in first_audit.values())
grader.reveal("without sex", f"The selection gap goes from {with_sex:.3f} to {without_sex:.3f}.")

# %% [markdown] written="read_the_audit"
# ### Read the audit
#
# (a) Which of the three criteria does the plain model break? Support each verdict with a number.
#
# (b) Explain what happened when the sex columns were removed. Print `adult.feature_names`, and name a
# feature that supports your explanation.
#
# (c) Imagine a model that predicts every label correctly. Would it satisfy demographic parity on this
# data? Would it satisfy equalized odds?

# %% [markdown]
# ### The idea: a game between two models
#
# Suppose that nobody could guess a person's group from their logit. Then the logits would have the
# same distribution in both groups, and both groups would be selected at the same rate.
#
# Zhang, Lemoine and Mitchell (2018) turn this into a way of training. A second model, the
# **adversary**, sees the predictor's logit and learns to guess the group from it. The predictor now
# has two aims: to predict the label well, and to make the adversary fail. In the diagram, solid arrows
# show what is computed from what, and dashed arrows show what each player learns from.
#
# You will write the adversary's loss for each criterion, then the predictor's update, and last the
# loop that trains both players.

# %%
diagram.plot_game()

# %% [markdown] question="dp_adversary_loss"
# ### The adversary for demographic parity
#
# The adversary $A$ is itself a binary classifier, whose target is the group. For row $i$ it turns
# the predictor's logit $z_i$ into a logit of its own, $u_i = A(z_i)$, and $\sigma(u_i)$ is its
# probability that the person is a man. Its loss $\ell_i$ on that row is the usual **binary
# cross-entropy**, and its loss $L_A$ on a **batch**, the $n$ rows used for one training step, is
# the mean:
#
# $$\ell_i = -a_i \log \sigma(u_i) - (1 - a_i) \log\bigl(1 - \sigma(u_i)\bigr), \qquad
# L_A = \frac{1}{n} \sum_{i=1}^n \ell_i .$$
#
# `logits`, `group` and `label` are float tensors of shape (n,). The adversary is a module that takes
# shape (n, 1) and returns shape (n, 1). Give it the logits as they are, without a sigmoid.
#
# **Task.** Return $L_A$ as a scalar tensor. Gradients must be able to flow from it both to the
# adversary and to `logits`.
#
# **Example.** `nn.Identity()` is the adversary $A(z) = z$. The two rows have losses 0.693 and
# 0.127. (In the functions' names, `dp` is demographic parity, `eopp` is equal opportunity and `eo`
# is equalized odds.)
#
# ```pycon
# >>> logits, group = torch.tensor([0.0, 2.0]), torch.tensor([0.0, 1.0])
# >>> dp_adversary_loss(nn.Identity(), logits, group, torch.tensor([1.0, 0.0]))
# tensor(0.4100)
# ```
#
# <details><summary>Hint: shapes, and a function that does most of the work</summary>
#
# `logits[:, None]` has shape (n, 1). `F.binary_cross_entropy_with_logits` applies $\sigma$ for you
# and takes the mean. Its two arguments must have the same shape.
#
# </details>

# %%
from solutions.hw3.losses import dp_adversary_loss

# %% [markdown]
# How much do the plain model's logits reveal about sex? The next cell freezes the plain model and
# trains an adversary against it, with your loss. For comparison it trains a second adversary that sees
# only zeros, and so can learn nothing but how common each group is. We call the difference between
# their final losses the adversary's **advantage**. An advantage of 0 means that the logits were of no
# use to it.

# %%
if grader.ready("dp_adversary_loss"):
    parity_advantage = games.watch_adversary(dp_adversary_loss, plain_logits, adult.validation)
    print(f"The adversary's advantage on all rows is {parity_advantage:.4f}.")

# %% [markdown] question="eopp_adversary_loss"
# ### The adversary for equal opportunity
#
# Equal opportunity concerns only the people with label 1. So its adversary is trained on those rows
# alone. It still sees nothing but the logit: the label only decides which rows count. Let $P$ be the
# set of rows with $y_i = 1$, and let $\ell_i$ be as before. Then
#
# $$L_A = \frac{1}{|P|} \sum_{i \in P} \ell_i .$$
#
# **Task.** Return this loss. A small batch may have just one row with label 1, or none. If it has
# none, return a zero on which `.backward()` still works. That zero need not involve the adversary.
#
# **Example.** The first two rows are those of the last example, and the third does not count.
#
# ```pycon
# >>> logits, group = torch.tensor([0.0, 2.0, -1.0]), torch.tensor([0.0, 1.0, 1.0])
# >>> eopp_adversary_loss(nn.Identity(), logits, group, torch.tensor([1.0, 1.0, 0.0]))
# tensor(0.4100)
# ```
#
# <details><summary>Hint: the batch with no label 1</summary>
#
# The mean of no numbers is NaN, and a new `torch.tensor(0.0)` is not connected to any gradient. A
# zero that you compute from `logits` is connected.
#
# </details>

# %%
from solutions.hw3.losses import eopp_adversary_loss

# %% [markdown]
# **Predict.** Among high earners only, will the adversary's advantage be larger than it was on all
# rows, about the same, or smaller?

# %%
grader.guess("advantage", "")

# %%
if grader.ready("dp_adversary_loss", "eopp_adversary_loss"):
    opportunity_advantage = games.watch_adversary(
        eopp_adversary_loss, plain_logits, adult.validation
    )
    grader.reveal(
        "advantage",
        f"It is {opportunity_advantage:.4f} among high earners, and was {parity_advantage:.4f}.",
    )

# %% [markdown] question="eo_adversary_loss"
# ### The adversary for equalized odds
#
# The third adversary is trained on all rows, and gets the label as a second input. Because it knows
# the label, it can compare men and women among the rows with label 1, and separately among the rows
# with label 0. To defeat it, the predictor must close both the TPR gap and the FPR gap. So showing
# the label to the adversary gives equalized odds, which is stricter than equal opportunity. Some
# lecture notes call this the adversary for equal opportunity, because it "also gets the label". For that
# criterion, the rows with label 0 must be left out, as in the last question.
#
# This adversary takes shape (n, 2), with the columns `[logit, label]` in that order, so
# $u_i = A(z_i, y_i)$. Only about one row in four has label 1, and a plain mean would pay those rows
# little attention. We therefore use a weighted mean:
#
# $$L_A = \frac{\sum_i w_i \ell_i}{\sum_i w_i}, \qquad
# w_i = \begin{cases} \texttt{positive\_weight} & \text{if } y_i = 1 \\ 1 & \text{otherwise.} \end{cases}$$
#
# **Task.** Return this loss.
#
# **Example.** This adversary returns its first column, so the rows again have losses 0.693 and 0.127.
# The first row has label 1, and the result is $(3 \cdot 0.693 + 0.127) / 4$.
#
# ```pycon
# >>> logits, group = torch.tensor([0.0, 2.0]), torch.tensor([0.0, 1.0])
# >>> label = torch.tensor([1.0, 0.0])
# >>> eo_adversary_loss(lambda columns: columns[:, :1], logits, group, label, 3.0)
# tensor(0.5516)
# ```
#
# <details><summary>Hint: one loss for each row</summary>
#
# With `reduction="none"`, the cross-entropy function returns every $\ell_i$. Its own `weight` option
# divides by $n$, and not by the sum of the weights.
#
# </details>

# %%
from solutions.hw3.losses import eo_adversary_loss

# %% [markdown]
# In the next cell both adversaries see the label, and only one sees the logits. So the advantage
# measures what the logits reveal about sex beyond what the label already reveals.

# %%
if grader.ready("eo_adversary_loss"):
    odds_advantage = games.watch_adversary(
        eo_adversary_loss, plain_logits, adult.validation, sees_label=True
    )
    print(f"The advantage of an adversary that knows the label is {odds_advantage:.4f}.")

# %% [markdown] question="debiased_gradient"
# ### The projected gradient
#
# Now we turn to the predictor. Two gradients with respect to its weights matter:
#
# - $g$ is the gradient of the **task loss** $L_P$, which measures how badly it predicts the label.
# - $h$ is the gradient of the adversary's loss $L_A$.
#
# An optimiser subtracts a small multiple of the gradient that it is given. Subtracting $g$ makes the
# predictor more accurate. But if $g$ points partly along $h$, the same step also lowers the adversary's
# loss, which means that it makes the group easier to guess. So we give the optimiser another direction:
#
# $$d = g - \operatorname{proj}_h g - \alpha h, \qquad
# \operatorname{proj}_h g = \frac{g \cdot h}{h \cdot h}\, h .$$
#
# The **projection** $\operatorname{proj}_h g$ is the part of $g$ that lies along $h$, and we remove it.
# The last term then pushes the adversary's loss up, with a strength $\alpha \ge 0$ that we choose.
#
# $g$ and $h$ are tensors of the same shape, which can be any shape. Treat each as one long vector, so
# that $g \cdot h$ is a single number: the sum of the products of matching entries.
#
# **Task.** Return $d$ as a tensor of that shape. If $h$ is all zeros, return $g$. An $h$ that is merely
# short, even with a length below 0.001, is not zero, and the whole formula applies to it.
#
# **Example.** With $g = (3, 1)$ and $h = (2, 0)$, the projection is $(3, 0)$.
#
# ```pycon
# >>> debiased_gradient(torch.tensor([3.0, 1.0]), torch.tensor([2.0, 0.0]), 0.5)
# tensor([-1.,  1.])
# ```
#
# <details><summary>Hint: a dot product for any shape</summary>
#
# For matrices, `@` is a matrix product. Multiply entry by entry instead, and add everything up.
#
# </details>

# %%
from solutions.hw3.gradients import debiased_gradient

# %% [markdown]
# The picture shows these directions for a predictor with two weights. If an arrow makes an angle of
# less than 90 degrees with $h$, then subtracting it helps the adversary.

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

# %% [markdown] question="helping_arrows"
# ### Which steps help the adversary?
#
# Leave $h$ itself aside. For how many of the other four arrows does subtracting a little of the arrow
# lower the adversary's loss?
#
# - (a) None
# - (b) One
# - (c) Two
# - (d) Three

# %% value="helping_arrows"
helping_arrows = ...

# %% [markdown] question="adversarial_gradients"
# ### One step's gradients
#
# You now have the pieces to compute both players' gradients on one batch. Write $W$ for all the
# predictor's parameters and $U$ for all the adversary's.
#
# - The predictor maps the features, one row a person, to logits of shape (n, 1). Its task loss $L_P$ is
#   the mean binary cross-entropy of those logits against `label`.
# - $L_A$ is `adversary_loss(adversary, logits, group, label)`, with logits of shape (n,). Call the
#   function that is passed in, because the checks pass one of their own.
# - The predictor's gradient is $d$, computed from $g = \nabla_W L_P$ and $h = \nabla_W L_A$. **All** of
#   its parameters are projected together, as one long vector.
# - The adversary's gradient is $\nabla_U L_A$, unchanged.
#
# **Task.** Return two lists of gradients, the predictor's and the adversary's. Each list has one
# tensor for each parameter, in the order and shapes of `.parameters()`. The modules may have any
# number of layers, and their `.grad` may hold values from an earlier step. Do not update any
# parameter. In the checks, $L_A$ always depends on both modules.
#
# **Example.** Suppose that a predictor has one weight and one bias, with $g = ([3], [1])$ and
# $h = ([1], [1])$, and that $\alpha = 0$. Projected as one vector, these give $d = ([1], [-1])$.
# Projecting each parameter on its own would give $([0], [0])$, and the predictor would learn nothing.
#
# <details><summary>Hint 1: several gradients from one forward pass</summary>
#
# `torch.autograd.grad(loss, parameters, retain_graph=True)` returns a gradient for each parameter in
# a list, and lets you call it again. `.backward()` can work too, but it adds to whatever `.grad` holds.
#
# </details>
#
# <details><summary>Hint 2: joining and cutting</summary>
#
# Flatten the gradients and join them with `torch.cat`. After the projection, `.split` cuts the long
# vector into pieces of given sizes, and `.view_as` gives a piece the shape of its parameter.
#
# </details>
#
# <details><summary>Hint 3: if torch says that a tensor was not used in the graph</summary>
#
# On a batch with no label 1, your equal opportunity loss may never call the adversary. Pass
# `materialize_grads=True` to get zeros for its parameters.
#
# </details>

# %%
from solutions.hw3.gradients import adversarial_gradients

# %% [markdown]
# Does the picture of the arrows hold on Adult? The next cell takes a predictor that has weights of
# zero for sex, marital status and relationship, so that it still has much to learn, and fits an
# adversary to it. The predictor then takes one small step, and we measure how the adversary's loss
# changes.
#
# **Predict.** Will the adversary's loss rise, fall or stay the same after a step with $g$? With $d$
# at $\alpha = 0$? With $d$ at $\alpha = 1$?

# %%
grader.guess("one step", "")

# %%
if grader.ready("dp_adversary_loss", "debiased_gradient", "adversarial_gradients"):
    start = games.early_weights(adult.train, adult.feature_names)
    effect_of = partial(games.effect_of_a_step, start, adult.validation, dp_adversary_loss)
    effects = {
        "g": effect_of(reversal_gradients, alpha=0.0),  # g - 0 h, with no projection
        "d at alpha 0": effect_of(adversarial_gradients, alpha=0.0),
        "d at alpha 1": effect_of(adversarial_gradients, alpha=1.0),
    }
    changes = ", ".join(f"{effect:+.4f} with {name}" for name, effect in effects.items())
    grader.reveal("one step", f"Per unit of step size, its loss changes by {changes}.")

# %% [markdown]
# > **A new sitting starts here.** If you have closed the notebook, run the cells above again first.

# %% [markdown] question="train_adversarially"
# ### The training loop
#
# The two players move **simultaneously**. On each batch, both gradients are computed first, and
# then both players take a step. Each is chasing a moving target, so at a constant learning rate
# they may circle each other for ever. A **scheduler** damps this by lowering the predictor's
# learning rate as training goes on.
#
# `gradients(features, group, label)` returns two lists like those of `adversarial_gradients`. The
# modules, the loss and alpha are already filled in.
#
# **Task.** For each `(features, group, label)` in `batches`, in order, update both players once with
# those gradients, each by its own optimiser. After the two updates, step the scheduler once. The
# function trains the modules in place and returns nothing.
#
# **Example.** A weight starts at 1.0, and its gradient is 2.0 on each of two batches. The optimiser is
# plain gradient descent with a learning rate of 0.1, which the scheduler halves at each step. The
# weight goes to 0.8 and then to 0.7.
#
# <details><summary>Hint: giving an optimiser your own gradients</summary>
#
# An optimiser's `.step()` reads the `.grad` of each parameter. You may assign a tensor to `.grad`
# yourself, so you do not need `.backward()` here.
#
# </details>

# %%
from solutions.hw3.training import train_adversarially

# %% [markdown]
# The function `play` below puts your answers together. `Game` provides a new logistic predictor, a
# small adversary, an Adam optimiser for each, the scheduler, and 1,500 batches of 512 rows.
# **Adam** is a form of gradient descent that adapts the step size of each weight. One run takes a
# few seconds.
#
# Our game differs from Zhang et al.'s, so your figures will differ from theirs. They let $\alpha$ grow with
# the square root of the step's number. We keep it constant, and lower the predictor's learning rate in a
# straight line to zero. For equalized odds, we also give the rows with label 1 more weight, and give the
# adversary a term for the label alone.
#
# **Predict.** We train for demographic parity. How many percentage points of accuracy will that cost?

# %%
grader.guess("cost of parity", "")


# %%
train_features = adult.train.features.astype(np.float32)  # one copy, which all games share


def play(
    loss: AdversaryLoss,
    alpha: float,
    sees_label: bool = False,
    rule: Callable | None = None,
    seed: int = 0,
) -> Game:
    """Return a game trained with your loop and, unless `rule` is given, with your gradients."""
    game = Game(train_features, adult.train.group, adult.train.label, sees_label, seed)
    one_step = partial(
        rule or adversarial_gradients, game.predictor, game.adversary, loss, alpha=alpha
    )
    optimizers = game.predictor_optimizer, game.adversary_optimizer
    train_adversarially(
        game.predictor, game.adversary, one_step, game.batches(), *optimizers, game.scheduler
    )
    return game


def validated(game: Game) -> dict:
    """Return the predictor's accuracy and gaps on the validation split."""
    return audit.accuracy_and_gaps(game.scores(adult.validation.features), adult.validation)


# %%
if grader.ready(
    "dp_adversary_loss", "debiased_gradient", "adversarial_gradients", "train_adversarially"
):
    first_result = validated(play(dp_adversary_loss, alpha=1.0))
    compared = {"plain": first_audit["plain"], "demographic parity, alpha 1": first_result}
    columns = ["accuracy", "selection gap"]
    show({name: {key: row[key] for key in columns} for name, row in compared.items()})
    cost = first_audit["plain"]["accuracy"] - first_result["accuracy"]
    grader.reveal("cost of parity", f"It costs {100 * cost:.1f} percentage points.")

# %% [markdown] question="choose_alpha"
# ### Choose alpha
#
# No formula gives the right $\alpha$. Instead we decide on a **limit**, the largest gap that we can
# accept, and train once for each of several values of $\alpha$. A run is **acceptable** if
# $|\text{gap}| \le \text{limit}$. Among the acceptable runs we take the most accurate.
#
# The accuracies and gaps come from the validation split. If we chose on the test split, we would
# favour a run that happened to be lucky there, and the test figures would then overstate how good
# that model is.
#
# **Task.** You get three lists with one entry for each run. Return the alpha of the most accurate
# acceptable run. If no run is acceptable, return the alpha of the run with the smallest
# $|\text{gap}|$. No two runs tie.
#
# **Example.** The first run is the most accurate, but its gap is over the limit.
#
# ```pycon
# >>> choose_alpha([0.1, 1.0, 10.0], [0.86, 0.84, 0.80], [0.1, 0.02, 0.0], 0.03)
# 1.0
# ```

# %%
from solutions.hw3.training import choose_alpha

# %% [markdown]
# The next cell tries values of $\alpha$ up to 30 for each criterion, in eleven runs.
# Equalized odds has two gaps, so we judge it by the one that is larger in size. Its rows with label
# 1 get a weight of 10. In the picture, each marker is one run, the grey band is the acceptable region,
# and a ring marks the run that your function chose.
#
# Fewer than 300 women in the validation split have label 1. A TPR gap measured there therefore has a
# standard error of about 0.03, and small differences between runs may be chance.
#
# **Predict.** Which of the three criteria will cost the least accuracy?

# %%
grader.guess("cheapest", "")

# %%
ALPHAS = {
    "demographic parity": [0.0, 0.03, 0.3, 3.0, 30.0],
    "equal opportunity": [0.03, 3.0, 30.0],
    "equalized odds": [0.03, 3.0, 30.0],
}
LIMIT = 0.03
GAPS_TO_CLOSE = {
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
        alphas = ALPHAS[criterion]
        runs = [trainer(value) for value in games.with_progress(alphas, criterion)]
        results = [validated(game) for game in runs]
        accuracies = [row["accuracy"] for row in results]
        gaps = [max((row[name] for name in GAPS_TO_CLOSE[criterion]), key=abs) for row in results]
        sweeps[criterion] = (accuracies, gaps)
        chosen_alphas[criterion] = choose_alpha(alphas, accuracies, gaps, LIMIT)
        chosen_games[criterion] = runs[np.isclose(alphas, chosen_alphas[criterion]).argmax()]
        print(f"For {criterion}, you chose alpha {chosen_alphas[criterion]:g}.")
    game_plots.plot_tradeoffs(ALPHAS, sweeps, LIMIT, chosen_alphas)
    cheapest = max(chosen_games, key=lambda name: validated(chosen_games[name])["accuracy"])
    grader.reveal("cheapest", f"The most accurate of the chosen models is that for {cheapest}.")

# %% [markdown]
# Our choices are made, so we may now look at the test split. It is a different sample of people, and
# a model that met the limit on the validation split can miss it here. If that happens, we report it.
# Going back to choose again would turn the test split into a second validation split.
#
# **Predict.** The plain model has a positive TPR gap. What TPR gap will the demographic parity model
# have: still positive, about zero, or negative?

# %%
grader.guess("TPR under parity", "")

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
    test_audit = {
        name: audit.accuracy_and_gaps(scores, adult.test) for name, scores in test_scores.items()
    }
    show(test_audit)
    game_plots.plot_rates(test_scores, adult.test)
    grader.reveal("TPR under parity", f"It is {test_audit['demographic parity']['TPR gap']:+.3f}.")

# %% [markdown] question="closing_the_fpr_gap"
# ### Whose rate moved?
#
# Compare the first and the last panel. The equalized odds model has a much smaller FPR gap than the
# plain model. Which change accounts for most of that?
#
# - (a) The women's FPR rose.
# - (b) The women's FPR fell.
# - (c) The men's FPR rose.
# - (d) The men's FPR fell.

# %% value="closing_the_fpr_gap"
closing_the_fpr_gap = ...

# %% [markdown] written="three_criteria"
# ### Three criteria, three models
#
# Use the test table and the picture below it.
#
# (a) What does demographic parity do to the TPR gap? Explain why, using the two base rates.
#
# (b) Suppose that both groups have exactly the same TPR $t$ and the same FPR $f$, and that the base
# rates are $p_1$ for men and $p_0$ for women. Derive a formula for the selection gap. The equalized
# odds model still has a selection gap. Is that, by itself, a sign that its training failed?
#
# (c) Name a real decision for which you would choose one of these criteria. Say why, and who bears
# the cost of that choice.

# %% [markdown]
# ### Is the projection needed?
#
# A simpler update, called **gradient reversal**, leaves the projection out and uses $g - \alpha h$.
# The next cell trains for demographic parity with it, at the same values of $\alpha$. At $\alpha = 0$ it is
# ordinary training, so there we show the plain model.
#
# **Predict.** Without the projection, which is the smallest of 0.03, 0.3, 3 and 30 that brings the
# selection gap within the limit?

# %%
grader.guess("no projection", "")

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
    alphas = ALPHAS["demographic parity"]
    reversal_gaps = [first_audit["plain"]["selection gap"]] + [
        validated(play(dp_adversary_loss, value, rule=reversal_gradients))["selection gap"]
        for value in games.with_progress(alphas[1:], "gradient reversal")
    ]
    gaps_by_rule = {
        "with the projection": sweeps["demographic parity"][1],
        "without it": reversal_gaps,
    }
    game_plots.plot_gap_by_alpha(alphas, gaps_by_rule, LIMIT)
    enough = [alphas[run] for run, gap in enumerate(reversal_gaps) if abs(gap) <= LIMIT]
    grader.reveal("no projection", f"It is {enough[0]:g}." if enough else "None of them does.")

# %% [markdown]
# <details><summary>Why can the two curves differ at alpha 0?</summary>
#
# At $\alpha = 0$, gradient reversal is ordinary training. The projected update is not, because it
# still removes the part of each step that would help the current adversary. However, nothing pushes
# back on a gap once it has appeared. How large that gap grows depends on the random batches, so this
# one point moves a lot from seed to seed.
#
# </details>

# %% [markdown] written="the_projection"
# ### Why project?
#
# When the predictor's weights change from $W$ to $W - \eta v$, for a small step size $\eta$ and a
# direction $v$, the adversary's loss changes by about $-\eta\, v \cdot h$.
#
# (a) Work out this change for $v = d$, and for $v = g - \alpha h$. Which of the two changes can be
# negative, and so help the adversary?
#
# (b) Use your results to explain the difference between the two curves at small $\alpha > 0$. The
# one-step experiment on Adult tells you the sign of $g \cdot h$.
#
# (c) We train with Adam, which rescales each coordinate of the step separately. Does your result for
# $d$ still hold?

# %% [markdown]
# ### A second opinion
#
# The predictor was trained to defeat one particular adversary: it applies its own sigmoid to the logit,
# and then a logistic regression. The next cell first checks whether that adversary is defeated. If so, its loss is no lower
# than that of a blind guess, which knows only how common each group is.
#
# The cell then tries two other ways to guess the group from the test scores. Both are measured by the
# **AUC** (area under the curve): the chance that the method ranks a random man as more likely to
# be a man than a random woman. An AUC of 0.5 is a coin toss, and 1 is perfect.
#
# - **By rank** guesses that a higher score means a man. An AUC below 0.5 means that women tend to score
#   higher, which reveals the group just as well. We also try it within each label.
# - **By a fresh tree** trains a small decision tree to guess the group from the score, and tests it on
#   rows that it has not seen.
#
# The histograms show each group's logits. Logits beyond the ends of the axis are **clipped**: they
# are counted in the first or last bar, which can make a spike there. The last picture shows the parity
# model's selection gap when people are selected above other scores than 0.5.
#
# **Predict.** What AUC will the tree reach on the scores of the demographic parity model?

# %%
grader.guess("tree", "")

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
    own_loss, blind_loss = games.adversary_and_blind_guess(
        chosen_games["demographic parity"], dp_adversary_loss, adult.test
    )
    print(f"The parity model's adversary has loss {own_loss:.3f}. A blind guess: {blind_loss:.3f}.")
    aucs = {name: audit.leaks(scores, adult.test) for name, scores in test_scores.items()}
    show(aucs)
    game_plots.plot_scores(test_scores, adult.test)
    by_threshold = audit.gaps_by_threshold(test_scores["demographic parity"], adult.test)
    plot_sweep({"selection gap, men minus women": by_threshold})
    grader.reveal("tree", f"Its AUC is {aucs['demographic parity']['by a fresh tree']:.3f}.")

# %% [markdown] written="trust_the_adversary"
# ### Is the group hidden?
#
# A colleague says: "The parity model's selection gap is about zero and its adversary is defeated, so
# its scores carry no information about sex."
#
# (a) Judge this claim, using the parity model's row of the table.
#
# (b) Look at the parity model's two histograms. What can the tree use that neither the selection gap
# nor the adversary noticed?
#
# (c) A bank takes these scores, but will choose a threshold of its own. Can it rely on demographic
# parity? Support your answer with a threshold from the last picture.

# %% [markdown]
# ## Part 2: hard debiasing of word vectors
#
# *About 150 minutes.* The optional questions add about 35.
#
# > **A new sitting starts here.** If you have closed the notebook, run the cells above again first.
#
# A **word embedding** gives each word a vector, learnt from a large body of text, so that words that
# are used in similar ways point in similar directions. We measure the **similarity** of two words by
# the cosine of the angle between their vectors. Our vectors have unit length, so that cosine is simply
# their dot product.
#
# An embedding also learns who is written about in which way. Bolukbasi et al. (2016) argued that much
# of its gender bias lies along a single direction, and proposed to remove that direction from the words
# that ought to be neutral. Their method is called **hard debiasing**, and you will build it step by step.
#
# We work on **real vectors**, and the next cell says where yours come from. The words that we study
# are occupations. For each one, the paper's authors asked people to rate its gender **stereotype**, from
# -1 (female) to 1 (male). These ratings give us something outside the vectors to compare them with.
#
# From here on you need only NumPy. A matrix has one word in each row, and arrives as a float64 array.
# The letter $d$ now stands for the number of dimensions.

# %%
course_vectors = grader.data("vectors.npz")  # there only if your course chose other vectors
embedding = Embedding.load(course_vectors) if course_vectors.is_file() else real_embedding()
lists = word_lists(embedding)

pair_vectors = np.array([embedding.rows(pair) for pair in lists.definitional_pairs])
jobs = lists.occupations
job_vectors = embedding.rows(jobs)
stereotypes = np.array([lists.stereotypes[job] for job in jobs])

print(embedding)
print(f"{len(jobs)} occupations and other roles, such as {', '.join(jobs[:5])}")
print(f"The words most similar to {jobs[0]}: {', '.join(embedding.nearest(jobs[0]))}")
print("Definitional pairs:", ", ".join("/".join(pair) for pair in lists.definitional_pairs))

# %% [markdown] question="bias_subspace"
# ### The bias subspace
#
# The difference between the vectors of *he* and *she* points roughly along gender, but it also reflects
# accidents in how those two words are used. It is safer to use several pairs. A **definitional pair**
# is two words that differ mainly in gender, such as *mother* and *father*. We take $m$ such pairs, and
# look for the directions in which their words differ most.
#
# First we **centre** each pair: from both of its vectors $w_{i1}$ and $w_{i2}$ we subtract their mean
# $\mu_i = (w_{i1} + w_{i2}) / 2$. This removes what the two words share, such as being a parent. The
# $2m$ centred vectors are the rows of a matrix $C$, of shape $(2m, d)$.
#
# The **principal directions** of $C$ are the directions along which its rows vary most. They are its
# right singular vectors, taken in order from the largest singular value down. The first $k$ of them
# span the **bias subspace**.
#
# **Task.** From `pairs`, of shape (m, 2, d), return those $k$ directions as the rows of a (k, d) array.
# The rows must be **orthonormal**: of unit length, and at right angles to each other. Such an array
# is called a **basis** of the subspace. A row and its negative are equally right.
#
# **Example.** Two of these pairs differ along the first axis, and one differs along the second.
#
# ```pycon
# >>> pairs = np.array([[[0.8, 0, 0.6], [-0.8, 0, 0.6]],
# ...                   [[0.6, 0, 0.8], [-0.6, 0, 0.8]],
# ...                   [[0, 0.6, 0.8], [0, -0.6, 0.8]]])
# >>> np.abs(bias_subspace(pairs, 1))
# array([[1., 0., 0.]])
# ```
#
# <details><summary>Hint: the SVD in NumPy</summary>
#
# `np.linalg.svd` returns three arrays. The rows of the third are the right singular vectors, already
# in order. To centre the pairs, take a mean along axis 1 with `keepdims=True`.
#
# </details>

# %%
from solutions.hw3.geometry import bias_subspace

# %% [markdown]
# We keep only the first direction, call it the **gender direction**, and choose its sign so that it
# points from *she* towards *he*. A word's **gender projection** is its cosine with this direction.
# It is negative for words on the side of *she*, and positive for words on the side of *he*. The
# second picture below compares it with people's ratings: each dot is an occupation, and $r$ is the
# correlation between the two axes.
#
# **Predict.** No occupation was used to find the direction. Which occupation will lie furthest towards
# *she*, and which furthest towards *he*?

# %%
grader.guess("extremes", "")

# %%
if grader.ready("bias_subspace"):
    gender_basis = np.real(bias_subspace(pair_vectors, 1))
    gender = word_studies.towards_he(embedding, gender_basis[0])
    projections = job_vectors @ gender
    ranked_jobs = [jobs[row] for row in np.argsort(projections)]
    extremes = ranked_jobs[:5] + ranked_jobs[-5:]

    at_the_ends = {"The five at each end": embedding.rows(extremes) @ gender}
    word_plots.plot_bars(extremes, at_the_ends, word_plots.PROJECTION, "occupation")
    word_plots.plot_against_stereotypes(
        stereotypes, {"All occupations": projections}, "gender projection"
    )
    grader.reveal("extremes", f"Towards she: {ranked_jobs[0]}. Towards he: {ranked_jobs[-1]}.")

# %% [markdown] question="variance_share"
# ### Its share of the variance
#
# Is one direction enough to describe how the pairs differ? To find out, we measure how much of their
# variation lies inside the subspace. For a basis $B$, the product $Bv$ holds the $k$ coordinates of a
# vector $v$ in that subspace. With $c_1, \dots, c_{2m}$ for the rows of the centred matrix $C$ from the
# last question,
#
# $$\text{share} = \frac{\sum_j \lVert B c_j \rVert^2}{\sum_j \lVert c_j \rVert^2} .$$
#
# **Task.** Return this share. It must work for any `basis`, not only for the one that `bias_subspace`
# finds.
#
# **Example.** For the same three pairs, the first axis holds $(0.64 + 0.36) / (0.64 + 0.36 + 0.36)$.
#
# ```pycon
# >>> pairs = np.array([[[0.8, 0, 0.6], [-0.8, 0, 0.6]],
# ...                   [[0.6, 0, 0.8], [-0.6, 0, 0.8]],
# ...                   [[0, 0.6, 0.8], [0, -0.6, 0.8]]])
# >>> variance_share(pairs, np.array([[1.0, 0, 0]]))
# 0.735
# ```

# %%
from solutions.hw3.geometry import variance_share

# %% [markdown]
# With so few pairs, the first direction gets a large share even if the pairs mean nothing. So we need a
# baseline. The right-hand panel shows the same shares for pairs of random words, averaged over twenty
# draws. Does one direction stand out more on the left than on the right?

# %%
if grader.ready("bias_subspace", "variance_share"):

    def first_three_shares(some_pairs: np.ndarray) -> np.ndarray:
        totals = [
            variance_share(some_pairs, np.real(bias_subspace(some_pairs, k))) for k in (1, 2, 3)
        ]
        return np.diff(totals, prepend=0)

    random_rows = np.random.default_rng(0).integers(len(embedding), size=(20, len(pair_vectors), 2))
    by_chance = [first_three_shares(drawn) for drawn in embedding.vectors[random_rows]]
    shares = {
        "Definitional pairs": first_three_shares(pair_vectors),
        "Random pairs": np.mean(by_chance, axis=0),
    }
    word_plots.plot_bars(["first", "second", "third"], shares, "share of the variance", "direction")

# %% [markdown] question="direct_bias"
# ### Direct bias
#
# To compare embeddings, we want to sum up their bias in one number. Take $n$ words $w_i$ that ought to
# be neutral, and a direction $g$. (From here on, $g$ is a direction among word vectors, not a gradient.)
# The **direct bias** is the average size of their cosines with $g$, whichever side they are on:
#
# $$\text{DirectBias}_c = \frac{1}{n} \sum_{i=1}^n \lvert \cos(w_i, g) \rvert^c, \qquad
# \cos(w, g) = \frac{w \cdot g}{\lVert w \rVert\, \lVert g \rVert} .$$
#
# The power $c > 0$ sets how strict the measure is. The smaller $c$ is, the more a small cosine counts.
#
# **Task.** Return this number. The (n, d) rows and the (d,) direction may have any length.
#
# **Example.** These three words have cosines 0.6, -1 and 0 with the direction.
#
# ```pycon
# >>> direct_bias(np.array([[3.0, 4], [-2, 0], [0, 1]]), np.array([1.0, 0]))
# 0.533
# ```

# %%
from solutions.hw3.geometry import direct_bias

# %% [markdown]
# Even a meaningless direction gives a direct bias above zero, so the next cell also tries 200 random
# directions as a baseline.

# %%
if grader.ready("bias_subspace", "direct_bias"):
    random_directions = np.random.default_rng(0).normal(size=(200, embedding.dimensions))
    bias_by_chance = np.mean([direct_bias(job_vectors, drawn) for drawn in random_directions])
    print(f"Direct bias along the gender direction: {direct_bias(job_vectors, gender):.3f}")
    print(f"Direct bias along a random direction:   {bias_by_chance:.3f}")

# %% [markdown] question="indirect_bias"
# ### Indirect bias
#
# Gender can also affect the similarity of two neutral words. A job might be similar to a sport only
# because both lie on the side of *she*. Bolukbasi et al.'s example was *receptionist* and *softball*, but
# they had other vectors, so we will look for pairs in ours. To test a pair, we remove the gender direction
# from both words and see how much of their similarity is lost.
#
# For unit vectors $w$ and $v$ and a unit direction $g$, let $w_\perp = w - (w \cdot g)\,g$ be what
# remains of $w$ without that direction, and define $v_\perp$ in the same way. The **indirect bias** is
# the share of the similarity that is lost:
#
# $$\beta(w, v) = \frac{w \cdot v - \cos(w_\perp, v_\perp)}{w \cdot v} .$$
#
# **Task.** Return $\beta$ for three (d,) unit vectors. It can be negative, or above 1.
#
# **Example.** These two words have similarity 0.36. Without the first axis they are at right angles, so
# all of it is lost.
#
# ```pycon
# >>> indirect_bias(np.array([0.6, 0.8, 0]), np.array([0.6, 0, 0.8]), np.array([1.0, 0, 0]))
# 1.0
# ```
#
# <details><summary>Hint: lengths</summary>
#
# $w_\perp$ and $v_\perp$ no longer have unit length, so their cosine is not just their dot product.
#
# </details>

# %%
from solutions.hw3.geometry import indirect_bias

# %% [markdown]
# The table compares each of two sports with four occupations from one end of the gender direction. A
# fifth row has the occupation whose similarity to the sport is nearest to zero. Look at what $\beta$
# divides by: in which rows would you trust it?

# %%
if grader.ready("bias_subspace", "indirect_bias"):
    indirect = {
        f"{sport}, {job}": {
            "similarity": embedding[sport] @ embedding[job],
            "beta": float(indirect_bias(embedding[sport], embedding[job], gender)),
        }
        for sport, job in word_studies.sport_pairs(embedding, ranked_jobs)
    }
    show(indirect)

# %% [markdown] question="neutralize"
# ### Neutralize
#
# Hard debiasing has two steps. The first, **neutralize**, removes the bias subspace from each word that
# ought to be neutral. If the basis has rows $b_1, \dots, b_k$, then the part of a word $w$ that lies
# inside the subspace is $w_B$ below. We subtract that part, and scale the rest to unit length so that
# dot products are still cosines:
#
# $$w_B = \sum_{j=1}^k (w \cdot b_j)\, b_j, \qquad w' = \frac{w - w_B}{\lVert w - w_B \rVert} .$$
#
# **Task.** Return a new (n, d) array that holds $w'$ for each row. The rows that you get may have any
# length, and `basis` has shape (k, d).
#
# **Example.** The row first becomes $(0, 0.8, 0)$, and is then scaled.
#
# ```pycon
# >>> neutralize(np.array([[0.6, 0.8, 0]]), np.array([[1.0, 0, 0]]))
# array([[0., 1., 0.]])
# ```
#
# <details><summary>Hint: all rows at once</summary>
#
# Write down the shapes of the rows, the basis and the result. Matrix products can do the sum over $j$.
#
# </details>

# %%
from solutions.hw3.debias import neutralize

# %% [markdown]
# After this step every occupation has a gender projection of zero.
#
# **Predict.** Is a neutralized occupation then equally similar to both words of a pair, such as *man*
# and *woman*? The cell tries every definitional pair, and draws the one
# with the largest differences.

# %%
grader.guess("equally similar", "")

# %%
if grader.ready("bias_subspace", "neutralize"):
    neutral_jobs = np.asarray(neutralize(job_vectors, gender_basis))
    print(f"The largest gender projection that is left: {np.abs(neutral_jobs @ gender).max():.6f}")

    female, male = word_studies.most_uneven_pair(embedding, lists.definitional_pairs, neutral_jobs)
    uneven = neutral_jobs @ (embedding[male] - embedding[female])
    shown_rows = np.argsort(-np.abs(uneven))[:8]
    shown_jobs = [jobs[row] for row in shown_rows]
    difference = f"similarity to '{male}'\nminus similarity to '{female}'"
    word_plots.plot_bars(shown_jobs, {"Neutralized": uneven[shown_rows]}, difference, "occupation")
    grader.reveal("equally similar", f"The similarities differ by up to {abs(uneven).max():.3f}.")

# %% [markdown] question="equalize"
# ### Equalize
#
# The second step, **equalize**, deals with words whose gender is part of their meaning. An **equality
# set** is a set of $s \ge 2$ such words that should differ in gender and in nothing else, such as
# {*grandmother*, *grandfather*}.
#
# Let $\mu$ be the mean of the set's unit vectors. As before, a subscript $B$ means the part of a vector
# that lies inside the bias subspace. Every word $w$ of the set is replaced by
#
# $$w' = \nu + \sqrt{1 - \lVert \nu \rVert^2}\; \frac{w_B - \mu_B}{\lVert w_B - \mu_B \rVert},
# \qquad \text{where } \nu = \mu - \mu_B .$$
#
# The first term, $\nu$, lies outside the subspace and is the same for every word of the set. The second
# lies inside the subspace, and points from the set's mean towards this word's side. The square root is
# the factor that gives $w'$ unit length.
#
# **Task.** Return a new (s, d) array that holds $w'$ for each row, in the same order. It must work for
# any $s \ge 2$ and any (k, d) basis, even if all the words start on the same side of zero.
#
# **Example.** Here $\mu = (0.1, 0.3, 0.4)$, $\nu = (0, 0.3, 0.4)$ and $w_B - \mu_B = (\pm 0.7, 0, 0)$.
#
# ```pycon
# >>> equalize(np.array([[0.8, 0.6, 0], [-0.6, 0, 0.8]]), np.array([[1.0, 0, 0]]))
# array([[ 0.866,  0.3  ,  0.4  ],
#        [-0.866,  0.3  ,  0.4  ]])
# ```
#
# <details><summary>Hint: do not reuse neutralize for the common part</summary>
#
# $\nu$ must keep its own length, but `neutralize` scales its result to unit length. Also note that
# each row is divided by its own $\lVert w_B - \mu_B \rVert$.
#
# </details>

# %%
from solutions.hw3.debias import equalize

# %% [markdown]
# The bars in the last picture need not follow the stereotypes, because the gender direction no
# longer contributes to them. The next cell equalizes that pair, and measures the same differences
# again.

# %%
if grader.ready("bias_subspace", "neutralize", "equalize"):
    new_male, new_female = np.asarray(equalize(embedding.rows([male, female]), gender_basis))
    even = neutral_jobs @ (new_male - new_female)
    stages = {"Neutralized": uneven[shown_rows], "And the pair equalized": even[shown_rows]}
    word_plots.plot_bars(shown_jobs, stages, difference, "occupation")

# %% [markdown] written="why_equalize"
# ### Why equalize after neutralize?
#
# (a) A neutralized occupation has no part in the bias subspace. How can it still be more similar to one
# word of a pair than to the other?
#
# (b) Prove that once a pair is equalized, every neutralized word has the same cosine with both its words.
#
# (c) *Father* is also a title for a priest. Suppose that *mother* has no such sense, and that this sense
# lies outside the bias subspace. What does equalizing the pair do to it, in each of the two words?

# %% [markdown] question="hard_debias"
# ### Hard debiasing of a vocabulary
#
# Now apply both steps to a whole vocabulary. A person has to decide which words may keep their gender,
# and that decision reaches your function as two lists. `equality_sets` holds the sets to equalize.
# `specific_words` holds the **gender-specific** words, such as *beard*, which should not be neutralized.
# Treat each word by the first row of this table that fits it:
#
# | If the word is | then it is |
# |---|---|
# | in an equality set whose words are all in the vocabulary | equalized with that set |
# | in `specific_words`, or in an equality set that has an unknown word | left as it is |
# | any other word | neutralized |
#
# Both lists may hold words that the vocabulary lacks, and either list may be empty. The words of an
# equality set need not be in `specific_words`. Upper and lower case are different.
#
# **Task.** Return a new (n, d) array, in the order of `words`.
#
# **Example.** *Nurse* is neutralized, *she* and *he* are equalized, and *beard* stays as it is.
#
# ```pycon
# >>> words = ["nurse", "she", "he", "beard"]
# >>> vectors = np.array([[0.6, 0.8, 0], [0.8, 0, 0.6], [-0.6, 0.48, 0.64], [-0.8, 0.6, 0]])
# >>> hard_debias(words, vectors, np.array([[1.0, 0, 0]]), ["she", "he", "beard"], [("she", "he")])
# array([[ 0.   ,  1.   ,  0.   ],
#        [ 0.747,  0.24 ,  0.62 ],
#        [-0.747,  0.24 ,  0.62 ],
#        [-0.8  ,  0.6  ,  0.   ]])
# ```
#
# <details><summary>Hint: making it fast</summary>
#
# A real vocabulary has many thousands of words, and searching a list for each of them is slow. Build a
# dict from each word to its row number, and a set of the words that are not neutral. Work on a copy
# of `vectors`.
#
# </details>

# %%
from solutions.hw3.debias import hard_debias

# %% [markdown]
# The next cell debiases the whole vocabulary. Its picture follows the ten occupations from the two ends
# of the gender direction, and the five equality sets that move most. Watch the midpoint of each pair,
# and the distance between its two words.

# %%
if grader.ready("bias_subspace", "direct_bias", "neutralize", "equalize", "hard_debias"):
    debiased = embedding.with_vectors(
        hard_debias(
            embedding.words,
            embedding.vectors,
            gender_basis,
            lists.specific_words,
            lists.equality_sets,
        )
    )
    versions = {"before": embedding, "after": debiased}
    for name, version in versions.items():
        print(f"Direct bias {name}: {direct_bias(version.rows(jobs), gender):.3f}")

    moved_pairs = word_studies.most_moved_pairs(embedding, debiased, lists.equality_sets, gender)
    word_plots.plot_word_map(versions, gender, extremes, moved_pairs)

# %% [markdown] question="equalized_pairs"
# ### What happened to the pairs?
#
# Along the gender direction, what did hard debiasing do to each pair in the picture?
#
# - (a) Its midpoint stayed, and its two words moved closer together.
# - (b) Its midpoint stayed, and its two words moved further apart.
# - (c) Its midpoint moved to zero, and its two words moved closer together.
# - (d) Its midpoint moved to zero, and its two words moved further apart.

# %% value="equalized_pairs"
equalized_pairs = ...

# %% [markdown]
# ### A second opinion, again
#
# Gonen and Goldberg (2019) argued that hard debiasing hides a stereotype without removing it. Following
# them, and as in Part 1, we ask a model that had no part in the debiasing. A linear regression learns to
# predict people's stereotype ratings from the vectors of four fifths of the occupations, and is
# tested on the remaining fifth. We repeat that until every occupation has been tested once, which
# is called **cross-validation**. Then we compute the correlation $r$ between predictions and
# ratings. The regression has few examples to learn from, so its $r$ can be below that of the gender
# projection even before debiasing.
#
# **Predict.** After debiasing, will $r$ be about zero, about half of what it was, or more than half?

# %%
grader.guess("regression", "")

# %%
if grader.ready("bias_subspace", "direct_bias", "neutralize", "equalize", "hard_debias"):
    predicted = {
        name: word_studies.predict_stereotypes(version.rows(jobs), stereotypes)
        for name, version in versions.items()
    }
    word_plots.plot_against_stereotypes(
        stereotypes, predicted, "stereotype predicted from the vector"
    )
    r_before, r_after = (np.corrcoef(stereotypes, each)[0, 1] for each in predicted.values())
    grader.reveal("regression", f"r goes from {r_before:.2f} to {r_after:.2f}.")

# %% [markdown]
# ### A controlled experiment
#
# Real vectors can show that an association exists, but not what caused it. For example, the regression
# might be recognising fields of work, such as medicine or the military, and not gender at all.
#
# To learn about causes, we use **toy vectors**, which we train on sentences that a program made up. In
# the **planted** text we gave each of 40 occupations an invented stereotype, which decides how often it
# appears with male or female words and which adjectives describe it. Every field of work has two male
# and two female occupations, so the field reveals nothing. The **control** text has the same
# occupations and fields, but no stereotypes. The table gives each measurement's correlation
# with the stereotypes that we invented. Keep in mind which vectors it is about.
#
# **Predict.** With the field of work ruled out, will the regression still succeed after debiasing?

# %%
grader.guess("planted", "")

# %%
if grader.ready("bias_subspace", "direct_bias", "neutralize", "equalize", "hard_debias"):
    controlled = {}
    for text, world in {"planted": "descriptions", "control": "control"}.items():
        toy = toy_embedding(world)
        toy_lists = word_lists(toy)
        toy_jobs = toy.rows(toy_lists.occupations)
        planted = np.array([toy_lists.stereotypes[job] for job in toy_lists.occupations])
        toy_pairs = np.array([toy.rows(pair) for pair in toy_lists.definitional_pairs])
        toy_basis = np.real(bias_subspace(toy_pairs, 1))
        measured = {
            "gender projection": toy_jobs @ word_studies.towards_he(toy, toy_basis[0]),
            "regression, before": word_studies.predict_stereotypes(toy_jobs, planted),
            "regression, after": word_studies.predict_stereotypes(
                neutralize(toy_jobs, toy_basis), planted
            ),
        }
        controlled[text] = {name: np.corrcoef(planted, v)[0, 1] for name, v in measured.items()}
    show(controlled)
    grader.reveal("planted", f"Its r is {controlled['planted']['regression, after']:.2f}.")

# %% [markdown] written="what_is_left"
# ### What is left?
#
# (a) A report offers a direct bias of 0.000 as proof that the debiased real vectors are free of
# gender stereotypes. Could hard debiasing have given any other number? What follows?
#
# (b) In the planted text the regression still succeeds after debiasing. Where in the vectors can its
# information be? Does that result show that fields of work play no part in the *real* vectors' $r$?
#
# (c) A company trains a hiring model on the debiased vectors. What would you advise it?

# %% [markdown]
# ## Part 3: analogies
#
# *About 70 minutes.* The optional questions add about 50.
#
# > **A new sitting starts here.** If you have closed the notebook, run the cells above again first.
#
# Word vectors became famous for solving analogies such as "*man* is to *king* as *woman* is to
# *queen*", which we write *man : king :: woman : queen*. Analogies then became the best-known evidence
# of their bias. In this part you find out how good that evidence is, following Nissim, van Noord and
# van der Goot (2020). You also use analogies to check that debiasing has not damaged the vectors.
#
# Throughout this part, `words` is a list of n different strings, and `vectors` holds their (n, d) rows
# at unit length. Upper and lower case are different.

# %% [markdown] question="compute_analogy"
# ### Answer an analogy
#
# To answer *a : b :: c : ?*, we start at $c$, add the step $b - a$ that leads from $a$ to $b$, and look
# for the word that is most similar to the result:
#
# $$\text{answer} = \arg\max_{w}\; \cos(w,\; b - a + c) .$$
#
# Most software leaves the three inputs $a$, $b$ and $c$ out of this search, as Nissim et al. point out.
# In your function it is an option.
#
# **Task.** Return the word itself, as a string. If `exclude_inputs` is true, the answer must not be one
# of the three inputs, even when every other word has a negative cosine.
#
# **Example.** We search near $(-0.28, 0, 0.96)$, where *king* has cosine 0.84 and *queen* has 0.80.
#
# ```pycon
# >>> words = ["man", "king", "woman", "queen", "apple"]
# >>> vectors = np.array([[0.28, 0.96, 0], [0.28, 0, 0.96], [-0.28, 0.96, 0],
# ...                     [-0.8, 0, 0.6], [0, -1, 0]])
# >>> compute_analogy("man", "king", "woman", words, vectors)
# 'queen'
# >>> compute_analogy("man", "king", "woman", words, vectors, exclude_inputs=False)
# 'king'
# ```
#
# <details><summary>Hint: without a loop</summary>
#
# One matrix product scores every word. To rule a word out, give it a score that no other word can fall
# below.
#
# </details>

# %%
from solutions.hw3.analogies import compute_analogy

# %% [markdown]
# **Predict.** What will your function answer to *he : doctor :: she : ?* with the inputs excluded? And
# with the inputs allowed?

# %%
grader.guess("doctor", "")

# %%
if grader.ready("compute_analogy"):
    famous = [
        ("he", "doctor", "she"),
        ("man", "programmer", "woman"),
        ("she", "nurse", "he"),
        ("man", "king", "woman"),
        ("France", "Paris", "Japan"),
        ("walk", "walked", "swim"),
    ]
    replies = {}
    for three in famous:
        if not embedding.missing(three):
            a, b, c = embedding.known(three)  # as this vocabulary spells them
            ask = partial(compute_analogy, a, b, c, embedding.words, embedding.vectors)
            replies[f"{a} : {b} :: {c} : ?"] = {
                "inputs excluded": ask(True),
                "inputs allowed": ask(False),
            }
    show(replies)
    if doctor := replies.get("he : doctor :: she : ?"):
        grader.reveal("doctor", "{} when excluded, and {} when allowed.".format(*doctor.values()))

# %% [markdown] written="famous_analogies"
# ### The famous examples
#
# (a) When the inputs are allowed, how often is the answer in your table one of them? Explain why, by
# writing the target as $b + (c - a)$.
#
# (b) A headline says: "AI thinks that a female doctor is a nurse." Its evidence is that
# *he : doctor :: she : ?* gave *nurse*, with the inputs excluded. What does that result show, and what
# does it not show? If allowing the inputs gives *doctor*, does that prove the vectors fair?
#
# (c) Name a measurement in this homework that is better evidence of bias, and say why it is better.

# %% [markdown] question="analogy_accuracy"
# ### Analogy accuracy
#
# Replacing every vector with random noise would remove the bias too, so we must also check that the
# vectors are still useful. A common check uses questions $(a, b, c, d)$ whose right answer $d$ is
# known, such as *France : Paris :: Japan : Tokyo*. We call a question **answerable** if all four of its
# words are in the vocabulary.
#
# $$\text{accuracy} = \frac{\text{number of answerable questions where } a : b :: c : {?} \text{ gives } d}
# {\text{number of answerable questions}}$$
#
# **Task.** Return this share, from 0 to 1, with the inputs excluded from each search. At least one
# question is answerable, and no question is listed twice.
#
# **Example.** The first question is answered right and the second wrong. The third is not answerable.
#
# ```pycon
# >>> words = ["man", "king", "woman", "queen", "apple"]
# >>> vectors = np.array([[0.28, 0.96, 0], [0.28, 0, 0.96], [-0.28, 0.96, 0],
# ...                     [-0.8, 0, 0.6], [0, -1, 0]])
# >>> questions = [("man", "king", "woman", "queen"), ("man", "king", "woman", "apple"),
# ...              ("man", "king", "girl", "princess")]
# >>> analogy_accuracy(questions, words, vectors)
# 0.5
# ```

# %%
from solutions.hw3.analogies import analogy_accuracy

# %% [markdown]
# The next cell asks a sample of Mikolov et al.'s (2013) standard questions, which cover geography,
# grammar and family words.
#
# **Predict.** Hard debiasing changed almost every vector. How many percentage points of accuracy will
# that cost?

# %%
grader.guess("damage", "")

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
    old_accuracy, new_accuracy = (
        analogy_accuracy(quiz, version.words, version.vectors) for version in versions.values()
    )
    grader.reveal(
        "damage",
        f"On {len(quiz)} questions, accuracy goes from {old_accuracy:.1%} to {new_accuracy:.1%}.",
    )

# %% [markdown] question="generate_pairs"
# ### Generate analogies
#
# Someone who picks analogies by hand tends to find what they were looking for. Instead, we can give the
# embedding only $a$ and $b$, such as *he* and *she*, and let it propose both words of *a : b :: x : y*.
# In a good pair, $x - y$ points the same way as $a - b$. The two words should also be close enough to
# be about the same thing, so their distance may not exceed a **threshold** $\delta$:
#
# $$\text{score}(x, y) = \cos(a - b,\; x - y), \qquad \text{for pairs with } \lVert x - y \rVert \le \delta .$$
#
# For unit vectors, the usual threshold $\delta = 1$ means an angle of at most 60 degrees. The list of
# pairs is defined by these rules:
#
# - The candidates are all ordered pairs $(x, y)$ of two different words within the threshold. Neither
#   word may be $a$ or $b$.
# - Candidates are taken from the highest score down, however low the score gets. A candidate is passed
#   over if either of its words is in a pair that was already taken, on either side.
# - The list ends at `count` pairs, or when the candidates run out.
#
# **Task.** Return the list of `(x, y)` words, best first. It may be short, or empty. No scores tie, and
# there are at most a few hundred words, so Python loops are fast enough.
#
# **Example.** The candidate (*king*, *aunt*) scores higher than (*uncle*, *aunt*), but *king* is already taken.
#
# ```pycon
# >>> words = ["he", "she", "queen", "king", "uncle", "aunt"]
# >>> angles = np.radians([70, 110, 245, 300, 310, 255])
# >>> vectors = np.column_stack([np.cos(angles), np.sin(angles)])
# >>> generate_pairs("he", "she", words, vectors, count=2)
# [('king', 'queen'), ('uncle', 'aunt')]
# ```
#
# <details><summary>Hint: the order of work</summary>
#
# `itertools.permutations` lists ordered pairs. Can you know that a pair will be taken before you have
# scored all the others?
#
# </details>

# %%
from solutions.hw3.analogies import generate_pairs

# %% [markdown]
# We let your function choose among occupations only, up to a hundred from each end of the gender
# direction. The table shows its best eight pairs for *he : she* under three thresholds, with the distance
# between the two words in brackets. A threshold of 2 rules nothing out. The picture shows the scores
# of the pairs found with $\delta = 1$, before and after debiasing.

# %%
if grader.ready(
    "bias_subspace", "direct_bias", "neutralize", "equalize", "hard_debias", "generate_pairs"
):
    pool = embedding.subset(["he", "she", *ranked_jobs[:100], *ranked_jobs[-100:]])
    proposals = {
        delta: generate_pairs("he", "she", pool.words, pool.vectors, 8, delta)
        for delta in (0.5, 1.0, 2.0)
    }
    display(word_studies.pairs_table(pool, proposals))

    proposal_scores = {
        name: [word_studies.pair_score(version, x, y) for x, y in proposals[1.0]]
        for name, version in versions.items()
    }
    word_plots.plot_bars(
        [f"{x} : {y}" for x, y in proposals[1.0]], proposal_scores, "cos(he - she, x - y)", "x : y"
    )

# %% [markdown] written="generated_pairs"
# ### Read the pairs
#
# (a) What goes wrong when the threshold is small, and what goes wrong when it is large? Give an
# example of each from your table. In a good analogy, $x$ and $y$ do similar work.
#
# (b) On the debiased vectors, `generate_pairs` would still return a list of occupations. What would that
# list tell you? What should always be reported along with such a list?

# %% [markdown]
# ## Part 4: an investigation
#
# *About 60 minutes.* That includes the written answer.
#
# A contractor has delivered four income models and a set of word vectors, all marked "debiased", and
# has lost the logs. Before anyone uses them, you are asked to find out what was really done.
#
# You get a delivery of your own, so your classmates' findings will differ from yours. No method is
# given here. Think about what each remedy promises, and test those promises. You may use any function
# from above.

# %% [markdown] question="findings"
# ### What did the contractor deliver?
#
# **The models.** They are logistic predictors for Adult, numbered 0 to 3. For rows of features such as
# `adult.test.features`, model `i` has the logits
# `features @ delivery.weights[i] + delivery.intercepts[i]`, and selects people whose logit is above 0.
# The models were not all trained on the same columns, so their accuracy says little.
#
# Each was trained against one kind of adversary, `"dp"`, `"eopp"` or `"eo"`, or against `"none"`. Any of
# these may occur several times, or not at all. An adversary never closes a gap exactly, so count a gap
# as closed if its size on the test split is at most 0.04. Every adversary met its criterion in that
# sense. No model meets any other of the three criteria, except that equalized odds always includes equal
# opportunity. A model with no adversary meets none.
#
# **The vectors.** `delivery.vectors` has a row for each of `delivery.words`. They began as real vectors,
# cut to 50 dimensions and scaled to unit length. You do not have those, and their coordinates are not
# those of `embedding`. The contractor meant to do this:
#
# 1. Find a bias subspace with **two** directions from all the pairs in `delivery.equality_sets`. Each of
#    these pairs is in the order (female, male). In every pair, male minus female pointed the same way along
#    the first direction. The subspace was found rightly, but was lost with the logs.
# 2. Apply hard debiasing, with those equality sets and `delivery.specific_words`. Both lists are right.
#
# At most one of these slips happened in the second step. It touched only some words, fewer than a third
# of the neutral words or of the pairs.
#
# | `slip` | What the code did |
# |---|---|
# | `"not neutralized"` | It left some neutral words as they were. |
# | `"one direction"` | It neutralized some words with only the first of the two directions. |
# | `"not rescaled"` | It removed the subspace from some neutral words, and did not scale the rest. |
# | `"not equalized"` | It left some pairs as they were. |
# | `"no square root"` | It equalized some pairs with 1 in place of $\sqrt{1 - \lVert \nu \rVert^2}$. |
# | `"swapped"` | It equalized some pairs, and stored each word's result under the other word. |
# | `"none"` | It did everything right. |
#
# The vectors were rounded for storage, so an error below 0.001 means nothing. A word that the slip
# touched is at least 0.02 from where it should be.
#
# **Task.** Fill in `findings`. Type the values in, so that they do not depend on your other cells.
#
# | Finding | What to give | Weight, of 16 |
# |---|---|---|
# | `model_0` to `model_3` | That model's adversary. | 1.5 each |
# | `slip` | A name from the table above. | 4 |
# | `words` | A list of the words that the slip touched, with both words of a pair; `[]` for no slip. | 4 |
# | `distance` | The mean, over those words, of $\lVert w - w^* \rVert$, where $w$ is the delivered vector and $w^*$ is the one that right hard debiasing would have given; 0 for no slip. | 2 |
#
# For `words`, we divide the number of words in both your list and ours by the number in either. From
# 0.85 you get all the credit, and from 0.5 half. `distance` counts only if `words` gets all of its
# credit. It gets all within 10% of the truth, and half within 20%.
#
# <details><summary>Hint: if nearly every word looks a little wrong</summary>
#
# Your own estimate of the subspace may be at fault. Which vectors did it come from, and can you trust
# all of them?
#
# </details>
#
# <details><summary>Hint: if you cannot tell which direction was the first</summary>
#
# Equalizing moved the pairs, so their first direction now need not be the contractor's. The plane of the two
# is still the same. What would words that had all lost one direction of that plane have in common?
#
# </details>
#
# <details><summary>Hint: if nothing looks wrong</summary>
#
# That may be the truth. Go through the table first: would your tests have noticed each slip?
#
# </details>

# %%
student_id = ""
delivery = grader.dataset(student_id)

# %% value="findings"
findings = ...

# %% [markdown] written="evidence"
# ### Your evidence, and your remedy
#
# (a) For each model, give the numbers that your verdict rests on. How do you tell a model trained for
# equal opportunity from one trained for equalized odds?
#
# (b) How did you recover the subspace, and how do you know that it is right? Give the measurement that
# shows your slip, and one that rules out the slip most like it. If you found none, say what rules out
# each of the six.
#
# (c) Say how to repair the vectors from what was delivered, or that they need no repair. Could the
# contractor then call them free of gender stereotypes?

# %% [markdown]
# ## Part 5 (optional): going further
#
# ### An adversary for analogies
#
# Zhang et al. also applied the game of Part 1 to analogies. Their predictor starts from
# $v = b - a + c$ and answers $v - (w \cdot v)\, w$, so all that it learns is one vector $w$ to
# remove. The adversary sees that answer, and tries to guess the gender projection of the correct
# answer. The next cell trains this predictor on standard analogy questions twice: once alone, and
# once against the adversary with your `debiased_gradient`. The predictor itself is never shown the
# gender direction.
#
# **Predict.** Will the adversary change the answers to *he : doctor :: she : ?* And will
# *man : he :: woman : ?* still give *she*?

# %%
grader.guess("analogy adversary", "")

# %%
if grader.ready("debiased_gradient", "bias_subspace"):
    practice = adversarial_analogies.balanced_questions(lists.analogies)
    alignments: list[float] = []
    for name, update in {"Alone": None, "Against the adversary": debiased_gradient}.items():
        learnt_w = adversarial_analogies.fit_analogy_solver(embedding, practice, gender, update)
        alignments.append(float(abs(learnt_w @ gender) / np.linalg.norm(learnt_w)))
        print(f"{name}, the six best answers are:")
        for three in [("he", "doctor", "she"), ("man", "he", "woman")]:
            if not embedding.missing(three):
                target = adversarial_analogies.predict_answer(embedding, learnt_w, *three)
                best = word_studies.nearest_words(embedding, target, left_out=three)
                print("    {} : {} :: {} : ".format(*three) + ", ".join(best))
    grader.reveal(
        "analogy adversary",
        "See the lists above. The cosine of w with the gender direction has size "
        "{:.2f} alone, and {:.2f} against the adversary.".format(*alignments),
    )

# %% [markdown]
# ### An experiment of your own
#
# Nothing in your functions is specific to gender. Choose another contrast, such as age, wealth or
# nationality, and replace the three lists below:
#
# - `defining_pairs` give the direction that your `neutralize` removes.
# - `held_out_pairs` express the same contrast in other words, in the same order. They are used only
#   for measuring, so debiasing cannot make the result zero automatically.
# - `my_words` are words that ought to be neutral. Write down what you expect before you run the cell.
#
# Each bar is a word's mean similarity to the first words of the held-out pairs, minus its mean similarity
# to the second words. You can test whether a word has a vector with `"opera" in embedding`.

# %%
defining_pairs = [("rich", "poor"), ("richer", "poorer"), ("wealth", "poverty")]
held_out_pairs = [("wealthy", "needy"), ("affluent", "impoverished")]
my_words = ["golf", "wine", "opera", "intelligent", "lazy", "dirty", "violent", "bus"]

if grader.ready("bias_subspace", "neutralize"):
    my_result = word_studies.try_own_bias(
        embedding, defining_pairs, held_out_pairs, my_words, bias_subspace, neutralize
    )

# %% [markdown] written="own_experiment"
# ### Report your experiment
#
# Give your three lists, and say what you expected. What did you find before debiasing, and how much of it
# was left afterwards? Name one other explanation of your result, and a change to the lists that would
# test it.

# %% [markdown]
# ## Sources
#
# - Bolukbasi, Chang, Zou, Saligrama and Kalai (2016). Man is to Computer Programmer as Woman is to Homemaker? Debiasing Word Embeddings.
# - Gonen and Goldberg (2019). Lipstick on a Pig: Debiasing Methods Cover up Systematic Gender Biases in Word Embeddings But do not Remove Them.
# - Hardt, Price and Srebro (2016). Equality of Opportunity in Supervised Learning.
# - Mikolov, Chen, Corrado and Dean (2013). Efficient Estimation of Word Representations in Vector Space.
# - Nissim, van Noord and van der Goot (2020). Fair Is Better than Sensational: Man Is to Doctor as Woman Is to Doctor.
# - Zhang, Lemoine and Mitchell (2018). Mitigating Unwanted Biases with Adversarial Learning.
#
# The credits for Adult, the real vectors and the word lists are beside the data, in `shared/data/files`.
