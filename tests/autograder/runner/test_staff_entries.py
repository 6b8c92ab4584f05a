"""What Gradescope shows staff of the written answers."""

from autograder.runner.staff_entries import staff_entries
from shared.feedback.suite import Item
from tests.support.desk import PNG_TEXT, add_below, read, replace_in, small_unit


def test_staff_see_the_answer_as_text_beside_its_rubric_and_then_the_other_text():
    typed = f'<script>alert(1)</script> ![" onload="x](data:image/png;base64,{PNG_TEXT})'
    notebook = replace_in(small_unit()[1], "_Type it here._", f"See {typed}")
    table = [{"data": {"text/html": "<table onclick=x><tr><td>0.1<td>0.2</table>"}}]
    add_below(
        add_below(notebook, "alert(1)", "rates", "code", outputs=table), "Part 2.", "A <note>"
    )
    rubrics = {"why": {"answer": "History.", "rubric": [{"points": 2, "text": "a < b"}]}}
    items = {"why": Item("why", "1", "Why a gap?", 2, False)}
    answer, other = staff_entries(read(notebook), items, rubrics)
    for part in (
        "&lt;script&gt;",
        "(2) a &lt; b",
        "0.1 0.2",
        f'src="data:image/png;base64,{PNG_TEXT}"',
    ):
        assert part in answer["output"]
    assert not any(markup in answer["output"] for markup in ("<script", 'onload="', "onclick"))
    assert "A &lt;note&gt;" in other["output"]
    assert "score" not in answer | other
