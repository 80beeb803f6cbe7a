import importlib.util

import numpy as np
import pytest
import soxr
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import burble
from burble.acoustics import DESCRIPTOR_NAMES, FEATURE_NAMES, descriptors, frames, measure
from burble.acoustics.formants import polynomial_roots
from burble.acoustics.functionals import runs, shape
from burble.recording import RATE
from tools.acoustics import agreement
from tools.acoustics.voices import vowel

PITCH = "F0semitoneFrom27.5Hz_sma3nz_percentile50.0"


def noise(seconds, level=0.05):
    return np.random.default_rng(0).normal(0, level, round(seconds * RATE))


def test_agrees_with_opensmile_on_real_children(shared, require):
    require(importlib.util.find_spec("opensmile"), "opensmile")
    sample = [clip for clip in agreement.child_clips("dev") if clip.source != "donateacry"][::6]
    found, expected = agreement.both(sample)
    assert (agreement.rank_correlations(found, expected) >= 0.9).sum() >= 72
    assert agreement.scale_errors(found, expected).max() < 0.03


def test_has_88_features_and_25_descriptors():
    sound = vowel(300, 0.5)
    assert len(burble.egemaps(sound, RATE)) == len(set(FEATURE_NAMES)) == 88
    assert descriptors(sound, RATE).shape == (45, 25) == (45, len(set(DESCRIPTOR_NAMES)))


@pytest.mark.parametrize("hz", [110, 220, 440, 800])
def test_finds_the_pitch(hz):
    semitones = burble.egemaps(vowel(hz, 0.5), RATE)[PITCH]
    assert semitones == pytest.approx(12 * np.log2(hz / 27.5), abs=0.2)


def test_measures_jitter_and_shimmer():
    steady = burble.egemaps(vowel(250, 0.5), RATE)
    shaky = burble.egemaps(vowel(250, 0.5, shimmer=0.1), RATE)
    rough = burble.egemaps(vowel(250, 0.5, jitter=0.02), RATE)
    assert steady["jitterLocal_sma3nz_amean"] < 0.002
    assert steady["shimmerLocaldB_sma3nz_amean"] < 0.05
    assert shaky["shimmerLocaldB_sma3nz_amean"] == pytest.approx(20 * np.log10(1.1), rel=0.1)
    assert rough["jitterLocal_sma3nz_amean"] == pytest.approx(0.02, rel=0.2)


def test_noise_lowers_the_harmonics_to_noise_ratio():
    clean, noisy = (burble.egemaps(vowel(300, 0.5) + noise(0.5, n), RATE) for n in (0, 0.04))
    assert 0 < noisy["HNRdBACF_sma3nz_amean"] < clean["HNRdBACF_sma3nz_amean"] - 3


def test_counts_voiced_stretches():
    syllable = np.concatenate([vowel(300, 0.3), np.zeros(3200)])
    found = burble.egemaps(np.tile(syllable, 4), RATE)
    assert found["VoicedSegmentsPerSec"] == pytest.approx(2, abs=0.1)
    assert found["MeanVoicedSegmentLengthSec"] == pytest.approx(0.3, abs=0.04)
    assert found["MeanUnvoicedSegmentLength"] == pytest.approx(0.17, abs=0.04)


def test_the_level_is_that_of_the_samples():
    level = burble.egemaps(noise(1, 0.1), RATE)["equivalentSoundLevel_dBp"]
    assert level == pytest.approx(-20, abs=0.1)


def test_another_rate_gives_the_same_features():
    sound = vowel(300, 0.5)
    plain, faster = (
        burble.egemaps(sound, RATE),
        burble.egemaps(soxr.resample(sound, RATE, 44_100), 44_100),
    )
    for name in (PITCH, "loudness_sma3_amean", "F1frequency_sma3nz_amean"):
        assert faster[name] == pytest.approx(plain[name], rel=0.01)


def test_the_size_of_a_block_changes_nothing(monkeypatch):
    sound = vowel(300, 0.5) + noise(0.5, 0.01)
    whole = descriptors(sound, RATE)
    monkeypatch.setattr(frames, "BLOCK", 7)
    np.testing.assert_allclose(descriptors(sound, RATE), whole, rtol=1e-3, atol=1e-3)


@pytest.mark.parametrize("samples", [0, 1, 959])
def test_under_60_ms_is_all_nan(samples):
    found = measure(np.full(samples, 0.1), RATE)
    assert np.isnan(found.features).all()
    assert found.descriptors.shape == (0, 25)


@pytest.mark.parametrize("sound", [noise(0.5), np.zeros(8000)], ids=["noise", "silence"])
def test_unvoiced_sound_has_zero_for_what_needs_a_voice(sound):
    found = burble.egemaps(sound, RATE)
    assert np.isfinite(list(found.values())).all()
    assert found[PITCH] == found["F1frequency_sma3nz_amean"] == found["mfcc1V_sma3nz_amean"] == 0
    assert found["F1amplitudeLogRelF0_sma3nz_amean"] == -201


@given(
    arrays(np.float32, st.integers(1, 300), elements=st.floats(-1, 1, width=32)),
    st.integers(960, 4000),
)
def test_any_repeating_waveform_gives_finite_values(period, length):
    found = measure(np.resize(period, length), RATE)
    assert np.isfinite(found.features).all()
    assert np.isfinite(found.descriptors).all()


@pytest.mark.parametrize(
    ("samples", "rate", "cause"),
    [
        (np.zeros((2000, 2)), RATE, "one channel"),
        (np.full(2000, 1200, np.int16), RATE, "from -1 to 1"),
        (np.full(2000, np.nan), RATE, "one is nan"),
        (np.zeros(2000), 16, "at least 8000 Hz"),
    ],
)
def test_refuses_what_is_not_mono_sound(samples, rate, cause):
    with pytest.raises(burble.BurbleError, match=cause):
        burble.egemaps(samples, rate)


def test_roots_match_numpy():
    coefficients = np.random.default_rng(0).normal(0, 1, (11, 200)).astype(np.float32)
    real, imag = polynomial_roots(coefficients)
    for column, found in zip(coefficients.T, (real + 1j * imag).T, strict=True):
        distances = np.abs(np.roots([1, *column])[:, None] - found)
        assert distances.min(axis=1).max() < 1e-3


def test_a_run_survives_one_missing_frame_and_needs_three():
    present = np.array([mark == "#" for mark in "#####.#####..##..###"])
    assert runs(present) == pytest.approx((10, 0.06, 0.04))


def test_slopes_run_between_turns_and_ignore_ripples():
    contour = np.interp(np.arange(41), [0, 10, 12, 14, 24, 40], [0, 10, 9.8, 14, 4, 4.16])
    mean_rise, _, mean_fall, _ = shape(contour.astype(np.float32))[4:]
    assert (mean_rise, mean_fall) == pytest.approx(((100 + 1) / 2, 100), rel=1e-4)
