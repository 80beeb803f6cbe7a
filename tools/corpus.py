"""The clip corpus that the shipped models are trained and measured on (see docs/training.md)."""

import csv
import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import soundfile
from numpy.typing import NDArray

REPOSITORY = Path(__file__).resolve().parent.parent
SHARED = Path(os.environ.get("BURBLE_SHARED", REPOSITORY.parent / "shared"))
CORPUS = SHARED / "corpus"


@dataclass(frozen=True, eq=False)
class Clip:
    file: Path
    start: int
    stop: int
    sound_class: str
    kind: str
    source: str
    terms: str
    speaker: str
    age_months: float | None
    gain_db: float
    text: str
    phones: tuple[str, ...]

    @property
    def samples(self) -> NDArray[np.float32]:
        return _read(self.file)[self.start : self.stop]


@cache
def _read(file: Path) -> NDArray[np.float32]:
    return soundfile.read(file, dtype="float32")[0]


def clips(split: str, keep: Callable[[Clip], bool] = lambda _: True) -> list[Clip]:
    """The clips of `train` or `dev`. Those whose terms are `evaluate` are never in `train`."""
    with (CORPUS / "clips.csv").open(newline="", encoding="utf-8") as table:
        found = [
            Clip(
                file=CORPUS / row["file"],
                start=int(row["start"]),
                stop=int(row["stop"]),
                sound_class=row["class"],
                kind=row["kind"],
                source=row["source"],
                terms=row["terms"],
                speaker=row["speaker"],
                age_months=float(row["age_months"]) if row["age_months"] else None,
                gain_db=float(row["gain_db"] or 0),
                text=row["text"],
                phones=tuple(row["phones"].split()),
            )
            for row in csv.DictReader(table)
            if row["split"] == split and (split, row["terms"]) != ("train", "evaluate")
        ]
    return list(filter(keep, found))
