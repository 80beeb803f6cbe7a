"""The two decoding libraries behind one interface: libsndfile for speed, FFmpeg for the rest."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path
from typing import Any, Protocol

import soundfile
from numpy.typing import NDArray

from burble.errors import BurbleError
from burble.formats.containers import cut_short, mp3_stated_s, needs_reading_to_the_end

BLOCK_FRAMES = 1 << 17
_UNKNOWN_FRAMES = 2**63 - 1
_MOST_BAD_PACKETS = 4  # a torn last frame, or the tags where MP3 files were joined
_NOT_AUDIO = "not audio, or too damaged or cut short to open"

Stretch = tuple[int, Iterable[NDArray]]


class Source(Protocol):
    duration_s: float
    stated_s: float  # what the file itself promises, or 0

    def stretches(self) -> Iterator[Stretch]:
        """Each run of one sample rate, with its (frames, channels) blocks of int16 or float32."""


def open_audio(path: Path) -> Source:
    try:
        if path.is_dir() and any(path.iterdir()):
            raise BurbleError("a folder with no audio files, or one where a file is needed")
        if path.exists() and not path.is_file():
            raise BurbleError("an empty folder" if path.is_dir() else "not a regular file")
        with path.open("rb") as file:
            signature = file.peek(4)[:4]
            if needs_reading_to_the_end(file):
                return _Ffmpeg(path, to_the_end=True)
    except OSError as error:
        raise BurbleError(error.strerror) from None
    # Not MP3: libsndfile guesses its length, and stops there.
    if signature in (b"RIFF", b"RF64", b"riff", b"FORM", b"fLaC", b"OggS", b"NIST"):
        try:
            with _open_sndfile(path) as sound:
                if sound.frames != _UNKNOWN_FRAMES and sound.subtype != "MPEG_LAYER_III":
                    return _Sndfile(path, sound.frames / sound.samplerate)
        except soundfile.LibsndfileError:
            pass  # a codec that only FFmpeg has
    return _Ffmpeg(path, to_the_end=False)


@contextmanager
def _open_sndfile(path: Path) -> Iterator[soundfile.SoundFile]:
    with path.open("rb") as file, soundfile.SoundFile(file) as sound:
        yield sound


class _Sndfile:
    def __init__(self, path: Path, duration_s: float) -> None:
        self._path = path
        self.duration_s = self.stated_s = duration_s

    def stretches(self) -> Iterator[Stretch]:
        with _open_sndfile(self._path) as sound:
            yield sound.samplerate, self._blocks(sound)

    @staticmethod
    def _blocks(sound: soundfile.SoundFile) -> Iterator[NDArray]:
        dtype = "int16" if sound.subtype == "PCM_16" else "float32"
        frames = 0
        try:
            while len(block := sound.read(BLOCK_FRAMES, dtype, always_2d=True)):
                frames += len(block)
                yield block
        except soundfile.LibsndfileError:
            raise _damaged(frames / sound.samplerate) from None


class _Ffmpeg:
    def __init__(self, path: Path, *, to_the_end: bool) -> None:
        import av  # takes 0.1 s, which most files don't need

        self._av = av
        self._path = path
        # A playlist posing as audio must not make FFmpeg fetch anything.
        self._options = {"protocol_whitelist": "file"}
        if to_the_end:
            self._options |= {"ignore_length": "1", "max_size": "16384", "max_probe_packets": "1"}
        with self._open() as container:
            stream, kind = container.streams.audio[0], container.format.name
            self.duration_s = (container.duration or 0) / av.time_base
            if stream.duration:
                self.duration_s = float(stream.duration * stream.time_base)
            if to_the_end and kind == "wav":
                self.duration_s = 8 * container.size / (stream.cctx.bit_rate or float("inf"))
            # For bare streams, FFmpeg's length can be a guess from the bit rate.
            self.stated_s = 0.0 if to_the_end or kind in ("aac", "amr") else self.duration_s
            if kind == "mp3":
                first_frame = next(container.demux(stream)).pos or 0
                self.stated_s = mp3_stated_s(path, first_frame, stream.cctx.sample_rate)

    @contextmanager
    def _open(self) -> Iterator[Any]:
        try:
            with self._av.open(self._path, options=self._options) as container:
                streams = container.streams.audio
                if not streams or not streams[0].cctx or not streams[0].cctx.sample_rate:
                    raise BurbleError(_NOT_AUDIO)
                yield container
        except self._av.FFmpegError:
            raise BurbleError(_NOT_AUDIO) from None

    def stretches(self) -> Iterator[Stretch]:
        with self._open() as container:
            forms = groupby(
                self._frames(container), lambda f: (f.sample_rate, f.layout.name, f.format.name)
            )
            for (rate, _, _), frames in forms:
                yield rate, self._blocks(frames)

    def _frames(self, container: Any) -> Iterator[Any]:
        seconds, bad_packets = 0.0, 0
        try:
            for packet in container.demux(audio=0):
                try:
                    frames = packet.decode()
                except self._av.InvalidDataError:
                    bad_packets += 1
                    if bad_packets > _MOST_BAD_PACKETS:
                        raise
                    continue
                for frame in frames:
                    seconds += frame.samples / frame.sample_rate
                    yield frame
        except self._av.FFmpegError:
            raise _damaged(seconds) from None

    def _blocks(self, frames: Iterable[Any]) -> Iterator[NDArray]:
        # Converted a block at a time: for one frame, the call costs as much as the decoding.
        queue, converter = self._av.AudioFifo(), self._av.AudioResampler(format="fltp")
        for frame in frames:
            frame.pts = None  # the queue refuses frames whose times don't run on exactly
            queue.write(frame)
            while queue.samples >= BLOCK_FRAMES:
                yield from (f.to_ndarray().T for f in converter.resample(queue.read(BLOCK_FRAMES)))
        if queue.samples:
            yield from (f.to_ndarray().T for f in converter.resample(queue.read()))


def _damaged(seconds: float) -> BurbleError:
    return cut_short(f"it can't be decoded past {seconds:.0f} s")
