import html
import re
from dataclasses import replace
from datetime import date, datetime, time, timedelta

import pytest

from burble import store
from burble.dashboard import create_app
from tools.pages import models
from tools.pages.days import simulate_day


@pytest.fixture
def db(db):
    models.install(db, models.BABBLE)
    return db


@pytest.fixture
def child(db):
    return store.add_child(db, "Child A", date.today() - timedelta(900))


@pytest.fixture
def record(db, child):
    """Stores a simulated recording that starts at 8 am, some days ago, and returns it."""

    def record(days_ago=0, hours=0.2, *, lena=False, start=None, **options):
        recording = simulate_day(hours, seed=days_ago, **options)
        if lena:
            sounds = [replace(each, phones=()) for each in recording.vocalizations]
            recording = replace(recording, vocalizations=sounds, versions={"lena": "3"})
        morning = datetime.combine(date.today() - timedelta(days_ago), time(8)).astimezone()
        store.import_recording(db, child, recording, start or morning)
        return recording

    return record


@pytest.fixture
def recorder(db, child):
    db.execute(
        "INSERT INTO recorders (id, key, child_id, worn_by, clips)"
        " VALUES ('r1', '', ?, 'child', 0)",
        (child.id,),
    )
    return "r1"


@pytest.fixture
def client():
    """Sends the Origin that a browser would from the dashboard's own pages."""
    client = create_app().test_client()
    client.environ_base["HTTP_ORIGIN"] = "http://localhost"
    return client


@pytest.fixture
def read(client):
    """The words on a page, or in the answer to a form."""

    def read(address, form=None, status=200):
        method = "GET" if form is None else "POST"
        response = client.open(address, method=method, data=form, follow_redirects=True)
        assert response.status_code == status
        return " ".join(html.unescape(re.sub("<[^>]*>", " ", response.text)).split())

    return read
