"""An event-chart character, and the ratings that their sheet gives."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, Literal, NamedTuple, TypeAlias

from rules.charts import Chart
from rules.dice import RulesError
from rules.event_chart.rulings import Rulings
from rules.expressions import check_expression, normalize_number
from rules.party import Amount, Between, Rank, Sheet, SheetError, check_reference, spelt_as
from rules.scene import Note, Person, Scene

ATTRIBUTES = (
    "Prowess",
    "Strength",
    "Physique",
    "Resilience",
    "Fortitude",
    "Agility",
    "Dexterity",
    "Intellect",
    "Insight",
    "Willpower",
)
SAVES = {
    "Resistance": ("Physique", "Resilience", "Insight", "Willpower", "Prowess"),
    "Ingested poison": ("Physique", "Resilience", "Fortitude"),
    "Neurotoxin": ("Strength", "Physique", "Resilience"),
}
MAX_LOCATION_MODIFIER = 60
LocationModifier = Annotated[int, Between(-MAX_LOCATION_MODIFIER, MAX_LOCATION_MODIFIER)]


def parse_modifier(text: str) -> int:
    """A result of the `modifiers` chart."""
    if not re.fullmatch(r"[+-]?[0-9]{1,4}", written := normalize_number(text).replace(" ", "")):
        raise RulesError(f"{text!r} is not a bonus or a penalty; write a whole number, such as -2")
    return int(written)


@dataclass(frozen=True)
class Weapon:
    attribute: str  # the one that the weapon names
    chosen: tuple[str, ...] = ()  # the two that its wielder picked
    technique: Rank = 0
    group: Rank = 0
    focus: Rank = 0
    bonus: str = "0"
    increment: Annotated[int, Between(1, 999)] = 20
    increment_die: str = "1d6"
    kind: Literal["melee", "thrown", "ranged"] = "melee"
    type: str = "blunt"
    location: LocationModifier = 0  # added to the d60


@dataclass(frozen=True)
class Advantage:
    location: LocationModifier = 0  # added to the d60 of each of their hits


@dataclass(frozen=True, kw_only=True)
class Character(Sheet):
    attributes: Mapping[str, Rank]
    weapons: Mapping[str, Weapon] = field(default_factory=dict)
    advantages: Mapping[str, Advantage] = field(default_factory=dict)
    dodge: Rank = 0
    initiative: Rank = 5  # seconds
    walking: Rank = 10
    damage_resistance: Amount = 0
    injury_reduction: Annotated[int, Between(1, 9999)] = 20
    spellpower: Amount = 0
    reaction: Amount = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        for name in self.attributes:
            check_reference(name, ATTRIBUTES, "attribute", "attributes", name)
        if missing := [name for name in ATTRIBUTES if not spelt_as(name, self.attributes)]:
            raise SheetError(f"has no {', '.join(missing)}; give all ten", "attributes")
        for name, weapon in self.weapons.items():
            if len(weapon.chosen) != 2:
                raise SheetError("name two attributes, such as Agility and Insight", "weapons", name, "chosen")
            for key, attribute in (("attribute", weapon.attribute), *(("chosen", each) for each in weapon.chosen)):
                check_reference(attribute or "?", ATTRIBUTES, "attribute", "weapons", name, key)
            check_expression(weapon.bonus, "weapons", name, "bonus")
            check_expression(weapon.increment_die, "weapons", name, "increment_die")

    def sum_of(self, *names: str) -> int:
        return sum(self.attributes[spelt_as(name, self.attributes) or name] for name in names)

    @property
    def arms(self) -> Mapping[str, Weapon]:
        return self.weapons or {"Unarmed": Weapon("Strength", ("Agility", "Dexterity"))}

    def attack(self, weapon: Weapon) -> int:
        return self.sum_of(weapon.attribute, *weapon.chosen, "Prowess") + weapon.technique + weapon.group + weapon.focus

    def defences(self, modifiers: Chart) -> dict[str, int]:
        halves = [self.sum_of(name) // 2 for name in ("Agility", "Dexterity")]
        ratings = {
            "Dodge": self.sum_of("Agility", "Dexterity") + max(self.sum_of("Willpower"), self.sum_of("Insight")) // 2,
            "Evade": self.sum_of("Agility", "Insight", "Intellect", "Dexterity"),
            "Unaware": sum(half + parse_modifier(modifiers[half]) for half in halves),
        }
        return {name: rating + self.dodge + self.sum_of("Prowess") for name, rating in ratings.items()}

    def ratings(self, modifiers: Chart) -> dict[str, int]:
        """By name, every rating that needs no weapon."""
        saves = {name: self.sum_of(*attributes) for name, attributes in SAVES.items()}
        return {**saves, **self.defences(modifiers), "Reaction": self.reaction, "Spellpower": self.spellpower}

    def location_modifier(self, weapon: Weapon) -> int:
        return weapon.location + sum(advantage.location for advantage in self.advantages.values())

    def increment(self, weapon: Weapon) -> int:
        shrink = 0 if weapon.kind == "ranged" else min(90, self.sum_of("Strength", "Agility"))
        return max(1, weapon.increment * (100 - shrink) // 100)


class Affliction(NamedTuple):
    """A spell or a poison."""

    number: int  # it keeps this while others end, so a choice or an edit cannot move to another
    left: int  # of its strength
    saves: int = 0  # that a poison still grants
    save: str = "Ingested poison"  # a key of SAVES


AfflictionKind: TypeAlias = Literal["spells", "poisons"]


@dataclass(frozen=True)
class Hurts(Note):
    KEY = "hurts"
    damage: int = 0
    injuries: int = 0
    log: tuple[str, ...] = ()
    spells: tuple[tuple[int, int, int, str], ...] = ()  # each is an Affliction
    poisons: tuple[tuple[int, int, int, str], ...] = ()


@dataclass(frozen=True)
class Delay(Note):
    KEY = "fight/delay"
    seconds: int = 0  # from evading, until their next turn


EventChartScene: TypeAlias = Scene[Character, Rulings]
Fighter: TypeAlias = Person[Character]


def afflictions(scene: EventChartScene, who: Fighter, kind: AfflictionKind) -> dict[int, Affliction]:
    """By number, oldest first."""
    return {each[0]: Affliction(*each) for each in getattr(scene.read(Hurts, who), kind)}


def next_number(scene: EventChartScene, who: Fighter, kind: AfflictionKind) -> int:
    return 1 + max(afflictions(scene, who, kind), default=0)


def set_affliction(scene: EventChartScene, who: Fighter, kind: AfflictionKind, affliction: Affliction) -> None:
    """One with nothing left is dropped."""
    changed = {**afflictions(scene, who, kind), affliction.number: affliction}
    scene.write(Hurts, who, **{kind: tuple(tuple(each) for each in changed.values() if each.left)})
