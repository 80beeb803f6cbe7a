"""One simulated stretch of a day: a household, its room and its recorder, with the truth."""

from dataclasses import dataclass, field
from enum import StrEnum

import numpy as np

from burble.hearing.core import Pcm
from burble.recording import SoundClass, WornBy
from tools.mixer import channels, voices
from tools.mixer.dice import Dice
from tools.mixer.pools import Pools
from tools.mixer.stage import ADULT, Person, Place, RoughStage, Span, Stage

AGES = {(2, 18): 4.5, (18, 48): 1.7, (48, 100): 3.8}


class Setting(StrEnum):
    PLAIN = "plain"
    CHEAP = "cheap"
    ROUGH = "rough"


@dataclass
class Scene:
    pcm: Pcm
    age_months: int
    worn_by: WornBy
    spans: list[Span] = field(default_factory=list)


def _worn(dice: Dice) -> Place:
    # Now and then the recorder has been taken off, and lies near by.
    return Place(
        dice.normal(-19, 3), dice.uniform(10, 30) if dice.chance(0.8) else dice.uniform(0, 10)
    )


def _across_the_room(dice: Dice, level_dbfs: float) -> Place:
    return Place(dice.normal(level_dbfs, 4.5), dice.uniform(-12, 7))


def _grown_up(dice: Dice) -> Place:
    """Parents hold their children, so they are often as loud and dry as the wearer."""
    if dice.chance(0.4):
        return Place(dice.normal(-21, 4), dice.uniform(5, 35))
    return _across_the_room(dice, -27)


def household(dice: Dice, pools: Pools, age_months: int, worn_by: WornBy) -> list[Person]:
    """The key child comes first."""
    on_child = worn_by is WornBy.CHILD
    place = _worn(dice) if on_child else _grown_up(dice)
    if not on_child:
        place = Place(place.level_dbfs - 3, place.direct_db - 3)
    people = [Person((SoundClass.KEY_CHILD,), voices.child(dice, pools, age_months), place, 1.6)]
    makers = {voices.woman: ADULT[:1], voices.man: ADULT[1:], voices.stranger: ADULT}
    for _ in range(dice.weighted({1: 3, 2: 4, 3: 2, 5: 1})):
        maker = dice.weighted({voices.woman: 6, voices.man: 3, voices.stranger: 0.7})
        people.append(Person(makers[maker], maker(dice, pools), _grown_up(dice), 0.8))
    if not on_child:
        people[1].place = Place(dice.normal(-16, 3), dice.uniform(12, 30))
    if dice.chance(0.55):
        other_age = dice.uniform(48, 120) if dice.chance(0.85) else dice.uniform(6, 48)
        alike = abs(np.log((other_age + 12) / (age_months + 12))) < 0.7
        place = _across_the_room(dice, -31) if alike or dice.chance(0.7) else _grown_up(dice)
        # From a parent's pocket, nothing tells two children of an age apart.
        if on_child or not alike:
            sibling = voices.child(dice, pools, other_age)
            people.append(Person((SoundClass.OTHER_CHILD,), sibling, place))
    for person in people:
        person.talkativeness *= dice.ratio(0.5, 2)
    return people


def mix(
    dice: Dice,
    pools: Pools,
    seconds: float,
    worn_by: WornBy | None = None,
    setting: Setting = Setting.PLAIN,
) -> Scene:
    worn_by = worn_by or dice.weighted({WornBy.CHILD: 0.86, WornBy.PARENT: 0.14})
    rough = setting is Setting.ROUGH
    # Rough scenes dwell on the ages at which a child sounds most like a woman.
    ages = {(2, 18): 2.5, (18, 48): 1.5, (48, 90): 6} if rough else AGES
    age_months = int(dice.uniform(*dice.weighted(ages)))
    stage = (RoughStage if rough else Stage)(dice, pools, seconds)
    talking = dice.chance(0.93)
    if talking:
        people = household(dice, pools, age_months, worn_by)
        stage.converse(people if dice.chance(0.92) else people[1:])
    stage.clatter(dice.ratio(1, 14) if talking else 25)
    if dice.chance(0.3):
        stage.watch_tv()
    if dice.chance(0.25):
        stage.hum()
    gain_db = dice.normal(0, 3) if dice.chance(0.45) else dice.uniform(-17, 14)
    pcm = stage.finish(gain_db)
    if setting is Setting.CHEAP:
        pcm = channels.cheaply_saved(dice, pcm)
    return Scene(pcm, age_months, worn_by, stage.spans)
