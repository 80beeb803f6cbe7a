"""Users' own labels, from RTTM, ELAN, Praat TextGrid or CSV, as one list of spans."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path

from burble.errors import BurbleError
from burble.formats.labels import BOOKKEEPING, class_of, kind_of, rttm_id
from burble.formats.tables import read_table, read_text
from burble.formats.xml_files import read_xml
from burble.recording import Kind, SoundClass


@dataclass(frozen=True, slots=True)
class Span:
    """Spans may overlap. What the labels don't say is None."""

    start_s: float
    end_s: float
    label: str  # the speaker or tier, as the file spells it
    sound_class: str | None = None  # a SoundClass, labels.ADULT or labels.ANNOTATED
    kind: Kind | None = None
    canonical: bool | None = None
    words: float | None = None


def read_spans(
    path: str | PathLike[str], recording: str | None = None, labels: Mapping[str, str] | None = None
) -> list[Span]:
    """In order of time.

    `recording` is the audio's stem, which picks its lines from an RTTM of several recordings.
    `labels` gives the class of labels that are not standard, such as {"Mum": "adult_female"}.
    """
    path = Path(path)
    meanings = {label.casefold(): sound_class for label, sound_class in (labels or {}).items()}
    suffix = path.suffix.lower()
    if suffix == ".rttm":
        spans = _read_rttm(path, recording, meanings)
    elif suffix in _READERS:
        spans = list(_READERS[suffix](path))
    else:
        raise BurbleError(f"{path}: labels must be .rttm, .eaf, .TextGrid or .csv")
    spans = [
        replace(span, sound_class=meanings.get(span.label.casefold(), span.sound_class))
        for span in sorted(spans, key=lambda span: (span.start_s, span.end_s))
    ]
    if not any(span.sound_class for span in spans):
        return spans
    return [span for span in spans if span.sound_class or span.label.casefold() not in BOOKKEEPING]


def key_child_spans(path: str | PathLike[str], recording: str | None = None) -> list[Span]:
    """The key child's spans. A file with one tier that names no speaker is all the child's."""
    spans = read_spans(path, recording)
    child = [span for span in spans if span.sound_class == SoundClass.KEY_CHILD]
    unknown = sorted({span.label for span in spans if not span.sound_class})
    if child or not unknown:
        return child
    if len({span.label for span in spans}) > 1:
        raise BurbleError(f"{path}: which of {', '.join(unknown)} is the child? Name that one CHI")
    return spans


def rttm_recordings(path: Path) -> set[str]:
    return {recording for recording, _ in _rttm_lines(path)}


def covers_several_recordings(path: Path) -> bool:
    return path.suffix.lower() == ".rttm" and len(rttm_recordings(path)) > 1


def _span(start_s: float, end_s: float, label: str, text: str = "") -> Span:
    return Span(start_s, end_s, label, class_of(label), *kind_of(text))


def _rttm_lines(path: Path) -> Iterator[tuple[str, Span]]:
    for number, line in enumerate(read_text(path).splitlines(), 1):
        cells = line.split()
        if not cells or cells[0].startswith((";", "#")) or cells[0] in _OTHER_RTTM_TYPES:
            continue
        try:
            start_s, length_s = float(cells[3]), float(cells[4])
            well_formed = (
                cells[0].upper() == "SPEAKER" and cells[2].isdecimal() and len(cells) <= 10
            )
            if not well_formed or not 0 <= start_s <= start_s + length_s < math.inf:
                raise ValueError
            yield cells[1], _span(start_s, round(start_s + length_s, 6), cells[7])
        except (IndexError, ValueError):
            raise BurbleError(
                f"{path}, line {number}: expected SPEAKER file 1 start length <NA> <NA> speaker"
            ) from None


def _read_rttm(path: Path, recording: str | None, meanings: dict[str, str]) -> list[Span]:
    lines = list(_rttm_lines(path))
    used = {span.label.upper() for _, span in lines}
    if "KCHI" in used:
        meanings.setdefault("chi", SoundClass.OTHER_CHILD)
    elif "CHI" in used and "chi" not in meanings and used <= {"CHI", "FEM", "MAL", "SPEECH"}:
        raise BurbleError(
            f"{path}: CHI is the other child in VTC 1 but the key child elsewhere;"
            " rename it KCHI or OCH"
        )
    recordings = {name for name, _ in lines}
    if len(recordings) <= 1:
        return [span for _, span in lines]
    if (wanted := rttm_id(recording or path.stem)) not in recordings:
        raise BurbleError(f"{path}: it covers {len(recordings)} recordings, but not {wanted}")
    return [span for name, span in lines if name == wanted]


def _read_eaf(path: Path) -> Iterator[Span]:
    document = read_xml(path, "ANNOTATION_DOCUMENT")
    times = {s.get("TIME_SLOT_ID"): s.get("TIME_VALUE", "") for s in document.iter("TIME_SLOT")}
    maturity = {
        annotation.get("ANNOTATION_REF"): annotation.findtext("ANNOTATION_VALUE", "")
        for tier in document.iter("TIER")
        if tier.get("TIER_ID", "").startswith("vcm@")
        for annotation in tier.iter("REF_ANNOTATION")
    }
    for tier in document.iter("TIER"):
        if "PARENT_REF" in tier.attrib:  # a subdivision of spans that are already counted
            continue
        for annotation in tier.iter("ALIGNABLE_ANNOTATION"):
            name = annotation.get("ANNOTATION_ID")
            start, end = (times.get(annotation.get(f"TIME_SLOT_REF{n}"), "") for n in (1, 2))
            if not (start.isdecimal() and end.isdecimal() and int(start) <= int(end)):
                raise BurbleError(f"{path}: annotation {name} lacks a start and an end in order")
            text = maturity.get(name, annotation.findtext("ANNOTATION_VALUE", ""))
            yield _span(int(start) / 1000, int(end) / 1000, tier.get("TIER_ID", ""), text)


def _read_textgrid(path: Path) -> Iterator[Span]:
    from praatio import textgrid
    from praatio.utilities.errors import PraatioException

    try:
        grid = textgrid.openTextgrid(
            str(path), True, reportingMode="silence", duplicateNamesMode="rename"
        )
    except (PraatioException, ValueError, LookupError, AttributeError, TypeError):
        raise BurbleError(f"{path}: not a TextGrid saved as text, or a damaged one") from None
    for tier in grid.tiers:
        if isinstance(tier, textgrid.IntervalTier):
            labelled = [entry for entry in tier.entries if entry.label]
            if (
                len(labelled) < len(tier.entries)
                and tier.entries[-1].end < tier.maxTimestamp - 0.01
            ):
                raise BurbleError(f"{path}: cut short in tier {tier.name}")
            for start_s, end_s, text in labelled:
                # People keep a tier for each speaker, or one tier with speakers as its text.
                named_in_text = class_of(text) and not class_of(tier.name)
                yield _span(start_s, end_s, text if named_in_text else tier.name, text)


def _read_csv(path: Path) -> Iterator[Span]:
    table = read_table(path, ["start_s", "end_s"])
    speaker = next(filter(table.has, ["class", "speaker", "speaker_type", "tier", "label"]), "")
    # A column of nothing but zeros stands for words that nobody counted.
    has_words = any(row.text("words") and row.number("words") for row in table)
    for row in table:
        span = _span(*row.interval("start_s", "end_s"), row.text(speaker), row.text("kind"))
        if span.sound_class == SoundClass.KEY_CHILD and row.text("kind") and not span.kind:
            raise row.error(f"kind must be {' or '.join(Kind)}, not {row.text('kind')!r}")
        if row.text("canonical"):
            span = replace(span, canonical=bool(row.number("canonical")))
        yield replace(span, words=row.number("words")) if has_words and row.text("words") else span


_READERS = {".eaf": _read_eaf, ".textgrid": _read_textgrid, ".csv": _read_csv, ".tsv": _read_csv}
_OTHER_RTTM_TYPES = {"SPKR-INFO", "SEGMENT", "NOSCORE", "LEXEME", "NON-LEX", "NON-SPEECH"}
LABEL_SUFFIXES = frozenset({".rttm", *_READERS})
