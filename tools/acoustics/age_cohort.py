"""Writes a cohort of real audio: speechocean's children of 6 and 7 against those of 8 to 10.

    python -m tools.acoustics.age_cohort FOLDER [--women] [--shuffle SEED]

Each speaker's sentences become one recording, with a file of their boundaries. Two controls:
`--women` takes women as the older group, which should be easy, and `--shuffle` deals the groups
out at random, which should leave nothing to find.
"""

import random
from collections import defaultdict
from pathlib import Path

import numpy as np
import soundfile
import typer

from burble.formats.tables import write_table
from burble.recording import RATE
from burble.study.cohort import OLDEST_MONTHS
from tools.corpus import Clip, clips

OLDER_FROM_MONTHS = 96
PAUSE = np.zeros(RATE, np.float32)


def _speakers(sound_class: str) -> list[list[Clip]]:
    by_speaker = defaultdict(list)
    for clip in clips("train") + clips("dev"):
        if (clip.source, clip.sound_class) == ("speechocean", sound_class):
            by_speaker[clip.speaker].append(clip)
    return list(by_speaker.values())


def _age_months(sentences: list[Clip]) -> float:
    return sentences[0].age_months or OLDEST_MONTHS  # adults' ages are not in the corpus


def write_cohort(folder: Path, women: bool = False, shuffle: int | None = None) -> None:
    children = _speakers("child")
    younger = [child for child in children if _age_months(child) < OLDER_FROM_MONTHS]
    older = _speakers("adult_female") if women else [c for c in children if c not in younger]
    groups = ["younger"] * len(younger) + ["older"] * len(older)
    if shuffle is not None:
        random.Random(shuffle).shuffle(groups)

    folder.mkdir(parents=True, exist_ok=True)
    rows = []
    for number, (sentences, group) in enumerate(zip(younger + older, groups, strict=True), 1):
        name = f"speaker{number:03}"
        parts = [part for clip in sentences for part in (PAUSE, clip.samples)]
        soundfile.write(folder / f"{name}.wav", np.concatenate(parts), RATE)
        times = np.cumsum([len(part) for part in parts]).reshape(-1, 2) / RATE
        write_table(folder / f"{name}.csv", ["start_s", "end_s"], times.tolist())
        rows.append([name, group, _age_months(sentences), f"{name}.wav", f"{name}.csv"])
    columns = ["child_id", "group", "age_months", "path", "boundaries"]
    write_table(folder / "cohort.csv", columns, rows)


if __name__ == "__main__":
    typer.run(write_cohort)
