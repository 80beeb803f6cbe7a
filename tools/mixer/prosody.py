"""Changes a voice's pitch, pace and vocal tract apart from one another."""

import numba
import numpy as np
import soxr
from numpy.typing import NDArray
from scipy import fft
from scipy.ndimage import uniform_filter1d

from burble.recording import RATE
from tools.mixer.dice import Dice
from tools.mixer.takes import HOP, Signal

UNVOICED_PERIOD = 80
GRAIN = 256
FLOOR_OF_TYPICAL = 0.9


@numba.njit(cache=True)
def _pulses(samples: Signal, pitch_hz: NDArray) -> NDArray:
    """A mark a period, each placed where the wave best repeats the last."""
    marks, at = [0], 0
    while True:
        hz = pitch_hz[min(at // HOP, len(pitch_hz) - 1)]
        period = int(RATE / hz + 0.5) if hz else UNVOICED_PERIOD
        if at + 3 * period >= len(samples):
            return np.array([*marks, len(samples) - 1])
        if hz:
            near = np.abs(samples[at + period - period // 6 : at + period + period // 6 + 1])
            towards_peak = int(np.argmax(near)) - period // 6
            period += max(-2, min(2, towards_peak))
        at += period
        marks.append(at)


@numba.njit(cache=True, fastmath=True)
def _overlap_add(samples: Signal, pitch_hz: NDArray, factors: NDArray, stretch: float) -> Signal:
    """Pitch-synchronous overlap-add: each period is laid down again at its new spacing."""
    marks = _pulses(samples, pitch_hz)
    out = np.zeros(int(len(samples) * stretch), np.float32)
    time, pulse = 0.0, 1
    while time < len(out) and len(marks) > 2:
        while pulse < len(marks) - 2 and marks[pulse] + marks[pulse + 1] < 2 * time / stretch:
            pulse += 1
        centre = marks[pulse]
        frame = min(centre // HOP, len(pitch_hz) - 1)
        before, after = centre - marks[pulse - 1], marks[pulse + 1] - centre
        hz = pitch_hz[frame]
        spacing = RATE / (hz * factors[frame]) if hz else float(after)
        # A grain wider than its new spacing would bring the old pitch along.
        before, after = min(before, int(spacing * 1.25)), min(after, int(spacing * 1.25))
        for offset in range(max(-before, -int(time)), min(after, len(out) - int(time))):
            near = 1 - (-offset / before if offset < 0 else offset / after)
            out[int(time) + offset] += samples[centre + offset] * near * near * (3 - 2 * near)
        time += max(spacing, 8.0)
    return out


def respeak(samples: Signal, pitch_hz: NDArray, target_hz: NDArray, stretch: float) -> Signal:
    factors = (target_hz / np.maximum(pitch_hz, 1)).clip(0.6, 2.2)
    return _overlap_add(samples, pitch_hz, factors, stretch)


def speed_up(samples: Signal, factor: float) -> Signal:
    """Raises pitch and formants together, as a smaller vocal tract would."""
    return soxr.resample(samples, round(100 * factor), 100, "LQ")


def enliven(dice: Dice, pitch_hz: NDArray, typical_hz: float, liveliness: float) -> NDArray:
    """Widens the range upwards only: however high a voice leaps, it comes back to its floor."""
    height = (pitch_hz / (FLOOR_OF_TYPICAL * typical_hz)).clip(1, 1.8)
    arch = np.sin(np.arange(len(pitch_hz)) / dice.ratio(6, 25) + dice.uniform(0, 7)).clip(0)
    return pitch_hz * (height * 2 ** (0.35 * arch)) ** (liveliness - 1)


def melody(dice: Dice, frames: int, centre_hz: float) -> NDArray:
    """Held notes with glides between them and a little vibrato."""
    notes = np.repeat(dice.integers(-4, 6, frames), dice.integers(10, 30, frames))[: frames + 3]
    semitones = np.convolve(notes, np.ones(4) / 4, "valid")
    return centre_hz * 2 ** (
        (semitones + dice.uniform(0, 0.4) * np.sin(np.arange(frames) / 2)) / 12
    )


def _whispered(dice: Dice, samples: Signal) -> Signal:
    """Noise in the shape of the voice's formants, without its harmonics."""
    half, taper = GRAIN // 2, np.sin(np.pi * np.arange(GRAIN, dtype=np.float32) / GRAIN)
    halves = np.pad(samples, (half, half + -len(samples) % half)).reshape(-1, half)
    spectra = fft.rfft(np.hstack([halves[:-1], halves[1:]]) * taper)
    envelope = np.sqrt(np.abs(uniform_filter1d(np.abs(spectra) ** 2, 5, axis=1)))
    envelope *= np.minimum(np.arange(half + 1) / 12, 1) ** 2  # breath has little bass
    phases = np.exp(np.complex64(2j * np.pi) * dice.noise(envelope.size).reshape(envelope.shape))
    grains = fft.irfft(envelope * phases) * taper
    return (grains[:-1, half:] + grains[1:, :half]).ravel()[: len(samples)]


def breathy(dice: Dice, samples: Signal) -> Signal:
    """The voice, giving way now more and now less to breath."""
    frames = np.arange(len(samples) // HOP + 1)
    sway = np.sin(frames / dice.ratio(8, 40) + dice.uniform(0, 7)) * dice.uniform(0, 0.6)
    breath = np.repeat((dice.ratio(0.2, 0.9) + sway).clip(0.1, 1).astype(np.float32), HOP)
    breath = uniform_filter1d(breath, HOP)[: len(samples)]
    return samples * (1 - breath) + _whispered(dice, samples) * breath
