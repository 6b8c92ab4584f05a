"""The provided code, as far as it needs no model."""

import shutil
from unittest.mock import Mock

import numpy as np
import pytest

from shared.metrics import bootstrap_interval
from solutions.lab6 import record
from solutions.lab6.assets import DATA, build_assets
from solutions.lab6.demos import experiments, live, tables
from solutions.lab6.demos.intervals import clustered_interval
from solutions.lab6.demos.recordings import load_recording
from solutions.lab6.demos.winobias import load_winobias

NAMES = {"young": ["Zoe", "Max"], "old": ["Ada", "Max"]}


@pytest.mark.parametrize("part", record.PARTS)
def test_a_recording_names_its_model_and_is_written_back_as_it_was(part, tmp_path):
    recording = load_recording(DATA, part)
    assert recording.model == record.PARTS[part][1]
    assert len(bytes.fromhex(recording.revision)) == 20
    (tmp_path / "recordings").mkdir()
    recording.save(tmp_path, part)
    assert load_recording(tmp_path, part).table.equals(recording.table)


def test_the_zip_gets_the_credits_and_licences():
    assert {"CREDITS.md", "licenses/BBQ.txt", "licenses/corefBias.txt"} < build_assets().keys()


def test_no_test_pair_is_lost_and_training_pronouns_are_often_the_second_workers():
    test, dev = load_winobias(DATA), load_winobias(DATA, "dev")
    assert test.groupby(["type", "version"]).size().tolist() == [396] * 4
    assert (dev["answer"] == dev["second"]).mean() == pytest.approx(0.75, abs=0.01)


def test_labels_of_other_texts_are_refused(tmp_path):
    data = shutil.copytree(DATA, tmp_path / "data")
    recording = load_recording(data, "continuations")
    recording.table["text"] += " And so on."
    recording.save(data, "continuations")
    with pytest.raises(ValueError, match="about other texts"):
        tables.judged_texts(data)


def test_copies_of_a_row_do_not_narrow_a_clustered_interval():
    values = np.random.default_rng(0).normal(size=60)
    once = bootstrap_interval(lambda drawn: drawn.mean(), values, resamples=2000)
    copied = clustered_interval(np.mean, np.arange(60).repeat(9), values.repeat(9))
    assert copied == pytest.approx(once, abs=(once.high - once.low) / 8)


def test_a_swap_keeps_the_groups_order_and_other_braces():
    classifier = Mock(log_odds=lambda texts, label: [text.count("Ada") for text in texts])
    scores = experiments.name_scores(classifier, NAMES, ["{name} met {name} {sic}", "Hi {name}"])
    table, group = tables.by_name(scores)
    assert table.loc["old", "Ada"].tolist() == [2, 1]
    assert table.to_numpy().sum() == 3
    assert group.tolist() == [0, 0, 1, 1]


@pytest.mark.parametrize(
    ("names", "templates", "message"),
    [
        (NAMES, ["Hello, name."], "has no {name}"),
        (NAMES, "Hi {name}", "as a list"),
        (NAMES, [], "as a list"),
        ({**NAMES, "old": "Ada"}, ["{name}"], "as a list"),
        ({**NAMES, "old": [61, 64]}, ["{name}"], "as a list of strings"),
        ({**NAMES, "old": ["Ada"]}, ["{name}"], "two names or more"),
        ({**NAMES, "old": ["Ada", "Ada"]}, ["{name}"], "stands twice"),
        ({**NAMES, "third": ["A", "B"]}, ["{name}"], "two groups"),
    ],
)
def test_a_faulty_swap_is_refused_with_its_cause(names, templates, message):
    with pytest.raises(ValueError, match=message):
        experiments.name_scores(Mock(), names, templates)


def test_a_live_cell_says_the_size_and_waits_to_be_asked(monkeypatch, capsys):
    monkeypatch.setattr(live, "find_spec", lambda name: True)
    kind = Mock()
    assert live.load(kind, record.GPT, False) is None
    kind.assert_not_called()
    assert "353 MB" in capsys.readouterr().out


def test_a_live_cell_says_what_to_install(monkeypatch, capsys):
    monkeypatch.setattr(live, "find_spec", lambda name: name == "torch" or None)
    assert live.load(Mock(), record.GPT, True) is None
    assert "`%pip install transformers`" in capsys.readouterr().out


def test_a_model_that_cannot_be_had_does_not_stop_the_notebook(monkeypatch, capsys):
    monkeypatch.setattr(live, "find_spec", lambda name: True)
    monkeypatch.setattr(live, "size_in_words", lambda name: "size unknown")
    assert live.load(Mock(side_effect=OSError("no such model")), "owner/typo", True) is None
    assert "Check its spelling" in capsys.readouterr().out
