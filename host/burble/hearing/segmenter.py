"""The recorder's model, as bytes and as arrays. native/model.h gives its layout."""

from functools import cache
from itertools import compress

import numpy as np

from burble.errors import BurbleError
from burble.hearing.layout import MODEL
from burble.model_files import MODELS, fingerprint
from burble.recording import SoundClass
from burble_core._core import lib


@cache
def shipped_segmenter() -> bytes:
    return (MODELS / "segmenter.bin").read_bytes()


def unpack(model: bytes) -> np.void:
    """A copy whose fields can be changed, and which `.tobytes()` turns back."""
    if len(model) != MODEL.itemsize:
        raise BurbleError("that is not a segmenter for this version of Burble")
    return np.frombuffer(bytearray(model), MODEL)[0]


def without_enrolments(model: bytes) -> bytes:
    """Each class keeps its last Gaussian for an enrolled voice. Until then it repeats the first."""
    fields = unpack(model)
    mixtures = fields["mixtures"]
    mixtures[:, -1], fields["enrolments"] = mixtures[:, 0], 0
    return fields.tobytes()


def enrolled_voices(model: bytes) -> list[SoundClass]:
    mixtures = unpack(model)["mixtures"]
    adapted = compress(SoundClass, mixtures[:, -1] != mixtures[:, 0])
    # The other children's mixture changes with the wearer's.
    return [voice for voice in adapted if voice is not SoundClass.OTHER_CHILD]


def current_segmenter(enrolled: bytes | None) -> bytes:
    """A family's enrolled model, until a new shipped one leaves it behind."""
    shipped = shipped_segmenter()
    fits = enrolled and len(enrolled) == len(shipped) and without_enrolments(enrolled) == shipped
    return enrolled if enrolled and fits else shipped


def segmenter_versions(model: bytes) -> dict[str, str]:
    base = without_enrolments(model)
    versions = {"front_end": str(lib.FRONT_END_VERSION), "segmenter": fingerprint(base)}
    return versions | ({"enrolment": fingerprint(model)} if unpack(model)["enrolments"] else {})
