"""Any audio file as the core hears it: 16 kHz, mono, 16 bits."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import soxr
from numpy.typing import ArrayLike, NDArray

from burble.errors import BurbleError
from burble.formats.containers import cut_short
from burble.formats.decoders import BLOCK_FRAMES, open_audio
from burble.hearing.core import Pcm
from burble.recording import RATE

LOWEST_RATE, HIGHEST_RATE = 4_000, 768_000
LONGEST_HOURS = 7 * 24
AUDIO_SUFFIXES = frozenset(
    {".wav", ".wave", ".bwf", ".rf64", ".w64", ".aif", ".aiff", ".caf", ".au", ".flac"}
    | {".mp3", ".ogg", ".oga", ".opus", ".m4a", ".mp4", ".aac", ".wma", ".amr", ".3gp", ".webm"}
)

_FULL_SCALE = 32_768
_LOUDEST_FLOAT = 256  # float recorders pass full scale, but not by 48 dB
_LIVE_POWER = 0.01  # a channel 20 dB under the loudest is dead, or a safety copy
_SHORTFALL_S = 0.25  # codecs' padding makes a header's length this uncertain


def read_blocks(path: str | os.PathLike[str]) -> Iterator[Pcm]:
    """The whole file, a few seconds at a time. One that is cut short or damaged is an error."""
    try:
        source = open_audio(Path(path))
        _check_length(source.duration_s)
        samples = 0
        for rate, blocks in source.stretches():
            for pcm in _convert(blocks, rate):
                samples += len(pcm)
                _check_length(samples / RATE)
                yield pcm
        if samples / RATE < source.stated_s - _SHORTFALL_S:
            raise cut_short(f"only {samples / RATE:.1f} of its {source.stated_s:.1f} s can be read")
        if not samples:
            raise BurbleError("holds no audio")
    except BurbleError as error:
        raise BurbleError(f"{path}: {error}") from None


def read_samples(path: str | os.PathLike[str]) -> Pcm:
    """The whole file at once, for short files."""
    return np.concatenate(list(read_blocks(path)))


def duration_s(path: str | os.PathLike[str]) -> float:
    """The length without decoding: an estimate, or 0, where the file does not state it."""
    try:
        return open_audio(Path(path)).duration_s
    except BurbleError as error:
        raise BurbleError(f"{path}: {error}") from None


def to_pcm(samples: ArrayLike, rate: float) -> Pcm:
    """Floats in -1..1 or int16, as (frames,) or (frames, channels), converted as a file is."""
    frames = np.asarray(samples)
    if frames.dtype != np.int16:
        frames = frames.astype(np.float32, copy=False)
    if frames.ndim == 1:
        frames = frames[:, np.newaxis]
    if frames.ndim != 2 or not 1 <= frames.shape[1] <= 64:
        raise BurbleError(f"samples must be (frames,) or (frames, channels), not {frames.shape}")
    blocks = (frames[at : at + BLOCK_FRAMES] for at in range(0, len(frames), BLOCK_FRAMES))
    return np.concatenate([np.empty(0, np.int16), *_convert(blocks, rate)])


def find_audio(paths: Iterable[Path]) -> list[Path]:
    """Files as they are, and the audio under folders. A folder with none stays, to fail as a file.

    Hidden files are left out, since macOS puts a `._day.wav` beside each file on a card.
    """
    return [audio for path in paths for audio in sorted(_audio_under(path)) or [path]]


def _audio_under(folder: Path) -> Iterator[Path]:
    unreadable: list[OSError] = []
    for parent, folders, files in os.walk(folder, onerror=unreadable.append, followlinks=True):
        here = Path(parent).resolve()
        folders[:] = [
            name
            for name in folders
            if not name.startswith(".") and not here.is_relative_to((here / name).resolve())
        ]
        for name in files:
            if not name.startswith(".") and Path(name).suffix.lower() in AUDIO_SUFFIXES:
                yield Path(parent, name)
    yield from (Path(error.filename) for error in unreadable)


def _check_length(seconds: float) -> None:
    if seconds > LONGEST_HOURS * 3600:
        raise BurbleError(f"longer than the limit of {LONGEST_HOURS} hours; split it into days")


def _convert(blocks: Iterable[NDArray], rate: float) -> Iterator[Pcm]:
    if not LOWEST_RATE <= rate <= HIGHEST_RATE:
        raise BurbleError(f"a rate of {rate} Hz is outside {LOWEST_RATE} to {HIGHEST_RATE} Hz")
    mixer = _Mixer()
    resampler = soxr.ResampleStream(rate, RATE, 1) if rate != RATE else None
    for block in blocks:
        if block.dtype == np.int16 and block.shape[1] == 1 and not resampler:
            yield block[:, 0]
            continue
        mono = mixer.mix(_floats(block))
        yield _quantize(resampler.resample_chunk(mono) if resampler else mono)
    if resampler:
        yield _quantize(resampler.resample_chunk(np.empty(0, np.float32), last=True))


def _floats(block: NDArray) -> NDArray[np.float32]:
    if block.dtype == np.int16:
        return block * np.float32(1 / _FULL_SCALE)
    if not -_LOUDEST_FLOAT < block.min() <= block.max() < _LOUDEST_FLOAT:
        raise BurbleError("some samples are not numbers, or lie far outside -1 to 1")
    return block


def _quantize(mono: NDArray[np.float32]) -> Pcm:
    scaled = mono * _FULL_SCALE
    return np.rint(scaled, out=scaled).clip(-_FULL_SCALE, _FULL_SCALE - 1).astype(np.int16)


class _Mixer:
    """Averages the live channels. A plain mean loses 6 dB to a dead one, and all to an inverted.

    Channels are judged on all the sound so far, so the mix settles and doesn't follow speakers.
    """

    def __init__(self) -> None:
        self._scatter: NDArray[np.float64] | float = 0.0

    def mix(self, block: NDArray[np.float32]) -> NDArray[np.float32]:
        if block.shape[1] == 1:
            return block[:, 0]
        probe = block[::7].T.astype(np.float64, order="C")
        probe -= probe.mean(axis=1, keepdims=True)
        self._scatter = scatter = self._scatter + probe @ probe.T
        power = scatter.diagonal()
        loudest = power.argmax()
        live = np.flatnonzero(power >= _LIVE_POWER * power[loudest])
        inverted = scatter[loudest] < -0.5 * np.sqrt(power * power[loudest])
        mono = np.zeros(len(block), np.float32)
        for channel in live:
            (np.subtract if inverted[channel] else np.add)(mono, block[:, channel], out=mono)
        return mono / np.float32(len(live))
