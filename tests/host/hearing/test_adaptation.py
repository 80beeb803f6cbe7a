import numpy as np
import pytest

from burble.hearing.adaptation import SHARPNESS_ONE, enrolled_gaussians
from burble.hearing.reviewer import ADULTS, CHILDREN
from burble.hearing.segmenter import shipped_segmenter, unpack
from burble_core._core import lib

BASE = unpack(shipped_segmenter())["mixtures"]


def scores(mixtures, steps):
    offsets = steps[:, None, None] - mixtures["means"] / lib.FEATURE_ONE
    squares = ((offsets * mixtures["sharpness"] / SHARPNESS_ONE) ** 2).sum(axis=-1)
    return (mixtures["log_weight"] / lib.SCORE_ONE - squares / 2).max(axis=-1)


def speak(random, gaussian, timbre=0):
    spread = SHARPNESS_ONE / gaussian["sharpness"]
    return random.normal(gaussian["means"] / lib.FEATURE_ONE + timbre, spread, (1000, len(spread)))


def enrolled(sound_class, steps):
    mixtures = BASE.copy()
    for number, last in enrolled_gaussians(BASE, sound_class, steps).items():
        mixtures[number, -1] = last
    return mixtures


def share_heard_as(sound_class, mixtures, steps):
    return np.mean(scores(mixtures, steps).argmax(axis=1) == sound_class)


def test_the_wearer_is_learned_without_claiming_a_sibling_of_like_voice():
    random, gains, claimed = np.random.default_rng(0), [], []
    for family in range(15):
        timbre = random.normal(0, 0.5, lib.EMBEDDING)
        wearer, sibling = (speak(random, BASE[child, family % 3], timbre) for child in CHILDREN)
        both = BASE, enrolled(lib.KEY_CHILD, wearer)
        gains.append([share_heard_as(lib.KEY_CHILD, one, wearer) for one in both])
        claimed.append([share_heard_as(lib.KEY_CHILD, one, sibling) for one in both])
    assert np.diff(gains).mean() > 0.01
    assert np.diff(claimed).mean() < 0.03


@pytest.mark.parametrize("claimed", ADULTS)
@pytest.mark.parametrize("component", range(3))
def test_a_child_enrolled_as_an_adult_is_still_heard_as_the_child(claimed, component):
    child = speak(np.random.default_rng(0), BASE[lib.KEY_CHILD, component])
    before = share_heard_as(lib.KEY_CHILD, BASE, child)
    assert share_heard_as(lib.KEY_CHILD, enrolled(claimed, child), child) > before - 0.01
