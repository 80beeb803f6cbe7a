"""What other tools call Burble's classes and kinds."""

import re

from burble.formats.tables import column_key
from burble.recording import Kind, SoundClass

ADULT = "adult"  # of unknown sex
ANNOTATED = "annotated"  # not a sound: a stretch that was labelled in full

# Beside speakers, these name no one: ACLEW's notes on sampling, and VTC 1's sum of all voices.
BOOKKEEPING = frozenset({"code_num", "context", "on_off", "notes", "speech"})

VTC_LABELS = {
    SoundClass.KEY_CHILD: "KCHI",
    SoundClass.OTHER_CHILD: "OCH",
    SoundClass.ADULT_FEMALE: "FEM",
    SoundClass.ADULT_MALE: "MAL",
}
ACLEW_TIERS = {
    SoundClass.KEY_CHILD: "CHI",
    SoundClass.OTHER_CHILD: "UC1",
    SoundClass.ADULT_FEMALE: "FA1",
    SoundClass.ADULT_MALE: "MA1",
    SoundClass.TV: "EE1",
}
LENA_STEMS = {  # N (near) or F (far) follows
    SoundClass.KEY_CHILD: "CH",
    SoundClass.OTHER_CHILD: "CX",
    SoundClass.ADULT_FEMALE: "FA",
    SoundClass.ADULT_MALE: "MA",
    SoundClass.TV: "TV",
    SoundClass.NOISE: "NO",
    SoundClass.OVERLAP: "OL",
}
VCM_CODES = {"canonical": "C", "noncanonical": "N", "cry": "Y", "laugh": "L", "vegetative": "J"}

_CLASS_PATTERNS: dict[str, str] = {
    SoundClass.KEY_CHILD: r"k?chi|ch[nf]|target_child",
    SoundClass.OTHER_CHILD: r"och|[fmuo]?c\d+|[fmu]i\d+|cx[nf]",
    SoundClass.ADULT_FEMALE: r"fem|fa\d+|fa[nf]|mot|mother",
    SoundClass.ADULT_MALE: r"mal|ma\d+|ma[nf]|fat|father",
    SoundClass.TV: r"ee\d+|[fm][ac]e|tv[nf]",
    SoundClass.NOISE: r"no[nf]",
    SoundClass.OVERLAP: r"ol[nf]",
    SoundClass.SILENCE: r"sil",
    SoundClass.GAP: r"gap",
    ADULT: r"ua\d+",
    ANNOTATED: r"code",
}
CLASSES = tuple(_CLASS_PATTERNS)
_KINDS: dict[str, tuple[Kind, bool | None]] = {
    **{kind: (kind, None) for kind in Kind},
    "canonical": (Kind.SPEECH, True),
    "noncanonical": (Kind.SPEECH, False),
    "non_canonical": (Kind.SPEECH, False),
    "song": (Kind.SPEECH, None),
    **dict.fromkeys(("crying", "cries"), (Kind.CRY, None)),
    **dict.fromkeys(("laughing", "laughs", "laughter"), (Kind.LAUGH, None)),
}
_KINDS |= {code.lower(): _KINDS[name] for name, code in VCM_CODES.items()}


def class_of(label: str) -> str | None:
    """The class that a speaker or tier of Burble, VTC, ACLEW, CHAT or LENA stands for."""
    key = column_key(label).strip("*")
    matches = (
        name for name, form in _CLASS_PATTERNS.items() if re.fullmatch(f"{name}|{form}", key)
    )
    return next(matches, None)


def kind_of(text: str) -> tuple[Kind | None, bool | None]:
    """The kind, and whether it is canonical, from a word or an ACLEW vocal-maturity code."""
    return _KINDS.get(column_key(text), (None, None))


def rttm_id(name: str) -> str:
    """RTTM's columns are split at spaces."""
    return re.sub(r'[\s"]', "_", name)
