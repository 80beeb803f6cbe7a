import csv

import numpy as np
import pytest
import soundfile
from typer.testing import CliRunner

from burble.acoustics import FEATURE_NAMES, sources
from burble.acoustics.batch import write_features
from burble.cli import build_app
from burble.errors import BurbleError
from burble.formats.tables import write_table
from burble.pipeline import analyze
from burble.recording import RATE
from burble.study.acoustic import LinearSvm, load_dataset, run_study, write_study
from tools.acoustics.voices import vowel


def read(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8").splitlines()))


def feature_table(path, /, *, children=20, effect=0.0, seed=0, groups=("A", "B"), **columns):
    """Simulated children, each with a signature. Only the first feature has a group effect."""
    random = np.random.default_rng(seed)
    rows = []
    for child in range(children):
        values = random.normal(0, 1, 88) + random.normal(0, 1, (20, 88))
        values[:, 0] += effect * (child % len(groups) == 0)
        facts = [
            f"child{child:02}",
            groups[child % len(groups)],
            *(f(child) for f in columns.values()),
        ]
        rows += [facts + row for row in values.round(4).tolist()]
    write_table(path, ["child_id", "group", *columns, *FEATURE_NAMES], rows)
    return path


@pytest.fixture(scope="module")
def recordings(tmp_path_factory):
    """Six synthetic children with 12 vowels each in 6 s. The first three are higher."""
    folder = tmp_path_factory.mktemp("cohort")
    random = np.random.default_rng(0)
    for child in range(6):
        pitches = random.normal(420 if child < 3 else 260, 15, 12)
        sound = np.concatenate([np.pad(vowel(hz, 0.2), (0, 4800)) for hz in pitches])
        soundfile.write(folder / f"{child}.wav", sound, RATE)
        times = [(n / 2, n / 2 + 0.2) for n in range(12)] + [(5.9, 5.91)]
        write_table(folder / f"{child}.csv", ["start_s", "end_s"], times)
    return folder


def cohort(folder, name, path, boundaries=lambda child: ""):
    rows = [(c, "high" if c < 3 else "low", 10, path(c), boundaries(c)) for c in range(6)]
    write_table(folder / name, ["child_id", "group", "age_months", "path", "boundaries"], rows)
    return folder / name


@pytest.fixture
def labelled(recordings):
    return cohort(recordings, "labelled.csv", "{}.wav".format, "{}.csv".format)


def test_one_command_goes_from_audio_to_every_table(labelled, tmp_path):
    arguments = ["study", "acoustic", str(labelled), "--positive", "HIGH", "--out", str(tmp_path)]
    assert CliRunner().invoke(build_app(), arguments, catch_exceptions=False).exit_code == 0
    children = read(tmp_path / "table1_children.csv")
    assert {(row["vocalizations"], row["vocalizations_per_minute"]) for row in children} == {
        ("13", "130.0")
    }
    strongest = {row["feature"]: float(row["r"]) for row in read(tmp_path / "table2_features.csv")}
    assert len(strongest) == 88
    assert strongest[FEATURE_NAMES[0]] > 0.8
    totals = [
        row
        for row in read(tmp_path / "table3_classification.csv")
        if row["test_partition"] == "all"
    ]
    assert [row["classifier"] for row in totals] == ["SVM", "BLSTM"]
    assert all(float(row["uar"]) > 0.85 for row in totals)
    assert [row["correct_optimized"] for row in read(tmp_path / "table4_decisions.csv")] == [
        "1"
    ] * 12
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "under 60 ms of sound: 6 vocalizations" in page
    assert "<svg" in (tmp_path / "figure1.svg").read_text(encoding="utf-8")


def test_a_rerun_measures_nothing_unless_the_boundaries_change(
    labelled, recordings, tmp_path, monkeypatch
):
    first = load_dataset(labelled, "high")
    with monkeypatch.context() as patched:
        patched.delattr(sources, "measure")
        np.testing.assert_array_equal(load_dataset(labelled, "high").features, first.features)
    for child in range(6):
        write_table(tmp_path / f"{child}.csv", ["start_s", "end_s"], [(0, 0.2)])
    fewer = cohort(recordings, "b.csv", "{}.wav".format, lambda child: tmp_path / f"{child}.csv")
    assert len(load_dataset(fewer, "high").features) == 6


def test_recordings_share_a_label_file_only_if_it_tells_them_apart(recordings):
    with pytest.raises(BurbleError, match=r"would share the boundaries in 0\.csv"):
        load_dataset(cohort(recordings, "copied.csv", "{}.wav".format, lambda _: "0.csv"), "high")
    lines = (f"SPEAKER {child} 1 0 0.2 <NA> <NA> KCHI\n" for child in range(6))
    (recordings / "all.rttm").write_text("".join(lines))
    together = cohort(recordings, "together.csv", "{}.wav".format, lambda _: "all.rttm")
    assert len(load_dataset(together, "high").features) == 6


def test_tables_from_the_features_command_give_the_same_features(labelled, recordings):
    for child in range(6):
        audio, labels = recordings / f"{child}.wav", recordings / f"{child}.csv"
        write_features([audio], recordings / f"features{child}.csv", boundaries=labels)
    ready = load_dataset(cohort(recordings, "ready.csv", "features{}.csv".format), "high")
    np.testing.assert_allclose(ready.features, load_dataset(labelled, "high").features, rtol=1e-6)


def test_a_folder_holds_one_vocalization_a_file(tmp_path):
    for child in range(6):
        (tmp_path / str(child)).mkdir()
        for number in range(child + 1):
            soundfile.write(tmp_path / f"{child}/{number}.wav", vowel(300, 0.1), RATE)
    dataset = load_dataset(cohort(tmp_path, "folders.csv", str), "high")
    assert [child.vocalizations for child in dataset.children] == [1, 2, 3, 4, 5, 6]
    assert run_study(dataset, LinearSvm()).volubility is None


def test_plain_audio_goes_through_the_segmenter(shared, tmp_path):
    scene = soundfile.read(shared / "corpus/labelled/field/babblecor+manybabies-12m.opus")[0]
    for child, part in enumerate(np.array_split(scene[: 120 * RATE], 6)):
        soundfile.write(tmp_path / f"{child}.wav", part, RATE)
    study = run_study(load_dataset(cohort(tmp_path, "a.csv", "{}.wav".format), "high"), LinearSvm())
    assert study.volubility is not None
    for child in study.dataset.children:
        heard = analyze(tmp_path / f"{child.name}.wav", age_months=10)
        assert child.vocalizations == sum(v.kind != "vegetative" for v in heard.vocalizations)
        assert child.minutes == pytest.approx(heard.duration_s / 60)
        assert child.beyond_canonical is not None


def test_a_recording_without_the_others_boundaries_is_refused(recordings):
    mixed = cohort(recordings, "mixed.csv", "{}.wav".format, lambda c: f"{c}.csv" if c else "")
    with pytest.raises(BurbleError, match=r"row 3: .* treat every recording alike"):
        load_dataset(mixed, "high")


def test_child_signatures_fool_the_papers_test_but_not_the_child_level_one(tmp_path):
    dataset = load_dataset(feature_table(tmp_path / "null.csv", children=60), "A")
    study = run_study(dataset, LinearSvm())
    assert (study.by_vocalization.p < 0.05).sum() > 30
    assert (study.by_child.q < 0.05).sum() == 0


def test_child_signatures_do_not_leak_across_partitions(tmp_path):
    tables = (feature_table(tmp_path / "null.csv", seed=seed) for seed in range(6))
    studies = [run_study(load_dataset(table, "A"), LinearSvm()) for table in tables]
    assert np.mean([study.classifiers["SVM"].uar for study in studies]) < 0.62


def test_a_planted_effect_is_found(tmp_path):
    dataset = load_dataset(feature_table(tmp_path / "planted.csv", children=60, effect=8), "A")
    study = run_study(dataset, LinearSvm())
    assert study.by_child.q.argmin() == study.by_vocalization.r.argmax() == 0
    assert study.classifiers["SVM"].decisions.accuracy_optimized > 0.9


def test_a_tables_own_minutes_partitions_and_labels_are_used(tmp_path):
    table = feature_table(
        tmp_path / "table.csv",
        children=6,
        minutes=lambda child: 10,
        partition=lambda child: 3 - child // 2,
        beyond_canonical=lambda child: "Yes" if child == 0 else "no",
        path=lambda child: "elsewhere.wav",
    )
    first, second, *_ = load_dataset(table, "A").children
    assert (first.per_minute, first.partition, first.beyond_canonical) == (2, 3, True)
    assert (second.name, second.partition, second.beyond_canonical) == ("child02", 2, False)


def test_the_reference_is_one_group_or_all_the_others(tmp_path):
    table = feature_table(tmp_path / "three.csv", children=9, groups="ABC")
    assert load_dataset(table, "B").reference == "A + C"
    assert [child.group for child in load_dataset(table, "B", "c").children] == list("BBBCCC")


def test_names_stay_text_and_simulation_is_labelled(tmp_path):
    groups = ("=<script>$x", "_$\\frac$")
    table = feature_table(tmp_path / "t.csv", children=6, groups=groups, simulated=lambda _: "yes")
    page = write_study(run_study(load_dataset(table, groups[0]), LinearSvm()), tmp_path).read_text(
        "utf-8"
    )
    assert "<script" not in page
    assert "This cohort is simulated" in page
    row = read(tmp_path / "table4_decisions.csv")[0]
    assert (row["group"], row["simulated"]) == ("'=<script>$x", "yes")


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"children": 5}, "'B' is too small to validate: it has 2 of the 3"),
        ({"groups": [*"AB" * 5, "A."]}, "'A.' is too small"),
        ({"groups": "A"}, "needs another group"),
        ({"partition": lambda child: 4}, "row 2: partition must be 1, 2 or 3"),
        ({"partition": lambda child: 1 + child % 2}, "needs a child of each group"),
        ({"minutes": lambda child: 0}, "row 2: minutes must be more than 0"),
    ],
)
def test_a_cohort_that_cannot_be_validated_says_why(tmp_path, settings, cause):
    with pytest.raises(BurbleError, match=cause):
        load_dataset(feature_table(tmp_path / "table.csv", **settings), "A")
