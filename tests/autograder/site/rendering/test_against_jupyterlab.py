"""Every word and number that a real JupyterLab shows reaches the marker, in order."""

import json
import os
import random
import re
import socket
import subprocess
import sys
import time
import unicodedata
from contextlib import contextmanager
from itertools import count

import nbformat
import pytest

from autograder.site.rendering import STYLE, markdown
from tests.support.browser import needs_chromium, open_page, screenshot

pytestmark = [pytest.mark.slow, needs_chromium]

# Each # becomes a number of its own, so that no piece can stand in for another.
WITHIN_A_LINE = [
    *(
        "the gap is #",
        "#% of women",
        "costs $#",
        r"about \$#",
        "if a <b and c> d #",
        "a <group> of #",
    ),
    *("**bold #**", "_slanted #_", "~~struck #~~", "`code $# here`", "[link #](https://a.invalid)"),
    *(r"$\approx$#%", "$n$=#", "$P(a|b)=#$", r"$x_1 * y_2 * #$", r"$\frac{#}{#}$", r"$#\%$"),
    *(r"$\cancel{#}$", r"$A \not\perp Y_{#}$", r"$\text{rate of } #$", "$a<#$ and $b>#$", "$#%$"),
    *(r"\(x + #\)", r"\\(x_a + y_b + #\\)", r"\[#\]", r"$\unknown{#}$", r"$\mathbf{w}^{#}$"),
    *("<!-- hidden # -->", '<span style="text-decoration: line-through">old #</span>'),
    *("<b>tagged #</b>", "x**2 + y**2 = #", "#<br>#", "&lt;#&gt;", r"$\boxed{#}$", "{ # }"),
    "a <group> of #",
]
BLOCKS = [
    *("{0}", "{0}\n{1}", "## {0}", "- {0}\n- {1}", "1. {0}\n   - {1}", "> {0}", "    {0}"),
    *("```\n{0}\n```", "<div>{0}</div>", "<details open><summary>#</summary>{0}</details>"),
    "| first | second |\n|---|--:|\n| {0} | # |\n| # | {1} |",
    "$$\n# + a\n- # b\n$$",
    "$$a = # \\\\ b = #$$",
    "\\begin{{align}} a &= # \\\\ b &= # \\end{{align}}",
    "<div>\n<style scoped>\n    .dataframe th {{\n        top: 0;\n    }}\n\n    .dataframe td {{\n"
    '        left: 0;\n    }}\n</style>\n<table border="1" class="dataframe">\n'
    "<tr><th>rate</th><td nowrap>#</td></tr>\n</table>\n</div>",
]
REPORTED = [
    r"It is $\approx$51% on pro and $\approx$49% on anti sentences, so it is at chance, with "
    "$n$=120.",
    "| measure | value |\n|---|---|\n| $P(a|b)$ | 0.31 |",
]
# MathJax's own error messages are no words of the student's.
SHOWN_TEXTS = """cells => cells.map(cell => {
    for (const part of cell.querySelectorAll(
        ".jp-InternalAnchorLink, mjx-assistive-mml, mjx-merror, mjx-utext[style*=red]"
    )) part.remove();
    return cell.innerText;
})"""


def answers(seed, how_many):
    draw, numbers = random.Random(seed), count(1000)

    def line():
        return " ".join(draw.choices(WITHIN_A_LINE, k=draw.randint(1, 3)))

    for _ in range(how_many):
        blocks = [block.format(line(), line()) for block in draw.choices(BLOCKS, k=3)]
        yield re.sub(r"(?<!#)#(?!#)", lambda _: str(next(numbers)), "\n\n".join(blocks))


@contextmanager
def jupyterlab(folder):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    for name, values in {
        "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
        "notebook-extension/tracker": {"windowingMode": "none"},
    }.items():
        path = folder / f"lab/user-settings/@jupyterlab/{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True)
        path.write_text(json.dumps(values))
    command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", "--core-mode"]
    command += ["--ip=127.0.0.1", f"--port={port}", "--IdentityProvider.token=t"]
    command += ["--LabApp.extension_manager=readonly"]
    names = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR")
    environment = os.environ | dict.fromkeys(names, str(folder))
    with (folder / "log").open("w") as log:
        server = subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log)
    try:
        while "is running at" not in (folder / "log").read_text():
            assert server.poll() is None, (folder / "log").read_text()
            time.sleep(0.2)
        yield f"http://127.0.0.1:{port}/lab/tree/answers.ipynb?token=t"
    finally:
        server.terminate()
        server.wait()


def words(text):
    """Where Jupyter fails to draw a formula it shows the TeX, whose commands are no words."""
    without_commands = re.sub(r"\\[A-Za-z]+", " ", unicodedata.normalize("NFKC", text))
    return re.findall(r"[A-Za-z]+|\d+", without_commands)


def first_missing(wanted, shown):
    rest = "".join(words(shown))  # a formula's letters come one at a time
    for word in wanted:
        _, found, rest = rest.partition(word)
        if not found:
            return word
    return None


def test_the_marker_reads_all_that_jupyterlab_shows(tmp_path):
    seed, how_many = map(int, os.environ.get("FAIRLAB_RENDERING_SAMPLE", "0,80").split(","))
    typed = [*REPORTED, *answers(seed, how_many), "$x = 1$ is the last"]
    cells = [nbformat.v4.new_markdown_cell(text) for text in typed]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), tmp_path / "answers.ipynb")
    with jupyterlab(tmp_path) as address, open_page() as page:
        page.goto(address)
        drawn = page.locator(".jp-MarkdownCell .jp-RenderedMarkdown")
        drawn.nth(len(typed) - 1).locator("mjx-container").wait_for(state="attached")
        in_jupyter = drawn.evaluate_all(SHOWN_TEXTS)
        page.goto("about:blank")
        page.set_content(f"<style>{STYLE}</style>{'<hr>'.join(map(markdown, typed))}")
        screenshot(page, "rendering")
        for_the_marker = page.locator(".rendered").evaluate_all(SHOWN_TEXTS)
    assert {"51", "anti", "49", "120"} <= set(words(in_jupyter[0]))
    lost = {
        text: missing
        for text, theirs, ours in zip(typed, in_jupyter, for_the_marker, strict=True)
        if (missing := first_missing(words(theirs), ours))
    }
    assert not lost, "\n\n".join(f"{word!r} of {text!r}" for text, word in lost.items())
