"""Scenes as the core measures them, with a label for each step, kept on disk between runs."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from rich.progress import track

from burble.hearing import core
from burble.recording import SoundClass
from burble_core._core import lib
from tools.mixer.dice import Dice
from tools.mixer.pools import Pools
from tools.mixer.scene import Scene, Setting, mix
from tools.mixer.stage import Classes

STEPS = 1250
SECONDS = STEPS * lib.STEP_FRAMES / 100
NO_TYPE = -1
EXAMPLE = np.dtype(
    [
        ("features", "i2", (STEPS, lib.FEATURES)),
        ("voice", "i2", (STEPS * lib.STEP_FRAMES, lib.VOICE_VALUES)),
        ("allowed", "u1", STEPS),  # a bit for each class that the step may be
        ("words", "f4", STEPS),  # a second; not a number where unknown
        ("vocal_type", "i1", STEPS),
        ("age_months", "i2"),
    ]
)
SPEAKERS = {
    SoundClass.KEY_CHILD,
    SoundClass.OTHER_CHILD,
    SoundClass.ADULT_FEMALE,
    SoundClass.ADULT_MALE,
}

_pools = cache(Pools)


def bits(classes: Iterable[SoundClass]) -> int:
    return sum(1 << list(SoundClass).index(sound_class) for sound_class in classes)


def _precedence(classes: Classes) -> tuple[bool, bool, int]:
    """A voice over TV or noise takes its speaker's class."""
    return (
        set(classes) <= {*SPEAKERS, SoundClass.OVERLAP},
        classes == (SoundClass.TV,),
        -len(classes),
    )


def label(scene: Scene) -> NDArray:
    example = np.zeros((), EXAMPLE)
    frames, example["features"] = core.observe(scene.pcm, scene.age_months, scene.worn_by)
    example["voice"] = core.voice_values(frames)
    example["age_months"] = scene.age_months
    example["allowed"], example["words"] = bits((SoundClass.SILENCE,)), np.nan
    example["vocal_type"] = NO_TYPE
    speaking = np.zeros(STEPS, int)
    for span in sorted(scene.spans, key=lambda span: _precedence(span.classes)):
        steps = slice(*(round(frame / lib.STEP_FRAMES) for frame in (span.start, span.stop)))
        example["allowed"][steps] = bits(span.classes)
        example["words"][steps] = span.words * 100 / (span.stop - span.start)
        example["vocal_type"][steps] = NO_TYPE if span.vocal_type is None else span.vocal_type
        speaking[steps] += set(span.classes) <= SPEAKERS
    example["allowed"][speaking > 1] = bits((SoundClass.OVERLAP,))
    return example


def scenes(part: str, hours: float, seed: int, setting: Setting = Setting.PLAIN) -> Iterable[Scene]:
    pools = _pools(part)
    for number in track(range(round(hours * 3600 / SECONDS)), f"Mixing {setting} scenes"):
        yield mix(Dice(seed, number), pools, SECONDS, setting=setting)


def mixed(hours: float, seed: int, setting: Setting, folder: Path) -> NDArray:
    path = folder / f"{setting}-{hours:g}h-{seed}.npy"
    if not path.exists():
        folder.mkdir(parents=True, exist_ok=True)
        unfinished = path.with_suffix(".unfinished.npy")
        np.save(unfinished, np.fromiter(map(label, scenes("fit", hours, seed, setting)), EXAMPLE))
        unfinished.replace(path)
    return np.load(path, mmap_mode="r")
