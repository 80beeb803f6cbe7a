import numpy as np

from burble.hearing.adaptation import adapted_mixtures
from burble.hearing.segmenter import shipped_segmenter, unpack
from burble_core._core import lib

CHILDREN = [lib.KEY_CHILD, lib.OTHER_CHILD]


def scores(mixture, steps):
    offsets = steps[:, None] - mixture["means"] / lib.FEATURE_ONE
    squares = ((offsets * mixture["sharpness"] / 256) ** 2).sum(axis=-1)
    return (mixture["log_weight"] / lib.SCORE_ONE - squares / 2).max(axis=-1)


def speak(random, gaussian, timbre):
    spread = 256 / gaussian["sharpness"]
    return random.normal(gaussian["means"] / lib.FEATURE_ONE + timbre, spread, (1000, len(spread)))


def test_the_wearer_is_learned_without_claiming_a_sibling_of_like_voice():
    base, random = unpack(shipped_segmenter())["mixtures"], np.random.default_rng(0)
    gains, claimed = [], []
    for family in range(30):
        timbre = random.normal(0, 0.5, lib.EMBEDDING)
        wearer, sibling = (speak(random, base[child, family % 3], timbre) for child in CHILDREN)
        adapted = dict(enumerate(base)) | adapted_mixtures(base, lib.KEY_CHILD, wearer)
        gains.append(scores(adapted[lib.KEY_CHILD], wearer) - scores(base[lib.KEY_CHILD], wearer))
        claimed.append(
            [
                np.greater(*(scores(mixtures[child], sibling) for child in CHILDREN)).mean()
                for mixtures in (base, adapted)
            ]
        )
    before, after = np.mean(claimed, axis=0)
    assert np.mean(gains) > 1
    assert after < before + 0.05  # the wearer's Gaussian alone claims twice that
