"""Trains the host's second look at the key child's sounds."""

from collections.abc import Iterable, Iterator, Sequence
from io import BytesIO
from typing import Any

import jax.numpy as jnp
import numpy as np
import optax
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

from burble.hearing import core, records, reviewer
from burble.hearing.records import Voice
from burble.hearing.reviewer import CONTEXT_FEATURES, ROW_FEATURES, VocalType
from burble.recording import SoundClass
from burble_core._core import lib
from tools.mixer.scene import Scene
from tools.mixer.stage import ADULT
from tools.train.examples import NO_TYPE
from tools.train.learning import Learner, Weights, initial, surprise

WIDTH = 128
SHAPES = {
    "entry": (ROW_FEATURES, WIDTH),
    **{f"block{reach}": (3 * WIDTH, WIDTH) for reach in reviewer.DILATIONS},
    "mix": (2 * WIDTH + CONTEXT_FEATURES, 128),
    "exit": (128, lib.CLASSES + len(VocalType)),
}
# Batches hold sounds of like length, to spend little on padding.
BATCH_OF_ROWS = {32: 96, 64: 48, 128: 24}
# How often a sound of each class is drawn, against how often it occurs.
INTEREST = {lib.KEY_CHILD: 1.5, lib.ADULT_MALE: 0.3, lib.SILENCE: 0.03, lib.OVERLAP: 0.1}
# Of losing a sound of the child's, of keeping an adult's, and of keeping any other.
COSTS = (1, 2, 0.5)
LEAST_VOICED_SHARE = 0.3
SOUND = np.dtype([(name, int) for name in ("scene", "start", "stop", "allowed", "vocal_type")])


def _sounds(scenes: Sequence[NDArray]) -> Iterator[tuple[int, ...]]:
    for number, scene in enumerate(scenes):
        allowed, types = scene["allowed"], scene["vocal_type"]
        edges = np.flatnonzero(np.diff(allowed, prepend=0, append=0))
        for start, stop in zip(edges[:-1].tolist(), edges[1:].tolist(), strict=True):
            if stop - start >= 4:
                yield number, start, stop, allowed[start], types[(start + stop) // 2]


def _cut(random: np.random.Generator, scene: Any, sound: np.void, rows: int) -> tuple:
    """The sound as a recorder might have cut it, through yet another microphone."""
    start, stop = sound["start"] + random.integers(-1, 2), sound["stop"] + random.integers(-1, 2)
    start = max(start, 0)
    longest = rows * reviewer.ROW_FRAMES // lib.STEP_FRAMES
    if stop - start > longest:
        length = random.integers(longest // 2 - 3, longest + 1)
        start = random.integers(start, stop - length + 1)
        stop = start + length
    values: NDArray = scene["voice"][start * lib.STEP_FRAMES : stop * lib.STEP_FRAMES].astype(
        np.float32
    )
    values[:, : lib.CEPSTRA] += random.normal(0, 2.5, lib.CEPSTRA)
    described, context = reviewer.describe([Voice(0, values, 0, 0)], scene["age_months"])
    padded = np.zeros((rows, ROW_FEATURES), np.float32)
    padded[: len(described)] = described
    return padded, np.float32(np.arange(rows)[:, None] < len(described)), context


def _loss(
    weights: Weights, rows: Any, present: Any, context: Any, allowed: Any, types: Any
) -> tuple[Any, None]:
    scores = reviewer.forward(jnp, weights, rows, present, context)
    mistyped = optax.softmax_cross_entropy_with_integer_labels(
        scores[:, lib.CLASSES :], types.clip(0)
    )
    whose = surprise(scores[:, : lib.CLASSES], allowed)
    return (whose + 1.5 * mistyped * (types != NO_TYPE)).mean(), None


def train(scenes: Sequence[NDArray], updates: int, seed: int) -> Weights:
    random = np.random.default_rng(seed)
    sounds = np.fromiter(_sounds(scenes), SOUND)
    interest = np.ones(len(sounds))
    for sound_class, weight in INTEREST.items():
        interest[sounds["allowed"] == 1 << sound_class] = weight
    rows_held = (sounds["stop"] - sounds["start"]) * lib.STEP_FRAMES // reviewer.ROW_FRAMES
    learner = Learner(_loss, initial(SHAPES, seed), updates, rate=0.004)
    draws = {
        rows: random.choice(sounds, (updates, size), p=weight / weight.sum())
        for rows, size in BATCH_OF_ROWS.items()
        for weight in [interest * (rows_held > (rows // 2 if rows > 32 else 0))]
    }
    for update in range(updates):
        rows = random.choice(list(draws), p=[0.5, 0.35, 0.15])
        batch = draws[rows][update]
        cuts = [_cut(random, scenes[sound["scene"]], sound, rows) for sound in batch]
        inputs = map(np.stack, zip(*cuts, strict=True))
        learner.learn(*inputs, batch["allowed"], batch["vocal_type"])
    return {name: np.array(value) for name, value in learner.weights.items()}


def _group(voices: Iterable[Voice]) -> Iterator[list[Voice]]:
    sound: list[Voice] = []
    for voice in voices:
        if not reviewer.continues(sound, voice):
            yield sound
            sound = []
        sound.append(voice)
    if sound:
        yield sound


def _whose(scene: Scene, start: int, stop: int) -> int:
    """An index into `COSTS`. Where both speak throughout, the sound is the child's."""

    def share(*classes: SoundClass) -> float:
        spans = (span for span in scene.spans if set(span.classes) <= set(classes))
        covered = sum(max(min(span.stop, stop) - max(span.start, start), 0) for span in spans)
        return min(covered / (stop - start), 1)

    return int(np.argmax([share(SoundClass.KEY_CHILD), share(*ADULT), LEAST_VOICED_SHARE]))


def weigh(weights: Weights, segmenter: bytes, scenes: Iterable[Scene]) -> Weights:
    """Fits the verdict to what `segmenter` really takes for the key child, in unheard voices."""
    clues, truths = [], []
    for scene in scenes:
        made = core.record([scene.pcm], scene.age_months, scene.worn_by, segmenter)
        voices = (records.voice(r) for r in made if records.record_type(r) == records.FRAMES)
        for sound in _group(voices):
            clues.append(reviewer.opinion(weights, sound, scene.age_months).clues)
            truths.append(_whose(scene, sound[0].start_frame, sound[-1].end_frame))
    verdict = LogisticRegression(fit_intercept=False, max_iter=1000).fit(clues, truths).coef_.T
    verdict[-1] += np.log(COSTS)  # the last clue is always 1
    return weights | {"verdict": verdict}


def to_bytes(weights: Weights) -> bytes:
    file = BytesIO()
    np.savez_compressed(file, **{name: value.astype(np.float16) for name, value in weights.items()})
    return file.getvalue()
