import csv
import shutil

import numpy as np
import pytest
import soundfile
from praatio import textgrid
from typer.testing import CliRunner

import burble
from burble.acoustics import FEATURE_NAMES
from burble.acoustics.sources import canonical_syllables
from burble.cli import build_app
from burble.formats.clips import clip_path
from burble.formats.results import write_results
from burble.recording import RATE, Kind, Recording, Segment, SoundClass, Vocalization
from tools.acoustics.voices import vowel

PITCH = "F0semitoneFrom27.5Hz_sma3nz_percentile50.0"


@pytest.fixture
def audio(tmp_path):
    """220 Hz from 1 to 1.5 s, and 440 Hz from 20 to 20.5 s: blocks of the file apart."""
    sound = np.zeros(21 * RATE, np.float32)
    sound[RATE:][:8000], sound[20 * RATE :][:8000] = vowel(220, 0.5), vowel(440, 0.5)
    soundfile.write(tmp_path / "play.wav", sound, RATE)
    return tmp_path / "play.wav"


@pytest.fixture
def features(tmp_path):
    def run(*arguments, out=tmp_path / "out" / "features.csv"):
        result = CliRunner().invoke(
            build_app(),
            ["features", *map(str, arguments), "--out", str(out)],
            catch_exceptions=False,
        )
        return result, list(csv.DictReader(out.read_text().splitlines())) if out.exists() else None

    return run


def saved(path, text):
    path.write_text(text)
    return path


def pitches(rows):
    return [round(float(row[PITCH])) for row in rows]


def test_a_file_is_one_row_equal_to_the_library(features, audio):
    _, (row,) = features(audio)
    expected = burble.egemaps(*soundfile.read(audio))
    assert {name: float(row[name]) for name in FEATURE_NAMES} == pytest.approx(expected, rel=1e-6)


def test_boundaries_cut_exactly_in_any_order_and_may_overlap(features, audio, tmp_path):
    labels = saved(tmp_path / "labels.csv", "start_s,end_s\n20,20.5\n1,1.5\n1.1,20.2\n1.2,1.4\n")
    _, rows = features(audio, "--boundaries", labels)
    sound = soundfile.read(audio)[0]
    assert [float(row["start_s"]) for row in rows] == [1, 1.1, 1.2, 20]
    for row in rows:
        start, end = (round(float(row[time]) * RATE) for time in ("start_s", "end_s"))
        expected = burble.egemaps(sound[start:end], RATE)["mfcc1_sma3_amean"]
        assert float(row["mfcc1_sma3_amean"]) == pytest.approx(expected, rel=1e-6)


def test_a_textgrid_beside_the_audio_gives_only_the_childs_voice(features, audio, tmp_path):
    grid = textgrid.Textgrid()
    grid.addTier(textgrid.IntervalTier("MOT", [(1, 1.5, "hello")], 0, 21))
    grid.addTier(textgrid.IntervalTier("CHI", [(5, 6, "vegetative"), (20, 20.5, "ba")], 0, 21))
    grid.save(str(tmp_path / "play.TextGrid"), "long_textgrid", includeBlankSpaces=True)
    assert pitches(features(tmp_path, "--boundaries", tmp_path)[1]) == [48]


def test_a_vocalization_too_short_keeps_an_empty_row(features, audio, tmp_path):
    _, (row,) = features(
        audio, "--boundaries", saved(tmp_path / "a.csv", "start_s,end_s\n1,1.05\n")
    )
    assert {row[name] for name in FEATURE_NAMES} == {""}


def test_boundaries_in_milliseconds_are_refused(features, audio, tmp_path):
    labels = saved(tmp_path / "a.csv", "start_s,end_s\n1000,1500\n")
    result, rows = features(audio, "--boundaries", labels)
    assert (result.exit_code, rows) == (1, None)
    assert "lasts 21 s, but a vocalization ends at 1500 s" in result.stderr


def test_one_recordings_labels_are_not_used_for_another(features, audio, tmp_path):
    other = shutil.copy(audio, tmp_path / "other.wav")
    labels = saved(tmp_path / "a.csv", "start_s,end_s\n1,1.5\n")
    result, rows = features(audio, other, "--boundaries", labels)
    assert rows is None
    assert "labels one recording" in result.stderr


def test_a_bad_file_stops_no_other(features, audio, tmp_path):
    result, rows = features(saved(tmp_path / "broken.wav", "not sound"), audio)
    assert (result.exit_code, [row["file"] for row in rows]) == (1, [str(audio)])
    assert "broken.wav" in result.stderr


def test_only_an_earlier_feature_table_is_overwritten(features, audio, tmp_path):
    labels = saved(tmp_path / "labels.csv", "start_s,end_s\n1,1.5\n")
    with pytest.raises(burble.BurbleError, match="not a feature table"):
        features(audio, "--boundaries", labels, out=labels)
    features(audio)
    assert pitches(features(audio, "--boundaries", labels)[1]) == [36]


def test_a_recorders_clips(features, tmp_path):
    sounds = [
        Vocalization(1, 1.5, Kind.SPEECH, canonical=True, phones=("B", "AA", "B", "AA")),
        Vocalization(2, 2.5, Kind.VEGETATIVE),
        Vocalization(3, 3.5, Kind.CRY),
    ]
    day = tmp_path / "export" / "day"
    write_results(Recording([Segment(0, 4, SoundClass.KEY_CHILD, True, -20)], sounds, 10), day)
    assert "holds no clips" in features(day)[0].stderr
    (day / "clips").mkdir()
    for sound, hz in zip(sounds, (220, 300, 440), strict=True):
        soundfile.write(clip_path(day, sound.start_s), vowel(hz, 0.5), RATE)
    _, rows = features(day.parent)
    assert pitches(rows) == [36, 48]
    assert [(row["kind"], row["canonical_syllables"]) for row in rows] == [
        ("speech", "2"),
        ("cry", "0"),
    ]


def test_the_segmenter_finds_the_vocalizations_that_analyze_does(features, shared):
    scene = shared / "corpus/labelled/scenes/dev000-12m.opus"
    _, rows = features(scene, "--age-months", 12)
    heard = burble.analyze(scene, age_months=12).vocalizations
    starts = [sound.start_s for sound in heard if sound.kind is not Kind.VEGETATIVE]
    assert [float(row["start_s"]) for row in rows] == pytest.approx(starts)
    assert np.median(pitches(row for row in rows if row[PITCH])) > 36  # an infant, above 220 Hz


def test_glides_make_no_canonical_syllable():
    phones = ("W", "AA", "HH", "AA", "D", "AA")
    assert canonical_syllables(Vocalization(0, 1, Kind.SPEECH, canonical=True, phones=phones)) == 1


def test_a_result_folder_gives_the_boundaries_of_one_file(features, audio, tmp_path):
    segments = [Segment(0, 21, SoundClass.KEY_CHILD, True, -20)]
    write_results(Recording(segments, [Vocalization(20, 20.5, Kind.SPEECH)], 12), tmp_path / "any")
    assert pitches(features(audio, "--boundaries", tmp_path / "any")[1]) == [48]
