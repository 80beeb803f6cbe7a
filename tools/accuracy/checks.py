"""Each function is one table of docs/accuracy.md. All use the corpus's dev clips."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any
from unittest.mock import patch

import numpy as np

from burble.hearing import core, records
from burble.hearing.records import Voice
from burble.hearing.reviewer import Reviewer, VocalType, shipped_reviewer
from burble.hearing.segmenter import shipped_segmenter
from burble.language import count
from burble.pipeline import listen
from burble.recording import RATE, Kind, SoundClass, WornBy
from burble_core._core import lib
from tools.accuracy.scoring import amplified, from_scene, labelled, score
from tools.corpus import clips
from tools.mixer import channels
from tools.mixer.dice import Dice
from tools.mixer.pools import Pools
from tools.mixer.scene import mix
from tools.mixer.takes import Signal

Figures = dict[str, Any]
FIELD_FIGURES = ("adult_heard_as_key_child", "adult_recall", "key_child_recall")
INFANT_MONTHS = 12
FLOOR_DBFS, ADULT_DBFS, NOISE_DBFS = -53, -26, -32  # as in a real LENA day


def scenes() -> Figures:
    return score(labelled("scenes"))


def ages() -> Figures:
    cases = labelled("scenes")
    return {
        "infants": score(case for case in cases if case.age_months <= INFANT_MONTHS),
        "older": score(case for case in cases if case.age_months > INFANT_MONTHS),
    }


def field() -> Figures:
    figures = score(labelled("field"))
    return {name: figures[name] for name in FIELD_FIGURES} | {
        f"{age} months": {name: by_age[name] for name in FIELD_FIGURES}
        for age in (12, 66)
        for by_age in [score(case for case in labelled("field") if case.age_months == age)]
    }


def recorder_alone() -> Figures:
    """With no second look: what goes onto the card."""
    review = Reviewer.review
    with patch.object(Reviewer, "review", lambda *args: (SoundClass.KEY_CHILD, review(*args)[1])):
        return {"scenes": scenes(), "field": field()}


def gain() -> Figures:
    return {
        f"{db:+} dB": score(replace(c, pcm=amplified(c.pcm, db)) for c in labelled("scenes"))
        for db in (-12, 12)
    }


def placement() -> Figures:
    pools = Pools("dev")
    figures = {}
    for worn_by in WornBy:
        scored = score(from_scene(mix(Dice(n), pools, 120, worn_by)) for n in range(60))
        # Some of the mixer's adults have no text, so their words are unknown.
        figures[str(worn_by)] = {name: scored[name] for name in scored if "words" not in name}
    return figures


def stream() -> Figures:
    """Bytes of records against the allowance of 1,000 a key-child second and 20 a second."""
    sizes: dict[int, int] = defaultdict(int)
    frames: dict[int, int] = defaultdict(int)
    for case in labelled("scenes"):
        for record in core.record([case.pcm], case.age_months, case.worn_by, shipped_segmenter()):
            start, end = records.span(record)
            sizes[records.record_type(record)] += len(record)
            frames[records.record_type(record)] += end - start
    return {
        "bytes_per_second": round(100 * sizes[records.SUMMARY] / frames[records.SUMMARY], 1),
        "bytes_per_key_child_second": round(100 * sizes[records.FRAMES] / frames[records.FRAMES]),
    }


def _in_a_quiet_room(dice: Dice, sound: Signal, dbfs: float, pause_s: float) -> core.Pcm:
    padded = np.pad(sound / sound.std() * 10 ** (dbfs / 20), round(pause_s * RATE / 2))
    return amplified(
        32768 * (padded + channels.hiss(dice, len(padded)) * 10 ** (FLOOR_DBFS / 20)), 0
    )


def noise_hour() -> Figures:
    pool = clips("dev", lambda clip: clip.sound_class == "noise" or clip.kind == "instrumental")

    def hour() -> Iterator[core.Pcm]:
        dice, samples = Dice(0), 0
        while samples < 3600 * RATE:
            level, pause_s = dice.normal(NOISE_DBFS, 6), dice.uniform(0, 3)
            yield (pcm := _in_a_quiet_room(dice, dice.pick(pool).samples, level, pause_s))
            samples += len(pcm)

    figures = {}
    for age_months in (12, 36, 78):
        heard = listen(hour(), age_months=age_months)
        figures[f"{age_months} months"] = {
            "vocalizations": sum(sound.kind is Kind.SPEECH for sound in heard.vocalizations),
            "of_any_kind": len(heard.vocalizations),
            "adult_words": round(count(heard).adult_words),
        }
    return figures


def babblecor() -> Figures:
    """The second look alone, on each clip at its level as worn. Junk is "not the key child"."""
    hits = defaultdict(list)
    for clip in clips("dev", lambda clip: clip.source == "babblecor"):
        lead_in = np.zeros(8 * lib.HOP)
        pcm = amplified(32768 * np.r_[lead_in, clip.samples], -clip.gain_db)
        values = core.voice_values(core.observe(pcm)[0][9:])
        speaker, vocal_type = shipped_reviewer().review([Voice(0, values, 0, 0)], 12)
        is_child = speaker is SoundClass.KEY_CHILD and vocal_type <= VocalType.LAUGH
        hits[clip.kind].append(clip.kind == (vocal_type.name.lower() if is_child else "junk"))
    recalls = {kind: round(float(np.mean(hit)), 3) for kind, hit in hits.items()}
    return recalls | {"unweighted_average_recall": round(float(np.mean([*recalls.values()])), 3)}


def languages() -> Figures:
    by_language = defaultdict(list)
    for clip in clips("dev", lambda clip: clip.source.startswith("fleurs")):
        by_language[clip.source].append(clip)
    figures, dice = {}, Dice(0)
    for language, spoken in by_language.items():
        sound = [_in_a_quiet_room(dice, clip.samples, ADULT_DBFS, 3) for clip in spoken]
        true = sum(len(clip.text.split()) for clip in spoken)
        found = count(listen(sound, age_months=12)).adult_words
        figures[language] = {"words": true, "error": round(found / true - 1, 3)}
    return figures
