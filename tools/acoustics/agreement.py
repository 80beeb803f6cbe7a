"""Prints docs/egemaps.md's table: our features against openSMILE's, on dev children.

    python -m tools.acoustics.agreement

openSMILE is only run, as an oracle. Nothing it makes is kept.
"""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.stats import spearmanr

from burble.acoustics import FEATURE_NAMES, measure
from burble.recording import RATE
from tools.corpus import Clip, clips

Sound = NDArray[np.float32]


def child_clips(split: str) -> list[Clip]:
    return clips(split, lambda clip: clip.sound_class == "child")


def as_16_bits(samples: Sound) -> Sound:
    """openSMILE works on 16-bit samples, so both sides are given those."""
    return np.round(samples * 32_768) / np.float32(32_768)


def ours(sound: Sound) -> NDArray:
    return measure(sound, RATE).features


def oracle() -> Callable[[Sound], NDArray]:
    import opensmile

    smile = opensmile.Smile(opensmile.FeatureSet.eGeMAPSv02, opensmile.FeatureLevel.Functionals)
    assert tuple(smile.feature_names) == FEATURE_NAMES
    return lambda sound: smile(sound, RATE).ravel()


def both(sample: Sequence[Clip]) -> tuple[NDArray, NDArray]:
    """Our features and openSMILE's, as (clips, 88)."""
    sounds, theirs = [as_16_bits(clip.samples) for clip in sample], oracle()
    return np.array(list(map(ours, sounds))), np.array(list(map(theirs, sounds)))


def rank_correlations(found: NDArray, expected: NDArray) -> NDArray:
    return np.array([spearmanr(a, b).statistic for a, b in zip(found.T, expected.T, strict=True)])


def scale_errors(found: NDArray, expected: NDArray) -> NDArray:
    """Each feature's median relative difference, where openSMILE's value is not 0."""
    sizes = np.where(expected == 0, np.nan, np.abs(expected))
    return np.nanmedian(np.abs(found - expected) / sizes, axis=0)


def main() -> None:
    sample = child_clips("dev")
    found, expected = both(sample)
    babble = np.array([clip.source == "babblecor" for clip in sample])
    overall, errors = rank_correlations(found, expected), scale_errors(found, expected)
    on_babble = rank_correlations(found[babble], expected[babble])
    print("| Feature | Spearman, all | Spearman, infants | Median difference |\n|---|---|---|---|")
    for row in zip(FEATURE_NAMES, overall, on_babble, errors, strict=True):
        print("| `{}` | {:.3f} | {:.3f} | {:.1%} |".format(*row))
    for name, count, rho in ("all", len(sample), overall), ("infants", babble.sum(), on_babble):
        reached = (f"{(rho >= level).sum()} reach {level}" for level in (0.9, 0.95, 0.99))
        print(f"\n{name}, {count} clips: {', '.join(reached)}")


if __name__ == "__main__":
    main()
