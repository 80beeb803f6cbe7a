"""Scores Burble's results with the corpus's own scorer."""

import runpy
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import soundfile

from burble.formats.audio import read_samples
from burble.formats.results import write_results
from burble.formats.tables import write_table
from burble.hearing.core import Pcm
from burble.hearing.reviewer import VocalType
from burble.pipeline import listen
from burble.recording import RATE, WornBy
from tools.corpus import CORPUS, SHARED
from tools.mixer.channels import digitized
from tools.mixer.scene import Scene
from tools.mixer.stage import ADULT
from tools.train.examples import SPEAKERS

TRUTH_COLUMNS = ("start_s", "end_s", "class", "kind", "words")
KIND_NAMES = {None: "speech", VocalType.COUGH: "vegetative", VocalType.BREATH: "vegetative"}


@dataclass(frozen=True)
class Case:
    pcm: Pcm
    age_months: int
    truth: list[list[str]]  # rows of TRUTH_COLUMNS
    worn_by: WornBy = WornBy.CHILD
    segmenter: bytes | None = None


@cache
def labelled(folder: str) -> list[Case]:
    """The corpus's `scenes` or `field` recordings."""
    return [
        Case(
            read_samples(audio),
            int(audio.stem.rsplit("-", 1)[1].removesuffix("m")),
            [line.split(",") for line in audio.with_suffix(".truth.csv").read_text().split()[1:]],
        )
        for audio in sorted((CORPUS / "labelled" / folder).glob("*.opus"))
    ]


def from_scene(scene: Scene) -> Case:
    truth = [
        [
            *(str(frame / 100) for frame in (span.start, span.stop)),
            "adult" if span.classes == ADULT else span.classes[0],
            KIND_NAMES.get(span.vocal_type) or VocalType(span.vocal_type or 0).name.lower(),
            str(np.nan_to_num(span.words) * (span.classes[0] in ADULT)),
        ]
        for span in sorted(scene.spans, key=lambda span: span.start)
        if set(span.classes) <= SPEAKERS or span.classes == ("tv",)
    ]
    return Case(scene.pcm, scene.age_months, truth, scene.worn_by)


def amplified(pcm: np.ndarray, gain_db: float) -> Pcm:
    return digitized(pcm * 10 ** (gain_db / 20))


def score(cases: Iterable[Case]) -> dict[str, float]:
    with TemporaryDirectory() as scratch:
        files = []
        for number, case in enumerate(cases):
            files.append(audio := Path(scratch, f"{number}.wav"))
            soundfile.write(audio, case.pcm, RATE)
            write_table(audio.with_suffix(".truth.csv"), TRUTH_COLUMNS, case.truth)
            recording = listen(
                [case.pcm],
                age_months=case.age_months,
                worn_by=case.worn_by,
                segmenter=case.segmenter,
            )
            write_results(recording, Path(scratch, audio.stem))
        return runpy.run_path(str(SHARED / "tools" / "score.py"))["score"](files, Path(scratch))
