"""Checks that a recording holds the voice that it claims to, and enrols that voice."""

from os import PathLike

import numpy as np
from numpy.typing import NDArray

from burble.errors import BurbleError
from burble.formats.audio import read_blocks
from burble.hearing import core
from burble.hearing.adaptation import enrolled_gaussians
from burble.hearing.layout import FRAMES_PER_SECOND, pointer
from burble.hearing.reviewer import ADULTS, CHILDREN
from burble.hearing.segmenter import enrolled_voices, unpack, without_enrolments
from burble.recording import RATE, SoundClass, WornBy
from burble_core._core import lib

STEPS_PER_SECOND = FRAMES_PER_SECOND // lib.STEP_FRAMES
SHORTEST_VOICE_S, LONGEST_MINUTES = 8, 15
LEAST_SHARE_KEPT = 0.85
SURELY_THE_WEARER = 0.9

# How likely the base model must find each second. It is strict with a child, since an adult
# enrolled as one does the most harm. On a phone, any child may sound like another child.
SOUNDS_LIKE = {
    SoundClass.KEY_CHILD: ("a child", CHILDREN, 0.8),
    SoundClass.ADULT_FEMALE: ("a woman", [lib.ADULT_FEMALE], 0.25),
    SoundClass.ADULT_MALE: ("a man", [lib.ADULT_MALE], 0.25),
}


def _posteriors(model: bytes, embeddings: NDArray) -> NDArray:
    whole = np.round(embeddings * lib.FEATURE_ONE).astype(np.int16)
    scores, segmenter = np.empty((len(whole), lib.CLASSES), np.int32), pointer("model", model)
    for step, out in zip(whole, scores, strict=True):
        lib.mixture_score(segmenter, pointer("int16_t", step), pointer("int32_t", out))
    odds = np.exp((scores - scores.max(axis=1, keepdims=True)) / lib.SCORE_ONE)
    return odds / odds.sum(axis=1, keepdims=True)


def _own_steps(embeddings: NDArray, posteriors: NDArray, role: SoundClass) -> NDArray:
    who, classes, least_plausible = SOUNDS_LIKE[role]
    voiced = posteriors[:, CHILDREN + ADULTS].sum(axis=1)
    spoken = voiced > 0.5
    if spoken.sum() < SHORTEST_VOICE_S * STEPS_PER_SECOND:
        raise BurbleError(
            f"only {spoken.sum() / STEPS_PER_SECOND:.0f} s of it is a voice;"
            f" enrolment needs {SHORTEST_VOICE_S} s, and a minute is best"
        )
    likeness = posteriors[spoken][:, classes].sum(axis=1) / voiced[spoken]
    around = np.convolve(likeness, np.ones(STEPS_PER_SECOND) / STEPS_PER_SECOND, "same")
    own = around > least_plausible
    if own.mean() < LEAST_SHARE_KEPT:
        raise BurbleError(
            f"much of it does not sound like {who}. Try that one voice alone, not crying or"
            " singing; but some voices can't be enrolled"
        )
    if role is SoundClass.KEY_CHILD:
        # Learning from a far or doubtful sound would claim siblings and women for the child.
        own &= posteriors[spoken, lib.KEY_CHILD] > SURELY_THE_WEARER
        if own.sum() < STEPS_PER_SECOND:
            raise BurbleError("it does not sound like the wearer; hold the phone near the child")
    return embeddings[spoken][own]


def adapt(model: bytes, pcm: core.Pcm, role: SoundClass, age_months: int) -> bytes:
    """`model`, with the voice in `pcm` enrolled in place of any earlier one of that role."""
    # Whoever wears the recorder, the phone may be near the child.
    features = core.observe(pcm, age_months, WornBy.CHILD)[1]
    embeddings = core.embed(features, model)[:, : lib.EMBEDDING]
    steps = _own_steps(embeddings, _posteriors(without_enrolments(model), embeddings), role)
    fields = unpack(model)
    mixtures = fields["mixtures"]
    for number, last in enrolled_gaussians(mixtures, list(SoundClass).index(role), steps).items():
        mixtures[number, -1] = last
    fields["enrolments"] = len(enrolled_voices(fields.tobytes()))
    return fields.tobytes()


def enrol(model: bytes, path: str | PathLike[str], role: SoundClass, age_months: int) -> bytes:
    blocks, samples = [], 0
    for block in read_blocks(path):
        blocks.append(block)
        if (samples := samples + len(block)) > LONGEST_MINUTES * 60 * RATE:
            raise BurbleError(f"{path}: longer than {LONGEST_MINUTES} minutes; a minute is enough")
    try:
        return adapt(model, np.concatenate(blocks), role, age_months)
    except BurbleError as error:
        raise BurbleError(f"{path}: {error}. Nothing was changed") from None
