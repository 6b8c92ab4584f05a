from concurrent.futures import ThreadPoolExecutor

import pytest
from tests.autograder.classroom.made_up import hand_in, result

from autograder.gradebook import open_record
from autograder.gradebook.marks import answers_to
from autograder.site.queue import CLAIM_SECONDS, Queues, by_likeness
from tests.autograder.site.small_class import Browser, standing, student


def written(folder, student_id):
    return standing(folder, student_id).points["why"]


def answer_of(browser, folder, student_id, **options):
    return browser.open("stay", standing(folder, student_id).submission.id, **options)


def test_the_queue_reaches_every_answer_once_and_blanks_together(ann):
    state, sizes = ann.open(), []
    assert state["answer"]["blank"]
    while state["answer"]:
        sizes.append(len(state["versions"]))
        ann.save(state)
        state = ann.open(at=state["answer"]["submission"])
    assert sizes == [2, 1, 1, 1, 1, 1]
    assert state["progress"]["unmarked"] == 0


def test_similar_answers_come_one_after_another():
    texts = {"a": "the coin is unfair", "b": "labels carry bias", "c": "an unfair coin", "d": ""}
    order = by_likeness(texts | {"e": "bias in the labels"})
    assert abs(order.index("a") - order.index("c")) == abs(order.index("b") - order.index("e")) == 1


def test_two_tas_are_never_given_the_same_answer(app, ann):
    namesake = Browser(app, "TA Ann")
    mine, theirs = ann.open(), namesake.open()
    assert not mine["versions"].keys() & theirs["versions"].keys()
    visited = namesake.open("stay", mine["answer"]["submission"])
    assert visited["answer"]["notes"] == ["TA Ann has this answer open too."]


def test_tas_who_mark_at_once_meet_no_conflict(app):
    def mark_all(browser):
        statuses = []
        while (state := browser.open())["answer"]:
            statuses.append(browser.save(state).status_code)
        return statuses

    with ThreadPoolExecutor() as pool:
        shares = pool.map(mark_all, [Browser(app, name) for name in "ABC"])
    assert [status for share in shares for status in share] == [200] * 6


def test_an_answer_that_was_left_open_is_given_out_again(app, ann, bo):
    now = [0]
    app.config["QUEUES"] = Queues(lambda: now[0])
    first = ann.open()["versions"]
    now[0] = CLAIM_SECONDS + 1
    assert bo.open()["versions"] == first
    bo.post("/mark/why/hold", submissions=[])
    assert ann.open()["versions"] == first


def test_a_conflicting_save_is_shown_and_overwrites_nothing(ann, bo, folder):
    mine, theirs = answer_of(ann, folder, "S1"), answer_of(bo, folder, "S1")
    bo.save(theirs, adjustment=1)
    refused = ann.save(mine, adjustment=4)
    assert refused.status_code == 409 and "TA Bo" in refused.json["error"]
    assert refused.json["answer"]["points"] == written(folder, "S1") == 1
    assert ann.save(refused.json, adjustment=4).json["answer"]["points"] == 4


def test_marking_together_spares_an_answer_with_a_mark_of_its_own(ann, folder):
    ann.save(answer_of(ann, folder, "S5", alone=True), adjustment=2)
    ann.save(answer_of(ann, folder, "S6"))
    assert (written(folder, "S5"), written(folder, "S6")) == (2, 0)


def test_a_change_to_the_rubric_reaches_everyone_who_has_the_item(ann, bo, folder):
    item = ann.open()["rubric"][0]
    for student_id in ("S1", "S2"):
        ann.save(answer_of(ann, folder, student_id), items=[item["id"]])
    assert ann.post("/mark/why/rubric", **item | {"points": 1.5}).status_code == 200
    assert written(folder, "S1") == written(folder, "S2") == 1.5
    assert bo.post("/mark/why/rubric", **item | {"points": 2}).status_code == 409
    ann.post("/mark/why/rubric", text="Too long.", points=-1)
    assert [each["uses"] for each in bo.open()["rubric"]] == [2, 0, 0]


def test_a_changed_answer_returns_to_the_queue(ann, folder):
    state = ann.save(answer_of(ann, folder, "S1"), adjustment=3).json
    with open_record(folder) as record:
        hand_in(record, student("Sam Lee", 1), result(why="A new answer."), key="u1")
    refused = ann.save(state, adjustment=4)
    assert refused.status_code == 409 and written(folder, "S1") is None
    assert "A new answer." in refused.json["answer"]["html"]
    assert "TA Ann gave 3" in refused.json["answer"]["notes"][0]


def test_flags_and_comments_come_back(ann, bo, folder):
    state = answer_of(ann, folder, "S3")
    ann.save(state, marked=False, flagged=True, comment="Say why.\n\nCite the plot.")
    found = bo.open("flagged")
    assert found["answer"]["submission"] == state["answer"]["submission"]
    assert found["comments"] == ["Say why.", "Cite the plot."]


@pytest.mark.parametrize(
    "mark",
    [{"adjustment": 50}, {"adjustment": "4o"}, {"adjustment": "nan"}, {"items": [999]}],
)
def test_a_bad_mark_is_refused_with_its_cause(ann, folder, mark):
    refused = ann.save(ann.open(), **mark)
    assert refused.status_code == 400 and refused.json["error"]
    with open_record(folder) as record:
        assert not any(answer.mark.marked for answer in answers_to(record, "why"))


def test_a_save_needs_a_name(app):
    nameless = Browser(app)
    assert nameless.save(nameless.open()).status_code == 428
    assert nameless.post("/name", name="  ").status_code == 400
    nameless.post("/name", name="Zoë; 李")
    assert nameless.save(nameless.open()).json["answer"]["who"] == "Zoë; 李"


def test_a_mark_by_a_rubric_that_has_since_changed_waits_for_a_second_look(ann, bo, folder):
    state = answer_of(ann, folder, "S3")
    bo.post("/mark/why/rubric", points="0,5", text="Another item.")
    refusal = ann.save(state, adjustment=1)
    assert (refusal.status_code, written(folder, "S3")) == (409, None)
    assert refusal.json["rubric"][-1]["points"] == 0.5
    assert ann.save(refusal.json, adjustment=1).status_code == 200


def test_insisting_after_a_conflict_marks_all_the_identical_answers(ann, bo, folder):
    state = answer_of(ann, folder, "S5")
    bo.save(answer_of(bo, folder, "S5", alone=True), adjustment=1)
    ann.save(ann.save(state, adjustment=2).json, adjustment=2)
    assert written(folder, "S5") == written(folder, "S6") == 2
