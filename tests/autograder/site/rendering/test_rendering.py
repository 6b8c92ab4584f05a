import base64
import re
from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.site.rendering import code, comment, inline, markdown, source, written_answer
from autograder.site.rendering.prose import html
from shared.notebook.answers import AnswerPart, PartKind, Picture, WrittenAnswer

PNG = "data:image/png;base64,iVBORw0KGgo="
ACTIVE = [
    "<script>document.title = 'ran'</script>",
    "<img src=x onerror='document.title=1'>",
    "![](https://outside.invalid/a.png)",
    "<img src='//outside.invalid/a.png' srcset='https://outside.invalid/b.png'>",
    "[a](javascript:document.title=1) [b](data:text/html,x) [c](/students)",
    "<svg onload='document.title=1'><image href='https://outside.invalid/a'/></svg>",
    "<iframe src='https://outside.invalid'></iframe><object data='a'></object>",
    "<style>@import 'https://outside.invalid';</style><link rel=stylesheet href=a>",
    "<p style='background:url(https://outside.invalid)' id='status' class='item'>a</p>",
    "<form action='/'><input name=a></form><meta http-equiv=refresh content=0><base href=a>",
    r"$\href{javascript:document.title=1}{a}$ $\text{<img src=x onerror=a>}$",
    "</div></main><math><mtext><table><mglyph><style><img src=x onerror=a>",
]


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.attributes, self.text = [], [], ""
        self.feed(str(source))

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.attributes += attrs

    def handle_data(self, data):
        self.text += data


def assert_inert(rendered):
    page = Page(rendered)
    active = {"script", "style", "iframe", "object", "svg", "link", "meta", "form", "base", "input"}
    assert not active & set(page.tags)
    assert rendered.count("<div") == rendered.count("</div>")
    for name, value in page.attributes:
        assert not name.startswith("on") and name not in ("id", "srcset")
        assert name != "style" or not re.search("background|position|display", value)
        assert name != "class" or value == "rendered"
        assert name != "src" or value.startswith("data:image/")
        assert name != "href" or value.startswith(("http://", "https://"))


def drawing(rendered):
    return base64.b64decode(re.search(r'base64,([^"]*)', rendered)[1]).decode()


@pytest.mark.parametrize("render", [markdown, html, inline, comment])
def test_nothing_runs_or_loads(render):
    for text in ACTIVE:
        assert_inert(render(text))


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*ACTIVE, "$", "$$", "`", "\n\n", "<", '"', "\\", "{", "\ud800"])))
def test_no_mixture_runs_or_loads(pieces):
    assert_inert(markdown("".join(pieces)))


def test_a_drawing_keeps_its_shapes_only():
    svg = """<svg xmlns="http://www.w3.org/2000/svg" onload="a()"><script>a()</script>
    <style>@import "https://outside.invalid";</style><foreignObject/><use href="#dot"/>
    <image href="https://outside.invalid/a"/><circle r="4" fill="url(https://outside.invalid)"/>
    </svg>"""
    address = f"data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}"
    kept = drawing(markdown("![](attachment:a.svg)", {"a.svg": address}))
    assert 'circle r="4"' in kept and 'href="#dot"' in kept
    assert not re.search("script|onload|outside|foreign", kept)


@pytest.mark.parametrize(
    "text",
    ["![](attachment:my%20plot.png)", "<img src='my plot.png'>", f"![]({PNG})"],
)
def test_pictures_are_shown(text):
    assert PNG in markdown(text, {"my plot.png": PNG})


def test_a_missing_picture_is_named():
    assert "not in the upload: plot.png" in drawing(markdown("![](plot.png)"))


def test_maths_and_tables_are_drawn():
    page = Page(markdown("$\\frac{a}{\\beta} < 1$\n\n|x|y|\n|-|-|\n|1|2|"))
    assert {"math", "mfrac", "table"} <= set(page.tags)
    assert "β<1" in page.text


@pytest.mark.parametrize(
    "text",
    ["if a<b and c>d then", "a <group> of", "costs $5", "<script>a() then", "<!-- so", "@@0@@"],
)
def test_no_word_is_lost(text):
    assert Page(markdown(text)).text.strip() == text


@pytest.mark.parametrize("tex", ["x^", r"\def\a{\a\a}\a", "5% of them", r"\unknown{3}", "x" * 4001])
def test_a_formula_that_cannot_be_drawn_is_shown_as_typed(tex):
    assert tex in Page(markdown(f"${tex}$")).text


@pytest.mark.parametrize("text", ["word " * 13_000, "*a* " * 11_000], ids=["length", "tags"])
def test_text_past_a_limit_is_shown_as_typed(text):
    assert Page(markdown(text)).text == text


def test_a_picture_that_is_shown_many_times_cannot_swell_the_page(monkeypatch):
    monkeypatch.setattr("autograder.site.rendering.cleaning.MAX_PICTURE_CHARACTERS", 2 * len(PNG))
    assert markdown("![](a) " * 9, {"a": PNG}).count(PNG) == 2


def test_code_stays_text_and_marks_its_lines():
    shown = code('\nx = """<b>\n"""\ny = 1', marked={4})
    assert Page(shown).text == '\nx = """<b>\n"""\ny = 1'
    assert Page(re.search("<mark>.*</mark>", shown)[0]).text == "y = 1"


def words(rendered):
    return Page(rendered).text.split()


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        (r"It is $\approx$51% and $\approx$49%, with $n$=120.", "It is ≈51% and ≈49%, with n=120."),
        ("|a|b|\n|-|-|\n|$P(a|b)$|0.3|", "a b P(a|b) 0.3"),
        ("$$\na\n- b\n$$", "a\N{MINUS SIGN}b"),
        (r"\\(a_1 + b_1\\) but \(c\)", "a1+b1 but (c)"),
        (r"\begin{equation}a=1\end{equation}", "a=1"),
        ("`$a$` and\n\n    $b<c$", "$a$ and $b<c$"),
        ("$a\n\nb$", "$a b$"),
        ("<table><tr><td nowrap>0.3</td></tr></table>", "0.3"),
        ("<div>\n<style scoped>\n    th {\n\n    top: 0 }\n</style>\n0.3</div>", "0.3"),
        ("yes <!-- or $no$ --> indeed", "yes indeed"),
    ],
)
def test_a_text_reads_as_in_jupyter(text, shown):
    assert words(markdown(text)) == shown.split()


def test_what_is_struck_out_or_negated_stays_so():
    assert "line-through" in markdown('<span style="text-decoration: line-through">no</span>')
    assert "updiagonalstrike" in markdown(r"$\cancel{x}$")
    assert "\N{COMBINING LONG SOLIDUS OVERLAY}" in markdown(r"$A \not\perp Y$")


@pytest.mark.parametrize("opening", ["{", r"\frac{", "x^{", r"\left("])
def test_a_deep_formula_is_drawn_or_shown(opening):
    depth = 3990 // (len(opening) + 1)
    assert "7" in Page(markdown(f"${opening * depth}7{'}' * depth}$")).text


def test_a_comment_keeps_its_arithmetic_and_its_lines():
    page = Page(comment("Use x**2 + y**2, not a*b*c.\nThe rest is **good**."))
    assert page.text.strip() == "Use x**2 + y**2, not a*b*c.\nThe rest is good."
    assert {"br", "strong"} <= set(page.tags)


def test_an_answer_shows_its_cells_and_all_their_outputs_in_order():
    plot = Picture("a.png", "image/png", b"a plot")
    outputs = (
        AnswerPart(PartKind.TEXT, "<b>printed "),
        AnswerPart(PartKind.HTML, "<script>a()</script><table><tr><td>table</table>"),
        AnswerPart(PartKind.MARKDOWN, "**bold**"),
        AnswerPart(PartKind.PICTURE, pictures=(plot,)),
        AnswerPart(PartKind.LATEX, r"$\displaystyle \alpha$"),
    )
    first, last = (
        AnswerPart(PartKind.MARKDOWN, "It *falls*. <!-- unseen -->"),
        AnswerPart(PartKind.MARKDOWN, "So."),
    )
    answer = WrittenAnswer(
        "q", (first, AnswerPart(PartKind.CODE, "show(gap)", outputs=outputs), last)
    )
    shown = written_answer(answer)
    alpha = "\N{GREEK SMALL LETTER ALPHA}"
    assert words(shown) == [
        "It",
        "falls.",
        "show(gap)",
        "<b>printed",
        "table",
        "bold",
        alpha,
        "So.",
    ]
    assert {"table", "strong", "math"} <= set(Page(shown).tags)
    assert shown.index("bold") < shown.index(plot.data_url) < shown.index("<math")
    assert first.text in Page(source(answer)).text
