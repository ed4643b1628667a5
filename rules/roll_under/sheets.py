"""A roll-under character, and what play adds to a sheet."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Literal, TypeAlias

from rules.game import DEAD
from rules.party import Amount, Between, Rank, Sheet, SheetError, check_reference, spelt_as
from rules.roll_under.rulings import Rulings
from rules.roll_under.sums import AVERAGE, attribute_price, power_price
from rules.scene import FighterState, Note, Person, Scene
from rules.steps import Asking

ATTRIBUTES = (
    "Strength",
    "Agility",
    "Health",
    "Willpower",
    "Intelligence",
    "Perception",
    "Charisma",
    "Expression",
    "Appearance",
)
UNARMED = "Unarmed"
_HEALING_NAME = re.compile(r"\b(heal(s|ing|er)?|cure|curing)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Skill:
    level: Rank
    attribute: str = ""
    specialties: tuple[str, ...] = ()


@dataclass(frozen=True)
class Power:
    level: Annotated[int, Between(1, 8)]
    scope: Literal["specific", "flexible", "major", "all"] = "specific"
    effect: Literal["by name", "harm", "heal", "none"] = "by name"


@dataclass(frozen=True)
class Trait:
    """An ability or a disability."""

    price: Annotated[int, Between(-9999, 9999)]  # either sign: an ability costs it, and a disability gives it back
    owned: bool = True  # false for an ability that experience may buy later


@dataclass(frozen=True)
class Weapon:
    bonus: Annotated[int, Between(-20, 100)] = 0
    skill: str = ""  # without one, the skill of the weapon's own name
    armour: Amount = 0
    hit_points: Amount = 10
    martial: bool = False  # the Martial arts option counts for it, as for unarmed blows


@dataclass(frozen=True, kw_only=True)
class Character(Sheet):
    attributes: Mapping[str, Annotated[int, Between(1, 50)]] = field(default_factory=dict)
    skills: Mapping[str, Skill] = field(default_factory=dict)
    powers: Mapping[str, Power] = field(default_factory=dict)
    weapons: Mapping[str, Weapon] = field(default_factory=dict)
    abilities: Mapping[str, Trait] = field(default_factory=dict)
    disabilities: Mapping[str, Trait] = field(default_factory=dict)
    armour: Amount = 0
    hit_points: Amount = 0  # makes the sheet a thing, such as a door: it neither acts nor defends
    budget: Amount = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        for name in self.attributes:
            check_reference(name, ATTRIBUTES, "attribute", "attributes", name)
        for name, skill in self.skills.items():
            check_reference(skill.attribute, ATTRIBUTES, "attribute", "skills", name, "attribute")
            if len(skill.specialties) > skill.level // 4:
                raise SheetError(
                    f"each specialty takes four levels; keep {skill.level // 4}", "skills", name, "specialties"
                )
        for name, weapon in self.weapons.items():
            check_reference(weapon.skill, self.skills, "skill", "weapons", name, "skill")
        if 0 < self.budget < self.price:
            raise SheetError(
                f"the sheet costs {self.price} points; take off {self.price - self.budget}, or raise this", "budget"
            )

    @property
    def price(self) -> int:
        powers = sum(power_price(power.scope, power.level) for power in self.powers.values())
        attributes = sum(map(attribute_price, self.attributes.values()))
        skills = sum(skill.level**2 for skill in self.skills.values())
        abilities, disabilities = (
            sum(abs(trait.price) for trait in traits.values() if trait.owned)
            for traits in (self.abilities, self.disabilities)
        )
        return attributes + skills + powers + abilities - disabilities

    @property
    def remark(self) -> str:
        return f"costs {self.price} points" + f" of {self.budget}" * bool(self.budget)

    @property
    def arms(self) -> dict[str, Weapon]:
        return {**self.weapons, **({} if spelt_as(UNARMED, self.weapons) else {UNARMED: Weapon()})}

    def power(self, name: str) -> int:
        """Levels in "all" add to those in one category."""
        return sum(power.level for other, power in self.powers.items() if other == name or power.scope == "all")

    def effect_of(self, power: str) -> str:
        """Unless the sheet says, a power with a name such as Healing or Cure heals, and any other harms."""
        effect = self.powers[power].effect
        return effect if effect != "by name" else "heal" if _HEALING_NAME.search(power) else "harm"

    def skill(self, name: str) -> Skill:
        return self.skills.get(spelt_as(name, self.skills) or name, Skill(0))


@dataclass(frozen=True)
class Hurts(Note):
    KEY = "hurts"
    damage: int = 0
    fainted: bool = False  # these two only with the Tougher option
    dying: bool = False


@dataclass(frozen=True)
class Growth(Note):
    KEY = "growth"
    experience: int = 0
    boons: int = 0
    learnt: tuple[str, ...] = ()  # skills that the party file does not have
    raised: Mapping[str, int] = field(default_factory=dict)  # the new rank, so a file brought up to date adds nothing
    wear: Mapping[str, int] = field(default_factory=dict)  # damage to each weapon
    abilities: Mapping[str, bool] = field(default_factory=dict)  # whether each is owned, where play has changed that
    disabilities: Mapping[str, bool] = field(default_factory=dict)


RollUnderScene: TypeAlias = Scene[Character, Rulings]
Hero: TypeAlias = Person[Character]
TraitKind: TypeAlias = Literal["abilities", "disabilities"]


def attribute(scene: RollUnderScene, who: Hero, name: str) -> int:
    written = who.sheet.attributes.get(spelt_as(name, who.sheet.attributes) or name, AVERAGE)
    return max(written, scene.read(Growth, who).raised.get(f"attribute/{name.casefold()}", 0))


def level(scene: RollUnderScene, who: Hero, skill: str) -> int:
    return max(who.sheet.skill(skill).level, scene.read(Growth, who).raised.get(f"skill/{skill.casefold()}", 0))


def skills(scene: RollUnderScene, who: Hero) -> list[str]:
    return [
        *who.sheet.skills,
        *(name for name in scene.read(Growth, who).learnt if not spelt_as(name, who.sheet.skills)),
    ]


def traits(scene: RollUnderScene, who: Hero, kind: TraitKind) -> tuple[str, ...]:
    """The names of those that they have now."""
    written: Mapping[str, Trait] = getattr(who.sheet, kind)
    changed: Mapping[str, bool] = getattr(scene.read(Growth, who), kind)
    owned = {name: trait.owned for name, trait in written.items()}
    owned |= {spelt_as(name, written) or name: has for name, has in changed.items()}
    return tuple(name for name, has in owned.items() if has)


def set_traits(scene: RollUnderScene, who: Hero, kind: TraitKind, names: Sequence[str]) -> None:
    changes = {name: name in names for name in sorted({*names} ^ {*traits(scene, who, kind)})}
    scene.write(Growth, who, **{kind: {**getattr(scene.read(Growth, who), kind), **changes}})


def aim_at_creature(scene: RollUnderScene, actor: Hero, others: Sequence[Hero]) -> Asking[Hero]:
    """Like `Scene.aim`, but a thing is the target only if the GM picks it or no living enemy is left."""
    enemies = [who for who in others if who.foe != actor.foe and not who.sheet.hit_points]
    if enemies and scene.read(FighterState, actor).target not in [who.id for who in others]:
        scene.write(FighterState, actor, target=scene.default_target(actor, enemies).id)
    return scene.aim(actor, others)


def endurance(scene: RollUnderScene, who: Hero) -> int:
    """The number that their total damage is compared with."""
    names = ("Strength", "Agility", "Health") if scene.rulings.tougher else ("Health",)
    return who.sheet.hit_points or sum(attribute(scene, who, name) for name in names)


def condition(scene: RollUnderScene, who: Hero) -> str:
    """A word such as "dead" if their damage has put them out of the fight."""
    hurts, limit = scene.read(Hurts, who), endurance(scene, who)
    if who.sheet.hit_points:
        return "broken" if hurts.damage >= limit else ""
    if scene.rulings.tougher:
        return "dying" if hurts.dying else "knocked out" if hurts.fainted else ""
    return DEAD if hurts.damage > 2 * limit else "knocked out" if hurts.damage > limit else ""
