"""Pairs results with their labels, and settles which stretches were labelled."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from os import PathLike
from pathlib import Path

from burble.errors import BurbleError
from burble.formats.annotations import LABEL_SUFFIXES, Span, read_spans, rttm_recordings
from burble.formats.exports import Item, read_item
from burble.formats.labels import ANNOTATED, CLASSES, rttm_id
from burble.formats.results import read_summary, result_folders
from burble.language import count
from burble.recording import Recording

IGNORE = "ignore"
_SUSPECT_GAP_S = 300
_SUSPECT_VOICED_SHARE = 0.1

Region = tuple[float, float]


@dataclass(frozen=True)
class Labelled:
    name: str
    recording: Recording
    spans: list[Span]
    regions: list[Region]  # labelled in full; in order, and apart


def match_labels(
    results: Iterable[str | PathLike[str]],
    labels: Iterable[str | PathLike[str]],
    meanings: Mapping[str, str] | None = None,
    regions: Sequence[Region] = (),
) -> Iterator[Labelled]:
    """Every file of labels needs a result with its name; results may go without labels.

    `meanings` gives unknown labels a class, or `ignore`. `regions` hold for every recording.
    """
    meanings = meanings or {}
    if wrong := set(meanings.values()) - {*CLASSES, IGNORE}:
        raise BurbleError(f"{wrong.pop()!r} is no class: choose from {', '.join(CLASSES)}, ignore")
    result_paths, label_paths = [*map(Path, results)], [*map(Path, labels)]
    sources = [source for path in result_paths for source in result_folders(path) or [path]]
    files = [file for path in label_paths for file in _label_files(path)]
    by_hand = (sources, files) == (result_paths, label_paths) and len(sources) == len(files) == 1
    for source, (file, name) in _pairs(sources, files, by_hand).items():
        yield _labelled(read_item(source), file, read_spans(file, name, meanings), regions)


def _label_files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    files = [f for f in sorted(path.glob("[!.]*")) if f.suffix.lower() in LABEL_SUFFIXES]
    if not files:
        raise BurbleError(f"{path}: holds no .rttm, .eaf, .TextGrid or .csv labels")
    return files


def _pairs(sources: list[Path], files: list[Path], by_hand: bool) -> dict[Path, tuple[Path, str]]:
    """One result and one recording's labels that were named `by_hand` need not share a name."""
    by_name = defaultdict(set)
    for source in sources:
        for name in _names_of(source):
            by_name[rttm_id(name)].add(source)
    pairs: dict[Path, tuple[Path, str]] = {}
    spare_ids = []
    for file in files:
        ids = rttm_recordings(file) if file.suffix.lower() == ".rttm" else set()
        if len(ids) > 1:
            wanted = [[name] for name in sorted(ids & by_name.keys())] or [sorted(ids)]
            spare_ids += [(file, name) for name in sorted(ids - by_name.keys())]
        else:
            wanted = [[file.stem, Path(file.stem).stem, *ids]]  # day.eaf, or day.truth.csv
        for names in wanted:
            name = next((name for name in names if rttm_id(name) in by_name), names[0])
            found = by_name.get(rttm_id(name), set(sources if by_hand and len(ids) <= 1 else []))
            if len(found) != 1:
                raise BurbleError(f"{file}: {len(found) or 'no'} results are named {name}")
            [source] = found
            if source in pairs:
                raise BurbleError(f"{file}: {pairs[source][0]} labels the same recording")
            pairs[source] = file, name
    # Either may be left over, but one of each is most likely one recording under two names.
    if spare_ids and (spare_results := {*sources} - {*pairs}):
        (file, name), source = spare_ids[0], min(spare_results)
        raise BurbleError(f"{file}: no results are named {name}, and {source.name} has no labels")
    return pairs


def _names_of(source: Path) -> list[str]:
    if source.suffix.lower() == ".its":
        return [source.stem]
    audio = read_summary(source).get("source", {}).get("path")
    return [source.resolve().name, *([Path(audio).stem] if audio else [])]


def _labelled(item: Item, file: Path, spans: list[Span], regions: Sequence[Region]) -> Labelled:
    recording = item.aligned_with_audio()
    unknown = sorted({span.label for span in spans if not span.sound_class})
    if unknown == [""]:
        raise BurbleError(f"{file}: some spans name no speaker; a CSV needs a class for each row")
    if unknown:
        raise BurbleError(
            f"{file}: who is {', '.join(map(repr, unknown[:5]))}? Say so as in"
            f" --label '{unknown[0]}=adult_female' or --label '{unknown[0]}=ignore'"
        )
    regions = regions or [(s.start_s, s.end_s) for s in spans if s.sound_class == ANNOTATED]
    spans = [s for s in spans if s.sound_class not in (ANNOTATED, IGNORE) and s.end_s > s.start_s]
    if not spans and not regions:
        raise BurbleError(f"{file}: holds no labels")
    last_s = max([span.end_s for span in spans] + [start_s for start_s, _ in regions])
    if last_s > recording.duration_s + 1:
        raise BurbleError(
            f"{file}: labels or regions run to {last_s:g} s,"
            f" but {item.name} lasts {recording.duration_s:g} s"
        )
    if not regions:
        _require_full_labels(recording, file, spans)
    regions = _joined(regions or [(0, recording.duration_s)], recording.duration_s)
    return Labelled(item.name, recording, spans, regions)


def _require_full_labels(recording: Recording, file: Path, spans: list[Span]) -> None:
    """Labs label samples of a day. Taking the rest for silence would ruin every figure."""
    ends = accumulate((span.end_s for span in spans), max, initial=0.0)
    starts = [*(span.start_s for span in spans), recording.duration_s]
    for start_s, end_s in zip(ends, starts, strict=True):
        if end_s - start_s >= min(_SUSPECT_GAP_S, max(30, recording.duration_s / 4)):
            heard = count(recording, start_s, end_s)
            voiced_s = (
                heard.key_child_s + heard.other_child_s + heard.adult_female_s + heard.adult_male_s
            )
            if voiced_s > _SUSPECT_VOICED_SHARE * (end_s - start_s):
                raise BurbleError(
                    f"{file}: nothing is labelled from {start_s:g} to {end_s:g} s, where voices"
                    " were heard; give the labelled stretches with --region or a tier named code"
                )


def _joined(regions: Sequence[Region], duration_s: float) -> list[Region]:
    joined: list[Region] = []
    for start_s, end_s in sorted(regions):
        if joined and start_s < joined[-1][1]:
            start_s, end_s = joined[-1][0], max(end_s, joined.pop()[1])
        joined.append((start_s, min(end_s, duration_s)))
    return joined
