"""What enrolment gains, and what a wrong one costs, in simulated families of dev voices."""

from collections import Counter, defaultdict
from contextlib import suppress
from copy import copy
from dataclasses import replace

from burble.errors import BurbleError
from burble.hearing.core import Pcm
from burble.hearing.enrolment import adapt
from burble.hearing.segmenter import shipped_segmenter
from burble.recording import SoundClass, WornBy
from tools.accuracy.checks import FIELD_FIGURES, Figures
from tools.accuracy.scoring import from_scene, labelled, score
from tools.mixer import voices
from tools.mixer.dice import Dice
from tools.mixer.pools import Pools, Speaker
from tools.mixer.scene import Scene
from tools.mixer.stage import Person, Place, Stage

FAMILIES, AGES = 40, (12, 78)
CHILD, WOMAN, MAN = ROLES = (SoundClass.KEY_CHILD, SoundClass.ADULT_FEMALE, SoundClass.ADULT_MALE)
SHOWN = (
    "f1_key_child",
    "f1_other_child",
    "f1_adult_female",
    "f1_adult_male",
    "adult_heard_as_key_child",
)


def _family(number: int, pools: Pools, age_months: int, half: int) -> dict[SoundClass, Person]:
    """The same three voices for each `half`, saying different things."""

    def some(speakers: list[Speaker], least: int = 4) -> list[Speaker]:
        return [Dice(number).pick([takes for takes in speakers if len(takes) >= least])[half::2]]

    own = copy(pools)
    own.children = some(pools.children)
    own.worn = {kind: takes[half::2] for kind, takes in pools.worn.items()}
    own.cries = some(pools.cries, least=2)
    made = {
        CHILD: (voices.child(Dice(number, 0), own, age_months), Place(-19, 20)),
        WOMAN: (voices.adult(Dice(number, 1), some(pools.women)[0], 350), Place(-23, 10)),
        MAN: (voices.adult(Dice(number, 2), some(pools.men)[0], 200), Place(-26, 0)),
    }
    return {role: Person((role,), voice, place) for role, (voice, place) in made.items()}


def _on_a_phone(dice: Dice, pools: Pools, people: list[Person]) -> Pcm:
    stage = Stage(dice, pools, 75)
    if people:
        stage.converse([replace(person, place=Place(-24, 8)) for person in people])
    return stage.finish(0)


def enrolment(part: str = "dev") -> Figures:
    pools, cases, refused = Pools(part), defaultdict(list), Counter[str]()
    for number in range(FAMILIES):
        dice, age_months = Dice(number, 3), AGES[number % 2]
        stage = Stage(dice, pools, 120)
        sibling = Person((SoundClass.OTHER_CHILD,), voices.child(dice, pools, 96), Place(-30, -3))
        stage.converse(
            [*_family(number, pools, age_months, 0).values(), replace(sibling, talkativeness=0.5)]
        )
        stage.clatter(4)
        day = from_scene(Scene(stage.finish(0), age_months, WornBy.CHILD, stage.spans))
        family = _family(number, pools, age_months, 1)
        alone = {role: _on_a_phone(dice, pools, [family[role]]) for role in ROLES}
        both = _on_a_phone(dice, pools, [family[CHILD], family[WOMAN]])
        stranger = _family(number + FAMILIES, pools, age_months, 1)[WOMAN]
        trials = {
            "none": {},
            "right": alone,
            "child alone": {CHILD: alone[CHILD]},
            "child and woman swapped": {CHILD: alone[WOMAN], WOMAN: alone[CHILD]},
            "a stranger as the woman": {WOMAN: _on_a_phone(dice, pools, [stranger])},
            "sibling as the child": {CHILD: _on_a_phone(dice, pools, [sibling])},
            "woman talks in the child's": {CHILD: both},
            "silent": {CHILD: _on_a_phone(dice, pools, [])},
        }
        for trial, recordings in trials.items():
            model = shipped_segmenter()
            for role, pcm in recordings.items():
                try:
                    model = adapt(model, pcm, role, age_months)
                except BurbleError:
                    refused[trial] += 1
            cases[trial].append(replace(day, segmenter=model))
    return {
        trial: {name: figures[name] for name in SHOWN} | {"refused": refused[trial]}
        for trial, figures in zip(cases, map(score, cases.values()), strict=True)
    }


def enrolment_held_out() -> Figures:
    return enrolment("held-out")


def enrolment_at_worst() -> Figures:
    """The range of each field figure, over each of these families' voices enrolled alone."""
    pools, figures = Pools("dev"), defaultdict(list)
    for number in range(FAMILIES):
        age_months = AGES[number % 2]
        for role, person in _family(number, pools, age_months, 1).items():
            pcm = _on_a_phone(Dice(number, 4), pools, [person])
            with suppress(BurbleError):
                model = adapt(shipped_segmenter(), pcm, role, age_months)
                scored = score(replace(case, segmenter=model) for case in labelled("field"))
                for name in FIELD_FIGURES:
                    figures[name].append(scored[name])
    return {
        name: {"least": min(values), "most": max(values), "enrolments": len(values)}
        for name, values in figures.items()
    }
