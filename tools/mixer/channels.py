"""Rooms, loudspeakers and microphones. Each is a filter, kept as its impulse response."""

import numpy as np
import soxr
from numpy.typing import NDArray
from scipy import fft

from burble.hearing.core import Pcm
from burble.recording import RATE
from tools.mixer.dice import Dice
from tools.mixer.pools import Pools
from tools.mixer.prosody import speed_up
from tools.mixer.takes import Signal

TAPS = 256
HZ = np.maximum(fft.rfftfreq(TAPS, 1 / RATE), 20)
DIRECT_SAMPLES = 40
LONGEST_ECHO = RATE // 2
_TAPER = np.hanning(TAPS + 1)[:-1].astype(np.float32)


def convolve(signal: Signal, response: Signal) -> Signal:
    size = len(signal) + len(response) - 1
    padded = fft.next_fast_len(size, real=True)
    return fft.irfft(fft.rfft(signal, padded) * fft.rfft(response, padded), padded)[:size]


def shaping(decibels: NDArray) -> Signal:
    """A filter with this gain at each of `HZ`."""
    return np.roll(fft.irfft(10 ** (decibels / 20)), TAPS // 2).astype(np.float32) * _TAPER


def colour(dice: Dice, spread_db: float, knots: int = 7) -> NDArray:
    """A smooth random tilt and ripple, in decibels."""
    place = np.log1p(HZ / 500) / np.log1p(HZ[-1] / 500)
    ripple = np.interp(place, np.linspace(0, 1, knots), dice.normal(0, spread_db, knots))
    return ripple + dice.normal(0, 2 * spread_db) * (place - 0.5)


def high_pass(corner_hz: float, order: float = 2) -> NDArray:
    return -10 * np.log10(1 + (corner_hz / HZ) ** (2 * order))


def band_limit(dice: Dice) -> NDArray:
    corner_hz = dice.uniform(3400, 4000) if dice.chance(0.65) else dice.uniform(4000, 7000)
    return -10 * np.log10(1 + (HZ / corner_hz) ** dice.ratio(16, 80))


def microphone(dice: Dice) -> NDArray:
    response = colour(dice, 2.5) + high_pass(dice.ratio(30, 280))
    return response + band_limit(dice) if dice.chance(0.1) else response


def loudspeaker(dice: Dice, pools: Pools) -> Signal:
    if dice.chance(0.5):
        measured = speed_up(dice.pick(pools.loudspeakers).clip.samples[:1024], dice.ratio(0.7, 1.4))
        return convolve(measured, shaping(colour(dice, 2)))
    cone = high_pass(dice.ratio(120, 650), dice.uniform(2, 4)) + colour(dice, 4, knots=24)
    return shaping(cone - 10 * np.log10(1 + (HZ / dice.ratio(3500, 12_000)) ** 6))


def echoes(dice: Dice, pools: Pools) -> Signal:
    """A room's reflections without its direct sound, at unit energy."""
    if dice.chance(0.65):
        measured = dice.pick(pools.rooms).clip.samples
        tail = speed_up(measured[np.abs(measured).argmax() :], dice.ratio(0.8, 1.3))[:LONGEST_ECHO]
    else:
        decay = np.exp(-6.9 * np.arange(LONGEST_ECHO) / (RATE * dice.ratio(0.15, 0.8)))
        tail = convolve(dice.noise(LONGEST_ECHO), shaping(colour(dice, 2) - HZ / 1500))
        tail = tail[TAPS : TAPS + LONGEST_ECHO - TAPS] * decay[TAPS:].astype(np.float32)
    tail[:DIRECT_SAMPLES] = 0
    return tail / np.linalg.norm(tail)


def at_distance(reflections: Signal, direct_db: float) -> Signal:
    """The path to the microphone, where the direct sound is `direct_db` above its echoes."""
    path = reflections * np.float32(10 ** (-direct_db / 20))
    path[0] = 1
    return path[: int(np.interp(direct_db, [0, 25], [LONGEST_ECHO, LONGEST_ECHO / 8]))]


def hiss(dice: Dice, count: int) -> Signal:
    """A room's steady noise, at unit power."""
    slope = -dice.uniform(0, 16) * np.log10(HZ / 100)
    loop = convolve(dice.noise(min(count, 5 * RATE) + TAPS), shaping(slope + colour(dice, 3)))
    loop = loop[TAPS - 1 : 1 - TAPS]
    return np.resize(loop / loop.std(), count)


def digitized(counts: NDArray) -> Pcm:
    return np.rint(counts).clip(-32768, 32767).astype(np.int16)


def cheaply_saved(dice: Dice, pcm: Pcm) -> Pcm:
    """As a small recorder stores it: at a low rate, in 8 bits, or both."""
    rate = dice.weighted({8000: 4, 11_025: 3, 12_000: 0.7, RATE: 1.5})
    stored = soxr.resample(pcm.astype(np.float32), RATE, rate)
    step = 256 if rate == RATE or dice.chance(0.1) else 1
    heard = soxr.resample(np.rint(stored / step) * step, rate, RATE)
    return digitized(np.resize(heard, len(pcm)))


def rumble(dice: Dice, count: int) -> Signal:
    """Traffic, ventilation or handling, at unit power."""
    low = -10 * np.log10(1 + (HZ / dice.ratio(60, 250)) ** 4)
    sound = convolve(dice.noise(count + TAPS), shaping(low))[TAPS : TAPS + count]
    return sound / sound.std()
