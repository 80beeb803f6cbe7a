"""Trains the segmenter and the reviewer: `python -m tools.train.hearing`."""

import argparse
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from burble.errors import BurbleError
from burble.model_files import MODELS
from tools.corpus import REPOSITORY
from tools.mixer.scene import Setting
from tools.train import examples, network, reviewer, segmenter
from tools.train.labelled import labelled_scenes
from tools.train.learning import Weights

SEED = 0
DAYS = [Setting.PLAIN] * 5 + [Setting.CHEAP] * 2 + [Setting.ROUGH] * 5
NETWORK_UPDATES, REVIEWER_UPDATES = 22_000, 12_000
HELD_OUT_HOURS = 3  # of each setting
MIXTURE_SCENES = 400
LABELLED_SHARE = 0.3


@dataclass(frozen=True)
class Course:
    cache: Path
    effort: float = 1
    labelled: Sequence[NDArray] = ()

    @cached_property
    def scenes(self) -> list[NDArray]:
        days = [examples.mixed(24 * self.effort, *day, self.cache) for day in enumerate(DAYS)]
        scenes = list(chain(*days))
        # Repeated, or the simulated homes would drown them.
        repeats = round(len(scenes) * LABELLED_SHARE / max(len(self.labelled), 1))
        return scenes + [*self.labelled] * max(repeats, 1)

    def first_look(self) -> Weights:
        return network.train(self.scenes, round(NETWORK_UPDATES * self.effort), SEED)

    def second_look(self) -> Weights:
        return reviewer.train(self.scenes, round(REVIEWER_UPDATES * self.effort), SEED)

    def segmenter(self, weights: Weights) -> bytes:
        sample = np.random.default_rng(SEED).integers(len(self.scenes), size=MIXTURE_SCENES)
        return segmenter.build(weights, np.array([self.scenes[i] for i in sample]), SEED)

    def reviewer(self, weights: Weights, model: bytes) -> bytes:
        hours = HELD_OUT_HOURS * max(self.effort, 0.1)
        unheard = (examples.scenes("held-out", hours, *each) for each in enumerate(Setting))
        return reviewer.to_bytes(reviewer.weigh(weights, model, chain(*unheard)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--labelled", type=Path, help="a table of your own labelled recordings")
    parser.add_argument("--out", type=Path, default=MODELS)
    parser.add_argument("--cache", type=Path, default=REPOSITORY / "build" / "scenes")
    parser.add_argument("--effort", type=float, default=1, help="scales the scenes and updates")
    args = parser.parse_args()
    try:
        own = [*map(examples.label, labelled_scenes(args.labelled))] if args.labelled else []
    except BurbleError as error:
        parser.exit(1, f"{error}\n")

    course = Course(args.cache, args.effort, own)
    model = course.segmenter(course.first_look())
    second_look = course.reviewer(course.second_look(), model)
    args.out.mkdir(parents=True, exist_ok=True)
    (args.out / "segmenter.bin").write_bytes(model)
    (args.out / "reviewer.npz").write_bytes(second_look)


if __name__ == "__main__":
    main()
