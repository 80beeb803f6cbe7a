"""What sounds in a home without anyone speaking: noises, and programmes on a TV."""

import numpy as np
from scipy.ndimage import uniform_filter1d

from burble.recording import RATE
from tools.mixer import voices
from tools.mixer.dice import Dice
from tools.mixer.pools import Pools
from tools.mixer.prosody import melody, speed_up
from tools.mixer.takes import HOP, Signal, Take
from tools.mixer.voices import Manner, Utterance


def _toy(dice: Dice) -> Utterance:
    """Synthetic beeps, squeaks and whistles: pitched like a child, but with no vocal tract."""
    frames, hz = int(dice.ratio(12, 200)), dice.ratio(280, 2500)
    wander = np.sin(np.arange(frames) / dice.ratio(2, 40) + dice.uniform(0, 7))
    tune = (
        hz * 2 ** (wander * dice.ratio(0.002, 0.7))
        if dice.chance(0.7)
        else melody(dice, frames, hz)
    )
    phase = (np.cumsum(np.repeat(tune, HOP)) * (2 * np.pi / RATE)).astype(np.float32)
    harmonics = range(1, min(int(7500 / tune.max()), dice.pick([1, 1, 3, 6])) + 1)
    tone = sum((np.sin(k * phase) * dice.ratio(0.1, 1) / k for k in harmonics), 0 * phase)
    gate = np.repeat(np.arange(frames) // dice.whole(6, 200) % 2 == 0, HOP)
    return Utterance(tone * gate, np.array([[0, frames]]))


def noise(dice: Dice, pools: Pools) -> Utterance:
    kind = dice.weighted({"thing": 6, "animal": 2.5, "body": 1.2, "toy": 0.8, "jingle": 0.4})
    if kind == "toy":
        return _toy(dice)
    if kind == "body":
        return voices.perform(dice, dice.pick(pools.bodies), Manner(dice.ratio(0.85, 1.1)), 200)
    takes = {"thing": pools.noises, "animal": dice.pick(pools.hard_noises), "jingle": pools.jingles}
    manner = Manner(dice.ratio(0.6, 1.7))
    return voices.perform(dice, dice.pick(takes[kind]), manner, dice.ratio(30, 800))


def _unit(samples: Signal) -> Signal:
    return samples / (samples.std() + np.float32(1e-6))


def bed(dice: Dice, take: Take, count: int) -> Signal:
    """`count` samples of a long sound, looped where need be, at unit power."""
    speed, samples = dice.ratio(0.75, 1.35), take.clip.samples
    needed = min(int(count * speed) + HOP, len(samples))
    start = dice.whole(len(samples) - needed + 1)
    return _unit(np.resize(speed_up(samples[start : start + needed], speed), count))


def _talk(dice: Dice, pools: Pools, count: int) -> Signal:
    """The same voices that speak live, so that only the set and the patter tell them apart."""
    makers = {voices.woman: 3, voices.man: 4, voices.stranger: 3}
    cast = [dice.weighted(makers)(dice, pools) for _ in range(2)]
    if dice.chance(0.15):
        cast.append(voices.child(dice, pools, 84))
    lines, total, voice = [], 0, cast[0]
    while total < count:
        voice = dice.pick(cast) if dice.chance(0.25) else voice
        lines.append(np.pad(_unit(voice().samples), (0, int(dice.ratio(0.03, 0.7) * RATE))))
        total += len(lines[-1])
    return np.concatenate(lines)[:count]


def programme(dice: Dice, pools: Pools, count: int) -> Signal:
    """Talk, music or both, changing now and then, and compressed as broadcasters do."""
    parts, total = [], 0
    while total < count:
        length = min(int(dice.ratio(6, 30) * RATE), count - total + RATE)
        style = dice.weighted({"talk": 4, "music": 3, "both": 3})
        part = np.zeros(length, np.float32) if style == "music" else _talk(dice, pools, length)
        if style != "talk":
            level = 1 if style == "music" else dice.ratio(0.12, 1)
            part += bed(dice, dice.pick(pools.music), length) * level
        elif dice.chance(0.3):
            part += bed(dice, dice.pick(pools.noises), length) * dice.ratio(0.05, 0.4)
        parts.append(part * dice.ratio(0.7, 1.4))
        total += length
    sound = np.concatenate(parts)[:count]
    envelope = uniform_filter1d(np.abs(sound), 1600) + np.float32(0.1)
    return sound / envelope ** np.float32(dice.uniform(0, 0.6))
