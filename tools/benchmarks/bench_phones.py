"""Phone decoding beside stock pocketsphinx, on dev children; then start-up."""

import subprocess
import sys
from collections.abc import Callable
from functools import cache

import numpy as np
import pytest
from pytest_benchmark.fixture import BenchmarkFixture

from burble.formats.audio import to_pcm
from burble.phones.decoding import DECODERS, RunningMean, decode_phones, load_decoder
from burble.phones.sphinx import phone_loop, symbols_heard
from burble.recording import RATE
from tools.mixer.takes import Signal
from tools.phones import material

INPUTS = ("100 babbles of 0.4 s", "16 sentences of 3 s", "60 s of reading")


@cache
def sounds(name: str) -> list[Signal]:
    sentences = [clip.samples for child in material.readers("dev") for clip in child]
    babbles = [*map(material.as_worn, material.babble("dev")[:100])]
    minute = [np.concatenate(sentences)[: 60 * RATE]]
    return [babbles, sentences[::10], minute][INPUTS.index(name)]


def stock() -> Callable[[Signal], object]:
    loop = phone_loop()
    return lambda sound: symbols_heard(loop, loop.process_raw, to_pcm(sound, RATE))


@pytest.mark.parametrize("tool", ["burble", "pocketsphinx"])
@pytest.mark.parametrize("name", INPUTS)
def test_decode_phones(benchmark: BenchmarkFixture, name: str, tool: str) -> None:
    decode = stock() if tool == "pocketsphinx" else lambda sound: decode_phones(sound, RATE)
    audio = sounds(name)
    decode(audio[0][:RATE])
    benchmark.group = f"decode_phones, {name}"
    benchmark.extra_info["audio_s"] = sum(map(len, audio)) / RATE
    benchmark.pedantic(lambda: list(map(decode, audio)), rounds=2 if tool == "pocketsphinx" else 10)


@pytest.mark.parametrize("name", DECODERS)
def test_one_vocalization_at_a_time(benchmark: BenchmarkFixture, name: str) -> None:
    """From the recorder's frames, as `analyze` and the daemon decode."""
    decoder, mean, utterances = load_decoder(name), RunningMean(), material.heard(sounds(INPUTS[0]))
    decoder.decode(utterances[:1])
    benchmark.group = f"decoding frames, {INPUTS[0]}"
    benchmark.extra_info["audio_s"] = sum(map(len, utterances)) / 100
    benchmark.pedantic(
        lambda: [decoder.decode([mean.normalize(cepstra)]) for cepstra in utterances],
        rounds=2 if name == "sphinx" else 10,
    )


def test_first_call_in_a_new_process(benchmark: BenchmarkFixture) -> None:
    command = [sys.executable, "-c", "import burble; burble.decode_phones([0.0] * 8000, 16000)"]
    benchmark.group = "decode_phones, start-up"
    benchmark.pedantic(lambda: subprocess.run(command, check=True), rounds=3, warmup_rounds=1)
