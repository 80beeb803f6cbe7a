"""Trains the recorder's network in floating point, and rounds it to the core's int8 layers."""

from collections.abc import Sequence
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from numpy.typing import NDArray

from burble.hearing.layout import MODEL
from burble_core._core import lib
from tools.mixer.stage import ADULT
from tools.train.examples import SPEAKERS, STEPS, bits
from tools.train.learning import Learner, Weights, initial, surprise

WIDTH, DELAY = lib.WIDTH, lib.NETWORK_DELAY
BLOCKS = ((1, False), (2, True), (4, False), (8, True), (2, False))  # as in native/network.c
REACH = lib.HISTORY_STEPS
BATCH, CHUNK = 24, 176
TYPICAL_WORDS_PER_SECOND = 3
WHOSE_WEIGHT = 3
SHAPES = {
    "entry": (lib.FEATURES, WIDTH),
    **{f"block{number}": (2 * WIDTH, WIDTH) for number in range(len(BLOCKS))},
    "memory": (2 * WIDTH, 2 * WIDTH),
    "mix": (2 * WIDTH, WIDTH),
    "exit": (WIDTH, lib.OUTPUTS),
    "classes": (lib.EMBEDDING, lib.CLASSES),  # the mixtures replace it
}


def forward(weights: Weights, features: Any, memory: Any) -> tuple[Any, Any]:
    """Time is the first axis. The first `REACH` steps only fill the convolutions."""

    def layer(name: str, now: Any, other: Any) -> Any:
        return now @ weights[name][:WIDTH] + other @ weights[name][WIDTH:] + weights[f"{name}_bias"]

    stream = jax.nn.relu(features @ weights["entry"] + weights["entry_bias"])
    for number, (dilation, looks_ahead) in enumerate(BLOCKS):
        now, older = stream[dilation:], stream[:-dilation]
        stream = (older if looks_ahead else now) + jax.nn.relu(layer(f"block{number}", now, older))

    def remember(memory: Any, drive: Any) -> tuple[Any, Any]:
        gate, candidate = jnp.split(jnp.tanh(drive + memory @ weights["memory"][WIDTH:]), 2, -1)
        memory += (gate + 1) / 2 * (candidate - memory)
        return memory, memory

    drives = stream @ weights["memory"][:WIDTH] + weights["memory_bias"]
    memory, memories = jax.lax.scan(remember, memory, drives)
    mixed = jax.nn.relu(layer("mix", stream, memories))
    return mixed @ weights["exit"] + weights["exit_bias"], memory


def _loss(
    weights: Weights, features: Any, offsets: Any, memory: Any, allowed: Any, words: Any
) -> tuple[Any, Any]:
    outputs, memory = forward(weights, features / lib.FEATURE_ONE + offsets, memory)
    scores = outputs[..., :-1] @ weights["classes"] + weights["classes_bias"]
    # Words are spread evenly over a phrase, so only sums over a second or two are true.
    counted = ~jnp.isnan(words) & (allowed & bits(ADULT) > 0)
    excess = jnp.where(counted, outputs[..., -1] - jnp.nan_to_num(words), 0)
    miscount = excess.reshape(4, -1, BATCH).mean(axis=1) ** 2
    words_loss = 0.3 * miscount.mean() + 0.03 * (excess**2).mean()
    # Who speaks matters more than where a sound ends, so it is scored again among the voices alone.
    is_voice = allowed | bits(SPEAKERS) == bits(SPEAKERS)
    among_voices = jnp.where(bits(SPEAKERS) >> jnp.arange(lib.CLASSES) & 1, scores, -1e4)
    whose_loss = (surprise(among_voices, allowed) * is_voice).mean()
    return surprise(scores, allowed).mean() + WHOSE_WEIGHT * whose_loss + words_loss, memory


def _another_microphone(random: np.random.Generator) -> NDArray:
    """An offset to the features, so that no scene sounds the same twice."""
    ripple = np.interp(np.arange(lib.BANDS), np.linspace(0, lib.BANDS, 6), random.normal(0, 0.1, 6))
    gain = random.normal(0, 0.1)
    frame = np.zeros(lib.FRAME_FEATURES)
    frame[: lib.BANDS], frame[lib.BANDS] = ripple - ripple.mean(), gain
    return np.r_[np.tile(frame, lib.STEP_FRAMES), gain, 0, 0, 0]


def _untrained(seed: int) -> Weights:
    weights = initial(SHAPES, seed)
    weights["memory_bias"][:WIDTH] = np.linspace(-3, 0, WIDTH)  # from 16 s down to 80 ms
    weights["exit_bias"][-1] = TYPICAL_WORDS_PER_SECOND
    return weights


def train(scenes: Sequence[NDArray], updates: int, seed: int) -> Weights:
    """Each scene is read in order, a chunk at a time, and keeps its memory between chunks."""
    random = np.random.default_rng(seed)
    learner = Learner(_loss, _untrained(seed), updates, rate=0.005)
    cursors = random.integers(STEPS - CHUNK - REACH, size=len(scenes))
    memories = np.zeros((len(scenes), WIDTH), np.float32)
    offsets = np.array([_another_microphone(random) for _ in scenes], np.float32)
    for _ in range(updates):
        chosen = random.choice(len(scenes), BATCH, replace=False)

        def cut(field: str, skip: int, length: int, chosen: NDArray = chosen) -> NDArray:
            return np.stack([scenes[i][field][cursors[i] + skip :][:length] for i in chosen], 1)

        memories[chosen] = learner.learn(
            cut("features", 0, REACH + CHUNK),
            offsets[chosen],
            memories[chosen],
            cut("allowed", REACH - DELAY, CHUNK),
            cut("words", REACH - DELAY, CHUNK),
        )
        cursors[chosen] += CHUNK
        for ended in chosen[cursors[chosen] > STEPS - CHUNK - REACH]:
            cursors[ended], offsets[ended] = random.integers(16), _another_microphone(random)
            # Some keep another home's memory, to learn to get over it.
            memories[ended] = memories[random.integers(len(scenes))] * (random.random() < 0.3)
    return {name: np.array(value) for name, value in learner.weights.items()}


def _round_layer(weights: Weights, name: str, rows: NDArray) -> None:
    matrix = weights[name].T
    matrix = np.pad(matrix, ((0, 0), (0, lib.LAYER_INPUTS - matrix.shape[1])))
    gains = np.ceil(np.abs(matrix).max(axis=1) / 127 * 2**lib.GAIN_SHIFT).clip(1, 32767)
    whole = np.round(matrix / gains[:, None] * 2**lib.GAIN_SHIFT).clip(-127, 127)
    rows["weights"] = whole.reshape(rows["weights"].shape)
    rows["gains"] = gains.reshape(-1, 4)
    rows["biases"] = np.round(weights[f"{name}_bias"] * lib.FEATURE_ONE).reshape(-1, 4)


def quantize(weights: Weights) -> NDArray:
    network = np.zeros((), MODEL["network"])
    for name in ("entry", "memory", "mix", "exit"):
        _round_layer(weights, name, network[name])
    for number, rows in enumerate(network["blocks"]):
        _round_layer(weights, f"block{number}", rows)
    return network
