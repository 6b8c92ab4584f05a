"""A notebook runs on a stand-in for Colab."""

import json
import zipfile

from tests.support.desk import replace_in
from tests.support.running import run_all

COLAB = """
import json, pathlib, shutil, subprocess, sys, types
colab = sys.modules["google.colab"] = types.ModuleType("google.colab")
colab.files = sys.modules["google.colab.files"] = types.SimpleNamespace(
    upload=lambda: [shutil.copy({zip!r}, "mini-student (1).zip")],
    download=lambda name: print("downloaded", name),
)
sys.modules["google.colab._message"] = types.SimpleNamespace(
    blocking_request=lambda *a, **k: {{"ipynb": json.loads(pathlib.Path({live!r}).read_text())}}
)
listed = set()
def note_listing(event, args, listed=listed):
    if event in ("os.scandir", "os.listdir"):
        listed.add(str(args[0]))
sys.addaudithook(note_listing)
import importlib.metadata as metadata
real_distributions, real_run = metadata.distributions, subprocess.run
metadata.distributions = lambda **k: [d for d in real_distributions(**k) if d.name != "tqdm"]
def run_pip(words, **k):
    print(*words[2:])
    metadata.distributions, subprocess.run = real_distributions, real_run
subprocess.run = run_pip
"""
NO_REPLY = """
sys.modules["google.colab._message"].blocking_request = lambda *a, **k: None
grader.export()
print("Folders of Drive that were listed:", sum("MyDrive" in path for path in listed))
"""


def test_on_colab_set_up_hand_in_update_and_a_page_that_does_not_answer(
    built, graders, tmp_path, monkeypatch
):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    earlier = replace_in(built.solution("mini"), 'EDITION = "', 'EDITION = "earlier')
    live = earlier.add('mounted_at = "/content/drive"').save(tmp_path / "drive/mini.ipynb")
    for name in ("notes/a.txt", "photos/b.png", "helper.py"):
        path = tmp_path / "content/drive/MyDrive" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("")
    stand_in = COLAB.format(zip=str(built.zip("mini", "student")), live=str(live))
    notebook = built.solution("mini").add(stand_in, at=0).add("grader.update()").add(NO_REPLY)
    text = run_all(notebook, tmp_path / "content/not-on-disk.ipynb").text
    assert "pip install --quiet --no-deps tqdm==" in text
    assert "Code: 2 of 2" in text
    assert "downloaded mini-upload.zip" in text and "WARNING" not in text
    assert "`grader.update()`" in text and "downloaded mini-updated.ipynb" in text
    updated = json.loads((tmp_path / "content/mini-updated.ipynb").read_bytes())
    assert built.solution("mini").answer("widest_gap")["source"] in [
        "".join(cell["source"]) for cell in updated["cells"]
    ]
    assert "No zip was written. Colab did not send the notebook in time" in text
    assert "Folders of Drive that were listed: 0" in text
    assert zipfile.ZipFile(tmp_path / "content/mini-upload.zip").namelist() == ["mini.ipynb"]
    assert graders("mini")(tmp_path / "content/mini-upload.zip").is_full
