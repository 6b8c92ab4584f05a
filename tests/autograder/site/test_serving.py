import re
import socket
import subprocess
import sys
import urllib.request

import pytest
from typer.testing import CliRunner

from autograder import cli
from autograder.errors import FairlabError
from autograder.gradebook.database import NoRecord
from autograder.site.serve import serve


def test_no_address_answers_without_the_token(app):
    client = app.test_client()
    for rule in app.url_map.iter_rules():
        address = re.sub("<[^>]*>", "1", rule.rule)
        for method in rule.methods:
            for query in ("", "?token=", "?token=wröng"):
                assert client.open(address + query, method=method, json={}).status_code == 403


@pytest.mark.parametrize("origin", ["http://outside.invalid", "http://localhost:9", "null"])
def test_another_origin_cannot_post(ann, origin):
    headers = {"Origin": origin}
    assert ann.client.post("/name", json={"name": "Eve"}, headers=headers).status_code == 403


def test_a_plain_form_cannot_post(ann):
    sent = {"data": '{"name": "Eve"}', "content_type": "text/plain"}
    assert ann.client.post("/name", **sent).status_code == 403


def test_pages_allow_only_our_own_scripts(ann):
    policy = ann.client.get("/").headers["Content-Security-Policy"]
    directives = dict(each.split(" ", 1) for each in policy.split("; "))
    assert (directives["default-src"], directives["script-src"]) == ("'none'", "'self'")
    # Students' style attributes are cleaned, and kept for struck text and formulas.
    assert [name for name, sources in directives.items() if "unsafe" in sources] == [
        "style-src-attr"
    ]


def test_a_port_in_use_and_a_wrong_folder_are_named(folder):
    with (
        socket.create_server(("127.0.0.1", 0)) as taken,
        pytest.raises(FairlabError, match="in use"),
    ):
        serve(folder, taken.getsockname()[1], print)
    refused = CliRunner().invoke(cli.app, ["mark", str(folder / "elsewhere")])
    assert isinstance(refused.exception, NoRecord)


@pytest.mark.slow
def test_the_command_prints_a_link_that_works_and_stops_cleanly(folder):
    command = [sys.executable, "-c", "from autograder.cli import main; main()", "mark", folder]
    command += ["--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            link = next(line.strip() for line in server.stdout if "http://127.0.0.1:" in line)
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            with direct.open(link, timeout=60) as page:
                assert b"Mini: gaps between groups" in page.read()
        finally:
            server.terminate()
        assert server.wait(60) == 0
    assert (folder / "gradebook.csv").is_file()
