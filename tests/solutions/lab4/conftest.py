import pytest

from solutions.lab4.assets import build_assets


@pytest.fixture(scope="session")
def lab4_assets():
    return build_assets()
