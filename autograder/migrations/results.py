"""Read the results and the written answers that earlier releases stored."""

import base64
from typing import Any

from autograder.runner.notes import Note, NoteKind, Refusal, RefusalKind
from autograder.runner.result import (
    Contest,
    FailedCase,
    FoundMistake,
    QuestionResult,
    Result,
    StaffDetail,
    State,
    Status,
)
from shared.notebook.answers import AnswerPart, OtherText, PartKind, Picture, Writing, WrittenAnswer

Json = dict[str, Any]
_REFUSED = "This upload could not be graded.\n"


def from_first_record(data: Json) -> Result:
    """Return a result that class.sqlite of version 1 holds."""
    written = data["written"]
    answers = {name: written_answer(name, each["text"], each) for name, each in written.items()}
    other_text = [
        OtherText(stray["cell"], AnswerPart(PartKind.MARKDOWN, stray["text"]), name)
        for name, answer in written.items()
        for stray in [*answer.get("strays", ()), *answer.get("notes", ())]
    ]
    questions = [_stored_question(question) for question in data["questions"].values()]
    return _result(data, questions, Writing(answers, tuple(other_text)))


def from_first_results_file(data: Json) -> Result:
    """Return the result in a results.json of format 1, which has no code and no pictures."""
    facts, tests = data["extra_data"], data.get("tests", [])
    by_name = {test["name"]: test for test in tests}
    scored = [test for test in tests if "question" in test.get("extra_data", {})]
    texts = facts.get("written", {})
    details = facts | facts.get("inputs", {}) | {"refusal": data["output"].removeprefix(_REFUSED)}
    if scored:
        details["visibility"] = scored[0]["visibility"]
    writing = Writing({name: WrittenAnswer.from_text(name, texts[name]) for name in texts})
    return _result(details, [_scored_question(test, by_name) for test in scored], writing)


def written_answer(question: str, text: str, data: Json) -> WrittenAnswer:
    """Return an answer that was stored as its text, its pictures and the cells under it."""
    pictures = {
        each["name"]: Picture(
            f"attachment:{each['name']}", each["media_type"], base64.b64decode(each["base64"])
        )
        for each in data["pictures"]
    }
    linked = tuple(picture for picture in pictures.values() if picture.name in text)
    parts = [AnswerPart(PartKind.MARKDOWN, text, linked)] if text.strip() else []
    for cell in data["cells"]:
        shown = [
            AnswerPart(PartKind.TEXT, cell["output"]),
            AnswerPart(PartKind.HTML, cell.get("html", "")),
        ]
        outputs = [part for part in shown if part.text]
        outputs += [
            AnswerPart(PartKind.PICTURE, pictures=(pictures[name],)) for name in cell["pictures"]
        ]
        parts.append(AnswerPart(PartKind.CODE, cell["code"], outputs=tuple(outputs)))
    return WrittenAnswer(question, tuple(parts))


def _result(data: Json, questions: list[QuestionResult], writing: Writing) -> Result:
    status = Status(data["status"])
    has_code = any(question.state is not State.UNANSWERED for question in questions)
    has_writing = any(answer.answered for answer in writing.answers.values())
    return Result(
        status=status,
        unit=data.get("unit", ""),
        file=data.get("file", ""),
        notes=tuple(Note(NoteKind.TEXT, (sentence,)) for sentence in data.get("notes", ())),
        refusal=Refusal(RefusalKind.UNKNOWN, data["refusal"]) if status is Status.REFUSED else None,
        untouched=status is Status.GRADED and not (has_code or has_writing),
        error=data.get("error", ""),
        questions={question.name: question for question in questions},
        writing=writing,
        confinement=data.get("confinement", ""),
        visibility=data.get("visibility", Result.visibility),
        tests=data.get("tests", ""),
        upload=data.get("upload", ""),
    )


def _stored_question(data: Json) -> QuestionResult:
    case, contest = data["staff"]["failed_case"], data.get("contest")
    converted: Json = {
        "state": State(data["state"]),
        "mistakes": tuple(FoundMistake(**mistake) for mistake in data["mistakes"]),
        "contest": contest and Contest(**contest),
        "staff": StaffDetail(data["staff"]["behaviour"], case and FailedCase(**case)),
    }
    return QuestionResult(**data | converted)


def _scored_question(hidden: Json, by_name: dict[str, Json]) -> QuestionResult:
    """Format 1 has some facts only in its text, and an optional question's points nowhere."""
    facts, lines = hidden["extra_data"], hidden["output"].split("\n")
    label = hidden["name"].removesuffix(": hidden checks")
    public = by_name.get(f"{label}: public checks", {})
    if hidden["status"] == "passed":
        state = State.RIGHT
    elif not facts["attempted"]:
        state = State.SYNTAX_ERROR if facts["damaged"] else State.UNANSWERED
    elif facts["stopped"]:
        state = State.LIMIT
    else:
        state = State.RAISED if "It raised an error on at least one case." in lines else State.WRONG
    advice = [line for line in lines if not line.startswith("Graded with correct versions")]
    return QuestionResult(
        name=facts["question"],
        number=label.removeprefix("Question ").partition(". ")[0],
        points=hidden["max_score"] or facts["earned"],
        earned=facts["earned"],
        state=state,
        optional=facts["optional"],
        extra_credit=facts["optional"] and hidden["score"] > 0,
        mistakes=(FoundMistake(facts["mistake"], "".join(advice[-1:])),)
        if facts["mistake"]
        else (),
        public_passed=public.get("status") == "passed",
        public_message=public.get("output", ""),
        hidden_message=hidden["output"],
    )
