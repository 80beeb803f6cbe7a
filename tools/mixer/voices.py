"""Who can be in a scene, and what one utterance of theirs sounds like before it meets the room."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from burble.hearing.reviewer import VocalType
from tools.mixer.dice import Dice
from tools.mixer.pools import Pools, Speaker, usual_pitch_hz
from tools.mixer.prosody import enliven, melody, respeak, speed_up
from tools.mixer.takes import HOP, Signal, Take, runs

MARGIN_FRAMES = 8


@dataclass
class Utterance:
    samples: Signal
    phrases: NDArray  # (start, stop) in frames
    words_per_frame: float = np.nan
    vocal_type: VocalType | None = None


Voice = Callable[[], Utterance]


@dataclass(frozen=True)
class Manner:
    """How a speaker departs from the recording. Each is a ratio."""

    tract: float = 1.0  # above 1 is a smaller speaker
    pitch: float = 1.0  # on top of what the tract brings
    liveliness: float = 1.0  # of the pitch's range
    stretch: float = 1.0
    sings: bool = False


def _excerpt(dice: Dice, take: Take, longest_frames: float) -> tuple[int, int]:
    """Whole phrases where they fit, and otherwise a cut from inside one."""
    phrases = take.phrases[dice.whole(len(take.phrases)) :]
    start, stop = phrases[0]
    if stop - start > longest_frames:
        start = dice.whole(start, stop - int(longest_frames) + 1)
        return start, start + int(longest_frames)
    stop = phrases[phrases[:, 1] - start <= longest_frames][-1, 1]
    margin = dice.whole(MARGIN_FRAMES * 3)
    return max(start - margin, 0), min(stop + margin, len(take.sounding))


def perform(dice: Dice, take: Take, manner: Manner, longest_frames: float) -> Utterance:
    start, stop = _excerpt(dice, take, longest_frames)
    samples, stretch = take.clip.samples[start * HOP : stop * HOP], 1.0
    if (manner.pitch, manner.liveliness, manner.stretch, manner.sings) != (1, 1, 1, False):
        pitch_hz, typical = take.pitch_hz[start:stop], take.typical_pitch_hz
        target = enliven(dice, pitch_hz, typical, manner.liveliness)
        if manner.sings:
            target = melody(dice, stop - start, typical)
        stretch = manner.stretch * (dice.ratio(1.3, 2.2) if manner.sings else 1)
        samples = respeak(samples, pitch_hz, target * manner.pitch, stretch)
    samples = speed_up(samples, manner.tract)
    fade = np.linspace(0, 1, min(int(dice.ratio(30, 800)), len(samples) // 3), dtype=np.float32)
    samples[: len(fade)] *= fade
    samples[len(samples) - len(fade) :] *= fade[::-1]
    scale = stretch / manner.tract
    phrases = np.round(runs(take.sounding[start:stop], shortest=6) * scale).astype(int)
    return Utterance(samples, phrases, take.words_per_frame / scale)


def _speech_frames(dice: Dice) -> float:
    """Often as short as an infant's sound, so that length says nothing about the speaker."""
    return dice.uniform(28, 70) if dice.chance(0.3) else dice.ratio(70, 600)


def adult(
    dice: Dice, speaker: Speaker, highest_pitch_hz: float, base: Manner | None = None
) -> Voice:
    """Now plain, now in the high, lively, slow voice that adults use with children."""
    base = base or Manner(dice.ratio(0.92, 1.05))
    doting = dice.pick([0, 0.2, 0.5, 0.8])

    def say() -> Utterance:
        take, manner = dice.pick(speaker), base
        if dice.chance(doting):
            headroom = highest_pitch_hz / (take.typical_pitch_hz * base.tract * base.pitch)
            sings = dice.chance(0.12)
            highest = 1.8 if sings or dice.chance(0.12) else 1.12
            manner = Manner(
                base.tract * dice.ratio(1, 1.04),
                base.pitch * dice.ratio(1, np.clip(headroom, 1.05, highest)),
                liveliness=dice.ratio(1, 2),
                stretch=dice.ratio(0.9, 1.35),
                sings=sings,
            )
        elif dice.chance(0.25):
            pitch = base.pitch * dice.ratio(0.88, 1.12)
            manner = Manner(base.tract, pitch, stretch=dice.ratio(0.8, 1.15))
        return perform(dice, take, manner, _speech_frames(dice))

    return say


def _recast(speaker: Speaker, tract: float, pitch_hz: float) -> Manner:
    """Voices are lent between classes, so that knowing a speaker never tells the class."""
    return Manner(tract, pitch_hz / (usual_pitch_hz(speaker) * tract), stretch=tract)


def _any_woman(dice: Dice, pools: Pools) -> Speaker:
    return dice.pick(pools.mothers if dice.chance(0.15) else pools.women)


def _size(age_months: float) -> float:
    """How far a child's formants lie above a woman's."""
    return float(np.interp(age_months, [18, 48, 78, 126], [1.42, 1.27, 1.19, 1.09]))


def woman(dice: Dice, pools: Pools) -> Voice:
    speaker, base = _any_woman(dice, pools), None
    if dice.chance(0.17):
        speaker, base = dice.pick(pools.doting_mothers), Manner(dice.ratio(0.93, 1.08))
    elif dice.chance(0.27):
        from_child = dice.chance(0.6)
        speaker = dice.pick(pools.children if from_child else pools.men)
        tract = 1 / _size(speaker[0].clip.age_months or 0) if from_child else 1.17
        base = _recast(speaker, tract * dice.ratio(0.95, 1.02), dice.ratio(175, 235))
    return adult(dice, speaker, 340, base)


def man(dice: Dice, pools: Pools) -> Voice:
    if dice.chance(0.2):
        speaker = _any_woman(dice, pools)
        return adult(
            dice, speaker, 190, _recast(speaker, dice.ratio(0.8, 0.87), dice.ratio(110, 145))
        )
    return adult(dice, dice.pick(pools.men), 190)


def stranger(dice: Dice, pools: Pools) -> Voice:
    """An adult whose sex the corpus doesn't give. Most speak other languages."""
    return adult(dice, dice.pick(pools.adults + pools.narrators), 280)


def _talker(dice: Dice, pools: Pools, age_months: float) -> Voice:
    """An older child or a woman, shrunk to this age."""
    size = _size(age_months) * dice.ratio(0.97, 1.07)
    pitch_hz = float(np.interp(age_months, [18, 60, 126], [330, 272, 235])) * dice.ratio(0.87, 1.15)
    if dice.chance(0.4):
        base = _recast(speaker := _any_woman(dice, pools), size, pitch_hz)
    else:
        speaker = dice.pick(pools.children)
        true_age = speaker[0].clip.age_months or age_months
        base = Manner(size / _size(true_age))
        if true_age > age_months + 18:  # shrinking alone would leave the voice too low
            base = _recast(speaker, base.tract, pitch_hz)
    playful = dice.pick([0.3, 0.6, 0.9])

    def say() -> Utterance:
        manner = base
        if dice.chance(playful):
            manner = Manner(
                base.tract,
                base.pitch * dice.ratio(0.95, 1.2),
                liveliness=dice.ratio(1, 1.7),
                stretch=base.stretch * dice.ratio(0.75, 1.3),
                sings=dice.chance(0.08),
            )
        frames = min(_speech_frames(dice), 40 + 5 * age_months)
        spoken = perform(dice, dice.pick(speaker), manner, frames)
        return Utterance(spoken.samples, spoken.phrases, vocal_type=VocalType.CANONICAL)

    return say


def _joined(dice: Dice, parts: list[Utterance]) -> Utterance:
    pieces, phrases, frames = [], [], 0
    for part in parts:
        length = len(part.samples) // HOP + 1 + dice.whole(12) * dice.chance(0.5)
        level = dice.ratio(0.6, 1.6) / (part.samples.std() + 1e-6)
        pieces.append(np.pad(part.samples * level, (0, length * HOP - len(part.samples))))
        phrases.append(part.phrases + frames)
        frames += length
    every = np.concatenate(phrases)
    whole = np.array([[every[0, 0], every[-1, 1]]]) if len(every) else every
    return Utterance(np.concatenate(pieces, dtype=np.float32), whole)


def worn_clips(dice: Dice, takes: list[Take], tract: float = 1.0) -> Utterance:
    """One to four of the worn recorders' half-second clips, as one sound."""

    def one() -> Utterance:
        manner = Manner(tract * dice.ratio(0.9, 1.12))
        if dice.chance(0.3):
            manner = Manner(manner.tract, dice.ratio(0.85, 1.2), 1, dice.ratio(0.85, 1.5))
        return perform(dice, dice.pick(takes), manner, 100)

    return _joined(dice, [one() for _ in range(dice.weighted({1: 5, 2: 3, 3: 1.5, 4: 0.5}))])


def child(dice: Dice, pools: Pools, age_months: float) -> Voice:
    talks = float(np.interp(age_months, [15, 24, 42, 60], [0, 0.35, 0.8, 0.92]))
    talker, crier = _talker(dice, pools, age_months), dice.pick(pools.cries)
    tract = float(np.interp(age_months, [18, 78], [1, 0.88]))
    sounds: dict[VocalType | None, float] = {
        VocalType.CANONICAL: 2.2,
        VocalType.NONCANONICAL: 2.8,
        None: 3,
        VocalType.CRY: dice.ratio(0.8, 5),
        VocalType.LAUGH: 0.35,
        VocalType.COUGH: 0.2,
        VocalType.BREATH: 0.08,
    }

    def say() -> Utterance:
        if dice.chance(talks):
            return talker()
        vocal_type = dice.weighted(sounds)
        if vocal_type in (VocalType.COUGH, VocalType.BREATH):
            bodies = pools.coughs if vocal_type is VocalType.COUGH else pools.breaths
            sound = perform(dice, dice.pick(bodies), Manner(dice.ratio(1.45, 1.8)), 150)
        elif vocal_type is VocalType.CRY and dice.chance(0.55):
            manner = Manner(tract * dice.ratio(0.88, 1.1))
            sound = perform(dice, dice.pick(crier), manner, dice.ratio(40, 600))
        else:
            name = "unlabelled" if vocal_type is None else vocal_type.name.lower()
            sound = worn_clips(dice, pools.worn[name], tract)
        sound.vocal_type = vocal_type
        return sound

    return say
