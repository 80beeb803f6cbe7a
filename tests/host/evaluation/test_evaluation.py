import json

import pytest
from typer.testing import CliRunner

from burble.cli import build_app
from burble.errors import BurbleError
from burble.evaluation import evaluate, match_labels
from burble.formats.results import write_results
from burble.recording import Kind, Recording, Segment, SoundClass, Vocalization

HEARD = Recording(
    [
        Segment(0, 2, SoundClass.ADULT_FEMALE, True, -25, 6),
        Segment(2, 4, SoundClass.KEY_CHILD, True, -20),
        Segment(4, 5, SoundClass.SILENCE, None, -60),
        Segment(5, 6, SoundClass.KEY_CHILD, True, -20),
        Segment(6, 10, SoundClass.NOISE, True, -30),
        Segment(10, 400, SoundClass.ADULT_MALE, True, -30, 900),
    ],
    [Vocalization(2, 4, Kind.SPEECH), Vocalization(5, 6, Kind.CRY)],
    age_months=12,
)
LABELS = """start_s,end_s,class,kind,words
0,3,adult_female,,8
3,4,key_child,speech,0
5,6,key_child,laugh,0
8,9,key_child,speech,0
"""
CODE = "0,10,code,,\n"


@pytest.fixture
def report(tmp_path):
    for name in ("day", "other day"):
        write_results(HEARD, tmp_path / "results" / name)

    def run(labels, name="day.csv", collar_s=0, **options):
        (tmp_path / name).write_text(labels)
        return evaluate(
            match_labels([tmp_path / "results"], [tmp_path / name], **options), collar_s
        )

    return run


def test_figures_worked_out_by_hand(report):
    figures = report(LABELS + CODE)
    assert figures["classes"]["adult_female"] == pytest.approx(
        {"labelled_s": 3, "precision": 1, "recall": 2 / 3, "f1": 0.8}
    )
    assert figures["classes"]["key_child"]["precision"] == pytest.approx(2 / 3)
    assert figures["classes"]["tv"]["f1"] is None
    assert figures["confusion_s"]["adult_female"]["key_child"] == 1
    assert figures["confusion_s"]["key_child"]["none"] == 1
    assert (figures["kinds"]["laugh"]["cry"], figures["kinds"]["speech"]["missed"]) == (1, 1)
    errors = {name: count["error"] for name, count in figures["counts"].items()}
    assert errors == {"child_vocalizations": -0.5, "conversational_turns": 0, "adult_words": -0.25}


def test_the_collar_and_two_voices_are_left_out(report):
    figures = report(LABELS + CODE + "2,3,other_child,,0\n", collar_s=0.25)
    assert figures["classes"]["adult_female"]["labelled_s"] == 1.5
    assert figures["classes"]["key_child"]["precision"] == 1


def test_an_adult_of_unknown_sex_counts_for_neither_sex(report):
    classes = report("start_s,end_s,class\n0,1,UA1\n1,2,FA1\n0,10,code")["classes"]
    assert (classes["adult"]["f1"], classes["adult_female"]["precision"]) == (1, 1)


def test_an_rttm_is_split_by_recording_and_compared_with_all_the_childs_sounds(report):
    lines = (
        f"SPEAKER {name} 1 {start} 1 <NA> <NA> {speaker} <NA> <NA>\n"
        for name in ("day", "other_day")
        for start, speaker in ((0, "FEM"), (2, "KCHI"), (5, "KCHI"))
    )
    figures = report("".join(lines), "all.rttm", regions=[(0, 8), (4, 10)])
    assert (figures["recordings"], figures["labelled_s"]) == (2, 20)
    assert figures["counts"]["child_vocalizations"]["error"] == 0
    assert figures["counts"]["adult_words"]["labelled"] is None


@pytest.mark.parametrize(
    ("labels", "name", "cause"),
    [
        (LABELS, "day.csv", "nothing is labelled from 9 to 400 s"),
        (LABELS + "10,290,MAL,,", "day.csv", "nothing is labelled from 290 to 400 s"),
        (LABELS + "1000,2000,tv,,", "day.csv", "run to 2000 s"),
        (LABELS + "1,2,Gran,,", "day.csv", "who is 'Gran'"),
        (LABELS, "night.csv", "no results are named night"),
        ("start_s,end_s", "day.csv", "holds no labels"),
        ("start_s,end_s\n1,2", "day.csv", "name no speaker"),
    ],
)
def test_what_would_give_wrong_figures_is_refused(report, labels, name, cause):
    with pytest.raises(BurbleError, match=cause):
        report(labels, name)


def test_the_command_prints_tables_or_json(tmp_path):
    write_results(HEARD, tmp_path / "day")
    (tmp_path / "mine.csv").write_text(LABELS.replace("adult_female", "Mum"))
    command = ["evaluate", f"{tmp_path}/day", f"{tmp_path}/mine.csv", "--collar", "0"]
    command += ["--label", "Mum=adult_female", "--region", "0-10"]
    text = CliRunner().invoke(build_app(), command).stdout
    assert "adult_female 3.0 1.000 0.667 0.800" in " ".join(text.split())
    figures = json.loads(CliRunner().invoke(build_app(), [*command, "--json"]).stdout)
    assert figures["counts"]["adult_words"]["found"] == 6


def test_a_words_column_of_zeros_is_not_a_count(report):
    counts = report(LABELS.replace(",8\n", ",0\n") + CODE)["counts"]
    assert counts["adult_words"]["labelled"] is None
    assert counts["conversational_turns"]["labelled"] == 1


def test_words_are_shared_out_at_a_regions_edges(report):
    labels = "start_s,end_s,class,words\n5,23,MAL,36\n100,113,MAL,30\n"
    regions = report(labels, regions=[(10, 23), (100, 113)])["regions"]
    assert [region["adult_words"] for region in regions] == [
        {"labelled": 26, "found": 30},
        {"labelled": 30, "found": 30},
    ]


def test_a_sound_of_unknown_kind_agrees_with_any_among_sounds_of_known_kinds(report):
    counts = report("start_s,end_s,class,kind\n2,4,CHI,speech\n5,6,CHI,\n0,10,code,")["counts"]
    assert counts["child_vocalizations"]["labelled"] == counts["child_vocalizations"]["found"] == 2


@pytest.mark.parametrize(("resumes_s", "vocalizations"), [(3.29, 1), (3.3, 2)])
def test_labelled_sounds_are_joined_as_found_ones_are(report, resumes_s, vocalizations):
    counts = report(f"start_s,end_s,class\n2,3,CHI\n{resumes_s},4,CHI\n0,10,code")["counts"]
    assert counts["child_vocalizations"]["labelled"] == vocalizations


def test_a_misspelt_id_in_an_rttm_is_not_passed_over(report):
    lines = (f"SPEAKER {name} 1 0 400 <NA> <NA> FEM\n" for name in ("day", "other_day.wav"))
    with pytest.raises(BurbleError, match=r"named other_day\.wav, and other day has no labels"):
        report("".join(lines), "all.rttm")


def test_a_span_of_no_length_changes_nothing(report):
    assert report(LABELS + CODE + "7,7,FEM,,1\n7,7,CHI,speech,\n") == report(LABELS + CODE)


def test_a_lone_result_is_not_compared_with_another_recordings_labels(tmp_path):
    write_results(HEARD, day := tmp_path / "results/day")
    (tmp_path / "night.csv").write_text(LABELS + CODE)
    (several := tmp_path / "results/all.rttm").write_text(
        "".join(f"SPEAKER {name} 1 0 400 <NA> <NA> FEM\n" for name in ("dawn", "dusk"))
    )
    for results, labels in ((day, tmp_path), (day.parent, tmp_path / "night.csv"), (day, several)):
        with pytest.raises(BurbleError, match="no results are named"):
            list(match_labels([results], [labels]))
