"""MAP adaptation of the recorder's mixtures to one voice.

Each class keeps its last Gaussian for an enrolled voice. The trained ones never change, so
strangers are heard as before, and enrolling again starts from the same place.
"""

from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from burble.hearing.reviewer import ADULTS, CHILDREN
from burble_core._core import lib

SHARPNESS_ONE = 256
PRIOR_STEPS = 100  # the trained Gaussian counts for this much speech
SHARE_OF_CLASS = 0.1
PROBES = 8000
BORDER_NATS = 3  # log-odds within this of even count as near a border


class Gaussian(NamedTuple):
    mean: NDArray
    spread: NDArray
    log_peak: float

    @property
    def log_weight(self) -> float:
        return self.log_peak + np.log(self.spread).sum()

    def log_density(self, points: NDArray) -> NDArray:
        return self.log_peak - (((points - self.mean) / self.spread) ** 2).sum(axis=1) / 2


Mixture = list[Gaussian]


def _trained(stored: NDArray) -> Mixture:
    return [
        Gaussian(means / lib.FEATURE_ONE, SHARPNESS_ONE / sharpness, log_peak / lib.SCORE_ONE)
        for means, sharpness, log_peak in stored[:-1]
    ]


def _stored(gaussian: Gaussian) -> tuple[NDArray, ...]:
    mean, spread, log_peak = gaussian
    fields = mean * lib.FEATURE_ONE, SHARPNESS_ONE / spread, log_peak * lib.SCORE_ONE
    return tuple(np.round(field) for field in fields)


def _score(mixture: Mixture, points: NDArray) -> NDArray:
    return np.max([gaussian.log_density(points) for gaussian in mixture], axis=0)


def _nearest(mixture: Mixture, steps: NDArray) -> Gaussian:
    best = np.argmax([gaussian.log_density(steps) for gaussian in mixture], axis=0)
    return mixture[np.bincount(best).argmax()]


def _fit(mixture: Mixture, steps: NDArray) -> Gaussian:
    prior, trust = _nearest(mixture, steps), len(steps) / (len(steps) + PRIOR_STEPS)
    mean = trust * steps.mean(axis=0) + (1 - trust) * prior.mean
    # A day holds more rooms and moods than a minute does, so the spread adapts half as far.
    spread = np.sqrt(trust / 2 * steps.var(axis=0) + (1 - trust / 2) * prior.spread**2)
    log_weight = np.logaddexp.reduce([gaussian.log_weight for gaussian in mixture])
    return Gaussian(mean, spread, log_weight + np.log(SHARE_OF_CLASS / spread.prod()))


def _twin(voice: Gaussian, own: Mixture, rival: Mixture, steps: NDArray) -> Gaussian:
    """The Gaussian for `rival` that leaves its border with `own` where it was, near `voice`.

    The log-odds of two Gaussians of one spread are linear, so a regression places it.
    """
    random = np.random.default_rng(0)
    across = _nearest(rival, steps).mean - _nearest(own, steps).mean
    offsets = across * random.uniform(-0.3, 1.3, (PROBES, 1))  # a little past each end
    offsets += voice.spread * random.normal(size=offsets.shape)
    odds = _score(rival, voice.mean + offsets) - _score(own, voice.mean + offsets)
    closeness = 1 / (1 + (odds / BORDER_NATS) ** 2)
    terms = np.c_[offsets, np.ones(PROBES)] * closeness[:, None]
    *slopes, odds_at_mean = np.linalg.lstsq(terms, odds * closeness)[0]
    apart = voice.spread * slopes
    log_peak = voice.log_peak + odds_at_mean + apart @ apart / 2
    return Gaussian(voice.mean + voice.spread * apart, voice.spread, log_peak)


def _trespass(added: Mixture, mixtures: list[Mixture], victim: int) -> float:
    """The most by which `added` outscores every trained class, on sounds drawn from `victim`."""
    random, own = np.random.default_rng(victim), mixtures[victim]
    weights = np.exp([gaussian.log_weight for gaussian in own])
    drawn = [own[i] for i in random.choice(len(own), PROBES, p=weights / weights.sum())]
    points = random.normal([one.mean for one in drawn], [one.spread for one in drawn])
    return (_score(added, points) - _score([*chain(*mixtures)], points)).max()


def enrolled_gaussians(stored: NDArray, sound_class: int, steps: NDArray) -> dict[int, tuple]:
    """By class, the last Gaussians that enrol `steps` as `sound_class`."""
    mixtures = [_trained(mixture) for mixture in stored]
    voice = _fit(mixtures[sound_class], steps)
    added = {sound_class: voice}
    if sound_class == lib.KEY_CHILD:
        # Siblings sound alike: learned for the wearer alone, the voice would claim them too.
        own, rival = mixtures[lib.KEY_CHILD], mixtures[lib.OTHER_CHILD]
        added[lib.OTHER_CHILD] = _twin(voice, own, rival, steps)
    # It may be the wrong voice, so it is weakened until it takes nothing from the others.
    others = {*CHILDREN, *ADULTS} - set(added)
    excess = max(0, *(_trespass([*added.values()], mixtures, other) for other in others))
    return {
        number: _stored(gaussian._replace(log_peak=gaussian.log_peak - excess))
        for number, gaussian in added.items()
    }
