"""eGeMAPS beside openSMILE, on dev children; then the two commands, start-up included."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

import numpy as np
import pytest
import soundfile
from pytest_benchmark.fixture import BenchmarkFixture

from burble.recording import RATE
from tools.acoustics.age_cohort import write_cohort
from tools.acoustics.agreement import Sound, as_16_bits, child_clips, oracle, ours
from tools.benchmarks.running import burble

EXTRACTORS: dict[str, Callable[[], Callable[[Sound], object]]] = {
    "burble": lambda: ours,
    "opensmile": oracle,
}


@cache
def inputs() -> dict[str, list[Sound]]:
    def sounds(source: str) -> list[Sound]:
        return [as_16_bits(clip.samples) for clip in child_clips("dev") if clip.source == source]

    return {
        "50 babbles of 0.4 s": sounds("babblecor")[:50],
        "15 sentences of 3 s": sounds("speechocean")[:15],
        "60 s of crying": [np.concatenate(sounds("donateacry"))[: 60 * RATE]],
    }


@pytest.mark.parametrize("extractor", EXTRACTORS)
@pytest.mark.parametrize("name", ["50 babbles of 0.4 s", "15 sentences of 3 s", "60 s of crying"])
def test_egemaps(benchmark: BenchmarkFixture, name: str, extractor: str) -> None:
    extract, sounds = EXTRACTORS[extractor](), inputs()[name]
    benchmark.group = f"eGeMAPS, {name}"
    benchmark.extra_info["audio_s"] = sum(map(len, sounds)) / RATE
    benchmark.pedantic(lambda: list(map(extract, sounds)), rounds=3, warmup_rounds=1)


@pytest.mark.parametrize("minutes", [1, 30])
def test_features_command(benchmark: BenchmarkFixture, tmp_path: Path, minutes: int) -> None:
    soundfile.write(tmp_path / "cry.wav", np.tile(inputs()["60 s of crying"][0], minutes), RATE)
    benchmark.group = "burble features"
    arguments = (tmp_path, "features", tmp_path / "cry.wav", "--out", tmp_path / "features.csv")
    benchmark.pedantic(burble, arguments, rounds=1, warmup_rounds=1)


@pytest.mark.parametrize("blstm", ["--no-blstm", "--blstm"])
def test_study_rerun(benchmark: BenchmarkFixture, tmp_path: Path, blstm: str) -> None:
    write_cohort(tmp_path)
    study = ("study", "acoustic", tmp_path / "cohort.csv", "--positive", "younger")
    burble(tmp_path, *study, "--out", tmp_path / "first", "--no-blstm")
    benchmark.group = "burble study acoustic, 61 children, features cached"
    benchmark.pedantic(burble, (tmp_path, *study, "--out", tmp_path / "again", blstm), rounds=1)
