from concurrent.futures import ThreadPoolExecutor

import pytest

from autograder.site.app import create_app
from autograder.site.claims import CLAIM_SECONDS, Claims
from autograder.site.queue import by_likeness
from tests.autograder.site.small_class import ESSAYS, TOKEN, Browser, grade, marks_of, resubmit
from tests.support.made_up import result


def written(folder, student_id):
    return grade(folder, student_id).points["why"]


def ids(state):
    return state["answer"]["versions"].keys()


def test_the_queue_reaches_every_answer_once_and_blanks_together(ann):
    state, sizes = ann.open(), []
    assert state["answer"]["blank"]
    while state["answer"]:
        sizes.append(len(ids(state)))
        ann.save(state)
        state = ann.open(at=state["answer"]["id"])
    assert sizes == [2, 1, 1, 1, 1, 1]
    assert state["progress"]["unmarked"] == 0


def test_similar_answers_come_one_after_another():
    texts = {"a": "the coin is unfair", "b": "labels carry bias", "c": "an unfair coin", "d": ""}
    order = by_likeness(texts | {"e": "bias in the labels"})
    assert abs(order.index("a") - order.index("c")) == abs(order.index("b") - order.index("e")) == 1


def test_two_tas_are_never_given_the_same_answer(app, ann):
    namesake = Browser(app, "TA Ann")
    mine, theirs = ann.open(), namesake.open()
    assert not ids(mine) & ids(theirs)
    visited = namesake.open("stay", mine["answer"]["id"])
    assert visited["answer"]["notes"] == ["TA Ann has this answer open too."]


def test_tas_who_mark_at_once_meet_no_conflict(app):
    def mark_all(browser):
        statuses = []
        while (state := browser.open())["answer"]:
            statuses.append(browser.save(state).json["conflicts"])
        return statuses

    with ThreadPoolExecutor() as pool:
        shares = pool.map(mark_all, [Browser(app, name) for name in "ABC"])
    assert [status for share in shares for status in share] == [[]] * 6


def test_an_answer_that_was_left_open_is_given_out_again(app, ann, bo, folder):
    now = [0]
    app.config["CLAIMS"] = Claims(folder, lambda: now[0])
    first = ids(ann.open())
    now[0] = CLAIM_SECONDS + 1
    assert ids(bo.open()) == first
    bo.post("/mark/why/claim", tab=bo.tab, answers=[])
    assert ids(ann.open()) == first


def test_a_claim_outlasts_a_second_tab_and_a_restart(ann, bo, folder):
    mine = ann.open()
    ann.open("stay", mine["answer"]["id"], tab="second")
    ann.post("/mark/why/claim", tab="second", answers=[])
    assert ids(bo.open()) != ids(mine)
    assert ids(Browser(create_app(folder, TOKEN), "TA Cy").open()) != ids(mine)


def test_a_section_is_marked_by_itself(ann, folder):
    while (state := ann.open(section="Tue"))["answer"]:
        ann.save(state)
    assert [written(folder, f"S{n}") for n in range(1, 8)] == [0, 0, 0, 0, None, None, None]


def test_a_conflicting_save_is_shown_and_overwrites_nothing(ann, bo, folder):
    mine = ann.answer_of(folder, "S1")
    bo.save(bo.answer_of(folder, "S1"), adjustment=1)
    (conflict,) = ann.save(mine, adjustment=4).json["conflicts"]
    assert (conflict["who"], conflict["mark"]["adjustment"]) == ("TA Bo", 1)
    assert written(folder, "S1") == 1


def test_a_change_that_comes_twice_or_late_does_nothing(ann, folder):
    state = ann.answer_of(folder, "S1")
    for _ in range(2):
        assert ann.save(state, "first", adjustment=1).json["conflicts"] == []
    ann.save(ann.answer_of(folder, "S1"), adjustment=2)
    ann.save(state, "first", adjustment=1)
    assert written(folder, "S1") == 2


def test_marking_together_spares_an_answer_with_a_mark_of_its_own(ann, bo, folder):
    together = ann.answer_of(folder, "S6")
    bo.save(bo.answer_of(folder, "S5", alone=True), adjustment=2)
    assert len(ann.save(together).json["conflicts"]) == 1
    assert (written(folder, "S5"), written(folder, "S6")) == (2, 0)


def test_a_blank_that_is_resubmitted_while_open_with_others_is_marked_alone(ann, folder):
    blanks = ann.open()
    resubmit(folder, "S5", result(why="Here it is at last."))
    assert ann.save(blanks).json["replaced"] == 1
    assert (written(folder, "S5"), written(folder, "S6")) == (None, 0)
    ann.save(ann.answer_of(folder, "S5"), adjustment=5)
    assert (written(folder, "S5"), written(folder, "S6")) == (5, 0)


def test_a_change_to_the_rubric_is_previewed_and_reaches_all_who_have_the_item(ann, bo, folder):
    item = ann.open()["rubric"][0]
    for student_id in ("S1", "S2"):
        ann.save(ann.answer_of(folder, student_id), items=[item["id"]])
    assert "Zoë Ray" in ann.post("/mark/why/rubric", **item | {"points": 1.5}).json["preview"]
    assert written(folder, "S1") == 3 and not ann.open()["rubric_notice"]
    ann.confirm("/mark/why/rubric", **item | {"points": 1.5})
    assert written(folder, "S1") == written(folder, "S2") == 1.5
    assert "3.5" in ann.open()["rubric_notice"]
    assert bo.post("/mark/why/rubric", **item | {"points": 2}).status_code == 409


def test_adding_an_item_twice_adds_one(ann):
    for _ in range(2):
        assert ann.post("/mark/why/rubric", text="Too long.", points="-0,5").json == {}
    assert [each["points"] for each in ann.open()["rubric"]] == [3, 2, -0.5]


def test_an_answer_that_loses_its_only_item_is_unmarked(ann, folder):
    first, second = ann.open()["rubric"]
    for who, items in (("S1", [first]), ("S2", [first, second]), ("S3", [])):
        ann.save(ann.answer_of(folder, who), items=[item["id"] for item in items])
    ann.confirm("/mark/why/rubric", **first, remove=True)
    assert [written(folder, who) for who in ("S1", "S2", "S3")] == [None, 2, 0]


def test_a_flag_or_a_comment_leaves_the_mark_with_its_marker(ann, bo, folder):
    ann.save(ann.answer_of(folder, "S1"), adjustment=1 / 3)
    state = bo.answer_of(folder, "S1")
    saved = bo.save(state, **state["answer"]["mark"] | {"flagged": True, "comment": "Hm."}).json
    assert (saved["saved"]["who"], saved["saved"]["flagged_by"]) == ("TA Ann", "TA Bo")
    assert bo.save(bo.answer_of(folder, "S1"), adjustment=2).json["saved"]["who"] == "TA Bo"


@pytest.mark.parametrize("marked", [True, False])
def test_a_resubmission_shows_what_changed_beside_the_earlier_mark(ann, folder, marked):
    ann.save(ann.answer_of(folder, "S1"), marked=marked, flagged=True, comment="Copied?")
    resubmit(folder, "S1", result(why=ESSAYS[0] + " A <new> end."))
    answer = ann.open("flagged")["answer"]
    assert written(folder, "S1") is None and answer["flagged_by"] == "TA Ann"
    assert answer["earlier"]["mark"]["comment"] == "Copied?"
    assert "<ins>A &lt;new&gt; end.</ins>" in answer["earlier"]["changes_html"]
    ann.save(ann.answer_of(folder, "S1"), flagged=False)
    assert ann.open("flagged")["answer"] is None


def test_a_doubled_space_keeps_the_mark(ann, folder):
    ann.save(ann.answer_of(folder, "S1"), adjustment=3)
    resubmit(folder, "S1", result(why=ESSAYS[0].replace(" ", "  ", 1)))
    assert written(folder, "S1") == 3


def test_flags_and_comments_come_back(ann, bo, folder):
    state = ann.answer_of(folder, "S3")
    ann.save(state, marked=False, flagged=True, comment="Say why.\n\nCite the plot.")
    found = bo.open("flagged")
    assert ids(found) == ids(state)
    assert found["comments"] == ["Say why.", "Cite the plot."]


@pytest.mark.parametrize(
    "mark",
    [{"adjustment": 50}, {"adjustment": "4o"}, {"adjustment": "nan"}, {"items": [999]}],
)
def test_a_bad_mark_is_refused_with_its_cause(ann, folder, mark):
    refused = ann.save(ann.open(), **mark)
    assert refused.status_code == 400 and refused.json["error"]
    assert not any(mark.marked for mark in marks_of(folder).values())


def test_a_save_needs_a_name(app):
    nameless = Browser(app)
    assert nameless.save(nameless.open()).status_code == 428
    assert nameless.post("/name", name="  ").status_code == 400
    nameless.post("/name", name="Zoë; 李")
    assert nameless.save(nameless.open()).json["saved"]["who"] == "Zoë; 李"


def test_a_mark_by_a_rubric_that_has_since_changed_waits_for_a_second_look(ann, bo, folder):
    state = ann.answer_of(folder, "S3")
    bo.post("/mark/why/rubric", points="0,5", text="Another item.")
    refusal = ann.save(state, adjustment=1)
    assert (refusal.status_code, written(folder, "S3")) == (409, None)
    assert refusal.json["rubric"][-1]["points"] == 0.5
    assert ann.save(state | refusal.json, adjustment=1).status_code == 200
