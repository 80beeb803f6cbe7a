from datetime import date

import pytest

from burble import store


@pytest.fixture
def child(db):
    return store.add_child(db, "Child A", date(2024, 1, 31))
