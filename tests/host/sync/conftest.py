import threading
import zlib
from contextlib import contextmanager
from datetime import date, timedelta

import pytest

from burble import demo, store
from burble.device.simulator import VirtualRecorder
from burble.formats.audio import RATE, read_samples
from burble.hearing.reviewer import Reviewer
from burble.pipeline import listen
from burble.recording import SoundClass
from burble.sync.link import Link
from burble.sync.pairing import pair, unlock

AGE_MONTHS = 12


class Dock:
    """The real firmware, answering on a pseudo-terminal from a thread."""

    def __init__(self, folder):
        self.folder = folder
        self.switch_on()

    def switch_on(self):
        self.recorder = VirtualRecorder(self.folder)
        self.port = self.recorder.port
        self._answer()

    def switch_off(self):
        self._fall_silent()
        self.recorder.__exit__()

    @contextmanager
    def away(self):
        self._fall_silent()
        yield self.recorder
        self._answer()

    def wear(self, samples, started_at=None):
        with self.away() as recorder:
            recorder.wear([samples], started_at)

    def unsynced(self, db):
        with Link(self.port) as link:
            unlock(db, link)
            return link.recordings()

    def _answer(self):
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self.recorder.stay_docked, args=[self._stop.is_set])
        self._thread.start()

    def _fall_silent(self):
        self._stop.set()
        self._thread.join()


@pytest.fixture(scope="session")
def voices():
    """A minute of the demo's synthetic home."""
    return read_samples(demo.AUDIO)[: 60 * RATE]


@pytest.fixture(scope="session")
def analyzed(voices):
    recording = listen([voices], age_months=AGE_MONTHS)
    assert len(recording.vocalizations) >= 4
    return recording


@pytest.fixture(autouse=True)
def no_real_boards(monkeypatch):
    monkeypatch.setattr("burble.sync.ports.candidate_ports", list)


@pytest.fixture
def child(db):
    return store.add_child(db, "Child A", date.today() - timedelta(380))


@pytest.fixture
def new_dock(tmp_path):
    docks = []

    def make():
        docks.append(Dock(tmp_path / f"recorder{len(docks)}"))
        return docks[-1]

    yield make
    for dock in docks:
        dock.switch_off()


@pytest.fixture
def dock(db, child, new_dock):
    dock = new_dock()
    pair(db, child, dock.port)
    return dock


@pytest.fixture
def stored(db):
    return lambda child: [store.load_recording(db, e.id) for e in store.list_recordings(db, child)]


@pytest.fixture
def in_files(burble_home):
    """Those of the given byte strings that are anywhere in the data folder."""

    def search(needles):
        content = b"".join(path.read_bytes() for path in burble_home.rglob("*") if path.is_file())
        return [needle for needle in needles if needle in content]

    return search


@pytest.fixture
def rejecting(monkeypatch):
    """A second look that takes about half of the sounds for a woman's."""
    review = Reviewer.review

    def sceptical(self, sound, age_months):
        _, vocal_type = review(self, sound, age_months)
        mother = zlib.crc32(str(sound[0].start_frame).encode()) % 2
        return SoundClass.ADULT_FEMALE if mother else SoundClass.KEY_CHILD, vocal_type

    monkeypatch.setattr(Reviewer, "review", sceptical)
