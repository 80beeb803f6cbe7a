"""Precision, recall, confusion and count errors."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from burble.evaluation.matching import Labelled, Region
from burble.formats.annotations import Span
from burble.formats.labels import ADULT, VTC_LABELS
from burble.hearing.reviewer import PAUSE_FRAMES
from burble.language import count, count_between
from burble.recording import Kind, Recording, Segment, SoundClass, Vocalization

_FRAMES_PER_S = 100
_VOICES = [*map(str, VTC_LABELS), ADULT]
# Noise and silence are `none`: people label neither.
_CLASSES = ["none", *_VOICES, "tv", "overlap"]
_INDEX = {name: index for index, name in enumerate(_CLASSES)}
_ADULTS = ["adult_female", "adult_male", ADULT]
_EVENTS = ("child_vocalizations", "conversational_turns")
_COUNTS = (*_EVENTS, "adult_words")


def evaluate(recordings: Iterable[Labelled], collar_s: float = 0.1) -> dict[str, Any]:
    """Frames within `collar_s` of a labelled boundary are left out. Unknown figures are None."""
    frames = np.zeros((len(_CLASSES), len(_CLASSES)), np.int64)
    kinds: Counter[tuple[str, str]] = Counter()
    regions: list[dict[str, Any]] = []
    for labelled in recordings:
        frames += _confusion(labelled, collar_s)
        for region, words in zip(labelled.regions, _words(labelled), strict=True):
            kinds.update(_kind_pairs(labelled, region))
            counts = _region_counts(labelled, region) | {"adult_words": words}
            regions.append(
                {"recording": labelled.name, "start_s": region[0], "end_s": region[1]} | counts
            )
    return {
        "recordings": len({region["recording"] for region in regions}),
        "labelled_s": round(sum(region["end_s"] - region["start_s"] for region in regions), 2),
        "collar_s": collar_s,
        "classes": {name: _class_scores(frames, name) for name in [*_VOICES, "tv"]},
        "confusion_s": {
            true: {c: int(frames[row, _INDEX[c]]) / _FRAMES_PER_S for c in _CLASSES if c != ADULT}
            for row, true in enumerate(_CLASSES)
            if frames[row].any()
        },
        "kinds": {
            true: {found: kinds[true, found] for found in [*map(str, Kind), "missed"]}
            for true in map(str, Kind)
            if any(pair[0] == true for pair in kinds)
        },
        "counts": {name: _count_scores([region[name] for region in regions]) for name in _COUNTS},
        "regions": regions,
    }


def _frames(start_s: float, end_s: float) -> slice:
    return slice(max(0, round(start_s * _FRAMES_PER_S)), round(end_s * _FRAMES_PER_S))


def _confusion(labelled: Labelled, collar_s: float) -> NDArray[np.int64]:
    size = _frames(0, labelled.recording.duration_s).stop
    keep = np.zeros(size, bool)
    for region in labelled.regions:
        keep[_frames(*region)] = True
    found = np.zeros(size, np.uint8)
    for segment in labelled.recording.segments:
        found[_frames(segment.start_s, segment.end_s)] = _INDEX.get(segment.sound_class, 0)
        if segment.sound_class == SoundClass.GAP:
            keep[_frames(segment.start_s, segment.end_s)] = False
    true = np.zeros(size, np.uint8)
    # TV first, since a voice over it takes its speaker's class.
    for span in sorted(labelled.spans, key=lambda span: span.sound_class != SoundClass.TV):
        if index := _INDEX.get(span.sound_class or ""):
            before = true[_frames(span.start_s, span.end_s)]
            free = (before == 0) | (before == _INDEX["tv"]) | (before == index)
            before[:] = np.where(free, index, _INDEX["overlap"])
        for edge_s in (span.start_s, span.end_s):
            keep[_frames(edge_s - collar_s, edge_s + collar_s)] = False
    pairs = true[keep] * len(_CLASSES) + found[keep]
    return np.bincount(pairs, minlength=len(_CLASSES) ** 2).reshape(len(_CLASSES), -1)


def _class_scores(frames: NDArray[np.int64], name: str) -> dict[str, float | None]:
    """Frames of two voices are left out; for one sex, so are adults whose sex is not given."""
    members = [_INDEX[member] for member in (_ADULTS if name == ADULT else [name])]
    frames = frames.copy()
    frames[_INDEX["overlap"]] = 0
    if name in _ADULTS and name != ADULT:
        frames[_INDEX[ADULT]] = 0
    hits = int(frames[np.ix_(members, members)].sum())
    true, found = int(frames[members].sum()), int(frames[:, members].sum())
    return {
        "labelled_s": true / _FRAMES_PER_S,
        "precision": hits / found if true and found else None,
        "recall": hits / true if true else None,
        "f1": 2 * hits / (true + found) if true else None,
    }


def _starting_in(sounds: Sequence[Any], region: Region) -> Sequence[Any]:
    first, last = (bisect_left(sounds, edge, key=lambda sound: sound.start_s) for edge in region)
    return sounds[first:last]


def _heard_during(span: Span, sounds: list[Vocalization]) -> list[Vocalization]:
    first = bisect_right(sounds, span.start_s, key=lambda sound: sound.end_s)
    return sounds[first : bisect_left(sounds, span.end_s, key=lambda sound: sound.start_s)]


def _kind_pairs(labelled: Labelled, region: Region) -> Iterator[tuple[str, str]]:
    """Each labelled sound of the key child against the vocalization that covers most of it."""
    for span in _starting_in(labelled.spans, region):
        if span.sound_class == SoundClass.KEY_CHILD and span.kind:
            covers = [
                (min(sound.end_s, span.end_s) - max(sound.start_s, span.start_s), sound.kind)
                for sound in _heard_during(span, labelled.recording.vocalizations)
            ]
            yield span.kind, max(covers)[1] if covers else "missed"


def _region_counts(labelled: Labelled, region: Region) -> dict[str, Any]:
    heard, spans = labelled.recording, _starting_in(labelled.spans, region)
    # Where a label doesn't tell crying from speech, a sound of any kind agrees with it.
    any_kind = {
        sound.start_s
        for span in spans
        if span.sound_class == SoundClass.KEY_CHILD and not span.kind
        for sound in _heard_during(span, heard.vocalizations)
    }
    sounds = [
        replace(sound, kind=Kind.SPEECH) if sound.start_s in any_kind else sound
        for sound in _starting_in(heard.vocalizations, region)
    ]
    segments = list(_starting_in(heard.segments, region))
    found = count(replace(heard, segments=segments, vocalizations=sounds))
    true = count(_as_recording(spans))
    return {
        name: {"labelled": getattr(true, name), "found": getattr(found, name)} for name in _EVENTS
    }


def _words(labelled: Labelled) -> Iterator[dict[str, float | None]]:
    """For each region. Speech that crosses its edge gives it a share of the words."""
    edges_s = [edge_s for region in labelled.regions for edge_s in region]
    given = all(span.words is not None for span in labelled.spans if span.sound_class in _ADULTS)
    both = _as_recording(labelled.spans), labelled.recording
    for true, found in zip(*(count_between(one, edges_s)[::2] for one in both), strict=True):
        yield {
            "labelled": round(true.adult_words, 2) if given else None,
            "found": round(found.adult_words, 2),
        }


def _as_recording(spans: Sequence[Span]) -> Recording:
    """For the turn rule. An adult whose words are not given is taken to have said some."""
    segments: list[Segment] = []
    sounds: list[Vocalization] = []
    for span in spans:
        times = span.start_s, span.end_s
        if span.sound_class in _ADULTS:
            words = 1.0 if span.words is None else span.words
            segments.append(Segment(*times, SoundClass.ADULT_FEMALE, True, words=words))
        elif span.sound_class == SoundClass.OTHER_CHILD:
            segments.append(Segment(*times, SoundClass.OTHER_CHILD, True))
        elif span.sound_class == SoundClass.KEY_CHILD and span.kind in (None, Kind.SPEECH):
            segments.append(Segment(*times, SoundClass.KEY_CHILD, True))
            if sounds and round((span.start_s - sounds[-1].end_s) * _FRAMES_PER_S) < PAUSE_FRAMES:
                sounds[-1] = replace(sounds[-1], end_s=max(sounds[-1].end_s, span.end_s))
            else:
                sounds.append(Vocalization(*times, Kind.SPEECH))
    return Recording(segments, sounds, age_months=0)


def _count_scores(regions: list[dict[str, Any]]) -> dict[str, float | None]:
    pairs = [(r["labelled"], r["found"]) for r in regions if r["labelled"] is not None]
    if not pairs:
        return dict.fromkeys(("labelled", "found", "error", "r"))
    true, found = np.array(pairs, float).T
    correlated = len(pairs) > 2 and true.std() and found.std()
    return {
        "labelled": round(float(true.sum()), 2),
        "found": round(float(found.sum()), 2),
        "error": float(found.sum() / true.sum() - 1) if true.sum() else None,
        "r": float(np.corrcoef(true, found)[0, 1]) if correlated else None,
    }
