import numpy as np
import pytest
import soundfile
from typer.testing import CliRunner

from burble import store
from burble.cli import build_app
from burble.demo import AUDIO
from burble.errors import BurbleError
from burble.formats.audio import read_samples
from burble.hearing.enrolment import enrol
from burble.hearing.segmenter import (
    current_segmenter,
    enrolled_voices,
    segmenter_versions,
    shipped_segmenter,
    unpack,
)
from burble.pipeline import listen
from burble.recording import SoundClass

CHILD, WOMAN = SoundClass.KEY_CHILD, SoundClass.ADULT_FEMALE


@pytest.fixture(scope="module")
def takes(tmp_path_factory):
    """Each of the demo's synthetic voices alone, and a quiet room."""
    pcm, folder = read_samples(AUDIO), tmp_path_factory.mktemp("takes")
    segments, paths = listen([pcm], age_months=12).segments, {}
    for role in (CHILD, WOMAN, SoundClass.SILENCE):
        margin = 0 if role is SoundClass.SILENCE else 0.2
        own = [
            pcm[round(max(s.start_s - margin, 0) * 16_000) : round((s.end_s + margin) * 16_000)]
            for s in segments
            if s.sound_class is role
        ]
        paths[role] = folder / f"{role}.wav"
        soundfile.write(paths[role], np.concatenate(own), 16_000)
    return paths


def test_enrolment_changes_one_class_and_keeps_the_base_version(takes):
    base = shipped_segmenter()
    adapted = enrol(base, takes[WOMAN], WOMAN, 12)
    changed = np.argwhere(unpack(adapted)["mixtures"] != unpack(base)["mixtures"])
    assert set(changed[:, 0]) == {list(SoundClass).index(WOMAN)}
    versions = segmenter_versions(adapted)
    assert versions.pop("enrolment")
    assert versions == segmenter_versions(base)


def test_an_enrolled_wearer_is_one_voice_on_the_shipped_model(takes):
    adapted = enrol(shipped_segmenter(), takes[CHILD], CHILD, 12)
    assert enrolled_voices(adapted) == [CHILD]
    assert current_segmenter(adapted) == adapted


@pytest.mark.parametrize("changed", ["front_end", "clear_threshold", "switch_costs"])
def test_an_enrolment_of_an_older_model_gives_way_to_the_shipped_one(takes, changed):
    enrolled = enrol(shipped_segmenter(), takes[WOMAN], WOMAN, 12)
    older = unpack(enrolled)
    older[changed] += 1
    assert current_segmenter(enrolled) == enrolled
    assert current_segmenter(older.tobytes()) == current_segmenter(None) == shipped_segmenter()


def test_enrolling_again_does_not_drift(takes):
    once = enrol(shipped_segmenter(), takes[CHILD], CHILD, 12)
    twice = enrol(once, takes[CHILD], CHILD, 12)
    assert once == twice


@pytest.mark.parametrize(
    ("heard", "claimed", "cause"),
    [
        (WOMAN, CHILD, "does not sound like a child"),
        (CHILD, WOMAN, "does not sound like a woman"),
        (SoundClass.SILENCE, CHILD, "s of it is a voice"),
    ],
)
def test_a_wrong_or_silent_recording_is_refused(takes, heard, claimed, cause):
    with pytest.raises(BurbleError, match=cause):
        enrol(shipped_segmenter(), takes[heard], claimed, 12)


def test_the_command_keeps_the_model_for_the_next_dock_until_told_to_forget(takes):
    def kept_after(*arguments):
        assert CliRunner().invoke(build_app(), arguments).exit_code == 0
        with store.connect() as db:
            return store.child_segmenter(db, store.find_child(db, "Child A"))

    assert kept_after("child", "add", "Child A", "--born", "2025-12-01") is None
    model = kept_after("enroll", "Child A", str(takes[WOMAN]), "--voice", "woman")
    assert "enrolment" in segmenter_versions(model)
    assert "enrolled voices: woman" in CliRunner().invoke(build_app(), ["child", "list"]).stdout
    assert kept_after("enroll", "Child A", "--forget") is None
    assert "enrolled" not in CliRunner().invoke(build_app(), ["child", "list"]).stdout
