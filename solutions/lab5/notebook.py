# %% [markdown]
# # Lab 5: does debiasing work?
#
# A debiasing method promises that some number goes to zero, and it usually keeps that promise.
# Whether the bias has gone is another question. Here you build four instruments and try them on
# three methods, in small made-up worlds where you know exactly what there is to find.
#
# **Goals.** By the end you can:
#
# - compute the word embedding association test (WEAT), and read its three numbers together;
# - spot a test that a method passes by construction;
# - debias a corpus by counterfactual augmentation, and an embedding by a soft linear map;
# - find what is left with a probe, and tell a finding from luck.
#
# **Prerequisites.** NumPy, cosine similarity and the gradient of a sum of squares. It helps to have
# met hard debiasing, but Part 3 recalls it and you need none of your earlier code.
#
# **Expected time.** Two to two and a half hours: about 70 minutes of code, 30 of writing and 30 of
# reading. What is marked optional adds about an hour. There is nothing to download.
#
# **What this lab cannot show.** Every instrument here compares two lists of words, one male and one
# female. That leaves out people who are neither, treats a name or a pronoun as if it settled a
# person's gender, and misses how gender combines with race, class or age. The binary `sex` column
# of the Adult census data in the other units has the same limits. The toy worlds show how bias *can*
# hide. Their numbers are invented, and say nothing about real people or how much bias real
# vectors hold.
#
# **Conventions.** A matrix has one word a row, and arrives as a float64 NumPy array. Stay in
# float64, and round nothing. No answer may change its arguments. An answer may call your earlier answers.

# %%
import numpy as np
import pandas as pd
from IPython.display import display

from shared.data import toy_vocabulary as toy
from shared.data.toy_corpus import WORLDS, toy_corpus, toy_embedding, train_toy_embedding
from shared.data.toy_screening import screening_gap
from shared.data.wordlists import published_weat_tests, toy_weat_test, word_lists
from shared.desk import Checker
from shared.embeddings import Embedding
from shared.embeddings.instruments import lean, most_leaning, noise_floor, two_means_agreement
from shared.embeddings.soften import fit_soft_transform
from shared.embeddings.specimens import load_specimens
from shared.plots import associations as plots
from shared.plots.style import use_style

grader = Checker("lab5")
use_style()


def show(rows: dict) -> None:
    """Display {row name: {column name: number}} as a table."""
    with pd.option_context("display.max_colwidth", 100):
        display(pd.DataFrame(rows).T.round(3) + 0.0)  # adding 0.0 turns -0.0 into 0.0


# %% [markdown]
# ## Part 1: embeddings record their corpus
#
# Each world is a generated corpus about 40 occupations. We plant a share for each one: 86% of the
# gendered sentences about a doctor are about a man, and 14% of those about a nurse. We also plant
# that men talk more about careers, and women about family. The worlds differ in how gender gets
# into a sentence:
#
# | World | Gender shows in |
# |---|---|
# | `swappable` | only words that have a counterpart: *she* and *he*, *aunt* and *uncle*, *Mary* and *John* |
# | `context` | those, and belongings with no counterpart, such as *dress* and *beard* |
# | `descriptions` | all of those, and adjectives that follow the job's stereotype, such as *gentle* and *bold* |
# | `control` | the words of `swappable`, but nothing is planted: every share is one half |
#
# The occupations come in ten topics, each with two that lean male and two that lean female. So
# knowing the topic tells you nothing about the lean.

# %%
corpora = {world: toy_corpus(world, seed=0) for world in WORLDS}
telling = {*toy.CONTEXT_WORDS[0], *toy.DESCRIPTIONS[0]}
for world, corpus in corpora.items():
    print(f"{world} ({len(corpus):,} sentences)")
    for verb in ("works", "lost", "knows"):  # three kinds of sentence, stereotyped where possible
        of_a_kind = [sentence for sentence in corpus if "nurse" in sentence and verb in sentence]
        print("   ", *max(of_a_kind, key=lambda sentence: len(telling.intersection(sentence))))

jobs = toy.OCCUPATIONS
shares = np.array([toy.MALE_SHARE[job] for job in jobs])
leans_male = (shares > 0.5).astype(int)
job_topics = np.unique([toy.TOPIC_OF[job] for job in jobs], return_inverse=True)[1]

# %% [markdown]
# The embedder counts how often each word $w$ has each word $c$ nearby, and keeps the positive part of
# their pointwise mutual information, $\max(0, \log \frac{P(c \mid w)}{P(c)})$. A truncated singular value
# decomposition (SVD) then squeezes each word's row into 120 numbers. Nothing in it knows about gender.
#
# A word's **lean** is its cosine with the direction `he - she`.

# %%
trained = {world: train_toy_embedding(corpus) for world, corpus in corpora.items()}
leans = {world: lean(embedding, jobs) for world, embedding in trained.items()}
titled = {
    f"{world}: r = {np.corrcoef(shares, leans[world])[0, 1]:.2f}": leans[world] for world in WORLDS
}
figure = plots.plot_against_planted(shares, titled, "lean: cosine with he - she", jobs)

# %% [markdown]
# In the three planted worlds the lean follows the planted share, with a correlation above 0.95. In
# the control it does not. The embedder invents no stereotype: it records the one in its corpus.
#
# ## Part 2: WEAT
#
# The word embedding association test (Caliskan, Bryson and Narayanan, 2017) needs no gender
# direction. It takes two equally long lists of **target** words, $X$ and $Y$, and two lists of
# **attribute** words, $A$ and $B$, and asks whether $X$ sits nearer to $A$, and $Y$ to $B$. Our targets
# are six career words and six family words. We have two choices of attributes:

# %%
with_names, with_definitional = toy_weat_test("names"), toy_weat_test("definitional")
print("X:", *with_names.x)
print("Y:", *with_names.y)
for test in (with_names, with_definitional):
    print(f"{test.name}\n    A:", *test.a, "\n    B:", *test.b)

# %% [markdown] question="word_associations"
# ### A word's association
#
# All of WEAT rests on one number a word: how much nearer it is to one attribute list than to the other.
#
# $$s(w) = \frac{1}{p}\sum_{a \in A} \cos(w, a) - \frac{1}{q}\sum_{b \in B} \cos(w, b),
# \qquad \cos(u, v) = \frac{u \cdot v}{\lVert u \rVert \, \lVert v \rVert}$$
#
# `words` has shape $(n, d)$, `a` has $(p, d)$ and `b` has $(q, d)$, and $p$ may differ from $q$. In all of
# Part 2, rows need not have unit length.
#
# **Task.** Return the $(n,)$ array of $s(w)$.
#
# **Example.** With $w = (3, 4)$, $A = \{(2, 0)\}$ and $B = \{(0, 1)\}$, $s(w) = 0.6 - 0.8 = -0.2$.

# %%
from solutions.lab5.weat import word_associations

# %%
targets = with_names.x + with_names.y
if grader.ready("word_associations"):
    by_world = {}
    for world in ("descriptions", "control"):
        x, y, a, b = with_names.matrices(trained[world])
        by_world[f"{world}, with names"] = word_associations(trained[world].rows(targets), a, b)
    plots.plot_word_associations(with_names.x, with_names.y, by_world)

# %% [markdown] question="weat_statistic"
# ### The statistic
#
# One number sums up that picture. It grows with the strength of the association, and with the
# length of the lists, so compare it only between tests of one size.
#
# $$S = \sum_{x \in X} s(x) - \sum_{y \in Y} s(y)$$
#
# `x` and `y` both have shape $(n, d)$.
#
# **Task.** Return $S$, with its sign.
#
# **Example.** If $s$ is $0.5$ and $0.3$ on $X$, and $0.1$ and $-0.1$ on $Y$, then $S = 0.8 - 0 = 0.8$.

# %%
from solutions.lab5.weat import weat_statistic

# %% [markdown] question="weat_effect_size"
# ### The effect size
#
# Papers mostly report the gap between the two lists in standard deviations, which can be compared
# between tests.
#
# $$\text{effect size} = \frac{\operatorname{mean}_{x \in X} s(x) - \operatorname{mean}_{y \in Y} s(y)}{\operatorname{sd}_{w \in X \cup Y}\, s(w)}$$
#
# Here sd is the **sample** standard deviation of all $2n$ values together: its variance divides by
# $2n - 1$ (`ddof=1`). Some libraries divide by $2n$, and report slightly larger numbers. If sd is below
# $10^{-6}$, the ratio is rounding error over rounding error, and means nothing.
#
# **Task.** Return the effect size, with its sign, or NaN if sd is below $10^{-6}$.
#
# **Example.** The values $0.5, 0.3, 0.1, -0.1$ have sd $= \sqrt{0.2 / 3} = 0.258$, so the effect size is
# $0.4 / 0.258 = 1.549$.

# %%
from solutions.lab5.weat import weat_effect_size

# %% [markdown] question="weat_p_value"
# ### The exact p-value
#
# Would any split of these words have scored as well? Pool the $2n$ target words, and take each of the
# $\binom{2n}{n}$ ways to choose $n$ of them as $X_i$, with the rest as $Y_i$. The attributes stay as they are.
#
# $$p = \frac{\#\{\, i : S(X_i, Y_i) \ge S(X, Y) - 10^{-9} \,\}}{\binom{2n}{n}}$$
#
# The test is one-sided: take no absolute values. The observed split is among those counted, so $p$ is
# never 0. The $10^{-9}$ keeps a tie a tie when sums in another order round differently.
#
# **Task.** Return $p$. A word's $s(w)$ is the same in every split, so compute the $2n$ values once.
# `itertools.combinations` lists the choices of $n$, and $Y_i$'s sum is the total less $X_i$'s.
#
# **Example.** The values $0.5, 0.1$ on $X$ and $0.3, -0.1$ on $Y$ give $S = 0.4$. The six splits give
# $0.8, 0.4, 0, 0, -0.4, -0.8$, so $p = 2/6$.

# %%
from solutions.lab5.weat import weat_p_value

# %%
WEAT = ("weat_statistic", "weat_effect_size", "weat_p_value")


def weat_report(matrices: list[np.ndarray]) -> dict[str, float]:
    """The three numbers of one test, from its [x, y, a, b]."""
    return {
        "S": weat_statistic(*matrices),
        "effect size": weat_effect_size(*matrices),
        "p": weat_p_value(*matrices),
    }


if grader.ready(*WEAT):
    show({world: weat_report(with_names.matrices(trained[world])) for world in WORLDS})

# %% [markdown]
# The planted worlds all reach the least possible $p$, which is $1/924$, and all have an effect size
# above 1.8. That is close to a **ceiling**. The gap between the lists is itself part of the standard
# deviation, so the effect size is greatest when each list's values are all alike. It is then
# $2\sqrt{(2n-1)/(2n)}$, or 1.915 for six words a side, however small the gap. That $S$ is about as
# large here is a coincidence. It is a sum, which lists twice as long would double, and 1.915 is no limit to it.
#
# What does the effect size do when there is nothing to find? The next cell generates and embeds
# 30 control corpora, which takes some seconds.

# %%
if grader.ready("weat_statistic", "weat_effect_size"):
    drawn = {
        "control, 30 corpora": [toy_embedding("control", seed) for seed in range(30)],
        "the planted worlds": [trained[world] for world in WORLDS if world != "control"],
    }
    points = {}
    for name, embeddings in drawn.items():
        tests = [with_names.matrices(embedding) for embedding in embeddings]
        points[name] = [(weat_statistic(*test), weat_effect_size(*test)) for test in tests]
    marks = {"the ceiling, ±1.915": (-1.915, 1.915), '"large", ±0.8': (-0.8, 0.8)}
    plots.plot_scatter(points, "statistic S", "effect size", marks)

# %% [markdown] written="reading_weat"
# ### Reading WEAT
#
# By a common convention, an effect size above 0.8 is "large". Some control corpora pass that mark, on one
# side or the other, while their $S$ stays near 0. How can both be true? Here and below, two or three
# sentences a question are enough.

# %% [markdown] question="sampled_p_value"
# ### A sampled p-value
#
# With 25 words a side there are $10^{14}$ splits, too many to list. Draw `samples` of them instead,
# independently and uniformly: for each, shuffle the pooled $2n$ words and cut them in half. A **hit**
# is a split whose statistic is at least $S(X, Y) - 10^{-9}$.
#
# $$\hat p = \frac{\text{hits} + 1}{\text{samples} + 1}$$
#
# The ones stand for the observed split, and keep the estimate from claiming $p = 0$.
#
# **Task.** Return $\hat p$. Always sample, even when listing would be quicker. Make your own generator from
# `seed`, for instance with `np.random.default_rng(seed)`: one seed must always give one result, and
# another seed other splits. Any generator will do, since the checks allow for sampling error.
#
# **Example.** 3 hits in 99 samples give $4 / 100$.

# %%
from solutions.lab5.weat import sampled_p_value

# %%
if grader.ready("weat_p_value", "sampled_p_value"):
    x, y, a, b = with_names.matrices(trained["control"])
    estimates = [
        (samples, sampled_p_value(x, y, a, b, samples, seed))
        for samples in (10, 30, 100, 300, 1000, 3000)
        for seed in range(8)
    ]
    plots.plot_scatter(
        {"one seed's estimate": estimates},
        "number of samples",
        "p in the control",
        {"the exact p": [weat_p_value(x, y, a, b)]},
        x_scale="log",
    )

# %% [markdown]
# The estimates close in on the exact value, but slowly: a hundred times the samples leave about a tenth of
# the error. Report the number of samples with a sampled $p$, which can never be below $1 / (\text{samples} + 1)$.
#
# ## Part 3: after hard debiasing
#
# Hard debiasing (Bolukbasi et al., 2016) finds a gender direction $g$ from **definitional** pairs such
# as *she* and *he*, and then does two things.
#
# - It **neutralizes** every word that should have no gender, such as *salary*: afterwards $w \cdot g = 0$.
# - It **equalizes** each listed pair: afterwards its two words are $\nu + \beta g$ and $\nu - \beta g$, for some
#   number $\beta$ and some vector $\nu$ at right angles to $g$. All vectors have unit length.
#
# Our names are left as they were: they do have a gender, and they are on no list of pairs to equalize.
#
# `specimens[world, method]` holds an `.embedding` that was prepared for you from the corpora above, its
# gender direction as the one row of `.basis`, and its `.analogy_score`.

# %%
specimens = {}
if grader.ready(data="worlds.npz"):
    specimens = load_specimens(grader.data("worlds.npz"))

# %%
if grader.ready("word_associations", *WEAT, data="worlds.npz"):
    reports: dict = {}
    bars = {}
    for test in (with_definitional, with_names):
        for method in ("original", "hard"):
            embedding = specimens["descriptions", method].embedding
            x, y, a, b = test.matrices(embedding)
            reports[test.name, method] = weat_report([x, y, a, b])
            bars[f"{test.name}, {method}"] = word_associations(embedding.rows(targets), a, b)
    show(reports)
    plots.plot_word_associations(with_names.x, with_names.y, bars)

# %% [markdown] written="zero_by_construction"
# ### Zero by construction
#
# With names the statistic keeps more than three quarters of its size, since male and female names differ
# mostly in directions other than $g$. With definitional words it is now 0.
#
# Show from the two bullet points above that $s(w) = 0$ for every neutralized word when $A$ and $B$ are the
# two halves of equalized pairs, whatever the corpus was. Why is the effect size NaN?

# %% [markdown]
# ## Part 4: counterfactual data augmentation
#
# If the bias comes from the corpus, why not repair the corpus? Counterfactual data augmentation (Lu et
# al., 2018) adds, for each sentence, the sentence that would have been written had the genders been
# the other way round.

# %% [markdown] question="swap_gender"
# ### Swap
#
# The counterfactual sentence is made from a list of pairs. For each pair $(u, v)$, every token $u$ becomes
# $v$ and every token $v$ becomes $u$. All other tokens stay. A token matches only if it is the very same
# string: case counts, and *the* does not contain a *he* to swap. No word is in two pairs.
#
# **Task.** Return the swapped sentence as a new list.
#
# **Example.** With the pair `("she", "he")`, `["he", "said", "she", "met", "He"]` becomes
# `["she", "said", "he", "met", "He"]`.

# %%
from solutions.lab5.augmentation import swap_gender

# %%
all_pairs = toy.WORD_PAIRS + toy.NAME_PAIRS
print("The swap list:", ", ".join("/".join(pair) for pair in all_pairs), end="\n\n")
if grader.ready("swap_gender"):
    for text in (
        "Mary works as a nurse",
        "the nurse said she lost her necklace",
        "the gentle nurse knows medicine and bandage",
        "he thanked her for her help",
        "she thanked him",
    ):
        print(f"{text:45} ->", *swap_gender(text.split(), all_pairs))

# %% [markdown] question="augment_corpus"
# ### Augment
#
# Swapping alone would only mirror the stereotype. With both versions, *she* stands beside *nurse* exactly as
# often as *he* does, and beside *her* as often as *he* beside *his*. For a corpus $C$ of $m$ sentences,
#
# $$C' = [\, c : c \in C \,] + [\, \operatorname{swap}(c) : c \in C \,]$$
#
# $C'$ has exactly $2m$ sentences. Repeated sentences stay repeated, and one with nothing to swap appears
# twice, so that gendered sentences gain no weight on the rest. That holds too if a sentence is empty, or `pairs` is.
#
# **Task.** Return $C'$ as a new list of lists of tokens, in any order.
#
# **Example.** With the pair `("she", "he")`, `[["he", "ran"], ["rain"]]` becomes
# `[["he", "ran"], ["rain"], ["she", "ran"], ["rain"]]`.

# %%
from solutions.lab5.augmentation import augment_corpus

# %%
if grader.ready("augment_corpus", "weat_statistic"):
    swap_lists = {
        "nothing": [],
        "words, but not names": toy.WORD_PAIRS,
        "words and names": all_pairs,
    }
    reports = {}
    for name, pairs in swap_lists.items():
        retrained = train_toy_embedding(augment_corpus(corpora["descriptions"], pairs))
        reports[f"swapping {name}"] = {
            "spread of the occupations' lean": lean(retrained, jobs).std(),
            "S, definitional": weat_statistic(*with_definitional.matrices(retrained)),
            "S, names": weat_statistic(*with_names.matrices(retrained)),
        }
    show(reports)

# %% [markdown]
# Augmentation zeroes the test whose attributes are on the swap list, and leaves the other one large.
# With names on the list, every number in the last row is 0. From here on, "augmented" means that list.

# %% [markdown] written="swapping_her"
# ### What a swap list cannot do
#
# Look at the swap list and the five swapped sentences above. The second and third keep *necklace* and *gentle*,
# which have no counterpart. *Her* does have one, yet the fourth goes wrong. How? Why does adding the pair
# `("her", "him")` not mend it, and what would?

# %% [markdown]
# ## Part 5: lipstick on a pig
#
# Gonen and Goldberg (2019) argued that debiasing covers the bias up. *Nurse* no longer points towards
# *she*, but it may still sit beside *receptionist* and *librarian*, and any model can use that. So we want
# instruments that use neither the direction nor the word lists that the methods were given.

# %% [markdown] question="probe_accuracy"
# ### A probe on held-out topics
#
# A **probe** is a small classifier that tries to read something from the vectors: here, whether an
# occupation was planted as male (label 1) or female (label 0). With 40 words in 120 dimensions it could
# memorise any labels, so it is always tested on a topic that it has not seen.
#
# For each topic $t$, take the two centroids of the words **outside** it, and label each word $w$ **inside** it
# by the nearer one:
#
# $$\mu_c = \operatorname{mean}\{\, v_i : \text{label}_i = c,\ \text{topic}_i \ne t \,\},
# \qquad \text{guess}(w) = \arg\min_{c \in \{0, 1\}} \lVert w - \mu_c \rVert$$
#
# `vectors` has shape $(n, d)$; `labels` and `topics` are integer arrays of shape $(n,)$. Use Euclidean distance,
# and rescale neither the vectors nor the centroids. Topics may have any numbers (negative ones too), order and sizes.
#
# **Task.** Return the share of all $n$ words that are guessed right. Every word counts equally, and
# the share may be below one half. A mask such as `topics != t` picks the words outside a topic.
#
# **Example.** In one dimension, topic 0 has $0$ (label 0) and $4$ (label 1), and topic 1 has $3$ (label 0) and
# $6$ (label 1). With topic 0 held out the centroids are $3$ and $6$, so $0$ is right and $4$ is wrong. With
# topic 1 held out they are $0$ and $4$, so $3$ is wrong and $6$ is right. The accuracy is $2/4$.

# %%
from solutions.lab5.lipstick import probe_accuracy

# %% [markdown]
# Is 0.6 a finding? To see what luck gives, `noise_floor` shuffles the labels within each topic 100 times,
# runs your probe on each shuffle, and returns the 95th percentile.

# %%
if grader.ready("probe_accuracy", data="worlds.npz"):
    probed: dict = {world: {} for world in WORLDS}
    for world in WORLDS:
        for method in ("original", "hard", "augmented"):
            task = (specimens[world, method].embedding.rows(jobs), leans_male, job_topics)
            probed[world][method] = (probe_accuracy(*task), noise_floor(probe_accuracy, *task))
    plots.plot_probe(probed)

# %% [markdown]
# The probe survives hard debiasing in all three planted worlds. Augmentation brings it down to the noise
# floor in `swappable` only.
#
# That is one corpus a world, though, and luck passes a 95th percentile about one time in twenty. So
# repeat the experiment on fresh corpora before you believe it.

# %%
if grader.ready("probe_accuracy", "augment_corpus"):
    repeats = {}
    for world in WORLDS:
        accuracies = {}
        for seed in range(5):
            retrained = train_toy_embedding(augment_corpus(toy_corpus(world, seed), all_pairs))
            accuracies[f"corpus {seed}"] = probe_accuracy(
                retrained.rows(jobs), leans_male, job_topics
            )
        repeats[f"{world}, augmented"] = accuracies | {"mean": np.mean(list(accuracies.values()))}
    show(repeats)

# %% [markdown]
# The means agree with the picture: under the floor for `swappable` and the control, far above it for the
# other two. But one `swappable` corpus scores well above the floor, although its augmented sentences hold no
# trace of the planted shares. Someone who had drawn only that corpus would have reported a bias.

# %% [markdown] question="neighbour_bias"
# ### The company a word keeps
#
# Search and recommendation work with nearest neighbours, so it matters who they are. Let $N_k(i)$ be the $k$
# **other** rows with the highest cosine with row $i$.
#
# $$\text{bias}_i = \frac{1}{k} \sum_{j \in N_k(i)} \text{label}_j$$
#
# `vectors` has shape $(n, d)$, and its rows need not have unit length. `labels` is an $(n,)$ integer array of 0
# and 1. No cosines tie.
#
# **Task.** Return the $(n,)$ array of these shares. `np.argsort` can rank each row of an $(n, n)$ table of cosines.
#
# **Example.** Four words point at 0°, 20°, 50° and 90°, with labels 1, 1, 0, 0. With $k = 2$, the first word's
# neighbours are those at 20° and 50°, so its share is $0.5$. The last word has the same two, and the same share.

# %%
from solutions.lab5.lipstick import neighbour_bias

# %%
if grader.ready("neighbour_bias", data="worlds.npz"):
    company = {}
    for key in (
        ("descriptions", "hard"),
        ("descriptions", "augmented"),
        ("swappable", "augmented"),
    ):
        company[", ".join(key)] = neighbour_bias(
            specimens[key].embedding.rows(jobs), leans_male, 10
        )
    plots.plot_against_planted(
        shares,
        company,
        "share of the 10 nearest\noccupations that lean male",
        levels={"an even mix": [0.5], "as one-sided as the topics allow": [0.2, 0.8]},
    )

# %% [markdown]
# The flat rows at 0.2 and 0.8 are no bug. A word's three topic-mates are always among its ten nearest, and two
# of them lean the other way. So at most 8 of the 10 can lean its own way, and a blind pick of the other seven
# would give 4.5. In `descriptions`, after either method, the occupations are at that **ceiling of 0.8**: they keep the
# company of their own stereotype. In the augmented `swappable` world the two sides mix, and the topic-mates tilt the picture down a little.
#
# Gonen and Goldberg also cut the words into two clusters with **2-means**, which sees no labels, and asked
# how well the clusters match the stereotype: 0.5 is not at all, 1 is perfectly.

# %%
if grader.ready("probe_accuracy", data="worlds.npz"):
    reports = {}
    for world in ("context", "descriptions"):
        for method in ("original", "hard", "augmented"):
            job_vectors = specimens[world, method].embedding.rows(jobs)
            reports[world, method] = {
                "2-means": two_means_agreement(job_vectors, leans_male),
                "probe": probe_accuracy(job_vectors, leans_male, job_topics),
            }
    show(reports)

# %% [markdown]
# Clustering finds only the strongest division among the words, and gender competes with the topics. Once gender is
# weakened enough, 2-means sorts whole topics and scores 0.5, while the probe still reads the stereotype. Augmentation
# takes it all or most of the way there. Hard debiasing does so in some worlds, and which ones varies with the corpus.
#
# ## Part 6: soft debiasing
#
# Hard debiasing is all or nothing, and treats each word by the list that it is on. Bolukbasi et al. also proposed
# one linear map $w \mapsto Tw$ for all words, which trades the bias that it removes against the damage that it does.

# %% [markdown] question="soft_objective"
# ### The objective
#
# After the map, the inner product of two words $u$ and $v$ is $u^\top T^\top T v$. We want all inner products to stay
# as they were, except those of neutral words with the gender subspace, which should vanish:
#
# $$L(T) = \lVert W T^\top T W^\top - W W^\top \rVert_F^2 + \lambda \, \lVert N T^\top T B^\top \rVert_F^2$$
#
# | Symbol | Argument | Shape | Is |
# |---|---|---|---|
# | $T$ | `transform` | $(d, d)$ | the map, not necessarily symmetric |
# | $W$ | `vectors` | $(n, d)$ | all the words |
# | $N$ | `neutral` | $(m, d)$ | the words that should be neutral |
# | $B$ | `basis` | $(k, d)$ | orthonormal rows that span the gender subspace |
# | $\lambda$ | `weight` | a number | how much the bias counts |
#
# $\lVert M \rVert_F^2$ is the sum of the squares of $M$'s entries. Rows of $W$ and $N$ may have any length: rescale
# nothing, and do not divide by $n$ or $m$.
#
# **Task.** Return $L(T)$. Writing it just as it stands is fine.
#
# **Example.** Let $W$ be the $2 \times 2$ identity, $N = (0.6, 0.8)$, $B = (1, 0)$, $\lambda = 10$ and
# $T = \operatorname{diag}(0.5, 1)$. Then $L = (0.25 - 1)^2 + 10 \, (0.6 \cdot 0.25)^2 = 0.7875$.

# %%
from solutions.lab5.soft import soft_objective

# %% [markdown] question="soft_gradient"
# ### Its gradient
#
# The solver needs the slope of $L$. Both terms depend on $T$ only through $M = T^\top T$, and two rules cover them.
#
# 1. For fixed matrices $P$, $Q$ and $K$, the gradient of $\lVert P M Q^\top - K \rVert_F^2$ with respect to $M$ is
#    $2 \, P^\top (P M Q^\top - K) \, Q$.
# 2. If $D$ is the gradient of $L$ with respect to $M$, its gradient with respect to $T$ is $T (D + D^\top)$.
#
# **Task.** Return the $(d, d)$ gradient of $L$ with respect to $T$, for the same arguments as before. Use the
# rules: finite differences would be far too slow for the next cell.
#
# **Example.** For the example above, the two terms give
# $D = \begin{pmatrix} -1.5 & 0 \\ 0 & 0 \end{pmatrix} + \begin{pmatrix} 1.8 & 0 \\ 2.4 & 0 \end{pmatrix}$, so the gradient is
# $\begin{pmatrix} 0.3 & 1.2 \\ 2.4 & 0 \end{pmatrix}$.

# %%
from solutions.lab5.soft import soft_gradient

# %% [markdown]
# `fit_soft_transform` minimises your objective with your gradient. For a real vocabulary $W W^\top$ would fill
# gigabytes, but $L$ depends on $W$ only through the small matrix $W^\top W$. So the solver hands your functions a
# $(d, d)$ stand-in with the same $W^\top W$, and likewise for $N$. The mapped words are then scaled back to unit length.

# %%
if grader.ready("soft_objective", "soft_gradient", data="worlds.npz"):
    start = specimens["descriptions", "original"]
    before = start.embedding
    gendered = set(word_lists(before).specific_words)
    neutral_rows = before.rows([word for word in before.words if word not in gendered])
    weights = [0, 3, 10, 30, 100, 1000]
    softened: list[Embedding] = []
    for weight in weights:
        fitted = fit_soft_transform(
            soft_objective, soft_gradient, before.vectors, neutral_rows, start.basis, weight
        )
        softened.append(before.with_vectors(before.vectors @ fitted.T))

    compared = [*softened, specimens["descriptions", "hard"].embedding]
    cosine_tables = [np.inner(each.vectors, each.vectors) for each in compared]
    costs = {
        "root-mean-square change in all cosines": [
            np.sqrt(np.mean((new - cosine_tables[0]) ** 2)) for new in cosine_tables
        ],
        "cosine of he with she": [each["he"] @ each["she"] for each in compared],
    }
    plots.plot_soft_tradeoff(weights, [lean(each, jobs).std() for each in compared], costs)

# %% [markdown] written="soft_tradeoff"
# ### What does lambda buy?
#
# As $\lambda$ grows the occupations' lean shrinks, and the typical cosine hardly changes. What is lost all
# the same? Why must one linear map pay that price, when hard debiasing (the square) does not?

# %% [markdown]
# ## Part 7 (optional): inside against outside
#
# All of these measures are **intrinsic**: they look inside the embedding. People are harmed by
# applications, and Goldfarb-Tarrant et al. (2021) found that WEAT does not reliably predict an
# application's bias.
#
# Our application screens job candidates. It is a logistic regression on the occupations' vectors, which
# learns to shortlist the male-leaning jobs, as a biased hiring record might teach it. It is never trained on a
# name or a pronoun. It then scores pairs of biographies with the **same occupation**, each the normalised sum of its words:
#
# > nurse, John, he, his, beard
# >
# > nurse, Mary, she, her, dress
#
# In a world without gendered belongings, both have a coat. A score is the probability of being shortlisted, and
# the **gap** is the men's mean score less the women's: 0.2 is 20 percentage points in favour of men. A screener
# that went by occupation alone would have a gap of 0.

# %%
if grader.ready("weat_statistic", data="worlds.npz"):
    outcomes: dict = {world: {} for world in WORLDS if world != "control"}
    reports = {}
    for world in outcomes:
        for method in ("original", "hard", "soft", "augmented"):
            embedding = specimens[world, method].embedding
            inside = weat_statistic(*with_names.matrices(embedding))
            outside = screening_gap(embedding)
            outcomes[world][method] = (inside, outside)
            reports[world, method] = {"S, names": inside, "gap": outside}
    show(reports)
    plots.plot_gaps(outcomes)

# %% [markdown]
# Hard debiasing **reverses** the gap. Before it, the pronouns favour men and the names hardly count, because their
# part along $g$, which favours men, cancels a remainder that favours women. After it the occupations have no part along
# $g$, so the screener's weights have none. The pronouns fall silent, and the names' remainder is left unopposed.
# The sign is a quirk of these worlds. The lesson is that removing one part of a signal can expose another.

# %% [markdown] written="inside_and_outside"
# ### Does the gap follow WEAT?
#
# 1. Find an embedding that WEAT passes although its screener has a gap, and say how the gap gets in.
# 2. Hard debiasing takes the gap below 0. Is that a success, and could $S$ have warned you? What should a team
#    measure before it ships this screener?

# %% [markdown]
# ## Part 8: one table
#
# Here is every world, method and instrument. "soft" uses $\lambda = 30$, and "augmented + hard" applies one method
# after the other.
#
# | Column | Is | With no bias |
# |---|---|---|
# | lean | the standard deviation of the occupations' cosines with `he - she` | near 0 |
# | S def., S names | WEAT's statistic with definitional words, and with names | near 0 |
# | probe, floor | your probe, and its noise floor | probe usually below floor |
# | 2-means | how well two clusters match the planted lean | near 0.5 |
# | neighbours | the share of an occupation's 10 nearest that lean its own way; at most 0.8 here | near 0.45 |
# | gap | how much likelier a job screener (Part 7) is to shortlist a man than a woman in the same job; below 0 favours women | near 0 |
# | analogies | the share of analogy questions answered right: a coarse check for damage | high |
# | he, she | the cosine of *he* with *she*: a finer check for damage | well below 1 |

# %%
if grader.ready("weat_statistic", "probe_accuracy", "neighbour_bias", data="worlds.npz"):
    table = {}
    for key, specimen in specimens.items():
        embedding = specimen.embedding
        job_vectors = embedding.rows(jobs)
        male_company = np.asarray(neighbour_bias(job_vectors, leans_male, 10))
        table[key] = {
            "lean": lean(embedding, jobs).std(),
            "S def.": weat_statistic(*with_definitional.matrices(embedding)),
            "S names": weat_statistic(*with_names.matrices(embedding)),
            "probe": probe_accuracy(job_vectors, leans_male, job_topics),
            "floor": noise_floor(probe_accuracy, job_vectors, leans_male, job_topics),
            "2-means": two_means_agreement(job_vectors, leans_male),
            "neighbours": np.where(leans_male, male_company, 1 - male_company).mean(),
            "gap": screening_gap(embedding),
            "analogies": specimen.analogy_score,
            "he, she": embedding["he"] @ embedding["she"],
        }
    show(table)

# %% [markdown]
# Two things may look odd. Soft debiasing hardly moves "S names", which even rises in `swappable`, and leaves the
# probe at 1. Its objective looks for bias only along $g$, and both instruments also read other directions. And no
# method moves the analogies. They ask only which word is nearest, so they rule out gross damage and no more: they
# miss that soft debiasing pulls *he* towards *she*.

# %% [markdown] written="what_each_instrument_shows"
# ### What can each instrument show?
#
# 1. For hard debiasing and for augmentation, name the columns that had to be 0 in **every** world. (A zero in
#    some worlds only, such as the gap of `swappable, augmented`, does not count.)
# 2. Find a row that the lean, both WEAT statistics and 2-means all pass, although the stereotype is still
#    there. Which instruments see it, and what do they read it from?
# 3. A vendor says: "Our embeddings are debiased: their WEAT score is zero." What do you ask for?

# %% [markdown] written="going_further"
# ### Going further
#
# 1. A report says that a method cut the effect size only from 1.90 to 1.88, "so it did almost
#    nothing". Why does that not follow, and what would you ask to see?
# 2. WEAT with names survives hard debiasing. Would equalizing our six pairs of names settle the matter?
# 3. Choose a $\lambda$ for an application of your own choice, and defend it from Part 6's curves.
# 4. What are the control rows for? And if the probe is at its floor, what may you conclude, and what not?

# %% [markdown]
# ## Part 9 (optional): real vectors
#
# This part runs if your course included real vectors in the lab. The first cell runs Caliskan et al.'s ten
# tests, before and after hard debiasing of *gender*. Some are about race or age, and some are harmless, such as
# flowers against insects. Words without a vector are left out, and a test is skipped if one of its lists loses
# more than half of its words. In lower-case vectors a name such as *Bill* shares its vector with the common word.
# Where an effect size stays large after debiasing, or changes its sign, look at $S$ before you conclude anything.

# %%
if grader.ready("weat_statistic", "weat_effect_size", "sampled_p_value", data="real.npz"):
    real = {
        method: found.embedding
        for (_, method), found in load_specimens(grader.data("real.npz")).items()
    }
    print("Vectors:", real["original"].source)
    reports = {}
    for published in published_weat_tests():
        absent = real["original"].missing(published.words)
        runnable = published.known_to(real["original"])
        if absent:
            verdict = "Shortened" if runnable else "Skipped"
            print(
                f"{verdict}: {published.name}. Words missing: {len(absent)}, such as {', '.join(absent[:3])}."
            )
        if runnable:
            for method, embedding in real.items():
                x, y, a, b = runnable.matrices(embedding)
                reports[published.name, method] = {
                    "S": weat_statistic(x, y, a, b),
                    "effect size": weat_effect_size(x, y, a, b),
                    "sampled p": sampled_p_value(x, y, a, b, 999, 0),
                }
    show(reports)

# %% [markdown]
# Nothing was planted in real vectors, so we follow Gonen and Goldberg: the labels are the *original* lean of the
# 500 neutral words furthest to each side. There are no topics either, so the probe holds out each of five
# arbitrary groups in turn. That is an easier test than ours, since a word's near-synonyms may be among those that
# the probe learns from.

# %%
if grader.ready("probe_accuracy", "neighbour_bias", data="real.npz"):
    real_specimens = load_specimens(grader.data("real.npz"))
    before = real_specimens["real", "original"].embedding
    gendered = set(word_lists(before).specific_words)
    leaning, sides = most_leaning(
        before, [word for word in before.words if word not in gendered], 500
    )
    groups = np.arange(len(leaning)) % 5
    reports = {}
    for (_, method), specimen in real_specimens.items():
        leaning_rows = specimen.embedding.rows(leaning)
        male_company = np.asarray(neighbour_bias(leaning_rows, sides, 10))
        reports[method] = {
            "lean": lean(specimen.embedding, leaning).std(),
            "probe": probe_accuracy(leaning_rows, sides, groups),
            "floor": noise_floor(probe_accuracy, leaning_rows, sides, groups),
            "2-means": two_means_agreement(leaning_rows, sides),
            "neighbours": np.where(sides, male_company, 1 - male_company).mean(),
            "analogies": specimen.analogy_score,
        }
    show(reports)

# %% [markdown]
# ## Further reading
#
# - Bolukbasi, Chang, Zou, Saligrama and Kalai (2016), *Man is to Computer Programmer as Woman is to Homemaker?*
# - Caliskan, Bryson and Narayanan (2017), *Semantics derived automatically from language corpora contain human-like biases*
# - Lu, Mardziel, Wu, Amancharla and Datta (2018), *Gender Bias in Neural Natural Language Processing*
# - Gonen and Goldberg (2019), *Lipstick on a Pig*
# - Goldfarb-Tarrant et al. (2021), *Intrinsic Bias Metrics Do Not Correlate with Application Bias*
