import pytest

from shared import installer

NO_WHEEL = "ERROR: No matching distribution found for torch==2.13.0"


@pytest.mark.parametrize(
    ("output", "cause"),
    [
        (NO_WHEEL, "no ready-made build of torch==2.13.0"),
        ("ERROR: Failed building wheel for gensim", "no ready-made build of gensim"),
        (f"WARNING: Retrying (Retry(total=0)) after connection broken\n{NO_WHEEL}", "connection"),
        ("HINT: ... does not have Windows Long Path support enabled.", "FAIRLAB_HOME"),
        ("OSError: [Errno 28] No space left on device", "disk is full"),
        ("Something else", "message is above"),
    ],
)
def test_pips_failure_is_put_in_plain_words(output, cause):
    assert cause in installer.why_not_installed(output)
