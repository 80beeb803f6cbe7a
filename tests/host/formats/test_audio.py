import os
import shutil
import tracemalloc

import numpy as np
import pytest
import soundfile
from hypothesis import given
from hypothesis import strategies as st

from burble.errors import BurbleError
from burble.formats import decoders
from burble.formats.audio import RATE, duration_s, find_audio, read_blocks, read_samples, to_pcm
from tools.audio_forms import FORMS, save_as

SECONDS = 10
TIME = np.arange(SECONDS * RATE) / RATE
SWEEP = (8000 * np.sin(2 * np.pi * (200 * TIME + 60 * TIME**2))).astype(np.int16)
RARER_FORMS = {
    "mp3-inside.wav": "-c:a libmp3lame",
    "yamaha-adpcm.wav": "-c:a adpcm_yamaha",
    "unfinished.flac": "-seekable 0",
    "no-length.mp3": "-q:a 4 -write_xing 0",
    "apple.aiff": "",
    "wave.w64": "",
    "dictation.wma": "-b:a 64k",
    "raw.aac": "",
    "8k.mp3": "-ar 8000",
    "browser.webm": "",
}


@pytest.fixture
def plain(tmp_path):
    soundfile.write(tmp_path / "plain.wav", SWEEP, RATE)
    return tmp_path / "plain.wav"


@pytest.fixture
def saved(plain, require):
    require(shutil.which("ffmpeg"), "ffmpeg")
    return lambda name, options="": save_as(plain, plain.with_name(name), options)


def noise_db(samples):
    """What differs from the sweep, relative to it."""
    middle = slice(RATE, (SECONDS - 1) * RATE)
    return 10 * np.log10(1e-9 + np.var(samples[middle] - SWEEP[middle]) / np.var(SWEEP))


def patch(path, at, content):
    data = bytearray(path.read_bytes())
    data[at : at + len(content)] = content
    path.write_bytes(data)


def set_data_length(path, length):
    patch(path, path.read_bytes().index(b"data") + 4, length.to_bytes(4, "little"))


def test_the_cores_own_form_passes_unchanged(plain):
    assert np.array_equal(read_samples(plain), SWEEP)
    assert duration_s(plain) == SECONDS


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_same_sound_at_the_same_time_and_level(saved, name):
    samples = read_samples(saved(name, FORMS[name]))
    assert samples.dtype == np.int16
    assert len(samples) / RATE == pytest.approx(SECONDS, abs=0.15)
    assert noise_db(samples) < -20


@pytest.mark.parametrize("name", RARER_FORMS)
def test_rarer_forms_are_read_to_their_end(saved, name):
    samples = read_samples(saved(name, RARER_FORMS[name]))
    assert len(samples) / RATE == pytest.approx(SECONDS, abs=0.2)
    assert samples.std() == pytest.approx(SWEEP.std(), rel=0.1)


@pytest.mark.parametrize("subtype", ["PCM_16", "PCM_24", "FLOAT", "IMA_ADPCM", "MS_ADPCM"])
@pytest.mark.parametrize("length", [0, 40_000, 0x7FFFF000, 0xFFFFFFFF])
def test_a_header_left_by_a_dead_battery_loses_nothing(plain, subtype, length):
    soundfile.write(plain, SWEEP / 32768, RATE, subtype)
    set_data_length(plain, length)
    patch(plain, 4, bytes(4))
    os.truncate(plain, plain.stat().st_size - 1)  # in the middle of a sample
    samples = read_samples(plain)
    assert len(samples) / RATE == pytest.approx(SECONDS, abs=0.1)
    assert duration_s(plain) == pytest.approx(SECONDS, abs=0.2)
    assert noise_db(samples) < -20


def test_an_unfinished_rf64_loses_nothing(plain):
    soundfile.write(plain, SWEEP, RATE, format="RF64")
    patch(plain, 20, bytes(24))
    assert np.array_equal(read_samples(plain), SWEEP)


def test_an_unfinished_flac_is_read_up_to_its_torn_frame(saved):
    path = saved("a.flac", "-seekable 0")
    os.truncate(path, path.stat().st_size - 100)
    samples = read_samples(path)
    assert len(samples) > (SECONDS - 0.5) * RATE
    assert np.array_equal(samples, SWEEP[: len(samples)])


@pytest.mark.parametrize("tail", [b"LIST\x04\0\0\0INFO", b"TAG" + b"x" * 125, bytes(9000)])
def test_tags_and_padding_after_the_audio_are_not_sound(plain, tail):
    plain.write_bytes(plain.read_bytes() + tail)
    assert np.array_equal(read_samples(plain), SWEEP)


def test_a_tag_in_another_encoding_is_ignored(saved):
    path = saved("a.m4a", "-metadata title=cafe")
    patch(path, path.read_bytes().rindex(b"cafe"), "café".encode("latin-1"))
    assert noise_db(read_samples(path)) < -15


@pytest.mark.parametrize("name", ["09:30.mp3", "pipe:0.mp3", "100%done.mp3"])
def test_a_name_is_never_taken_for_a_protocol_or_a_pattern(saved, name, monkeypatch):
    monkeypatch.chdir((path := saved("a.mp3")).parent)
    assert noise_db(read_samples(path.rename(name))) < -15


@pytest.mark.parametrize("name", ["a.mp3", "a.ogg", "a.opus"])
@pytest.mark.parametrize("options", ["", "-fflags +bitexact"])  # the latter repeats Ogg's serial
def test_files_joined_end_to_end_are_read_past_the_first(saved, name, options):
    first, second = saved(name, options), saved("b" + name, options)
    first.write_bytes(first.read_bytes() + second.read_bytes())
    assert len(read_samples(first)) / RATE == pytest.approx(2 * SECONDS, abs=0.3)


def test_an_ogg_whose_recorder_marked_no_last_page_is_read(saved):
    path = saved("a.opus")
    os.truncate(path, path.read_bytes().rindex(b"OggS"))
    assert len(read_samples(path)) / RATE == pytest.approx(SECONDS, abs=1.1)


def test_sound_that_looks_like_a_chunk_does_not_end_an_unfinished_wav(plain):
    set_data_length(plain, 1000)
    patch(plain, 44 + 1000, b"LIST\x10\0\0\0")
    assert len(read_samples(plain)) == len(SWEEP)


@pytest.mark.parametrize("keep", [0.001, 0.5, 0.9])
@pytest.mark.parametrize(
    ("name", "options"),
    [
        *((f"a.{suffix}", "") for suffix in ("wav", "flac", "mp3", "ogg", "opus", "m4a")),
        *((f"a.{suffix}", "") for suffix in ("aiff", "w64")),
        ("index-first.m4a", "-movflags +faststart"),
        ("rf64.wav", "-rf64 always"),
    ],
)
def test_a_truncated_file_never_passes(saved, name, options, keep):
    path = saved(name, options)
    os.truncate(path, int(keep * path.stat().st_size))
    with pytest.raises(BurbleError, match=f"{name}: .*cut short"):
        read_samples(path)


@pytest.mark.parametrize("name", ["a.flac", "a.mp3", "a.ogg", "a.opus", "a.m4a"])
def test_a_hole_in_the_middle_never_passes(saved, name):
    path = saved(name)
    size = path.stat().st_size
    patch(path, size // 2, bytes(size // 5))
    with pytest.raises(BurbleError, match="damaged"):
        read_samples(path)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"Dear diary,\n" * 500, "not audio"),
        (b"OggS", "cut short"),
        (b"RIFF\0\0\0\0WAVE", "no audio follows"),
    ],
    ids=["empty", "text", "ogg", "wav"],
)
def test_what_is_not_audio_gets_one_line(tmp_path, capfd, content, cause):
    (tmp_path / "a.wav").write_bytes(content)
    with pytest.raises(BurbleError, match=f"a.wav: .*{cause}"):
        read_samples(tmp_path / "a.wav")
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("samples", "rate", "cause"),
    [
        ([], RATE, "no audio"),
        ([0.1, np.nan], RATE, "not numbers"),
        ([9000.0, -9000.0], RATE, "far outside"),
        ([0.1] * 10, 10, "rate of 10 Hz"),
        (np.zeros(700_000), 1, "limit of 168 hours"),
    ],
)
def test_impossible_audio_is_refused(tmp_path, samples, rate, cause):
    soundfile.write(tmp_path / "a.wav", np.array(samples), rate, "FLOAT")
    with pytest.raises(BurbleError, match=cause):
        read_samples(tmp_path / "a.wav")


@given(at=st.integers(0, 60), content=st.binary(min_size=1, max_size=4))
def test_a_garbled_header_gives_audio_or_a_message(tmp_path_factory, at, content):
    path = tmp_path_factory.getbasetemp() / "garbled.wav"
    soundfile.write(path, SWEEP[:4000], RATE)
    patch(path, at, content)
    try:
        assert len(read_samples(path))
    except BurbleError as error:
        assert "\n" not in str(error)


def test_a_dead_channel_with_hiss_and_an_offset_is_left_out():
    dead = np.random.default_rng(0).integers(2990, 3010, len(SWEEP), dtype=np.int16)
    assert np.array_equal(to_pcm(np.column_stack([dead, SWEEP]), RATE), SWEEP)


def test_two_live_channels_are_both_heard():
    mixed = to_pcm(np.column_stack([SWEEP, SWEEP[::-1]]), RATE)
    assert np.abs(mixed - (SWEEP + SWEEP[::-1]) / 2).max() <= 0.5


def test_floats_past_full_scale_clip_and_do_not_wrap():
    assert to_pcm([1.5, 1.0, -1.5], RATE).tolist() == [32767, 32767, -32768]


@pytest.mark.parametrize("block_frames", [999, 44_100])
def test_samples_do_not_depend_on_the_block_size(plain, monkeypatch, block_frames):
    stereo = np.column_stack([0 * SWEEP, SWEEP])
    soundfile.write(plain, stereo, 44_100)
    usual = read_samples(plain)
    assert np.array_equal(to_pcm(stereo, 44_100), usual)
    monkeypatch.setattr(decoders, "BLOCK_FRAMES", block_frames)
    assert np.array_equal(read_samples(plain), usual)


def test_a_long_file_is_read_in_flat_memory(plain):
    length = 2 * 3600 * RATE * 2
    set_data_length(plain, length)
    os.truncate(plain, 44 + length)  # sparse
    tracemalloc.start()
    samples = sum(map(len, read_blocks(plain)))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert samples == 2 * 3600 * RATE
    assert peak < 5e6


@pytest.mark.parametrize("name", ["día [1] (é).wav", "concat:a b.mp3", "100%d.m4a"])
def test_names_are_only_names(saved, monkeypatch, name):
    path = saved("a" + name[-4:])
    path.rename(path.with_name(name))
    monkeypatch.chdir(path.parent)
    assert noise_db(read_samples(name)) < -20


def test_folders_give_their_audio_and_nothing_else(tmp_path):
    for name in ("a/1.WAV", "a/._1.WAV", "a/notes.txt", "a/b/2.mp3", "a/.Trash/3.wav", "c/x.txt"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "a/b/loop").symlink_to(tmp_path / "a")
    found = find_audio([tmp_path / "a", tmp_path / "c", tmp_path / "gone.wav"])
    assert found == [tmp_path / name for name in ("a/1.WAV", "a/b/2.mp3", "c", "gone.wav")]
    with pytest.raises(BurbleError, match="no audio files"):
        read_samples(found[2])
    with pytest.raises(BurbleError, match="No such file"):
        read_samples(found[3])
