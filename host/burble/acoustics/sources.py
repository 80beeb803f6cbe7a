"""Where vocalizations come from: whole files, boundaries, the segmenter or a recorder's clips."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np

from burble.acoustics.extraction import LONGEST_S, Measurement, measure
from burble.errors import BurbleError
from burble.formats.annotations import LABEL_SUFFIXES, covers_several_recordings, key_child_spans
from burble.formats.audio import duration_s, find_audio, read_blocks, read_samples
from burble.formats.clips import clip_path
from burble.formats.results import SUMMARY, VOCALIZATIONS, read_results, result_folders
from burble.hearing.core import Pcm
from burble.language import count
from burble.phones.units import PHONES, VOWELS
from burble.recording import RATE, Kind, Recording, Vocalization, WornBy

OVERHANG_S = 0.1  # a boundary may pass the end of the audio by a codec's padding
TRUE_CONSONANTS = frozenset(PHONES) - {*VOWELS, "HH", "W", "Y"}


@dataclass(frozen=True)
class Stretch:
    """One vocalization's place in its source. What the source doesn't say is None."""

    start_s: float
    end_s: float
    kind: Kind | None = None
    canonical_syllables: int | None = None


@dataclass(frozen=True)
class Vocalizations:
    """Vegetative sounds are left out. `sounds` can be read once, and holds one at a time."""

    stretches: list[Stretch]
    sounds: Iterable[Pcm]
    recorded_s: float | None

    def measurements(self) -> Iterator[Measurement]:
        return (measure(pcm / np.float32(32_768), RATE) for pcm in self.sounds)


def whole_file(audio: Path) -> Vocalizations:
    if duration_s(audio) > LONGEST_S:
        raise BurbleError(
            f"{audio}: too long to describe whole (the limit is {LONGEST_S // 60} minutes);"
            " give its boundaries, or the child's age"
        )
    pcm = read_samples(audio)
    return Vocalizations([Stretch(0, len(pcm) / RATE)], [pcm], None)


def from_boundaries(audio: Path, boundaries: Path) -> Vocalizations:
    stretches = [
        Stretch(span.start_s, span.end_s, span.kind)
        for span in key_child_spans(boundaries, audio.stem)
        if span.kind is not Kind.VEGETATIVE
    ]
    for stretch in stretches:
        if stretch.end_s - stretch.start_s > LONGEST_S:
            raise BurbleError(
                f"{boundaries}: the vocalization at {stretch.start_s:g} s is longer than"
                f" {LONGEST_S // 60} minutes; are its times in seconds?"
            )
    return Vocalizations(stretches, _cut(audio, stretches), duration_s(audio) or None)


def from_segmenter(
    audio: Path,
    age_months: int,
    worn_by: WornBy = WornBy.CHILD,
    progress: Callable[[float], object] | None = None,
) -> Vocalizations:
    """`progress` is given the seconds of audio searched so far."""
    from burble.pipeline import analyze  # only this source needs the models loaded

    recording = analyze(audio, age_months=age_months, worn_by=worn_by, progress=progress)
    stretches = _stretches(recording)
    return Vocalizations(stretches, _cut(audio, stretches), count(recording).recorded_s)


def from_clips(folder: Path) -> Vocalizations:
    """An exported result folder of a recorder in clip mode."""
    recording = read_results(folder)
    stretches = _stretches(recording)
    clips = [clip_path(folder, stretch.start_s) for stretch in stretches]
    if clips and not any(map(Path.exists, clips)):
        raise BurbleError(
            f"{folder}: it holds no clips. Record in clip mode, or give the audio itself,"
            f" with this folder's {VOCALIZATIONS} as its boundaries"
        )
    # A vocalization whose clip was lost is still counted, like one too short to describe.
    sounds = (read_samples(clip) if clip.exists() else np.empty(0, np.int16) for clip in clips)
    return Vocalizations(stretches, sounds, count(recording).recorded_s)


def is_result_folder(path: Path) -> bool:
    return (path / SUMMARY).is_file()


def find_sources(paths: Iterable[Path]) -> list[Path]:
    """Audio files and result folders, each once."""
    found: list[Path] = []
    for path in paths:
        found += [path] if is_result_folder(path) else result_folders(path) or find_audio([path])
    return list(dict.fromkeys(found))


def boundaries_of(audio: Path, among: Sequence[Path], boundaries: Path) -> Path:
    """The labels of one of several audio files, in a folder or a file that the user named."""
    if sum(other.stem == audio.stem for other in among) > 1:
        raise BurbleError(f"{audio}: another file has the same name, so their labels would mix")
    if is_result_folder(boundaries):
        boundaries /= VOCALIZATIONS
    if not boundaries.is_dir():
        if len(among) > 1 and not covers_several_recordings(boundaries):
            raise BurbleError(
                f"{audio}: {boundaries} labels one recording; give a folder of labels"
            )
        return boundaries
    named = (path for path in boundaries.iterdir() if path.stem == audio.stem)
    found = sorted(path for path in named if path.suffix.lower() in LABEL_SUFFIXES)
    if is_result_folder(boundaries / audio.stem):
        found.append(boundaries / audio.stem / VOCALIZATIONS)
    if len(found) != 1:
        names = " and ".join(path.name for path in found) or "nothing"
        raise BurbleError(f"{audio}: {boundaries} should hold one file of its labels, not {names}")
    return found[0]


def canonical_syllables(vocalization: Vocalization) -> int:
    """Consonant-vowel pairs among the phones of a canonical vocalization, and at least one."""
    pairs = sum(a in TRUE_CONSONANTS and b in VOWELS for a, b in pairwise(vocalization.phones))
    return max(1, pairs) if vocalization.canonical else 0


def _stretches(recording: Recording) -> list[Stretch]:
    return [
        Stretch(sound.start_s, sound.end_s, sound.kind, canonical_syllables(sound))
        for sound in recording.vocalizations
        if sound.kind is not Kind.VEGETATIVE
    ]


def _cut(audio: Path, stretches: list[Stretch]) -> Iterator[Pcm]:
    """One pass over the file. Stretches are in order of their starts, and may overlap."""
    blocks = read_blocks(audio)
    held, held_from = np.empty(0, np.int16), 0
    for stretch in stretches:
        start, end = round(stretch.start_s * RATE), round(stretch.end_s * RATE)
        while held_from + len(held) < end and (block := next(blocks, None)) is not None:
            passed = min(start - held_from, len(held))
            held, held_from = np.concatenate([held[passed:], block]), held_from + passed
        if (heard_s := (held_from + len(held)) / RATE) < stretch.end_s - OVERHANG_S:
            raise BurbleError(
                f"{audio}: it lasts {heard_s:g} s, but a vocalization ends at {stretch.end_s:g} s;"
                " are these its boundaries, and in seconds?"
            )
        yield held[start - held_from : end - held_from]
