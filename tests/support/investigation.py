"""The starter unit with a choice, a table, starter code, a given helper and an investigation."""

from tests.support.authoring import ANSWERS, NOTEBOOK, WRITTEN, Author

FINDINGS = "autograder/questions/mini/findings.py"
CHOICE = "autograder/questions/mini/best_paid.py"
REFERENCE = "solutions/mini/investigation.py"

_FILES = {
    REFERENCE: '''\
import numpy as np

from solutions.mini.pay import group_means


def investigate(firm):
    """Find the team that is underpaid, and by how much."""
    means = group_means(firm.staff.pay.to_numpy(), firm.staff.team.to_numpy())
    shortfall = float(np.median(means) - means.min())
    if shortfall < 1.5:
        return {"team": None, "size": 0.0}
    return {"team": firm.teams[means.argmin()], "size": shortfall}
''',
    FINDINGS: """\
import numpy as np
import pandas as pd

from autograder.units import Choice, Investigation, Number, Planted
from solutions.mini.investigation import investigate

TEAMS = ["red", "green", "blue", "grey", "pink"]


def draw(rng):
    underpaid, team = rng.integers(6), np.arange(100) % 5
    size = round(rng.uniform(3, 15), 1) if underpaid < 5 else 0.0
    pay = (rng.normal(50, 1, 100) - size * (team == underpaid)).round(1)
    name = [*TEAMS, None][underpaid]
    return Planted(
        data={"staff": pd.DataFrame({"team": team, "pay": pay}), "teams": TEAMS},
        truth={"team": name, "size": size},
        sentence=f"The pay of team {name} was cut by {size}." if name else "No pay was cut at all.",
    )


question = Investigation(
    draw=draw,
    reference=investigate,
    points=16,
    form={
        "team": Choice([*TEAMS, None]),
        "size": Number(0, 20, within=0.5, half_within=1, needs="team"),
    },
)
""",
    CHOICE: """\
from autograder.units import Choice, Value

question = Value("best_paid", Choice(["a", "b", "c", "d"]), "d", 2, explanation="It is tallest.")
""",
    "autograder/questions/mini/rates.py": """\
import pandas as pd

from autograder.units import TableOf, Value

answer = pd.DataFrame({"team": ["A", "B"], "rate": [0.123456, float("nan")]})
question = Value("rates", TableOf(["team", "rate"]), answer, points=3)
""",
}
_CELLS = """
# %% [markdown] question="best_paid"
# ### Who is paid best?

# %% value="best_paid"
best_paid = ...

# %% [markdown] question="rates"
# ### Rates

# %% value="rates"
teams = ["A", "B"]
rates = ...

# %% [markdown] question="findings"
# ### Who is underpaid?

# %%
student_id = ""
firm = grader.dataset(student_id)

# %%
if firm is not None:
    preview = firm.staff.head()

# %% value="findings"
findings = ...

# %% [markdown] written="evidence"
# ### Your evidence
"""
_EVIDENCE = """
[evidence]
shows_truth = true
answer = "It compares each team with the rest."
rubric = [{ points = 3, text = "The evidence bears the findings out." }]
"""
_HELPER = '''
def spread(numbers):
    """The highest number minus the lowest."""
    return float(np.asarray(numbers).max() - np.asarray(numbers).min())
'''


def investigating_author(folder):
    author = Author(folder)
    for name, text in _FILES.items():
        author.write(name, text)
    for name, more in ((NOTEBOOK, _CELLS), (WRITTEN, _EVIDENCE), (ANSWERS, _HELPER)):
        author.write(name, (folder / name).read_text() + more)
    author.edit(
        ANSWERS,
        "    return float(means_by_group.max() - means_by_group.min())",
        "    # Students write the rest.\n    return spread(means_by_group)",
    )
    question = '# %% [markdown] question="widest_gap"'
    given = "# %% given=true\nfrom solutions.mini.pay import spread\n\n"
    author.edit(NOTEBOOK, question, given + question)
    return author
