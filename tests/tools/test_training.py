import numpy as np
import pytest

from burble.demo import AUDIO
from burble.errors import BurbleError
from burble.formats.audio import read_samples
from burble.hearing import core
from burble.hearing.layout import MODEL
from burble.recording import SoundClass
from burble_core._core import lib
from tools.mixer.dice import Dice
from tools.mixer.prosody import enliven, respeak
from tools.mixer.stage import ADULT
from tools.train import network
from tools.train.examples import bits, label
from tools.train.labelled import UNLABELLED, labelled_scenes
from tools.train.learning import initial


def test_the_core_runs_the_network_that_was_trained():
    weights = initial(network.SHAPES, seed=1)
    model = np.zeros((), MODEL)
    model["network"] = network.quantize(weights)
    features = core.observe(read_samples(AUDIO)[:160_000], 12)[1]
    padded = np.pad(features, ((network.REACH, 0), (0, 0)))[:, None] / lib.FEATURE_ONE
    exact = network.forward(weights, padded, np.zeros((1, network.WIDTH), np.float32))[0]
    exact = np.array(exact[network.DELAY :, 0])
    assert np.std(core.embed(features, model.tobytes()) - exact) < 0.04 * exact.std()


@pytest.mark.parametrize("target_hz", [150, 320])
def test_respeaking_moves_the_pitch_and_the_pace(target_hz):
    ringing = np.exp(-np.arange(80) / 15) * np.sin(np.arange(80) * 2 * np.pi * 700 / 16_000)
    vowel = np.tile(ringing, 200).astype(np.float32)  # a second at 200 Hz
    changed = respeak(vowel, np.full(100, 200.0), np.full(100, float(target_hz)), 1.5)
    frames = core.observe((np.r_[np.zeros(3200), changed] * 10_000).astype(np.int16))[0]
    assert len(changed) == 24_000
    assert 62.5 * 2 ** (np.median(frames["pitch"][40:]) / 48) == pytest.approx(target_hz, rel=0.03)


def test_a_livelier_voice_reaches_higher_from_the_same_floor():
    falling = np.linspace(260, 170, 300)
    lively = np.array([enliven(Dice(seed), falling, 200, liveliness=2) for seed in range(20)])
    assert (lively >= falling).all()
    assert lively.max(axis=1).min() > 1.3 * falling.max()
    assert np.median(lively.min(axis=1)) < 1.05 * falling.min()


def test_a_labs_labels_become_steps_to_train_on(tmp_path):
    (tmp_path / "home.rttm").write_text(
        "".join(
            f"SPEAKER {AUDIO.stem} 1 {start} {length} <NA> <NA> {who} <NA> <NA>\n"
            for start, length, who in [
                (12, 2, "KCHI"),
                (12, 2, "KCHI"),
                (13, 3, "FEM"),
                (59, 3, "UA1"),
            ]
        )
    )
    table = tmp_path / "labelled.csv"
    table.write_text(f"path,labels,age_months,start_s,end_s\n{AUDIO},home.rttm,12,10,70\n")
    first, second = (label(scene)["allowed"][12::25] for scene in labelled_scenes(table))
    child, both, woman = (bits((SoundClass(c),)) for c in ("key_child", "overlap", "adult_female"))
    assert first[1:7].tolist() == [bits(UNLABELLED), child, both, woman, woman, bits(UNLABELLED)]
    assert [first[-1], *second[:3]] == [*[bits(ADULT)] * 3, bits(UNLABELLED)]


@pytest.mark.parametrize(
    ("label_start", "row", "cause"),
    [
        (12_000, "12,0,60", "run past the end"),
        (12, "12,60,60", "a second or more"),
        (12, "12,100,200", "inside the audio"),
        (12, "-3,0,60", "age_months must be"),
    ],
)
def test_labels_that_would_teach_the_wrong_thing_are_refused(tmp_path, label_start, row, cause):
    line = f"SPEAKER {AUDIO.stem} 1 {label_start} 2 <NA> <NA> KCHI <NA> <NA>"
    (tmp_path / "home.rttm").write_text(line)
    table = tmp_path / "labelled.csv"
    table.write_text(f"path,labels,age_months,start_s,end_s\n{AUDIO},home.rttm,{row}\n")
    with pytest.raises(BurbleError, match=cause):
        list(labelled_scenes(table))


@pytest.mark.parametrize("unheard", ["0,20,code", "0,60,code\n30,35,gap"])
def test_time_that_no_one_listened_to_is_not_learned_as_silence(tmp_path, unheard):
    (tmp_path / "home.csv").write_text(f"start_s,end_s,class\n12,14,CHI\n{unheard}\n")
    table = tmp_path / "labelled.csv"
    table.write_text(f"path,labels,age_months,start_s,end_s\n{AUDIO},home.csv,12,0,20\n")
    assert len(list(labelled_scenes(table))) == 1
    table.write_text(table.read_text().replace("12,0,20", "12,0,60"))
    with pytest.raises(BurbleError, match="holds a gap, or reaches outside"):
        list(labelled_scenes(table))
