"""A room and a recorder, in which sounds are placed and their truth is noted."""

from dataclasses import dataclass, replace

import numpy as np

from burble.hearing.core import Pcm
from burble.hearing.reviewer import VocalType
from burble.recording import RATE, SoundClass
from tools.mixer import backgrounds, channels, voices
from tools.mixer.dice import Dice
from tools.mixer.pools import Pools
from tools.mixer.prosody import breathy
from tools.mixer.takes import HOP, Signal
from tools.mixer.voices import Utterance, Voice

Classes = tuple[SoundClass, ...]
ADULT: Classes = (SoundClass.ADULT_FEMALE, SoundClass.ADULT_MALE)
# Listeners said only that these clips are not a child's vocalization.
JUNK: Classes = (SoundClass.NOISE, SoundClass.SILENCE, SoundClass.TV, *ADULT)
FAINT_NOISE: Classes = (SoundClass.NOISE, SoundClass.SILENCE)


@dataclass(frozen=True)
class Span:
    """In frames. The sound is one of `classes`."""

    start: int
    stop: int
    classes: Classes
    words: float = np.nan
    vocal_type: VocalType | None = None


@dataclass(frozen=True)
class Place:
    level_dbfs: float
    direct_db: float  # of the direct sound over the room's echoes


@dataclass
class Person:
    classes: Classes
    voice: Voice
    place: Place
    talkativeness: float = 1.0


class Stage:
    """Sounds are added at their level at the microphone, and `finish` records them."""

    def __init__(self, dice: Dice, pools: Pools, seconds: float) -> None:
        self.dice, self.pools = dice, pools
        self.frames = round(seconds * RATE / HOP)
        self.floor_dbfs = float(np.clip(dice.normal(-55, 8), -80, -38))
        if dice.chance(0.04):
            self.floor_dbfs = -130  # a noise gate, or an editor, has left digital silence
        self.spans: list[Span] = []
        self._mix = channels.hiss(dice, self.frames * HOP) * np.float32(
            10 ** (self.floor_dbfs / 20)
        )
        self._microphone = channels.microphone(dice)
        self._echoes = [channels.echoes(dice, pools) for _ in range(2)]
        self._narrow_share = dice.pick([0, 0, 0.1, 0.5])

    def _add(self, samples: Signal, frame: int, place: Place, active_frames: float) -> None:
        dice = self.dice
        response = self._microphone + channels.colour(dice, 1.5)
        if dice.chance(self._narrow_share):
            response = response + channels.band_limit(dice)
        path = channels.at_distance(dice.pick(self._echoes), place.direct_db)
        heard = channels.convolve(samples, channels.convolve(path, channels.shaping(response)))
        power = float(heard @ heard) / (active_frames * HOP) + 1e-12
        room = self._mix[frame * HOP :]
        heard = heard[channels.TAPS // 2 :][: len(room)]
        room[: len(heard)] += heard * np.float32(10 ** (place.level_dbfs / 20) / power**0.5)

    def play(self, sound: Utterance, frame: int, classes: Classes, place: Place) -> int:
        """Returns the frame at which the sound ends."""
        dice, samples = self.dice, sound.samples
        if not len(sound.phrases):
            return frame
        if dice.chance(0.25):
            # Worn clips bring their own background, which starts and stops with them.
            own = channels.hiss(dice, len(samples)) * samples.std() * dice.ratio(0.02, 0.25)
            samples = samples + own
        if dice.chance(0.08):
            limit = np.abs(samples).max() * dice.ratio(0.2, 0.7)
            samples = samples.clip(-limit, limit)
        self._add(samples, frame, place, np.diff(sound.phrases).sum())
        for start, stop in (sound.phrases + frame).clip(0, self.frames).tolist():
            words = sound.words_per_frame * (stop - start)
            self.spans += [Span(start, stop, classes, words, sound.vocal_type)] * (stop > start)
        return frame + int(sound.phrases[-1, 1])

    def converse(self, people: list[Person]) -> None:
        dice = self.dice
        pace, jitter_db = dice.ratio(50, 220), dice.uniform(2, 6)
        frame, last = dice.whole(200), None
        while frame < self.frames:
            person = people[dice.weighted(dict(enumerate(p.talkativeness for p in people)))]
            if last not in (None, person) and dice.chance(0.07):
                frame = max(frame - dice.whole(60, 200), 0)
            for _ in range(dice.weighted({1: 6, 2: 2.5, 4: 1})):
                level = person.place.level_dbfs + dice.normal(0, jitter_db)
                place = Place(max(level, self.floor_dbfs + 4), person.place.direct_db)
                frame = self.play(person.voice(), frame, person.classes, place)
                frame += dice.whole(30, 70)
            frame += int(dice.exponential(pace * (4 if dice.chance(0.15) else 1))) - 25
            last = person

    def clatter(self, per_minute: float) -> None:
        dice = self.dice
        for frame in dice.integers(self.frames, size=dice.poisson(per_minute * self.frames / 6000)):
            if dice.chance(0.3):
                junk = voices.worn_clips(dice, self.pools.worn["junk"])
                self.play(junk, frame, JUNK, Place(dice.normal(-27, 7), 25))
                continue
            place = Place(dice.normal(-31, 7), dice.uniform(-8, 25))
            audible = place.level_dbfs > self.floor_dbfs + 8
            classes = (SoundClass.NOISE,) if audible else FAINT_NOISE
            self.play(backgrounds.noise(dice, self.pools), frame, classes, place)

    def _stretch(self) -> tuple[int, int]:
        start = max(self.dice.whole(-self.frames // 2, self.frames * 2 // 3), 0)
        return start, min(start + self.dice.whole(800, self.frames * 3 // 2), self.frames)

    def hum(self) -> None:
        dice, (start, stop) = self.dice, self._stretch()
        sound = backgrounds.bed(dice, dice.pick(self.pools.noises), (stop - start) * HOP)
        self._add(sound, start, Place(dice.normal(-43, 6), dice.uniform(-5, 10)), stop - start)
        self.spans.append(Span(start, stop, FAINT_NOISE))

    def watch_tv(self) -> None:
        dice, (start, stop) = self.dice, self._stretch()
        sound = backgrounds.programme(dice, self.pools, (stop - start) * HOP)
        sound = channels.convolve(sound, channels.loudspeaker(dice, self.pools))
        level = max(dice.normal(-33, 6), self.floor_dbfs + 5)
        self._add(sound, start, Place(level, dice.uniform(-12, 8)), stop - start)
        self.spans.append(Span(start, stop, (SoundClass.TV,)))

    def finish(self, gain_db: float) -> Pcm:
        return channels.digitized(self._mix * np.float32(32768 * 10 ** (gain_db / 20)))


class RoughStage(Stage):
    """Voices as no one reads aloud: breathy or whispered, and half lost in rumble."""

    def play(self, sound: Utterance, frame: int, classes: Classes, place: Place) -> int:
        dice, samples = self.dice, sound.samples
        is_speech = sound.vocal_type is VocalType.CANONICAL or set(classes) <= set(ADULT)
        if is_speech and dice.chance(0.4):
            samples = breathy(dice, samples)
        if dice.chance(0.35):
            rumble = channels.rumble(dice, len(samples)) * dice.ratio(0.05, 1.2)
            hiss = channels.hiss(dice, len(samples)) * dice.ratio(0.03, 0.5)
            samples = samples + (rumble + hiss) * samples.std()
        return super().play(replace(sound, samples=samples), frame, classes, place)
