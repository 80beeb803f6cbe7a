"""Makes the demo's synthetic home with espeak-ng: `python -m tools.demo_audio`."""

import subprocess
from io import BytesIO

import numpy as np
import soundfile
import soxr

from burble.demo import AUDIO
from burble.recording import RATE
from tools.mixer import channels
from tools.mixer.dice import Dice
from tools.mixer.takes import Signal

SECONDS = 120
# Voice, its pitch (0-99), words a minute, how much to shrink the speaker, and dBFS.
WOMAN = ("en-us+f3", 50, 150, 1.0, -26)
MAN = ("en-us+m3", 40, 150, 1.0, -25)
BABY = ("en-us+f2", 80, 80, 1.5, -18)
LINES = [
    "Good morning, little one. Did you sleep well?",
    "Look, here is your red ball.",
    "Can you say ball?",
    "That's right, it rolls across the floor.",
    "Shall we have some breakfast now?",
    "Here comes a spoon of warm porridge.",
    "Oh, you like that, don't you?",
    "Where has the cat gone? There she is, under the table.",
]
BABBLE = ["[[b'A:bA:]]", "[['A:A:]]", "[[d'A:dA:dA:]]", "[[m'A:mA:]]", "[['u:u:]]", "[['E:E:]]"]


def speak(text: str, voice: str, pitch: int, pace: int, shrink: float, dbfs: float) -> Signal:
    command = ["espeak-ng", "--stdout", "-v", voice, "-p", str(pitch), "-s", str(pace), text]
    wav = subprocess.run(command, capture_output=True, check=True).stdout
    samples, rate = soundfile.read(BytesIO(wav), dtype="float32")
    samples = soxr.resample(np.trim_zeros(samples), rate * shrink, RATE)
    return samples / samples.std() * 10 ** (dbfs / 20)


def main() -> None:
    dice = Dice(0)
    home, at = channels.hiss(dice, SECONDS * RATE) * 10 ** (-56 / 20), RATE
    while at < (SECONDS - 12) * RATE:
        exchange = [speak(dice.pick(LINES), *dice.pick([WOMAN, WOMAN, MAN]))]
        exchange += [speak(dice.pick(BABBLE), *BABY) for _ in range(dice.integers(1, 4))]
        for sound in exchange:
            home[at : at + len(sound)] += sound
            at += len(sound) + int(dice.uniform(0.6, 1.3) * RATE)
    soundfile.write(AUDIO, home, RATE, format="OGG", subtype="OPUS", compression_level=0.92)


if __name__ == "__main__":
    main()
