import os

import pytest
from hypothesis import settings

from burble import store
from tools.corpus import SHARED

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def burble_home(tmp_path, monkeypatch):
    """No test touches the user's own data folder."""
    monkeypatch.setenv("BURBLE_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def db(burble_home):
    with store.connect() as db:
        yield db


@pytest.fixture(scope="session")
def require():
    """`require(found, "qemu")` skips where a part is missing, but fails in CI."""

    def check(found, name):
        if not found:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {name}")
        return found

    return check


@pytest.fixture(scope="session")
def shared():
    """The corpus and tables, which are not part of the repository."""
    if not SHARED.is_dir():
        pytest.skip("needs the corpus (set BURBLE_SHARED)")
    return SHARED
