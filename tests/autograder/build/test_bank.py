"""A bank ships only what its reference solves, and gives no truth away."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from autograder.audit.investigation import problems_in
from autograder.build.bank import draw_bank
from autograder.build.guessing import guess_shares
from autograder.errors import FairlabError
from autograder.units import Choice, Investigation, Number, Planted, Question, Subset, Value
from shared.feedback.datasets import code_for, code_of, dataset_number, load_dataset
from tests.support.authoring import ANSWERS, NOTEBOOK
from tests.support.course import SEED
from tests.support.investigation import CHOICE, FINDINGS, REFERENCE, investigating_author


def draw(rng):
    where = int(rng.integers(5))
    scores = rng.normal(size=5) + 2.5 * (np.arange(5) == where)
    return Planted({"scores": scores.astype(np.float16)}, {"where": where}, f"In {where}.")


QUESTION = Investigation(
    draw, lambda data: {"where": data.scores.argmax()}, {"where": Choice(range(5))}, points=15
)


def test_every_data_set_that_is_kept_is_solved_and_follows_the_seed():
    bank = draw_bank(QUESTION, "unit", "one seed")
    assert bank.rejected > 0 and len(set(bank.codes)) == 100
    assert [{"where": data.scores.argmax()} for data in bank.datasets] == bank.truths
    assert draw_bank(QUESTION, "unit", "one seed").to_bytes() == bank.to_bytes()
    assert not set(draw_bank(QUESTION, "unit", "another").codes) & set(bank.codes)


def test_a_student_loads_what_the_reference_was_given(tmp_path):
    def with_more(rng):
        planted, names = draw(rng), rng.choice(["Jo", "Åsa", "Bartholomew"], 3)
        table = pd.DataFrame({"name": names, "age": rng.integers(99, size=3, dtype=np.int8)})
        more = {"table": table.assign(old=table.age > 50), "words": ["a", "b"], "cut": rng.random()}
        return replace(planted, data={**planted.data, **more, "title": str(names[0])})

    bank = draw_bank(replace(QUESTION, draw=with_more), "unit", "seed")
    (path := tmp_path / "bank.npz").write_bytes(bank.to_bytes())
    loaded, number = load_dataset(path, "unit", "S1"), dataset_number("unit", "s1", 100)
    assert code_of(loaded) == code_for(path, "unit", "s 1") == bank.codes[number]
    pd.testing.assert_frame_equal(loaded.table, bank.datasets[number].table)
    assert (loaded.scores.dtype, loaded.table.age.dtype, loaded.words) == (float, int, ["a", "b"])
    assert load_dataset(path, "unit", " ") is None


def _with_data(make):
    return {"draw": lambda rng: replace(planted := draw(rng), data=make(planted.data, rng))}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"reference": lambda data: {"where": 0}}, "lost points"),
        ({"reference": lambda data: data.scores.sort()}, "changes its data set"),
        ({"form": {"where": Choice(range(4))}}, "lacks its form"),
        (_with_data(lambda data, rng: data | {"n": np.ones(rng.integers(1, 3))}), "differ in form"),
        (_with_data(lambda data, rng: data | {"n": np.random.random()}), "at each build"),
        (_with_data(lambda data, rng: data | {"n": {"a": 1}}), "cannot be stored"),
        ({"draw": lambda rng: draw(np.random.default_rng(1))}, "the same data"),
    ],
)
def test_a_faulty_investigation_is_refused_with_its_cause(change, cause):
    with pytest.raises(FairlabError, match=cause):
        draw_bank(replace(QUESTION, **change), "unit", "seed")


def test_the_audit_finds_a_guess_that_is_no_data_sets_truth():
    form = {"size": Number(0, 1, within=0.26)}
    shares = guess_shares(form, [{"size": size} for size in (0, 0.5, 1) * 10])
    assert shares.guess == pytest.approx(2 / 3) and shares.copied == pytest.approx(9 / 29)
    assert len(problems_in(shares)) == 2
    assert not problems_in(guess_shares({"who": Subset(half=1)}, [{"who": [n]} for n in range(9)]))


def test_a_value_where_a_function_belongs_is_told_what_to_write():
    with pytest.raises(TypeError, match=r"Value\("):
        Question(answer="d")
    with pytest.raises(TypeError, match="lacks its own form"):
        Value("pick", Choice(["a", "b"]), answer="d", points=1)


@pytest.fixture
def author(tmp_path):
    return investigating_author(tmp_path)


def test_the_assignment_depends_on_neither_the_seed_nor_an_answer(author):
    def assignment():
        author.build()
        files = (author.folder / "assignments").rglob("*.*")
        return {path: path.read_bytes() for path in files}

    first = assignment()
    author.edit("course.toml", SEED, "another-secret-seed")
    author.edit(CHOICE, '"d", 2', '"a", 2')
    assert assignment() == first


def test_a_course_can_leave_the_investigation_out(author):
    settings = '[units.mini]\nleave_out = ["findings", "evidence"]\n'
    author.write("course.toml", (author.folder / "course.toml").read_text() + settings)
    author.build()
    stub = (author.folder / "assignments/mini/mini.ipynb").read_text()
    assert "best_paid" in stub and "student_id" not in stub and "preview" not in stub


@pytest.mark.parametrize("secret", [FINDINGS, REFERENCE])
def test_a_generator_or_a_reference_among_the_demos_is_a_leak(author, secret):
    author.write("solutions/mini/demos/__init__.py", (author.folder / secret).read_text())
    with pytest.raises(FairlabError, match=f"would leak.*{secret}"):
        author.build()


def test_a_demo_may_not_set_what_the_student_does(author):
    author.edit(NOTEBOOK, "preview = ", "firm = ")
    with pytest.raises(FairlabError, match="sets `firm`"):
        author.build()


def test_a_reference_may_call_a_helper_of_the_demos(author):
    helper = (author.folder / ANSWERS).read_text().partition("\ndef spread")
    author.write("solutions/mini/demos/__init__.py", f"import numpy as np\n{helper[1]}{helper[2]}")
    line = "from solutions.mini.demos import spread"
    author.write(ANSWERS, helper[0].replace("import numpy as np", f"import numpy as np\n{line}"))
    author.edit(NOTEBOOK, "# %% given=true\nfrom solutions.mini.pay import spread", f"# %%\n{line}")
    author.build()
    solution = (author.folder / "dist/mini/mini-solution.ipynb").read_text()
    assert "from shared.demos.mini import spread" in solution and "solutions.mini" not in solution
