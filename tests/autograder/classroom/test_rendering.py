import base64
import re
from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.site.rendering import code, inline, markdown, written_answer
from autograder.site.rendering.prose import html
from shared.notebook.written import AddedCell, Picture, WrittenAnswer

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
        assert not name.startswith("on") and name not in ("style", "id", "srcset")
        assert name != "class" or value == "rendered"
        assert name != "src" or value.startswith("data:image/")
        assert name != "href" or value.startswith(("http://", "https://"))


def drawing(rendered):
    return base64.b64decode(re.search(r'base64,([^"]*)', rendered)[1]).decode()


@pytest.mark.parametrize("render", [markdown, html, inline])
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
    ["if a<b and c>d then", "a <group> of", "costs $5 or $10", "<script>a()</script>", "<!-- so"],
)
def test_no_word_is_lost(text):
    assert Page(markdown(text)).text.strip() == text


@pytest.mark.parametrize("tex", [r"x^", r"\def\a{\a\a}\a", "{" * 1500 + "x" + "}" * 1500])
def test_a_formula_that_cannot_be_drawn_is_shown_as_typed(tex):
    assert tex in Page(markdown(f"${tex}$")).text


@pytest.mark.parametrize("text", ["word " * 13_000, "*a* " * 11_000], ids=["length", "tags"])
def test_text_past_a_limit_is_shown_as_typed(text):
    assert Page(markdown(text)).text == text


def test_a_picture_that_is_shown_many_times_cannot_swell_the_page(monkeypatch):
    monkeypatch.setattr("autograder.site.rendering.prose.MAX_PICTURE_CHARACTERS", 2 * len(PNG))
    assert markdown("![](a) " * 9, {"a": PNG}).count(PNG) == 2


def test_code_stays_text_and_marks_its_lines():
    shown = code('\nx = """<b>\n"""\ny = 1', marked={4})
    assert Page(shown).text == '\nx = """<b>\n"""\ny = 1'
    assert Page(re.search("<mark>.*</mark>", shown)[0]).text == "y = 1"


def test_an_answer_shows_its_cells_and_their_outputs():
    plot = Picture("a.png", "image/png", b"a plot")
    cell = AddedCell("print(gap)", "<b>0.36", ("a.png",))
    shown = written_answer(WrittenAnswer("q", "It *falls*.", (plot,), (cell,)))
    assert Page(shown).text.split() == ["It", "falls.", "print(gap)", "<b>0.36"]
    assert plot.data_url in shown


def test_an_html_output_is_shown_as_a_table():
    cell = AddedCell("rates", "0.36", html="<script>a()</script><table><tr><td>0.36</table>")
    tags = Page(written_answer(WrittenAnswer("q", "See:", cells=(cell,)))).tags
    assert "table" in tags and "script" not in tags
