"""A lab's own labelled recordings, as scenes to train on."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from burble.errors import BurbleError
from burble.formats.annotations import Span as Label
from burble.formats.annotations import read_spans
from burble.formats.audio import duration_s, read_blocks
from burble.formats.labels import ADULT, ANNOTATED
from burble.formats.tables import Row, read_table
from burble.hearing.core import Pcm
from burble.hearing.reviewer import VocalType
from burble.recording import RATE, Kind, SoundClass, WornBy
from burble.study.cohort import age_in
from tools.mixer import stage
from tools.mixer.scene import Scene
from tools.mixer.stage import Span
from tools.train.examples import SECONDS

WINDOW = round(SECONDS * RATE)
# People label voices. What they leave out may be any of these.
UNLABELLED = (SoundClass.SILENCE, SoundClass.NOISE, SoundClass.TV)
VOCAL_TYPES = {
    (Kind.SPEECH, True): VocalType.CANONICAL,
    (Kind.SPEECH, False): VocalType.NONCANONICAL,
    (Kind.CRY, None): VocalType.CRY,
    (Kind.LAUGH, None): VocalType.LAUGH,
}


def _span(label: Label, origin_s: float, length_s: float) -> Span:
    start_s, end_s = max(label.start_s - origin_s, 0), min(label.end_s - origin_s, length_s)
    share = (end_s - start_s) / (label.end_s - label.start_s)
    canonical = label.canonical if label.kind is Kind.SPEECH else None
    return Span(
        round(start_s * 100),
        round(end_s * 100),
        stage.ADULT if label.sound_class == ADULT else (SoundClass(str(label.sound_class)),),
        np.nan if label.words is None else label.words * share,
        VOCAL_TYPES.get((label.kind, canonical)) if label.kind else None,
    )


def _stretch(audio: Path, first_s: float, last_s: float) -> Pcm:
    first, last, at, kept = round(first_s * RATE), round(last_s * RATE), 0, []
    for block in read_blocks(audio):
        kept.append(block[max(first - at, 0) : last - at].copy())
        if (at := at + len(block)) >= last:
            break
    return np.concatenate(kept)


def _labels(row: Row, first_s: float, last_s: float) -> list[Label]:
    audio = row.path("path")
    labels = read_spans(row.path("labels"), audio.stem)
    if unknown := [label.label for label in labels if not label.sound_class]:
        raise row.error(f"the label {unknown[0]!r} names no class; rename or remove it")
    if not labels or max(label.end_s for label in labels) > duration_s(audio) + 1:
        raise row.error(f"its labels are missing, or run past the end of {audio.name}")

    def seconds_of(sound_class: str) -> list[float]:
        spans = (label for label in labels if label.sound_class == sound_class)
        return [max(min(span.end_s, last_s) - max(span.start_s, first_s), 0) for span in spans]

    # Unlabelled time is learned as "not a voice", which is only true where someone listened.
    coded_s = seconds_of(ANNOTATED)
    if any(seconds_of(SoundClass.GAP)) or (coded_s and sum(coded_s) < last_s - first_s - 1):
        raise row.error("the stretch holds a gap, or reaches outside the spans of the code tier")
    sounds = (label for label in labels if label.sound_class not in (ANNOTATED, SoundClass.GAP))
    return list(dict.fromkeys(sounds))  # a repeated row is not a second voice


def labelled_scenes(table: Path) -> Iterator[Scene]:
    """Each row names a stretch that was labelled in full. docs/training.md gives the columns."""
    rows = read_table(table, ("path", "labels", "age_months", "start_s", "end_s")).rows
    if not rows:
        raise BurbleError(f"{table}: lists no recordings")
    for row in rows:
        first_s, last_s = row.interval("start_s", "end_s")
        labels, pcm = _labels(row, first_s, last_s), _stretch(row.path("path"), first_s, last_s)
        if len(pcm) / RATE < max(last_s - first_s - 1, 1):
            raise row.error("the stretch must last a second or more, and lie inside the audio")
        for offset in range(0, len(pcm), WINDOW):
            window = pcm[offset : offset + WINDOW]
            origin_s, length_s = first_s + offset / RATE, len(window) / RATE
            spans = [
                _span(label, origin_s, length_s)
                for label in labels
                if min(label.end_s, origin_s + length_s) - max(label.start_s, origin_s) > 0.02
            ]
            yield Scene(
                np.pad(window, (0, WINDOW - len(window))),
                age_in(row),
                row.choice("worn_by", WornBy, WornBy.CHILD),
                [Span(0, round(SECONDS * 100), UNLABELLED), *spans],
            )
