"""The installed firmware and the shipped native module, on an emulated Cortex-M4.

Its heap is 400,000 bytes, and is locked whenever the microphone is on.
"""

import shutil
import subprocess
import sys
import time
from datetime import date, timedelta

import pytest

from burble.device import firmware
from burble.device.install import install
from burble.errors import BurbleError
from burble.formats.audio import read_samples
from burble.hearing import records
from burble.sync import link as link_module
from burble.sync.link import Lane, Link
from burble_device import wire
from tools.firmware import rig
from tools.firmware.emulator import Emulator


def burble(*arguments):
    command = [sys.executable, "-m", "burble", *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def copied(source, target):
    target.mkdir()
    shutil.copy(source / "flash", target)
    return target


@pytest.fixture(scope="module")
def installed(require, micropython_source, tmp_path_factory):
    require(shutil.which("qemu-system-arm"), "qemu")
    require(shutil.which("arm-none-eabi-gcc"), "the Arm compiler")
    with Emulator(tmp_path_factory.mktemp("installed")) as board:
        assert "emulated" in burble("device", "install", "--port", board.port)
        Link(board.port, wait_s=60).close()
    return board.folder


@pytest.fixture(scope="module")
def paired(installed, tmp_path_factory):
    with Emulator(copied(installed, tmp_path_factory.mktemp("paired") / "board")) as board:
        with Link(board.port, wait_s=60) as link:
            link.pair(rig.KEY, rig.settings(clips=True))
        return board.folder


@pytest.fixture
def board(paired, tmp_path):
    with Emulator(copied(paired, tmp_path / "board")) as board:
        yield board


def unlocked(board):
    link = Link(board.port, wait_s=60)
    link.unlock(rig.KEY)
    return link


def test_real_audio_through_the_daemon_equals_analyze(installed, shared, tmp_path):
    scene = shared / "corpus" / "labelled" / "scenes" / "dev000-12m.opus"
    burble("child", "add", "Child A", "--born", date.today() - timedelta(days=380))
    with Emulator(copied(installed, tmp_path / "board")) as board:
        Link(board.port, wait_s=60).close()
        burble("pair", "Child A", "--port", board.port)
        board.wear(read_samples(scene))
        burble("daemon", "--once", "--port", board.port)
    burble("export", "Child A", "--format", "csv", "--out", tmp_path / "docked")
    burble("analyze", scene, "--age-months", 12, "--out", tmp_path / "file")
    for name in ("segments.csv", "vocalizations.csv"):
        [docked], [file] = ((tmp_path / way).rglob(name) for way in ("docked", "file"))
        assert docked.read_bytes() == file.read_bytes()
        assert len(docked.read_bytes().splitlines()) > 3


def test_nothing_is_allocated_before_or_after_two_to_the_thirty_samples(board):
    """Most of the 19 hours are one gap. tools/firmware/endure.py plays them all."""
    pcm, gap_frames = rig.cooing(28), 19 * 360_000
    assert board.wear(pcm, stall_at_ms=14_000, stall_ms=10 * gap_frames)["locked"]
    with unlocked(board) as link:
        [copy] = rig.sync(link)
    before, after = rig.expected_lanes(pcm[: 139 * 1600]), rig.expected_lanes(pcm[140 * 1600 :])
    assert {records.record_type(record) for record in copy.lanes[1]} == {
        records.FRAMES,
        records.CLIP,
    }
    for lane in Lane:
        found = [each for each in copy.lanes[lane] if records.record_type(each) != records.CLIP]
        assert found[: len(before[lane])] == before[lane]
        late = found[len(before[lane]) :]
        assert [record[5:] for record in late] == [record[5:] for record in after[lane]]
        assert (
            records.start_frame(late[0]) == records.start_frame(after[lane][0]) + 1400 + gap_frames
        )
        assert records.start_frame(late[0]) * 160 > 2**30


def offer(monkeypatch, bundle):
    monkeypatch.setattr(link_module, "firmware_for", lambda _: bundle)
    return wire.digest([bundle])


def restarted(board):
    """The same boot may answer for a second more."""
    time.sleep(1.5)
    return unlocked(board)


def test_a_broken_update_falls_back_and_a_good_one_stays(board, monkeypatch):
    good = firmware.firmware_for("emulated").replace(b"The recorder's day", b"THE RECORDER'S DAY")
    with unlocked(board) as link:
        original = link.status().firmware
        assert not link.update_firmware()
        offer(monkeypatch, b"\x01\x01\x00\x00\x00xy")
        assert link.update_firmware()
    with restarted(board) as link:
        assert (link.status().firmware, link.update_firmware()) == (original, False)
        digest = offer(monkeypatch, good)
        assert link.update_firmware()
    with restarted(board) as link:
        assert link.status().firmware == digest


def test_the_heap_lasts_through_days_of_wearing_and_syncing(board):
    heaps = []
    for day in range(6):
        heaps.append(board.wear(rig.cooing(4, seed=day)))
        with unlocked(board) as link:
            assert len(rig.sync(link)) == 1
            link.configure(rig.settings(clips=True, child=f"child-{day}"))
    assert heaps[-1]["heap_bytes"] - heaps[0]["heap_bytes"] < 8000
    assert min(heap["largest_free_bytes"] for heap in heaps) > 24_000


def test_a_sync_has_heap_to_spare(board):
    """How the heap breaks up varies from run to run, so a sync that only just fits may crash."""
    board.wear(rig.cooing(28), crowd_bytes=36 * 1024)
    with unlocked(board) as link:
        [copy] = rig.sync(link)
    assert sum(copy.cursors) > 50_000


def test_only_the_button_opens_the_repl_and_a_new_owner_gets_no_recording(board):
    board.wear(rig.cooing(3))
    with pytest.raises(BurbleError, match="hold its pause button"):
        install(board.port, None, erase_card=False, forget_pairing=True)
    with unlocked(board) as link:
        assert len(link.recordings()) == 1
    board.switch_off()
    (board.folder / "button").touch()
    with Emulator(board.folder) as board:
        install(board.port, None, erase_card=False, forget_pairing=True)
        with Link(board.port, wait_s=60) as link:
            link.unlock(wire.UNPAIRED_KEY)
            assert link.status().recordings == 0
