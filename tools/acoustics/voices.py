"""Synthetic vowels whose pitch, jitter and shimmer are known, for tests."""

import numpy as np
from numpy.typing import NDArray
from scipy.signal import lfilter

from burble.recording import RATE

RESONANCES_HZ = (800, 1700, 3000)


def vowel(
    hz: float, seconds: float, *, jitter: float = 0, shimmer: float = 0, seed: int = 0
) -> NDArray[np.float32]:
    """Pulses through three resonances. Periods and heights alternate by the given shares."""
    alternating = (-1.0) ** np.arange(int(hz * seconds) + 1)
    starts = np.cumsum((1 + jitter / 2 * alternating) / hz)
    frequencies = np.fft.rfftfreq(round(seconds * RATE), 1 / RATE)
    pulses = np.exp(-2j * np.pi * np.outer(frequencies, starts[starts < seconds]))
    heights = 1 + shimmer / 2 * alternating[: pulses.shape[1]]
    sound = lfilter([1], [1, -0.9], np.fft.irfft(pulses @ heights))
    for resonance in RESONANCES_HZ:
        pole = 0.85 * np.exp(2j * np.pi * resonance / RATE)
        sound = lfilter([1], [1, -2 * pole.real, abs(pole) ** 2], sound)
    sound -= sound.mean()
    breath = np.random.default_rng(seed).normal(0, 1e-4, len(sound))
    return (0.3 * sound / np.abs(sound).max() + breath).astype(np.float32)
