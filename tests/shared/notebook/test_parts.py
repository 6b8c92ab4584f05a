"""Pictures and outputs reach the marker in their order, or the answer says what is left out."""

import base64
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from shared.notebook.answers import PartKind, Reason
from shared.notebook.parts import MAX_PICTURES, MAX_PROSE_CHARACTERS
from shared.notebook.pictures import media_type
from tests.support.desk import PNG, PNG_TEXT, add_below, read, small_unit

FILES = {"figures/plot (1).png": PNG, "beside.png": PNG, "notes.txt": b"x", "cut.png": PNG[:40]}


def answer_with(source, kind="markdown", **stored):
    notebook = add_below(small_unit()[1], "answer: why", source, kind, **stored)
    return read(notebook, files=FILES).answers["why"]


def shown(**forms):
    data = {name.replace("_", "/"): text for name, text in forms.items()}
    return {"output_type": "display_data", "data": data}


@pytest.mark.parametrize(
    "link",
    [
        "![a](attachment:my%20sketch.png)",
        "![a](attachment:my sketch.png)",
        f"![a](data:image/png;base64,{PNG_TEXT})",
        f'<img width=9 src="data:image/jpeg;base64,{PNG_TEXT}">',
        '![a](./figures/plot%20(1).png "Title")',
        "![a](<figures\\plot (1).png>)",
        "<IMG SRC='figures/plot (1).png' />",
        "![a](C:\\Users\\me\\beside.png)",
        "![a][plot]\n\n[plot]: beside.png\n\n",
        "\n\n| a |\n|---|\n| ![a](beside.png) |\n\n",
    ],
)
def test_a_picture_comes_with_the_text_that_shows_it(link):
    attachments = {"my sketch.png": {"image/png": PNG_TEXT}}
    answer = answer_with(f"Before. {link} After.", attachments=attachments)
    ((picture,),) = (part.pictures for part in answer.parts)
    assert (picture.media_type, picture.content, answer.omissions) == ("image/png", PNG, ())
    assert answer.text.startswith("Before.") and answer.text.endswith("After.")


def test_a_link_in_code_is_no_picture():
    answer = answer_with("`![a](gone.png)` and f[0](x.y) and [this](https://example.org/a.pdf)")
    assert (answer.parts[0].pictures, answer.omissions) == ((), ())


def test_a_large_inline_picture_uses_none_of_the_room_for_words():
    inline = base64.b64encode(PNG + bytes(5 * MAX_PROSE_CHARACTERS)).decode()
    answer = answer_with(f"![](data:image/png;base64,{inline}) The end.")
    assert answer.text.endswith("The end.") and not answer.omissions


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("![](gone.png)", Reason.MISSING_PICTURE),
        ("![](https://example.org/beside.png)", Reason.MISSING_PICTURE),
        ("![](notes.txt)", Reason.DAMAGED_PICTURE),
        ("![](cut.png)", Reason.DAMAGED_PICTURE),
        ("See [my scan](a.pdf).", Reason.LINKED_DOCUMENT),
        ("word " * MAX_PROSE_CHARACTERS, Reason.PAST_LIMIT),
        ("".join(f"![]({n}/beside.png)" for n in range(MAX_PICTURES + 1)), Reason.PAST_LIMIT),
    ],
    ids=range(7),
)
def test_what_cannot_be_kept_is_listed(text, reason):
    assert [omission.reason for omission in answer_with(text).omissions] == [reason]


@pytest.mark.parametrize("kind", ["png", "jpeg", "gif", "webp", "bmp"])
def test_a_picture_is_known_by_its_content(kind):
    Image.new("RGB", (3, 3)).save(file := io.BytesIO(), kind)
    assert media_type(file.getvalue()) == f"image/{kind}"


def test_a_drawing_is_a_picture_and_other_files_are_not():
    svg = b'<?xml version="1.0"?>\n<!-- c --><svg xmlns="http://www.w3.org/2000/svg"></svg>'
    assert media_type(svg) == "image/svg+xml"
    assert {media_type(file) for file in (b"", b"BMW sales", b"<html></html>", b"%PDF")} == {""}


def test_outputs_keep_their_order_and_their_richest_form():
    outputs = [
        {"output_type": "stream", "text": ["\x1b[31m0."]},
        {"output_type": "stream", "text": "36\n"},
        shown(text_html="<table><td>1</table>", text_plain="1"),
        {"output_type": "stream", "text": "then"},
        shown(text_html="<img src=x>", image_png=PNG_TEXT, text_plain="<Figure>"),
        shown(text_markdown="**so**", text_plain="<Markdown object>"),
        shown(text_latex="$x$", text_plain="<Math object>"),
        shown(text_plain="0.5"),
        {"output_type": "error", "ename": "KeyError", "evalue": "'a'"},
    ]
    answer = answer_with("show()", "code", outputs=outputs)
    assert [(output.kind, output.text) for output in answer.parts[0].outputs] == [
        (PartKind.TEXT, "0.36"),
        (PartKind.HTML, "<table><td>1</table>"),
        (PartKind.TEXT, "then"),
        (PartKind.PICTURE, ""),
        (PartKind.MARKDOWN, "**so**"),
        (PartKind.LATEX, "$x$"),
        (PartKind.TEXT, "0.5"),
        (PartKind.TEXT, "KeyError: 'a'"),
    ]
    assert answer.parts[0].outputs[3].pictures[0].content == PNG and not answer.omissions


@pytest.mark.parametrize(
    ("outputs", "reason"),
    [
        ([shown(text_html="<div></div><script>draw()</script>")], Reason.UNKNOWN_OUTPUT),
        ([{"output_type": "stream", "text": "x" * 1_000_000}], Reason.PAST_LIMIT),
        ([shown(text_plain="x")] * 1_000, Reason.PAST_LIMIT),
    ],
)
def test_an_output_that_cannot_be_shown_is_listed(outputs, reason):
    (omission,) = answer_with("show()", "code", outputs=outputs).omissions
    assert omission.reason is reason


KEYS = ["text", "data", "ename", "image/png", "text/html", "text/markdown", "text/plain", "a"]
ANY_JSON = st.recursive(
    st.none() | st.integers() | st.text("<![]()a:%\0\ud800", max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner),
    max_leaves=6,
)


@settings(max_examples=60)
@given(st.sampled_from(["code", "markdown"]), ANY_JSON, ANY_JSON)
def test_a_damaged_cell_keeps_its_words(kind, outputs, attachments):
    answer = answer_with("Words.", kind, outputs=[outputs], attachments=attachments)
    assert [part.text for part in answer.parts] == ["Words."]
