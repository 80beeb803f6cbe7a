"""The stages from samples to features, each against floating point."""

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

from burble.hearing.core import observe
from burble.hearing.layout import pointer
from burble.recording import RATE
from burble_core._core import ffi, lib
from tests.native.parts import EXTREMES, home, noise, vowel
from tools import tables
from tools.mixer import channels
from tools.mixer.dice import Dice

DECIBEL = 256 * np.log2(10) / 10
SIGNALS = {"home": home(4), "faint noise": noise(1, 3), "clipped noise": EXTREMES["clipped noise"]}


def spectra(pcm, emphasis=0.97):
    padded = np.pad(pcm.astype(float), (lib.WINDOW + 1 - lib.HOP, 0))
    windows = sliding_window_view(padded[1:] - emphasis * padded[:-1], lib.WINDOW)[:: lib.HOP]
    return np.fft.rfft(windows * np.hamming(lib.WINDOW), tables.FFT)


def log_bands(pcm):
    triangles = tables.mel_triangles()
    unit_area = triangles / (triangles.sum(axis=1, keepdims=True) * RATE / tables.FFT)
    return np.log(abs(spectra(pcm)) ** 2 @ unit_area.T + tables.ENERGY_FLOOR)


def floor_db(pcm):
    return observe(pcm)[1][:, lib.STEP_FRAMES * lib.FRAME_FEATURES] * 4 / DECIBEL


def test_the_tables_are_current():
    assert tables.HEADER.read_text(encoding="utf-8") == tables.render()


@pytest.mark.parametrize("name", [name for name in EXTREMES if name != "zeros"])
def test_the_spectrum_is_the_fourier_transform_even_at_full_scale(name):
    pcm, out = EXTREMES[name][: 7 * lib.HOP], ffi.new("spectrum *")
    lib.spectrum_measure(pointer("int16_t", pcm[-lib.WINDOW - 1 :]), out, ffi.new("spectrum *"))
    found = (np.array(list(out.re)) + 1j * np.array(list(out.im))) / 2**lib.SPECTRUM_FRACTION_BITS
    expected = spectra(pcm, emphasis=993 / 1024)[-1]
    assert abs(found[1:] - expected[1:-1]).max() < 2e-4 * abs(expected).max()


@pytest.mark.parametrize("name", SIGNALS)
def test_bands_and_cepstra_are_sphinxs(name):
    frames, expected = observe(SIGNALS[name])[0], log_bands(SIGNALS[name])
    bands = frames["bands"][:, : lib.BANDS]
    assert np.quantile(abs(bands - expected * 256 / np.log(2)), 0.99) < 0.2 * DECIBEL
    assert np.array_equal(frames["loudness"], np.trunc(bands.mean(axis=1)))
    assert np.quantile(abs(frames["cepstra"] - expected @ tables.liftered_dct().T), 0.99) < 0.6


def test_digital_silence_gives_sphinxs_floor():
    bands = observe(EXTREMES["zeros"])[0]["bands"][:, : lib.BANDS]
    assert abs(bands - 256 * np.log2(tables.ENERGY_FLOOR)).max() < 0.1 * DECIBEL


@pytest.mark.parametrize("pcm", [*EXTREMES.values(), noise(1, 5) + 3000, noise(1, 5) - 3000])
def test_power_is_the_variance_whatever_the_offset(pcm):
    expected = pcm.reshape(-1, lib.HOP).var(axis=1)
    assert observe(pcm)[0]["power"] == pytest.approx(expected, abs=2.1)


@pytest.mark.parametrize("hz", [80, 110, 220, 300, 440, 700, 1000])
@pytest.mark.parametrize("amplitude", [150, 15000])
def test_pitch_is_within_a_quarter_tone(hz, amplitude):
    pcm = noise(1, 10) + np.concatenate([np.zeros(RATE // 2, np.int16), vowel(hz, 0.5, amplitude)])
    steady = observe(pcm)[0][-35:]
    assert abs(steady["pitch"] - 48 * np.log2(hz / 62.5)).max() <= 2
    assert steady["voicing"].min() > 200


@pytest.mark.parametrize("hz", [220, 300, 450])
def test_rumble_6_db_under_a_voice_does_not_lower_its_pitch(hz):
    voice = vowel(hz, 2)
    rumble = channels.rumble(Dice(0), len(voice)) * voice.std() / 2
    pitch = observe(np.r_[noise(0.5, 10), channels.digitized(voice + rumble)])[0]["pitch"][55:]
    assert np.mean(abs(pitch - 48 * np.log2(hz / 62.5)) <= 4) > 0.95


def test_noise_is_unvoiced():
    frames = observe(np.concatenate([noise(0.5, 10), noise(3, 3000)]))[0]
    assert np.mean(frames["pitch"] > 0) < 0.05


def test_the_floor_drops_at_once_and_rises_half_a_decibel_a_second():
    floor = floor_db(np.concatenate([noise(2, 1000), noise(2, 100), noise(10, 1000)]))
    assert floor[49] - floor[60] == pytest.approx(20, abs=1)
    assert floor[-1] - floor[99] == pytest.approx(5, abs=0.7)


@pytest.mark.parametrize("at_s", [0, 1])
@pytest.mark.parametrize("mute", [np.zeros(RATE // 5, np.int16), noise(0.2, 0.5)])
def test_digital_silence_leaves_the_floor_alone(at_s, mute):
    room = noise(3, 30)
    assert floor_db(np.insert(room, at_s * RATE, mute))[-1] == pytest.approx(
        floor_db(room)[-1], abs=1.5
    )


def test_the_vad_wakes_for_a_sound_over_the_floor_and_counts_the_quiet_since():
    detector, quiet_frames = ffi.new("vad *"), []
    for decibels in [40] * 50 + [42] * 10 + [46] * 10 + [40] * 30:
        lib.vad_update(detector, round(decibels * DECIBEL), 0)
        quiet_frames.append(detector.quiet_frames)
    assert quiet_frames[:60] == list(range(1, 61))
    assert quiet_frames[61:70] == [0] * 9
    assert 25 <= quiet_frames[-1] <= 30


def test_gain_moves_only_the_loudness_features():
    soft, loud = (observe(home(4) // 8 * gain)[1].astype(int) for gain in (2, 8))
    moved = np.flatnonzero(np.median(abs(loud - soft), axis=0) > 10).tolist()
    loudness = [frame * lib.FRAME_FEATURES + lib.BANDS for frame in range(lib.STEP_FRAMES)]
    assert moved == [*loudness, lib.STEP_FRAMES * lib.FRAME_FEATURES]
