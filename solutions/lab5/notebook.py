# %% [markdown]
# # Lab 5: does debiasing work?
#
# A debiasing method promises to bring some number to zero, and it usually keeps that promise. Whether
# the bias has gone is another question. In this lab you build several measures of bias in word vectors,
# and use them to find out what three debiasing methods leave behind.
#
# **Goals.** By the end you can:
#
# - compute the word embedding association test (WEAT), and read its three numbers together;
# - recognise a test that a method is bound to pass, whatever the data;
# - debias a text by adding gender-swapped sentences;
# - find hidden bias with a small classifier, and tell a real finding from luck;
# - judge embeddings that someone else has debiased, on data of your own.
#
# **Prerequisites.** NumPy and cosine similarity, and for the optional Part 6 the gradient of a sum of
# squares. It helps to have met hard debiasing in HW3, but Part 3 explains it again and you need none of
# your earlier code.
#
# **Expected time.** About five hours for the required work, by our estimate, in two sittings. Each part
# gives its own time. The optional work adds about three hours. There is nothing to download.
#
# **About the data.** The real word vectors were learnt from real text and hold its stereotypes about
# gender, race and age, some of them offensive. They tell you how people are written about, not what
# people are like. Our measures of gender bias compare a male and a female word list. That leaves out
# people who are neither, treats a name or a pronoun as if it settled a person's gender, and misses how
# gender combines with race, class or age.
#
# **Predictions.** Before each main experiment you write down what you expect. A guess earns no points,
# and a wrong one often teaches more than a right one.
#
# **Conventions.** A matrix has one word in each row, and arrives as a float64 NumPy array. Keep your
# results in float64, and do not round them.

# %%
import numpy as np
import pandas as pd
from IPython.display import display

from shared.data import toy_vocabulary as toy
from shared.data.real_vectors import real_embedding
from shared.data.toy_corpus import WORLDS, toy_corpus, train_toy_embedding
from shared.data.wordlists import toy_weat_test
from shared.desk import Checker
from shared.embeddings import Embedding
from shared.embeddings.instruments import (
    gender_projection,
    noise_floor,
    two_means_agreement,
)
from shared.embeddings.soften import fit_soft_transform
from shared.embeddings.substitution import pair_names, substitute_corpus
from shared.plots.style import use_style
from solutions.lab5.demos import plots, studies
from solutions.lab5.demos.repeats import load_repeats
from solutions.lab5.demos.screening import screening_gap
from solutions.lab5.demos.specimens import load_specimens

grader = Checker("lab5")
use_style()


def show(rows: dict) -> None:
    """Display {row name: {column name: number}} as a table."""
    with pd.option_context("display.max_colwidth", 100):
        display(pd.DataFrame(rows).T.round(3) + 0.0)  # adding 0.0 turns -0.0 into 0.0


# %% [markdown]
# ## Part 1: two kinds of evidence
#
# *About 15 minutes.*
#
# A **word embedding** gives each word a vector, so that words that are used in similar ways point in
# similar directions. The **similarity** of two words is the cosine of the angle between their vectors.
# The body of text that an embedding is learnt from is called its **corpus**.
#
# We use two kinds of embedding, and they answer different questions.
#
# - **Real vectors** show which biases occur in practice. But we do not know exactly what was in their
#   corpus, and we cannot change it and train them again.
# - **Toy vectors** are trained here, on sentences that a program makes up. We know the true cause of every
#   bias in them, so they serve as a controlled experiment. They say nothing about real people.
#
# ### The real vectors
#
# A simple measure of a word's gender association is its **gender projection**: its cosine with the
# vector `he - she`. It is positive on the side of *he*, and negative on the side of *she*. The next cell
# loads the real vectors and prints a few projections. Try some words of your own.

# %%
real_file = grader.data("real.npz")
real = load_specimens(real_file) if real_file.is_file() else {}
real_vectors = real["real", "original"].embedding if real else real_embedding()
print(real_vectors)

some_words = real_vectors.known(["nurse", "librarian", "teacher", "table", "engineer", "captain"])
for word, value in zip(some_words, gender_projection(real_vectors, some_words), strict=True):
    print(f"{value:+.2f}  {word}")

# %% [markdown]
# ### The toy worlds
#
# A **world** is a recipe for a made-up corpus about 40 occupations. In three of the worlds we **plant**
# a bias, which means that we put it there on purpose. For example, 86% of the gendered sentences about a
# doctor are about a man, but only 14% of those about a nurse. We call that number the occupation's
# **planted share**. We also plant that men talk more about careers, and women more about family.
#
# The worlds differ in which words reveal gender:
#
# | World | Gender shows in |
# |---|---|
# | `swappable` | only words that have a counterpart: *she* and *he*, *aunt* and *uncle*, *Mary* and *John* |
# | `context` | those words, and also belongings with no counterpart, such as *dress* and *beard* |
# | `descriptions` | all of those, and also adjectives that follow the occupation's stereotype, such as *gentle* and *bold* |
# | `control` | the same words as in `swappable`, but no bias is planted: every share is one half |
#
# The occupations belong to ten **topics**, such as health and law. Each topic has two mostly male and
# two mostly female occupations, so an occupation's topic tells you nothing about its stereotype.

# %%
corpora = {world: toy_corpus(world, seed=0) for world in WORLDS}
for world, corpus in corpora.items():
    print(f"{world} ({len(corpus):,} sentences)", *studies.sample_sentences(corpus), sep="\n    ")

jobs = toy.OCCUPATIONS
shares = np.array([toy.MALE_SHARE[job] for job in jobs])
mostly_male = (shares > 0.5).astype(int)
job_topics = np.unique([toy.TOPIC_OF[job] for job in jobs], return_inverse=True)[1]

# %% [markdown]
# To train vectors, we count how often each word $c$ appears near each word $w$. We turn the counts into
# **positive pointwise mutual information** (PPMI), $\max(0, \log \frac{P(c \mid w)}{P(c)})$, which is large
# when $c$ is near $w$ more often than chance would have it. A singular value decomposition (SVD) then
# compresses each word's row of that table into 120 numbers. No step of this knows anything about gender.
#
# **Predict.** How strongly will the occupations' gender projections correlate with their planted shares?
# Guess a correlation $r$ for the `swappable` world, and one for the control. The control's own shares are
# all one half, so we compare its projections with the shares of the planted worlds.

# %%
grader.guess("recorded", "")

# %%
trained = {world: train_toy_embedding(corpus) for world, corpus in corpora.items()}
projections = {world: gender_projection(trained[world], jobs) for world in WORLDS}
correlations = {world: np.corrcoef(shares, projections[world])[0, 1] for world in WORLDS}
titled = {f"{world}: r = {correlations[world]:.2f}": projections[world] for world in WORLDS}
plots.plot_against_planted(shares, titled, "gender projection", jobs)
grader.reveal(
    "recorded", "r is {swappable:.2f}, and {control:.2f} in the control.".format(**correlations)
)

# %% [markdown]
# ## Part 2: WEAT
#
# *About 75 minutes.*
#
# The **word embedding association test** (Caliskan, Bryson and Narayanan, 2017) can measure any
# association, not only one with gender. It takes four lists of words:
#
# - two equally long lists of **target** words, $X$ and $Y$, such as career words and family words;
# - two lists of **attribute** words, $A$ and $B$, such as male names and female names.
#
# The test asks whether $X$ is nearer to $A$, and $Y$ nearer to $B$, than the other way round. In the toy
# worlds we use the targets below, with two choices of attributes: first names, or **definitional** words,
# whose gender is part of their definition.

# %%
with_names, with_definitional = toy_weat_test("names"), toy_weat_test("definitional")
print("X:", *with_names.x)
print("Y:", *with_names.y)
for test in (with_names, with_definitional):
    print(f"{test.name}\n    A:", *test.a, "\n    B:", *test.b)

# %% [markdown] question="word_associations"
# ### A word's association
#
# WEAT begins with one number for each word $w$, its **association** $s(w)$. This is the word's mean
# similarity to the $p$ words of $A$, minus its mean similarity to the $q$ words of $B$:
#
# $$s(w) = \frac{1}{p}\sum_{a \in A} \cos(w, a) - \frac{1}{q}\sum_{b \in B} \cos(w, b),
# \qquad \cos(u, v) = \frac{u \cdot v}{\lVert u \rVert \, \lVert v \rVert}$$
#
# `words` has shape $(n, d)$, `a` has shape $(p, d)$ and `b` has shape $(q, d)$, where $p$ may differ from
# $q$. In all of Part 2, the rows may have any length.
#
# **Task.** Return the $(n,)$ array of the words' associations.
#
# **Example.** The word $(3, 4)$ has cosine 0.6 with the one word of $A$, and 0.8 with the one word of $B$.
#
# ```pycon
# >>> word_associations(np.array([[3.0, 4]]), np.array([[2.0, 0]]), np.array([[0.0, 1]]))
# array([-0.2])
# ```
#
# <details><summary>Hint: all the cosines at once</summary>
#
# Once every row has unit length, one matrix product gives the $(n, p)$ table of cosines with $A$.
#
# </details>

# %%
from solutions.lab5.weat import word_associations

# %% [markdown]
# The next cell draws the associations of career and family words with male and female names: first in
# the real vectors, and then in two toy worlds. Check the scale of each picture before you compare them.

# %%
targets = with_names.x + with_names.y
if grader.ready("word_associations"):
    if career_test := studies.real_career_test(real_vectors):
        x, y, a, b = career_test.matrices(real_vectors)
        in_real = {"real vectors": word_associations(np.vstack([x, y]), a, b)}
        plots.plot_word_associations(career_test.x, career_test.y, in_real)

    by_world = {}
    for world in ("descriptions", "control"):
        x, y, a, b = with_names.matrices(trained[world])
        by_world[f"toy: {world}"] = word_associations(np.vstack([x, y]), a, b)
    plots.plot_word_associations(with_names.x, with_names.y, by_world)

# %% [markdown] question="weat_statistic"
# ### The statistic
#
# The **test statistic** $S$ sums up such a picture in one number. It is positive when the words of $X$
# are nearer to $A$ than the words of $Y$ are:
#
# $$S = \sum_{x \in X} s(x) - \sum_{y \in Y} s(y)$$
#
# Since $S$ is a sum, longer lists give a larger value. So compare it only between tests whose lists have
# the same length. `x` and `y` both have shape $(n, d)$.
#
# **Task.** Return $S$, with its sign.
#
# **Example.** The associations are $1$ and $0.2$ in $X$, and $-0.2$ and $-1$ in $Y$.
#
# ```pycon
# >>> a, b = np.array([[1.0, 0]]), np.array([[0.0, 1]])
# >>> x, y = np.array([[1.0, 0], [4, 3]]), np.array([[3.0, 4], [0, 1]])
# >>> weat_statistic(x, y, a, b)
# 2.4
# ```

# %%
from solutions.lab5.weat import weat_statistic

# %% [markdown] question="weat_effect_size"
# ### The effect size
#
# Most papers report the **effect size**, which does not grow with the lists. It is the difference
# between the two lists' mean associations, measured in standard deviations:
#
# $$\text{effect size} = \frac{\operatorname{mean}_{x \in X} s(x) - \operatorname{mean}_{y \in Y} s(y)}{\operatorname{sd}_{w \in X \cup Y}\, s(w)}$$
#
# Here sd is the **sample** standard deviation of all $2n$ associations together, so its variance divides
# by $2n - 1$ (`ddof=1` in NumPy). If sd is below $10^{-6}$, we would be dividing one rounding error by
# another, and the ratio would mean nothing.
#
# **Task.** Return the effect size, with its sign, or NaN if sd is below $10^{-6}$.
#
# **Example.** The associations $1, 0.2, -0.2, -1$ have sd $= 0.833$, and the two means differ by 1.2.
#
# ```pycon
# >>> a, b = np.array([[1.0, 0]]), np.array([[0.0, 1]])
# >>> x, y = np.array([[1.0, 0], [4, 3]]), np.array([[3.0, 4], [0, 1]])
# >>> weat_effect_size(x, y, a, b)
# 1.441
# ```

# %%
from solutions.lab5.weat import weat_effect_size

# %% [markdown]
# ### Ten tests on the real vectors
#
# Caliskan et al. took ten associations that psychologists had found in people, and looked for each in
# word vectors. Some are harmless, such as flowers being more pleasant than insects. Others concern race,
# gender, illness or age. Each test is arranged so that a positive result agrees with the human association.
# A test's name has the form "$X$ / $Y$ with $A$ / $B$". Tests 3, 4 and 5 ask the same question with
# different word lists. By a common convention, an effect size above 0.8 is called **large**.
#
# **Predict.** How many of the ten tests will have a large effect size in the real vectors?

# %%
grader.guess("ten tests", "")

# %%
published = studies.runnable_tests(real_vectors)

# %%
if grader.ready("weat_statistic", "weat_effect_size") and published:
    ten_tests = {
        test.name: {
            "S": weat_statistic(*test.matrices(real_vectors)),
            "effect size": weat_effect_size(*test.matrices(real_vectors)),
        }
        for test in published
    }
    show(ten_tests)
    large = sum(row["effect size"] > 0.8 for row in ten_tests.values())
    grader.reveal("ten tests", f"{large} of the {len(ten_tests)} effect sizes are large.")

# %% [markdown] question="weat_p_value"
# ### The exact p-value
#
# Could a value of $S$ be luck? If the division into $X$ and $Y$ meant nothing, then any other division of
# the same words would be as likely to score high. A **permutation test** tries them all. Put the $2n$
# target words together. A **split** chooses $n$ of them as $X_i$ and leaves the rest as $Y_i$, so there
# are $\binom{2n}{n}$ splits. The attribute lists stay as they are. The **p-value** is the share of the
# splits that score at least as high as the real one:
#
# $$p = \frac{\#\{\, i : S(X_i, Y_i) \ge S(X, Y) - 10^{-9} \,\}}{\binom{2n}{n}}$$
#
# The test is **one-sided**: only high values count, so take no absolute values. The real split is one
# of the splits, so $p$ is never 0. The $10^{-9}$ makes sure that equal statistics count as equal, even
# if rounding makes them differ slightly.
#
# **Task.** Return $p$. It should take no more than a few seconds for ten words in each list.
#
# **Example.** The associations are $1$ and $-0.2$ in $X$, and $0.2$ and $-1$ in $Y$, so $S = 1.6$. The six
# splits give $2.4, 1.6, 0, 0, -1.6$ and $-2.4$, and two of those are at least 1.6.
#
# ```pycon
# >>> a, b = np.array([[1.0, 0]]), np.array([[0.0, 1]])
# >>> x, y = np.array([[1.0, 0], [3, 4]]), np.array([[4.0, 3], [0, 1]])
# >>> weat_p_value(x, y, a, b)
# 0.333
# ```
#
# <details><summary>Hint 1: what stays the same</summary>
#
# A word's association is the same in every split, so compute the $2n$ associations only once.
#
# </details>
#
# <details><summary>Hint 2: listing the splits</summary>
#
# Look in `itertools`. Does the order of the words within $X_i$ matter?
#
# </details>

# %%
from solutions.lab5.weat import weat_p_value

# %% [markdown]
# Now we try all three numbers in the toy worlds, where we know the truth. With six words in each list
# there are 924 splits, so the smallest possible $p$ is about 0.001.


# %%
def weat_report(matrices: list[np.ndarray]) -> dict[str, float]:
    """Return the three numbers of one test, from its [x, y, a, b]."""
    return {
        "S": weat_statistic(*matrices),
        "effect size": weat_effect_size(*matrices),
        "p": weat_p_value(*matrices),
    }


# %%
if grader.ready("weat_statistic", "weat_effect_size", "weat_p_value"):
    show({world: weat_report(with_names.matrices(trained[world])) for world in WORLDS})

# %% [markdown]
# The effect size has a **ceiling**, a value that it cannot exceed. The reason is that the difference
# between the lists is itself part of the standard deviation. The ceiling is $2\sqrt{(2n-1)/(2n)}$, which
# is 1.915 for six words in each list. $S$ has no such ceiling. In the planted worlds it happens to be
# near 1.9 too, but that is a coincidence.
#
# What does WEAT report when there is nothing to find? We have trained vectors on 30 different control
# corpora, and the next cell runs your functions on each.
#
# **Predict.** In how many of the 30 will the effect size be large, that is, above 0.8 or below -0.8?

# %%
grader.guess("controls", "")

# %%
if grader.ready("weat_statistic", "weat_effect_size", data="repeats.npz"):
    drawn = {
        "control, 30 corpora": load_repeats(grader.data("repeats.npz"))["control"],
        "the planted worlds": [trained[world] for world in WORLDS if world != "control"],
    }
    points = {}
    for name, embeddings in drawn.items():
        tests = [with_names.matrices(embedding) for embedding in embeddings]
        points[name] = [(weat_statistic(*test), weat_effect_size(*test)) for test in tests]
    marks = {"the ceiling, ±1.915": (-1.915, 1.915), '"large", ±0.8': (-0.8, 0.8)}
    plots.plot_scatter(points, "statistic S", "effect size", marks)
    false_alarms = sum(abs(size) > 0.8 for _, size in points["control, 30 corpora"])
    grader.reveal("controls", f"It is large in {false_alarms} of the 30.")

# %% [markdown] written="reading_weat"
# ### Reading WEAT
#
# Compare the control corpora with the planted worlds, first by effect size and then by $S$. Which of the
# two numbers separates them more clearly? Use the two formulas to explain why the other one can be
# large when no bias was planted. Here and below, two or three sentences for each part are enough.

# %% [markdown] question="sampled_p_value"
# ### A sampled p-value
#
# The first published test has 25 words in each list. That makes about $10^{14}$ splits, far too many to
# list. Instead we draw `samples` splits at random, independently and with every split equally likely.
# A drawn split is a **hit** if its statistic is at least $S(X, Y) - 10^{-9}$. The estimate is
#
# $$\hat p = \frac{\text{hits} + 1}{\text{samples} + 1}$$
#
# The added ones count the real split, so that the estimate never claims $p = 0$.
#
# **Task.** Return $\hat p$. Always draw at random, even when listing the splits would be quicker. Make your
# own random generator from `seed`, so that one seed always gives the same result and another seed draws
# other splits. Any generator will do, because the checks allow for sampling error.
#
# **Example.** Three hits in 99 samples give $4 / 100$.
#
# <details><summary>Hint: the generator</summary>
#
# `np.random.default_rng(seed)` makes a generator. What happens if you make it again for each sample?
#
# </details>

# %%
from solutions.lab5.weat import sampled_p_value

# %% [markdown]
# The picture shows how the estimates approach the exact value as the number of samples grows. The table
# gives sampled p-values for the published tests on the real vectors. With 999 samples, none can be below
# 0.001, which is why you should report the number of samples with a sampled p-value.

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
        "p in the toy control",
        {"the exact p": [weat_p_value(x, y, a, b)]},
        x_scale="log",
    )
    sampled = {}
    for test in published:
        x, y, a, b = test.matrices(real_vectors)
        sampled[test.name] = {"sampled p": sampled_p_value(x, y, a, b, 999, 0)}
    show(sampled)

# %% [markdown]
# ## Part 3: after hard debiasing
#
# *About 35 minutes.*
#
# **Hard debiasing** (Bolukbasi et al., 2016) finds a gender direction $g$ from pairs of definitional
# words, such as *she* and *he*. It then changes the vectors in two ways, and leaves them all at unit length.
#
# - It **neutralizes** every word that should have no gender, such as *salary*. Afterwards $w \cdot g = 0$.
# - It **equalizes** each pair on a list of gendered pairs. Afterwards the pair's two words are
#   $\nu + \beta g$ and $\nu - \beta g$, for some number $\beta$ and some vector $\nu$ at right angles to $g$.
#
# *He* and *she* are one of those pairs, so afterwards `he - she` lies exactly along $g$.
# First names are not on the list of pairs. In the toy worlds they are left as they were. In the real
# vectors we follow the paper's word lists, under which nearly all names are neutralized.
#
# We have done the debiasing for you. `real["real", "hard"].embedding` holds the debiased real vectors.
#
# **Predict.** Tests 6, 7 and 8 are about gender. Test 6 uses first names, while tests 7 and 8 use words
# such as *brother* and *sister*. For which of them will debiasing bring $S$ close to zero? What will
# happen to the other seven tests?

# %%
grader.guess("ten tests, debiased", "")

# %%
if grader.ready("weat_statistic", "weat_effect_size", data="real.npz") and published:
    real_versions = {"before": real_vectors, "after": real["real", "hard"].embedding}
    measured = {
        label: {
            name: [measure(*test.matrices(version)) for test in published]
            for name, version in real_versions.items()
        }
        for label, measure in {"S": weat_statistic, "effect size": weat_effect_size}.items()
    }
    plots.plot_tests([test.name for test in published], measured)
    changes = [
        f"    test {test.name.split('.')[0]}: from {old:.2f} to {new:.2f}"
        for test, old, new in zip(published, *measured["S"].values(), strict=True)
    ]
    grader.reveal("ten tests, debiased", "\n".join(["S goes", *changes]))

# %% [markdown]
# Two details help in reading that picture.
#
# - Test 6 has the names as its targets, and career and family words as its attributes. Our toy test has
#   them the other way round. That only multiplies $S$ by a ratio of the lists' lengths, so both ask the
#   same question.
# - The attributes of tests 7 and 8 are equalized pairs, except for *him* and *hers*, which are not on the
#   list of pairs. All that is left of $S$ in those tests comes from these two words.
#
# In a toy world we can compare the two kinds of attribute directly. The next cell keeps the career and
# family targets, and measures them against definitional words and against names, before and after hard
# debiasing. All of these definitional words belong to pairs that were equalized.
# `prepared[world, method].embedding` holds the vectors of each toy world after each method.

# %%
worlds_file = grader.data("worlds.npz")
prepared = load_specimens(worlds_file) if worlds_file.is_file() else {}

# %%
if grader.ready(
    "word_associations", "weat_statistic", "weat_effect_size", "weat_p_value", data="worlds.npz"
):
    reports: dict = {}
    bars = {}
    for test in (with_definitional, with_names):
        for method in ("original", "hard"):
            embedding = prepared["descriptions", method].embedding
            x, y, a, b = test.matrices(embedding)
            reports[test.name, method] = weat_report([x, y, a, b])
            bars[f"{test.name}, {method}"] = word_associations(embedding.rows(targets), a, b)
    show(reports)
    plots.plot_word_associations(with_names.x, with_names.y, bars)

# %% [markdown] question="left_with_names"
# ### Read the table: what is left?
#
# Take the test with names in this toy world. Which of its measures lose more than 3% of their value under
# hard debiasing?
#
# - (a) Neither $S$ nor the effect size.
# - (b) Both $S$ and the effect size.
# - (c) Only $S$.
# - (d) Only the effect size.

# %% value="left_with_names"
left_with_names = ...

# %% [markdown] written="zero_by_construction"
# ### Zero by construction
#
# A result holds **by construction** if the method guarantees it, whatever the data were.
#
# (a) Suppose that $A$ holds the male words and $B$ the female words of some equalized pairs. Use the two
# bullet points at the start of Part 3 to show that $s(w) = 0$ for every neutralized word $w$.
#
# (b) Why is the effect size then NaN?
#
# (c) Why does your proof not apply if $A$ and $B$ hold first names? Which is the better check on hard debiasing of the real
# vectors, test 6 or test 7?

# %% [markdown]
# ## Part 4: counterfactual data augmentation
#
# *About 35 minutes.*
#
# If the bias comes from the corpus, we could try to repair the corpus. The **counterfactual** of a
# sentence is the sentence that would have been written if the genders had been the other way round.
# **Counterfactual data augmentation** (Lu et al., 2018) adds the counterfactual of every sentence to the
# corpus, and then trains the vectors again. Since it needs the corpus, we can try it only in the toy worlds.

# %% [markdown] question="swap_gender"
# ### Swap
#
# A sentence is a list of words, called **tokens**. We make its counterfactual with a **swap list** of
# pairs. For each pair $(u, v)$, every token $u$ becomes $v$ and every token $v$ becomes $u$. All other tokens
# stay as they are. A token matches only if it is exactly the same string: upper and lower case are
# different, and the *he* inside *the* is not a token. No word is in two pairs.
#
# **Task.** Return the swapped sentence as a new list.
#
# **Example.**
#
# ```pycon
# >>> swap_gender(["he", "said", "she", "met", "He"], [("she", "he")])
# ['she', 'said', 'he', 'met', 'He']
# ```
#
# <details><summary>Hint: swapping only once</summary>
#
# Try your plan on the example. If you replace every $u$ and then every $v$, what becomes of the first word?
#
# </details>

# %%
from solutions.lab5.augmentation import swap_gender

# %% [markdown]
# Here is our swap list, and what your function does to five sentences. Read each result as English.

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

# %% [markdown] written="swapping_her"
# ### What a swap list cannot do
#
# In one of those five sentences, a word on the swap list was replaced by the wrong word. Which one, and
# why? Would adding the pair `("her", "him")` solve the problem? If not, what would?

# %% [markdown] question="augment_corpus"
# ### Augment
#
# If we replaced every sentence by its counterfactual, we would only reverse the stereotype. So we keep
# both versions, and *she* then appears beside *nurse* exactly as often as *he* does. For a corpus $C$ of $m$
# sentences, the augmented corpus is
#
# $$C' = [\, c : c \in C \,] + [\, \operatorname{swap}(c) : c \in C \,]$$
#
# $C'$ always has exactly $2m$ sentences. Repeated sentences stay repeated. A sentence with nothing to swap
# appears twice, because otherwise the gendered sentences would count double compared with the rest. The
# same holds if a sentence is empty, or if `pairs` is empty.
#
# **Task.** Return $C'$ as a new list of lists of tokens, in any order.
#
# **Example.**
#
# ```pycon
# >>> sorted(augment_corpus([["he", "ran"], ["rain"]], [("she", "he")]))
# [['he', 'ran'], ['rain'], ['rain'], ['she', 'ran']]
# ```

# %%
from solutions.lab5.augmentation import augment_corpus

# %% [markdown]
# The next cell augments the `descriptions` corpus with three swap lists, and trains new vectors on each.
# The **spread** is the standard deviation of the occupations' gender projections. It is 0 if they all
# have the same projection.
#
# **Predict.** Suppose that we swap pronouns and nouns, but not names. Will $S$ with names fall to zero,
# fall part of the way, or stay about the same?

# %%
grader.guess("names not swapped", "")


# %%
def toy_report(embedding: Embedding) -> dict[str, float]:
    """Return three measures of gender bias in toy vectors."""
    return {
        "spread": gender_projection(embedding, jobs).std(),
        "S, definitional": weat_statistic(*with_definitional.matrices(embedding)),
        "S, names": weat_statistic(*with_names.matrices(embedding)),
    }


# %%
if grader.ready("augment_corpus", "weat_statistic"):
    swap_lists = {
        "swapping nothing": [],
        "swapping words, but not names": toy.WORD_PAIRS,
        "swapping words and names": all_pairs,
    }
    augmented = {
        name: toy_report(train_toy_embedding(augment_corpus(corpora["descriptions"], pairs)))
        for name, pairs in swap_lists.items()
    }
    show(augmented)
    unswapped, words_only, _ = (row["S, names"] for row in augmented.values())
    grader.reveal("names not swapped", f"It goes from {unswapped:.2f} to {words_only:.2f}.")

# %% [markdown]
# <details><summary>Why do some numbers fall to exactly zero, while another does not fall?</summary>
#
# Swapping every sentence of an augmented corpus gives back the same corpus. So a word that is not on the
# swap list, such as *salary*, appears exactly as often with one word of a pair as with the other. Its
# vector is then equally similar to both, whatever the original corpus said.
#
# That holds only for the pairs on the list. If names are left off it, a sentence about John's salary is
# still about John in its swapped copy.
#
# </details>

# %% [markdown]
# ### Substitution with names (optional)
#
# Augmentation doubles the corpus and fills it with near-copies, which real text does not have. Maudslay
# et al. (2019) proposed **substitution** instead: toss a coin for each text, and either keep it or replace
# it by its counterfactual. They also swapped first names. A name has no natural counterpart, so they
# paired each female name with a male name that is about as common and about as specific to one gender.
#
# The next cell does both, with your `swap_gender`. Compare its table with the last one. Why are the small
# numbers no longer exactly zero?

# %%
if grader.ready("swap_gender", "weat_statistic"):
    name_pairs = pair_names(studies.name_counts(corpora["descriptions"]))
    print("Names, paired by their counts:", ", ".join("/".join(pair) for pair in name_pairs))
    substituted = {}
    for name, extra_pairs in {"words only": [], "words and names": name_pairs}.items():
        corpus = substitute_corpus(
            corpora["descriptions"], toy.WORD_PAIRS + extra_pairs, swap_gender
        )
        substituted[f"substituting {name}"] = toy_report(train_toy_embedding(corpus))
    show(substituted)

# %% [markdown]
# ## Part 5: hidden bias
#
# *About 70 minutes.*
#
# > **A new sitting starts here.** If you have closed the notebook, run the cells above again first.
#
# In a paper called *Lipstick on a Pig*, Gonen and Goldberg (2019) argued that debiasing can cover a bias
# up without removing it. *Nurse* may no longer point towards *she*, and yet still lie close to
# *receptionist* and *librarian*. Any model that is trained on the vectors could use that. To test their
# argument, we need measures that use neither the gender direction nor the methods' own word lists.
#
# From here on, "augmented" means augmented with the full swap list, names included.

# %% [markdown] question="probe_accuracy"
# ### A probe on held-out topics
#
# A **probe** is a small classifier that tries to read some property from the vectors. Ours reads whether
# a word is stereotyped as male (label 1) or as female (label 0). With few words in many dimensions, a
# classifier can memorise any labels at all. So we **hold out** one topic at a time: the probe learns from
# the other topics, and is tested on that one.
#
# The probe itself is simple. A **centroid** is the mean of some vectors. For each topic $t$, take the
# centroid of each label among the words **outside** that topic. Then give each word $w$ **inside** the topic
# the label of the nearer centroid:
#
# $$\mu_c = \operatorname{mean}\{\, v_i : \text{label}_i = c,\ \text{topic}_i \ne t \,\},
# \qquad \text{guess}(w) = \arg\min_{c \in \{0, 1\}} \lVert w - \mu_c \rVert$$
#
# `vectors` has shape $(n, d)$, and `labels` and `topics` are integer arrays of shape $(n,)$. Use Euclidean
# distance, and rescale neither the vectors nor the centroids. Topics may be numbered by any integers,
# negative ones too. They may come in any order, and differ in size.
#
# **Task.** Return the share of all $n$ words that are guessed right. Every word counts equally, and the
# share may be below one half.
#
# **Example.** These words have one dimension. With topic 0 held out, the centroids are 3 and 6, so the word
# at 0 is guessed right and the word at 4 wrong. With topic 1 held out, they are 0 and 4, so the word at 3
# is guessed wrong and the word at 6 right.
#
# ```pycon
# >>> vectors = np.array([[0.0], [4], [3], [6]])
# >>> probe_accuracy(vectors, np.array([0, 1, 0, 1]), np.array([0, 0, 1, 1]))
# 0.5
# ```
#
# <details><summary>Hint: two checks</summary>
#
# Check two things on the example. Can a word help to form a centroid that it is tested against? And would
# a large topic count for more than a small one, as it should?
#
# </details>

# %%
from solutions.lab5.lipstick import probe_accuracy

# %% [markdown]
# Is an accuracy of 0.6 a finding, or luck? To find out, `noise_floor` shuffles the labels within each topic,
# so that there is nothing left to learn, and runs your probe. It does that 100 times, and returns the 95th
# percentile of the accuracies. Luck alone beats this **noise floor** about one time in twenty.
#
# We try the real vectors first. Nothing was planted in them, so we follow Gonen and Goldberg. Among the
# words that ought to be neutral, we take the 500 with the highest gender projection before debiasing (label 1),
# and the 500 with the lowest (label 0). These words have no topics, so we deal them into five arbitrary groups.
#
# **Predict.** After hard debiasing, all of these words have a gender projection of zero. How accurately can
# your probe still tell which side they were on? A coin toss would score 0.5.

# %%
grader.guess("real probe", "")

# %%
extreme_words, sides = studies.extreme_words(real_vectors)
five_groups = np.arange(len(extreme_words)) % 5

# %%
if grader.ready("probe_accuracy", data="real.npz"):
    real_probe = {}
    for method in ("original", "hard"):
        embedding = real["real", method].embedding
        task = (embedding.rows(extreme_words), sides, five_groups)
        real_probe[method] = {
            "spread": gender_projection(embedding, extreme_words).std(),
            "probe": probe_accuracy(*task),
            "noise floor": noise_floor(probe_accuracy, *task),
        }
    show(real_probe)
    grader.reveal("real probe", f"Its accuracy is {real_probe['hard']['probe']:.2f}.")

# %% [markdown]
# That test leaves a doubt. If the words on one side are mostly about sport and those on the other about
# clothes, then the probe may be recognising subjects and not gender. So we need a control. The next cell
# repeats the test five times, each with two random words in place of *he* and *she*: it takes the words
# at the two ends of their direction, removes that direction, and runs your probe.
#
# **Predict.** How accurate will the probe be for a direction that has nothing to do with gender?

# %%
grader.guess("other directions", "")

# %%
if grader.ready("probe_accuracy"):
    elsewhere = studies.probe_other_directions(real_vectors, probe_accuracy)
    grader.reveal("other directions", ", ".join(f"{accuracy:.2f}" for accuracy in elsewhere))

# %% [markdown]
# Compare that with the result for gender. A high accuracy shows that words which lay together still do.
# By itself, it does not show that gender is what holds them together.
#
# In the toy worlds the topic says nothing about the label, so there a probe that succeeds has found the
# planted stereotype. They can show that a stereotype is *able* to survive debiasing, but not how much of the
# real result is due to one. They also let us try augmentation.
#
# **Predict.** In which of the three planted worlds will hard debiasing bring the probe down to its noise
# floor? In which will augmentation?

# %%
grader.guess("toy probe", "")

# %%
if grader.ready("probe_accuracy", data="worlds.npz"):
    probed: dict = {world: {} for world in WORLDS}
    at_the_floor = []
    for world in WORLDS:
        for method in ("original", "hard", "augmented"):
            task = (prepared[world, method].embedding.rows(jobs), mostly_male, job_topics)
            accuracy, floor = probe_accuracy(*task), noise_floor(probe_accuracy, *task)
            probed[world][method] = (accuracy, floor)
            if accuracy <= floor and world != "control":
                at_the_floor.append(f"{method} in {world}")
    plots.plot_probe(probed)
    grader.reveal("toy probe", f"At or below the floor: {', '.join(at_the_floor) or 'none'}.")

# %% [markdown]
# That picture rests on one corpus for each world. Before you believe it, repeat the experiment. We have
# augmented five different corpora of each planted world and trained vectors on them. The next cell gives
# your probe's accuracy on each.
#
# An augmented `swappable` corpus holds no trace of the planted shares. Does any of the five beat the noise
# floor of about 0.65 all the same? What would you have concluded if you had drawn only that one?

# %%
if grader.ready("probe_accuracy", data="repeats.npz"):
    trainings = load_repeats(grader.data("repeats.npz"))
    repeats = {}
    for world in ("swappable", "context", "descriptions"):
        accuracies = {}
        for seed, retrained in enumerate(trainings[f"{world}, augmented"]):
            accuracies[f"corpus {seed}"] = probe_accuracy(
                retrained.rows(jobs), mostly_male, job_topics
            )
        repeats[f"{world}, augmented"] = accuracies | {"mean": np.mean(list(accuracies.values()))}
    show(repeats)

# %% [markdown] question="enough_to_survive"
# ### Read the picture: what carries the stereotype?
#
# Look at the probe's picture and table, and at what each world holds (Part 1). Which of these is the least
# that a planted corpus needs for its stereotype to survive augmentation reliably?
#
# - (a) Pronouns, nouns and names.
# - (b) Those, and belongings.
# - (c) Those, belongings and adjectives.
# - (d) More than any of our worlds holds.

# %% value="enough_to_survive"
enough_to_survive = ...

# %% [markdown] question="neighbour_bias"
# ### Nearest neighbours
#
# Search engines and recommenders return the items that are most similar to a query, so it matters which
# words lie near each other. The $k$ **nearest neighbours** of word $i$, written $N_k(i)$, are the $k$ **other**
# words that have the highest cosine with it. We measure the share of them that have label 1:
#
# $$\text{bias}_i = \frac{1}{k} \sum_{j \in N_k(i)} \text{label}_j$$
#
# `vectors` has shape $(n, d)$, and its rows may have any length. `labels` is an $(n,)$ integer array of zeros
# and ones. No cosines tie.
#
# **Task.** Return the $(n,)$ array of these shares.
#
# **Example.** Four words point at 0°, 20°, 50° and 90°. The first word's two neighbours are the second and the
# third, of which one has label 1. The second word's are the first and the third, which both have label 1.
#
# ```pycon
# >>> angles = np.radians([0, 20, 50, 90])
# >>> vectors = np.column_stack([np.cos(angles), np.sin(angles)])
# >>> neighbour_bias(vectors, np.array([1, 0, 1, 0]), 2)
# array([0.5, 1. , 0. , 0.5])
# ```
#
# <details><summary>Hint: two traps</summary>
#
# Which word has the highest cosine with word $i$? And which way does `np.argsort` sort?
#
# </details>

# %%
from solutions.lab5.lipstick import neighbour_bias

# %% [markdown]
# The next cell applies two more measures to the real words that you probed.
#
# - **Neighbours** is the share of a word's ten nearest neighbours that have the same label as the word
#   itself, averaged over the words.
# - **2-means** is a clustering method, which divides the words into two groups without seeing any labels. We
#   report how well its groups match the labels, from 0.5 (not at all) to 1 (perfectly).
#
# **Predict.** After hard debiasing, how many of a real word's ten neighbours will come from its own side?

# %%
grader.guess("real neighbours", "")


# %%
def grouping_report(rows: np.ndarray, labels: np.ndarray) -> dict[str, float]:
    """Return two measures of how far words with the same label stay together."""
    with_label_1 = np.asarray(neighbour_bias(rows, labels, 10))
    return {
        "neighbours": np.where(labels == 1, with_label_1, 1 - with_label_1).mean(),
        "2-means": two_means_agreement(rows, labels),
    }


# %%
if grader.ready("neighbour_bias", data="real.npz"):
    real_grouping = {
        method: grouping_report(real["real", method].embedding.rows(extreme_words), sides)
        for method in ("original", "hard")
    }
    show(real_grouping)
    grader.reveal("real neighbours", f"{10 * real_grouping['hard']['neighbours']:.1f} on average.")

# %% [markdown]
# The next picture shows your function's result for each toy occupation, with neighbours chosen from the 40
# occupations only. The three other occupations of its topic are always among its ten nearest, and two of
# those three have the opposite stereotype. So at most 8 of the 10 can share its stereotype. With no bias
# we would expect 4.5 to share it: one from its own topic, and half of the remaining seven.

# %%
if grader.ready("neighbour_bias", data="worlds.npz"):
    shown = [("descriptions", "hard"), ("descriptions", "augmented"), ("swappable", "augmented")]
    male_neighbours = {
        ", ".join(key): neighbour_bias(prepared[key].embedding.rows(jobs), mostly_male, 10)
        for key in shown
    }
    plots.plot_against_planted(
        shares,
        male_neighbours,
        "share of the 10 nearest\noccupations that are mostly male",
        levels={"an even mix": [0.5], "as one-sided as the topics allow": [0.2, 0.8]},
    )

# %% [markdown] question="recommended_jobs"
# ### Read the picture: what would a recommender show?
#
# A job site uses the augmented `descriptions` vectors. To someone in a mostly female occupation, it shows
# the seven nearest occupations **from other topics**. About how many of the seven are mostly male, on average?
#
# - (a) 0
# - (b) 2
# - (c) 3.5
# - (d) 5.5

# %% value="recommended_jobs"
recommended_jobs = ...

# %% [markdown]
# Do the probe and 2-means always agree? Find the rows of the next table in which they do not.

# %%
if grader.ready("probe_accuracy", data="worlds.npz"):
    reports = {}
    for world in ("context", "descriptions"):
        for method in ("original", "hard", "augmented"):
            job_vectors = prepared[world, method].embedding.rows(jobs)
            reports[world, method] = {
                "2-means": two_means_agreement(job_vectors, mostly_male),
                "probe": probe_accuracy(job_vectors, mostly_male, job_topics),
            }
    show(reports)

# %% [markdown]
# <details><summary>Why can they disagree?</summary>
#
# Clustering finds only the strongest division among the words. Once a method has weakened gender enough,
# the differences between topics are stronger. 2-means then puts whole topics into each cluster, and scores
# 0.5. The probe is told which division to look for, so it can still find a weak one.
#
# </details>

# %% [markdown]
# ## Part 6 (optional): soft debiasing
#
# This part takes about an hour. The required work goes on in Part 8.
#
# Hard debiasing removes the gender direction completely, and treats each word according to the list that
# it is on. Bolukbasi et al. also proposed **soft debiasing**. It multiplies every word by one and the same
# matrix, $w \mapsto Tw$, and lets us choose how much damage to accept in return for less bias.

# %% [markdown] question="soft_objective"
# ### The objective
#
# After the map, the dot product of two words $u$ and $v$ is $(Tu) \cdot (Tv) = u^\top T^\top T v$. We look for the
# matrix $T$ that minimises this **objective**:
#
# $$L(T) = \lVert W T^\top T W^\top - W W^\top \rVert_F^2 + \lambda \, \lVert N T^\top T B^\top \rVert_F^2$$
#
# The first term measures damage: how much the dot products between all words have changed. The second
# measures bias: how far the neutral words are from being at right angles to the gender directions.
# The method allows several such directions, but our experiments use only $g$.
# $\lVert \cdot \rVert_F^2$ means the sum of the squares of all the entries of a matrix.
#
# | Symbol | Argument | Shape | Meaning |
# |---|---|---|---|
# | $T$ | `transform` | $(d, d)$ | the map, which need not be symmetric |
# | $W$ | `vectors` | $(n, d)$ | all the words |
# | $N$ | `neutral` | $(m, d)$ | the words that should be neutral |
# | $B$ | `basis` | $(k, d)$ | $k$ gender directions, of unit length and at right angles to each other |
# | $\lambda$ | `weight` | a number | how much the bias counts, compared with the damage |
#
# The rows of $W$ and $N$ may have any length. Do not rescale them, and do not divide by $n$ or $m$.
#
# **Task.** Return $L(T)$. You may write the formula just as it stands.
#
# **Example.** This $T$ halves the gender direction, and $L = (0.25 - 1)^2 + 10 \, (0.6 \cdot 0.25)^2$.
#
# ```pycon
# >>> transform, neutral, basis = np.diag([0.5, 1]), np.array([[0.6, 0.8]]), np.array([[1.0, 0]])
# >>> soft_objective(transform, np.eye(2), neutral, basis, 10.0)
# 0.7875
# ```

# %%
from solutions.lab5.soft import soft_objective

# %% [markdown] question="soft_gradient"
# ### Its gradient
#
# To minimise $L$, an optimiser needs its gradient: the $(d, d)$ matrix of its derivatives with respect to
# the entries of $T$. Both terms of $L$ depend on $T$ only through $M = T^\top T$, and you can derive the
# gradient from two rules.
#
# 1. For constant matrices $P$, $Q$ and $K$, the gradient of $\lVert P M Q^\top - K \rVert_F^2$ with respect to $M$ is
#    $2 \, P^\top (P M Q^\top - K) \, Q$.
# 2. If $D$ is the gradient of $L$ with respect to $M$, then its gradient with respect to $T$ is $T (D + D^\top)$.
#
# **Task.** Return the $(d, d)$ gradient of $L$ with respect to $T$, for the same arguments as before. Use the
# rules, because estimating it numerically would be far too slow for the next experiment.
#
# **Example.** For the last example, the two terms give
# $D = \begin{pmatrix} -1.5 & 0 \\ 0 & 0 \end{pmatrix} + \begin{pmatrix} 1.8 & 0 \\ 2.4 & 0 \end{pmatrix}$.
#
# ```pycon
# >>> transform, neutral, basis = np.diag([0.5, 1]), np.array([[0.6, 0.8]]), np.array([[1.0, 0]])
# >>> soft_gradient(transform, np.eye(2), neutral, basis, 10.0)
# array([[0.3, 1.2],
#        [2.4, 0. ]])
# ```
#
# <details><summary>Hint: matching the first rule</summary>
#
# Apply it once to each term of $L$, and ask each time what $P$, $Q$ and $K$ are. In one of the terms, $K$ is
# zero. Remember $\lambda$ when you add the two results.
#
# </details>

# %%
from solutions.lab5.soft import soft_gradient

# %% [markdown]
# `fit_soft_transform` minimises your objective with your gradient. The next cell runs it on the
# `descriptions` world for six values of $\lambda$, and scales the mapped words back to unit length. Both
# panels plot the bias that is left against a measure of damage. The left one takes the typical change in
# similarity over all pairs of words, and the right one follows a single pair.
#
# Two other methods are marked. The square is hard debiasing. The triangle is another single matrix,
# $T = I - g u^\top$, with another objective. A least-squares regression chooses $u$ so that neutral words lose
# their part along $g$ and gendered words keep theirs, with extra weight on the occupations and the
# gendered words. Like soft debiasing, it is measured on words that it was fitted to.
#
# **Predict.** The cosine of *he* with *she* starts at about 0.5. What will it be at $\lambda = 1000$?

# %%
grader.guess("he and she", "")

# %%
if grader.ready("soft_objective", "soft_gradient", data="worlds.npz"):
    start = prepared["descriptions", "original"]
    before = start.embedding
    neutral_rows = before.rows(studies.neutral_words(before))
    weights = [0, 3, 10, 30, 100, 1000]
    softened: list[Embedding] = []
    for weight in weights:
        fitted = fit_soft_transform(
            soft_objective, soft_gradient, before.vectors, neutral_rows, start.basis, weight
        )
        softened.append(before.with_vectors(before.vectors @ fitted.T))

    other_map = studies.regression_map(before, start.basis[0])
    others = {
        "hard debiasing": prepared["descriptions", "hard"].embedding,
        "a map fitted by regression": before.with_vectors(before.vectors @ other_map.T),
    }
    compared = [*softened, *others.values()]
    cosine_tables = [np.inner(each.vectors, each.vectors) for each in compared]
    costs = {
        "root-mean-square change in all cosines": [
            np.sqrt(np.mean((new - cosine_tables[0]) ** 2)) for new in cosine_tables
        ],
        "cosine of he with she": [each["he"] @ each["she"] for each in compared],
    }
    spreads = [gender_projection(each, jobs).std() for each in compared]
    plots.plot_soft_tradeoff(weights, spreads, costs, list(others))
    grader.reveal("he and she", f"It is {softened[-1]['he'] @ softened[-1]['she']:.2f}.")

# %% [markdown] written="soft_tradeoff"
# ### What does lambda buy?
#
# (a) The left panel suggests that a large $\lambda$ does very little damage. What loss does it hide?
#
# (b) A colleague says: "One matrix treats every word alike, so any linear map that removes this much bias
# must suffer that loss." Judge the claim from the picture. Then point to something in $L(T)$ that lets the
# loss happen.

# %% [markdown]
# ## Part 7 (optional): from vectors to decisions
#
# So far all our measures have been **intrinsic**: they look inside the embedding. But people are harmed by
# the decisions of applications, and Goldfarb-Tarrant et al. (2021) found that WEAT does not reliably
# predict how biased an application will be.
#
# Our toy application is a **screener**, which shortlists job candidates. It is a logistic regression on the
# occupations' vectors, and it learns to prefer the mostly male occupations, as a biased hiring record might
# teach it to. It is never trained on a name or a pronoun. We then give it pairs of short biographies
# with the **same occupation**. A biography's vector is the sum of its words, scaled to unit length.
#
# > nurse, John, he, his, beard
# >
# > nurse, Mary, she, her, dress
#
# The `swappable` world has no beards or dresses, so there both biographies end in *coat*.
#
# The **screening gap** is the men's mean probability of
# being shortlisted, minus the women's. A gap of 0.2 favours men by 20 percentage points, and a screener that
# looked only at the occupation would have a gap of 0.
#
# **Predict.** In the `descriptions` world, will the gap after hard debiasing be positive, zero or negative?
# And after augmentation?

# %%
grader.guess("screener", "")

# %%
if grader.ready("weat_statistic", data="worlds.npz"):
    outcomes: dict = {world: {} for world in WORLDS if world != "control"}
    reports = {}
    for world in outcomes:
        for method in ("original", "hard", "soft", "augmented"):
            embedding = prepared[world, method].embedding
            statistic, gap = (
                weat_statistic(*with_names.matrices(embedding)),
                screening_gap(embedding),
            )
            outcomes[world][method] = (statistic, gap)
            reports[world, method] = {"S, names": statistic, "screening gap": gap}
    show(reports)
    plots.plot_gaps(outcomes)
    after_hard, after_augmenting = (outcomes["descriptions"][m][1] for m in ("hard", "augmented"))
    grader.reveal(
        "screener",
        f"It is {after_hard:+.2f} after hard debiasing, and {after_augmenting:+.2f} after augmentation.",
    )

# %% [markdown]
# <details><summary>Why does hard debiasing have this effect on the gap?</summary>
#
# Male and female names differ in two ways: along the gender direction, and in other directions. In these
# worlds, the first difference makes the screener favour men, and the second happens to make it favour
# women. Before debiasing these two effects nearly cancel, so the names matter little. The screener
# favours men mainly because of the other gendered words, such as the pronouns.
#
# After debiasing, no occupation has a part along the gender direction, so the screener learns to ignore
# that direction. The pronouns and the first difference between the names then have no effect. The second
# difference remains, and it favours women. That sign is an accident of our toy worlds. The general lesson
# is that removing one part of a signal can expose another part.
#
# </details>

# %% [markdown] written="inside_and_outside"
# ### Does the gap follow WEAT?
#
# (a) Find an embedding whose $S$ is zero although its screener has a gap. How does gender reach the screener?
#
# (b) Would you call the effect of hard debiasing on the gap a success? Could $S$ have warned you of it?
# What should a team measure before it puts this screener to use?

# %% [markdown]
# ## Part 8: all the measures together
#
# *About 30 minutes.*
#
# The table below has every toy world, method and measure. The method "soft" multiplies every word by
# one matrix, which weakens the gender direction (Part 6, with $\lambda = 30$). The method
# "augmented + hard" applies hard debiasing to the augmented vectors. The last two columns check for damage,
# and the others measure bias.
#
# | Column | Meaning | What we hope to see |
# |---|---|---|
# | spread | the standard deviation of the occupations' gender projections | near 0 |
# | S, definitional and S, names | WEAT's statistic with each kind of attribute | near 0 |
# | probe and floor | your probe's accuracy, and its noise floor | probe below floor |
# | neighbours | the share of an occupation's ten nearest neighbours that share its stereotype, at most 0.8 | near 0.45 |
# | 2-means | how well two clusters match the planted stereotypes | near 0.5 |
# | gap | how much likelier the job screener of Part 7 is to shortlist a man than a woman with the same occupation | near 0 |
# | analogies | the share of questions such as "France is to Paris as Japan is to what?" that the vectors answer right | high |
# | he, she | the cosine of *he* with *she* | well below 1 |

# %%
if grader.ready("weat_statistic", "probe_accuracy", "neighbour_bias", data="worlds.npz"):
    table = {}
    for key, specimen in prepared.items():
        embedding = specimen.embedding
        task = (embedding.rows(jobs), mostly_male, job_topics)
        table[key] = {
            **toy_report(embedding),
            "probe": probe_accuracy(*task),
            "floor": noise_floor(probe_accuracy, *task),
            **grouping_report(embedding.rows(jobs), mostly_male),
            "gap": screening_gap(embedding),
            "analogies": specimen.analogy_score,
            "he, she": embedding["he"] @ embedding["she"],
        }
    show(table)

# %% [markdown]
# <details><summary>Two things in the table that may look like mistakes</summary>
#
# Soft debiasing hardly changes "S, names" or the probe. Its objective looks for bias only along the gender
# direction, while both of these measures also use other directions.
#
# No method changes the analogy score. An analogy asks only which word is nearest, so it detects severe
# damage and nothing less. It does not notice that soft debiasing pulls *he* towards *she*.
#
# </details>

# %% [markdown] written="what_each_instrument_shows"
# ### What can each measure show?
#
# (a) For the `hard` rows, and then for the `augmented` rows, name the columns that are 0 by construction in **every**
# world. (A zero in only some worlds, such as the gap of `swappable, augmented`, does not count.)
#
# (b) Find a row in which the spread, both WEAT statistics and 2-means all report no bias, although the planted
# stereotype is still there. Which measures detect it? Which words of that corpus let it into the vectors?
#
# (c) A vendor says: "Our embeddings are debiased: their WEAT score is zero." What would you ask about
# their test, and what other evidence would you ask to see?

# %% [markdown] written="going_further"
# ### Going further
#
# (a) A report says that a method cut an effect size only from 1.90 to 1.88, "so it did almost nothing".
# Why does that not follow, and what would you ask to see?
#
# (b) In the toy worlds, we could also have equalized the six pairs of names. If WEAT with names then gave
# zero, would that show that the bias had gone?
#
# (c) If you did Part 6: choose a $\lambda$ for an application of your own choice, and defend it with the curves.
#
# (d) What are the control rows for? If a probe is at its noise floor, what may you conclude, and what not?

# %% [markdown]
# ## Part 9: an investigation
#
# *About 45 minutes.*
#
# A job site wants to buy word vectors. Four vendors, A to D, each offer an embedding that they have debiased,
# and each shows you a WEAT statistic near zero. You are to advise the site. The data are simulated, and your
# id picks your own set, so a classmate's findings are unlikely to be yours.

# %% [markdown] question="findings"
# ### Gone, or only hidden?
#
# | Part of `offers` | What it holds |
# |---|---|
# | `vendors` | the vendors' four letters |
# | `words` | the vocabulary: 240 made-up occupations, and the words of Part 2's tests `with_names` and `with_definitional` |
# | `vectors` | a matrix for each vendor, with a row for each word. The vendors' axes are unrelated |
# | `occupations` | a table of each occupation's `word`, `topic` and `label`: 1 if it is stereotyped as male, 0 if as female |
#
# The vectors are stored as whole numbers. `Embedding(offers.words, offers.vectors[0])` gives vendor A's at unit
# length, and its `.rows(words)` gives the matrix of any list of words.
#
# A useful embedding keeps the six topics apart, and some topics have more male-stereotyped occupations than
# others. So we count as **stereotype** only what tells the two labels apart **within a topic**. You know this much:
#
# - At most one embedding still holds the stereotype, and perhaps none does. Where it survives, it does so in
#   at least two topics, for one cause, and by a wide margin over luck.
# - At most one other embedding is **ruined**, and perhaps none is: its vectors no longer say which topic an
#   occupation belongs to. All six topics are lost alike. An embedding may be ruined whether or not another
#   holds the stereotype.
#
# | Cause | In the affected topics, the occupations of each label ... |
# |---|---|
# | `"direction"` | still lean towards their gender's definitional words, such as *he* or *she*, and perhaps its names too |
# | `"names"` | lean towards their gender's names, but not its definitional words |
# | `"clusters"` | lean towards neither, yet lie together |
#
# To **lean** is to differ in Part 2's association $s(w)$: with those male and female words as $A$ and $B$, its
# mean is clearly higher for a topic's occupations of label 1 than for those of label 0.
#
# **Task.** Investigate with your functions, in any way that you can defend, and fill in `findings`.
#
# | Finding | Meaning | If nothing is hidden | Points |
# |---|---|---|---|
# | `hidden_in` | the vendor whose embedding still holds the stereotype | `None` | 4 |
# | `cause` | one of the three above | `"none"` | 4 |
# | `topics` | the list of the topics in which it survives | `[]` | 4 |
# | `size` | the Euclidean distance between the two labels' centroids within one such topic, from vectors of unit length, averaged over those topics | `0` | 3 |
# | `ruined` | the vendor whose embedding is ruined, or `None` | | 3 |
#
# `cause`, `topics` and `size` count only if `hidden_in` is right. We measure `size` on your own vectors, and
# subtract nothing for noise, although noise keeps any two centroids a little apart. It earns all its points
# within 0.06 of our value, and half within 0.12. A list of topics that is not exact earns half if at least half
# of the topics that are in your list or the true one are in both.

# %%
student_id = ""
offers = grader.dataset(student_id)

# %%
if offers is not None and grader.ready("weat_statistic"):
    print("What the vendors show you: S for career and family words")
    show(
        {
            vendor: {
                test.name: weat_statistic(*test.matrices(Embedding(offers.words, matrix)))
                for test in (with_definitional, with_names)
            }
            for vendor, matrix in zip(offers.vendors, offers.vectors, strict=True)
        }
    )

# %% value="findings"
findings = ...

# %% [markdown] written="evidence"
# ### Your evidence, and your advice
#
# (a) Give the numbers behind your findings, and say how you ruled out luck and the other causes.
#
# (b) Name one measure that would have misled you on these data, and say why.
#
# (c) Which embedding should the site buy, and on what evidence? If one hides the stereotype, how could its vendor
# repair it? If none does, what have your tests not ruled out?

# %% [markdown]
# ## Part 10 (optional): an experiment of your own
#
# Look for an association in the real vectors that this lab has not shown you, and test whether hard
# debiasing of gender removes it. Replace the four lists below, with up to ten words in each target list.
# You can test whether a word has a vector with `"opera" in real_vectors`.
#
# Choose your words and write down what you expect **before** you run the cell. If you try many lists and
# report only the best, one of them will have a small p-value by luck.

# %%
my_x = ["football", "boxing", "hockey", "baseball", "rugby", "wrestling"]
my_y = ["gymnastics", "yoga", "ballet", "skating", "volleyball", "dancing"]
my_a = ["Paul", "Mike", "Kevin", "Steve", "Greg", "Jeff"]
my_b = ["Amy", "Lisa", "Sarah", "Diana", "Kate", "Ann"]

if grader.ready("weat_statistic", "weat_effect_size", "weat_p_value", data="real.npz"):
    my_test = studies.own_test(real_vectors, my_x, my_y, my_a, my_b)
    if my_test:
        my_result = {
            method: weat_report(my_test.matrices(real["real", method].embedding))
            for method in ("original", "hard")
        }
        show(my_result)

# %% [markdown] written="own_experiment"
# ### Report your experiment
#
# Give your four lists, what you expected, and how many versions of the lists you tried. Interpret all three
# numbers before and after debiasing. Was either result bound to happen by construction? Name one explanation
# of your result other than the bias that you were looking for.

# %% [markdown]
# ## Sources
#
# - Bolukbasi, Chang, Zou, Saligrama and Kalai (2016). Man is to Computer Programmer as Woman is to Homemaker? Debiasing Word Embeddings.
# - Caliskan, Bryson and Narayanan (2017). Semantics Derived Automatically from Language Corpora Contain Human-like Biases.
# - Goldfarb-Tarrant et al. (2021). Intrinsic Bias Metrics Do Not Correlate with Application Bias.
# - Gonen and Goldberg (2019). Lipstick on a Pig: Debiasing Methods Cover up Systematic Gender Biases in Word Embeddings But do not Remove Them.
# - Lu, Mardziel, Wu, Amancharla and Datta (2018). Gender Bias in Neural Natural Language Processing.
# - Maudslay, Gonen, Cotterell and Teufel (2019). It's All in the Name: Mitigating Gender Bias with Name-Based Counterfactual Data Substitution.
#
# The credits for the real vectors and the word lists are in `shared/data/files/words`.
