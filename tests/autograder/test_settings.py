import pytest

from autograder.errors import FairlabError
from autograder.settings import read_settings

# Every key of format 1. Later versions must read this as it stands.
FORMAT_1 = """
format = 1
name = "Équité"
seed = "abc"
policy = "No AI."
visibility = "after_due_date"
[limits]
seconds = 20
memory_mb = 200
[units.hw3]
leave_out = ["a"]
optional = ["b"]
required = ["c"]
extra_credit = true
visibility = "hidden"
points = { d = 2.5, e = 3 }
limits = { seconds = 10 }
question_limits.d = { memory_mb = 100 }
"""


def read(tmp_path, content):
    (tmp_path / "course.toml").write_bytes(
        content.encode() if isinstance(content, str) else content
    )
    return read_settings(tmp_path / "course.toml")


def test_format_1_opens_whole(tmp_path):
    settings = read(tmp_path, FORMAT_1)
    assert (settings.name, settings.seed, settings.policy) == ("Équité", "abc", "No AI.")
    assert settings.unit("hw3").points == {"d": 2.5, "e": 3}
    assert settings.limits_of("hw3", "d") == {"seconds": 10, "memory_mb": 100}
    assert settings.limits_of("lab4", "d") == {"seconds": 20, "memory_mb": 200}


def test_as_notepad_saves_it(tmp_path):
    assert read(tmp_path, "\ufeff" + FORMAT_1.replace("\n", "\r\n")) == read(tmp_path, FORMAT_1)


def test_a_number_will_do_as_a_seed(tmp_path):
    assert read(tmp_path, FORMAT_1.replace('"abc"', "2026")).seed == "2026"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("seed", "sede", "unknown key `sede`. Did you mean `seed`?"),
        ("extra_credit", "extra-credit", "units.hw3: unknown key `extra-credit`"),
        ("[limits]", "[Limits]", "Did you mean `limits`?"),
        ('name = "Équité"', "", "name: this key is missing"),
        ('"abc"', '""', "seed"),
        ("format = 1", "format = 2", "Upgrade fairlab"),
        ('"hidden"', '"secret"', "units.hw3.visibility"),
        ("[limits]", 'timezone = "New York"\n[limits]', "America/New_York"),
        ("[limits]", 'timezone = "../etc"\n[limits]', "timezone"),
        ("extra_credit", "late.slip_days = 2\nextra_credit", "unknown key `slip_days`"),
        ("2.5", "-1", "units.hw3.points.d"),
        ("2.5", "nan", "units.hw3.points.d"),
        ("2.5", "true", "units.hw3.points.d"),
        ('"abc"', "\u201cabc\u201d", "line 4"),
        ("2.5", "[" * 5000, "not valid TOML"),
        ("No AI.", "x" * 10**6, "larger than the limit"),
    ],
    ids=lambda value: value[:20],
)
def test_a_fault_is_named(tmp_path, old, new, message):
    with pytest.raises(FairlabError) as raised:
        read(tmp_path, FORMAT_1.replace(old, new))
    assert message in str(raised.value)


def test_another_encoding_is_named(tmp_path):
    with pytest.raises(FairlabError, match="Save it as UTF-8"):
        read(tmp_path, FORMAT_1.encode("cp1252"))


@pytest.mark.parametrize(
    ("due", "meant"),
    [
        ("2027-11-06 20:00:00", "2027-11-06T20:00:00-04:00"),
        ("2027-11-08 20:00:00", "2027-11-08T20:00:00-05:00"),
        ("2027-11-08 20:00:00+01:00", "2027-11-08T20:00:00+01:00"),
    ],
)
def test_a_due_time_without_an_offset_is_in_the_courses_time_zone(tmp_path, due, meant):
    settings = read(tmp_path, f'timezone = "America/New_York"\n{FORMAT_1}due = {due}')
    assert settings.late_policy_of("hw3")["due"] == meant
