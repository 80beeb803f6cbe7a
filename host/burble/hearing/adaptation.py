"""MAP adaptation of the recorder's mixtures to one voice.

Each class keeps its last Gaussian for an enrolled voice. The others keep their shape, so
strangers are still heard, and enrolling again starts from the same place.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from burble.hearing.segmenter import HALF_THE_WEIGHT
from burble_core._core import lib

PRIOR_STEPS = 100  # the base Gaussian counts for this much speech
BORDER_POINTS, BORDER_NATS = 4000, 3


class Gaussian(NamedTuple):
    mean: NDArray
    spread: NDArray
    log_peak: float

    @property
    def log_weight(self) -> float:
        return self.log_peak + np.log(self.spread).sum()

    def log_density(self, points: NDArray) -> NDArray:
        return self.log_peak - (((points - self.mean) / self.spread) ** 2).sum(axis=1) / 2


def _trained(mixture: NDArray) -> list[Gaussian]:
    return [
        Gaussian(means / lib.FEATURE_ONE, 256 / sharpness, log_weight / lib.SCORE_ONE)
        for means, sharpness, log_weight in mixture[:-1]
    ]


def _enrolled(mixture: NDArray, voice: Gaussian) -> NDArray:
    enrolled = mixture.copy()
    enrolled["means"][-1] = np.round(voice.mean * lib.FEATURE_ONE)
    enrolled["sharpness"][-1] = np.round(256 / voice.spread)
    enrolled["log_weight"][-1] = round(voice.log_peak * lib.SCORE_ONE)
    enrolled["log_weight"] += HALF_THE_WEIGHT
    return enrolled


def _log_densities(gaussians: list[Gaussian], points: NDArray) -> NDArray:
    return np.array([gaussian.log_density(points) for gaussian in gaussians])


def _nearest(gaussians: list[Gaussian], steps: NDArray) -> Gaussian:
    return gaussians[np.bincount(_log_densities(gaussians, steps).argmax(axis=0)).argmax()]


def _fit(base: list[Gaussian], steps: NDArray) -> Gaussian:
    prior, trust = _nearest(base, steps), len(steps) / (len(steps) + PRIOR_STEPS)
    mean = trust * steps.mean(axis=0) + (1 - trust) * prior.mean
    # A day holds more rooms and moods than a minute does, so the spread adapts half as far.
    spread = np.sqrt(trust / 2 * steps.var(axis=0) + (1 - trust / 2) * prior.spread**2)
    log_weight = np.logaddexp.reduce([gaussian.log_weight for gaussian in base])
    return Gaussian(mean, spread, log_weight - np.log(spread).sum())


def _twin(voice: Gaussian, own: list[Gaussian], rival: list[Gaussian], steps: NDArray) -> Gaussian:
    """The Gaussian for `rival` that leaves its border with `own` where it was, near `voice`.

    The log-odds of two Gaussians of one spread are linear, so a regression places it.
    """
    random = np.random.default_rng(0)
    across = _nearest(rival, steps).mean - _nearest(own, steps).mean
    offsets = across * random.uniform(-0.3, 1.3, (BORDER_POINTS, 1))
    offsets += voice.spread * random.normal(size=offsets.shape)
    points = voice.mean + offsets
    odds = _log_densities(rival, points).max(axis=0) - _log_densities(own, points).max(axis=0)
    closeness = 1 / (1 + (odds / BORDER_NATS) ** 2)
    terms = np.c_[offsets, np.ones(BORDER_POINTS)] * closeness[:, None]
    *slopes, odds_at_mean = np.linalg.lstsq(terms, odds * closeness)[0]
    apart = voice.spread * slopes
    log_peak = voice.log_peak + odds_at_mean + apart @ apart / 2
    return Gaussian(voice.mean + voice.spread * apart, voice.spread, log_peak)


def adapted_mixtures(base: NDArray, sound_class: int, steps: NDArray) -> dict[int, NDArray]:
    """The mixtures of `base` that change, by class, when `steps` are enrolled as `sound_class`."""
    own = _trained(base[sound_class])
    voices = {sound_class: (voice := _fit(own, steps))}
    if sound_class == lib.KEY_CHILD:
        # Siblings sound alike: learned for the wearer alone, the voice would claim them too.
        voices[lib.OTHER_CHILD] = _twin(voice, own, _trained(base[lib.OTHER_CHILD]), steps)
    return {number: _enrolled(base[number], voice) for number, voice in voices.items()}
