"""Do the counts depend on the form that a recording is saved in?

    python -m tools.audio_forms

Joins the corpus's dev scenes of 12-month-olds, saves them in each form that recorders produce,
and prints each form's counts against the plain WAV's. Exits with 1 if any is over 10% off.
Needs the ffmpeg program.
"""

import subprocess
import sys
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import soundfile

from burble.formats.audio import read_samples
from burble.hearing.core import Pcm
from burble.language import count
from burble.pipeline import analyze
from burble.recording import RATE
from tools.corpus import CORPUS

AGE_MONTHS = 12
TOLERANCE = 0.1
COUNTS = ("adult_words", "child_vocalizations", "conversational_turns")
FORMS = {  # a file name, and FFmpeg's options for it
    "pcm8.wav": "-c:a pcm_u8",
    "pcm24-48k.wav": "-c:a pcm_s24le -ar 48000",
    "pcm32.wav": "-c:a pcm_s32le",
    "float32-44k.wav": "-c:a pcm_f32le -ar 44100",
    "float64.wav": "-c:a pcm_f64le",
    "mulaw.wav": "-c:a pcm_mulaw",
    "alaw.wav": "-c:a pcm_alaw",
    "ima-adpcm.wav": "-c:a adpcm_ima_wav",
    "ms-adpcm.wav": "-c:a adpcm_ms",
    "rf64.wav": "-rf64 always",
    "8k.wav": "-ar 8000",
    "11k.wav": "-ar 11025",
    "22k.wav": "-ar 22050",
    "96k.wav": "-ar 96000",
    "stereo.wav": "-af pan=stereo|c0=c0|c1=c0",
    "silent-left.wav": "-af pan=stereo|c1=c0",
    "inverted-right.wav": "-af pan=stereo|c0=c0|c1=-1*c0",
    "unfinished.wav": "-seekable 0",
    "lossless.flac": "",
    "128k.mp3": "-ar 44100 -b:a 128k",
    "32k.mp3": "-b:a 32k",
    "vorbis.ogg": "-c:a libvorbis",
    "opus.ogg": "-c:a libopus -b:a 32k",
    "aac.m4a": "-ar 44100 -b:a 64k",
    "alac.m4a": "-c:a alac",
}


@cache
def joined_scenes() -> Pcm:
    scenes = sorted((CORPUS / "labelled" / "scenes").glob(f"*-{AGE_MONTHS}m.opus"))
    return np.concatenate([read_samples(scene) for scene in scenes])


def save_as(source: Path, target: Path, options: str) -> Path:
    command = ["ffmpeg", "-v", "error", "-nostdin", "-i", source, *options.split(), target]
    subprocess.run(list(map(str, command)), check=True)
    return target


def counts_of(audio: Path) -> np.ndarray:
    counts = count(analyze(audio, age_months=AGE_MONTHS))
    return np.array([getattr(counts, name) for name in COUNTS])


def main() -> None:
    worst = 0.0
    with TemporaryDirectory() as folder:
        plain = Path(folder, "plain.wav")
        soundfile.write(plain, joined_scenes(), RATE)
        reference = counts_of(plain)
        print("| Form |", " | ".join(COUNTS), "|\n|---|---|---|---|")
        print("| plain.wav |", " | ".join(f"{n:.0f}" for n in reference), "|")
        for name, options in FORMS.items():
            audio = save_as(plain, Path(folder, name), options)
            errors = counts_of(audio) / reference - 1
            audio.unlink()
            worst = max(worst, abs(errors).max())
            print(f"| {name} |", " | ".join(f"{e:+.1%}" for e in errors), "|", flush=True)
    sys.exit(f"A count is {worst:.1%} off." if worst > TOLERANCE else 0)


if __name__ == "__main__":
    main()
