"""The corpus's two kinds of child: schoolchildren with transcripts, and infants without."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from burble.phones.decoding import RunningMean, clip_cepstra
from burble.recording import RATE
from tools.corpus import Clip, clips

Cepstra = NDArray[np.float32]


def readers(split: str) -> list[list[Clip]]:
    """Sentences read by children of 6 to 10, a list for each child."""
    children = defaultdict(list)
    for clip in clips(split, lambda clip: clip.sound_class == "child" and bool(clip.phones)):
        children[clip.speaker].append(clip)
    return [children[name] for name in sorted(children)]


def babble(split: str) -> list[Clip]:
    """Canonical and non-canonical clips, in a fixed random order."""
    found = clips(split, lambda clip: clip.kind in ("canonical", "noncanonical"))
    return [found[index] for index in np.random.default_rng(0).permutation(len(found))]


def training_babble() -> tuple[list[Clip], list[Clip]]:
    """One half for the decoder and one for babble-maturity, which must meet it as unheard."""
    found = babble("train")
    return found[::2], found[1::2]


def is_canonical(clip: Clip) -> bool:
    return clip.kind == "canonical"


def as_worn(clip: Clip) -> NDArray[np.float32]:
    return clip.samples * np.float32(10 ** (-clip.gain_db / 20))


def heard(sounds: Iterable[NDArray[np.float32]]) -> list[Cepstra]:
    return [clip_cepstra(samples, RATE) for samples in sounds]


def in_turn(utterances: list[Cepstra], state: dict[str, Any] | None = None) -> list[Cepstra]:
    """Normalized as the vocalizations of one recording are."""
    return list(map(RunningMean(state).normalize, utterances))
