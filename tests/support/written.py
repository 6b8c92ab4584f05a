"""The small unit with its written questions answered, and what the reader makes of it."""

from shared.notebook.written.read import answers_in
from tests.support.desk import answer_all, small_unit

HANDOUT = small_unit()[0]
ANSWERS = {"why": "Answer 1.", "who": "Answer 2.", "how": "Answer 3."}
SENTENCE = "The threshold costs the poorer group most of its loans."


def worked():
    return answer_all(small_unit()[1])


def read(notebook, handout=HANDOUT, files=None):
    return answers_in(bytes(notebook), handout, (files or {}).get)


def texts(answers):
    return {key: answer.text for key, answer in answers.items()}


def doubted(answers):
    return {key for key, answer in answers.items() if answer.doubts}


def shown(answers):
    """The text from elsewhere, by question."""
    return {key: [text for _, text in a.elsewhere] for key, a in answers.items() if a.elsewhere}
